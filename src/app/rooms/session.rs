//! This window's stay in a room: the network, turned once a frame, and all that its screens share.

use std::cell::RefCell;
use std::net::SocketAddr;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::booth::{self, Booth};
use super::journal::Journal;
use super::mismatch::save_mismatch;
use super::scores::Scores;
use super::setter::Setter;
use crate::app::games::GameId;
use crate::net::{Gamemaster, Happening, Member, Party, Room, State, Status};
use crate::platform::network::{Forwarding, PortOpener, RoomSocket, addresses};
use crate::prefs::ALWAYS_READY;
use crate::sound::effects;
use crate::ui::Context;

/// A change of players is sent no more often than this, however fast a colour is turned.
const PARTY_EVERY: Duration = Duration::from_millis(1100);

pub type Shared = Rc<RefCell<Session>>;

pub struct Session {
    pub station: RoomSocket,
    /// Of this frame.
    pub now: Instant,
    /// When the context's clock read zero.
    zero: Instant,
    pub journal: Journal,
    /// Shows the game that the room is set to.
    pub booth: Option<Box<dyn Booth>>,
    /// On the host alone.
    pub setter: Option<Setter>,
    /// Where this PC can be reached on its own networks.
    pub addresses: Vec<SocketAddr>,
    pub opener: Option<PortOpener>,
    pub forwarding: Option<Forwarding>,
    pub watching: bool,
    /// What the host was last told, and when.
    party: (Party, Instant),
    knocks: usize,
    scores: Scores,
    /// How often the room had changed hands a frame ago, once this PC is in it.
    epoch_seen: Option<u32>,
    /// Goes up when the room needs the screen back from a page that covers it.
    pub summons: u32,
    was_needed: bool,
}

/// The people at this PC.
pub fn party(watching: bool, cx: &Context) -> Party {
    Party { players: cx.players(), watching, always_ready: cx.prefs.is_on(&ALWAYS_READY) }
}

impl Session {
    pub fn share(station: RoomSocket, watching: bool, cx: &Context) -> Shared {
        let now = Instant::now();
        Rc::new(RefCell::new(Self {
            addresses: addresses::own(station.address()),
            station,
            now,
            zero: now.checked_sub(cx.now).unwrap_or(now),
            journal: Journal::default(),
            booth: None,
            setter: None,
            opener: None,
            forwarding: None,
            watching,
            party: (party(watching, cx), now),
            knocks: 0,
            scores: Scores::default(),
            epoch_seen: None,
            summons: 0,
            was_needed: false,
        }))
    }

    pub fn room(&self) -> &Room {
        &self.station.room
    }

    pub fn me(&self) -> Option<&Member> {
        self.room().lobby().member(self.room().me())
    }

    pub fn game(&self) -> Option<GameId> {
        GameId::named(&self.room().lobby().offer.game)
    }

    pub fn is_seated(&self) -> bool {
        self.room().lobby().head.playing.contains(&self.room().me())
    }

    pub fn is_ready(&self) -> bool {
        self.me().is_some_and(|me| me.state() == State::Ready)
    }

    pub fn act(&mut self, act: impl FnOnce(&mut Room, Instant)) {
        act(&mut self.station.room, self.now);
    }

    /// Does nothing on a guest.
    pub fn rule<T>(&mut self, rule: impl FnOnce(&mut Gamemaster) -> T) -> Option<T> {
        self.station.room.gamemaster(self.now).map(|mut gamemaster| rule(&mut gamemaster))
    }

    pub fn set_port_open(&mut self, open: bool) {
        self.opener = open.then(|| PortOpener::start(self.station.address().port()));
        self.forwarding = None;
    }

    /// One frame. The party's buttons reach the round only while `steering`.
    pub fn turn(&mut self, steering: bool, cx: &mut Context) {
        self.now = self.now.max(self.zero + cx.now);
        self.station.receive(self.now);
        self.tell_party(cx);
        self.scores.update(&mut self.station.room, self.now, cx);
        self.mind_game(steering, cx);
        self.station.flush(self.now);
        self.take_news(cx);
        let is_needed = self.is_seated() || matches!(self.room().status(), Status::Over(_));
        self.summons += u32::from(is_needed && !self.was_needed);
        self.was_needed = is_needed;
    }

    /// Sends any change of players now, as it must be before a round starts.
    pub fn send_party(&mut self, cx: &Context) {
        let party = party(self.watching, cx);
        if party != self.party.0 && !party.players.is_empty() && self.room().status() == Status::In {
            self.party = (party.clone(), self.now);
            self.act(|room, now| room.set_party(now, party));
        }
    }

    fn tell_party(&mut self, cx: &Context) {
        if !self.is_seated() && (self.room().is_host() || self.now >= self.party.1 + PARTY_EVERY) {
            self.send_party(cx);
        }
    }

    fn mind_game(&mut self, steering: bool, cx: &mut Context) {
        let game = self.game();
        if self.booth.as_ref().map(|booth| booth.game()) != game {
            self.booth = game.map(booth::of);
        }
        if !self.room().is_host() {
            (self.setter, self.opener) = (None, None);
        } else if let Some(game) = game {
            self.setter.get_or_insert_with(|| Setter::keeping(game, cx)).update(&mut self.station.room, self.now, cx);
        }
        if let Some(booth) = &mut self.booth {
            booth.update(&mut self.station.room, self.now, steering, cx);
        }
    }

    fn take_news(&mut self, cx: &mut Context) {
        while let Some(happening) = self.station.room.next_happening() {
            match happening {
                Happening::Line(line) => {
                    if line.speaker.is_some() {
                        cx.play(effects::MOVE);
                    }
                    self.journal.add(line, cx);
                }
                Happening::Mismatch { replay } => self.journal.note(&save_mismatch(&*cx.disk, &replay), cx),
                Happening::RoundOver(result) if !result.counts() => {}
                Happening::RoundOver(result) => {
                    if let Some(line) = self.scores.round_ended(&self.station.room, &result, cx) {
                        self.journal.note(&line, cx);
                    }
                    if let Some(setter) = &mut self.setter {
                        setter.round_ended(&mut self.station.room, &result, self.now, cx);
                    }
                }
            }
        }
        let lobby = self.station.room.lobby();
        if self.me().is_some() && self.epoch_seen.replace(lobby.head.epoch).is_some_and(|seen| seen != lobby.head.epoch)
        {
            cx.notify(format_args!("{} is the gamemaster now.", lobby.name_of(lobby.head.host)));
        }
        let knocks = self.room().knocks().count();
        if knocks > std::mem::replace(&mut self.knocks, knocks)
            && let Some(name) = self.station.room.knocks().last().map(|knock| knock.name())
        {
            cx.play(effects::JOIN);
            self.journal.note(&format!("{name} is at the door."), cx);
        }
        let forwarding = self.opener.as_mut().map(PortOpener::state);
        if let Some(forwarding) = forwarding.filter(|&state| Some(state) != self.forwarding.as_ref()) {
            self.journal.note(&forwarding.to_string(), cx);
            self.forwarding = Some(forwarding.clone());
        }
    }
}
