//! The peer transport: encrypted connections over one UDP socket. It knows nothing of rooms or games, and does no I/O.
//!
//! On each pass of the loop, feed it what arrived with [`Transport::handle_datagram`], drain
//! [`Transport::poll_event`] and answer, call [`Transport::flush`], and send all that [`Transport::poll_transmit`]
//! gives. Then sleep for at most [`Transport::poll_timeout`].

mod channel;
mod cipher;
mod client_handshake;
mod connection;
mod handshake;
mod laminar_codec;
mod path;
mod server_handshake;
mod upload;

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::words::Code;
use cipher::{Cipher, ENCRYPTED};
use client_handshake::ClientHandshake;
pub use client_handshake::ConnectOptions;
use connection::Connection;
use handshake::{HandshakePacket, REQUEST_BYTES};
use laminar_codec::LaminarCodec;
pub use path::Ping;
use server_handshake::{Response, ServerHandshake};
use upload::UploadLimit;

/// The transport's protocol version. Peers of different versions do not connect.
pub(crate) const VERSION: u16 = 2;
pub const MAX_DATAGRAM_BYTES: usize = 1050;
pub const MAX_UNRELIABLE_BYTES: usize = 1000;
/// What IPv4, UDP, the cipher, laminar and the frame add to an unreliable message.
pub(crate) const OVERHEAD_BYTES: usize = 28 + 21 + 5 + 2;
/// A peer that is silent for this long is disconnected. Gaps of several seconds are ordinary on Wi-Fi.
pub const TIMEOUT: Duration = Duration::from_secs(11);
/// Connections that are closing do not count, since they are gone within seconds.
const MAX_PEERS: usize = 128;

/// A datagram to send, and its destination.
pub type Transmit = (SocketAddr, Vec<u8>);
/// The public half of a transport's key pair, by which peers recognise each other.
pub type PublicKey = [u8; 32];

/// A key pair that lasts as long as its transport.
struct Identity {
    private: Vec<u8>,
    public: PublicKey,
}

/// The application protocol that a transport carries. Both ends must agree on the name.
#[derive(Clone, Copy)]
pub struct Protocol {
    pub name: &'static str,
    /// The longest message that the connecting side may send. A longer one ends the connection.
    pub max_bytes_from_client: usize,
    pub max_bytes_from_server: usize,
}

/// The handle of one connection. A peer that reconnects gets a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(u64);

/// A reliable, ordered stream of messages. One channel never holds up the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    Control,
    Bulk,
}

/// What the handshake established about a peer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PeerInfo {
    pub key: PublicKey,
    pub address: SocketAddr,
    /// Whether both sides proved the code. If not, the transport's owner decides whether to admit the peer.
    pub knew_code: bool,
    /// Eight digits that are the same on both sides unless somebody is in the middle.
    pub check_number: String,
}

/// Something that happened to a connection.
#[derive(Debug, PartialEq, Eq)]
pub enum Event {
    Connected(PeerId, PeerInfo),
    Message(PeerId, Vec<u8>),
    Unreliable(PeerId, Vec<u8>),
    /// It fell silent, said goodbye or broke a limit. Not reported after [`Transport::close`].
    Disconnected(PeerId),
    ConnectFailed(ConnectError),
}

/// Why a connection could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum ConnectError {
    #[error("no answer; check the address and port, and that the host's firewall and router let UDP through")]
    NoAnswer,
    #[error("the host has another version of Coinbox (protocol {0}, and this is {VERSION}); both need the same")]
    OtherVersion(u16),
    #[error("that address runs another kind of Coinbox service")]
    OtherProtocol,
    #[error("wrong code; ask the host for it again")]
    WrongCode,
    #[error("too many wrong codes were tried; wait {0} seconds")]
    TooManyGuesses(u16),
    #[error("this host has no code, so it may not be the one you meant; if it is, join without a code")]
    HasNoCode,
    #[error("the handshake was tampered with, or another PC answered")]
    Impostor,
    #[error("that invite is wrong, or has been withdrawn; ask the host for it again")]
    WrongInvite,
}

struct Peer {
    address: SocketAddr,
    cipher: Cipher,
    connection: Connection,
}

/// One endpoint: its connections, and the handshakes that are making more.
pub struct Transport {
    protocol: Protocol,
    identity: Identity,
    laminar: LaminarCodec,
    server: Option<ServerHandshake>,
    client: Option<ClientHandshake>,
    peers: BTreeMap<PeerId, Peer>,
    last_peer_id: u64,
    events: VecDeque<Event>,
    transmits: VecDeque<Transmit>,
    upload_limit: Option<UploadLimit>,
    /// The peer that sent the last chunk. The others come before it next time.
    last_served: PeerId,
}

impl Transport {
    /// Makes an endpoint with a fresh key pair. It neither listens nor connects yet.
    pub fn new(now: Instant, protocol: Protocol) -> Self {
        let pair = handshake::noise_builder().generate_keypair().expect("the system has a random generator");
        let public = pair.public.as_slice().try_into().expect("an X25519 key");
        Self {
            protocol,
            identity: Identity { private: pair.private.to_vec(), public },
            laminar: LaminarCodec::new(now),
            server: None,
            client: None,
            peers: BTreeMap::new(),
            last_peer_id: 0,
            events: VecDeque::new(),
            transmits: VecDeque::new(),
            upload_limit: None,
            last_served: PeerId(0),
        }
    }

    /// Slows the reliable channels so that all that is sent, headers included, stays within this rate.
    pub(crate) fn limit_upload(&mut self, bytes_a_second: u32) {
        self.upload_limit = Some(UploadLimit::new(bytes_a_second));
    }

    pub fn key(&self) -> PublicKey {
        self.identity.public
    }

    /// Accepts connections from now on, and abandons any attempt to connect.
    pub fn listen(&mut self, now: Instant, code: Option<Code>) {
        log::debug!("{}: listening", self.protocol.name);
        let invite_code = self.server.take().and_then(|server| server.invite_code);
        self.server = Some(ServerHandshake::new(now, code, invite_code));
        self.client = None;
    }

    /// Makes a listening transport take an invite's secret as it takes its code, or with `None` no longer.
    pub fn accept_invite(&mut self, invite_code: Option<Code>) {
        if let Some(server) = &mut self.server {
            server.invite_code = invite_code;
        }
    }

    /// Starts connecting, which ends in [`Event::Connected`] or [`Event::ConnectFailed`]. It replaces an attempt that
    /// is under way.
    pub fn connect(&mut self, now: Instant, options: ConnectOptions) {
        log::debug!("{}: connecting to {:?}", self.protocol.name, options.addresses);
        self.client = Some(ClientHandshake::new(now, options, self.protocol.name));
    }

    /// Takes in one datagram from the socket. Anything that is not valid is ignored.
    pub fn handle_datagram(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) {
        match datagram.first() {
            _ if datagram.len() > MAX_DATAGRAM_BYTES => {}
            Some(&ENCRYPTED) => self.handle_encrypted(now, from, datagram),
            _ => self.handle_handshake(now, from, datagram),
        }
    }

    fn handle_encrypted(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) {
        if let Some((cipher, info)) = self.client.as_mut().and_then(|client| client.finish(from, datagram)) {
            self.client = None;
            self.add_peer(now, cipher, info, self.protocol.max_bytes_from_server);
        }
        if let Some((&id, peer)) = self.peers.iter_mut().find(|(_, peer)| peer.address == from)
            && let Some(packet) = peer.cipher.decrypt(datagram, &mut [0; MAX_DATAGRAM_BYTES])
        {
            peer.connection.handle_packet(now, self.laminar.decode(now, packet), id, &mut self.events);
        }
    }

    fn handle_handshake(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) {
        let Some((header, packet)) = HandshakePacket::read(datagram) else { return };
        if let Some(client) = &mut self.client {
            if let Err(error) = client.handle_packet(now, from, (header, packet), &self.identity) {
                self.fail(error);
            }
            return;
        }
        // Replies are shorter than requests. So none amplifies a forged request, and none is taken for a request.
        let Some(server) = self.server.as_mut().filter(|_| datagram.len() >= REQUEST_BYTES) else { return };
        let response = match packet {
            _ if header.version != VERSION => Some(Response::Reply(
                HandshakePacket::Refusal(ConnectError::OtherVersion(VERSION)).write(header.attempt),
            )),
            Some(request) if request.is_request() => {
                server.handle_packet(now, (from, header.attempt), request, (&self.identity, self.protocol.name))
            }
            _ => None,
        };
        match response {
            Some(Response::Reply(reply)) => self.transmits.push_back((from, reply)),
            Some(Response::Accept(cipher, info))
                if self.peers.values().filter(|peer| !peer.connection.is_closing()).count() < MAX_PEERS =>
            {
                self.add_peer(now, *cipher, info, self.protocol.max_bytes_from_client);
            }
            _ => {}
        }
    }

    fn fail(&mut self, error: ConnectError) {
        log::info!("{}: cannot connect: {error}", self.protocol.name);
        self.client = None;
        self.events.push_back(Event::ConnectFailed(error));
    }

    fn add_peer(&mut self, now: Instant, cipher: Cipher, info: PeerInfo, max_message_bytes: usize) {
        self.drop_peers(|peer| peer.address == info.address);
        self.last_peer_id += 1;
        log::info!("{}: peer {} connected at {}", self.protocol.name, self.last_peer_id, info.address);
        let connection = Connection::new(now, max_message_bytes);
        self.peers.insert(PeerId(self.last_peer_id), Peer { address: info.address, cipher, connection });
        self.events.push_back(Event::Connected(PeerId(self.last_peer_id), info));
    }

    fn drop_peers(&mut self, should_drop: impl Fn(&Peer) -> bool) {
        self.peers.retain(|&id, peer| {
            if !should_drop(peer) {
                return true;
            }
            log::info!(
                "{}: peer {} at {} is gone: {}",
                self.protocol.name,
                id.0,
                peer.address,
                peer.connection.end_reason().unwrap_or("it connected again")
            );
            if !peer.connection.is_closing() {
                self.events.push_back(Event::Disconnected(id));
            }
            false
        });
    }

    /// Takes the next datagram to send.
    pub fn poll_transmit(&mut self) -> Option<Transmit> {
        let transmit = self.transmits.pop_front()?;
        if let Some(limit) = &mut self.upload_limit {
            limit.count(&transmit);
        }
        Some(transmit)
    }

    /// Queues a datagram that belongs to no connection, and is not encrypted.
    pub(crate) fn send_raw(&mut self, to: SocketAddr, datagram: Vec<u8>) {
        self.transmits.push_back((to, datagram));
    }

    /// Takes the next event.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Queues a message that arrives whole, once and in order, unless the connection is lost.
    pub fn send(&mut self, peer: PeerId, channel: Channel, message: &[u8]) {
        if let Some(peer) = self.peers.get_mut(&peer) {
            peer.connection.senders[channel as usize].push(message);
        }
    }

    /// Queues a message that is sent once: it may be lost or overtaken, but never arrives twice.
    pub fn send_unreliable(&mut self, peer: PeerId, message: &[u8]) {
        assert!(message.len() <= MAX_UNRELIABLE_BYTES, "an unreliable message must fit one packet");
        if let Some(peer) = self.peers.get_mut(&peer) {
            peer.connection.send_unreliable(message);
        }
    }

    /// Returns roughly how many bytes in this channel have yet to arrive.
    pub(crate) fn backlog(&self, peer: PeerId, channel: Channel) -> usize {
        self.peers.get(&peer).map_or(0, |peer| peer.connection.senders[channel as usize].backlog())
    }

    pub fn ping(&self, peer: PeerId) -> Ping {
        self.peers.get(&peer).map(|peer| peer.connection.path.ping).unwrap_or_default()
    }

    /// Returns how long it is since anything came from the peer.
    pub(crate) fn silence(&self, now: Instant, peer: PeerId) -> Duration {
        self.last_heard(peer).map_or(TIMEOUT, |heard| now - heard)
    }

    pub(crate) fn last_heard(&self, peer: PeerId) -> Option<Instant> {
        self.peers.get(&peer).map(|peer| peer.connection.last_received_at)
    }

    /// Closes the connection once what was sent has arrived, or after three seconds. It gives no more events.
    pub fn close(&mut self, now: Instant, peer: PeerId) {
        if let Some(peer) = self.peers.get_mut(&peer) {
            peer.connection.close(now);
        }
    }

    /// Closes every connection, and stops listening and connecting.
    pub(crate) fn close_all(&mut self, now: Instant) {
        self.server = None;
        self.client = None;
        for peer in self.peers.values_mut() {
            peer.connection.close(now);
        }
    }

    pub(crate) fn has_peers(&self) -> bool {
        !self.peers.is_empty()
    }

    /// Returns how long the next [`Transport::flush`] can wait if nothing arrives.
    pub(crate) fn poll_timeout(&self) -> Duration {
        let connections = || self.peers.values().map(|peer| &peer.connection);
        if connections().any(|connection| connection.senders.iter().any(channel::Sender::has_unsent)) {
            Duration::from_millis(4)
        } else if self.client.is_some()
            || !self.events.is_empty()
            || connections().any(|connection| connection.backlog() > 0)
        {
            Duration::from_millis(20)
        } else {
            Duration::from_millis(100)
        }
    }

    /// Runs the timers, and queues every datagram that is due for [`Transport::poll_transmit`].
    pub fn flush(&mut self, now: Instant) {
        if let Some(server) = &mut self.server {
            server.expire_pending(now);
        }
        if let Some(client) = &mut self.client
            && let Err(error) = client.flush(now, &mut self.transmits)
        {
            self.fail(error);
        }
        self.send_chunks(now);
        for peer in self.peers.values_mut() {
            for packet in peer.connection.flush(now) {
                if let Some(datagram) = peer.cipher.encrypt(self.laminar.encode(now, packet)) {
                    self.transmits.push_back((peer.address, datagram));
                }
            }
        }
        self.drop_peers(|peer| peer.connection.end_reason().is_some());
    }

    /// Shares what the upload limit allows among the peers by turns, control messages first.
    fn send_chunks(&mut self, now: Instant) {
        let mut allowance = self.upload_limit.as_mut().map_or(isize::MAX, |limit| limit.allowance(now));
        let first = PeerId(self.last_served.0 + 1);
        for channel in [Channel::Control, Channel::Bulk] {
            for range in [first..PeerId(u64::MAX), PeerId(0)..first] {
                for (&id, peer) in self.peers.range_mut(range) {
                    let before = allowance;
                    peer.connection.send_chunks(now, channel, &mut allowance);
                    if allowance < before {
                        self.last_served = id;
                    }
                }
            }
        }
    }
}
