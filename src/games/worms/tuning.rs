//! The game's settings, each described once for the rules, `game.settings` and the menus.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::prefs::Setting;
use crate::sim::{SimError, Tick};

pub const LONGEST_SIDE: i32 = 2000;
const TABLE: &str = "game.settings";

macro_rules! tuning {
    ($($field:ident $name:ident = $setting:expr, $help:literal;)*) => {
        $(pub const $name: Setting = $setting.with_help($help);)*

        /// The original's twelve, then ours. A setting's key is its name in the file.
        pub const ALL: &[&Setting] = &[$(&$name),*];

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub struct Tuning {
            $(#[doc = $help] pub $field: i32,)*
        }

        impl Tuning {
            pub fn from_fn(mut value: impl FnMut(&'static Setting) -> i32) -> Self {
                Self { $($field: value(&$name)),* }
            }

            pub fn values(&self) -> impl Iterator<Item = (&'static Setting, i32)> + use<> {
                ALL.iter().copied().zip([$(self.$field),*])
            }
        }
    };
}

const TEAM_CHOICES: &[&str] = &["none", "people v bots", "two", "three", "four", "five", "six"];

tuning! {
    speed_min SPEED_MIN = Setting::number(TABLE, "SpeedMin", "Speed min", 10..=255, 17),
        "The speed at which worms start, in tenths of a pixel a step. It wins over a lower SpeedMax.";
    speed_max SPEED_MAX = Setting::number(TABLE, "SpeedMax", "Speed max", 10..=255, 36),
        "The top speed, in tenths of a pixel a step.";
    acceleration ACCELERATION = Setting::number(TABLE, "Acceleration", "Acceleration", 1..=255, 1),
        "How much the speed changes at a time.";
    acceleration_mode ACCELERATION_MODE = Setting::switch(TABLE, "AccelerationMode", "Accelerate continuously", true),
        "On: the speed changes at every step while the key is held. Off: once for each press.";
    rotation ROTATION = Setting::number(TABLE, "RotationSpeed", "Rotation", 1..=90, 3).with_unit("°"),
        "How many degrees a worm turns at a time.";
    rotation_mode ROTATION_MODE = Setting::switch(TABLE, "RotationMode", "Rotate continuously", true),
        "On: a worm turns at every step while the key is held. Off: once for each press.";
    radius RADIUS = Setting::number(TABLE, "WormWidth", "Worm fatness", 1..=50, 3),
        "The radius of a worm's body, in pixels.";
    width WIDTH = Setting::number(TABLE, "GameAreaWidth", "Area width", 0..=LONGEST_SIDE, 0).in_steps_of(50),
        "The arena's width in pixels. 0 sizes it for the players, or for the maze.";
    height HEIGHT = Setting::number(TABLE, "GameAreaHeight", "Area height", 0..=LONGEST_SIDE, 0).in_steps_of(50),
        "The arena's height in pixels. 0 sizes it for the players, or for the maze.";
    start_middle START_MIDDLE =
        Setting::number(TABLE, "StartMiddlePercent", "Starting area", 10..=100, 75).in_steps_of(5).with_unit("%"),
        "Worms start in this middle share of the width and height. It widens if they do not fit.";
    step_micros STEP =
        Setting::number(TABLE, "MovementIntervalUsec", "Step interval", 10_000..=100_000, 16_667)
            .in_steps_of(1000)
            .with_unit(" µs"),
        "Microseconds between steps. Longer is slower.";
    authorize AUTHORIZE = Setting::switch(TABLE, "AuthorizeNewPlayers", "Authorize new players", true),
        "On: a room's gamemaster is asked about a newcomer who has no code. Off: only the code admits.";
    gaps GAPS = Setting::switch(TABLE, "Gaps", "Gaps in trails", false),
        "Trails break now and then, leaving a way through.";
    pickups PICKUPS = Setting::switch(TABLE, "Pickups", "Pickups", false),
        "Green ones act on you, red ones on your rivals, blue ones on the arena.";
    wrap WRAP = Setting::switch(TABLE, "WrapAround", "Wrap-around border", false),
        "A worm that leaves by one side comes back by the other.";
    teams TEAMS = Setting::choice(TABLE, "Teams", "Teams", TEAM_CHOICES, 0),
        "Seats are dealt to teams in turn. A team scores and wins as one, but every trail kills.";
    target TARGET = Setting::number(TABLE, "TargetScore", "Target score", 0..=1000, 0).in_steps_of(5),
        "A match ends when one side leads alone with this many points. 0 is five for each rival.";
}

impl Default for Tuning {
    fn default() -> Self {
        Self::from_fn(|setting| setting.default)
    }
}

impl Tuning {
    /// The usual rules with gaps and pickups.
    pub fn party() -> Self {
        Self { gaps: 1, pickups: 1, ..Self::default() }
    }

    pub fn check(&self) -> Result<(), SimError> {
        match self.values().find(|(setting, value)| !(setting.min..=setting.max).contains(value)) {
            Some((Setting { key, min, max, .. }, value)) => {
                Err(SimError(format!("{key} is {value}; it must be from {min} to {max}")))
            }
            None => Ok(()),
        }
    }

    pub fn step_time(&self) -> Duration {
        Duration::from_micros(self.step_micros as u64)
    }

    /// The nearest whole number of steps.
    pub fn steps_in(&self, millis: i32) -> Tick {
        ((millis * 1000 + self.step_micros / 2) / self.step_micros) as Tick
    }

    /// The pixels that a worm covers at its starting speed.
    pub fn travel_in(&self, millis: i32) -> i32 {
        self.speed_min * self.steps_in(millis) as i32 / 10
    }

    pub fn top_speed(&self) -> i32 {
        self.speed_max.max(self.speed_min)
    }

    /// The largest radius that a worm can have.
    pub fn fattest(&self) -> i32 {
        self.radius * (1 + self.pickups)
    }
}
