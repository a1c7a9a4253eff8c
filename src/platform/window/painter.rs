//! Painting a frame at the window's size, even where that is smaller than any screen is laid out for.

use super::request::MIN_SIZE;
use crate::gfx::{Canvas, Colour, Point, Rect, Renderer};

/// A window that lacks only this much loses no more than the screens' margins, and is better left crisp.
const SLACK: Point = (16, 8);
/// A window that is smaller than this is cut off, so that a sliver does not ask for an enormous canvas.
const MAX_CANVAS_SIDE: i32 = 4096;

/// A [`Renderer`] that shrinks its picture where a tiling manager has made the window too small.
#[derive(Default)]
pub(super) struct Painter {
    pub renderer: Renderer,
    size: Point,
    /// The frame before it is shrunk.
    unshrunk: Vec<u32>,
    changed: Vec<Rect>,
}

impl Painter {
    /// The size of the last frame.
    pub fn size(&self) -> Point {
        self.size
    }

    /// As [`Renderer::render`].
    pub fn paint(&mut self, pixels: &mut [u32], size: Point, draw: impl FnOnce(&mut Canvas)) -> &[Rect] {
        if std::mem::replace(&mut self.size, size) != size {
            log::debug!("resizing the frame to {}x{}", size.0, size.1);
            self.renderer.invalidate();
            self.unshrunk = Vec::new();
        }
        let Some(scale) = self.scale() else { return self.renderer.render(pixels, size, draw) };
        let side = |pixels: i32| ((pixels as f32 * scale).round() as i32).min(MAX_CANVAS_SIDE);
        let canvas = (side(size.0), side(size.1));
        self.unshrunk.resize(canvas.0 as usize * canvas.1 as usize, 0);
        self.changed.clear();
        for area in self.renderer.render(&mut self.unshrunk, canvas, draw) {
            let shrunk = |length: i32| (length as f32 / scale) as i32;
            let area = Rect::new(shrunk(area.x) - 1, shrunk(area.y) - 1, shrunk(area.w) + 3, shrunk(area.h) + 3);
            self.changed.push(area.intersection(Rect::sized(size)));
        }
        for area in &self.changed {
            for y in area.y..area.bottom() {
                for x in area.x..area.right() {
                    let from = |at: i32| (at as f32 + 0.5) * scale - 0.5;
                    pixels[(y * size.0 + x) as usize] = sample(&self.unshrunk, canvas, from(x), from(y)).0;
                }
            }
        }
        &self.changed
    }

    /// Turns a pixel of the window into units of the interface.
    pub fn to_units(&self, (x, y): Point) -> Point {
        let zoom = Renderer::zoom_for(self.size);
        match self.scale() {
            Some(scale) => ((x as f32 * scale) as i32, (y as f32 * scale) as i32),
            None => (x / zoom, y / zoom),
        }
    }

    /// The canvas's pixels to one of the window's, if the window is too small.
    fn scale(&self) -> Option<f32> {
        let (width, height) = (self.size.0.max(1), self.size.1.max(1));
        let is_too_small = width < MIN_SIZE.0 - SLACK.0 || height < MIN_SIZE.1 - SLACK.1;
        is_too_small.then(|| (MIN_SIZE.0 as f32 / width as f32).max(MIN_SIZE.1 as f32 / height as f32))
    }
}

/// The blend of the four pixels around a point.
fn sample(pixels: &[u32], (width, height): Point, x: f32, y: f32) -> Colour {
    let at = |x: i32, y: i32| Colour(pixels[(y.min(height - 1) * width + x.min(width - 1)) as usize]);
    let (left, top) = (x as i32, y as i32);
    let row = |y: i32| at(left, y).lerp(at(left + 1, y), x - left as f32);
    row(top).lerp(row(top + 1), y - top as f32)
}
