//! The messages that host and guests exchange about a round.

use serde::{Deserialize, Serialize};

use crate::net::{MemberId, PlayerId};
use crate::sim::{PlayerInfo, Seat, Tick};

/// The number and the seed of a round, which tell it from any other.
pub type RoundKey = (u32, u64);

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
    pub fn key(&self) -> RoundKey {
        (self.round, self.seed)
    }

    /// The seats that `member` holds, in the order of its players.
    pub fn seats_of(&self, member: MemberId) -> impl Iterator<Item = Seat> + use<> {
        let mut seats = Vec::from_iter((0..self.seats.len()).filter(|&seat| self.seats[seat].id.member == member));
        seats.sort_by_key(|&seat| self.seats[seat].id.index);
        seats.into_iter()
    }

    pub fn has_seat(&self, member: MemberId) -> bool {
        self.seats.iter().any(|seat| seat.id.member == member)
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
    pub history: History,
}

/// How a guest gets to the host's present step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum History {
    /// The turns from `first_step` on, deflated. That step is 0, or the one at which the guest stands.
    Turns { first_step: Tick, deflated: Vec<u8> },
    /// The delta state and the saved state of the rules, deflated. A guest that loads it has no recording.
    State { step: Tick, log_hash: u32, deflated: Vec<u8> },
}

/// How far a guest had come in a round when it lost its host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundPosition {
    pub key: RoundKey,
    pub step: Tick,
    /// The hash of its turns, or `None` if its state has gone wrong.
    pub log_hash: Option<u32>,
    /// Its last turns and the step of the first, which a new host may lack.
    pub tail: (Tick, Vec<u8>),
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
