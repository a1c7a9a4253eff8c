//! A limit on how often something may happen.

use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

/// Returns the address under which a client is limited. One household has a whole /64 of IPv6.
pub fn rate_limit_key(ip: IpAddr) -> IpAddr {
    match ip.to_canonical() {
        IpAddr::V6(ip) if !ip.is_loopback() => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

/// A token bucket: it allows a burst, and then one more each `interval`.
#[derive(Clone, Copy, Debug)]
pub struct RateLimiter {
    interval: Duration,
    burst: u32,
    /// When the bucket will be full again.
    full_at: Option<Instant>,
}

impl RateLimiter {
    pub const fn new(burst: u32, interval: Duration) -> Self {
        Self { interval, burst, full_at: None }
    }

    pub fn set_interval(&mut self, interval: Duration) {
        self.interval = interval;
    }

    /// Returns how long it is until one more is allowed.
    pub fn time_until_allowed(&self, now: Instant) -> Duration {
        let owed = self.full_at.map_or(Duration::ZERO, |full_at| full_at.saturating_duration_since(now));
        owed.saturating_sub(self.interval * (self.burst - 1))
    }

    pub fn allows(&self, now: Instant) -> bool {
        self.time_until_allowed(now).is_zero()
    }

    /// Spends `count`, running into debt if need be.
    pub fn spend(&mut self, now: Instant, count: usize) {
        self.full_at = Some(self.full_at.map_or(now, |full_at| full_at.max(now)) + self.interval * count as u32);
    }

    /// Spends one and returns true, if one is allowed.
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
        let (mut limiter, start) = (RateLimiter::new(5, Duration::from_secs(2)), Instant::now());
        assert_eq!((0..9).filter(|_| limiter.try_acquire(start)).count(), 5);
        assert_eq!(limiter.time_until_allowed(start), Duration::from_secs(2));
        assert_eq!((1..=10).filter(|&second| limiter.try_acquire(start + Duration::from_secs(second))).count(), 5);
    }
}
