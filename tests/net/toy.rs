//! A game so small that a test can tell exactly what each input did: every seat walks along a line.

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use coinbox::play::{Game, Stage};
use coinbox::sim::*;
use coinbox::store::Disk;
use serde::{Deserialize, Serialize};

pub const STEP: Duration = Duration::from_millis(20);

thread_local! {
    /// While set, the rules go wrong, as on a PC with a faulty build.
    pub static FAULTY: Cell<bool> = const { Cell::new(false) };
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Walk<const SEATS: usize = 30> {
    pub places: Vec<i32>,
    /// Every order so far.
    pub orders: Vec<SimCommand>,
    /// Depends on every input and on when it came.
    history: u64,
    step: Tick,
    rules: Rules,
}

coinbox::tuning! {
    pub struct Rules {
        steps: Tick = Param::new(0..=i32::MAX, 0),
        code_only: bool = Param::switch(false),
    }
}

pub fn stage(steps: Tick, level_bytes: usize) -> Stage<Walk> {
    let mut random = Rng::new(level_bytes as u64);
    let level = Arc::new((0..level_bytes).map(|_| random.bits() as u8).collect());
    Stage { title: "Line".into(), level, tuning: Rules { steps, code_only: false }, source_image: None }
}

impl<const SEATS: usize> Sim for Walk<SEATS> {
    const NAME: &'static str = if SEATS == 30 { "walk" } else { "stroll" };
    const RULES_VERSION: u16 = 1;
    const MAX_SEATS: usize = SEATS;
    type Level = Vec<u8>;
    type Tuning = Rules;
    type Input = i8;
    type Event = Tick;

    fn start(setup: &Setup<Self>) -> Result<Self, SimError> {
        if FAULTY.get() && setup.level.len() == 13 {
            return Err(SimError("unlucky level".into()));
        }
        let history = checksum_of(&(setup.seed, &setup.level));
        Ok(Self { places: vec![0; setup.seats()?], orders: Vec::new(), history, step: 0, rules: setup.tuning })
    }

    fn step(&mut self, turn: &Turn<i8>, events: &mut Vec<Tick>) {
        if self.outcome().is_none() {
            self.places.iter_mut().enumerate().for_each(|(seat, place)| *place += i32::from(turn.input(seat)));
            self.orders.extend(&turn.commands);
            self.history = checksum_of(&(self.history, turn, FAULTY.get()));
            events.push(self.step);
            self.step += 1;
        }
    }

    fn step_time(&self) -> Duration {
        STEP
    }

    fn ticks(&self) -> Tick {
        self.step
    }

    fn is_out(&self, seat: Seat) -> bool {
        self.places[seat] <= -100
    }

    fn outcome(&self) -> Option<Outcome> {
        let finished = self.step >= self.rules.steps;
        (finished || self.orders.contains(&SimCommand::End)).then(|| {
            let best = self.places.iter().max().copied();
            let placing = |&place| {
                let won = finished && Some(place) == best;
                Placing { place: if won { 1 } else { 2 }, won, points: if won { 3 } else { 1 } }
            };
            Outcome { finished, placings: self.places.iter().map(placing).collect() }
        })
    }

    fn save(&self) -> Vec<u8> {
        postcard::to_stdvec(self).unwrap()
    }

    fn load(_: &Setup<Self>, saved: &[u8]) -> Result<Self, SimError> {
        Ok(postcard::from_bytes(saved)?)
    }

    fn checksum(&self) -> u64 {
        checksum_of(self)
    }

    fn predict_copy(&self) -> Self {
        self.clone()
    }

    fn predict_into(&self, forecast: &mut Self) {
        forecast.clone_from(self);
    }
}

/// Changes its mind about five times a second.
pub struct Stroller(Rng, i8);

impl<const SEATS: usize> Bot<Walk<SEATS>> for Stroller {
    fn new(setup: &Setup<Walk<SEATS>>, seat: Seat, _: Skill) -> Self {
        Self(Rng::stream(setup.seed, seat as u64), 0)
    }

    fn input(&mut self, _: &Walk<SEATS>) -> i8 {
        if self.0.chance(1, 7) {
            self.1 = self.0.between(-1, 1) as i8;
        }
        self.1
    }
}

impl<const SEATS: usize> Game for Walk<SEATS> {
    const TITLE: &'static str = "Walk";
    type Bot = Stroller;

    fn stage(_: &dyn Disk, _: Option<&Path>, _: u64) -> anyhow::Result<Stage<Self>> {
        let Stage { title, level, tuning, source_image } = stage(100, 10);
        Ok(Stage { title, level, tuning, source_image })
    }

    fn asks_gamemaster(rules: &Rules) -> bool {
        !rules.code_only
    }
}
