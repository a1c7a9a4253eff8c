//! Objects that are out of place: litter from unapproved areas, and treasures that are kept from other players.

use super::{DefId, Place, PlayerId, World};
use crate::games::cave::wire::Tone;

/// The objects of unapproved areas that may lie in one room of another author's.
const MAX_STRANGERS_IN_A_ROOM: usize = 12;
const SWEEP_MILLISECONDS: u64 = 600_000;
/// For so long a treasure may be carried, or lie where treasures are never hidden.
const MAX_WITHHELD_MILLISECONDS: u32 = 20 * 60_000;
const WARNING_MILLISECONDS: u32 = MAX_WITHHELD_MILLISECONDS - 3 * 60_000;

impl World {
    /// Whether a thing comes from an unapproved area other than this room's. The cave's owner is no stranger.
    pub(super) fn is_stranger(&self, thing: DefId, room: DefId) -> bool {
        let author = self.def(thing).author;
        author != self.def(room).author && !self.player(author).approved && !self.player(author).local
    }

    pub(super) fn home_of(&self, thing: DefId) -> Place {
        let def = self.def(thing);
        def.home.map_or(Place::Nowhere, |home| Place::Room(def.id(home)))
    }

    /// Puts a thing on a room's floor, or back where it began if the room has all the litter that it can hold.
    pub(super) fn lay_down(&mut self, thing: DefId, who: Option<PlayerId>, room: DefId) {
        let strangers = self.entity(room).things.iter().filter(|&&other| self.is_stranger(other, room));
        if self.is_stranger(thing, room) && !self.def(thing).generic && strangers.count() >= MAX_STRANGERS_IN_A_ROOM {
            let notice = format!("There is no room here for {}, which goes back to its area.", self.def(thing).title);
            self.tell_room(room, None, Tone::Event, &notice);
            self.set_place(thing, who, self.home_of(thing));
        } else {
            self.set_place(thing, who, Place::Room(room));
        }
    }

    /// Hides an approved object in a random room, and sends any other back to its area.
    pub(super) fn hide_again(&mut self, thing: DefId) {
        self.entity_mut(thing).withheld = 0;
        if !self.is_approved(thing) {
            self.set_place(thing, None, self.home_of(thing));
            return;
        }
        let pick = self.rng.below(self.hiding_places.len() as u32) as usize;
        self.set_place(thing, None, Place::Room(self.hiding_places.get(pick).copied().unwrap_or(self.start)));
    }

    /// Whether a thing lies in another author's room that is unapproved, or that cannot be reached.
    fn is_stranded(&self, thing: DefId, room: DefId) -> bool {
        self.def(room).author != self.def(thing).author
            && self.is_approved(thing)
            && !self.def(thing).fixed
            && room != self.start
            && !self.def(room).lockers
            && self.hiding_places.binary_search(&room).is_err()
    }

    /// Takes back the treasures that have been withheld too long. Handing one on or dropping it for a moment is no help.
    pub(super) fn reclaim_treasures(&mut self, milliseconds: u32) {
        for index in 0..self.treasures.len() {
            let thing = self.treasures[index];
            let before = self.entity(thing).withheld;
            let (is_withheld, holder) = match self.place(thing) {
                Place::Carried(holder) => (true, Some(holder)),
                Place::Room(room) => (self.is_stranded(thing, room), None),
                Place::Nowhere | Place::Banked => (false, None),
            };
            let now =
                if is_withheld { before.saturating_add(milliseconds) } else { before.saturating_sub(milliseconds) };
            self.entity_mut(thing).withheld = now;
            let notice = if now >= MAX_WITHHELD_MILLISECONDS {
                self.hide_again(thing);
                format!("The thread pulls {} from your hands, and the cave hides it again.", self.def(thing).title)
            } else if before < WARNING_MILLISECONDS && now >= WARNING_MILLISECONDS {
                format!("The thread tugs at {}. BANK it within three minutes.", self.def(thing).title)
            } else {
                continue;
            };
            if let Some(holder) = holder {
                self.send_mail(holder, Tone::Loss, notice);
            }
        }
    }

    /// Now and then, clears stranded objects and litter out of the rooms where nobody is.
    pub(super) fn sweep_if_due(&mut self) {
        if self.clock < self.next_sweep {
            return;
        }
        self.next_sweep = self.clock + SWEEP_MILLISECONDS;
        for thing in self.ids() {
            if let Place::Room(room) = self.place(thing)
                && self.entity(room).people.is_empty()
                && (self.is_stranded(thing, room) || self.is_stranger(thing, room))
            {
                self.hide_again(thing);
            }
        }
    }
}
