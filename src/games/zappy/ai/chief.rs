//! The chief: choosing who rises next and what is needed, and keeping the beacon going.

use std::cmp::Reverse;

use super::Brain;
use super::report::{Id, Orders};
use crate::games::zappy::command::Command;
use crate::games::zappy::rules::{FOOD, Recipe, Stock, TOP_LEVEL, WINNERS, lacking, plus};

/// The chief eats from the pile when it has less than this.
const LARDER: u32 = 5;
/// How long the called stand idle for lack of stones before they help to gather.
const PATIENCE: u64 = 400;

impl Brain {
    pub(super) fn lead(&mut self) {
        self.review();
        if self.hungry {
            self.report_if_due(false);
            return self.forage();
        }
        let Some(camp) = self.camp else { return };
        if self.is_in_the_way() {
            if self.is_in_camp() {
                return self.body.send(Command::Forward);
            }
            // Turning round lets the ritual begin, and makes ready for the way back.
            self.report(false);
            self.body.repeat(Command::Left, 2);
            self.body.send(Command::Forward);
            self.mates.values_mut().for_each(|(mate, _)| mate.ready = false);
            return self.body.send(Command::Look);
        }
        if !self.is_in_camp() {
            self.report_if_due(false);
            self.body.walk_to(camp);
            return self.body.send(Command::Look);
        }
        if self.is_called() && self.may_begin_ritual() {
            return self.body.send(Command::Incantation);
        }
        self.keep_camp();
        if self.living_mates().any(|mate| mate.lost) {
            self.report(self.is_called());
        }
        if self.living_mates().next().is_none() {
            self.lay_if_wanted();
        }
        self.body.send(Command::ConnectNbr);
        self.body.send(Command::Look);
    }

    /// Sounds the beacon, puts down stones, and eats.
    pub(super) fn keep_camp(&mut self) {
        self.report(self.is_called());
        self.deliver(false);
        if self.body.stock[FOOD] < LARDER && self.orders.pile[FOOD] > 0 {
            self.body.send(Command::Take(FOOD));
        }
    }

    /// A chief who is drawn into the ritual is of no use as a beacon, so it steps aside as that begins.
    fn is_in_the_way(&self) -> bool {
        let level = self.body.level;
        let has_stones = Recipe::from_level(level).is_some_and(|recipe| recipe.lies_in(&self.orders.pile));
        has_stones && self.orders.muster && !self.is_called() && self.are_called_ready_at(level)
    }

    /// Brings the orders up to date.
    pub(super) fn review(&mut self) {
        let pile = self.body.view.first().filter(|_| self.is_in_camp()).map_or(self.orders.pile, |here| here.stock);
        let (count, size) = (self.living_mates().count() + 1, self.upbringing.team_size.max(WINNERS));
        let is_growing = count < WINNERS || (count == WINNERS && size > WINNERS && self.body.age < 200);
        let (level, called) = if is_growing { (1, Vec::new()) } else { self.choose_called() };
        let has_stones = Recipe::from_level(level).is_some_and(|recipe| recipe.lies_in(&pile));
        if has_stones || called != self.orders.called {
            self.progress_at = self.body.age;
        }
        let has_gatherers = count >= WINNERS + 3;
        let mut wanted = Recipe::stones_for(level..=level + 1);
        wanted[FOOD] = if has_gatherers && level < TOP_LEVEL - 1 { 14 } else { 4 };
        let carried = self.living_mates().fold(pile, |sum, mate| plus(sum, mate.stock));
        let spare: Stock = [0, 1, 1, 2, 1, 1, 1];
        self.orders = Orders {
            camp: self.orders.camp,
            called,
            muster: has_stones || (has_gatherers && self.body.age < self.progress_at + PATIENCE),
            wanted,
            pile,
            sought: lacking(plus(Recipe::stones_for(level..=TOP_LEVEL), spare), carried),
            eggs_wanted: (size.saturating_sub(count) as u32).saturating_sub(self.body.eggs),
        };
    }

    /// The level to work on, and who is to rise from it: the lowest of the best six, or if too few are of that
    /// level, those below who must catch up first.
    fn choose_called(&self) -> (u8, Vec<Id>) {
        let rank = |id: Id, in_camp: bool, lost: bool| {
            2 * u8::from(in_camp) + 2 * u8::from(!lost) + u8::from(self.orders.called.contains(&id))
        };
        let mates = self.living_mates().map(|mate| (mate.level, 1 + rank(mate.id, mate.in_camp, mate.lost), mate.id));
        // A person wants to take part; an AI chief is the last choice.
        let own = (self.body.level, if self.hand.is_some() { u8::MAX } else { 0 }, self.id);
        let mut team: Vec<(u8, u8, Id)> = mates.chain([own]).collect();
        team.sort_unstable_by_key(|&member| Reverse(member));
        let sixth = team[team.len().min(WINNERS) - 1].0;
        for (level, recipe) in (1..=sixth).rev().filter_map(|level| Some((level, Recipe::from_level(level)?))) {
            let among_best = team.iter().take(WINNERS).filter(|member| member.0 == level).count();
            let fitting = team.iter().filter(|member| member.0 == level).map(|member| member.2);
            let mut called: Vec<Id> = fitting.take(among_best.max(recipe.players)).collect();
            if called.len() >= recipe.players {
                called.sort_unstable_by_key(|&id| (id != self.id, id));
                return (level, called);
            }
        }
        (sixth, Vec::new())
    }
}
