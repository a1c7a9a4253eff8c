//! The two modes and the three difficulties, under whose tunings alone scores are ranked.

use serde::{Deserialize, Serialize};

use super::{Field, Tuning};
use crate::sim::Tunable;

/// One of Q War's two rule sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Classic,
    Frontier,
}

/// How hard a standard tuning is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    Easy,
    Normal,
    Hard,
}

impl Difficulty {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];
    pub const NAMES: &[&str] = &["easy", "normal", "hard"];
}

impl Mode {
    pub const ALL: [Self; 2] = [Self::Classic, Self::Frontier];
    pub const NAMES: &[&str] = &["classic", "frontier"];

    pub fn title(self) -> &'static str {
        ["Classic", "Frontier"][self as usize]
    }

    /// A standard tuning. Stored scores depend on it, so it starts from the legacy values and never changes.
    pub fn tuning(self, difficulty: Difficulty) -> Tuning {
        let [damage_taken, enemy_hulls, enemy_pace, shot_speed, points, repair_shields] = match (self, difficulty) {
            (Self::Classic, Difficulty::Easy) => [55, 75, 90, 90, 50, 60],
            (Self::Classic, Difficulty::Normal) => [100, 100, 130, 112, 100, 45],
            (Self::Classic, Difficulty::Hard) => [140, 125, 175, 132, 160, 40],
            (Self::Frontier, Difficulty::Easy) => [55, 85, 85, 90, 50, 70],
            (Self::Frontier, Difficulty::Normal) => [100, 100, 115, 106, 100, 45],
            (Self::Frontier, Difficulty::Hard) => [125, 115, 145, 118, 160, 40],
        };
        let base = if self == Self::Frontier { frontier_base() } else { Tuning::legacy() };
        Tuning { damage_taken, enemy_hulls, enemy_pace, shot_speed, points, repair_shields, ..base }
    }
}

/// Where Frontier departs from Classic in the numbers that they share.
fn frontier_base() -> Tuning {
    Tuning {
        frontier: true,
        alert: 16,
        hulls_per_partner: 30,
        ship_thrust: 50,
        ship_drag: 140,
        ship_turn_degrees: 24,
        ship_shot_speed: 100,
        ship_shot_life: 42,
        kestrel_reload: 58,
        invulnerable_steps: 50,
        revival_steps: 80,
        revival_reach: 56,
        hits_per_multiplier: 50,
        max_multiplier: 8,
        engine_thrust: 7,
        two_gun_damage: 6,
        three_gun_damage: 5,
        heavy_shot_percent: 30,
        seeker_reload: 80,
        seeker_damage: 30,
        gem_points: 25,
        cell_shields: 8,
        pickup_life: 600,
        pickup_pull: 84,
        belt_seconds: 22,
        large_rock_damage: 12,
        medium_rock_damage: 9,
        chaser_hull: 360,
        flanker_hull: 360,
        escort_hull: 260,
        reinforcement_hull: 160,
        station_hull: 1700,
        citadel_hull: 1900,
        phase_shield_steps: 70,
        ..Tuning::legacy()
    }
}

impl Tuning {
    pub fn mode(&self) -> Mode {
        if self.frontier { Mode::Frontier } else { Mode::Classic }
    }

    #[inline]
    pub fn field(&self) -> Field {
        if self.frontier { Field::FRONTIER } else { Field::CLASSIC }
    }

    /// The difficulty that has exactly this tuning, if any does.
    pub fn difficulty(&self) -> Option<Difficulty> {
        Difficulty::ALL.into_iter().find(|&difficulty| self.mode().tuning(difficulty) == *self)
    }
}
