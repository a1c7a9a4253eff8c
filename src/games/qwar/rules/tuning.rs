//! Q War's balance numbers, and the three difficulties under which scores are ranked.

use serde::{Deserialize, Serialize};

use crate::sim::{Param, PositionalTuning, Tunable};

crate::tuning! {
    /// The numbers of a campaign that a difficulty or a later release may change. Times are in steps, distances in
    /// the field's pixels, shot speeds in tenths of a pixel a step, and thrust in hundredths of that speed's change.
    pub struct Tuning {
        /// The damage that ships take, in percent.
        damage_taken: u16 = percent(100),
        /// Enemies' hulls, in percent.
        enemy_hulls: u16 = percent(100),
        /// How often enemies fire, and how thick a belt is, in percent.
        enemy_pace: u16 = percent(130),
        /// The speed of enemies' shots and of rocks, in percent.
        shot_speed: u16 = percent(112),
        /// All points but those of the salvage upgrade, in percent.
        points: u16 = percent(100),
        /// The percentage that each sector won adds to enemies' hulls and to points. A third of it adds to their pace.
        alert: u16 = percent(9),
        /// After this many sectors won, enemies grow no stronger.
        max_alert_sectors: u32 = Param::new(0..=30, 14),
        /// What a second ship adds to enemies' hulls, in percent.
        hulls_per_partner: i32 = Param::new(0..=200, 60),

        ship_shields: u16 = shields(100),
        ship_thrust: i32 = Param::new(1..=100, 26),
        /// The thousandths of its speed that a ship loses in each step.
        ship_drag: i32 = Param::new(20..=500, 80),
        ship_turn_degrees: i32 = Param::new(1..=90, 13),
        ship_reload: u8 = Param::new(1..=100, 13),
        ship_shot_speed: i32 = speed(80),
        ship_shot_life: u16 = steps(42),
        /// The damage of each shot from one gun, from two and from three. More guns hit less hard, so spread is no must.
        one_gun_damage: u8 = damage(10),
        two_gun_damage: u8 = damage(7),
        three_gun_damage: u8 = damage(6),
        /// How long a ship cannot be hurt after a hit. After a revival it is three times this.
        invulnerable_steps: u8 = Param::new(0..=80, 40),
        revival_steps: u8 = Param::new(1..=255, 110),
        revival_reach: i32 = Param::new(1..=300, 46),
        revived_shields: u16 = shields(30),
        /// What a wreck gets when its partner wins the sector.
        towed_shields: u16 = shields(20),
        hits_per_multiplier: u16 = Param::new(1..=1000, 30),
        max_multiplier: u32 = Param::new(1..=100, 4),

        repair_shields: u16 = Param::new(1..=400, 45),
        /// What each level of these upgrades gives.
        capacitor_shields: u16 = shields(25),
        engine_thrust: i32 = Param::new(0..=30, 4),
        rapid_fire_steps: u8 = Param::new(0..=30, 2),
        heavy_shot_percent: u32 = Param::new(0..=100, 30),
        seeker_reload: u8 = Param::new(1..=255, 100),
        seeker_damage: u8 = damage(24),
        salvage_points: u32 = points(1000),

        gem_points: u32 = points(100),
        cell_shields: u16 = shields(6),
        pickup_life: u16 = steps(540),
        /// A ship attracts pickups from this far.
        pickup_pull: i32 = Param::new(0..=1000, 64),
        /// One pebble in this many leaves a pickup.
        pebble_drop_odds: u32 = Param::new(1..=1000, 14),
        /// One of those pickups in this many is a shield cell.
        pebble_cell_odds: u32 = Param::new(1..=1000, 4),

        belt_seconds: u16 = Param::new(1..=400, 40),
        /// How many pebbles' worth of rock a belt starts with.
        belt_density: i32 = Param::new(0..=100, 16),
        small_rock_hull: i32 = hull(6),
        medium_rock_hull: i32 = hull(20),
        large_rock_hull: i32 = hull(45),
        small_rock_points: u32 = points(30),
        medium_rock_points: u32 = points(20),
        large_rock_points: u32 = points(10),
        small_rock_damage: u8 = damage(6),
        medium_rock_damage: u8 = damage(11),
        large_rock_damage: u8 = damage(16),

        /// The damage of flying into an enemy.
        ram_damage: u8 = damage(12),
        chaser_hull: i32 = hull(620),
        chaser_points: u32 = points(400),
        chaser_thrust: i32 = Param::new(1..=100, 10),
        chaser_shot_speed: i32 = speed(42),
        flanker_hull: i32 = hull(620),
        flanker_points: u32 = points(400),
        flanker_thrust: i32 = Param::new(1..=100, 12),
        flanker_shot_speed: i32 = speed(34),
        /// The hull of a raider beside a station, and of one that the citadel calls.
        escort_hull: i32 = hull(420),
        reinforcement_hull: i32 = hull(300),
        /// The pause between volleys, which halves with half of the hull gone.
        raider_reload: u16 = steps(70),
        raider_dodge_cooldown: u8 = Param::new(1..=120, 70),
        raider_shot_damage: u8 = damage(8),
        raider_shot_life: u16 = steps(95),

        station_hull: i32 = hull(2400),
        station_points: u32 = points(1200),
        citadel_hull: i32 = hull(5200),
        citadel_points: u32 = points(3000),
        /// The points for ending one of a boss's phases.
        phase_points: u32 = points(200),
        /// How long a station cannot be hurt after a phase ends.
        phase_shield_steps: u8 = Param::new(0..=255, 100),
        /// The pause between a station's attacks in its first phase.
        station_reload: u16 = steps(50),
        orb_damage: u8 = damage(10),
        enemy_seeker_damage: u8 = damage(14),
        beam_damage: u8 = damage(16),
        /// For each of a station's attacks: the time between volleys, how long it lasts, and the speed of its shots.
        fan_interval: u16 = steps(26),
        fan_length: u16 = steps(110),
        fan_speed: i32 = speed(29),
        rings_interval: u16 = steps(48),
        rings_length: u16 = steps(150),
        rings_speed: i32 = speed(16),
        spiral_interval: u16 = steps(9),
        spiral_length: u16 = steps(220),
        spiral_speed: i32 = speed(20),
        beams_interval: u16 = steps(70),
        beams_length: u16 = steps(260),
        beams_speed: i32 = speed(14),
        seekers_interval: u16 = steps(32),
        seekers_length: u16 = steps(100),
        seekers_speed: i32 = speed(20),

        /// The bonus for each thing that a cleared sector held. It doubles if no ship was hurt.
        belt_bonus: u32 = points(300),
        station_bonus: u32 = points(500),
        raider_bonus: u32 = points(200),
        victory_bonus: u32 = points(3000),
        /// What each shield left adds to the victory bonus.
        shield_bonus: u32 = points(20),
    }
}

const fn percent(legacy: i32) -> Param {
    Param::new(1..=400, legacy)
}

const fn shields(legacy: i32) -> Param {
    Param::new(1..=1000, legacy)
}

const fn hull(legacy: i32) -> Param {
    Param::new(1..=20_000, legacy)
}

const fn damage(legacy: i32) -> Param {
    Param::new(0..=255, legacy)
}

const fn points(legacy: i32) -> Param {
    Param::new(0..=50_000, legacy)
}

const fn steps(legacy: i32) -> Param {
    Param::new(1..=3600, legacy)
}

const fn speed(legacy: i32) -> Param {
    Param::new(5..=160, legacy)
}

/// The values in the order in which replay format 1 stored them. It is frozen.
#[rustfmt::skip]
pub(super) const FORMAT_1: PositionalTuning = PositionalTuning::Unsigned(&[
    "damage_taken", "enemy_hulls", "enemy_pace", "shot_speed", "points", "alert", "belt_seconds", "repair_shields",
]);

/// One of the three standard tunings. Scores are ranked only under these.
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

    /// Its tuning. Released scores depend on it, so it starts from the legacy values and never changes.
    pub fn tuning(self) -> Tuning {
        let [damage_taken, enemy_hulls, enemy_pace, shot_speed, points, repair_shields] = match self {
            Self::Easy => [55, 75, 90, 90, 50, 60],
            Self::Normal => [100, 100, 130, 112, 100, 45],
            Self::Hard => [140, 125, 175, 132, 160, 40],
        };
        Tuning { damage_taken, enemy_hulls, enemy_pace, shot_speed, points, repair_shields, ..Tuning::legacy() }
    }
}

impl Tuning {
    /// The difficulty that has exactly this tuning, if any does.
    pub fn difficulty(&self) -> Option<Difficulty> {
        Difficulty::ALL.into_iter().find(|difficulty| difficulty.tuning() == *self)
    }
}
