//! What drives a `Sim`: local play and replays.

mod game;

pub use game::{Game, Scenery, Stage};
