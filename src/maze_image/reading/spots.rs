//! Finding spots of a marker's colour.

use std::collections::HashSet;

use image::RgbImage;

use crate::maze_image::bitmap::Bitmap;
use crate::maze_image::blob::{Blob, Connectivity};
use crate::maze_image::pixels::{chroma, colour_at, select, select_among};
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

/// The magenta and the cyan of a picture.
pub(super) struct Paint {
    pub starts: Spots,
    pub finishes: Spots,
}

impl Paint {
    /// Walls or scenery that happen to be pink or turquoise are left out.
    pub fn find(picture: &RgbImage, compression: Compression) -> Self {
        let mut starts = marker(picture, compression, 64, |[r, g, b]| [r, b, g]);
        let mut finishes = marker(picture, compression, 90, |[r, g, b]| [g, b, r]);
        let is_exact = starts.likeness == Likeness::Exact && finishes.likeness == Likeness::Exact;
        // A finish may be a long line, as long as there is a start to go with it.
        let is_finish_line = |finishes: &Spots| finishes.likeness != Likeness::Guess && finishes.blobs.len() <= 4;
        if !is_exact && starts.are_walls(picture) {
            starts.blobs.clear();
        }
        let has_start = !starts.blobs.is_empty() && starts.likeness != Likeness::Guess;
        if !is_exact && finishes.are_walls(picture) && !(has_start && is_finish_line(&finishes)) {
            finishes.blobs.clear();
        }
        Self { starts, finishes }
    }

    pub fn is_absent(&self) -> bool {
        self.starts.blobs.is_empty() && self.finishes.blobs.is_empty()
    }

    /// Whether it has both ends, in the markers' own colours or what saving makes of them.
    pub fn is_by_the_rules(&self) -> bool {
        !self.starts.blobs.is_empty() && !self.finishes.blobs.is_empty() && !self.is_guessed()
    }

    pub fn is_one_pair(&self) -> bool {
        self.starts.blobs.len() == 1 && self.finishes.blobs.len() == 1
    }

    pub fn is_exact(&self) -> bool {
        self.starts.likeness == Likeness::Exact && self.finishes.likeness == Likeness::Exact
    }

    pub fn has_exact_spot(&self) -> bool {
        [&self.starts, &self.finishes].iter().any(|spots| spots.likeness == Likeness::Exact && !spots.blobs.is_empty())
    }

    pub fn is_one_exact_spot(&self) -> bool {
        self.has_exact_spot() && self.starts.blobs.len() + self.finishes.blobs.len() == 1
    }

    /// Whether some other colour of the family stands in for a marker's.
    pub fn is_guessed(&self) -> bool {
        [&self.starts, &self.finishes].iter().any(|spots| spots.likeness == Likeness::Guess && !spots.blobs.is_empty())
    }

    /// Whether several spots might be the start, and no rule says which.
    pub fn has_rival_starts(&self) -> bool {
        self.starts.likeness != Likeness::Exact && self.starts.blobs.len() > 1
    }
}

impl Spots {
    /// The patches of an area that is known to be a marker's.
    pub fn of(area: Option<Bitmap>, likeness: Likeness) -> Self {
        Self { blobs: area.map_or_else(Vec::new, |area| blobs(area, 1)), likeness }
    }

    /// Whether they reach across the picture or litter it, as no markers do.
    fn are_walls(&self, picture: &RgbImage) -> bool {
        let side = picture.width().max(picture.height()) as i32;
        let is_long = self.blobs.iter().any(|blob| blob.bounds().extent() * 3 > side && blob.bounds().extent() > 32);
        is_long || (self.likeness != Likeness::Exact && self.blobs.len() > 40)
    }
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
    if compression != Compression::Lossy {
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

/// The two largest spots each of red, green and blue, the larger last.
pub(super) struct ColouredSpots([Vec<Blob>; 3]);

/// A green or blue start, and a red finish.
#[derive(Clone, Copy)]
pub(super) struct ColourPair<'a> {
    pub start: &'a Blob,
    pub start_colour: &'static str,
    pub red: &'a Blob,
}

impl ColourPair<'_> {
    /// Whether both are plain markers, and not parts of drawings.
    pub fn are_dots(self, corridor: f32) -> bool {
        let is_dot = |spot: &&Blob| {
            spot.area() * 2 >= spot.bounds().area() && spot.bounds().extent() as f32 <= corridor * 2.0 + 4.0
        };
        [self.start, self.red].iter().all(is_dot)
    }
}

impl ColouredSpots {
    pub fn find(picture: &RgbImage) -> Self {
        let coloured = select(picture, |colour| chroma(colour) >= 40);
        Self([0, 1, 2].map(|channel| {
            let stands_out = |colour: Rgb| {
                let other = colour[(channel + 1) % 3].max(colour[(channel + 2) % 3]);
                (colour[channel].saturating_sub(other) >= 40) & (other / 2 < colour[channel] / 3)
            };
            let mut spots = blobs(select_among(picture, &coloured, stands_out), 1);
            spots.sort_by_cached_key(|blob| (blob.area(), blob.first()));
            spots.split_off(spots.len().saturating_sub(2))
        }))
    }

    pub fn has_red(&self) -> bool {
        !self.0[0].is_empty()
    }

    pub fn pair(&self, corridor: f32) -> Option<ColourPair<'_>> {
        let red = self.lone(0, corridor)?;
        let green = self.lone(1, corridor).map(|start| ColourPair { start, start_colour: "green", red });
        green.or_else(|| self.lone(2, corridor).map(|start| ColourPair { start, start_colour: "blue", red }))
    }

    /// The one clear spot in which this channel stands out, if there is just one.
    /// A drawn solution or a coloured wall is too long and thin to count.
    fn lone(&self, channel: usize, corridor: f32) -> Option<&Blob> {
        let smallest = (corridor * corridor / 30.0) as i64;
        let mut spots = self.0[channel].iter().rev().filter(|spot| spot.area() >= smallest);
        let spot = spots.next()?;
        let reach = (corridor * 3.0) as i32;
        if spot.bounds().extent() > 2 * reach + 1 {
            return None;
        }
        let [x, y] = spot.centre();
        let is_compact = spot.points().all(|[a, b]| (a - x).abs().max((b - y).abs()) <= reach);
        (is_compact && spots.next().is_none_or(|next| next.area() * 3 <= spot.area())).then_some(spot)
    }
}
