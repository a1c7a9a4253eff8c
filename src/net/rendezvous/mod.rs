//! Finding a room on the Internet by its invite, and getting through the routers on the way.
//!
//! The host leaves a card of its addresses in the BitTorrent DHT, under keys that the invite's slot gives. A guest
//! opens its own router towards those addresses and leaves a card too, and the host probes back. All of this goes
//! through the game's own socket, below the transport. It does no I/O, and takes the time as an argument.

mod card;
mod hosting;
mod invite;
mod item;
mod probe;
mod progress;
mod relay;
mod seeking;
mod stun;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use crate::sim::AtMost;
pub use card::{Card, HostCard, Nat, SlotKeys, Way};
use card::{GuestCard, MAX_CANDIDATES, MAX_GUEST_CARDS};
use hosting::Hosting;
pub use invite::{Invite, InviteError, Slot};
use item::Item;
pub use item::{DhtReply, DhtRequest, ItemName};
use probe::{Probe, Prober};
pub use progress::{Announcement, Announcer, Failure, Progress, Publication, Route, WHAT_OTHERS_SEE};
use relay::Relay;
pub use relay::RelayLogin;
use seeking::Seeking;
use stun::Mapping;

/// Routers forget an idle mapping after 30 seconds or more.
const STUN_INTERVAL: Duration = Duration::from_secs(10);
/// While somebody is missing, this PC's own address may be what has changed.
const URGENT_STUN_INTERVAL: Duration = Duration::from_secs(3);
/// An answer from a STUN server shows for this long that the Internet can be reached.
const ONLINE_FOR: Duration = Duration::from_secs(5);
const KEEP_OPEN_INTERVAL: Duration = Duration::from_secs(20);

/// What this PC wants of the Internet at the moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Nothing is sent to the DHT or to a STUN server.
    Rest,
    /// To reach whoever is the host.
    Find,
    Host(HostState),
}

/// What a host's rendezvous needs to know of its room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HostState {
    pub protocol: &'static str,
    pub term: u32,
    pub is_playing: bool,
    /// Whether so many guests are silent that the room may have gone on elsewhere.
    pub is_missing_guests: bool,
}

/// The STUN servers and the relay, looked up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Servers {
    pub stun: Vec<SocketAddr>,
    pub relay: Option<(SocketAddr, RelayLogin)>,
}

/// A datagram for the game's socket.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Datagram {
    pub to: SocketAddr,
    pub bytes: Vec<u8>,
    /// Whether it is to have so short a time to live that it dies soon after this PC's own routers.
    pub is_short_lived: bool,
}

#[derive(Default)]
struct Outbox(VecDeque<Datagram>);

impl Outbox {
    fn send(&mut self, to: SocketAddr, bytes: Vec<u8>) {
        self.0.push_back(Datagram { to, bytes, is_short_lived: false });
    }

    fn send_through_own_router(&mut self, to: SocketAddr, bytes: Vec<u8>) {
        self.0.push_back(Datagram { to, bytes, is_short_lived: true });
    }
}

/// Whom a datagram that has arrived is for.
#[derive(Debug, PartialEq, Eq)]
pub enum Arrival {
    /// It was the rendezvous's own.
    Taken,
    ForTransport,
    /// It came through the relay, from this peer, and is for the transport.
    Relayed(SocketAddr, Vec<u8>),
}

/// One socket's part in a room's rendezvous.
pub struct Rendezvous {
    keys: SlotKeys,
    probe_key: [u8; 32],
    servers: Servers,
    goal: Goal,
    /// This PC's own addresses, and the one that its router has agreed to forward.
    own_addresses: Vec<SocketAddr>,
    forwarded: Option<SocketAddr>,
    mapping: Mapping,
    relay: Option<Relay>,
    prober: Prober,
    host_item: Item,
    guests_item: Item,
    /// The newest host's card that has been read, with its sequence number.
    published: Option<(i64, HostCard)>,
    hosting: Option<Hosting>,
    /// A host seeks too, if it finds another's card in the place of its own.
    seeking: Option<Seeking>,
    kept_open_at: Option<Instant>,
    outbox: Outbox,
}

impl Rendezvous {
    pub fn new(keys: SlotKeys, servers: Servers) -> Self {
        Self {
            probe_key: keys.probe_key(),
            keys,
            mapping: Mapping::new(&stun_servers(&servers)),
            servers,
            goal: Goal::Rest,
            own_addresses: Vec::new(),
            forwarded: None,
            relay: None,
            prober: Prober::new(),
            host_item: Item::default(),
            guests_item: Item::default(),
            published: None,
            hosting: None,
            seeking: None,
            kept_open_at: None,
            outbox: Outbox::default(),
        }
    }

    /// Goes on with a new DHT client, and perhaps another invite or other servers. The relay's guests stay.
    pub fn restart(&mut self, keys: SlotKeys, servers: Servers) {
        if keys.probe_key() != self.probe_key {
            *self = Self { relay: self.relay.take(), ..Self::new(keys, servers) };
            return;
        }
        self.host_item.abandon();
        self.guests_item.abandon();
        if servers != self.servers {
            self.mapping = Mapping::new(&stun_servers(&servers));
            self.servers = servers;
        }
    }

    pub fn set_own_addresses(&mut self, own: Vec<SocketAddr>, forwarded: Option<SocketAddr>) {
        self.own_addresses = own;
        self.forwarded = forwarded;
    }

    /// The socket's address as the Internet sees it.
    pub fn mapped_address(&self) -> Option<SocketAddr> {
        self.mapping.address()
    }

    /// Whether a STUN server has just answered, so that this PC's own connection works.
    pub fn is_online(&self, now: Instant) -> bool {
        self.mapping.answered_at().is_some_and(|answered_at| now < answered_at + ONLINE_FOR)
    }

    /// How many reads in a row the DHT has not answered.
    pub fn unanswered_reads(&self) -> u32 {
        self.host_item.unanswered_reads
    }

    /// Runs the timers. It is called once a frame.
    pub fn update(&mut self, now: Instant, goal: Goal) {
        if std::mem::discriminant(&goal) != std::mem::discriminant(&self.goal) {
            self.begin(now, goal);
        }
        self.goal = goal;
        match goal {
            Goal::Rest => {}
            Goal::Find => self.mapping.update(now, URGENT_STUN_INTERVAL, &mut self.outbox),
            Goal::Host(state) => {
                let interval = if state.is_missing_guests { URGENT_STUN_INTERVAL } else { STUN_INTERVAL };
                self.mapping.update(now, interval, &mut self.outbox);
                self.update_hosting(now, state);
            }
        }
        self.update_seeking(now);
        self.update_relay(now);
        self.prober.update(now, &self.probe_key, &mut self.outbox);
    }

    fn begin(&mut self, now: Instant, goal: Goal) {
        self.mapping.invalidate();
        self.prober.cancel(|_| true);
        self.hosting = matches!(goal, Goal::Host(_)).then(|| Hosting::new(now));
        self.seeking = (goal == Goal::Find).then(|| Seeking::new(now));
        if goal == Goal::Rest {
            self.host_item = Item::default();
            self.guests_item = Item::default();
            self.published = None;
        }
    }

    /// Keeps this PC's router open towards the other members, so that they can reach it when the host is lost.
    pub fn keep_open(&mut self, now: Instant, members: impl FnOnce() -> Vec<SocketAddr>) {
        if self.kept_open_at.is_none_or(|kept_open_at| now >= kept_open_at + KEEP_OPEN_INTERVAL) {
            self.kept_open_at = Some(now);
            for member in members().into_iter().filter(SocketAddr::is_ipv4) {
                self.outbox.send_through_own_router(member, vec![0]);
            }
        }
    }

    /// Makes the next [`Rendezvous::keep_open`] act at once, since the members have changed.
    pub fn members_changed(&mut self) {
        self.kept_open_at = None;
    }

    /// The addresses for this PC's card, the best first.
    fn candidates(&self) -> Vec<(Way, SocketAddr)> {
        let local = self.own_addresses.iter().filter(|own| own.is_ipv4()).take(2).map(|&own| (Way::Local, own));
        let ipv6 = self.own_addresses.iter().find(|own| own.is_ipv6()).map(|&own| (Way::Ipv6, own));
        let mut candidates: Vec<(Way, SocketAddr)> = local.chain(ipv6).collect();
        let relay = self.relay.as_ref().and_then(|relay| relay.address).filter(|_| self.hosting.is_some());
        for (way, address) in
            [(Way::Forwarded, self.forwarded), (Way::Mapped, self.mapping.address()), (Way::Relay, relay)]
        {
            if let Some(address) = address.filter(|&address| candidates.iter().all(|&(_, known)| known != address)) {
                candidates.push((way, address));
            }
        }
        candidates.truncate(MAX_CANDIDATES);
        candidates
    }

    /// Sorts a datagram that has arrived at the socket.
    pub fn handle_datagram(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) -> Arrival {
        if self.mapping.handle_datagram(now, from, datagram) {
            return Arrival::Taken;
        }
        if let Some(relay) = self.relay.as_mut().filter(|relay| relay.server == from) {
            let Some((peer, inner)) = relay.unwrap(now, datagram) else { return Arrival::Taken };
            let Some(probe) = Probe::read(&self.probe_key, &inner) else {
                relay.note_peer(now, peer, true);
                return Arrival::Relayed(peer, inner);
            };
            let answer = self.hosting.as_ref().and_then(|hosting| hosting.answer(probe));
            if let Some(wrapped) = answer.and_then(|answer| relay.wrap(now, peer, &answer.write(&self.probe_key))) {
                self.outbox.send(relay.server, wrapped);
            }
            return Arrival::Taken;
        }
        let Some(probe) = Probe::read(&self.probe_key, datagram) else {
            if let Some(relay) = &mut self.relay {
                relay.note_peer(now, from, false);
            }
            return Arrival::ForTransport;
        };
        let as_guest = self.seeking.as_mut().and_then(|seeking| seeking.handle_probe(now, from, probe));
        if let Some(answer) = as_guest.or_else(|| self.hosting.as_ref()?.answer(probe)) {
            self.outbox.send(from, answer.write(&self.probe_key));
        }
        self.prober.cancel(|plan| plan.to == from && probe.is_answer);
        Arrival::Taken
    }

    /// The relay's address and what to send it, if that is the way to `peer`.
    pub fn relay_to(&mut self, now: Instant, peer: SocketAddr, datagram: &[u8]) -> Option<(SocketAddr, Vec<u8>)> {
        let relay = self.relay.as_mut().filter(|relay| relay.carries(peer))?;
        Some((relay.server, relay.wrap(now, peer, datagram)?))
    }

    pub fn poll_datagram(&mut self) -> Option<Datagram> {
        self.outbox.0.pop_front()
    }

    pub fn poll_request(&mut self) -> Option<(ItemName, DhtRequest)> {
        let host = self.host_item.request.take().map(|request| (ItemName::Host, request));
        host.or_else(|| self.guests_item.request.take().map(|request| (ItemName::Guests, request)))
    }

    pub fn handle_reply(&mut self, now: Instant, name: ItemName, reply: DhtReply) {
        match name {
            ItemName::Host => self.host_item.handle(&reply),
            ItemName::Guests => self.guests_item.handle(&reply),
        }
        match (name, reply) {
            (ItemName::Host, DhtReply::Copy { value, sequence }) => {
                if self.published.as_ref().is_none_or(|(newest, _)| sequence > *newest)
                    && let Some(card) = self.keys.open(&value)
                {
                    self.published = Some((sequence, card));
                }
            }
            (ItemName::Host, DhtReply::Written { was_stored }) => self.host_card_written(now, was_stored),
            (ItemName::Guests, DhtReply::Copy { value, .. }) => {
                let Some(AtMost::<GuestCard, MAX_GUEST_CARDS>(cards)) = self.keys.open(&value) else { return };
                for card in cards {
                    self.probe_guest(now, &card);
                    if let Some(seeking) = &mut self.seeking {
                        seeking.note_guest(card);
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether timers are close, so that the loop should not sleep for long.
    pub fn is_busy(&self) -> bool {
        self.seeking.is_some()
            || self.prober.is_busy()
            || self.hosting.as_ref().is_some_and(|hosting| !hosting.is_published())
    }

    /// Gives the relay back. What that sends must still be polled.
    pub fn close(&mut self, now: Instant) {
        if let Some(relay) = self.relay.take() {
            relay.close(now, &mut self.outbox);
        }
    }
}

/// A relay answers STUN too, and asking it keeps the router's mapping towards it alive.
fn stun_servers(servers: &Servers) -> Vec<SocketAddr> {
    let relay = servers.relay.as_ref().map(|&(address, _)| address).filter(|address| !servers.stun.contains(address));
    servers.stun.iter().copied().chain(relay).collect()
}
