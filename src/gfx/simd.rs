//! Blending four pixels at once, with the vector instructions that every x86-64 and ARM CPU has.

use bytemuck::cast;
use wide::{f32x4, u8x16, u16x8, u32x4};

/// Four pixels in one vector register.
pub(super) type Pixel4 = u32x4;

/// A blending weight out of 256 for each of four pixels.
#[derive(Clone, Copy)]
pub(super) struct Weights(u16x8);

impl Weights {
    #[inline]
    pub fn whole(weights: u32x4) -> Self {
        Self(cast(weights | weights << 16))
    }

    /// Converts shares from 0 to 1. Anything outside counts as the nearer end.
    #[inline]
    pub fn of(shares: f32x4) -> Self {
        Self::whole(cast((shares.fast_max(f32x4::ZERO).fast_min(f32x4::ONE) * f32x4::splat(256.0)).fast_trunc_int()))
    }
}

/// Interpolates linearly between two sets of pixels, as `colour::mix` does for one.
#[inline]
pub(super) fn mix(from: Pixel4, to: Pixel4, Weights(weights): Weights) -> Pixel4 {
    let from: u16x8 = cast(from);
    let to: u16x8 = cast(to);
    let rest = u16x8::splat(256) - weights;
    let low = u16x8::splat(0xFF);
    let even: u16x8 = (from & low) * rest + (to & low) * weights;
    let odd: u16x8 = (from >> 8) * rest + (to >> 8) * weights;
    cast((even >> 8) | (odd & u16x8::splat(0xFF00)))
}

#[inline]
pub(super) fn scaled(pixels: Pixel4, weights: Weights) -> Pixel4 {
    mix(Pixel4::splat(0), pixels, weights)
}

/// Composites `top` over `under`. Channels stop at 255, since additive light may come to more.
#[inline]
pub(super) fn over(under: Pixel4, top: Pixel4) -> Pixel4 {
    let left = scaled(under, Weights::whole(Pixel4::splat(256) - (top >> 24)));
    cast(cast::<Pixel4, u8x16>(left).saturating_add(cast(top)))
}

/// Composites `top` over a row. `top` is given the index of the first of each four pixels.
#[inline]
pub(super) fn blend_row(row: &mut [u32], mut top: impl FnMut(usize) -> Pixel4) {
    let mut at = 0;
    while at < row.len() {
        // Called in one place, `top` is inlined.
        let top = top(at);
        let rest = &mut row[at..];
        match rest.first_chunk_mut() {
            Some(pixels) => *pixels = over(Pixel4::from_array(*pixels), top).to_array(),
            None => store_partial(rest, over(gather(|lane| rest.get(lane).copied()), top)),
        }
        at += 4;
    }
}

/// Fills `row` with each pixel of `source` so many `times` over, less the first `skipped` of them all.
pub(super) fn magnify(row: &mut [u32], source: &[u32], times: usize, skipped: usize) {
    let mut start = 0;
    let mut end = times - skipped % times;
    for &pixel in &source[skipped / times..] {
        // What spills past a short run is painted over by the next.
        match row.get_mut(start..) {
            Some([]) | None => return,
            Some(rest) => match rest.first_chunk_mut() {
                Some(pixels) if times <= 4 => *pixels = [pixel; 4],
                _ => {
                    let length = (end - start).min(rest.len());
                    rest[..length].fill(pixel);
                }
            },
        }
        start = end;
        end += times;
    }
}

/// Stores the first one, two or three pixels, with no call to `memcpy`.
#[inline]
fn store_partial(pixels: &mut [u32], vector: Pixel4) {
    let [a, b, c, _] = vector.to_array();
    match pixels.len() {
        1 => pixels.copy_from_slice(&[a]),
        2 => pixels.copy_from_slice(&[a, b]),
        3 => pixels.copy_from_slice(&[a, b, c]),
        _ => {}
    }
}

/// Loads four pixels one by one. A missing pixel is clear.
#[inline]
pub(super) fn gather(pixel: impl Fn(usize) -> Option<u32>) -> Pixel4 {
    Pixel4::from_array([pixel(0).unwrap_or(0), pixel(1).unwrap_or(0), pixel(2).unwrap_or(0), pixel(3).unwrap_or(0)])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gfx::Colour;

    #[test]
    fn magnifying_repeats_each_pixel_from_any_start_to_any_length() {
        let source = Vec::from_iter(1..=60);
        for (times, skipped, length) in (1..20).flat_map(|times| (0..600).map(move |at| (times, at / 40, at % 40))) {
            let mut row = vec![0; length];
            magnify(&mut row, &source, times, skipped);
            assert_eq!(row, Vec::from_iter((0..length).map(|x| source[(x + skipped) / times])));
        }
    }

    #[test]
    fn paint_covers_and_light_adds_without_wrapping() {
        let mut row = [0xFFFF_FFFF, 0xFF12_3456, 0xFFF0_8010, 0xFF00_00FF, 0xFFFF_FFFF];
        let tops = [0xFF12_3456, 0, Colour::hex(0x20_7F70).as_light().0, 0x8080_0000, 0xFF65_4321];
        blend_row(&mut row, |first| gather(|lane| tops.get(first + lane).copied()));
        assert_eq!(row, [0xFF12_3456, 0xFF12_3456, 0xFFFF_FF80, 0xFF80_007F, 0xFF65_4321]);
    }
}
