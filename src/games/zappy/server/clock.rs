//! Game time, and what is due when. Every timer is kept in time units, so a change of speed moves them all alike.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::{Duration, Instant};

/// Millionths of a time unit since the server began.
pub type Time = u64;
pub const UNIT: Time = 1_000_000;

pub fn units(count: u32) -> Time {
    Time::from(count) * UNIT
}

/// Always reckoned from the last change of speed, so that no error adds up.
pub struct Clock {
    since: Instant,
    then: Time,
    pub frequency: u32,
}

impl Clock {
    pub fn starting(since: Instant, then: Time, frequency: u32) -> Self {
        Self { since, then, frequency }
    }

    pub fn time_at(&self, now: Instant) -> Time {
        let (passed, frequency) = (now.saturating_duration_since(self.since), Time::from(self.frequency));
        self.then + passed.as_secs() * frequency * UNIT + Time::from(passed.subsec_nanos()) * frequency / 1000
    }

    /// The first instant at which it is `time`.
    pub fn instant_of(&self, time: Time) -> Instant {
        let (ahead, frequency) = (time.saturating_sub(self.then), Time::from(self.frequency));
        let nanos = (ahead % (frequency * UNIT) * 1000).div_ceil(frequency);
        self.since + Duration::from_secs(ahead / (frequency * UNIT)) + Duration::from_nanos(nanos)
    }
}

/// Players and rituals are named by their slots.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Due {
    Command(u32),
    Meal(u32),
    Ritual(u32),
    TopUp,
}

/// Names one entry of the schedule. An entry is cancelled by forgetting its ticket.
pub type Ticket = u64;

/// Things due at the same time come in the order in which they were added.
#[derive(Default)]
pub struct Schedule {
    entries: BinaryHeap<Reverse<(Time, Ticket, Due)>>,
    tickets: Ticket,
}

impl Schedule {
    pub fn add(&mut self, at: Time, due: Due) -> Ticket {
        self.tickets += 1;
        self.entries.push(Reverse((at, self.tickets, due)));
        self.tickets
    }

    pub fn next(&self) -> Option<Time> {
        self.entries.peek().map(|Reverse((at, ..))| *at)
    }

    pub fn take_until(&mut self, time: Time) -> Option<(Time, Ticket, Due)> {
        self.next().filter(|&at| at <= time)?;
        self.entries.pop().map(|Reverse(entry)| entry)
    }
}
