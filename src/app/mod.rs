//! The arcade itself: the loop, the title screen and the list of games.

pub mod rooms;
