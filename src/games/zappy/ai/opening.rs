//! The time before the first ritual, which is most of what a match loses: getting six players and a chief to one tile.

use super::Brain;
use super::report::{Id, Report};
use crate::games::zappy::command::Command;
use crate::games::zappy::rules::{FOOD, LINEMATE, WINNERS};

/// On a map no larger than this, those who are lost soon find the camp.
const NEAR_TILES: usize = 200;
const OPENING_UNITS: u64 = 300;

impl Brain {
    /// The lowest number becomes chief, so a player who stands on linemate takes a low one: its tile will do as camp.
    pub(super) fn introduce(&mut self) {
        if self.session.age == 0 {
            self.session.send(Command::Look);
            return;
        }
        self.is_founder = self.chief.is_none() && self.mates.is_empty();
        self.has_laid_last = self.count_by_orders() >= 4;
        let has_linemate = self.session.view.first().is_some_and(|here| here.stock[LINEMATE] > 0);
        self.id = self.id >> 1 | Id::from(!has_linemate) << (Id::BITS - 1);
        if self.chief.is_some() && self.camp.is_none() && self.orders.called.len() < WINNERS {
            // Those who are lost are of no use yet, so the first report can wait.
            self.last_report = Report { serial: 1, level: 1, lost: true, ..Report::default() };
            self.plan_as_follower();
        } else {
            self.report(false);
        }
    }

    /// It takes a seventh player to be chief, so one of six does not wait for the order to lay. False if it need not.
    pub(super) fn lay_as_founder(&mut self) -> bool {
        let count = self.living_mates().count() + 1;
        let lays = self.is_founder && self.next_egg_at == 0 && count <= WINNERS && count < self.team_size();
        if lays {
            self.next_egg_at = self.session.age + 140;
            self.session.send(Command::Fork);
        }
        lays
    }

    /// Whether six others have said that they are ready before this player could.
    pub(super) fn is_outranked(&self) -> bool {
        let ready = self.living_mates().filter(|mate| mate.ready && mate.level == self.session.level).count();
        !self.last_report.ready && ready >= WINNERS
    }

    /// The chief asks for food once the first ritual has begun.
    pub(super) fn is_opening(&self) -> bool {
        self.session.age < OPENING_UNITS
            && self.session.level == 1
            && self.orders.wanted[FOOD] == 0
            && self.living_mates().all(|mate| mate.level == 1)
    }

    /// Before the first ritual, whoever is in camp stays until six are.
    pub(super) fn is_awaited(&self) -> bool {
        let is_close = self.camp.is_some_and(|camp| self.session.period().distance(self.session.place, camp) <= 2);
        self.is_opening() && is_close && self.orders.pile[LINEMATE] > 0 && self.orders.keep_clear.is_none()
    }

    /// The team's size as the chief last reckoned it.
    fn count_by_orders(&self) -> usize {
        self.chief.map_or(0, |_| self.team_size().saturating_sub(self.orders.eggs_wanted as usize))
    }

    /// The quickest way to six players in camp is often to lay them there, as they need not find it.
    fn should_lay_in_camp(&self) -> bool {
        let count = (self.living_mates().count() + 1).max(if self.is_founder { 0 } else { self.count_by_orders() });
        let gathered = self.living_mates().filter(|mate| !mate.lost).count() + 1;
        let is_far = self.session.size.tiles() > NEAR_TILES;
        let is_wanted = gathered <= (if self.chief == Some(self.id) { 2 } else { 5 }) && (count < WINNERS || is_far);
        let is_done = self.has_laid_last || self.living_mates().any(|mate| mate.ready);
        is_wanted && !is_done && self.is_opening() && self.is_in_camp() && count < self.team_size()
    }

    /// False if no egg is called for.
    pub(super) fn lay_in_camp(&mut self) -> bool {
        if !self.should_lay_in_camp() {
            return false;
        }
        // If three lay, that makes the seven.
        self.has_laid_last = self.living_mates().filter(|mate| !mate.lost).count() >= 3;
        // The last egg has just hatched, and this tells the newborn where it is.
        if self.session.age > self.reported_at + 10 || (self.chief == Some(self.id) && self.living_mates().count() > 0)
        {
            self.report(false);
        }
        self.session.send(Command::Fork);
        true
    }
}
