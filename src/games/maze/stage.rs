//! From a file, or from bytes in memory, to a maze that waits for players.

use std::io::{BufRead, Cursor, Seek};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::bot::RaceBot;
use super::markers::{Markers, PictureKey};
use super::race::Race;
use super::reading::{Reading, read};
use super::tuning::Tuning;
use crate::maze_image::{SHIPPED, ShippedMaze, read_source_image};
use crate::play::{Game, SourceImage, Stage};
use crate::store::{Disk, printable, title_of};

impl Game for Race {
    const TITLE: &'static str = "Maze Race";
    type Bot = RaceBot;

    fn stage(disk: &dyn Disk, file: Option<&Path>, seed: u64) -> Result<Stage<Self>> {
        let Some(path) = file else {
            return SHIPPED[(seed % SHIPPED.len() as u64) as usize].stage();
        };
        let (reading, _) = read_file(disk, path)?;
        let level = reading.course.with_context(|| printable(&path.to_string_lossy()))?;
        let scenery = read_source_image(disk, path)?;
        Ok(Stage { title: title_of(path), level, tuning: Tuning::default(), source_image: Some(scenery) })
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

/// Reads a picture with the markers that were placed on it by hand, and gives the key to place new ones by.
pub fn read_file(disk: &dyn Disk, path: &Path) -> Result<(Reading, PictureKey)> {
    let name = printable(&path.to_string_lossy());
    read_with_markers(disk, disk.open(path).with_context(|| name.clone())?, &name)
}

/// As [`read_file`], for a picture from anywhere.
pub fn read_with_markers(disk: &dyn Disk, mut file: impl BufRead + Seek, name: &str) -> Result<(Reading, PictureKey)> {
    let key = PictureKey::of(&mut file).with_context(|| printable(name))?;
    let placed = Markers::load(disk, key);
    let mut reading = read(file, name, placed.as_ref().ok().copied().flatten())?;
    if let Err(error) = placed {
        reading.warnings.push(format!("The markers placed by hand cannot be read: {error:#}."));
    }
    Ok((reading, key))
}

/// A stage for a picture that is in memory, such as a shipped or a random maze.
pub fn stage_of(title: &str, file_name: &str, bytes: Arc<[u8]>) -> Result<Stage<Race>> {
    let level = read(Cursor::new(&bytes), file_name, None)?.course.with_context(|| printable(file_name))?;
    let scenery = Some(SourceImage { file_name: file_name.into(), bytes });
    Ok(Stage { title: title.into(), level, tuning: Tuning::default(), source_image: scenery })
}
