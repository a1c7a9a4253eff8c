//! This window's stay in a room: the network, updated once a frame, and all that its screens share.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::chat_log::ChatLog;
use super::frontend::{Gamemaster, Room, RoomSocket, game_of};
use super::level_choice::LevelChoice;
use super::mismatch::save_mismatch;
use crate::app::cup::Trophies;
use crate::app::games;
use crate::arcade::{Preview, suspended};
use crate::net::rendezvous::{Announcer, RelayLogin};
use crate::net::{Checkpoint, Member, PartyInfo, PlayerStatus, RoomEvent, RoomStatus, RoundResult};
use crate::platform::network::{Forwarding, InternetConfig, PortOpener, addresses};
use crate::prefs::ALWAYS_READY;
use crate::registry::{ActionGame, RoomService};
use crate::sound::effects;
use crate::ui::Context;

/// A change of players is sent no more often than this, however fast a colour is turned.
const PARTY_EVERY: Duration = Duration::from_millis(1100);

/// The session, as the room's screen and the pages over it hold it.
pub type SharedSession = Rc<RefCell<Session>>;

/// The room that this window is in, and the state that its screens share.
pub struct Session {
    pub socket: RoomSocket,
    /// The time of this frame.
    pub now: Instant,
    /// When the context's clock read zero.
    zero: Instant,
    pub chat_log: ChatLog,
    /// The picture of the level, with the serial of the level that it is of.
    pub preview: (u64, Preview),
    /// What the last Cup added to the trophy table.
    pub trophy_note: String,
    /// On the host alone.
    pub level_choice: Option<LevelChoice>,
    /// Where this PC can be reached on its own networks.
    pub addresses: Vec<SocketAddr>,
    pub opener: Option<PortOpener>,
    pub forwarding: Option<Forwarding>,
    /// The relay that the command line has named.
    named_relay: Option<RelayLogin>,
    announcer: Announcer,
    pub watching: bool,
    /// What the host was last told, and when.
    sent_party: (PartyInfo, Instant),
    /// How many join requests there were a frame ago.
    join_requests: usize,
    /// The service of each game that the room has been set to. It is `None` if it could not be made.
    services: BTreeMap<&'static str, Option<Box<dyn RoomService>>>,
    /// The game and the count of rounds for which the next round's seed was last set.
    seeded_for: Option<(&'static str, u32)>,
    /// Goes up when the room needs the screen back from a page that covers it.
    pub foreground_serial: u32,
    needed_foreground: bool,
}

/// The people at this PC.
pub fn party(watching: bool, cx: &Context) -> PartyInfo {
    PartyInfo { players: cx.players(), watching, always_ready: cx.prefs.is_on(&ALWAYS_READY) }
}

impl Session {
    pub fn new(socket: RoomSocket, watching: bool, cx: &Context) -> Self {
        let now = Instant::now();
        Self {
            addresses: addresses::own(socket.address()),
            named_relay: socket.internet.relay.clone(),
            announcer: Announcer::default(),
            socket,
            now,
            zero: now.checked_sub(cx.now).unwrap_or(now),
            chat_log: ChatLog::default(),
            preview: (0, Preview::default()),
            trophy_note: String::new(),
            level_choice: None,
            opener: None,
            forwarding: None,
            watching,
            sent_party: (party(watching, cx), now),
            join_requests: 0,
            services: BTreeMap::new(),
            seeded_for: None,
            foreground_serial: 0,
            needed_foreground: false,
        }
    }

    pub fn room(&self) -> &Room {
        &self.socket.room
    }

    pub fn me(&self) -> Option<&Member> {
        self.room().lobby().member(self.room().me())
    }

    /// The game that the room is set to.
    pub fn game(&self) -> Option<&'static dyn ActionGame> {
        game_of(&self.room().lobby().level)
    }

    pub fn is_seated(&self) -> bool {
        self.room().lobby().state.playing.contains(&self.room().me())
    }

    pub fn is_ready(&self) -> bool {
        self.me().is_some_and(|me| me.status() == PlayerStatus::Ready)
    }

    /// Watchers cannot pause.
    pub fn can_pause(&self) -> bool {
        self.is_seated() || self.room().is_host()
    }

    /// Says whether the people at this PC play the next round.
    pub fn set_ready(&mut self, ready: bool, cx: &mut Context) {
        self.watching = false;
        if !ready {
            cx.prefs.set(&ALWAYS_READY, 0);
        }
        self.send_party(cx);
        self.act(|room, now| room.set_ready(now, ready));
    }

    /// Drops the picture of a level that the room has moved on from.
    pub fn renew_preview(&mut self) {
        if self.preview.0 != self.room().level_serial() {
            self.preview = (self.room().level_serial(), Preview::default());
        }
    }

    /// Calls a method of the room with this frame's time.
    pub fn act(&mut self, action: impl FnOnce(&mut Room, Instant)) {
        action(&mut self.socket.room, self.now);
    }

    /// `None` on a guest.
    pub fn gamemaster(&mut self) -> Option<Gamemaster<'_>> {
        self.socket.room.gamemaster(self.now)
    }

    /// Runs `action` if this PC is the host.
    pub fn as_gamemaster(&mut self, action: impl FnOnce(&mut Gamemaster<'_>)) {
        if let Some(mut gamemaster) = self.gamemaster() {
            action(&mut gamemaster);
        }
    }

    /// Puts the room on the Internet under a new invite.
    pub fn invite(&mut self, cx: &Context) -> anyhow::Result<()> {
        let mut config = InternetConfig::of(&cx.prefs)?;
        config.relay = self.named_relay.clone().or(config.relay);
        self.socket.internet = config;
        self.socket.invite(self.now);
        Ok(())
    }

    pub fn set_port_open(&mut self, open: bool) {
        self.opener = open.then(|| PortOpener::start(self.socket.address().port()));
        self.forwarding = None;
    }

    /// Runs one frame. The party's buttons reach the round only while `is_steering`.
    pub fn update(&mut self, is_steering: bool, cx: &mut Context) {
        self.now = self.now.max(self.zero + cx.now);
        self.socket.receive(self.now);
        if !self.is_seated() && (self.room().is_host() || self.now >= self.sent_party.1 + PARTY_EVERY) {
            self.send_party(cx);
        }
        if let Some(game) = self.game() {
            self.update_service(game, cx);
            self.update_hosting(game, cx);
        }
        self.advance_round(is_steering, cx);
        self.socket.flush(self.now);
        while let Some(event) = self.socket.room.poll_event() {
            self.handle_event(event, cx);
        }
        self.announce_changes(cx);
        let needs_foreground = self.is_seated() || matches!(self.room().status(), RoomStatus::Over(_));
        self.foreground_serial += u32::from(needs_foreground && !self.needed_foreground);
        self.needed_foreground = needs_foreground;
    }

    /// Sends any change of players now, as it must be before a round starts.
    pub fn send_party(&mut self, cx: &Context) {
        let party = party(self.watching, cx);
        if party != self.sent_party.0 && !party.players.is_empty() && self.room().status() == RoomStatus::Joined {
            self.sent_party = (party.clone(), self.now);
            self.act(|room, now| room.set_party(now, party));
        }
    }

    fn update_service(&mut self, game: &'static dyn ActionGame, cx: &mut Context) {
        let Some(new_service) = games::named(game.name()).and_then(|entry| entry.hooks.room_service) else { return };
        let service = self.services.entry(game.name()).or_insert_with(|| cx.report(new_service(cx)));
        if let Some(service) = service
            && !self.socket.room.lobby().is_playing()
        {
            service.update(&mut self.socket.room, self.now);
        }
    }

    fn update_hosting(&mut self, game: &'static dyn ActionGame, cx: &mut Context) {
        if !self.room().is_host() {
            self.level_choice = None;
            self.opener = None;
            return;
        }
        let next_round = Some((game.name(), self.room().lobby().state.rounds_played));
        if !self.room().lobby().is_playing() && self.seeded_for != next_round {
            self.seeded_for = next_round;
            if let Ok(seed) = game.own_seed(cx.rng.bits(), &*cx.disk) {
                self.as_gamemaster(|gamemaster| gamemaster.set_next_seed(seed));
            }
        }
        let level_choice = self.level_choice.get_or_insert_with(|| LevelChoice::new(game, &cx.prefs));
        let updated = level_choice.update(&mut self.socket.room, self.now, cx);
        cx.report(updated);
    }

    /// The one place from which a window drives a room's round.
    fn advance_round(&mut self, is_steering: bool, cx: &mut Context) {
        let room = &mut self.socket.room;
        let new_round = room.frontend_round().filter(|round| !round.has_view());
        let standings = new_round.map(|round| room.lobby().state.director.points(&round.as_ref().start().player_ids()));
        let Some(round) = room.round_mut() else { return };
        if let Some(standings) = standings {
            round.open_view(&standings, cx);
        }
        round.advance(self.now, is_steering, cx);
    }

    fn handle_event(&mut self, event: RoomEvent, cx: &mut Context) {
        match event {
            RoomEvent::Chat(line) => {
                if line.speaker.is_some() {
                    cx.play(effects::MOVE);
                }
                self.chat_log.add(line, cx);
            }
            RoomEvent::Mismatch { replay } => self.chat_log.note(&save_mismatch(&*cx.disk, &replay), cx),
            RoomEvent::RoundOver(result) if result.counts() => self.round_ended(&result, cx),
            RoomEvent::Checkpoint(Checkpoint { game, seed, replay }) => {
                let saved = suspended::save(&*cx.disk, &game, seed, replay.as_deref());
                cx.report(saved);
            }
            RoomEvent::MatchOver { .. } => {
                if let Some(state) = super::cup::state_of(self.room()) {
                    let recorded = Trophies::record(&state, &*cx.disk);
                    self.trophy_note = cx.report(recorded).unwrap_or_default();
                }
            }
            RoomEvent::TookOver { .. } if self.socket.has_lapsed_invite() => {
                self.chat_log.note("For the invite to work again, choose Invite over the Internet.", cx);
            }
            RoomEvent::RoundOver(_) | RoomEvent::TookOver { .. } => {}
        }
    }

    fn round_ended(&mut self, result: &RoundResult, cx: &mut Context) {
        let game = self.game();
        let room = &self.socket.room;
        let had_seat = result.seats.iter().any(|seat| seat.id.member == room.me());
        if let Some(Some(service)) = game.and_then(|game| self.services.get_mut(game.name()))
            && let Some(replay) = room.round().and_then(|round| round.replay())
            && let Some(line) = service.round_ended(&replay, had_seat, cx)
        {
            self.chat_log.note(&line, cx);
        }
        for line in room.frontend_round().map(|round| round.save_records(cx)).unwrap_or_default() {
            self.chat_log.note(&line, cx);
        }
    }

    /// Tells of a new join request, of how far the room can be found, and of the router's answer.
    fn announce_changes(&mut self, cx: &mut Context) {
        let join_requests = self.room().join_requests().count();
        if join_requests > self.join_requests
            && let Some(name) = self.socket.room.join_requests().last().map(|request| request.name())
        {
            cx.play(effects::JOIN);
            self.chat_log.note(&format!("{name} is at the door."), cx);
        }
        self.join_requests = join_requests;
        if let (Some(invitation), Some(publication)) = (self.socket.room.invitation(), self.socket.publication())
            && let Some(announcement) = self.announcer.update(invitation.invite, publication)
        {
            self.chat_log.note(&announcement.publication.to_string(), cx);
        }
        let forwarding = self.opener.as_mut().map(PortOpener::state);
        if let Some(forwarding) = forwarding.filter(|&state| Some(state) != self.forwarding.as_ref()) {
            self.chat_log.note(&forwarding.to_string(), cx);
            self.forwarding = Some(forwarding.clone());
        }
    }
}
