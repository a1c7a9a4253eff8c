//! The mazes in `mazes/`, compiled in.

use std::time::Duration;

/// A maze that is compiled into the executable.
pub struct ShippedMaze {
    pub title: &'static str,
    pub file_name: &'static str,
    packed: &'static [u8],
    pub difficulty: Difficulty,
    /// A good time at the default tuning: half as long again as the hard bot takes, to the nearest second.
    pub par: Duration,
}

impl ShippedMaze {
    /// The file as it is in `mazes/`.
    pub fn bytes(&self) -> Vec<u8> {
        miniz_oxide::inflate::decompress_to_vec(self.packed).expect("the build script packed it")
    }
}

/// How hard a shipped maze is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
}

macro_rules! shipped {
    ($($title:literal $file:literal $difficulty:ident $par_seconds:literal;)*) => {&[$(
        ShippedMaze {
            title: $title,
            file_name: $file,
            packed: include_bytes!(concat!(env!("OUT_DIR"), "/", $file)),
            difficulty: Difficulty::$difficulty,
            par: Duration::from_secs($par_seconds),
        },
    )*]};
}

/// From easy to hard.
pub static SHIPPED: &[ShippedMaze] = shipped! {
    "Garden Path" "garden-path.bmp" Easy 12;
    "Grand Prix" "grand-prix.bmp" Easy 16;
    "Snail Shell" "snail-shell.jpg" Easy 16;
    "Treasure Isles" "treasure-isles.jpg" Easy 11;
    "Downtown" "downtown.bmp" Medium 13;
    "Ant Hill" "ant-hill.bmp" Medium 19;
    "Honeycomb" "honeycomb.bmp" Medium 16;
    "Big Fish" "big-fish.jpg" Medium 14;
    "Haunted House" "haunted-house.bmp" Medium 15;
    "Circuit Board" "circuit-board.bmp" Medium 25;
    "Butterfly" "butterfly.bmp" Hard 15;
    "Star Lanes" "star-lanes.bmp" Hard 24;
    "Rose Window" "rose-window.bmp" Hard 28;
    "Pharaoh's Tomb" "pharaohs-tomb.bmp" Hard 30;
};
