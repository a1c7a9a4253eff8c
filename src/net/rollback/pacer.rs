//! How often a round's unreliable messages go to one peer.

use std::time::{Duration, Instant};

use crate::net::rate_limit::RateLimiter;
use crate::net::transport::OVERHEAD_BYTES;

/// However busy the round, a message goes at least this often.
pub const MAX_INTERVAL: Duration = Duration::from_millis(80);

/// A limit on the rate of sending. It keeps to a number of bytes a second, headers included: longer messages go less often.
pub struct SendPacer {
    bytes: RateLimiter,
    last: Instant,
}

impl SendPacer {
    pub fn new(now: Instant, bytes_a_second: u32) -> Self {
        Self { bytes: RateLimiter::new(100, Duration::from_secs(1) / bytes_a_second), last: now }
    }

    /// Whether to send now, for a sender that would like to send every `interval`.
    pub fn is_due(&self, now: Instant, interval: Duration) -> bool {
        now >= self.last + MAX_INTERVAL || now >= self.last + interval && self.bytes.allows(now)
    }

    pub fn is_in_debt(&self, now: Instant) -> bool {
        !self.bytes.allows(now)
    }

    pub fn sent(&mut self, now: Instant, bytes: usize) {
        // Debt is not piled up, or one busy spell would slow the rest of the round.
        if self.bytes.time_until_allowed(now) < MAX_INTERVAL {
            self.bytes.spend(now, bytes + OVERHEAD_BYTES);
        }
        self.last = now;
    }
}
