//! Fitting fixed steps to real time, and naming the instant between two of them.

use std::time::Duration;

/// What a view draws: `blend` of the way from one step to the next.
///
/// `to` is a forecast on the inputs held now, so a press shows at once however long a step is.
pub struct RenderState<'a, S> {
    /// The latest state that is certain. Deaths, wins and scores come from here.
    pub confirmed: &'a S,
    /// `confirmed` itself, except in a room, where it is predicted.
    pub from: &'a S,
    pub to: &'a S,
    pub blend: f32,
}

/// Time that has passed and has not been stepped yet.
#[derive(Clone, Copy, Debug, Default)]
pub struct StepClock {
    owed: Duration,
}

impl StepClock {
    pub fn add(&mut self, passed: Duration) {
        self.owed += passed;
    }

    /// Takes one step's time if that much is owed.
    pub fn take(&mut self, step: Duration) -> bool {
        self.owed.checked_sub(step).map(|rest| self.owed = rest).is_some()
    }

    pub fn blend(&self, step: Duration) -> f32 {
        self.owed.div_duration_f32(step).min(1.0)
    }
}
