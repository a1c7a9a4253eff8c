//! A score board that a club keeps: what it answers over the peer transport and on the web, and asking it.

mod boards;
mod client;
mod page;
mod wire;

pub use boards::{Boards, CheckedSubmission, Outcome, Submission};
pub use client::{Address, Fetched};
pub use page::{MapPictureCache, WebPage, render_page};
pub use wire::{BoardName, Response};
pub(super) use wire::{DEFAULT_PORT, PROTOCOL};
