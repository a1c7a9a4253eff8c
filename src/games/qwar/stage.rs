//! From a file, a seed or the shipped list to a map that waits for players.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use super::rules::{Phase, Ship};
use super::scores::PlayerKey;
use super::{Campaign, Difficulty, Map, Mode, ShipBot, Tuning, Week};
use crate::play::{Game, Stage};
use crate::store::{Disk, printable, title_of};

/// Twenty times the largest map as the original would write it.
const MAX_BYTES: u64 = 128 << 10;

macro_rules! shipped {
    ($($title:literal $file:literal,)*) => { &[$(($title, include_str!(concat!("../../../maps/", $file))),)*] };
}

/// Each with its title, from short to long.
pub static SHIPPED: &[(&str, &str)] = shipped! {
    "First Flight" "first-flight.txt",
    "Two Roads" "two-roads.txt",
    "The Quarry" "the-quarry.txt",
    "Blockade" "blockade.txt",
    "Gauntlet" "gauntlet.txt",
    "Hornets' Nest" "hornets-nest.txt",
    "The Long Dark" "the-long-dark.txt",
};

impl Game for Campaign {
    const TITLE: &'static str = "Q War";
    const COOPERATIVE: bool = true;
    const RULE_SETS: &'static [&'static str] = Mode::NAMES;
    const DEMO_RULES: Option<&'static str> = Some("frontier");
    type Bot = ShipBot;

    fn apply_rules(tuning: &mut Tuning, name: &str) {
        let mode = if name == "frontier" { Mode::Frontier } else { Mode::Classic };
        *tuning = mode.tuning(tuning.difficulty().unwrap_or(Difficulty::Normal));
    }

    fn is_at_checkpoint(&self) -> bool {
        self.phase() == Phase::Map && (self.route().len() > 1 || self.sectors_won() > 0) && self.phase_age() == 0
    }

    fn own_seed(rng: u64, disk: &dyn Disk) -> Result<u64> {
        Ok(PlayerKey::of(disk)?.seed(rng))
    }

    fn json_fields(&self) -> Vec<(&'static str, Value)> {
        let won = matches!(self.phase(), Phase::Over { won: true, .. });
        let mut fields = vec![("score", self.score().into()), ("won", won.into()), ("met", self.log().met().into())];
        if self.tuning().frontier {
            let ship = |ship: &Ship| {
                let upgrades = ship.build().map(|(upgrade, level)| (upgrade.spec().name.to_owned(), level.into()));
                json!({ "ship": ship.class.name(), "upgrades": Value::Object(upgrades.collect()) })
            };
            let is_lost = self.phase() == Phase::Over { won: false, finished: true };
            fields.push(("ships", self.ships().iter().map(ship).collect()));
            fields.push(("lost_to", self.log().tally.last_blow.filter(|_| is_lost).map(|cause| cause.name()).into()));
        }
        fields
    }

    fn stage(disk: &dyn Disk, file: Option<&Path>, seed: u64) -> Result<Stage<Self>> {
        let (title, map) = match file {
            Some(path) => (title_of(path), read_map(disk, path)?),
            None => (format!("Map {seed}"), Map::generate(seed)),
        };
        Ok(stage_of(&Week::of_map(&map.fingerprint()).map_or(title, |week| week.to_string()), map))
    }

    fn dated_title() -> Option<String> {
        Some(Week::now().to_string())
    }

    fn default_stage(_disk: &dyn Disk, _seed: u64) -> Result<Stage<Self>> {
        Ok(week_stage(Week::now()))
    }
}

pub fn week_stage(week: Week) -> Stage<Campaign> {
    stage_of(&week.to_string(), week.map())
}

pub fn read_map(disk: &dyn Disk, path: &Path) -> Result<Map> {
    disk.read_text(path, MAX_BYTES)?.parse().with_context(|| path.display().to_string())
}

pub fn stage_of(title: &str, map: Map) -> Stage<Campaign> {
    Stage { title: printable(title), level: Arc::new(map), tuning: Tuning::default(), source_image: None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dated_title_is_that_of_the_weeks_stage() {
        let before = Week::now();
        let title = Campaign::dated_title().unwrap();
        assert!([before, Week::now()].into_iter().any(|week| week_stage(week).title == title));
    }

    #[test]
    fn every_shipped_map_begins_calm_and_ends_at_a_station() {
        for (title, text) in SHIPPED {
            let map: Map = text.parse().unwrap();
            assert!(map.rows()[0][0].is_empty() && map.cell(map.goal()).unwrap().station, "{title}");
        }
    }
}
