//! Q War's balance numbers.

use crate::sim::{Param, PositionalTuning};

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

        /// Whether the campaign is Frontier. The numbers below count only then, but for the Kestrel's, whose legacy
        /// values make it Classic's ship.
        frontier: bool = Param::switch(false),
        /// What each further ship adds to the size of waves, in percent.
        wave_per_partner: i32 = Param::new(0..=200, 55),
        /// What each level of a sector adds to the size of its waves, in percent.
        wave_per_level: i32 = Param::new(0..=50, 10),
        /// The waves of an ordinary fight.
        waves: u8 = Param::new(1..=20, 9),
        /// The next wave comes after this long, even if the last is not destroyed.
        wave_steps: u16 = steps(720),
        /// The points for an enemy, in percent of its hull, if it has no points of its own.
        bounty: u32 = Param::new(0..=1000, 150),
        /// The clearing bonus, and the scrap, for each mark of a sector's risk.
        risk_bonus: u32 = points(250),
        risk_scrap: u16 = Param::new(0..=100, 3),
        supply_shields: u16 = shields(30),
        supply_scrap: u16 = Param::new(0..=500, 40),
        /// What passing an encounter by restores.
        rest_shields: u16 = shields(15),
        /// A trader's prices in scrap, which rise with the alert.
        upgrade_price: u16 = Param::new(1..=1000, 50),
        repair_price: u16 = Param::new(1..=1000, 25),
        /// What each unspent scrap adds to the victory bonus.
        scrap_bonus: u32 = Param::new(0..=100, 5),
        /// One destroyed enemy in this many, of those that leave scrap, leaves a shield cell too.
        cell_odds: u32 = Param::new(1..=1000, 18),

        /// Each class's shields, thrust, time between shots, damage, range and time between dashes, in percent.
        kestrel_reload: u16 = percent(100),
        wasp_shields: u16 = percent(85),
        wasp_thrust: u16 = percent(118),
        wasp_reload: u16 = percent(38),
        wasp_damage: u16 = percent(75),
        wasp_range: u16 = percent(66),
        wasp_dash: u16 = percent(60),
        ox_shields: u16 = percent(120),
        ox_thrust: u16 = percent(82),
        ox_reload: u16 = percent(130),
        ox_damage: u16 = percent(195),
        ox_range: u16 = percent(125),
        ox_dash: u16 = percent(135),
        dash_steps: u8 = Param::new(1..=60, 11),
        dash_speed: i32 = speed(85),
        dash_cooldown: u16 = steps(80),
        /// How far aim that is helped turns in a step.
        lock_turn_degrees: i32 = Param::new(0..=90, 9),
        /// The hull that must be destroyed to charge the special weapon.
        special_charge: u16 = Param::new(1..=20_000, 1300),
        nova_damage: i32 = hull(110),
        nova_reach: i32 = Param::new(1..=1000, 240),
        swarm_damage: u8 = damage(34),
        lance_damage: i32 = hull(26),

        /// What each level of these upgrades gives.
        arc_percent: i32 = Param::new(0..=200, 30),
        shrapnel_damage: u8 = damage(12),
        rail_percent: u32 = Param::new(100..=1000, 900),
        chill_steps: u8 = Param::new(0..=120, 45),
        orbiter_damage: i32 = hull(10),
        prow_damage: i32 = hull(110),
        wake_damage: i32 = hull(95),
        backlash_damage: i32 = hull(70),
        overdrive_steps: u8 = Param::new(0..=120, 42),
        afterburner_percent: u16 = Param::new(0..=45, 32),
        dynamo_percent: u16 = percent(50),
        magnet_pull: i32 = Param::new(0..=1000, 140),
        /// A siphon restores a shield for each so many kills.
        siphon_kills: u16 = Param::new(1..=100, 6),

        /// A ship that stays in one place for this long is shelled from afar.
        long_gun_steps: u8 = Param::new(1..=255, 170),
        long_gun_damage: u8 = damage(20),
        storm_interval: u16 = steps(85),
        storm_damage: u8 = damage(14),
        well_pull: i32 = Param::new(0..=100, 17),
        well_damage: u8 = damage(14),
        /// How far enemies can be seen in a nebula.
        nebula_sight: i32 = Param::new(20..=1000, 190),
        freighter_hull: i32 = hull(320),
        escort_steps: u16 = steps(3000),
        /// The time that each of a derelict's hatches takes to cut.
        hatch_steps: u16 = steps(660),

        /// For each of Frontier's enemies: its hull, its top speed, and its pause between attacks.
        mite_hull: i32 = hull(6),
        mite_speed: i32 = speed(19),
        rammer_hull: i32 = hull(70),
        rammer_speed: i32 = speed(12),
        rammer_reload: u16 = steps(70),
        minelayer_hull: i32 = hull(85),
        minelayer_speed: i32 = speed(16),
        minelayer_reload: u16 = steps(80),
        mine_hull: i32 = hull(6),
        warden_hull: i32 = hull(80),
        warden_speed: i32 = speed(11),
        splitter_hull: i32 = hull(80),
        splitter_speed: i32 = speed(10),
        splinter_hull: i32 = hull(14),
        splinter_speed: i32 = speed(24),
        sniper_hull: i32 = hull(45),
        sniper_speed: i32 = speed(13),
        sniper_reload: u16 = steps(120),
        bulwark_hull: i32 = hull(70),
        bulwark_speed: i32 = speed(8),
        bulwark_reload: u16 = steps(150),
        mortar_hull: i32 = hull(80),
        mortar_speed: i32 = speed(6),
        mortar_reload: u16 = steps(170),
        spinner_hull: i32 = hull(110),
        spinner_speed: i32 = speed(7),
        spinner_reload: u16 = steps(150),
        phantom_hull: i32 = hull(50),
        phantom_speed: i32 = speed(9),
        phantom_reload: u16 = steps(140),
        dreadnought_hull: i32 = hull(3200),
        hive_hull: i32 = hull(3200),
        serpent_hull: i32 = hull(2400),
        boss_reload: u16 = steps(55),
        turret_hull: i32 = hull(260),
        pod_hull: i32 = hull(380),
        segment_hull: i32 = hull(160),
        part_reload: u16 = steps(150),
        /// The share of damage that a boss takes while any of its parts is left, in percent.
        armour_percent: i32 = Param::new(1..=100, 35),
        /// What the last sector's boss has of its hull, in percent.
        last_boss_hull: i32 = Param::new(1..=400, 140),
        mite_damage: u8 = damage(6),
        charge_damage: u8 = damage(18),
        slug_damage: u8 = damage(16),
        shell_damage: u8 = damage(15),

        /// If it is not 0, the round is a sortie of this length: one sector, flown by rivals for the best score.
        sortie_seconds: u16 = Param::new(0..=600, 0),
        /// What the sortie's sector holds. A condition is counted from 1, in the order of `Condition::ALL`.
        sortie_condition: u8 = Param::new(0..=3, 0),
        sortie_rocks: bool = Param::switch(false),
        /// Whether left and right change places in flight.
        is_mirrored: bool = Param::switch(false),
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
