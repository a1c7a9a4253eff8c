//! Small messages between the host and one guest that mean nothing to the room itself. They travel on the
//! bulk lane, so they hold up nothing.

use super::common::Common;
use super::message::{ClientMessage, ServerMessage};
use super::{Lobby, MemberId, Role, Room};
use crate::net::Frontend;
use crate::net::bytes::encode;
use crate::net::transport::{Channel, PeerId};

pub const MAX_APP_MESSAGE_BYTES: usize = 2000;
/// More than can arrive in one frame. Where nobody reads them, later ones are dropped.
const MAX_WAITING: usize = 1024;

/// A room as a carrier of a game's own messages, such as its high scores.
pub trait AppChannel {
    fn me(&self) -> MemberId;
    fn lobby(&self) -> &Lobby;
    /// Sends from the host to a guest, or from a guest to the host.
    fn send_app_message(&mut self, to: MemberId, bytes: Vec<u8>);
    /// The next message that has arrived, with its sender.
    fn poll_app_message(&mut self) -> Option<(MemberId, Vec<u8>)>;
    /// Roughly the bytes that have yet to reach that member.
    fn backlog(&self, to: MemberId) -> usize;
}

impl<F: Frontend> Common<F> {
    pub fn queue_app_message(&mut self, from: MemberId, bytes: Vec<u8>) {
        if self.app_messages.len() < MAX_WAITING && bytes.len() <= MAX_APP_MESSAGE_BYTES {
            self.app_messages.push_back((from, bytes));
        }
    }
}

impl<F: Frontend> AppChannel for Room<F> {
    fn me(&self) -> MemberId {
        self.common.me
    }

    fn lobby(&self) -> &Lobby {
        &self.common.lobby
    }

    fn send_app_message(&mut self, to: MemberId, bytes: Vec<u8>) {
        assert!(bytes.len() <= MAX_APP_MESSAGE_BYTES, "a message must fit what a guest may send");
        let message =
            if self.is_host() { encode(&ServerMessage::App(bytes)) } else { encode(&ClientMessage::App(bytes)) };
        if let Some(peer) = self.peer_of(to) {
            self.common.transport.send(peer, Channel::Bulk, &message);
        }
    }

    fn poll_app_message(&mut self) -> Option<(MemberId, Vec<u8>)> {
        self.common.app_messages.pop_front()
    }

    fn backlog(&self, to: MemberId) -> usize {
        self.peer_of(to).map_or(0, |peer| self.common.transport.backlog(peer, Channel::Bulk))
    }
}

impl<F: Frontend> Room<F> {
    fn peer_of(&self, member: MemberId) -> Option<PeerId> {
        match &self.role {
            Role::Host(host) => host.peer_of(member),
            Role::Guest(guest) => guest.peer().filter(|_| member == self.common.lobby.state.host),
            Role::Over(_) => None,
        }
    }
}
