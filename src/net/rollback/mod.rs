//! A round played in a room, with rollback. The host confirms one turn a step, and every PC plays the same
//! turns. Each shows its own players a prediction, some steps further on.

mod client;
mod clock;
mod dyn_round;
mod host;
mod log;
mod message;
mod pacer;
mod pending;

use std::time::{Duration, Instant};

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::MemberId;
use super::bytes::encode;
use crate::play::predict::Prediction;
use crate::play::{Game, InputSource, Recorder, RenderState, Replay, Stage, Summary};
use crate::sim::{Seat, Setup, SimCommand, SimError, Tick, Turn};
use client::ClientRound;
use clock::InputClock;
pub(super) use clock::input_lead;
pub use dyn_round::DynRound;
use host::HostRound;
use log::{ConfirmedTurn, DeltaState};
pub use message::{JoinSnapshot, RoundStart, SeatAssignment};
use pending::PendingInputs;

/// The limit on a snapshot's saved state, unpacked.
pub(super) const MAX_SAVED_BYTES: usize = 16 << 20;
/// No honest round is longer: its replay would be full.
const MAX_STEPS: Tick = 1 << 24;
/// If the host itself stalls for longer than this, the round stalls with it and does not rush afterwards.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);

/// A listener to a round's progress, such as a view.
pub trait RoundObserver<G: Game> {
    /// A confirmed step has led to `sim`. No other events are ever played.
    fn stepped(&mut self, _sim: &G, _events: &[G::Event]) {}
    /// A prediction was wrong. Both states are of the same step, so their difference can be smoothed over.
    fn corrected(&mut self, _old: &G, _new: &G) {}
    /// The round has been loaded from a snapshot, and stands at `sim`.
    fn jumped(&mut self, _sim: &G) {}
}

impl<G: Game> RoundObserver<G> for () {}

/// The part that this PC takes in a new round.
pub enum RoundRole {
    /// It confirms the turns, and plays the seats of the members `bots`.
    Host {
        me: MemberId,
        start: RoundStart,
        bots: Vec<MemberId>,
    },
    Client {
        me: MemberId,
        snapshot: JoinSnapshot,
    },
}

enum Side<G: Game> {
    Host(HostRound<G>),
    Client(ClientRound<G::Input>),
}

/// One PC's copy of a room's round: the confirmed state, and the prediction that runs ahead of it.
pub struct Round<G: Game> {
    start: RoundStart,
    stage: Stage<G>,
    setup: Setup<G>,
    me: MemberId,
    side: Side<G>,
    confirmed: G,
    /// Confirmed steps, countdown included.
    step: Tick,
    delta: DeltaState<G::Input>,
    events: Vec<G::Event>,
    /// `None` for a guest that came in after the start.
    recorder: Option<Recorder<G>>,
    pending: PendingInputs<G>,
    clock: InputClock,
    prediction: Prediction<G>,
    /// Whether `confirmed` has stepped since the prediction was made.
    is_prediction_stale: bool,
    /// Whether the observer has yet to be told that the round was loaded from a snapshot.
    has_jumped: bool,
    /// Whether this guest's state differs from the host's.
    is_desynced: bool,
    summary: Option<Summary>,
}

impl<G: Game> Round<G> {
    pub fn new(now: Instant, stage: &Stage<G>, role: RoundRole) -> Result<Self, SimError> {
        match role {
            RoundRole::Client { me, snapshot } => Self::join(now, stage, me, snapshot),
            RoundRole::Host { me, start, bots } => {
                let mut round = Self::join(now, stage, me, JoinSnapshot { start, epoch: 0, step: 0, saved: None })?;
                round.side = Side::Host(HostRound::new(&round.setup, &round.start, &bots));
                Ok(round)
            }
        }
    }

    fn join(now: Instant, stage: &Stage<G>, me: MemberId, snapshot: JoinSnapshot) -> Result<Self, SimError> {
        let JoinSnapshot { start, epoch, step, saved } = snapshot;
        let players = start.seats.iter().map(|seat| seat.info.clone()).collect();
        let setup = stage.setup(players, start.seed, start.round_of_match);
        let mut delta = DeltaState { turn: Turn::idle(setup.seats()?), known: Vec::new() };
        let confirmed = match &saved {
            None => G::start(&setup)?,
            Some(saved) => {
                let saved = decompress_to_vec_with_limit(saved, MAX_SAVED_BYTES).unwrap_or_default();
                let (inputs, known, state): (Vec<G::Input>, Vec<G::Input>, &[u8]) = postcard::from_bytes(&saved)?;
                delta.known = known;
                for (held, input) in delta.turn.inputs.iter_mut().zip(inputs) {
                    *held = input;
                }
                G::load(&setup, state)?
            }
        };
        if step > MAX_STEPS || confirmed.step_time() < Duration::from_millis(1) {
            return Err(SimError("the round is too long or too fast to follow".into()));
        }
        Ok(Self {
            side: Side::Client(ClientRound::new(now, epoch, step)),
            pending: PendingInputs::new(&setup, start.seats_of(me), step),
            clock: InputClock::new(now, step, confirmed.step_time()),
            prediction: Prediction::new(&confirmed, step, start.seats.len()),
            recorder: saved.is_none().then(|| Recorder::new(setup.clone())),
            stage: stage.clone(),
            start,
            setup,
            me,
            confirmed,
            step,
            delta,
            events: Vec::new(),
            is_prediction_stale: false,
            has_jumped: saved.is_some(),
            is_desynced: false,
            summary: None,
        })
    }

    fn snapshot(&self, epoch: u8) -> JoinSnapshot {
        let save = || compress_to_vec(&encode(&(&self.delta.turn.inputs, &self.delta.known, self.confirmed.save())), 1);
        JoinSnapshot { start: self.start.clone(), epoch, step: self.step, saved: (self.step > 0).then(save) }
    }

    pub fn stage(&self) -> &Stage<G> {
        &self.stage
    }

    pub fn setup(&self) -> &Setup<G> {
        &self.setup
    }

    pub fn confirmed(&self) -> &G {
        &self.confirmed
    }

    /// The seats of the players at this PC.
    pub fn local_seats(&self) -> Vec<Seat> {
        self.start.seats_of(self.me).collect()
    }

    /// The round so far, if this PC saw it from the start.
    pub fn recording(&self) -> Option<Replay<G>> {
        Some(self.recorder.as_ref()?.replay(&self.confirmed, &self.stage))
    }

    /// What to draw, as of the last [`Round::advance`].
    pub fn render_state(&self) -> RenderState<'_, G> {
        self.prediction.render_state(&self.confirmed, self.clock.blend())
    }

    /// Samples the local inputs, plays the turns that are confirmed, and predicts the rest.
    ///
    /// The program calls this, or [`DynRound::advance_headless`], once a frame: after the room has handled
    /// what arrived, and before it is flushed. Nothing else moves a round on.
    pub fn advance(&mut self, now: Instant, source: &mut impl InputSource<G>, observer: &mut impl RoundObserver<G>) {
        if std::mem::take(&mut self.has_jumped) {
            observer.jumped(&self.confirmed);
        }
        self.sample_inputs(now, source);
        let mispredicted = self.confirm(observer);
        if let Some((old, new)) = self.roll_back()
            && mispredicted
        {
            observer.corrected(old, new);
        }
        self.predict_sampled_steps();
        let (pending, held) = (&self.pending, &self.delta.turn.inputs);
        self.prediction.peek(|step, inputs| {
            pending.predict(held, step, inputs);
            pending.peek(source, inputs);
        });
    }

    fn sample_inputs(&mut self, now: Instant, source: &mut impl InputSource<G>) {
        if let Side::Host(host) = &mut self.side {
            host.time += self.clock.elapsed_steps(now).min(self.clock.steps_in(MAX_CATCH_UP));
            // A hair ahead even when alone, so that the host's input is in before its step is confirmed.
            let lead = if self.pending.has_seats() { host.input_lead } else { Duration::ZERO };
            self.clock.aim_at(now, host.time + 0.001, lead);
        }
        self.clock.advance(now, self.step);
        while self.pending.next_step < self.clock.step() && self.summary.is_none() {
            if self.pending.has_bot() {
                self.roll_back();
                self.predict_sampled_steps();
            }
            self.pending.sample(self.prediction.state(), source, |change| match &mut self.side {
                Side::Host(host) => host.queue(self.me, change),
                Side::Client(client) => client.send(change),
            });
        }
    }

    fn predict_sampled_steps(&mut self) {
        let (pending, held) = (&self.pending, &self.delta.turn.inputs);
        self.prediction.run_to(pending.next_step, |step, inputs| pending.predict(held, step, inputs));
    }

    /// Predicts again from the confirmed state, if that has moved. Returns the old and the new prediction.
    fn roll_back(&mut self) -> Option<(&G, &G)> {
        if !self.is_prediction_stale {
            return None;
        }
        self.is_prediction_stale = false;
        let (pending, held) = (&self.pending, &self.delta.turn.inputs);
        self.prediction.roll_back(&self.confirmed, self.step, |step, inputs| pending.predict(held, step, inputs))
    }

    /// Plays every turn that is due. Returns whether one of them was not as predicted.
    fn confirm(&mut self, observer: &mut impl RoundObserver<G>) -> bool {
        let mut mispredicted = false;
        while let Some(turn) = self.next_turn() {
            let mut predicted = self.delta.turn.inputs.clone();
            self.pending.predict(&self.delta.turn.inputs, self.step, &mut predicted);
            self.delta.apply(&turn);
            mispredicted |= predicted != self.delta.turn.inputs || !turn.commands.is_empty();
            self.play(turn);
            observer.stepped(&self.confirmed, &self.events);
        }
        if let Side::Client(ClientRound { final_checksum: Some(checksum), .. }) = self.side
            && self.summary.is_none()
        {
            self.is_desynced |= checksum != self.confirmed.checksum();
            self.summary = (!self.is_desynced).then(|| Summary::of(&self.confirmed));
        }
        self.clock.keep_up_with(self.step);
        self.pending.confirm_until(self.step);
        mispredicted
    }

    fn next_turn(&mut self) -> Option<ConfirmedTurn<G::Input>> {
        if self.summary.is_some() || self.step >= MAX_STEPS {
            return None;
        }
        match &mut self.side {
            Side::Client(client) => client.waiting.pop_front(),
            Side::Host(host) if f64::from(self.step + 1) <= host.time => {
                if self.recorder.as_ref().is_some_and(Recorder::is_nearly_full) {
                    host.command(SimCommand::End);
                }
                Some(host.confirm_turn(&self.confirmed, &self.delta))
            }
            Side::Host(_) => None,
        }
    }

    fn play(&mut self, turn: ConfirmedTurn<G::Input>) {
        self.events.clear();
        self.confirmed.step(&self.delta.turn, &mut self.events);
        self.step += 1;
        self.is_prediction_stale = true;
        if let Some(recorder) = &mut self.recorder {
            recorder.record(&self.delta.turn, &self.confirmed);
        }
        match &mut self.side {
            Side::Client(_) => {
                self.is_desynced |= turn.check.is_some_and(|check| check != self.confirmed.checksum() as u32);
            }
            Side::Host(host) => {
                host.log(turn, &self.confirmed);
                self.summary = self.confirmed.outcome().map(|_| Summary::of(&self.confirmed));
            }
        }
    }
}
