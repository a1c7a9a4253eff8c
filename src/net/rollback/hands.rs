//! This PC's seats in a round: who steers them, and the inputs that the host has yet to confirm.

use std::collections::VecDeque;

use super::wire::Change;
use crate::play::{Game, InputSource};
use crate::sim::{Bot, Seat, Setup, Tick};

struct Hand<G: Game> {
    seat: Seat,
    bot: Option<G::Bot>,
    /// The input before the first of the planned changes, and after the last.
    settled: G::Input,
    latest: Option<G::Input>,
}

pub struct Hands<G: Game> {
    hands: Vec<Hand<G>>,
    planned: VecDeque<Change<G::Input>>,
    /// The first step for which no input has been taken.
    pub next: Tick,
}

impl<G: Game> Hands<G> {
    pub fn new(setup: &Setup<G>, seats: impl Iterator<Item = Seat>, next: Tick) -> Self {
        let hand = |seat: Seat| Hand {
            seat,
            bot: setup.players[seat].bot.map(|skill| G::Bot::new(setup, seat, skill)),
            settled: G::Input::default(),
            latest: None,
        };
        Self { hands: seats.map(hand).collect(), planned: VecDeque::new(), next }
    }

    pub fn is_empty(&self) -> bool {
        self.hands.is_empty()
    }

    pub fn has_bot(&self) -> bool {
        self.hands.iter().any(|hand| hand.bot.is_some())
    }

    /// Takes the inputs for the next step, which starts from `state`, and tells of those that changed.
    pub fn take(&mut self, state: &G, people: &mut impl InputSource<G>, mut changed: impl FnMut(Change<G::Input>)) {
        for (own, hand) in self.hands.iter_mut().enumerate() {
            let input = hand.bot.as_mut().map_or_else(|| people.input(hand.seat), |bot| bot.input(state));
            if hand.latest.replace(input) != Some(input) {
                let change = Change { step: self.next, own, input };
                self.planned.push_back(change);
                changed(change);
            }
        }
        people.stepped();
        self.next += 1;
    }

    /// Forgets the changes before step `confirmed`.
    pub fn settle(&mut self, confirmed: Tick) {
        while let Some(&change) = self.planned.front().filter(|change| change.step < confirmed) {
            self.hands[change.own].settled = change.input;
            self.planned.pop_front();
        }
        self.next = self.next.max(confirmed);
    }

    /// Guesses the inputs of a step: ours as they were taken, and the others' as they were `held` last.
    pub fn guess(&self, held: &[G::Input], step: Tick, inputs: &mut [G::Input]) {
        inputs.copy_from_slice(held);
        self.hands.iter().for_each(|hand| inputs[hand.seat] = hand.settled);
        for change in self.planned.iter().take_while(|change| change.step <= step) {
            inputs[self.hands[change.own].seat] = change.input;
        }
    }

    /// Puts in what the people hold at this instant.
    pub fn peek(&self, people: &impl InputSource<G>, inputs: &mut [G::Input]) {
        self.hands
            .iter()
            .filter(|hand| hand.bot.is_none())
            .for_each(|hand| inputs[hand.seat] = people.input(hand.seat));
    }
}
