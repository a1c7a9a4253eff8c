//! The real file system.

use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use directories::{BaseDirs, ProjectDirs};

use crate::store::{DirEntry, Disk, FileStamp, Reader};

pub struct Files {
    data: PathBuf,
    home: Option<PathBuf>,
}

impl Files {
    /// Keeps the user's data in `data`, or else in the platform's own folder.
    pub fn new(data: Option<PathBuf>) -> Result<Self> {
        let usual = || ProjectDirs::from("", "", "Coinbox").map(|folders| folders.data_dir().to_owned());
        let data = data.or_else(usual).context("there is no home folder; name a data folder with --data-dir")?;
        Ok(Self {
            data: std::path::absolute(data)?,
            home: BaseDirs::new().map(|folders| folders.home_dir().to_owned()),
        })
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
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("not an ordinary file"));
        }
        Ok(Box::new(BufReader::new(File::open(path)?)))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        replace(path, bytes).with_context(|| format!("cannot save {}", path.display()))
    }

    fn create_private(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        create_private(path, bytes).with_context(|| format!("cannot save {}", path.display()))
    }

    fn remove(&self, path: &Path) -> Result<()> {
        fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
    }

    fn make_folder(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<DirEntry>> {
        let paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
        let mut named = Vec::from_iter(paths.map(|path| (path.to_string_lossy().to_lowercase(), path)));
        named.sort_by(|one, other| one.0.cmp(&other.0));
        Ok(named.into_iter().map(|(_, path)| DirEntry { is_folder: path.is_dir(), path }).collect())
    }

    fn stamp(&self, path: &Path) -> Option<FileStamp> {
        let facts = fs::metadata(path).ok()?;
        Some(FileStamp { bytes: facts.len(), modified: facts.modified().ok()? })
    }
}

fn create_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // tempfile makes it readable by its owner alone.
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(path) {
        Err(failed) if failed.error.kind() != io::ErrorKind::AlreadyExists => Err(failed.error),
        _ => Ok(()),
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Follow a link, so that it stays a link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let earlier = fs::metadata(&path).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        return Err(io::Error::other("not an ordinary file"));
    }
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    if let Some(earlier) = earlier {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(())
}
