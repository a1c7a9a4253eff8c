//! Zappy: teams of programs race to level 8 on a torus. `docs/zappy.md` has the rules and the protocols.

pub mod ai;
pub mod cli;
pub mod command;
pub mod contest;
mod entry;
pub mod loopback;
pub mod recording;
pub mod rules;
pub mod screens;
pub mod server;
pub mod viewer;

pub use entry::ENTRY;
pub const DEFAULT_PORT: u16 = 4242;
