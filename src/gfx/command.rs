//! A draw command, and the fingerprint by which frames are compared.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::blit::Blit;
use super::font::TextRun;
use super::surface::Surface;
use super::{Colour, Picture, Rect, Sdf};

/// One thing to draw, in pixels.
pub(super) struct DrawCommand {
    /// Already clipped. Nothing outside is touched.
    pub bounds: Rect,
    pub primitive: Primitive,
}

/// What a draw command paints.
pub(super) enum Primitive {
    Fill(Colour),
    Gradient(Rect, Colour, Colour),
    Shape(Sdf),
    /// The range is within the canvas's text.
    Text(TextRun, Range<usize>),
    Picture(Picture, Blit),
}

impl DrawCommand {
    /// Paints the part that lies within the surface's clip, which must lie within the bounds.
    pub fn paint(&self, text_buffer: &str, surface: &mut Surface<'_>) {
        match &self.primitive {
            Primitive::Fill(colour) => surface.fill(self.bounds, *colour),
            Primitive::Gradient(area, top, bottom) => surface.gradient(*area, *top, *bottom),
            Primitive::Shape(shape) => shape.paint(surface),
            Primitive::Text(text_run, text) => text_run.paint(&text_buffer[text.clone()], surface),
            Primitive::Picture(picture, blit) => blit.paint(&picture.buffer(), surface),
        }
    }

    /// Whether nothing drawn earlier shows through within the bounds.
    pub fn is_opaque(&self) -> bool {
        match &self.primitive {
            Primitive::Fill(colour) => colour.is_opaque(),
            Primitive::Gradient(_, top, bottom) => top.is_opaque() && bottom.is_opaque(),
            Primitive::Picture(picture, blit) => blit.strength == 256 && picture.buffer().opaque,
            Primitive::Shape(_) | Primitive::Text(..) => false,
        }
    }

    /// Hashes all that decides the command's pixels, but for a picture's edits.
    pub fn fingerprint(&self, text_buffer: &str) -> u64 {
        let mut hasher = Fingerprint::default();
        match &self.primitive {
            Primitive::Fill(colour) => (1, colour).hash(&mut hasher),
            Primitive::Gradient(area, top, bottom) => (2, area, top, bottom).hash(&mut hasher),
            Primitive::Shape(shape) => (3, shape).hash(&mut hasher),
            Primitive::Text(text_run, text) => (4, text_run, &text_buffer[text.clone()]).hash(&mut hasher),
            Primitive::Picture(picture, blit) => (5, picture.buffer().identity, blit).hash(&mut hasher),
        }
        self.bounds.hash(&mut hasher);
        hasher.finish()
    }
}

/// Folds `word` into `state` so that order matters.
#[inline]
fn fold(state: u64, word: u64) -> u64 {
    (state ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
}

/// A fast hasher for the small numbers that draw commands are made of.
#[derive(Default)]
pub(super) struct Fingerprint(u64);

impl Hasher for Fingerprint {
    fn finish(&self) -> u64 {
        fold(self.0, self.0 >> 32)
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxhash_rust::xxh64::xxh64(bytes, self.0);
    }

    fn write_u8(&mut self, word: u8) {
        self.write_u64(word.into());
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = fold(self.0, word);
    }
}
