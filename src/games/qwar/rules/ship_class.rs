//! The three ships of Frontier.

use serde::{Deserialize, Serialize};

use super::Tuning;

/// A kind of ship. Classic has only the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ShipClass {
    /// Its special weapon is a nova, which sweeps away shots and hurts all round.
    Kestrel,
    /// Quick and frail, with a short, rapid gun. Its special weapon is a swarm of seekers.
    Wasp,
    /// Slow and tough, with a heavy cannon whose shots pierce. Its special weapon is a beam.
    Ox,
}

/// How a class differs from the tuning's ship, in percent.
pub struct ClassStats {
    pub shields: u16,
    pub thrust: u16,
    pub reload: u16,
    pub damage: u16,
    pub range: u16,
    pub dash_cooldown: u16,
}

impl ShipClass {
    pub const ALL: [Self; 3] = [Self::Kestrel, Self::Wasp, Self::Ox];

    pub fn name(self) -> &'static str {
        ["Kestrel", "Wasp", "Ox"][self as usize]
    }

    pub fn special_name(self) -> &'static str {
        ["Nova", "Swarm", "Lance"][self as usize]
    }

    pub fn stats(self, tuning: &Tuning) -> ClassStats {
        let t = tuning;
        let [shields, thrust, reload, damage, range, dash_cooldown] = match self {
            Self::Kestrel => [100, 100, t.kestrel_reload, 100, 100, 100],
            Self::Wasp => [t.wasp_shields, t.wasp_thrust, t.wasp_reload, t.wasp_damage, t.wasp_range, t.wasp_dash],
            Self::Ox => [t.ox_shields, t.ox_thrust, t.ox_reload, t.ox_damage, t.ox_range, t.ox_dash],
        };
        ClassStats { shields, thrust, reload, damage, range, dash_cooldown }
    }
}
