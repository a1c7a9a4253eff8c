//! Asks every network that this PC is on for rooms.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};

use super::{Socket, addresses};
use crate::net::discovery::{DiscoveredRoom, PORT, RoomFinder};

/// A [`RoomFinder`] on a broadcast socket.
pub struct LanBrowser {
    socket: Socket,
    finder: RoomFinder,
}

impl LanBrowser {
    pub fn new() -> Result<Self> {
        Ok(Self { socket: Socket::for_broadcasts(0).context("cannot look for rooms")?, finder: RoomFinder::default() })
    }

    /// Takes in replies, and broadcasts the query if it is due.
    pub fn poll(&mut self, now: Instant) {
        self.socket.receive(|from, datagram| self.finder.handle_datagram(now, from, datagram));
        if let Some(query) = self.finder.poll_query(now) {
            for network in addresses::networks() {
                self.socket.send((network.broadcast, PORT).into(), &query);
            }
        }
    }

    pub fn wait(&mut self, max: Duration) {
        self.socket.wait(max);
    }

    pub fn rooms(&self) -> impl Iterator<Item = &DiscoveredRoom> {
        self.finder.rooms()
    }
}
