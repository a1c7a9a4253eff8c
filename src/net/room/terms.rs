//! What a room is given at its start, and what it tells whoever runs it.

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use super::{Admission, Party, Plan, Sort};
use crate::net::transport::ConnectError;
use crate::net::{Chair, Code, Kind, Table, Text};
use crate::play::Summary;
use crate::sim::PlayerInfo;

pub struct Opening {
    pub party: Party,
    pub table: Box<dyn Table>,
    pub code: Option<Code>,
    pub admission: Admission,
    /// `Some` for a host with no screen.
    pub plan: Option<Plan>,
    pub passes_on: bool,
    pub kinds: Vec<Kind>,
    /// Of the rounds' seeds.
    pub seed: u64,
}

pub struct Joining {
    /// Of the host.
    pub addresses: Vec<SocketAddr>,
    /// Of this PC on its own network.
    pub own_addresses: Vec<SocketAddr>,
    pub code: Option<Code>,
    pub party: Party,
    pub sort: Sort,
    pub kinds: Vec<Kind>,
    /// A secret that this PC keeps, with which it can get its seat back after a restart.
    pub keepsake: [u8; 32],
    /// Of the rounds' seeds, should it come to host.
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Calling,
    /// For the gamemaster, who sees the same phrase.
    Waiting {
        phrase: String,
    },
    In,
    /// The host has fallen silent. It is called again, and the other guests are asked to take over.
    Searching,
    Over(Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Ending {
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
pub struct Line {
    pub speaker: Option<PlayerInfo>,
    pub text: Text,
}

/// From this PC's own simulation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoundResult {
    /// From 1.
    pub number: u32,
    pub chairs: Vec<Chair>,
    pub summary: Summary,
}

impl RoundResult {
    /// False for a round that was given up before anybody scored.
    pub fn counts(&self) -> bool {
        let mut placings = self.summary.outcome.iter().flat_map(|outcome| &outcome.placings);
        self.summary.finished() || placings.any(|placing| placing.points > 0)
    }

    /// The names of all who won.
    pub fn winner(&self) -> Option<String> {
        let chairs = self.summary.outcome.as_ref()?.winners().filter_map(|seat| self.chairs.get(seat));
        let names: Vec<&str> = chairs.map(|chair| &*chair.info.name).collect();
        (!names.is_empty()).then(|| names.join(" and "))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Happening {
    Line(Line),
    RoundOver(RoundResult),
    /// A guest's state differed from the host's. This is the round as this PC played it.
    Mismatch {
        replay: Vec<u8>,
    },
}
