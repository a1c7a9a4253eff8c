//! Blending four pixels at once, with the vector instructions that every x86-64 and ARM CPU has.

use bytemuck::cast;
use wide::{f32x4, u8x16, u16x8, u32x4};

pub(super) type Quad = u32x4;

/// For each of four pixels, a share out of 256.
#[derive(Clone, Copy)]
pub(super) struct Weights(u16x8);

impl Weights {
    #[inline]
    pub fn whole(weights: u32x4) -> Self {
        Self(cast(weights | weights << 16))
    }

    /// From 0 to 1; anything outside counts as the nearer end.
    #[inline]
    pub fn of(shares: f32x4) -> Self {
        Self::whole(cast((shares.fast_max(f32x4::ZERO).fast_min(f32x4::ONE) * 256.0).fast_trunc_int()))
    }
}

/// As `colour::mix`.
#[inline]
pub(super) fn mix(from: Quad, to: Quad, Weights(weights): Weights) -> Quad {
    let (from, to, rest): (u16x8, u16x8, u16x8) = (cast(from), cast(to), u16x8::splat(256) - weights);
    let low = u16x8::splat(0xFF);
    let even: u16x8 = (from & low) * rest + (to & low) * weights;
    let odd: u16x8 = (from >> 8) * rest + (to >> 8) * weights;
    cast((even >> 8) | (odd & u16x8::splat(0xFF00)))
}

#[inline]
pub(super) fn scaled(pixels: Quad, weights: Weights) -> Quad {
    mix(Quad::splat(0), pixels, weights)
}

/// `top` laid over `under`. Channels stop at 255, since light may add up to more.
#[inline]
pub(super) fn over(under: Quad, top: Quad) -> Quad {
    let left = scaled(under, Weights::whole(Quad::splat(256) - (top >> 24)));
    cast(cast::<Quad, u8x16>(left).saturating_add(cast(top)))
}

/// Lays paint over a row. `top` is given the index of the first of each four pixels.
#[inline]
pub(super) fn lay(row: &mut [u32], mut top: impl FnMut(usize) -> Quad) {
    let (quads, tail) = row.as_chunks_mut::<4>();
    for (index, quad) in quads.iter_mut().enumerate() {
        *quad = over(Quad::from_array(*quad), top(4 * index)).to_array();
    }
    if !tail.is_empty() {
        let laid = over(gathered(|lane| tail.get(lane).copied()), top(4 * quads.len())).to_array();
        tail.iter_mut().zip(laid).for_each(|(pixel, laid)| *pixel = laid);
    }
}

/// Clear where there is no pixel.
#[inline]
pub(super) fn gathered(pixel: impl Fn(usize) -> Option<u32>) -> Quad {
    Quad::from_array([0, 1, 2, 3].map(|lane| pixel(lane).unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gfx::Colour;

    #[test]
    fn paint_covers_and_light_adds_without_wrapping() {
        let mut row = [0xFFFF_FFFF, 0xFF12_3456, 0xFFF0_8010, 0xFF00_00FF, 0xFFFF_FFFF];
        let tops = [0xFF12_3456, 0, Colour::hex(0x20_7F70).as_light().0, 0x8080_0000, 0xFF65_4321];
        lay(&mut row, |first| gathered(|lane| tops.get(first + lane).copied()));
        assert_eq!(row, [0xFF12_3456, 0xFF12_3456, 0xFFFF_FF80, 0xFF80_007F, 0xFF65_4321]);
    }
}
