//! What happens by itself: timers, daemons' turns, and fetching back treasures that nobody can reach.

use std::time::Duration;

use super::vm::Frame;
use super::{Id, Place, Timer, Undo, World};
use crate::games::cave::lang::Kind;
use crate::games::cave::wire::Tone;

/// Of all authors' timers and daemons together, in one call of `pass`. The rest wait their turn.
const MAX_STEPS_AT_ONCE: u32 = 300_000;
const MAX_FAULTS: u8 = 3;
const SWEEP_MILLISECONDS: u64 = 600_000;

impl World {
    pub(super) fn set_timer(&mut self, timer: Timer, due: Option<u64>) {
        let before = self.wind(timer, due);
        if before != due {
            self.journal.push(Undo::Timer(timer, before));
        }
    }

    pub(super) fn wind(&mut self, timer: Timer, due: Option<u64>) -> Option<u64> {
        let before = match due {
            Some(due) => self.timers.insert(timer, due),
            None => self.timers.remove(&timer),
        };
        before.into_iter().for_each(|before| _ = self.agenda.remove(&(before, timer)));
        self.agenda.extend(due.map(|due| (due, timer)));
        let pending = &mut self.seat_mut(self.def(timer.0).author).timers;
        *pending = *pending + usize::from(due.is_some()) - usize::from(before.is_some());
        before
    }

    /// Gives each daemon one turn on the agenda. Those that have one keep it.
    pub(super) fn wake_daemons(&mut self) {
        let mut agenda = std::mem::take(&mut self.agenda);
        let mut waiting = vec![false; self.slots.len()];
        agenda.retain(|&(due, timer @ (id, _))| {
            let soon = self.def(id).every.is_some_and(|(seconds, _)| due <= self.clock + u64::from(seconds) * 1000);
            waiting[id.0 as usize] |= soon;
            soon || self.timers.get(&timer) == Some(&due)
        });
        self.agenda = agenda;
        self.ids().filter(|id| !waiting[id.0 as usize]).for_each(|id| self.book_turn(id));
    }

    fn book_turn(&mut self, daemon: Id) {
        let period = self.def(daemon).every.filter(|_| self.slot(daemon).errors < MAX_FAULTS);
        self.agenda.extend(period.map(|(seconds, _)| (self.clock + u64::from(seconds) * 1000, (daemon, None))));
    }

    /// Lets time pass.
    pub fn pass(&mut self, time: Duration) {
        self.clock += time.as_millis() as u64;
        let (mut steps, mut visited_areas) = (0, None);
        while steps < MAX_STEPS_AT_ONCE
            && let Some(&(due, timer @ (id, who))) = self.agenda.first()
            && due <= self.clock
        {
            self.agenda.pop_first();
            if self.def(id).kind == Kind::Daemon {
                // Daemons sleep while their area is empty, so that an idle cave writes nothing.
                let areas = visited_areas.get_or_insert_with(|| self.visited_areas());
                if areas[self.def(id).author.index()] {
                    self.daemon_turn(id);
                    steps += self.fuel.spent();
                }
                self.book_turn(id);
            } else {
                self.set_timer(timer, None);
                let who = who.filter(|&who| self.seat(who).online);
                let frame = Frame { who, here: who.map(|who| self.player(who).room), ..Frame::default() };
                self.transact(None, |world| world.run(id, 0, frame).map(drop));
                steps += self.fuel.spent();
            }
        }
        if self.clock >= self.next_sweep {
            self.next_sweep = self.clock + SWEEP_MILLISECONDS;
            self.sweep();
        }
    }

    /// By author: whether anybody is in that area.
    fn visited_areas(&self) -> Vec<bool> {
        let mut visited = vec![false; self.seats.len()];
        for seat in self.seats.iter().filter(|seat| seat.online) {
            visited[self.def(seat.player.room).author.index()] = true;
        }
        visited
    }

    fn daemon_turn(&mut self, daemon: Id) {
        let Some((_, entry)) = self.def(daemon).every else { return };
        let here = if let Place::Room(room) = self.place(daemon) { Some(room) } else { None };
        let who = here.and_then(|room| {
            let pick = self.random.below(self.slot(room).people.len() as u32) as usize;
            self.slot(room).people.get(pick).copied()
        });
        if !self.transact(None, |world| world.run(daemon, entry, Frame { who, here, ..Frame::default() }).map(drop)) {
            self.slot_mut(daemon).errors += 1;
            if self.slot(daemon).errors == MAX_FAULTS {
                let letter = format!("{} keeps faulting, and sleeps until you change it.", self.full_name(daemon));
                self.write_to(self.def(daemon).author, Tone::Refusal, letter);
            }
        }
    }

    /// So that no author can keep others' objects for good in a room that nobody can reach.
    fn sweep(&mut self) {
        for thing in self.ids() {
            if let Place::Room(room) = self.place(thing)
                && self.def(room).author != self.def(thing).author
                && self.is_approved(thing)
                && room != self.start
                && !self.def(room).lockers
                && self.slot(room).people.is_empty()
                && self.hiding_places.binary_search(&room).is_err()
            {
                self.hide_at_random(thing);
            }
        }
    }
}
