//! Obstacles: walls that stand still, and movers, whose place follows from the step alone.
//!
//! They are declared in thousandths of the arena's width and height, with radii in thousandths of its shorter side,
//! and then fitted to an arena's pixels.

use crate::maze_image::GridPoint;
use crate::sim::{Angle, Tick, Vec2, cell_of};

/// The share of its period, in percent, for which a [`Motion::Blink`] is solid. That is the period's end.
const SOLID_PERCENT: i64 = 40;
/// A blinking mover gives warning for this many steps.
const WARNING_STEPS: Tick = 60;

/// A line with round ends, which is a disc if they meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capsule {
    pub from: Vec2,
    pub to: Vec2,
    pub radius: i32,
}

impl Capsule {
    pub const fn disc(at: GridPoint, radius: i32) -> Self {
        Self::bar(at, at, radius)
    }

    pub const fn bar(from: GridPoint, to: GridPoint, radius: i32) -> Self {
        Self { from: Vec2::int(from[0], from[1]), to: Vec2::int(to[0], to[1]), radius }
    }

    fn fitted(self, size: GridPoint) -> Self {
        Self::bar(fit(cell_of(self.from), size), fit(cell_of(self.to), size), fit_length(self.radius, size))
    }

    /// Whether a disc of radius `margin` at `point` touches it.
    pub fn touches(self, point: GridPoint, margin: i32) -> bool {
        let from = cell_of(self.from);
        let [[x, y], [along_x, along_y]] =
            [point, cell_of(self.to)].map(|end| [0, 1].map(|axis| i64::from(end[axis] - from[axis])));
        let length = (along_x * along_x + along_y * along_y).max(1);
        let gone = (x * along_x + y * along_y).clamp(0, length);
        (x - along_x * gone / length).pow(2) + (y - along_y * gone / length).pow(2)
            <= i64::from(self.radius + margin).pow(2)
    }

    /// The corners of the box round it.
    fn bounds(self) -> [GridPoint; 2] {
        let (from, to) = (cell_of(self.from), cell_of(self.to));
        [
            [0, 1].map(|axis| from[axis].min(to[axis]) - self.radius),
            [0, 1].map(|axis| from[axis].max(to[axis]) + self.radius),
        ]
    }
}

fn fit(point: GridPoint, size: GridPoint) -> GridPoint {
    [0, 1].map(|axis| point[axis] * size[axis] / 1000)
}

fn fit_length(length: i32, [width, height]: GridPoint) -> i32 {
    (length * width.min(height) / 1000).max(2)
}

/// An obstacle that stands still.
#[derive(Clone, Copy, Debug)]
pub enum Wall {
    Round(Capsule),
    /// A box, by its corners.
    Block([GridPoint; 2]),
}

impl Wall {
    pub fn fitted(self, size: GridPoint) -> Self {
        match self {
            Self::Round(capsule) => Self::Round(capsule.fitted(size)),
            Self::Block(corners) => Self::Block(corners.map(|corner| fit(corner, size))),
        }
    }

    /// The pixels that it covers. Some may lie outside the arena.
    pub fn pixels(self) -> impl Iterator<Item = GridPoint> {
        let [low, high] = match self {
            Self::Round(capsule) => capsule.bounds(),
            Self::Block(corners) => corners,
        };
        let all = (low[1]..high[1]).flat_map(move |y| (low[0]..high[0]).map(move |x| [x, y]));
        all.filter(move |&pixel| match self {
            Self::Round(capsule) => capsule.touches(pixel, 0),
            Self::Block(_) => true,
        })
    }
}

/// What a mover does with its capsule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// A blade of this half length turns round the capsule's place.
    Spin(i32),
    /// A disc goes round the capsule's place, at this distance.
    Orbit(i32),
    /// A disc goes from one end to the other and back.
    Shuttle,
    /// The capsule comes and goes.
    Blink,
}

/// An obstacle that moves, or comes and goes.
#[derive(Clone, Copy, Debug)]
pub struct Mover {
    pub capsule: Capsule,
    pub motion: Motion,
    /// In steps. A negative one turns anticlockwise.
    pub period: i32,
    /// How much of its period has passed at the start, in percent.
    pub phase: i32,
}

impl Mover {
    pub fn fitted(self, size: GridPoint) -> Self {
        let motion = match self.motion {
            Motion::Spin(reach) => Motion::Spin(fit_length(reach, size)),
            Motion::Orbit(reach) => Motion::Orbit(fit_length(reach, size)),
            Motion::Shuttle | Motion::Blink => self.motion,
        };
        Self { capsule: self.capsule.fitted(size), motion, ..self }
    }

    /// What is solid at a step.
    pub fn at(&self, tick: Tick) -> Option<Capsule> {
        let turn = i64::from(Angle::TURN);
        let units =
            (i64::from(tick) * turn / i64::from(self.period) + turn * i64::from(self.phase) / 100).rem_euclid(turn);
        let (angle, Capsule { from, to, radius }) = (Angle::units(units as i32), self.capsule);
        let disc = |at: Vec2| Capsule { from: at, to: at, radius };
        match self.motion {
            Motion::Spin(reach) => {
                let arm = angle.direction() * reach;
                Some(Capsule { from: from - arm, to: from + arm, radius })
            }
            Motion::Orbit(reach) => Some(disc(from + angle.direction() * reach)),
            Motion::Shuttle => Some(disc((from + to) / 2 + (from - to) / 2 * angle.cos())),
            Motion::Blink => (units * 100 >= turn * (100 - SOLID_PERCENT)).then_some(self.capsule),
        }
    }

    /// Whether it is about to be solid.
    pub fn is_due(&self, tick: Tick) -> bool {
        self.at(tick.saturating_add(WARNING_STEPS)).is_some()
    }

    /// Whether a disc of radius `margin` at `point` touches it at a step.
    pub fn touches(&self, point: GridPoint, margin: i32, tick: Tick) -> bool {
        // Bots ask this very often, and mostly of places that it never comes near.
        let [low, high] = self.capsule.bounds();
        let reach = match self.motion {
            Motion::Spin(reach) | Motion::Orbit(reach) => margin + reach,
            Motion::Shuttle | Motion::Blink => margin,
        };
        (0..2).all(|axis| point[axis] >= low[axis] - reach && point[axis] <= high[axis] + reach)
            && self.at(tick).is_some_and(|capsule| capsule.touches(point, margin))
    }
}
