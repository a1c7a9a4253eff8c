//! The target of painting.

use super::simd::{Pixel4, blend_row};
use super::{Colour, Rect};

/// Rows of pixels, and the clip within which they may be painted.
pub(super) struct Surface<'a> {
    pub pixels: &'a mut [u32],
    pub width: i32,
    /// Lies within the pixels. Nothing outside it is touched.
    pub clip: Rect,
}

impl Surface<'_> {
    /// The pixels of row `y` from `left` up to `right`, which the caller has clipped.
    #[inline]
    pub fn row(&mut self, y: i32, left: i32, right: i32) -> &mut [u32] {
        let start = y as usize * self.width as usize;
        &mut self.pixels[start + left as usize..start + right as usize]
    }

    pub fn fill(&mut self, area: Rect, colour: Colour) {
        let area = area.intersection(self.clip);
        if area.is_empty() {
            return;
        }
        for y in area.y..area.bottom() {
            let row = self.row(y, area.x, area.right());
            if colour.is_opaque() {
                row.fill(colour.0);
            } else {
                blend_row(row, |_| Pixel4::splat(colour.0));
            }
        }
    }

    /// Shades from `top` to `bottom`.
    pub fn gradient(&mut self, area: Rect, top: Colour, bottom: Colour) {
        let seen = area.intersection(self.clip);
        for y in seen.y..seen.bottom() {
            self.fill(Rect { y, h: 1, ..seen }, top.lerp(bottom, (y - area.y) as f32 / (area.h - 1).max(1) as f32));
        }
    }
}
