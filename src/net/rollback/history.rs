//! Bringing a round to a later step: for a guest that joins or returns, a new host, or a suspended round.

use std::time::{Duration, Instant};

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};

use super::log::{ConfirmedTurn, TurnLog};
use super::message::History;
use super::{MAX_SAVED_BYTES, MAX_STEPS, Round, RoundPosition};
use crate::net::bytes::encode;
use crate::play::{Game, Playback, Replay};
use crate::sim::{SimError, Tick};

/// The most turns that a snapshot holds, which is 80 minutes of play. Beyond it the saved state is sent.
const MAX_REPLAYED_STEPS: Tick = 300_000;
const MAX_REPLAYED_BYTES: usize = 2 << 20;
/// How much of its log a guest offers to a new host.
const MAX_TAIL_BYTES: usize = 2000;
/// A new host takes at most this many turns on a guest's word.
pub const MAX_ADOPTED_STEPS: Tick = 120;

/// What [`History::State`] holds: the delta state, and the saved state of the rules.
#[derive(Serialize, Deserialize)]
struct SavedState<'a, I> {
    inputs: Vec<I>,
    known: Vec<I>,
    absent: u32,
    state: &'a [u8],
}

impl<G: Game> Round<G> {
    pub(super) fn position(&self) -> RoundPosition {
        let first = self.log.start_of_tail(MAX_TAIL_BYTES);
        RoundPosition {
            key: self.start.key(),
            step: self.log.steps(),
            log_hash: (!self.is_desynced).then(|| self.log.hash()),
            tail: (first, self.log.since(first, MAX_TAIL_BYTES).to_vec()),
        }
    }

    /// What a guest needs who stands at `position`, or who has nothing yet.
    pub(super) fn history(&self, position: Option<&RoundPosition>) -> History {
        let on_this_path = position.filter(|at| at.log_hash.is_some() && at.log_hash == self.log.hash_at(at.step));
        let first_step = on_this_path.map_or(0, |at| at.step);
        if first_step < self.log.first_step() || self.log.steps() - first_step > MAX_REPLAYED_STEPS {
            return self.saved_state();
        }
        let turns = self.log.since(first_step, usize::MAX);
        if turns.len() > MAX_REPLAYED_BYTES {
            return self.saved_state();
        }
        History::Turns { first_step, deflated: compress_to_vec(turns, 2) }
    }

    pub(super) fn saved_state(&self) -> History {
        let plain = encode(&SavedState {
            inputs: self.delta.turn.inputs.clone(),
            known: self.delta.known.clone(),
            absent: self.delta.absent,
            state: &self.confirmed.save(),
        });
        History::State { step: self.log.steps(), log_hash: self.log.hash(), deflated: compress_to_vec(&plain, 1) }
    }

    /// Brings the round to the step that a host's history ends at. The history is not trusted.
    pub(super) fn load(&mut self, now: Instant, history: History) -> Result<(), SimError> {
        match history {
            History::Turns { first_step, deflated } => {
                let turns = decompress_to_vec_with_limit(&deflated, MAX_REPLAYED_BYTES)
                    .map_err(|_| SimError("its turns are damaged".into()))?;
                if first_step == 0 && self.log.steps() > 0 {
                    *self = Self::at_start(now, &self.stage, self.me, self.start.clone())?;
                    self.has_jumped = true;
                }
                if first_step != self.log.steps() {
                    return Err(SimError("its turns do not follow on from this PC's".into()));
                }
                self.play_all(ConfirmedTurn::read_all(&turns).take(MAX_REPLAYED_STEPS as usize));
            }
            History::State { step, log_hash, deflated } => {
                let saved = decompress_to_vec_with_limit(&deflated, MAX_SAVED_BYTES).unwrap_or_default();
                let SavedState::<G::Input> { inputs, known, absent, state } = postcard::from_bytes(&saved)?;
                self.confirmed = G::load(&self.setup, state)?;
                self.delta.known = known;
                self.delta.absent = absent;
                for (held, input) in self.delta.turn.inputs.iter_mut().zip(inputs) {
                    *held = input;
                }
                self.log = TurnLog::starting_at(step.min(MAX_STEPS), log_hash);
                self.recorder = None;
                self.is_desynced = false;
                self.summary = None;
            }
        }
        if self.confirmed.step_time() < Duration::from_millis(1) {
            return Err(SimError("the round is too fast to follow".into()));
        }
        Ok(())
    }

    /// Plays the turns that a guest had from the old host and this PC had not. Returns whether there were any.
    pub(super) fn play_tail(&mut self, position: &RoundPosition) -> bool {
        let (first, tail) = &position.tail;
        let steps = self.log.steps();
        let (Some(known), Some(count @ 1..=MAX_ADOPTED_STEPS)) =
            (steps.checked_sub(*first), position.step.checked_sub(steps))
        else {
            return false;
        };
        let turns: Vec<ConfirmedTurn<G::Input>> =
            ConfirmedTurn::read_all(tail).skip(known as usize).take(count as usize).collect();
        let mut trial = TurnLog::starting_at(steps, self.log.hash());
        for turn in &turns {
            trial.push(turn);
        }
        let follows_on = position.log_hash == Some(trial.hash());
        if follows_on {
            self.play_all(turns.into_iter());
        }
        follows_on
    }

    /// Plays every turn of a suspended round.
    pub(super) fn play_replay(&mut self, replay: &Replay<G>) -> Result<(), SimError> {
        if replay.setup.players.len() != self.start.seats.len() {
            return Err(SimError("the saved round has other seats".into()));
        }
        let mut playback = Playback::<G, _>::start(replay)?;
        while !playback.is_over() {
            let turn = playback.turn();
            let inputs = turn.inputs.iter().enumerate();
            let changes = inputs.filter_map(|(seat, &input)| self.delta.change(seat, input)).collect();
            self.play(ConfirmedTurn { changes, commands: turn.commands.clone(), check: None });
            playback.step()?;
        }
        if self.confirmed.checksum() != playback.sim().checksum() {
            return Err(SimError("the saved round was played on another level, or by other rules".into()));
        }
        Ok(())
    }

    fn play_all(&mut self, turns: impl Iterator<Item = ConfirmedTurn<G::Input>>) {
        for turn in turns {
            if self.is_too_long() {
                return;
            }
            self.play(turn);
        }
    }
}
