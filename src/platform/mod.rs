//! The only I/O: window, pads, audio device, sockets and disk.

#![allow(unsafe_code)]

pub(crate) mod allocator;
pub(crate) mod children;
pub(crate) mod clipboard;
pub(crate) mod console;
pub(crate) mod control;
pub mod database;
pub mod diagnostics;
pub mod disk;
pub mod editor;
pub mod interrupt;
pub(crate) mod line_client;
pub mod network;
pub mod pads;
mod poll;
pub mod rpc;
#[cfg(target_os = "linux")]
pub mod screen_saver;
pub(crate) mod server;
pub mod speaker;
pub mod startup;
pub(crate) mod stdin;
mod temporary;
pub mod window;
