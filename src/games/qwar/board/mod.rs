//! A score board that a club keeps: what it answers over the peer transport and on the web, and asking it.

mod boards;
mod client;
mod club;
mod page;
mod quota;
mod wire;

pub use boards::{Boards, CheckedSubmission, Outcome, Submission};
pub use client::{Address, Fetched};
pub use page::{Site, WebPage};
pub use wire::{BoardName, Response};
pub(super) use wire::{DEFAULT_PORT, PROTOCOL};
