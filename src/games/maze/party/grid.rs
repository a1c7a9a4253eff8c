//! The starting grid: rows along the first of the route, filled by lot.

use crate::games::maze::arrow::Arrow;
use crate::games::maze::course::Course;
use crate::games::maze::flow_field::COST_PER_CELL;
use crate::games::maze::racer::Racer;
use crate::games::maze::terrain::{Progress, Tile};
use crate::games::maze::tuning::Tuning;
use crate::sim::{Angle, Fixed, Rng, Vec2, centre_of};

/// The grid takes at most one part in so many of the route.
const ROUTE_PARTS: usize = 5;

/// A racer for each seat. Each is owed the distance by which it starts behind the foremost.
pub(super) fn line_up(course: &Course, tuning: &Tuning, seats: usize, rng: &mut Rng) -> Vec<Racer> {
    let (ground, corridor) = (course.fresh_ground(), course.geometry.corridor);
    let abreast = if seats > 12 { 3 } else { 2 };
    let rows = seats.div_ceil(abreast);
    let gap = corridor * tuning.grid_row_gap / 100;

    // Nobody may start past a key, a checkpoint or a teleporter.
    let wanted = (gap * (rows as i32 - 1)).floor() as usize;
    let route = Vec::from_iter(ground.route(course.geometry.start).take((wanted + 1) * ROUTE_PARTS));
    let open = route.iter().take_while(|waypoint| waypoint.progress == Progress::default() && waypoint.jump.is_none());
    let length = open.count().saturating_sub(1).min(route.len() / ROUTE_PARTS).min(wanted);

    let mut racers = Vec::from_iter((0..seats).map(|slot| {
        let (row, column) = (slot / abreast, (slot % abreast) as i32);
        let along = length * row / (rows - 1).max(1);
        let middle = centre_of(route[along].cell);
        let heading = if along == 0 { course.geometry.heading } else { Angle::of(ground.target(middle) - middle) };
        let across = heading.direction().rightward() * (corridor * 23 / 100);
        let [left, right] = [-across, across].map(|across| beside(course, middle, across));
        let place = left + (right - left) * column / (abreast as i32 - 1);
        let mut racer =
            Racer::new(Arrow::new(if is_free(course, middle, place) { place } else { middle }, heading, tuning));
        racer.kit.slot = slot as u8;
        racer
    }));
    let foremost = racers.iter().map(|racer| racer.cost_left(course)).min().unwrap_or(0);
    for racer in &mut racers {
        let cells = ((racer.cost_left(course) - foremost) / u64::from(COST_PER_CELL)).min(wanted as u64 * 2) as i32;
        racer.kit.deficit = Fixed::ratio(cells * tuning.grid_credit_percent, 100);
    }
    rng.shuffle(&mut racers);
    racers
}

/// The place at `across` from the middle of a row, or as much of that as there is room for.
fn beside(course: &Course, middle: Vec2, across: Vec2) -> Vec2 {
    (1..=4)
        .rev()
        .map(|quarters| middle + across * quarters / 4)
        .find(|&place| is_free(course, middle, place))
        .unwrap_or(middle)
}

fn is_free(course: &Course, middle: Vec2, place: Vec2) -> bool {
    let ground = course.fresh_ground();
    !ground.blocks(place) && ground.is_safe(middle, place) && ground.tile(place) < Tile::Hazard
}
