//! When a host becomes a guest: the room has gone on under another while it was cut off or frozen, two guests
//! took over at once, or the headless host that opened the room is back.

use std::cmp::Reverse;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use super::{Gamemaster, Host};
use crate::net::Frontend;
use crate::net::room::election::{Ballot, Election, Part, Vote};
use crate::net::room::message::ServerMessage;
use crate::net::room::{JoinConfig, LevelStatus, MemberId, PartyInfo, RoleChange};

/// A guest is asked after once it has been silent for this long.
const ASK_AFTER: Duration = Duration::from_secs(1);
const ASK_FOR: Duration = Duration::from_secs(300);

impl Host {
    /// The count of PCs that are in touch with this one, itself included.
    pub fn size(&self, now: Instant) -> usize {
        1 + self.guests.values().filter(|guest| !guest.is_silent_for(ASK_AFTER, now)).count()
    }
}

impl<F: Frontend> Gamemaster<'_, F> {
    pub(in crate::net::room) fn handle_ballot(&mut self, from: SocketAddr, ballot: Ballot) {
        if let Some(election) = &mut self.host.election {
            election.handle_ballot(self.now, self.common, from, ballot);
        }
    }

    /// Looks for a larger part of the room, to join it. Only members who are not here count for that part, so no
    /// single guest can depose a host that has others.
    pub(super) fn find_larger_room(&mut self) -> Option<RoleChange> {
        let own_size = self.host.size(self.now);
        let silent = self.host.guests.iter().filter(|(_, guest)| {
            !guest.has_left
                && guest.is_silent_for(ASK_AFTER, self.now)
                && self.now < self.host.watch.or_waking(guest.heard_at) + ASK_FOR
        });
        let silent: Vec<MemberId> = silent.map(|(&member, _)| member).collect();
        if silent.len() < own_size {
            self.host.election = None;
            return None;
        }
        let election = self.host.election.get_or_insert_with(|| Election::new(self.now));
        let here: SocketAddr = (Ipv4Addr::LOCALHOST, 0).into();
        let vote = Vote::With { host: self.common.me, size: own_size as u8 };
        election.send_ballots(self.now, self.common, here, vote, |member| silent.contains(&member));
        let other = election.largest_part(self.now, &silent, own_size == 1)?;
        let own = Part { size: own_size, term: self.common.lobby.state.term, host: Reverse(self.common.me) };
        let addresses = election.addresses(self.common, other.host.0, here);
        let is_given_up = self.host.named_by == Some(other.host.0) && other.term < own.term;
        if addresses.is_empty() || other < own || is_given_up {
            return None;
        }
        self.step_down(other.host.0, addresses)
    }

    /// Hands the room to the headless host that opened it, once that is back and has all that it needs.
    pub(super) fn give_room_back(&mut self) -> Option<RoleChange> {
        let lobby = &self.common.lobby;
        let (owner, _) = lobby.state.dedicated_host?;
        let guest = self.host.guests.get(&owner)?;
        let has_level = lobby.member(owner)?.level_status == LevelStatus::Loaded;
        let has_round = !lobby.is_playing() || self.common.round.get().is_some_and(|round| round.is_followed_by(owner));
        if guest.is_silent_for(ASK_AFTER, self.now) || !has_level || !has_round || self.host.took_over_at.is_some() {
            return None;
        }
        let addresses = self.common.contacts.get(&owner)?.addresses.clone();
        self.send_confirmed();
        self.disconnect_all(&ServerMessage::HandOver(Some(owner)));
        self.step_down(owner, addresses)
    }

    fn step_down(&mut self, new_host: MemberId, addresses: Vec<SocketAddr>) -> Option<RoleChange> {
        let me = self.common.lobby.member(self.common.me)?;
        let config = JoinConfig {
            addresses,
            own_addresses: Vec::new(),
            code: None,
            party: PartyInfo { players: me.players.clone(), watching: me.watching, always_ready: me.always_ready },
            kind: me.kind,
            device_secret: self.common.device_secret,
            seed: self.host.rng.bits(),
        };
        Some(RoleChange::StepDown(new_host, config))
    }
}
