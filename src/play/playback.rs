//! Running a replay: forwards, checked against its checksums, and by seeking.

use std::borrow::Borrow;
use std::time::Duration;

use super::replay::Change;
use super::{RenderState, Replay, StepClock};
use crate::sim::{Sim, SimError, Tick, Turn};

/// Seeking keeps at most this many saved states, evenly spaced.
const MAX_KEYFRAMES: Tick = 32;
const MIN_STEPS_BETWEEN_KEYFRAMES: Tick = 1200;

/// A replay that is being played. `R` is the replay or a reference to it.
pub struct Playback<S: Sim, R = Replay<S>> {
    replay: R,
    sim: S,
    predicted: S,
    cursor: Cursor<S::Input>,
    events: Vec<S::Event>,
    clock: StepClock,
    keyframes: Vec<(Cursor<S::Input>, Vec<u8>)>,
}

/// How far the log has been read.
#[derive(Clone)]
struct Cursor<I> {
    step: Tick,
    /// The turn for that step.
    turn: Turn<I>,
    changes_read: usize,
    last_change: Tick,
}

impl<I: Copy + Default> Cursor<I> {
    fn first(seats: usize, changes: &[(Tick, Change<I>)]) -> Self {
        let mut cursor = Self { step: 0, turn: Turn::idle(seats), changes_read: 0, last_change: 0 };
        cursor.read_turn(changes);
        cursor
    }

    fn read_turn(&mut self, changes: &[(Tick, Change<I>)]) {
        self.turn.commands.clear();
        while let Some(&(gap, change)) = changes.get(self.changes_read)
            && gap == self.step - self.last_change
        {
            self.changes_read += 1;
            self.last_change = self.step;
            match change {
                Change::Command(command) => self.turn.commands.push(command),
                Change::Input(seat, input) => {
                    if let Some(held) = self.turn.inputs.get_mut(usize::from(seat)) {
                        *held = input;
                    }
                }
            }
        }
    }
}

impl<S: Sim, R: Borrow<Replay<S>>> Playback<S, R> {
    pub fn start(replay: R) -> Result<Self, SimError> {
        let Replay { setup, log, .. } = replay.borrow();
        let sim = S::start(setup)?;
        Ok(Self {
            cursor: Cursor::first(setup.players.len(), &log.changes),
            predicted: sim.predict_copy(),
            sim,
            replay,
            events: Vec::new(),
            clock: StepClock::default(),
            keyframes: Vec::new(),
        })
    }

    pub fn replay(&self) -> &Replay<S> {
        self.replay.borrow()
    }

    pub fn sim(&self) -> &S {
        &self.sim
    }

    /// The turn of the coming step.
    pub fn turn(&self) -> &Turn<S::Input> {
        &self.cursor.turn
    }

    /// Steps taken, countdown included.
    pub fn position(&self) -> Tick {
        self.cursor.step
    }

    pub fn is_over(&self) -> bool {
        self.cursor.step >= self.replay().steps()
    }

    /// Takes every step that `passed` holds, and tells `on_step` of each.
    pub fn advance(&mut self, passed: Duration, mut on_step: impl FnMut(&S, &[S::Event])) -> Result<(), SimError> {
        self.clock.add(passed);
        while !self.is_over() && self.clock.take(self.sim.step_time()) {
            self.step()?;
            on_step(&self.sim, &self.events);
        }
        self.look_ahead();
        Ok(())
    }

    pub fn seek(&mut self, step: Tick) -> Result<(), SimError> {
        let replay = self.replay.borrow();
        let step = step.min(replay.steps());
        let spacing = (replay.steps() / MAX_KEYFRAMES).max(MIN_STEPS_BETWEEN_KEYFRAMES);
        match self.keyframes.iter().rfind(|(cursor, _)| cursor.step <= step) {
            Some((cursor, saved)) if step < self.cursor.step || cursor.step > self.cursor.step => {
                self.sim = S::load(&replay.setup, saved)?;
                self.cursor = cursor.clone();
            }
            None if step < self.cursor.step => {
                self.sim = S::start(&replay.setup)?;
                self.cursor = Cursor::first(replay.setup.players.len(), &replay.log.changes);
            }
            _ => {}
        }
        while self.cursor.step < step {
            self.step()?;
            if self.cursor.step >= self.keyframes.last().map_or(0, |(cursor, _)| cursor.step) + spacing {
                self.keyframes.push((self.cursor.clone(), self.sim.save()));
            }
        }
        self.clock = StepClock::default();
        self.predicted = self.sim.predict_copy();
        Ok(())
    }

    pub fn render_state(&self) -> RenderState<'_, S> {
        let blend = self.clock.blend(self.sim.step_time());
        RenderState { confirmed: &self.sim, from: &self.sim, to: &self.predicted, blend }
    }

    /// Plays to the end at full speed, and gives the last state if it is the one recorded.
    pub fn run_to_end(mut self) -> Result<S, SimError> {
        while !self.is_over() {
            self.step()?;
        }
        self.replay().check_result(&self.sim)?;
        Ok(self.sim)
    }

    /// Takes one step, whatever the time.
    pub fn step(&mut self) -> Result<(), SimError> {
        let log = &self.replay.borrow().log;
        self.events.clear();
        self.sim.step(&self.cursor.turn, &mut self.events);
        self.cursor.step += 1;
        self.cursor.read_turn(&log.changes);
        self.replay().check_step(self.cursor.step, &self.sim)
    }

    fn look_ahead(&mut self) {
        self.sim.predict_into(&mut self.predicted);
        if !self.is_over() {
            self.events.clear();
            self.predicted.step(&self.cursor.turn, &mut self.events);
        }
    }
}
