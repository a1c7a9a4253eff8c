//! Which pixels are wall. Where exact colours have survived saving only black is, as in 1998; otherwise
//! whatever is dark against the paper around it.

use image::RgbImage;

use super::bitmap::Bitmap;
use super::blob::Connectivity;
use super::pixels::{chroma, luma, row, select, select_among, value};
use crate::sim::Rgb;

/// The walls that were found in a picture.
pub struct WallScan {
    pub walls: Bitmap,
    /// Floor that passes for wall.
    pub secrets: Bitmap,
    /// Whether exact colours survived saving, so that only black is wall.
    pub exact: bool,
    pub compression: Compression,
}

/// The lossy compression that a picture has been through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compression {
    Lossless,
    /// A JPEG that was saved again in another format, perhaps with markers painted on it.
    Resaved,
    /// A JPEG, or a WebP of the lossy kind.
    Lossy,
}

/// Brighter than this, a passage is no secret.
const SECRET_VALUE: u8 = 24;
const SMALLEST_WALL: i64 = 5;

/// Finds the walls of a picture.
pub fn find(picture: &RgbImage, is_lossy: bool) -> WallScan {
    if is_lossy {
        return dark(picture, Compression::Lossy);
    }
    let black = select(picture, |colour| colour == [0; 3]);
    let dim = select(picture, |colour| value(colour) < 112);
    let blacks = black.count();
    let share_of_black = |part: u64| part as f64 / blacks.max(1) as f64;

    let flat = flat(picture);
    let fringe = black.dilated(1).without(&black).without(&flat);
    let touching = |max: u8| {
        let blended = select_among(picture, &fringe, |colour| value(colour) <= max);
        share_of_black(blended.dilated(1).and(&black).count())
    };
    // A JPEG that was saved again losslessly keeps its speckle of near-black.
    let grainy = touching(12) >= 0.05;
    let is_crisp = || share_of_black(flat.clone().and(&black).count()) >= 0.9 || touching(191) < 0.5;
    if blacks == 0 || blacks * 4 < dim.count() || grainy || !is_crisp() {
        return dark(picture, if grainy { Compression::Resaved } else { Compression::Lossless });
    }
    let secrets = select_among(picture, &dim.without(&black).and(&flat), |colour| value(colour) <= SECRET_VALUE);
    WallScan { walls: black, secrets, exact: true, compression: Compression::Lossless }
}

/// The pixels that are part of a 2x2 block of one colour.
fn flat(picture: &RgbImage) -> Bitmap {
    let (width, height) = (picture.width() as i32, picture.height() as i32);
    let same_as = |[right, down]: [usize; 2]| {
        Bitmap::from_rows(width, height, |y, flags| {
            flags.fill(0);
            if y + down < height as usize {
                let pairs = row(picture, y).iter().zip(&row(picture, y + down)[right..]);
                for (flag, (a, b)) in flags.iter_mut().zip(pairs) {
                    *flag = (a == b).into();
                }
            }
        })
    };
    let across = same_as([1, 0]);
    blocks(across.shifted([0, -1]).and(&across).and(&same_as([0, 1])))
}

/// The 2x2 blocks that have these top left corners.
fn blocks(corners: Bitmap) -> Bitmap {
    let tops = corners.shifted([1, 0]).or(&corners);
    tops.shifted([0, 1]).or(&tops)
}

/// Takes all that is dark against its paper for wall.
fn dark(picture: &RgbImage, compression: Compression) -> WallScan {
    let walls =
        against_paper(picture, |colour, [any, grey]| value(colour) < if chroma(colour) < 24 { grey } else { any });
    let mut walls = without_rims(picture, walls, compression);
    if walls.count() * 500 < area(picture) {
        walls = coloured(picture).unwrap_or(walls);
    }
    for speck in walls.clone().blobs(Connectivity::Eight).filter(|blob| blob.area() < SMALLEST_WALL) {
        speck.paint(&mut walls, false);
    }
    WallScan { secrets: walls.blank(), walls, exact: false, compression }
}

/// The pixels that pass a test, which is told how dark any colour, and a grey, must be to be ink there.
fn against_paper(picture: &RgbImage, is_ink: impl Fn(Rgb, [u8; 2]) -> bool) -> Bitmap {
    let (block, papers) = paper(picture);
    Bitmap::from_rows(picture.width() as i32, picture.height() as i32, |y, flags| {
        let blocks = flags.chunks_mut(block).zip(row(picture, y).chunks(block));
        for ((flags, colours), &paper) in blocks.zip(&papers[y / block]) {
            let limits = [44, 58].map(|percent| (u32::from(paper) * percent / 100) as u8);
            for (flag, &colour) in flags.iter_mut().zip(colours) {
                *flag = is_ink(colour, limits).into();
            }
        }
    })
}

/// The side of a block, and for each block the brightest value near it, so that a shadow is no wall.
fn paper(picture: &RgbImage) -> (usize, Vec<Vec<u8>>) {
    const REACH: usize = 2;
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let block = (width.min(height) / 8 / (2 * REACH + 1)).max(16);
    let mut brightest = vec![vec![128; width.div_ceil(block)]; height.div_ceil(block)];
    for (y, line) in picture.chunks_exact(width * 3).enumerate() {
        for (max, channels) in brightest[y / block].iter_mut().zip(line.chunks(block * 3)) {
            *max = channels.iter().copied().fold(*max, u8::max);
        }
    }
    let near = |at: usize, count: usize| at.saturating_sub(REACH)..(at + REACH + 1).min(count);
    let around = |x: usize, y: usize| {
        let rows = &brightest[near(y, brightest.len())];
        rows.iter().flat_map(|row| &row[near(x, row.len())]).fold(0, |max, &value| max.max(value))
    };
    (block, (0..brightest.len()).map(|y| (0..brightest[y].len()).map(|x| around(x, y)).collect()).collect())
}

/// The rim of a deep colour such as navy blends with the colour beside it, in a JPEG or under a soft
/// brush, and the blend can be dark enough to pass for wall.
fn without_rims(picture: &RgbImage, walls: Bitmap, compression: Compression) -> Bitmap {
    let deep = select(picture, |colour| (chroma(colour) >= 80) & (luma(colour) < 96)).eroded(1).dilated(3);
    let is_tinted = |colour: Rgb| value(colour) >= 56 && (compression != Compression::Lossless || chroma(colour) >= 48);
    let tinted = select_among(picture, &deep.clone().and(&walls), is_tinted);
    let walls = walls.without(&tinted);
    if compression == Compression::Lossless {
        return walls;
    }
    // JPEG keeps brightness more finely than hue, so a rim that lost its hue is one pixel thin and
    // still as bright as its colour, where a true wall is darker.
    let across = walls.shifted([-1, 0]).and(&walls);
    let thin = deep.and(&walls).without(&blocks(across.shifted([0, -1]).and(&across)));
    walls.without(&select_among(picture, &thin, |colour| luma(colour) >= 9 && chroma(colour) >= 24))
}

/// Walls in coloured ink, for a picture that has next to nothing dark.
fn coloured(picture: &RgbImage) -> Option<Bitmap> {
    let is_magenta = |[r, g, b]: Rgb| r.min(b).saturating_sub(g) >= 48;
    let walls = against_paper(picture, |colour, [_, grey]| luma(colour) < grey && !is_magenta(colour));
    // Lines, not patches: little of them is left when their edges are shaved.
    let shaved = walls.eroded(walls.width().max(walls.height()) / 80 + 1);
    (walls.count() * 50 > area(picture) && shaved.count() * 10 < walls.count()).then_some(walls)
}

fn area(picture: &RgbImage) -> u64 {
    u64::from(picture.width()) * u64::from(picture.height())
}
