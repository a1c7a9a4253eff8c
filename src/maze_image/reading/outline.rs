//! The outside of a maze, and the openings that lead in from it.

use super::ends::MAX_OPENINGS;
use crate::maze_image::bitmap::Bitmap;
use crate::maze_image::blob::{Blob, Connectivity};
use crate::maze_image::hull;

/// A maze's outer wall, as the areas outside and inside it and the openings between them.
pub(super) struct Outline {
    /// All that a block too large for the corridors can reach from beyond the picture.
    pub outside: Bitmap,
    /// The largest floor within.
    pub inside: Bitmap,
    /// Where that floor meets the outside or the picture's edge.
    pub openings: Vec<Blob>,
}

/// `None` if the walls enclose too little to be a maze with an outer wall.
pub(super) fn find(walls: &Bitmap, corridor: f32) -> Option<Outline> {
    // Lettering beside a door is no part of the outer wall.
    let mut pieces =
        walls.clone().blobs(Connectivity::Eight).filter(|piece| piece.area() as f32 * 3.0 >= corridor * corridor);
    let topmost = pieces.next()?;
    let mut others = walls.blank();
    for piece in pieces {
        piece.paint(&mut others, true);
    }
    let whole = trace(walls, &walls.only([&topmost]).or(&others), corridor, Probe::Square)?;
    // Nor is a frame round the page.
    let may_be_framed = whole.openings.is_empty() && others.count() as i64 > topmost.area();
    let unframed = may_be_framed.then(|| trace(walls, &others, corridor, Probe::Square)).flatten();
    Some(unframed.filter(|outline| (1..=2).contains(&outline.openings.len())).unwrap_or(whole))
}

/// The outline of walls that are all the maze's own.
pub(super) fn of_maze(walls: &Bitmap, corridor: f32) -> Option<Outline> {
    let square = trace(walls, walls, corridor, Probe::Square)?;
    let floor = square.outside.clone().or(walls).inverse().count();
    if square.openings.is_empty() || square.inside.count() * 50 >= floor * 49 {
        return Some(square);
    }
    // The block may have reached across the corridor behind a door, and cut the maze in two.
    let joined = |outline: &Outline| outline.inside.clone().without(&square.outside).count();
    let others = [Probe::Rounded, Probe::Convex].into_iter().filter_map(|probe| trace(walls, walls, corridor, probe));
    let mut others = others.filter(|outline| outline.openings.len() <= MAX_OPENINGS);
    let better = others.find(|outline| joined(outline) * 50 > square.inside.count() * 51);
    Some(better.unwrap_or(square))
}

/// What counts as outside.
#[derive(Clone, Copy, PartialEq)]
enum Probe {
    /// All that a square block reaches.
    Square,
    /// All that it also reaches when turned by 45 degrees, which keeps its corner out of a slanting door.
    Rounded,
    /// All beyond the convex hull, which keeps a bay inside.
    Convex,
}

/// The outline of `hull`, which is the part of `walls` that may bound the maze.
fn trace(walls: &Bitmap, hull: &Bitmap, corridor: f32, probe: Probe) -> Option<Outline> {
    let (width, height) = (walls.width(), walls.height());
    let radius = ((corridor * 1.25).ceil() as i32).min(width.min(height) / 4).max(1);
    let pad = if probe == Probe::Rounded { radius * 3 / 2 + 2 } else { radius + 1 };
    let padded = hull.placed([pad, pad], width + 2 * pad, height + 2 * pad);
    let by_square = || padded.dilated(radius).inverse().flood_fill([0, 0]).dilated(radius);
    let beyond = match probe {
        Probe::Square => by_square(),
        Probe::Rounded => {
            let half = radius * 2 / 3;
            padded.dilated_diagonally(half).inverse().flood_fill([0, 0]).dilated_diagonally(half).and(&by_square())
        }
        // The hull's edge is drawn in a little, so that no sliver of floor is left along the outer wall.
        Probe::Convex => hull::filled(&padded).eroded((corridor / 8.0) as i32).inverse(),
    };
    let outside_moved = |[x, y]: [i32; 2]| beyond.placed([x - pad, y - pad], width, height);

    let outside = outside_moved([0, 0]);
    let within = outside.inverse();
    let floor = within.clone().without(walls).largest_blob()?;
    if floor.area() * 8 < within.count() as i64 || within.count() * 16 < (width * height) as u64 {
        return None;
    }
    let inside = walls.only([&floor]);
    let rim = [[1, 0], [-1, 0], [0, 1], [0, -1]].into_iter().fold(walls.blank(), |rim, by| rim.or(&outside_moved(by)));
    let mut openings: Vec<Blob> = rim.and(&inside).blobs(Connectivity::Eight).collect();
    // A flaw in a drawn line is no door.
    openings.retain(|opening| opening.area() as f32 * 3.0 >= corridor);
    Some(Outline { outside, inside, openings })
}
