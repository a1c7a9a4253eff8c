//! The facts that server, AI and viewer agree on: resources, recipes, and the geometry of the torus.

use std::ops::RangeInclusive;

/// A count of each resource, in the order of [`RESOURCES`].
pub type Stock = [u32; 7];
/// The x and y of a tile.
pub type Place = (i32, i32);

pub const RESOURCES: [&str; 7] = ["food", "linemate", "deraumere", "sibur", "mendiane", "phiras", "thystame"];
pub(crate) const PER_HUNDRED_TILES: [u64; 7] = [50, 30, 15, 10, 10, 8, 5];
pub(crate) const FOOD: usize = 0;
pub(crate) const LINEMATE: usize = 1;
pub(crate) const STONES: RangeInclusive<usize> = 1..=6;

pub(crate) const MEAL_UNITS: u32 = 126;
pub(crate) const TOP_UP_UNITS: u32 = 20;
pub(crate) const RITUAL_UNITS: u32 = 300;
/// A player is born with ten, and eats the first at once.
pub(crate) const NEWBORN_FOOD: u32 = 9;
pub(crate) const MAX_UNANSWERED: usize = 10;
pub(crate) const TOP_LEVEL: u8 = 8;
pub(crate) const WINNERS: usize = 6;
pub(crate) const MAX_SIDE: i32 = 1000;
pub(crate) const FREQUENCIES: RangeInclusive<u32> = 1..=10_000;
/// A broadcast that begins with this asks a server under `--turbo` always to wait for the team.
pub(crate) const LOCKSTEP: &str = "lockstep";

/// The players and stones that one elevation needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recipe {
    pub players: usize,
    pub stones: Stock,
}

impl Recipe {
    /// What it takes to rise from `level`.
    pub(crate) fn from_level(level: u8) -> Option<Self> {
        let (players, stones) = match level {
            1 => (1, [0, 1, 0, 0, 0, 0, 0]),
            2 => (2, [0, 1, 1, 1, 0, 0, 0]),
            3 => (2, [0, 2, 0, 1, 0, 2, 0]),
            4 => (4, [0, 1, 1, 2, 0, 1, 0]),
            5 => (4, [0, 1, 2, 1, 3, 0, 0]),
            6 => (6, [0, 1, 2, 3, 0, 1, 0]),
            7 => (6, [0, 2, 2, 2, 2, 2, 1]),
            _ => return None,
        };
        Some(Self { players, stones })
    }

    /// The stones for rising from each of these levels.
    pub(crate) fn stones_for(levels: RangeInclusive<u8>) -> Stock {
        levels.filter_map(Self::from_level).fold(Stock::default(), |sum, recipe| plus(sum, recipe.stones))
    }

    pub(crate) fn lies_in(&self, stock: &Stock) -> bool {
        self.stones.iter().zip(stock).all(|(needed, there)| there >= needed)
    }
}

pub(crate) fn plus(one: Stock, other: Stock) -> Stock {
    std::array::from_fn(|kind| one[kind].saturating_add(other[kind]))
}

/// What `had` lacks of `wanted`.
pub(crate) fn lacking(wanted: Stock, had: Stock) -> Stock {
    std::array::from_fn(|kind| wanted[kind].saturating_sub(had[kind]))
}

pub(crate) fn resource_named(name: &[u8]) -> Option<usize> {
    RESOURCES.iter().position(|known| known.as_bytes() == name)
}

/// The direction in which a player looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Facing {
    #[default]
    North,
    East,
    South,
    West,
}

impl Facing {
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// As on the wire: 1 to 4.
    pub fn code(self) -> u8 {
        self as u8 + 1
    }

    /// After so many quarter turns to the right.
    pub(crate) fn turned(self, quarters: i32) -> Self {
        Self::ALL[(self as i32 + quarters).rem_euclid(4) as usize]
    }

    /// The place `ahead` tiles in front of `from` and `right` tiles to the right, not wrapped.
    pub fn reach(self, from: Place, ahead: i32, right: i32) -> Place {
        let (x, y) = [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize];
        (from.0 + x * ahead - y * right, from.1 + y * ahead + x * right)
    }

    /// How far ahead and to the right an offset is. The inverse of [`Facing::reach`].
    pub(crate) fn relative(self, (dx, dy): Place) -> (i32, i32) {
        let (x, y) = self.reach((0, 0), 1, 0);
        (dx * x + dy * y, dy * x - dx * y)
    }

    /// The direction K from which a sound at this offset arrives: 0 here, 1 ahead, and on anticlockwise to 8.
    pub(crate) fn hears(self, offset: Place) -> u8 {
        let (ahead, right) = self.relative(offset);
        // A part counts if it is more than tan(22.5°) = √2 - 1 of the other.
        let counts = |part: i32, other: i32| i64::from(part.abs() + other.abs()).pow(2) > 2 * i64::from(other).pow(2);
        let sign = |part: i32, other: i32| if counts(part, other) { part.signum() } else { 0 };
        BEARINGS.iter().position(|&bearing| bearing == (sign(ahead, right), sign(right, ahead))).unwrap_or(0) as u8
    }
}

/// For each direction K, the neighbouring tile: ahead, and to the right.
pub(crate) const BEARINGS: [(i32, i32); 9] =
    [(0, 0), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1)];

/// The tiles that a player of this level sees, in the order of `Look`: ahead, and to the right.
pub(crate) fn field_of_vision(level: u8) -> impl Iterator<Item = (i32, i32)> {
    (0..=i32::from(level)).flat_map(|ahead| (-ahead..=ahead).map(move |right| (ahead, right)))
}

/// The size of the map, whose edges wrap round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Torus {
    pub width: i32,
    pub height: i32,
}

impl Torus {
    pub fn tiles(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn holds(self, (x, y): Place) -> bool {
        (0..self.width).contains(&x) && (0..self.height).contains(&y)
    }

    pub fn wrap(self, place: Place) -> Place {
        if self.holds(place) { place } else { (place.0.rem_euclid(self.width), place.1.rem_euclid(self.height)) }
    }

    /// Tiles are numbered column by column, the order in which GUIs are sent them.
    pub fn index(self, place: Place) -> usize {
        let (x, y) = self.wrap(place);
        (x * self.height + y) as usize
    }

    pub fn place(self, index: usize) -> Place {
        (index as i32 / self.height, index as i32 % self.height)
    }

    /// The steps that it takes, leaving out turns.
    pub(crate) fn distance(self, from: Place, to: Place) -> i32 {
        let (dx, dy) = self.offset(from, to);
        dx.abs() + dy.abs()
    }

    /// The shortest way. Exactly half way round counts as west or north.
    pub(crate) fn offset(self, from: Place, to: Place) -> Place {
        let shortest = |distance: i32, side: i32| (distance + side / 2).rem_euclid(side) - side / 2;
        (shortest(to.0 - from.0, self.width), shortest(to.1 - from.1, self.height))
    }
}
