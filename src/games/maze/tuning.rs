//! The numbers of a race that a setting or a later release may change.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::sim::SimError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tuning {
    /// The angle of one turn in clockwise steering.
    pub turn_degrees: u32,
    /// The step interval. Speeds are by the second, so it changes how fine the race is, not how fast.
    pub step_micros: u32,
    /// The speed factor.
    pub speed_percent: u32,
    /// Added to a finishing time for each hit.
    pub hit_penalty_millis: u32,
    /// Before a match's first round; later rounds wait two thirds of it.
    pub countdown_millis: u32,
    /// After the first finish the others get this long, or as long again as the winner took if that is more.
    pub closing_seconds: u32,
    pub handling: Handling,
}

/// How an arrow moves at a speed factor of 100%.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handling {
    /// In hundredths of a corridor's width a second.
    pub top_speed: u16,
    /// From rest to top speed.
    pub speeding_millis: u16,
    /// From top speed to rest.
    pub braking_millis: u16,
    pub rolling_millis: u16,
    /// Degrees a second when turning towards a direction.
    pub swing: u16,
    /// Degrees a second while a turn key is held, and how long it must be held first.
    pub repeat: u16,
    pub repeat_delay_millis: u16,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            turn_degrees: 30,
            step_micros: 16_667,
            speed_percent: 100,
            hit_penalty_millis: 0,
            countdown_millis: 3000,
            closing_seconds: 30,
            handling: Handling {
                top_speed: 420,
                speeding_millis: 700,
                braking_millis: 280,
                rolling_millis: 400,
                swing: 720,
                repeat: 330,
                repeat_delay_millis: 170,
            },
        }
    }
}

impl Tuning {
    pub const TURN_DEGREES: RangeInclusive<u32> = 1..=90;
    pub const STEP_MICROS: RangeInclusive<u32> = 4_000..=100_000;
    pub const SPEED_PERCENT: RangeInclusive<u32> = 20..=300;
    pub const HIT_PENALTY_MILLIS: RangeInclusive<u32> = 0..=10_000;
    /// What one `Order::Faster` or `Order::Slower` does to the speed factor.
    pub const SPEED_NOTCH: u32 = 10;

    pub fn check(&self) -> Result<(), SimError> {
        let Handling { top_speed, speeding_millis, braking_millis, rolling_millis, swing, repeat, .. } = self.handling;
        let limits = [
            ("the angle of one turn, in degrees,", self.turn_degrees, Self::TURN_DEGREES),
            ("the step interval, in microseconds,", self.step_micros, Self::STEP_MICROS),
            ("the speed factor, in percent,", self.speed_percent, Self::SPEED_PERCENT),
            ("the hit penalty, in milliseconds,", self.hit_penalty_millis, Self::HIT_PENALTY_MILLIS),
            ("the countdown, in milliseconds,", self.countdown_millis, 0..=10_000),
            ("the closing time, in seconds,", self.closing_seconds, 1..=3600),
            ("the top speed", top_speed.into(), 100..=2000),
            ("the time to speed up", speeding_millis.into(), 50..=5000),
            ("the time to brake", braking_millis.into(), 50..=5000),
            ("the time to roll to a stop", rolling_millis.into(), 50..=5000),
            ("the rate of turning", swing.into(), 30..=3600),
            ("the rate of a held turn", repeat.into(), 30..=3600),
        ];
        limits.into_iter().find(|(_, value, range)| !range.contains(value)).map_or(Ok(()), |(what, value, range)| {
            Err(SimError(format!("{what} is {value}; it must be {} to {}", range.start(), range.end())))
        })
    }
}
