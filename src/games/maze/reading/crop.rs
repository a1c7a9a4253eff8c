//! Finding the frame that crops a photograph to its maze and straightens it.

use super::attempt::Attempt;
use crate::maze_image::bitmap::Bitmap;
use crate::maze_image::frame::{Frame, Place, distance, middle, signed_area, turn};

/// In pixels. Narrower corridors would not survive resampling.
const NARROWEST_CORRIDOR: f32 = 6.0;
/// The room that is left round the maze and its ends, in corridors.
const MARGIN: f32 = 0.5;

/// Where a maze lies in its picture.
pub(super) struct Crop {
    pub frame: Frame,
    /// Whether the maze is four-sided and a few degrees off square, as no drawing is.
    pub is_askew: bool,
}

pub(super) fn find(attempt: &Attempt) -> Option<Crop> {
    let outline = attempt.outline.as_ref().filter(|_| attempt.corridor >= NARROWEST_CORRIDOR)?;
    let source_size = [attempt.walls.width() as u32, attempt.walls.height() as u32];
    let near_floor = attempt.shape.floor.dilated((attempt.corridor * 1.5) as i32);
    let hull = convex_hull(&near_floor.without(&outline.outside));
    let corners = corners(&hull);
    let upright = match corners {
        Some(corners @ [top_left, top_right, bottom_right, bottom_left]) => {
            let width = distance(top_left, top_right).max(distance(bottom_left, bottom_right));
            let height = distance(top_left, bottom_left).max(distance(top_right, bottom_right));
            Frame::of_corners(corners, [width as u32, height as u32], source_size)
        }
        None => Frame::whole(source_size),
    };

    let to_upright = upright.inverse();
    let route = attempt.shape.route.iter().copied().map(middle);
    let places: Vec<Place> = hull.iter().copied().chain(route).map(|at| to_upright.place_in_source(at)).collect();
    let margin = attempt.corridor * MARGIN;
    let low = [0, 1].map(|axis| places.iter().map(|place| place[axis]).fold(f32::MAX, f32::min) - margin);
    let high = [0, 1].map(|axis| places.iter().map(|place| place[axis]).fold(f32::MIN, f32::max) + margin);
    let size = [0, 1].map(|axis| (high[axis] - low[axis]) as u32);
    let is_sane = size.iter().all(|&side| (1..=source_size[0].max(source_size[1]) * 3 / 2).contains(&side));
    let is_askew = corners.is_some_and(|corners| {
        let slope = |nth: usize| {
            let [x, y] = [0, 1].map(|axis| (corners[nth][axis] - corners[(nth + 1) % 4][axis]).abs());
            x.min(y) / x.max(y)
        };
        (0.02..0.4).contains(&(0..4).map(slope).fold(0.0, f32::max))
    });
    is_sane.then(|| Crop { frame: upright.recut(low.map(f32::round), size), is_askew })
}

/// The corners of the convex hull, clockwise, by Andrew's monotone chain.
fn convex_hull(area: &Bitmap) -> Vec<Place> {
    let mut rows: Vec<[i32; 3]> = Vec::new();
    for run in area.runs() {
        match rows.last_mut().filter(|[y, _, _]| *y == run.y) {
            Some([_, _, right]) => *right = run.xs.end,
            None => rows.push([run.y, run.xs.start, run.xs.end]),
        }
    }
    let down_the_right = rows.iter().map(|&[y, _, right]| [right, y]);
    let up_the_left = rows.iter().rev().map(|&[y, left, _]| [left, y]);
    let mut hull: Vec<Place> = Vec::new();
    for [x, y] in down_the_right.chain(up_the_left) {
        let next = [x as f32, y as f32 + 0.5];
        while matches!(hull[..], [.., before, last] if turn(before, last, next) <= 0.0) {
            hull.pop();
        }
        hull.push(next);
    }
    hull
}

/// The four corners of a hull that is a rectangle seen from some angle, clockwise from the top left.
fn corners(hull: &[Place]) -> Option<[Place; 4]> {
    // The side whose neighbours meet nearest beyond it is dropped, until four are left.
    let mut corners = hull.to_vec();
    while corners.len() > 4 {
        let at = |nth: usize| corners[nth % corners.len()];
        let meetings = (0..corners.len()).filter_map(|nth| {
            let [a, b, c, d] = [nth, nth + 1, nth + 2, nth + 3].map(at);
            let crossing = turn(a, b, d) - turn(a, b, c);
            let along = turn(a, c, d) / crossing;
            let meeting = [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * along);
            (crossing > 0.0).then(|| (turn(b, meeting, c).abs(), nth, meeting))
        });
        let (_, nth, meeting) = meetings.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let count = corners.len();
        corners[(nth + 1) % count] = meeting;
        corners.remove((nth + 2) % count);
    }
    let mut corners: [Place; 4] = corners.try_into().ok()?;
    let top_left = (0..4).min_by_key(|&nth| (corners[nth][0] + corners[nth][1]) as i32)?;
    corners.rotate_left(top_left);
    let side = |nth: usize| distance(corners[nth % 4], corners[(nth + 1) % 4]);
    let is_squarish = |nth: usize| {
        let sine = turn(corners[nth], corners[(nth + 1) % 4], corners[(nth + 2) % 4]) / (side(nth) * side(nth + 1));
        sine > 0.8 && side(nth) < side(nth + 2) * 1.8
    };
    (signed_area(hull) >= signed_area(&corners) * 0.94 && (0..4).all(is_squarish)).then_some(corners)
}
