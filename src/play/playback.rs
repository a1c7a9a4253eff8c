//! Running a replay: forwards, checked against its checksums, and by seeking.

use std::borrow::Borrow;
use std::time::Duration;

use super::replay::{Change, STEPS_BETWEEN_CHECKSUMS};
use super::{RenderState, Replay, StepClock, Summary};
use crate::sim::{Sim, SimError, Tick, Turn};

/// Seeking keeps at most this many saved states, evenly spaced.
const MAX_BOOKMARKS: Tick = 32;
const FEWEST_STEPS_BETWEEN_BOOKMARKS: Tick = 1200;

/// `R` is the replay or a reference to it.
pub struct Playback<S: Sim, R = Replay<S>> {
    replay: R,
    sim: S,
    forecast: S,
    place: Place<S::Input>,
    events: Vec<S::Event>,
    clock: StepClock,
    bookmarks: Vec<(Place<S::Input>, Vec<u8>)>,
}

/// How far the log has been read.
#[derive(Clone)]
struct Place<I> {
    step: Tick,
    /// The turn for that step.
    turn: Turn<I>,
    changes_read: usize,
    last_change: Tick,
}

impl<I: Copy + Default> Place<I> {
    fn first(seats: usize, changes: &[(Tick, Change<I>)]) -> Self {
        let mut place = Self { step: 0, turn: Turn::idle(seats), changes_read: 0, last_change: 0 };
        place.read_turn(changes);
        place
    }

    fn read_turn(&mut self, changes: &[(Tick, Change<I>)]) {
        self.turn.commands.clear();
        while let Some(&(gap, change)) = changes.get(self.changes_read)
            && gap == self.step - self.last_change
        {
            (self.changes_read, self.last_change) = (self.changes_read + 1, self.step);
            match change {
                Change::Order(order) => self.turn.commands.push(order),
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
            place: Place::first(setup.players.len(), &log.changes),
            forecast: sim.predict_copy(),
            sim,
            replay,
            events: Vec::new(),
            clock: StepClock::default(),
            bookmarks: Vec::new(),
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
        &self.place.turn
    }

    /// Steps taken, countdown included.
    pub fn position(&self) -> Tick {
        self.place.step
    }

    pub fn is_over(&self) -> bool {
        self.place.step >= self.replay().steps()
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
        let spacing = (replay.steps() / MAX_BOOKMARKS).max(FEWEST_STEPS_BETWEEN_BOOKMARKS);
        match self.bookmarks.iter().rfind(|(place, _)| place.step <= step) {
            Some((place, saved)) if step < self.place.step || place.step > self.place.step => {
                (self.sim, self.place) = (S::load(&replay.setup, saved)?, place.clone());
            }
            None if step < self.place.step => {
                self.sim = S::start(&replay.setup)?;
                self.place = Place::first(replay.setup.players.len(), &replay.log.changes);
            }
            _ => {}
        }
        while self.place.step < step {
            self.step()?;
            if self.place.step >= self.bookmarks.last().map_or(0, |(place, _)| place.step) + spacing {
                self.bookmarks.push((self.place.clone(), self.sim.save()));
            }
        }
        self.clock = StepClock::default();
        self.forecast = self.sim.predict_copy();
        Ok(())
    }

    pub fn render_state(&self) -> RenderState<'_, S> {
        let blend = self.clock.blend(self.sim.step_time());
        RenderState { confirmed: &self.sim, from: &self.sim, to: &self.forecast, blend }
    }

    /// Plays to the end at full speed, and gives the last state if it is the one recorded.
    pub fn run_to_end(mut self) -> Result<S, SimError> {
        while !self.is_over() {
            self.step()?;
        }
        if Summary::of(&self.sim) != self.replay().summary {
            return Err(SimError("the recorded result is not what the inputs give".into()));
        }
        Ok(self.sim)
    }

    /// One step, whatever the time.
    pub fn step(&mut self) -> Result<(), SimError> {
        let log = &self.replay.borrow().log;
        self.events.clear();
        self.sim.step(&self.place.turn, &mut self.events);
        self.place.step += 1;
        self.place.read_turn(&log.changes);
        let step = self.place.step;
        if step.is_multiple_of(STEPS_BETWEEN_CHECKSUMS)
            && log.checksums.get((step / STEPS_BETWEEN_CHECKSUMS) as usize - 1) != Some(&self.sim.checksum())
        {
            return Err(SimError(format!("by step {step} the inputs no longer give what was recorded")));
        }
        Ok(())
    }

    fn look_ahead(&mut self) {
        self.sim.predict_into(&mut self.forecast);
        if !self.is_over() {
            self.events.clear();
            self.forecast.step(&self.place.turn, &mut self.events);
        }
    }
}
