//! Quick breadth-first searches of a floor, to compare readings before any course is built.

use std::collections::VecDeque;

use crate::maze_image::bitmap::{Bitmap, GridPoint};

const STEPS: [GridPoint; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
const UNSEEN: u8 = 4;
const CLOSED: u8 = 5;
const ORIGIN: u8 = 6;

/// The shortest way over the floor from one of its pixels to `goal`, or with no goal to the farthest place.
/// It is empty if the goal cannot be reached.
pub(super) fn route(floor: &Bitmap, from: GridPoint, goal: Option<&Bitmap>, corridor: f32) -> Vec<GridPoint> {
    let coarse = (corridor / 10.0) as i32;
    if coarse > 1 {
        // Only cells that are all floor can be walked on, so no wall is lost, though a narrow passage may be.
        let cells = floor.inverse().downsampled(coarse).inverse();
        let goal = goal.map(|goal| goal.downsampled(coarse));
        let start = cells.nearest(from.map(|along| along / coarse));
        let route = start.map(|start| search(&cells, start, goal.as_ref())).unwrap_or_default();
        if !route.is_empty() {
            let last = [floor.width() - 1, floor.height() - 1];
            let pixel = |cell: GridPoint| [0, 1].map(|axis| last[axis].min(cell[axis] * coarse + coarse / 2));
            return route.into_iter().map(pixel).collect();
        }
    }
    search(floor, from, goal)
}

fn search(floor: &Bitmap, from: GridPoint, goal: Option<&Bitmap>) -> Vec<GridPoint> {
    // For each cell, which step led to it. A closed rim spares the search from minding the edges.
    let stride = floor.width() as usize + 2;
    let index = |[x, y]: GridPoint| (y + 1) as usize * stride + (x + 1) as usize;
    let mut came_by = vec![CLOSED; stride * (floor.height() as usize + 2)];
    for run in floor.runs() {
        came_by[index([run.xs.start, run.y])..][..run.xs.len()].fill(UNSEEN);
    }
    came_by[index(from)] = ORIGIN;
    let mut waiting = VecDeque::from([from]);
    let mut last = from;
    let is_goal = |cell: GridPoint| goal.is_some_and(|goal| goal.get(cell));
    while !is_goal(last)
        && let Some([x, y]) = waiting.pop_front()
    {
        last = [x, y];
        for (step, [right, down]) in (0..).zip(STEPS) {
            let next = [x + right, y + down];
            if came_by[index(next)] == UNSEEN {
                came_by[index(next)] = step;
                waiting.push_back(next);
            }
        }
    }
    if goal.is_some() && !is_goal(last) {
        return Vec::new();
    }
    let back =
        |&[x, y]: &GridPoint| STEPS.get(usize::from(came_by[index([x, y])])).map(|step| [x - step[0], y - step[1]]);
    let mut route: Vec<GridPoint> = std::iter::successors(Some(last), back).collect();
    route.reverse();
    route
}

/// The length of a route in pixels, going by its steps along the axes.
pub(super) fn length(route: &[GridPoint]) -> f32 {
    route.windows(2).map(|pair| pair[0][0].abs_diff(pair[1][0]) + pair[0][1].abs_diff(pair[1][1])).sum::<u32>() as f32
}

/// Whether two routes take the same corridors, in either direction.
pub fn are_alike(one: &[GridPoint], other: &[GridPoint], corridor: f32) -> bool {
    let cell = (corridor * 0.75).ceil() as i32;
    let Some([right, bottom]) = one.iter().chain(other).copied().reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])]) else {
        return true;
    };
    let [one, other] = [one, other].map(|route| {
        let mut cells = Bitmap::new(right / cell + 1, bottom / cell + 1);
        for point in route {
            cells.set(point.map(|along| along / cell));
        }
        cells
    });
    let strays = |cells: &Bitmap, from: &Bitmap| cells.clone().without(&from.dilated(1)).count();
    one.is_empty() == other.is_empty() && strays(&one, &other).max(strays(&other, &one)) <= 4
}
