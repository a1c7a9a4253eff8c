//! Reading a picture as a maze for worms.

use std::io::Cursor;

use anyhow::{Context as _, Result, ensure};

use super::Maze;
use super::tuning::LONGEST_SIDE;
use crate::maze_image::blob::{Blob, Connectivity};
use crate::maze_image::decode::{Decoded, decode};
use crate::maze_image::{corridor, pixels, walls};

impl Maze {
    /// The floor is what the magenta start reaches or, with no start, the largest open space.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let Decoded { picture, is_lossy, .. } = decode(Cursor::new(bytes))?;
        let ink = walls::find(&picture, is_lossy);
        let marks =
            pixels::select(&picture, |[red, green, blue]| red.min(blue) > 200 && green < 70).without(&ink.walls);
        let start = marks.blobs(Connectivity::Four).max_by_key(Blob::area).map(|mark| mark.first());
        // A passage that looks like wall would be a trap for those who cannot know it.
        let open = ink.walls.or(&ink.secrets).inverse();
        let largest = || open.clone().blobs(Connectivity::Four).max_by_key(Blob::area).map(|space| space.first());
        let floor = open.flood_fill(start.or_else(largest).context("it is all wall; leave some floor light")?);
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
