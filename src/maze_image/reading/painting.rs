//! Reading a picture by its paint box: where each meaning is painted.

use image::RgbImage;

use super::spots::{Likeness, Paint, Spots};
use crate::maze_image::bitmap::{Bitmap, GridPoint, Run};
use crate::maze_image::blob::{Blob, Connectivity};
use crate::maze_image::paint_box::{Damage, PaintBox, Well};
use crate::maze_image::pixels::{colour_at, colour_distance, fill, median_colour, row, select_among, value};
use crate::maze_image::walls::{self, Compression, WallScan};
use crate::sim::Rgb;

/// Where colours are not exact: how far from a well's colour the core of a patch may be, and its edge.
const CORE_TOLERANCE: u8 = 36;
const EDGE_TOLERANCE: u8 = 80;
/// A JPEG keeps the colour of a patch of this many pixels to within the second number.
const LARGE_PATCH: (i64, u8) = (500, 14);
/// A well that is darker than this stands for black.
const BLACK_VALUE: u8 = 24;

/// The terrain of a picture, in its pixels. The default is that of a picture with no paint box.
#[derive(Default)]
pub struct Painting {
    pub has_box: bool,
    /// The pixels of each terrain that is painted.
    pub areas: Vec<(Well, Bitmap)>,
    pub laps: u8,
    pub damage: Option<Damage>,
}

/// Finds all that a paint box gives a meaning: the walls, the ends and the terrain.
pub(super) fn read(picture: &RgbImage, is_lossy: bool, paint_box: &PaintBox) -> (WallScan, Paint, Painting) {
    let is_exact = paint_box.is_exact && !is_lossy;
    let mut areas = matching(picture, &paint_box.colours, if is_exact { 0 } else { CORE_TOLERANCE });
    for ((well, area), &(_, colour)) in areas.iter_mut().zip(&paint_box.colours) {
        if let Some(area) = area.as_mut().filter(|_| *well != Well::Wall) {
            *area = if is_exact { without_specks(area, *well) } else { without_smears(picture, area, colour) };
        }
    }
    let mut areas: Vec<(Well, Bitmap)> =
        areas.into_iter().filter_map(|(well, area)| Some((well, area.filter(|area| !area.is_empty())?))).collect();
    let mut take = |wanted: Well| Some(areas.remove(areas.iter().position(|(well, _)| *well == wanted)?).1);
    let [wall, start, finish] = [Well::Wall, Well::Start, Well::Finish].map(&mut take);

    let blank = Bitmap::new(picture.width() as i32, picture.height() as i32);
    let meant = areas.iter().map(|(_, area)| area).chain(&start).chain(&finish).fold(blank.clone(), Bitmap::or);
    let are_walls_black =
        paint_box.colours.iter().any(|&(well, colour)| well == Well::Wall && value(colour) < BLACK_VALUE);
    let scan = if are_walls_black {
        black_walls(picture, &meant, is_lossy, is_exact)
    } else {
        let compression = if is_exact { Compression::Lossless } else { Compression::Lossy };
        WallScan { walls: wall.unwrap_or_else(|| blank.clone()), secrets: blank, exact: is_exact, compression }
    };
    let spots = |area: Option<Bitmap>| Spots::of(area, Likeness::Exact);
    let paint = Paint { starts: spots(start), finishes: spots(finish) };
    (scan, paint, Painting { has_box: true, areas, laps: paint_box.laps, damage: paint_box.damage })
}

/// For each well, the pixels that are nearest to its colour and within `tolerance` of it.
fn matching(picture: &RgbImage, colours: &[(Well, Rgb)], tolerance: u8) -> Vec<(Well, Option<Bitmap>)> {
    let mut areas: Vec<(Well, Option<Bitmap>)> = colours.iter().map(|&(well, _)| (well, None)).collect();
    let blank = || Bitmap::new(picture.width() as i32, picture.height() as i32);
    for y in 0..picture.height() as i32 {
        let mut x = 0;
        for run in row(picture, y as usize).chunk_by(|a, b| a == b) {
            let xs = x..x + run.len() as i32;
            x = xs.end;
            let nearest = colours.iter().map(|&(_, colour)| colour_distance(colour, run[0])).zip(0..).min();
            if let Some((_, index)) = nearest.filter(|&(distance, _)| distance <= tolerance) {
                let (_, area): &mut (Well, Option<Bitmap>) = &mut areas[index];
                area.get_or_insert_with(blank).paint(&Run { y, xs }, true);
            }
        }
    }
    areas
}

/// Drops the stray pixels that a soft brush or a photograph has of any colour. In a tiny picture one pixel is meant.
fn without_specks(area: &Bitmap, well: Well) -> Bitmap {
    let mut area = area.clone();
    if well.is_terrain() && area.width().max(area.height()) >= 300 {
        for speck in area.clone().blobs(Connectivity::Eight).filter(|blob| blob.area() < 4) {
            speck.paint(&mut area, false);
        }
    }
    area
}

/// Keeps the patches that are really of this colour, and not the blends at the edges of others, with their own edges.
fn without_smears(picture: &RgbImage, area: &Bitmap, colour: Rgb) -> Bitmap {
    let is_meant = |core: &Blob| {
        let usual = median_colour(&Vec::from_iter(core.points().map(|point| colour_at(picture, point))));
        core.area() >= 4 && (core.area() < LARGE_PATCH.0 || colour_distance(usual, colour) <= LARGE_PATCH.1)
    };
    let cores = Vec::from_iter(area.eroded(1).blobs(Connectivity::Eight).filter(is_meant));
    let patches = area.only(&cores).dilated(1);
    select_among(picture, &patches.dilated(2), |own| colour_distance(own, colour) <= EDGE_TOLERANCE).or(&patches)
}

/// Finds black walls by the usual rules, except that nothing with another meaning is taken for one.
fn black_walls(picture: &RgbImage, meant: &Bitmap, is_lossy: bool, is_exact: bool) -> WallScan {
    let mut bare = picture.clone();
    let rims = select_among(picture, &meant.dilated(if is_exact { 0 } else { 2 }), |colour| value(colour) > 70);
    fill(&mut bare, &rims.or(meant), [255; 3]);
    walls::find(&bare, is_lossy)
}

impl Painting {
    pub fn area(&self, wanted: Well) -> Option<&Bitmap> {
        self.areas.iter().find(|(well, _)| *well == wanted).map(|(_, area)| area)
    }

    /// The patches of one teleporter's colour. Crumbs beside the largest do not count.
    pub fn pads(&self, pair: u8) -> Vec<Blob> {
        let Some(area) = self.area(Well::Teleport(pair)) else { return Vec::new() };
        let mut pads = Vec::from_iter(area.clone().blobs(Connectivity::Eight));
        pads.sort_by_cached_key(|pad| -pad.area());
        let least = pads.get(1).map_or(0, |second| second.area() / 8);
        pads.retain(|pad| pad.area() >= least);
        pads
    }

    /// The two pads of each teleporter that has just two, with the teleporter's number.
    pub fn pairs(&self) -> impl Iterator<Item = (u8, [Blob; 2])> {
        (0..3).filter_map(|pair| Some((pair, self.pads(pair).try_into().ok()?)))
    }

    /// The middles of the two pads of each teleporter.
    pub fn links(&self) -> Vec<[GridPoint; 2]> {
        self.pairs().map(|(_, pads)| pads.map(|pad| pad.centre())).collect()
    }

    /// The checkpoints that are painted, in order.
    pub fn checkpoints(&self) -> impl Iterator<Item = (Well, &Bitmap)> {
        self.areas.iter().filter(|(well, _)| matches!(well, Well::Checkpoint(_))).map(|(well, area)| (*well, area))
    }
}

/// All of a floor that can be reached from `start`, by walking and through teleporters.
pub fn flood(floor: &Bitmap, start: GridPoint, links: &[[GridPoint; 2]]) -> Bitmap {
    let mut reach = floor.flood_fill(start);
    let both_ways = || links.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
    while let Some([_, exit]) = both_ways().find(|&[from, to]| reach.get(from) && !reach.get(to) && floor.get(to)) {
        reach = reach.or(&floor.flood_fill(exit));
    }
    reach
}
