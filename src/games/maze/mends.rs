//! What a player has said about a picture, remembered without changing it.
//!
//! Each picture has one file, `markers/HASH.json` in the data folder, so that two running copies of the
//! game cannot lose each other's work. Version 1 held only `start` and `finish`.

use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};

use super::course::Course;
use crate::maze_image::MAX_FILE_BYTES;
use crate::maze_image::ink::Ink;
use crate::sim::check_version;
use crate::store::Disk;

/// A pixel of the upright picture in the file, counted from the top left.
pub type Pixel = [u32; 2];

/// A start and a finish that were placed by hand. One that lies in a wall moves to the nearest open floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Markers {
    pub start: Pixel,
    pub finish: Pixel,
}

/// A wall and the floor, as they were pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Samples {
    pub wall: Pixel,
    pub floor: Pixel,
}

/// A player's corrections to the reading of one picture.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mends {
    pub markers: Option<Markers>,
    pub samples: Option<Samples>,
    /// The reading that was picked from those on offer.
    pub ink: Option<Ink>,
    /// The ends of the walls that were drawn across gaps.
    pub bars: Vec<[Pixel; 2]>,
    /// Whether the picture is cropped to the maze and straightened. If this is unset, a photograph is.
    pub crop: Option<bool>,
    /// The fingerprint of the course that was confirmed. Any other course has to be confirmed afresh.
    pub confirmed: Option<String>,
    /// Whether the markers are from version 1, and so were placed on the reading by [`Ink::Plain`].
    pub placed_on_plain: bool,
}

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

const VERSION: u32 = 2;
const MAX_BYTES: u64 = 16 << 10;
const MAX_BARS: usize = 200;

impl Markers {
    pub fn swapped(self) -> Self {
        Self { start: self.finish, finish: self.start }
    }
}

impl PictureKey {
    pub fn of(file: impl Read) -> std::io::Result<Self> {
        Ok(Self(blake3::Hasher::new().update_reader(file.take(MAX_FILE_BYTES))?.finalize()))
    }

    fn path(self, disk: &dyn Disk) -> PathBuf {
        disk.data_folder().join("markers").join(format!("{}.json", &self.0.to_hex()[..32]))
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

    pub fn place(&mut self, markers: Markers) {
        self.markers = Some(markers);
        self.placed_on_plain = false;
    }

    /// Points at a wall and the floor, which undoes an earlier pick among the readings.
    pub fn sample(&mut self, samples: Samples) {
        self.samples = Some(samples);
        self.ink = None;
    }

    /// Closes a gap in the reading by `ink`, which stays the chosen one.
    pub fn close(&mut self, bar: [Pixel; 2], ink: Ink) {
        self.bars.push(bar);
        self.ink = Some(ink);
    }

    pub fn confirm(&mut self, course: &Course) {
        self.confirmed = Some(course.fingerprint().to_string());
    }

    pub fn confirms(&self, course: &Course) -> bool {
        self.confirmed.as_ref().is_some_and(|confirmed| *confirmed == course.fingerprint().to_string())
    }
}
