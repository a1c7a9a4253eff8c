//! Pixels into a buffer.
//!
//! A scene describes its whole picture on a [`Canvas`] every frame. The [`Renderer`] compares that
//! with the last frame's, and paints only where they differ, so no scene keeps track of what changed.

mod blit;
mod canvas;
mod coarse;
mod colour;
mod damage;
mod figure;
mod font;
mod geometry;
mod mark;
mod memo;
mod picture;
mod quad;
mod renderer;
mod resample;
mod surface;

pub use canvas::Canvas;
pub use colour::Colour;
pub use figure::Sdf;
pub use font::{Align, Font, Style};
pub use geometry::{Point, Rect, Vec2f};
pub use memo::CachedLayer;
pub use picture::Picture;
pub use renderer::Renderer;
