//! Laying the table: the game, level and settings of the next rounds.

use super::Gamemaster;
use crate::net::Table;
use crate::net::room::{Admission, Supply};
use crate::sim::SimError;

impl Gamemaster<'_> {
    /// Changes the game, the level or the settings. All must say again that they are ready.
    pub fn lay(&mut self, table: Box<dyn Table>) -> Result<(), SimError> {
        if self.shared.lobby.is_playing() {
            return Err(SimError("a round is being played; end it first".into()));
        }
        let (old, new) = (self.shared.lobby.offer.clone(), table.offer().clone());
        if old == new {
            return Ok(());
        }
        self.put_table(table);
        if (&old.game, &old.title, old.parcel_hash) != (&new.game, &new.title, new.parcel_hash) {
            self.log(&format!("Next: {}, {}.", new.game_title, new.title));
        }
        Ok(())
    }

    pub(super) fn put_table(&mut self, table: Box<dyn Table>) {
        let (lobby, offer) = (&mut self.shared.lobby, table.offer());
        let is_new_level = (&lobby.offer.game, lobby.offer.parcel_hash) != (&offer.game, offer.parcel_hash);
        for member in &mut lobby.members {
            member.ready = false;
            if let Some(guest) = self.host.guests.get_mut(&member.id)
                && (is_new_level || member.supply == Supply::Unusable)
            {
                (member.supply, guest.sending) = (Supply::Fetching { percent: 0 }, None);
            }
        }
        let asked = self.shared.table.as_ref().is_none_or(|table| table.asks_gamemaster());
        if asked != table.asks_gamemaster() && lobby.head.admission != Admission::Open {
            lobby.head.admission = if asked { Admission::CodeOnly } else { Admission::Ask };
        }
        (lobby.offer, lobby.head.revision) = (offer.clone(), lobby.head.revision.wrapping_add(1));
        self.host.interrupted.clear();
        self.shared.set_table(Some(table));
    }
}
