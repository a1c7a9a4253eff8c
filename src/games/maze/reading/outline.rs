//! The outside of a maze, and the openings that lead in from it.

use crate::games::maze::bitmap::Bitmap;
use crate::games::maze::blob::{Blob, Touch};

pub struct Outline {
    /// All that a block too large for the corridors can reach from beyond the picture.
    pub outside: Bitmap,
    /// The largest floor within.
    pub inside: Bitmap,
    /// Where that floor meets the outside or the picture's edge.
    pub openings: Vec<Blob>,
}

/// `None` if the walls enclose too little to be a maze with an outer wall.
pub fn find(walls: &Bitmap, corridor: f32) -> Option<Outline> {
    let (width, height) = (walls.width(), walls.height());
    let radius = ((corridor * 1.25).ceil() as i32).min(width.min(height) / 4).max(1);
    let pad = radius + 1;
    let padded = walls.placed([pad, pad], width + 2 * pad, height + 2 * pad);
    let beyond = padded.grown(radius).inverse().reach([0, 0]).grown(radius);
    let outside_moved = |[x, y]: [i32; 2]| beyond.placed([x - pad, y - pad], width, height);

    let outside = outside_moved([0, 0]);
    let within = outside.inverse();
    let floor = within.clone().without(walls).blobs(Touch::Sides).max_by_key(Blob::area)?;
    if floor.area() * 8 < within.count() as i64 || within.count() * 16 < (width * height) as u64 {
        return None;
    }
    let inside = walls.only([&floor]);
    let rim = [[1, 0], [-1, 0], [0, 1], [0, -1]].into_iter().fold(walls.blank(), |rim, by| rim.or(&outside_moved(by)));
    let mut openings: Vec<Blob> = rim.and(&inside).blobs(Touch::Corners).collect();
    // A flaw in a drawn line is no door.
    openings.retain(|opening| opening.area() as f32 * 3.0 >= corridor);
    Some(Outline { outside, inside, openings })
}
