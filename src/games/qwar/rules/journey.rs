//! Crossing the map: choosing a sector, and arriving in it.

use super::campaign::MAX_ROUTE;
use super::scaling::Scaling;
use super::{Campaign, Encounter, Event, Input, Offer, Phase, Plan, Reward};
use crate::games::qwar::{GridPos, Map};
use crate::sim::{Rng, Seat, Tick, Turn};

/// A screen ignores presses for this long, since the trigger is still being pulled when it comes.
const INPUT_LOCK_STEPS: Tick = 24;

/// What one seat has just done on a screen between fights.
#[derive(Default)]
pub(super) struct Presses {
    pub pushed: (i8, i8),
    pub fired: bool,
    /// What the mouse has come on to, or has clicked.
    pub pointed: Option<u8>,
}

impl Campaign {
    /// What Frontier has in store at a place on the map. Classic has no plans.
    pub fn plan(&self, place: GridPos) -> Option<&Plan> {
        self.chart.as_ref().map(|chart| chart.plan(place))
    }

    /// How many more jumps away from the goal the front allows. Classic has no front.
    pub fn detours_left(&self) -> Option<u32> {
        let made = self.progress.jumps.saturating_sub(self.progress.place.depth()) / 2;
        self.chart.as_ref().map(|chart| chart.detours.saturating_sub(made))
    }

    /// Whether the front will have overtaken a sector by the next jump, so that it cannot be entered.
    pub fn is_overtaken(&self, place: GridPos) -> bool {
        self.chart.as_ref().is_some_and(|chart| place.depth() + 2 * chart.detours <= self.progress.jumps)
    }

    /// The sector that lies this way from the ships, if they may jump to it.
    pub fn open_neighbour(&self, way: (i8, i8)) -> Option<GridPos> {
        self.map.beside(self.progress.place, way).filter(|&place| way != (0, 0) && !self.is_overtaken(place))
    }

    /// A generator for the current sector. Stream 0 is a sector's fight, and stream 1 Classic's upgrades. Neither
    /// depends on the route.
    pub(super) fn rng(&self, stream: u64) -> Rng {
        let GridPos(column, row) = self.progress.place;
        Rng::stream(self.seed, stream << 16 | u64::from(row) << 8 | u64::from(column))
    }

    pub(super) fn go_to(&mut self, place: GridPos, events: &mut Vec<Event>) {
        if self.route.len() >= MAX_ROUTE {
            self.route.remove(0);
        }
        self.route.push(place);
        self.progress.place = place;
        let is_classic_start = self.progress.ticks == 0 && self.map.cell(place).is_some_and(|cell| cell.is_empty());
        let nothing_to_do = self.has_visited(place) || is_classic_start;
        self.progress.visited[usize::from(place.1)] |= 1 << place.0;
        let plan = self.plan(place).copied();
        if nothing_to_do {
            self.show_map();
            return;
        }
        if let Some(plan) = plan {
            self.progress.log.meet_encounter(plan.encounter);
        }
        match plan {
            Some(plan) if plan.encounter == Encounter::Trader => {
                self.present(Offer::trader(&plan, self.ships(), self.alert()))
            }
            Some(plan) if plan.encounter == Encounter::Cache => self.give(&plan, plan.reward),
            Some(plan) if plan.is_optional => self.present(Offer::hail()),
            _ => self.start_fight(events),
        }
    }

    pub(super) fn start_fight(&mut self, events: &mut Vec<Event>) {
        let place = self.progress.place;
        let (cell, plan) = (self.map.cell(place).unwrap_or_default(), self.plan(place).copied());
        if let Some(condition) = plan.and_then(|plan| plan.condition) {
            self.progress.log.meet_condition(condition);
        }
        self.progress.log.has_met_rocks |= cell.asteroids;
        let (rng, scaling) = (self.rng(0), Scaling::new(&self.tuning, self.progress.won, self.seats));
        self.sector.enter(cell, place == self.map.goal(), plan, rng, &mut self.progress.ships, &scaling);
        self.begin(Phase::Fight);
        events.push(Event::Entered);
    }

    /// Hands out a Frontier sector's reward.
    pub(super) fn give(&mut self, plan: &Plan, reward: Reward) {
        for ship in &mut self.progress.ships {
            ship.scrap = ship.scrap.saturating_add(self.tuning.risk_scrap * u16::from(plan.risk));
            if reward == Reward::Supplies {
                ship.scrap = ship.scrap.saturating_add(self.tuning.supply_scrap);
                ship.recharge(self.tuning.supply_shields, &self.tuning);
            }
        }
        self.present(Offer::reward(plan, reward, self.ships()));
    }

    pub(super) fn show_map(&mut self) {
        let neighbours = Map::WAYS.into_iter().filter_map(|way| self.open_neighbour(way));
        self.progress.cursor = neighbours.min_by_key(|&place| self.has_visited(place)).unwrap_or_default();
        self.begin(Phase::Map);
    }

    pub(super) fn presses(&self, seat: Seat, turn: &Turn<Input>) -> Presses {
        let (ship, input) = (&self.progress.ships[seat], turn.input(seat));
        if self.progress.phase_age < INPUT_LOCK_STEPS || ship.away {
            return Presses::default();
        }
        // A second stick fires as it aims, and a twitch of it must not take a card.
        let is_by_stick = self.tuning.frontier && input.is_aimed();
        let fired = input.fire && !ship.last_input.fire && !is_by_stick;
        Presses {
            pushed: if input.pointing() != ship.last_input.pointing() { input.pointing() } else { (0, 0) },
            fired,
            pointed: input.pointed.filter(|_| fired || input.pointed != ship.last_input.pointed),
        }
    }

    pub(super) fn choose_sector(&mut self, turn: &Turn<Input>, events: &mut Vec<Event>) {
        for seat in 0..self.seats {
            let Presses { pushed, fired, pointed } = self.presses(seat, turn);
            let way = pointed.and_then(|index| Map::WAYS.get(usize::from(index)).copied()).unwrap_or(pushed);
            if let Some(place) = self.open_neighbour(way) {
                self.progress.cursor = place;
                events.push(Event::CursorMoved);
            } else if way != (0, 0) && self.map.beside(self.progress.place, way).is_some() {
                events.push(Event::Refused);
                continue;
            }
            if fired {
                self.progress.jumps = self.progress.jumps.saturating_add(1);
                self.go_to(self.progress.cursor, events);
                return;
            }
        }
    }
}
