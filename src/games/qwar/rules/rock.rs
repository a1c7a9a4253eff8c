//! Asteroids.

use serde::{Deserialize, Serialize};

use super::Body;
use crate::sim::{Angle, Fixed, Rng};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rock {
    pub body: Body,
    /// From 0, a pebble, to [`Rock::LARGEST`].
    pub size: u8,
    pub hull: i16,
    /// Which rock it looks like, and how it tumbles.
    pub looks: u8,
    /// Steps until it has come out of the dark and can hit or be hit.
    pub arriving: u8,
    /// Steps since it was hit, up to 255.
    pub unhurt: u8,
}

impl Rock {
    pub const LARGEST: u8 = 2;
    pub const ARRIVAL_STEPS: u8 = 50;

    pub(super) fn new(body: Body, size: u8, random: &mut Rng) -> Self {
        let hull = [6, 20, 45][usize::from(size.min(Self::LARGEST))];
        Self { body, size, hull, looks: random.below(256) as u8, arriving: 0, unhurt: u8::MAX }
    }

    pub fn radius(&self) -> i32 {
        [8, 15, 27][usize::from(self.size.min(Self::LARGEST))]
    }

    /// How many pebbles it would make.
    pub(super) fn bulk(&self) -> u32 {
        1 << self.size.min(Self::LARGEST)
    }

    pub(super) fn points(&self) -> u32 {
        [30, 20, 10][usize::from(self.size.min(Self::LARGEST))]
    }

    /// Two smaller rocks that fly apart; none from a pebble.
    pub(super) fn pieces(self, random: &mut Rng) -> impl Iterator<Item = Self> + use<> {
        let apart = Angle::degrees(random.between(0, 359)).direction();
        let mut piece = |side: i32| {
            let velocity =
                self.body.velocity * Fixed::ratio(4, 5) + apart * Fixed::ratio(side * random.between(45, 105), 100);
            Some(Self::new(Body { at: self.body.at, velocity }, self.size.checked_sub(1)?, random))
        };
        [piece(-1), piece(1)].into_iter().flatten()
    }
}
