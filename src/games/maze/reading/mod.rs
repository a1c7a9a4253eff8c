//! Reading a picture as a maze. It takes a while, so the game calls it from a background thread.
//!
//! The picture gives a [`Draft`] of its walls and ends, and the course is built from that.

mod boxed_copy;
mod flaw;
mod painting;
mod preview;
mod to_course;

use std::io::{BufRead, Seek};
use std::sync::Arc;

use anyhow::{Context as _, Result};
use image::RgbImage;

pub use flaw::Flaw;
pub use preview::{LEGEND, plain_picture};

use super::course::Course;
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::blob::{Blob, Connectivity, distance_squared};
use crate::maze_image::frame::{Frame, distance, middle};
use crate::maze_image::ink::Ink;
use crate::maze_image::paint_box::{Damage, Well};
use crate::maze_image::reading::{
    Doubt, Draft, Gaps, Markers, Mends, Painting, Pixel, RouteCheck, are_alike, crosses_a_line, draft,
};
use crate::maze_image::{decode, pixels};
use crate::store::printable;
use to_course::Layout;

/// A picture as it was understood. Sizes, points and bitmaps are those of the framed picture, which is the upright
/// one in the file unless that was reduced or cropped.
pub struct Reading {
    pub width: u32,
    pub height: u32,
    pub frame: Frame,
    /// Whether its ends are its own magenta and cyan.
    pub is_painted: bool,
    pub is_cropped: bool,
    /// Whether `picture` is not the file's, since it was cropped or has had gaps closed.
    pub is_retouched: bool,
    pub start: Option<GridPoint>,
    /// The middle of each finish.
    pub finishes: Vec<GridPoint>,
    pub finish_areas: Bitmap,
    pub walls: Bitmap,
    pub secrets: Bitmap,
    pub painting: Painting,
    /// All the floor that the start reaches.
    pub reach: Bitmap,
    /// From the start to a finish, by no secret passage if there is another way. Empty if there is none.
    /// It has every lap, and leaps at a teleporter.
    pub route: Vec<GridPoint>,
    /// The usual width of a corridor.
    pub corridor: f32,
    /// Whether exact colours survived saving, so that only black is wall.
    pub exact: bool,
    /// What was assumed or looks wrong, as sentences. An error is the first of them.
    pub warnings: Vec<String>,
    /// Why the course should be looked at before it is raced. Empty if there is evidence for it, or it was confirmed.
    pub doubts: Vec<Doubt>,
    /// What was taken for wall, and one ink for each reading that is on offer, with this one among them.
    pub ink: Ink,
    pub inks: Vec<Ink>,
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
    #[error("{0}")]
    PaintBox(Damage),
    #[error("no route to a finish, since {0}")]
    Terrain(Flaw),
}

/// A picture with more pixels is shown reduced, unless its corridors need them.
const AMPLE_PIXELS: f32 = 2_400_000.0;

/// Reads a picture, with any mends that a player has made to it. An error names the file and means that there is no
/// picture; a picture that cannot be raced still has a reading.
pub fn read(file: impl BufRead + Seek, name: &str, mends: Option<&Mends>) -> Result<Reading> {
    let decoded = decode::decode(file).with_context(|| printable(name))?;
    let unmended = Mends::default();
    let mends = mends.unwrap_or(&unmended);
    let mut reading = Reading::of(draft(decoded, mends));
    reading.is_retouched |= !mends.bars.is_empty();
    if mends.are_inherited && reading.course.is_ok() {
        reading.doubts.insert(0, Doubt::InheritedMends);
    }
    let was_seen = mends.placed_on_plain && reading.ink == Ink::Plain && !mends.are_inherited;
    if !reading.doubts.is_empty() && (was_seen || reading.course.as_ref().is_ok_and(|course| mends.confirms(course))) {
        reading.doubts.clear();
    }
    Ok(reading)
}

/// Builds the course, and adds what is wrong with its terrain to `flaws`.
fn course(draft: &Draft, finishes: &Bitmap, flaws: &mut Vec<Flaw>) -> Result<Arc<Course>, CourseError> {
    let Draft { reach, secrets, gaps, painting, .. } = draft;
    if let Some(damage) = painting.damage {
        return Err(CourseError::PaintBox(damage));
    }
    flaws.extend(painting.flaws());
    let blame = |flaw: Option<&Flaw>| flaw.map_or(CourseError::NoRoute, |&flaw| CourseError::Terrain(flaw));
    let start = match draft.start {
        None if finishes.is_empty() => return Err(CourseError::NoMarkers),
        None => return Err(CourseError::NoStart),
        Some(_) if finishes.is_empty() => return Err(CourseError::NoFinish),
        Some(_) if !reach.intersects(finishes) => {
            return Err(blame(
                flaws.iter().find(|flaw| matches!(flaw, Flaw::LoneTeleporter(_) | Flaw::ManyTeleporters(..))),
            ));
        }
        Some(start) if finishes.get(start) => return Err(CourseError::NoDistance),
        Some(start) => start,
    };
    let layout = Layout { reach, start, finishes, secrets, painting, gaps: *gaps };
    let course = to_course::course(&layout).ok_or(CourseError::TooFine)?;
    if !course.terrain.is_plain() {
        flaws.splice(..0, flaw::of_course(&course, painting));
        if !course.has_route() {
            return Err(blame(flaws.iter().find(|flaw| flaw.may_block())));
        }
    }
    Ok(Arc::new(course))
}

fn sentence(words: impl ToString) -> String {
    let text = words.to_string();
    format!("{}{}.", text[..1].to_uppercase(), &text[1..])
}

impl Reading {
    fn of(mut draft: Draft) -> Self {
        let finish_areas = draft.walls.only(&draft.finishes);
        let mut flaws = Vec::new();
        let course = course(&draft, &finish_areas, &mut flaws);
        flaws.retain(|&flaw| course.as_ref().err() != Some(&CourseError::Terrain(flaw)));
        draft.warnings.splice(..0, flaws.into_iter().map(sentence));
        let route = course.as_deref().map(route).unwrap_or_default();
        let corridor = course.as_ref().map_or(draft.corridor, |course| course.corridor_width());
        if course.is_err() {
            draft.doubts.clear();
        } else if let Some(RouteCheck { route: expected, has_loops }) = &draft.check {
            let is_sound = match has_loops {
                true => !crosses_a_line(&draft.picture, &route, corridor),
                false => are_alike(&route, expected, corridor.max(draft.corridor)),
            };
            if !is_sound && !draft.doubts.contains(&Doubt::MissedWall) {
                draft.doubts.push(Doubt::MissedWall);
            }
        }
        let (width, height) = draft.picture.dimensions();
        let mut picture = for_display(draft.picture, draft.corridor);
        if let Ok(course) = &course {
            preview::reveal_finishes(&mut picture, course);
        }
        let mut reading = Self {
            frame: draft.frame,
            is_painted: draft.is_painted,
            is_cropped: draft.is_cropped,
            is_retouched: draft.is_cropped,
            start: draft.start,
            finishes: draft.finishes.iter().map(Blob::centre).collect(),
            walls: draft.walls,
            secrets: draft.secrets.and(&draft.reach),
            painting: draft.painting,
            reach: draft.reach,
            exact: draft.gaps == Gaps::Meant,
            warnings: draft.warnings,
            doubts: draft.doubts,
            ink: draft.ink,
            inks: draft.inks,
            width,
            height,
            finish_areas,
            route,
            corridor,
            course,
            picture,
        };
        reading.warn_of_faults(&draft.finishes);
        reading
    }

    fn warn_of_faults(&mut self, finishes: &[Blob]) {
        if let Err(error) = self.course {
            self.warnings.insert(0, sentence(error));
            return;
        }
        let mut cut_off = finishes.iter().filter(|finish| !finish.points().any(|point| self.reach.get(point)));
        if let Some([x, y]) = cut_off.next().map(|finish| self.pixel_in_file(finish.centre())) {
            let others = match cut_off.count() {
                0 => String::new(),
                count => format!(", nor {count} more"),
            };
            self.warnings.push(format!("The start does not reach the finish at {x},{y}{others}."));
        }
    }

    /// Whether it can be raced without being looked at.
    pub fn is_sure(&self) -> bool {
        self.course.is_ok() && self.doubts.is_empty()
    }

    /// The doubts as a sentence, if there are any.
    pub fn doubts_in_words(&self) -> Option<String> {
        let reasons: Vec<String> = self.doubts.iter().take(2).map(Doubt::to_string).collect();
        (!reasons.is_empty()).then(|| format!("This is a guess: {}.", reasons.join(", and ")))
    }

    /// A list of what is painted and of the laps, if there is any terrain.
    pub fn terrain_in_words(&self) -> Option<String> {
        let laps = self.course.as_ref().map_or(1, |course| course.terrain.laps());
        let wells = self.painting.areas.iter().map(|&(well, _)| well).chain((laps > 1).then_some(Well::Laps(laps)));
        Some(Vec::from_iter(wells.map(|well| well.to_string())).join(", ")).filter(|words| !words.is_empty())
    }

    /// Which of the readings on offer this is, from 0.
    pub fn rank(&self) -> usize {
        self.inks.iter().position(|&ink| ink == self.ink).unwrap_or(0)
    }

    /// The pixel of the file's picture that a point was read from.
    pub fn pixel_in_file(&self, point: GridPoint) -> Pixel {
        self.frame.pixel_in_source(point).map(|along| along as u32)
    }

    /// The start and the first finish, to be placed by hand.
    pub fn markers(&self) -> Option<Markers> {
        Some(Markers { start: self.pixel_in_file(self.start?), finish: self.pixel_in_file(*self.finishes.first()?) })
    }

    /// The route's length in the pixels of the file's picture, if there is a route.
    pub fn route_pixels(&self) -> Option<f32> {
        let place = |point: GridPoint| self.frame.place_in_source(middle(point));
        self.course.is_ok().then(|| self.route_moves().map(|[from, to]| distance(place(from), place(to))).sum())
    }

    /// The route's moves from one cell to the next, without its leaps.
    fn route_moves(&self) -> impl Iterator<Item = [GridPoint; 2]> {
        let cell = self.course.as_ref().map_or(1, |course| i64::from(course.pixels_per_cell()));
        let moves = self.route.windows(2).map(|pair| [pair[0], pair[1]]);
        moves.filter(move |&[from, to]| distance_squared(from, to) <= 2 * cell * cell)
    }

    /// The bar that closes the gap at a pixel of the file's picture: from the nearest wall to the nearest one on the other side.
    pub fn bar_across(&self, pixel: Pixel) -> Option<[Pixel; 2]> {
        let [x, y] = self.frame.inverse().pixel_in_source(pixel.map(|along| along as i32));
        let mut near = self.walls.blank();
        near.paint_disc([x, y], (self.corridor * 6.0).ceil() as i32, true);
        let near = near.and(&self.walls);
        let first = near.nearest([x, y]).filter(|&wall| wall != [x, y])?;
        let is_opposite = |&wall: &GridPoint| {
            let [a, b] = [first, wall].map(|wall| [(wall[0] - x) as f32, (wall[1] - y) as f32]);
            a[0] * b[0] + a[1] * b[1] < -0.3 * a[0].hypot(a[1]) * b[0].hypot(b[1])
        };
        let second = near.points().filter(is_opposite).min_by_key(|&wall| distance_squared(wall, first))?;
        Some([first, second].map(|point| self.pixel_in_file(point)))
    }

    pub fn secret_passages(&self) -> usize {
        self.secrets.clone().blobs(Connectivity::Eight).count()
    }
}

fn route(course: &Course) -> Vec<GridPoint> {
    let scale = course.pixels_per_cell() as i32;
    let route = course.fresh_ground().route(course.geometry.start);
    route.map(|waypoint| waypoint.cell.map(|along| along * scale + scale / 2)).collect()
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
