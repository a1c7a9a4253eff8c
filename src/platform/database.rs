//! A durable map from bytes to bytes in one redb file, held by one process at a time.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, ensure};
use redb::backends::InMemoryBackend;
use redb::{ReadableDatabase, ReadableTable as _, StorageBackend as _, TableDefinition};

const TABLE: TableDefinition<&[u8], &[u8]> = TableDefinition::new("records");
/// Everything is read once and then held by the caller, so little is worth caching.
const CACHE_BYTES: usize = 1 << 20;

/// A key, and its value or `None` to delete it.
pub type Change = (Vec<u8>, Option<Vec<u8>>);
/// All keys and values, in the order of the keys.
pub type Records = Vec<(Vec<u8>, Vec<u8>)>;

/// An open database, locked against other processes.
pub struct Database {
    path: PathBuf,
    /// `None` until it is to be written, since opening it for writing changes the file; and after a failure, since redb
    /// must then be opened afresh.
    open: Option<redb::Database>,
    /// A lock of our own, which holds while redb is closed too.
    _lock: File,
}

impl Database {
    /// Makes the file if there is none. Gives `None` if another process has it.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let attempt = || {
            let Some(lock) = lock(path)? else { return Ok(None) };
            if !path.try_exists()? {
                create(path, |database| commit(database, &[]))?;
            }
            anyhow::Ok(Some(Self { path: path.into(), open: None, _lock: lock }))
        };
        attempt().with_context(|| format!("cannot open {}", path.display()))
    }

    /// Whether another process has the file open.
    pub(crate) fn is_locked(path: &Path) -> bool {
        matches!(lock(path), Ok(None))
    }

    /// Reads a file without holding or changing it.
    pub fn peek(path: &Path) -> Result<Records> {
        if let Ok(database) = builder().open_read_only(path)
            && let Ok(records) = records_of(&database)
        {
            return Ok(records);
        }
        // After a crash it needs mending, which is tried on a copy in case it is damaged instead.
        let bytes = fs::read(path)?;
        let copy = InMemoryBackend::new();
        ensure!(!bytes.is_empty(), "it is empty");
        copy.set_len(bytes.len() as u64)?;
        copy.write(0, &bytes)?;
        // The copy is in memory, so what fails now is the file's own fault. redb's words for it would not help a user.
        let records = builder().create_with_backend(copy).map_err(Into::into).and_then(|it| records_of(&it));
        records.map_err(|error| {
            log::debug!("cannot read {}: {error:#}", path.display());
            anyhow!("it is corrupted")
        })
    }

    /// Does now what the first write would have to, which takes a while after a crash. A failure shows at that write.
    pub(crate) fn prepare(&mut self) {
        if let Err(error) = self.opened() {
            log::debug!("cannot open the database for writing yet: {error:#}");
        }
    }

    fn opened(&mut self) -> Result<&redb::Database> {
        let open = self.open.take().map_or_else(|| builder().open(&self.path), Ok)?;
        Ok(self.open.insert(open))
    }

    pub fn read(&self) -> Result<Records> {
        self.open.as_ref().map_or_else(|| Self::peek(&self.path), records_of)
    }

    /// Returns when all the changes are on the disk. After an error none of them is half made.
    pub fn write(&mut self, changes: &[Change]) -> Result<()> {
        let written = self.opened().and_then(|open| commit(open, changes));
        if written.is_err() {
            self.open = None;
        }
        written.with_context(|| format!("cannot save {}", self.path.display()))
    }

    /// Writes a copy with some more changes in it, to a file that must not exist yet.
    pub fn back_up(&self, to: &Path, changes: &[Change]) -> Result<()> {
        Self::write_new(to, self.read()?, changes)
    }

    /// Makes a file, which must not exist yet, of these records with these changes.
    pub(crate) fn write_new(path: &Path, records: Records, changes: &[Change]) -> Result<()> {
        let records = records.into_iter().map(|(key, value)| (key, Some(value)));
        let all: Vec<Change> = records.chain(changes.iter().cloned()).collect();
        create(path, |database| commit(database, &all)).with_context(|| format!("cannot write {}", path.display()))
    }

    /// The records as they are now, for another thread to copy while this one writes on.
    pub(crate) fn snapshot(&mut self) -> Result<Snapshot> {
        Ok(Snapshot(self.opened()?.begin_read()?))
    }
}

/// A database's records at one moment.
pub(crate) struct Snapshot(redb::ReadTransaction);

impl Snapshot {
    /// Makes a file of them, which must not exist yet. They are never all in memory.
    pub fn write_new(self, path: &Path) -> Result<()> {
        let copy = |database: &redb::Database| {
            let transaction = database.begin_write()?;
            let mut table = transaction.open_table(TABLE)?;
            for row in self.0.open_table(TABLE)?.iter()? {
                let (key, value) = row?;
                table.insert(key.value(), value.value())?;
            }
            drop(table);
            Ok(transaction.commit()?)
        };
        create(path, copy).with_context(|| format!("cannot write {}", path.display()))
    }
}

fn builder() -> redb::Builder {
    let mut builder = redb::Builder::new();
    // Without the check, redb may panic on a damaged file, or give what it never stored.
    builder.set_cache_size(CACHE_BYTES).set_check_integrity_on_open(true);
    builder
}

/// `None` if another process has it.
fn lock(path: &Path) -> Result<Option<File>> {
    fs::create_dir_all(folder_of(path))?;
    let lock = File::create(path.with_extension("lock"))?;
    match lock.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(None),
        locked => Ok(Some(locked.map(|()| lock)?)),
    }
}

fn records_of(database: &impl ReadableDatabase) -> Result<Records> {
    let table = database.begin_read()?.open_table(TABLE)?;
    let rows = table.iter()?.map(|row| row.map(|(key, value)| (key.value().to_vec(), value.value().to_vec())));
    Ok(rows.collect::<Result<_, _>>()?)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}

/// The file appears whole, and readable by its owner alone.
fn create(path: &Path, fill: impl FnOnce(&redb::Database) -> Result<()>) -> Result<()> {
    fs::create_dir_all(folder_of(path))?;
    super::temporary::sweep(folder_of(path), false);
    let draft = super::temporary::create(folder_of(path), true)?.into_temp_path();
    let database = builder().create(&draft)?;
    fill(&database)?;
    database.close()?;
    draft.persist_noclobber(path).map_err(|failed| failed.error)?;
    #[cfg(unix)]
    File::open(folder_of(path))?.sync_all()?;
    Ok(())
}

fn commit(database: &redb::Database, changes: &[Change]) -> Result<()> {
    let transaction = database.begin_write()?;
    let mut table = transaction.open_table(TABLE)?;
    for (key, value) in changes {
        match value {
            Some(value) => table.insert(key.as_slice(), value.as_slice())?,
            None => table.remove(key.as_slice())?,
        };
    }
    drop(table);
    Ok(transaction.commit()?)
}
