//! A room on a real socket.

use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::transport_socket::CLOSE_TIMEOUT;
use super::{InternetConfig, LanResponder, PeerSocket, Socket};
use crate::net::rendezvous::{Goal, Invite, Progress, Publication};
use crate::net::{Frontend, HostConfig, InternetView, Invitation, JoinConfig, Room};

const ANSWER_LAN_EVERY: Duration = Duration::from_millis(100);

/// A [`Room`] joined to its UDP socket. Dropping it leaves the room.
pub struct RoomSocket<F: Frontend> {
    pub room: Room<F>,
    socket: PeerSocket,
    /// The servers with which this PC keeps a room on the Internet, whether it opened it or has taken it over.
    pub internet: InternetConfig,
    /// How many of the other members' addresses were known a frame ago.
    member_addresses: usize,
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
        Ok(Self::new(Room::open(now, config, level), socket.into(), answer_lan_at))
    }

    /// Begins to connect.
    pub fn join(now: Instant, socket: PeerSocket, config: JoinConfig) -> Self {
        let answer_lan_at = config.addresses.iter().any(|host| !host.ip().is_loopback()).then_some(now);
        Self::new(Room::join(now, config), socket, answer_lan_at)
    }

    fn new(room: Room<F>, socket: PeerSocket, answer_lan_at: Option<Instant>) -> Self {
        Self { room, socket, internet: InternetConfig::default(), member_addresses: 0, responder: None, answer_lan_at }
    }

    /// Puts the room on the Internet under a new invite, if this PC is its host. An invite that came with a takeover,
    /// and that this PC has not published, is published as it is.
    pub fn invite(&mut self, now: Instant) {
        let inherited = self.room.invitation().filter(|_| !self.socket.has_slot());
        let invite = inherited.map_or_else(Invite::generate, |invitation| invitation.invite);
        let relay = self.internet.relay.clone().or_else(|| self.room.invitation()?.relay.clone());
        if let Some(mut gamemaster) = self.room.gamemaster(now) {
            gamemaster.set_invitation(Some(Invitation { invite, relay }));
            self.socket.use_slot(invite.slot(), &self.internet);
        }
        self.update_internet(now);
    }

    /// Whether this PC has taken over a room whose invite it does not publish, since it joined by an address.
    pub fn has_lapsed_invite(&self) -> bool {
        self.room.is_host() && self.room.invitation().is_some() && !self.socket.has_slot()
    }

    /// How far the room can be found, if this PC is hosting it on the Internet.
    pub fn publication(&self) -> Option<Publication> {
        self.socket.publication()
    }

    fn update_internet(&mut self, now: Instant) {
        if self.room.is_done() {
            self.socket.go_offline();
            return;
        }
        // A guest who came by an address sends nothing to outside servers, even if the room becomes its own.
        if let Some(invitation) = self.room.invitation().filter(|_| self.socket.has_slot()) {
            if self.internet.relay.is_none() && self.room.is_host() {
                self.internet.relay.clone_from(&invitation.relay);
            }
            self.socket.use_slot(invitation.invite.slot(), &self.internet);
        }
        let goal = self.room.internet_goal(now);
        self.socket.set_goal(goal);
        let progress = self.socket.progress(now);
        if let Some(rendezvous) = self.socket.rendezvous() {
            let published_host = if let Progress::Found(route) = progress { Some(route.address) } else { None };
            self.room.set_internet_view(InternetView { published_host, is_online: rendezvous.is_online(now) });
            let count = self.room.member_addresses().count();
            if std::mem::replace(&mut self.member_addresses, count) < count {
                rendezvous.members_changed();
            }
            if goal == Goal::Rest && !self.room.is_host() {
                rendezvous.keep_open(now, || self.room.member_addresses().collect());
            }
        }
        self.socket.update(now);
    }

    pub fn address(&self) -> SocketAddr {
        self.socket.address()
    }

    /// Gives the room the datagrams that have arrived.
    pub fn receive(&mut self, now: Instant) {
        self.socket.receive(now, |from, datagram| self.room.handle_datagram(now, from, datagram));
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
            self.socket.send(now, to, &datagram);
        }
        self.update_internet(now);
    }

    /// Sleeps until there is something to do.
    pub fn wait(&mut self) {
        let timeout = self.room.poll_timeout().min(self.socket.poll_timeout().unwrap_or(Duration::MAX));
        if self.room.is_host() && self.room.lobby().is_playing() && !self.room.is_paused() {
            // Inputs matter only at the next step, so a host does not wake for each.
            std::thread::sleep(timeout.min(Duration::from_millis(20)));
        } else {
            self.socket.udp.wait(timeout);
        }
    }

    fn answer_lan(&mut self) {
        let Some(listing) = self.room.listing() else { return };
        if self.responder.is_none() {
            self.responder = LanResponder::open();
        }
        if let Some(responder) = &mut self.responder {
            responder.answer(&listing, &self.socket.udp);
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
