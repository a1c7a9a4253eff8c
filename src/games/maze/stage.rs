//! From a file, or from bytes in memory, to a maze that waits for players.

use std::io::{BufRead, Cursor, Seek};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use image::codecs::jpeg::JpegEncoder;

use super::bot::RaceBot;
use super::format1::course_key;
use super::mends::{LastSeen, PictureKey};
use super::race::Race;
use super::reading::{Reading, read};
use super::tuning::Tuning;
use crate::maze_image::reading::{Doubt, Mends};
use crate::maze_image::{SHIPPED, ShippedMaze, read_source_image};
use crate::play::{Game, SourceImage, Stage};
use crate::sim::Sim;
use crate::store::{Disk, printable, title_of};

/// The refusal to race a reading that is a guess, until it has been confirmed.
#[derive(Debug, thiserror::Error)]
#[error(
    "its reading is a guess, since {0}; confirm or mend it in the maze picker, or with `coinbox maze check` and its \
     --preview and --confirm"
)]
pub struct Unsure(pub Doubt);

impl Game for Race {
    const TITLE: &'static str = "Maze Race";
    const RULE_SETS: &'static [&'static str] = Tuning::MODES;
    const DEMO_RULES: Option<&'static str> = Some("party");
    const HOST_RULES: Option<&'static str> = Some("party");
    type Bot = RaceBot;

    fn apply_rules(tuning: &mut Tuning, name: &str) {
        tuning.mode = Tuning::MODES.iter().position(|&mode| mode == name).unwrap_or_default() as u8;
    }

    fn stage(disk: &dyn Disk, file: Option<&Path>, seed: u64) -> Result<Stage<Self>> {
        let Some(path) = file else {
            return SHIPPED[(seed % SHIPPED.len() as u64) as usize].stage();
        };
        let (reading, _) = read_file(disk, path)?;
        let name = || printable(&path.to_string_lossy());
        let level = reading.course.with_context(name)?;
        if let Some(&doubt) = reading.doubts.first() {
            return Err(Unsure(doubt)).with_context(name);
        }
        let mut scenery = read_source_image(disk, path)?;
        if reading.is_retouched {
            // Guests and replays show the picture as it is raced on, and need not know how it was made.
            let mut bytes = Vec::new();
            reading.picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 90))?;
            scenery.bytes = bytes.into();
        }
        Ok(Stage { title: title_of(path), level, tuning: Tuning::default(), source_image: Some(scenery) })
    }

    fn built_in_stage(title: &str) -> Option<Stage<Self>> {
        SHIPPED.iter().find(|maze| maze.title == title)?.stage().ok()
    }

    fn following_stage(last: &Stage<Self>, seed: u64) -> Result<Stage<Self>> {
        super::rotation::following(last, seed)
    }

    fn speed_after(&self, notches: i32) -> Option<u32> {
        let percent = self.speed_percent().saturating_add_signed(notches * Tuning::SPEED_NOTCH as i32);
        Some(percent.clamp(*Tuning::SPEED_PERCENT.start(), *Tuning::SPEED_PERCENT.end()))
    }
}

impl ShippedMaze {
    pub fn stage(&self) -> Result<Stage<Race>> {
        stage_of(self.title, self.file_name, self.bytes().into())
    }
}

/// Reads a picture with the mends that were made to it, and gives the key to store new ones by.
pub fn read_file(disk: &dyn Disk, path: &Path) -> Result<(Reading, PictureKey)> {
    let name = printable(&path.to_string_lossy());
    if let Err(error) = inherit_mends(disk, path) {
        log::warn!("{name} gets no earlier mends: {error:#}");
    }
    let (reading, key) = read_with_mends(disk, disk.open(path).with_context(|| name.clone())?, &name)?;
    if Mends::load(disk, key).is_ok_and(|mends| mends != Mends::default())
        && let Err(error) = LastSeen::note(disk, path, key, reading.frame.source_size)
    {
        log::warn!("{error:#}");
    }
    Ok((reading, key))
}

/// Gives a picture the mends of the one that it was saved over, if it has that one's size, no mends of its own and no
/// painted markers.
pub(super) fn inherit_mends(disk: &dyn Disk, path: &Path) -> Result<()> {
    let Some(seen) = LastSeen::at(disk, path) else { return Ok(()) };
    let key = PictureKey::of(disk.open(path)?)?;
    let Some(earlier) = seen.key().filter(|&earlier| earlier != key) else { return Ok(()) };
    let mends = Mends::load(disk, earlier)?;
    if mends == Mends::default() || Mends::load(disk, key)? != Mends::default() {
        return Ok(());
    }
    let unmended = read(disk.open(path)?, "", None)?;
    let size = unmended.frame.source_size;
    if size == seen.size && !unmended.is_painted {
        Mends { are_inherited: true, ..mends }.save(disk, key)?;
    }
    LastSeen::note(disk, path, key, size)
}

/// As [`read_file`], for a picture from anywhere.
pub fn read_with_mends(disk: &dyn Disk, mut file: impl BufRead + Seek, name: &str) -> Result<(Reading, PictureKey)> {
    let key = PictureKey::of(&mut file).with_context(|| printable(name))?;
    let mends = Mends::load(disk, key);
    let mut reading = read_mended(disk, file, name, mends.as_ref().unwrap_or(&Mends::default()))?;
    if let Err(error) = mends {
        reading.warnings.push(format!("The mends made by hand cannot be read: {error:#}."));
    }
    Ok((reading, key))
}

/// Reads a picture with some mends. A photograph that has records as it is stays uncropped, so that it keeps them.
pub fn read_mended(disk: &dyn Disk, mut file: impl BufRead + Seek, name: &str, mends: &Mends) -> Result<Reading> {
    let reading = read(&mut file, name, Some(mends))?;
    if !reading.is_cropped || mends.crop.is_some() {
        return Ok(reading);
    }
    let folders = disk.list(&disk.data_folder().join("records").join(Race::NAME)).unwrap_or_default();
    if folders.is_empty() {
        return Ok(reading);
    }
    let uncropped = read(file, name, Some(&Mends { crop: Some(false), ..mends.clone() }))?;
    let has_records = uncropped.course.as_ref().is_ok_and(|course| {
        let key = course_key(course);
        folders.iter().any(|folder| folder.path.file_name().is_some_and(|own| own.to_string_lossy().starts_with(&key)))
    });
    Ok(if has_records { uncropped } else { reading })
}

/// A stage for a picture that is in memory, such as a shipped or a random maze.
pub fn stage_of(title: &str, file_name: &str, bytes: Arc<[u8]>) -> Result<Stage<Race>> {
    let level = read(Cursor::new(&bytes), file_name, None)?.course.with_context(|| printable(file_name))?;
    let scenery = Some(SourceImage { file_name: file_name.into(), bytes });
    Ok(Stage { title: title.into(), level, tuning: Tuning::default(), source_image: scenery })
}
