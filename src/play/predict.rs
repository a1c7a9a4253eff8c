//! Running ahead of the confirmed state on guessed turns.

use super::RenderState;
use crate::sim::{Sim, Tick, Turn};

/// The state as it probably is some steps past the confirmed one. Its events are never played.
pub struct Prediction<S: Sim> {
    from: S,
    /// Steps that `from` has taken, countdown included.
    step: Tick,
    /// One step past `from`. While `from` is made anew, this holds its last guess.
    to: S,
    turn: Turn<S::Input>,
    discarded_events: Vec<S::Event>,
}

impl<S: Sim> Prediction<S> {
    pub fn new(confirmed: &S, step: Tick, seats: usize) -> Self {
        Self {
            from: confirmed.predict_copy(),
            step,
            to: confirmed.predict_copy(),
            turn: Turn::idle(seats),
            discarded_events: Vec::new(),
        }
    }

    pub fn state(&self) -> &S {
        &self.from
    }

    /// Goes on until `step` steps are taken. `predict` fills in each seat's input for a step.
    pub fn run_to(&mut self, step: Tick, predict: impl Fn(Tick, &mut [S::Input])) {
        while self.step < step {
            predict(self.step, &mut self.turn.inputs);
            self.from.step(&self.turn, &mut self.discarded_events);
            self.discarded_events.clear();
            self.step += 1;
        }
    }

    /// Starts again from `confirmed`, which has taken `step` steps, and comes back to where it was.
    /// Gives the old and the new guess at that step, unless `confirmed` is already past it.
    pub fn roll_back(
        &mut self,
        confirmed: &S,
        step: Tick,
        predict: impl Fn(Tick, &mut [S::Input]),
    ) -> Option<(&S, &S)> {
        std::mem::swap(&mut self.from, &mut self.to);
        confirmed.predict_into(&mut self.from);
        let reached = std::mem::replace(&mut self.step, step);
        self.run_to(reached, predict);
        (reached >= step).then_some((&self.to, &self.from))
    }

    /// Forecasts one step more, without taking it.
    pub fn peek(&mut self, predict: impl FnOnce(Tick, &mut [S::Input])) {
        predict(self.step, &mut self.turn.inputs);
        self.from.predict_into(&mut self.to);
        self.to.step(&self.turn, &mut self.discarded_events);
        self.discarded_events.clear();
    }

    pub fn render_state<'a>(&'a self, confirmed: &'a S, blend: f32) -> RenderState<'a, S> {
        RenderState { confirmed, from: &self.from, to: &self.to, blend }
    }
}
