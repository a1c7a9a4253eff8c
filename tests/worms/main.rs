//! Worm Race.

mod bots;
#[path = "../desktop/mod.rs"]
mod desktop;
mod kit;
mod properties;
mod rules;
mod screens;
mod settings;
