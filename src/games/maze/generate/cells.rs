//! Cells, the doors that make a maze of them, and the walls that are left.

use std::collections::{BTreeMap, HashMap};

use super::tiling::Tiling;
use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::sim::Rng;

/// A cell's number; 0 is the outside.
pub(super) type Cell = usize;

/// The graph of cells that a [`Tiling`] cuts a picture into, and the doors that have been carved.
pub(super) struct Cells {
    size: [u32; 2],
    of_pixel: Vec<u32>,
    pub centres: Vec<GridPoint>,
    /// For each cell, those that share enough wall with it for a door.
    neighbours: Vec<Vec<Cell>>,
    /// For each cell, the one from which a door was dug to it.
    entered_from: Vec<Option<Cell>>,
}

impl Cells {
    pub fn new(tiling: &Tiling, size: [u32; 2]) -> Self {
        let mut numbers = HashMap::from([(None, 0)]);
        let mut sums = vec![[0u64; 3]];
        let mut last = (None, 0);
        let mut of_pixel = Vec::with_capacity((size[0] * size[1]) as usize);
        for (x, y) in (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y))) {
            let key = tiling.cell(x, y);
            if key != last.0 {
                last = (key, *numbers.entry(key).or_insert(sums.len()));
                sums.resize(numbers.len(), [0; 3]);
            }
            let sum = &mut sums[last.1];
            *sum = [sum[0] + u64::from(x), sum[1] + u64::from(y), sum[2] + 1];
            of_pixel.push(last.1 as u32);
        }
        let centres = sums.iter().map(|&[x, y, count]| [x, y].map(|sum| (sum / count.max(1)) as i32)).collect();
        let mut cells = Self { size, of_pixel, centres, neighbours: Vec::new(), entered_from: vec![None; sums.len()] };

        let mut bounds: BTreeMap<[Cell; 2], [GridPoint; 2]> = BTreeMap::new();
        for ([x, y], pair) in cells.borders().filter(|(_, pair)| pair[0] != 0) {
            let [low, high] = bounds.entry(pair).or_insert([[x, y]; 2]);
            *low = [low[0].min(x), low[1].min(y)];
            *high = [high[0].max(x), high[1].max(y)];
        }
        cells.neighbours.resize(sums.len(), Vec::new());
        for ([a, b], [low, high]) in bounds {
            if ((high[0] - low[0]) as f32).hypot((high[1] - low[1]) as f32) >= tiling.min_door() {
                cells.neighbours[a].push(b);
                cells.neighbours[b].push(a);
            }
        }
        cells
    }

    pub fn at(&self, [x, y]: GridPoint) -> Cell {
        self.of_pixel[y as usize * self.size[0] as usize + x as usize] as Cell
    }

    /// Every pixel whose left or upper neighbour is in another cell, with the two cells, lower first.
    fn borders(&self) -> impl Iterator<Item = (GridPoint, [Cell; 2])> {
        let pixels = (1..self.size[1] as i32).flat_map(|y| (1..self.size[0] as i32).map(move |x| [x, y]));
        pixels.flat_map(move |[x, y]| {
            let here = self.at([x, y]);
            let others = [self.at([x - 1, y]), self.at([x, y - 1])].into_iter().filter(move |&other| other != here);
            others.map(move |other| ([x, y], [here.min(other), here.max(other)]))
        })
    }

    /// Opens just enough doors to join the cells, and gives the start and the cell farthest from it.
    /// Mostly digging on from the newest cell makes long passages; sometimes from an old one, real choices.
    pub fn carve(&mut self, rng: &mut Rng) -> [Cell; 2] {
        let usable = (1..self.centres.len()).filter(|&cell| self.neighbours[cell].len() >= 2);
        let start = usable.min_by_key(|&cell| self.centres[cell][0] + self.centres[cell][1]).unwrap_or(1);
        let mut depths = vec![None; self.centres.len()];
        let mut open = vec![start];
        depths[start] = Some(0u32);
        while !open.is_empty() {
            let nth = if rng.chance(1, 14) { rng.below(open.len() as u32) as usize } else { open.len() - 1 };
            let cell = open[nth];
            rng.shuffle(&mut self.neighbours[cell]);
            if let Some(&next) = self.neighbours[cell].iter().find(|&&next| depths[next].is_none()) {
                depths[next] = depths[cell].map(|depth| depth + 1);
                self.entered_from[next] = Some(cell);
                open.push(next);
            } else {
                open.remove(nth);
            }
        }
        [start, (1..depths.len()).max_by_key(|&cell| depths[cell]).unwrap_or(start)]
    }

    /// Every border with no door, drawn with a round brush.
    pub fn walls(&self, radius: i32) -> Bitmap {
        let mut walls = Bitmap::new(self.size[0] as i32, self.size[1] as i32);
        let has_door = |[a, b]: [Cell; 2]| self.entered_from[a] == Some(b) || self.entered_from[b] == Some(a);
        for (point, _) in self.borders().filter(|&(_, pair)| !has_door(pair)) {
            walls.paint_disc(point, radius, true);
        }
        walls
    }
}
