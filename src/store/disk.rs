//! What the engine and the games may ask of the file system. `platform` answers.

use std::io::{self, BufRead, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context as _, Result, ensure};

/// An open file.
pub trait Reader: BufRead + Seek + Send {}
impl<T: BufRead + Seek + Send> Reader for T {}

/// A file's size and time, which tell one saving of it from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileStamp {
    pub bytes: u64,
    pub modified: SystemTime,
}

/// One item in a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DirEntry {
    pub path: PathBuf,
    pub is_folder: bool,
}

/// The file system, as the engine and the games see it.
pub trait Disk: Send + Sync {
    /// Where Coinbox keeps all that is the user's.
    fn data_folder(&self) -> &Path;
    fn home_folder(&self) -> Option<&Path>;
    /// Opens an ordinary file. A pipe or a device is refused, since reading it could hang.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Reader>>;
    /// Replaces the file whole or not at all, and durably. Makes the folders that it needs.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()>;
    /// As [`Disk::write`], for the user's eyes only. A file that is there already is left as it is.
    fn create_private(&self, path: &Path, bytes: &[u8]) -> Result<()>;
    fn remove(&self, path: &Path) -> Result<()>;
    fn make_folder(&self, folder: &Path) -> Result<()>;
    /// A folder's entries in order of name.
    fn list(&self, folder: &Path) -> io::Result<Vec<DirEntry>>;
    /// Returns a file's stamp, or `None` if there is no such file.
    fn stamp(&self, path: &Path) -> Option<FileStamp>;

    /// `stem.extension` in `folder`, with a number added if that is taken.
    fn unused_path(&self, folder: &Path, stem: &str, extension: &str) -> PathBuf {
        let mut path = folder.join(format!("{stem}.{extension}"));
        for number in 2.. {
            if self.stamp(&path).is_none() {
                break;
            }
            path = folder.join(format!("{stem}-{number}.{extension}"));
        }
        path
    }

    /// An unused path in one of the data folder's own folders, named by the local date and time.
    fn dated_path(&self, folder: &str, stem: &str, extension: &str) -> PathBuf {
        let stem = format!("{stem}-{}", jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S"));
        self.unused_path(&self.data_folder().join(folder), &stem, extension)
    }

    /// The whole file, refused by name if it is larger than `max_bytes`.
    fn read(&self, path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(path)
            .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
            .with_context(|| path.display().to_string())?;
        ensure!(
            bytes.len() as u64 <= max_bytes,
            "{}: larger than the limit of {} KiB",
            path.display(),
            max_bytes / 1024
        );
        Ok(bytes)
    }

    /// The file as text: UTF-8, or whatever its byte-order mark says.
    fn read_text(&self, path: &Path, max_bytes: u64) -> Result<String> {
        Ok(encoding_rs::UTF_8.decode(&self.read(path, max_bytes)?).0.into_owned())
    }
}
