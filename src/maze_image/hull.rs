//! Convex hulls.

use super::bitmap::Bitmap;
use super::frame::{Place, distance, signed_area, turn};

/// The corners of the convex hull, clockwise, by Andrew's monotone chain.
pub fn of(area: &Bitmap) -> Vec<Place> {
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

/// All that is within the convex hull.
pub fn filled(area: &Bitmap) -> Bitmap {
    let mut edges = area.blank();
    for pair in of(area).windows(2) {
        let [from, to] = [pair[0], pair[1]].map(|corner| corner.map(|along| along as i32));
        edges.paint_line(from, to, 0);
    }
    edges.filled_rows()
}

/// The four corners of a hull that is a rectangle seen from some angle, clockwise from the top left.
pub fn four_corners(hull: &[Place]) -> Option<[Place; 4]> {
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
