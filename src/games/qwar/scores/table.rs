//! A table of scores, and what it is called.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::entry::is_fingerprint;
use super::{RunId, Score};
use crate::games::qwar::{Map, Mode, SHIPPED, Week};

/// Which table a run belongs in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TableId {
    /// The map's fingerprint. It may be a stranger's word.
    pub map: String,
    pub mode: Mode,
    pub coop: bool,
}

impl TableId {
    /// As in "Frontier, solo".
    pub fn kind(&self) -> String {
        format!("{}, {}", self.mode.title(), if self.coop { "co-op" } else { "solo" })
    }

    /// Classic's folders are older than the modes, and name none.
    pub(super) fn folder_name(&self) -> String {
        let mode = if self.mode == Mode::Frontier { "-frontier" } else { "" };
        format!("{}{mode}-{}", self.map, if self.coop { "coop" } else { "solo" })
    }

    pub(super) fn of_folder(name: &str) -> Option<Self> {
        let map = name.split('-').next().filter(|map| is_fingerprint(map))?;
        let ids =
            Mode::ALL.into_iter().flat_map(|mode| [false, true].map(|coop| Self { map: map.to_owned(), mode, coop }));
        ids.into_iter().find(|id| id.folder_name() == name)
    }
}

/// The ranked runs of one map in one mode, solo or co-op.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScoreTable {
    pub id: TableId,
    /// Best first, each with its file.
    pub scores: Vec<(Score, PathBuf)>,
    /// Files that do not count, each with its name and the cause.
    pub errors: Vec<String>,
}

impl ScoreTable {
    /// The name of its map. A week's map and a shipped one have their own names, whatever a run calls them, and no
    /// other map can take those.
    pub fn title(&self) -> String {
        let is_this = |map: Map| map.fingerprint() == self.id.map;
        let titles = || self.scores.iter().map(|(score, _)| &*score.map_title);
        let claimed_week = titles().filter_map(|title| title.parse::<Week>().ok()).find(|week| is_this(week.map()));
        if let Some(week) = claimed_week.or_else(|| Week::of_map(&self.id.map)) {
            return week.to_string();
        }
        let shipped = SHIPPED.iter().find(|(_, text)| text.parse().is_ok_and(is_this)).map(|&(title, _)| title);
        let is_free = |title: &&str| title.parse::<Week>().is_err() && SHIPPED.iter().all(|(taken, _)| taken != title);
        shipped.or_else(|| titles().find(is_free)).map_or_else(|| format!("Map {}", &self.id.map[..6]), str::to_owned)
    }

    pub fn rank_of(&self, run: RunId) -> Option<usize> {
        self.scores.iter().position(|(score, _)| score.run == run).map(|index| index + 1)
    }
}
