//! How guests who have lost their host find each other and agree on the next.
//!
//! Each calls all the others, and calls back wherever a call came from, which gets through a NAT. So
//! each learns how many the others can hear. The one who hears the most takes over.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::shared::Shared;
use super::{MemberId, Sort};
use crate::net::bytes::{append, decode};

const MARK: u8 = 2;
const BODY_BYTES: usize = 24;
const CALL_EVERY: Duration = Duration::from_millis(100);
/// How long a call counts.
const FRESH: Duration = Duration::from_millis(1500);
/// How long it counts that somebody still has the old host.
const FRESH_HOST: Duration = Duration::from_millis(700);
/// Nobody takes over until the others have had this long to learn how many it hears.
const SETTLE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub from: MemberId,
    pub epoch: u32,
    pub stance: Stance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stance {
    Lost { level: Level, hears: u8 },
    With(MemberId),
}

/// What a guest could host with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    None,
    Earlier,
    Present,
}

impl Call {
    pub fn new(shared: &Shared, stance: Stance) -> Self {
        Self { from: shared.me, epoch: shared.lobby.head.epoch, stance }
    }

    /// All calls are of one length, so that an answer is no larger than what drew it.
    pub fn sign(&self, secret: &[u8; 32]) -> Vec<u8> {
        let mut bytes = vec![MARK];
        append(&mut bytes, self);
        bytes.resize(BODY_BYTES, 0);
        bytes.extend(blake3::keyed_hash(secret, &bytes).as_bytes());
        bytes
    }

    pub fn open(secret: &[u8; 32], datagram: &[u8]) -> Option<Self> {
        let (body, signature) = datagram.split_at_checked(BODY_BYTES)?;
        decode(body.strip_prefix(&[MARK])?).filter(|_| blake3::keyed_hash(secret, body) == *signature)
    }
}

struct Heard {
    at: Instant,
    address: SocketAddr,
    call: Call,
}

pub struct RollCall {
    pub began: Instant,
    /// The host said that it was going, so that even a guest who is alone may take over.
    pub handed_over: bool,
    heard: HashMap<MemberId, Heard>,
    call_at: Instant,
    settled_at: Instant,
}

impl RollCall {
    pub fn new(now: Instant) -> Self {
        Self { began: now, handed_over: false, heard: HashMap::new(), call_at: now, settled_at: now + SETTLE }
    }

    pub fn hear(&mut self, now: Instant, shared: &Shared, address: SocketAddr, call: Call) {
        if call.from != shared.me && shared.contacts.contains_key(&call.from) {
            let earlier = self.heard.insert(call.from, Heard { at: now, address, call });
            if earlier.is_none() {
                self.settled_at = now + SETTLE;
            }
        }
    }

    fn calls(&self, now: Instant, within: Duration) -> impl Iterator<Item = Call> {
        self.heard.values().filter(move |heard| now < heard.at + within).map(|heard| heard.call)
    }

    pub fn stance(&self, now: Instant, shared: &Shared) -> Stance {
        let level = match (&shared.table, &shared.spare_table) {
            (Some(_), _) => Level::Present,
            (_, Some(_)) => Level::Earlier,
            _ => Level::None,
        };
        Stance::Lost { level, hears: self.calls(now, FRESH).count() as u8 }
    }

    /// Where a member may be. `host` is where the old host was.
    pub fn addresses(&self, shared: &Shared, member: MemberId, host: SocketAddr) -> Vec<SocketAddr> {
        if let Some(heard) = self.heard.get(&member) {
            return vec![heard.address];
        }
        if member == shared.lobby.head.host {
            return vec![host];
        }
        let listed = shared.contacts.get(&member).into_iter().flat_map(|contact| &contact.addresses);
        // Another PC's loopback address would only lead back here.
        listed.copied().filter(|address| host.ip().is_loopback() || !address.ip().is_loopback()).collect()
    }

    pub fn call(
        &mut self,
        now: Instant,
        shared: &mut Shared,
        host: SocketAddr,
        stance: Stance,
        whom: impl Fn(MemberId) -> bool,
    ) {
        if now >= self.call_at {
            self.call_at = now + CALL_EVERY;
            let call = Call::new(shared, stance).sign(&shared.secret);
            let others = shared.contacts.keys().filter(|&&member| member != shared.me && whom(member));
            let addresses: Vec<SocketAddr> = others.flat_map(|&member| self.addresses(shared, member, host)).collect();
            for address in addresses {
                shared.link.send_raw(address, call.clone());
            }
        }
    }

    /// Whoever is known to have taken over.
    pub fn heir(&self, now: Instant, shared: &Shared) -> Option<MemberId> {
        let head = &shared.lobby.head;
        let hosts = self.calls(now, FRESH).filter_map(|call| match call.stance {
            Stance::With(host) if ![head.host, shared.me].contains(&host) => Some((call.epoch, host)),
            _ => None,
        });
        hosts.max_by_key(|&(epoch, host)| (epoch, Reverse(host))).map(|(_, host)| host)
    }

    /// The size, epoch and host of the largest room that has been formed `among` these members.
    pub fn largest_part(&self, now: Instant, among: &[MemberId]) -> Option<(usize, u32, Reverse<MemberId>)> {
        let calls = || self.calls(now, FRESH).filter(|call| among.contains(&call.from));
        let parts = calls().filter_map(|call| match call.stance {
            Stance::With(host) if among.contains(&host) => {
                let guests = calls().filter(|other| other.stance == call.stance && other.from != host).count();
                Some((1 + guests, call.epoch, Reverse(host)))
            }
            _ => None,
        });
        parts.max()
    }

    pub fn hears_nobody(&self, now: Instant) -> bool {
        self.calls(now, FRESH).next().is_none()
    }

    pub fn should_take_over(&self, now: Instant, shared: &Shared) -> bool {
        let rank = |call: Call| match call.stance {
            Stance::Lost { level, hears } if level != Level::None => {
                let has_screen = shared.lobby.member(call.from).is_some_and(|member| member.sort == Sort::People);
                Some((call.epoch, hears, level, has_screen, Reverse(call.from)))
            }
            _ => None,
        };
        let own = rank(Call::new(shared, self.stance(now, shared)));
        let is_alone = !shared.lobby.members.iter().any(|member| {
            ![shared.me, shared.lobby.head.host].contains(&member.id) && member.sort != Sort::Bot && !member.away
        });
        // Whoever hears nobody has most likely lost its own connection.
        (!self.hears_nobody(now) || self.handed_over && is_alone)
            && now >= self.settled_at
            && !self.calls(now, FRESH_HOST).any(|call| matches!(call.stance, Stance::With(_)))
            && self.heir(now, shared).is_none()
            && own.is_some()
            && self.calls(now, FRESH).all(|call| rank(call) < own)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::net::testing::cases;

    proptest! {
        #![proptest_config(cases())]

        #[test]
        fn a_call_opens_only_whole_and_with_its_secret(from: u32, epoch: u32, host: u32, flipped in 0..56 * 8usize) {
            let call = Call { from: MemberId(from), epoch, stance: Stance::With(MemberId(host)) };
            let mut bytes = call.sign(&[1; 32]);
            prop_assert_eq!(Call::open(&[1; 32], &bytes), Some(call));
            prop_assert_eq!(Call::open(&[2; 32], &bytes), None);
            prop_assert_eq!(Call::open(&[1; 32], &bytes[..flipped / 8]), None);
            bytes[flipped / 8] ^= 1 << (flipped % 8);
            prop_assert_eq!(Call::open(&[1; 32], &bytes), None);
        }
    }
}
