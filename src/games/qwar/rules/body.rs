//! The field of a fight, and things that drift across it.

use serde::{Deserialize, Serialize};

use crate::sim::{Angle, Fixed, Vec2};

/// How close to a wall a body's centre can come.
const WALL_MARGIN: i32 = 10;

/// The position and velocity of something on the field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    pub at: Vec2,
    pub velocity: Vec2,
}

impl Body {
    pub fn launched(at: Vec2, heading: Angle, speed: Fixed) -> Self {
        Self { at, velocity: heading.direction() * speed }
    }

    pub fn still(at: Vec2) -> Self {
        Self { at, velocity: Vec2::ZERO }
    }

    /// Pushes it, and takes `drag` thousandths off its speed.
    #[inline]
    pub fn push(&mut self, force: Vec2, drag: i32) {
        self.velocity = (self.velocity + force) * Fixed::ratio(1000 - drag, 1000);
    }
}

/// `way`, made `length` long.
pub(super) fn with_length(way: Vec2, length: Fixed) -> Vec2 {
    way * (length / way.length().max(Fixed::ONE))
}

/// The size of the field and what its edges do. Distances are in its pixels, and speeds in those a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub size: Vec2,
    /// Whether what leaves by one edge comes in by the other. If not, the edges are walls.
    pub wraps: bool,
}

impl Field {
    /// What a 640x480 window has under its bar.
    pub const CLASSIC: Self = Self { size: Vec2::int(640, 448), wraps: true };
    /// The shape of what a 16:9 window has under its bar.
    pub const FRONTIER: Self = Self { size: Vec2::int(800, 410), wraps: false };

    pub fn width(self) -> i32 {
        self.size.x.floor()
    }

    pub fn height(self) -> i32 {
        self.size.y.floor()
    }

    pub fn centre(self) -> Vec2 {
        self.size / 2
    }

    /// The shortest way from one place to another.
    #[inline]
    pub fn delta(self, from: Vec2, to: Vec2) -> Vec2 {
        if !self.wraps {
            return to - from;
        }
        let short = |gap: Fixed, size: Fixed| wrapped(gap + size / 2, size) - size / 2;
        Vec2::new(short(to.x - from.x, self.size.x), short(to.y - from.y, self.size.y))
    }

    pub fn distance(self, from: Vec2, to: Vec2) -> i32 {
        self.delta(from, to).length().floor()
    }

    /// Whether two places are less than `reach` apart.
    #[inline]
    pub fn is_near(self, from: Vec2, to: Vec2, reach: i32) -> bool {
        let (gap, reach) = (self.delta(from, to), Fixed::int(reach));
        gap.x.abs() < reach && gap.is_within(reach)
    }

    /// The nearest place to `at` that is at least `margin` inside the edges.
    #[inline]
    pub fn inside(self, at: Vec2, margin: i32) -> Vec2 {
        let margin = Fixed::int(margin);
        Vec2::new(at.x.min(self.size.x - margin).max(margin), at.y.min(self.size.y - margin).max(margin))
    }

    /// Moves a body for one step. True if it went over an edge, or was stopped by a wall.
    #[inline]
    pub fn drift(self, body: &mut Body) -> bool {
        let moved = body.at + body.velocity;
        if self.wraps {
            body.at = Vec2::new(wrapped(moved.x, self.size.x), wrapped(moved.y, self.size.y));
            return body.at != moved;
        }
        body.at = self.inside(moved, WALL_MARGIN);
        if body.at.x != moved.x {
            body.velocity.x = Fixed::ZERO;
        }
        if body.at.y != moved.y {
            body.velocity.y = Fixed::ZERO;
        }
        body.at != moved
    }

    /// The heading at which a shot of this speed from `from` would meet `target`, roughly.
    pub fn lead(self, from: Vec2, target: Body, speed: Fixed) -> Angle {
        let way = self.delta(from, target.at);
        Angle::of(way + target.velocity * (way.length() / speed))
    }
}

#[inline]
fn wrapped(along: Fixed, size: Fixed) -> Fixed {
    match along {
        _ if along < Fixed::ZERO => along + size,
        _ if along >= size => along - size,
        _ => along,
    }
}

/// Whether `offset` is within `half_width` of a line of this `length` from the origin along `heading`.
pub(super) fn is_on_ray(offset: Vec2, heading: Angle, length: i32, half_width: i32) -> bool {
    let along = heading.direction();
    (Fixed::ZERO..Fixed::int(length)).contains(&offset.dot(along))
        && offset.dot(along.rightward()).abs() < Fixed::int(half_width)
}
