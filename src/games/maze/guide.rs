//! The way to the nearest finish from every cell, keeping off the walls. Bots and rankings share it.

use super::clearance::{AROUND, Clearance};
use super::course::Course;
use crate::maze_image::bitmap::GridPoint;

#[derive(Clone)]
pub struct Guide {
    pub(super) clearance: Clearance,
    /// The effort of getting to a finish: distance, weighted.
    efforts: Vec<u32>,
    /// Which of [`AROUND`] comes next; anything else at a finish or where none can be reached.
    ways: Vec<u8>,
}

const UNREACHED: u32 = u32::MAX;
/// The weight of open floor, and what hugging a wall adds to it.
const OPEN: u32 = 2;
const HUGGING: u32 = 6;
/// The lengths of a straight and a diagonal move.
const LENGTHS: [u32; 2] = [5, 7];
/// More than any one move's effort.
const BUCKETS: usize = 64;

impl Guide {
    /// The effort of crossing one cell of open floor.
    pub(super) const EFFORT_PER_CELL: u32 = OPEN * LENGTHS[0];

    pub(super) fn new(course: &Course) -> Self {
        let clearance = Clearance::new(&course.walls);
        let comfort = course.plan.corridor.floor().max(1) as u32;
        let weight_at: [u8; 256] = std::array::from_fn(|thirds| match thirds as u32 {
            0 => 0,
            thirds => (OPEN + HUGGING * comfort.saturating_sub(thirds) / comfort) as u8,
        });
        let mut weights: Vec<u8> = clearance.thirds.iter().map(|&thirds| weight_at[usize::from(thirds)]).collect();
        let mut guide = Self { efforts: vec![UNREACHED; weights.len()], ways: vec![8; weights.len()], clearance };

        let secrets: Vec<usize> = course.secrets.points().map(|cell| guide.clearance.index(cell)).collect();
        secrets.iter().for_each(|&at| weights[at] = 0);
        let finishes: Vec<usize> = course.finishes.points().map(|cell| guide.clearance.index(cell)).collect();
        finishes.iter().for_each(|&at| guide.efforts[at] = 0);
        guide.spread(finishes, &weights);

        // Secret passages come second, and lead only to cells that have no honest way.
        let mut doors = Vec::new();
        for &at in &secrets {
            weights[at] = weight_at[usize::from(guide.clearance.thirds[at])];
            let around = guide.clearance.offsets().map(|offset| at.wrapping_add(offset));
            doors.extend(around.into_iter().filter(|&next| guide.efforts[next] != UNREACHED));
        }
        if !doors.is_empty() {
            weights
                .iter_mut()
                .zip(&guide.efforts)
                .filter(|(_, effort)| **effort != UNREACHED)
                .for_each(|(w, _)| *w = 0);
            guide.spread(doors, &weights);
        }
        guide
    }

    /// Dijkstra's search with a ring of buckets, from cells whose efforts are known, over cells of weight above 0.
    fn spread(&mut self, mut seeds: Vec<usize>, weights: &[u8]) {
        seeds.sort_unstable_by_key(|&at| (std::cmp::Reverse(self.efforts[at]), at));
        seeds.dedup();
        let offsets = self.clearance.offsets();
        let mut buckets: [Vec<usize>; BUCKETS] = std::array::from_fn(|_| Vec::new());
        let (mut effort, mut waiting) = (0, 0);
        while waiting > 0 || !seeds.is_empty() {
            let mut due = std::mem::take(&mut buckets[effort as usize % BUCKETS]);
            waiting -= due.len();
            while let Some(seed) = seeds.pop_if(|seed| self.efforts[*seed] <= effort) {
                due.push(seed);
            }
            for at in due.drain(..) {
                if self.efforts[at] != effort {
                    continue;
                }
                let around = offsets.map(|offset| weights[at.wrapping_add(offset)]);
                for way in 0..8 {
                    let next = at.wrapping_add(offsets[way]);
                    let total = effort + LENGTHS[way % 2] * u32::from(around[way]);
                    let cuts_corner = || way % 2 == 1 && (around[way - 1] == 0 || around[(way + 1) % 8] == 0);
                    if total < self.efforts[next] && around[way] != 0 && !cuts_corner() {
                        (self.efforts[next], self.ways[next]) = (total, (way as u8 + 4) % 8);
                        buckets[total as usize % BUCKETS].push(next);
                        waiting += 1;
                    }
                }
            }
            buckets[effort as usize % BUCKETS] = due;
            effort += 1;
        }
    }

    /// `u32::MAX` where no finish can be reached.
    pub(super) fn effort(&self, cell: GridPoint) -> u32 {
        self.efforts[self.clearance.index(cell)]
    }

    /// The cells from this one, which must be in the course, to a finish.
    pub(super) fn route(&self, from: GridPoint) -> impl Iterator<Item = GridPoint> {
        std::iter::successors(Some(from), |&[x, y]| {
            let [right, down] = AROUND.get(usize::from(self.ways[self.clearance.index([x, y])]))?;
            Some([x + right, y + down])
        })
    }
}
