//! A copy of any maze with a paint box, ready to be painted on.

use anyhow::Result;
use image::RgbImage;
use image::imageops::{self, FilterType};

use super::Reading;
use crate::maze_image::paint_box::{Well, with_paint_box};
use crate::maze_image::pixels::fill;
use crate::maze_image::pixels::{select, value};

/// A narrower picture is enlarged, so that its box has few rows.
const AMPLE_WIDTH: u32 = 320;

impl Reading {
    /// The picture with a paint box. What had to be guessed or mended is painted in the box's own colours, so the copy
    /// races as this reading does.
    pub fn boxed_copy(&self) -> Result<RgbImage> {
        let mut picture = imageops::resize(&self.picture, self.width, self.height, FilterType::Nearest);
        let is_as_painted = self.exact && self.is_painted && self.picture.width() == self.width;
        if !is_as_painted {
            self.repaint(&mut picture);
        }
        let by = AMPLE_WIDTH.div_ceil(self.width).min((4096 / self.height).max(1));
        let enlarged = imageops::resize(&picture, self.width * by, self.height * by, FilterType::Nearest);
        Ok(with_paint_box(&enlarged)?.0)
    }

    fn repaint(&self, picture: &mut RgbImage) {
        // Only the walls may be dark, and only the ends may have their colours.
        let ends = [Well::Start, Well::Finish].map(Well::usual_colour);
        let misleading = select(picture, |colour| value(colour) < 112 || ends.contains(&colour));
        for [x, y] in misleading.without(&self.secrets).points() {
            let pixel = &mut picture[(x as u32, y as u32)].0;
            *pixel = pixel.map(|channel| channel / 2 + 112);
        }
        // A wall goes round all that the start reaches, which shuts the outside. Thickening seals pinholes.
        let mut walls = self.walls.dilated(i32::from(!self.exact && self.corridor >= 10.0));
        if self.course.is_ok() {
            walls = self.reach.dilated(2).without(&self.reach).or(&walls);
        }
        fill(picture, &walls, Well::Wall.usual_colour());
        fill(picture, &self.finish_areas, ends[1]);
        if let Some(start) = self.start {
            let mut spot = walls.blank();
            spot.paint_disc(start, (self.corridor / 4.0) as i32, true);
            let mut spot = spot.without(&walls).flood_fill(start);
            spot.set(start);
            fill(picture, &spot, ends[0]);
        }
    }
}
