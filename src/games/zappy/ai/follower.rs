//! Everyone but the chief: finding the camp, standing in rituals, and bringing what is needed.

use super::Brain;
use crate::games::zappy::command::Command;
use crate::games::zappy::rules::{FOOD, Place, STONES, Stock, TOP_LEVEL, lacking};

/// Enough food to outlive a ritual.
const FED: u32 = 3;
const SATED: u32 = 8;
/// A gatherer gives away the food that it has beyond this.
const KEPT_FOOD: u32 = 5;
const REPORT_EVERY: u64 = 150;

impl Brain {
    pub(super) fn mind_hunger(&mut self) {
        let in_pile = self.body.view.first().map_or(self.orders.pile, |here| here.stock)[FOOD];
        let can_eat_here = self.is_in_camp() && in_pile > 0;
        let food = self.body.stock[FOOD];
        self.hungry = if self.hungry { food < SATED } else { food < FED && !can_eat_here };
    }

    pub(super) fn report_if_due(&mut self, ready: bool) {
        let (told, at) = &self.told;
        let has_news = told.ready != ready || told.level != self.body.level || told.lost != self.camp.is_none();
        if has_news
            || (told.in_camp && !self.is_in_camp() && told.orders.is_some())
            || self.body.age >= at + REPORT_EVERY
        {
            self.report(ready);
        }
    }

    pub(super) fn serve(&mut self) {
        if self.is_called() && self.is_in_camp() && !self.hungry {
            return self.stand_by();
        }
        self.report_if_due(false);
        if self.hungry {
            return self.forage();
        }
        if !self.is_called() && self.lay_if_wanted() {
            return;
        }
        if self.is_in_camp() && self.deliver(true) {
            return self.body.send(Command::Look);
        }
        match self.camp {
            None => self.seek_camp(),
            Some(camp) if !self.is_in_camp() && (self.is_called() || self.is_worth_going_to(camp)) => {
                self.body.walk_to(camp);
                self.body.send(Command::Look);
            }
            Some(_) => self.forage(),
        }
    }

    pub(super) fn lay_if_wanted(&mut self) -> bool {
        if self.orders.eggs_wanted == 0 || self.body.age < self.next_egg_at {
            return false;
        }
        self.next_egg_at = self.body.age + 70;
        let lays = self.random.chance(self.orders.eggs_wanted, self.living_mates().count().max(1) as u32);
        self.body.repeat(Command::Fork, lays.into());
        lays
    }

    /// Between rituals every unit counts, so the called eat, report and begin with no pause.
    fn stand_by(&mut self) {
        let (food, fresh) = (self.body.stock[FOOD], self.told.0.level != self.body.level);
        let last = self.body.level >= TOP_LEVEL - 1;
        let appetite = (if last { FED } else { SATED }).saturating_sub(food);
        if fresh && food >= FED {
            self.report(true);
            return self.body.repeat(Command::Take(FOOD), appetite.min(self.orders.pile[FOOD].div_ceil(6)).min(2));
        }
        self.report_if_due(food >= FED);
        if food >= FED && self.may_begin_ritual() {
            return self.body.send(Command::Incantation);
        }
        if appetite > 0 && self.orders.pile[FOOD] > 0 && (food < FED || self.orders.called[0] != self.id) {
            self.body.send(Command::Take(FOOD));
            self.orders.pile[FOOD] -= 1;
        } else if !self.deliver(false) && (self.orders.called[0] != self.id || food < FED) {
            self.body.send(Command::Look);
        }
    }

    pub(super) fn are_called_ready_at(&self, level: u8) -> bool {
        let is_ready = |id| self.mates.get(id).is_some_and(|(mate, _)| mate.ready && mate.level == level);
        !self.orders.called.is_empty() && self.orders.called.iter().all(|id| *id == self.id || is_ready(id))
    }

    /// Stones are not checked: an incantation that lacks them fails at no cost.
    pub(super) fn may_begin_ritual(&self) -> bool {
        let chief = self.chief.and_then(|chief| self.mates.get(&chief)).map(|(chief, _)| chief);
        let chief_in_the_way = chief.is_some_and(|chief| chief.in_camp && chief.level == self.body.level);
        let rested = self.body.age >= self.rose_at + self.upbringing.rest;
        self.orders.called.first() == Some(&self.id)
            && self.are_called_ready_at(self.body.level)
            && !chief_in_the_way
            && rested
    }

    /// What this player could add to a pile.
    fn offering(&self, pile: Stock) -> Stock {
        let (short, mut spare) = (lacking(self.orders.wanted, pile), self.body.stock);
        spare[FOOD] = spare[FOOD].saturating_sub(KEPT_FOOD);
        std::array::from_fn(|kind| short[kind].min(spare[kind]))
    }

    fn is_worth_going_to(&self, camp: Place) -> bool {
        let (offering, (dx, dy)) = (self.offering(self.orders.pile), self.body.offset_to(camp));
        let distance = dx.unsigned_abs() + dy.unsigned_abs();
        let can_get_there = self.body.stock[FOOD] >= FED + distance / 12;
        can_get_there
            && (STONES.into_iter().any(|kind| offering[kind] > 0) || offering[FOOD] >= (2 + distance / 3).min(5))
    }

    /// Puts down what the pile lacks. False if that is nothing.
    pub(super) fn deliver(&mut self, food_too: bool) -> bool {
        let seen = self.body.view.first().filter(|_| food_too).map(|here| here.stock);
        let mut offering = self.offering(seen.unwrap_or(self.orders.pile));
        offering[FOOD] *= u32::from(food_too);
        (0..offering.len()).rev().for_each(|kind| self.body.repeat(Command::Set(kind), offering[kind]));
        offering != Stock::default()
    }

    /// Walks towards the beacon, one bearing at a time, in longer strides while the way stays the same.
    fn seek_camp(&mut self) {
        let Some(bearing) =
            self.bearing.filter(|bearing| self.body.age < bearing.heard_at + 30 + 7 * self.stride.1 as u64)
        else {
            let is_newborn = self.body.age < 30;
            return if is_newborn { _ = self.pick_up_here() } else { self.forage() };
        };
        if self.pick_up_here() || bearing.from != self.body.place {
            return;
        }
        let longest = (self.body.size.width.max(self.body.size.height) / 12).clamp(1, 7);
        let length = if self.stride.0 == bearing.way { longest.min(self.stride.1 + 1) } else { 1 };
        self.stride = (bearing.way, length);
        let (ahead, right) = self.body.facing.relative(bearing.way);
        let (ahead, right) = if ahead > 0 || right == 0 { (ahead, 0) } else { (0, right) };
        self.body.walk_to(self.body.facing.reach(self.body.place, ahead * length, right * length));
        if length > 1 {
            self.body.send(Command::Look);
        }
    }
}
