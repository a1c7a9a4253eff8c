//! A room: one PC's part in it, as its host or as a guest.
//!
//! Each frame: give [`Room::handle_datagram`] what arrived, call [`Room::handle_events`], act on what the
//! people want, advance the [`Room::round_mut`], call [`Room::flush`], and send all that [`Room::poll_transmit`] gives.

mod app_channel;
mod common;
mod config;
mod device;
mod download;
mod election;
mod guest;
mod host;
mod internet;
mod lobby;
mod message;

use std::cmp::Reverse;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::discovery::Listing;
use super::transport::{Transmit, Transport};
use super::{Code, DynRound, Frontend, Text};
pub use app_channel::{AppChannel, MAX_APP_MESSAGE_BYTES};
use common::Common;
pub use config::*;
pub use device::{DeviceProof, DeviceSecret};
use election::{Ballot, Part, Vote};
use guest::Guest;
pub use host::{Gamemaster, JoinRequest};
use host::{Host, Succession};
pub use internet::InternetView;
pub use lobby::*;
pub use message::PartyInfo;
use message::{ClientMessage, PROTOCOL};

enum Role {
    Host(Box<Host>),
    Guest(Box<Guest>),
    Over(CloseReason),
}

/// What becomes of a PC's role.
enum RoleChange {
    Stay,
    TakeOver(Succession),
    StepDown(MemberId, JoinConfig),
    End(CloseReason),
}

/// One PC's end of a room. It does no I/O, and takes the time as an argument.
pub struct Room<F: Frontend> {
    common: Common<F>,
    role: Role,
}

impl<F: Frontend> Room<F> {
    pub fn open(now: Instant, config: HostConfig, level: Box<F::Level>) -> Self {
        let mut common = Common::new(Transport::new(now, PROTOCOL), config.device_secret);
        Self { role: Role::Host(Box::new(Host::open(now, &mut common, config, level))), common }
    }

    pub fn join(now: Instant, config: JoinConfig) -> Self {
        let mut common = Common::new(Transport::new(now, PROTOCOL), config.device_secret);
        Self { role: Role::Guest(Box::new(Guest::join(now, &mut common, config))), common }
    }

    pub fn handle_datagram(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) {
        let Some(ballot) = Ballot::open(&self.common.secret, datagram) else {
            self.common.transport.handle_datagram(now, from, datagram);
            return;
        };
        let has_host = match &mut self.role {
            Role::Host(host) => {
                host.at(now, &mut self.common).handle_ballot(from, ballot);
                true
            }
            Role::Guest(guest) => guest.handle_ballot(now, &self.common, from, ballot),
            Role::Over(_) => false,
        };
        // Those who are lost are answered. Another host is answered by guests, and by a host whose room is the greater.
        // So no answer draws another.
        let state = &self.lobby().state;
        let size = self.host().map_or_else(|| self.lobby().present_pcs().count(), |host| host.size(now));
        let own = Part { size, term: state.term, host: Reverse(state.host) };
        let should_answer = match ballot.vote {
            Vote::Lost { .. } => true,
            Vote::With { host, size } => {
                let other = Part { size: size.into(), term: ballot.term, host: Reverse(host) };
                host == ballot.from && host != state.host && (!self.is_host() || own > other)
            }
        };
        if has_host && should_answer {
            let answer = Ballot::new(&self.common, Vote::With { host: self.lobby().state.host, size: size as u8 });
            self.common.transport.send_raw(from, answer.sign(&self.common.secret));
        }
    }

    /// Takes in all that has been received.
    pub fn handle_events(&mut self, now: Instant) {
        while let Some(event) = self.common.transport.poll_event() {
            match &mut self.role {
                Role::Host(host) => host.at(now, &mut self.common).handle_event(event),
                Role::Guest(guest) => {
                    if let Err(reason) = guest.handle_event(now, &mut self.common, event) {
                        self.end(now, reason);
                    }
                }
                Role::Over(_) => {}
            }
        }
        // Before the round advances, so that a host that was frozen takes no step on its own.
        if let Some(mut gamemaster) = self.gamemaster(now) {
            gamemaster.update_presence();
        }
        self.apply_pause();
    }

    /// Whether the round stands still: in a pause, or while the host or the players are out of touch.
    pub fn is_paused(&self) -> bool {
        self.lobby().state.pause.is_some()
            || self.status() == RoomStatus::Reconnecting
            || self.host().is_some_and(Host::is_paused)
    }

    fn apply_pause(&mut self) {
        let paused = self.is_paused();
        if let Some(round) = self.common.round.get_mut() {
            round.set_paused(paused);
        }
    }

    /// Runs the timers, and fills the outbox.
    pub fn flush(&mut self, now: Instant) {
        let common = &mut self.common;
        let change = match &mut self.role {
            Role::Host(host) => host.at(now, common).update(),
            Role::Guest(guest) => guest.update(now, common),
            Role::Over(_) => RoleChange::Stay,
        };
        common.emit_match_end();
        match change {
            RoleChange::Stay => {}
            RoleChange::TakeOver(new_host) => self.role = Role::Host(Box::new(Host::take_over(now, common, new_host))),
            RoleChange::StepDown(new_host, config) => {
                self.role = Role::Guest(Box::new(Guest::step_down(now, common, new_host, config)))
            }
            RoleChange::End(reason) => self.end(now, reason),
        }
        self.common.transport.flush(now);
    }

    pub fn poll_transmit(&mut self) -> Option<Transmit> {
        self.common.transport.poll_transmit()
    }

    /// How long the loop may wait if nothing arrives.
    pub fn poll_timeout(&self) -> Duration {
        let round = self.round().filter(|round| round.summary().is_none() && !self.is_paused());
        let paused = self.is_paused().then_some(Duration::from_millis(20));
        let timeouts = [round.map(DynRound::until_next_step), paused];
        timeouts.into_iter().flatten().fold(self.common.transport.poll_timeout(), Duration::min)
    }

    pub fn poll_event(&mut self) -> Option<RoomEvent> {
        self.common.events.pop_front()
    }

    fn end(&mut self, now: Instant, reason: CloseReason) {
        self.common.finish_round();
        self.common.lobby.state.playing.clear();
        self.common.transport.close_all(now);
        self.role = Role::Over(reason);
    }

    /// The room goes on without this PC, if it can.
    pub fn leave(&mut self, now: Instant) {
        match &mut self.role {
            Role::Host(host) if !self.common.lobby.state.migrates => {
                host.at(now, &mut self.common).announce_close();
            }
            Role::Host(host) => host.at(now, &mut self.common).leave(),
            Role::Guest(guest) => guest.send(&mut self.common, &ClientMessage::Leave),
            Role::Over(_) => return,
        }
        self.end(now, CloseReason::Left);
    }

    /// The host ends the room for all. A guest only leaves.
    pub fn close(&mut self, now: Instant) {
        match self.gamemaster(now) {
            Some(mut gamemaster) => {
                gamemaster.announce_close();
                self.end(now, CloseReason::Closed);
            }
            None => self.leave(now),
        }
    }

    /// Leaves the room to the people in it, or closes it if there are only programs.
    pub fn quit(&mut self, now: Instant) {
        let mut others = self.lobby().members.iter().filter(|member| member.id != self.me() && !member.away);
        if others.any(|member| member.kind == MemberKind::People) { self.leave(now) } else { self.close(now) }
    }

    /// Over, and every goodbye has been said.
    pub fn is_done(&self) -> bool {
        matches!(self.role, Role::Over(_)) && !self.common.transport.has_peers()
    }

    fn request(&mut self, now: Instant, message: ClientMessage) {
        let me = self.common.me;
        match &mut self.role {
            Role::Host(host) => host.at(now, &mut self.common).handle_request(me, message),
            Role::Guest(guest) => guest.send(&mut self.common, &message),
            Role::Over(_) => {}
        }
    }

    pub fn set_ready(&mut self, now: Instant, ready: bool) {
        self.request(now, ClientMessage::Ready { ready, revision: self.lobby().state.revision });
    }

    pub fn set_party(&mut self, now: Instant, party: PartyInfo) {
        self.request(now, ClientMessage::Party(party));
    }

    pub fn say(&mut self, now: Instant, text: &str) {
        self.request(now, ClientMessage::Say(Text::new(text)));
    }

    pub fn set_paused(&mut self, now: Instant, paused: bool) {
        self.request(now, ClientMessage::Pause(paused));
    }

    /// Picks the twist of a Cup's next leg, if that falls to a player at this PC.
    pub fn pick_twist(&mut self, now: Instant, choice: u8) {
        self.request(now, ClientMessage::PickTwist(choice));
    }

    /// `None` on a guest.
    pub fn gamemaster(&mut self, now: Instant) -> Option<Gamemaster<'_, F>> {
        if let Role::Host(host) = &mut self.role { Some(host.at(now, &mut self.common)) } else { None }
    }

    fn host(&self) -> Option<&Host> {
        if let Role::Host(host) = &self.role { Some(host) } else { None }
    }

    pub fn is_host(&self) -> bool {
        self.host().is_some()
    }

    /// On the host alone.
    pub fn code(&self) -> Option<&Code> {
        self.lobby().access.code.as_ref().filter(|_| self.is_host())
    }

    /// The guests who were removed, and are kept out.
    pub fn bans(&self) -> &[Ban] {
        &self.lobby().access.bans
    }

    /// How much longer a guest waits for its missing host, before somebody takes over.
    pub fn patience_left(&self, now: Instant) -> Option<Duration> {
        if let Role::Guest(guest) = &self.role { guest.patience_left(now) } else { None }
    }

    /// Those who wait for this gamemaster's answer.
    pub fn join_requests(&self) -> impl Iterator<Item = &JoinRequest> {
        self.host().into_iter().flat_map(|host| &host.join_requests)
    }

    pub fn status(&self) -> RoomStatus {
        match &self.role {
            Role::Host(_) => RoomStatus::Joined,
            Role::Guest(guest) => guest.status(),
            Role::Over(reason) => RoomStatus::Over(*reason),
        }
    }

    /// It stays as it last was when the room is over, standings and all.
    pub fn lobby(&self) -> &Lobby {
        &self.common.lobby
    }

    pub fn me(&self) -> MemberId {
        self.common.me
    }

    /// Between a guest and the host.
    pub fn ping(&self, member: MemberId) -> Option<Duration> {
        self.common.pings.iter().find(|(id, _)| *id == member).map(|&(_, ms)| Duration::from_millis(ms.into()))
    }

    /// The status of one of `member`'s players, by its index.
    pub fn player_status(&self, member: &Member, index: usize) -> PlayerStatus {
        if member.away || !self.lobby().state.playing.contains(&member.id) {
            return member.status();
        }
        let Some(round) = self.round() else { return PlayerStatus::Playing };
        let id = PlayerId { member: member.id, index: index as u8 };
        match round.start().seats.iter().position(|seat| seat.id == id) {
            Some(seat) if round.is_out(seat) => PlayerStatus::Zombie,
            Some(_) => PlayerStatus::Playing,
            None => member.status(),
        }
    }

    /// How much of the level this PC has.
    pub fn level_status(&self) -> LevelStatus {
        if let Role::Guest(guest) = &self.role { guest.download.status(&self.common) } else { LevelStatus::Loaded }
    }

    /// `None` until it has arrived.
    pub fn level(&self) -> Option<&F::Level> {
        self.common.level.as_deref()
    }

    /// The round under way, or the last one.
    pub fn round(&self) -> Option<&(dyn DynRound + 'static)> {
        self.common.round.get()
    }

    /// As [`Room::round`], in the program's own type.
    pub fn frontend_round(&self) -> Option<&F::Round> {
        self.common.round.0.as_deref()
    }

    /// The round, for the program to advance and draw.
    pub fn round_mut(&mut self) -> Option<&mut F::Round> {
        self.common.round.0.as_deref_mut()
    }

    /// Advances the round, for a program with no screen.
    pub fn advance_headless(&mut self, now: Instant) {
        if let Some(round) = self.common.round.get_mut() {
            round.advance_headless(now);
        }
    }

    /// Changes whenever [`Room::level`] is another.
    pub fn level_serial(&self) -> u64 {
        self.common.level_serial
    }

    /// What a host tells its LAN.
    pub fn listing(&self) -> Option<Listing> {
        let (lobby, key) = (self.lobby(), self.common.transport.key());
        self.is_host().then(|| Listing {
            room: std::array::from_fn(|index| key[index]),
            name: Text::new(&lobby.name_of(lobby.state.host)),
            game: lobby.level.game_title.clone(),
            players: lobby.members.iter().filter(|member| !member.away).map(Member::places).sum::<usize>() as u8,
            playing: lobby.is_playing(),
            admission: lobby.state.effective_admission(),
        })
    }
}
