//! The cave's automatic backups, and putting a backup in the cave's place.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};

use super::storage::{database_path, folder, load};
use crate::platform::database::Database;
use crate::store::Disk;

const INTERVAL: Duration = Duration::from_secs(3600);
const PREFIX: &str = "auto-";
/// So many of the newest are kept, and the last one of each of so many days.
const KEPT: usize = 3;

/// The automatic backups in a folder, the newest first.
fn list(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut backups: Vec<PathBuf> = paths.filter(|path| name_of(path).starts_with(PREFIX)).collect();
    backups.sort_by(|one, other| other.cmp(one));
    backups
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn backup_folder(disk: &dyn Disk) -> PathBuf {
    folder(disk).join("backups")
}

fn prune(folder: &Path) -> Result<()> {
    let backups = list(folder);
    let mut last_of_each_day: Vec<&PathBuf> = backups.iter().collect();
    last_of_each_day.dedup_by_key(|path| name_of(path).get(..PREFIX.len() + "2000-01-01".len()));
    last_of_each_day.truncate(KEPT);
    for old in backups.iter().skip(KEPT).filter(|path| !last_of_each_day.contains(path)) {
        std::fs::remove_file(old)?;
    }
    // A backup that was cut short leaves its temporary file.
    for entry in std::fs::read_dir(folder)?.flatten().filter(|entry| name_of(&entry.path()).starts_with(".tmp")) {
        std::fs::remove_file(entry.path())?;
    }
    Ok(())
}

/// Copies a cave on a thread of its own, at most once an hour.
pub struct AutoBackup {
    folder: PathBuf,
    due: Instant,
    thread: Option<JoinHandle<()>>,
}

impl AutoBackup {
    /// The first is due an hour after the newest that there is, or at once for an old cave that has none.
    pub fn new(disk: &dyn Disk, is_new_cave: bool) -> Self {
        let folder = backup_folder(disk);
        let age = list(&folder).first().and_then(|newest| newest.metadata().ok()?.modified().ok()?.elapsed().ok());
        let wait = age.map_or(if is_new_cave { INTERVAL } else { Duration::ZERO }, |age| INTERVAL.saturating_sub(age));
        Self { folder, due: Instant::now() + wait, thread: None }
    }

    pub fn start_if_due(&mut self, database: &mut Database) {
        if Instant::now() >= self.due {
            self.start(database);
        }
    }

    /// Makes sure that a cave which is closing has a backup, and waits for any that is under way.
    pub fn finish(&mut self, database: &mut Database) {
        if self.thread.is_none() && list(&self.folder).is_empty() {
            self.start(database);
        }
        if let Some(thread) = self.thread.take() {
            // It logs its own errors.
            let _ = thread.join();
        }
    }

    fn start(&mut self, database: &mut Database) {
        self.due = Instant::now() + INTERVAL;
        let folder = self.folder.clone();
        let path = folder.join(format!("{PREFIX}{}.redb", jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S")));
        let snapshot = database.snapshot();
        self.thread = Some(std::thread::spawn(move || {
            if let Err(error) = snapshot.and_then(|snapshot| snapshot.write_new(&path)).and_then(|()| prune(&folder)) {
                log::warn!("cannot back up the cave: {error:#}");
            }
        }));
    }
}

/// What to do about a cave that cannot be read.
pub fn advice(disk: &dyn Disk) -> String {
    match list(&backup_folder(disk)).first() {
        Some(newest) => format!("`coinbox cave restore` puts back the newest backup, {}", newest.display()),
        None => "if you have a backup, `coinbox cave restore FILE` puts it back".into(),
    }
}

/// Puts a backup in the cave's place: this one, or the newest automatic one that can be read. The cave that was there is
/// kept under another name. Gives what to tell the user.
pub fn restore(disk: &dyn Disk, file: Option<PathBuf>) -> Result<String> {
    let read = |path: PathBuf| {
        let records = Database::peek(&path).and_then(|records| load(&records).map(|_| records));
        let records = records.with_context(|| format!("cannot read {}", path.display()))?;
        anyhow::Ok((path, records))
    };
    let (from, records) = match file {
        Some(file) => read(file)?,
        None => {
            let backups = backup_folder(disk);
            let newest = list(&backups).into_iter().find_map(|path| read(path).ok());
            newest.with_context(|| format!("{} has no backup that can be read; name a file", backups.display()))?
        }
    };
    let path = database_path(disk);
    let _lock = Database::open(&path)?.context("the cave is running; stop it first")?;
    let copy = disk.dated_path("cave", "restoring", "redb");
    Database::write_new(&copy, records, &[])?;
    let replaced = disk.dated_path("cave", "replaced", "redb");
    let moved = std::fs::rename(&path, &replaced).and_then(|()| std::fs::rename(&copy, &path));
    moved.with_context(|| format!("cannot move {} to {}", copy.display(), path.display()))?;
    Ok(format!("The cave is restored from {}. What was there is now {}.", from.display(), replaced.display()))
}
