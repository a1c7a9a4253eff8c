//! The ground of a land grab: who owns each square, and the tails that are being drawn across it.

use serde::{Deserialize, Serialize};

use super::arena::Arena;
use crate::maze_image::GridPoint;
use crate::maze_image::blob::distance_squared;
use crate::sim::{MAX_DECODED_SEATS, Rng, Seat, at_most};

const UNOWNED: u8 = 0;
const WALL: u8 = 0xFF;
/// A head does not crash on this many of its tail's newest squares.
const NECK: usize = 5;

/// The arena in squares of a few pixels, each of which a side can own.
pub struct Ground {
    /// A square's side in pixels.
    pub pitch: i32,
    /// In squares.
    pub size: GridPoint,
    holdings: Holdings,
    /// For each square, a bit for each seat whose tail lies on it.
    tail_bits: Vec<u32>,
    /// The squares that each side owns, and all that can be owned.
    counts: Vec<u32>,
    floor: u32,
    /// How often owners have changed, and how often each seat's tail has gone, since this was made. Views watch these.
    pub changes: u32,
    pub tails_gone: Vec<u32>,
    /// Scratch space.
    marked: Vec<bool>,
    pending: Vec<u32>,
}

/// The part of the ground that is saved.
#[derive(Serialize, Deserialize)]
pub struct Holdings {
    /// For each square: unowned, a wall, or 1 more than its side.
    owners: Vec<u8>,
    /// For each seat, the pixel at which its tail entered each of its squares.
    #[serde(deserialize_with = "at_most::<_, _, MAX_DECODED_SEATS>")]
    tails: Vec<Vec<[u16; 2]>>,
    /// Of every change so far.
    hash: u64,
}

impl Ground {
    pub fn new(arena: &Arena, seats: usize) -> Self {
        let pitch = (arena.size[0].max(arena.size[1]) / 140).max(6);
        let size = arena.size.map(|side| (side + pitch - 1) / pitch);
        let squares = (size[0] * size[1]) as usize;
        let owner = |index: i32| {
            let square = [index % size[0], index / size[0]];
            let middle = [0, 1].map(|axis| (square[axis] * pitch + pitch / 2).min(arena.size[axis] - 1));
            if arena.is_clear(middle, false, 0) { UNOWNED } else { WALL }
        };
        let owners: Vec<u8> = (0..squares as i32).map(owner).collect();
        Self {
            pitch,
            size,
            tail_bits: vec![0; squares],
            counts: vec![0; seats],
            floor: owners.iter().filter(|&&owner| owner != WALL).count() as u32,
            holdings: Holdings { owners, tails: (0..seats).map(|_| Vec::with_capacity(512)).collect(), hash: 0 },
            changes: 0,
            tails_gone: vec![0; seats],
            marked: vec![false; squares],
            pending: Vec::with_capacity(squares),
        }
    }

    pub fn holdings(&self) -> &Holdings {
        &self.holdings
    }

    /// Takes up saved holdings on new ground. `None` if they cannot be of this arena.
    pub fn restore(&mut self, saved: Holdings) -> Option<()> {
        let seats = self.counts.len();
        if (saved.owners.len(), saved.tails.len()) != (self.holdings.owners.len(), seats) {
            return None;
        }
        for (index, &owner) in saved.owners.iter().enumerate() {
            match owner {
                UNOWNED | WALL => {}
                _ if usize::from(owner) <= seats => self.give(index, Some(usize::from(owner) - 1)),
                _ => return None,
            }
        }
        for (seat, tail) in saved.tails.iter().enumerate() {
            for &point in tail {
                self.index(point.map(i32::from))?;
                self.extend_tail(seat, point.map(i32::from));
            }
        }
        self.holdings.hash = saved.hash;
        Some(())
    }

    pub fn hash(&self) -> u64 {
        self.holdings.hash
    }

    fn note(&mut self, index: usize, what: usize) {
        self.holdings.hash = Rng::new(self.holdings.hash ^ ((index as u64) << 8 | what as u64)).bits();
    }

    fn index(&self, [x, y]: GridPoint) -> Option<usize> {
        let [column, row] = [x / self.pitch, y / self.pitch];
        (x >= 0 && y >= 0 && column < self.size[0] && row < self.size[1])
            .then(|| (row * self.size[0] + column) as usize)
    }

    /// The pixel in the middle of a square.
    fn middle(&self, index: usize) -> GridPoint {
        [index as i32 % self.size[0], index as i32 / self.size[0]].map(|along| along * self.pitch + self.pitch / 2)
    }

    /// The side that owns a square, counted along the rows.
    pub fn owner(&self, index: usize) -> Option<usize> {
        match self.holdings.owners[index] {
            UNOWNED | WALL => None,
            owner => Some(usize::from(owner) - 1),
        }
    }

    pub fn owner_at(&self, pixel: GridPoint) -> Option<usize> {
        self.owner(self.index(pixel)?)
    }

    /// How many squares a side owns.
    pub fn count(&self, side: usize) -> u32 {
        self.counts[side]
    }

    /// So many squares, in thousandths of all that can be owned.
    pub fn thousandths(&self, squares: u32) -> u32 {
        squares * 1000 / self.floor.max(1)
    }

    /// A random pixel of a side's ground, if it has any.
    pub fn somewhere_in(&self, side: usize, rng: &mut Rng) -> Option<GridPoint> {
        let mut own = (0..self.marked.len()).filter(|&index| self.owner(index) == Some(side));
        own.nth(rng.below(self.counts[side]) as usize).map(|index| self.middle(index))
    }

    pub fn tail(&self, seat: Seat) -> &[[u16; 2]] {
        &self.holdings.tails[seat]
    }

    /// A bit for each seat whose tail lies at a pixel.
    pub fn tails_at(&self, pixel: GridPoint) -> u32 {
        self.index(pixel).map_or(0, |index| self.tail_bits[index])
    }

    /// Whether a head at `pixel` is on an older part of its own tail.
    pub fn is_on_own_tail(&self, seat: Seat, pixel: GridPoint) -> bool {
        self.tails_at(pixel) >> seat & 1 != 0
            && self
                .tail(seat)
                .iter()
                .rev()
                .take(NECK)
                .all(|point| self.index(point.map(i32::from)) != self.index(pixel))
    }

    pub fn extend_tail(&mut self, seat: Seat, pixel: GridPoint) {
        if let Some(index) = self.index(pixel).filter(|&index| self.tail_bits[index] >> seat & 1 == 0) {
            self.tail_bits[index] |= 1 << seat;
            self.holdings.tails[seat].push(pixel.map(|along| along as u16));
            self.note(index, 0x80 | seat);
        }
    }

    pub fn drop_tail(&mut self, seat: Seat) {
        while let Some(point) = self.holdings.tails[seat].pop() {
            if let Some(index) = self.index(point.map(i32::from)) {
                self.tail_bits[index] &= !(1 << seat);
            }
        }
        self.tails_gone[seat] += 1;
    }

    fn give(&mut self, index: usize, side: Option<usize>) {
        let former = self.owner(index);
        if former == side || self.holdings.owners[index] == WALL {
            return;
        }
        if let Some(former) = former {
            self.counts[former] -= 1;
        }
        if let Some(side) = side {
            self.counts[side] += 1;
        }
        self.holdings.owners[index] = side.map_or(UNOWNED, |side| side as u8 + 1);
        self.changes = self.changes.wrapping_add(1);
        self.note(index, self.holdings.owners[index].into());
    }

    /// Gives a side a disc of ground to start from.
    pub fn settle(&mut self, side: usize, at: GridPoint, radius: i32) {
        for index in 0..self.marked.len() {
            if distance_squared(self.middle(index), at) <= i64::from(radius).pow(2) {
                self.give(index, Some(side));
            }
        }
    }

    /// The squares that share an edge with one. `None` stands for the outside.
    fn neighbours(&self, index: usize) -> [Option<usize>; 4] {
        let width = self.size[0] as usize;
        [
            (!index.is_multiple_of(width)).then(|| index - 1),
            (!(index + 1).is_multiple_of(width)).then_some(index + 1),
            index.checked_sub(width),
            Some(index + width).filter(|&below| below < self.marked.len()),
        ]
    }

    /// Gives a seat's side its tail, and all that the tail and its ground shut off from the border. Returns the
    /// squares that it gained.
    pub fn claim(&mut self, seat: Seat, side: usize) -> u32 {
        let before = self.counts[side];
        self.marked.fill(false);
        let [width, height] = self.size.map(|side| side as usize);
        let top_and_bottom = (0..width).flat_map(|column| [column, (height - 1) * width + column]);
        for index in top_and_bottom.chain((0..height).flat_map(|row| [row * width, (row + 1) * width - 1])) {
            self.reach(index, seat, side);
        }
        while let Some(index) = self.pending.pop() {
            for next in self.neighbours(index as usize).into_iter().flatten() {
                self.reach(next, seat, side);
            }
        }
        for index in 0..self.marked.len() {
            if !self.marked[index] {
                self.give(index, Some(side));
            }
        }
        self.drop_tail(seat);
        self.counts[side] - before
    }

    /// Marks a square as open to the border, unless it is the side's own or under the seat's tail.
    fn reach(&mut self, index: usize, seat: Seat, side: usize) {
        if !self.marked[index] && self.owner(index) != Some(side) && self.tail_bits[index] >> seat & 1 == 0 {
            self.marked[index] = true;
            self.pending.push(index as u32);
        }
    }

    /// Takes the outermost squares from a side's ground.
    pub fn crumble(&mut self, side: usize) {
        for index in 0..self.marked.len() {
            let is_own = |square: Option<usize>| square.is_some_and(|square| self.owner(square) == Some(side));
            self.marked[index] = is_own(Some(index)) && !self.neighbours(index).into_iter().all(is_own);
        }
        for index in 0..self.marked.len() {
            if self.marked[index] {
                self.give(index, None);
            }
        }
    }
}
