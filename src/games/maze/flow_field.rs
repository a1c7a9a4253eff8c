//! The search for the cheapest way to some goals from every cell, keeping off the walls.

use super::clearance::{Clearance, NEIGHBOURS};
use super::course::Course;
use super::terrain::{PADS, Progress, Tile};
use crate::maze_image::bitmap::GridPoint;

/// For every cell, the cost of reaching a goal and the next cell on the way. Cells are indexed as in a [`Clearance`].
#[derive(Clone, Default)]
pub(super) struct FlowField {
    /// Distance, weighted.
    pub costs: Vec<u32>,
    /// Which of [`NEIGHBOURS`] comes next; anything else at a goal or where none can be reached.
    pub directions: Vec<u8>,
}

/// What all the flow fields of a course are made from.
pub(super) struct Search {
    offsets: [usize; 8],
    /// The cost of crossing each cell outside the pads. It is 0 for one that cannot be crossed.
    weights: Vec<u8>,
    /// The same for the cells of pads. It is empty if there are none.
    pad_weights: Vec<u8>,
    teleporters: Vec<Teleporter>,
    teleport_cost: u32,
    doors: Vec<(usize, u8)>,
    secrets: Vec<usize>,
}

/// One direction of a pair of pads.
struct Teleporter {
    /// The cells beside the pad, each with the direction into it.
    rim: Vec<(usize, u8)>,
    exit: usize,
}

pub(super) const UNREACHED: u32 = u32::MAX;
/// The cost of crossing one cell of open floor.
pub(super) const COST_PER_CELL: u32 = OPEN * LENGTHS[0];
/// The weight of open floor, and what hugging a wall and mud add to it.
const OPEN: u32 = 2;
const HUGGING: u32 = 6;
const MUD: u8 = 3;
/// The lengths of a straight and a diagonal move.
const LENGTHS: [u32; 2] = [5, 7];
/// More than any one move's cost.
const BUCKETS: usize = 128;

impl Search {
    pub fn new(course: &Course, clearance: &Clearance) -> Self {
        let comfort = course.geometry.corridor.floor().max(1) as u32;
        let weight_at: [u8; 256] = std::array::from_fn(|thirds| match thirds as u32 {
            0 => 0,
            thirds => (OPEN + HUGGING * comfort.saturating_sub(thirds) / comfort) as u8,
        });
        let mut weights: Vec<u8> = clearance.thirds.iter().map(|&thirds| weight_at[usize::from(thirds)]).collect();
        let (mut pad_weights, mut doors) = (Vec::new(), Vec::new());
        let mut rims = vec![Vec::new(); PADS.into()];
        for ([x, y], tile) in course.terrain.painted().filter(|&(cell, _)| clearance.at(cell) > 0) {
            let at = clearance.index([x, y]);
            match tile {
                Tile::Mud => weights[at] += MUD,
                Tile::Boost => weights[at] -= 1,
                Tile::Door(key) => doors.push((at, key)),
                Tile::Pad(pad) => {
                    pad_weights.resize(weights.len(), 0);
                    pad_weights[at] = std::mem::take(&mut weights[at]);
                    for direction in [0, 2, 4, 6] {
                        let [right, down] = NEIGHBOURS[usize::from(direction)];
                        let beside = [x - right, y - down];
                        if !matches!(course.terrain.tile(beside), Tile::Pad(_)) {
                            rims[usize::from(pad)].push((clearance.index(beside), direction));
                        }
                    }
                }
                _ => {}
            }
        }
        let teleporter = |(pad, rim)| Some(Teleporter { rim, exit: clearance.index(course.terrain.exit_of(pad)?) });
        Self {
            offsets: clearance.offsets(),
            teleporters: (0..).zip(rims).filter(|(_, rim)| !rim.is_empty()).filter_map(teleporter).collect(),
            teleport_cost: 3 * comfort * COST_PER_CELL,
            secrets: course.secrets.points().map(|cell| clearance.index(cell)).collect(),
            weights,
            pad_weights,
            doors,
        }
    }

    /// The field of a racer with this progress. Each goal comes with the cost that is left from there.
    pub fn field(&self, clearance: &Clearance, goals: &[(GridPoint, u32)], progress: Progress) -> FlowField {
        let mut weights = self.weights.clone();
        for &(at, _) in self.doors.iter().filter(|&&(_, key)| !progress.has_key(key)) {
            weights[at] = 0;
        }
        let mut field = FlowField { costs: vec![UNREACHED; weights.len()], directions: vec![8; weights.len()] };
        let mut seeds = Vec::new();
        for &(cell, cost) in goals.iter().filter(|&&(_, cost)| cost != UNREACHED) {
            field.costs[clearance.index(cell)] = cost;
            seeds.push(clearance.index(cell));
        }
        let secret_weights = Vec::from_iter(self.secrets.iter().map(|&at| std::mem::take(&mut weights[at])));
        self.settle(&mut field, seeds, &weights);

        // Secret passages come second, and lead only to cells that have no honest way.
        let mut entrances = Vec::new();
        for (&at, weight) in self.secrets.iter().zip(secret_weights) {
            weights[at] = weight;
            let around = self.offsets.map(|offset| at.wrapping_add(offset));
            entrances
                .extend(around.into_iter().filter(|&next| field.costs[next] != UNREACHED && self.weights[next] != 0));
        }
        if !entrances.is_empty() {
            for (weight, _) in weights.iter_mut().zip(&field.costs).filter(|(_, cost)| **cost != UNREACHED) {
                *weight = 0;
            }
            self.settle(&mut field, entrances, &weights);
        }
        field
    }

    /// Spreads costs from some cells, and again from each teleporter that turns out to be a short cut.
    fn settle(&self, field: &mut FlowField, mut seeds: Vec<usize>, weights: &[u8]) {
        while !seeds.is_empty() {
            field.spread(std::mem::take(&mut seeds), weights, self.offsets);
            let rims = self.teleporters.iter().flat_map(|teleporter| &teleporter.rim).map(|&(at, _)| at);
            field.spread(rims.filter(|&at| field.costs[at] != UNREACHED).collect(), &self.pad_weights, self.offsets);
            for Teleporter { rim, exit } in &self.teleporters {
                let cost = field.costs[*exit].saturating_add(self.teleport_cost);
                for &(at, direction) in rim {
                    if weights[at] != 0 && cost < field.costs[at] {
                        field.costs[at] = cost;
                        field.directions[at] = direction;
                        seeds.push(at);
                    }
                }
            }
        }
    }
}

impl FlowField {
    /// Dijkstra's search with a ring of buckets, from cells whose costs are known, over cells of weight above 0.
    fn spread(&mut self, mut seeds: Vec<usize>, weights: &[u8], offsets: [usize; 8]) {
        seeds.sort_unstable_by_key(|&at| (std::cmp::Reverse(self.costs[at]), at));
        seeds.dedup();
        let mut buckets: [Vec<usize>; BUCKETS] = std::array::from_fn(|_| Vec::new());
        let (mut cost, mut waiting) = (0, 0);
        while waiting > 0 || !seeds.is_empty() {
            if let (0, Some(&seed)) = (waiting, seeds.last()) {
                cost = cost.max(self.costs[seed]);
            }
            let mut due = std::mem::take(&mut buckets[cost as usize % BUCKETS]);
            waiting -= due.len();
            while let Some(seed) = seeds.pop_if(|seed| self.costs[*seed] <= cost) {
                due.push(seed);
            }
            for at in due.drain(..) {
                if self.costs[at] != cost {
                    continue;
                }
                let around = offsets.map(|offset| weights[at.wrapping_add(offset)]);
                for direction in 0..8 {
                    let next = at.wrapping_add(offsets[direction]);
                    let total = cost + LENGTHS[direction % 2] * u32::from(around[direction]);
                    let cuts_corner =
                        || direction % 2 == 1 && (around[direction - 1] == 0 || around[(direction + 1) % 8] == 0);
                    if total < self.costs[next] && around[direction] != 0 && !cuts_corner() {
                        self.costs[next] = total;
                        self.directions[next] = (direction as u8 + 4) % 8;
                        buckets[total as usize % BUCKETS].push(next);
                        waiting += 1;
                    }
                }
            }
            buckets[cost as usize % BUCKETS] = due;
            cost += 1;
        }
    }
}
