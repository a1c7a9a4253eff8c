//! A room on a real socket.

use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow};

use super::transport_socket::CLOSE_TIMEOUT;
use super::{LanResponder, Socket, addresses};
use crate::net::{Joining, Opening, Room};

const LISTEN_EVERY: Duration = Duration::from_millis(100);

pub struct RoomSocket {
    pub room: Room,
    socket: Socket,
    /// Hears the LAN's questions once this PC is the host.
    beacon: Option<LanResponder>,
    /// When to see to the beacon. A room on loopback has none.
    listen_at: Option<Instant>,
}

impl RoomSocket {
    pub fn host(now: Instant, ip: Option<IpAddr>, port: u16, opening: Opening) -> Result<Self> {
        let socket = Socket::bind(ip, port).map_err(|cause| match cause.kind() {
            ErrorKind::AddrInUse => anyhow!("port {port} is in use; close the other room, or pick another port"),
            ErrorKind::AddrNotAvailable => anyhow!("cannot listen there: it is not an address of this PC"),
            _ => anyhow!("cannot listen on port {port}: {cause}"),
        })?;
        let listen_at = (!socket.address().ip().is_loopback()).then_some(now);
        Ok(Self { room: Room::open(now, opening), socket, beacon: None, listen_at })
    }

    /// Fills in `joining.own_addresses`.
    pub fn join(now: Instant, mut joining: Joining) -> Result<Self> {
        let socket = Socket::bind(None, 0).context("cannot open a socket")?;
        let own_ips = joining.addresses.iter().filter_map(|&host| addresses::local_ip_for(host));
        joining.own_addresses = own_ips.map(|ip| (ip, socket.address().port()).into()).collect();
        let listen_at = joining.addresses.iter().any(|host| !host.ip().is_loopback()).then_some(now);
        Ok(Self { room: Room::join(now, joining), socket, beacon: None, listen_at })
    }

    pub fn address(&self) -> SocketAddr {
        self.socket.address()
    }

    /// The first half of a turn of the loop.
    pub fn receive(&mut self, now: Instant) {
        self.socket.receive(|from, datagram| self.room.receive(now, from, datagram));
        self.room.hear(now);
        if self.listen_at.is_some_and(|listen_at| now >= listen_at) {
            self.listen_at = Some(now + LISTEN_EVERY);
            self.answer_lan();
        }
    }

    /// The second half.
    pub fn flush(&mut self, now: Instant) {
        self.room.speak(now);
        while let Some((to, datagram)) = self.room.poll_transmit() {
            self.socket.send(to, &datagram);
        }
    }

    /// Sleeps until there is something to do.
    pub fn wait(&mut self) {
        let rest = self.room.rest();
        if self.room.is_host() && self.room.lobby().is_playing() && self.room.lobby().head.pause.is_none() {
            // Inputs matter only at the next step, so a host does not wake for each.
            std::thread::sleep(rest.min(Duration::from_millis(20)));
        } else {
            self.socket.wait(rest);
        }
    }

    fn answer_lan(&mut self) {
        let Some(listing) = self.room.listing() else { return };
        self.beacon = self.beacon.take().or_else(LanResponder::open);
        self.beacon.iter_mut().for_each(|beacon| beacon.answer(&listing, &self.socket));
    }
}

impl Drop for RoomSocket {
    fn drop(&mut self) {
        let began = Instant::now();
        self.room.quit(began);
        self.flush(began);
        while !self.room.is_done() && began.elapsed() < CLOSE_TIMEOUT {
            self.wait();
            let now = Instant::now();
            self.receive(now);
            self.flush(now);
        }
    }
}
