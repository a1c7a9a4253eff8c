//! The chief: choosing who rises next and what is needed, and keeping the beacon going.

use std::cmp::Reverse;

use super::report::{Id, Orders, Report};
use super::{Brain, SessionState, Style};
use crate::games::zappy::command::Command;
use crate::games::zappy::rules::{
    FOOD, LINEMATE, RITUAL_UNITS, Recipe, STONES, Stock, TOP_LEVEL, WINNERS, lacking, plus,
};

/// The chief eats from the pile when it has less than this.
const MIN_FOOD: u32 = 6;
/// How long the called stand idle for lack of stones before they help to gather.
const MAX_IDLE_UNITS: u64 = 400;

impl Brain {
    pub(super) fn plan_as_chief(&mut self) {
        self.update_orders();
        if self.push_back() {
            return;
        }
        self.move_camp_if_besieged();
        if self.hungry {
            self.report_if_due(false);
            self.forage();
            return;
        }
        let Some(camp) = self.camp else { return };
        if self.is_in_the_way() {
            // The ritual begins a step after this is heard. Turning round lets it, and makes ready for the way back.
            self.report_from(false, false);
            self.session.repeat(Command::Forward, u32::from(self.is_in_camp()));
            self.session.repeat(Command::Left, 2);
            self.session.send(Command::Forward);
            self.stepped_aside_at = Some(self.session.age);
            self.session.send(Command::Look);
            return;
        }
        if !self.is_in_camp() {
            self.report_if_due(false);
            self.session.walk_to(camp);
            self.session.send(Command::Look);
            return;
        }
        if self.is_called() && self.may_begin_ritual() {
            self.session.send(Command::Incantation);
            return;
        }
        if self.lay_in_camp() {
            return;
        }
        if self.guards_stones() {
            if !self.move_stones() {
                self.keep_camp();
            }
            self.session.send(Command::ConnectNbr);
            self.session.send(Command::Look);
            return;
        }
        self.keep_camp();
        let is_gathering = self.stepped_aside_at.is_none()
            && self.orders.pile[LINEMATE] > 0
            && self.living_mates().count() + 1 >= WINNERS;
        if is_gathering && !self.is_called() && !self.rng.chance(1, 12) {
            // While the called arrive for the first ritual, the beacon matters more than the pile.
            return;
        }
        // An egg is worth a silent beacon only while nobody needs it, and there are few others to lay.
        let is_needed = self
            .living_mates()
            .any(|mate| mate.lost && (self.stepped_aside_at.is_none() || self.orders.called.contains(&mate.id)));
        let count = self.living_mates().count();
        let has_time = count < 2 || (!is_needed && self.stepped_aside_at.is_some() && count < WINNERS + 3);
        if has_time && self.lay_if_wanted() {
            return;
        }
        if self.living_mates().any(|mate| mate.lost) {
            self.report(self.is_called());
        }
        self.session.send(Command::ConnectNbr);
        self.session.send(Command::Look);
    }

    /// Sounds the beacon, puts down stones, and eats.
    fn keep_camp(&mut self) {
        self.report(self.is_called());
        if !self.guards_stones() {
            self.deliver(false);
        }
        if self.is_map_small() && !STONES.into_iter().any(|kind| self.orders.wanted[kind] > 0) {
            for kind in STONES {
                self.session.repeat(Command::Take(kind), self.orders.pile[kind].min(1));
            }
        }
        if self.session.stock[FOOD] < MIN_FOOD && self.orders.pile[FOOD] > 0 {
            self.session.send(Command::Take(FOOD));
        }
    }

    /// A tiny map cannot feed a large team.
    pub(super) fn team_size(&self) -> usize {
        self.config.team_size.min(self.session.size.tiles() / 2).max(WINNERS)
    }

    fn is_map_small(&self) -> bool {
        self.session.size.tiles() < 64
    }

    /// A chief who is drawn into the ritual is of no use as a beacon, so it steps aside as that begins.
    fn is_in_the_way(&self) -> bool {
        let level = self.session.level;
        let has_stones = Recipe::from_level(level).is_some_and(|recipe| recipe.lies_in(&self.orders.pile));
        has_stones && self.orders.keep_clear == Some(level) && !self.is_called()
    }

    /// Brings the orders up to date.
    fn update_orders(&mut self) {
        let pile = self.session.view.first().filter(|_| self.is_in_camp()).map_or(self.orders.pile, |here| here.stock);
        let count = self.living_mates().count() + 1;
        let size = self.team_size();
        let is_growing = count < WINNERS || (count == WINNERS && size > WINNERS && self.session.age < 200);
        let (level, called) = if is_growing { (1, Vec::new()) } else { self.choose_called() };
        let has_stones = Recipe::from_level(level).is_some_and(|recipe| recipe.lies_in(&pile));
        if (has_stones && !called.is_empty()) || called != self.orders.called {
            self.progress_at = self.session.age;
        }
        let has_gatherers = count >= WINNERS + 3;
        let carried = self.living_mates().fold(plus(pile, self.session.stock), |sum, mate| plus(sum, mate.stock));
        // What lies in camp counts against the top-up, so on a small map nothing is put down until all is in hand.
        let in_hand = Recipe::from_level(level).is_some_and(|recipe| recipe.lies_in(&carried));
        let rituals_ahead = if self.is_map_small() { u8::from(in_hand) } else { 2 };
        let mut wanted = Recipe::stones_for(level..=level + rituals_ahead - 1);
        if self.config.style == Style::Hoarder && level > 1 {
            wanted = plus(plus(wanted, pile), [3; 7]);
        }
        // Before the first ritual any giver may yet be called, and need its food.
        let is_feeding = self.stepped_aside_at.is_some() || level > 1 || self.flag.is_some();
        wanted[FOOD] =
            (self.session.size.tiles() / 6).min(if has_gatherers { 16 } else { 8 }) as u32 * u32::from(is_feeding);
        let above = self.living_mates().filter(|mate| mate.level > level).min_by_key(|mate| mate.level);
        let is_stuck = called.is_empty() && count >= size && self.session.age > self.progress_at + MAX_IDLE_UNITS;
        let dismissed = above.filter(|_| is_stuck).map(|mate| mate.id);
        if is_stuck && dismissed.is_none() && self.session.level > level {
            self.state = SessionState::Dead;
        }
        let is_ready = |id: &Id| self.mates.get(id).is_some_and(|(mate, _)| mate.ready && mate.level == level);
        let are_ready = !called.is_empty() && called.iter().all(is_ready);
        let has_begun = self.stepped_aside_at.is_some_and(|at| self.session.age < at + u64::from(RITUAL_UNITS));
        let is_imminent = has_stones && !has_begun && are_ready;
        self.setbacks.update(level, self.session.age, are_ready, has_stones);
        if self.guards_stones() {
            let spare: Stock = [self.session.stock[FOOD], 1, 1, 1, 1, 1, 0];
            wanted = lacking(plus(wanted, spare), self.session.stock);
        }

        let spare: Stock = [0, 1, 1, 2, 1, 1, 1];
        self.orders = Orders {
            camp: self.orders.camp,
            keep_clear: is_imminent.then_some(level),
            called,
            muster: has_stones
                || (in_hand && self.guards_stones())
                || (has_gatherers && self.session.age < self.progress_at + MAX_IDLE_UNITS),
            wanted,
            pile,
            dismissed,
            sought: lacking(plus(Recipe::stones_for(level..=TOP_LEVEL), spare), carried),
            eggs_wanted: (size.saturating_sub(count) as u32).saturating_sub(self.session.eggs),
        };
    }

    /// The level to work on, and who is to rise from it: the lowest of the best six, or if too few are of that
    /// level, those below who must catch up first.
    fn choose_called(&self) -> (u8, Vec<Id>) {
        let rank = |mate: &Report| {
            1 + 4 * u8::from(mate.ready) + 2 * u8::from(!mate.lost) + u8::from(self.orders.called.contains(&mate.id))
        };
        let mates = self.living_mates().map(|mate| (mate.level, rank(mate), mate.id));
        // The chief is the last choice.
        let own = (self.session.level, 0, self.id);
        let mut team: Vec<(u8, u8, Id)> = mates.chain([own]).collect();
        team.sort_by_key(|&member| Reverse(member));
        let sixth = team[team.len().min(WINNERS) - 1].0;
        for (level, recipe) in (1..=sixth).rev().filter_map(|level| Some((level, Recipe::from_level(level)?))) {
            let among_best = team.iter().take(WINNERS).filter(|member| member.0 == level).count();
            let fitting = team.iter().filter(|member| member.0 == level).map(|member| member.2);
            let mut called: Vec<Id> = fitting.take(among_best.max(recipe.players)).collect();
            if called.len() >= recipe.players {
                called.sort_by_key(|&id| (id != self.id, id));
                return (level, called);
            }
        }
        (sixth, Vec::new())
    }
}
