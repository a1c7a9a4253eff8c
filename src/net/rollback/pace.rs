//! How often a round's loose messages go to one peer.

use std::time::{Duration, Instant};

use crate::net::rate_limit::RateLimiter;
use crate::net::transport::OVERHEAD_BYTES;

/// However busy the round, a message goes at least this often.
pub const SLOWEST: Duration = Duration::from_millis(80);

/// Keeps to a number of bytes a second, headers included: longer messages go less often.
pub struct Pace {
    bytes: RateLimiter,
    last: Instant,
}

impl Pace {
    pub fn new(now: Instant, bytes_a_second: u32) -> Self {
        Self { bytes: RateLimiter::new(100, Duration::from_secs(1) / bytes_a_second), last: now }
    }

    /// Whether to send now, if the wish is to send every `gap`.
    pub fn is_due(&self, now: Instant, gap: Duration) -> bool {
        now >= self.last + SLOWEST || now >= self.last + gap && self.bytes.allows(now)
    }

    pub fn is_in_debt(&self, now: Instant) -> bool {
        !self.bytes.allows(now)
    }

    pub fn sent(&mut self, now: Instant, bytes: usize) {
        // Debt is not piled up, or one busy spell would slow the rest of the round.
        if self.bytes.time_until_allowed(now) < SLOWEST {
            self.bytes.spend(now, bytes + OVERHEAD_BYTES);
        }
        self.last = now;
    }
}
