//! Worm Race: the curve game. [`Worms`] is the rules; `docs/worms.md` is the manual.

mod arena;
mod bot;
pub mod cli;
mod coarse;
mod entry;
mod level;
mod round;
pub mod screens;
pub mod settings_file;
mod spawn;
mod stage;
mod teams;
mod trail;
mod tuning;
mod worm;

pub use bot::Pilot;
pub use entry::ENTRY;
pub use level::{Level, Maze};
pub use round::{Effect, Effects, Event, Pickup, PickupAction, PickupKind, Worms};
pub use spawn::Place;
pub use stage::open_stage;
pub use teams::Teams;
pub use tuning::Tuning;
pub use worm::{Cause, Crash, Input, Worm};
