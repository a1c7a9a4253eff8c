//! Reading a picture as a maze for worms.

use std::io::Cursor;

use anyhow::{Context as _, Result, ensure};

use super::Maze;
use super::tuning::LONGEST_SIDE;
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::blob::{Blob, Connectivity};
use crate::maze_image::decode::{Decoded, decode};
use crate::maze_image::ink::Ink;
use crate::maze_image::reading::{Doubt, Draft, Mends, draft};
use crate::maze_image::{corridor, pixels, walls};

/// The floor of a picture. What is dark is wall, unless a paint box or the look of a maze says otherwise. `None` if it is
/// all wall.
fn floor_of(decoded: Decoded) -> Option<Bitmap> {
    let uncropped = Mends { crop: Some(false), ..Mends::default() };
    if decoded.paint_box.is_some() {
        let Draft { walls, secrets, start, .. } = draft(decoded, &uncropped);
        return open_space(walls, &secrets, start);
    }
    let scan = walls::find(&decoded.picture, decoded.is_lossy);
    let marks = pixels::select(&decoded.picture, |[red, green, blue]| red.min(blue) > 200 && green < 70);
    let start = marks.without(&scan.walls).blobs(Connectivity::Four).max_by_key(Blob::area).map(|mark| mark.first());
    let plain = open_space(scan.walls, &scan.secrets, start);
    let draft = draft(decoded, &uncropped);
    let is_misread = is_credible(&draft, scan.exact) && plain.as_ref().is_none_or(|floor| differs(&draft, floor));
    if is_misread { Some(draft.reach) } else { plain }
}

/// Whether a draft has found a maze whose walls are not simply what is dark. An arena need not be a maze, and nobody is
/// asked about its reading, so crisp black gives way only to walls that are beyond doubt.
fn is_credible(draft: &Draft, has_crisp_black: bool) -> bool {
    let is_harmless = |&doubt: &Doubt| doubt == Doubt::Direction || (!has_crisp_black && doubt != Doubt::NotMazelike);
    draft.ink != Ink::Plain && !draft.reach.is_empty() && draft.doubts.iter().all(is_harmless)
}

/// Whether `floor` lacks much of a draft's floor, or runs over much of its wall.
fn differs(draft: &Draft, floor: &Bitmap) -> bool {
    let percent_in = |part: &Bitmap, area: &Bitmap| {
        let points = part.sample(1000);
        let inside = points.iter().filter(|&&point| area.get(draft.frame.pixel_in_source(point))).count();
        100 * inside / points.len().max(1)
    };
    percent_in(&draft.reach, floor) < 80 || percent_in(&draft.walls, &floor.eroded(2)) > 10
}

/// What `start` reaches or, with no start, the largest open space.
fn open_space(walls: Bitmap, secrets: &Bitmap, start: Option<GridPoint>) -> Option<Bitmap> {
    // A passage that looks like wall would be a trap for those who cannot know it.
    let open = walls.or(secrets).inverse();
    let largest = || open.clone().blobs(Connectivity::Four).max_by_key(Blob::area).map(|space| space.first());
    Some(open.flood_fill(start.or_else(largest)?))
}

impl Maze {
    /// Reads a picture's file.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let floor = floor_of(decode(Cursor::new(bytes))?).context("it is all wall; leave some floor light")?;
        let by = (floor.width().max(floor.height()) + LONGEST_SIDE - 1) / LONGEST_SIDE;
        let walls = floor.inverse().downsampled(by);
        let floor = walls.inverse();
        ensure!(!floor.is_empty(), "its corridors are too fine for worms; widen them");
        Ok(Self {
            size: [walls.width() as u16, walls.height() as u16],
            corridor: corridor::width(&floor) as u16,
            walls: miniz_oxide::deflate::compress_to_vec(&Vec::from_iter(walls.bytes()), 6),
        })
    }
}
