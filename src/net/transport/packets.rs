//! The passage of every packet through laminar, unreliable and unfragmented.
//!
//! A laminar connection costs 1.8 MB, and holds nothing that such packets need. So one serves all
//! peers, and sees only what has been authenticated.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Instant;

use laminar::{Config, Connection, ConnectionMessenger, Packet, SocketEvent, VirtualConnection};

/// Above this, laminar's own limits begin to cut and drop packets without a word.
pub const MAX_PACKET_BYTES: usize = 1024;

pub struct Packets {
    connection: VirtualConnection,
    tray: Tray,
    /// What laminar puts before an unreliable packet. Any other kind would make it keep state.
    header: Vec<u8>,
}

/// Catches what laminar hands over.
struct Tray {
    config: Config,
    bytes: Vec<u8>,
}

impl Packets {
    pub fn new(now: Instant) -> Self {
        let mut tray = Tray { config: Config::default(), bytes: Vec::new() };
        let connection =
            VirtualConnection::create_connection(&mut tray, SocketAddr::from((Ipv4Addr::UNSPECIFIED, 0)), now);
        let mut packets = Self { connection, tray, header: Vec::new() };
        packets.header = packets.wrap(now, Vec::new()).to_vec();
        packets
    }

    pub fn wrap(&mut self, now: Instant, payload: Vec<u8>) -> &[u8] {
        debug_assert!(payload.len() <= MAX_PACKET_BYTES);
        self.tray.bytes.clear();
        let packet = Packet::unreliable(self.connection.remote_address, payload);
        self.connection.process_event(&mut self.tray, packet, now);
        &self.tray.bytes
    }

    /// Empty if it is not an unreliable packet.
    pub fn unwrap(&mut self, now: Instant, packet: &[u8]) -> &[u8] {
        self.tray.bytes.clear();
        if packet.starts_with(&self.header) {
            self.connection.process_packet(&mut self.tray, packet, now);
        }
        &self.tray.bytes
    }
}

impl ConnectionMessenger<SocketEvent> for Tray {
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
