//! A guest's part in a room: getting in, and keeping its copy of the lobby and the round.

mod search;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::common::Common;
use super::device::DeviceProof;
use super::download::Download;
use super::election::Ballot;
use super::message::{ClientMessage, Contact, Hello, MAX_ADDRESSES, ServerMessage, UnreliableMessage, Welcome};
use super::{
    CloseReason, JoinConfig, MAX_MEMBERS, MAX_PLAYERS_AT_ONE_PC, Member, MemberId, RoleChange, RoomEvent, RoomStatus,
};
use crate::net::bytes::{decode, encode};
use crate::net::rollback::JoinSnapshot;
use crate::net::transport::{Channel, ConnectError, ConnectOptions, Event, PeerId, PeerInfo};
use crate::net::{DynLevel, Frontend, RoundRole};
use crate::sim::checksum_of;
use search::HostSearch;

/// After this much silence the host is said to be missing.
const SILENCE: Duration = Duration::from_secs(1);
/// For the first word of a host that has shaken hands.
const GREETING_TIME: Duration = Duration::from_secs(10);
const MAX_FIRST_CALLS: u8 = 3;

/// A guest's connection to its host.
pub struct Guest {
    config: JoinConfig,
    pub download: Download,
    connection: Option<Connection>,
    /// Where the host was when it last welcomed this guest.
    home: Option<SocketAddr>,
    /// `Some` while the host is missing.
    search: Option<HostSearch>,
    first_calls: u8,
    /// Whether a snapshot has been asked for, after a desync.
    awaits_resync: bool,
}

/// The conversation with the host.
struct Connection {
    peer: PeerId,
    peer_info: PeerInfo,
    since: Instant,
    waiting: bool,
    welcomed: bool,
}

impl Guest {
    fn new(config: JoinConfig) -> Self {
        Self {
            download: Download::default(),
            config,
            connection: None,
            home: None,
            search: None,
            first_calls: 0,
            awaits_resync: false,
        }
    }

    pub fn join<F: Frontend>(now: Instant, common: &mut Common<F>, config: JoinConfig) -> Self {
        let mut guest = Self::new(config);
        guest.call_first(now, common);
        guest
    }

    /// Makes a guest of a host whose room has gone on under `new_host`.
    pub fn step_down<F: Frontend>(
        now: Instant,
        common: &mut Common<F>,
        new_host: MemberId,
        config: JoinConfig,
    ) -> Self {
        common.transport.close_all(now);
        if let Some(round) = common.round.get_mut() {
            round.detach(now);
        }
        common.lobby.state.host = new_host;
        common.note(&format!("The room goes on with {} as its host.", common.lobby.name_of(new_host)));
        Self { home: config.addresses.first().copied(), search: Some(HostSearch::new(now)), ..Self::new(config) }
    }

    fn call_first<F: Frontend>(&mut self, now: Instant, common: &mut Common<F>) {
        self.first_calls += 1;
        let JoinConfig { addresses, code, .. } = &self.config;
        common.transport.connect(now, ConnectOptions { addresses: addresses.clone(), code: code.clone(), key: None });
    }

    pub fn status(&self) -> RoomStatus {
        match &self.connection {
            Some(connection) if connection.waiting => {
                RoomStatus::Waiting { check_number: connection.peer_info.check_number.clone() }
            }
            _ if self.home.is_none() => RoomStatus::Connecting,
            _ if self.search.is_some() => RoomStatus::Reconnecting,
            _ => RoomStatus::Joined,
        }
    }

    /// How much longer a missing host is waited for, before a guest takes over.
    pub fn patience_left(&self, now: Instant) -> Option<Duration> {
        self.search.as_ref()?.patience_left(now)
    }

    pub fn peer(&self) -> Option<PeerId> {
        self.connection.as_ref().map(|connection| connection.peer)
    }

    pub fn send<F: Frontend>(&mut self, common: &mut Common<F>, message: &ClientMessage) {
        if let ClientMessage::Party(party) = message {
            self.config.party = party.clone();
        }
        if let Some(connection) = &self.connection {
            common.transport.send(connection.peer, Channel::Control, &encode(message));
        }
    }

    /// True if this guest has a host to tell the caller of.
    pub fn handle_ballot<F: Frontend>(
        &mut self,
        now: Instant,
        common: &Common<F>,
        from: SocketAddr,
        ballot: Ballot,
    ) -> bool {
        if let Some(search) = &mut self.search {
            search.election.handle_ballot(now, common, from, ballot);
        }
        self.status() == RoomStatus::Joined
    }

    pub fn handle_event<F: Frontend>(
        &mut self,
        now: Instant,
        common: &mut Common<F>,
        event: Event,
    ) -> Result<(), CloseReason> {
        let host = self.connection.as_ref().map(|connection| connection.peer);
        match event {
            Event::Connected(peer, peer_info) => self.greet(now, common, peer, peer_info),
            Event::Message(peer, bytes) if Some(peer) == host => {
                return decode(&bytes).map_or(Ok(()), |message| self.handle_message(now, common, message));
            }
            Event::Unreliable(peer, bytes) if Some(peer) == host => match (decode(&bytes), common.round.get_mut()) {
                (Some(UnreliableMessage::Confirmed(turns)), Some(round)) => {
                    round.handle_confirmed(now, turns, common.transport.ping(peer))
                }
                (Some(UnreliableMessage::Pings(pings)), _) => common.pings = pings,
                _ => {}
            },
            Event::Disconnected(peer) if Some(peer) == host => {
                self.connection = None;
                match self.home {
                    Some(_) => self.begin_search(now).calling = None,
                    None if self.first_calls < MAX_FIRST_CALLS => self.call_first(now, common),
                    None => return Err(CloseReason::Failed(ConnectError::NoAnswer)),
                }
            }
            Event::ConnectFailed(failure) if self.home.is_none() => return Err(CloseReason::Failed(failure)),
            Event::ConnectFailed(failure @ ConnectError::WrongCode) => return Err(CloseReason::Failed(failure)),
            Event::ConnectFailed(_) => self.begin_search(now).calling = None,
            _ => {}
        }
        Ok(())
    }

    fn greet<F: Frontend>(&mut self, now: Instant, common: &mut Common<F>, peer: PeerId, peer_info: PeerInfo) {
        let hello = Hello {
            party: self.config.party.clone(),
            kind: self.config.kind,
            device: DeviceProof::new(&common.device_secret, &peer_info.key, &common.transport.key()),
            addresses: self.config.own_addresses.clone(),
            level: common.level.as_ref().map(|level| checksum_of(level.info())),
            position: common.round.get_mut().map(|round| round.detach(now)),
        };
        self.connection = Some(Connection { peer, peer_info, since: now, waiting: false, welcomed: false });
        self.send(common, &ClientMessage::Hello(Box::new(hello)));
    }

    fn handle_message<F: Frontend>(
        &mut self,
        now: Instant,
        common: &mut Common<F>,
        message: ServerMessage,
    ) -> Result<(), CloseReason> {
        let Some(connection) = &mut self.connection else { return Ok(()) };
        // A host that has forgotten this guest lets it in again by the code.
        let can_try_code = !connection.peer_info.knew_code && common.lobby.access.code.is_some();
        match message {
            ServerMessage::Disconnect(CloseReason::NeedsCode) | ServerMessage::Wait if can_try_code => {
                self.disconnect(now, common).offers_code = true;
            }
            ServerMessage::Disconnect(reason) => return Err(reason),
            ServerMessage::Wait => connection.waiting = true,
            ServerMessage::Welcome(welcome) => {
                connection.waiting = false;
                connection.welcomed = true;
                let address = connection.peer_info.address;
                self.handle_welcome(common, *welcome);
                self.home = Some(address);
                common.contacts.entry(common.lobby.state.host).and_modify(|host| host.addresses = vec![address]);
            }
            _ if !connection.welcomed => {}
            ServerMessage::State(state) => common.lobby.state = state,
            ServerMessage::Access(access) => common.lobby.access = access,
            ServerMessage::Level(level) => {
                if level.blob_hash == common.lobby.level.blob_hash {
                    common.note("The gamemaster changed the rules.");
                }
                common.lobby.level = level;
                self.sync_level(common);
            }
            ServerMessage::Member(member) => keep_member(common, member),
            ServerMessage::Contact(member, contact) => keep_contact(common, member, contact),
            ServerMessage::Gone(gone) => {
                common.lobby.members.retain(|member| member.id != gone);
                common.contacts.remove(&gone);
            }
            ServerMessage::App(bytes) => common.queue_app_message(common.lobby.state.host, bytes),
            ServerMessage::Chat(line) => common.emit(RoomEvent::Chat(line)),
            ServerMessage::LevelChunk { blob, from, bytes } => {
                if let Some(message) = self.download.add_chunk(common, blob, from, &bytes) {
                    self.send(common, &message);
                }
            }
            ServerMessage::JoinRound(snapshot) => self.join_round(now, common, snapshot),
            ServerMessage::FinishRound { turns, checksum } => {
                if let Some(round) = common.round.get_mut() {
                    round.handle_final_confirmed(&turns, checksum);
                }
            }
            ServerMessage::HandOver(heir) => self.disconnect(now, common).hand_over(heir),
        }
        Ok(())
    }

    fn handle_welcome<F: Frontend>(
        &mut self,
        common: &mut Common<F>,
        Welcome { you, secret, mut lobby, contacts, round }: Welcome,
    ) {
        if self.home.is_some() && lobby.state.host != common.lobby.state.host {
            common.note(&format!("{} is the gamemaster now.", lobby.name_of(lobby.state.host)));
        }
        let members = std::mem::take(&mut lobby.members);
        common.me = you;
        common.secret = secret;
        common.lobby = lobby;
        common.contacts.clear();
        for member in members {
            keep_member(common, member);
        }
        for (member, contact) in contacts {
            keep_contact(common, member, contact);
        }
        if common.round.get().map(|own| own.start().key()) != round {
            common.finish_round();
        }
        self.search = None;
        self.sync_level(common);
    }

    fn sync_level<F: Frontend>(&mut self, common: &mut Common<F>) {
        let message = self.download.sync(common);
        self.send(common, &message);
    }

    fn join_round<F: Frontend>(&mut self, now: Instant, common: &mut Common<F>, snapshot: JoinSnapshot) {
        self.awaits_resync = false;
        let joined = match common.round.get_mut() {
            Some(round) if *round.start() == snapshot.start => round.resync(now, snapshot),
            _ => {
                common.finish_round();
                let Some(level) = &common.level else { return };
                let round = F::start_round(level, now, RoundRole::Client { me: common.me, snapshot });
                round.map(|round| common.round.0 = Some(round))
            }
        };
        if let Err(error) = joined {
            common.round.0 = None;
            common.note(&format!("Cannot follow this round: {error}."));
        }
    }

    fn begin_search(&mut self, now: Instant) -> &mut HostSearch {
        self.search.get_or_insert_with(|| HostSearch::new(now))
    }

    fn disconnect<F: Frontend>(&mut self, now: Instant, common: &mut Common<F>) -> &mut HostSearch {
        if let Some(connection) = self.connection.take() {
            common.transport.close(now, connection.peer);
        }
        let search = self.begin_search(now);
        search.calling = None;
        search
    }

    pub fn update<F: Frontend>(&mut self, now: Instant, common: &mut Common<F>) -> RoleChange {
        common.emit_progress();
        match &self.connection {
            Some(connection) if connection.welcomed => {
                let peer = connection.peer;
                self.send_inputs(now, common, peer);
                if common.transport.silence(now, peer) < SILENCE {
                    self.search = None;
                } else {
                    self.begin_search(now);
                }
            }
            Some(connection) if connection.waiting => return RoleChange::Stay,
            Some(connection) if self.home.is_none() && now >= connection.since + GREETING_TIME => {
                return RoleChange::End(CloseReason::Failed(ConnectError::NoAnswer));
            }
            _ => {}
        }
        self.search_for_host(now, common).unwrap_or(RoleChange::Stay)
    }

    fn send_inputs<F: Frontend>(&mut self, now: Instant, common: &mut Common<F>, host: PeerId) {
        let Some(round) = common.round.get_mut() else { return };
        if let Some(inputs) = round.poll_inputs(now) {
            common.transport.send_unreliable(host, &inputs);
        }
        if round.is_desynced() && !self.awaits_resync {
            self.awaits_resync = true;
            common.emit_mismatch();
            self.send(common, &ClientMessage::Resync);
        }
    }
}

fn keep_member<F: Frontend>(common: &mut Common<F>, mut member: Member) {
    member.players.truncate(MAX_PLAYERS_AT_ONE_PC);
    let has_room = common.lobby.members.len() < MAX_MEMBERS;
    match common.lobby.member_mut(member.id) {
        Some(known) => *known = member,
        None if has_room => common.lobby.members.push(member),
        None => {}
    }
}

fn keep_contact<F: Frontend>(common: &mut Common<F>, member: MemberId, mut contact: Contact) {
    if common.lobby.member(member).is_some() {
        contact.addresses.truncate(MAX_ADDRESSES);
        common.contacts.insert(member, contact);
    }
}
