//! One bit a pixel: walls, markers and areas, with the few operations that reading a picture needs.

use std::ops::Range;

/// The column and row of a pixel.
pub type GridPoint = [i32; 2];

/// An image of one bit a pixel. Everything beyond the edges is unset.
#[derive(Clone, PartialEq, Eq)]
pub struct Bitmap {
    width: i32,
    height: i32,
    /// Words in a row. The spare bits of the last one are 0.
    stride: usize,
    words: Vec<u64>,
}

/// A horizontal run of pixels.
#[derive(Clone, Debug)]
pub struct Run {
    pub y: i32,
    pub xs: Range<i32>,
}

impl Bitmap {
    pub fn new(width: i32, height: i32) -> Self {
        let stride = (width as usize).div_ceil(64);
        Self { width, height, stride, words: vec![0; stride * height as usize] }
    }

    /// Packs the rows that `fill` writes as bytes of 0 or 1, a shape that compilers vectorise.
    pub(crate) fn from_rows(width: i32, height: i32, mut fill: impl FnMut(usize, &mut [u8])) -> Self {
        let mut bitmap = Self::new(width, height);
        let mut flags = vec![0; bitmap.stride * 64];
        for (y, row) in bitmap.words.chunks_exact_mut(bitmap.stride).enumerate() {
            fill(y, &mut flags[..width as usize]);
            for (word, flags) in row.iter_mut().zip(flags.as_chunks::<64>().0) {
                // The product gathers the low bits of eight bytes in its top byte.
                let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
                *word = flags.as_chunks().0.iter().rev().fold(0, |word, eight| word << 8 | gather(eight));
            }
        }
        bitmap
    }

    #[cfg(test)]
    pub fn from_fn(width: i32, height: i32, is_set: impl Fn(GridPoint) -> bool) -> Self {
        Self::from_rows(width, height, |y, row| {
            for (flag, x) in row.iter_mut().zip(0..) {
                *flag = is_set([x, y as i32]).into();
            }
        })
    }

    /// The inverse of [`Bitmap::bytes`]; missing bytes are 0.
    pub fn from_bytes(width: i32, height: i32, bytes: &[u8]) -> Self {
        let mut bitmap = Self::new(width, height);
        for (word, eight) in bitmap.words.iter_mut().zip(bytes.as_chunks().0) {
            *word = u64::from_le_bytes(*eight);
        }
        bitmap.trimmed()
    }

    /// Row after row, low bit first, each row padded to 8 bytes.
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes())
    }

    /// Returns an empty bitmap of the same size.
    pub(crate) fn blank(&self) -> Self {
        Self::new(self.width, self.height)
    }

    pub fn width(&self) -> i32 {
        self.width
    }

    pub fn height(&self) -> i32 {
        self.height
    }

    #[inline]
    pub(crate) fn in_bounds(&self, [x, y]: GridPoint) -> bool {
        (x as u32) < self.width as u32 && (y as u32) < self.height as u32
    }

    #[inline]
    pub fn get(&self, [x, y]: GridPoint) -> bool {
        self.in_bounds([x, y]) && self.words[y as usize * self.stride + x as usize / 64] >> (x & 63) & 1 != 0
    }

    pub fn set(&mut self, [x, y]: GridPoint) {
        self.paint(&Run { y, xs: x..x + 1 }, true);
    }

    /// Sets or clears as much of the run as lies inside.
    pub fn paint(&mut self, run: &Run, on: bool) {
        let mut x = run.xs.start.max(0);
        let end = run.xs.end.min(self.width);
        while x < end && (0..self.height).contains(&run.y) {
            let count = (64 - x % 64).min(end - x);
            let mask = u64::MAX >> (64 - count) << (x % 64);
            let word = &mut self.words[run.y as usize * self.stride + x as usize / 64];
            *word = if on { *word | mask } else { *word & !mask };
            x += count;
        }
    }

    pub(crate) fn paint_disc(&mut self, [x, y]: GridPoint, radius: i32, on: bool) {
        for down in -radius..=radius {
            let half = (radius * radius - down * down).isqrt();
            self.paint(&Run { y: y + down, xs: x - half..x + half + 1 }, on);
        }
    }

    /// Sets the pixels within `radius` of a line.
    pub(crate) fn paint_line(&mut self, [x, y]: GridPoint, [to_x, to_y]: GridPoint, radius: i32) {
        let dabs = (to_x - x).abs().max((to_y - y).abs()).max(1);
        let along =
            |from: i32, to: i32, dab: i32| from + (i64::from(to - from) * i64::from(dab) / i64::from(dabs)) as i32;
        for dab in 0..=dabs {
            self.paint_disc([along(x, to_x, dab), along(y, to_y, dab)], radius, true);
        }
    }

    /// How many pixels are set in both.
    pub(crate) fn count_shared(&self, other: &Self) -> u64 {
        self.words.iter().zip(&other.words).map(|(a, b)| u64::from((a & b).count_ones())).sum()
    }

    pub fn count(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub(crate) fn intersects(&self, other: &Self) -> bool {
        self.words.iter().zip(&other.words).any(|(a, b)| a & b != 0)
    }

    pub(crate) fn and(self, other: &Self) -> Self {
        self.merged(other, |a, b| a & b)
    }

    pub fn or(self, other: &Self) -> Self {
        self.merged(other, |a, b| a | b)
    }

    pub(crate) fn without(self, other: &Self) -> Self {
        self.merged(other, |a, b| a & !b)
    }

    pub fn inverse(&self) -> Self {
        Self { words: self.words.iter().map(|word| !word).collect(), ..*self }.trimmed()
    }

    fn merged(mut self, other: &Self, merge: impl Fn(u64, u64) -> u64) -> Self {
        for (a, &b) in self.words.iter_mut().zip(&other.words) {
            *a = merge(*a, b);
        }
        self
    }

    /// Clears the spare bits of each row.
    fn trimmed(mut self) -> Self {
        let mask = u64::MAX >> (self.stride as i32 * 64 - self.width);
        for row in self.words.chunks_exact_mut(self.stride) {
            row[row.len() - 1] &= mask;
        }
        self
    }

    /// Moved right and down onto a bitmap of another size.
    pub fn placed(&self, by: GridPoint, width: i32, height: i32) -> Self {
        let mut placed = Self::new(width, height);
        placed.overlay(self, by);
        placed.trimmed()
    }

    /// Sets the pixels of another bitmap, moved right and down. It may set spare bits too.
    fn overlay(&mut self, other: &Self, [right, down]: GridPoint) {
        let rows = down.max(0)..(other.height + down).min(self.height);
        if rows.is_empty() {
            return;
        }
        let to = &mut self.words[rows.start as usize * self.stride..rows.end as usize * self.stride];
        let from = &other.words[(rows.start - down) as usize * other.stride..];
        if right == 0 && self.stride == other.stride {
            for (to, from) in to.iter_mut().zip(from) {
                *to |= from;
            }
            return;
        }
        // Each word lands across two, and the two parts are moved in turn.
        let (words, bits) = (right.div_euclid(64), right.rem_euclid(64) as u32);
        for (words, up, back) in [(words, bits, 0), (words + 1, 0, 64 - bits)] {
            let (to_skip, from_skip) = (words.max(0) as usize, (-words).max(0) as usize);
            if back == 64 || to_skip >= self.stride || from_skip >= other.stride {
                continue;
            }
            for (to, from) in to.chunks_exact_mut(self.stride).zip(from.chunks_exact(other.stride)) {
                for (to, from) in to[to_skip..].iter_mut().zip(&from[from_skip..]) {
                    *to |= from << up >> back;
                }
            }
        }
    }

    pub(crate) fn shifted(&self, by: GridPoint) -> Self {
        self.placed(by, self.width, self.height)
    }

    /// Spreads every set pixel into a square that reaches `radius` each way.
    pub(crate) fn dilated(&self, radius: i32) -> Self {
        self.clone().swept([[1, 0], [0, 1]], radius)
    }

    /// Spreads every set pixel into a diamond that reaches `radius` pixels along each diagonal.
    pub(crate) fn dilated_diagonally(&self, radius: i32) -> Self {
        self.dilated(1).swept([[1, 1], [1, -1]], radius)
    }

    fn swept(self, directions: [GridPoint; 2], radius: i32) -> Self {
        let mut dilated = self;
        let mut reach = 0;
        while reach < radius {
            let by = (reach + 1).min(radius - reach);
            for [x, y] in directions.map(|direction| direction.map(|along| along * by)) {
                let before = dilated.clone();
                dilated.overlay(&before, [x, y]);
                dilated.overlay(&before, [-x, -y]);
                dilated = dilated.trimmed();
            }
            reach += by;
        }
        dilated
    }

    /// Keeps the set pixels that have no unset one within `radius` each way.
    pub(crate) fn eroded(&self, radius: i32) -> Self {
        self.inverse().dilated(radius).inverse()
    }

    /// Smaller by a whole factor, with a pixel set wherever any of its square was.
    pub(crate) fn downsampled(&self, by: i32) -> Self {
        if by == 1 {
            return self.clone();
        }
        let mut small = Self::new((self.width + by - 1) / by, (self.height + by - 1) / by);
        for Run { y, xs } in self.runs() {
            small.paint(&Run { y: y / by, xs: xs.start / by..(xs.end - 1) / by + 1 }, true);
        }
        small
    }

    /// Sets all that lies between the first and the last set pixel of each row.
    pub(crate) fn filled_rows(&self) -> Self {
        let mut filled = self.blank();
        for Run { y, xs } in self.runs() {
            filled.paint(&Run { y, xs: self.seek(y, 0..xs.end, true)..xs.end }, true);
        }
        filled
    }

    fn row(&self, y: i32) -> &[u64] {
        &self.words[y as usize * self.stride..][..self.stride]
    }

    /// The first column of `xs` in which the row is `on`, or else the end of `xs`.
    pub(super) fn seek(&self, y: i32, xs: Range<i32>, on: bool) -> i32 {
        let row = self.row(y);
        let flip = if on { 0 } else { u64::MAX };
        let mut x = xs.start;
        while x < xs.end {
            match (row[x as usize / 64] ^ flip) >> (x % 64) {
                0 => x += 64 - x % 64,
                rest => return xs.end.min(x + rest.trailing_zeros() as i32),
            }
        }
        xs.end
    }

    /// The whole run through a set pixel.
    pub(super) fn run_at(&self, [x, y]: GridPoint) -> Run {
        let row = self.row(y);
        let mut left = x;
        while left >= 0 {
            match !row[left as usize / 64] << (63 - left % 64) {
                0 => left -= left % 64 + 1,
                rest => {
                    left -= rest.leading_zeros() as i32;
                    break;
                }
            }
        }
        Run { y, xs: left + 1..self.seek(y, x..self.width, false) }
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = Run> {
        (0..self.height).flat_map(move |y| {
            let mut end = 0;
            std::iter::from_fn(move || {
                let start = self.seek(y, end..self.width, true);
                end = self.seek(y, start..self.width, false);
                (start < end).then_some(Run { y, xs: start..end })
            })
        })
    }

    pub fn points(&self) -> impl Iterator<Item = GridPoint> {
        self.runs().flat_map(|Run { y, xs }| xs.map(move |x| [x, y]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Rng;

    #[test]
    fn word_operations_agree_with_their_definitions() {
        let mut rng = Rng::new(1);
        for _ in 0..40 {
            let (width, height) = (rng.between(1, 200), rng.between(1, 12));
            let mut bitmap = Bitmap::new(width, height);
            for _ in 0..6 {
                bitmap.paint_disc([rng.between(0, width), rng.between(0, height)], rng.between(0, 3), true);
            }
            let (by, radius) = ([rng.between(-130, 130), rng.between(-3, 3)], rng.between(0, 9));
            let near = |[x, y]: GridPoint| bitmap.points().any(|[a, b]| (a - x).abs().max((b - y).abs()) <= radius);
            assert!(bitmap.shifted(by) == Bitmap::from_fn(width, height, |[x, y]| bitmap.get([x - by[0], y - by[1]])));
            assert!(bitmap.dilated(radius) == Bitmap::from_fn(width, height, near));
            assert!(bitmap.points().all(|[x, y]| bitmap.downsampled(3).get([x / 3, y / 3])));
            assert_eq!(bitmap.points().count() as u64 + bitmap.inverse().count(), (width * height) as u64);
        }
    }
}
