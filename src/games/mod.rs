//! The games, each in its own folder, and the only list of them.

pub mod cave;
pub mod maze;
pub mod qwar;
pub mod worms;
pub mod zappy;

use crate::registry::GameEntry;

/// Every game, in the order of the title screen.
pub static ALL: &[&GameEntry] = &[&maze::ENTRY, &worms::ENTRY, &qwar::ENTRY, &zappy::ENTRY, &cave::ENTRY];
