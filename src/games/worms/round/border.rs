//! The border: whether it wraps, and how far it has closed in.

use std::time::Duration;

use super::{Event, Worms};
use crate::maze_image::GridPoint;
use crate::sim::Tick;

/// Players are told this long before the border closes in.
const WARNING_MILLIS: i32 = 2000;

impl Worms {
    pub fn wraps(&self) -> bool {
        self.can_wrap_at(self.state.tick) && (self.tuning.wrap || self.state.open_for > 0)
    }

    /// A loop has no inside where the border wraps, so in a land grab it never does.
    pub fn can_wrap_at(&self, tick: Tick) -> bool {
        !self.tuning.is_land_grab() && !self.is_closing_at(tick)
    }

    /// How long a pickup will keep the border open.
    pub fn open_for(&self) -> Duration {
        self.tuning.step_time() * self.state.open_for.into()
    }

    pub fn is_closing_at(&self, tick: Tick) -> bool {
        self.closing.is_some_and(|closing| tick > closing)
    }

    /// The pixels that the border has taken at a step: from the left and the right, and from the top and the bottom.
    pub fn border_inset(&self, tick: Tick) -> GridPoint {
        let Some(gone) = self.closing.and_then(|closing| tick.checked_sub(closing)) else { return [0, 0] };
        let steps = self.tuning.steps_in(self.tuning.closing_millis);
        self.size.map(|side| side / 2 * gone.min(steps) as i32 / steps as i32)
    }

    /// Whether the closing border has reached a disc at a step.
    pub fn is_shut_out(&self, middle: GridPoint, radius: i32, tick: Tick) -> bool {
        let is_out = |inset: GridPoint| {
            (0..2).any(|axis| {
                middle[axis] - radius < inset[axis] || middle[axis] + radius >= self.size[axis] - inset[axis]
            })
        };
        self.is_closing_at(tick) && is_out(self.border_inset(tick))
    }

    pub(super) fn warn_of_border(&self, events: &mut Vec<Event>) {
        let warning = |closing: Tick| closing.saturating_sub(self.tuning.steps_in(WARNING_MILLIS)).max(1);
        if self.closing.map(warning) == Some(self.state.tick) {
            events.push(Event::BorderClosing);
        }
    }
}
