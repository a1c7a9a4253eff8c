//! The log of a round's turns, packed so that thirty sticks in motion fit a thin line.

use xxhash_rust::xxh64::xxh64;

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
    /// A bit for each seat whose player has left.
    pub absent: u32,
}

impl<I: Copy + Eq + Default> DeltaState<I> {
    pub fn new(seats: usize) -> Self {
        Self { turn: Turn::idle(seats), known: Vec::new(), absent: 0 }
    }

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
        for command in &turn.commands {
            match *command {
                SimCommand::Left(seat @ ..32) => self.absent |= 1 << seat,
                SimCommand::CameBack(seat @ ..32) => self.absent &= !(1 << seat),
                _ => {}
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

    /// Reads turns until the bytes end or stop making sense.
    pub fn read_all(mut bytes: &[u8]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || Self::read(&mut bytes))
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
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

/// The turns of a round, encoded. Every PC keeps them, so that any can become the host.
#[derive(Default)]
pub struct TurnLog {
    /// The step of the first turn. It is 0 unless the round was loaded from a saved state.
    first_step: Tick,
    /// The hash of the turns before that one.
    first_hash: u32,
    bytes: Vec<u8>,
    /// For each turn, where its bytes end, and the hash of all the turns up to it.
    entries: Vec<(u32, u32)>,
}

impl TurnLog {
    pub fn starting_at(first_step: Tick, first_hash: u32) -> Self {
        Self { first_step, first_hash, ..Self::default() }
    }

    pub fn first_step(&self) -> Tick {
        self.first_step
    }

    /// How many steps the round has taken.
    pub fn steps(&self) -> Tick {
        self.first_step + self.entries.len() as Tick
    }

    pub fn byte_len(&self) -> usize {
        self.bytes.len()
    }

    /// The hash of all the turns so far. Two PCs with the same hash have played the same round.
    pub fn hash(&self) -> u32 {
        self.entries.last().map_or(self.first_hash, |&(_, hash)| hash)
    }

    /// What [`TurnLog::hash`] was after so many steps, if the log holds that point.
    pub fn hash_at(&self, steps: Tick) -> Option<u32> {
        match steps.checked_sub(self.first_step)? {
            0 => Some(self.first_hash),
            count => self.entries.get(count as usize - 1).map(|&(_, hash)| hash),
        }
    }

    pub fn push<I: Data + Copy>(&mut self, turn: &ConfirmedTurn<I>) {
        let start = self.bytes.len();
        turn.write(&mut self.bytes);
        let hash = xxh64(&self.bytes[start..], self.hash().into()) as u32;
        self.entries.push((self.bytes.len() as u32, hash));
    }

    /// As many whole turns as fit, from the step `first` on, which the log must hold.
    pub fn since(&self, first: Tick, max_bytes: usize) -> &[u8] {
        let (before, after) = self.entries.split_at((first - self.first_step) as usize);
        let start = before.last().map_or(0, |&(end, _)| end as usize);
        let fitting = after.partition_point(|&(end, _)| end as usize - start <= max_bytes);
        &self.bytes[start..after[..fitting].last().map_or(start, |&(end, _)| end as usize)]
    }

    /// The first step of the last turns that fit in `max_bytes`.
    pub fn start_of_tail(&self, max_bytes: usize) -> Tick {
        if self.bytes.len() <= max_bytes {
            return self.first_step;
        }
        let too_early = self.entries.partition_point(|&(end, _)| self.bytes.len() - end as usize > max_bytes);
        self.first_step + too_early as Tick + 1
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
            let tail = log.start_of_tail(max);
            prop_assert_eq!(log.since(tail, max), log.since(tail, usize::MAX));
        }

        #[test]
        fn inputs_come_through_even_when_there_are_too_many_to_number(seed: u64) {
            let (mut rng, mut log) = (crate::sim::Rng::new(seed), TurnLog::default());
            let [mut host, mut guest] = [(); 2].map(|()| DeltaState { known: Vec::from_iter(0..1000), ..DeltaState::new(30) });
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
            let (mut bytes, mut held) = (&bytes[..], DeltaState::<i16>::new(3));
            while let Some(turn) = ConfirmedTurn::read(&mut bytes) {
                held.apply(&turn);
            }
            prop_assert_eq!(held.turn.inputs.len(), 3);
        }
    }
}
