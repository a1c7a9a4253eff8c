//! A score board that a club keeps: what it answers over the peer link and on the web, and asking it.

mod client;
mod keeper;
mod page;
mod wire;

pub use client::{Address, Fetched};
pub use keeper::{Checked, Keeper, Submission};
pub use page::{Reply, reply};
pub use wire::{BoardName, DEFAULT_PORT, PURPOSE};
