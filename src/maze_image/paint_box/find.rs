//! Finding a paint box in a picture, reading its wells and cutting it off.

use std::ops::Range;

use image::RgbImage;

use super::{
    CELL, COLUMNS, Damage, MARGIN, PAPER, PaintBox, RIBBON, RIBBON_HEIGHT, WELL_SIZE, WELLS, Well, height, well_middle,
};
use crate::maze_image::pixels::{colour_at, colour_distance, median_colour, row};
use crate::sim::Rgb;

/// So many blocks in the right order are a ribbon, or what is left of one.
const MIN_BLOCKS: usize = 7;
/// How far a JPEG may take a colour: in a ribbon's small blocks, and in a well.
const RIBBON_TOLERANCE: u8 = 56;
const WELL_TOLERANCE: u8 = 30;
/// Wells that are this close in colour cannot be told apart, unless colours are exact.
const ALIKE: u8 = 12;

/// The blocks of a ribbon that one row crosses.
#[derive(Clone)]
struct Chain {
    xs: Range<i32>,
    blocks: usize,
}

/// A ribbon: its rows, and the longest chain in them.
struct Ribbon {
    ys: Range<i32>,
    chain: Chain,
}

/// Where a box is in its picture.
struct Placement {
    left: f32,
    top: f32,
    scale: [f32; 2],
    columns: i32,
}

/// Takes the paint box off a picture, if it has one.
pub fn cut_off(picture: &mut RgbImage) -> Option<PaintBox> {
    let ribbons = ribbons(picture);
    let first = ribbons.first()?;
    let placement = match &ribbons[..] {
        [.., upper, lower] => Placement::between(upper, lower, picture.height()),
        _ => None,
    };
    let read = placement.as_ref().ok_or(Damage::Frame).and_then(|placement| placement.read(picture));
    let is_smudged = ribbons.iter().any(|ribbon| ribbon.chain.blocks != first.chain.blocks);
    let paint_box = read.map_or_else(PaintBox::damaged, |paint_box| PaintBox { is_smudged, ..paint_box });

    let top = placement.map_or(first.ys.start - first.ys.len() as i32, |placement| placement.top.round() as i32);
    if top > 0 {
        let (width, mut pixels) = (picture.width(), std::mem::take(picture).into_raw());
        pixels.truncate(width as usize * top as usize * 3);
        *picture = RgbImage::from_raw(width, top as u32, pixels).expect("whole rows are left");
    }
    Some(paint_box)
}

impl PaintBox {
    fn damaged(damage: Damage) -> Self {
        let colours = WELLS.into_iter().filter(|&(_, colour)| colour != PAPER).collect();
        Self { colours, laps: 1, is_exact: false, is_smudged: false, damage: Some(damage) }
    }
}

/// From the top down.
fn ribbons(picture: &RgbImage) -> Vec<Ribbon> {
    let chain_at = |y: i32| longest_chain(row(picture, y as usize));
    let mut ribbons: Vec<Ribbon> = Vec::new();
    // Most pictures have none, and a look at some rows shows that.
    if !(0..picture.height() as i32).step_by(3).any(|y| chain_at(y).is_some()) {
        return ribbons;
    }
    for y in 0..picture.height() as i32 {
        let Some(chain) = chain_at(y) else { continue };
        match ribbons.last_mut() {
            Some(ribbon) if y - ribbon.ys.end < RIBBON_HEIGHT => {
                ribbon.ys.end = y + 1;
                if (chain.blocks, chain.xs.len()) > (ribbon.chain.blocks, ribbon.chain.xs.len()) {
                    ribbon.chain = chain;
                }
            }
            _ => ribbons.push(Ribbon { ys: y..y + 1, chain }),
        }
    }
    ribbons
}

/// The longest row of like-sized blocks in the ribbon's order of colours.
fn longest_chain(pixels: &[Rgb]) -> Option<Chain> {
    let is_near = |a: Rgb, b: Rgb| colour_distance(a, b) <= RIBBON_TOLERANCE;
    if !RIBBON.iter().rev().all(|&wanted| pixels.iter().step_by(3).any(|&colour| is_near(colour, wanted))) {
        return None;
    }
    let kinds = Vec::from_iter(pixels.iter().map(|&colour| RIBBON.iter().position(|&own| is_near(colour, own))));
    let mut best = Chain { xs: 0..0, blocks: 0 };
    let mut chain = best.clone();
    let (mut end, mut expected, mut last_length) = (0, 0, 0);
    for run in kinds.chunk_by(|a, b| a == b) {
        let (start, length) = (end, run.len() as i32);
        end += length;
        let Some(kind) = run[0].filter(|_| length >= 3) else { continue };
        let is_like_last = length < 2 * last_length && last_length < 2 * length;
        if kind == expected && is_like_last && start - chain.xs.end <= length / 2 + 2 {
            chain = Chain { xs: chain.xs.start..end, blocks: chain.blocks + 1 };
        } else {
            chain = Chain { xs: start..end, blocks: 1 };
        }
        expected = (kind + 1) % RIBBON.len();
        last_length = length;
        if chain.blocks > best.blocks {
            best = chain.clone();
        }
    }
    (best.blocks >= MIN_BLOCKS).then_some(best)
}

impl Placement {
    /// `None` unless one ribbon is whole, and the other is as far from it as it should be.
    fn between(upper: &Ribbon, lower: &Ribbon, picture_height: u32) -> Option<Self> {
        let Chain { xs, blocks } = [&upper.chain, &lower.chain].into_iter().max_by_key(|chain| chain.blocks)?;
        let columns = COLUMNS.into_iter().find(|&columns| columns as usize * RIBBON.len() == *blocks)?;
        let middle = |ribbon: &Ribbon| (ribbon.ys.start + ribbon.ys.end) as f32 / 2.0;
        let across = xs.len() as f32 / (columns * CELL[0]) as f32;
        let down = (middle(lower) - middle(upper)) / (height(columns) - MARGIN - RIBBON_HEIGHT) as f32;
        let measured = middle(upper) - (MARGIN + RIBBON_HEIGHT / 2) as f32 * down;
        // A box that has not been resized is cut off to the pixel, however blurred its ribbons are.
        let unresized = picture_height as f32 - height(columns) as f32 * down.round();
        let top = if (measured - unresized).abs() <= 2.0 { unresized } else { measured };
        ((down / across - 1.0).abs() < 0.07).then_some(Self {
            left: xs.start as f32,
            top,
            scale: [across, down],
            columns,
        })
    }

    fn read(&self, picture: &RgbImage) -> Result<PaintBox, Damage> {
        let (mut colours, mut laps, mut flat_wells) = (Vec::new(), 1, 0);
        for (index, (well, usual)) in WELLS.into_iter().enumerate() {
            let colour = median_colour(&self.samples(picture, index, [2, 2]));
            let inside = self.samples(picture, index, WELL_SIZE.map(|side| side / 2 - 5));
            if let Well::Laps(count) = well {
                // A tick or a cross will do.
                let marks = inside.iter().filter(|&&sample| colour_distance(sample, PAPER) > WELL_TOLERANCE);
                laps = if marks.count() * 12 > inside.len() { count } else { laps };
                continue;
            }
            // A dab in the middle of the usual colour is as good as a fill.
            let fits =
                |sample: &&Rgb| [colour, usual].iter().any(|&own| colour_distance(**sample, own) <= WELL_TOLERANCE);
            if inside.iter().filter(fits).count() * 100 < inside.len() * 85 {
                return Err(Damage::Mixed(well));
            }
            flat_wells += usize::from(inside.iter().all(|&sample| sample == colour));
            if colour_distance(colour, PAPER) > ALIKE {
                colours.push((well, colour));
            }
        }
        let is_exact = flat_wells * 3 >= WELLS.len() * 2;
        for (index, &(well, colour)) in colours.iter().enumerate() {
            let is_alike = |other: Rgb| colour_distance(colour, other) <= if is_exact { 0 } else { ALIKE };
            if let Some(&(earlier, _)) = colours[..index].iter().find(|&&(_, other)| is_alike(other)) {
                return Err(Damage::Alike(earlier, well));
            }
        }
        Ok(PaintBox { colours, laps, is_exact, is_smudged: false, damage: None })
    }

    /// The colours within `reach` of a well's middle.
    fn samples(&self, picture: &RgbImage, index: usize, reach: [i32; 2]) -> Vec<Rgb> {
        let [x, y] = well_middle(index, self.columns);
        let at = |x: i32, y: i32| {
            let x = ((self.left + x as f32 * self.scale[0]) as i32).clamp(0, picture.width() as i32 - 1);
            let y = ((self.top + y as f32 * self.scale[1]) as i32).clamp(0, picture.height() as i32 - 1);
            colour_at(picture, [x, y])
        };
        (y - reach[1]..=y + reach[1]).flat_map(|y| (x - reach[0]..=x + reach[0]).map(move |x| at(x, y))).collect()
    }
}
