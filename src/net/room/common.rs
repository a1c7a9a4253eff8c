//! The part of a room that host and guest both have, and that outlives a change of host.

use std::collections::{BTreeMap, VecDeque};

use super::message::Contact;
use super::{ChatLine, Checkpoint, DeviceSecret, InternetView, Lobby, MemberId, RoomEvent, RoundResult};
use crate::net::rollback::RoundKey;
use crate::net::transport::Transport;
use crate::net::{DynRound, Frontend, Text};

const MAX_EVENTS: usize = 256;
/// 740 kbit/s, which with the bursts that it allows stays within 800 in any second.
const UPLOAD_BYTES_A_SECOND: u32 = 92_500;

/// The state of a room that does not depend on this PC's role in it.
pub struct Common<F: Frontend> {
    pub transport: Transport,
    pub device_secret: DeviceSecret,
    pub me: MemberId,
    pub lobby: Lobby,
    pub contacts: BTreeMap<MemberId, Contact>,
    /// Each guest's round trip to the host, in milliseconds.
    pub pings: Vec<(MemberId, u16)>,
    pub internet: InternetView,
    /// Signs the ballots of an election.
    pub secret: [u8; 32],
    /// `None` until the level has arrived.
    pub level: Option<Box<F::Level>>,
    /// The one before, while this PC lacks the present one. It can take over with that.
    pub previous_level: Option<Box<F::Level>>,
    /// Counts the changes of level, so that a screen can tell a new one.
    pub level_serial: u64,
    pub round: RoundSlot<F>,
    pub events: VecDeque<RoomEvent>,
    /// Messages for the program, each with its sender.
    pub app_messages: VecDeque<(MemberId, Vec<u8>)>,
    /// The keys of the last rounds for which each of these events was emitted.
    emitted_result: Option<RoundKey>,
    emitted_mismatch: Option<RoundKey>,
    /// The number of the round that has just been emitted, until it is known whether it ended a match.
    unjudged_round: Option<u32>,
}

/// The round under way, or the last one, in the program's own type.
pub struct RoundSlot<F: Frontend>(pub Option<Box<F::Round>>);

impl<F: Frontend> RoundSlot<F> {
    pub fn get(&self) -> Option<&(dyn DynRound + 'static)> {
        self.0.as_deref().map(AsRef::as_ref)
    }

    pub fn get_mut(&mut self) -> Option<&mut (dyn DynRound + 'static)> {
        self.0.as_deref_mut().map(AsMut::as_mut)
    }
}

impl<F: Frontend> Common<F> {
    pub fn new(mut transport: Transport, device_secret: DeviceSecret) -> Self {
        transport.limit_upload(UPLOAD_BYTES_A_SECOND);
        Self {
            transport,
            device_secret,
            me: MemberId::default(),
            lobby: Lobby::default(),
            contacts: BTreeMap::new(),
            pings: Vec::new(),
            internet: InternetView::default(),
            secret: [0; 32],
            level: None,
            previous_level: None,
            level_serial: 0,
            round: RoundSlot(None),
            events: VecDeque::new(),
            app_messages: VecDeque::new(),
            emitted_result: None,
            emitted_mismatch: None,
            unjudged_round: None,
        }
    }

    pub fn set_level(&mut self, level: Option<Box<F::Level>>) {
        let earlier = std::mem::replace(&mut self.level, level).or(self.previous_level.take());
        self.previous_level = earlier.filter(|_| self.level.is_none());
        self.level_serial += 1;
    }

    /// Drops the round. Its last turns may have arrived along with whatever ends it, so they are played first.
    pub fn finish_round(&mut self) {
        if let Some(round) = self.round.get_mut() {
            round.drain();
            self.emit_progress();
            self.emit_match_end();
            self.round.0 = None;
        }
    }

    pub fn emit(&mut self, event: RoomEvent) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    /// Adds a line to this PC's log alone.
    pub fn note(&mut self, text: &str) {
        self.emit(RoomEvent::Chat(ChatLine { speaker: None, text: Text::new(text) }));
    }

    /// The round's result, once it has one.
    pub fn result(&self) -> Option<RoundResult> {
        let round = self.round.get()?;
        Some(RoundResult {
            summary: round.summary()?.clone(),
            number: round.start().round.saturating_add(1),
            level: Text::new(round.title()),
            seats: round.start().seats.clone(),
        })
    }

    /// Emits a checkpoint that the round has passed, and its result the first time that it has one.
    pub fn emit_progress(&mut self) {
        let Some(round) = self.round.get_mut() else { return };
        let key = round.start().key();
        let is_involved = self.me == self.lobby.state.host || round.start().has_seat(self.me);
        let keeps_copy = is_involved && round.is_cooperative();
        if keeps_copy && let Some(replay) = round.take_checkpoint() {
            self.emit_checkpoint(key, Some(replay));
        }
        if self.emitted_result != Some(key)
            && let Some(result) = self.result()
        {
            self.emitted_result = Some(key);
            self.unjudged_round = Some(result.number);
            if keeps_copy && result.summary.finished() {
                self.emit_checkpoint(key, None);
            }
            self.emit(RoomEvent::RoundOver(result));
        }
    }

    fn emit_checkpoint(&mut self, (_, seed): RoundKey, replay: Option<Vec<u8>>) {
        if let Some(round) = self.round.get() {
            self.emit(RoomEvent::Checkpoint(Checkpoint { game: Text::new(round.game()), seed, replay }));
        }
    }

    /// Emits the end of a match, once the lobby shows that the round last emitted has ended one.
    pub fn emit_match_end(&mut self) {
        let state = &self.lobby.state;
        if self.unjudged_round.take_if(|round| state.rounds_played >= *round).is_some() && state.director.is_over() {
            self.emit(RoomEvent::MatchOver { winner: self.lobby.leaders() });
        }
    }

    /// Emits a mismatch, the first time in a round.
    pub fn emit_mismatch(&mut self) {
        let Some(round) = self.round.get() else { return };
        let key = round.start().key();
        if self.emitted_mismatch.replace(key) != Some(key)
            && let Some(replay) = round.replay()
        {
            self.emit(RoomEvent::Mismatch { replay });
        }
    }
}
