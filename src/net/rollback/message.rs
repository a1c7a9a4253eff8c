//! The messages that host and guests exchange about a round.

use serde::{Deserialize, Serialize};

use crate::net::{MemberId, PlayerId};
use crate::sim::{PlayerInfo, Seat, Tick};

/// The players and the seed of a round. With the room's stage, it makes a `Setup`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundStart {
    pub seed: u64,
    /// How many rounds came before in the room.
    pub round: u32,
    /// How many came before in its present match.
    pub round_of_match: u32,
    pub seats: Vec<SeatAssignment>,
}

impl RoundStart {
    /// Tells one round from another. Two may have one seed, and one that is restarted keeps its number.
    pub fn key(&self) -> (u32, u64) {
        (self.round, self.seed)
    }

    /// The seats that `member` holds, in order.
    pub fn seats_of(&self, member: MemberId) -> impl Iterator<Item = Seat> {
        (0..self.seats.len()).filter(move |&seat| self.seats[seat].id.member == member)
    }

    /// Who holds each seat.
    pub fn player_ids(&self) -> Vec<PlayerId> {
        self.seats.iter().map(|seat| seat.id).collect()
    }
}

/// The holder of one seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatAssignment {
    pub id: PlayerId,
    pub info: PlayerInfo,
}

/// The message that brings a guest into a round, at its start or at any later step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JoinSnapshot {
    pub start: RoundStart,
    /// Counts the guest's snapshots, so that unreliable messages from before this one are ignored.
    pub epoch: u8,
    pub step: Tick,
    /// After step 0: the delta state and the saved state of the rules, deflated.
    pub saved: Option<Vec<u8>>,
}

/// A run of confirmed turns, from the host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConfirmedInputs<'a> {
    pub epoch: u8,
    /// The step of the first of `turns`.
    pub first_step: Tick,
    /// How many steps from `first_step` on are confirmed. `turns` may hold fewer.
    pub confirmed_steps: Tick,
    /// How many of the guest's input changes have arrived.
    pub acked_changes: u32,
    pub turns: &'a [u8],
}

/// A guest's unacknowledged input changes, and its acknowledgement of the host's turns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClientInputs<I> {
    pub epoch: u8,
    /// How many turns the guest has.
    pub acked_step: Tick,
    /// Whether it has been sent turns that it cannot use, for lack of earlier ones.
    pub has_gap: bool,
    /// The sequence number of the first of `changes`.
    pub first_change: u32,
    /// Each change's step, counted from `acked_step`; its seat among the guest's own; and its input.
    pub changes: Vec<(i32, u8, I)>,
}

/// A seat's new input, which holds from `step` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputChange<I> {
    pub step: Tick,
    /// An index into one member's seats.
    pub own_seat: usize,
    pub input: I,
}
