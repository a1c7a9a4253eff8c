//! The socket that peers are reached through, with a rendezvous below the transport once an invite is in use.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::dht::DhtClient;
use super::{Forwarding, InternetConfig, PortOpener, Socket, addresses};
use crate::job::Job;
use crate::net::rendezvous::{Arrival, Failure, Goal, Progress, Publication, Rendezvous, Servers, Slot, SlotKeys};

const ADDRESSES_INTERVAL: Duration = Duration::from_secs(2);
/// While the DHT does not answer, its names are looked up and its client is started again this often.
const RESTART_INTERVAL: Duration = Duration::from_secs(20);
const BUSY_TIMEOUT: Duration = Duration::from_millis(15);
const HOSTING_TIMEOUT: Duration = Duration::from_millis(100);

/// What the slow start of a rendezvous gives.
struct Started {
    keys: SlotKeys,
    servers: Servers,
    dht: Result<DhtClient>,
}

/// A rendezvous with its DHT client.
struct Internet {
    slot: Slot,
    config: InternetConfig,
    keys: Option<SlotKeys>,
    starting: Option<Job<Started>>,
    /// When the present client was asked for. There is none at rest.
    started_at: Option<Instant>,
    dht: Option<DhtClient>,
    has_dht_failed: bool,
    rendezvous: Option<Rendezvous>,
    opener: Option<PortOpener>,
    addresses_at: Option<Instant>,
}

/// A UDP socket that can be found by an invite, and can find others by one.
pub struct PeerSocket {
    pub udp: Socket,
    internet: Option<Box<Internet>>,
    goal: Goal,
}

impl From<Socket> for PeerSocket {
    fn from(udp: Socket) -> Self {
        Self { udp, internet: None, goal: Goal::Rest }
    }
}

impl PeerSocket {
    pub fn address(&self) -> SocketAddr {
        self.udp.address()
    }

    /// Names the invite's slot and the servers that a goal other than rest is pursued with.
    pub fn use_slot(&mut self, slot: Slot, config: &InternetConfig) {
        let earlier = self.internet.take_if(|internet| internet.slot != slot || internet.config != *config);
        if self.internet.is_none() {
            let keys = earlier.as_ref().filter(|earlier| earlier.slot == slot).and_then(|earlier| earlier.keys.clone());
            let (rendezvous, opener) = earlier.map_or((None, None), |earlier| (earlier.rendezvous, earlier.opener));
            self.internet = Some(Box::new(Internet {
                slot,
                config: config.clone(),
                keys,
                starting: None,
                started_at: None,
                dht: None,
                has_dht_failed: false,
                rendezvous,
                opener,
                addresses_at: None,
            }));
        }
    }

    /// Whether an invite has been used on this socket.
    pub fn has_slot(&self) -> bool {
        self.internet.is_some()
    }

    pub fn set_goal(&mut self, goal: Goal) {
        self.goal = goal;
    }

    pub fn rendezvous(&mut self) -> Option<&mut Rendezvous> {
        self.internet.as_mut()?.rendezvous.as_mut()
    }

    /// How the search for a host stands.
    pub fn progress(&self, now: Instant) -> Progress {
        match self.internet.as_deref() {
            Some(Internet { has_dht_failed: true, .. }) => Progress::Failed(Failure::NoDht),
            Some(Internet { dht: Some(_), rendezvous: Some(rendezvous), .. }) => rendezvous.progress(now),
            _ => Progress::Starting,
        }
    }

    /// How far this PC's room can be found, if it is hosting on the Internet.
    pub fn publication(&self) -> Option<Publication> {
        let internet = self.internet.as_deref().filter(|_| matches!(self.goal, Goal::Host(_)))?;
        Some(match internet {
            Internet { has_dht_failed: true, .. } => Publication::NoDht,
            Internet { dht: Some(_), rendezvous: Some(rendezvous), .. } => rendezvous.publication(),
            _ => Publication::Publishing,
        })
    }

    pub fn send(&mut self, now: Instant, to: SocketAddr, datagram: &[u8]) {
        match self.rendezvous().and_then(|rendezvous| rendezvous.relay_to(now, to, datagram)) {
            Some((relay, wrapped)) => self.udp.send(relay, &wrapped),
            None => self.udp.send(to, datagram),
        }
    }

    /// Calls `handle` with each datagram that has arrived for the transport, and its sender.
    pub fn receive(&mut self, now: Instant, mut handle: impl FnMut(SocketAddr, &[u8])) {
        let Some(rendezvous) = self.internet.as_mut().and_then(|internet| internet.rendezvous.as_mut()) else {
            self.udp.receive(handle);
            return;
        };
        self.udp.receive(|from, datagram| match rendezvous.handle_datagram(now, from, datagram) {
            Arrival::Taken => {}
            Arrival::ForTransport => handle(from, datagram),
            Arrival::Relayed(peer, inner) => handle(peer, &inner),
        });
    }

    /// Moves the rendezvous on, and sends what it has queued. It never waits.
    pub fn update(&mut self, now: Instant) {
        if let Some(internet) = &mut self.internet {
            internet.update(now, self.goal, self.udp.address());
            self.send_queued();
        }
    }

    fn send_queued(&mut self) {
        while let Some(datagram) = self.rendezvous().and_then(Rendezvous::poll_datagram) {
            if datagram.is_short_lived {
                self.udp.send_short_lived(datagram.to, &datagram.bytes);
            } else {
                self.udp.send(datagram.to, &datagram.bytes);
            }
        }
    }

    /// How long the next [`PeerSocket::update`] can wait, if it has timers at all.
    pub fn poll_timeout(&self) -> Option<Duration> {
        let internet = self.internet.as_deref()?;
        let is_busy = internet.starting.is_some() || internet.rendezvous.as_ref().is_some_and(Rendezvous::is_busy);
        Some(if is_busy { BUSY_TIMEOUT } else { HOSTING_TIMEOUT })
    }

    /// Gives back the relay and the router's port, and sends nothing more to any outside server.
    pub fn go_offline(&mut self) {
        if let Some(rendezvous) = self.rendezvous() {
            rendezvous.close(Instant::now());
        }
        self.send_queued();
        self.internet = None;
    }
}

impl Drop for PeerSocket {
    fn drop(&mut self) {
        self.go_offline();
    }
}

impl Internet {
    fn update(&mut self, now: Instant, goal: Goal, bound: SocketAddr) {
        self.update_dht(now, goal);
        if !matches!(goal, Goal::Host(_)) {
            self.opener = None;
        } else if self.opener.is_none() {
            self.opener = Some(PortOpener::start(bound.port()));
        }
        let Some(rendezvous) = &mut self.rendezvous else { return };
        let Some(dht) = &mut self.dht else {
            rendezvous.update(now, Goal::Rest);
            return;
        };
        if self.addresses_at.is_none_or(|addresses_at| now >= addresses_at + ADDRESSES_INTERVAL) {
            self.addresses_at = Some(now);
            let forwarded = match self.opener.as_mut().map(PortOpener::state) {
                Some(Forwarding::Open(outside)) => Some(*outside),
                _ => None,
            };
            rendezvous.set_own_addresses(addresses::own(bound), forwarded);
        }
        dht.poll(|name, reply| rendezvous.handle_reply(now, name, reply));
        rendezvous.update(now, goal);
        while let Some((name, request)) = rendezvous.poll_request() {
            dht.request(name, request);
        }
    }

    /// Keeps a DHT client for as long as there is a goal.
    fn update_dht(&mut self, now: Instant, goal: Goal) {
        if goal == Goal::Rest {
            self.dht = None;
            self.starting = None;
            self.started_at = None;
            self.has_dht_failed = false;
            return;
        }
        if let Some(Started { keys, servers, dht }) = Job::take_finished(&mut self.starting) {
            self.dht = dht.inspect_err(|error| log::warn!("{error:#}")).ok();
            self.has_dht_failed = self.dht.is_none();
            self.keys = Some(keys.clone());
            self.addresses_at = None;
            match &mut self.rendezvous {
                Some(rendezvous) => rendezvous.restart(keys, servers),
                None => self.rendezvous = Some(Rendezvous::new(keys, servers)),
            }
        }
        let is_stuck =
            self.has_dht_failed || self.rendezvous.as_ref().is_some_and(|rendezvous| rendezvous.unanswered_reads() > 2);
        let is_due = self.started_at.is_none_or(|started_at| is_stuck && now >= started_at + RESTART_INTERVAL);
        if is_due && self.starting.is_none() {
            self.started_at = Some(now);
            let (slot, keys, config) = (self.slot, self.keys.clone(), self.config.clone());
            self.starting = Some(Job::start(move || {
                let keys = keys.unwrap_or_else(|| SlotKeys::derive(slot));
                let (nodes, servers) = config.look_up();
                Started { dht: DhtClient::start(&nodes, &keys), keys, servers }
            }));
        }
    }
}
