//! Adding a paint box to a picture.

use std::collections::HashSet;

use anyhow::{Context as _, Result};
use image::RgbImage;

use super::{
    CAPTION_HEIGHT, CELL, COLUMNS, MARGIN, PAPER, RIBBON, RIBBON_HEIGHT, WELL_AT, WELL_SIZE, WELLS, Well, cell_corner,
    height, well_middle,
};
use crate::gfx::{Canvas, Colour, Font, Picture, Rect, Style};
use crate::maze_image::pixels::colour_distance;
use crate::sim::Rgb;

/// The narrowest picture that a box fits under.
pub const MIN_WIDTH: u32 = (CELL[0] * COLUMNS[COLUMNS.len() - 1]) as u32;
/// It is not black, so that filling the wall's well does not spill.
const OUTLINE: Colour = Colour::hex(0x78_7268);
const LETTERS: Style = Style::new(Font::Small, 1, Colour::hex(0x26_2358));
const CAPTION: &str = "PAINT BOX   A well's colour has its meaning. Pick it up, or fill the well with your own. This strip is cut off in play.";

/// Where a well is in a picture that has been given a box.
pub struct WellPlace {
    pub well: Well,
    pub at: [i32; 2],
    pub colour: Rgb,
}

/// The picture with a paint box below it. No terrain gets a colour that the picture has already.
pub fn with_paint_box(picture: &RgbImage) -> Result<(RgbImage, Vec<WellPlace>)> {
    let (width, top) = (picture.width() as i32, picture.height() as i32);
    let scale = (width / (COLUMNS[0] * CELL[0])).max(1);
    let columns = COLUMNS.into_iter().find(|columns| columns * CELL[0] <= width);
    let columns = columns.with_context(|| format!("a paint box needs a width of {MIN_WIDTH} pixels or more"))?;
    let left = (width - columns * CELL[0] * scale) / 2;

    let colours = unused_colours(picture);
    let strip = Picture::filled((width, height(columns) * scale), PAPER.into());
    let area = Rect::new(left, 0, columns * CELL[0] * scale, height(columns) * scale);
    strip.paint(|canvas| canvas.magnified(area, scale, |canvas| draw(canvas, columns, &colours)));
    let pixels = [&picture.as_raw()[..], strip.to_image().as_raw()].concat();
    let boxed = RgbImage::from_raw(width as u32, (top + area.h) as u32, pixels).context("the picture is damaged")?;

    let place = |(index, &(well, _)): (usize, &(Well, Rgb))| {
        let [x, y] = well_middle(index, columns);
        WellPlace { well, at: [left + x * scale, top + y * scale], colour: colours[index] }
    };
    Ok((boxed, WELLS.iter().enumerate().map(place).collect()))
}

/// For each well, its usual colour or the nearest one that is not in the picture.
fn unused_colours(picture: &RgbImage) -> [Rgb; WELLS.len()] {
    const SHIFT: u8 = 7;
    let mut used = HashSet::new();
    for run in picture.as_raw().as_chunks::<3>().0.chunk_by(|a, b| a == b) {
        if WELLS.iter().any(|&(_, usual)| colour_distance(usual, run[0]) <= SHIFT) {
            used.insert(run[0]);
        }
    }
    WELLS.map(|(well, usual)| {
        let shifted = |by: u16| [0, 1, 2].map(|channel| usual[channel] ^ ((by >> (3 * channel)) as u8 & SHIFT));
        (0..512).map(shifted).find(|colour| !well.is_terrain() || !used.contains(colour)).unwrap_or(usual)
    })
}

fn draw(canvas: &mut Canvas, columns: i32, colours: &[Rgb]) {
    let (upper, rest) = canvas.area().split_top(MARGIN).1.split_top(RIBBON_HEIGHT);
    let (rest, lower) = rest.split_bottom(RIBBON_HEIGHT);
    let blocks = columns * RIBBON.len() as i32;
    for ribbon in [upper, lower] {
        for (block, &colour) in RIBBON.iter().cycle().take(blocks as usize).enumerate() {
            canvas.fill(ribbon.cell((blocks, 1), block), colour.into());
        }
    }
    for (index, (&(well, _), &colour)) in WELLS.iter().zip(colours).enumerate() {
        let [x, y] = cell_corner(index, columns);
        let paint = Rect::new(x + WELL_AT[0], y + WELL_AT[1], WELL_SIZE[0], WELL_SIZE[1]);
        canvas.fill(paint.inset(-2, -2), OUTLINE);
        canvas.fill(paint, colour.into());
        let name = well.to_string().replace("checkpoint", "checkpt");
        canvas.text((x + CELL[0] / 2, paint.bottom() + 4), name, LETTERS.centred());
    }
    canvas.excerpt(rest.split_bottom(CAPTION_HEIGHT).1, CAPTION, LETTERS.centred());
}
