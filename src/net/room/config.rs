//! What a room is given at its start, and what it tells whoever runs it.

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use super::{Admission, AutoStart, DeviceSecret, MemberKind, PartyInfo};
use crate::net::transport::ConnectError;
use crate::net::{Code, SeatAssignment, Text};
use crate::play::Summary;
use crate::sim::{PlayerInfo, Tick};

/// The options with which a room is opened.
pub struct HostConfig {
    pub party: PartyInfo,
    pub code: Option<Code>,
    pub admission: Admission,
    /// `Some` for a host with no screen.
    pub auto_start: Option<AutoStart>,
    /// Whether a guest takes over if the host goes.
    pub migrates: bool,
    /// As [`JoinConfig::device_secret`].
    pub device_secret: DeviceSecret,
    /// Seeds the generator of the rounds' seeds.
    pub seed: u64,
}

/// The options with which a room is joined.
pub struct JoinConfig {
    /// The host's addresses.
    pub addresses: Vec<SocketAddr>,
    /// This PC's addresses on its own network.
    pub own_addresses: Vec<SocketAddr>,
    pub code: Option<Code>,
    pub party: PartyInfo,
    pub kind: MemberKind,
    /// A secret that this PC keeps, with which it can get its seat back after a restart.
    pub device_secret: DeviceSecret,
    /// As [`HostConfig::seed`], should this PC come to host.
    pub seed: u64,
}

/// The state of this PC's connection to a room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RoomStatus {
    Connecting,
    /// For the gamemaster, who sees the same number.
    Waiting {
        check_number: String,
    },
    Joined,
    /// The host has fallen silent. It is waited for, and after that a guest takes over.
    Reconnecting,
    Over(CloseReason),
}

/// The reason why this PC's stay in a room has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum CloseReason {
    #[error("you left the room")]
    Left,
    #[error("the room was closed")]
    Closed,
    #[error("the gamemaster removed you from the room")]
    Removed,
    #[error("the gamemaster refused you")]
    Refused,
    #[error("the gamemaster did not answer")]
    Ignored,
    #[error("refused: this room lets in only those who know its code")]
    NeedsCode,
    #[error("the room is full")]
    Full,
    #[error("the host is gone, and no other player could be reached")]
    HostLost,
    #[error(transparent)]
    Failed(ConnectError),
}

/// A line of chat, or of the log if nobody speaks it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatLine {
    pub speaker: Option<PlayerInfo>,
    pub text: Text,
}

/// The result of a round, from this PC's own simulation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoundResult {
    /// From 1.
    pub number: u32,
    /// The title of the level.
    pub level: Text,
    pub seats: Vec<SeatAssignment>,
    pub summary: Summary,
}

impl RoundResult {
    /// See [`Outcome::counts`](crate::sim::Outcome::counts).
    pub fn counts(&self) -> bool {
        self.summary.outcome.as_ref().is_some_and(|outcome| outcome.counts())
    }

    /// The names of all who won.
    pub fn winner(&self) -> Option<String> {
        let seats = self.summary.outcome.as_ref()?.winners().filter_map(|seat| self.seats.get(seat));
        let names: Vec<&str> = seats.map(|assignment| &*assignment.info.name).collect();
        (!names.is_empty()).then(|| names.join(" and "))
    }
}

/// A change to the saved copy of a round that can be suspended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    pub game: Text,
    pub seed: u64,
    /// The round so far. `None` once it is finished, and there is nothing to resume.
    pub replay: Option<Vec<u8>>,
}

/// A suspended round that is to be played on in a room.
#[derive(Clone, Debug)]
pub struct SuspendedRound {
    pub seed: u64,
    pub round_of_match: u32,
    pub players: Vec<PlayerInfo>,
    pub replay: Vec<u8>,
}

/// Something that has happened in a room, for the program to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RoomEvent {
    Chat(ChatLine),
    RoundOver(RoundResult),
    /// The round before has ended a match or a Cup. `winner` names all who share the lead.
    MatchOver {
        winner: String,
    },
    /// This PC has become the host. `tick` is the step from which the round goes on, if one was under way.
    TookOver {
        tick: Option<Tick>,
    },
    /// A round that this PC plays or hosts has passed a checkpoint, or has been played to its end.
    Checkpoint(Checkpoint),
    /// A guest's state differed from the host's. This is the round as this PC played it.
    Mismatch {
        replay: Vec<u8>,
    },
}
