//! The real file system.

use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use directories::{BaseDirs, ProjectDirs};

use super::temporary;
use crate::store::{DirEntry, Disk, FileStamp, Reader};

/// The [`Disk`] that is the real file system.
pub struct Files {
    data: PathBuf,
    home: Option<PathBuf>,
}

impl Files {
    /// Keeps the user's data in `data`, or else in the platform's own folder.
    pub fn new(data: Option<PathBuf>) -> Result<Self> {
        let default = || ProjectDirs::from("", "", "Coinbox").map(|folders| folders.data_dir().to_owned());
        let data = data.or_else(default).context("there is no home folder; name a data folder with --data-dir")?;
        let data = std::path::absolute(data)?;
        log::info!("the data folder is {}", data.display());
        temporary::sweep(&data, true);
        Ok(Self { data, home: BaseDirs::new().map(|folders| folders.home_dir().to_owned()) })
    }

    fn sweep_beside(&self, path: &Path) {
        if let Some(folder) = std::path::absolute(path).ok().as_deref().and_then(Path::parent) {
            temporary::sweep(folder, folder.starts_with(&self.data));
        }
    }
}

impl Disk for Files {
    fn data_folder(&self) -> &Path {
        &self.data
    }

    fn home_folder(&self) -> Option<&Path> {
        self.home.as_deref()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Reader>> {
        log::debug!("opening {}", path.display());
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("not an ordinary file"));
        }
        Ok(Box::new(BufReader::new(File::open(path)?)))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        log::debug!("saving {} ({} bytes)", path.display(), bytes.len());
        self.sweep_beside(path);
        replace(path, bytes)
            .inspect_err(|error| log::warn!("cannot save {}: {error}", path.display()))
            .with_context(|| format!("cannot save {}", path.display()))
    }

    fn create_private(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        log::debug!("creating {}", path.display());
        self.sweep_beside(path);
        create_private(path, bytes).with_context(|| format!("cannot save {}", path.display()))
    }

    fn remove(&self, path: &Path) -> Result<()> {
        log::debug!("removing {}", path.display());
        fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
    }

    fn make_folder(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<DirEntry>> {
        let paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
        let mut entries: Vec<DirEntry> = paths.map(|path| DirEntry { is_folder: path.is_dir(), path }).collect();
        entries.sort_by_cached_key(|entry| entry.path.to_string_lossy().to_lowercase());
        Ok(entries)
    }

    fn stamp(&self, path: &Path) -> Option<FileStamp> {
        let metadata = fs::metadata(path).ok()?;
        Some(FileStamp { bytes: metadata.len(), modified: metadata.modified().ok()? })
    }
}

fn create_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut temporary = temporary::create(folder, true)?;
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    match temporary.persist_noclobber(path) {
        Err(failed) if failed.error.kind() != io::ErrorKind::AlreadyExists => Err(failed.error),
        _ => Ok(()),
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Follow a link, so that it stays a link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("not an ordinary file"));
    }
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut temporary = temporary::create(folder, false)?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&path)?;
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(())
}
