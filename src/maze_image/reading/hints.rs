//! What a maze's signs, or else its layout, say of where the race runs.

use super::attempt::Attempt;
use super::ends::{Clue, Origin, clear_floor};
use super::signs::{Meaning, Sign};
use super::walk;
use crate::maze_image::bitmap::GridPoint;
use crate::maze_image::blob::{Bounds, Connectivity, distance_squared};
use crate::maze_image::frame::{middle, signed_area};

/// The ends of a maze with fewer than two openings: its signs, or else its farthest places.
pub(super) fn clue_within(attempt: &Attempt, signs: &[Sign]) -> Option<Clue<'static>> {
    if attempt.ends.origin == Origin::Colours || attempt.openings().len() >= 2 {
        return None;
    }
    let Attempt { shape, corridor, .. } = attempt;
    let door = attempt.ends.start;
    let is_within =
        |sign: &&Sign| is_on_floor(attempt, sign) && door.is_none_or(|door| sign.distance(door) > corridor * 3.0);
    let mut within: Vec<&Sign> = signs.iter().filter(is_within).take(20).collect();
    if within.len() + usize::from(door.is_some()) > 2 {
        within.retain(|sign| matches!(sign.meaning, Meaning::Start | Meaning::Finish));
    }
    let mut points: Vec<GridPoint> = door.into_iter().chain(within.iter().map(|sign| sign.bounds.middle())).collect();
    if door.is_none() && points.len() != 2 {
        // A blot may touch a wall, so the end is on the side where the floor comes nearest to it.
        let floor = attempt.walls.inverse().flood_fill(shape.floor.points().next()?);
        let beside = |blot: &Sign| {
            let mut around = floor.blank();
            let edge = floor.nearest(blot.bounds.middle())?;
            around.paint_disc(edge, (corridor * 1.5) as i32, true);
            clear_floor(&around.and(&floor).flood_fill(edge), *corridor).nearest(edge)
        };
        points = blots(attempt).iter().filter_map(beside).collect();
    }
    if let Ok(points) = points.try_into() {
        return Some(Clue::Points(points, Origin::Labels));
    }
    if door.is_some() {
        return None;
    }
    let farthest_from = |from: GridPoint| walk::route(&shape.floor, from, None, *corridor);
    let mut route = farthest_from(*farthest_from(shape.floor.points().next()?).last()?);
    let (first, last) = (*route.first()?, *route.last()?);
    // A lap of a track is run anticlockwise, and anything else from the top.
    let is_lap = (distance_squared(first, last).isqrt() as f32) < corridor * 3.0;
    let is_clockwise = || signed_area(&Vec::from_iter(route.iter().copied().map(middle))) > 0.0;
    let is_backwards = if is_lap { is_clockwise() } else { first[1] > last[1] };
    if is_backwards {
        route.reverse();
    }
    let points = [route[0], route[route.len() - 1]];
    (walk::length(&route) >= corridor * 15.0).then_some(Clue::Points(points, Origin::Farthest))
}

/// What the signs at an attempt's ends say of its direction.
#[derive(PartialEq)]
pub(super) enum Direction {
    Unmarked,
    Forwards,
    Backwards,
    Unclear,
}

pub(super) fn direction(attempt: &Attempt, signs: &[Sign]) -> Direction {
    let Attempt { shape, corridor, walls, .. } = attempt;
    let (Some(ends), Some(last)) = (attempt.ends.points(), shape.route.len().checked_sub(1)) else {
        return Direction::Unmarked;
    };
    let near = (corridor * 2.5).max(walls.width().max(walls.height()) as f32 * 0.05);
    let steps = ((corridor * 0.6 * last as f32 / walk::length(&shape.route).max(1.0)).ceil() as usize).min(last);
    let aheads = [shape.route[steps], shape.route[last - steps]];
    let mut votes = Vec::new();
    for sign in signs.iter().chain(&blots(attempt)) {
        let end = usize::from(sign.distance(ends[1]) < sign.distance(ends[0]));
        if sign.distance(ends[end]) <= near {
            votes.push(sign.says_start(ends[end], aheads[end], *corridor).map(|is_start| is_start == (end == 0)));
        }
    }
    match (votes.contains(&Some(true)), votes.contains(&Some(false))) {
        (true, false) => Direction::Forwards,
        (false, true) => Direction::Backwards,
        _ if votes.is_empty() => Direction::Unmarked,
        _ => Direction::Unclear,
    }
}

/// Whether one or two signs stand in the maze away from its ends, so that they may be the true ones.
pub(super) fn has_stray_signs(attempt: &Attempt, signs: &[Sign]) -> bool {
    let Some(ends) = attempt.ends.points() else { return false };
    let is_stray = |sign: &&Sign| {
        let is_far = ends.iter().all(|&end| sign.distance(end) > attempt.corridor * 3.0);
        is_far
            && sign.bounds.size().iter().all(|&side| side as f32 >= attempt.corridor * 0.4)
            && is_on_floor(attempt, sign)
    };
    (1..=2).contains(&signs.iter().filter(is_stray).take(3).count())
}

fn is_on_floor(attempt: &Attempt, sign: &Sign) -> bool {
    let Bounds { low, high } = sign.bounds;
    [low, high, sign.bounds.middle()].into_iter().any(|point| attempt.shape.floor.get(point))
}

/// The marks beside the floor that are far thicker than the walls, and may touch them, from the top.
fn blots(attempt: &Attempt) -> Vec<Sign> {
    let Attempt { walls, shape, corridor, .. } = attempt;
    if shape.solid > 0.28 || *corridor < 10.0 {
        return Vec::new();
    }
    let [filling, core] = [0.1, 0.27].map(|share| (corridor * share).ceil() as i32);
    let cores = walls.dilated(filling).eroded(filling + core).and(&shape.floor.dilated(*corridor as i32));
    let blots = cores.dilated(core).blobs(Connectivity::Eight).take(4);
    blots.map(|blot| Sign { bounds: blot.bounds(), meaning: Meaning::Unknown }).collect()
}
