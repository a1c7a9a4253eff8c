//! The cave's database in the data folder.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context as _, Result, anyhow, bail};

use super::backups::{self, AutoBackup};
use crate::games::cave::monitor::{Monitor, MonitorConfig, Storage};
use crate::games::cave::world::{Record, World};
use crate::net::random_bytes;
use crate::platform::database::Database;
use crate::store::Disk;

pub fn folder(disk: &dyn Disk) -> PathBuf {
    disk.data_folder().join("cave")
}

pub fn database_path(disk: &dyn Disk) -> PathBuf {
    folder(disk).join("world.redb")
}

/// Whether some Coinbox has the cave open.
pub fn is_locked(disk: &dyn Disk) -> bool {
    Database::is_locked(&database_path(disk))
}

/// A cave's open database. One that is being played has automatic backups.
struct Stored {
    database: Database,
    backup: Option<AutoBackup>,
}

impl Storage for Stored {
    fn write(&mut self, changes: &[Record]) -> Result<()> {
        self.database.write(changes)?;
        if let Some(backup) = &mut self.backup {
            backup.start_if_due(&mut self.database);
        }
        Ok(())
    }

    fn back_up(&self, to: &Path, unsaved: &[Record]) -> Result<()> {
        self.database.back_up(to, unsaved)
    }
}

impl Drop for Stored {
    fn drop(&mut self) {
        if let Some(backup) = &mut self.backup {
            backup.finish(&mut self.database);
        }
    }
}

/// The storage of a cave whose database could not be opened. It holds the cause.
struct Unavailable(String);

impl Storage for Unavailable {
    fn write(&mut self, _: &[Record]) -> Result<()> {
        bail!("{}", self.0)
    }

    fn back_up(&self, _: &Path, _: &[Record]) -> Result<()> {
        bail!("{}", self.0)
    }
}

pub fn load(records: &[(Vec<u8>, Vec<u8>)]) -> Result<World> {
    World::load(records, u64::from_le_bytes(random_bytes()))
}

/// Reads the stored cave without locking or changing it. `None` if there is none yet.
pub fn read_stored_world(disk: &dyn Disk) -> Result<Option<World>> {
    let path = database_path(disk);
    if disk.stamp(&path).is_none() {
        return Ok(None);
    }
    let world = Database::peek(&path).and_then(|records| load(&records));
    world.map(Some).with_context(|| format!("cannot read {}", path.display()))
}

/// Copies a cave that nobody is running, without writing to its disk, which may be full. False if there is no such cave.
pub fn back_up_closed(disk: &dyn Disk, to: &Path) -> Result<bool> {
    let path = database_path(disk);
    if disk.stamp(&path).is_none() || is_locked(disk) {
        return Ok(false);
    }
    let records = Database::peek(&path).with_context(|| format!("cannot read {}", path.display()))?;
    Database::write_new(to, records, &[])?;
    Ok(true)
}

/// Opens the cave, or makes a new one. `None` if another Coinbox has it open.
pub fn try_open(disk: &dyn Disk, config: MonitorConfig, keeps_backups: bool) -> Result<Option<Monitor>> {
    let path = database_path(disk);
    let Some(mut database) = Database::open(&path)? else { return Ok(None) };
    let failure = || format!("cannot read {}", path.display());
    let records =
        database.read().map_err(|error| anyhow!("{error:#}; {}", backups::advice(disk))).with_context(failure)?;
    let mut world = load(&records).with_context(failure)?;
    let mut backup = keeps_backups.then(|| AutoBackup::new(disk, records.is_empty()));
    match World::format_after_upgrade(&records) {
        Some(format) => {
            let copy = disk.unused_path(&folder(disk), &format!("before-format-{format}"), "redb");
            Database::write_new(&copy, records, &[]).context("the cave must be copied before it is converted")?;
        }
        None => drop(records),
    }
    database.prepare();
    if let Some(backup) = &mut backup {
        backup.start_if_due(&mut database);
    }
    let changes = world.changes();
    if config.must_save && !changes.is_empty() {
        database.write(&changes)?;
        world.mark_saved();
    }
    log::info!("opened the cave in {}", path.display());
    Ok(Some(Monitor::new(world, Box::new(Stored { database, backup }), config, Instant::now())))
}

/// As [`try_open`], where another Coinbox having it is an error.
pub fn open(disk: &dyn Disk, config: MonitorConfig) -> Result<Monitor> {
    try_open(disk, config, true)?.with_context(|| {
        let folder = folder(disk);
        format!("another Coinbox is running the cave in {}; close it, or use another --data-dir", folder.display())
    })
}

/// Opens a copy of a cave that [`open`] failed on, or a new cave if it cannot even be read. Nothing is saved.
pub fn open_unsaved(disk: &dyn Disk, config: MonitorConfig, error: &anyhow::Error) -> Result<Monitor> {
    log::warn!("playing the cave without saving: {error:#}");
    let world = match read_stored_world(disk) {
        Ok(Some(world)) => world,
        Ok(None) | Err(_) => load(&[])?,
    };
    // Guests are told the cause too, so it does not say where the data folder is.
    let cause = format!("{error:#}").replace(&*folder(disk).to_string_lossy(), "cave");
    Ok(Monitor::new(world, Box::new(Unavailable(cause)), config, Instant::now()))
}
