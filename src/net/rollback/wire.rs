//! What host and guests tell each other about a round.

use serde::{Deserialize, Serialize};

use crate::net::MemberId;
use crate::sim::{PlayerInfo, Tick};

/// With the room's stage, this makes a `Setup`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    pub seed: u64,
    /// How many rounds came before: in the room, and in its present match.
    pub round: u32,
    pub round_of_match: u32,
    pub chairs: Vec<Chair>,
}

impl Start {
    /// Tells one round from another. Two may have one seed, and one that is restarted keeps its number.
    pub fn key(&self) -> (u32, u64) {
        (self.round, self.seed)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chair {
    pub member: MemberId,
    /// Which of that member's players.
    pub index: u8,
    pub info: PlayerInfo,
}

/// Brings a guest into a round, at its start or at any step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub start: Start,
    /// Tells this stay's loose messages from those of the last.
    pub visit: u8,
    pub step: Tick,
    /// After step 0: the inputs held, the inputs known and the saved state, deflated.
    pub saved: Option<Vec<u8>>,
}

/// Sealed turns, from the host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feed<'a> {
    pub visit: u8,
    /// The step of the first of `turns`.
    pub first: Tick,
    /// How many steps from `first` on are sealed; `turns` may hold fewer.
    pub sealed: Tick,
    /// How many of the guest's changes have arrived.
    pub heard: u32,
    pub turns: &'a [u8],
}

/// A guest's inputs, and how far it has come.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report<I> {
    pub visit: u8,
    /// How many turns it has.
    pub has: Tick,
    /// It has been sent turns that it cannot use, for lack of earlier ones.
    pub gap: bool,
    /// The number of the first of `changes`.
    pub first: u32,
    /// Each change's step counts from `has`, and its seat among the guest's own.
    pub changes: Vec<(i32, u8, I)>,
}

/// From this step on, a seat gives this input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change<I> {
    pub step: Tick,
    /// Counts among one member's seats.
    pub own: usize,
    pub input: I,
}
