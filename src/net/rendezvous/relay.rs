//! The host's TURN relay, through which guests come whom no hole can be punched for.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::str::FromStr;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use stun_types::TransportType::Udp;
use turn_client_proto::api::{Transmit, TurnClientApi, TurnConfig, TurnEvent, TurnPollRet, TurnRecvRet};
use turn_client_proto::types::TurnCredentials;
use turn_client_proto::udp::TurnClientUdp;

use super::Outbox;
use crate::net::Text;

/// Beyond this many addresses the allocation is made anew, once nobody uses it.
const MAX_PERMISSIONS: usize = 128;
const MAX_PEERS: usize = 256;
/// A peer that is silent for this long no longer counts as using the relay.
const PEER_TIMEOUT: Duration = Duration::from_secs(30);
/// The client needs a local address only to tell its own datagrams.
const LOCAL: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 0);

/// A TURN server and an account on it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RelayLogin {
    user: Text,
    password: Text,
    /// A name or an address, with or without a port.
    pub server: Text,
}

impl FromStr for RelayLogin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "a relay is written USER:PASSWORD@HOST:PORT";
        let (account, server) = text.trim().rsplit_once('@').ok_or(FORM)?;
        // Accounts that expire have a time and a colon in their user name.
        let (user, password) = account.rsplit_once(':').ok_or(FORM)?;
        if [user, password, server].iter().any(|part| part.is_empty()) {
            return Err(FORM);
        }
        Ok(Self { user: Text::new(user), password: Text::new(password), server: Text::new(server) })
    }
}

impl std::fmt::Debug for RelayLogin {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "a relay at {}", self.server)
    }
}

/// One allocation on a TURN server.
pub(super) struct Relay {
    client: TurnClientUdp,
    pub server: SocketAddr,
    pub began: Instant,
    /// Where guests reach it, once it is granted.
    pub address: Option<SocketAddr>,
    pub has_failed: bool,
    permissions: usize,
    /// The peers whose last datagram came through it, and when.
    peers: HashMap<SocketAddr, Instant>,
}

impl Relay {
    pub fn allocate(now: Instant, server: SocketAddr, login: &RelayLogin) -> Self {
        let config = TurnConfig::new(TurnCredentials::new(&login.user, &login.password));
        Self {
            client: TurnClientUdp::allocate(LOCAL, server, config),
            server,
            began: now,
            address: None,
            has_failed: false,
            permissions: 0,
            peers: HashMap::new(),
        }
    }

    fn clock(&self, now: Instant) -> turn_client_proto::stun::Instant {
        turn_client_proto::stun::Instant::from_nanos(now.saturating_duration_since(self.began).as_nanos() as i64)
    }

    pub fn update(&mut self, now: Instant, outbox: &mut Outbox) {
        let clock = self.clock(now);
        self.has_failed |= matches!(self.client.poll(clock), TurnPollRet::Closed);
        while let Some(transmit) = self.client.poll_transmit(clock) {
            outbox.send(transmit.to, transmit.data.to_vec());
        }
        while let Some(event) = self.client.poll_event() {
            match event {
                TurnEvent::AllocationCreated(_, address) => self.address = Some(address),
                TurnEvent::AllocationCreateFailed(_) => self.has_failed = true,
                _ => {}
            }
        }
        self.peers.retain(|_, heard_at| now < *heard_at + PEER_TIMEOUT);
        self.has_failed |= self.permissions >= MAX_PERMISSIONS && !self.is_in_use();
    }

    pub fn is_in_use(&self) -> bool {
        !self.peers.is_empty()
    }

    /// Lets datagrams from `ip` through.
    pub fn permit(&mut self, now: Instant, ip: IpAddr) {
        if self.permissions < MAX_PERMISSIONS && self.client.create_permission(Udp, ip, self.clock(now)).is_ok() {
            self.permissions += 1;
        }
    }

    /// Takes a datagram from the server. Returns a peer and its datagram, if it carried one.
    pub fn unwrap(&mut self, now: Instant, datagram: &[u8]) -> Option<(SocketAddr, Vec<u8>)> {
        match self.client.recv(Transmit::new(datagram, Udp, self.server, LOCAL), self.clock(now)) {
            TurnRecvRet::PeerData(data) => Some((data.peer, data.data().to_vec())),
            _ => None,
        }
    }

    /// The datagram for the server that carries `datagram` to `peer`.
    pub fn wrap(&mut self, now: Instant, peer: SocketAddr, datagram: &[u8]) -> Option<Vec<u8>> {
        let transmit = self.client.send_to(Udp, peer, datagram, self.clock(now)).ok()??;
        Some(transmit.build().data)
    }

    /// Records the way by which a peer's datagram came, since replies must go back the same way.
    pub fn note_peer(&mut self, now: Instant, peer: SocketAddr, came_through_relay: bool) {
        if !came_through_relay {
            self.peers.remove(&peer);
        } else if self.peers.len() < MAX_PEERS || self.peers.contains_key(&peer) {
            self.peers.insert(peer, now);
        }
    }

    pub fn carries(&self, peer: SocketAddr) -> bool {
        self.peers.contains_key(&peer)
    }

    /// Gives the allocation back.
    pub fn close(mut self, now: Instant, outbox: &mut Outbox) {
        if self.client.delete(self.clock(now)).is_ok() {
            self.update(now, outbox);
        }
    }
}
