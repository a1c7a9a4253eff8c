//! What a player has said about a picture.

use serde::{Deserialize, Serialize};

use crate::maze_image::ink::Ink;

/// A pixel of the upright picture in the file, counted from the top left.
pub type Pixel = [u32; 2];

/// A start and a finish that were placed by hand. One that lies in a wall moves to the nearest open floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Markers {
    pub start: Pixel,
    pub finish: Pixel,
}

/// A wall and the floor, as they were pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Samples {
    pub wall: Pixel,
    pub floor: Pixel,
}

/// A player's corrections to the reading of one picture.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mends {
    pub markers: Option<Markers>,
    pub samples: Option<Samples>,
    /// The reading that was picked from those on offer.
    pub ink: Option<Ink>,
    /// The ends of the walls that were drawn across gaps.
    pub bars: Vec<[Pixel; 2]>,
    /// Whether the picture is cropped to the maze and straightened. If this is unset, a photograph is.
    pub crop: Option<bool>,
    /// The fingerprint of the course that was confirmed. Any other course has to be confirmed afresh.
    pub confirmed: Option<String>,
    /// Whether the markers are from version 1, and so were placed on the reading by [`Ink::Plain`].
    pub placed_on_plain: bool,
    /// Whether they were made to an earlier saving of the picture, and nobody has looked at them in this one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub are_inherited: bool,
}

impl Markers {
    pub fn swapped(self) -> Self {
        Self { start: self.finish, finish: self.start }
    }
}

impl Mends {
    pub fn place(&mut self, markers: Markers) {
        self.markers = Some(markers);
        self.placed_on_plain = false;
    }

    /// Points at a wall and the floor, which undoes an earlier pick among the readings.
    pub fn sample(&mut self, samples: Samples) {
        self.samples = Some(samples);
        self.ink = None;
    }

    /// Closes a gap in the reading by `ink`, which stays the chosen one.
    pub fn close(&mut self, bar: [Pixel; 2], ink: Ink) {
        self.bars.push(bar);
        self.ink = Some(ink);
    }
}
