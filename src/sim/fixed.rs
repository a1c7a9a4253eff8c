//! Fixed-point numbers and vectors. They wrap on overflow, so that no stored state can cause a panic.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

/// A number with 16 bits on each side of the point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fixed(pub i32);

impl Fixed {
    pub const ZERO: Self = Self(0);
    pub const HALF: Self = Self(1 << 15);
    pub const ONE: Self = Self(1 << 16);

    pub const fn int(whole: i32) -> Self {
        Self(whole << 16)
    }

    pub const fn ratio(top: i32, bottom: i32) -> Self {
        Self((((top as i64) << 16) / bottom as i64) as i32)
    }

    pub const fn floor(self) -> i32 {
        self.0 >> 16
    }

    pub const fn abs(self) -> Self {
        Self(self.0.wrapping_abs())
    }

    /// For drawing only.
    pub fn to_f32(self) -> f32 {
        self.0 as f32 / 65536.0
    }
}

/// A place or a movement; y grows downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vec2 {
    pub x: Fixed,
    pub y: Fixed,
}

impl Vec2 {
    pub const ZERO: Self = Self::int(0, 0);

    pub const fn new(x: Fixed, y: Fixed) -> Self {
        Self { x, y }
    }

    pub const fn int(x: i32, y: i32) -> Self {
        Self::new(Fixed::int(x), Fixed::int(y))
    }

    /// A quarter turn clockwise on the screen.
    #[inline]
    pub fn rightward(self) -> Self {
        Self::new(-self.y, self.x)
    }

    pub fn dot(self, other: Self) -> Fixed {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> Fixed {
        Fixed(self.length_squared().isqrt().min(i32::MAX as u64) as i32)
    }

    /// Whether the length is under `reach`; cheaper than taking it.
    pub fn is_within(self, reach: Fixed) -> bool {
        self.length_squared() < u64::from(reach.0.unsigned_abs()).pow(2)
    }

    fn length_squared(self) -> u64 {
        u64::from(self.x.0.unsigned_abs()).pow(2) + u64::from(self.y.0.unsigned_abs()).pow(2)
    }
}

/// The square of a grid that holds a place.
#[inline]
pub fn cell_of(place: Vec2) -> [i32; 2] {
    [place.x.floor(), place.y.floor()]
}

pub fn centre_of([x, y]: [i32; 2]) -> Vec2 {
    Vec2::int(x, y) + Vec2::new(Fixed::HALF, Fixed::HALF)
}

macro_rules! operators {
    ($($kind:ident $name:ident($left:ident: $on:ty, $right:ident: $with:ty) $result:expr;)*) => {$(
        impl $kind<$with> for $on {
            type Output = $on;

            #[inline]
            fn $name(self, $right: $with) -> $on {
                let $left = self;
                $result
            }
        }
    )*};
}

operators! {
    Add add(a: Fixed, b: Fixed) Fixed(a.0.wrapping_add(b.0));
    Sub sub(a: Fixed, b: Fixed) Fixed(a.0.wrapping_sub(b.0));
    Mul mul(a: Fixed, b: Fixed) Fixed(((i64::from(a.0) * i64::from(b.0)) >> 16) as i32);
    Mul mul(a: Fixed, b: i32) Fixed(a.0.wrapping_mul(b));
    Div div(a: Fixed, b: Fixed) if b.0 == 0 { Fixed::ZERO } else { Fixed::ratio(a.0, b.0) };
    Div div(a: Fixed, b: i32) Fixed(a.0.checked_div(b).unwrap_or(0));
    Add add(a: Vec2, b: Vec2) Vec2::new(a.x + b.x, a.y + b.y);
    Sub sub(a: Vec2, b: Vec2) Vec2::new(a.x - b.x, a.y - b.y);
    Mul mul(a: Vec2, b: Fixed) Vec2::new(a.x * b, a.y * b);
    Mul mul(a: Vec2, b: i32) Vec2::new(a.x * b, a.y * b);
    Div div(a: Vec2, b: i32) Vec2::new(a.x / b, a.y / b);
}

macro_rules! sums {
    ($($on:ty),*) => {$(
        impl AddAssign for $on {
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl SubAssign for $on {
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }

        impl Neg for $on {
            type Output = Self;

            fn neg(self) -> Self {
                Self::ZERO - self
            }
        }
    )*};
}

sums!(Fixed, Vec2);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_keeps_fractions() {
        assert_eq!(Fixed::ratio(3, 2) * Fixed::int(-4), Fixed::int(-6));
        assert_eq!(Fixed::int(1) / Fixed::int(4), Fixed::ratio(1, 4));
        assert_eq!(Fixed::ratio(-1, 4).floor(), -1);
        assert_eq!(Vec2::int(3000, -4000).length(), Fixed::int(5000));
    }

    #[test]
    fn extremes_do_not_panic() {
        let worst = Fixed(i32::MIN);
        assert_eq!(Vec2::new(worst, worst).length(), Fixed(i32::MAX));
        assert_eq!([worst / 0, worst / -1, worst / Fixed::ZERO], [Fixed::ZERO; 3]);
    }
}
