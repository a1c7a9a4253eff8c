//! Pictures of a maze as it was understood.

use image::{GrayImage, Luma, RgbImage};

use super::Reading;
use crate::games::maze::course::Course;
use crate::games::maze::terrain::Tile;
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::blob::Connectivity;
use crate::maze_image::paint_box::Well;
use crate::maze_image::pixels::{colour_at, fill};
use crate::sim::Rgb;

const WALL: Rgb = [20, 18, 38];
const START: Rgb = [255, 0, 255];
const FINISH: Rgb = [0, 215, 235];
const ROUTE: Rgb = [240, 70, 40];
const SECRET: Rgb = [255, 190, 0];
const REACHED: Rgb = [130, 225, 130];
const SHUT: Rgb = [150, 150, 170];
const PAPER: Rgb = [255; 3];

/// What the colours of a preview mean.
pub const LEGEND: [(&str, Rgb); 7] = [
    ("Wall", WALL),
    ("Start", START),
    ("Finish", FINISH),
    ("Route", ROUTE),
    ("Secret passage", SECRET),
    ("Reached", REACHED),
    ("Out of reach", SHUT),
];

impl Reading {
    /// The picture, faded, under its walls, markers and route, or else the area that the start reaches.
    /// It keeps the picture's shape and just fits the box; no wall vanishes when it shrinks.
    pub fn preview(&self, max_width: u32, max_height: u32) -> RgbImage {
        let zoom = (max_width as f32 / self.width as f32).min(max_height as f32 / self.height as f32);
        let [width, height] = [self.width, self.height].map(|side| ((side as f32 * zoom).round() as u32).max(1));
        // Where corridors would vanish instead, shades of grey say more than solid wall.
        let by = if self.corridor * zoom >= 3.0 { (1.0 / zoom).ceil() as i32 } else { 1 };
        let [walls, secrets, finishes] =
            [&self.walls, &self.secrets, &self.finish_areas].map(|all| all.downsampled(by));
        let ink = if self.corridor * zoom >= 1.0 { WALL } else { mix(WALL, PAPER, 2) };
        let source =
            |at: u32, side: u32, of: u32| ((2 * u64::from(at) + 1) * u64::from(of) / u64::from(2 * side)) as i32;

        let mut preview = RgbImage::from_fn(width, height, |x, y| {
            let at = [source(x, width, self.width), source(y, height, self.height)];
            let shown = [source(x, width, self.picture.width()), source(y, height, self.picture.height())];
            let cell = at.map(|along| along / by);
            let faded = mix(PAPER, colour_at(&self.picture, shown), 1);
            image::Rgb(if walls.get(cell) {
                ink
            } else if finishes.get(cell) {
                FINISH
            } else if secrets.get(cell) {
                SECRET
            } else if let Some((well, _)) = self.painting.areas.iter().find(|(_, area)| area.get(at)) {
                well.usual_colour()
            } else if self.start.is_some() && !self.reach.get(at) {
                mix(faded, SHUT, 2)
            } else if self.start.is_some() && self.course.is_err() {
                mix(faded, REACHED, 3)
            } else {
                faded
            })
        });

        let corridor = self.corridor * zoom;
        let place = |point: GridPoint| point.map(|along| ((along as f32 + 0.5) * zoom) as i32);
        let mut line = Bitmap::new(width as i32, height as i32);
        for [from, to] in self.route_moves() {
            line.paint_line(place(from), place(to), (corridor / 8.0).min(2.0) as i32);
        }
        fill(&mut preview, &line, ROUTE);
        let radius = (corridor * 0.3).clamp(4.0, 9.0) as i32;
        for (markers, colour) in [(&self.finishes[..], FINISH), (self.start.as_slice(), START)] {
            for (radius, colour) in [(radius + 2, WALL), (radius + 1, PAPER), (radius, colour)] {
                let mut discs = line.blank();
                for &marker in markers.iter() {
                    discs.paint_disc(place(marker), radius, true);
                }
                fill(&mut preview, &discs, colour);
            }
        }
        preview
    }

    /// The size of the file's picture, white for wall.
    pub fn wall_mask(&self) -> GrayImage {
        let [width, height] = self.frame.source_size;
        let mut mask = GrayImage::new(width, height);
        let unframed = (!self.frame.is_whole()).then(|| self.frame.inverse().bitmap(&self.walls));
        for [x, y] in unframed.as_ref().unwrap_or(&self.walls).points() {
            mask.put_pixel(x as u32, y as u32, Luma([255]));
        }
        mask
    }
}

/// A picture of a course whose own picture is not to be had, one pixel a cell.
pub fn plain_picture(course: &Course) -> RgbImage {
    let walls = course.walls();
    let [x, y] = course.geometry.start;
    let mut picture = RgbImage::from_pixel(walls.width() as u32, walls.height() as u32, image::Rgb([232, 226, 208]));
    for ([x, y], tile) in course.terrain.painted() {
        let well = match tile {
            Tile::Floor => continue,
            Tile::Mud => Well::Mud,
            Tile::Ice => Well::Ice,
            Tile::Boost => Well::Boost,
            Tile::Hazard => Well::Hazard,
            Tile::Pickup => Well::Pickup,
            Tile::Pad(pad) => Well::Teleport(pad / 2),
            Tile::Key(key) => Well::Key(key),
            Tile::Door(key) => Well::Door(key),
            Tile::Checkpoint(nth) => Well::Checkpoint(nth),
        };
        picture.put_pixel(x as u32, y as u32, image::Rgb(well.usual_colour()));
    }
    let mut start = walls.blank();
    start.paint_disc([x, y], course.geometry.corridor.floor() / 4, true);
    for (area, colour) in [(&start, START), (course.finishes(), FINISH), (walls, WALL), (&course.secrets, WALL)] {
        fill(&mut picture, area, colour);
    }
    picture
}

/// Paints the finishes that were assumed or placed by hand, so that players can see where to go.
pub fn reveal_finishes(picture: &mut RgbImage, course: &Course) {
    let scale = course.pixels_per_cell();
    let whole = course.picture_size();
    let shown = [picture.width(), picture.height()];
    let pixels = |cell: GridPoint, axis: usize| {
        let edge = |cell: i32| u64::from(cell as u32 * scale) * u64::from(shown[axis]) / u64::from(whole[axis]);
        edge(cell[axis]) as u32..(edge(cell[axis] + 1) as u32).min(shown[axis])
    };
    let under = |cell: GridPoint| pixels(cell, 1).flat_map(move |y| pixels(cell, 0).map(move |x| (x, y)));
    for finish in course.finishes().clone().blobs(Connectivity::Eight) {
        let is_cyan = |[r, g, b]: Rgb| g.min(b).saturating_sub(r) >= 90;
        if !finish.points().flat_map(under).any(|at| is_cyan(picture[at].0)) {
            for at in finish.points().flat_map(under) {
                picture[at].0 = [0, 255, 255];
            }
        }
    }
}

fn mix(base: Rgb, tint: Rgb, quarters: u16) -> Rgb {
    [0, 1, 2]
        .map(|channel| ((u16::from(base[channel]) * (4 - quarters) + u16::from(tint[channel]) * quarters) / 4) as u8)
}
