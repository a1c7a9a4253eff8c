//! Clients that are other copies of Coinbox, on the peer transport.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use mio::{Registry, Token};

use crate::net::Code;
use crate::net::discovery::Listing;
use crate::net::rendezvous::{Goal, HostState, Invite, Publication};
use crate::net::transport::{Channel, Event, PeerId, Protocol, Transport};
use crate::platform::network::{InternetConfig, LanResponder, Socket, TransportSocket};
use crate::serve::{ClientEvent, ClientId, Origin, Outbox, Replies, Service};

/// How often the transport's timers run while nobody is connected.
const IDLE_TIMEOUT: Duration = Duration::from_secs(5);

/// Where and how to listen for peers.
pub struct PeerConfig {
    /// `None` for every address.
    pub ip: Option<IpAddr>,
    pub port: u16,
    pub protocol: Protocol,
    /// The code that makes a peer authorized. With none, all are.
    pub code: Option<Code>,
    /// The channel for replies. All that a client is sent in one turn is one message.
    pub channel: Channel,
    /// A peer that has more than this yet to receive is dropped.
    pub max_backlog_bytes: usize,
}

/// A UDP socket and the peers that are connected to it. Dropping it says goodbye to them.
pub struct PeerListener {
    socket: TransportSocket,
    config: PeerConfig,
    readable: bool,
    clients: BTreeMap<PeerId, ClientId>,
    /// Those that this end has closed. The service is told in the next turn.
    closed: Vec<ClientId>,
    lan: Option<(LanResponder, Listing)>,
}

impl PeerListener {
    pub(super) fn bind(config: PeerConfig, registry: &Registry, token: Token) -> Result<Self> {
        let failure = || match config.ip {
            Some(ip) => format!("cannot listen on {}", SocketAddr::new(ip, config.port)),
            None => format!("cannot listen on port {}", config.port),
        };
        let mut socket = Socket::bind(config.ip, config.port).with_context(failure)?;
        socket.move_to_poll(registry, token).with_context(failure)?;
        let mut transport = Transport::new(Instant::now(), config.protocol);
        transport.listen(Instant::now(), config.code.clone());
        let socket = TransportSocket { transport, socket: socket.into() };
        Ok(Self { socket, config, readable: true, clients: BTreeMap::new(), closed: Vec::new(), lan: None })
    }

    /// The address that was bound.
    pub fn address(&self) -> SocketAddr {
        self.socket.socket.address()
    }

    /// Answers the LAN's search for rooms with `listing`, unless the socket is on loopback.
    pub fn advertise(&mut self, listing: Listing) {
        if !self.address().ip().is_loopback() {
            self.lan = LanResponder::open().map(|responder| (responder, listing));
        }
    }

    /// Puts the listener on the Internet, and returns the invite by which peers find it and are authorized.
    pub fn publish(&mut self, config: &InternetConfig) -> Invite {
        let invite = Invite::generate();
        let state =
            HostState { protocol: self.config.protocol.name, term: 0, is_playing: false, is_missing_guests: false };
        self.socket.transport.accept_invite(Some(invite.code()));
        self.socket.socket.use_slot(invite.slot(), config);
        self.socket.socket.set_goal(Goal::Host(state));
        invite
    }

    /// How far it can be found, once it has been published.
    pub fn publication(&self) -> Option<Publication> {
        self.socket.socket.publication()
    }

    /// The listing that is being advertised.
    pub fn listing_mut(&mut self) -> Option<&mut Listing> {
        self.lan.as_mut().map(|(_, listing)| listing)
    }

    pub(super) fn mark_readable(&mut self) {
        self.readable = true;
    }

    pub(super) fn next_deadline(&self, now: Instant) -> Instant {
        if self.readable || !self.closed.is_empty() {
            now
        } else if let Some(timeout) = self.socket.socket.poll_timeout() {
            now + timeout.min(self.socket.transport.poll_timeout())
        } else if self.socket.transport.has_peers() || self.lan.is_some() {
            now + self.socket.transport.poll_timeout()
        } else {
            now + IDLE_TIMEOUT
        }
    }

    pub(super) fn receive(&mut self, now: Instant, service: &mut dyn Service, out: &mut Outbox) {
        if self.readable {
            self.socket.receive(now);
            self.readable = self.socket.socket.udp.has_unread();
        }
        while let Some(event) = self.socket.transport.poll_event() {
            match event {
                Event::Connected(peer, info) => {
                    let client = *self.clients.entry(peer).or_insert_with(|| out.open());
                    let authorized = self.config.code.is_none() || info.knew_code;
                    let origin = Origin::Peer { ip: info.address.ip(), authorized };
                    log::debug!("{client:?} connected from {origin:?}");
                    service.handle(now, ClientEvent::Connected(client, origin), out);
                }
                Event::Message(peer, message) => {
                    if let Some(&client) = self.clients.get(&peer)
                        && !out.is_closed(client)
                    {
                        service.handle(now, ClientEvent::Message(client, &message), out);
                        // One turn may bring many requests for large replies.
                        if out.unsent_len(client) > self.config.max_backlog_bytes {
                            out.close(client);
                        }
                    }
                }
                Event::Disconnected(peer) => self.closed.extend(self.clients.remove(&peer)),
                Event::Unreliable(..) | Event::ConnectFailed(_) => {}
            }
        }
        for client in self.closed.drain(..) {
            log::debug!("{client:?} disconnected");
            service.handle(now, ClientEvent::Disconnected(client), out);
            out.remove(client);
        }
        if let Some((responder, listing)) = &mut self.lan {
            responder.answer(listing, &self.socket.socket.udp);
        }
    }

    pub(super) fn send(&mut self, now: Instant, replies: &mut Replies<'_>) {
        let transport = &mut self.socket.transport;
        let PeerConfig { channel, max_backlog_bytes, .. } = self.config;
        self.clients.retain(|&peer, &mut client| {
            let message = replies.take(client);
            let overflows = transport.backlog(peer, channel) + message.len() > max_backlog_bytes;
            if !message.is_empty() && !overflows {
                transport.send(peer, channel, &message);
            }
            let closes = overflows || replies.is_closed(client);
            if closes {
                transport.close(now, peer);
                self.closed.push(client);
            }
            !closes
        });
        self.socket.flush(now);
    }
}
