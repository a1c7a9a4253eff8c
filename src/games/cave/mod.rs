//! Red Thread: a shared cave that its players extend.
//!
//! [`lang`] turns authors' text into definitions with bytecode, the [`world`] holds and runs them, and the
//! [`monitor`] stands between the world and everyone who is connected. None of them does I/O.

pub mod cli;
mod entry;
pub mod lang;
pub mod monitor;
pub mod screens;
pub mod server;
mod text;
pub mod wire;
mod words;
pub mod world;

/// The game's name on the screen.
pub const TITLE: &str = "Red Thread";

pub use entry::ENTRY;
/// The world that ships, by file.
pub const SHIPPED: &[(&str, &str)] = &[
    ("mill.cave", include_str!("../../../maps/cave/mill.cave")),
    ("halls.cave", include_str!("../../../maps/cave/halls.cave")),
    ("water.cave", include_str!("../../../maps/cave/water.cave")),
    ("deep.cave", include_str!("../../../maps/cave/deep.cave")),
];
