//! A limit on how often something may happen.

use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

/// The address under which a caller is limited: one household has a whole /64 of IPv6.
pub fn rate_limit_key(ip: IpAddr) -> IpAddr {
    match ip.to_canonical() {
        IpAddr::V6(ip) if !ip.is_loopback() => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

/// Allows a burst, and then one more each `every`.
#[derive(Clone, Copy, Debug)]
pub struct RateLimiter {
    every: Duration,
    burst: u32,
    /// When all that was spent will have been earned back.
    whole_at: Option<Instant>,
}

impl RateLimiter {
    pub const fn new(burst: u32, every: Duration) -> Self {
        Self { every, burst, whole_at: None }
    }

    pub fn set_interval(&mut self, every: Duration) {
        self.every = every;
    }

    /// How long until one more is allowed.
    pub fn time_until_allowed(&self, now: Instant) -> Duration {
        let owed = self.whole_at.map_or(Duration::ZERO, |whole_at| whole_at.saturating_duration_since(now));
        owed.saturating_sub(self.every * (self.burst - 1))
    }

    pub fn allows(&self, now: Instant) -> bool {
        self.time_until_allowed(now).is_zero()
    }

    /// Spends `count`, running into debt if need be.
    pub fn spend(&mut self, now: Instant, count: usize) {
        self.whole_at = Some(self.whole_at.map_or(now, |whole_at| whole_at.max(now)) + self.every * count as u32);
    }

    /// Spends one if it is allowed.
    pub fn try_acquire(&mut self, now: Instant) -> bool {
        let allowed = self.allows(now);
        if allowed {
            self.spend(now, 1);
        }
        allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_followed_by_a_steady_trickle() {
        let (mut allowance, start) = (RateLimiter::new(5, Duration::from_secs(2)), Instant::now());
        assert_eq!((0..9).filter(|_| allowance.try_acquire(start)).count(), 5);
        assert_eq!(allowance.time_until_allowed(start), Duration::from_secs(2));
        assert_eq!((1..=10).filter(|&second| allowance.try_acquire(start + Duration::from_secs(second))).count(), 5);
    }
}
