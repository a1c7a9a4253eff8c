//! The arcade itself: the loop, the title screen and the list of games.

mod attract;
pub mod bench;
pub mod cup;
pub mod files;
pub mod games;
mod library;
mod main_loop;
pub mod rooms;
mod settings;
mod title;

pub use main_loop::run;
pub use title::Title;
