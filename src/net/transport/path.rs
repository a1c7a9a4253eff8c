//! The network path to one peer: its round trip, and congestion control.

use std::time::{Duration, Instant};

use super::channel::MAX_WINDOW;
use crate::net::rate_limit::RateLimiter;

const MIN_WINDOW: u32 = 4;
const INITIAL_WINDOW: u32 = 24;
/// More than this at once overflows the receiver's socket.
const BURST: u32 = 24;
/// A longer sample tells of a PC that was frozen, and not of the path.
const MAX_ROUND_TRIP: Duration = Duration::from_millis(900);

/// A smoothed round-trip time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ping {
    pub mean: Duration,
    pub jitter: Duration,
}

/// The round-trip estimate and the congestion window of one connection. Radio links lose packets at any speed, so light
/// loss does not slow the sender. Growing delay does, and so does heavy loss.
pub(super) struct Path {
    pub ping: Ping,
    min_round_trip: Option<Duration>,
    /// How many chunks may be on their way.
    window: u32,
    pacer: RateLimiter,
    next_update_at: Instant,
    arrived: u32,
    lost: u32,
}

impl Path {
    pub fn new(now: Instant) -> Self {
        Self {
            ping: Ping { mean: Duration::from_millis(100), jitter: Duration::from_millis(25) },
            min_round_trip: None,
            window: INITIAL_WINDOW,
            pacer: RateLimiter::new(BURST, Duration::from_millis(2)),
            next_update_at: now,
            arrived: 0,
            lost: 0,
        }
    }

    pub fn on_round_trip(&mut self, round_trip: Duration) {
        if round_trip > MAX_ROUND_TRIP.max(self.ping.mean * 4) {
            return;
        }
        let Ping { mean, jitter } = self.ping;
        self.ping = match self.min_round_trip {
            None => Ping { mean: round_trip, jitter: round_trip / 8 },
            Some(_) => Ping { mean: (mean * 7 + round_trip) / 8, jitter: (jitter * 7 + mean.abs_diff(round_trip)) / 8 },
        };
        self.min_round_trip =
            Some(self.min_round_trip.map_or(round_trip, |min_round_trip| min_round_trip.min(round_trip)));
    }

    /// How long to wait for an acknowledgement.
    pub fn retransmit_timeout(&self) -> Duration {
        (self.ping.mean + self.ping.jitter * 3 + Duration::from_millis(30)).min(Duration::from_secs(1))
    }

    pub fn has_room(&self, in_flight: usize) -> bool {
        in_flight < self.window as usize
    }

    /// Returns true if pacing lets one more chunk go now, and counts it.
    pub fn try_send(&mut self, now: Instant) -> bool {
        self.pacer.try_acquire(now)
    }

    pub fn on_ack(&mut self) {
        self.arrived += 1;
    }

    pub fn on_loss(&mut self) {
        self.lost += 1;
    }

    /// Resizes the window once each round trip.
    pub fn update_window(&mut self, now: Instant) {
        if now < self.next_update_at || self.arrived + self.lost < MIN_WINDOW {
            return;
        }
        let queued = self.ping.mean.saturating_sub(self.min_round_trip.unwrap_or_default());
        if queued > Duration::from_millis(80) || self.lost * 2 > self.arrived + 2 {
            self.window = (self.window * 2 / 3).max(MIN_WINDOW);
        } else if self.arrived * 2 >= self.window && queued < Duration::from_millis(50) {
            self.window = (self.window * 3 / 2).min(MAX_WINDOW);
        }
        let round_trip = self.ping.mean.max(Duration::from_millis(10));
        self.pacer.set_interval(round_trip / self.window);
        self.next_update_at = now + round_trip;
        self.arrived = 0;
        self.lost = 0;
    }
}
