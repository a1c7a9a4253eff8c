//! Everyone but the chief: finding the camp, standing in rituals, and bringing what is needed.

use super::Brain;
use super::report::Report;
use crate::games::zappy::command::Command;
use crate::games::zappy::rules::{FOOD, LINEMATE, Place, STONES, Stock, TOP_LEVEL, WINNERS, lacking};

/// Enough food to outlive a ritual.
const FED: u32 = 3;
const SATED: u32 = 8;
/// A gatherer gives away the food that it has beyond this.
const KEPT_FOOD: u32 = 5;
/// In the late rituals, when food runs low, the first of the called leaves the others time for two meals.
const PAUSE_UNITS: u64 = 15;
const REPORT_INTERVAL: u64 = 150;

impl Brain {
    pub(super) fn update_hunger(&mut self) {
        let in_pile = self.session.view.first().map_or(self.orders.pile, |here| here.stock)[FOOD];
        let distance = self.camp.map(|camp| self.session.period().distance(self.session.place, camp));
        let is_near_pile =
            self.is_called() && self.orders.pile[FOOD] >= 6 && distance.is_some_and(|distance| distance <= 8);
        let can_eat_here = (self.is_in_camp() && in_pile > 0) || is_near_pile;
        let food = self.session.stock[FOOD];
        // With nobody to bring food, or where it is slow to grow back, finding some takes longer.
        let is_scarce = self.living_mates().count() < WINNERS + 2 || self.session.size.tiles() > 2500;
        let margin = if is_scarce { 2 } else { 0 };
        let sated = if self.chief == Some(self.id) { KEPT_FOOD } else { SATED };
        self.hungry =
            if self.hungry { food < sated + margin && !is_near_pile } else { food < FED + margin && !can_eat_here };
    }

    pub(super) fn report_if_due(&mut self, ready: bool) {
        let told = &self.last_report;
        let has_changed = told.ready != ready || told.level != self.session.level || told.lost != self.camp.is_none();
        if has_changed
            || (told.in_camp && !self.is_in_camp() && told.orders.is_some())
            || self.session.age >= self.reported_at + REPORT_INTERVAL
        {
            self.report(ready);
        }
    }

    pub(super) fn plan_as_follower(&mut self) {
        if self.lay_as_founder() || self.lay_in_camp() {
            return;
        }
        let is_needed = (self.is_called() || self.can_stand_in() || self.is_awaited()) && !self.is_outranked();
        if is_needed && self.is_in_camp() && !self.hungry {
            self.stand_by();
            return;
        }
        let has_risen = self.last_report.level != self.session.level;
        let in_the_way = !is_needed
            && (has_risen
                || (self.is_opening() && self.is_outranked())
                || self.orders.keep_clear == Some(self.session.level));
        if in_the_way && self.is_in_camp() {
            self.session.send(Command::Forward);
            return;
        }
        if !(is_needed && self.last_report.lost) || self.session.age >= self.reported_at + REPORT_INTERVAL {
            self.report_if_due(false);
        }
        if self.hungry && self.raid_larder() {
            return;
        }
        if self.hungry || in_the_way {
            self.forage();
            return;
        }
        // A newborn has not heard everyone yet. Until six have been called, finding the camp is the more pressing.
        let is_short = self.living_mates().count() < WINNERS && (self.is_founder || self.session.age > 100);
        let is_spare = is_short || (self.camp.is_some() && !self.orders.called.is_empty());
        if !is_needed && is_spare && (!self.is_in_camp() || is_short) && self.lay_if_wanted() {
            return;
        }
        if self.is_in_camp() && self.deliver(true) {
            self.session.send(Command::Look);
            return;
        }
        if !is_needed && self.camp.is_some() && self.is_raider() && self.raid() {
            return;
        }
        match self.camp {
            None => self.seek_camp(),
            Some(camp) if !self.is_in_camp() && (is_needed || self.is_worth_going_to(camp)) => {
                self.session.walk_to(camp);
                if !is_needed {
                    self.session.send(Command::Look);
                }
            }
            Some(_) => {
                if !self.raid() {
                    self.forage();
                }
            }
        }
    }

    /// Whether one of the called, of this player's level, has still not found the camp.
    fn can_stand_in(&self) -> bool {
        let is_late =
            |mate: &Report| mate.lost && mate.level == self.session.level && self.orders.called.contains(&mate.id);
        self.orders.muster && self.living_mates().any(is_late)
    }

    pub(super) fn lay_if_wanted(&mut self) -> bool {
        if self.orders.eggs_wanted == 0 || self.session.age < self.next_egg_at {
            return false;
        }
        self.next_egg_at = self.session.age + 70;
        let lays = self.rng.chance(self.orders.eggs_wanted, self.living_mates().count().max(1) as u32);
        if lays {
            self.session.send(Command::Fork);
        }
        lays
    }

    /// Between rituals every unit counts, so the called eat, report and begin with no pause.
    fn stand_by(&mut self) {
        let food = self.session.stock[FOOD];
        let in_pile = self.orders.pile[FOOD];
        // A ritual and its pause take a little over two and a half meals.
        let appetite = (FED + u32::from((TOP_LEVEL - 1).saturating_sub(self.session.level)) * 8 / 3)
            .min(SATED + 2)
            .saturating_sub(food);
        if self.last_report.level != self.session.level {
            // When food is short, those who have enough for the next ritual too leave it to the others.
            let share = if food >= 2 * FED { in_pile / 6 } else { in_pile };
            let meals = appetite.min(share).min(2);
            // One speaks for all, each in turn, and has time for one meal less.
            let others = self.orders.called.get(1..).unwrap_or_default();
            let speaks = others.is_empty() || others[usize::from(self.session.level) % others.len()] == self.id;
            let is_prompt = self.session.age <= self.levelled_up_at + 1;
            let is_fed = food >= FED
                || (is_prompt && food + 2 - u32::from(speaks) >= FED && in_pile >= 10 && self.session.level > 3);
            if is_fed && self.last_report.ready && self.last_report.level + 1 == self.session.level {
                if speaks {
                    self.report(true);
                } else {
                    self.last_report.level = self.session.level;
                    self.reported_at = self.session.age;
                }
                self.session.repeat(Command::Take(FOOD), meals.min(2 - u32::from(speaks)));
                return;
            }
            // Said first, before a ritual can draw in a player who would not outlive it.
            self.report(food >= FED);
            self.session.repeat(Command::Take(FOOD), meals);
            return;
        }
        self.report_if_due(food >= FED);
        if food >= FED && self.may_begin_ritual() {
            self.session.send(Command::Incantation);
            self.deliver(false);
            return;
        }
        // A command that a ritual interrupts is finished after it, so none is begun when one is near.
        let is_near = self.session.age < self.reported_at + 30 || (self.is_opening() && self.orders.pile[LINEMATE] > 0);
        if (appetite > 0 || food < SATED) && in_pile > 0 && (food < FED || !is_near) {
            self.session.send(Command::Take(FOOD));
            self.orders.pile[FOOD] -= 1;
        } else if !self.deliver(false) && (!is_near || food < FED) {
            self.session.send(Command::Look);
        }
    }

    pub(super) fn are_called_ready_at(&self, level: u8) -> bool {
        let is_ready = |id| self.mates.get(id).is_some_and(|(mate, _)| mate.ready && mate.level == level);
        !self.orders.called.is_empty() && self.orders.called.iter().all(|id| *id == self.id || is_ready(id))
    }

    /// Stones are not checked: an incantation that lacks them fails at no cost.
    pub(super) fn may_begin_ritual(&self) -> bool {
        let chief = self.chief.and_then(|chief| self.mates.get(&chief)).map(|(chief, _)| chief);
        let chief_in_the_way = chief.is_some_and(|chief| {
            (chief.in_camp || self.session.age <= self.beacon_at + 7) && chief.level == self.session.level
        });
        let rested = self.session.age
            >= self.levelled_up_at + self.config.rest.max(if self.session.level > 3 { PAUSE_UNITS } else { 0 });
        self.orders.called.first() == Some(&self.id)
            && self.are_called_ready_at(self.session.level)
            && !chief_in_the_way
            && rested
    }

    /// What this player could add to a pile.
    fn offering(&self, pile: Stock) -> Stock {
        let short = lacking(self.orders.wanted, pile);
        let mut spare = self.session.stock;
        spare[FOOD] = spare[FOOD].saturating_sub(if self.orders.called.contains(&self.id) { SATED } else { KEPT_FOOD });
        std::array::from_fn(|kind| short[kind].min(spare[kind]))
    }

    fn is_worth_going_to(&self, camp: Place) -> bool {
        let offering = self.offering(self.orders.pile);
        let (dx, dy) = self.session.offset_to(camp);
        let distance = dx.unsigned_abs() + dy.unsigned_abs();
        let can_get_there = self.session.stock[FOOD] >= FED + distance / 12;
        can_get_there
            && (STONES.into_iter().any(|kind| offering[kind] > 0) || offering[FOOD] >= (2 + distance / 3).min(5))
    }

    /// Puts down what the pile lacks. False if that is nothing.
    pub(super) fn deliver(&mut self, food_too: bool) -> bool {
        let seen = self.session.view.first().filter(|_| food_too).map(|here| here.stock);
        let mut offering = self.offering(seen.unwrap_or(self.orders.pile));
        offering[FOOD] *= u32::from(food_too);
        for kind in (0..offering.len()).rev() {
            self.session.repeat(Command::Set(kind), offering[kind]);
        }
        offering != Stock::default()
    }

    /// Walks a little way towards where the beacon seems to be, listening as it goes.
    fn seek_camp(&mut self) {
        let Some(guess) = self.compass.guess(&self.session) else {
            if self.session.age < 60 {
                self.pick_up_here();
            } else {
                self.forage();
            }
            return;
        };
        let is_in_a_hurry = self.is_opening() && self.orders.pile[LINEMATE] > 0;
        if !is_in_a_hurry && self.pick_up_here() {
            return;
        }
        let (ahead, right) = self.session.facing.relative(self.session.offset_to(guess));
        let is_far = self.session.size.width.max(self.session.size.height) > 20 && ahead.abs() + right.abs() > 5;
        let stride = if is_far { 4 } else { 1 + i32::from(ahead.abs().max(right.abs()) > 2) };
        let (ahead, right) =
            if ahead > 0 || right == 0 { (ahead.clamp(-stride, stride), 0) } else { (0, right.clamp(-stride, stride)) };
        self.session.walk_to(self.session.facing.reach(self.session.place, ahead, right));
        if is_far || self.session.stock[FOOD] < KEPT_FOOD {
            self.session.send(Command::Look);
        }
    }
}
