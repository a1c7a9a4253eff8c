//! The mouse as a player's device, in a view that says what the pointer means.

use std::cell::Cell;

use super::{Action, ActionState};
use crate::gfx::Point;

/// What the pointer means where it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pointing {
    /// This direction from the player, of length 1. The left button is Go, and the right one is Brake.
    Aim(f32, f32),
    /// The choice with this index. The left button is Go.
    Choice(u8),
}

/// The pointer and its buttons.
#[derive(Default)]
pub struct Mouse {
    /// In units of the interface.
    at: Point,
    /// Whether it has been used since a key or a pad last gave Go.
    in_use: bool,
    /// As the last frame's view gave it.
    pointing: Cell<Option<Pointing>>,
    buttons: ActionState,
}

impl Mouse {
    /// Where it points, unless its player has gone back to keys or a pad.
    pub fn place(&self) -> Option<Point> {
        self.in_use.then_some(self.at)
    }

    /// Says what the pointer means. A view calls it in each frame that it draws; elsewhere the mouse works menus.
    pub fn point(&self, pointing: Option<Pointing>) {
        self.pointing.set(pointing);
    }

    pub(super) fn is_pointing(&self) -> bool {
        self.in_use && self.pointing.get().is_some()
    }

    pub(super) fn is_aiming(&self) -> bool {
        self.in_use && matches!(self.pointing.get(), Some(Pointing::Aim(..)))
    }

    pub(super) fn use_at(&mut self, at: Point) {
        self.at = at;
        self.in_use = true;
    }

    pub(super) fn put_aside(&mut self) {
        self.in_use = false;
    }

    /// Counts a press, which reaches the rules as a tap.
    pub(super) fn tap(&mut self, action: Action) {
        let presses = &mut self.buttons.presses[action as usize];
        *presses = presses.wrapping_add(1);
    }

    pub(super) fn hold_go(&mut self, is_held: bool) {
        self.buttons.held[Action::Go as usize] = is_held;
    }

    pub(super) fn actions(&self) -> ActionState {
        ActionState { pointing: self.pointing.get().filter(|_| self.in_use), ..self.buttons }
    }
}
