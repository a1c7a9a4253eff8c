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
    "Sunday Speedway" "sunday-speedway.png" Easy 32;
    "Snail Shell" "snail-shell.jpg" Easy 16;
    "Muddy Farm" "muddy-farm.png" Easy 16;
    "Boost Beach" "boost-beach.png" Easy 18;
    "Treasure Isles" "treasure-isles.jpg" Easy 11;
    "Castle Keep" "castle-keep.png" Easy 20;
    "Sky Islands" "sky-islands.png" Easy 23;
    "Downtown" "downtown.bmp" Medium 13;
    "Frozen Pond" "frozen-pond.png" Medium 18;
    "Ant Hill" "ant-hill.bmp" Medium 19;
    "Glacier Ring" "glacier-ring.png" Medium 38;
    "Honeycomb" "honeycomb.bmp" Medium 16;
    "Volcano" "volcano.png" Medium 16;
    "Big Fish" "big-fish.jpg" Medium 14;
    "Candy Vault" "candy-vault.png" Medium 30;
    "Haunted House" "haunted-house.bmp" Medium 15;
    "Space Station" "space-station.png" Medium 24;
    "Circuit Board" "circuit-board.bmp" Medium 25;
    "Magma Ring" "magma-ring.png" Hard 29;
    "Butterfly" "butterfly.bmp" Hard 15;
    "Ice Palace" "ice-palace.png" Hard 30;
    "Star Lanes" "star-lanes.bmp" Hard 24;
    "Dragon's Lair" "dragons-lair.png" Hard 15;
    "Rose Window" "rose-window.bmp" Hard 28;
    "Pharaoh's Tomb" "pharaohs-tomb.bmp" Hard 30;
};
