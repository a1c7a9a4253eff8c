//! Headings, with sines worked out in integers.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

use super::{Fixed, Vec2};

/// A heading in 64ths of a degree, so that whole degrees add up exactly. It runs clockwise on the
/// screen from 0, which points right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "u16", into = "u16")]
pub struct Angle(u16);

const QUARTER: i32 = Angle::TURN / 4;

/// Sines of 0 to 91 degrees with 30 bits after the point, by Taylor's series.
static SINES: [i64; 92] = {
    const PI: i64 = 3_373_259_426;
    let mut table = [0; 92];
    let mut degree = 0;
    while degree < table.len() {
        let x = PI * degree as i64 / 180;
        let (mut term, mut n) = (x, 1);
        while n < 17 {
            table[degree] += term;
            term = -((((term * x) >> 30) * x) >> 30) / ((n + 1) * (n + 2));
            n += 2;
        }
        degree += 1;
    }
    table
};

impl Angle {
    /// Units in a degree.
    pub const DEGREE: i32 = 64;
    /// Units in a full turn.
    pub const TURN: i32 = 360 * Self::DEGREE;

    pub const fn units(units: i32) -> Self {
        Self(units.rem_euclid(Self::TURN) as u16)
    }

    pub const fn degrees(degrees: i32) -> Self {
        Self::units(degrees % 360 * Self::DEGREE)
    }

    /// The heading along a vector; 0 for no vector.
    pub fn of(vector: Vec2) -> Self {
        let (x, y) = (i64::from(vector.x.0), i64::from(vector.y.0));
        let passed = |units: i32| {
            i64::from(Self::units(units).sin().0) * x.abs() < i64::from(Self::units(units).cos().0) * y.abs()
        };
        let (mut low, mut high) = (0, QUARTER);
        while low < high {
            let middle = (low + high) / 2;
            if passed(middle) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        let downward = if x < 0 { 2 * QUARTER - low } else { low };
        Self::units(if y < 0 { -downward } else { downward })
    }

    /// Units from 0 the short way round: positive is clockwise.
    pub const fn signed(self) -> i32 {
        if self.0 as i32 > Self::TURN / 2 { self.0 as i32 - Self::TURN } else { self.0 as i32 }
    }

    /// Turned the short way round towards `goal`, by at most `max` units.
    pub fn towards(self, goal: Self, max: i32) -> Self {
        self + Self::units((goal - self).signed().min(max).max(-max))
    }

    pub fn sin(self) -> Fixed {
        let within_half = i32::from(self.0) % (2 * QUARTER);
        let units = within_half.min(2 * QUARTER - within_half);
        let (degree, part) = ((units / Self::DEGREE) as usize, i64::from(units % Self::DEGREE));
        let fine = SINES[degree] + (SINES[degree + 1] - SINES[degree]) * part / i64::from(Self::DEGREE);
        let size = Fixed(((fine + (1 << 13)) >> 14) as i32);
        if i32::from(self.0) < 2 * QUARTER { size } else { -size }
    }

    pub fn cos(self) -> Fixed {
        (self + Self::units(QUARTER)).sin()
    }

    /// The vector of length 1 along this heading.
    pub fn direction(self) -> Vec2 {
        Vec2::new(self.cos(), self.sin())
    }

    /// For drawing only.
    pub fn radians(self) -> f32 {
        f32::from(self.0) * std::f32::consts::TAU / Self::TURN as f32
    }
}

impl Add for Angle {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::units(i32::from(self.0) + i32::from(other.0))
    }
}

impl Sub for Angle {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::units(i32::from(self.0) - i32::from(other.0))
    }
}

impl From<u16> for Angle {
    fn from(units: u16) -> Self {
        Self::units(i32::from(units))
    }
}

impl From<Angle> for u16 {
    fn from(angle: Angle) -> Self {
        angle.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sines_match_floating_point_and_are_exact_on_the_axes() {
        for angle in (0..Angle::TURN).map(Angle::units) {
            assert!((angle.sin().to_f32() - angle.radians().sin()).abs() < 6e-5, "{angle:?}");
        }
        assert_eq!(Angle::degrees(90).direction(), Vec2::int(0, 1));
        assert_eq!(Angle::degrees(180).direction(), Vec2::int(-1, 0));
    }

    #[test]
    fn the_heading_of_a_direction_is_that_heading() {
        for angle in (0..Angle::TURN).step_by(7).map(Angle::units) {
            assert!((Angle::of(angle.direction() * 100) - angle).signed().abs() <= 1, "{angle:?}");
        }
        assert_eq!(Angle::of(Vec2::int(0, -5)), Angle::degrees(270));
    }

    #[test]
    fn turning_takes_the_short_way() {
        assert_eq!(Angle::degrees(10).towards(Angle::degrees(300), 30 * Angle::DEGREE), Angle::degrees(340));
    }
}
