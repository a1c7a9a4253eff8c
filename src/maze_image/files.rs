//! Pictures as files: where people keep theirs, and reading and saving them whole.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use image::ImageFormat;

use super::decode::{FORMATS, MAX_FILE_BYTES};
use crate::play::SourceImage;
use crate::store::{Disk, printable, safe_stem};

/// Where people keep their own mazes.
pub fn own_folder(disk: &dyn Disk) -> PathBuf {
    disk.data_folder().join("mazes")
}

/// Saves a picture among the user's own. `name` may be a stranger's, so only its letters are used, and
/// the extension follows from the content.
pub fn save_to_own_folder(name: &str, bytes: &[u8], disk: &dyn Disk) -> Result<PathBuf> {
    let format = image::guess_format(bytes).context("that is not a picture")?;
    let stem = safe_stem(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    let path = disk.unused_path(&own_folder(disk), &stem, format.extensions_str().first().unwrap_or(&"png"));
    disk.write(&path, bytes)?;
    Ok(path)
}

/// By the name alone. What it really is shows when it is read.
pub fn is_picture(path: &Path) -> bool {
    ImageFormat::from_path(path).is_ok_and(|format| FORMATS.contains(&format))
}

/// The pictures in [`own_folder`], in order of name.
pub fn own_pictures(disk: &dyn Disk) -> Vec<PathBuf> {
    let files = disk.list(&own_folder(disk)).unwrap_or_default().into_iter();
    files.filter(|entry| !entry.is_folder && is_picture(&entry.path)).map(|entry| entry.path).collect()
}

/// The picture's file, to show behind a level that was read from it.
pub fn read_source_image(disk: &dyn Disk, path: &Path) -> Result<SourceImage> {
    let file_name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
    Ok(SourceImage { file_name, bytes: disk.read(path, MAX_FILE_BYTES)?.into() })
}
