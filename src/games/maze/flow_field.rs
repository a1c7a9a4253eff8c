//! The way to the nearest finish from every cell, keeping off the walls. Bots and rankings share it.

use super::clearance::{Clearance, NEIGHBOURS};
use super::course::Course;
use crate::maze_image::bitmap::GridPoint;

/// For every cell, the cost of reaching a finish and the next cell on the way.
#[derive(Clone)]
pub struct FlowField {
    pub(super) clearance: Clearance,
    /// The cost of getting to a finish: distance, weighted.
    costs: Vec<u32>,
    /// Which of [`NEIGHBOURS`] comes next; anything else at a finish or where none can be reached.
    directions: Vec<u8>,
}

const UNREACHED: u32 = u32::MAX;
/// The weight of open floor, and what hugging a wall adds to it.
const OPEN: u32 = 2;
const HUGGING: u32 = 6;
/// The lengths of a straight and a diagonal move.
const LENGTHS: [u32; 2] = [5, 7];
/// More than any one move's cost.
const BUCKETS: usize = 64;

impl FlowField {
    /// The cost of crossing one cell of open floor.
    pub(super) const COST_PER_CELL: u32 = OPEN * LENGTHS[0];

    pub(super) fn new(course: &Course) -> Self {
        let clearance = Clearance::new(&course.walls);
        let comfort = course.geometry.corridor.floor().max(1) as u32;
        let weight_at: [u8; 256] = std::array::from_fn(|thirds| match thirds as u32 {
            0 => 0,
            thirds => (OPEN + HUGGING * comfort.saturating_sub(thirds) / comfort) as u8,
        });
        let mut weights: Vec<u8> = clearance.thirds.iter().map(|&thirds| weight_at[usize::from(thirds)]).collect();
        let mut flow_field =
            Self { costs: vec![UNREACHED; weights.len()], directions: vec![8; weights.len()], clearance };

        let secrets: Vec<usize> = course.secrets.points().map(|cell| flow_field.clearance.index(cell)).collect();
        for &at in secrets.iter() {
            weights[at] = 0;
        }
        let finishes: Vec<usize> = course.finishes.points().map(|cell| flow_field.clearance.index(cell)).collect();
        for &at in finishes.iter() {
            flow_field.costs[at] = 0;
        }
        flow_field.spread(finishes, &weights);

        // Secret passages come second, and lead only to cells that have no honest way.
        let mut entrances = Vec::new();
        for &at in &secrets {
            weights[at] = weight_at[usize::from(flow_field.clearance.thirds[at])];
            let around = flow_field.clearance.offsets().map(|offset| at.wrapping_add(offset));
            entrances.extend(around.into_iter().filter(|&next| flow_field.costs[next] != UNREACHED));
        }
        if !entrances.is_empty() {
            for (w, _) in weights.iter_mut().zip(&flow_field.costs).filter(|(_, cost)| **cost != UNREACHED) {
                *w = 0;
            }
            flow_field.spread(entrances, &weights);
        }
        flow_field
    }

    /// Dijkstra's search with a ring of buckets, from cells whose costs are known, over cells of weight above 0.
    fn spread(&mut self, mut seeds: Vec<usize>, weights: &[u8]) {
        seeds.sort_unstable_by_key(|&at| (std::cmp::Reverse(self.costs[at]), at));
        seeds.dedup();
        let offsets = self.clearance.offsets();
        let mut buckets: [Vec<usize>; BUCKETS] = std::array::from_fn(|_| Vec::new());
        let (mut cost, mut waiting) = (0, 0);
        while waiting > 0 || !seeds.is_empty() {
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

    /// `u32::MAX` where no finish can be reached.
    pub(super) fn cost(&self, cell: GridPoint) -> u32 {
        self.costs[self.clearance.index(cell)]
    }

    /// The cells from this one, which must be in the course, to a finish.
    pub(super) fn route(&self, from: GridPoint) -> impl Iterator<Item = GridPoint> {
        std::iter::successors(Some(from), |&[x, y]| {
            let [right, down] = NEIGHBOURS.get(usize::from(self.directions[self.clearance.index([x, y])]))?;
            Some([x + right, y + down])
        })
    }
}
