//! Q War: up to four ships fight their way across a map of sectors.

pub mod board;
mod bot;
pub mod cli;
mod entry;
mod feats;
mod map;
mod map_file;
pub mod rules;
pub mod scores;
pub mod screens;
mod server;
mod stage;
mod weekly;

pub use bot::ShipBot;
pub use entry::ENTRY;
pub use feats::{Feat, Feats};
pub use map::{Cell, GridPos, Map};
pub use rules::{Campaign, Difficulty, Input, Mode, Tuning};
pub use stage::{SHIPPED, read_map, stage_of, week_stage};
pub use weekly::Week;
