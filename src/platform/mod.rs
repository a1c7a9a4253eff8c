//! The only I/O: window, pads, audio device, sockets and disk.

#![allow(unsafe_code)]

pub mod database;
pub mod diagnostics;
pub mod disk;
pub mod errand;
pub mod interrupt;
pub mod lines;
pub mod network;
pub mod pads;
pub mod speaker;
pub mod startup;
pub mod web;
pub mod window;
