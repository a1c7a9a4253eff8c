//! The connected components of a bitmap.

use super::bitmap::{Bitmap, GridPoint, Run};
use crate::sim::Rng;

/// A connected component of a bitmap. It is never empty.
#[derive(Clone, Debug)]
pub struct Blob(Vec<Run>);

/// Whether pixels are joined by their four sides only, as floors are, or by their corners too, as walls are.
#[derive(Clone, Copy)]
pub enum Connectivity {
    Four = 0,
    Eight = 1,
}

/// The smallest rectangle round some pixels. Both corners are in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: GridPoint,
    pub high: GridPoint,
}

impl Bounds {
    fn of(run: &Run) -> Self {
        Self { low: [run.xs.start, run.y], high: [run.xs.end - 1, run.y] }
    }

    pub fn size(self) -> [i32; 2] {
        [0, 1].map(|axis| self.high[axis] - self.low[axis] + 1)
    }

    /// The longer side.
    pub fn extent(self) -> i32 {
        self.size()[0].max(self.size()[1])
    }

    pub fn area(self) -> i64 {
        i64::from(self.size()[0]) * i64::from(self.size()[1])
    }

    pub fn middle(self) -> GridPoint {
        [0, 1].map(|axis| self.low[axis].midpoint(self.high[axis]))
    }

    pub fn union(self, other: Self) -> Self {
        let low = [0, 1].map(|axis| self.low[axis].min(other.low[axis]));
        Self { low, high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])) }
    }

    /// The area that is in both.
    pub fn overlap(self, other: Self) -> i64 {
        let side = |axis: usize| self.high[axis].min(other.high[axis]) - self.low[axis].max(other.low[axis]) + 1;
        i64::from(side(0).max(0)) * i64::from(side(1).max(0))
    }

    /// The pixel in it that is nearest to a point.
    pub fn nearest(self, to: GridPoint) -> GridPoint {
        [0, 1].map(|axis| to[axis].clamp(self.low[axis], self.high[axis]))
    }
}

impl Blob {
    pub fn bounds(&self) -> Bounds {
        self.0.iter().map(Bounds::of).fold(Bounds::of(&self.0[0]), Bounds::union)
    }

    /// How many horizontal runs it has, which grows with the length of its outline.
    pub fn intricacy(&self) -> usize {
        self.0.len()
    }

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
    /// `None` if no pixel is set.
    pub fn bounds(&self) -> Option<Bounds> {
        self.runs().map(|run| Bounds::of(&run)).reduce(Bounds::union)
    }

    /// The set pixel that is nearest to a point.
    pub fn nearest(&self, to: GridPoint) -> Option<GridPoint> {
        if self.get(to) {
            return Some(to);
        }
        self.runs().map(|run| Bounds::of(&run).nearest(to)).min_by_key(|&point| distance_squared(point, to))
    }

    /// The largest connected component, joined by sides.
    pub fn largest_blob(self) -> Option<Blob> {
        self.blobs(Connectivity::Four).max_by_key(Blob::area)
    }

    /// Up to about `count` set pixels, spread over the whole bitmap.
    pub fn sample(&self, count: usize) -> Vec<GridPoint> {
        let mut rng = Rng::new(0);
        let anywhere = |_| [rng.between(0, self.width() - 1), rng.between(0, self.height() - 1)];
        (0..count * 40).map(anywhere).filter(|&point| self.get(point)).take(count).collect()
    }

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
