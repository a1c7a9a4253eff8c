//! What a room and its rendezvous tell each other, so that it can be found again after any gap or takeover.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::{Invitation, PROTOCOL, Role, Room};
use crate::net::Frontend;
use crate::net::rendezvous::{Goal, HostState};

/// A guest looks its host up once it has been missing for this long.
const LOOK_UP_AFTER: Duration = Duration::from_secs(2);

/// What a PC's rendezvous has learned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InternetView {
    /// Where the host whose card is in the DHT answers, unless that is this PC.
    pub published_host: Option<SocketAddr>,
    /// Whether this PC's own connection is known to work.
    pub is_online: bool,
}

impl<F: Frontend> Room<F> {
    /// The name of the protocol that rooms listen with.
    pub const PROTOCOL_NAME: &'static str = PROTOCOL.name;

    /// `Some` while the room is to be found on the Internet.
    pub fn invitation(&self) -> Option<&Invitation> {
        self.lobby().access.invitation.as_ref()
    }

    pub fn internet_goal(&self, now: Instant) -> Goal {
        match &self.role {
            _ if self.invitation().is_none() => Goal::Rest,
            Role::Host(host) => Goal::Host(HostState {
                protocol: PROTOCOL.name,
                term: self.lobby().state.term,
                is_playing: self.lobby().is_playing() && !host.is_missing_guests(),
                is_missing_guests: host.is_missing_guests(),
            }),
            Role::Guest(guest) if guest.has_missed_host_for(LOOK_UP_AFTER, now) => Goal::Find,
            Role::Guest(_) | Role::Over(_) => Goal::Rest,
        }
    }

    pub fn set_internet_view(&mut self, view: InternetView) {
        self.common.internet = view;
    }

    /// Every address at which another member may be.
    pub fn member_addresses(&self) -> impl Iterator<Item = SocketAddr> {
        let others = self.common.contacts.iter().filter(|&(&member, _)| member != self.me());
        others.flat_map(|(_, contact)| &contact.addresses).copied()
    }
}
