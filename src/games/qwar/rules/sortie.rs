//! A sortie: one Frontier sector against the clock, in which every ship flies for its own score.

use std::time::Duration;

use super::scaling::Scaling;
use super::waves::featured_at;
use super::{BeltShape, Campaign, Condition, Difficulty, Encounter, Mode, Phase, Plan, Reward, STEP, Tuning, Upgrade};
use crate::games::qwar::Cell;
use crate::sim::{Angle, Outcome, Placing, Rng, Tick};

/// The level of its waves.
const LEVEL: u8 = 3;
/// The ships start this far from the middle, and this much further for each of them.
const RING: i32 = 80;
const RING_PER_SHIP: i32 = 3;

impl Tuning {
    /// The tuning of a sortie. Its waves come fast, and a wreck repairs itself.
    pub fn sortie() -> Self {
        Self {
            sortie_seconds: 70,
            belt_seconds: 70,
            wave_steps: 330,
            wave_per_level: 5,
            wave_per_partner: 40,
            hulls_per_partner: 0,
            ship_shields: 50,
            revival_steps: 180,
            revived_shields: 50,
            hits_per_multiplier: 20,
            max_multiplier: 5,
            ..Mode::Frontier.tuning(Difficulty::Normal)
        }
    }

    pub fn is_sortie(&self) -> bool {
        self.frontier && self.sortie_seconds > 0
    }
}

impl Campaign {
    pub(super) fn begin_sortie(&mut self) {
        let (tuning, rng) = (&*self.tuning, &mut Rng::new(self.seed));
        let cell = Cell { asteroids: tuning.sortie_rocks, ..Cell::default() };
        let condition = usize::from(tuning.sortie_condition).checked_sub(1).map(|index| Condition::ALL[index]);
        let plan = Plan {
            cell,
            level: LEVEL,
            risk: 0,
            encounter: Encounter::Battle,
            condition,
            belt: BeltShape::Hail,
            featured: featured_at(LEVEL, rng),
            boss: None,
            reward: Reward::Guns,
            is_optional: false,
            seed: rng.bits(),
        };
        let scaling = Scaling::new(tuning, 0, self.seats);
        self.sector.enter(cell, false, Some(plan), self.rng(0), &mut self.progress.ships, &scaling);
        self.sector.mission.waves = u8::MAX;
        let (count, turn) = (self.seats as i32, rng.between(0, 359));
        for (seat, ship) in (0..).zip(&mut self.progress.ships) {
            ship.take(Upgrade::Spread, tuning);
            ship.heading = Angle::degrees(turn + 360 * seat / count);
            ship.body.at = tuning.field().centre() + ship.heading.direction() * (RING + RING_PER_SHIP * count);
            ship.body.velocity = ship.heading.direction();
        }
        self.begin(Phase::Fight);
    }

    /// `None` in a campaign.
    pub fn sortie_left(&self) -> Option<Duration> {
        let steps = Tick::from(self.tuning.sortie_seconds) * 60;
        self.tuning.is_sortie().then(|| STEP * steps.saturating_sub(self.sector.age))
    }

    /// A ship's place by score, from 1. Those whose players have left come last.
    pub fn sortie_place(&self, seat: usize) -> u8 {
        let rank = |seat: usize| (!self.ships()[seat].away, self.ships()[seat].score);
        1 + (0..self.seats).filter(|&other| rank(other) > rank(seat)).count() as u8
    }

    pub(super) fn sortie_outcome(&self, finished: bool) -> Outcome {
        let placing = |seat: usize| {
            let place = self.sortie_place(seat);
            Placing { place, won: place == 1, points: self.ships()[seat].score }
        };
        Outcome { finished, placings: (0..self.seats).map(placing).collect() }
    }
}
