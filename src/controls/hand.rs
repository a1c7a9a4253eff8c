//! What one player is holding, and keeping their taps until a step has seen them.

use super::Action;

/// More would feel like lag.
const MAX_WAITING_TAPS: u8 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ActionState {
    pub(super) held: [bool; Action::COUNT],
    /// From 0 to 1. A key gives only those two.
    pub(super) strengths: [f32; Action::COUNT],
    /// Presses so far, wrapping.
    pub(super) presses: [u8; Action::COUNT],
}

impl ActionState {
    pub fn holds(&self, action: Action) -> bool {
        self.held[action as usize]
    }

    /// -1, 0 or 1.
    pub fn axis(&self, less: Action, more: Action) -> i8 {
        i8::from(self.holds(more)) - i8::from(self.holds(less))
    }

    /// The push of the four directions, each part from -1 to 1, y downwards.
    pub fn stick(&self) -> (f32, f32) {
        (self.push(Action::Left, Action::Right), self.push(Action::Up, Action::Down))
    }

    /// As [`Hand::stick`], for the second stick.
    pub fn aim(&self) -> (f32, f32) {
        (self.push(Action::AimLeft, Action::AimRight), self.push(Action::AimUp, Action::AimDown))
    }

    fn push(&self, less: Action, more: Action) -> f32 {
        self.strengths[more as usize] - self.strengths[less as usize]
    }

    pub(super) fn joined(mut self, other: Self) -> Self {
        for index in 0..Action::COUNT {
            self.held[index] |= other.held[index];
            self.strengths[index] = self.strengths[index].max(other.strengths[index]);
            self.presses[index] = self.presses[index].wrapping_add(other.presses[index]);
        }
        self
    }
}

/// Shows every press to a step, with a release between two of them, however short they were.
#[derive(Clone, Copy, Debug, Default)]
pub struct InputLatch {
    latest: ActionState,
    waiting: [u8; Action::COUNT],
    shown: [bool; Action::COUNT],
}

impl InputLatch {
    /// Starts from `hand`, whose earlier presses are not owed.
    pub fn new(hand: ActionState) -> Self {
        Self { latest: hand, ..Self::default() }
    }

    pub fn update(&mut self, hand: ActionState) {
        for (index, waiting) in self.waiting.iter_mut().enumerate() {
            let fresh = hand.presses[index].wrapping_sub(self.latest.presses[index]);
            *waiting = waiting.saturating_add(fresh).min(MAX_WAITING_TAPS);
        }
        self.latest = hand;
    }

    /// The hand that the coming step is to see.
    pub fn actions(&self) -> ActionState {
        let mut hand = self.latest;
        for index in
            (0..Action::COUNT).filter(|&index| self.waiting[index] > 0 && self.latest.held[index] == self.shown[index])
        {
            hand.held[index] = !self.shown[index];
            hand.strengths[index] = f32::from(hand.held[index]);
        }
        hand
    }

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

    fn steps_after(taps: &mut InputLatch, presses: u8, held: bool) -> [bool; 5] {
        let mut hand = ActionState::default();
        (hand.presses[0], hand.held[0]) = (presses, held);
        taps.update(hand);
        [(); 5].map(|()| {
            let seen = taps.actions().holds(Action::Up);
            taps.stepped();
            seen
        })
    }

    #[test]
    fn two_taps_inside_one_step_reach_the_rules_as_two() {
        assert_eq!(steps_after(&mut InputLatch::default(), 2, false), [true, false, true, false, false]);
    }

    #[test]
    fn letting_go_and_pressing_again_inside_one_step_is_seen() {
        let taps = &mut InputLatch::default();
        assert_eq!(steps_after(taps, 1, true), [true; 5]);
        assert_eq!(steps_after(taps, 2, true), [false, true, true, true, true]);
    }
}
