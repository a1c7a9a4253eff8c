//! A guest's part in a room: getting in, keeping its copy of the lobby, and staying in touch.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::common::Common;
use super::download::Download;
use super::election::{Ballot, Election};
use super::host::Succession;
use super::message::{ClientMessage, Contact, Hello, MAX_ADDRESSES, ServerMessage, UnreliableMessage, Welcome};
use super::{
    CloseReason, JoinConfig, MAX_MEMBERS, MAX_PLAYERS_AT_ONE_PC, Member, MemberId, RoleChange, RoomEvent, RoomStatus,
};
use crate::net::bytes::{decode, encode};
use crate::net::rollback::JoinSnapshot;
use crate::net::transport::{Channel, ConnectError, ConnectOptions, Event, PeerId, PeerInfo};
use crate::net::{Frontend, RoundRole};

/// After this much silence the election begins, so that it is done when the host is given up.
const WORRY: Duration = Duration::from_secs(1);
const TELL_AFTER: Duration = Duration::from_secs(4);
const GIVE_UP_AFTER: Duration = Duration::from_secs(20);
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
    election: Option<Election>,
    /// Whom the link is calling after the host was lost.
    calling: Option<MemberId>,
    first_calls: u8,
    told_of_silence: bool,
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
            election: None,
            calling: None,
            first_calls: 0,
            told_of_silence: false,
            awaits_resync: false,
        }
    }

    pub fn join<F: Frontend>(now: Instant, common: &mut Common<F>, config: JoinConfig) -> Self {
        let mut guest = Self::new(config);
        guest.call_first(now, common);
        guest
    }

    /// A host that its guests have lost follows them to their new host.
    pub fn step_down<F: Frontend>(
        now: Instant,
        common: &mut Common<F>,
        new_host: MemberId,
        config: JoinConfig,
    ) -> Self {
        common.transport.close_all(now);
        common.round.0 = None;
        common.lobby.state.host = new_host;
        common.note(&format!("The guests lost this PC, and went on in {}'s room.", common.lobby.name_of(new_host)));
        Self { home: config.addresses.first().copied(), election: Some(Election::new(now)), ..Self::new(config) }
    }

    fn call_first<F: Frontend>(&mut self, now: Instant, common: &mut Common<F>) {
        self.first_calls += 1;
        let JoinConfig { addresses, code, .. } = &self.config;
        common.transport.connect(now, ConnectOptions { addresses: addresses.clone(), code: code.clone(), key: None });
    }

    pub fn status(&self) -> RoomStatus {
        match &self.connection {
            Some(connection) if connection.waiting => {
                RoomStatus::Waiting { phrase: connection.peer_info.phrase.clone() }
            }
            _ if self.home.is_none() => RoomStatus::Connecting,
            _ if self.election.is_some() => RoomStatus::Reconnecting,
            _ => RoomStatus::Joined,
        }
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
        if let Some(election) = &mut self.election {
            election.handle_ballot(now, common, from, ballot);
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
                (Some(UnreliableMessage::Confirmed(feed)), Some(round)) => {
                    round.handle_confirmed(now, feed, common.transport.ping(peer))
                }
                (Some(UnreliableMessage::Pings(pings)), _) => common.pings = pings,
                _ => {}
            },
            Event::Disconnected(peer) if Some(peer) == host => {
                self.connection = None;
                match self.home {
                    Some(_) => self.begin_election(now),
                    None if self.first_calls < MAX_FIRST_CALLS => self.call_first(now, common),
                    None => return Err(CloseReason::Failed(ConnectError::NoAnswer)),
                }
            }
            Event::ConnectFailed(failure) if self.home.is_none() => return Err(CloseReason::Failed(failure)),
            Event::ConnectFailed(_) => self.calling = None,
            _ => {}
        }
        Ok(())
    }

    fn greet<F: Frontend>(&mut self, now: Instant, common: &mut Common<F>, peer: PeerId, peer_info: PeerInfo) {
        let JoinConfig { party, kind, reconnect_secret, own_addresses, .. } = &self.config;
        let name = party.players.first().map(|player| &player.name);
        let reconnect_token = blake3::keyed_hash(reconnect_secret, &encode(&(peer_info.key, name))).into();
        let hello = Hello { party: party.clone(), kind: *kind, reconnect_token, addresses: own_addresses.clone() };
        self.connection = Some(Connection { peer, peer_info, since: now, waiting: false, welcomed: false });
        self.calling = None;
        self.send(common, &ClientMessage::Hello(hello));
    }

    fn handle_message<F: Frontend>(
        &mut self,
        now: Instant,
        common: &mut Common<F>,
        message: ServerMessage,
    ) -> Result<(), CloseReason> {
        let Some(connection) = &mut self.connection else { return Ok(()) };
        match message {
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
            ServerMessage::HandOver => {
                self.disconnect(now, common);
                if let Some(election) = &mut self.election {
                    election.handed_over = true;
                }
            }
        }
        Ok(())
    }

    fn handle_welcome<F: Frontend>(
        &mut self,
        common: &mut Common<F>,
        Welcome { you, secret, mut lobby, contacts }: Welcome,
    ) {
        if self.home.is_some() && lobby.state.host != common.lobby.state.host {
            common.note(&format!("The host is gone. {} is the gamemaster now.", lobby.name_of(lobby.state.host)));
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
        common.finish_round();
        self.election = None;
        self.told_of_silence = false;
        self.sync_level(common);
    }

    fn sync_level<F: Frontend>(&mut self, common: &mut Common<F>) {
        let message = self.download.sync(common);
        self.send(common, &message);
    }

    fn join_round<F: Frontend>(&mut self, now: Instant, common: &mut Common<F>, snapshot: JoinSnapshot) {
        self.awaits_resync = false;
        let joined = match common.round.get_mut() {
            Some(round) if *round.start() == snapshot.start && snapshot.step > 0 => round.resync(now, snapshot),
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

    fn begin_election(&mut self, now: Instant) {
        self.election.get_or_insert_with(|| Election::new(now));
    }

    fn disconnect<F: Frontend>(&mut self, now: Instant, common: &mut Common<F>) {
        if let Some(connection) = self.connection.take() {
            common.transport.close(now, connection.peer);
        }
        self.begin_election(now);
    }

    pub fn update<F: Frontend>(&mut self, now: Instant, common: &mut Common<F>) -> RoleChange {
        common.emit_result();
        match &self.connection {
            Some(connection) if connection.welcomed => {
                let peer = connection.peer;
                self.report(now, common, peer);
                if common.transport.silence(now, peer) < WORRY {
                    self.election = None;
                } else {
                    self.begin_election(now);
                }
            }
            Some(connection) if connection.waiting => return RoleChange::Stay,
            Some(connection) if self.home.is_none() && now >= connection.since + GREETING_TIME => {
                return RoleChange::End(CloseReason::Failed(ConnectError::NoAnswer));
            }
            _ => {}
        }
        self.search(now, common).unwrap_or(RoleChange::Stay)
    }

    fn report<F: Frontend>(&mut self, now: Instant, common: &mut Common<F>, host: PeerId) {
        let Some(round) = common.round.get_mut() else { return };
        if let Some(report) = round.poll_inputs(now) {
            common.transport.send_unreliable(host, &report);
        }
        if round.is_desynced() && !self.awaits_resync {
            self.awaits_resync = true;
            common.emit_mismatch();
            self.send(common, &ClientMessage::Resync);
        }
    }

    fn search<F: Frontend>(&mut self, now: Instant, common: &mut Common<F>) -> Option<RoleChange> {
        let (election, home) = (self.election.as_mut()?, self.home?);
        if now >= election.began + GIVE_UP_AFTER {
            return Some(RoleChange::End(CloseReason::HostLost));
        }
        if now >= election.began + TELL_AFTER && !std::mem::replace(&mut self.told_of_silence, true) {
            common.note("The host cannot be reached, and nobody could take over. Still trying.");
        }
        election.send_ballots(now, common, home, election.vote(now, common), |_| true);
        if self.connection.is_some() {
            return None;
        }
        if common.lobby.state.migrates && election.should_take_over(now, common) {
            let JoinConfig { code, seed, .. } = &self.config;
            let (code, handed_over) = (code.clone(), election.handed_over);
            return Some(RoleChange::TakeOver(Succession { code, seed: *seed, handed_over }));
        }
        // A call that is under way is given up only for a new host.
        let host = election.new_host(now, common).or(self.calling).unwrap_or(common.lobby.state.host);
        if self.calling.replace(host) != Some(host) {
            let key = Some(common.contacts.get(&host)?.key);
            common
                .transport
                .connect(now, ConnectOptions { addresses: election.addresses(common, host, home), code: None, key });
        }
        None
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
