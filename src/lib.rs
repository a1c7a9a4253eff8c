//! Coinbox: a software-rendered retro arcade. `docs/architecture.md` is the map of this crate.

pub mod app;
pub mod arcade;
pub mod cli;
pub mod controls;
pub mod games;
pub mod gfx;
pub mod job;
pub mod launch;
pub mod maze_image;
pub mod net;
pub mod platform;
pub mod play;
pub mod prefs;
pub mod registry;
pub mod serve;
pub mod sim;
pub mod sound;
pub mod store;
pub mod ui;
