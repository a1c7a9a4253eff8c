//! Worm Race: the curve game. [`Worms`] is the rules; `docs/worms.md` is the manual.

mod arena;
mod arena_kinds;
mod bot;
mod challenges;
pub mod cli;
mod entry;
mod grid;
mod ground;
mod level;
mod maze_reader;
mod obstacle;
mod round;
pub mod screens;
pub mod settings_file;
mod spawn;
mod stage;
mod teams;
mod trail;
mod tuning;
mod worm;

pub use arena_kinds::ArenaKind;
pub use bot::WormBot;
pub use challenges::{CHALLENGES, Challenge, Measure, Score};
pub use entry::ENTRY;
pub use level::{Level, Maze};
pub use round::{Effect, Effects, Event, Pickup, PickupAction, PickupKind, Stat, Worms};
pub use spawn::Spawn;
pub use stage::open_stage;
pub use teams::Teams;
pub use tuning::Tuning;
pub use worm::{Crash, CrashCause, Input, Worm};
