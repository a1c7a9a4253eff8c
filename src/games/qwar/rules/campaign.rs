//! The campaign: from the map to a sector, to an upgrade, and back to the map.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::scaling::Scaling;
use super::{Chart, Event, Input, Mode, Offer, RunLog, Sector, Ship, Tuning};
use crate::games::qwar::{GridPos, Map};
use crate::sim::{
    Layout, Outcome, Placing, PositionalTuning, Seat, Setup, Sim, SimCommand, SimError, Tick, Tunable, Turn, at_most,
    checksum_of,
};

pub const STEP: Duration = Duration::from_micros(16_667);
const CLOSING_STEPS: Tick = 150;
/// Only the latest moves are kept, for drawing the route.
pub(super) const MAX_ROUTE: usize = 512;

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
    /// Classic's choice after a fight.
    Upgrades,
    /// One of Frontier's choices among cards.
    Offer,
    Over {
        won: bool,
        finished: bool,
    },
}

/// All that a step can change, but for the sector.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Progress {
    pub ticks: Tick,
    pub phase: Phase,
    pub phase_age: Tick,
    pub place: GridPos,
    pub cursor: GridPos,
    pub jumps: u32,
    /// A bit for each sector that has been flown, a word for each row.
    pub visited: [u32; 32],
    /// Sectors won that held something.
    pub won: u32,
    /// The points for the last sector won, and for the victory.
    bonus: u32,
    pub offer: Offer,
    pub log: RunLog,
    /// One for each seat.
    #[serde(deserialize_with = "at_most::<_, _, { Campaign::MAX_SEATS }>")]
    pub ships: Vec<Ship>,
}

/// The rules of Q War: the state of one whole campaign.
pub struct Campaign {
    pub(super) map: Arc<Map>,
    /// Only Frontier has one.
    pub(super) chart: Option<Arc<Chart>>,
    pub(super) tuning: Arc<Tuning>,
    pub(super) seed: u64,
    pub(super) seats: usize,
    pub(super) progress: Progress,
    pub(super) route: Vec<GridPos>,
    pub(super) sector: Sector,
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
        &self.progress.ships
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

    pub fn log(&self) -> &RunLog {
        &self.progress.log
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

    pub(super) fn begin(&mut self, phase: Phase) {
        self.progress.phase = phase;
        self.progress.phase_age = 0;
    }

    fn check_fight_over(&mut self, events: &mut Vec<Event>) {
        if let Some(left) = self.sortie_left() {
            if left.is_zero() {
                self.begin(Phase::Over { won: true, finished: true });
                events.push(Event::Cleared);
            }
            return;
        }
        if !self.ships().iter().any(Ship::is_flying) {
            self.progress.log.tally.add(&self.sector.tally);
            self.begin(Phase::Closing { won: false });
            return;
        }
        if !self.sector.is_clear() {
            return;
        }
        self.progress.bonus = self.clearing_bonus();
        for ship in &mut self.progress.ships {
            ship.score = ship.score.saturating_add(self.progress.bonus / self.seats as u32);
            ship.invulnerable = u8::MAX;
            if ship.shields == 0 {
                ship.shields = self.tuning.towed_shields;
            }
        }
        let (log, sector) = (&mut self.progress.log, &self.sector);
        log.tally.add(&sector.tally);
        log.flawless = log.flawless.saturating_add(u8::from(!sector.took_damage && self.progress.won > 0));
        if let Some(plan) = sector.plan.filter(|_| !sector.mission.has_failed) {
            log.count_success(plan.encounter);
        }
        self.sector.disarm();
        self.begin(Phase::Closing { won: true });
        events.push(Event::Cleared);
    }

    /// The points for clearing the current sector, to be shared among the ships.
    fn clearing_bonus(&self) -> u32 {
        let (Sector { cell, is_last, took_damage, .. }, tuning) = (&self.sector, &self.tuning);
        let mut bonus = tuning.belt_bonus * u32::from(cell.asteroids)
            + tuning.station_bonus * u32::from(cell.station)
            + tuning.raider_bonus * u32::from(cell.ships);
        if let Some(plan) = self.sector.plan.filter(|_| !self.sector.mission.has_failed) {
            bonus += tuning.risk_bonus * u32::from(plan.risk);
        }
        if !took_damage {
            bonus *= 2;
        }
        if *is_last {
            let shields: u32 =
                self.ships().iter().map(|ship| u32::from(ship.shields.min(ship.max_shields(tuning)))).sum();
            bonus += tuning.victory_bonus + tuning.shield_bonus * shields / self.seats as u32;
            if tuning.frontier {
                let scrap: u32 = self.ships().iter().map(|ship| u32::from(ship.scrap)).sum();
                bonus += tuning.scrap_bonus * scrap / self.seats as u32;
            }
        }
        self.scaling().points(bonus)
    }

    fn leave_sector(&mut self, won: bool) {
        if !won || self.sector.is_last {
            self.begin(Phase::Over { won, finished: true });
            return;
        }
        if self.sector.is_quiet() {
            self.show_map();
            return;
        }
        self.progress.won = self.progress.won.saturating_add(1);
        match self.sector.plan {
            Some(_) if self.sector.mission.has_failed => self.show_map(),
            Some(plan) => self.give(&plan, plan.reward),
            None => self.present_classic_upgrades(),
        }
    }

    fn apply_command(&mut self, command: SimCommand) {
        match command {
            SimCommand::Left(seat) | SimCommand::CameBack(seat) if seat < self.seats => {
                self.progress.ships[seat].away = matches!(command, SimCommand::Left(_))
            }
            _ => {}
        }
        if command == SimCommand::End || self.ships().iter().all(|ship| ship.away) {
            if self.progress.phase == Phase::Fight {
                self.progress.log.tally.add(&self.sector.tally);
            }
            self.begin(Phase::Over { won: false, finished: false });
        }
    }
}

impl Sim for Campaign {
    const NAME: &'static str = "qwar";
    const RULES_VERSION: u16 = 1;
    const MAX_SEATS: usize = 30;
    const LAYOUT: Layout = Layout { input: 2, state: 4, ..Layout::FIRST };
    const FORMAT_1_TUNING: PositionalTuning = super::tuning::FORMAT_1;

    type Level = Map;
    type Tuning = Tuning;
    type Input = Input;
    type Event = Event;

    fn max_seats(tuning: &Tuning) -> usize {
        match tuning.mode() {
            _ if tuning.is_sortie() => Self::MAX_SEATS,
            Mode::Frontier => 4,
            Mode::Classic => 2,
        }
    }

    fn take_input(version: u16, bytes: &[u8]) -> Result<(Input, &[u8]), SimError> {
        if version == 1 { Input::take_layout_1(bytes) } else { Ok(postcard::take_from_bytes(bytes)?) }
    }

    fn start(setup: &Setup<Self>) -> Result<Self, SimError> {
        setup.tuning.check()?;
        let (place, ships) = (GridPos::default(), vec![Ship::new(&setup.tuning); setup.seats()?]);
        let mut campaign = Self {
            map: Arc::clone(&setup.level),
            chart: setup.tuning.frontier.then(|| Arc::new(Chart::of(&setup.level))),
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
                jumps: 0,
                offer: Offer::hangar(),
                log: RunLog::default(),
                ships,
            },
            route: Vec::with_capacity(MAX_ROUTE),
            sector: Sector::empty(),
        };
        if setup.tuning.is_sortie() {
            campaign.begin_sortie();
        } else if setup.tuning.frontier {
            campaign.present(Offer::hangar());
        } else {
            campaign.go_to(place, &mut Vec::new());
        }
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
            self.sector.step(&mut self.progress.ships, turn, &scaling, events);
        }
        match phase {
            Phase::Map => self.choose_sector(turn, events),
            Phase::Fight => self.check_fight_over(events),
            Phase::Closing { won }
                if self.progress.phase_age >= CLOSING_STEPS / (1 + u32::from(self.sector.is_quiet())) =>
            {
                self.leave_sector(won)
            }
            Phase::Upgrades => self.choose_classic_upgrades(turn, events),
            Phase::Offer => self.choose_cards(turn, events),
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
        if self.tuning.is_sortie() {
            return Some(self.sortie_outcome(finished));
        }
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
        let fits = route.len() <= MAX_ROUTE && progress.ships.len() == setup.players.len();
        if !fits || !on_the_map || !sector.is_within_limits() {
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
            chart: self.chart.clone(),
            tuning: Arc::clone(&self.tuning),
            progress: self.progress.clone(),
            route: Vec::with_capacity(MAX_ROUTE),
            sector: Sector::empty(),
            ..*self
        };
        self.predict_into(&mut predicted);
        predicted
    }

    fn predict_into(&self, predicted: &mut Self) {
        let mut ships = std::mem::take(&mut predicted.progress.ships);
        ships.clone_from(&self.progress.ships);
        predicted.progress = Progress { ships, ..self.progress };
        predicted.route.clone_from(&self.route);
        predicted.sector.copy_from(&self.sector);
    }
}
