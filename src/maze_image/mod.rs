//! Painted mazes, for any game that plays in one: decoding a picture, finding its walls, and the ones that ship.

pub mod bitmap;
pub mod blob;
pub mod corridor;
pub mod decode;
mod files;
pub mod frame;
pub mod hull;
pub mod ink;
pub mod paint_box;
pub mod pixels;
pub mod plane;
pub mod reading;
mod shipped;
pub mod walls;

pub use bitmap::{Bitmap, GridPoint};
pub use decode::{MAX_FILE_BYTES, fitted, thumbnail};
pub use files::{is_picture, own_folder, own_pictures, read_source_image, save_to_own_folder};
pub use shipped::{Difficulty, SHIPPED, ShippedMaze};
