//! The level that a room is set to play, and how it is packed for the guests.

use std::sync::Arc;
use std::time::Instant;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};

use super::Text;
use super::bytes::encode;
use super::rollback::{DynRound, RoundRole};
use crate::play::{Game, Stage, add_bots};
use crate::sim::{SimError, Skill};

/// The limit on a level with its source image, packed or not.
pub const MAX_BLOB_BYTES: usize = 64 << 20;

/// The BLAKE3 hash of a packed level.
pub type BlobHash = [u8; 32];

/// The small part of a stage, which is sent to the guests whenever it changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LevelInfo {
    pub game: Text,
    pub rules: u16,
    pub game_title: Text,
    pub title: Text,
    pub max_seats: u8,
    pub tuning: Vec<u8>,
    pub blob_hash: BlobHash,
    pub blob_bytes: u32,
}

impl LevelInfo {
    /// Whether this is a level of `G`, under this program's rules for it.
    pub fn is_of<G: Game>(&self) -> bool {
        G::NAME == &*self.game && G::RULES_VERSION == self.rules
    }

    /// Whether the two differ at most in title and tuning, so that nothing needs downloading.
    pub(super) fn has_same_blob(&self, other: &Self) -> bool {
        (self.blob_hash, &self.game, self.rules) == (other.blob_hash, &other.game, other.rules)
    }
}

/// What a room needs of a [`Level`], whatever its game.
pub trait DynLevel: Send {
    fn info(&self) -> &LevelInfo;
    /// The level and its source image, deflated.
    fn blob(&self) -> &Arc<[u8]>;
    /// Whether the stage's settings let somebody without the code ask the gamemaster.
    fn asks_gamemaster(&self) -> bool;
    /// Takes the title and tuning of `info`, which has the same blob.
    fn retune(&mut self, info: &LevelInfo) -> Result<(), SimError>;
}

/// The types in which a program holds a room's level and round: trait objects that cover all of its games.
///
/// The program chooses what else its levels and rounds can do, such as being drawn. So it gets them back
/// from the room in its own types, with no downcast.
pub trait Frontend {
    type Level: DynLevel + ?Sized;
    type Round: AsRef<dyn DynRound> + AsMut<dyn DynRound> + ?Sized;

    /// Whether this program has the game of `info`, with the same rules.
    fn is_supported(info: &LevelInfo) -> bool;
    /// Calls [`Level::built_in_blob`] for the game of `info`.
    fn built_in_blob(info: &LevelInfo) -> Option<Arc<[u8]>>;
    /// Calls [`Level::unpack`] for the game of `info`.
    fn unpack(info: &LevelInfo, blob: Arc<[u8]>) -> Result<Box<Self::Level>, SimError>;
    /// Calls [`Round::new`](super::Round::new) with the stage of `level`.
    fn start_round(level: &Self::Level, now: Instant, role: RoundRole) -> Result<Box<Self::Round>, SimError>;
}

/// A stage that has been checked and packed, ready to be played in a room.
pub struct Level<G: Game> {
    stage: Stage<G>,
    info: LevelInfo,
    blob: Arc<[u8]>,
}

impl<G: Game> Level<G> {
    pub fn pack(stage: Stage<G>) -> Result<Self, SimError> {
        let plain = encode(&(&stage.level, &stage.source_image));
        let blob: Arc<[u8]> = compress_to_vec(&plain, 2).into();
        if plain.len().max(blob.len()) > MAX_BLOB_BYTES {
            return Err(SimError(format!("{}: over {} MiB, too large to send", stage.title, MAX_BLOB_BYTES >> 20)));
        }
        Self::checked(stage, blake3::hash(&blob).into(), blob)
    }

    /// The blob that `info` names, if this PC can make the very same one from its own copy of the game.
    pub fn built_in_blob(info: &LevelInfo) -> Option<Arc<[u8]>> {
        let own = Self::pack(G::built_in_stage(&info.title)?).ok()?;
        own.info.has_same_blob(info).then_some(own.blob)
    }

    /// Reads a level that came from a host, which is not trusted.
    pub fn unpack(info: &LevelInfo, blob: Arc<[u8]>) -> Result<Self, SimError> {
        if blake3::hash(&blob) != info.blob_hash {
            return Err(SimError("it does not match its hash".into()));
        }
        let plain = decompress_to_vec_with_limit(&blob, MAX_BLOB_BYTES)
            .map_err(|_| SimError(format!("it is damaged, or over {} MiB", MAX_BLOB_BYTES >> 20)))?;
        let (level, source_image) = postcard::from_bytes(&plain)?;
        let tuning = postcard::from_bytes(&info.tuning)?;
        Self::checked(Stage { title: info.title.to_string(), level, tuning, source_image }, info.blob_hash, blob)
    }

    pub fn stage(&self) -> &Stage<G> {
        &self.stage
    }

    /// The same level under other tuning. Guests need not download it again.
    pub fn with_tuning(&self, tuning: G::Tuning) -> Result<Self, SimError> {
        Self::checked(Stage { tuning, ..self.stage.clone() }, self.info.blob_hash, Arc::clone(&self.blob))
    }

    /// Starts a trial round, so that the rules refuse here all that they would refuse in a local file.
    fn checked(stage: Stage<G>, blob_hash: BlobHash, blob: Arc<[u8]>) -> Result<Self, SimError> {
        let mut players = Vec::new();
        add_bots(&mut players, 1, Skill::Dummy);
        G::start(&stage.setup(players, 0, 0))?;
        let info = LevelInfo {
            game: Text::new(G::NAME),
            rules: G::RULES_VERSION,
            game_title: Text::new(G::TITLE),
            title: Text::new(&stage.title),
            max_seats: G::max_seats(&stage.tuning).min(super::MAX_PLAYERS) as u8,
            tuning: encode(&stage.tuning),
            blob_hash,
            blob_bytes: blob.len() as u32,
        };
        Ok(Self { stage, info, blob })
    }
}

impl<G: Game> Clone for Level<G> {
    fn clone(&self) -> Self {
        Self { stage: self.stage.clone(), info: self.info.clone(), blob: Arc::clone(&self.blob) }
    }
}

impl<G: Game> DynLevel for Level<G> {
    fn info(&self) -> &LevelInfo {
        &self.info
    }

    fn blob(&self) -> &Arc<[u8]> {
        &self.blob
    }

    fn asks_gamemaster(&self) -> bool {
        G::asks_gamemaster(&self.stage.tuning)
    }

    fn retune(&mut self, info: &LevelInfo) -> Result<(), SimError> {
        let tuning = postcard::from_bytes(&info.tuning)?;
        let stage = Stage { title: info.title.to_string(), tuning, ..self.stage.clone() };
        *self = Self::checked(stage, self.info.blob_hash, Arc::clone(&self.blob))?;
        Ok(())
    }
}
