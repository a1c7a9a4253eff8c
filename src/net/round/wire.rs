//! What host and guests tell each other about a round, and the log of its turns.

use serde::{Deserialize, Serialize};

use crate::net::MemberId;
use crate::net::bytes::{append, take};
use crate::sim::{Data, Entrant, Order, Tick, Turn};

const HAS_ORDERS: u8 = 0x40;
const HAS_CHECK: u8 = 0x80;

/// With the room's stage, this makes a `Setup`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    pub seed: u64,
    /// How many rounds came before.
    pub round: u32,
    pub chairs: Vec<Chair>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chair {
    pub member: MemberId,
    /// Which of that member's players.
    pub player: u8,
    pub entrant: Entrant,
}

/// Brings a guest into a round, at its start or at any step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub start: Start,
    /// Tells this stay's loose messages from those of the last.
    pub visit: u8,
    pub step: Tick,
    /// After step 0: the inputs held and the saved state, deflated.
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

/// One turn, as its difference from the turn before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sealed<I> {
    pub changes: Vec<(u8, I)>,
    pub orders: Vec<Order>,
    /// The low half of the checksum after the step.
    pub check: Option<u32>,
}

impl<I: Data + Copy> Sealed<I> {
    pub fn apply(&self, turn: &mut Turn<I>) {
        for &(seat, input) in &self.changes {
            if let Some(held) = turn.inputs.get_mut(usize::from(seat)) {
                *held = input;
            }
        }
        turn.orders.clone_from(&self.orders);
    }

    /// Most turns change nothing, and take one byte.
    fn write(&self, bytes: &mut Vec<u8>) {
        let flags = if self.orders.is_empty() { 0 } else { HAS_ORDERS } | self.check.map_or(0, |_| HAS_CHECK);
        bytes.push(self.changes.len() as u8 | flags);
        self.changes.iter().for_each(|change| append(bytes, change));
        if !self.orders.is_empty() {
            append(bytes, &self.orders);
        }
        bytes.extend(self.check.iter().flat_map(|check| check.to_le_bytes()));
    }

    pub fn read(bytes: &mut &[u8]) -> Option<Self> {
        let head: u8 = take(bytes)?;
        Some(Self {
            changes: (0..head % HAS_ORDERS).map(|_| take(bytes)).collect::<Option<_>>()?,
            orders: if head & HAS_ORDERS == 0 { Vec::new() } else { take(bytes)? },
            check: if head & HAS_CHECK == 0 { None } else { Some(u32::from_le_bytes(take(bytes)?)) },
        })
    }
}

/// Every turn of a round, encoded once for all guests.
#[derive(Default)]
pub struct Log {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Log {
    pub fn steps(&self) -> Tick {
        self.ends.len() as Tick
    }

    pub fn push<I: Data + Copy>(&mut self, sealed: &Sealed<I>) {
        sealed.write(&mut self.bytes);
        self.ends.push(self.bytes.len() as u32);
    }

    /// As many whole turns from `first` on as fit.
    pub fn since(&self, first: Tick, most_bytes: usize) -> &[u8] {
        let (before, after) = self.ends.split_at(first as usize);
        let start = before.last().map_or(0, |&end| end as usize);
        let fitting = after.partition_point(|&end| end as usize - start <= most_bytes);
        &self.bytes[start..after[..fitting].last().map_or(start, |&end| end as usize)]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::net::testing::{cases, junk};

    fn sealed() -> impl Strategy<Value = Sealed<i16>> {
        let orders = prop::collection::vec((0..40usize).prop_map(Order::Left), 0..3);
        (prop::collection::vec(any::<(u8, i16)>(), 0..31), orders, any::<Option<u32>>())
            .prop_map(|(changes, orders, check)| Sealed { changes, orders, check })
    }

    proptest! {
        #![proptest_config(cases())]

        #[test]
        fn any_slice_of_the_log_reads_back_as_whole_turns(
            turns in prop::collection::vec(sealed(), 1..12), first in 0..12usize, most in 0..600usize,
        ) {
            let (mut log, first) = (Log::default(), first.min(turns.len()));
            turns.iter().for_each(|turn| log.push(turn));
            let mut bytes = log.since(first as Tick, most);
            prop_assert!(bytes.len() <= most);
            let read: Vec<Sealed<i16>> = std::iter::from_fn(|| Sealed::read(&mut bytes)).collect();
            prop_assert!(bytes.is_empty() && turns[first..].starts_with(&read));
        }

        #[test]
        fn junk_turns_never_change_the_number_of_seats(bytes in junk()) {
            let (mut bytes, mut turn) = (&bytes[..], Turn::<i16>::idle(3));
            while let Some(sealed) = Sealed::read(&mut bytes) {
                sealed.apply(&mut turn);
            }
            prop_assert_eq!(turn.inputs.len(), 3);
        }
    }
}
