//! Telling another machine which runs there are, so that it can ask for those that it lacks.

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use super::{Entry, RunId, Score, Shelf, Table};

const BEST_OF_EACH: usize = 10;
pub const MAX_LISTED: usize = 240;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Listed {
    map: String,
    coop: bool,
    run: RunId,
    points: u32,
}

impl Listed {
    pub fn of(score: &Score) -> Self {
        Self { map: score.map.clone(), coop: score.coop, run: score.run, points: score.points }
    }
}

/// The best runs of the first tables.
pub fn best_of(tables: &[Table]) -> Vec<Listed> {
    let scores = tables.iter().flat_map(|table| table.scores.iter().take(BEST_OF_EACH)).take(MAX_LISTED);
    scores.map(|(score, _)| Listed::of(score)).collect()
}

impl Shelf {
    pub fn wants(&self, Listed { map, coop, run, points }: &Listed) -> bool {
        self.find(map, *coop, *run).is_none() && self.would_take(map, *coop, *points).is_ok()
    }

    pub fn listed(&self, listed: &Listed) -> Result<Entry> {
        self.entry(&self.find(&listed.map, listed.coop, listed.run).context("This run is not in the tables.")?)
    }
}
