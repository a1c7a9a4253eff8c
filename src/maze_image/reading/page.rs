//! A picture with what is known of it before any ink is tried: its paint, its spots and a player's mends.

use std::cell::OnceCell;

use image::RgbImage;

use super::ends::{Clue, Origin};
use super::mends::{Mends, Pixel};
use super::spots::{ColouredSpots, Paint};
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::blob::{Blob, distance_squared};
use crate::maze_image::corridor;
use crate::maze_image::ink::{Ink, Separator};
use crate::maze_image::pixels::{chroma, colour_at, colour_distance, usual_colour};
use crate::maze_image::walls::WallScan;

/// A picture, perhaps reduced, that is being read.
pub(super) struct Page<'a> {
    pub picture: &'a RgbImage,
    /// How many of the file's pixels make one of the picture's, each way.
    pub reduction: u32,
    pub scan: &'a WallScan,
    pub paint: &'a Paint,
    pub mends: &'a Mends,
    spots: OnceCell<ColouredSpots>,
}

impl<'a> Page<'a> {
    pub fn new(picture: &'a RgbImage, reduction: u32, scan: &'a WallScan, paint: &'a Paint, mends: &'a Mends) -> Self {
        Self { picture, reduction, scan, paint, mends, spots: OnceCell::new() }
    }

    /// The picture's pixel for one of the file's.
    pub fn point(&self, [x, y]: Pixel) -> GridPoint {
        let inside = |along: u32, side: u32| (along / self.reduction).min(side - 1) as i32;
        [inside(x, self.picture.width()), inside(y, self.picture.height())]
    }

    /// The walls that the player drew across gaps.
    pub fn bars(&self) -> Bitmap {
        let mut bars = self.scan.walls.blank();
        for bar in &self.mends.bars {
            let [from, to] = bar.map(|pixel| self.point(pixel));
            bars.paint_line(from, to, (distance_squared(from, to).isqrt() as i32 / 12).clamp(1, 8));
        }
        bars
    }

    pub fn placed(&self) -> Option<Clue<'_>> {
        let markers = self.mends.markers?;
        Some(Clue::Points([markers.start, markers.finish].map(|pixel| self.point(pixel)), Origin::Hand))
    }

    /// The clues that are worth trying with some walls.
    pub fn clues(&self, inked: &Bitmap) -> Vec<Clue<'_>> {
        if let Some(placed) = self.placed() {
            return vec![placed];
        }
        let mut clues = Vec::new();
        if !self.paint.is_absent() && !self.is_paint_like(inked) {
            clues.push(Clue::Paint(self.paint));
            if self.paint.has_exact_spot() {
                return clues;
            }
        }
        let spots = self.spots.get_or_init(|| ColouredSpots::find(self.picture));
        if spots.has_red() {
            clues.extend(spots.pair(corridor::width(&inked.inverse())).map(Clue::Colours));
        }
        clues.push(Clue::Openings);
        clues
    }

    /// Whether what passed for paint has the colour of some walls, and so is bits of them.
    fn is_paint_like(&self, walls: &Bitmap) -> bool {
        let wall = usual_colour(self.picture, &walls.sample(200));
        let is_like = |spot: &Blob| colour_distance(colour_at(self.picture, spot.centre()), wall) < 80;
        let firsts = [&self.paint.starts, &self.paint.finishes].map(|spots| spots.blobs.first());
        !self.paint.has_exact_spot() && chroma(wall) >= 32 && firsts.into_iter().flatten().any(is_like)
    }

    /// What an ink takes for wall, with the bars.
    pub fn inked(&self, separator: &Separator, ink: Ink) -> Bitmap {
        let walls = if ink == Ink::Plain { self.scan.walls.clone() } else { separator.walls(ink) };
        walls.or(&self.bars())
    }

    /// The wall and the floor that were pointed at. A thin wall is easily missed, so it is sought close by.
    pub fn samples(&self) -> Option<[GridPoint; 2]> {
        let samples = self.mends.samples?;
        let floor = self.point(samples.floor);
        let pointed = self.point(samples.wall);
        let mut around = self.scan.walls.blank();
        around.paint_disc(pointed, (around.width().max(around.height()) / 160).max(1), true);
        let contrast = |at: GridPoint| colour_distance(colour_at(self.picture, at), colour_at(self.picture, floor));
        let boldest = around.points().max_by_key(|&at| contrast(at))?;
        Some([if contrast(pointed) >= contrast(boldest) / 2 { pointed } else { boldest }, floor])
    }
}
