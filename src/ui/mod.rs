//! Scenes, and the widgets that give all games one look.

pub mod badge;
mod context;
mod grid;
mod hints;
mod how_to_play;
mod menu;
mod numbers;
mod page;
pub mod palette;
mod scene;
mod text_entry;
mod text_field;
pub mod theme;

pub use context::Context;
pub use grid::Grid;
pub use hints::{Hint, KeyHint, cap_width, draw_cap, draw_hints, list_hints};
pub use how_to_play::{HowToPlay, Tip};
pub use menu::{Menu, Row, cycle_index};
pub use numbers::{Clock, Ordinal};
pub use page::{Page, RowAction, Rows, action_row, link_row, setting_row};
pub use palette::colour_of;
pub use scene::{Scene, SceneStack, Transition};
pub use text_entry::TextEntry;
pub use text_field::{TextField, draw_line_with_caret};
