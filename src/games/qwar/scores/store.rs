//! Entries on the disk: a folder for each table, and a file for each run.
//!
//! A file's name holds this machine's mark that it was checked, so listing a table runs no campaigns,
//! and yet a file that was copied in or changed is checked before it counts.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};

use super::entry::is_fingerprint;
use super::{Entry, PlayerKey, RunId, Score};
use crate::games::qwar::{Map, SHIPPED, Week};
use crate::store::Disk;

/// For other people's runs. A full table takes only what ranks among its best, and nothing is removed.
const MAX_TABLES: usize = 1000;
const RANKED_PER_TABLE: usize = 100;
const MAX_IN_A_TABLE: usize = 1000;

/// A folder of score tables on the disk.
#[derive(Clone)]
pub struct ScoreStore {
    disk: Arc<dyn Disk>,
    folder: PathBuf,
    key: PlayerKey,
}

/// The ranked runs of one map, solo or co-op.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScoreTable {
    pub map: String,
    pub coop: bool,
    /// Best first, each with its file.
    pub scores: Vec<(Score, PathBuf)>,
    /// Files that do not count, each with its name and the cause.
    pub errors: Vec<String>,
}

impl ScoreTable {
    /// Anyone can call a map anything, so the name of a weekly or a shipped map must be earned.
    pub fn title(&self) -> String {
        let of = |title: &str| {
            title
                .parse()
                .map(Week::map)
                .ok()
                .or_else(|| SHIPPED.iter().find(|map| map.0 == title)?.1.parse::<Map>().ok())
        };
        let titles = || self.scores.iter().map(|(score, _)| &*score.map_title);
        let earned = titles().find(|title| of(title).is_some_and(|map| map.fingerprint() == self.map));
        earned
            .or_else(|| titles().find(|title| of(title).is_none()))
            .map_or_else(|| format!("Map {}", &self.map[..6]), str::to_owned)
    }

    pub fn mode(&self) -> &'static str {
        if self.coop { "co-op" } else { "solo" }
    }

    pub fn rank_of(&self, run: RunId) -> Option<usize> {
        self.scores.iter().position(|(score, _)| score.run == run).map(|index| index + 1)
    }
}

impl ScoreStore {
    /// The player's own tables.
    pub fn own(disk: &Arc<dyn Disk>) -> Result<Self> {
        Self::at(disk, &disk.data_folder().join("scores"))
    }

    pub fn at(disk: &Arc<dyn Disk>, folder: &Path) -> Result<Self> {
        Ok(Self { disk: Arc::clone(disk), folder: folder.to_owned(), key: PlayerKey::of(&**disk)? })
    }

    pub fn key(&self) -> &PlayerKey {
        &self.key
    }

    /// Each table's map and whether it is co-op.
    pub fn contents(&self) -> Vec<(String, bool)> {
        let named = |path: &Path| {
            let (map, mode) = path.file_name()?.to_str()?.split_once('-')?;
            (is_fingerprint(map) && matches!(mode, "solo" | "coop")).then(|| (map.to_owned(), mode == "coop"))
        };
        self.disk.list(&self.folder).unwrap_or_default().iter().filter_map(|entry| named(&entry.path)).collect()
    }

    /// The most lately played first.
    pub fn tables(&self) -> Vec<ScoreTable> {
        let mut tables: Vec<ScoreTable> = self.contents().iter().map(|(map, coop)| self.table(map, *coop)).collect();
        tables.sort_by_key(|table| Reverse(table.scores.iter().map(|(score, _)| score.time).max()));
        tables
    }

    pub fn table(&self, map: &str, coop: bool) -> ScoreTable {
        let mut table = ScoreTable { map: map.to_owned(), coop, scores: Vec::new(), errors: Vec::new() };
        for path in self.files(map, coop) {
            match self.entry(&path) {
                Ok(Entry { score, .. }) if (&*score.map, score.coop) != (map, coop) => {
                    table.errors.push(format!("{}: it is of another table", path.display()))
                }
                Ok(Entry { score, .. }) => table.scores.push((score, path)),
                Err(error) => table.errors.push(format!("{error:#}")),
            }
        }
        table.scores.sort_by_key(|(score, _)| (Reverse(score.points), score.run));
        table.scores.dedup_by_key(|(score, _)| score.run);
        table
    }

    /// It has passed the check, now or before.
    pub fn entry(&self, path: &Path) -> Result<Entry> {
        let entry = Entry::from_bytes(self.disk.read(path, Entry::MAX_BYTES as u64)?);
        let checked =
            entry.and_then(|entry| if self.path(&entry) == path { Ok(entry) } else { entry.check().map(|()| entry) });
        checked.with_context(|| path.display().to_string())
    }

    /// The file of a run, found without opening any.
    pub fn find(&self, map: &str, coop: bool, run: RunId) -> Option<PathBuf> {
        self.files(map, coop)
            .find(|path| path.file_name().is_some_and(|name| name.to_string_lossy().contains(&format!("-{run}-"))))
    }

    /// Whether there is room for a run of another player's.
    pub fn check_room_for(&self, map: &str, coop: bool, points: u32) -> Result<()> {
        let points_of = |path: PathBuf| path.file_name()?.to_str()?.split('-').next()?.parse::<u32>().ok();
        let standing: Vec<u32> = self.files(map, coop).filter_map(points_of).collect();
        ensure!(!standing.is_empty() || self.contents().len() < MAX_TABLES, "there are {MAX_TABLES} tables already");
        ensure!(standing.len() < MAX_IN_A_TABLE, "that table is full");
        ensure!(
            standing.iter().filter(|&&other| other >= points).count() < RANKED_PER_TABLE,
            "it is not among the best {RANKED_PER_TABLE}"
        );
        Ok(())
    }

    /// Checks an entry and keeps it, durably. It replaces the same run under another name.
    pub fn admit(&self, entry: &Entry) -> Result<()> {
        let Score { map, coop, run, key, points, .. } = &entry.score;
        let (path, earlier) = (self.path(entry), self.find(map, *coop, *run));
        if earlier.as_ref() == Some(&path) && self.entry(&path).is_ok() {
            return Ok(());
        }
        if earlier.is_none() && *key != self.key.public() {
            self.check_room_for(map, *coop, *points)?;
        }
        entry.check()?;
        self.disk.write(&path, entry.bytes())?;
        match earlier {
            Some(earlier) if earlier != path => self.disk.remove(&earlier),
            _ => Ok(()),
        }
    }

    fn table_folder(&self, map: &str, coop: bool) -> PathBuf {
        self.folder.join(format!("{map}-{}", if coop { "coop" } else { "solo" }))
    }

    /// `map` may be a stranger's word.
    fn files(&self, map: &str, coop: bool) -> impl Iterator<Item = PathBuf> + use<> {
        let listed = if is_fingerprint(map) {
            self.disk.list(&self.table_folder(map, coop)).unwrap_or_default()
        } else {
            Vec::new()
        };
        listed
            .into_iter()
            .map(|entry| entry.path)
            .filter(|path| path.extension().is_some_and(|extension| extension == "score"))
    }

    fn path(&self, entry: &Entry) -> PathBuf {
        let Score { map, coop, points, run, .. } = &entry.score;
        self.table_folder(map, *coop)
            .join(format!("{points}-{run}-{}.score", &self.key.mark(entry.bytes()).to_hex()[..24]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::qwar::scores::testing::Player;
    use crate::sim::Name;

    #[test]
    fn a_table_ranks_each_run_once_under_its_latest_name() {
        let (ann, bob) = (Player::new(), Player::new());
        let first = ann.entry("Ann", 1);
        for entry in [
            &first,
            &bob.entry("Bob", 1),
            &ann.entry("Ann", 2),
            &first,
            &first.renamed(Name::new("Anna"), &ann.key).unwrap(),
        ] {
            ann.store.admit(entry).unwrap();
        }
        let [table] = &ann.store.tables()[..] else { panic!() };
        assert!(
            table.scores.len() == 3
                && table.scores.is_sorted_by_key(|(score, _)| Reverse(score.points))
                && table.title() == "Short"
        );
        assert_eq!(&*table.scores[table.rank_of(first.score.run).unwrap() - 1].0.name, "Anna");
    }

    #[test]
    fn a_file_copied_in_counts_only_if_it_passes_the_check() {
        let (ann, bob) = (Player::new(), Player::new());
        let honest = bob.entry("Bob", 1);
        let forged =
            Entry::encode(Score { points: 999_999, ..bob.entry("Bob", 2).score }, &bob.run(2).to_bytes(), &bob.key)
                .unwrap();
        assert!(ann.store.admit(&forged).is_err());
        for entry in [&honest, &forged] {
            let name = bob.store.path(entry).file_name().unwrap().to_owned();
            ann.disk.write(&ann.store.path(entry).with_file_name(name), entry.bytes()).unwrap();
        }
        let table = ann.store.table(&honest.score.map, false);
        assert_eq!((table.scores.len(), &table.scores[0].0), (1, &honest.score));
        assert!(table.errors[0].contains("999999-") && table.errors[0].contains("does not give"));
    }

    #[test]
    fn a_map_cannot_pass_itself_off_as_a_weekly_one() {
        let (score, week) = (Player::new().entry("Ann", 1).score, "2027-W01");
        let table = |map: String| ScoreTable {
            scores: vec![(Score { map_title: Name::new(week), ..score.clone() }, PathBuf::new())],
            map,
            coop: false,
            errors: vec![],
        };
        assert_eq!(table(week.parse::<Week>().unwrap().map().fingerprint()).title(), week);
        assert!(table(score.map.clone()).title().starts_with("Map "));
    }
}
