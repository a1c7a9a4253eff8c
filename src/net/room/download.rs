//! A guest's download of the level that the host has set.

use super::LevelStatus;
use super::common::Common;
use super::message::ClientMessage;
use crate::net::level::{BlobHash, MAX_BLOB_BYTES};
use crate::net::{DynLevel, Frontend};
use crate::sim::SimError;

/// The progress of a guest towards having the lobby's level.
#[derive(Default)]
pub struct Download {
    /// The revision of the settings that was last looked at.
    revision: u32,
    /// The blob that is on its way, and as much of it as has arrived.
    incoming: Option<(BlobHash, Vec<u8>)>,
}

impl Download {
    pub fn status<F: Frontend>(&self, common: &Common<F>) -> LevelStatus {
        match &self.incoming {
            Some((_, bytes)) => {
                let whole = u64::from(common.lobby.level.blob_bytes).max(1);
                LevelStatus::Downloading { percent: (bytes.len() as u64 * 100 / whole).min(100) as u8 }
            }
            None if common.level.is_some() => LevelStatus::Loaded,
            None => LevelStatus::Unusable,
        }
    }

    /// Compares the lobby's level with the one that this PC has, and returns what to tell the host.
    pub fn sync<F: Frontend>(&mut self, common: &mut Common<F>) -> ClientMessage {
        let wanted = common.lobby.level.clone();
        let earlier = self.incoming.take();
        self.revision = common.lobby.state.revision;
        let level = match common.level.take_if(|level| level.info().has_same_blob(&wanted)) {
            Some(level) if *level.info() == wanted => Ok(level),
            Some(mut level) => level.retune(&wanted).map(|()| level),
            None if !F::is_supported(&wanted) => {
                Err(SimError(format!("the host's {} is of another version of Coinbox", wanted.game_title)))
            }
            None if wanted.blob_bytes as usize > MAX_BLOB_BYTES => {
                Err(SimError(format!("it is over {} MiB", MAX_BLOB_BYTES >> 20)))
            }
            None => {
                if let Some(blob) = F::built_in_blob(&wanted) {
                    return self.finish(common, F::unpack(&wanted, blob));
                }
                let resumed = earlier.filter(|(hash, _)| *hash == wanted.blob_hash);
                let bytes = resumed.map(|(_, bytes)| bytes).unwrap_or_default();
                let from = bytes.len() as u32;
                self.incoming = Some((wanted.blob_hash, bytes));
                common.set_level(None);
                return ClientMessage::Download { revision: self.revision, from };
            }
        };
        self.finish(common, level)
    }

    /// Adds a chunk of the blob. Returns what to tell the host, at each tenth of the way.
    pub fn add_chunk<F: Frontend>(
        &mut self,
        common: &mut Common<F>,
        blob: BlobHash,
        from: u32,
        chunk: &[u8],
    ) -> Option<ClientMessage> {
        let before = self.status(common);
        let (_, bytes) =
            self.incoming.as_mut().filter(|(hash, bytes)| *hash == blob && bytes.len() == from as usize)?;
        bytes.extend(chunk);
        if bytes.len() >= common.lobby.level.blob_bytes as usize {
            let (_, bytes) = self.incoming.take()?;
            let level = F::unpack(&common.lobby.level, bytes.into());
            return Some(self.finish(common, level));
        }
        let tenths =
            |status: LevelStatus| if let LevelStatus::Downloading { percent } = status { percent / 10 } else { 0 };
        let status = self.status(common);
        (tenths(status) > tenths(before)).then_some(ClientMessage::LevelStatus { revision: self.revision, status })
    }

    fn finish<F: Frontend>(&self, common: &mut Common<F>, level: Result<Box<F::Level>, SimError>) -> ClientMessage {
        if let Err(error) = &level {
            common.note(&format!("Cannot play {}: {error}.", common.lobby.level.title));
        }
        common.set_level(level.ok());
        ClientMessage::LevelStatus { revision: self.revision, status: self.status(common) }
    }
}
