//! Random mazes, painted as ordinary pictures.

mod cells;
mod tiling;

use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};
use image::codecs::bmp::BmpEncoder;
use image::codecs::gif::GifEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ImageFormat, RgbImage};
use serde::{Deserialize, Serialize};

use self::cells::Cells;
use self::tiling::Tiling;
use crate::maze_image::blob::distance_squared;
use crate::maze_image::paint_box::{WellPlace, with_paint_box};
use crate::sim::{Rgb, Rng};

/// The look of a generated maze, and the shape of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    Garden,
    Honeycomb,
    Rings,
    Waves,
    Crystal,
}

/// The size of a generated maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub pixels: [u32; 2],
    /// From the middle of one corridor to the next, in pixels. A small picture gets less.
    pub pitch: u32,
}

impl Size {
    pub const SIDES: RangeInclusive<u32> = 48..=4096;
    const PITCHES: RangeInclusive<u32> = 12..=200;
    /// For a menu. In a small window the last may need cameras.
    pub const ALL: [(&str, Self); 4] = [
        ("Small", Self { pixels: [640, 448], pitch: 54 }),
        ("Medium", Self { pixels: [640, 448], pitch: 39 }),
        ("Large", Self { pixels: [640, 448], pitch: 27 }),
        ("Huge", Self { pixels: [1600, 1120], pitch: 38 }),
    ];
}

impl Style {
    pub const ALL: [Self; 5] = [Self::Garden, Self::Honeycomb, Self::Rings, Self::Waves, Self::Crystal];

    pub fn title(self) -> &'static str {
        ["Garden", "Honeycomb", "Rings", "Waves", "Crystal"][self as usize]
    }

    /// The floor at the start and at the finish, and the surround. None may pass for a marker or, in a
    /// JPG, for a wall.
    fn colours(self) -> [Rgb; 3] {
        match self {
            Self::Garden => [[140, 205, 105], [228, 232, 150], [84, 160, 84]],
            Self::Honeycomb => [[255, 228, 140], [245, 165, 60], [190, 125, 55]],
            Self::Rings => [[250, 222, 180], [236, 145, 125], [120, 115, 185]],
            Self::Waves => [[110, 160, 232], [200, 234, 238], [232, 210, 160]],
            Self::Crystal => [[178, 160, 236], [245, 208, 222], [125, 105, 180]],
        }
    }
}

/// Generates a maze as a picture file. The same style, size and seed give the same maze.
pub fn generate(style: Style, size: Size, seed: u64, format: ImageFormat) -> Result<Vec<u8>> {
    check_sides(size.pixels)?;
    let (min, max) = Size::PITCHES.into_inner();
    ensure!(Size::PITCHES.contains(&size.pitch), "the pitch is {} pixels; it must be {min} to {max}", size.pitch);
    encode(&paint(style, size, seed), format)
}

/// An empty floor with a paint box below it, as a picture file, and where its wells are.
pub fn blank(pixels: [u32; 2], format: ImageFormat) -> Result<(Vec<u8>, Vec<WellPlace>)> {
    check_sides(pixels)?;
    let (picture, wells) = with_paint_box(&RgbImage::from_pixel(pixels[0], pixels[1], image::Rgb([255; 3])))?;
    Ok((encode(&picture, format)?, wells))
}

fn check_sides([width, height]: [u32; 2]) -> Result<()> {
    let (min, max) = Size::SIDES.into_inner();
    let sides_fit = Size::SIDES.contains(&width) && Size::SIDES.contains(&height);
    ensure!(sides_fit, "the size is {width}x{height} pixels; each side must be {min} to {max}");
    Ok(())
}

pub(super) fn encode(picture: &RgbImage, format: ImageFormat) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match format {
        ImageFormat::Jpeg => picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 92))?,
        ImageFormat::Png => picture.write_with_encoder(PngEncoder::new(&mut bytes))?,
        ImageFormat::Bmp => picture.write_with_encoder(BmpEncoder::new(&mut bytes))?,
        ImageFormat::Gif => picture.write_with_encoder(GifEncoder::new(&mut bytes))?,
        _ => bail!("a maze cannot be written as {format:?}"),
    }
    Ok(bytes)
}

/// Uses under 256 colours, so that a GIF keeps them exactly.
fn paint(style: Style, Size { pixels, pitch }: Size, seed: u64) -> RgbImage {
    const SHADES: i64 = 11;
    // Cells of many sides have narrow doors, and need to be larger to play alike.
    let pitch = if matches!(style, Style::Honeycomb | Style::Crystal) { pitch * 6 / 5 } else { pitch };
    let pitch = pitch.min(pixels[0].min(pixels[1]) / 4) as i32;
    let mut rng = Rng::new(seed);
    let mut cells = Cells::new(&Tiling::new(style, pixels, pitch as f32, seed), pixels);
    let [start, finish] = cells.carve(&mut rng).map(|cell| cells.centres[cell]);
    let walls = cells.walls((pitch + 4) / 14);
    let shadow = walls.shifted([pitch / 16; 2]).or(&walls.shifted([pitch / 9; 2]));

    let [near, far, surround] = style.colours();
    let floor = |&centre: &[i32; 2]| {
        let [gone, left] = [start, finish].map(|end| distance_squared(centre, end).isqrt());
        let shade = gone * SHADES / (gone + left).max(1);
        let tone = 100 - 3 * i64::from(rng.below(4));
        let blend = |at: usize| (i64::from(near[at]) * (SHADES - shade) + i64::from(far[at]) * shade) / SHADES;
        [0, 1, 2].map(|at| (blend(at) * tone / 100) as u8)
    };
    let floors: Vec<Rgb> = std::iter::once(surround).chain(cells.centres[1..].iter().map(floor)).collect();
    let mut picture = RgbImage::from_fn(pixels[0], pixels[1], |x, y| {
        let at = [x as i32, y as i32];
        let light = if walls.get(at) { 0 } else { 10 - 2 * u16::from(shadow.get(at)) };
        image::Rgb(floors[cells.at(at)].map(|channel| (u16::from(channel) * light / 10) as u8))
    });

    let floor = walls.inverse();
    let radius = (pitch / 4).max(1);
    for (centre, colour) in [(start, [255, 0, 255]), (finish, [0, 255, 255])] {
        for (radius, colour) in [(radius + pitch / 16, [255; 3]), (radius, colour)] {
            let mut disc = walls.blank();
            disc.paint_disc(centre, radius, true);
            let spot = disc.and(&floor).flood_fill(centre);
            for [x, y] in spot.points() {
                picture.put_pixel(x as u32, y as u32, image::Rgb(colour));
            }
        }
    }
    picture
}
