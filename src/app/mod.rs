//! The arcade itself: the loop, the title screen and the list of games.

mod attract;
pub mod bench;
pub mod cave;
pub mod cup;
pub mod games;
mod library;
mod main_loop;
pub mod rooms;
mod settings;
mod title;
pub mod zappy;

pub use main_loop::{Options, Scenes, run};
pub use title::Title;
