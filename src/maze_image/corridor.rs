//! The usual width of a maze's corridors.

use super::bitmap::{Bitmap, GridPoint};

const SAMPLES: usize = 500;

/// Measures the shortest way across the floor at scattered points of it, and takes a little under the
/// median, since junctions and halls are wider than what a player must steer through.
pub fn width(floor: &Bitmap) -> f32 {
    // Wider than this is an open field, across which an arrow should not flash.
    width_up_to(floor, floor.width().max(floor.height()) as f32 / 12.0)
}

/// As [`width`], with another limit.
pub fn width_up_to(floor: &Bitmap, widest: f32) -> f32 {
    let widest = widest.max(1.0);
    let mut widths: Vec<f32> = floor.sample(SAMPLES).into_iter().filter_map(|at| across(floor, at, widest)).collect();
    widths.sort_by(f32::total_cmp);
    widths.get(widths.len() * 2 / 5).copied().unwrap_or(widest)
}

/// `None` in the open, and in the margin round a maze.
fn across(floor: &Bitmap, [x, y]: GridPoint, widest: f32) -> Option<f32> {
    let mut shortest = None;
    for [right, down] in [[1, 0], [0, 1], [1, 1], [1, -1]] {
        let stride = ((right * right + down * down) as f32).sqrt();
        let max = (shortest.unwrap_or(widest * 2.0) / stride) as i32;
        let to_wall = |sign: i32| {
            let at = |steps: i32| [x + right * sign * steps, y + down * sign * steps];
            (1..=max).find(|&steps| !floor.get(at(steps))).filter(|&steps| floor.in_bounds(at(steps)))
        };
        if let Some(steps) = to_wall(1).and_then(|ahead| Some(ahead + to_wall(-1)? - 1)).filter(|&steps| steps <= max) {
            shortest = Some(steps as f32 * stride);
        }
    }
    shortest.map(|width| width.min(widest))
}
