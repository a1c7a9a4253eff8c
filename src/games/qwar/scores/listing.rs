//! Telling another machine which runs there are, so that it can ask for those that it lacks.

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use super::{Entry, RunId, Score, ScoreStore, ScoreTable, TableId};

const BEST_OF_EACH: usize = 10;
pub const MAX_LISTED: usize = 240;

/// Enough about a run for another machine to tell whether it wants it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RunListing {
    pub table: TableId,
    pub run: RunId,
    points: u32,
}

impl RunListing {
    pub fn of(score: &Score) -> Self {
        Self { table: score.table(), run: score.run, points: score.points }
    }
}

/// The best runs of the first tables.
pub fn best_of<'a>(tables: impl IntoIterator<Item = &'a ScoreTable>) -> Vec<RunListing> {
    let scores = tables.into_iter().flat_map(|table| table.scores.iter().take(BEST_OF_EACH)).take(MAX_LISTED);
    scores.map(|(score, _)| RunListing::of(score)).collect()
}

impl ScoreStore {
    pub fn wants(&self, RunListing { table, run, points }: &RunListing) -> bool {
        self.find(table, *run).is_none() && self.check_room_for(table, *points).is_ok()
    }

    pub fn listed(&self, listed: &RunListing) -> Result<Entry> {
        self.entry(&self.find(&listed.table, listed.run).context("This run is not in the tables.")?)
    }
}
