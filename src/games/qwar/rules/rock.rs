//! Asteroids.

use serde::{Deserialize, Serialize};

use super::{Body, Tuning};
use crate::sim::{Angle, Fixed, Rng};

/// An asteroid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rock {
    pub body: Body,
    /// From 0, a pebble, to [`Rock::LARGEST`].
    pub size: u8,
    pub hull: i32,
    /// Which rock it looks like, and how it tumbles.
    pub variant: u8,
    /// Steps until it has come out of the dark and can hit or be hit.
    pub arriving: u8,
    /// Steps since it was hit, up to 255.
    pub since_hit: u8,
}

impl Rock {
    pub const LARGEST: u8 = 2;
    pub const ARRIVAL_STEPS: u8 = 50;

    pub(super) fn new(body: Body, size: u8, tuning: &Tuning, rng: &mut Rng) -> Self {
        let hull = [tuning.small_rock_hull, tuning.medium_rock_hull, tuning.large_rock_hull]
            [usize::from(size.min(Self::LARGEST))];
        Self { body, size, hull, variant: rng.below(256) as u8, arriving: 0, since_hit: u8::MAX }
    }

    pub fn radius(&self) -> i32 {
        self.by_size([8, 15, 27])
    }

    /// How many pebbles it would make.
    pub(super) fn bulk(&self) -> u32 {
        1 << self.size.min(Self::LARGEST)
    }

    pub(super) fn points(&self, tuning: &Tuning) -> u32 {
        self.by_size([tuning.small_rock_points, tuning.medium_rock_points, tuning.large_rock_points])
    }

    pub(super) fn damage(&self, tuning: &Tuning) -> u8 {
        self.by_size([tuning.small_rock_damage, tuning.medium_rock_damage, tuning.large_rock_damage])
    }

    fn by_size<T: Copy>(&self, values: [T; 3]) -> T {
        values[usize::from(self.size.min(Self::LARGEST))]
    }

    /// Two smaller rocks that fly apart; none from a pebble.
    pub(super) fn pieces(self, tuning: &Tuning, rng: &mut Rng) -> impl Iterator<Item = Self> + use<> {
        let apart = Angle::degrees(rng.between(0, 359)).direction();
        let mut piece = |side: i32| {
            let velocity =
                self.body.velocity * Fixed::ratio(4, 5) + apart * Fixed::ratio(side * rng.between(45, 105), 100);
            Some(Self::new(Body { at: self.body.at, velocity }, self.size.checked_sub(1)?, tuning, rng))
        };
        [piece(-1), piece(1)].into_iter().flatten()
    }
}
