//! The arenas that come with the game, and their obstacles. Replays depend on these, so a released arena never changes.

use super::Tuning;
use super::obstacle::{Capsule, Motion, Mover, Wall};
use crate::maze_image::GridPoint;
use crate::sim::Rng;

/// How many arenas, from the first, a mixed match draws from. More would need a tuning number.
const MIXED: u32 = 8;

/// One of the arenas that have obstacles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArenaKind {
    StoneCircle,
    Circuit,
    Windmills,
    Orbit,
    Vault,
    IceRink,
    Pinball,
    Volcano,
}

/// An arena's name and obstacles.
pub struct Design {
    pub title: &'static str,
    pub walls: &'static [Wall],
    pub movers: &'static [Mover],
    /// What a worm is said to have hit.
    pub wall_name: &'static str,
    pub mover_name: &'static str,
}

const fn disc(at: GridPoint, radius: i32) -> Wall {
    Wall::Round(Capsule::disc(at, radius))
}

const fn bar(from: GridPoint, to: GridPoint, radius: i32) -> Wall {
    Wall::Round(Capsule::bar(from, to, radius))
}

const fn mover(motion: Motion, capsule: Capsule, period: i32, phase: i32) -> Mover {
    Mover { capsule, motion, period, phase }
}

const fn laser(from: GridPoint, to: GridPoint, phase: i32) -> Mover {
    mover(Motion::Blink, Capsule::bar(from, to, 6), 480, phase)
}

const fn vent(at: GridPoint, phase: i32) -> Mover {
    mover(Motion::Blink, Capsule::disc(at, 75), 420, phase)
}

/// In the order of [`ArenaKind`].
#[rustfmt::skip]
const DESIGNS: [Design; ArenaKind::ALL.len()] = [
    Design {
        title: "Stone Circle", wall_name: "a stone", mover_name: "",
        walls: &[
            disc([708, 385], 34), disc([708, 615], 30), disc([586, 777], 36), disc([414, 777], 30),
            disc([292, 615], 34), disc([292, 385], 30), disc([414, 223], 36), disc([586, 223], 30),
        ],
        movers: &[],
    },
    Design {
        title: "Circuit", wall_name: "a chip", mover_name: "",
        walls: &[
            Wall::Block([[435, 413], [565, 587]]),
            Wall::Block([[170, 200], [290, 270]]), Wall::Block([[750, 170], [802, 330]]),
            Wall::Block([[198, 670], [250, 830]]), Wall::Block([[710, 730], [830, 800]]),
        ],
        movers: &[],
    },
    Design {
        title: "Windmills", wall_name: "a mill", mover_name: "a sail",
        walls: &[disc([280, 380], 26), disc([720, 620], 26)],
        movers: &[
            mover(Motion::Spin(140), Capsule::disc([280, 380], 9), 720, 0),
            mover(Motion::Spin(140), Capsule::disc([720, 620], 9), -720, 25),
        ],
    },
    Design {
        title: "Orbit", wall_name: "the sun", mover_name: "a planet",
        walls: &[disc([500, 500], 70)],
        movers: &[
            mover(Motion::Orbit(200), Capsule::disc([500, 500], 22), 800, 10),
            mover(Motion::Orbit(370), Capsule::disc([500, 500], 32), -1700, 0),
            mover(Motion::Orbit(370), Capsule::disc([500, 500], 26), -1700, 50),
        ],
    },
    Design {
        title: "Vault", wall_name: "a wall", mover_name: "a laser",
        walls: &[
            bar([500, 0], [500, 110], 13), bar([500, 430], [500, 570], 13), bar([500, 890], [500, 1000], 13),
            bar([0, 500], [120, 500], 13), bar([447, 500], [553, 500], 13), bar([880, 500], [1000, 500], 13),
        ],
        movers: &[
            laser([500, 123], [500, 417], 0), laser([500, 583], [500, 877], 0),
            laser([130, 500], [437, 500], 35), laser([563, 500], [870, 500], 35),
        ],
    },
    Design {
        title: "Ice Rink", wall_name: "a goal", mover_name: "a puck",
        walls: &[bar([125, 410], [125, 590], 16), bar([875, 410], [875, 590], 16)],
        movers: &[
            mover(Motion::Shuttle, Capsule::bar([350, 60], [350, 940], 28), 900, 0),
            mover(Motion::Shuttle, Capsule::bar([650, 60], [650, 940], 28), 900, 50),
        ],
    },
    Design {
        title: "Pinball", wall_name: "a bumper", mover_name: "the ball",
        walls: &[
            disc([360, 330], 46), disc([640, 330], 46), disc([500, 560], 46),
            bar([170, 660], [330, 820], 15), bar([830, 660], [670, 820], 15),
        ],
        movers: &[mover(Motion::Shuttle, Capsule::bar([60, 130], [940, 130], 20), 1000, 0)],
    },
    Design {
        title: "Volcano", wall_name: "a rock", mover_name: "lava",
        walls: &[disc([500, 170], 28), disc([500, 830], 28), disc([130, 500], 24), disc([870, 500], 24)],
        movers: &[vent([500, 500], 0), vent([270, 260], 20), vent([730, 740], 20), vent([730, 260], -30), vent([270, 740], -30)],
    },
];

impl ArenaKind {
    pub const ALL: [Self; 8] = [
        Self::StoneCircle,
        Self::Circuit,
        Self::Windmills,
        Self::Orbit,
        Self::Vault,
        Self::IceRink,
        Self::Pinball,
        Self::Volcano,
    ];

    pub fn design(self) -> &'static Design {
        &DESIGNS[self as usize]
    }

    /// The arena of a match's `round`. Odd and even rounds of a mixed match draw from different halves, so that
    /// none comes twice running.
    pub(super) fn of_round(tuning: &Tuning, seed: u64, round: u32) -> Option<Self> {
        match tuning.arena {
            Tuning::MIXED_ARENAS => Some(Self::ALL[(2 * Rng::stream(seed, 3).below(MIXED / 2) + round % 2) as usize]),
            _ => tuning.named_arena(),
        }
    }
}
