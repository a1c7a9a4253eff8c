//! The arcade itself: the loop, the title screen and the list of games.

pub mod cave;
pub mod games;
mod main_loop;
pub mod rooms;
mod settings;
mod title;
pub mod zappy;

pub use main_loop::{Options, Scenes, run};
pub use title::Title;
