//! Worm Race.

mod arenas;
mod bots;
mod challenges;
#[path = "../desktop/mod.rs"]
mod desktop;
mod kit;
mod land_grab;
mod party;
mod pictures;
mod properties;
mod rules;
mod screens;
mod settings;
