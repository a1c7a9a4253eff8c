//! When a server is busy enough that gathering its work into batches pays.

use std::time::{Duration, Instant};

const WINDOW: Duration = Duration::from_millis(20);
/// Busy is 4,000 writes a second among more clients than an ordinary match has, so that those are never delayed.
const BUSY_WRITES: u32 = 80;
const BUSY_CLIENTS: usize = 128;
/// The longest that a busy server holds an unhurried reply.
const HOLD: Duration = Duration::from_millis(10);
/// The shortest time between a busy server's turns.
const TURN: Duration = Duration::from_millis(1);

pub struct Pace {
    window_began: Instant,
    writes: u32,
    was_busy: bool,
    released: Instant,
}

impl Pace {
    pub fn new(now: Instant) -> Self {
        Self { window_began: now, writes: 0, was_busy: false, released: now }
    }

    pub fn count_write(&mut self, clients: usize) {
        self.writes += u32::from(clients > BUSY_CLIENTS);
    }

    fn is_busy(&self) -> bool {
        self.was_busy || self.writes > BUSY_WRITES
    }

    /// Whether unhurried replies go out in this flush.
    pub fn releases(&mut self, now: Instant) -> bool {
        if now >= self.window_began + WINDOW {
            self.was_busy = self.writes > BUSY_WRITES && now < self.window_began + 2 * WINDOW;
            (self.window_began, self.writes) = (now, 0);
        }
        let releases = !self.is_busy() || now >= self.next_release();
        if releases {
            self.released = now;
        }
        releases
    }

    pub fn next_release(&self) -> Instant {
        self.released + HOLD
    }

    /// How long to let work gather after a turn that began at `began`.
    pub fn nap(&self, began: Instant, now: Instant) -> Duration {
        if self.is_busy() { (began + TURN).saturating_duration_since(now) } else { Duration::ZERO }
    }
}
