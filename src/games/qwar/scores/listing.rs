//! Telling another machine which runs there are, so that it can ask for those that it lacks.

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use super::{Entry, RunId, Score, ScoreStore, ScoreTable};

const BEST_OF_EACH: usize = 10;
pub const MAX_LISTED: usize = 240;

/// Enough about a run for another machine to tell whether it wants it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RunListing {
    map: String,
    coop: bool,
    run: RunId,
    points: u32,
}

impl RunListing {
    pub fn of(score: &Score) -> Self {
        Self { map: score.map.clone(), coop: score.coop, run: score.run, points: score.points }
    }
}

/// The best runs of the first tables.
pub fn best_of(tables: &[ScoreTable]) -> Vec<RunListing> {
    let scores = tables.iter().flat_map(|table| table.scores.iter().take(BEST_OF_EACH)).take(MAX_LISTED);
    scores.map(|(score, _)| RunListing::of(score)).collect()
}

impl ScoreStore {
    pub fn wants(&self, RunListing { map, coop, run, points }: &RunListing) -> bool {
        self.find(map, *coop, *run).is_none() && self.check_room_for(map, *coop, *points).is_ok()
    }

    pub fn listed(&self, listed: &RunListing) -> Result<Entry> {
        self.entry(&self.find(&listed.map, listed.coop, listed.run).context("This run is not in the tables.")?)
    }
}
