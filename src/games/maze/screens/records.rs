//! The best time and the fewest hits, for each maze and set of rules.
//!
//! A record is a replay, in a folder named by the course's content and the rules. Its name holds its
//! result, so tables need no file to be opened, and two running copies never write the same file.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};

use super::source::shipped;
use crate::arcade::{record_files, records_folder};
use crate::games::maze::format1::record_key;
use crate::games::maze::{Course, Race, Tuning};
use crate::play::{LocalRound, Replay, Stage, read_replay_file};
use crate::sim::{Seat, Sim};
use crate::store::Disk;
use crate::ui::Clock;

/// One stored run: its result and its replay's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub time: Duration,
    pub hits: u32,
    pub seat: Seat,
    pub path: PathBuf,
}

/// The stored runs of one course under one tuning.
#[derive(Clone, Debug, Default)]
pub struct Records(Vec<Record>);

impl Record {
    fn new(folder: &Path, time: Duration, hits: u32, seat: Seat) -> Self {
        Self { time, hits, seat, path: folder.join(format!("{}ms-{hits}hits-seat{seat}.replay", time.as_millis())) }
    }

    fn named(path: PathBuf) -> Option<Self> {
        let (millis, rest) = path.file_name()?.to_str()?.strip_suffix(".replay")?.split_once("ms-")?;
        let (hits, seat) = rest.split_once("hits-seat")?;
        Some(Self {
            time: Duration::from_millis(millis.parse().ok()?),
            hits: hits.parse().ok()?,
            seat: seat.parse().ok()?,
            path,
        })
    }

    /// Its replay, if that really is of this course and these rules.
    pub fn replay(&self, disk: &dyn Disk, stage: &Stage<Race>) -> Result<Replay<Race>> {
        let name = || self.path.display().to_string();
        let mut replay = Replay::<Race>::from_bytes(&read_replay_file(disk, &self.path)?).with_context(name)?;
        let same = record_key(&replay.setup.level, &replay.setup.tuning) == record_key(&stage.level, &stage.tuning);
        ensure!(same && self.seat < replay.setup.players.len(), "{}: not a record of this maze", name());
        // The stage's copy has its flow field built already.
        replay.setup.level = stage.level.clone();
        Ok(replay)
    }
}

impl Records {
    pub fn of(disk: &dyn Disk, course: &Course, tuning: &Tuning) -> Self {
        Self::under(disk, &record_key(course, tuning))
    }

    /// Those with this [`record_key`].
    pub fn under(disk: &dyn Disk, key: &str) -> Self {
        let listed = disk.list(&root(disk).join(key)).unwrap_or_default();
        Self(listed.into_iter().filter_map(|entry| Record::named(entry.path)).collect())
    }

    /// Whether there are any, in any maze.
    pub fn exist(disk: &dyn Disk) -> bool {
        disk.list(&root(disk)).is_ok_and(|folders| !folders.is_empty())
    }

    pub fn fastest(&self) -> Option<&Record> {
        self.0.iter().min_by_key(|record| (record.time, record.hits))
    }

    pub fn cleanest(&self) -> Option<&Record> {
        self.0.iter().min_by_key(|record| (record.hits, record.time))
    }
}

fn root(disk: &dyn Disk) -> PathBuf {
    records_folder(disk, Race::NAME)
}

/// Every record's file, with its result in words. The latest set are first.
pub fn all_records(disk: &dyn Disk) -> Vec<(PathBuf, String)> {
    let records = record_files(disk, Race::NAME).filter_map(Record::named);
    records.map(|record| (record.path, format!("{} {:.2}", Hits(record.hits), Clock(record.time)))).collect()
}

/// Stores the runs of the people in `seats` that set a record, removes those that they beat, and says what was set.
/// A Party race sets none.
pub fn keep(race: &Race, replay: &Replay<Race>, seats: &[Seat], disk: &dyn Disk) -> Result<Vec<String>> {
    let setup = &replay.setup;
    let people =
        || seats.iter().copied().filter(|&seat| setup.players[seat].bot.is_none() && race.time(seat).is_some());
    if race.party().is_some() || people().next().is_none() {
        return Ok(Vec::new());
    }
    if race.speed_changed() {
        return Ok(vec!["The speed was changed, so this race sets no record.".to_owned()]);
    }
    let (folder, old) =
        (root(disk).join(record_key(&setup.level, &setup.tuning)), Records::of(disk, &setup.level, &setup.tuning));
    let runs = people().filter_map(|seat| Some(Record::new(&folder, race.time(seat)?, race.racers()[seat].hits, seat)));
    let all = Records(old.0.iter().cloned().chain(runs).collect());
    let (Some(fastest), Some(cleanest)) = (all.fastest(), all.cleanest()) else { return Ok(Vec::new()) };
    let is_new = |record: &Record| !old.0.contains(record);
    for record in
        [fastest, cleanest].into_iter().take(1 + usize::from(fastest != cleanest)).filter(|record| is_new(record))
    {
        disk.write(&record.path, &replay.to_bytes())?;
    }
    for beaten in old.0.iter().filter(|&record| record != fastest && record != cleanest) {
        // Another copy may have removed it first.
        let _ = disk.remove(&beaten.path);
    }
    let name = |record: &Record| &setup.players[record.seat].name;
    let mut notes = vec![match old.fastest() {
        _ if !is_new(fastest) => format!("The record stands at {:.2}.", Clock(fastest.time)),
        Some(before) => {
            format!("New record! {} beat it by {:.2} s.", name(fastest), (before.time - fastest.time).as_secs_f32())
        }
        None => format!("{} sets the first record here.", name(fastest)),
    }];
    if old.cleanest().is_some_and(|before| cleanest.hits < before.hits) {
        notes.push(format!("Fewest hits yet: {}, {}.", name(cleanest), Hits(cleanest.hits)));
    }
    Ok(notes)
}

/// Whether a person made par, in a shipped maze under the usual rules.
pub fn par_note(round: &LocalRound<Race>, stage: &Stage<Race>) -> Option<String> {
    let (race, setup) = (round.sim(), round.setup());
    let par =
        shipped(stage).filter(|_| setup.tuning.is_usual() && race.party().is_none() && !race.speed_changed())?.1.par;
    let people = (0..setup.players.len()).filter(|&seat| setup.players[seat].bot.is_none());
    let best = people.filter_map(|seat| race.time(seat)).min()?;
    Some(if best <= par { format!("Under the par of {}!", Clock(par)) } else { format!("Par is {}.", Clock(par)) })
}

/// A count of hits in words, or the mark of a clean run.
pub struct Hits(pub u32);

impl Display for Hits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            0 => write!(out, "★ clean"),
            1 => write!(out, "1 hit"),
            hits => write!(out, "{hits} hits"),
        }
    }
}
