//! Copying a picture to a surface, at any size.

use super::picture::PixelBuffer;
use super::simd::{Pixel4, Weights, blend_row, gather, magnify, scaled};
use super::surface::Surface;
use super::{Rect, Vec2f};

/// Where a whole picture lands, in pixels, and how strongly.
#[derive(Clone, Copy, Hash)]
pub(super) struct Blit {
    pub onto: Rect,
    /// Out of 256.
    pub strength: u32,
}

impl Blit {
    /// Returns the pixels that show `part` of a picture of this size.
    pub fn target_of(&self, part: Rect, (width, height): (i32, i32)) -> Rect {
        if self.onto.size() == (width, height) {
            return part.translated(self.onto.corner());
        }
        let (across, down) = (self.onto.w as f32 / width as f32, self.onto.h as f32 / height as f32);
        let place = |x: i32, y: i32| Vec2f::new(x as f32 * across, y as f32 * down) + self.onto.corner().into();
        Rect::around(place(part.x, part.y), place(part.right(), part.bottom())).inset(-1, -1)
    }

    pub fn paint(&self, buffer: &PixelBuffer, surface: &mut Surface<'_>) {
        let area = self.onto.intersection(surface.clip);
        if area.is_empty() {
            return;
        }
        let copies = buffer.opaque && self.strength == 256;
        let (width, height) = (buffer.size.0 as u64, buffer.size.1 as u64);
        // Source pixels for each pixel painted, with 32 bits after the point.
        let (across, down) = ((width << 32) / self.onto.w as u64, (height << 32) / self.onto.h as u64);
        let first = (area.x - self.onto.x) as u64 * across + across / 2;
        let times = if self.onto.w % buffer.size.0 == 0 { (self.onto.w / buffer.size.0) as usize } else { 0 };
        let mut last_row = None;
        for y in area.y..area.bottom() {
            let row = ((y - self.onto.y) as u64 * down + down / 2) >> 32;
            if copies && last_row.replace(row) == Some(row) {
                let above = (y - 1) as usize * surface.width as usize + area.x as usize;
                surface.pixels.copy_within(above..above + area.w as usize, above + surface.width as usize);
                continue;
            }
            let source = &buffer.pixels[(row * width) as usize..][..width as usize];
            let target = surface.row(y, area.x, area.right());
            let stretched = |x: usize| source.get(((first + x as u64 * across) >> 32) as usize).copied();
            match (across == 1 << 32, &source[(first >> 32) as usize..]) {
                (true, source) if copies => target.copy_from_slice(&source[..target.len()]),
                (false, _) if copies && times > 0 => magnify(target, source, times, (area.x - self.onto.x) as usize),
                (false, _) if copies => {
                    for (x, pixel) in target.iter_mut().enumerate() {
                        *pixel = stretched(x).unwrap_or(0);
                    }
                }
                (true, source) => self.blend(target, |x| match source.get(x..).and_then(<[u32]>::first_chunk) {
                    Some(&pixels) => Pixel4::from_array(pixels),
                    None => gather(|lane| source.get(x + lane).copied()),
                }),
                (false, _) => self.blend(target, |x| gather(|lane| stretched(x + lane))),
            }
        }
    }

    #[inline]
    fn blend(&self, target: &mut [u32], source: impl Fn(usize) -> Pixel4) {
        blend_row(target, |x| match (source(x), self.strength) {
            (top, 256) => top,
            (top, strength) => scaled(top, Weights::whole(Pixel4::splat(strength))),
        })
    }
}
