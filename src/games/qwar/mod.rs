//! Q War: one or two ships fight their way across a map of sectors.

pub mod board;
mod bot;
pub mod cli;
mod entry;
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
pub use map::{Cell, GridPos, Map};
pub use rules::{Campaign, Difficulty, Input, Tuning};
pub use stage::{SHIPPED, read_map, stage_of};
pub use weekly::Week;
