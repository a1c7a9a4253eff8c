//! How a round ended, in terms that every game shares.

use serde::{Deserialize, Serialize};

use super::{MAX_DECODED_SEATS, Seat, at_most};

/// How a round ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// False if the round was given up or ran out of time.
    pub finished: bool,
    /// One for each seat.
    #[serde(deserialize_with = "at_most::<_, _, MAX_DECODED_SEATS>")]
    pub placings: Vec<Placing>,
}

/// One seat's result in a round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placing {
    /// 1 is best; seats that tie share a place.
    pub place: u8,
    pub won: bool,
    /// What the round adds to the seat's standing in a match.
    pub points: u32,
}

impl Outcome {
    /// With points that weigh the same in every game: one for each seat beaten.
    pub fn scored_by_place(mut self) -> Self {
        let places: Vec<u8> = self.placings.iter().map(|placing| placing.place).collect();
        for placing in &mut self.placings {
            placing.points = places.iter().filter(|&&other| other > placing.place).count() as u32;
        }
        self
    }

    /// Whether the round adds to a match. One that was given up before anybody scored does not.
    pub fn counts(&self) -> bool {
        self.finished || self.placings.iter().any(|placing| placing.points > 0)
    }

    /// More than one seat wins in a team, in co-op or in a dead heat.
    pub fn winners(&self) -> impl Iterator<Item = Seat> {
        (0..self.placings.len()).filter(|&seat| self.placings[seat].won)
    }
}
