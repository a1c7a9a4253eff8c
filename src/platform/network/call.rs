//! The way to a host that is about to be called: by its addresses, or by an invite that has been followed.

use std::net::SocketAddr;
use std::time::Instant;

use anyhow::{Context as _, Result};

use super::{InternetConfig, PeerSocket, Socket, addresses};
use crate::net::Code;
use crate::net::rendezvous::{Goal, Invite, Progress, Route};

/// A socket, and where to call with it.
pub struct Call {
    pub socket: PeerSocket,
    pub addresses: Vec<SocketAddr>,
    pub code: Option<Code>,
}

fn open_socket() -> Result<PeerSocket> {
    Ok(Socket::bind(None, 0).context("cannot open a socket")?.into())
}

impl Call {
    pub fn direct(addresses: Vec<SocketAddr>, code: Option<Code>) -> Result<Self> {
        Ok(Self { socket: open_socket()?, addresses, code })
    }

    /// Where the other members of a room might reach this socket.
    pub fn own_addresses(&mut self) -> Vec<SocketAddr> {
        let port = self.socket.address().port();
        let mapped = self.socket.rendezvous().and_then(|rendezvous| rendezvous.mapped_address());
        let local = self.addresses.iter().filter_map(|&host| addresses::local_ip_for(host));
        mapped.into_iter().chain(local.map(|ip| SocketAddr::new(ip, port))).collect()
    }
}

/// The search for the room of an invite.
pub struct InviteSearch {
    socket: PeerSocket,
    invite: Invite,
}

impl InviteSearch {
    pub fn begin(invite: Invite, config: &InternetConfig) -> Result<Self> {
        let mut socket = open_socket()?;
        socket.use_slot(invite.slot(), config);
        socket.set_goal(Goal::Find);
        Ok(Self { socket, invite })
    }

    /// Does one frame's work without waiting.
    pub fn poll(&mut self, now: Instant) -> Progress {
        self.socket.receive(now, |_, _| {});
        self.socket.update(now);
        self.socket.progress(now)
    }

    /// Sleeps until there is something to do.
    pub fn wait(&mut self) {
        self.socket.udp.wait(self.socket.poll_timeout().unwrap_or_default());
    }

    /// The call along a route that was found. It uses the same socket, for which the routers are now open.
    pub fn into_call(mut self, route: &Route) -> Call {
        self.socket.set_goal(Goal::Rest);
        Call { socket: self.socket, addresses: vec![route.address], code: Some(self.invite.code()) }
    }
}
