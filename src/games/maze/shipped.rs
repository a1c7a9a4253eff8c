//! The mazes in `mazes/`, compiled in.

use std::time::Duration;

use anyhow::Result;

use super::race::Race;
use super::stage::stage_of;
use crate::play::Stage;

pub struct Shipped {
    pub title: &'static str,
    pub file_name: &'static str,
    pub bytes: &'static [u8],
    pub difficulty: Difficulty,
    /// A good time at the default tuning: a quarter more than the hard bot takes, to the next second.
    pub par: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
}

impl Shipped {
    pub fn stage(&self) -> Result<Stage<Race>> {
        stage_of(self.title, self.file_name, self.bytes.into())
    }
}

macro_rules! shipped {
    ($($title:literal $file:literal $difficulty:ident $par_seconds:literal;)*) => {&[$(
        Shipped {
            title: $title,
            file_name: $file,
            bytes: include_bytes!(concat!("../../../mazes/", $file)),
            difficulty: Difficulty::$difficulty,
            par: Duration::from_secs($par_seconds),
        },
    )*]};
}

/// From easy to hard.
pub static SHIPPED: &[Shipped] = shipped! {
    "Garden" "garden.bmp" Easy 20;
};
