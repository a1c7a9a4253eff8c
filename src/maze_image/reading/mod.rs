//! Finding the walls and the ends of a maze in a picture.
//!
//! A picture with a paint box is read by that, in `painting`. One with both markers is read by the manual's rules. Any
//! other is searched: each `Ink` gives some walls, each `Clue` gives ends in them, and the `Attempt` that is most like a
//! maze wins. Each way gives a [`Draft`], from which a game builds its level.

mod attempt;
mod crop;
mod doubt;
mod draft;
mod ends;
mod hints;
mod look;
mod mends;
mod outline;
mod page;
mod painting;
mod pieces;
mod search;
mod signs;
mod spots;
mod walk;

pub use doubt::{Doubt, crosses_a_line};
pub use draft::{Draft, Gaps, RouteCheck, draft};
pub use mends::{Markers, Mends, Pixel, Samples};
pub use painting::{Painting, flood};
pub use walk::are_alike;
