//! A durable map from bytes to bytes in one redb file, held by one process at a time.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use redb::{ReadableDatabase as _, ReadableTable as _, TableDefinition};

const TABLE: TableDefinition<&[u8], &[u8]> = TableDefinition::new("records");
/// Everything is read once and then held by the caller, so little is worth caching.
const CACHE_BYTES: usize = 1 << 20;

/// A key, and its value or `None` to delete it.
pub type Change = (Vec<u8>, Option<Vec<u8>>);

pub struct Database {
    path: PathBuf,
    /// `None` after a failure, since redb must then be opened afresh.
    open: Option<redb::Database>,
    /// A lock of our own, which holds while redb is closed too.
    _lock: File,
}

impl Database {
    /// Makes the file if there is none. Gives `None` if another process has it.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let attempt = || {
            fs::create_dir_all(folder_of(path))?;
            let lock = File::create(path.with_extension("lock"))?;
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => return Ok(None),
                locked => locked?,
            }
            if !path.try_exists()? {
                create(path, &[])?;
            }
            let mut database = Self { path: path.into(), open: None, _lock: lock };
            database.opened()?;
            anyhow::Ok(Some(database))
        };
        attempt().with_context(|| format!("cannot open {}", path.display()))
    }

    fn opened(&mut self) -> Result<&redb::Database> {
        let open = self.open.take().map_or_else(|| builder().open(&self.path), Ok)?;
        Ok(self.open.insert(open))
    }

    pub fn read(&mut self) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
        let table = self.opened()?.begin_read()?.open_table(TABLE)?;
        let rows = table.iter()?.map(|row| row.map(|(key, value)| (key.value().to_vec(), value.value().to_vec())));
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Returns when all the changes are on the disk. After an error none of them is half made.
    pub fn write(&mut self, changes: &[Change]) -> Result<()> {
        let written = self.opened().and_then(|open| commit(open, changes));
        if written.is_err() {
            self.open = None;
        }
        written.with_context(|| format!("cannot save {}", self.path.display()))
    }

    /// Writes a copy, which must not exist yet.
    pub fn back_up(&mut self, to: &Path) -> Result<()> {
        let records: Vec<Change> = self.read()?.into_iter().map(|(key, value)| (key, Some(value))).collect();
        create(to, &records).with_context(|| format!("cannot write {}", to.display()))
    }
}

fn builder() -> redb::Builder {
    let mut builder = redb::Builder::new();
    builder.set_cache_size(CACHE_BYTES);
    builder
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}

/// The file appears whole, and readable by its owner alone.
fn create(path: &Path, records: &[Change]) -> Result<()> {
    fs::create_dir_all(folder_of(path))?;
    let draft = tempfile::NamedTempFile::new_in(folder_of(path))?.into_temp_path();
    let database = builder().create(&draft)?;
    commit(&database, records)?;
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
