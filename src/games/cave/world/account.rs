//! What is kept for an account beside its player's record: its draft, its standing with the keepers, and its address.

use std::collections::BTreeMap;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::{DefId, PlayerId, RecordKey, World};

/// Stands for a network address, so that accounts from one address can be told from those of many.
pub(super) type AddressHash = u64;

/// A stored record. The order of its fields is part of the format.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Account {
    /// Counts the changes to the author's code.
    pub revision: u32,
    /// The revision that each keeper last read.
    pub readers: BTreeMap<PlayerId, u32>,
    /// The next version of an approved area: the name and the source of each definition that differs.
    pub waiting: Vec<(String, String)>,
    /// The address from which the player first came.
    pub origin: Option<AddressHash>,
}

impl Account {
    /// Counts one change to the author's code.
    pub fn revise(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }
}

/// The text that an author is working on. It is a stored record, and the order of its fields is part of the format.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Draft {
    pub version: u32,
    /// The editor that wrote this version, or 0 for a command.
    pub editor: u32,
    pub source: String,
}

impl World {
    pub(super) fn account(&self, who: PlayerId) -> &Account {
        &self.player_state(who).account
    }

    /// No author's code reaches an account, so its changes are never undone and need no journal.
    pub(super) fn account_mut(&mut self, who: PlayerId) -> &mut Account {
        self.unsaved.insert(RecordKey::Account(who));
        &mut self.player_state_mut(who).account
    }

    pub(crate) fn draft(&self, who: PlayerId) -> &Draft {
        &self.player_state(who).draft
    }

    /// Stores a new version of the draft, unless the cave has no room for it.
    pub(crate) fn save_draft(&mut self, who: PlayerId, editor: u32, source: &str) -> Result<(), String> {
        let limit = self.draft_allowance(who);
        if source.len() > limit {
            let limit = limit >> 10;
            return Err(format!(
                "The draft is not saved: the cave has room for {limit} KiB of it. Submit it in parts."
            ));
        }
        let draft = &mut self.player_state_mut(who).draft;
        *draft = Draft { version: draft.version.wrapping_add(1), editor, source: source.into() };
        self.unsaved.insert(RecordKey::Draft(who));
        Ok(())
    }

    /// Notes the address from which a player has logged in.
    pub(crate) fn set_address(&mut self, who: PlayerId, ip: IpAddr) {
        let address = xxhash_rust::xxh64::xxh64(ip.to_string().as_bytes(), 0);
        self.player_state_mut(who).address = Some(address);
        if self.account(who).origin.is_none() {
            self.account_mut(who).origin = Some(address);
        }
    }

    fn addresses(&self, who: PlayerId) -> impl Iterator<Item = AddressHash> + use<> {
        self.account(who).origin.into_iter().chain(self.player_state(who).address)
    }

    /// Says whether a first visit earns the room's author points: once for each address, and never for their own.
    pub(super) fn claim_visit(&mut self, who: PlayerId, room: DefId) -> bool {
        let is_new = self.addresses(who).all(|address| {
            !self.paid_visits.contains(&(room, address))
                && self.addresses(self.def(room).author).all(|own| own != address)
        });
        self.paid_visits.extend(self.addresses(who).map(|address| (room, address)));
        is_new
    }

    /// Works out from the stored visits which addresses have been paid for.
    pub(super) fn recall_paid_visits(&mut self) {
        for state in &self.player_states {
            let Some(origin) = state.account.origin else { continue };
            for &room in state.player.visited.difference(&state.player.uncounted) {
                if self.entities.get(room.0 as usize).is_some_and(|entity| !entity.def.author.is_built_in()) {
                    self.paid_visits.insert((room, origin));
                }
            }
        }
    }
}
