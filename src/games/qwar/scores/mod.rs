//! High scores. An entry is a signed replay, and counts only if running it gives its score.

mod entry;
mod key;
mod listed;
mod shelf;
mod swap;
#[cfg(test)]
pub(super) mod testing;

pub use entry::{Entry, RunId, Score, names_of};
pub use key::PlayerKey;
pub use listed::{Listed, MAX_LISTED, best_of};
pub use shelf::{Shelf, Table};
pub use swap::Swap;
