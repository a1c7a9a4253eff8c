//! What is kept between runs.

mod disk;

pub use disk::{Disk, Listed, Reader, Stamp, safe_stem};
