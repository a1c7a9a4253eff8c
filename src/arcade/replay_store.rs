//! Replays in the data folder: saving one, and listing them.

use std::path::PathBuf;
use std::time::SystemTime;

use crate::store::Disk;
use crate::ui::Context;

/// In the data folder: those that people chose to save.
pub const SAVED_REPLAYS: &str = "replays";

/// Keeps a replay under the date and time, and says where.
pub fn save_replay(stem: &str, bytes: &[u8], cx: &mut Context) {
    cx.save_dated(SAVED_REPLAYS, stem, "replay", bytes);
}

/// The replays in `folders`, the latest first, each with when it was saved.
pub fn replays_in(disk: &dyn Disk, folders: &[PathBuf]) -> Vec<(SystemTime, PathBuf)> {
    let files = folders.iter().flat_map(|folder| disk.list(folder).unwrap_or_default()).map(|entry| entry.path);
    let replays = files.filter(|path| path.extension().is_some_and(|extension| extension == "replay"));
    let mut all = Vec::from_iter(replays.filter_map(|path| Some((disk.stamp(&path)?.modified, path))));
    all.sort_unstable_by(|one, other| other.cmp(one));
    all
}

/// The folder in which a game keeps its records: a folder of replays for each thing that can be won.
pub fn records_folder(disk: &dyn Disk, game: &str) -> PathBuf {
    disk.data_folder().join("records").join(game)
}

/// The replays of all a game's records, the latest first.
pub fn record_files(disk: &dyn Disk, game: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let folders = disk.list(&records_folder(disk, game)).unwrap_or_default();
    replays_in(disk, &Vec::from_iter(folders.into_iter().map(|folder| folder.path))).into_iter().map(|(_, path)| path)
}
