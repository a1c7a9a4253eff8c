//! Asides: small messages between the host and one guest that mean nothing to the room itself. They
//! travel in the bulk lane, so they hold up nothing.

use super::message::{News, Wish};
use super::shared::Shared;
use super::{MemberId, Role, Room};
use crate::net::bytes::encode;
use crate::net::transport::{Channel, PeerId};

pub const MAX_ASIDE_BYTES: usize = 2000;
/// More than can arrive in one frame. Where nobody reads them, later ones are dropped.
const MAX_WAITING: usize = 1024;

impl Shared {
    pub fn take_aside(&mut self, from: MemberId, bytes: Vec<u8>) {
        if self.asides.len() < MAX_WAITING && bytes.len() <= MAX_ASIDE_BYTES {
            self.asides.push_back((from, bytes));
        }
    }
}

impl Room {
    /// From the host to a guest, or from a guest to the host.
    pub fn send_aside(&mut self, to: MemberId, bytes: Vec<u8>) {
        assert!(bytes.len() <= MAX_ASIDE_BYTES, "an aside must fit what a guest may send");
        let message = if self.is_host() { encode(&News::Aside(bytes)) } else { encode(&Wish::Aside(bytes)) };
        self.peer_of(to).into_iter().for_each(|peer| self.shared.link.send(peer, Channel::Bulk, &message));
    }

    pub fn next_aside(&mut self) -> Option<(MemberId, Vec<u8>)> {
        self.shared.asides.pop_front()
    }

    /// Roughly the bytes that have yet to reach that member.
    pub fn aside_backlog(&self, to: MemberId) -> usize {
        self.peer_of(to).map_or(0, |peer| self.shared.link.backlog(peer, Channel::Bulk))
    }

    fn peer_of(&self, member: MemberId) -> Option<PeerId> {
        match &self.role {
            Role::Host(host) => host.peer_of(member),
            Role::Guest(guest) => guest.peer().filter(|_| member == self.lobby().head.host),
            Role::Over(_) => None,
        }
    }
}
