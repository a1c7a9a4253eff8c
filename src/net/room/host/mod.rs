//! The host's part in a room: it owns the lobby, and keeps every guest's copy true.

mod admission;
mod level;
mod members;
mod requests;
mod rounds;
mod scores;
mod step_down;

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use super::common::Common;
use super::election::Election;
use super::message::{ClientMessage, Contact, ServerMessage, UnreliableMessage};
use super::{
    Admission, AutoStart, ChatLine, CloseReason, HostConfig, LevelStatus, Lobby, MemberId, MemberKind, RoleChange,
    RoomEvent, RoomState,
};
use crate::net::Frontend;
use crate::net::bytes::{decode, encode, random_bytes};
use crate::net::rate_limit::RateLimiter;
use crate::net::transport::{Channel, Event, PeerId};
use crate::net::{Code, DynLevel, Text};
use crate::sim::Rng;
pub use admission::JoinRequest;
use admission::PendingPeer;

/// A guest whose link is lost is marked away only after this long, since most come straight back.
const GRACE: Duration = Duration::from_secs(3);
/// An away member's seat and score are kept this long, unless the room fills.
const KEEP_AWAY: Duration = Duration::from_secs(30 * 60);
const CHUNK_BYTES: usize = 8000;
/// Enough to keep the link busy, and little to waste if the gamemaster picks another level.
const BULK_BACKLOG: usize = 300_000;

/// The host's own bookkeeping, which the guests do not have.
pub struct Host {
    pub code: Option<Code>,
    pub join_requests: Vec<JoinRequest>,
    pending_peers: BTreeMap<PeerId, PendingPeer>,
    /// The reconnect tokens of those who were removed. The code no longer lets them in.
    banned: VecDeque<[u8; 32]>,
    /// Every member but the host and the bots.
    guests: BTreeMap<MemberId, Guest>,
    next_id: u32,
    /// The lobby as the guests have been told it.
    published: Lobby,
    pings_at: Instant,
    rng: Rng,
    /// For the next round, instead of one by chance.
    next_seed: Option<u64>,

    /// Of the settings of the last round. A guest cannot be brought into it once they have changed.
    round_revision: u32,
    /// Those who have had a seat, the latest last.
    queue: Vec<MemberId>,
    /// No round starts by itself before this.
    break_ends: Instant,
    pause: Option<(MemberId, Instant)>,
    /// Those who were in the round that a change of host cut short.
    interrupted: Vec<MemberId>,
    /// Until then a new new host may turn out to have a rival.
    settled_at: Instant,
    /// While it may have one, or half of the guests are lost.
    election: Option<Election>,
    /// Whether the program is loading the next level.
    is_loading: bool,
    level_set_at: Instant,
}

struct Guest {
    peer: Option<PeerId>,
    lost_at: Instant,
    /// It was lost without a word.
    fell_silent: bool,
    reconnect_token: Option<[u8; 32]>,
    /// How much of the blob has been sent, while it is wanted.
    sending: Option<usize>,
    /// Whether it has been brought into the present round.
    entered: bool,
    wants_resync: bool,
    epoch: u8,
    /// Of requests that the whole room hears of.
    chat_limit: RateLimiter,
    pauses: RateLimiter,
    entries: RateLimiter,
}

impl Guest {
    fn new(now: Instant) -> Self {
        Self {
            peer: None,
            lost_at: now,
            fell_silent: false,
            reconnect_token: None,
            sending: None,
            entered: false,
            wants_resync: false,
            epoch: 0,
            chat_limit: RateLimiter::new(12, Duration::from_secs(1)),
            pauses: RateLimiter::new(3, Duration::from_secs(30)),
            entries: RateLimiter::new(3, Duration::from_secs(1)),
        }
    }
}

/// What a guest brings when it takes over.
pub struct Succession {
    pub code: Option<Code>,
    pub seed: u64,
    /// The old host said goodbye, and so is not coming back.
    pub handed_over: bool,
}

/// The host at one instant, and all that the gamemaster can do.
pub struct Gamemaster<'a, F: Frontend> {
    now: Instant,
    host: &'a mut Host,
    common: &'a mut Common<F>,
}

impl Host {
    fn new<F: Frontend>(now: Instant, common: &mut Common<F>, code: Option<Code>, seed: u64) -> Self {
        common.transport.listen(now, code.clone());
        Self {
            code,
            join_requests: Vec::new(),
            pending_peers: BTreeMap::new(),
            banned: VecDeque::new(),
            guests: BTreeMap::new(),
            next_id: common.lobby.members.iter().map(|member| member.id.0.wrapping_add(1)).max().unwrap_or(0),
            published: Lobby::default(),
            pings_at: now,
            rng: Rng::new(seed),
            next_seed: None,
            round_revision: 0,
            queue: Vec::new(),
            break_ends: now,
            pause: None,
            interrupted: Vec::new(),
            settled_at: now,
            election: None,
            is_loading: false,
            level_set_at: now,
        }
    }

    pub fn peer_of(&self, member: MemberId) -> Option<PeerId> {
        self.guests.get(&member)?.peer
    }

    pub fn open<F: Frontend>(now: Instant, common: &mut Common<F>, config: HostConfig, level: Box<F::Level>) -> Self {
        let HostConfig { party, code, admission, auto_start, migrates, seed } = config;
        let mut host = Self::new(now, common, code, seed);
        common.secret = random_bytes();
        common.lobby.state = RoomState { migrates, admission, auto_start, ..RoomState::default() };
        let mut gamemaster = host.at(now, common);
        let me =
            gamemaster.add_member(if auto_start.is_some() { MemberKind::Program } else { MemberKind::People }, party);
        gamemaster
            .common
            .contacts
            .insert(me, Contact { key: gamemaster.common.transport.key(), addresses: Vec::new() });
        gamemaster.install_level(level);
        host
    }

    pub fn take_over<F: Frontend>(
        now: Instant,
        common: &mut Common<F>,
        Succession { code, seed, handed_over }: Succession,
    ) -> Self {
        let code = code.or_else(|| (common.lobby.state.admission != Admission::Open).then(Code::generate));
        let mut host = Self::new(now, common, code, seed);
        host.settled_at = now + GRACE;
        common.round.0 = None;
        let (me, lobby) = (common.me, &mut common.lobby);
        let old_host = std::mem::replace(&mut lobby.state.host, me);
        host.interrupted = std::mem::take(&mut lobby.state.playing);
        lobby.state.term = lobby.state.term.saturating_add(1);
        lobby.state.pause = None;
        let has_screen = lobby.member(me).is_some_and(|member| member.kind == MemberKind::People);
        let auto_start = lobby.state.auto_start.unwrap_or(AutoStart { start_at: u8::MAX, rounds: None });
        lobby.state.auto_start = (!has_screen).then_some(auto_start);
        for member in lobby.members.iter_mut().filter(|member| member.kind != MemberKind::Bot) {
            if member.id == me {
                member.away = false;
                member.level_status = LevelStatus::Loaded;
            } else {
                member.away |= member.id == old_host;
                host.guests.insert(member.id, Guest { fell_silent: true, ..Guest::new(now) });
            }
        }
        let mut gamemaster = host.at(now, common);
        if handed_over {
            gamemaster.forget_if_idle(old_host);
        }
        if let Some(level) = gamemaster.common.previous_level.take() {
            gamemaster.install_level(level);
        }
        gamemaster.common.note("The host is gone. You are the gamemaster now.");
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
                drop(self.host.pending_peers.insert(peer, PendingPeer::new(self.now, peer_info)))
            }
            Event::Message(peer, bytes) => match (decode(&bytes), self.member_at(peer)) {
                (Some(message), Some(member)) => self.handle_request(member, message),
                (Some(ClientMessage::Hello(hello)), None) => self.handle_hello(peer, hello),
                _ => {}
            },
            Event::Unreliable(peer, report) => {
                if let (Some(member), Some(round)) = (self.member_at(peer), self.common.round.get_mut()) {
                    round.handle_inputs(member, &report);
                }
            }
            Event::Disconnected(peer) => {
                self.host.pending_peers.remove(&peer);
                self.host.join_requests.retain(|request| request.peer != peer);
                if let Some(member) = self.member_at(peer) {
                    self.disconnect(member);
                    self.host.guests.entry(member).and_modify(|guest| guest.fell_silent = true);
                }
            }
            Event::ConnectFailed(_) => {}
        }
    }

    pub(super) fn update(&mut self) -> RoleChange {
        if let Some((new_host, config)) = self.find_larger_room() {
            return RoleChange::StepDown(new_host, config);
        }
        self.update_admission();
        self.update_absent();
        self.update_round();
        if self.update_auto_start().is_break() {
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
        let mut message: Vec<ServerMessage> = gone.map(|member| ServerMessage::Gone(member.id)).collect();
        let changed = lobby.members.iter().filter(|&member| published.member(member.id) != Some(member));
        message.extend(changed.cloned().map(ServerMessage::Member));
        message.extend((lobby.state != published.state).then(|| ServerMessage::State(lobby.state.clone())));
        message.extend(
            (lobby.state.revision != published.state.revision).then(|| ServerMessage::Level(lobby.level.clone())),
        );
        self.host.published = lobby.clone();
        for message in &message {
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
        let flash = encode(&UnreliableMessage::Pings(pings.clone()));
        for (_, peer) in peers() {
            transport.send_unreliable(peer, &flash);
        }
    }

    pub(super) fn hand_over(&mut self) {
        self.log(&format!("{} left.", self.common.lobby.name_of(self.common.me)));
        self.disconnect_all(&ServerMessage::HandOver);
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
