//! Reading a picture as a maze. It takes a while, so the game calls it from a background thread.

mod markers;
mod outline;
mod preview;
mod spots;
mod to_course;

use std::io::{BufRead, Seek};
use std::sync::Arc;

use anyhow::{Context as _, Result};
use image::RgbImage;

pub use preview::{LEGEND, plain_picture};

use super::course::Course;
use super::markers::Markers;
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::blob::{Blob, Connectivity};
use crate::maze_image::{corridor, decode, pixels, walls};
use crate::store::printable;

/// A picture as it was understood. Points and bitmaps are in the upright picture's own pixels.
pub struct Reading {
    pub width: u32,
    pub height: u32,
    pub start: Option<GridPoint>,
    /// The middle of each finish.
    pub finishes: Vec<GridPoint>,
    pub finish_areas: Bitmap,
    pub walls: Bitmap,
    pub secrets: Bitmap,
    /// All the floor that the start reaches.
    pub reach: Bitmap,
    /// From the start to a finish, by no secret passage if there is another way. Empty if there is none.
    pub route: Vec<GridPoint>,
    /// The usual width of a corridor.
    pub corridor: f32,
    /// Whether exact colours survived saving, so that only black is wall.
    pub exact: bool,
    /// What was assumed or looks wrong, as sentences. An error is the first of them.
    pub warnings: Vec<String>,
    pub course: Result<Arc<Course>, CourseError>,
    /// To show, with every finish visible. It covers `width` by `height`, but a huge one has fewer pixels.
    pub picture: RgbImage,
}

/// Why a picture cannot be raced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CourseError {
    #[error("no start or finish; paint a magenta (255,0,255) and a cyan (0,255,255) spot, or place them by hand")]
    NoMarkers,
    #[error("no start; paint a magenta (255,0,255) spot where the race begins")]
    NoStart,
    #[error("no finish; paint a cyan (0,255,255) spot where the race ends")]
    NoFinish,
    #[error("no route from the start to a finish; open a wall between them")]
    NoRoute,
    #[error("the start is on a finish; move them apart")]
    NoDistance,
    #[error("corridors too fine for so large a picture; keep it within 4096x4096, or widen them")]
    TooFine,
}

/// A picture with more pixels is shown reduced, unless its corridors need them.
const AMPLE_PIXELS: f32 = 2_400_000.0;

/// Reads a BMP, JPG, PNG or GIF. `placed` overrides any markers in it. An error names the file and means
/// that there is no picture; a picture that cannot be raced still has a reading.
pub fn read(file: impl BufRead + Seek, name: &str, placed: Option<Markers>) -> Result<Reading> {
    let decode::Decoded { picture, is_jpeg } = decode::decode(file).with_context(|| printable(name))?;
    let walls::WallScan { mut walls, secrets, exact, compression } = walls::find(&picture, is_jpeg);
    let corridor = corridor::width(&walls.inverse());
    let markers::Ends { start, finishes, fence, warnings } =
        markers::find(&picture, compression, &mut walls, corridor, placed);
    let (width, height) = picture.dimensions();
    let mut picture = for_display(picture, corridor);

    let reach = start.map_or_else(|| walls.blank(), |start| walls.clone().or(&fence).inverse().flood_fill(start));
    let finish_areas = walls.only(&finishes);
    let course = match start {
        None if finishes.is_empty() => Err(CourseError::NoMarkers),
        None => Err(CourseError::NoStart),
        Some(_) if finishes.is_empty() => Err(CourseError::NoFinish),
        Some(_) if !reach.intersects(&finish_areas) => Err(CourseError::NoRoute),
        Some(start) if finish_areas.get(start) => Err(CourseError::NoDistance),
        Some(start) => {
            let layout = to_course::Layout { reach: &reach, start, finishes: &finish_areas, secrets: &secrets, exact };
            to_course::course(&layout).map(Arc::new).ok_or(CourseError::TooFine)
        }
    };
    if let Ok(course) = &course {
        preview::reveal_finishes(&mut picture, course);
    }
    let mut reading = Reading {
        route: course.as_deref().map(route).unwrap_or_default(),
        corridor: course.as_ref().map_or(corridor, |course| course.corridor_width()),
        finishes: finishes.iter().map(Blob::centre).collect(),
        secrets: secrets.and(&reach),
        width,
        height,
        start,
        finish_areas,
        walls,
        reach,
        exact,
        warnings,
        course,
        picture,
    };
    reading.add_warnings(&finishes, is_jpeg);
    Ok(reading)
}

impl Reading {
    fn add_warnings(&mut self, finishes: &[Blob], is_jpeg: bool) {
        if let Err(error) = self.course {
            let text = error.to_string();
            self.warnings.insert(0, format!("{}{}.", text[..1].to_uppercase(), &text[1..]));
        } else {
            let mut cut_off = finishes.iter().filter(|finish| !finish.points().any(|point| self.reach.get(point)));
            if let Some([x, y]) = cut_off.next().map(Blob::centre) {
                let others = match cut_off.count() {
                    0 => String::new(),
                    count => format!(", nor {count} more"),
                };
                self.warnings.push(format!("The start does not reach the finish at {x},{y}{others}."));
            }
        }
        if self.walls.is_empty() {
            self.warnings.push("There are no walls; paint them in black (0,0,0).".into());
        } else if !self.exact {
            let cause = if is_jpeg { "A JPG has no exact colours" } else { "The walls are not crisp black" };
            self.warnings.push(format!("{cause}, so all that is dark is wall, and secret passages are closed."));
        }
    }

    pub fn secret_passages(&self) -> usize {
        self.secrets.clone().blobs(Connectivity::Eight).count()
    }
}

fn route(course: &Course) -> Vec<GridPoint> {
    let scale = course.pixels_per_cell() as i32;
    course.flow_field().route(course.geometry.start).map(|cell| cell.map(|along| along * scale + scale / 2)).collect()
}

/// Scales down a picture that has more pixels than are worth showing.
fn for_display(picture: RgbImage, corridor: f32) -> RgbImage {
    let excess = (picture.width() as f32 * picture.height() as f32 / AMPLE_PIXELS).sqrt().ceil();
    pixels::downsampled(picture, excess.min(corridor / 8.0) as u32)
}

/// Decodes only the picture to show, for a course that came from a replay or a host.
pub fn background(file: impl BufRead + Seek, name: &str, course: &Course) -> Result<RgbImage> {
    let mut picture =
        for_display(decode::decode(file).with_context(|| printable(name))?.picture, course.corridor_width());
    preview::reveal_finishes(&mut picture, course);
    Ok(picture)
}
