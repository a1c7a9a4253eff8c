//! The peer link: encrypted conversations over one UDP socket. It knows nothing of rooms or games.
//!
//! Each turn of the loop, give it what arrived ([`Link::receive`]), take its [`Event`]s, answer them,
//! and send what [`Link::flush`] leaves in the outbox.

mod conversation;
mod dial;
mod door;
mod greeting;
mod lane;
mod packets;
mod path;
mod seal;

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::words::Code;
use conversation::Conversation;
pub use dial::ConnectOptions;
use dial::Dial;
use door::{Door, Response};
use greeting::{CALL_BYTES, Greeting};
use packets::Packets;
pub use path::Ping;
use seal::{SEALED, Seal};

/// Of the protocol. Peers of different versions do not talk.
pub const VERSION: u16 = 1;
pub const MAX_DATAGRAM_BYTES: usize = 1050;
pub const MAX_UNRELIABLE_BYTES: usize = 1000;
/// What IPv4, UDP, the seal, laminar and the frame add to a loose message.
pub const OVERHEAD_BYTES: usize = 28 + 21 + 5 + 2;
/// A peer that is silent for this long is lost.
pub const TIMEOUT: Duration = Duration::from_secs(2);
/// Leaving out those that are closing, which are gone within seconds.
const MAX_PEERS: usize = 128;

/// A datagram to send, and its destination.
pub type Transmit = (SocketAddr, Vec<u8>);
/// The public half of an [`Identity`].
pub type PublicKey = [u8; 32];

/// A key pair that lasts as long as its link, and by which peers know each other again.
pub struct Identity {
    private: Vec<u8>,
    public: PublicKey,
}

/// What a link is for. Both ends must agree on the name.
#[derive(Clone, Copy)]
pub struct Protocol {
    pub name: &'static str,
    /// The longest message that a caller may send. A longer one ends the conversation.
    pub max_bytes_from_client: usize,
    pub max_bytes_from_server: usize,
}

/// One conversation. A peer that comes back has a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(u64);

/// Messages keep their order within a lane, and one lane never holds up the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    Control,
    Bulk,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PeerInfo {
    pub key: PublicKey,
    pub address: SocketAddr,
    /// Whether both sides proved the code. If not, it is for the owner of the link to admit the peer.
    pub knew_code: bool,
    /// The same on both sides unless somebody is in the middle.
    pub phrase: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Event {
    Connected(PeerId, PeerInfo),
    Message(PeerId, Vec<u8>),
    Unreliable(PeerId, Vec<u8>),
    /// It fell silent, said goodbye or broke a limit. Not reported after [`Link::close`].
    Disconnected(PeerId),
    ConnectFailed(ConnectError),
}

/// Why a call did not get through.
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
}

struct Peer {
    address: SocketAddr,
    seal: Seal,
    talk: Conversation,
}

pub struct Transport {
    purpose: Protocol,
    identity: Identity,
    packets: Packets,
    door: Option<Door>,
    dial: Option<Dial>,
    peers: BTreeMap<PeerId, Peer>,
    met: u64,
    events: VecDeque<Event>,
    transmits: VecDeque<Transmit>,
}

impl Transport {
    pub fn new(now: Instant, purpose: Protocol) -> Self {
        let pair = greeting::noise_builder().generate_keypair().expect("the system has a random generator");
        let public = pair.public.as_slice().try_into().expect("an X25519 key");
        Self {
            purpose,
            identity: Identity { private: pair.private.to_vec(), public },
            packets: Packets::new(now),
            door: None,
            dial: None,
            peers: BTreeMap::new(),
            met: 0,
            events: VecDeque::new(),
            transmits: VecDeque::new(),
        }
    }

    pub fn key(&self) -> PublicKey {
        self.identity.public
    }

    /// Answers calls from now on, and makes none.
    pub fn listen(&mut self, now: Instant, code: Option<Code>) {
        (self.door, self.dial) = (Some(Door::new(now, code)), None);
    }

    /// Ends in [`Event::Connected`] or [`Event::ConnectFailed`]. It replaces a call that is under way.
    pub fn connect(&mut self, now: Instant, callee: ConnectOptions) {
        self.dial = Some(Dial::new(now, callee, self.purpose.name));
    }

    pub fn handle_datagram(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) {
        match datagram.first() {
            _ if datagram.len() > MAX_DATAGRAM_BYTES => {}
            Some(&SEALED) => self.receive_sealed(now, from, datagram),
            _ => self.receive_greeting(now, from, datagram),
        }
    }

    fn receive_sealed(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) {
        if let Some((seal, meeting)) = self.dial.as_mut().and_then(|dial| dial.finish(from, datagram)) {
            self.dial = None;
            self.add_peer(now, seal, meeting, self.purpose.max_bytes_from_server);
        }
        if let Some((&id, peer)) = self.peers.iter_mut().find(|(_, peer)| peer.address == from)
            && let Some(packet) = peer.seal.open(datagram, &mut [0; MAX_DATAGRAM_BYTES])
        {
            peer.talk.hear(now, self.packets.unwrap(now, packet), id, &mut self.events);
        }
    }

    fn receive_greeting(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) {
        let Some((heading, greeting)) = Greeting::read(datagram) else { return };
        if let Some(dial) = &mut self.dial {
            if let Err(failure) = dial.hear(now, from, (heading, greeting), &self.identity) {
                self.fail(failure);
            }
            return;
        }
        // Answers are shorter than calls. So none is larger than what drew it, and none draws another.
        let Some(door) = self.door.as_mut().filter(|_| datagram.len() >= CALL_BYTES) else { return };
        let response = match greeting {
            _ if heading.version != VERSION => {
                Some(Response::Reply(Greeting::No(ConnectError::OtherVersion(VERSION)).write(heading.attempt)))
            }
            Some(call) if call.is_call() => {
                door.hear(now, (from, heading.attempt), call, (&self.identity, self.purpose.name))
            }
            _ => None,
        };
        match response {
            Some(Response::Reply(reply)) => self.transmits.push_back((from, reply)),
            Some(Response::Enter(seal, meeting))
                if self.peers.values().filter(|peer| !peer.talk.is_closing()).count() < MAX_PEERS =>
            {
                self.add_peer(now, *seal, meeting, self.purpose.max_bytes_from_client);
            }
            _ => {}
        }
    }

    fn fail(&mut self, failure: ConnectError) {
        self.dial = None;
        self.events.push_back(Event::ConnectFailed(failure));
    }

    fn add_peer(&mut self, now: Instant, seal: Seal, meeting: PeerInfo, max_message_bytes: usize) {
        self.drop_peers(|peer| peer.address == meeting.address);
        self.met += 1;
        let talk = Conversation::new(now, max_message_bytes);
        self.peers.insert(PeerId(self.met), Peer { address: meeting.address, seal, talk });
        self.events.push_back(Event::Connected(PeerId(self.met), meeting));
    }

    fn drop_peers(&mut self, doomed: impl Fn(&Peer) -> bool) {
        self.peers.retain(|&id, peer| {
            if doomed(peer) && !peer.talk.is_closing() {
                self.events.push_back(Event::Disconnected(id));
            }
            !doomed(peer)
        });
    }

    /// Takes the next datagram to send.
    pub fn poll_transmit(&mut self) -> Option<Transmit> {
        self.transmits.pop_front()
    }

    /// Queues a datagram that belongs to no connection, and is not encrypted.
    pub fn send_raw(&mut self, to: SocketAddr, datagram: Vec<u8>) {
        self.transmits.push_back((to, datagram));
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Arrives whole, once and in order, unless the peer is lost.
    pub fn send(&mut self, peer: PeerId, lane: Channel, message: &[u8]) {
        if let Some(peer) = self.peers.get_mut(&peer) {
            peer.talk.sending[lane as usize].push(message);
        }
    }

    /// Sent once: it may be lost or overtaken, but never arrives twice.
    pub fn send_unreliable(&mut self, peer: PeerId, message: &[u8]) {
        assert!(message.len() <= MAX_UNRELIABLE_BYTES, "a loose message must fit one packet");
        if let Some(peer) = self.peers.get_mut(&peer) {
            peer.talk.send_loose(message);
        }
    }

    /// Roughly the bytes in this lane that have yet to arrive.
    pub fn backlog(&self, peer: PeerId, lane: Channel) -> usize {
        self.peers.get(&peer).map_or(0, |peer| peer.talk.sending[lane as usize].backlog())
    }

    pub fn ping(&self, peer: PeerId) -> Ping {
        self.peers.get(&peer).map(|peer| peer.talk.path.ping).unwrap_or_default()
    }

    pub fn silence(&self, now: Instant, peer: PeerId) -> Duration {
        self.peers.get(&peer).map_or(TIMEOUT, |peer| now - peer.talk.heard)
    }

    /// Says goodbye once what was sent has arrived, or after three seconds. Nothing more is heard.
    pub fn close(&mut self, now: Instant, peer: PeerId) {
        if let Some(peer) = self.peers.get_mut(&peer) {
            peer.talk.close(now);
        }
    }

    /// Closes every conversation, and neither makes nor answers calls.
    pub fn close_all(&mut self, now: Instant) {
        (self.door, self.dial) = (None, None);
        self.peers.values_mut().for_each(|peer| peer.talk.close(now));
    }

    pub fn has_peers(&self) -> bool {
        !self.peers.is_empty()
    }

    /// How long [`Link::flush`] can wait if nothing arrives.
    pub fn poll_timeout(&self) -> Duration {
        let talks = || self.peers.values().map(|peer| &peer.talk);
        Duration::from_millis(if talks().any(|talk| talk.sending.iter().any(lane::Sending::has_unsent)) {
            4
        } else if self.dial.is_some() || !self.events.is_empty() || talks().any(|talk| talk.backlog() > 0) {
            20
        } else {
            100
        })
    }

    /// Runs the timers, and puts all that is due in the outbox.
    pub fn flush(&mut self, now: Instant) {
        if let Some(door) = &mut self.door {
            door.forget_old(now);
        }
        if let Some(Err(failure)) = self.dial.as_mut().map(|dial| dial.flush(now, &mut self.transmits)) {
            self.fail(failure);
        }
        for peer in self.peers.values_mut() {
            for packet in peer.talk.flush(now) {
                self.transmits
                    .extend(peer.seal.close(self.packets.wrap(now, packet)).map(|sealed| (peer.address, sealed)));
            }
        }
        self.drop_peers(|peer| peer.talk.is_over());
    }
}
