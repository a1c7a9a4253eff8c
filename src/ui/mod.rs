//! Scenes, and the widgets that give all games one look.

pub mod badge;
mod context;
mod grid;
mod hints;
mod job;
mod lesson;
mod menu;
mod numbers;
mod page;
pub mod palette;
mod scene;
mod text_entry;
pub mod theme;

pub use context::Context;
pub use grid::Grid;
pub use hints::{Cap, Hint, cap_width, draw_cap, draw_hints, list_hints};
pub use job::Job;
pub use lesson::{Lesson, Tip};
pub use menu::{Menu, Row, turned};
pub use numbers::{Clock, Ordinal};
pub use page::{Act, Page, Rows, act, opens, setting_row};
pub use palette::colour_of;
pub use scene::{Next, Scene, Stack};
pub use text_entry::TextEntry;
