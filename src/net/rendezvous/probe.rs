//! Probes: the few small datagrams that punch holes in routers, and show which ways are open.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use super::card::CardId;
use super::{Outbox, Way};
use crate::net::{RateLimiter, rate_limit_key};

const MARK: u8 = 3;
const PROBE_BYTES: usize = 26;
/// When a guest probes each of the host's addresses, in milliseconds. The later ones wait for the host to have
/// read the guest's card.
pub(super) const GUEST_TIMES: &[u64] = &[0, 300, 1500, 2500, 3500, 4500, 6000, 8000, 12_000, 15_000, 20_000];
/// When a host probes each of a guest's addresses.
pub(super) const HOST_TIMES: &[u64] = &[0, 150, 400, 1000, 2500];
/// For this long a guest's probes to a mapped port only open its own router. Some routers take a datagram that
/// comes before their own PC has sent one for theirs, and then give that PC another port.
const OWN_ROUTER_ONLY_FOR: Duration = Duration::from_secs(10);
/// Whatever cards say, no address is sent more than this, and all together no more than the next.
const PER_ADDRESS: RateLimiter = RateLimiter::new(36, Duration::from_secs(10));
const IN_ALL: RateLimiter = RateLimiter::new(400, Duration::from_millis(100));
const MAX_ADDRESSES: usize = 4096;
const MAX_PLANNED: usize = 256;

/// A probe or its answer. It names the sender's card, and proves that the sender knows the slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Probe {
    pub is_answer: bool,
    pub card: CardId,
}

impl Probe {
    pub fn write(self, key: &[u8; 32]) -> Vec<u8> {
        let mut bytes = [&[MARK, self.is_answer.into()][..], &self.card].concat();
        let tag = blake3::keyed_hash(key, &bytes);
        bytes.extend(&tag.as_bytes()[..PROBE_BYTES - bytes.len()]);
        bytes
    }

    pub fn read(key: &[u8; 32], datagram: &[u8]) -> Option<Self> {
        let [MARK, is_answer, rest @ ..] = datagram else { return None };
        let probe = Self { is_answer: *is_answer == 1, card: *rest.first_chunk()? };
        (probe.write(key) == datagram).then_some(probe)
    }
}

/// The probes that are still to go to one address.
pub(super) struct Plan {
    pub to: SocketAddr,
    pub way: Way,
    pub own_card: CardId,
    pub began: Instant,
    pub times: &'static [u64],
    /// Whether the early probes to a mapped port are to die on the way.
    pub is_cautious: bool,
}

/// Sends planned probes when they are due, within the limits.
pub(super) struct Prober {
    plans: Vec<Plan>,
    /// For each address, its limit and when it was last probed.
    limits: HashMap<IpAddr, (RateLimiter, Instant)>,
    in_all: RateLimiter,
}

impl Prober {
    pub fn new() -> Self {
        Self { plans: Vec::new(), limits: HashMap::new(), in_all: IN_ALL }
    }

    pub fn add(&mut self, plan: Plan) {
        self.plans.retain(|earlier| earlier.to != plan.to);
        if self.plans.len() < MAX_PLANNED {
            self.plans.push(plan);
        }
    }

    /// Drops the plans for which `is_done` holds.
    pub fn cancel(&mut self, is_done: impl Fn(&Plan) -> bool) {
        self.plans.retain(|plan| !is_done(plan));
    }

    pub fn is_busy(&self) -> bool {
        !self.plans.is_empty()
    }

    pub fn update(&mut self, now: Instant, key: &[u8; 32], outbox: &mut Outbox) {
        let mut plans = std::mem::take(&mut self.plans);
        for plan in &mut plans {
            let due = plan.times.partition_point(|&time| plan.began + Duration::from_millis(time) <= now);
            plan.times = &plan.times[due..];
            if due == 0 {
                continue;
            }
            let probe = Probe { is_answer: false, card: plan.own_card }.write(key);
            if plan.is_cautious && plan.way == Way::Mapped && now < plan.began + OWN_ROUTER_ONLY_FOR {
                if self.allows(now, plan.to) {
                    outbox.send_through_own_router(plan.to, probe);
                }
            } else if self.allows(now, plan.to) {
                outbox.send(plan.to, probe);
            }
        }
        plans.retain(|plan| !plan.times.is_empty());
        self.plans = plans;
    }

    fn allows(&mut self, now: Instant, to: SocketAddr) -> bool {
        if self.limits.len() >= MAX_ADDRESSES {
            self.limits.retain(|_, (_, probed_at)| now < *probed_at + Duration::from_secs(360));
        }
        if self.limits.len() >= MAX_ADDRESSES || !self.in_all.allows(now) {
            return false;
        }
        let (limit, probed_at) = self.limits.entry(rate_limit_key(to.ip())).or_insert((PER_ADDRESS, now));
        *probed_at = now;
        limit.try_acquire(now) && self.in_all.try_acquire(now)
    }
}
