//! The files in which saves are prepared, and sweeping away those that a killed program left.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tempfile::{Builder, NamedTempFile};

const PREFIX: &str = ".tmp-coinbox-";
/// What tempfile calls a file by default, as in 0.1.0: this and six letters or digits.
const PLAIN_PREFIX: &str = ".tmp";
/// No save stands still for this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// Makes a temporary file in `folder`, which is locked for as long as it is open.
pub(super) fn create(folder: &Path, is_private: bool) -> io::Result<NamedTempFile> {
    let mut builder = Builder::new();
    builder.prefix(PREFIX);
    // tempfile's own way makes it readable by its owner alone.
    let file =
        if is_private { builder.tempfile_in(folder) } else { builder.make_in(folder, |name| File::create_new(name)) }?;
    // Where there are no locks, its age alone protects it.
    let _ = file.as_file().try_lock();
    Ok(file)
}

/// Removes the abandoned temporary files in `folder`, the first time that this process asks. Outside the data folder a
/// plain name may be another program's.
pub(super) fn sweep(folder: &Path, is_in_data_folder: bool) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !SWEPT.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_abandoned(&entry, is_in_data_folder) {
            log::info!("removing {}, which an unfinished save left", entry.path().display());
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_abandoned(entry: &DirEntry, takes_plain_names: bool) -> bool {
    let name = entry.file_name();
    let is_named = |prefix: &str| {
        let rest = name.to_str().and_then(|name| name.strip_prefix(prefix));
        rest.is_some_and(|rest| rest.len() == 6 && rest.bytes().all(|byte| byte.is_ascii_alphanumeric()))
    };
    let is_ours = is_named(PREFIX) || takes_plain_names && is_named(PLAIN_PREFIX);
    let Some(file) = is_ours.then(|| entry.metadata().ok()).flatten().filter(|file| file.is_file()) else {
        return false;
    };
    let is_old = file.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER));
    // A writer takes its lock before it writes.
    is_old || is_named(PREFIX) && file.len() > 0 && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
}
