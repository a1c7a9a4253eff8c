//! Finding spots of a marker's colour.

use std::collections::HashSet;

use image::RgbImage;

use crate::maze_image::bitmap::Bitmap;
use crate::maze_image::blob::{Blob, Connectivity};
use crate::maze_image::pixels::{colour_at, select, select_among};
use crate::maze_image::walls::Compression;
use crate::sim::Rgb;

/// How closely a spot matches a marker's colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Likeness {
    Exact,
    /// What saving makes of the exact colour.
    Near,
    /// Another colour of the same family.
    Guess,
}

/// The spots of the best likeness that the picture has, leftmost first.
pub(super) struct Spots {
    pub blobs: Vec<Blob>,
    pub likeness: Likeness,
}

const SMALLEST_INEXACT: i64 = 9;
/// More spots than this are a pattern; the largest are kept.
const MAX_SPOTS: usize = 1000;

pub(super) fn magenta(picture: &RgbImage, compression: Compression) -> Spots {
    marker(picture, compression, 64, |[r, g, b]| [r, b, g])
}

pub(super) fn cyan(picture: &RgbImage, compression: Compression) -> Spots {
    marker(picture, compression, 90, |[r, g, b]| [g, b, r])
}

/// `arrange` puts the marker's two full channels first, and its empty one last.
fn marker(picture: &RgbImage, compression: Compression, min_score: u8, arrange: impl Fn(Rgb) -> Rgb) -> Spots {
    let measure = |colour: Rgb| {
        let [a, b, empty] = arrange(colour);
        (a.min(b), a.min(b).saturating_sub(empty), a.abs_diff(b))
    };
    let guess = select(picture, |colour| {
        let (_, score, skew) = measure(colour);
        (score >= min_score) & (u16::from(skew) * 5 <= u16::from(score) * 3)
    });
    let near = select_among(picture, &guess, |colour| {
        let (low, score, skew) = measure(colour);
        score >= 112 && low >= 192 && skew <= score / 4
    });
    if compression != Compression::Jpeg {
        let exact = select_among(picture, &near, |colour| arrange(colour) == [255, 255, 0]);
        if !exact.is_empty() && is_unsmeared(picture, &near, &exact, compression) {
            return Spots { blobs: blobs(exact, 1), likeness: Likeness::Exact };
        }
    }
    match blobs(near, SMALLEST_INEXACT) {
        near if near.is_empty() => {
            // Where red meets blue a JPG has a sliver of purple, far smaller than a spot that was meant.
            let mut blobs = blobs(guess, SMALLEST_INEXACT);
            let largest = blobs.iter().map(Blob::area).max().unwrap_or(0);
            blobs.retain(|blob| blob.area() * 4 >= largest);
            Spots { blobs, likeness: Likeness::Guess }
        }
        near => Spots { blobs: near, likeness: Likeness::Near },
    }
}

/// JPEG scatters exact pixels through a spot, and they outlast saving it again in another format.
/// A painter's exact pixels lie in spots of very few colours, and on a former JPEG only solid ones are trusted.
fn is_unsmeared(picture: &RgbImage, near: &Bitmap, exact: &Bitmap, compression: Compression) -> bool {
    let cores = near.eroded(2);
    let mut colours = HashSet::new();
    let spots = near.clone().blobs(Connectivity::Eight).filter(|spot| spot.points().any(|point| exact.get(point)));
    spots.into_iter().all(|spot| {
        spot.points().filter(|&point| cores.get(point)).all(|point| {
            colours.insert(colour_at(picture, point));
            colours.len() <= 4 && (compression == Compression::Lossless || exact.get(point))
        })
    })
}

fn blobs(pixels: Bitmap, min_area: i64) -> Vec<Blob> {
    let keep_largest = |blobs: &mut Vec<Blob>| {
        blobs.sort_by_cached_key(|blob| (-blob.area(), blob.first()));
        blobs.truncate(MAX_SPOTS);
    };
    let mut blobs = Vec::new();
    for blob in pixels.blobs(Connectivity::Eight).filter(|blob| blob.area() >= min_area) {
        blobs.push(blob);
        if blobs.len() == 2 * MAX_SPOTS {
            keep_largest(&mut blobs);
        }
    }
    keep_largest(&mut blobs);
    blobs.sort_by_cached_key(Blob::first);
    blobs
}

/// The one clear spot in which this channel (0 red, 1 green, 2 blue) stands out, if there is just one.
/// A drawn solution or a coloured wall is too long and thin to count.
pub(super) fn lone(picture: &RgbImage, channel: usize, corridor: f32) -> Option<Blob> {
    let stands_out = |colour: Rgb| {
        let other = colour[(channel + 1) % 3].max(colour[(channel + 2) % 3]);
        (colour[channel].saturating_sub(other) >= 40) & (other / 2 < colour[channel] / 3)
    };
    let mut spots = blobs(select(picture, stands_out), ((corridor * corridor / 30.0) as i64).max(1));
    spots.sort_by_cached_key(|blob| (blob.area(), blob.first()));
    let spot = spots.pop()?;
    let [x, y] = spot.centre();
    let reach = (corridor * 3.0) as i32;
    let is_compact = spot.points().all(|[a, b]| (a - x).abs().max((b - y).abs()) <= reach);
    (is_compact && spots.last().is_none_or(|next| next.area() * 3 <= spot.area())).then_some(spot)
}
