//! Lines over TCP, for servers and their clients.

mod client;
mod pace;
mod server;
mod waiting;

pub use client::Calls;
pub use server::{Limits, LineServer};
