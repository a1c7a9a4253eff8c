//! What a ship may take after winning a sector.

use serde::{Deserialize, Serialize};

use crate::sim::Rng;

/// Something that a ship may take after winning a sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Upgrade {
    RapidFire,
    Spread,
    HeavyShots,
    Seekers,
    Capacitors,
    Engines,
    Repair,
    /// Points, for a ship that needs nothing else.
    Salvage,
}

impl Upgrade {
    /// Those that a ship keeps, with how many times each can be taken.
    pub const LASTING: [(Self, u8); 6] = [
        (Self::RapidFire, 3),
        (Self::Spread, 2),
        (Self::HeavyShots, 3),
        (Self::Seekers, 2),
        (Self::Capacitors, 3),
        (Self::Engines, 2),
    ];

    /// A repair, and two that a ship with these `levels` can still take.
    pub(super) fn offer(levels: [u8; 6], rng: &mut Rng) -> [Self; 3] {
        let mut all = Self::LASTING;
        rng.shuffle(&mut all);
        let mut open =
            all.into_iter().filter(|&(upgrade, max)| levels[upgrade as usize] < max).map(|(upgrade, _)| upgrade);
        [Self::Repair, open.next().unwrap_or(Self::Salvage), open.next().unwrap_or(Self::Salvage)]
    }
}
