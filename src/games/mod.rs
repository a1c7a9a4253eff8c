//! The games. None imports another, or `platform`.

pub mod cave;
pub mod maze;
pub mod qwar;
pub mod worms;
pub mod zappy;
