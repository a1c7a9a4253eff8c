//! How far each cell is from the nearest wall.

use wide::u8x16;

use crate::maze_image::bitmap::{Bitmap, GridPoint};

/// A distance map of the floor.
/// Distances in thirds of a cell, up to 255. Walls are 0, and so is a rim of one cell all round, which
/// spares those who look at neighbours from minding the edges.
#[derive(Clone)]
pub struct Clearance {
    pub stride: usize,
    pub thirds: Vec<u8>,
}

/// The eight neighbours, clockwise from the right; the odd ones are diagonal.
pub const NEIGHBOURS: [GridPoint; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

impl Clearance {
    pub fn new(walls: &Bitmap) -> Self {
        let (stride, height) = (walls.width() as usize + 2, walls.height() as usize);
        let mut thirds = vec![0; stride * (height + 2)];
        for run in walls.inverse().runs() {
            thirds[(run.y as usize + 1) * stride + 1..][run.xs.start as usize..run.xs.end as usize].fill(u8::MAX);
        }
        let spread = |last: u8, cell: &mut u8| {
            *cell = last.saturating_add(3).min(*cell);
            *cell
        };
        for y in 1..=height {
            let (above, row) = thirds[(y - 1) * stride..][..2 * stride].split_at_mut(stride);
            spread_across(above, row);
            row.iter_mut().fold(0, spread);
        }
        for y in (1..=height).rev() {
            let (row, below) = thirds[y * stride..][..2 * stride].split_at_mut(stride);
            spread_across(below, row);
            row.iter_mut().rfold(0, spread);
        }
        Self { stride, thirds }
    }

    /// Where a cell of the bitmap is in `thirds`.
    pub fn index(&self, [x, y]: GridPoint) -> usize {
        (y + 1) as usize * self.stride + (x + 1) as usize
    }

    pub fn at(&self, cell: GridPoint) -> u8 {
        self.thirds[self.index(cell)]
    }

    /// What to add to an index, wrapping, to get to each of [`NEIGHBOURS`].
    pub fn offsets(&self) -> [usize; 8] {
        NEIGHBOURS.map(|[x, y]| (y as isize * self.stride as isize + x as isize) as usize)
    }
}

fn spread_across(from: &[u8], row: &mut [u8]) {
    let [three, four] = const { [u8x16::from_array([3; 16]), u8x16::from_array([4; 16])] };
    let (sixteens, _) = row[1..from.len() - 1].as_chunks_mut::<16>();
    let done = 16 * sixteens.len();
    for (at, cells) in (0..).step_by(16).zip(sixteens) {
        let near = |across: usize| u8x16::from_array(from[at + across..].as_chunks().0[0]);
        let nearest = near(1).saturating_add(three).min(near(0).min(near(2)).saturating_add(four));
        *cells = nearest.min(u8x16::from_array(*cells)).to_array();
    }
    for (cell, near) in row[1 + done..].iter_mut().zip(from[done..].windows(3)) {
        *cell = near[1].saturating_add(3).min(near[0].min(near[2]).saturating_add(4)).min(*cell);
    }
}
