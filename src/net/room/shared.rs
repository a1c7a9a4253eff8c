//! The part of a room that host and guest both have, and that outlives a change of host.

use std::collections::{BTreeMap, VecDeque};
use std::time::Instant;

use super::message::Contact;
use super::{Happening, Line, Lobby, MemberId, RoundResult};
use crate::net::transport::Transport;
use crate::net::{AnyRound, Table, Text};

const MAX_HAPPENINGS: usize = 256;

pub struct Shared {
    /// Each with its sender.
    pub asides: VecDeque<(MemberId, Vec<u8>)>,
    pub link: Transport,
    pub me: MemberId,
    pub lobby: Lobby,
    pub contacts: BTreeMap<MemberId, Contact>,
    pub pings: Vec<(MemberId, u16)>,
    pub secret: [u8; 32],
    /// `None` until the level has come.
    pub table: Option<Box<dyn Table>>,
    /// The one before, while this PC lacks the present one. It can take over with that.
    pub spare_table: Option<Box<dyn Table>>,
    /// The round under way, or the last one.
    pub round: Option<Box<dyn AnyRound>>,
    pub happenings: VecDeque<Happening>,
    /// Counts the tables and rounds so far, so that a screen can tell a new one.
    pub tables: u64,
    pub rounds: u64,
    /// The last round whose result, and whose mismatch, was told.
    told_result: Option<(u32, u64)>,
    told_mismatch: Option<(u32, u64)>,
}

impl Shared {
    pub fn new(link: Transport) -> Self {
        Self {
            asides: VecDeque::new(),
            link,
            me: MemberId::default(),
            lobby: Lobby::default(),
            contacts: BTreeMap::new(),
            pings: Vec::new(),
            secret: [0; 32],
            table: None,
            spare_table: None,
            round: None,
            happenings: VecDeque::new(),
            tables: 0,
            rounds: 0,
            told_result: None,
            told_mismatch: None,
        }
    }

    pub fn set_table(&mut self, table: Option<Box<dyn Table>>) {
        let earlier = std::mem::replace(&mut self.table, table).or(self.spare_table.take());
        self.spare_table = earlier.filter(|_| self.table.is_none());
        self.tables += 1;
    }

    pub fn set_round(&mut self, round: Option<Box<dyn AnyRound>>) {
        (self.round, self.rounds) = (round, self.rounds + 1);
    }

    /// Its last turns may have come along with whatever ends it, so they are played first.
    pub fn put_round_away(&mut self, now: Instant) {
        if let Some(round) = &mut self.round {
            round.keep_going(now);
            self.tell_result();
            self.set_round(None);
        }
    }

    pub fn tell(&mut self, happening: Happening) {
        if self.happenings.len() == MAX_HAPPENINGS {
            self.happenings.pop_front();
        }
        self.happenings.push_back(happening);
    }

    /// A line for this PC's log alone.
    pub fn note(&mut self, text: &str) {
        self.tell(Happening::Line(Line { speaker: None, text: Text::new(text) }));
    }

    /// Tells of the round's result, the first time that it has one.
    pub fn tell_result(&mut self) -> Option<RoundResult> {
        let round = self.round.as_ref().filter(|round| self.told_result != Some(round.start().key()))?;
        let result = RoundResult {
            summary: round.summary()?.clone(),
            number: round.start().round.saturating_add(1),
            chairs: round.start().chairs.clone(),
        };
        self.told_result = Some(round.start().key());
        self.tell(Happening::RoundOver(result.clone()));
        Some(result)
    }

    /// Tells of a mismatch, the first time in a round.
    pub fn tell_mismatch(&mut self) {
        let Some(round) = &self.round else { return };
        let key = round.start().key();
        if self.told_mismatch.replace(key) != Some(key)
            && let Some(replay) = round.replay()
        {
            self.tell(Happening::Mismatch { replay });
        }
    }
}
