//! A guest's getting of the level that the host offers.

use super::Supply;
use super::message::Wish;
use super::shared::Shared;
use crate::net::table::{Hash, MAX_PARCEL_BYTES};
use crate::net::{Kind, Table};
use crate::sim::SimError;

pub struct Fetch {
    kinds: Vec<Kind>,
    /// Of the offer that was last looked at.
    revision: u32,
    /// The parcel that is on its way, and as much of it as has come.
    coming: Option<(Hash, Vec<u8>)>,
}

impl Fetch {
    pub fn new(kinds: Vec<Kind>) -> Self {
        Self { kinds, revision: 0, coming: None }
    }

    pub fn supply(&self, shared: &Shared) -> Supply {
        match &self.coming {
            Some((_, bytes)) => {
                let whole = u64::from(shared.lobby.offer.parcel_bytes).max(1);
                Supply::Fetching { percent: (bytes.len() as u64 * 100 / whole).min(100) as u8 }
            }
            None if shared.table.is_some() => Supply::Has,
            None => Supply::Unusable,
        }
    }

    /// Looks at the lobby's offer, and gives what to tell the host.
    pub fn consider(&mut self, shared: &mut Shared) -> Wish {
        let (offer, earlier) = (&shared.lobby.offer, self.coming.take());
        let (parcel, revision) = (offer.parcel_hash, shared.lobby.head.revision);
        self.revision = revision;
        let same_level = shared.table.as_ref().filter(|table| {
            let held = table.offer();
            (held.parcel_hash, &held.game, held.rules) == (parcel, &offer.game, offer.rules)
        });
        let table = match same_level {
            Some(table) if table.offer() == offer => return Wish::Supply { revision, supply: Supply::Has },
            Some(table) => table.under(offer),
            None if !self.kinds.iter().any(|kind| kind.plays(offer)) => {
                Err(SimError(format!("the host's {} is of another version of Coinbox", offer.game_title)))
            }
            None if offer.parcel_bytes as usize > MAX_PARCEL_BYTES => {
                Err(SimError(format!("it is over {} MiB", MAX_PARCEL_BYTES >> 20)))
            }
            None => {
                let bytes = earlier.filter(|(hash, _)| *hash == parcel).map(|(_, bytes)| bytes).unwrap_or_default();
                let from = bytes.len() as u32;
                self.coming = Some((parcel, bytes));
                shared.set_table(None);
                return Wish::Fetch { revision, from };
            }
        };
        self.lay(shared, table)
    }

    /// Gives what to tell the host, at each tenth of the way.
    pub fn add_piece(&mut self, shared: &mut Shared, parcel: Hash, from: u32, piece: &[u8]) -> Option<Wish> {
        let before = self.supply(shared);
        let (_, bytes) =
            self.coming.as_mut().filter(|(hash, bytes)| *hash == parcel && bytes.len() == from as usize)?;
        bytes.extend(piece);
        let offer = &shared.lobby.offer;
        if bytes.len() >= offer.parcel_bytes as usize {
            let (_, bytes) = self.coming.take()?;
            let table = (self.kinds.iter().find(|kind| kind.plays(offer))?.unpack)(offer, bytes.into());
            return Some(self.lay(shared, table));
        }
        let tenths = |supply: Supply| if let Supply::Fetching { percent } = supply { percent / 10 } else { 0 };
        let supply = self.supply(shared);
        (tenths(supply) > tenths(before)).then_some(Wish::Supply { revision: self.revision, supply })
    }

    fn lay(&self, shared: &mut Shared, table: Result<Box<dyn Table>, SimError>) -> Wish {
        if let Err(cause) = &table {
            shared.note(&format!("Cannot play {}: {cause}.", shared.lobby.offer.title));
        }
        shared.set_table(table.ok());
        Wish::Supply { revision: self.revision, supply: self.supply(shared) }
    }
}
