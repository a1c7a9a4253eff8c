//! One thing drawn in a frame, and the fingerprint by which frames are compared.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::blit::Blit;
use super::font::Lettering;
use super::surface::Surface;
use super::{Colour, Picture, Rect, Sdf};

pub(super) struct Mark {
    /// Already clipped. Nothing outside is touched.
    pub bounds: Rect,
    pub kind: Kind,
}

pub(super) enum Kind {
    Fill(Colour),
    Gradient(Rect, Colour, Colour),
    Figure(Sdf),
    /// The range is within the canvas's letters.
    Text(Lettering, Range<usize>),
    Picture(Picture, Blit),
}

impl Mark {
    /// Paints the part that lies within the surface's clip, which must lie within the bounds.
    pub fn paint(&self, letters: &str, surface: &mut Surface<'_>) {
        match &self.kind {
            Kind::Fill(colour) => surface.fill(self.bounds, *colour),
            Kind::Gradient(area, top, bottom) => surface.gradient(*area, *top, *bottom),
            Kind::Figure(figure) => figure.paint(surface),
            Kind::Text(lettering, text) => lettering.paint(&letters[text.clone()], surface),
            Kind::Picture(picture, blit) => blit.paint(&picture.bitmap(), surface),
        }
    }

    /// Whether nothing drawn earlier shows through within the bounds.
    pub fn is_opaque(&self) -> bool {
        match &self.kind {
            Kind::Fill(colour) => colour.is_opaque(),
            Kind::Gradient(_, top, bottom) => top.is_opaque() && bottom.is_opaque(),
            Kind::Picture(picture, blit) => blit.strength == 256 && picture.bitmap().opaque,
            Kind::Figure(_) | Kind::Text(..) => false,
        }
    }

    pub fn fingerprint(&self, letters: &str) -> u64 {
        let mut print = Fingerprint::default();
        match &self.kind {
            Kind::Fill(colour) => (1, colour).hash(&mut print),
            Kind::Gradient(area, top, bottom) => (2, area, top, bottom).hash(&mut print),
            Kind::Figure(figure) => (3, figure).hash(&mut print),
            Kind::Text(lettering, text) => (4, lettering, &letters[text.clone()]).hash(&mut print),
            Kind::Picture(picture, blit) => (5, picture.bitmap().identity, blit).hash(&mut print),
        }
        self.bounds.hash(&mut print);
        print.finish()
    }
}

/// Folds `word` into `print` so that order matters.
#[inline]
fn fold(print: u64, word: u64) -> u64 {
    (print ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
}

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
