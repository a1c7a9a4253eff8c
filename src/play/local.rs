//! A round played on this machine by people and bots, recorded as it goes.

use std::time::Duration;

use super::{Game, Playback, Recorder, RenderState, Replay, Stage, StepClock};
use crate::sim::{Bot, Seat, Setup, Sim, SimCommand, SimError, Turn};

/// A source of inputs for the seats of the people at this PC.
pub trait InputSource<S: Sim> {
    /// What `seat` would give if a step were taken now.
    fn input(&self, seat: Seat) -> S::Input;
    /// A step has used those inputs, so the taps in them are spent.
    fn stepped(&mut self);
}

/// Nobody: a round of bots.
impl<S: Sim> InputSource<S> for () {
    fn input(&self, _: Seat) -> S::Input {
        S::Input::default()
    }

    fn stepped(&mut self) {}
}

/// A round on one PC: the rules, its bots, its clock and its recorder.
pub struct LocalRound<G: Game> {
    sim: G,
    prediction: G,
    bots: Vec<Option<G::Bot>>,
    /// The coming turn. Bots choose as soon as the last is over, so that the prediction of them is exact.
    turn: Turn<G::Input>,
    events: Vec<G::Event>,
    clock: StepClock,
    recorder: Recorder<G>,
    is_over: bool,
}

impl<G: Game> LocalRound<G> {
    pub fn start(setup: Setup<G>) -> Result<Self, SimError> {
        let sim = G::start(&setup)?;
        let seats = setup.players.iter().enumerate();
        let mut round = Self {
            prediction: sim.predict_copy(),
            sim,
            bots: seats.map(|(seat, player)| player.bot.map(|skill| G::Bot::new(&setup, seat, skill))).collect(),
            turn: Turn::idle(setup.players.len()),
            events: Vec::with_capacity(64),
            clock: StepClock::default(),
            recorder: Recorder::new(setup),
            is_over: false,
        };
        round.sample_bots();
        Ok(round)
    }

    /// Goes on from where a replay stops.
    pub fn resume(replay: &Replay<G>) -> Result<Self, SimError> {
        let mut round = Self::start(replay.setup.clone())?;
        let mut playback = Playback::<G, _>::start(replay)?;
        while !playback.is_over() {
            round.turn.clone_from(playback.turn());
            playback.step()?;
            round.recorder.record(&round.turn, playback.sim());
        }
        round.sim = playback.run_to_end()?;
        round.prediction = round.sim.predict_copy();
        round.is_over = round.sim.outcome().is_some();
        round.turn = Turn::idle(replay.setup.players.len());
        round.sample_bots();
        Ok(round)
    }

    pub fn sim(&self) -> &G {
        &self.sim
    }

    pub fn setup(&self) -> &Setup<G> {
        self.recorder.setup()
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Logs a command with the coming step.
    pub fn command(&mut self, command: SimCommand) {
        self.turn.commands.push(command);
    }

    /// Takes every step that `passed` holds, and tells `on_step` of each.
    pub fn advance(
        &mut self,
        passed: Duration,
        source: &mut impl InputSource<G>,
        mut on_step: impl FnMut(&G, &[G::Event]),
    ) {
        self.clock.add(passed);
        while !self.is_over && self.clock.take(self.sim.step_time()) {
            self.step(source);
            on_step(&self.sim, &self.events);
        }
        self.sample_inputs(source);
        self.sim.predict_into(&mut self.prediction);
        self.events.clear();
        self.prediction.step(&self.turn, &mut self.events);
    }

    /// Plays to the end at full speed, with nobody in the people's seats.
    pub fn run_to_end(&mut self) {
        self.run_until(|_| false);
    }

    /// As [`LocalRound::run_to_end`], but stops at the first state that `stops` accepts.
    pub fn run_until(&mut self, stops: impl Fn(&G) -> bool) {
        while !self.is_over && !stops(&self.sim) {
            self.step(&mut ());
        }
        self.sim.predict_into(&mut self.prediction);
    }

    pub fn render_state(&self) -> RenderState<'_, G> {
        let blend = self.clock.blend(self.sim.step_time());
        RenderState { confirmed: &self.sim, from: &self.sim, to: &self.prediction, blend }
    }

    pub fn replay(&self, stage: &Stage<G>) -> Replay<G> {
        self.recorder.replay(&self.sim, stage)
    }

    fn step(&mut self, source: &mut impl InputSource<G>) {
        self.sample_inputs(source);
        if self.recorder.is_nearly_full() {
            self.command(SimCommand::End);
        }
        self.events.clear();
        self.sim.step(&self.turn, &mut self.events);
        self.recorder.record(&self.turn, &self.sim);
        self.turn.commands.clear();
        self.is_over = self.sim.outcome().is_some();
        source.stepped();
        self.sample_bots();
    }

    fn sample_inputs(&mut self, source: &impl InputSource<G>) {
        for seat in (0..self.bots.len()).filter(|&seat| self.bots[seat].is_none()) {
            self.turn.inputs[seat] = source.input(seat);
        }
    }

    fn sample_bots(&mut self) {
        for (input, bot) in self.turn.inputs.iter_mut().zip(&mut self.bots) {
            if let Some(bot) = bot {
                *input = bot.input(&self.sim);
            }
        }
    }
}
