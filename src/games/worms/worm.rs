//! One worm: its keys, speed, gaps, effects and fate.

use serde::{Deserialize, Serialize};

use super::{Effect, Effects, Spawn, Tuning};
use crate::sim::{Angle, Rng, Seat, Tick, Vec2, centre_of};

/// One seat's controls for one step: a bit for each key that is held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input(pub u8);

impl Input {
    pub const LEFT: Self = Self(1);
    pub const RIGHT: Self = Self(2);
    pub const FASTER: Self = Self(4);
    pub const SLOWER: Self = Self(8);

    /// Negative is left.
    pub fn turning(way: i32) -> Self {
        [Self::LEFT, Self::default(), Self::RIGHT][(way.signum() + 1) as usize]
    }

    pub fn with(self, key: Self, held: bool) -> Self {
        Self(self.0 | if held { key.0 } else { 0 })
    }

    fn axis(self, less: Self, more: Self) -> i32 {
        i32::from(self.0 & more.0 != 0) - i32::from(self.0 & less.0 != 0)
    }
}

/// What a worm crashed into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CrashCause {
    Border,
    Wall,
    /// A seat, which may be its own.
    Worm(u8),
    /// Where two worms overlap, when neither can be named.
    Tangle,
    Mover,
    /// In a land grab: this seat crossed its tail, or took the last of its ground.
    Cut(u8),
}

impl CrashCause {
    /// The seat that is to blame, if any is.
    pub fn seat(self) -> Option<Seat> {
        match self {
            Self::Worm(seat) | Self::Cut(seat) => Some(seat.into()),
            Self::Border | Self::Wall | Self::Tangle | Self::Mover => None,
        }
    }
}

/// When a worm crashed, and into what.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crash {
    pub tick: Tick,
    pub cause: CrashCause,
}

/// One seat's worm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Worm {
    pub at: Vec2,
    pub heading: Angle,
    pub crash: Option<Crash>,
    /// In this round.
    pub points: u16,
    /// As the keys have set it, before any effect.
    speed: u8,
    held: Input,
    pub effects: Effects,
    /// Tenths of a pixel until the next gap. Below 0 it is in one.
    until_gap: i16,
    rng: Rng,
}

impl Worm {
    pub(super) fn new(Spawn { at: [x, y], degrees }: Spawn, tuning: &Tuning, seed: u64) -> Self {
        let mut worm = Self {
            at: centre_of([x, y]),
            heading: Angle::degrees(degrees),
            crash: None,
            points: 0,
            speed: tuning.speed_min as u8,
            held: Input::default(),
            effects: Effects::default(),
            until_gap: 0,
            // By the place, so that a worm's luck does not hang on its seat.
            rng: Rng::stream(seed, (x as u64) << 32 | y as u64),
        };
        worm.close_gap(tuning);
        worm
    }

    pub fn is_alive(&self) -> bool {
        self.crash.is_none()
    }

    /// Its speed under its effects, in tenths of a pixel a step.
    pub fn speed(&self, tuning: &Tuning) -> i32 {
        self.effects.speed(self.speed.into(), tuning)
    }

    /// Its speed as the keys have set it.
    pub fn base_speed(&self) -> i32 {
        self.speed.into()
    }

    pub fn radius(&self, tuning: &Tuning) -> i32 {
        self.effects.radius(tuning)
    }

    pub fn leaves_trail(&self) -> bool {
        self.until_gap >= 0 && !self.effects.has(Effect::Ghost)
    }

    /// Whether left and right are swapped.
    pub fn is_reversed(&self, tuning: &Tuning) -> bool {
        self.effects.has(Effect::Reversed) != tuning.mirrored
    }

    /// A key that is already down when the countdown ends is no press.
    pub(super) fn wait(&mut self, input: Input) {
        self.held = input;
    }

    /// All of a step but the moving.
    pub(super) fn steer(&mut self, input: Input, tuning: &Tuning) {
        let pressed = Input(input.0 & !self.held.0);
        self.held = input;
        let keys = |continuous: bool| if continuous { input } else { pressed };
        let way = keys(tuning.continuous_rotation).axis(Input::LEFT, Input::RIGHT);
        self.heading =
            self.heading + Angle::degrees(if self.is_reversed(tuning) { -way } else { way } * tuning.rotation);
        let change = keys(tuning.continuous_acceleration).axis(Input::SLOWER, Input::FASTER) * tuning.acceleration;
        self.speed = (i32::from(self.speed) + change).clamp(tuning.speed_min, tuning.top_speed()) as u8;
        self.effects.step();
        if tuning.gaps && !tuning.is_land_grab() {
            if i32::from(self.until_gap) < -10 * (tuning.gap_radii * self.radius(tuning) + 2) {
                self.close_gap(tuning);
            }
            self.until_gap = self.until_gap.saturating_sub(self.speed(tuning) as i16);
        }
    }

    fn close_gap(&mut self, tuning: &Tuning) {
        self.until_gap =
            (10 * (self.rng.between(tuning.gap_spacing_min, tuning.gap_spacing_max) + 16 * tuning.radius)) as i16;
    }
}
