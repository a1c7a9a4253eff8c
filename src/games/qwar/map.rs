//! A campaign's map: what each sector holds.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::sim::{AtMost, SimError};

/// What one sector of a map holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    pub asteroids: bool,
    pub station: bool,
    /// At most two.
    pub ships: u8,
}

impl Cell {
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }
}

/// A sector's column and row on the map, from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GridPos(pub u8, pub u8);

impl GridPos {
    /// The fewest jumps from the start to here.
    pub fn depth(self) -> u32 {
        self.steps_to(Self::default())
    }

    pub fn steps_to(self, other: Self) -> u32 {
        u32::from(self.0.abs_diff(other.0)) + u32::from(self.1.abs_diff(other.1))
    }
}

/// A campaign's grid of sectors. However it is made or decoded, it is rectangular and within the limits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Decoded")]
pub struct Map(Vec<Vec<Cell>>);

const LONGEST_SIDE: usize = 32;
type Decoded = AtMost<AtMost<Cell, LONGEST_SIDE>, LONGEST_SIDE>;

impl TryFrom<Decoded> for Map {
    type Error = SimError;

    fn try_from(AtMost(rows): Decoded) -> Result<Self, SimError> {
        Vec::from_iter(rows.into_iter().map(|AtMost(row)| row)).try_into()
    }
}

impl TryFrom<Vec<Vec<Cell>>> for Map {
    type Error = SimError;

    fn try_from(rows: Vec<Vec<Cell>>) -> Result<Self, SimError> {
        let (width, height) = (rows.first().map_or(0, Vec::len), rows.len());
        if !Self::SIDES.contains(&width) || !Self::SIDES.contains(&height) {
            return Err(SimError(format!("the map is {width}x{height} sectors; it must be from 2x2 to 32x32")));
        }
        match rows.iter().all(|row| row.len() == width && row.iter().all(|cell| cell.ships <= 2)) {
            true => Ok(Self(rows)),
            false => Err(SimError("the map is damaged".into())),
        }
    }
}

impl Map {
    pub const SIDES: RangeInclusive<usize> = 2..=LONGEST_SIDE;
    /// From a sector to its neighbours: right, down, up and left.
    pub const WAYS: [(i8, i8); 4] = [(1, 0), (0, 1), (0, -1), (-1, 0)];

    /// Every sector, row by row.
    pub fn places(&self) -> impl Iterator<Item = (GridPos, Cell)> {
        (0..)
            .zip(&self.0)
            .flat_map(|(row, cells)| (0..).zip(cells).map(move |(column, &cell)| (GridPos(column, row), cell)))
    }

    pub fn rows(&self) -> &[Vec<Cell>] {
        &self.0
    }

    pub fn width(&self) -> usize {
        self.0[0].len()
    }

    pub fn height(&self) -> usize {
        self.0.len()
    }

    /// Where the campaign ends.
    pub fn goal(&self) -> GridPos {
        GridPos(self.width() as u8 - 1, self.height() as u8 - 1)
    }

    /// `None` off the map.
    pub fn cell(&self, GridPos(column, row): GridPos) -> Option<Cell> {
        self.0.get(usize::from(row))?.get(usize::from(column)).copied()
    }

    pub fn beside(&self, GridPos(column, row): GridPos, (right, down): (i8, i8)) -> Option<GridPos> {
        let place = GridPos(column.checked_add_signed(right)?, row.checked_add_signed(down)?);
        self.cell(place).map(|_| place)
    }

    /// Equal for equal maps, however they were written. Score tables are kept under it.
    pub fn fingerprint(&self) -> String {
        blake3::hash(self.to_string().as_bytes()).to_hex()[..16].to_owned()
    }

    /// The seed of all that Frontier adds to it. Stored runs depend on this never changing.
    pub fn seed(&self) -> u64 {
        u64::from_str_radix(&self.fingerprint(), 16).expect("a fingerprint is 16 hexadecimal digits")
    }
}
