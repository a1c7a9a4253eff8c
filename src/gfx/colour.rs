//! Colours.

use crate::sim::Rgb;

/// A colour as 0xAARRGGBB, with premultiplied alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Colour(pub u32);

impl Colour {
    pub(crate) const CLEAR: Self = Self(0);
    pub const BLACK: Self = Self::hex(0);
    pub const WHITE: Self = Self::hex(0xFF_FFFF);

    #[inline]
    pub(crate) const fn hex(rgb: u32) -> Self {
        Self(0xFF00_0000 | rgb)
    }

    #[inline]
    pub const fn rgb(self) -> Rgb {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// Makes it translucent: 0 leaves nothing, 1 all of it.
    #[inline]
    pub(crate) fn faded(self, share: f32) -> Self {
        Self(mix(0, self.0, weight(share)))
    }

    /// Makes it additive, so that it brightens what is under it instead of covering it.
    #[inline]
    pub(crate) const fn as_light(self) -> Self {
        Self(self.0 & 0xFF_FFFF)
    }

    #[inline]
    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self(mix(self.0, other.0, weight(share)))
    }

    /// Each channel the brighter of the two.
    #[inline]
    pub(crate) fn lightened(self, other: Self) -> Self {
        let max = |channel: u32| (self.0 & channel).max(other.0 & channel);
        Self(max(0xFF00_0000) | max(0xFF_0000) | max(0xFF00) | max(0xFF))
    }

    /// From 0 for black to 255 for white, as the eye judges.
    #[inline]
    pub(crate) const fn brightness(self) -> u32 {
        let [red, green, blue] = self.rgb();
        (77 * red as u32 + 150 * green as u32 + 29 * blue as u32) >> 8
    }

    /// Lightened, if need be, until it shows on a dark ground.
    #[inline]
    pub fn visible(self) -> Self {
        self.lerp(Self::WHITE, 110u32.saturating_sub(self.brightness()) as f32 / (256 - self.brightness()) as f32)
    }

    /// Black or white, whichever stands out against this colour.
    #[inline]
    pub(crate) const fn contrast(self) -> Self {
        if self.brightness() < 70 { Self::WHITE } else { Self::BLACK }
    }

    #[inline]
    pub(super) const fn is_opaque(self) -> bool {
        self.0 >> 24 == 0xFF
    }
}

impl From<Rgb> for Colour {
    #[inline]
    fn from([red, green, blue]: Rgb) -> Self {
        Self(u32::from_be_bytes([0xFF, red, green, blue]))
    }
}

/// A share as a whole number out of 256.
#[inline]
pub(super) fn weight(share: f32) -> u32 {
    (share.clamp(0.0, 1.0) * 256.0) as u32
}

#[inline]
const fn mix(from: u32, to: u32, weight: u32) -> u32 {
    const EVEN: u32 = 0x00FF_00FF;
    let even = ((from & EVEN) * (256 - weight) + (to & EVEN) * weight) >> 8;
    let odd = ((from >> 8) & EVEN) * (256 - weight) + ((to >> 8) & EVEN) * weight;
    (even & EVEN) | (odd & !EVEN)
}
