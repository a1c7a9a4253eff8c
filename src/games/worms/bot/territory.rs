//! Judging space: the squares that a worm reaches before its rivals do. Taking them is cutting rivals off.
//!
//! A row of squares is one word, so a flood spreads over 64 of them at a time.

use super::search::Path;
use crate::games::worms::Worms;
use crate::games::worms::arena::Arena;
use crate::maze_image::GridPoint;
use crate::sim::{Seat, Sim, Tick, Vec2, cell_of};

/// Space is judged from where a path is after this many moves: past a turn round, or a worm would count the
/// room behind it and curl up in its own loop.
const JUDGED_AT: usize = 12;
/// The squares that rivals are taken to have gained by then.
const HEAD_START: usize = 3;
const CLOSING_STEPS: Tick = 240;
const ROWS: usize = 48;
const WAVES: usize = 30;

/// The first and last rows stay empty.
type BitBoard = [u64; ROWS + 2];

/// The squares round a worm, for judging how many it can reach before its rivals do.
pub struct Territory {
    /// The square at the board's top left.
    corner: GridPoint,
    side: i32,
    free: BitBoard,
    /// Where the rivals can be after their head start.
    rivals: BitBoard,
    /// Paths often end in the same square.
    cache: [Option<(GridPoint, i32)>; 4],
}

impl Territory {
    pub fn around(round: &Worms, arena: &Arena, seat: Seat) -> Self {
        let (side, wraps) = (arena.grid.side, round.tuning().wrap && round.wraps());
        let [x, y] = cell_of(round.worms()[seat].at).map(|along| along / side);
        let corner = [x - 32, y - ROWS as i32 / 2];
        // What the border will have taken by the time that the worm gets there is no space.
        let (later, middle) = (round.ticks().saturating_add(CLOSING_STEPS), arena.size.map(|length| length / 2));
        let is_left = |axis: usize, square: i32| {
            let mut at = middle;
            at[axis] = (corner[axis] + square) * side + side / 2;
            !round.is_shut_out(at, 0, later)
        };
        let columns = (0..64).fold(0, |columns, column| columns | u64::from(is_left(0, column)) << column);
        let row = |row: usize| match row {
            1..=ROWS if is_left(1, row as i32) => {
                columns & arena.grid.free_from([corner[0], corner[1] + row as i32], wraps)
            }
            _ => 0,
        };
        let mut territory = Self { corner, side, free: std::array::from_fn(row), rivals: [0; _], cache: [None; _] };
        let mut rivals = [0; _];
        for (other, worm) in round.worms().iter().enumerate() {
            if worm.is_alive() && round.teams().side(other) != round.teams().side(seat) {
                territory.mark(&mut rivals, worm.at + worm.heading.direction() * side);
            }
        }
        territory.rivals = (0..HEAD_START).fold(rivals, |rivals, _| spread(&rivals, &territory.free));
        territory
    }

    fn square(&self, at: Vec2) -> GridPoint {
        [0, 1].map(|axis| cell_of(at)[axis].div_euclid(self.side) - self.corner[axis])
    }

    fn mark(&self, board: &mut BitBoard, at: Vec2) {
        let [x, y] = self.square(at);
        if (0..64).contains(&x) && (1..=ROWS as i32).contains(&y) {
            board[y as usize] |= 1 << x;
        }
    }

    /// The squares that are the worm's after it has gone this path, less a quarter of those that are its rivals'.
    pub fn value(&mut self, path: &Path) -> i32 {
        // From a square that a trail runs through, the flood would reach both its sides.
        let is_free = |&moves: &usize| {
            let [x, y] = self.square(path.after(moves));
            (0..64).contains(&x) && self.free.get(y as usize).is_some_and(|row| row >> x & 1 != 0)
        };
        let Some(moves) = (JUDGED_AT..=path.moves as usize).find(is_free) else { return -64 * ROWS as i32 };
        let end = self.square(path.after(moves));
        if let Some(&(_, value)) = self.cache.iter().flatten().find(|(square, _)| *square == end) {
            return value;
        }
        let (mut own, mut laid, mut rivals) = ([0; _], [0; _], self.rivals);
        for &at in path.ends[..moves].iter() {
            self.mark(&mut laid, at);
        }
        self.mark(&mut own, path.after(moves));
        let mut free: BitBoard = std::array::from_fn(|row| self.free[row] & !laid[row] & !rivals[row]);
        for _ in 0..WAVES {
            own = spread(&own, &free);
            rivals = spread(&rivals, &free);
            for row in 0..free.len() {
                free[row] &= !(own[row] | rivals[row]);
            }
        }
        let count = |board: &BitBoard| board.iter().map(|row| row.count_ones() as i32).sum::<i32>();
        let value = count(&own) - 10 * (moves - JUDGED_AT) as i32 - count(&rivals) / 4;
        self.cache.rotate_right(1);
        self.cache[0] = Some((end, value));
        value
    }
}

fn spread(from: &BitBoard, free: &BitBoard) -> BitBoard {
    let mut to = [0; _];
    for row in 1..=ROWS {
        to[row] = from[row] | (from[row] << 1 | from[row] >> 1 | from[row - 1] | from[row + 1]) & free[row];
    }
    to
}
