//! The games. None imports another, or `platform`.

pub mod maze;
pub mod qwar;
pub mod worms;
