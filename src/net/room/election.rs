//! How guests who have lost their host find each other and agree on the next.
//!
//! Each calls all the others, and calls back wherever a call came from, which gets through a NAT. So
//! each learns how many the others can hear. The one who hears the most takes over.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::common::Common;
use super::{MemberId, MemberKind};
use crate::net::Frontend;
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

/// A signed datagram in which a member says how it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ballot {
    pub from: MemberId,
    pub term: u32,
    pub vote: Vote,
}

/// A member's standing in an election: without a host, or with one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Vote {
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

impl Ballot {
    pub fn new<F: Frontend>(common: &Common<F>, vote: Vote) -> Self {
        Self { from: common.me, term: common.lobby.state.term, vote }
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
    ballot: Ballot,
}

/// The ballots that this PC has received, and its own schedule for sending.
pub struct Election {
    pub began: Instant,
    /// The host said that it was going, so that even a guest who is alone may take over.
    pub handed_over: bool,
    heard: HashMap<MemberId, Heard>,
    call_at: Instant,
    settled_at: Instant,
}

impl Election {
    pub fn new(now: Instant) -> Self {
        Self { began: now, handed_over: false, heard: HashMap::new(), call_at: now, settled_at: now + SETTLE }
    }

    pub fn handle_ballot<F: Frontend>(
        &mut self,
        now: Instant,
        common: &Common<F>,
        address: SocketAddr,
        ballot: Ballot,
    ) {
        if ballot.from != common.me && common.contacts.contains_key(&ballot.from) {
            let earlier = self.heard.insert(ballot.from, Heard { at: now, address, ballot });
            if earlier.is_none() {
                self.settled_at = now + SETTLE;
            }
        }
    }

    fn ballots(&self, now: Instant, within: Duration) -> impl Iterator<Item = Ballot> {
        self.heard.values().filter(move |heard| now < heard.at + within).map(|heard| heard.ballot)
    }

    pub fn vote<F: Frontend>(&self, now: Instant, common: &Common<F>) -> Vote {
        let level = match (&common.level, &common.previous_level) {
            (Some(_), _) => Level::Present,
            (_, Some(_)) => Level::Earlier,
            _ => Level::None,
        };
        Vote::Lost { level, hears: self.ballots(now, FRESH).count() as u8 }
    }

    /// Where a member may be. `host` is where the old host was.
    pub fn addresses<F: Frontend>(&self, common: &Common<F>, member: MemberId, host: SocketAddr) -> Vec<SocketAddr> {
        if let Some(heard) = self.heard.get(&member) {
            return vec![heard.address];
        }
        if member == common.lobby.state.host {
            return vec![host];
        }
        let listed = common.contacts.get(&member).into_iter().flat_map(|contact| &contact.addresses);
        // Another PC's loopback address would only lead back here.
        listed.copied().filter(|address| host.ip().is_loopback() || !address.ip().is_loopback()).collect()
    }

    pub fn send_ballots<F: Frontend>(
        &mut self,
        now: Instant,
        common: &mut Common<F>,
        host: SocketAddr,
        vote: Vote,
        whom: impl Fn(MemberId) -> bool,
    ) {
        if now >= self.call_at {
            self.call_at = now + CALL_EVERY;
            let ballot = Ballot::new(common, vote).sign(&common.secret);
            let others = common.contacts.keys().filter(|&&member| member != common.me && whom(member));
            let addresses: Vec<SocketAddr> = others.flat_map(|&member| self.addresses(common, member, host)).collect();
            for address in addresses {
                common.transport.send_raw(address, ballot.clone());
            }
        }
    }

    /// Whoever is known to have taken over.
    pub fn new_host<F: Frontend>(&self, now: Instant, common: &Common<F>) -> Option<MemberId> {
        let state = &common.lobby.state;
        let hosts = self.ballots(now, FRESH).filter_map(|ballot| match ballot.vote {
            Vote::With(host) if ![state.host, common.me].contains(&host) => Some((ballot.term, host)),
            _ => None,
        });
        hosts.max_by_key(|&(term, host)| (term, Reverse(host))).map(|(_, host)| host)
    }

    /// The size, term and host of the largest room that has been formed `among` these members.
    pub fn largest_part(&self, now: Instant, among: &[MemberId]) -> Option<(usize, u32, Reverse<MemberId>)> {
        let ballots = || self.ballots(now, FRESH).filter(|ballot| among.contains(&ballot.from));
        let parts = ballots().filter_map(|ballot| match ballot.vote {
            Vote::With(host) if among.contains(&host) => {
                let guests = ballots().filter(|other| other.vote == ballot.vote && other.from != host).count();
                Some((1 + guests, ballot.term, Reverse(host)))
            }
            _ => None,
        });
        parts.max()
    }

    pub fn hears_nobody(&self, now: Instant) -> bool {
        self.ballots(now, FRESH).next().is_none()
    }

    pub fn should_take_over<F: Frontend>(&self, now: Instant, common: &Common<F>) -> bool {
        let rank = |ballot: Ballot| match ballot.vote {
            Vote::Lost { level, hears } if level != Level::None => {
                let has_screen =
                    common.lobby.member(ballot.from).is_some_and(|member| member.kind == MemberKind::People);
                Some((ballot.term, hears, level, has_screen, Reverse(ballot.from)))
            }
            _ => None,
        };
        let own = rank(Ballot::new(common, self.vote(now, common)));
        let is_alone = !common.lobby.members.iter().any(|member| {
            ![common.me, common.lobby.state.host].contains(&member.id) && member.kind != MemberKind::Bot && !member.away
        });
        // Whoever hears nobody has most likely lost its own connection.
        (!self.hears_nobody(now) || self.handed_over && is_alone)
            && now >= self.settled_at
            && !self.ballots(now, FRESH_HOST).any(|ballot| matches!(ballot.vote, Vote::With(_)))
            && self.new_host(now, common).is_none()
            && own.is_some()
            && self.ballots(now, FRESH).all(|ballot| rank(ballot) < own)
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
        fn a_call_opens_only_whole_and_with_its_secret(from: u32, term: u32, host: u32, flipped in 0..56 * 8usize) {
            let ballot = Ballot { from: MemberId(from), term, vote: Vote::With(MemberId(host)) };
            let mut bytes = ballot.sign(&[1; 32]);
            prop_assert_eq!(Ballot::open(&[1; 32], &bytes), Some(ballot));
            prop_assert_eq!(Ballot::open(&[2; 32], &bytes), None);
            prop_assert_eq!(Ballot::open(&[1; 32], &bytes[..flipped / 8]), None);
            bytes[flipped / 8] ^= 1 << (flipped % 8);
            prop_assert_eq!(Ballot::open(&[1; 32], &bytes), None);
        }
    }
}
