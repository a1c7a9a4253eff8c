//! Points and rectangles on the screen.

use std::ops::{Add, Mul, Sub};

use crate::sim::Vec2;

/// A whole pixel, or a whole unit of the interface.
pub type Point = (i32, i32);

/// A position or a vector in floating point, for what moves smoothly on screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2f {
    pub x: f32,
    pub y: f32,
}

impl Vec2f {
    #[inline]
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The vector of length 1 at `radians` clockwise from the right.
    #[inline]
    pub(crate) fn from_angle(radians: f32) -> Self {
        let (y, x) = radians.sin_cos();
        Self { x, y }
    }

    /// Turned as far as `heading` is from the right.
    #[inline]
    pub(crate) fn rotated(self, heading: Self) -> Self {
        Self::new(self.x * heading.x - self.y * heading.y, self.x * heading.y + self.y * heading.x)
    }

    #[inline]
    pub(crate) fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    #[inline]
    pub fn lerp(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }

    #[inline]
    pub(crate) fn point(self) -> Point {
        (floor(self.x), floor(self.y))
    }
}

/// Rounds down. `f32::floor` is a library call on a CPU without SSE4, and this is used for each row of a shape.
#[inline]
pub(super) fn floor(value: f32) -> i32 {
    let cut = value as i32;
    cut.saturating_sub(i32::from(cut as f32 > value))
}

impl From<Point> for Vec2f {
    #[inline]
    fn from((x, y): Point) -> Self {
        Self::new(x as f32, y as f32)
    }
}

impl From<Vec2> for Vec2f {
    #[inline]
    fn from(vector: Vec2) -> Self {
        Self::new(vector.x.to_f32(), vector.y.to_f32())
    }
}

impl Add for Vec2f {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2f {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Vec2f {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// An axis-aligned rectangle of whole pixels or units. `x` and `y` are its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub w: i32,
    pub h: i32,
}

impl Rect {
    #[inline]
    pub const fn new(x: i32, y: i32, w: i32, h: i32) -> Self {
        Self { x, y, w, h }
    }

    #[inline]
    pub(crate) const fn sized((w, h): Point) -> Self {
        Self::new(0, 0, w, h)
    }

    /// The whole pixels that the box from `low` to `high` touches.
    #[inline]
    pub(crate) fn around(low: Vec2f, high: Vec2f) -> Self {
        let edge = |value: f32| floor(value.clamp(-1e6, 1e6));
        let (x, y) = (edge(low.x), edge(low.y));
        Self::new(x, y, edge(high.x) + 1 - x, edge(high.y) + 1 - y)
    }

    #[inline]
    pub const fn right(self) -> i32 {
        self.x + self.w
    }

    #[inline]
    pub const fn bottom(self) -> i32 {
        self.y + self.h
    }

    #[inline]
    pub(crate) const fn corner(self) -> Point {
        (self.x, self.y)
    }

    #[inline]
    pub const fn size(self) -> Point {
        (self.w, self.h)
    }

    #[inline]
    pub(crate) const fn centre(self) -> Point {
        (self.x + self.w / 2, self.y + self.h / 2)
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.w <= 0 || self.h <= 0
    }

    #[inline]
    pub const fn contains(self, (x, y): Point) -> bool {
        x >= self.x && x < self.right() && y >= self.y && y < self.bottom()
    }

    /// The part that both cover, which may be empty.
    #[inline]
    pub(crate) fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        Self::new(x, y, (self.right().min(other.right()) - x).max(0), (self.bottom().min(other.bottom()) - y).max(0))
    }

    #[inline]
    pub(crate) const fn area(self) -> i32 {
        self.w * self.h
    }

    #[inline]
    pub(crate) const fn overlaps(self, other: Self) -> bool {
        (self.x < other.right()) & (other.x < self.right()) & (self.y < other.bottom()) & (other.y < self.bottom())
    }

    /// The smallest rectangle that covers both.
    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    #[inline]
    pub(crate) const fn translated(self, (x, y): Point) -> Self {
        Self::new(self.x + x, self.y + y, self.w, self.h)
    }

    #[inline]
    pub(crate) const fn scaled(self, factor: i32) -> Self {
        Self::new(self.x * factor, self.y * factor, self.w * factor, self.h * factor)
    }

    #[inline]
    pub(crate) const fn inset(self, across: i32, down: i32) -> Self {
        Self::new(self.x + across, self.y + down, self.w - 2 * across, self.h - 2 * down)
    }

    /// A rectangle of this size in the middle.
    #[inline]
    pub(crate) const fn centred(self, w: i32, h: i32) -> Self {
        Self::new(self.x + (self.w - w) / 2, self.y + (self.h - h) / 2, w, h)
    }

    /// The largest rectangle of the proportions of `(w, h)` in the middle.
    #[inline]
    pub(crate) fn fit(self, (w, h): Point) -> Self {
        let scale = (self.w as f32 / w.max(1) as f32).min(self.h as f32 / h.max(1) as f32);
        self.centred(((w as f32 * scale + 0.5) as i32).max(1), ((h as f32 * scale + 0.5) as i32).max(1))
    }

    /// The top `h` and the rest.
    #[inline]
    pub(crate) const fn split_top(self, h: i32) -> (Self, Self) {
        (Self::new(self.x, self.y, self.w, h), Self::new(self.x, self.y + h, self.w, self.h - h))
    }

    /// The rest and the bottom `h`.
    #[inline]
    pub(crate) const fn split_bottom(self, h: i32) -> (Self, Self) {
        self.split_top(self.h - h)
    }

    /// The left `w` and the rest.
    #[inline]
    pub(crate) const fn split_left(self, w: i32) -> (Self, Self) {
        (Self::new(self.x, self.y, w, self.h), Self::new(self.x + w, self.y, self.w - w, self.h))
    }

    /// The rest and the right `w`.
    #[inline]
    pub(crate) const fn split_right(self, w: i32) -> (Self, Self) {
        self.split_left(self.w - w)
    }

    /// Cell `index`, counted along the rows, of a grid that covers this rectangle exactly.
    #[inline]
    pub const fn cell(self, (columns, rows): Point, index: usize) -> Self {
        let (column, row) = (index as i32 % columns, index as i32 / columns);
        let (x, y) = (self.w * column / columns, self.h * row / rows);
        Self::new(self.x + x, self.y + y, self.w * (column + 1) / columns - x, self.h * (row + 1) / rows - y)
    }
}
