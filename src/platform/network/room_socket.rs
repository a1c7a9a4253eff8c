//! A room on a real socket.

use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow};

use super::transport_socket::CLOSE_TIMEOUT;
use super::{LanResponder, Socket, addresses};
use crate::net::{Frontend, HostConfig, JoinConfig, Room};

const ANSWER_LAN_EVERY: Duration = Duration::from_millis(100);

/// A [`Room`] joined to its UDP socket. Dropping it leaves the room.
pub struct RoomSocket<F: Frontend> {
    pub room: Room<F>,
    socket: Socket,
    /// Answers the LAN's questions once this PC is the host.
    responder: Option<LanResponder>,
    /// When the responder is next polled. A room on loopback has none.
    answer_lan_at: Option<Instant>,
}

impl<F: Frontend> RoomSocket<F> {
    pub fn host(now: Instant, ip: Option<IpAddr>, port: u16, config: HostConfig, level: Box<F::Level>) -> Result<Self> {
        let socket = Socket::bind(ip, port).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => anyhow!("port {port} is in use; close the other room, or pick another port"),
            ErrorKind::AddrNotAvailable => anyhow!("cannot listen there: it is not an address of this PC"),
            _ => anyhow!("cannot listen on port {port}: {error}"),
        })?;
        let answer_lan_at = (!socket.address().ip().is_loopback()).then_some(now);
        Ok(Self { room: Room::open(now, config, level), socket, responder: None, answer_lan_at })
    }

    /// Fills in `config.own_addresses`, and begins to connect.
    pub fn join(now: Instant, mut config: JoinConfig) -> Result<Self> {
        let socket = Socket::bind(None, 0).context("cannot open a socket")?;
        let own_ips = config.addresses.iter().filter_map(|&host| addresses::local_ip_for(host));
        config.own_addresses = own_ips.map(|ip| (ip, socket.address().port()).into()).collect();
        let answer_lan_at = config.addresses.iter().any(|host| !host.ip().is_loopback()).then_some(now);
        Ok(Self { room: Room::join(now, config), socket, responder: None, answer_lan_at })
    }

    pub fn address(&self) -> SocketAddr {
        self.socket.address()
    }

    /// Gives the room the datagrams that have arrived.
    pub fn receive(&mut self, now: Instant) {
        self.socket.receive(|from, datagram| self.room.handle_datagram(now, from, datagram));
        self.room.handle_events(now);
        if self.answer_lan_at.is_some_and(|due| now >= due) {
            self.answer_lan_at = Some(now + ANSWER_LAN_EVERY);
            self.answer_lan();
        }
    }

    /// Runs the room's timers, and sends the datagrams that it has queued.
    pub fn flush(&mut self, now: Instant) {
        self.room.flush(now);
        while let Some((to, datagram)) = self.room.poll_transmit() {
            self.socket.send(to, &datagram);
        }
    }

    /// Sleeps until there is something to do.
    pub fn wait(&mut self) {
        let timeout = self.room.poll_timeout();
        if self.room.is_host() && self.room.lobby().is_playing() && !self.room.is_paused() {
            // Inputs matter only at the next step, so a host does not wake for each.
            std::thread::sleep(timeout.min(Duration::from_millis(20)));
        } else {
            self.socket.wait(timeout);
        }
    }

    fn answer_lan(&mut self) {
        let Some(listing) = self.room.listing() else { return };
        if self.responder.is_none() {
            self.responder = LanResponder::open();
        }
        if let Some(responder) = &mut self.responder {
            responder.answer(&listing, &self.socket);
        }
    }
}

impl<F: Frontend> Drop for RoomSocket<F> {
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
