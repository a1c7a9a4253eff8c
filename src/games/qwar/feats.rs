//! Feats: things to try in Frontier, and the file that remembers which have been done.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use super::rules::{Combo, Encounter, EnemyKind, Phase, Ship, ShipClass};
use super::{Campaign, Difficulty};
use crate::sim::check_version;
use crate::store::Disk;

const VERSION: u32 = 1;
const MAX_BYTES: u64 = 64 << 10;

/// One row of the table of feats.
pub struct Feat {
    /// The file stores it, so it never changes.
    pub name: &'static str,
    pub task: &'static str,
    is_done: fn(&Campaign, &Ship) -> bool,
}

const fn feat(name: &'static str, task: &'static str, is_done: fn(&Campaign, &Ship) -> bool) -> Feat {
    Feat { name, task, is_done }
}

fn is_won(run: &Campaign) -> bool {
    run.sector().is_last && matches!(run.phase(), Phase::Closing { won: true } | Phase::Over { won: true, .. })
}

fn combos(ship: &Ship) -> usize {
    Combo::ALL.into_iter().filter(|&combo| ship.has_combo(combo)).count()
}

impl Feat {
    /// Roughly from the easiest to the hardest.
    pub const ALL: &[Self] = &[
        feat("Shepherd", "Bring a freighter through", |run, _| run.log().has_succeeded_in(Encounter::Escort)),
        feat("Grave robber", "Cut a derelict open", |run, _| run.log().has_succeeded_in(Encounter::Derelict)),
        feat("Tinkerer", "Combine two upgrades", |_, ship| combos(ship) >= 1),
        feat("Trap springer", "Fight out of an ambush", |run, _| run.log().has_succeeded_in(Encounter::Ambush)),
        feat("Shipbreaker", "Destroy the Dreadnought", |run, _| run.log().tally.has_destroyed(EnemyKind::Dreadnought)),
        feat("Exterminator", "Destroy the Hive", |run, _| run.log().tally.has_destroyed(EnemyKind::Hive)),
        feat("Snake charmer", "Destroy the Serpent", |run, _| run.log().tally.has_destroyed(EnemyKind::Serpent)),
        feat("Clean paint", "Win a later sector unhurt", |run, _| run.log().flawless >= 1),
        feat("Kestrel ace", "Win in a Kestrel", |run, ship| is_won(run) && ship.class == ShipClass::Kestrel),
        feat("Wasp ace", "Win in a Wasp", |run, ship| is_won(run) && ship.class == ShipClass::Wasp),
        feat("Ox ace", "Win in an Ox", |run, ship| is_won(run) && ship.class == ShipClass::Ox),
        feat("On a roll", "Reach the top multiplier", |run, _| {
            run.log().tally.best_multiplier >= run.tuning().max_multiplier
        }),
        feat("Squadron", "Win with a partner", |run, _| is_won(run) && run.ships().len() > 1),
        feat("Scenic route", "Win with every detour used", |run, _| is_won(run) && run.detours_left() == Some(0)),
        feat("Inventor", "Have two combinations at once", |_, ship| combos(ship) >= 2),
        feat("Hat trick", "Destroy all three bosses in a run", |run, _| {
            EnemyKind::BOSSES.into_iter().all(|boss| run.log().tally.has_destroyed(boss))
        }),
        feat("Legend", "Win on hard", |run, _| is_won(run) && run.tuning().difficulty() == Some(Difficulty::Hard)),
    ];
}

/// The feats that have been done at this PC: `qwar-feats.json`.
#[derive(Serialize, Deserialize)]
pub struct Feats {
    version: u32,
    done: BTreeSet<String>,
}

impl Feats {
    fn path(disk: &dyn Disk) -> PathBuf {
        disk.data_folder().join("qwar-feats.json")
    }

    pub fn load(disk: &dyn Disk) -> Result<Self> {
        let path = Self::path(disk);
        if disk.stamp(&path).is_none() {
            return Ok(Self { version: VERSION, done: BTreeSet::new() });
        }
        let name = || path.display().to_string();
        let feats: Self = serde_json::from_str(&disk.read_text(&path, MAX_BYTES)?).with_context(name)?;
        check_version("feats version", feats.version, 1..=VERSION).with_context(name)?;
        Ok(feats)
    }

    pub fn has(&self, feat: &Feat) -> bool {
        self.done.contains(feat.name)
    }

    /// Stores what `ship` has done in a Frontier run so far, and gives the feats that are new.
    pub fn record(run: &Campaign, ship: &Ship, disk: &dyn Disk) -> Result<Vec<&'static Feat>> {
        let mut feats = Self::load(disk)?;
        let new: Vec<&Feat> = Feat::ALL.iter().filter(|feat| !feats.has(feat) && (feat.is_done)(run, ship)).collect();
        if !new.is_empty() {
            feats.done.extend(new.iter().map(|feat| feat.name.to_owned()));
            disk.write(&Self::path(disk), &serde_json::to_vec_pretty(&feats)?)?;
        }
        Ok(new)
    }

    /// A line on how many are done, and one that is not.
    pub fn progress(&self) -> String {
        let done = Feat::ALL.iter().filter(|feat| self.has(feat)).count();
        match Feat::ALL.iter().find(|feat| !self.has(feat)) {
            Some(next) => format!("Feats: {done} of {}. Next: {}.", Feat::ALL.len(), next.task),
            None => format!("All {done} feats are done."),
        }
    }
}
