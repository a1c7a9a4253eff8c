//! The reasons for which a reading is a guess.

use image::RgbImage;

use super::attempt::{Attempt, Detail};
use super::ends::{Clue, Origin};
use super::look::Look;
use super::walk;
use crate::maze_image::bitmap::GridPoint;
use crate::maze_image::blob::{Blob, distance_squared};
use crate::maze_image::ink::{Ink, Shade};
use crate::maze_image::pixels::colour_at;

/// A reason to let the player look at a reading before it is raced. The gravest come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Doubt {
    #[error("the picture has changed since it was mended")]
    InheritedMends,
    #[error("nothing shows for certain where the race starts and ends")]
    Ends,
    #[error("the marks at the ends may mean that the race runs the other way")]
    Direction,
    #[error("the outer wall has gaps that may not be doors")]
    OuterWall,
    #[error("the route runs outside the maze")]
    Outside,
    #[error("the route may cross a wall that was missed")]
    MissedWall,
    #[error("part of the maze is out of reach")]
    PartLost,
    #[error("it does not look much like a maze")]
    NotMazelike,
    #[error("the pale lines may be paths, and not walls")]
    PathsOrWalls,
    #[error("another reading fits nearly as well")]
    Rival,
}

/// The doubts that an attempt raises by itself. `is_crisp` if the picture has kept its exact colours.
pub(super) fn of(attempt: &Attempt, detail: Detail, look: Look, is_crisp: bool) -> Vec<Doubt> {
    let is_exact = is_crisp && attempt.ink == Ink::Plain;
    let Attempt { shape, corridor, .. } = attempt;
    let doors = attempt.openings().len();
    // Ends that were given leave only the walls in doubt, and these need not make a classic maze.
    let is_given = match attempt.clue {
        Clue::Paint(paint) => paint.is_by_the_rules(),
        _ => attempt.ends.origin == Origin::Hand,
    };
    let is_free_form = is_given && (is_exact || attempt.ends.origin == Origin::Paint);
    let are_ends_guessed = match (attempt.clue, attempt.ends.origin) {
        (Clue::Paint(paint), _) if paint.is_one_pair() => !is_given && doors >= 2,
        (Clue::Paint(paint), _) => {
            paint.has_rival_starts() || paint.is_guessed() || !(is_given || paint.is_one_exact_spot())
        }
        (_, Origin::Farthest) => true,
        (_, Origin::Colours) => doors == 2 && !has_an_end_at_a_door(attempt),
        (_, Origin::Centre) => look.is_photograph || !attempt.ends_in_a_room(),
        _ => false,
    };
    let length = walk::length(&shape.route);
    let is_slight = shape.squares < 12.0 || length < corridor * 8.0 || shape.halls > 0.12;
    // A drawn maze has no loops or many. A few are more likely to be walls that glare or a watermark has wiped out.
    let has_stray_loops =
        shape.loops > 0 && (look.is_photograph || (!is_crisp && shape.loops as f32 * 30.0 < shape.squares));
    // Glare or deep shadow can also wipe out a stretch of the maze, which leaves a hall or a wide door.
    let is_worn = look.is_photograph || (!is_crisp && attempt.ink.fainter() == Some(attempt.ink));
    let has_wide_door = attempt.openings().iter().any(|door| door.bounds().extent() as f32 > corridor * 1.8);
    let is_wiped = is_worn && (has_wide_door || (shape.halls > 0.0 && attempt.ends.origin != Origin::Centre));
    let has_flawed_walls = has_stray_loops || is_wiped || (shape.squeezed && !is_exact);
    let may_have_scenery = attempt.ink == Ink::Plain && attempt.ends.origin == Origin::Paint && is_given;
    let has_lines_on_floor = !may_have_scenery && detail.missed > if shape.loops == 0 { 0.4 } else { 0.2 };
    // Walls that are drawn in outline hold floor that is out of reach, but then every line still bounds a corridor.
    let is_all_explained = detail.explained >= 0.95 && *corridor >= 12.0;
    let is_part_lost = (shape.connected < 0.88 && !is_all_explained) || detail.explained < 0.45;
    let checks = [
        (Doubt::Ends, are_ends_guessed || (!is_given && skirts_the_maze(attempt))),
        (Doubt::Outside, shape.outside > 0.0 && !(is_free_form && doors > 2 && detail.missed < 0.1)),
        (Doubt::OuterWall, !is_free_form && (!attempt.is_walled_in() || doors > 2 || attempt.has_odd_doors())),
        (Doubt::MissedWall, has_lines_on_floor || (!is_free_form && has_flawed_walls)),
        (Doubt::PartLost, !is_free_form && is_part_lost),
        (Doubt::NotMazelike, !is_free_form && is_slight),
        (Doubt::PathsOrWalls, !is_given && look.shade == Shade::Light && look.is_rough),
    ];
    checks.into_iter().filter_map(|(doubt, holds)| holds.then_some(doubt)).collect()
}

fn has_an_end_at_a_door(attempt: &Attempt) -> bool {
    let is_near =
        |end: GridPoint, door: &Blob| distance_squared(end, door.first()).isqrt() as f32 <= attempt.corridor * 4.0;
    attempt.ends.points().into_iter().flatten().any(|end| attempt.openings().iter().any(|door| is_near(end, door)))
}

/// Whether the route keeps to the edge of the maze, as it does on a path that runs round the real one.
fn skirts_the_maze(attempt: &Attempt) -> bool {
    let Some(bounds) = attempt.shape.floor.bounds() else { return false };
    let depth = |point: &GridPoint, axis: usize| (point[axis] - bounds.low[axis]).min(bounds.high[axis] - point[axis]);
    let rim = (bounds.extent() / 25).max(attempt.corridor as i32);
    attempt.shape.route.iter().all(|point| (0..2).any(|axis| depth(point, axis) <= rim))
}

/// Whether a route passes over a line: somewhere that is darker, or lighter, than the floor both before and after it.
pub fn crosses_a_line(picture: &RgbImage, route: &[GridPoint], corridor: f32) -> bool {
    const CONTRAST: i16 = 28;
    let colours: Vec<[i16; 3]> = route.iter().map(|&point| colour_at(picture, point).map(i16::from)).collect();
    let pixels_per_step = walk::length(route) / route.len().max(1) as f32;
    let reach = ((corridor * 0.5 / pixels_per_step.max(1.0)) as usize).max(2);
    // The ends may be on spots or words.
    let between_ends = colours.get(reach * 4..colours.len().saturating_sub(reach * 4)).unwrap_or_default();
    between_ends.windows(2 * reach + 1).any(|stretch| {
        (0..3).any(|channel| {
            let [before, own, after] = [0, reach, 2 * reach].map(|nth| stretch[nth][channel]);
            own + CONTRAST < before.min(after) || own - CONTRAST > before.max(after)
        })
    })
}
