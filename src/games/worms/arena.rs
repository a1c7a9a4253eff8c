//! The arena: one byte a pixel that says what lies there, and the trails that it was painted from.
//!
//! A worm's newest stretch, its neck, is soft: solid to others but not to itself. It hardens once the
//! head has gone twice the worm's thickness further. That spares a slow, fat worm in any corner, and
//! kills one that spins on the spot.

use super::grid::OccupancyGrid;
use super::obstacle::Mover;
use super::trail::{Cursor, Segment, Trail};
use super::{ArenaKind, CrashCause, Tuning};
use crate::maze_image::{Bitmap, GridPoint};
use crate::sim::{Rng, Seat, Tick, Vec2};

const EMPTY: u8 = 0;
/// Added to a seat's own mark.
const HARD: u8 = 0x40;
/// Where two necks met. Neither owns it, so the order of painting decides nothing.
const SHARED: u8 = 0x80;
const WALL: u8 = 0xFF;
/// Over four minutes of usual steps, so that play does not allocate. Untouched pages are free.
const RESERVED_SEGMENTS: usize = 1 << 14;

pub const fn neck_cell(seat: Seat) -> u8 {
    seat as u8 + 1
}

/// The playing field: what lies at each pixel, and the trails that were painted there.
pub struct Arena {
    pub size: GridPoint,
    pub kind: Option<ArenaKind>,
    pub movers: Vec<Mover>,
    cells: Vec<u8>,
    /// For each radius, half the width of each row of its disc.
    discs: Vec<Vec<i32>>,
    pub grid: OccupancyGrid,
    bare: OccupancyGrid,
    pub trails: Vec<Trail>,
    necks: Vec<Neck>,
    /// In tenths of a pixel.
    pub neck_length: i32,
    /// Of every segment in `trails`.
    pub hash: u64,
}

struct Neck {
    start: Cursor,
    end: Cursor,
    length: i32,
}

impl Arena {
    pub fn new(
        size @ [width, height]: GridPoint,
        tuning: &Tuning,
        walls: Option<&Bitmap>,
        kind: Option<ArenaKind>,
    ) -> Self {
        let mut cells = vec![EMPTY; (width * height) as usize];
        let mut grid = OccupancyGrid::new(size, tuning.radius);
        if let Some(walls) = walls {
            let covering = |from: i32, to: i32, side: i32, of: i32| from * side / of..(to * side + of - 1) / of;
            for run in walls.runs() {
                // One cell more shuts the corners of a thin slanting wall.
                let xs = covering(run.xs.start, run.xs.end, width, walls.width());
                let xs = xs.start..(xs.end + 1).min(width);
                for y in covering(run.y, run.y + 1, height, walls.height()) {
                    cells[(y * width + xs.start) as usize..][..xs.len()].fill(WALL);
                    for x in xs.clone().step_by(grid.side as usize) {
                        grid.block([x, y]);
                    }
                }
            }
        }
        let design = kind.map(ArenaKind::design);
        for pixel @ [x, y] in design.iter().flat_map(|design| design.walls).flat_map(|wall| wall.fitted(size).pixels())
        {
            if (0..width).contains(&x) && (0..height).contains(&y) {
                cells[(y * width + x) as usize] = WALL;
                grid.block(pixel);
            }
        }
        let disc =
            |radius: i32| (-radius..=radius).map(|down| (radius * radius + radius / 2 - down * down).isqrt()).collect();
        Self {
            size,
            kind,
            movers: design.iter().flat_map(|design| design.movers).map(|mover| mover.fitted(size)).collect(),
            cells,
            discs: (0..=tuning.max_radius()).map(disc).collect(),
            bare: grid.clone(),
            grid,
            trails: Vec::new(),
            necks: Vec::new(),
            neck_length: 10 * (4 * tuning.max_radius() + 4),
            hash: 0,
        }
    }

    pub fn add_trail(&mut self, origin: Vec2) {
        let trail = Trail { origin, segments: Vec::with_capacity(RESERVED_SEGMENTS) };
        self.necks.push(Neck { start: trail.start(), end: trail.start(), length: 0 });
        self.trails.push(trail);
    }

    /// Takes away every trail; each begins again at its tip.
    pub fn wipe(&mut self) {
        for cell in &mut self.cells {
            *cell = if *cell == WALL { WALL } else { EMPTY };
        }
        self.grid.copy_from(&self.bare);
        self.hash = 0;
        for (trail, neck) in self.trails.iter_mut().zip(&mut self.necks) {
            trail.origin = neck.end.at;
            trail.segments.clear();
            *neck = Neck { start: trail.start(), end: trail.start(), length: 0 };
        }
    }

    pub fn tip(&self, seat: Seat) -> Vec2 {
        self.necks[seat].end.at
    }

    /// Paints one step: a segment, or none, for each seat.
    pub fn lay(&mut self, segments: &[Option<Segment>]) {
        let moves = || segments.iter().enumerate().filter_map(|(seat, segment)| Some((seat, (*segment)?)));
        for (seat, _) in moves() {
            self.harden(seat);
        }
        for (seat, segment) in moves() {
            let (neck, soft) = (&mut self.necks[seat], neck_cell(seat));
            let from = neck.end.at;
            neck.end = Cursor { at: segment.end(from, self.size), passed: neck.end.passed + 1 };
            neck.length += i32::from(segment.length);
            self.trails[seat].segments.push(segment);
            let facts = [
                u16::from(segment.heading),
                segment.length,
                segment.radius.into(),
                u16::from(soft) << 1 | u16::from(segment.wraps),
            ];
            self.hash = Rng::new(self.hash ^ facts.iter().fold(0, |all, &fact| all << 16 | u64::from(fact))).bits();
            self.paint(from, segment, |cell| match cell {
                EMPTY => soft,
                _ if cell < HARD && cell != soft => SHARED,
                _ => cell,
            });
        }
    }

    fn harden(&mut self, seat: Seat) {
        let soft = neck_cell(seat);
        loop {
            let neck = &mut self.necks[seat];
            let Some(oldest) = self.trails[seat].segments.get(neck.start.passed) else { return };
            let rest = neck.length - i32::from(oldest.length);
            if rest < self.neck_length {
                return;
            }
            neck.length = rest;
            if let Some((from, segment)) = neck.start.advance(&self.trails[seat], self.size) {
                self.paint(from, segment, |cell| if cell == soft { soft + HARD } else { cell });
            }
        }
    }

    fn paint(&mut self, from: Vec2, segment: Segment, change: impl Fn(u8) -> u8) {
        if segment.radius == 0 {
            return;
        }
        for (middle, _) in segment.stops(from, segment.radius.into()) {
            self.grid.block(middle);
            spans(self.size, &self.discs[usize::from(segment.radius)], middle, segment.wraps, |first, count| {
                for cell in self.cells[first..][..count].iter_mut() {
                    *cell = change(*cell);
                }
            });
        }
    }

    /// What a head of this radius meets at `middle`. Its outermost pixel is forgiven, so that a near miss
    /// is a miss. `ghost` passes over trails.
    pub fn obstacle(&self, seat: Seat, middle: GridPoint, radius: i32, wraps: bool, ghost: bool) -> Option<CrashCause> {
        let reach = radius - 1;
        if !wraps && (0..2).any(|axis| middle[axis] < reach || middle[axis] + reach >= self.size[axis]) {
            return Some(CrashCause::Border);
        }
        let (soft, disc) = (neck_cell(seat), &self.discs[reach as usize]);
        let is_solid = |cell: u8| (cell != EMPTY) & (cell != soft) & (!ghost | (cell == WALL));
        let mut met = None;
        spans(self.size, disc, middle, wraps, |first, count| {
            let cells = &self.cells[first..][..count];
            if met.is_none_or(|met| met == SHARED) && cells.iter().fold(false, |any, &cell| any | is_solid(cell)) {
                met = cells.iter().copied().filter(|&cell| is_solid(cell)).min_by_key(|&cell| cell == SHARED);
            }
        });
        met.map(|cell| match cell {
            WALL => CrashCause::Wall,
            SHARED => CrashCause::Tangle,
            _ => CrashCause::Worm(cell % HARD - 1),
        })
    }

    /// Whether a disc touches any mover at a step.
    pub fn touches_mover(&self, middle: GridPoint, radius: i32, tick: Tick) -> bool {
        self.movers.iter().any(|mover| mover.touches(middle, radius, tick))
    }

    /// Whether a pixel is empty, or holds only the mark `spared`.
    #[inline]
    pub fn is_clear(&self, pixel: GridPoint, wraps: bool, spared: u8) -> bool {
        let cell = self.cell(pixel, wraps);
        cell == EMPTY || cell == spared
    }

    /// Whether a pixel is in a wall, or beyond the border.
    pub fn is_wall(&self, pixel: GridPoint, wraps: bool) -> bool {
        self.cell(pixel, wraps) == WALL
    }

    #[inline]
    fn cell(&self, [x, y]: GridPoint, wraps: bool) -> u8 {
        let [width, height] = self.size;
        match (x as u32) < width as u32 && (y as u32) < height as u32 {
            true => self.cells[(y * width + x) as usize],
            false if wraps => self.cells[(y.rem_euclid(height) * width + x.rem_euclid(width)) as usize],
            false => WALL,
        }
    }
}

/// Visits a disc as runs of cells, by first index and count: cut off at the border, or continued across it.
#[inline]
fn spans(
    [width, height]: GridPoint,
    disc: &[i32],
    [x, y]: GridPoint,
    wraps: bool,
    mut visit: impl FnMut(usize, usize),
) {
    let radius = disc.len() as i32 / 2;
    let is_inside = x >= radius && y >= radius && x + radius < width && y + radius < height;
    for (y, &half) in (y - radius..).zip(disc) {
        let mut run = |y: i32, left: i32, right: i32| visit((y * width + left) as usize, (right - left) as usize);
        let (left, right) = (x - half, x + half + 1);
        if is_inside {
            run(y, left, right);
        } else if wraps {
            let (y, first) = (y.rem_euclid(height), left.rem_euclid(width));
            let end = first + (right - left).min(width);
            run(y, first, end.min(width));
            run(y, 0, (end - width).max(0));
        } else if (0..height).contains(&y) {
            run(y, left.clamp(0, width), right.clamp(0, width));
        }
    }
}
