//! The daily maze, which is the same for everyone on one day of UTC, and the streak of days on which it was finished.

use std::io::Cursor;
use std::path::PathBuf;

use anyhow::Result;
use image::ImageFormat;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::generate::encode;
use super::{Race, Size, Style, generate, read, stage_of};
use crate::maze_image::paint_box::{Well, with_paint_box};
use crate::play::Stage;
use crate::sim::{Rng, checksum_of};
use crate::store::Disk;

/// The maze of one day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Daily(pub Date);

impl Daily {
    pub fn today() -> Self {
        Self(TimeZone::UTC.to_datetime(Timestamp::now()).date())
    }

    /// The day that a stage is the maze of, by its picture's name.
    pub fn of(stage: &Stage<Race>) -> Option<Self> {
        let name = &stage.source_image.as_ref()?.file_name;
        name.strip_prefix("daily-")?.strip_suffix(".png")?.parse().ok().map(Self)
    }

    fn before(self) -> Option<Self> {
        self.0.yesterday().ok().map(Self)
    }

    /// A random maze with boosts, mud and ice along its route.
    pub fn stage(self) -> Result<Stage<Race>> {
        let mut rng = Rng::new(checksum_of(&self.0.to_string()));
        let style = Style::ALL[rng.below(Style::ALL.len() as u32) as usize];
        let size = Size { pixels: [640, 448], pitch: 38 + rng.below(10) };
        let reading = read(Cursor::new(generate(style, size, rng.bits(), ImageFormat::Png)?), "the daily maze", None)?;
        let (mut picture, wells) = with_paint_box(&reading.picture)?;

        let mut patches = [Well::Boost, Well::Boost, Well::Boost, Well::Mud, Well::Ice, Well::Ice];
        rng.shuffle(&mut patches);
        for (nth, well) in patches.into_iter().enumerate() {
            let Some(&middle) = reading.route.get(reading.route.len() * (nth + 1) / (patches.len() + 1)) else { break };
            let mut patch = reading.walls.blank();
            patch.paint_disc(middle, size.pitch as i32 * if well == Well::Ice { 9 } else { 4 } / 10, true);
            let colour =
                wells.iter().find(|place| place.well == well).map_or(well.usual_colour(), |place| place.colour);
            for [x, y] in patch.and(&reading.reach).flood_fill(middle).points() {
                let pixel = &mut picture[(x as u32, y as u32)].0;
                if ![Well::Start, Well::Finish].map(Well::usual_colour).contains(pixel) {
                    *pixel = colour;
                }
            }
        }
        let title = self.0.strftime("Daily %-d %b").to_string();
        stage_of(&title, &format!("daily-{}.png", self.0), encode(&picture, ImageFormat::Png)?.into())
    }

    /// An empty file for each day that is done, so that two running copies cannot lose one.
    fn path(self, disk: &dyn Disk) -> PathBuf {
        disk.data_folder().join("daily").join(self.0.to_string())
    }

    pub fn is_done(self, disk: &dyn Disk) -> bool {
        disk.stamp(&self.path(disk)).is_some()
    }

    /// Notes that it was finished on `today`. It counts on its own day, and on the next for a race across midnight.
    pub fn finish(self, today: Self, disk: &dyn Disk) -> Result<()> {
        let counts = self == today || Some(self) == today.before();
        if counts && !self.is_done(disk) { disk.write(&self.path(disk), &[]) } else { Ok(()) }
    }

    /// The days in a row that are done, up to this one. A streak is not broken until a whole day has been missed.
    pub fn streak(self, disk: &dyn Disk) -> usize {
        let earlier = std::iter::successors(self.before(), |day| day.before());
        usize::from(self.is_done(disk)) + earlier.take_while(|day| day.is_done(disk)).count()
    }
}
