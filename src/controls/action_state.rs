//! What one player is holding, and keeping their taps until a step has seen them.

use super::{Action, Pointing};

/// More would feel like lag.
const MAX_WAITING_TAPS: u8 = 2;

/// The actions that one player is holding, and how often each has been pressed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ActionState {
    pub(super) held: [bool; Action::COUNT],
    /// From 0 to 1. A key gives only those two.
    pub(super) strengths: [f32; Action::COUNT],
    /// Presses so far, wrapping.
    pub(super) presses: [u8; Action::COUNT],
    /// For the player who has the mouse, while it is in use.
    pub pointing: Option<Pointing>,
}

impl ActionState {
    pub fn holds(&self, action: Action) -> bool {
        self.held[action as usize]
    }

    /// Returns -1, 0 or 1, by which of two opposite actions is held.
    pub(crate) fn axis(&self, less: Action, more: Action) -> i8 {
        i8::from(self.holds(more)) - i8::from(self.holds(less))
    }

    /// The push of the four directions, each part from -1 to 1, y downwards.
    pub fn stick(&self) -> (f32, f32) {
        (self.push(Action::Left, Action::Right), self.push(Action::Up, Action::Down))
    }

    /// As [`ActionState::stick`], for the second stick.
    pub(crate) fn aim(&self) -> (f32, f32) {
        (self.push(Action::AimLeft, Action::AimRight), self.push(Action::AimUp, Action::AimDown))
    }

    fn push(&self, less: Action, more: Action) -> f32 {
        self.strengths[more as usize] - self.strengths[less as usize]
    }

    pub(super) fn merged(mut self, other: Self) -> Self {
        for index in 0..Action::COUNT {
            self.held[index] |= other.held[index];
            self.strengths[index] = self.strengths[index].max(other.strengths[index]);
            self.presses[index] = self.presses[index].wrapping_add(other.presses[index]);
        }
        self.pointing = self.pointing.or(other.pointing);
        self
    }
}

/// A buffer between frames and steps. It shows every press to a step, with a release between two of them, however short
/// they were.
#[derive(Clone, Copy, Debug, Default)]
pub struct InputLatch {
    latest: ActionState,
    waiting: [u8; Action::COUNT],
    shown: [bool; Action::COUNT],
}

impl InputLatch {
    /// Starts from `actions`, whose earlier presses are not owed.
    pub fn new(actions: ActionState) -> Self {
        Self { latest: actions, ..Self::default() }
    }

    pub fn update(&mut self, actions: ActionState) {
        for (index, waiting) in self.waiting.iter_mut().enumerate() {
            let fresh = actions.presses[index].wrapping_sub(self.latest.presses[index]);
            *waiting = waiting.saturating_add(fresh).min(MAX_WAITING_TAPS);
        }
        self.latest = actions;
    }

    /// Returns the actions that the coming step is to see.
    pub(crate) fn actions(&self) -> ActionState {
        let mut actions = self.latest;
        for index in
            (0..Action::COUNT).filter(|&index| self.waiting[index] > 0 && self.latest.held[index] == self.shown[index])
        {
            actions.held[index] = !self.shown[index];
            actions.strengths[index] = f32::from(actions.held[index]);
        }
        actions
    }

    /// Notes that a step has seen [`InputLatch::actions`].
    pub fn stepped(&mut self) {
        self.shown = self.actions().held;
        for (waiting, shown) in self.waiting.iter_mut().zip(self.shown) {
            *waiting = waiting.saturating_sub(shown.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps_after(latch: &mut InputLatch, presses: u8, held: bool) -> [bool; 5] {
        let mut actions = ActionState::default();
        (actions.presses[0], actions.held[0]) = (presses, held);
        latch.update(actions);
        [(); 5].map(|()| {
            let seen = latch.actions().holds(Action::Up);
            latch.stepped();
            seen
        })
    }

    #[test]
    fn two_taps_inside_one_step_reach_the_rules_as_two() {
        assert_eq!(steps_after(&mut InputLatch::default(), 2, false), [true, false, true, false, false]);
    }

    #[test]
    fn letting_go_and_pressing_again_inside_one_step_is_seen() {
        let latch = &mut InputLatch::default();
        assert_eq!(steps_after(latch, 1, true), [true; 5]);
        assert_eq!(steps_after(latch, 2, true), [false, true, true, true, true]);
    }
}
