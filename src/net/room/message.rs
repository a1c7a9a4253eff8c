//! What host and guests say in a room.
//!
//! A guest's messages never name a member: it can only speak for itself. The gamemaster's commands have
//! no message at all, since they are given on the host.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use super::device::{DeviceKey, DeviceProof};
use super::{Access, ChatLine, CloseReason, LevelStatus, Lobby, Member, MemberId, MemberKind, RoomState};
use crate::net::level::BlobHash;
use crate::net::rollback::{JoinSnapshot, MAX_SAVED_BYTES, RoundKey, RoundPosition};
use crate::net::transport::{Protocol, PublicKey};
use crate::net::{LevelInfo, Text};
use crate::sim::{Name, PlayerInfo};

pub const PROTOCOL: Protocol =
    Protocol { name: "room", max_bytes_from_client: 4096, max_bytes_from_server: MAX_SAVED_BYTES };
pub const MAX_ADDRESSES: usize = 3;

/// A reliable message from a guest to the host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClientMessage {
    Hello(Box<Hello>),
    Party(PartyInfo),
    /// It holds only under that revision of the settings.
    Ready {
        ready: bool,
        revision: u32,
    },
    Say(Text),
    Pause(bool),
    /// One of the choices for the next leg of a Cup.
    PickTwist(u8),
    Download {
        revision: u32,
        from: u32,
    },
    LevelStatus {
        revision: u32,
        status: LevelStatus,
    },
    /// Its checksum differs from the host's.
    Resync,
    Leave,
    App(Vec<u8>),
}

/// A guest's first message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    pub device: DeviceProof,
    pub party: PartyInfo,
    pub kind: MemberKind,
    /// Where the guest is on its own network.
    pub addresses: Vec<SocketAddr>,
    /// The checksum of the [`LevelInfo`] that it has loaded, if it is coming back.
    pub level: Option<u64>,
    /// Its round, if it is coming back.
    pub position: Option<RoundPosition>,
}

/// The players at one PC.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartyInfo {
    /// At least one.
    pub players: Vec<PlayerInfo>,
    pub watching: bool,
    pub always_ready: bool,
}

impl PartyInfo {
    /// How many of the room's places it takes.
    pub(super) fn places(&self) -> usize {
        if self.watching { 0 } else { self.players.len() }
    }
}

/// How to reach a member and know it, should the host go.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contact {
    pub key: PublicKey,
    pub addresses: Vec<SocketAddr>,
    pub device: DeviceKey,
    /// The name that it asked for, which tells it from other programs on the same device.
    pub name: Name,
}

/// A reliable message from the host to a guest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ServerMessage {
    /// The gamemaster is being asked.
    Wait,
    Welcome(Box<Welcome>),
    State(RoomState),
    Level(LevelInfo),
    Member(Member),
    Contact(MemberId, Contact),
    Gone(MemberId),
    Chat(ChatLine),
    LevelChunk {
        blob: BlobHash,
        from: u32,
        bytes: Vec<u8>,
    },
    JoinRound(JoinSnapshot),
    FinishRound {
        turns: Vec<u8>,
        checksum: u64,
    },
    /// The host gives up the room, to the member that it names or to whoever is elected.
    HandOver(Option<MemberId>),
    Disconnect(CloseReason),
    App(Vec<u8>),
    Access(Access),
}

/// The host's first message to a guest that it admits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Welcome {
    pub you: MemberId,
    /// Signs the election.
    pub secret: [u8; 32],
    pub lobby: Lobby,
    pub contacts: BTreeMap<MemberId, Contact>,
    /// The host's round. A guest that has the same one keeps it.
    pub round: Option<RoundKey>,
}

/// The host's unreliable messages. A guest's are all inputs for its round.
#[derive(Serialize, Deserialize)]
pub enum UnreliableMessage<'a> {
    Confirmed(&'a [u8]),
    /// In milliseconds.
    Pings(Vec<(MemberId, u16)>),
}
