//! A player steered by a person. It is its team's chief, so AI teammates gather for it and come when it calls.

use super::{AiConfig, Brain};
use crate::games::zappy::command::Command;
use crate::games::zappy::rules::{Facing, Recipe, STONES, Stock, lacking};

/// So far ahead in reports that any AI chief gives way.
const SENIORITY: u64 = 1 << 32;
const REPORT_EVERY: u64 = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HumanOrder {
    /// Turns to this facing, as [`Brain::facing`] reckons it, and goes forward.
    Step(Facing),
    /// Makes this tile the camp.
    Call,
    /// Adds what the tile, which holds this, lacks, and begins the incantation.
    Ritual(Stock),
    Plain(Command),
}

#[derive(Default)]
pub(super) struct Hand {
    wish: Option<HumanOrder>,
    /// What is under way was not wished for.
    at_chores: bool,
    looks_next: bool,
}

impl Brain {
    pub fn for_person(upbringing: AiConfig, seed: u64) -> Self {
        let mut brain = Self { hand: Some(Hand::default()), ..Self::new(upbringing, seed) };
        (brain.chief, brain.told.0.serial) = (Some(brain.id), SENIORITY);
        brain
    }

    /// Replaces any wish that has not been begun.
    pub fn wish(&mut self, wish: HumanOrder) {
        self.hand.iter_mut().for_each(|hand| hand.wish = Some(wish.clone()));
    }

    /// Whether every wish so far has been carried out.
    pub fn awaits_a_wish(&self) -> bool {
        self.hand.as_ref().is_some_and(|hand| hand.wish.is_none() && (hand.at_chores || self.body.is_idle()))
    }

    /// Lets a player that does nothing know that time passes, since only its commands tell it so.
    pub fn let_pass(&mut self, units: u64) {
        self.body.age += if self.body.is_idle() { units } else { 0 };
    }

    /// North is the way that the player faced at birth.
    pub fn facing(&self) -> Facing {
        self.body.facing
    }

    /// How far the camp is: ahead, and to the right.
    pub fn way_to_camp(&self) -> Option<(i32, i32)> {
        self.camp.map(|camp| self.body.facing.relative(self.body.offset_to(camp)))
    }

    pub(super) fn obey(&mut self) {
        let Some(hand) = &mut self.hand else { return };
        (hand.at_chores, hand.looks_next) = (hand.wish.is_none(), !hand.looks_next);
        let (wish, looks) = (hand.wish.take(), hand.looks_next);
        self.review();
        match wish {
            Some(HumanOrder::Step(way)) => {
                let quarters = way as i32 - self.body.facing as i32;
                let turn = if quarters.rem_euclid(4) == 3 { Command::Left } else { Command::Right };
                self.body.repeat(turn, [0, 1, 2, 1][quarters.rem_euclid(4) as usize]);
                self.body.send(Command::Forward);
            }
            Some(HumanOrder::Call) => {
                if !self.is_in_camp() {
                    self.orders.camp = self.orders.camp.wrapping_add(1);
                    (self.camp, self.orders.pile) = (Some(self.body.place), Stock::default());
                }
                self.report(true);
            }
            Some(HumanOrder::Ritual(there)) => {
                let short = lacking(Recipe::stones_for(self.body.level..=self.body.level), there);
                STONES.for_each(|kind| self.body.repeat(Command::Set(kind), short[kind].min(self.body.stock[kind])));
                self.body.send(Command::Incantation);
            }
            Some(HumanOrder::Plain(command)) => self.body.send(command),
            // Chores are short, so that a wish never waits long.
            None if self.is_in_camp() && !looks && !self.body.view.is_empty() => return self.keep_camp(),
            None if self.is_in_camp() => {
                self.body.send(Command::ConnectNbr);
                self.body.send(Command::Look);
                return self.body.round_off();
            }
            None => {}
        }
        if self.told.0.serial == SENIORITY || self.body.age >= self.told.1 + REPORT_EVERY {
            self.body.send(Command::Inventory);
            // Sent behind a step, a report would place the camp wrongly.
            let camp = self.camp.take();
            self.report(false);
            self.camp = camp;
        }
    }
}
