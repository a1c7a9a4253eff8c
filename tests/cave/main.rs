//! The Red Thread cave: its language, its rules, its three ways in and its store.

mod authors;
mod building;
#[path = "../desktop/mod.rs"]
mod desktop;
mod kit;
mod page;
mod parsing;
mod playing;
mod properties;
mod samples;
mod screens;
mod serving;
mod strangers;
mod telnet;
mod trouble;
