//! Sharing out the monitor's time. Light commands run at once. Heavy work takes turns, the least first, within a budget
//! that leaves most of the time free for light commands.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::{Duration, Instant};

use super::Monitor;
use super::questions::Asking;
use super::sessions::{Session, find};
use crate::games::cave::wire::{MAX_DRAFT_BYTES, Request};
use crate::net::RateLimiter;
use crate::serve::{ClientId, Outbox};

/// Effort is counted in steps of the machine, which take about 10 ns. A command of less than this is light.
const LIGHT_EFFORT: usize = 10_000;
const VIEW_EFFORT: usize = 1000;
/// Heavy work may take a step this often, which is about a fifth of the time.
const STEP_INTERVAL: Duration = Duration::from_nanos(50);
const BURST_EFFORT: u32 = 200_000;
/// Of requests that wait and drafts that are being typed: what any session may hold, and all of them beyond that.
const MIN_HELD_BYTES: usize = 16 << 10;
const MAX_HELD_BYTES: usize = 3 * MAX_DRAFT_BYTES;
const MAX_HELD_BYTES_IN_ALL: usize = 8 << 20;

/// What a session's next request waits for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wait {
    Hash,
    Turn,
}

/// The sessions that wait for a turn.
pub(super) struct TurnQueue {
    budget: RateLimiter,
    /// Each with the virtual time at which its work would be done if all shared the budget equally, and its effort.
    waiting: BinaryHeap<Reverse<(u64, ClientId, usize)>>,
    virtual_time: u64,
    next: Option<Instant>,
}

impl Default for TurnQueue {
    fn default() -> Self {
        let budget = RateLimiter::new(BURST_EFFORT, STEP_INTERVAL);
        Self { budget, waiting: BinaryHeap::new(), virtual_time: 0, next: None }
    }
}

impl TurnQueue {
    /// Spends the effort if it can be spent now. Otherwise queues the session, and gives false.
    fn spend_or_queue(&mut self, now: Instant, session: &mut Session, effort: usize) -> bool {
        if self.waiting.is_empty() && self.budget.allows(now) {
            self.budget.spend(now, effort.min(u32::MAX as usize));
            return true;
        }
        session.wait = Some(Wait::Turn);
        self.waiting.push(Reverse((self.virtual_time + effort as u64, session.id, effort)));
        self.next = Some(now + self.budget.time_until_allowed(now));
        false
    }
}

impl Session {
    fn held_bytes(&self) -> usize {
        self.backlog_bytes + if let Some(Asking::Draft(Some(text))) = &self.asking { text.len() } else { 0 }
    }
}

impl Monitor {
    /// When the next session that waits for a turn can have it.
    pub fn next_turn(&self) -> Option<Instant> {
        self.turns.next
    }

    /// Says whether heavy work can be done now. If not, the request that asks for it is run again in its turn.
    pub(super) fn take_turn(
        &mut self,
        now: Instant,
        id: ClientId,
        effort: usize,
        request: impl FnOnce() -> Request,
        out: &mut Outbox,
    ) -> bool {
        let Some(session) = find(&mut self.sessions, id) else { return false };
        if std::mem::take(&mut session.has_turn) || self.turns.spend_or_queue(now, session, effort) {
            return true;
        }
        self.hold(id, request(), true, out);
        false
    }

    /// The work done since the last call.
    pub(super) fn take_effort(&mut self) -> usize {
        self.world.take_effort() + std::mem::take(&mut self.views_written) * VIEW_EFFORT
    }

    /// Makes a session whose request turned out heavy wait its turn before its next one.
    pub(super) fn charge(&mut self, now: Instant, id: ClientId) {
        let effort = self.take_effort();
        let Some(session) = find(&mut self.sessions, id) else { return };
        session.has_turn = false;
        let effort = effort + session.trial.as_mut().map_or(0, |trial| trial.world.take_effort());
        if effort > LIGHT_EFFORT && session.wait.is_none() {
            self.turns.spend_or_queue(now, session, effort);
        }
    }

    pub(super) fn give_turns(&mut self, now: Instant, out: &mut Outbox) {
        while self.turns.budget.allows(now)
            && let Some(Reverse((finish, id, effort))) = self.turns.waiting.pop()
        {
            self.turns.virtual_time = finish;
            self.turns.budget.spend(now, effort.min(u32::MAX as usize));
            if let Some(session) = self.session(id) {
                session.wait = None;
                session.has_turn = std::mem::take(&mut session.waits_to_work);
                self.run_backlog(now, id, out);
            }
        }
        self.turns.next = (!self.turns.waiting.is_empty()).then(|| now + self.turns.budget.time_until_allowed(now));
    }

    pub(super) fn run_backlog(&mut self, now: Instant, id: ClientId, out: &mut Outbox) {
        while let Some(session) = self.session(id).filter(|session| session.wait.is_none())
            && let Some(request) = session.backlog.pop_front()
        {
            session.backlog_bytes -= request.memory_bytes();
            if session.backlog.is_empty() {
                session.backlog.shrink_to_fit();
            }
            self.run(now, id, request, out);
        }
    }

    /// Whether a session may hold so many more bytes.
    pub(super) fn may_hold(&mut self, id: ClientId, bytes: usize) -> bool {
        const CHECKED_EVERY: usize = 4096;
        let Some(session) = self.session(id) else { return false };
        let before = session.held_bytes();
        let after = before + bytes;
        if after <= MIN_HELD_BYTES || before / CHECKED_EVERY == after / CHECKED_EVERY {
            return true;
        }
        let is_in = session.player.is_some() || session.wait == Some(Wait::Hash);
        let in_all: usize = self.sessions.iter().flatten().chain(&self.parked).map(Session::held_bytes).sum();
        is_in && after <= MAX_HELD_BYTES && in_all + bytes <= MAX_HELD_BYTES_IN_ALL
    }

    /// Keeps a request until the session's wait is over. With `is_next`, it is what the session waits to do.
    pub(super) fn hold(&mut self, id: ClientId, request: Request, is_next: bool, out: &mut Outbox) {
        let fits = self.may_hold(id, request.memory_bytes());
        let Some(session) = self.session(id) else { return };
        if !fits && matches!(request, Request::Line(_)) {
            self.turn_away(id, "Too much was sent without waiting for the answers.", out);
        } else if !fits {
            self.refuse_draft(id, "The cave is too busy for so large a draft. Try again soon.".to_owned().into(), out);
            self.deliver(out);
        } else {
            session.backlog_bytes += request.memory_bytes();
            session.waits_to_work |= is_next;
            if is_next { session.backlog.push_front(request) } else { session.backlog.push_back(request) }
        }
    }
}
