//! When the room has gone on under another: this host was cut off or frozen for a while, or two guests
//! took over at once. It asks after the others, and joins them as a guest.

use std::cmp::Reverse;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use super::Gamemaster;
use crate::net::Frontend;
use crate::net::bytes::random_bytes;
use crate::net::room::election::{Ballot, Election, Vote};
use crate::net::room::{JoinConfig, MemberId, PartyInfo};

const ASK_FOR: Duration = Duration::from_secs(60);

impl<F: Frontend> Gamemaster<'_, F> {
    pub(in crate::net::room) fn handle_ballot(&mut self, from: SocketAddr, ballot: Ballot) {
        if let Some(election) = &mut self.host.election {
            election.handle_ballot(self.now, self.common, from, ballot);
        }
    }

    /// The host of a larger part of the room, and how to join it. Only members who are not here count
    /// for that part, and a settled host needs two of them, so no single guest can depose it.
    pub(super) fn find_larger_room(&mut self) -> Option<(MemberId, JoinConfig)> {
        let guests = || self.host.guests.iter();
        let own_size = 1 + guests().filter(|(_, guest)| guest.peer.is_some()).count();
        let min = own_size.max(if self.now < self.host.settled_at { 1 } else { 2 });
        let silent = guests()
            .filter(|(_, guest)| guest.fell_silent && guest.peer.is_none() && self.now < guest.lost_at + ASK_FOR);
        let silent: Vec<MemberId> = silent.map(|(&member, _)| member).collect();
        if silent.len() < min {
            self.host.election = None;
            return None;
        }
        let (election, here) =
            (self.host.election.get_or_insert(Election::new(self.now)), (Ipv4Addr::LOCALHOST, 0).into());
        election
            .send_ballots(self.now, self.common, here, Vote::With(self.common.me), |member| silent.contains(&member));
        let (size, term, Reverse(new_host)) = election.largest_part(self.now, &silent)?;
        let own = (own_size, self.common.lobby.state.term, Reverse(self.common.me));
        let addresses = election.addresses(self.common, new_host, here);
        if addresses.is_empty() || size < min || (size, term, Reverse(new_host)) < own {
            return None;
        }
        let me = self.common.lobby.member(self.common.me)?;
        let players = me.players.clone();
        let config = JoinConfig {
            addresses,
            own_addresses: Vec::new(),
            code: self.host.code.clone(),
            party: PartyInfo { players, watching: me.watching, always_ready: me.always_ready },
            kind: me.kind,
            reconnect_secret: random_bytes(),
            seed: self.host.rng.bits(),
        };
        Some((new_host, config))
    }
}
