//! Starts and finishes that a player placed by hand, remembered without changing the picture.
//!
//! Each picture has one file, `markers/HASH.json` in the data folder, so that two running copies of the
//! game cannot lose each other's work: `{"version": 1, "start": [x, y], "finish": [x, y]}`.

use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use crate::maze_image::MAX_FILE_BYTES;
use crate::sim::check_version;
use crate::store::Disk;

/// A start and a finish that were placed by hand.
/// In the upright picture's own pixels. One that lies in a wall moves to the nearest open floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Markers {
    pub start: [u32; 2],
    pub finish: [u32; 2],
}

/// The hash of a picture file's content, which is the same wherever the file is and whatever it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PictureKey(blake3::Hash);

#[derive(Deserialize)]
struct Heading {
    version: u32,
}

#[derive(Serialize)]
struct Stored {
    version: u32,
    #[serde(flatten)]
    markers: Markers,
}

const VERSION: u32 = 1;

impl PictureKey {
    pub fn of(file: impl Read) -> std::io::Result<Self> {
        Ok(Self(blake3::Hasher::new().update_reader(file.take(MAX_FILE_BYTES))?.finalize()))
    }

    fn path(self, disk: &dyn Disk) -> PathBuf {
        disk.data_folder().join("markers").join(format!("{}.json", &self.0.to_hex()[..32]))
    }
}

impl Markers {
    pub fn load(disk: &dyn Disk, picture: PictureKey) -> Result<Option<Self>> {
        let path = picture.path(disk);
        if disk.stamp(&path).is_none() {
            return Ok(None);
        }
        let (text, name) = (disk.read_text(&path, 4096)?, || path.display().to_string());
        let Heading { version } = serde_json::from_str(&text).with_context(name)?;
        check_version("version", version, 1..=VERSION).with_context(name)?;
        serde_json::from_str(&text).with_context(name).map(Some)
    }

    /// A file that cannot be read is left as it is.
    pub fn save(self, disk: &dyn Disk, picture: PictureKey) -> Result<()> {
        Self::load(disk, picture).context("the markers placed earlier cannot be read, so forget them first")?;
        disk.write(&picture.path(disk), &serde_json::to_vec(&Stored { version: VERSION, markers: self })?)
    }

    /// Goes back to the picture's own markers.
    pub fn forget(disk: &dyn Disk, picture: PictureKey) -> Result<()> {
        let path = picture.path(disk);
        if disk.stamp(&path).is_some() {
            disk.remove(&path)?;
        }
        Ok(())
    }
}
