//! What is known of the way to one peer: its round trip, and how much it can carry.

use std::time::{Duration, Instant};

use super::lane::SPAN;
use crate::net::allowance::RateLimiter;

const MIN_WINDOW: u32 = 4;
const FIRST_WINDOW: u32 = 24;
/// More than this at once overflows the receiver's socket.
const BURST: u32 = 24;

/// A round trip, smoothed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ping {
    pub mean: Duration,
    pub jitter: Duration,
}

/// Radio links lose packets at any speed, so light loss does not slow the sender. Delay that grows
/// does, and so does heavy loss.
pub struct Path {
    pub ping: Ping,
    quickest: Option<Duration>,
    /// How many chunks may be on their way.
    window: u32,
    pace: RateLimiter,
    review_at: Instant,
    arrived: u32,
    lost: u32,
}

impl Path {
    pub fn new(now: Instant) -> Self {
        Self {
            ping: Ping { mean: Duration::from_millis(100), jitter: Duration::from_millis(25) },
            quickest: None,
            window: FIRST_WINDOW,
            pace: RateLimiter::new(BURST, Duration::from_millis(2)),
            review_at: now,
            arrived: 0,
            lost: 0,
        }
    }

    pub fn measure(&mut self, trip: Duration) {
        let Ping { mean, jitter } = self.ping;
        self.ping = match self.quickest {
            None => Ping { mean: trip, jitter: trip / 8 },
            Some(_) => Ping { mean: (mean * 7 + trip) / 8, jitter: (jitter * 7 + mean.abs_diff(trip)) / 8 },
        };
        self.quickest = Some(self.quickest.map_or(trip, |quickest| quickest.min(trip)));
    }

    /// How long to wait for an acknowledgement.
    pub fn patience(&self) -> Duration {
        (self.ping.mean + self.ping.jitter * 3 + Duration::from_millis(30)).min(Duration::from_secs(1))
    }

    pub fn has_room(&self, flying: usize) -> bool {
        flying < self.window as usize
    }

    pub fn take_turn(&mut self, now: Instant) -> bool {
        self.pace.try_acquire(now)
    }

    pub fn note_arrival(&mut self) {
        self.arrived += 1;
    }

    pub fn note_loss(&mut self) {
        self.lost += 1;
    }

    /// Resizes the window once each round trip.
    pub fn review(&mut self, now: Instant) {
        if now < self.review_at || self.arrived + self.lost < MIN_WINDOW {
            return;
        }
        let queued = self.ping.mean.saturating_sub(self.quickest.unwrap_or_default());
        if queued > Duration::from_millis(80) || self.lost * 2 > self.arrived + 2 {
            self.window = (self.window * 2 / 3).max(MIN_WINDOW);
        } else if self.arrived * 2 >= self.window && queued < Duration::from_millis(50) {
            self.window = (self.window * 3 / 2).min(SPAN);
        }
        let trip = self.ping.mean.max(Duration::from_millis(10));
        self.pace.set_interval(trip / self.window);
        (self.review_at, self.arrived, self.lost) = (now + trip, 0, 0);
    }
}
