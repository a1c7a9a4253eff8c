//! The host's part in a room: it owns the lobby, and keeps every guest's copy true.

mod admission;
mod level;
mod members;
mod pauses;
mod presence;
mod requests;
mod rounds;
mod schedule;
mod scores;
mod seating;
mod step_down;
mod takeover;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::common::Common;
use super::device::device_key;
use super::election::Election;
use super::message::{ClientMessage, Contact, ServerMessage, UnreliableMessage};
use super::{
    ChatLine, CloseReason, HostConfig, Lobby, MemberId, MemberKind, RoleChange, RoomEvent, RoomState, SuspendedRound,
};
use crate::net::bytes::{decode, encode, random_bytes};
use crate::net::rate_limit::RateLimiter;
use crate::net::rollback::RoundPosition;
use crate::net::transport::{Channel, Event, PeerId};
use crate::net::{DynLevel, Frontend, Text};
use crate::sim::Rng;
pub use admission::JoinRequest;
use admission::PendingPeer;
use pauses::{PAUSE_ALLOWANCE, PauseTimer};
use presence::Watch;
pub use takeover::Succession;

const CHUNK_BYTES: usize = 8000;
/// Enough to keep the connection busy, and little to waste if the gamemaster picks another level.
const BULK_BACKLOG: usize = 60_000;

/// The host's own bookkeeping, which the guests do not have.
pub struct Host {
    pub join_requests: Vec<JoinRequest>,
    pending_peers: BTreeMap<PeerId, PendingPeer>,
    /// Every member but the host and the bots.
    guests: BTreeMap<MemberId, Guest>,
    next_id: u32,
    /// The lobby as the guests have been told it.
    published: Lobby,
    pings_at: Instant,
    rng: Rng,
    /// For the next round, instead of a random one.
    next_seed: Option<u64>,
    /// What the next round goes on from.
    suspended: Option<SuspendedRound>,

    /// The revision of the settings of the last round. A newcomer cannot be brought into it once they have changed.
    round_revision: Option<u32>,
    /// Those who have had a seat, the latest last.
    queue: Vec<MemberId>,
    /// No round starts by itself before this.
    break_ends: Instant,
    pause: Option<PauseTimer>,
    watch: Watch,
    /// When this PC took over in mid-round, until the guests have followed it.
    took_over_at: Option<Instant>,
    /// The host that named this PC as its heir. Guests who missed that may speak of its room for a moment longer.
    named_by: Option<MemberId>,
    /// `Some` while so many guests are silent that they may have formed a larger room.
    election: Option<Election>,
    /// Whether the program is loading the next level.
    is_loading: bool,
    level_set_at: Instant,
}

/// What the host knows of one guest, connected or not.
struct Guest {
    peer: Option<PeerId>,
    heard_at: Instant,
    /// Whether it said goodbye, and so is not waited for.
    has_left: bool,
    /// Whether play has gone on without it, and it has not been in touch since.
    is_excused: bool,
    /// How much of the blob has been sent, while it is wanted.
    sending: Option<usize>,
    /// Where it stood in the present round when it came back, until it is brought in.
    position: Option<RoundPosition>,
    /// Whether it has been brought into the present round.
    entered: bool,
    wants_resync: bool,
    epoch: u8,
    /// How much longer it may hold up the others in this match.
    pause_allowance: Duration,
    /// Of requests that the whole room hears of.
    chat_limit: RateLimiter,
    entries: RateLimiter,
}

impl Guest {
    fn new(now: Instant) -> Self {
        Self {
            peer: None,
            heard_at: now,
            has_left: false,
            is_excused: false,
            sending: None,
            position: None,
            entered: false,
            wants_resync: false,
            epoch: 0,
            pause_allowance: PAUSE_ALLOWANCE,
            chat_limit: RateLimiter::new(12, Duration::from_secs(1)),
            entries: RateLimiter::new(3, Duration::from_secs(1)),
        }
    }
}

/// The host at one instant, and all that the gamemaster can do.
pub struct Gamemaster<'a, F: Frontend> {
    now: Instant,
    host: &'a mut Host,
    common: &'a mut Common<F>,
}

impl Host {
    fn new<F: Frontend>(now: Instant, common: &mut Common<F>, seed: u64) -> Self {
        let access = &common.lobby.access;
        common.transport.listen(now, access.code.clone());
        common.transport.accept_invite(access.invitation.as_ref().map(|invitation| invitation.invite.code()));
        // A member that has been forgotten may still have a seat, which no newcomer must get.
        let seated = common.round.get().into_iter().flat_map(|round| &round.start().seats).map(|seat| seat.id.member);
        let used = common.lobby.members.iter().map(|member| member.id).chain(seated);
        Self {
            join_requests: Vec::new(),
            pending_peers: BTreeMap::new(),
            guests: BTreeMap::new(),
            next_id: used.map(|id| id.0.wrapping_add(1)).max().unwrap_or(0),
            published: Lobby::default(),
            pings_at: now,
            rng: Rng::new(seed),
            next_seed: None,
            suspended: None,
            round_revision: None,
            queue: Vec::new(),
            break_ends: now,
            pause: None,
            watch: Watch::new(now),
            took_over_at: None,
            named_by: None,
            election: None,
            is_loading: false,
            level_set_at: now,
        }
    }

    pub fn peer_of(&self, member: MemberId) -> Option<PeerId> {
        self.guests.get(&member)?.peer
    }

    /// Whether so many guests are silent that they may have formed a larger room.
    pub fn is_missing_guests(&self) -> bool {
        self.election.is_some()
    }

    /// Whether the round stands still. The guests are not told of a pause that is over within a second.
    pub fn is_paused(&self) -> bool {
        self.pause.is_some()
    }

    pub fn open<F: Frontend>(now: Instant, common: &mut Common<F>, config: HostConfig, level: Box<F::Level>) -> Self {
        let HostConfig { party, code, admission, auto_start, migrates, device_secret, seed } = config;
        common.secret = random_bytes();
        common.lobby.access.code = code;
        common.lobby.state = RoomState { migrates, admission, auto_start, ..RoomState::default() };
        let mut host = Self::new(now, common, seed);
        let kind = if auto_start.is_some() { MemberKind::Program } else { MemberKind::People };
        let me = host.at(now, common).add_member(kind, party);
        common.lobby.state.dedicated_host = auto_start.map(|schedule| (me, schedule));
        let contact = Contact {
            key: common.transport.key(),
            addresses: Vec::new(),
            device: device_key(&device_secret),
            name: common.lobby.name_of(me),
        };
        common.contacts.insert(me, contact);
        host.at(now, common).install_level(level);
        host
    }

    pub fn at<'a, F: Frontend>(&'a mut self, now: Instant, common: &'a mut Common<F>) -> Gamemaster<'a, F> {
        Gamemaster { now, host: self, common }
    }
}

impl<F: Frontend> Gamemaster<'_, F> {
    pub(super) fn handle_event(&mut self, event: Event) {
        match event {
            Event::Connected(peer, peer_info) => {
                self.host.pending_peers.insert(peer, PendingPeer::new(self.now, peer_info));
            }
            Event::Message(peer, bytes) => match (decode(&bytes), self.member_at(peer)) {
                (Some(message), Some(member)) => self.handle_request(member, message),
                (Some(ClientMessage::Hello(hello)), None) => self.handle_hello(peer, *hello),
                _ => {}
            },
            Event::Unreliable(peer, inputs) => {
                if let (Some(member), Some(round)) = (self.member_at(peer), self.common.round.get_mut()) {
                    round.handle_inputs(member, &inputs);
                }
            }
            Event::Disconnected(peer) => {
                self.host.pending_peers.remove(&peer);
                self.host.join_requests.retain(|request| request.peer != peer);
                if let Some(member) = self.member_at(peer) {
                    self.disconnect(member);
                }
            }
            Event::ConnectFailed(_) => {}
        }
    }

    pub(super) fn update(&mut self) -> RoleChange {
        if let Some(step_down) = self.find_larger_room().or_else(|| self.give_room_back()) {
            return step_down;
        }
        self.update_admission();
        self.update_round();
        if self.update_schedule().is_break() {
            self.announce_close();
            return RoleChange::End(CloseReason::Closed);
        }
        self.publish();
        self.send_confirmed();
        self.send_level_chunks();
        self.send_pings();
        RoleChange::Stay
    }

    fn member_at(&self, peer: PeerId) -> Option<MemberId> {
        self.host.guests.iter().find(|(_, guest)| guest.peer == Some(peer)).map(|(&member, _)| member)
    }

    fn send(&mut self, peer: PeerId, message: &ServerMessage) {
        self.common.transport.send(peer, Channel::Control, &encode(message));
    }

    fn broadcast(&mut self, message: &ServerMessage) {
        let bytes = encode(message);
        for peer in self.host.guests.values().filter_map(|guest| guest.peer) {
            self.common.transport.send(peer, Channel::Control, &bytes);
        }
    }

    fn post(&mut self, line: ChatLine) {
        self.broadcast(&ServerMessage::Chat(line.clone()));
        self.common.emit(RoomEvent::Chat(line));
    }

    /// A line for everybody's log.
    fn log(&mut self, text: &str) {
        self.post(ChatLine { speaker: None, text: Text::new(text) });
    }

    /// Tells the guests whatever has changed in the lobby.
    fn publish(&mut self) {
        let (lobby, published) = (&self.common.lobby, &self.host.published);
        if lobby == published {
            return;
        }
        let gone = published.members.iter().filter(|member| lobby.member(member.id).is_none());
        let mut messages: Vec<ServerMessage> = gone.map(|member| ServerMessage::Gone(member.id)).collect();
        let changed = lobby.members.iter().filter(|&member| published.member(member.id) != Some(member));
        messages.extend(changed.cloned().map(ServerMessage::Member));
        if lobby.access != published.access {
            messages.push(ServerMessage::Access(lobby.access.clone()));
        }
        if lobby.state != published.state {
            messages.push(ServerMessage::State(lobby.state.clone()));
        }
        if lobby.state.revision != published.state.revision {
            messages.push(ServerMessage::Level(lobby.level.clone()));
        }
        self.host.published = lobby.clone();
        for message in &messages {
            self.broadcast(message);
        }
    }

    fn send_level_chunks(&mut self) {
        let Some(level) = &self.common.level else { return };
        for guest in self.host.guests.values_mut() {
            while let (Some(peer), Some(from)) = (guest.peer, guest.sending)
                && self.common.transport.backlog(peer, Channel::Bulk) < BULK_BACKLOG
            {
                let rest = level.blob().get(from..).unwrap_or_default();
                let bytes = rest[..rest.len().min(CHUNK_BYTES)].to_vec();
                guest.sending = (rest.len() > CHUNK_BYTES).then(|| from + CHUNK_BYTES);
                let chunk = ServerMessage::LevelChunk { blob: level.info().blob_hash, from: from as u32, bytes };
                self.common.transport.send(peer, Channel::Bulk, &encode(&chunk));
            }
        }
    }

    fn send_pings(&mut self) {
        if self.now < self.host.pings_at {
            return;
        }
        self.host.pings_at = self.now + Duration::from_secs(if self.common.lobby.is_playing() { 5 } else { 1 });
        let Common { transport, pings, .. } = &mut *self.common;
        let peers = || self.host.guests.iter().filter_map(|(&member, guest)| Some((member, guest.peer?)));
        *pings = peers().map(|(member, peer)| (member, transport.ping(peer).mean.as_millis() as u16)).collect();
        let message = encode(&UnreliableMessage::Pings(pings.clone()));
        for (_, peer) in peers() {
            transport.send_unreliable(peer, &message);
        }
    }

    /// Leaves the room to whomever the guests elect.
    pub(super) fn leave(&mut self) {
        self.log(&format!("{} left.", self.common.lobby.name_of(self.common.me)));
        self.disconnect_all(&ServerMessage::HandOver(None));
    }

    pub(super) fn announce_close(&mut self) {
        self.disconnect_all(&ServerMessage::Disconnect(CloseReason::Closed));
    }

    fn disconnect_all(&mut self, message: &ServerMessage) {
        self.publish();
        self.broadcast(message);
        let outside =
            self.host.join_requests.iter().map(|request| request.peer).chain(self.host.pending_peers.keys().copied());
        for peer in Vec::from_iter(outside) {
            self.reject(peer, CloseReason::Closed);
        }
    }
}
