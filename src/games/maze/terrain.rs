//! What is painted on a course's floor, and how far a racer has come through it.

use serde::{Deserialize, Serialize};

use crate::maze_image::bitmap::{Bitmap, GridPoint};
use crate::maze_image::blob::{Blob, Connectivity};

pub const KEYS: u8 = 3;
pub const PADS: u8 = 6;
const MAX_CHECKPOINTS: u8 = 5;
const MAX_LAPS: u8 = 5;
/// Of each kind of tile, only so many of the largest patches are spots.
pub const MAX_SPOTS: usize = 64;

/// What is on one cell of floor. Numbers count from 0. Courses store these, so new kinds go last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tile {
    Floor,
    Mud,
    Ice,
    Boost,
    Hazard,
    Pickup,
    /// One end of a teleporter. Pads 0 and 1 are a pair, and so on.
    Pad(u8),
    Key(u8),
    Door(u8),
    Checkpoint(u8),
}

/// The middle of a patch of a tile that is a thing, such as a key, and not a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub tile: Tile,
    pub cell: GridPoint,
}

/// How far one racer has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// One bit for each key that is held.
    pub keys: u8,
    /// The checkpoints passed in this lap.
    pub checkpoints: u8,
    /// The laps completed.
    pub laps: u8,
}

/// The tiles of a course. The default is that of a plain course, which is all floor.
#[derive(Clone, PartialEq, Eq)]
pub struct Terrain {
    size: [i32; 2],
    stored: StoredTerrain,
    /// Each kind of tile that it has.
    kinds: Vec<Tile>,
    /// For each kind, the largest first.
    spots: Vec<Spot>,
}

/// A terrain as a course stores it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct StoredTerrain {
    pub laps: u8,
    pub checkpoints: u8,
    /// Row after row.
    pub tiles: Vec<Tile>,
}

impl Default for Terrain {
    fn default() -> Self {
        let stored = StoredTerrain { laps: 1, checkpoints: 0, tiles: Vec::new() };
        Self { size: [0, 0], stored, kinds: Vec::new(), spots: Vec::new() }
    }
}

impl Progress {
    pub fn has_key(self, key: u8) -> bool {
        self.keys >> key & 1 != 0
    }
}

impl Terrain {
    /// `None` if `stored` does not make sense for a course of this size.
    pub(super) fn new(size: [i32; 2], stored: StoredTerrain) -> Option<Self> {
        let mut kinds: Vec<Tile> = Vec::new();
        for run in stored.tiles.chunk_by(|a, b| a == b) {
            let is_known = match run[0] {
                Tile::Pad(pad) => pad < PADS,
                Tile::Key(key) | Tile::Door(key) => key < KEYS,
                Tile::Checkpoint(nth) => nth < stored.checkpoints,
                _ => true,
            };
            if !is_known || stored.checkpoints > MAX_CHECKPOINTS {
                return None;
            }
            if let Err(at) = kinds.binary_search(&run[0]) {
                kinds.insert(at, run[0]);
            }
        }
        let max_laps = if stored.checkpoints == 0 { 1 } else { MAX_LAPS };
        if stored.tiles.len() != (size[0] * size[1]) as usize || !(1..=max_laps).contains(&stored.laps) {
            return None;
        }
        let mut terrain = Self { size, stored, kinds, spots: Vec::new() };
        for &tile in terrain.kinds.iter().filter(|&&tile| tile >= Tile::Pickup) {
            let patches = terrain.area(|other| other == tile).blobs(Connectivity::Eight);
            let mut patches: Vec<Blob> = patches.take(MAX_SPOTS * MAX_SPOTS).collect();
            patches.sort_by_cached_key(|patch| -patch.area());
            terrain.spots.extend(patches.iter().take(MAX_SPOTS).map(|patch| Spot { tile, cell: patch.centre() }));
        }
        Some(terrain)
    }

    pub(super) fn stored(&self) -> &StoredTerrain {
        &self.stored
    }

    pub fn is_plain(&self) -> bool {
        self.stored.tiles.is_empty()
    }

    pub fn laps(&self) -> u8 {
        self.stored.laps
    }

    pub fn checkpoints(&self) -> u8 {
        self.stored.checkpoints
    }

    pub fn spots(&self) -> &[Spot] {
        &self.spots
    }

    pub fn has(&self, tile: Tile) -> bool {
        self.kinds.contains(&tile)
    }

    #[inline]
    pub fn tile(&self, [x, y]: GridPoint) -> Tile {
        let [width, height] = self.size;
        let is_inside = (0..width).contains(&x) && (0..height).contains(&y);
        if is_inside { self.stored.tiles[(y * width + x) as usize] } else { Tile::Floor }
    }

    /// Every cell that is not plain floor.
    pub fn painted(&self) -> impl Iterator<Item = (GridPoint, Tile)> {
        let painted = (0..).zip(&self.stored.tiles).filter(|(_, tile)| **tile != Tile::Floor);
        painted.map(|(at, &tile)| ([at % self.size[0], at / self.size[0]], tile))
    }

    /// The cells whose tiles pass a test. The terrain must not be plain.
    pub(super) fn area(&self, test: impl Fn(Tile) -> bool) -> Bitmap {
        Bitmap::from_rows(self.size[0], self.size[1], |y, flags| {
            for (flag, &tile) in flags.iter_mut().zip(&self.stored.tiles[y * self.size[0] as usize..]) {
                *flag = test(tile).into();
            }
        })
    }

    /// One bit for each key that is there and has a door.
    pub(super) fn useful_keys(&self) -> u8 {
        (0..KEYS).filter(|&key| self.has(Tile::Key(key)) && self.has(Tile::Door(key))).map(|key| 1 << key).sum()
    }

    /// Where an arrow comes out that enters this pad.
    pub fn exit_of(&self, pad: u8) -> Option<GridPoint> {
        self.spots.iter().find(|spot| spot.tile == Tile::Pad(pad ^ 1)).map(|spot| spot.cell)
    }

    /// Where a move between two neighbouring cells teleports to. An arrow that has just arrived must leave its pad first.
    #[inline]
    pub(super) fn jump(&self, from: GridPoint, to: GridPoint) -> Option<GridPoint> {
        match self.tile(to) {
            Tile::Pad(pad) if !matches!(self.tile(from), Tile::Pad(_)) => self.exit_of(pad),
            _ => None,
        }
    }

    /// How many flow fields its routes need: one for each stretch between checkpoints and each set of keys.
    pub(super) fn field_count(&self) -> i64 {
        i64::from(self.checkpoints() + 1) << self.useful_keys().count_ones()
    }
}
