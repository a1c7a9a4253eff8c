//! This PC's seats in a round, and their inputs that the host has yet to confirm.

use std::collections::VecDeque;

use super::message::InputChange;
use crate::play::{Game, InputSource};
use crate::sim::{Bot, Seat, Setup, Tick};

struct LocalSeat<G: Game> {
    seat: Seat,
    bot: Option<G::Bot>,
    /// The input before the first of the pending changes.
    confirmed: G::Input,
    /// The input after the last of them.
    latest: Option<G::Input>,
}

/// The inputs that this PC has sampled for steps that are not confirmed yet.
pub struct PendingInputs<G: Game> {
    seats: Vec<LocalSeat<G>>,
    changes: VecDeque<InputChange<G::Input>>,
    /// The first step for which no input has been sampled.
    pub next_step: Tick,
}

impl<G: Game> PendingInputs<G> {
    pub fn new(setup: &Setup<G>, seats: impl Iterator<Item = Seat>, next_step: Tick) -> Self {
        let local_seat = |seat: Seat| LocalSeat {
            seat,
            bot: setup.players[seat].bot.map(|skill| G::Bot::new(setup, seat, skill)),
            confirmed: G::Input::default(),
            latest: None,
        };
        Self { seats: seats.map(local_seat).collect(), changes: VecDeque::new(), next_step }
    }

    pub fn has_seats(&self) -> bool {
        !self.seats.is_empty()
    }

    pub fn has_bot(&self) -> bool {
        self.seats.iter().any(|local| local.bot.is_some())
    }

    /// Samples the inputs for the next step, which starts from `state`, and reports those that changed.
    pub fn sample(
        &mut self,
        state: &G,
        source: &mut impl InputSource<G>,
        mut on_change: impl FnMut(InputChange<G::Input>),
    ) {
        for (own_seat, local) in self.seats.iter_mut().enumerate() {
            let input = match &mut local.bot {
                Some(bot) => bot.input(state),
                None => source.input(local.seat),
            };
            if local.latest != Some(input) {
                local.latest = Some(input);
                let change = InputChange { step: self.next_step, own_seat, input };
                self.changes.push_back(change);
                on_change(change);
            }
        }
        source.stepped();
        self.next_step += 1;
    }

    /// Drops the changes before `step`, which the host has confirmed.
    pub fn confirm_until(&mut self, step: Tick) {
        while let Some(&change) = self.changes.front().filter(|change| change.step < step) {
            self.seats[change.own_seat].confirmed = change.input;
            self.changes.pop_front();
        }
        self.next_step = self.next_step.max(step);
    }

    /// Predicts the inputs of `step`: ours as they were sampled, and the others' as they were `held` last.
    pub fn predict(&self, held: &[G::Input], step: Tick, inputs: &mut [G::Input]) {
        inputs.copy_from_slice(held);
        for local in &self.seats {
            inputs[local.seat] = local.confirmed;
        }
        for change in self.changes.iter().take_while(|change| change.step <= step) {
            inputs[self.seats[change.own_seat].seat] = change.input;
        }
    }

    /// Puts in what the people at this PC hold at this instant, without sampling it.
    pub fn peek(&self, source: &impl InputSource<G>, inputs: &mut [G::Input]) {
        for local in self.seats.iter().filter(|local| local.bot.is_none()) {
            inputs[local.seat] = source.input(local.seat);
        }
    }
}
