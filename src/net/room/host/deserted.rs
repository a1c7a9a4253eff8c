//! When the room has gone on under another: this host was cut off or frozen for a while, or two guests
//! took over at once. It asks after the others, and joins them as a guest.

use std::cmp::Reverse;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use super::Gamemaster;
use crate::net::bytes::random_bytes;
use crate::net::room::roll_call::{Call, RollCall, Stance};
use crate::net::room::{Joining, MemberId, Party};

const ASK_FOR: Duration = Duration::from_secs(60);

impl Gamemaster<'_> {
    pub(in crate::net::room) fn hear_call(&mut self, from: SocketAddr, call: Call) {
        if let Some(roll_call) = &mut self.host.roll_call {
            roll_call.hear(self.now, self.shared, from, call);
        }
    }

    /// The host of a larger part of the room, and how to join it. Only members who are not here count
    /// for that part, and a settled host needs two of them, so no single guest can depose it.
    pub(super) fn find_heir(&mut self) -> Option<(MemberId, Joining)> {
        let guests = || self.host.guests.iter();
        let own_size = 1 + guests().filter(|(_, guest)| guest.peer.is_some()).count();
        let min = own_size.max(if self.now < self.host.settled_at { 1 } else { 2 });
        let silent = guests()
            .filter(|(_, guest)| guest.fell_silent && guest.peer.is_none() && self.now < guest.lost_at + ASK_FOR);
        let silent: Vec<MemberId> = silent.map(|(&member, _)| member).collect();
        if silent.len() < min {
            self.host.roll_call = None;
            return None;
        }
        let (roll_call, here) =
            (self.host.roll_call.get_or_insert(RollCall::new(self.now)), (Ipv4Addr::LOCALHOST, 0).into());
        roll_call.call(self.now, self.shared, here, Stance::With(self.shared.me), |member| silent.contains(&member));
        let (size, epoch, Reverse(heir)) = roll_call.largest_part(self.now, &silent)?;
        let own = (own_size, self.shared.lobby.head.epoch, Reverse(self.shared.me));
        let addresses = roll_call.addresses(self.shared, heir, here);
        if addresses.is_empty() || size < min || (size, epoch, Reverse(heir)) < own {
            return None;
        }
        let me = self.shared.lobby.member(self.shared.me)?;
        let players = me.players.iter().map(|player| player.info.clone()).collect();
        let joining = Joining {
            addresses,
            own_addresses: Vec::new(),
            code: self.host.code.clone(),
            party: Party { players, watching: me.watching, always_ready: me.always_ready },
            sort: me.sort,
            kinds: self.host.kinds.clone(),
            keepsake: random_bytes(),
            seed: self.host.random.bits(),
        };
        Some((heir, joining))
    }
}
