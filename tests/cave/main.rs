//! The Red Thread cave: its language, its rules, its three ways in and its store.

mod authors;
#[path = "../desktop/mod.rs"]
mod desktop;
mod kit;
mod playing;
mod properties;
mod samples;
mod screens;
mod serving;
mod trouble;
