//! High scores. An entry is a signed replay, and counts only if running it gives its score.

mod entry;
mod key;
mod listing;
mod store;
mod sync;
mod table;
#[cfg(test)]
pub(super) mod testing;

pub use entry::{Entry, RunId, Score, names_of};
pub use key::{PlayerKey, PublicKey, owns_seed};
pub use listing::{MAX_LISTED, RunListing, best_of};
pub use store::ScoreStore;
pub use sync::ScoreSync;
pub use table::{ScoreTable, TableId};
