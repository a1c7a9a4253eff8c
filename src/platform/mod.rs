//! The only I/O: window, pads, audio device, sockets and disk.

pub mod disk;
pub mod network;
