//! A worm's path, a segment for each step. Cells and pixels are both made from it.

use serde::{Deserialize, Serialize};

use crate::maze_image::GridPoint;
use crate::sim::{Angle, Fixed, Vec2, cell_of};

/// The part of a trail that a worm lays in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Segment {
    pub heading: Angle,
    /// In tenths of a pixel.
    pub length: u16,
    /// 0 in a gap.
    pub radius: u8,
    /// Whether the border was open.
    pub wraps: bool,
}

impl Segment {
    pub fn shift(self) -> Vec2 {
        self.heading.direction() * i32::from(self.length) / 10
    }

    pub fn end(self, from: Vec2, size: GridPoint) -> Vec2 {
        if self.wraps { wrapped(from + self.shift(), size) } else { from + self.shift() }
    }

    /// The middles of discs that cover the segment with no scallop deeper than a quarter of a pixel,
    /// each with the length gone so far. So nothing is jumped at any speed.
    pub fn stops(self, from: Vec2, radius: i32) -> impl Iterator<Item = (GridPoint, u16)> {
        let (shift, length) = (self.shift(), i32::from(self.length));
        let count = (length - 1) / (10 * (2 * radius).max(1).isqrt()) + 1;
        (1..=count).map(move |stop| (cell_of(from + shift * stop / count), (length * stop / count) as u16))
    }
}

pub fn wrapped(at: Vec2, [width, height]: GridPoint) -> Vec2 {
    let round = |along: Fixed, side: i32| Fixed(along.0.rem_euclid(Fixed::int(side).0));
    Vec2::new(round(at.x, width), round(at.y, height))
}

/// The path since the round began or the arena was last wiped.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trail {
    pub origin: Vec2,
    pub segments: Vec<Segment>,
}

/// A place along a trail.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    pub at: Vec2,
    /// How many segments lie behind it.
    pub passed: usize,
}

impl Trail {
    pub fn start(&self) -> Cursor {
        Cursor { at: self.origin, passed: 0 }
    }
}

impl Cursor {
    /// Moves over the next segment, and gives it with where it began.
    pub fn advance(&mut self, trail: &Trail, size: GridPoint) -> Option<(Vec2, Segment)> {
        let (from, segment) = (self.at, *trail.segments.get(self.passed)?);
        *self = Self { at: segment.end(from, size), passed: self.passed + 1 };
        Some((from, segment))
    }
}
