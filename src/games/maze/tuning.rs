//! Maze Race's options and balance numbers.

use std::ops::RangeInclusive;

use crate::sim::{Param, Tunable, Widget};

const MIN_SPEED: i32 = 20;
const MAX_SPEED: i32 = 300;

crate::tuning! {
    /// The numbers of a race that a setting or a later release may change. The options come first, in the menu's order.
    pub struct Tuning {
        speed_percent: u32 = Param::new(MIN_SPEED..=MAX_SPEED, 100).option(
            "speed", "Speed factor", Widget::number(Tuning::SPEED_NOTCH as i32, "%"),
            "How fast arrows go, in percent. Each speed has its own records."),
        turn_degrees: u32 = Param::new(1..=90, 30).option(
            "turn_angle", "Angle of one turn", Widget::number(1, "°"),
            "How many degrees one press turns an arrow that is steered clockwise."),
        hit_penalty_millis: u32 = Param::new(0..=10_000, 0).option(
            "hit_penalty", "Penalty for a hit", Widget::number(250, " ms"),
            "Milliseconds added to your time for each wall that you hit."),
        step_micros: u32 = Param::new(4_000..=100_000, 16_667).option(
            "step_interval", "Step interval", Widget::Number { step: 1, unit: " ms", scale: 1000 },
            "Milliseconds between steps of the rules. Longer is coarser, not slower."),

        /// The countdown of a match's first round. Later rounds wait two thirds of it.
        countdown_millis: u32 = Param::new(0..=10_000, 3000).ignored_by_records(),
        /// After the first finish the others get this long, or as long again as the winner took if that is more.
        closing_seconds: u32 = Param::new(1..=3600, 30).ignored_by_records(),
        /// Unless it is 0, the last one still racing gets no longer than this, once somebody has finished.
        last_racer_seconds: u32 = Param::new(0..=3600, 0).ignored_by_records(),
        /// A race ends after this long, plus a second for each square corridor's width of the course's area.
        time_limit_seconds: u32 = Param::new(10..=7200, 1200).ignored_by_records(),

        /// In hundredths of a corridor's width a second, at a speed factor of 100%.
        top_speed: u16 = Param::new(100..=2000, 420),
        /// The time from rest to top speed.
        acceleration_millis: u16 = Param::new(50..=5000, 700),
        /// The time from top speed to rest, with the brake.
        braking_millis: u16 = Param::new(50..=5000, 280),
        /// The time from top speed to rest, with no key held.
        coasting_millis: u16 = Param::new(50..=5000, 400),
        /// Degrees a second when turning towards a direction.
        turn_rate: u16 = Param::new(30..=3600, 720),
        /// Degrees a second while a turn key is held.
        repeat_rate: u16 = Param::new(30..=3600, 330),
        /// How long a turn key is held before it repeats.
        repeat_delay_millis: u16 = Param::new(0..=65_535, 170),
        /// A contact whose angle has a smaller sine than this percentage is a graze, and no hit. 30 is 17 degrees.
        graze_percent: i32 = Param::new(0..=100, 30),
        /// Scraping along a wall slows an arrow to this share of top speed, so that steering always beats scraping.
        scraping_percent: i32 = Param::new(10..=100, 50),

        /// The share of top speed in mud, and after a boost or a Turbo, in percent.
        mud_percent: i32 = Param::new(10..=100, 42),
        boost_percent: i32 = Param::new(100..=300, 160),
        boost_millis: u16 = Param::new(0..=10_000, 600),
        /// The time in which the share of top speed changes by the whole of it.
        pace_millis: u16 = Param::new(10..=5000, 220),
        /// The time in which most of a slide dies away, on ice and elsewhere.
        ice_grip_millis: u16 = Param::new(10..=5000, 380),
        grip_millis: u16 = Param::new(10..=5000, 130),
        /// How long an arrow is held after a hazard, and after a teleporter, so that its player can find it.
        respawn_millis: u16 = Param::new(0..=10_000, 600),
        teleport_millis: u16 = Param::new(0..=10_000, 300),

        /// An index into [`Tuning::MODES`]. Someone alone always races under Classic rules.
        mode: u8 = party(0..=2, 0),
        /// In hundredths of a corridor: the distance between the grid's rows, at which arrows bump, from which a
        /// slipstream is felt, at which a pickup is taken and at which oil is slipped on.
        grid_row_gap: i32 = party(0..=200, 62),
        bump_reach: i32 = party(0..=100, 36),
        slipstream_reach: i32 = party(0..=1000, 260),
        pickup_reach: i32 = party(10..=200, 46),
        oil_reach: i32 = party(0..=200, 27),
        /// The share of two arrows' closing speed with which each rebounds, in percent.
        bump_percent: i32 = party(0..=200, 70),
        /// How soon an arrow can be bumped again. Until then others squeeze past it.
        bump_millis: u16 = party(100..=5000, 300),
        /// What a slipstream adds to the speed, and what a rear row gains until it has made up its distance, in percent.
        slipstream_percent: i32 = party(0..=100, 14),
        launch_percent: i32 = party(1..=100, 5),
        /// The share of that distance that it is given, which also pays for the traffic ahead of it, in percent.
        grid_credit_percent: i32 = party(0..=500, 170),
        /// The corridors between pickups, where none are painted.
        pickup_spacing: u32 = party(2..=100, 11),
        /// A racer this many corridors behind the leader has the last one's odds of each item.
        far_behind: u32 = party(1..=100, 9),
        /// The weight of each item for the leader, and for a racer who is far behind.
        turbo_first: u32 = party(0..=100, 1),
        turbo_last: u32 = party(0..=100, 5),
        shield_first: u32 = party(0..=100, 4),
        shield_last: u32 = party(0..=100, 0),
        oil_first: u32 = party(0..=100, 5),
        oil_last: u32 = party(0..=100, 0),
        rocket_first: u32 = party(0..=100, 0),
        rocket_last: u32 = party(0..=100, 7),
        storm_first: u32 = party(0..=100, 0),
        storm_last: u32 = party(0..=100, 3),
        comet_first: u32 = party(0..=100, 0),
        comet_last: u32 = party(0..=100, 6),
        turbo_millis: u16 = party(0..=30_000, 1100),
        shield_millis: u16 = party(0..=30_000, 4500),
        oil_millis: u16 = party(0..=60_000, 15_000),
        storm_millis: u16 = party(0..=30_000, 1500),
        comet_millis: u16 = party(0..=30_000, 1400),
        /// How long a spin lasts, and for how long from its start no other can follow.
        spin_millis: u16 = party(0..=10_000, 600),
        mercy_millis: u16 = party(0..=30_000, 2200),
        /// The shares of top speed under a Storm, of a Comet and of a Rocket, in percent.
        storm_percent: i32 = party(10..=100, 55),
        comet_percent: i32 = party(100..=300, 150),
        rocket_percent: i32 = party(100..=1000, 230),

        /// The Cup's twists: left and right change places, all floor is ice, and only what is near can be seen.
        is_mirrored: bool = Param::switch(false),
        is_icy: bool = Param::switch(false),
        is_dark: bool = Param::switch(false),

        points_1st: u32 = points(10),
        points_2nd: u32 = points(8),
        points_3rd: u32 = points(6),
        points_4th: u32 = points(5),
        points_5th: u32 = points(4),
        points_6th: u32 = points(3),
        points_7th: u32 = points(2),
        points_later: u32 = points(1),
    }
}

const fn points(legacy: i32) -> Param {
    Param::new(0..=1000, legacy).ignored_by_records()
}

/// A number that only Party rules read. They set no records.
const fn party(range: RangeInclusive<i32>, legacy: i32) -> Param {
    Param::new(range, legacy).ignored_by_records()
}

impl Tuning {
    /// The names of the rule sets. Knockout is Party with gates.
    pub const MODES: &[&str] = &["classic", "party", "knockout"];
    pub const CLASSIC: u8 = 0;
    pub const PARTY: u8 = 1;
    pub const KNOCKOUT: u8 = 2;
    pub const SPEED_PERCENT: RangeInclusive<u32> = MIN_SPEED as u32..=MAX_SPEED as u32;
    /// What one `SimCommand::Faster` or `SimCommand::Slower` does to the speed factor.
    pub const SPEED_NOTCH: u32 = 10;

    /// Whether a run under it counts for par and for medals.
    pub fn is_usual(&self) -> bool {
        self.values().all(|(param, value)| !param.affects_records || value == param.default)
    }

    /// The match points for finishing in this place.
    pub(super) fn points_for(&self, place: u8) -> u32 {
        match place {
            1 => self.points_1st,
            2 => self.points_2nd,
            3 => self.points_3rd,
            4 => self.points_4th,
            5 => self.points_5th,
            6 => self.points_6th,
            7 => self.points_7th,
            _ => self.points_later,
        }
    }
}
