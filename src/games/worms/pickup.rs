//! Pickups: what each does, to whom, and for how long.

use serde::{Deserialize, Serialize};

/// What a worm can be under for a while.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Fast,
    Slow,
    Thin,
    Fat,
    /// Passes over trails, and leaves none.
    Ghost,
    /// Left and right are swapped.
    Reversed,
}

impl Effect {
    pub const ALL: [Self; 6] = [Self::Fast, Self::Slow, Self::Thin, Self::Fat, Self::Ghost, Self::Reversed];

    pub fn millis(self) -> i32 {
        match self {
            Self::Fast | Self::Reversed => 3500,
            Self::Slow | Self::Ghost => 5000,
            Self::Fat => 6000,
            Self::Thin => 10_000,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Power {
    Turbo,
    Brake,
    Thin,
    Ghost,
    Rush,
    Freeze,
    Fatten,
    Reverse,
    Wipe,
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Taker(Effect),
    Rivals(Effect),
    Arena,
}

impl Power {
    #[rustfmt::skip]
    pub const ALL: [Self; 10] = [
        Self::Turbo, Self::Brake, Self::Thin, Self::Ghost, Self::Rush, Self::Freeze, Self::Fatten, Self::Reverse,
        Self::Wipe, Self::Open,
    ];

    pub fn target(self) -> Target {
        match self {
            Self::Turbo => Target::Taker(Effect::Fast),
            Self::Brake => Target::Taker(Effect::Slow),
            Self::Thin => Target::Taker(Effect::Thin),
            Self::Ghost => Target::Taker(Effect::Ghost),
            Self::Rush => Target::Rivals(Effect::Fast),
            Self::Freeze => Target::Rivals(Effect::Slow),
            Self::Fatten => Target::Rivals(Effect::Fat),
            Self::Reverse => Target::Rivals(Effect::Reversed),
            Self::Wipe | Self::Open => Target::Arena,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pickup {
    pub at: [u16; 2],
    pub power: Power,
}
