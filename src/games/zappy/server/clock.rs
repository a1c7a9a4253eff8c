//! Game time, and what is due when. Every timer is kept in time units, so a change of speed moves them all alike.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::{Duration, Instant};

/// A time in the game, in millionths of a time unit since the server began.
pub type GameTime = u64;
pub const UNIT: GameTime = 1_000_000;

pub fn units(count: u32) -> GameTime {
    GameTime::from(count) * UNIT
}

/// The mapping between instants and game time. It is reckoned from the last change of speed, so that no error adds up.
pub struct Clock {
    base_instant: Instant,
    base_time: GameTime,
    pub frequency: u32,
}

impl Clock {
    pub fn starting(base_instant: Instant, base_time: GameTime, frequency: u32) -> Self {
        Self { base_instant, base_time, frequency }
    }

    pub fn time_at(&self, now: Instant) -> GameTime {
        let passed = now.saturating_duration_since(self.base_instant);
        let frequency = GameTime::from(self.frequency);
        self.base_time + passed.as_secs() * frequency * UNIT + GameTime::from(passed.subsec_nanos()) * frequency / 1000
    }

    /// The first instant at which it is `time`.
    pub fn instant_of(&self, time: GameTime) -> Instant {
        let ahead = time.saturating_sub(self.base_time);
        let frequency = GameTime::from(self.frequency);
        let nanos = (ahead % (frequency * UNIT) * 1000).div_ceil(frequency);
        self.base_instant + Duration::from_secs(ahead / (frequency * UNIT)) + Duration::from_nanos(nanos)
    }
}

/// Something that falls due. Players and rituals are named by their slots.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timer {
    Command(u32),
    Meal(u32),
    Ritual(u32),
    TopUp,
}

/// The number of one entry of the schedule. An entry is cancelled by forgetting its number.
pub type TimerId = u64;

/// A place in an order that does not depend on when lines arrive.
pub type Rank = u32;

/// A queue of timers. Those due at the same time come by rank, and then in the order in which they were added.
#[derive(Default)]
pub struct Schedule {
    entries: BinaryHeap<Reverse<(GameTime, Rank, TimerId, Timer)>>,
    last_id: TimerId,
}

impl Schedule {
    pub fn add(&mut self, at: GameTime, due: Timer) -> TimerId {
        self.add_ranked(at, 0, due)
    }

    pub fn add_ranked(&mut self, at: GameTime, rank: Rank, due: Timer) -> TimerId {
        self.last_id += 1;
        self.entries.push(Reverse((at, rank, self.last_id, due)));
        self.last_id
    }

    pub fn next(&self) -> Option<GameTime> {
        self.entries.peek().map(|Reverse((at, ..))| *at)
    }

    pub fn take_until(&mut self, time: GameTime) -> Option<(GameTime, TimerId, Timer)> {
        self.next().filter(|&at| at <= time)?;
        self.entries.pop().map(|Reverse((at, _, id, due))| (at, id, due))
    }
}
