//! Pixels into a buffer.
//!
//! A scene describes its whole picture on a [`Canvas`] every frame. The [`Renderer`] compares that
//! with the last frame's, and paints only where they differ, so no scene keeps track of what changed.

mod blit;
mod cached_layer;
mod canvas;
mod colour;
mod command;
mod damage;
mod font;
mod geometry;
mod glyph_table;
mod picture;
mod renderer;
mod resample;
mod sdf;
mod simd;
mod surface;
mod text;

pub use cached_layer::CachedLayer;
pub use canvas::Canvas;
pub use colour::Colour;
pub use font::{Align, Font, Style};
pub use geometry::{Point, Rect, Vec2f};
pub use picture::Picture;
pub use renderer::Renderer;
pub use sdf::Sdf;
