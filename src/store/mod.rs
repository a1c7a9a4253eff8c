//! What is kept between runs.

mod disk;
mod names;

pub use disk::{Disk, Listed, Reader, Stamp};
pub use names::{printable, safe_stem, title_of};
