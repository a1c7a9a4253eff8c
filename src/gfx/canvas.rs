//! What scenes draw on: it records a frame's draw commands, to be painted later.

use std::ops::Range;

use super::blit::Blit;
use super::colour::weight;
use super::command::{DrawCommand, Primitive};
use super::{Colour, Picture, Point, Rect, Sdf};

/// A list of draw commands for one frame. Coordinates are in units of the interface, each [`Canvas::zoom`] pixels wide,
/// so that there are at least 640 by 360 of them. Play fields use [`Canvas::in_pixels`] for the window's full
/// resolution.
pub struct Canvas {
    pub(super) commands: Vec<DrawCommand>,
    pub(super) text_buffer: String,
    /// The parts of the text that did not fit their places.
    pub(super) overflows: Vec<Range<usize>>,
    /// The seconds by which a line that is too long slides.
    pub(super) time: f32,
    viewport: Viewport,
}

/// The coordinate system and the clip that drawing currently uses.
#[derive(Clone, Copy, Default)]
struct Viewport {
    /// In units.
    size: Point,
    zoom: i32,
    /// In pixels.
    origin: Point,
    clip: Rect,
}

impl Default for Canvas {
    /// With room for a busy frame, so that play allocates nothing. Untouched pages are free.
    fn default() -> Self {
        Self {
            commands: Vec::with_capacity(2048),
            text_buffer: String::with_capacity(8192),
            overflows: Vec::with_capacity(64),
            time: 0.0,
            viewport: Viewport::default(),
        }
    }
}

impl Canvas {
    pub(super) fn begin(&mut self, (width, height): Point, zoom: i32) {
        self.commands.clear();
        self.text_buffer.clear();
        self.overflows.clear();
        let size = ((width + zoom - 1) / zoom, (height + zoom - 1) / zoom);
        self.viewport = Viewport { size, zoom, origin: (0, 0), clip: Rect::sized((width, height)) };
    }

    /// Returns all that can be drawn on.
    pub(crate) fn area(&self) -> Rect {
        Rect::sized(self.viewport.size)
    }

    /// Returns the pixels to a unit.
    pub(crate) fn zoom(&self) -> i32 {
        self.viewport.zoom
    }

    /// Draws with nothing showing outside `area`.
    pub(crate) fn clipped<T>(&mut self, area: Rect, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.with_viewport(
            Viewport { clip: self.to_pixels(area).intersection(self.viewport.clip), ..self.viewport },
            draw,
        )
    }

    /// Draws on `area` as if it were the whole canvas.
    pub fn within<T>(&mut self, area: Rect, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.magnified(area, self.viewport.zoom, draw)
    }

    /// As [`Canvas::within`], with a unit of one pixel.
    pub(crate) fn in_pixels<T>(&mut self, area: Rect, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.magnified(area, 1, draw)
    }

    /// As [`Canvas::within`], with a unit of `zoom` pixels.
    pub(crate) fn magnified<T>(&mut self, area: Rect, zoom: i32, draw: impl FnOnce(&mut Self) -> T) -> T {
        let area = self.to_pixels(area);
        let size = (area.w / zoom, area.h / zoom);
        self.with_viewport(
            Viewport { size, zoom, origin: area.corner(), clip: area.intersection(self.viewport.clip) },
            draw,
        )
    }

    pub fn fill(&mut self, area: Rect, colour: Colour) {
        self.push(self.to_pixels(area), Primitive::Fill(colour));
    }

    /// Fills `area` with a vertical gradient.
    pub(crate) fn gradient(&mut self, area: Rect, top: Colour, bottom: Colour) {
        let area = self.to_pixels(area);
        self.push(area, Primitive::Gradient(area, top, bottom));
    }

    /// Draws a border just inside `area`.
    pub(crate) fn border(&mut self, area: Rect, width: i32, colour: Colour) {
        let sides = area.inset(0, width);
        let top = area.split_top(width).0;
        let bottom = area.split_bottom(width).1;
        for edge in [top, bottom, sides.split_left(width).0, sides.split_right(width).1] {
            self.fill(edge, colour);
        }
    }

    pub(crate) fn shape(&mut self, shape: Sdf) {
        let shape = shape.to_pixels(self.viewport.zoom as f32, self.viewport.origin.into());
        self.push(shape.bounds(), Primitive::Shape(shape));
    }

    /// Draws a picture with its top left corner at the given point, one unit to each of its pixels.
    pub fn picture(&mut self, picture: &Picture, (x, y): Point) {
        self.stretched(picture, Rect::sized(picture.size()).translated((x, y)), 1.0);
    }

    /// Draws a picture in the middle of the canvas.
    pub(crate) fn centred(&mut self, picture: &Picture) {
        let (width, height) = picture.size();
        self.picture(picture, self.area().centred(width, height).corner());
    }

    /// Draws the whole picture over `area`, by nearest pixel. `strength` runs from 0, invisible, to 1.
    pub(crate) fn stretched(&mut self, picture: &Picture, area: Rect, strength: f32) {
        let onto = self.to_pixels(area);
        self.push(onto, Primitive::Picture(picture.clone(), Blit { onto, strength: weight(strength) }));
    }

    fn with_viewport<T>(&mut self, viewport: Viewport, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.viewport, viewport);
        let result = draw(self);
        self.viewport = outer;
        result
    }

    pub(super) fn to_pixels(&self, area: Rect) -> Rect {
        area.scaled(self.viewport.zoom).translated(self.viewport.origin)
    }

    pub(super) fn push(&mut self, bounds: Rect, primitive: Primitive) {
        let bounds = bounds.intersection(self.viewport.clip);
        if !bounds.is_empty() {
            self.commands.push(DrawCommand { bounds, primitive });
        }
    }
}
