//! Remembering the mends of a picture without changing it.
//!
//! Each picture has one file, `markers/HASH.json` in the data folder, so that two running copies of the
//! game cannot lose each other's work. Version 1 held only `start` and `finish`. For each place where a mended picture
//! was seen, a file in `markers/paths` names that picture, so that its mends can pass to what is saved over it.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};

use super::course::Course;
use crate::maze_image::MAX_FILE_BYTES;
use crate::maze_image::reading::Mends;
use crate::sim::check_version;
use crate::store::Disk;

/// The hash of a picture file's content, which is the same wherever the file is and whatever it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PictureKey(blake3::Hash);

#[derive(Deserialize)]
struct Heading {
    version: u32,
}

#[derive(Serialize)]
struct Stored<'a> {
    version: u32,
    #[serde(flatten)]
    mends: &'a Mends,
}

/// The mended picture that was last seen at some path.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct LastSeen {
    version: u32,
    hash: String,
    pub size: [u32; 2],
}

const VERSION: u32 = 2;
const MAX_BYTES: u64 = 16 << 10;
const MAX_BARS: usize = 200;

impl PictureKey {
    pub fn of(file: impl Read) -> std::io::Result<Self> {
        Ok(Self(blake3::Hasher::new().update_reader(file.take(MAX_FILE_BYTES))?.finalize()))
    }

    fn path(self, disk: &dyn Disk) -> PathBuf {
        disk.data_folder().join("markers").join(format!("{}.json", &self.0.to_hex()[..32]))
    }
}

impl LastSeen {
    const VERSION: u32 = 1;

    fn file(disk: &dyn Disk, picture: &Path) -> PathBuf {
        let picture = std::path::absolute(picture).unwrap_or_else(|_| picture.to_owned());
        let hash = blake3::hash(picture.as_os_str().as_encoded_bytes());
        disk.data_folder().join("markers").join("paths").join(format!("{}.json", &hash.to_hex()[..32]))
    }

    /// `None` also if its file cannot be read, since that holds nothing but a hint.
    pub fn at(disk: &dyn Disk, picture: &Path) -> Option<Self> {
        let seen: Self = serde_json::from_slice(&disk.read(&Self::file(disk, picture), MAX_BYTES).ok()?).ok()?;
        (seen.version == Self::VERSION).then_some(seen)
    }

    /// Notes what is at `picture` now.
    pub fn note(disk: &dyn Disk, picture: &Path, key: PictureKey, size: [u32; 2]) -> Result<()> {
        let seen = Self { version: Self::VERSION, hash: key.0.to_hex().to_string(), size };
        if Self::at(disk, picture).as_ref() == Some(&seen) {
            return Ok(());
        }
        disk.write(&Self::file(disk, picture), &serde_json::to_vec(&seen)?)
    }

    pub fn key(&self) -> Option<PictureKey> {
        blake3::Hash::from_hex(&self.hash).ok().map(PictureKey)
    }
}

impl Mends {
    /// Gives the default if none are stored.
    pub fn load(disk: &dyn Disk, picture: PictureKey) -> Result<Self> {
        let path = picture.path(disk);
        if disk.stamp(&path).is_none() {
            return Ok(Self::default());
        }
        Self::parse(&disk.read_text(&path, MAX_BYTES)?).with_context(|| path.display().to_string())
    }

    fn parse(text: &str) -> Result<Self> {
        let Heading { version } = serde_json::from_str(text)?;
        check_version("version", version, 1..=VERSION)?;
        if version == 1 {
            return Ok(Self { markers: Some(serde_json::from_str(text)?), placed_on_plain: true, ..Self::default() });
        }
        let mends: Self = serde_json::from_str(text)?;
        mends.check_limit()?;
        Ok(mends)
    }

    fn check_limit(&self) -> Result<()> {
        ensure!(self.bars.len() <= MAX_BARS, "at most {MAX_BARS} gaps can be closed; paint the rest in an editor");
        Ok(())
    }

    /// A file that cannot be read is left as it is.
    pub fn save(&self, disk: &dyn Disk, picture: PictureKey) -> Result<()> {
        self.check_limit()?;
        Self::load(disk, picture).context("the mends made earlier cannot be read, so forget them first")?;
        if *self == Self::default() {
            return Self::forget(disk, picture);
        }
        disk.write(&picture.path(disk), &serde_json::to_vec(&Stored { version: VERSION, mends: self })?)
    }

    /// Goes back to the picture as it is read by itself.
    pub fn forget(disk: &dyn Disk, picture: PictureKey) -> Result<()> {
        let path = picture.path(disk);
        if disk.stamp(&path).is_some() {
            disk.remove(&path)?;
        }
        Ok(())
    }

    pub fn confirm(&mut self, course: &Course) {
        self.confirmed = Some(course.fingerprint().to_string());
        self.are_inherited = false;
    }

    pub fn confirms(&self, course: &Course) -> bool {
        self.confirmed.as_ref().is_some_and(|confirmed| *confirmed == course.fingerprint().to_string())
    }
}
