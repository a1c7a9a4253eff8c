//! Timers and daemons' turns, and sharing out the time for them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use super::vm::Frame;
use super::{DefId, JournalEntry, Place, PlayerId, Timer, World};
use crate::games::cave::wire::Tone;

/// The effort that approved areas' timers and daemons may take in one tick, all together. The rest wait their turn.
const APPROVED_EFFORT: usize = 200_000;
/// The same for all other areas.
const UNAPPROVED_EFFORT: usize = 60_000;
/// An author's load falls by a sixteenth in this many milliseconds.
const LOAD_DECAY_MILLISECONDS: u64 = 5000;
const MAX_FAULTS: u8 = 3;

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
            self.ready.remove(&(self.def(timer.0).author, before, timer));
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
        for &(_, _, (id, _)) in &self.ready {
            waiting[id.0 as usize] = true;
        }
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
        self.move_clock(time);
        self.run_ready(true, APPROVED_EFFORT);
        self.run_ready(false, UNAPPROVED_EFFORT);
        self.reclaim_treasures(time.as_millis().try_into().unwrap_or(u32::MAX));
        self.sweep_if_due();
    }

    /// As [`World::advance`] for a trial, which shares a budget with the others. Gives the effort that it took.
    pub(crate) fn advance_within(&mut self, time: Duration, budget: usize) -> usize {
        self.move_clock(time);
        let spent = self.run_ready(true, budget);
        spent + self.run_ready(false, budget.saturating_sub(spent))
    }

    /// The effort that timers and daemons have taken lately.
    pub(crate) fn load_of_timers(&self) -> u64 {
        self.player_states.iter().map(|state| u64::from(state.load)).sum()
    }

    fn move_clock(&mut self, time: Duration) {
        let before = self.clock;
        self.clock += time.as_millis() as u64;
        if before / LOAD_DECAY_MILLISECONDS != self.clock / LOAD_DECAY_MILLISECONDS {
            for state in &mut self.player_states {
                state.load -= state.load.div_ceil(16);
            }
        }
        while let Some(&(due, timer)) = self.schedule.first()
            && due <= self.clock
        {
            self.schedule.pop_first();
            self.ready.insert((self.def(timer.0).author, due, timer));
        }
    }

    /// The first that is ready, of this author or a later one.
    fn first_ready(&self, from: PlayerId) -> Option<(PlayerId, u64, Timer)> {
        self.ready.range((from, 0, (DefId(0), None))..).next().copied()
    }

    /// Runs what is ready in approved areas, or in the others, until the budget is spent. Whoever has asked for least
    /// goes first, so that a modest author is on time however greedy the rest are. Gives the effort that it took.
    fn run_ready(&mut self, approved: bool, budget: usize) -> usize {
        const LOAD_OF_A_PENDING_TIMER: usize = 200;
        let rank = |world: &Self, author: PlayerId| {
            let state = world.player_state(author);
            Reverse((state.load as usize + state.timers * LOAD_OF_A_PENDING_TIMER, author))
        };
        let mut queue = BinaryHeap::new();
        let mut from = PlayerId(0);
        while let Some((author, ..)) = self.first_ready(from) {
            if self.player(author).approved == approved {
                queue.push(rank(self, author));
            }
            from = PlayerId(author.0 + 1);
        }
        let mut spent = 0;
        let mut visited_areas = None;
        while spent < budget
            && let Some(Reverse((_, author))) = queue.pop()
        {
            let Some(entry @ (_, due, timer)) = self.first_ready(author).filter(|entry| entry.0 == author) else {
                continue;
            };
            self.ready.remove(&entry);
            let before = self.effort;
            if self.timers.get(&timer) == Some(&due) {
                self.run_timer(timer);
            } else {
                // Daemons sleep while their area is empty, so that an idle cave writes nothing.
                if visited_areas.get_or_insert_with(|| self.visited_areas())[author.index()] {
                    self.daemon_turn(timer.0);
                }
                self.schedule_daemon(timer.0);
            }
            let effort = std::mem::replace(&mut self.effort, before) - before;
            spent += effort;
            let load = &mut self.player_state_mut(author).load;
            *load = load.saturating_add(effort.try_into().unwrap_or(u32::MAX));
            queue.push(rank(self, author));
        }
        spent
    }

    fn run_timer(&mut self, timer @ (action, who): Timer) {
        self.set_timer(timer, None);
        let who = who.filter(|&who| self.player_state(who).online);
        let frame = Frame { who, here: who.map(|who| self.player(who).room), ..Frame::default() };
        self.transact(None, |world| world.run(action, 0, frame).map(drop));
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
}
