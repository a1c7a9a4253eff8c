//! Finding the frame that crops a photograph to its maze and straightens it.

use super::attempt::Attempt;
use crate::maze_image::frame::{Frame, Place, distance, middle};
use crate::maze_image::hull;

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
    let hull = hull::of(&near_floor.without(&outline.outside));
    let corners = hull::four_corners(&hull);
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
