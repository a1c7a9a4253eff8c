//! The log of a round's turns, packed so that thirty sticks in motion fit a thin line.

use crate::net::bytes::{append, take};
use crate::sim::{Data, Seat, SimCommand, Tick, Turn};

// A turn's first byte. Its low four bits tell which bytes of the mask of changed seats follow.
const HAS_COMMANDS: u8 = 0x10;
const HAS_CHECK: u8 = 0x20;
const MAX_KNOWN: usize = 1024;

/// An input as it is sent: in full the first time that it is given in a round, and after that by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputCode<I> {
    New(I),
    Known(u16),
}

/// One turn, as its difference from the turn before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfirmedTurn<I> {
    /// In order of seat.
    pub changes: Vec<(Seat, InputCode<I>)>,
    pub commands: Vec<SimCommand>,
    /// The low half of the checksum after the step.
    pub check: Option<u32>,
}

/// The state against which the next turn is encoded.
pub struct DeltaState<I> {
    /// The last turn.
    pub turn: Turn<I>,
    /// The inputs that have numbers, in order.
    pub known: Vec<I>,
}

impl<I: Copy + Eq> DeltaState<I> {
    /// `None` if the seat gives that input already.
    pub fn change(&self, seat: Seat, input: I) -> Option<(Seat, InputCode<I>)> {
        (self.turn.inputs[seat] != input).then(|| {
            let number = self.known.iter().position(|&known| known == input);
            (seat, number.map_or(InputCode::New(input), |number| InputCode::Known(number as u16)))
        })
    }

    pub fn apply(&mut self, turn: &ConfirmedTurn<I>) {
        for &(seat, code) in &turn.changes {
            let input = match code {
                InputCode::Known(number) => self.known.get(usize::from(number)).copied(),
                InputCode::New(input) => {
                    if self.known.len() < MAX_KNOWN && !self.known.contains(&input) {
                        self.known.push(input);
                    }
                    Some(input)
                }
            };
            if let (Some(held), Some(input)) = (self.turn.inputs.get_mut(seat), input) {
                *held = input;
            }
        }
        self.turn.commands.clone_from(&turn.commands);
    }
}

impl<I: Data + Copy> ConfirmedTurn<I> {
    fn write(&self, bytes: &mut Vec<u8>) {
        let mask = self.changes.iter().map(|(seat, _)| 1u32 << seat).sum::<u32>().to_le_bytes();
        let parts: u8 = (0..4).map(|part| u8::from(mask[part] != 0) << part).sum();
        bytes.push(
            parts | if self.commands.is_empty() { 0 } else { HAS_COMMANDS } | self.check.map_or(0, |_| HAS_CHECK),
        );
        bytes.extend(mask.into_iter().filter(|&part| part != 0));
        for (_, code) in &self.changes {
            match code {
                InputCode::New(input) => append(bytes, &(0u16, input)),
                InputCode::Known(number) => append(bytes, &(number + 1)),
            }
        }
        if !self.commands.is_empty() {
            append(bytes, &self.commands);
        }
        bytes.extend(self.check.iter().flat_map(|check| check.to_le_bytes()));
    }

    pub fn read(bytes: &mut &[u8]) -> Option<Self> {
        let head: u8 = take(bytes)?;
        let mut mask = 0;
        for part in (0..4).filter(|part| head >> part & 1 == 1) {
            mask |= u32::from(take::<u8>(bytes)?) << (8 * part);
        }
        let changes = (0..32).filter(|seat| mask >> seat & 1 == 1).map(|seat| match take::<u16>(bytes)? {
            0 => Some((seat, InputCode::New(take(bytes)?))),
            number => Some((seat, InputCode::Known(number - 1))),
        });
        Some(Self {
            changes: changes.collect::<Option<_>>()?,
            commands: if head & HAS_COMMANDS == 0 { Vec::new() } else { take(bytes)? },
            check: if head & HAS_CHECK == 0 { None } else { Some(u32::from_le_bytes(take(bytes)?)) },
        })
    }
}

/// Every turn of a round, encoded once for all guests.
#[derive(Default)]
pub struct TurnLog {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl TurnLog {
    pub fn steps(&self) -> Tick {
        self.ends.len() as Tick
    }

    pub fn push<I: Data + Copy>(&mut self, turn: &ConfirmedTurn<I>) {
        turn.write(&mut self.bytes);
        self.ends.push(self.bytes.len() as u32);
    }

    /// As many whole turns from `first` on as fit.
    pub fn since(&self, first: Tick, max_bytes: usize) -> &[u8] {
        let (before, after) = self.ends.split_at(first as usize);
        let start = before.last().map_or(0, |&end| end as usize);
        let fitting = after.partition_point(|&end| end as usize - start <= max_bytes);
        &self.bytes[start..after[..fitting].last().map_or(start, |&end| end as usize)]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::net::testing::{cases, junk};

    fn turn() -> impl Strategy<Value = ConfirmedTurn<i16>> {
        let commands = prop::collection::vec((0..40usize).prop_map(SimCommand::Left), 0..3);
        let code = prop_oneof![any::<i16>().prop_map(InputCode::New), (0..1024u16).prop_map(InputCode::Known)];
        (prop::collection::btree_map(0..30usize, code, 0..30), commands, any::<Option<u32>>()).prop_map(
            |(changes, commands, check)| ConfirmedTurn { changes: changes.into_iter().collect(), commands, check },
        )
    }

    proptest! {
        #![proptest_config(cases())]

        #[test]
        fn any_slice_of_the_log_reads_back_as_whole_turns(
            turns in prop::collection::vec(turn(), 1..12), first in 0..12usize, max in 0..600usize,
        ) {
            let (mut log, first) = (TurnLog::default(), first.min(turns.len()));
            turns.iter().for_each(|turn| log.push(turn));
            let mut bytes = log.since(first as Tick, max);
            prop_assert!(bytes.len() <= max);
            let read: Vec<ConfirmedTurn<i16>> = std::iter::from_fn(|| ConfirmedTurn::read(&mut bytes)).collect();
            prop_assert!(bytes.is_empty() && turns[first..].starts_with(&read));
        }

        #[test]
        fn inputs_come_through_even_when_there_are_too_many_to_number(seed: u64) {
            let (mut rng, mut log) = (crate::sim::Rng::new(seed), TurnLog::default());
            let [mut host, mut guest] = [(); 2].map(|()| DeltaState { turn: Turn::idle(30), known: Vec::from_iter(0..1000) });
            for step in 0..8 {
                let inputs = Vec::from_iter((0..30).map(|_| rng.between(900, 1100)));
                let changes = (0..30).filter_map(|seat| host.change(seat, inputs[seat])).collect();
                let turn = ConfirmedTurn { changes, commands: Vec::new(), check: None };
                host.apply(&turn);
                log.push(&turn);
                guest.apply(&ConfirmedTurn::read(&mut log.since(step, 999)).unwrap());
                prop_assert_eq!(&guest.turn.inputs, &inputs);
            }
        }

        #[test]
        fn junk_turns_never_change_the_number_of_seats(bytes in junk()) {
            let (mut bytes, mut held) = (&bytes[..], DeltaState { turn: Turn::<i16>::idle(3), known: Vec::new() });
            while let Some(turn) = ConfirmedTurn::read(&mut bytes) {
                held.apply(&turn);
            }
            prop_assert_eq!(held.turn.inputs.len(), 3);
        }
    }
}
