//! The connected components of a bitmap.

use super::bitmap::{Bitmap, GridPoint, Run};

/// A connected component of a bitmap. It is never empty.
#[derive(Clone, Debug)]
pub struct Blob(Vec<Run>);

/// Whether pixels are joined by their four sides only, as floors are, or by their corners too, as walls are.
#[derive(Clone, Copy)]
pub enum Connectivity {
    Four = 0,
    Eight = 1,
}

impl Blob {
    pub(crate) fn area(&self) -> i64 {
        self.0.iter().map(|run| run.xs.len() as i64).sum()
    }

    pub fn points(&self) -> impl Iterator<Item = GridPoint> {
        self.0.iter().flat_map(|run| run.xs.clone().map(|x| [x, run.y]))
    }

    /// The leftmost, then topmost, pixel.
    pub fn first(&self) -> GridPoint {
        self.0.iter().map(|run| [run.xs.start, run.y]).min().unwrap_or_default()
    }

    /// The pixel nearest the centroid.
    pub(crate) fn centre(&self) -> GridPoint {
        let sum = |axis: usize| self.points().map(|point| i64::from(point[axis])).sum::<i64>();
        let centroid = [0, 1].map(|axis| ((2 * sum(axis) + self.area()) / (2 * self.area())) as i32);
        self.points().min_by_key(|&point| distance_squared(point, centroid)).unwrap_or_default()
    }

    pub fn paint(&self, onto: &mut Bitmap, on: bool) {
        for run in self.0.iter() {
            onto.paint(run, on);
        }
    }
}

pub(crate) fn distance_squared(a: GridPoint, b: GridPoint) -> i64 {
    i64::from(a[0] - b[0]).pow(2) + i64::from(a[1] - b[1]).pow(2)
}

impl Bitmap {
    /// Splits the bitmap into its connected components.
    pub(crate) fn blobs(mut self, connectivity: Connectivity) -> impl Iterator<Item = Blob> {
        let [mut x, mut y] = [0, 0];
        std::iter::from_fn(move || {
            while y < self.height() {
                x = self.seek(y, x..self.width(), true);
                if x < self.width() {
                    let mut runs = Vec::new();
                    self.erase_from([x, y], connectivity, |run| runs.push(run.clone()));
                    return Some(Blob(runs));
                }
                [x, y] = [0, y + 1];
            }
            None
        })
    }

    /// All that can be walked to from `seed` on set pixels, never slipping between two corners.
    pub fn flood_fill(&self, seed: GridPoint) -> Self {
        let mut rest = self.clone();
        if self.get(seed) {
            rest.erase_from(seed, Connectivity::Four, |_| ());
        }
        self.clone().without(&rest)
    }

    /// A bitmap of this size that holds just these blobs.
    pub(crate) fn only<'a>(&self, blobs: impl IntoIterator<Item = &'a Blob>) -> Self {
        let mut only = self.blank();
        for blob in blobs {
            blob.paint(&mut only, true);
        }
        only
    }

    fn erase_from(&mut self, seed: GridPoint, connectivity: Connectivity, mut erased: impl FnMut(&Run)) {
        let first = self.run_at(seed);
        self.paint(&first, false);
        let mut waiting = vec![first];
        while let Some(run) = waiting.pop() {
            erased(&run);
            for y in [run.y - 1, run.y + 1] {
                let mut x = (run.xs.start - connectivity as i32).max(0);
                let end = (run.xs.end + connectivity as i32).min(self.width());
                while (0..self.height()).contains(&y) {
                    x = self.seek(y, x..end, true);
                    if x == end {
                        break;
                    }
                    let next = self.run_at([x, y]);
                    self.paint(&next, false);
                    waiting.push(next);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diagonal_line_is_one_wall_and_parts_two_floors() {
        let line = Bitmap::from_fn(150, 150, |[x, y]| x == y);
        assert_eq!(line.clone().blobs(Connectivity::Eight).map(|blob| blob.area()).collect::<Vec<_>>(), [150]);
        assert_eq!(line.inverse().blobs(Connectivity::Four).count(), 2);
        assert_eq!(line.inverse().flood_fill([149, 3]).count(), 149 * 75);
    }
}
