//! Entries on the disk: a folder for each table, and a file for each run.
//!
//! A file's name holds this machine's mark that it was checked, so listing a table runs no campaigns,
//! and yet a file that was copied in or changed is checked before it counts.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};

use super::entry::is_fingerprint;
use super::{Entry, PlayerKey, RunId, ScoreTable, TableId};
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

    fn contents(&self) -> Vec<TableId> {
        let named = |path: &Path| TableId::of_folder(path.file_name()?.to_str()?);
        self.disk.list(&self.folder).unwrap_or_default().iter().filter_map(|entry| named(&entry.path)).collect()
    }

    /// The most lately played first.
    pub fn tables(&self) -> Vec<ScoreTable> {
        let mut tables: Vec<ScoreTable> = self.contents().iter().map(|id| self.table(id)).collect();
        tables.sort_by_key(|table| Reverse(table.scores.iter().map(|(score, _)| score.time).max()));
        tables
    }

    pub fn table(&self, id: &TableId) -> ScoreTable {
        let mut table = ScoreTable { id: id.clone(), scores: Vec::new(), errors: Vec::new() };
        for path in self.files(id) {
            match self.entry(&path) {
                Ok(Entry { score, .. }) if score.table() != *id => {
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
    pub fn find(&self, table: &TableId, run: RunId) -> Option<PathBuf> {
        self.files(table)
            .find(|path| path.file_name().is_some_and(|name| name.to_string_lossy().contains(&format!("-{run}-"))))
    }

    /// Whether there is room for a run of another player's.
    pub fn check_room_for(&self, table: &TableId, points: u32) -> Result<()> {
        let points_of = |path: PathBuf| path.file_name()?.to_str()?.split('-').next()?.parse::<u32>().ok();
        let standing: Vec<u32> = self.files(table).filter_map(points_of).collect();
        ensure!(!standing.is_empty() || self.contents().len() < MAX_TABLES, "there are {MAX_TABLES} tables already");
        ensure!(standing.len() < MAX_IN_A_TABLE, "that table is full");
        ensure!(
            standing.iter().filter(|&&other| other >= points).count() < RANKED_PER_TABLE,
            "it is not among the best {RANKED_PER_TABLE}"
        );
        Ok(())
    }

    /// As [`ScoreStore::keep`], but another player's run is refused if there is no room for it.
    pub fn admit(&self, entry: &Entry) -> Result<()> {
        let (score, table) = (&entry.score, entry.score.table());
        if score.key != self.key.public() && self.find(&table, score.run).is_none() {
            self.check_room_for(&table, score.points)?;
        }
        self.keep(entry)
    }

    /// Checks an entry and keeps it, durably. It replaces the same run under another name.
    pub fn keep(&self, entry: &Entry) -> Result<()> {
        let (path, earlier) = (self.path(entry), self.find(&entry.score.table(), entry.score.run));
        if earlier.as_ref() == Some(&path) && self.entry(&path).is_ok() {
            return Ok(());
        }
        entry.check()?;
        self.disk.write(&path, entry.bytes())?;
        match earlier {
            Some(earlier) if earlier != path => self.disk.remove(&earlier),
            _ => Ok(()),
        }
    }

    pub fn table_folder(&self, table: &TableId) -> PathBuf {
        self.folder.join(table.folder_name())
    }

    fn files(&self, table: &TableId) -> impl Iterator<Item = PathBuf> + use<> {
        let listed = if is_fingerprint(&table.map) {
            self.disk.list(&self.table_folder(table)).unwrap_or_default()
        } else {
            Vec::new()
        };
        listed
            .into_iter()
            .map(|entry| entry.path)
            .filter(|path| path.extension().is_some_and(|extension| extension == "score"))
    }

    fn path(&self, entry: &Entry) -> PathBuf {
        let (score, mark) = (&entry.score, self.key.mark(entry.bytes()).to_hex());
        self.table_folder(&score.table()).join(format!("{}-{}-{}.score", score.points, score.run, &mark[..24]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::qwar::Week;
    use crate::games::qwar::scores::Score;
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
        let table = ann.store.table(&honest.score.table());
        assert_eq!((table.scores.len(), &table.scores[0].0), (1, &honest.score));
        assert!(table.errors[0].contains("999999-") && table.errors[0].contains("does not give"));
    }

    #[test]
    fn a_map_cannot_pass_itself_off_as_a_weekly_one() {
        let (score, week) = (Player::new().entry("Ann", 1).score, "2027-W01");
        let table = |map: String| ScoreTable {
            scores: vec![(Score { map_title: Name::new(week), ..score.clone() }, PathBuf::new())],
            id: TableId { map, ..score.table() },
            errors: vec![],
        };
        assert_eq!(table(week.parse::<Week>().unwrap().map().fingerprint()).title(), week);
        assert!(table(score.map.clone()).title().starts_with("Map "));
    }
}
