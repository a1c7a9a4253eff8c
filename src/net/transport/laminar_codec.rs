//! The passage of every packet through laminar, unreliable and unfragmented.
//!
//! A laminar connection costs 1.8 MB, and holds nothing that such packets need. So one serves all
//! peers, and sees only what has been authenticated.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Instant;

use laminar::{Config, Connection, ConnectionMessenger, Packet, SocketEvent, VirtualConnection};

/// Above this, laminar's own limits begin to cut and drop packets without a word.
pub(super) const MAX_PACKET_BYTES: usize = 1024;

/// Adds and removes laminar's header.
pub(super) struct LaminarCodec {
    connection: VirtualConnection,
    capture: Capture,
    /// What laminar puts before an unreliable packet. Any other kind would make it keep state.
    header: Vec<u8>,
}

/// A stand-in for laminar's socket, which keeps what laminar hands over.
struct Capture {
    config: Config,
    bytes: Vec<u8>,
}

impl LaminarCodec {
    pub fn new(now: Instant) -> Self {
        let mut capture = Capture { config: Config::default(), bytes: Vec::new() };
        let connection =
            VirtualConnection::create_connection(&mut capture, SocketAddr::from((Ipv4Addr::UNSPECIFIED, 0)), now);
        let mut codec = Self { connection, capture, header: Vec::new() };
        codec.header = codec.encode(now, Vec::new()).to_vec();
        codec
    }

    pub fn encode(&mut self, now: Instant, payload: Vec<u8>) -> &[u8] {
        debug_assert!(payload.len() <= MAX_PACKET_BYTES);
        self.capture.bytes.clear();
        let packet = Packet::unreliable(self.connection.remote_address, payload);
        self.connection.process_event(&mut self.capture, packet, now);
        &self.capture.bytes
    }

    /// Returns the payload, which is empty if `packet` is not an unreliable packet.
    pub fn decode(&mut self, now: Instant, packet: &[u8]) -> &[u8] {
        self.capture.bytes.clear();
        if packet.starts_with(&self.header) {
            self.connection.process_packet(&mut self.capture, packet, now);
        }
        &self.capture.bytes
    }
}

impl ConnectionMessenger<SocketEvent> for Capture {
    fn config(&self) -> &Config {
        &self.config
    }

    fn send_event(&mut self, _: &SocketAddr, event: SocketEvent) {
        if let SocketEvent::Packet(packet) = event {
            self.bytes.extend_from_slice(packet.payload());
        }
    }

    fn send_packet(&mut self, _: &SocketAddr, packet: &[u8]) {
        self.bytes.extend_from_slice(packet);
    }
}
