//! What host and guests say in a room.
//!
//! A guest's messages never name a member: it can only speak for itself. The gamemaster's orders have
//! no message at all, since they are given on the host.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use super::{Ending, Head, Line, Lobby, Member, MemberId, Sort, Supply};
use crate::net::rollback::{Entry, MAX_SAVED_BYTES};
use crate::net::table::Hash;
use crate::net::transport::{Protocol, PublicKey};
use crate::net::{Offer, Text};
use crate::sim::PlayerInfo;

pub const PURPOSE: Protocol =
    Protocol { name: "room", max_bytes_from_client: 2048, max_bytes_from_server: MAX_SAVED_BYTES };
pub const MAX_ADDRESSES: usize = 3;

/// From a guest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wish {
    Hello(Hello),
    Party(Party),
    /// It holds only under that revision of the settings.
    Ready {
        ready: bool,
        revision: u32,
    },
    Say(Text),
    Pause(bool),
    Fetch {
        revision: u32,
        from: u32,
    },
    Supply {
        revision: u32,
        supply: Supply,
    },
    /// Its checksum differs from the host's.
    Repair,
    Leave,
    Aside(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    pub party: Party,
    pub sort: Sort,
    /// The same for one player and one host, even after the guest's program was started anew.
    pub badge: [u8; 32],
    /// Where the guest is on its own network.
    pub addresses: Vec<SocketAddr>,
}

/// The players at one PC.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Party {
    /// At least one.
    pub players: Vec<PlayerInfo>,
    pub watching: bool,
    pub always_ready: bool,
}

/// How to reach a member and know it, should the host go.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contact {
    pub key: PublicKey,
    pub addresses: Vec<SocketAddr>,
}

/// From the host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum News {
    /// The gamemaster is being asked.
    Wait,
    Welcome(Box<Welcome>),
    Head(Head),
    Offer(Offer),
    Member(Member),
    Contact(MemberId, Contact),
    Gone(MemberId),
    Line(Line),
    Piece {
        parcel: Hash,
        from: u32,
        bytes: Vec<u8>,
    },
    Enter(Entry),
    Finish {
        feed: Vec<u8>,
        checksum: u64,
    },
    /// The host is leaving, and the room goes on.
    HandOver,
    Farewell(Ending),
    Aside(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Welcome {
    pub you: MemberId,
    /// Signs the roll call.
    pub secret: [u8; 32],
    pub lobby: Lobby,
    pub contacts: BTreeMap<MemberId, Contact>,
}

/// The host's loose messages. A guest's are all reports of its round.
#[derive(Serialize, Deserialize)]
pub enum Flash<'a> {
    Feed(&'a [u8]),
    /// In milliseconds.
    Pings(Vec<(MemberId, u16)>),
}
