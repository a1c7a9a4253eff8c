//! Answering the LAN's search for rooms.

use std::net::IpAddr;

use super::{Socket, addresses};
use crate::net::discovery::{self, Listing};

/// A host's socket for discovery queries.
pub struct LanResponder(Socket);

impl LanResponder {
    /// Opens the discovery port. Returns `None` if another program holds it; the room is then not listed, but can still
    /// be joined.
    pub fn open() -> Option<Self> {
        Socket::for_broadcasts(discovery::PORT).ok().map(Self)
    }

    /// Replies to the queries that have come. Replies leave from the room's `own` socket, which tells the asker where
    /// to connect.
    pub fn answer(&mut self, listing: &Listing, own: &Socket) {
        let mut networks = None;
        self.0.receive(|from, query| {
            // A host with a public address does not describe its room to the whole Internet.
            if let (IpAddr::V4(asker), Some(answer)) = (from.ip(), listing.answer(query))
                && networks.get_or_insert_with(addresses::networks).iter().any(|network| network.contains(asker))
            {
                own.send(from, &answer);
            }
        });
    }
}
