//! The paint box: a strip along a picture's lower edge, with a well of colour for each meaning.
//!
//! Two ribbons of coloured blocks mark it, and give its place and scale. Between them is a grid of cells, each with a
//! well over its label. Painters keep these pictures, so the layout never changes.

mod draw;
mod find;

use std::fmt;

pub use draw::{MIN_WIDTH, WellPlace, with_paint_box};
pub(super) use find::cut_off;

use crate::sim::Rgb;

/// The meaning of a well. Numbers count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Well {
    Wall,
    Start,
    Finish,
    Mud,
    Ice,
    Boost,
    Hazard,
    Pickup,
    Teleport(u8),
    Key(u8),
    Door(u8),
    Checkpoint(u8),
    /// A box that is filled in to ask for so many laps. Its colour means nothing.
    Laps(u8),
}

/// What a paint box says.
#[derive(Clone, Debug)]
pub struct PaintBox {
    /// The colour of each meaning. A well that was emptied is left out.
    pub colours: Vec<(Well, Rgb)>,
    pub laps: u8,
    /// Whether exact colours have survived saving.
    pub is_exact: bool,
    /// Whether a ribbon has been painted on, though all could still be read.
    pub is_smudged: bool,
    /// Why it cannot be trusted. The colours are then the usual ones.
    pub damage: Option<Damage>,
}

/// What is wrong with a paint box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("the paint box is damaged: part of it is cut off, stretched or painted over; undo that, or add a new box")]
    Frame,
    #[error("the paint box is damaged: its {0} well has more than one colour; fill it with one")]
    Mixed(Well),
    #[error("the paint box is damaged: its {0} and {1} wells have the same colour; give one of them another")]
    Alike(Well, Well),
}

/// The strip's background, and the colour of an empty well.
const PAPER: Rgb = [222, 216, 200];
const RIBBON: [Rgb; 4] = [[255, 210, 63], [255, 61, 129], [78, 67, 168], [40, 190, 170]];

/// The cells in reading order, each with its usual colour. The colours are far enough apart to survive a JPEG.
#[rustfmt::skip]
pub const WELLS: [(Well, Rgb); 26] = [
    (Well::Wall, [0, 0, 0]), (Well::Start, [255, 0, 255]), (Well::Finish, [0, 255, 255]),
    (Well::Mud, [150, 100, 55]), (Well::Ice, [175, 225, 255]), (Well::Boost, [255, 150, 0]),
    (Well::Hazard, [235, 30, 20]), (Well::Pickup, [255, 170, 200]),
    (Well::Teleport(0), [140, 50, 230]), (Well::Teleport(1), [0, 160, 140]), (Well::Teleport(2), [200, 0, 120]),
    (Well::Laps(2), PAPER), (Well::Laps(3), PAPER),
    (Well::Key(0), [255, 235, 40]), (Well::Door(0), [190, 165, 0]),
    (Well::Key(1), [80, 160, 255]), (Well::Door(1), [20, 70, 210]),
    (Well::Key(2), [110, 240, 60]), (Well::Door(2), [20, 150, 30]),
    (Well::Checkpoint(0), [190, 150, 255]), (Well::Checkpoint(1), [255, 110, 110]), (Well::Checkpoint(2), [150, 255, 180]),
    (Well::Checkpoint(3), [255, 90, 200]), (Well::Checkpoint(4), [200, 230, 110]),
    (Well::Laps(4), PAPER), (Well::Laps(5), PAPER),
];

// The layout, in the pixels of a box at its natural size.
const CELL: [i32; 2] = [48, 40];
/// The top left corner of a well in its cell, and its size.
const WELL_AT: [i32; 2] = [8, 5];
const WELL_SIZE: [i32; 2] = [32, 22];
/// The paper above the upper ribbon, which keeps a JPEG from smearing the ribbon into the maze.
const MARGIN: i32 = 8;
const RIBBON_HEIGHT: i32 = 8;
const CAPTION_HEIGHT: i32 = 14;
/// The numbers of columns that a box may have. Each gives another number of rows.
const COLUMNS: [i32; 7] = [13, 9, 7, 5, 4, 3, 2];

/// The height of a box of so many columns, from the top of its margin to the foot of its lower ribbon.
fn height(columns: i32) -> i32 {
    let rows = (WELLS.len() as i32 + columns - 1) / columns;
    MARGIN + 2 * RIBBON_HEIGHT + rows * CELL[1] + CAPTION_HEIGHT
}

/// The top left corner of a cell, from that of the box.
fn cell_corner(index: usize, columns: i32) -> [i32; 2] {
    [index as i32 % columns * CELL[0], MARGIN + RIBBON_HEIGHT + index as i32 / columns * CELL[1]]
}

fn well_middle(index: usize, columns: i32) -> [i32; 2] {
    [0, 1].map(|axis| cell_corner(index, columns)[axis] + WELL_AT[axis] + WELL_SIZE[axis] / 2)
}

impl Well {
    /// Its name in JSON, such as `key1`.
    pub fn key(self) -> String {
        match self {
            Self::Laps(laps) => format!("laps{laps}"),
            _ => self.to_string().replace(' ', ""),
        }
    }

    pub fn usual_colour(self) -> Rgb {
        WELLS.iter().find(|(well, _)| *well == self).map_or(PAPER, |&(_, colour)| colour)
    }

    /// Whether it means something on the floor, and is not the wall, an end or a number of laps.
    pub fn is_terrain(self) -> bool {
        !matches!(self, Self::Wall | Self::Start | Self::Finish | Self::Laps(_))
    }
}

impl fmt::Display for Well {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Wall => write!(out, "wall"),
            Self::Start => write!(out, "start"),
            Self::Finish => write!(out, "finish"),
            Self::Mud => write!(out, "mud"),
            Self::Ice => write!(out, "ice"),
            Self::Boost => write!(out, "boost"),
            Self::Hazard => write!(out, "hazard"),
            Self::Pickup => write!(out, "pickup"),
            Self::Teleport(nth) => write!(out, "teleport {}", nth + 1),
            Self::Key(nth) => write!(out, "key {}", nth + 1),
            Self::Door(nth) => write!(out, "door {}", nth + 1),
            Self::Checkpoint(nth) => write!(out, "checkpoint {}", nth + 1),
            Self::Laps(laps) => write!(out, "{laps} laps"),
        }
    }
}
