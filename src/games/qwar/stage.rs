//! From a file, a seed or the shipped list to a map that waits for players.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::rules::Phase;
use super::scores::PlayerKey;
use super::{Campaign, Map, ShipBot, Tuning};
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
    type Bot = ShipBot;

    fn is_at_checkpoint(&self) -> bool {
        self.phase() == Phase::Map && self.route().len() > 1 && self.phase_age() == 0
    }

    fn own_seed(rng: u64, disk: &dyn Disk) -> Result<u64> {
        Ok(PlayerKey::of(disk)?.seed(rng))
    }

    fn json_fields(&self) -> Vec<(&'static str, serde_json::Value)> {
        let won = matches!(self.phase(), Phase::Over { won: true, .. });
        vec![("score", self.score().into()), ("won", won.into())]
    }

    fn stage(disk: &dyn Disk, file: Option<&Path>, seed: u64) -> Result<Stage<Self>> {
        Ok(match file {
            Some(path) => stage_of(&title_of(path), read_map(disk, path)?),
            None => stage_of(&format!("Map {seed}"), Map::generate(seed)),
        })
    }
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
    fn every_shipped_map_begins_calm_and_ends_at_a_station() {
        for (title, text) in SHIPPED {
            let map: Map = text.parse().unwrap();
            assert!(map.rows()[0][0].is_empty() && map.cell(map.goal()).unwrap().station, "{title}");
        }
    }
}
