//! The arena at one bit for each square of a few worm widths, by which bots judge space.

use crate::maze_image::GridPoint;

/// The arena at one bit for each square, which is set while the square is free.
#[derive(Clone)]
pub struct OccupancyGrid {
    /// A square's side in pixels.
    pub side: i32,
    size: GridPoint,
    /// Three words a row are enough for the widest arena; the fourth spares a reader from minding the end.
    free: Vec<[u64; 4]>,
}

impl OccupancyGrid {
    pub fn new(arena: GridPoint, radius: i32) -> Self {
        let side = (4 * radius).max(12);
        let size = arena.map(|length| (length + side - 1) / side);
        let row = std::array::from_fn(|word| low_bits(size[0] - 64 * word as i32));
        Self { side, size, free: vec![row; size[1] as usize] }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.free.copy_from_slice(&other.free);
    }

    /// Blocks the square that holds a pixel, if any does.
    pub fn block(&mut self, pixel: GridPoint) {
        let [x, y] = pixel.map(|along| (along / self.side) as usize);
        if let Some(word) = self.free.get_mut(y).and_then(|row| row.get_mut(x / 64)) {
            *word &= !(1 << (x % 64));
        }
    }

    /// The free squares of a row, 64 of them from a column on, lowest bit first.
    pub fn free_from(&self, [left, y]: GridPoint, wraps: bool) -> u64 {
        let [width, height] = self.size;
        let Some(row) = self.free.get(if wraps { y.rem_euclid(height) } else { y } as usize) else { return 0 };
        let from = |x: i32| match x {
            -63..0 => row[0] << -x,
            0..192 => {
                let word = x as usize / 64;
                ((u128::from(row[word + 1]) << 64 | u128::from(row[word])) >> (x % 64)) as u64
            }
            _ => 0,
        };
        if wraps { from(left) | from(left - width) | from(left + width) } else { from(left) }
    }
}

fn low_bits(count: i32) -> u64 {
    ((1u128 << count.clamp(0, 64)) - 1) as u64
}
