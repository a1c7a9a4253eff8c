//! How a rendezvous stands, in words for the player.

use std::fmt;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::seeking::{ATTEMPT_TIME, Attempt};
use super::{Invite, Nat, Rendezvous, Way};
use crate::net::Text;

/// After this many reads in a row that no node answers, the DHT is taken to be out of reach.
const MAX_UNANSWERED_READS: u32 = 5;
/// A card that so many reads have not brought is not there.
const MAX_EMPTY_READS: u32 = 5;
/// An attempt that a symmetric router makes unlikely is given up sooner.
const UNLIKELY_ATTEMPT_TIME: Duration = Duration::from_secs(14);

/// An open way to the host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub way: Way,
    pub address: SocketAddr,
    /// The name of the protocol that the host listens with.
    pub protocol: Text,
}

/// The stage that a guest's search for a room has come to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    Starting,
    LookingUp,
    /// All of the host's addresses are being tried.
    Trying,
    Found(Route),
    Failed(Failure),
}

/// Why a room could not be reached, and what would help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error(
        "the DHT, where rooms are looked up, does not answer; check this PC's Internet connection and firewall, or join by the host's address"
    )]
    NoDht,
    #[error("no room has that invite; it may have been closed, or the host may have made a new invite")]
    NoRoom,
    #[error(
        "the host's router is the cause: it is symmetric, which means that it takes a new port for each connection. It would help if the host named a TURN relay or forwarded the room's port, or if you were the host"
    )]
    HostSymmetric,
    #[error(
        "your router is the cause: it is symmetric, which means that it takes a new port for each connection. It would help if the host named a TURN relay or forwarded the room's port, or if you tried another network"
    )]
    OwnSymmetric,
    #[error(
        "both your router and the host's are the cause: they are symmetric, which means that they take a new port for each connection. It would help if the host named a TURN relay or forwarded the room's port"
    )]
    BothSymmetric,
    #[error(
        "no STUN server answers this PC, so the host cannot be told where it is; check that your firewall and router let UDP out"
    )]
    NoStun,
    #[error("the host does not answer; the room may have been closed, or a firewall on either PC may be in the way")]
    NoAnswer,
}

/// What a host is told, before it chooses the Internet.
pub const WHAT_OTHERS_SEE: &str =
    "Public DHT and STUN servers will see this PC's address, and so will whoever has the invite.";

/// How far a host's room can be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Publication {
    Publishing,
    NoDht,
    Published,
    /// Published, but the relay does not answer or refuses the account.
    RelayFailed,
    /// Published, but behind a symmetric router with no relay and no forwarded port.
    HardToReach,
}

impl Publication {
    pub fn is_findable(self) -> bool {
        !matches!(self, Self::Publishing | Self::NoDht)
    }
}

/// A change that a host is to be told of.
pub struct Announcement {
    pub publication: Publication,
    /// The invite, the first time that it works.
    pub invite: Option<Invite>,
}

/// Tells each change of a [`Publication`] once.
#[derive(Default)]
pub struct Announcer {
    publication: Option<Publication>,
    announced: Option<Invite>,
}

impl Announcer {
    pub fn update(&mut self, invite: Invite, publication: Publication) -> Option<Announcement> {
        if self.publication.replace(publication) == Some(publication) {
            return None;
        }
        let is_new = publication.is_findable() && self.announced.replace(invite) != Some(invite);
        Some(Announcement { publication, invite: is_new.then_some(invite) })
    }
}

impl fmt::Display for Publication {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Publishing => "Publishing the room on the Internet…",
            Self::NoDht => "The DHT does not answer, so the invite does not work yet. Check the Internet connection.",
            Self::Published => "The room can be found by its invite.",
            Self::RelayFailed => "The room can be found, but its relay does not answer or refuses the password.",
            Self::HardToReach => "The room can be found, but your router is symmetric, so few will get through. Name a TURN relay, or let a friend host.",
        })
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Starting => write!(out, "Reading the invite…"),
            Self::LookingUp => write!(out, "Looking the room up…"),
            Self::Trying => write!(out, "The room is found. Trying every way to it…"),
            Self::Found(Route { way: Way::Local, .. }) => write!(out, "Joining directly…"),
            Self::Found(Route { way: Way::Ipv6, .. }) => write!(out, "Joining over IPv6…"),
            Self::Found(Route { way: Way::Forwarded | Way::Mapped, .. }) => write!(out, "Joining through the routers…"),
            Self::Found(Route { way: Way::Relay, .. }) => write!(out, "Joining through the host's relay…"),
            Self::Failed(failure) => write!(out, "Cannot join: {failure}."),
        }
    }
}

impl Attempt {
    /// The best open way, once a better one has had its time to open.
    fn route(&self, now: Instant) -> Option<Route> {
        let &(way, address, opened_at) = self.open_ways.iter().min()?;
        let wait = match way {
            Way::Local => Duration::ZERO,
            Way::Ipv6 | Way::Forwarded | Way::Mapped => Duration::from_millis(100),
            Way::Relay => Duration::from_millis(500),
        };
        (now >= opened_at + wait).then(|| Route { way, address, protocol: self.host.protocol.clone() })
    }

    fn failure(&self, now: Instant) -> Option<Failure> {
        let has_open_port = self.host.card.has(Way::Relay) || self.host.card.has(Way::Forwarded);
        let (failure, time) = match (self.host.card.nat, self.own.nat) {
            (_, Nat::Unknown) => (Failure::NoStun, UNLIKELY_ATTEMPT_TIME),
            (Nat::Symmetric, Nat::Symmetric) if !has_open_port => (Failure::BothSymmetric, UNLIKELY_ATTEMPT_TIME),
            (Nat::Symmetric, _) if !has_open_port => (Failure::HostSymmetric, UNLIKELY_ATTEMPT_TIME),
            (_, Nat::Symmetric) if !has_open_port && self.host.card.has(Way::Mapped) => {
                (Failure::OwnSymmetric, UNLIKELY_ATTEMPT_TIME)
            }
            _ => (Failure::NoAnswer, ATTEMPT_TIME - Duration::from_secs(2)),
        };
        (now >= self.began + time && self.open_ways.is_empty()).then_some(failure)
    }
}

impl Rendezvous {
    /// How the search for the host stands. It goes on even after a failure, for as long as that is the goal.
    pub fn progress(&self, now: Instant) -> Progress {
        match self.seeking.as_ref().and_then(|seeking| seeking.attempt.as_ref()) {
            Some(attempt) => match (attempt.route(now), attempt.failure(now)) {
                (Some(route), _) => Progress::Found(route),
                (None, Some(failure)) => Progress::Failed(failure),
                (None, None) => Progress::Trying,
            },
            None if self.host_item.unanswered_reads >= MAX_UNANSWERED_READS => Progress::Failed(Failure::NoDht),
            None if self.host_item.answered_reads >= MAX_EMPTY_READS && self.published.is_none() => {
                Progress::Failed(Failure::NoRoom)
            }
            None => Progress::LookingUp,
        }
    }

    pub fn publication(&self) -> Publication {
        match self.hosting.as_ref().filter(|hosting| hosting.is_published()).and_then(|hosting| hosting.card()) {
            None if self.host_item.unanswered_reads >= MAX_UNANSWERED_READS => Publication::NoDht,
            None => Publication::Publishing,
            Some(card) if self.servers.relay.is_some() && !card.has(Way::Relay) => Publication::RelayFailed,
            Some(card) if card.nat == Nat::Symmetric && !card.has(Way::Relay) && !card.has(Way::Forwarded) => {
                Publication::HardToReach
            }
            Some(_) => Publication::Published,
        }
    }
}
