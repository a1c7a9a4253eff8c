//! What is kept between runs.

mod disk;
mod names;

pub use disk::{DirEntry, Disk, FileStamp, Reader};
pub use names::{printable, safe_stem, title_of};
