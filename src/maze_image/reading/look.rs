//! The colours and the lighting of a maze, which tell a photograph from a drawing.

use image::RgbImage;

use super::attempt::Attempt;
use crate::maze_image::bitmap::GridPoint;
use crate::maze_image::ink::Shade;
use crate::maze_image::pixels::{chroma, colour_at, luma, usual_colour};
use crate::maze_image::plane::Histogram;
use crate::sim::Rgb;

/// What a maze's floor and walls look like.
#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    pub floor: Rgb,
    pub shade: Shade,
    /// Whether the floor is unevenly lit, or is paper that is not white.
    pub is_photograph: bool,
    /// Whether the floor is rough, as grass or a crop is.
    pub is_rough: bool,
}

impl Look {
    pub fn of(picture: &RgbImage, attempt: &Attempt, is_exact: bool) -> Self {
        const PARTS: i32 = 4;
        let colour_of = |points: &[GridPoint]| usual_colour(picture, points);
        let clear = attempt.shape.floor.eroded((attempt.corridor / 6.0) as i32);
        let points = if clear.is_empty() { &attempt.shape.floor } else { &clear }.sample(1600);
        let floor = colour_of(&points);
        let beside_floor = attempt.shape.floor.dilated(attempt.corridor.ceil() as i32).and(&attempt.walls);
        let wall = colour_of(&beside_floor.sample(200));

        let size = [picture.width() as i32, picture.height() as i32];
        let mut parts = vec![Vec::new(); (PARTS * PARTS) as usize];
        for &[x, y] in &points {
            parts[(y * PARTS / size[1] * PARTS + x * PARTS / size[0]) as usize].push([x, y]);
        }
        let levels = || parts.iter().filter(|part| part.len() >= 20).map(|part| luma(colour_of(part)));
        let unevenness = levels().max().unwrap_or(0) - levels().min().unwrap_or(0);
        let level = |point: GridPoint| luma(colour_at(picture, point));
        let differences = points.iter().map(|&[x, y]| level([x, y]).abs_diff(level([(x - 2).max(0), y])));
        let grain = Histogram::of(differences).quantile(0.5);
        let is_dull_paper = (90..215).contains(&luma(floor)) && chroma(floor) < 24 && luma(wall) < luma(floor);
        Self {
            floor,
            shade: if luma(wall) <= luma(floor) { Shade::Dark } else { Shade::Light },
            is_photograph: !is_exact && (unevenness >= 8 || is_dull_paper),
            is_rough: grain >= 3,
        }
    }
}
