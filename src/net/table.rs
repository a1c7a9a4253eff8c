//! What a room is set to play, whatever the game, and how it is packed for the guests.

use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};

use super::bytes::encode;
use super::rollback::{AnyRound, Entry, Round, Start};
use super::{MemberId, Text};
use crate::play::{Game, Stage, add_bots};
use crate::sim::{SimError, Skill};

/// Of a level with its scenery, packed or not.
pub const MAX_PARCEL_BYTES: usize = 64 << 20;

pub type Hash = [u8; 32];

/// All about a stage that is small, so that every change of it can be sent at once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub game: Text,
    pub rules: u16,
    pub game_title: Text,
    pub title: Text,
    pub max_seats: u8,
    pub tuning: Vec<u8>,
    pub parcel_hash: Hash,
    pub parcel_bytes: u32,
}

/// A [`Laid`] of any game.
pub trait Table: Any + Send {
    fn offer(&self) -> &Offer;
    /// The level and its scenery, deflated.
    fn parcel(&self) -> &Arc<[u8]>;
    /// Whether the stage's settings let somebody without the code ask the gamemaster.
    fn asks_gamemaster(&self) -> bool;
    /// The same level under another offer's tuning.
    fn under(&self, offer: &Offer) -> Result<Box<dyn Table>, SimError>;
    fn lead(&self, now: Instant, start: Start, me: MemberId, bots: &[MemberId]) -> Result<Box<dyn AnyRound>, SimError>;
    fn follow(&self, now: Instant, entry: Entry, me: MemberId) -> Result<Box<dyn AnyRound>, SimError>;
}

/// A stage that is ready to be played in a room.
pub struct Laid<G: Game> {
    pub stage: Stage<G>,
    offer: Offer,
    parcel: Arc<[u8]>,
}

impl<G: Game> Laid<G> {
    pub fn table(stage: Stage<G>) -> Result<Box<dyn Table>, SimError> {
        let plain = encode(&(&stage.level, &stage.source_image));
        let parcel: Arc<[u8]> = compress_to_vec(&plain, 2).into();
        if plain.len().max(parcel.len()) > MAX_PARCEL_BYTES {
            return Err(SimError(format!("{}: over {} MiB, too large to send", stage.title, MAX_PARCEL_BYTES >> 20)));
        }
        Self::checked(stage, blake3::hash(&parcel).into(), parcel)
    }

    pub fn retuned(&self, tuning: G::Tuning) -> Result<Box<dyn Table>, SimError> {
        Self::checked(Stage { tuning, ..self.stage.clone() }, self.offer.parcel_hash, Arc::clone(&self.parcel))
    }

    fn unpack(offer: &Offer, parcel: Arc<[u8]>) -> Result<Box<dyn Table>, SimError> {
        if blake3::hash(&parcel) != offer.parcel_hash {
            return Err(SimError("it does not match its hash".into()));
        }
        let plain = decompress_to_vec_with_limit(&parcel, MAX_PARCEL_BYTES)
            .map_err(|_| SimError(format!("it is damaged, or over {} MiB", MAX_PARCEL_BYTES >> 20)))?;
        let (level, scenery) = postcard::from_bytes(&plain)?;
        let stage = Stage {
            title: offer.title.to_string(),
            level,
            tuning: postcard::from_bytes(&offer.tuning)?,
            source_image: scenery,
        };
        Self::checked(stage, offer.parcel_hash, parcel)
    }

    /// The rules refuse here all that they would refuse in a local file.
    fn checked(stage: Stage<G>, parcel_hash: Hash, parcel: Arc<[u8]>) -> Result<Box<dyn Table>, SimError> {
        let mut players = Vec::new();
        add_bots(&mut players, 1, Skill::Dummy);
        G::start(&stage.setup(players, 0, 0))?;
        let offer = Offer {
            game: Text::new(G::NAME),
            rules: G::RULES_VERSION,
            game_title: Text::new(G::TITLE),
            title: Text::new(&stage.title),
            max_seats: G::MAX_SEATS.min(super::MAX_PLAYERS) as u8,
            tuning: encode(&stage.tuning),
            parcel_hash,
            parcel_bytes: parcel.len() as u32,
        };
        Ok(Box::new(Self { stage, offer, parcel }))
    }
}

impl<G: Game> Table for Laid<G> {
    fn offer(&self) -> &Offer {
        &self.offer
    }

    fn parcel(&self) -> &Arc<[u8]> {
        &self.parcel
    }

    fn asks_gamemaster(&self) -> bool {
        G::asks_gamemaster(&self.stage.tuning)
    }

    fn under(&self, offer: &Offer) -> Result<Box<dyn Table>, SimError> {
        let tuning = postcard::from_bytes(&offer.tuning)?;
        let stage = Stage { title: offer.title.to_string(), tuning, ..self.stage.clone() };
        Self::checked(stage, self.offer.parcel_hash, Arc::clone(&self.parcel))
    }

    fn lead(&self, now: Instant, start: Start, me: MemberId, bots: &[MemberId]) -> Result<Box<dyn AnyRound>, SimError> {
        Ok(Box::new(Round::lead(now, &self.stage, start, me, bots)?))
    }

    fn follow(&self, now: Instant, entry: Entry, me: MemberId) -> Result<Box<dyn AnyRound>, SimError> {
        Ok(Box::new(Round::follow(now, &self.stage, entry, me)?))
    }
}

type Unpack = fn(&Offer, Arc<[u8]>) -> Result<Box<dyn Table>, SimError>;

/// A game that this PC can play.
#[derive(Clone, Copy)]
pub struct Kind {
    name: &'static str,
    rules: u16,
    pub(super) unpack: Unpack,
}

impl Kind {
    pub fn of<G: Game>() -> Self {
        Self { name: G::NAME, rules: G::RULES_VERSION, unpack: Laid::<G>::unpack }
    }

    pub(super) fn plays(&self, offer: &Offer) -> bool {
        self.name == &*offer.game && self.rules == offer.rules
    }
}
