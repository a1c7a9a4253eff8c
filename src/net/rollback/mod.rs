//! A round played in a room, with rollback. The host confirms one turn a step, and every PC plays the same
//! turns. Each shows its own players a prediction, some steps further on.

mod client;
mod clock;
mod dyn_round;
mod history;
mod host;
mod log;
mod message;
mod pacer;
mod pending;

use std::time::{Duration, Instant};

use super::MemberId;
use crate::play::predict::Prediction;
use crate::play::{Game, InputSource, Recorder, RenderState, Replay, Stage, Summary};
use crate::sim::{Seat, Setup, SimCommand, SimError, Tick};
use client::ClientRound;
use clock::InputClock;
pub(super) use clock::input_lead;
pub use dyn_round::{DynRound, Standing};
pub(super) use history::MAX_ADOPTED_STEPS;
use host::HostRound;
use log::{ConfirmedTurn, DeltaState, TurnLog};
pub use message::{JoinSnapshot, RoundKey, RoundPosition, RoundStart, SeatAssignment};
use pending::PendingInputs;

/// The limit on a snapshot's saved state, unpacked.
pub(super) const MAX_SAVED_BYTES: usize = 16 << 20;
/// No honest round is longer: its replay would be full.
const MAX_STEPS: Tick = 1 << 20;
/// No honest round has a longer log, for the same reason.
const MAX_LOG_BYTES: usize = 64 << 20;
const STEPS_BETWEEN_CHECKS: Tick = 30;
/// A host waits this long for some guest to have the last turn, before it takes the result as final.
const DELIVERY_WAIT: Duration = Duration::from_secs(1);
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
        /// The replay of a suspended round, from whose end this one goes on.
        resumed: Option<Vec<u8>>,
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
    log: TurnLog,
    delta: DeltaState<G::Input>,
    events: Vec<G::Event>,
    /// `None` if the round was loaded from a saved state.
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
    /// Whether a checkpoint has been passed since [`DynRound::take_checkpoint`].
    has_new_checkpoint: bool,
    summary: Option<Summary>,
}

impl<G: Game> Round<G> {
    pub fn new(now: Instant, stage: &Stage<G>, role: RoundRole) -> Result<Self, SimError> {
        match role {
            RoundRole::Client { me, snapshot } => {
                let mut round = Self::at_start(now, stage, me, snapshot.start.clone())?;
                round.resync(now, snapshot)?;
                Ok(round)
            }
            RoundRole::Host { me, start, bots, resumed } => {
                let mut round = Self::at_start(now, stage, me, start)?;
                if let Some(replay) = resumed {
                    round.play_replay(&Replay::from_bytes(&replay)?)?;
                }
                round.become_host(now, &bots);
                Ok(round)
            }
        }
    }

    /// The round before its first step, with no host to follow yet.
    fn at_start(now: Instant, stage: &Stage<G>, me: MemberId, start: RoundStart) -> Result<Self, SimError> {
        let players = start.seats.iter().map(|seat| seat.info.clone()).collect();
        let setup = stage.setup(players, start.seed, start.round_of_match);
        let confirmed = G::start(&setup)?;
        Ok(Self {
            side: Side::Client(ClientRound::new(now, None, 0)),
            pending: PendingInputs::new(&setup, start.seats_of(me), 0),
            clock: InputClock::new(now, 0, confirmed.step_time()),
            prediction: Prediction::new(&confirmed, 0, start.seats.len()),
            recorder: Some(Recorder::new(setup.clone())),
            delta: DeltaState::new(start.seats.len()),
            log: TurnLog::default(),
            stage: stage.clone(),
            start,
            setup,
            me,
            confirmed,
            events: Vec::new(),
            is_prediction_stale: false,
            has_jumped: false,
            is_desynced: false,
            has_new_checkpoint: false,
            summary: None,
        })
    }

    /// Takes up another side at the confirmed step.
    fn change_side(&mut self, now: Instant, side: Side<G>) {
        self.side = side;
        self.restart_prediction(now);
    }

    /// Drops all that was sampled and predicted beyond the confirmed step.
    fn restart_prediction(&mut self, now: Instant) {
        let step = self.log.steps();
        self.pending = PendingInputs::new(&self.setup, self.start.seats_of(self.me), step);
        self.prediction = Prediction::new(&self.confirmed, step, self.start.seats.len());
        self.is_prediction_stale = false;
        self.has_jumped |= step > 0;
        let was_paused = self.clock.paused;
        self.clock = InputClock::new(now, step, self.confirmed.step_time());
        self.clock.paused = was_paused;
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
        self.clock.advance(now, self.log.steps());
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
        self.prediction.roll_back(&self.confirmed, self.log.steps(), |step, inputs| pending.predict(held, step, inputs))
    }

    /// Plays every turn that is due. Returns whether one of them was not as predicted.
    fn confirm(&mut self, observer: &mut impl RoundObserver<G>) -> bool {
        let mut mispredicted = false;
        while let Some(turn) = self.next_turn() {
            let mut predicted = self.delta.turn.inputs.clone();
            self.pending.predict(&self.delta.turn.inputs, self.log.steps(), &mut predicted);
            self.play(turn);
            mispredicted |= predicted != self.delta.turn.inputs || !self.delta.turn.commands.is_empty();
            observer.stepped(&self.confirmed, &self.events);
        }
        if self.summary.is_none() && self.is_result_final() {
            self.summary = Some(Summary::of(&self.confirmed));
        }
        self.clock.keep_up_with(self.log.steps());
        self.pending.confirm_until(self.log.steps());
        mispredicted
    }

    /// Whether the round is over in a way that all will agree on.
    ///
    /// A host that is cut off must not announce an ending that its guests will never see, since they go on from
    /// an earlier step under another host. So it first waits for one of them to have the last turn.
    fn is_result_final(&mut self) -> bool {
        match &self.side {
            Side::Client(client) => {
                let Some(checksum) = client.final_checksum else { return false };
                self.is_desynced |= checksum != self.confirmed.checksum();
                !self.is_desynced
            }
            Side::Host(host) => {
                let steps = self.log.steps();
                let has_waited = host.time >= f64::from(steps) + self.clock.steps_in(DELIVERY_WAIT);
                let is_alone = !host.has_clients() && !self.clock.paused;
                self.confirmed.outcome().is_some() && (host.has_delivered(steps) || has_waited || is_alone)
            }
        }
    }

    fn next_turn(&mut self) -> Option<ConfirmedTurn<G::Input>> {
        let step = self.log.steps();
        if self.summary.is_some() || self.is_too_long() {
            return None;
        }
        match &mut self.side {
            Side::Client(client) => client.waiting.pop_front(),
            Side::Host(host) if f64::from(step + 1) <= host.time && self.confirmed.outcome().is_none() => {
                if step + 1 == MAX_STEPS || self.recorder.as_ref().is_some_and(Recorder::is_nearly_full) {
                    host.command(SimCommand::End);
                }
                Some(host.confirm_turn(&self.confirmed, &self.delta, step))
            }
            Side::Host(_) => None,
        }
    }

    fn is_too_long(&self) -> bool {
        self.log.steps() >= MAX_STEPS || self.log.byte_len() > MAX_LOG_BYTES
    }

    /// Takes one confirmed step, and logs it.
    fn play(&mut self, mut turn: ConfirmedTurn<G::Input>) {
        self.delta.apply(&turn);
        self.events.clear();
        self.confirmed.step(&self.delta.turn, &mut self.events);
        if let Some(recorder) = &mut self.recorder {
            recorder.record(&self.delta.turn, &self.confirmed);
        }
        if (self.log.steps() + 1).is_multiple_of(STEPS_BETWEEN_CHECKS) {
            // A turn that this PC has made has no check yet.
            let check = self.confirmed.checksum() as u32;
            self.is_desynced |= *turn.check.get_or_insert(check) != check;
        }
        self.log.push(&turn);
        self.is_prediction_stale = true;
        self.has_new_checkpoint |= self.confirmed.is_at_checkpoint();
    }
}
