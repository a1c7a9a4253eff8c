//! The arrows, words and other marks by which a printed maze shows its ends.

use image::RgbImage;

use super::look::Look;
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::blob::{Blob, Bounds, Connectivity, distance_squared};
use crate::maze_image::frame::{Place, distance, middle};
use crate::maze_image::pixels::{chroma, select};
use crate::sim::Rgb;

/// A mark, or a row of marks, that is no part of the walls.
#[derive(Debug)]
pub(super) struct Sign {
    pub bounds: Bounds,
    pub meaning: Meaning,
}

/// What a sign says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    Start,
    Finish,
    /// It points along this unit vector.
    Arrow(Place),
    Unknown,
}

/// Words, by which of their letters enclose a hole. That tells them apart in any usual typeface.
const WORDS: [(&str, Meaning); 10] = [
    ("..oo.", Meaning::Start),   // START
    ("..o..", Meaning::Start),   // Start
    ("....o", Meaning::Start),   // ENTER
    ("...o.", Meaning::Start),   // Enter
    ("......", Meaning::Finish), // FINISH, Finish
    ("..o", Meaning::Finish),    // END, End
    ("o.o", Meaning::Finish),    // end
    (".oo.", Meaning::Finish),   // GOAL, Goal
    ("....", Meaning::Finish),   // EXIT, Exit
    ("o..", Meaning::Finish),    // OUT, Out
];
const MAX_MARKS: usize = 600;

/// Finds the signs among `inked`, which is all that stands out, and among the coloured things in the picture.
pub(super) fn find(picture: &RgbImage, look: Look, inked: Bitmap, maze: &Bitmap, corridor: f32) -> Vec<Sign> {
    let hue = |[r, g, b]: Rgb| [i16::from(r) - i16::from(g), i16::from(b) - i16::from(g)];
    let [floor_red, floor_blue] = hue(look.floor);
    let coloured = select(picture, |colour| {
        let [red, blue] = hue(colour);
        (chroma(colour) >= 60) & (red.abs_diff(floor_red).max(blue.abs_diff(floor_blue)) >= 70)
    });
    let near_maze = maze.dilated(2);
    let smallest = (corridor * 0.2).max(3.0) as i32;
    let longest = picture.width().max(picture.height()) as i32 / 3;
    let blobs = inked.or(&coloured).without(&near_maze).blobs(Connectivity::Eight);
    let mut marks: Vec<(Bounds, Blob)> = blobs
        .filter(|blob| blob.area() >= i64::from(smallest))
        .map(|blob| (blob.bounds(), blob))
        .filter(|(bounds, _)| (smallest..=longest).contains(&bounds.extent()))
        .take(MAX_MARKS)
        .collect();
    marks.sort_by_key(|(bounds, _)| bounds.low);

    let mut rows: Vec<Vec<(Bounds, Blob)>> = Vec::new();
    for mark in marks {
        match rows.iter_mut().find(|row| follows(row[row.len() - 1].0, mark.0)) {
            Some(row) => row.push(mark),
            None => rows.push(vec![mark]),
        }
    }
    let signs = rows.iter().map(|row| {
        let bounds = row.iter().fold(row[0].0, |bounds, mark| bounds.union(mark.0));
        let meaning = match &row[..] {
            [(_, mark)] => arrow(mark).map_or(Meaning::Unknown, Meaning::Arrow),
            letters => word(letters),
        };
        Sign { bounds, meaning }
    });
    let is_plain_to_see = |sign: &Sign| {
        let [width, height] = sign.bounds.size();
        width.min(height) as f32 >= (corridor * 0.15).clamp(2.0, 4.0) && width.max(height) as f32 >= corridor * 0.35
    };
    signs.filter(is_plain_to_see).collect()
}

impl Sign {
    pub fn distance(&self, to: GridPoint) -> f32 {
        distance_squared(self.bounds.nearest(to), to).isqrt() as f32
    }

    /// Whether it says that an end is the start, if it says anything. `ahead` is a little way along the route from it.
    pub fn says_start(&self, end: GridPoint, ahead: GridPoint, corridor: f32) -> Option<bool> {
        let direction = match self.meaning {
            Meaning::Start => return Some(true),
            Meaning::Finish => return Some(false),
            Meaning::Unknown => return None,
            Meaning::Arrow(direction) => direction,
        };
        let [own, end, ahead] = [self.bounds.middle(), end, ahead].map(middle);
        // An arrow that is in the maze runs along the route, and one outside it points to or from the door.
        let is_within = distance(own, end) < corridor * 0.5 || distance(own, ahead) < distance(end, ahead);
        let [from, to] = if is_within { [end, ahead] } else { [own, end] };
        let along = (direction[0] * (to[0] - from[0]) + direction[1] * (to[1] - from[1])) / distance(from, to).max(1.0);
        (along.abs() >= 0.6).then_some(along > 0.0)
    }
}

/// Whether a mark could be the letter after another.
fn follows(last: Bounds, next: Bounds) -> bool {
    let heights = [last.size()[1], next.size()[1]];
    let (shorter, taller) = (heights[0].min(heights[1]), heights[0].max(heights[1]));
    let shared = last.high[1].min(next.high[1]) - last.low[1].max(next.low[1]) + 1;
    shorter * 2 >= taller && shared * 2 >= shorter && (next.low[0] - last.high[0]) * 5 <= taller * 2 + 5
}

fn word(letters: &[(Bounds, Blob)]) -> Meaning {
    let has_hole = |(bounds, letter): &(Bounds, Blob)| {
        let [width, height] = bounds.size();
        let mut alone = Bitmap::new(width + 2, height + 2);
        for [x, y] in letter.points() {
            alone.set([x - bounds.low[0] + 1, y - bounds.low[1] + 1]);
        }
        alone.inverse().blobs(Connectivity::Four).count() > 1
    };
    // Letters that have run together would pass for a shorter word.
    if letters.iter().any(|(bounds, _)| bounds.size()[0] * 4 > bounds.size()[1] * 5) {
        return Meaning::Unknown;
    }
    let holes: String = letters.iter().map(|letter| if has_hole(letter) { 'o' } else { '.' }).collect();
    WORDS.iter().find(|(pattern, _)| *pattern == holes).map_or(Meaning::Unknown, |&(_, meaning)| meaning)
}

/// The way in which a mark points, if it is an arrow or a triangle.
fn arrow(mark: &Blob) -> Option<Place> {
    const DIRECTIONS: u8 = 48;
    let step = mark.area() as usize / 4000 + 1;
    let points: Vec<Place> = mark.points().step_by(step).map(middle).collect();
    let fits = (0..DIRECTIONS).filter_map(|nth| {
        let (sin, cos) = (f32::from(nth) * std::f32::consts::TAU / f32::from(DIRECTIONS)).sin_cos();
        // A triangle points three ways, of which the one that is square to the page is meant.
        let slant = if nth % (DIRECTIONS / 4) == 0 { 0.0 } else { 0.06 };
        Some((arrow_misfit(&points, [cos, sin])? + slant, [cos, sin]))
    });
    fits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, direction)| direction)
}

/// How far some points are from an arrow along `direction`: symmetrical, tapering to its tip, and with at most a
/// narrower shaft behind its head. `None` if they are nothing like one.
fn arrow_misfit(points: &[Place], [cos, sin]: Place) -> Option<f32> {
    let turned: Vec<Place> = points.iter().map(|[x, y]| [x * cos + y * sin, y * cos - x * sin]).collect();
    let range = |axis: usize| {
        turned.iter().fold([f32::MAX, f32::MIN], |[low, high], point| [low.min(point[axis]), high.max(point[axis])])
    };
    let ([tail, tip], [left, right]) = (range(0), range(1));
    let (length, width) = (tip - tail + 1.0, right - left + 1.0);
    if length < 7.0 || width < 5.0 || length < width * 0.6 {
        return None;
    }
    // The sides of each slice across the arrow, from the tip back.
    let mut slices = vec![[f32::MAX, f32::MIN]; ((length / 1.5) as usize).min(32)];
    for [along, across] in &turned {
        let nth = ((tip - along + 0.5) / length * slices.len() as f32) as usize;
        let slice = slices.get_mut(nth)?;
        *slice = [slice[0].min(*across), slice[1].max(*across)];
    }
    let widths: Vec<f32> = slices.iter().map(|[low, high]| (high - low + 1.0).max(0.0) / width).collect();
    let barbs = widths.iter().position(|&width| width >= 0.85)?;
    let skew = slices.iter().map(|[low, high]| ((low + high - left - right) / 2.0 / width).abs().min(1.0));
    let skew = skew.sum::<f32>() / slices.len() as f32;
    let tapering = |nth: usize| (widths[nth] - widths[barbs] * (nth + 1) as f32 / (barbs + 1) as f32).abs();
    let taper = (0..=barbs).map(tapering).sum::<f32>() / (barbs + 1) as f32;
    let behind = &widths[barbs + 1..];
    let is_triangle = behind.len() * 4 <= widths.len();
    let shaft = &behind[behind.len() / 2..];
    let widest = shaft.iter().copied().fold(0.0, f32::max);
    let narrowest = shaft[..shaft.len().saturating_sub(1)].iter().copied().fold(widest, f32::min);
    let has_shaft = widest <= 0.68 && widest - narrowest <= 0.1 + 1.0 / width;
    let is_solid = points.len() as f32 >= (length * width * 0.42).min(2000.0);
    let is_arrow = barbs >= 2 && skew <= 0.05 + 0.4 / width && taper <= 0.1 + 0.4 / width;
    (is_arrow && if is_triangle { is_solid } else { has_shaft }).then_some(skew + taper)
}
