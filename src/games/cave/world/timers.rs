//! Timers, daemons' turns, and fetching back treasures that nobody can reach.

use std::time::Duration;

use super::vm::Frame;
use super::{DefId, JournalEntry, Place, Timer, World};
use crate::games::cave::lang::DefKind;
use crate::games::cave::wire::Tone;

/// Of all authors' timers and daemons together, in one call of `pass`. The rest wait their turn.
const MAX_STEPS_AT_ONCE: u32 = 300_000;
const MAX_FAULTS: u8 = 3;
const SWEEP_MILLISECONDS: u64 = 600_000;

impl World {
    pub(super) fn set_timer(&mut self, timer: Timer, due: Option<u64>) {
        let before = self.replace_timer(timer, due);
        if before != due {
            self.journal.push(JournalEntry::Timer(timer, before));
        }
    }

    /// Sets or clears a timer without journalling it. Gives when it was due before.
    pub(super) fn replace_timer(&mut self, timer: Timer, due: Option<u64>) -> Option<u64> {
        let before = match due {
            Some(due) => self.timers.insert(timer, due),
            None => self.timers.remove(&timer),
        };
        if let Some(before) = before {
            self.schedule.remove(&(before, timer));
        }
        if let Some(due) = due {
            self.schedule.insert((due, timer));
        }
        let pending = &mut self.player_state_mut(self.def(timer.0).author).timers;
        *pending = *pending + usize::from(due.is_some()) - usize::from(before.is_some());
        before
    }

    /// Gives each daemon one turn in the schedule. Those that have one keep it.
    pub(super) fn schedule_daemons(&mut self) {
        let mut schedule = std::mem::take(&mut self.schedule);
        let mut waiting = vec![false; self.entities.len()];
        schedule.retain(|&(due, timer @ (id, _))| {
            let soon = self.def(id).every.is_some_and(|(seconds, _)| due <= self.clock + u64::from(seconds) * 1000);
            waiting[id.0 as usize] |= soon;
            soon || self.timers.get(&timer) == Some(&due)
        });
        self.schedule = schedule;
        for id in self.ids().filter(|id| !waiting[id.0 as usize]) {
            self.schedule_daemon(id);
        }
    }

    fn schedule_daemon(&mut self, daemon: DefId) {
        if let Some((seconds, _)) = self.def(daemon).every
            && self.entity(daemon).faults < MAX_FAULTS
        {
            self.schedule.insert((self.clock + u64::from(seconds) * 1000, (daemon, None)));
        }
    }

    /// Moves the clock on, and runs the timers and daemons that fall due.
    pub fn advance(&mut self, time: Duration) {
        self.clock += time.as_millis() as u64;
        let mut steps = 0;
        let mut visited_areas = None;
        while steps < MAX_STEPS_AT_ONCE
            && let Some(&(due, timer @ (id, who))) = self.schedule.first()
            && due <= self.clock
        {
            self.schedule.pop_first();
            if self.def(id).kind == DefKind::Daemon {
                // Daemons sleep while their area is empty, so that an idle cave writes nothing.
                let areas = visited_areas.get_or_insert_with(|| self.visited_areas());
                if areas[self.def(id).author.index()] {
                    self.daemon_turn(id);
                    steps += self.fuel.spent();
                }
                self.schedule_daemon(id);
            } else {
                self.set_timer(timer, None);
                let who = who.filter(|&who| self.player_state(who).online);
                let frame = Frame { who, here: who.map(|who| self.player(who).room), ..Frame::default() };
                self.transact(None, |world| world.run(id, 0, frame).map(drop));
                steps += self.fuel.spent();
            }
        }
        if self.clock >= self.next_sweep {
            self.next_sweep = self.clock + SWEEP_MILLISECONDS;
            self.rescue_stranded();
        }
    }

    /// By author: whether anybody is in that area.
    fn visited_areas(&self) -> Vec<bool> {
        let mut visited = vec![false; self.player_states.len()];
        for player_state in self.player_states.iter().filter(|player_state| player_state.online) {
            visited[self.def(player_state.player.room).author.index()] = true;
        }
        visited
    }

    fn daemon_turn(&mut self, daemon: DefId) {
        let Some((_, entry)) = self.def(daemon).every else { return };
        let here = if let Place::Room(room) = self.place(daemon) { Some(room) } else { None };
        let who = here.and_then(|room| {
            let pick = self.rng.below(self.entity(room).people.len() as u32) as usize;
            self.entity(room).people.get(pick).copied()
        });
        let frame = Frame { who, here, ..Frame::default() };
        let succeeded = self.transact(None, |world| world.run(daemon, entry, frame).map(drop));
        if !succeeded {
            self.entity_mut(daemon).faults += 1;
            if self.entity(daemon).faults == MAX_FAULTS {
                let message = format!("{} keeps faulting, and sleeps until you change it.", self.full_name(daemon));
                self.send_mail(self.def(daemon).author, Tone::Refusal, message);
            }
        }
    }

    /// Hides stranded objects afresh, so that no author can keep others' objects in a room that nobody can reach.
    fn rescue_stranded(&mut self) {
        for thing in self.ids() {
            if let Place::Room(room) = self.place(thing)
                && self.def(room).author != self.def(thing).author
                && self.is_approved(thing)
                && room != self.start
                && !self.def(room).lockers
                && self.entity(room).people.is_empty()
                && self.hiding_places.binary_search(&room).is_err()
            {
                self.hide_at_random(thing);
            }
        }
    }
}
