//! Asking questions of every pixel of a picture, and making it smaller.

use image::RgbImage;

use super::bitmap::{Bitmap, GridPoint};
use super::plane::Histogram;
use crate::sim::Rgb;

pub fn row(picture: &RgbImage, y: usize) -> &[Rgb] {
    let width = picture.width() as usize;
    &picture.as_raw().as_chunks().0[y * width..][..width]
}

pub fn colour_at(picture: &RgbImage, [x, y]: GridPoint) -> Rgb {
    row(picture, y as usize)[x as usize]
}

/// The pixels of which `test` holds.
pub fn select(picture: &RgbImage, test: impl Fn(Rgb) -> bool) -> Bitmap {
    Bitmap::from_rows(picture.width() as i32, picture.height() as i32, |y, flags| {
        for (flag, &colour) in flags.iter_mut().zip(row(picture, y)) {
            *flag = test(colour).into();
        }
    })
}

/// Those of `among` of which `test` holds; quicker than [`select`] if they are few.
pub(crate) fn select_among(picture: &RgbImage, among: &Bitmap, test: impl Fn(Rgb) -> bool) -> Bitmap {
    let mut chosen = among.blank();
    for point in among.points().filter(|&point| test(colour_at(picture, point))) {
        chosen.set(point);
    }
    chosen
}

/// The brightest channel.
#[inline]
pub fn value([r, g, b]: Rgb) -> u8 {
    r.max(g).max(b)
}

#[inline]
pub(crate) fn chroma([r, g, b]: Rgb) -> u8 {
    value([r, g, b]) - r.min(g).min(b)
}

#[inline]
pub(crate) fn luma([r, g, b]: Rgb) -> u8 {
    ((77 * u16::from(r) + 150 * u16::from(g) + 29 * u16::from(b)) >> 8) as u8
}

/// Smaller by a whole factor, each pixel the mean of its square.
pub(crate) fn downsampled(picture: RgbImage, by: u32) -> RgbImage {
    if by <= 1 { picture } else { reduced(&picture, by) }
}

/// As [`downsampled`], of a picture that is still needed.
pub(crate) fn reduced(picture: &RgbImage, by: u32) -> RgbImage {
    let mut reduced = RgbImage::new(picture.width().div_ceil(by), picture.height().div_ceil(by));
    let by = by as usize;
    let line = picture.width() as usize * 3;
    let mut sums = vec![0u32; line];
    for (band, small_row) in picture.chunks(line * by).zip(reduced.rows_mut()) {
        sums.fill(0);
        for row in band.chunks_exact(line) {
            for (sum, &channel) in sums.iter_mut().zip(row) {
                *sum += u32::from(channel);
            }
        }
        for (square, pixel) in sums.as_chunks::<3>().0.chunks(by).zip(small_row) {
            let count = (square.len() * (band.len() / line)) as u32;
            pixel.0 = [0, 1, 2].map(|channel| (square.iter().map(|sum| sum[channel]).sum::<u32>() / count) as u8);
        }
    }
    reduced
}

/// The largest difference in any channel.
#[inline]
pub fn colour_distance(a: Rgb, b: Rgb) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// The median of each channel.
pub fn median_colour(colours: &[Rgb]) -> Rgb {
    [0, 1, 2].map(|channel| Histogram::of(colours.iter().map(|colour| colour[channel])).quantile(0.5))
}

/// The usual distance from one line to the next along the picture's busier rows, in pixels.
pub fn line_pitch(picture: &RgbImage) -> u32 {
    const SWING: u8 = 64;
    let swings = |y: usize| {
        let mut count = 0;
        let mut is_rising = true;
        let mut extreme = 0;
        for level in row(picture, y).iter().copied().map(luma) {
            if (level > extreme) == is_rising {
                extreme = level;
            } else if level.abs_diff(extreme) >= SWING {
                is_rising = !is_rising;
                extreme = level;
                count += 1;
            }
        }
        count
    };
    let height = picture.height() as usize;
    let mut counts: Vec<u32> = (0..height).step_by((height / 48) | 1).map(swings).collect();
    counts.sort_unstable();
    2 * picture.width() / counts[counts.len() * 3 / 4].max(1)
}

/// The median colour at some points.
pub fn usual_colour(picture: &RgbImage, points: &[GridPoint]) -> Rgb {
    median_colour(&Vec::from_iter(points.iter().map(|&point| colour_at(picture, point))))
}

/// Paints an area of a picture in one colour.
pub fn fill(picture: &mut RgbImage, area: &Bitmap, colour: Rgb) {
    for [x, y] in area.points() {
        picture.put_pixel(x as u32, y as u32, image::Rgb(colour));
    }
}
