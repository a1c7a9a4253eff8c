//! How a round ended, in terms that every game shares.

use serde::{Deserialize, Serialize};

use super::Seat;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// False if the round was given up or ran out of time.
    pub finished: bool,
    /// One for each seat.
    pub placings: Vec<Placing>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placing {
    /// 1 is best; seats that tie share a place.
    pub place: u8,
    pub won: bool,
    /// What the round adds to the seat's standing in a match.
    pub points: u32,
}

impl Outcome {
    /// More than one seat wins in a team, in co-op or in a dead heat.
    pub fn winners(&self) -> impl Iterator<Item = Seat> {
        (0..self.placings.len()).filter(|&seat| self.placings[seat].won)
    }
}
