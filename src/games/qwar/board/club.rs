//! One named board: its tables, and the maps that it has had.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::games::qwar::scores::{MAX_LISTED, RunListing, ScoreStore, ScoreTable, best_of};
use crate::games::qwar::{Map, Week, read_map};
use crate::sim::Name;
use crate::store::{Disk, FileStamp};

/// A board that comes back after longer than this has had only so many of the weeks between.
const MAX_MISSED_WEEKS: usize = 520;
/// A fetch brings this many runs of each of the present map's four tables.
const LISTED_OF_PRESENT: usize = 40;

/// A map that a board has or has had.
#[derive(Clone)]
pub struct BoardMap {
    pub title: Name,
    pub map: Map,
    pub fingerprint: String,
    pub week: Option<Week>,
    /// False for one that an older release took runs on, though it may never have been the board's.
    pub takes_runs: bool,
}

impl BoardMap {
    /// `title` is used unless the map is a week's.
    pub fn new(title: &str, map: Map) -> Self {
        let fingerprint = map.fingerprint();
        let week = title.parse::<Week>().ok().filter(|week| week.map() == map).or_else(|| Week::of_map(&fingerprint));
        let title = Name::new(&week.map_or_else(|| title.to_owned(), |week| week.to_string()));
        Self { title, map, fingerprint, week, takes_runs: true }
    }

    pub fn of_week(week: Week) -> Self {
        Self::new(&week.to_string(), week.map())
    }
}

/// One board, with its folder.
pub struct Club {
    disk: Arc<dyn Disk>,
    folder: PathBuf,
    pub store: ScoreStore,
    /// The most lately played first.
    pub tables: Vec<ScoreTable>,
    /// In the order in which the board had them.
    pub maps: Vec<BoardMap>,
    /// The index of the present map, or what is wrong in `map.txt`.
    present: Result<usize, String>,
    /// The stamp of `map.txt`, and the week, when that was settled.
    settled_for: Option<(Option<FileStamp>, Week)>,
}

impl Club {
    /// Reads a board's folder. What is wrong in it is added to `log`.
    pub fn open(disk: &Arc<dyn Disk>, folder: &Path, week: Week, log: &mut Vec<String>) -> Result<Self> {
        let store = ScoreStore::at(disk, folder)?;
        let tables = store.tables();
        log.extend(tables.iter().flat_map(|table| table.errors.clone()));
        let mut recorded = Vec::new();
        for file in disk.list(&folder.join("maps")).unwrap_or_default() {
            match read_recorded_map(&**disk, &file.path) {
                Ok(map) => recorded.push(map),
                Err(error) => log.push(format!("{error:#}")),
            }
        }
        let mut known: HashSet<String> = recorded.iter().map(|map| map.fingerprint.clone()).collect();
        let unrecorded = tables.iter().filter(|table| known.insert(table.id.map.clone()));
        let mut maps: Vec<BoardMap> = unrecorded.filter_map(|table| map_of(table, &store, week)).collect();
        maps.sort_by_key(|map| map.week.filter(|_| map.takes_runs));
        maps.extend(recorded);
        let (disk, folder) = (Arc::clone(disk), folder.to_owned());
        Ok(Self { disk, folder, store, tables, maps, present: Err(String::new()), settled_for: None })
    }

    /// The map that its players should fly now, or why there is none.
    pub fn present(&self) -> Result<&BoardMap, &str> {
        self.present.as_ref().map(|&index| &self.maps[index]).map_err(String::as_str)
    }

    pub fn map(&self, fingerprint: &str) -> Option<&BoardMap> {
        self.maps.iter().find(|map| map.fingerprint == fingerprint)
    }

    pub fn tables_of<'a>(&'a self, map: &'a BoardMap) -> impl Iterator<Item = &'a ScoreTable> {
        self.tables.iter().filter(|table| table.id.map == map.fingerprint && !table.scores.is_empty())
    }

    /// Brings the present map up to date: its own `map.txt`, or else `common`, or else the week's.
    pub fn settle(&mut self, name: &str, common: Option<&BoardMap>, week: Week, log: &mut Vec<String>) {
        let file = self.folder.join("map.txt");
        let stamp = self.disk.stamp(&file);
        if self.settled_for.replace((stamp, week)) == Some((stamp, week)) {
            return;
        }
        let map = match (stamp, common) {
            (Some(_), _) => read_map(&*self.disk, &file).map(|map| BoardMap::new(name, map)),
            (None, Some(common)) => Ok(common.clone()),
            (None, None) => {
                self.add_missed_weeks(week, log);
                Ok(BoardMap::of_week(week))
            }
        };
        self.present = match map {
            Ok(map) => Ok(self.record(map, log)),
            Err(error) => {
                log.push(format!("The board {name} has no map until this is mended: {error:#}"));
                // Players are told the cause, but not the keeper's path.
                Err(format!("{error:#}").replace(&file.display().to_string(), "map.txt"))
            }
        };
    }

    /// A board that last had a week's map has had every week's since, even if nobody asked for it.
    fn add_missed_weeks(&mut self, now: Week, log: &mut Vec<String>) {
        let Some(last) = self.maps.last().filter(|map| map.takes_runs).and_then(|map| map.week) else { return };
        let missed: Vec<Week> =
            now.and_earlier().skip(1).take_while(|&week| week > last).take(MAX_MISSED_WEEKS).collect();
        for week in missed.into_iter().rev() {
            self.record(BoardMap::of_week(week), log);
        }
    }

    /// Makes a map one of the board's own for good, and gives its index.
    fn record(&mut self, map: BoardMap, log: &mut Vec<String>) -> usize {
        if let Some(index) = self.maps.iter().position(|own| own.fingerprint == map.fingerprint && own.takes_runs) {
            return index;
        }
        let folder = self.folder.join("maps");
        let number = self.disk.list(&folder).map_or(0, |files| files.len()) + 1;
        let path = self.disk.unused_path(&folder, &format!("{number:05}"), "txt");
        if let Err(error) = self.disk.write(&path, format!("# {}\n{}\n", map.title, map.map).as_bytes()) {
            log.push(format!("{error:#}"));
        }
        self.maps.retain(|own| own.fingerprint != map.fingerprint);
        self.maps.push(map);
        self.maps.len() - 1
    }

    /// The runs that a fetch brings: first the present map's, where each player's best comes before anybody's second.
    pub fn listing(&self, present: &BoardMap) -> Vec<RunListing> {
        let mut runs = Vec::new();
        for table in self.tables_of(present) {
            let mut keys = HashSet::new();
            let (bests, others): (Vec<_>, Vec<_>) = table.scores.iter().partition(|(score, _)| keys.insert(score.key));
            runs.extend(
                bests.into_iter().chain(others).take(LISTED_OF_PRESENT).map(|(score, _)| RunListing::of(score)),
            );
        }
        runs.extend(best_of(self.tables.iter().filter(|table| table.id.map != present.fingerprint)));
        runs.truncate(MAX_LISTED);
        runs
    }
}

/// A file of `maps/`, whose first line is a comment with its title.
fn read_recorded_map(disk: &dyn Disk, path: &Path) -> Result<BoardMap> {
    let map = read_map(disk, path)?;
    let text = disk.read_text(path, u32::MAX.into())?;
    Ok(BoardMap::new(text.lines().next().and_then(|line| line.strip_prefix("# ")).unwrap_or("Map"), map))
}

/// The map of a table from before boards recorded theirs. Only a week's that has come is taken to be the board's own.
fn map_of(table: &ScoreTable, store: &ScoreStore, now: Week) -> Option<BoardMap> {
    let replay = store.entry(&table.scores.first()?.1).ok()?.replay().ok()?;
    let map = BoardMap::new(&table.title(), (*replay.setup.level).clone());
    Some(BoardMap { takes_runs: map.week.is_some_and(|week| week <= now), ..map })
}
