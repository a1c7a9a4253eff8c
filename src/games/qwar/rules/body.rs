//! Things that drift across a field whose edges wrap.

use serde::{Deserialize, Serialize};

use crate::sim::{Angle, Fixed, Vec2};

/// In pixels of a 640x480 window, under the bar. Speeds are in these pixels a step.
pub const FIELD: Vec2 = Vec2::int(640, 448);

/// The position and velocity of something on the field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    pub at: Vec2,
    pub velocity: Vec2,
}

/// The shortest way from one place to another.
#[inline]
pub fn wrapped_delta(from: Vec2, to: Vec2) -> Vec2 {
    let short = |gap: Fixed, size: Fixed| wrapped(gap + size / 2, size) - size / 2;
    Vec2::new(short(to.x - from.x, FIELD.x), short(to.y - from.y, FIELD.y))
}

#[inline]
fn wrapped(along: Fixed, size: Fixed) -> Fixed {
    match along {
        _ if along < Fixed::ZERO => along + size,
        _ if along >= size => along - size,
        _ => along,
    }
}

impl Body {
    pub fn launched(at: Vec2, heading: Angle, speed: Fixed) -> Self {
        Self { at, velocity: heading.direction() * speed }
    }

    /// True if it went over an edge.
    pub fn drift(&mut self) -> bool {
        let moved = self.at + self.velocity;
        self.at = Vec2::new(wrapped(moved.x, FIELD.x), wrapped(moved.y, FIELD.y));
        self.at != moved
    }

    /// Pushes it, and takes `drag` thousandths off its speed.
    pub fn push(&mut self, force: Vec2, drag: i32) {
        self.velocity = (self.velocity + force) * Fixed::ratio(1000 - drag, 1000);
    }

    #[inline]
    pub fn is_within(&self, reach: i32, of: Vec2) -> bool {
        wrapped_delta(self.at, of).is_within(Fixed::int(reach))
    }

    /// The heading at which a shot of this speed from `from` would meet it, roughly.
    pub fn lead(&self, from: Vec2, speed: Fixed) -> Angle {
        let way = wrapped_delta(from, self.at);
        Angle::of(way + self.velocity * (way.length() / speed))
    }
}
