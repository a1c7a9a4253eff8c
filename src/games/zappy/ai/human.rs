//! A player steered by a person. It is its team's chief, so AI teammates gather for it and come when it calls.

use super::{AiConfig, Brain};
use crate::games::zappy::command::Command;
use crate::games::zappy::rules::{Facing, Recipe, STONES, Stock, lacking};

/// So far ahead in reports that any AI chief gives way.
const SENIORITY: u64 = 1 << 32;
const REPORT_INTERVAL: u64 = 200;

/// What a person tells their player to do next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HumanOrder {
    /// Turns to this facing, as [`Brain::facing`] reckons it, and goes forward.
    Step(Facing),
    /// Makes this tile the camp.
    Call,
    /// Adds what the tile, which holds this, lacks, and begins the incantation.
    Ritual(Stock),
    /// Sends one command as it is.
    Plain(Command),
}

/// The part of a [`Brain`] that a person steers.
#[derive(Default)]
pub(super) struct HumanControl {
    order: Option<HumanOrder>,
    /// Whether what is under way is the player's own upkeep, and not an order.
    doing_upkeep: bool,
    looks_next: bool,
}

impl Brain {
    pub(crate) fn for_human(config: AiConfig, seed: u64) -> Self {
        let mut brain = Self { human: Some(HumanControl::default()), ..Self::new(config, seed) };
        brain.chief = Some(brain.id);
        brain.last_report.serial = SENIORITY;
        brain
    }

    /// Gives the player an order, which replaces any that has not been begun.
    pub(crate) fn give_order(&mut self, order: HumanOrder) {
        if let Some(human) = &mut self.human {
            human.order = Some(order);
        }
    }

    /// Whether every order so far has been carried out.
    pub(crate) fn awaits_order(&self) -> bool {
        self.human.as_ref().is_some_and(|human| human.order.is_none() && (human.doing_upkeep || self.session.is_idle()))
    }

    /// Lets a player that does nothing know that time passes, since only its commands tell it so.
    pub(crate) fn advance_idle(&mut self, units: u64) {
        if self.session.is_idle() {
            self.session.age += units;
        }
    }

    /// North is the way that the player faced at birth.
    pub(crate) fn facing(&self) -> Facing {
        self.session.facing
    }

    /// How far the camp is: ahead, and to the right.
    pub(crate) fn way_to_camp(&self) -> Option<(i32, i32)> {
        self.camp.map(|camp| self.session.facing.relative(self.session.offset_to(camp)))
    }

    pub(super) fn run_human_order(&mut self) {
        let Some(human) = &mut self.human else { return };
        human.doing_upkeep = human.order.is_none();
        human.looks_next = !human.looks_next;
        let order = human.order.take();
        let looks = human.looks_next;
        self.update_orders();
        match order {
            Some(HumanOrder::Step(way)) => {
                let quarters = way as i32 - self.session.facing as i32;
                let turn = if quarters.rem_euclid(4) == 3 { Command::Left } else { Command::Right };
                self.session.repeat(turn, [0, 1, 2, 1][quarters.rem_euclid(4) as usize]);
                self.session.send(Command::Forward);
            }
            Some(HumanOrder::Call) => {
                if !self.is_in_camp() {
                    self.orders.camp = self.orders.camp.wrapping_add(1);
                    self.camp = Some(self.session.place);
                    self.orders.pile = Stock::default();
                }
                self.report(true);
            }
            Some(HumanOrder::Ritual(there)) => {
                let short = lacking(Recipe::stones_for(self.session.level..=self.session.level), there);
                for kind in STONES {
                    self.session.repeat(Command::Set(kind), short[kind].min(self.session.stock[kind]));
                }
                self.session.send(Command::Incantation);
            }
            Some(HumanOrder::Plain(command)) => self.session.send(command),
            // Chores are short, so that an order never waits long.
            None if self.is_in_camp() && !looks && !self.session.view.is_empty() => {
                self.keep_camp();
                return;
            }
            None if self.is_in_camp() => {
                self.session.send(Command::ConnectNbr);
                self.session.send(Command::Look);
                self.session.end_plan();
                return;
            }
            None => {}
        }
        if self.last_report.serial == SENIORITY || self.session.age >= self.reported_at + REPORT_INTERVAL {
            self.session.send(Command::Inventory);
            // Sent behind a step, a report would place the camp wrongly.
            let camp = self.camp.take();
            self.report(false);
            self.camp = camp;
        }
    }
}
