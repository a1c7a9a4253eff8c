//! Deciding when a server is busy enough that gathering its work into batches pays.

use std::time::{Duration, Instant};

use crate::serve::Urgency;

/// The time over which load is measured.
const WINDOW: Duration = Duration::from_millis(20);
/// Busy is 4,000 writes a second among more clients than an ordinary match has, so that those are never delayed.
const BUSY_WRITES: usize = 80;
const BUSY_CLIENTS: usize = 128;
/// The longest that any reply waits.
const MAX_HOLD: Duration = Duration::from_millis(10);
/// The shortest time between a busy server's turns.
const MIN_TURN: Duration = Duration::from_millis(1);

/// A measure of recent load, and the delays that follow from it.
pub struct Batching {
    window_began: Instant,
    writes: usize,
    was_busy: bool,
    /// When all replies are next sent, whatever their urgency.
    next_release: Instant,
}

impl Batching {
    pub fn new(now: Instant) -> Self {
        Self { window_began: now, writes: 0, was_busy: false, next_release: now }
    }

    pub fn count_writes(&mut self, writes: usize, clients: usize) {
        if clients > BUSY_CLIENTS {
            self.writes += writes;
        }
    }

    fn is_busy(&self) -> bool {
        self.was_busy || self.writes > BUSY_WRITES
    }

    /// Gives the least urgent kind of reply that goes out in this turn.
    pub fn release(&mut self, now: Instant) -> Urgency {
        if now >= self.window_began + WINDOW {
            self.was_busy = self.writes > BUSY_WRITES && now < self.window_began + 2 * WINDOW;
            self.window_began = now;
            self.writes = 0;
        }
        if now >= self.next_release {
            self.next_release = now + MAX_HOLD;
            return Urgency::Held;
        }
        if self.is_busy() { Urgency::AtOnce } else { Urgency::Batched }
    }

    pub fn next_release(&self) -> Instant {
        self.next_release
    }

    /// If the server is busy, sleeps until the next turn may begin.
    pub fn delay_turn(&self, last_turn_began: Instant) {
        if self.is_busy() {
            std::thread::sleep(MIN_TURN.saturating_sub(last_turn_began.elapsed()));
        }
    }
}
