//! What a ship may take after winning a sector, and the pairs of those that do more together.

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
    Pierce,
    Ricochet,
    Shrapnel,
    Arc,
    TailGun,
    Frost,
    Railgun,
    Orbiter,
    Prow,
    Deflector,
    WakeBombs,
    Overdrive,
    Backlash,
    Afterburner,
    Dynamo,
    Magnet,
    Siphon,
    Repair,
    /// Points, for a ship that needs nothing else.
    Salvage,
}

/// Which part of a ship an upgrade is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Guns,
    Systems,
}

/// One row of the table of upgrades.
pub struct UpgradeSpec {
    pub upgrade: Upgrade,
    pub name: &'static str,
    /// How many times it can be taken. It is 0 for one that is not kept.
    pub max_level: u8,
    pub family: Family,
    pub help: &'static str,
}

const fn row(upgrade: Upgrade, name: &'static str, max_level: u8, family: Family, help: &'static str) -> UpgradeSpec {
    UpgradeSpec { upgrade, name, max_level, family, help }
}

/// In the order of [`Upgrade`].
#[rustfmt::skip]
static UPGRADES: [UpgradeSpec; Upgrade::LASTING + 2] = {
    use Family::{Guns, Systems};
    use Upgrade::*;
    [
        row(RapidFire, "Rapid fire", 3, Guns, "Guns fire faster"),
        row(Spread, "Extra gun", 2, Guns, "A wider, heavier volley"),
        row(HeavyShots, "Heavy shots", 3, Guns, "Each hit does more"),
        row(Seekers, "Seekers", 2, Guns, "Missiles that home"),
        row(Capacitors, "Capacitors", 3, Systems, "Room for 25 more shields"),
        row(Engines, "Engines", 2, Systems, "Quicker and faster"),
        row(Pierce, "Piercing", 2, Guns, "Shots go through enemies, and through armour"),
        row(Ricochet, "Ricochet", 1, Guns, "Shots fly further, and bounce off walls"),
        row(Shrapnel, "Shrapnel", 2, Guns, "What you destroy bursts into shots"),
        row(Arc, "Arc", 2, Guns, "Hits leap to another enemy"),
        row(TailGun, "Tail gun", 1, Guns, "You fire backwards too"),
        row(Frost, "Frost", 2, Guns, "Hits slow an enemy and its guns"),
        row(Railgun, "Railgun", 1, Guns, "Hold your fire a moment for one huge shot"),
        row(Orbiter, "Orbiter", 3, Systems, "A drone circles you, stops shots and cuts"),
        row(Prow, "Ram prow", 2, Systems, "Your dash wrecks what it goes through"),
        row(Deflector, "Deflector", 1, Systems, "Your dash sends shots back as your own"),
        row(WakeBombs, "Wake bombs", 2, Systems, "Your dash leaves a bomb behind"),
        row(Overdrive, "Overdrive", 2, Systems, "After a dash you fire twice as fast"),
        row(Backlash, "Backlash", 2, Systems, "When you are hit, a blast clears the air"),
        row(Afterburner, "Afterburner", 2, Systems, "Your dash comes back sooner"),
        row(Dynamo, "Dynamo", 2, Systems, "Your special charges faster"),
        row(Magnet, "Magnet", 1, Systems, "Draws in pickups from afar, and cells give double"),
        row(Siphon, "Siphon", 2, Systems, "Kills restore shields"),
        row(Repair, "Repair", 0, Systems, "Some shields restored"),
        row(Salvage, "Salvage", 0, Systems, "Sold for points"),
    ]
};

/// How many times a ship has taken each upgrade that is kept.
pub(super) type Levels = [u8; Upgrade::LASTING];

impl Upgrade {
    /// The number of those that a ship keeps, which come first.
    pub const LASTING: usize = 23;
    /// The number of those that Classic has, which come first of all.
    const CLASSIC: usize = 6;

    pub fn spec(self) -> &'static UpgradeSpec {
        &UPGRADES[self as usize]
    }

    /// Those that a ship keeps.
    pub fn lasting() -> [Self; Self::LASTING] {
        std::array::from_fn(|index| UPGRADES[index].upgrade)
    }

    /// Classic's choice: a repair, and two that a ship with these `levels` can still take.
    pub(super) fn classic_offer(levels: &Levels, rng: &mut Rng) -> [Self; 3] {
        let all = &mut Self::lasting()[..Self::CLASSIC];
        rng.shuffle(all);
        let mut open = all.iter().copied().filter(|&upgrade| levels[upgrade as usize] < upgrade.spec().max_level);
        [Self::Repair, open.next().unwrap_or(Self::Salvage), open.next().unwrap_or(Self::Salvage)]
    }
}

/// What a ship gains by having both of two upgrades.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combo {
    Pinball,
    IceStorm,
    Hornets,
    Stampede,
    GunPods,
    Feedback,
}

impl Combo {
    pub const ALL: [Self; 6] =
        [Self::Pinball, Self::IceStorm, Self::Hornets, Self::Stampede, Self::GunPods, Self::Feedback];

    pub fn parts(self) -> [Upgrade; 2] {
        self.row().0
    }

    pub fn name(self) -> &'static str {
        self.row().1
    }

    pub fn help(self) -> &'static str {
        self.row().2
    }

    fn row(self) -> ([Upgrade; 2], &'static str, &'static str) {
        use Upgrade::*;
        match self {
            Self::Pinball => ([Ricochet, Pierce], "Pinball", "a shot that has bounced does double damage"),
            Self::IceStorm => ([Arc, Frost], "Ice storm", "arcs do double damage, and freeze"),
            Self::Hornets => ([Shrapnel, Seekers], "Hornets", "shrapnel homes"),
            Self::Stampede => ([Prow, Afterburner], "Stampede", "a kill by ramming gives the dash back"),
            Self::GunPods => ([Orbiter, TailGun], "Gun pods", "orbiters fire with you"),
            Self::Feedback => ([Deflector, Dynamo], "Feedback", "shots sent back charge your special"),
        }
    }
}
