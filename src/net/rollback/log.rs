//! The log of a round's turns, packed so that thirty sticks in motion fit a thin line.

use crate::net::bytes::{append, take};
use crate::sim::{Data, Seat, SimCommand, Tick, Turn};

// A turn's first byte. Its low four bits tell which bytes of the mask of changed seats follow.
const HAS_ORDERS: u8 = 0x10;
const HAS_CHECK: u8 = 0x20;
const MAX_KNOWN: usize = 1024;

/// An input is spelled out the first time that it is given in a round, and after that has a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling<I> {
    New(I),
    Known(u16),
}

/// One turn, as its difference from the turn before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sealed<I> {
    /// In order of seat.
    pub changes: Vec<(Seat, Spelling<I>)>,
    pub orders: Vec<SimCommand>,
    /// The low half of the checksum after the step.
    pub check: Option<u32>,
}

/// What it takes to make sense of the next turn.
pub struct Held<I> {
    /// The last turn.
    pub turn: Turn<I>,
    pub known: Vec<I>,
}

impl<I: Copy + Eq> Held<I> {
    /// `None` if the seat gives that input already.
    pub fn change(&self, seat: Seat, input: I) -> Option<(Seat, Spelling<I>)> {
        (self.turn.inputs[seat] != input).then(|| {
            let number = self.known.iter().position(|&known| known == input);
            (seat, number.map_or(Spelling::New(input), |number| Spelling::Known(number as u16)))
        })
    }

    pub fn apply(&mut self, sealed: &Sealed<I>) {
        for &(seat, spelling) in &sealed.changes {
            let input = match spelling {
                Spelling::Known(number) => self.known.get(usize::from(number)).copied(),
                Spelling::New(input) => {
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
        self.turn.commands.clone_from(&sealed.orders);
    }
}

impl<I: Data + Copy> Sealed<I> {
    fn write(&self, bytes: &mut Vec<u8>) {
        let mask = self.changes.iter().map(|(seat, _)| 1u32 << seat).sum::<u32>().to_le_bytes();
        let parts: u8 = (0..4).map(|part| u8::from(mask[part] != 0) << part).sum();
        bytes.push(parts | if self.orders.is_empty() { 0 } else { HAS_ORDERS } | self.check.map_or(0, |_| HAS_CHECK));
        bytes.extend(mask.into_iter().filter(|&part| part != 0));
        for (_, spelling) in &self.changes {
            match spelling {
                Spelling::New(input) => append(bytes, &(0u16, input)),
                Spelling::Known(number) => append(bytes, &(number + 1)),
            }
        }
        if !self.orders.is_empty() {
            append(bytes, &self.orders);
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
            0 => Some((seat, Spelling::New(take(bytes)?))),
            number => Some((seat, Spelling::Known(number - 1))),
        });
        Some(Self {
            changes: changes.collect::<Option<_>>()?,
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

    fn sealed() -> impl Strategy<Value = Sealed<i16>> {
        let orders = prop::collection::vec((0..40usize).prop_map(SimCommand::Left), 0..3);
        let spelling = prop_oneof![any::<i16>().prop_map(Spelling::New), (0..1024u16).prop_map(Spelling::Known)];
        (prop::collection::btree_map(0..30usize, spelling, 0..30), orders, any::<Option<u32>>())
            .prop_map(|(changes, orders, check)| Sealed { changes: changes.into_iter().collect(), orders, check })
    }

    proptest! {
        #![proptest_config(cases())]

        #[test]
        fn any_slice_of_the_log_reads_back_as_whole_turns(
            turns in prop::collection::vec(sealed(), 1..12), first in 0..12usize, max in 0..600usize,
        ) {
            let (mut log, first) = (Log::default(), first.min(turns.len()));
            turns.iter().for_each(|turn| log.push(turn));
            let mut bytes = log.since(first as Tick, max);
            prop_assert!(bytes.len() <= max);
            let read: Vec<Sealed<i16>> = std::iter::from_fn(|| Sealed::read(&mut bytes)).collect();
            prop_assert!(bytes.is_empty() && turns[first..].starts_with(&read));
        }

        #[test]
        fn inputs_come_through_even_when_there_are_too_many_to_number(seed: u64) {
            let (mut random, mut log) = (crate::sim::Rng::new(seed), Log::default());
            let [mut host, mut guest] = [(); 2].map(|()| Held { turn: Turn::idle(30), known: Vec::from_iter(0..1000) });
            for step in 0..8 {
                let inputs = Vec::from_iter((0..30).map(|_| random.between(900, 1100)));
                let changes = (0..30).filter_map(|seat| host.change(seat, inputs[seat])).collect();
                let sealed = Sealed { changes, orders: Vec::new(), check: None };
                host.apply(&sealed);
                log.push(&sealed);
                guest.apply(&Sealed::read(&mut log.since(step, 999)).unwrap());
                prop_assert_eq!(&guest.turn.inputs, &inputs);
            }
        }

        #[test]
        fn junk_turns_never_change_the_number_of_seats(bytes in junk()) {
            let (mut bytes, mut held) = (&bytes[..], Held { turn: Turn::<i16>::idle(3), known: Vec::new() });
            while let Some(sealed) = Sealed::read(&mut bytes) {
                held.apply(&sealed);
            }
            prop_assert_eq!(held.turn.inputs.len(), 3);
        }
    }
}
