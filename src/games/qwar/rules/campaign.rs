//! The campaign: from the map to a sector, to an upgrade, and back to the map.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::scaling::Scaling;
use super::{Event, Input, Sector, Ship, Tuning, Upgrade};
use crate::games::qwar::{GridPos, Map};
use crate::sim::{
    Layout, Outcome, Placing, PositionalTuning, Rng, Seat, Setup, Sim, SimCommand, SimError, Tick, Tunable, Turn,
    checksum_of,
};

pub const STEP: Duration = Duration::from_micros(16_667);
/// A screen ignores presses for this long, since the trigger is still being pulled when it comes.
const INPUT_LOCK_STEPS: Tick = 24;
const CLOSING_STEPS: Tick = 150;
/// Only the latest moves are kept, for drawing the route.
const MAX_ROUTE: usize = 512;

/// Which screen a campaign is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// Choosing where to go.
    Map,
    Fight,
    /// The fight is decided, and the last sparks are flying.
    Closing {
        won: bool,
    },
    Upgrades,
    Over {
        won: bool,
        finished: bool,
    },
}

/// All that a step can change, but for the sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Progress {
    ticks: Tick,
    phase: Phase,
    phase_age: Tick,
    place: GridPos,
    cursor: GridPos,
    /// A bit for each sector that has been flown, a word for each row.
    visited: [u32; 32],
    /// Sectors won that held something.
    won: u32,
    /// The points for the last sector won, and for the victory.
    bonus: u32,
    ships: [Ship; Campaign::MAX_SEATS],
}

/// The rules of Q War: the state of one whole campaign.
pub struct Campaign {
    map: Arc<Map>,
    tuning: Arc<Tuning>,
    seed: u64,
    seats: usize,
    progress: Progress,
    route: Vec<GridPos>,
    sector: Sector,
}

impl Campaign {
    pub fn map(&self) -> &Map {
        &self.map
    }

    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    pub fn phase(&self) -> Phase {
        self.progress.phase
    }

    /// Steps since the phase began.
    pub fn phase_age(&self) -> Tick {
        self.progress.phase_age
    }

    /// The last one flown, outside a fight.
    pub fn sector(&self) -> &Sector {
        &self.sector
    }

    pub fn ships(&self) -> &[Ship] {
        &self.progress.ships[..self.seats]
    }

    pub fn place(&self) -> GridPos {
        self.progress.place
    }

    /// The neighbour that the map's cursor is on.
    pub fn cursor(&self) -> GridPos {
        self.progress.cursor
    }

    pub fn route(&self) -> &[GridPos] {
        &self.route
    }

    pub fn has_visited(&self, GridPos(column, row): GridPos) -> bool {
        self.progress.visited[usize::from(row)] >> column & 1 == 1
    }

    pub fn sectors_won(&self) -> u32 {
        self.progress.won
    }

    pub fn bonus(&self) -> u32 {
        self.progress.bonus
    }

    /// Of all ships together.
    pub fn score(&self) -> u32 {
        self.ships().iter().fold(0, |sum, ship| sum.saturating_add(ship.score))
    }

    /// The strength of the next enemies and the worth of their points, in percent of the first.
    pub fn alert(&self) -> i32 {
        self.scaling().alert
    }

    fn scaling(&self) -> Scaling<'_> {
        Scaling::new(&self.tuning, self.progress.won, self.seats)
    }

    fn begin(&mut self, phase: Phase) {
        self.progress.phase = phase;
        self.progress.phase_age = 0;
    }

    /// A generator for the current sector. Stream 0 is a sector's fight, and stream 1 its upgrades. Neither depends on the route.
    fn rng(&self, stream: u64) -> Rng {
        let GridPos(column, row) = self.progress.place;
        Rng::stream(self.seed, stream << 16 | u64::from(row) << 8 | u64::from(column))
    }

    fn go_to(&mut self, place: GridPos, events: &mut Vec<Event>) {
        if self.route.len() >= MAX_ROUTE {
            self.route.remove(0);
        }
        self.route.push(place);
        self.progress.place = place;
        let cell = self.map.cell(place).unwrap_or_default();
        let nothing_to_do = self.has_visited(place) || (self.progress.ticks == 0 && cell.is_empty());
        self.progress.visited[usize::from(place.1)] |= 1 << place.0;
        if nothing_to_do {
            self.show_map();
            return;
        }
        let (rng, scaling) = (self.rng(0), Scaling::new(&self.tuning, self.progress.won, self.seats));
        self.sector.enter(cell, place == self.map.goal(), rng, &mut self.progress.ships[..self.seats], &scaling);
        self.begin(Phase::Fight);
        events.push(Event::Entered);
    }

    fn show_map(&mut self) {
        let neighbours = [(1, 0), (0, 1), (0, -1), (-1, 0)]
            .into_iter()
            .filter_map(|step| self.map.beside(self.progress.place, step));
        self.progress.cursor = neighbours.min_by_key(|&place| self.has_visited(place)).unwrap_or_default();
        self.begin(Phase::Map);
    }

    /// The direction that a seat has just pushed, and whether it has just pressed fire.
    fn presses(&self, seat: Seat, turn: &Turn<Input>) -> ((i8, i8), bool) {
        let (ship, input) = (&self.progress.ships[seat], turn.input(seat));
        let listening = self.progress.phase_age >= INPUT_LOCK_STEPS && !ship.away;
        let pushed =
            if listening && input.pointing() != ship.last_input.pointing() { input.pointing() } else { (0, 0) };
        (pushed, listening && input.fire && !ship.last_input.fire)
    }

    fn choose_sector(&mut self, turn: &Turn<Input>, events: &mut Vec<Event>) {
        for seat in 0..self.seats {
            let (pushed, fired) = self.presses(seat, turn);
            if let Some(place) = self.map.beside(self.progress.place, pushed).filter(|_| pushed != (0, 0)) {
                self.progress.cursor = place;
                events.push(Event::CursorMoved);
            }
            if fired {
                self.go_to(self.progress.cursor, events);
                return;
            }
        }
    }

    fn choose_upgrades(&mut self, turn: &Turn<Input>, events: &mut Vec<Event>) {
        for seat in 0..self.seats {
            let (((right, _), fired), ship) = (self.presses(seat, turn), &mut self.progress.ships[seat]);
            if right != 0 && !ship.chosen {
                ship.cursor = ship.cursor.saturating_add_signed(right).min(2);
                events.push(Event::CursorMoved);
            }
            if (fired || ship.away) && !ship.chosen {
                let upgrade = ship.offer[usize::from(ship.cursor.min(2))];
                ship.take(upgrade, &self.tuning);
                ship.chosen = true;
                events.push(Event::Took(upgrade));
            }
        }
        if self.ships().iter().all(|ship| ship.chosen) {
            self.show_map();
        }
    }

    fn check_fight_over(&mut self, events: &mut Vec<Event>) {
        if !self.ships().iter().any(Ship::is_flying) {
            self.begin(Phase::Closing { won: false });
            return;
        }
        if !self.sector.is_clear() {
            return;
        }
        self.progress.bonus = self.clearing_bonus();
        for ship in &mut self.progress.ships[..self.seats] {
            ship.score = ship.score.saturating_add(self.progress.bonus / self.seats as u32);
            ship.invulnerable = u8::MAX;
            if ship.shields == 0 {
                ship.shields = self.tuning.towed_shields;
            }
        }
        self.sector.enemy_shots.clear();
        self.begin(Phase::Closing { won: true });
        events.push(Event::Cleared);
    }

    /// The points for clearing the current sector, to be shared among the ships.
    fn clearing_bonus(&self) -> u32 {
        let (Sector { cell, is_last, took_damage, .. }, tuning) = (&self.sector, &self.tuning);
        let mut bonus = tuning.belt_bonus * u32::from(cell.asteroids)
            + tuning.station_bonus * u32::from(cell.station)
            + tuning.raider_bonus * u32::from(cell.ships);
        if !took_damage {
            bonus *= 2;
        }
        if *is_last {
            let shields: u32 =
                self.ships().iter().map(|ship| u32::from(ship.shields.min(ship.max_shields(tuning)))).sum();
            bonus += tuning.victory_bonus + tuning.shield_bonus * shields / self.seats as u32;
        }
        self.scaling().points(bonus)
    }

    fn leave_sector(&mut self, won: bool) {
        if !won || self.sector.is_last {
            self.begin(Phase::Over { won, finished: true });
            return;
        }
        if self.sector.cell.is_empty() {
            self.show_map();
            return;
        }
        self.progress.won = self.progress.won.saturating_add(1);
        let rng = &mut self.rng(1);
        for ship in &mut self.progress.ships {
            ship.offer = Upgrade::offer(ship.levels, rng);
            // The cursor starts on the repair if that is needed.
            ship.cursor = u8::from(ship.shields > ship.max_shields(&self.tuning) / 2);
            ship.chosen = false;
        }
        self.begin(Phase::Upgrades);
    }

    fn apply_command(&mut self, command: SimCommand) {
        match command {
            SimCommand::Left(seat) | SimCommand::CameBack(seat) if seat < self.seats => {
                self.progress.ships[seat].away = matches!(command, SimCommand::Left(_))
            }
            _ => {}
        }
        if command == SimCommand::End || self.ships().iter().all(|ship| ship.away) {
            self.begin(Phase::Over { won: false, finished: false });
        }
    }
}

impl Sim for Campaign {
    const NAME: &'static str = "qwar";
    const RULES_VERSION: u16 = 1;
    const MAX_SEATS: usize = 2;
    const LAYOUT: Layout = Layout { state: 2, ..Layout::FIRST };
    const FORMAT_1_TUNING: PositionalTuning = super::tuning::FORMAT_1;

    type Level = Map;
    type Tuning = Tuning;
    type Input = Input;
    type Event = Event;

    fn start(setup: &Setup<Self>) -> Result<Self, SimError> {
        setup.tuning.check()?;
        let (place, ships) = (GridPos::default(), [Ship::new(&setup.tuning); Self::MAX_SEATS]);
        let mut campaign = Self {
            map: Arc::clone(&setup.level),
            tuning: Arc::new(setup.tuning),
            seed: setup.seed,
            seats: setup.seats()?,
            progress: Progress {
                ticks: 0,
                phase: Phase::Map,
                phase_age: 0,
                place,
                cursor: place,
                visited: [0; 32],
                won: 0,
                bonus: 0,
                ships,
            },
            route: Vec::with_capacity(MAX_ROUTE),
            sector: Sector::empty(),
        };
        campaign.go_to(place, &mut Vec::new());
        Ok(campaign)
    }

    fn step(&mut self, turn: &Turn<Input>, events: &mut Vec<Event>) {
        if matches!(self.progress.phase, Phase::Over { .. }) {
            return;
        }
        for &command in &turn.commands {
            self.apply_command(command);
        }
        self.progress.ticks = self.progress.ticks.saturating_add(1);
        self.progress.phase_age = self.progress.phase_age.saturating_add(1);
        let (phase, scaling) = (self.progress.phase, Scaling::new(&self.tuning, self.progress.won, self.seats));
        if matches!(phase, Phase::Fight | Phase::Closing { .. }) {
            self.sector.step(&mut self.progress.ships[..self.seats], turn, &scaling, events);
        }
        match phase {
            Phase::Map => self.choose_sector(turn, events),
            Phase::Fight => self.check_fight_over(events),
            Phase::Closing { won }
                if self.progress.phase_age >= CLOSING_STEPS / (1 + u32::from(self.sector.cell.is_empty())) =>
            {
                self.leave_sector(won)
            }
            Phase::Upgrades => self.choose_upgrades(turn, events),
            Phase::Closing { .. } | Phase::Over { .. } => {}
        }
        for (seat, ship) in self.progress.ships.iter_mut().enumerate() {
            ship.last_input = turn.input(seat);
        }
    }

    fn step_time(&self) -> Duration {
        STEP
    }

    fn ticks(&self) -> Tick {
        self.progress.ticks
    }

    /// A wreck may be revived, so nobody is out before the end.
    fn is_out(&self, seat: Seat) -> bool {
        self.ships().get(seat).is_none_or(|ship| ship.away)
    }

    fn outcome(&self) -> Option<Outcome> {
        let Phase::Over { won, finished } = self.progress.phase else { return None };
        Some(Outcome {
            finished,
            placings: self.ships().iter().map(|ship| Placing { place: 1, won, points: ship.score }).collect(),
        })
    }

    fn save(&self) -> Vec<u8> {
        postcard::to_stdvec(&(&self.progress, &self.route, &self.sector)).expect("a campaign is plain data")
    }

    fn load(setup: &Setup<Self>, saved: &[u8]) -> Result<Self, SimError> {
        let (progress, route, sector): (Progress, Vec<GridPos>, Sector) = postcard::from_bytes(saved)?;
        let on_the_map =
            route.iter().chain([&progress.place, &progress.cursor]).all(|&place| setup.level.cell(place).is_some());
        if route.len() > MAX_ROUTE || !on_the_map || !sector.is_within_limits() {
            return Err(SimError("the saved campaign is damaged".into()));
        }
        Ok(Self { progress, route, sector, ..Self::start(setup)? })
    }

    fn checksum(&self) -> u64 {
        checksum_of(&(&self.progress, &self.route, &self.sector))
    }

    fn predict_copy(&self) -> Self {
        let mut predicted = Self {
            map: Arc::clone(&self.map),
            tuning: Arc::clone(&self.tuning),
            route: Vec::with_capacity(MAX_ROUTE),
            sector: Sector::empty(),
            ..*self
        };
        self.predict_into(&mut predicted);
        predicted
    }

    fn predict_into(&self, predicted: &mut Self) {
        predicted.progress = self.progress;
        predicted.route.clone_from(&self.route);
        predicted.sector.copy_from(&self.sector);
    }
}
