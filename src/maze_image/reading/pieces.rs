//! Telling the pieces of a maze from what else is on the page: titles, frames, arrows and specks.

use super::outline::{self, Outline};
use crate::maze_image::bitmap::{Bitmap, Run};
use crate::maze_image::blob::{Blob, Bounds, Connectivity};
use crate::maze_image::corridor;

/// The walls of a maze alone.
pub(super) struct Tidied {
    pub walls: Bitmap,
    pub corridor: f32,
    pub outline: Option<Outline>,
}

struct Piece {
    blob: Blob,
    bounds: Bounds,
}

/// Finds the maze among all that an ink takes for wall.
pub(super) fn tidy(inked: Bitmap) -> Tidied {
    let blobs = inked.clone().blobs(Connectivity::Eight).filter(|blob| blob.area() >= 5);
    let mut pieces: Vec<Piece> = blobs.map(|blob| Piece { bounds: blob.bounds(), blob }).collect();
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.blob.intricacy()));
    let in_all: usize = pieces.iter().map(|piece| piece.blob.intricacy()).sum();
    let Some(main) = pieces.first().filter(|main| main.blob.intricacy() * 25 >= in_all) else {
        // Walls of bricks or dashes have no main piece, and every piece counts.
        let walls = inked.only(pieces.iter().map(|piece| &piece.blob));
        let corridor = corridor::width(&walls.inverse());
        return Tidied { outline: outline::find(&walls, corridor), walls, corridor };
    };
    let corridor = corridor_near(main, &pieces, &inked);
    let trace = |with_frames: bool| {
        let hull = inked.only(members(&pieces, corridor, with_frames));
        Tidied { outline: outline::of_maze(&hull, corridor), walls: hull, corridor }
    };
    let mut tidied = trace(false);
    let has_doors = tidied.outline.as_ref().is_some_and(|outline| outline.openings.len() <= 2);
    if !has_doors && pieces.iter().any(|piece| surrounds(piece.bounds, main.bounds)) {
        // What looked like a frame may be the outer wall.
        let framed = trace(true);
        if framed.outline.as_ref().is_some_and(|outline| outline.openings.len() <= 2) {
            tidied = framed;
        }
    }
    // Short walls that stand free are kept, unless they are outside or in a doorway, as arrows are.
    let outside = tidied.outline.as_ref().map(|outline| outline.outside.dilated((corridor / 2.0) as i32));
    for piece in pieces.iter().filter(|piece| piece.bounds.extent() as f32 >= corridor * 0.85) {
        let is_outside = |outside: &Bitmap| piece.blob.points().any(|point| outside.get(point));
        if !tidied.walls.get(piece.blob.first()) && !outside.as_ref().is_some_and(is_outside) {
            piece.blob.paint(&mut tidied.walls, true);
        }
    }
    if let Some(outline) = &mut tidied.outline {
        outline.inside = outline.inside.clone().without(&tidied.walls);
    }
    tidied
}

/// The width of the corridors round the main piece, where specks and margins cannot skew it.
fn corridor_near(main: &Piece, pieces: &[Piece], like: &Bitmap) -> f32 {
    let Bounds { low, high } = main.bounds;
    let mut area = like.blank();
    for y in low[1]..=high[1] {
        area.paint(&Run { y, xs: low[0]..high[0] + 1 }, true);
    }
    let long = pieces.iter().filter(|piece| piece.bounds.extent() * 12 >= main.bounds.extent());
    let floor = area.without(&like.only(long.map(|piece| &piece.blob)));
    corridor::width_up_to(&floor, main.bounds.extent() as f32 / 4.0)
}

/// The main piece, which is the first, and the long ones that interlock with it.
fn members(pieces: &[Piece], corridor: f32, with_frames: bool) -> Vec<&Blob> {
    const PASSES: usize = 3;
    let main = &pieces[0];
    let mut bounds = main.bounds;
    let mut members = vec![&main.blob];
    let is_long = |piece: &&Piece| piece.bounds.extent() as f32 >= corridor * 2.0;
    let mut rest: Vec<&Piece> = pieces[1..].iter().filter(is_long).collect();
    rest.retain(|piece| with_frames || !surrounds(piece.bounds, main.bounds));
    for _ in 0..PASSES {
        rest.retain(|piece| {
            let overlap = piece.bounds.overlap(bounds);
            let is_major = piece.blob.intricacy() * 7 >= main.blob.intricacy();
            let joins = overlap * 2 >= piece.bounds.area().min(bounds.area()) || (is_major && overlap > 0);
            if joins {
                members.push(&piece.blob);
                bounds = bounds.union(piece.bounds);
            }
            !joins
        });
    }
    members
}

fn surrounds(outer: Bounds, inner: Bounds) -> bool {
    let margin = inner.extent() / 100;
    (0..2).all(|axis| outer.low[axis] + margin < inner.low[axis] && outer.high[axis] - margin > inner.high[axis])
}
