//! Lines over TCP, for servers and their clients.

mod pace;
mod server;
mod waiting;

pub use server::{Limits, LineServer};
