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
use crate::net::rollback::MAX_ADOPTED_STEPS;
use crate::sim::Tick;

const MARK: u8 = 2;
const BODY_BYTES: usize = 32;
/// Ballots go out this often, or in a large room one each [`BALLOT_GAP`].
const MIN_INTERVAL: Duration = Duration::from_millis(100);
const BALLOT_GAP: Duration = Duration::from_millis(10);
/// How long a ballot counts.
const FRESH: Duration = Duration::from_millis(1500);
/// How long it counts that somebody still has the old host.
const FRESH_HOST: Duration = Duration::from_millis(700);
/// Nobody takes over until the others have had this long, or three intervals, to learn how many it hears.
const SETTLE: Duration = Duration::from_millis(500);

/// Time for a new host to publish its card, and for a guest to come through to it.
const TURN_TIME: Duration = Duration::from_secs(8);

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
    /// `progress` is the count of rounds played, and the steps of the one under way.
    Lost { level: Level, hears: u8, progress: (u32, Tick) },
    /// `size` is the count of PCs in that host's room.
    With { host: MemberId, size: u8 },
}

impl Vote {
    pub fn host(self) -> Option<MemberId> {
        if let Self::With { host, .. } = self { Some(host) } else { None }
    }
}

/// What a guest could host with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    None,
    Earlier,
    Present,
}

/// One part of a room that has split. The greater of two is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    pub size: usize,
    pub term: u32,
    pub host: Reverse<MemberId>,
}

impl Ballot {
    pub fn new<F: Frontend>(common: &Common<F>, vote: Vote) -> Self {
        Self { from: common.me, term: common.lobby.state.term, vote }
    }

    /// All ballots are of one length, so that an answer is no larger than what drew it.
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
    heard: HashMap<MemberId, Heard>,
    send_at: Instant,
    /// When it began, or last heard a member for the first time.
    changed_at: Instant,
}

fn interval<F: Frontend>(common: &Common<F>) -> Duration {
    MIN_INTERVAL.max(BALLOT_GAP * common.contacts.len() as u32)
}

impl Election {
    pub fn new(now: Instant) -> Self {
        Self { heard: HashMap::new(), send_at: now, changed_at: now }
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
                self.changed_at = now;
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
        let state = &common.lobby.state;
        let round =
            common.round.get().filter(|round| round.start().round == state.rounds_played && !round.is_desynced());
        let progress = (state.rounds_played, round.map_or(0, |round| round.step()));
        Vote::Lost { level, hears: self.ballots(now, FRESH).count() as u8, progress }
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
        if now >= self.send_at {
            // A host's ballots share its upload with a round.
            self.send_at = now + interval(common) * if vote.host().is_some() { 3 } else { 1 };
            let ballot = Ballot::new(common, vote).sign(&common.secret);
            let others = common.contacts.keys().filter(|&&member| member != common.me && whom(member));
            let addresses: Vec<SocketAddr> = others.flat_map(|&member| self.addresses(common, member, host)).collect();
            let published = common.internet.published_host.filter(|address| !addresses.contains(address));
            for address in addresses.into_iter().chain(published) {
                common.transport.send_raw(address, ballot.clone());
            }
        }
    }

    /// Whether the old host itself says that it is still the host.
    pub fn hears_host<F: Frontend>(&self, now: Instant, common: &Common<F>) -> bool {
        let host = common.lobby.state.host;
        self.ballots(now, FRESH_HOST).any(|ballot| ballot.from == host && ballot.vote.host() == Some(host))
    }

    /// Whoever is known to have taken over. A host of an earlier term counts only if the old one has joined it,
    /// or is `given_up`.
    pub fn new_host<F: Frontend>(&self, now: Instant, common: &Common<F>, given_up: bool) -> Option<MemberId> {
        let state = &common.lobby.state;
        let current = self
            .ballots(now, FRESH)
            .filter(|ballot| given_up || ballot.term >= state.term || ballot.from == state.host);
        let hosts = current.filter_map(|ballot| Some((ballot.term, Reverse(ballot.vote.host()?))));
        let others = hosts.filter(|(_, Reverse(host))| ![state.host, common.me].contains(host));
        others.max().map(|(_, Reverse(host))| host)
    }

    /// The largest room that has been formed `among` these members. Its size is the count of those who are
    /// heard from it, or with `trusts_claims` what they say.
    pub fn largest_part(&self, now: Instant, among: &[MemberId], trusts_claims: bool) -> Option<Part> {
        let ballots = || self.ballots(now, FRESH).filter(|ballot| among.contains(&ballot.from));
        let parts = ballots().filter_map(|ballot| match ballot.vote {
            Vote::With { host, size } if among.contains(&host) => {
                let guests = ballots().filter(|other| other.vote.host() == Some(host) && other.from != host).count();
                let size = if trusts_claims { size.into() } else { 1 + guests };
                Some(Part { size, term: ballot.term, host: Reverse(host) })
            }
            _ => None,
        });
        parts.max()
    }

    /// `overdue` is the time since the old host was given up.
    pub fn should_take_over<F: Frontend>(&self, now: Instant, common: &Common<F>, overdue: Duration) -> bool {
        let own = Ballot::new(common, self.vote(now, common));
        let progress_of =
            |ballot: Ballot| if let Vote::Lost { progress, .. } = ballot.vote { progress } else { (0, 0) };
        let newest = self.ballots(now, FRESH).map(progress_of).fold(progress_of(own), Ord::max);
        let rank = |ballot: Ballot| match ballot.vote {
            Vote::Lost { level, hears, progress: (rounds, steps) } if level != Level::None => {
                // The others can give it the turns that it lacks.
                let is_up_to_date =
                    (rounds, steps.saturating_add(MAX_ADOPTED_STEPS)) >= newest && (steps > 0 || newest.1 == 0);
                let has_screen =
                    common.lobby.member(ballot.from).is_some_and(|member| member.kind == MemberKind::People);
                Some((ballot.term, hears, is_up_to_date, level, has_screen, Reverse(ballot.from)))
            }
            _ => None,
        };
        let is_alone =
            common.lobby.present_pcs().all(|member| [common.me, common.lobby.state.host].contains(&member.id));
        let hears_somebody = self.ballots(now, FRESH).next().is_some();
        // One of several guests who hears nobody has most likely lost its own connection. If that is known to work,
        // their routers keep them apart. They then try one after another, and the first is found by its card.
        let earlier =
            common.lobby.present_pcs().filter(|member| member.id < common.me && member.id != common.lobby.state.host);
        let has_its_turn = common.internet.is_online && overdue >= TURN_TIME * (1 + earlier.count().min(6) as u32);
        (hears_somebody || is_alone || has_its_turn)
            && now >= self.changed_at + SETTLE.max(interval(common) * 3)
            && !self.ballots(now, FRESH_HOST).any(|ballot| ballot.vote.host().is_some())
            && self.new_host(now, common, true).is_none()
            && rank(own).is_some()
            && self.ballots(now, FRESH).all(|ballot| rank(ballot) < rank(own))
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
        fn a_ballot_opens_only_whole_and_with_its_secret(from: u32, term: u32, host: u32, flipped in 0..64 * 8usize) {
            let ballot = Ballot { from: MemberId(from), term, vote: Vote::With { host: MemberId(host), size: 2 } };
            let mut bytes = ballot.sign(&[1; 32]);
            prop_assert_eq!(Ballot::open(&[1; 32], &bytes), Some(ballot));
            prop_assert_eq!(Ballot::open(&[2; 32], &bytes), None);
            prop_assert_eq!(Ballot::open(&[1; 32], &bytes[..flipped / 8]), None);
            bytes[flipped / 8] ^= 1 << (flipped % 8);
            prop_assert_eq!(Ballot::open(&[1; 32], &bytes), None);
        }
    }
}
