//! Anti-aliased shapes, painted from each pixel's signed distance to the edge.

use std::hash::{Hash, Hasher};

use wide::f32x4;

use super::geometry::floor;
use super::simd::{Pixel4, Weights, blend_row, mix, scaled};
use super::surface::Surface;
use super::{Colour, Rect, Vec2f};

const MAX_CORNERS: usize = 12;
/// A span with nothing in it.
const EMPTY_SPAN: (f32, f32) = (f32::MAX, f32::MIN);

/// A disc, line, ring, glow or polygon with its colours, painted as a signed distance field. The outline lies outside
/// the shape.
#[derive(Clone, Copy, Debug)]
pub struct Sdf {
    geometry: Geometry,
    points: [Vec2f; MAX_CORNERS],
    count: usize,
    /// How far the shape reaches from its points, or from its edges.
    radius: f32,
    fill: Colour,
    outline: Colour,
    outline_width: f32,
}

#[derive(Clone, Copy, Debug)]
enum Geometry {
    Line,
    Ring { half_width: f32 },
    Glow,
    Polygon,
}

impl Sdf {
    pub(crate) fn disc(centre: Vec2f, radius: f32, fill: Colour) -> Self {
        Self::line(centre, centre, 2.0 * radius, fill)
    }

    /// A stroke with round ends.
    pub fn line(from: Vec2f, to: Vec2f, width: f32, fill: Colour) -> Self {
        Self::new(Geometry::Line, [from, to], width / 2.0, fill)
    }

    pub(crate) fn ring(centre: Vec2f, radius: f32, width: f32, fill: Colour) -> Self {
        Self::new(Geometry::Ring { half_width: width / 2.0 }, [centre], radius + width / 2.0, fill)
    }

    /// Fades from the centre to nothing at `radius`. See [`Colour::as_light`].
    pub(crate) fn glow(centre: Vec2f, radius: f32, fill: Colour) -> Self {
        Self::new(Geometry::Glow, [centre], radius, fill)
    }

    /// Up to twelve corners, in order round the edge.
    pub(crate) fn polygon(corners: impl IntoIterator<Item = Vec2f>, fill: Colour) -> Self {
        Self::new(Geometry::Polygon, corners, 0.0, fill)
    }

    pub(crate) fn outlined(self, outline_width: f32, outline: Colour) -> Self {
        Self { outline, outline_width, ..self }
    }

    fn new(geometry: Geometry, corners: impl IntoIterator<Item = Vec2f>, radius: f32, fill: Colour) -> Self {
        let mut points = [Vec2f::default(); MAX_CORNERS];
        let mut count = 0;
        for (point, corner) in points.iter_mut().zip(corners) {
            *point = corner;
            count += 1;
        }
        Self { geometry, points, count, radius, fill, outline: fill, outline_width: 0.0 }
    }

    /// Enlarged by `zoom`, then moved by `shift`.
    pub(super) fn to_pixels(mut self, zoom: f32, shift: Vec2f) -> Self {
        for point in self.points[..self.count].iter_mut() {
            *point = *point * zoom + shift;
        }
        if let Geometry::Ring { half_width } = &mut self.geometry {
            *half_width *= zoom;
        }
        Self { radius: self.radius * zoom, outline_width: self.outline_width * zoom, ..self }
    }

    /// Returns how far from its points the shape can touch a pixel.
    fn reach(&self) -> f32 {
        self.radius + self.outline_width + 0.5
    }

    pub(super) fn bounds(&self) -> Rect {
        let mut low = self.points[0];
        let mut high = self.points[0];
        for point in &self.points[..self.count] {
            low = Vec2f::new(low.x.min(point.x), low.y.min(point.y));
            high = Vec2f::new(high.x.max(point.x), high.y.max(point.y));
        }
        let reach = Vec2f::new(self.reach() - 0.5, self.reach() - 0.5);
        Rect::around(low - reach, high + reach)
    }

    /// Whether the shape may leave most of its bounds untouched.
    pub(super) fn is_sparse(&self) -> bool {
        matches!(self.geometry, Geometry::Line | Geometry::Ring { .. })
    }

    /// Whether it surely leaves `area` untouched, so that a wide ring or a long line costs only the tiles on it.
    pub(super) fn misses(&self, area: Rect) -> bool {
        let centre = Vec2f::from(area.centre());
        let slack = self.outline_width + 2.0 + 0.71 * area.w.max(area.h) as f32;
        match self.geometry {
            Geometry::Ring { half_width } => {
                ((centre - self.points[0]).length() - (self.radius - half_width)).abs() > half_width + slack
            }
            Geometry::Line => {
                Edge::new(self.points[0], self.points[1]).distances_squared(f32x4::splat(centre.x), centre.y).to_array()
                    [0]
                    > (self.radius + slack).powi(2)
            }
            Geometry::Glow | Geometry::Polygon => false,
        }
    }

    pub(super) fn paint(&self, surface: &mut Surface<'_>) {
        let area = self.bounds().intersection(surface.clip);
        let [first, second, ..] = self.points;
        let rows = (area.y..area.bottom()).map(|y| Scanline {
            y,
            centre_y: y as f32 + 0.5,
            left: area.x,
            right: area.right(),
        });
        let squared = |xs: f32x4, row: Scanline| {
            (xs - f32x4::splat(first.x)) * (xs - f32x4::splat(first.x)) + f32x4::splat((row.centre_y - first.y).powi(2))
        };
        match self.geometry {
            Geometry::Line => {
                let edge = Edge::new(first, second);
                for row in rows {
                    let span = edge.span(row.centre_y, self.reach());
                    self.shade(surface, row.between(span), |xs| {
                        edge.distances_squared(xs, row.centre_y).sqrt() - f32x4::splat(self.radius)
                    });
                }
            }
            Geometry::Ring { half_width } => {
                let hole = (2.0 * (self.radius - half_width) - self.reach()).max(0.0);
                for row in rows {
                    let half_chord = |radius: f32| (radius * radius - (row.centre_y - first.y).powi(2)).max(0.0).sqrt();
                    let (outer, inner) = (half_chord(self.reach()) + 1.0, half_chord(hole) - 1.0);
                    let (left, right) = (first.x - outer, first.x + outer);
                    // A span is painted in whole fours, which must not reach across the hole.
                    let spans = if inner > 4.0 {
                        &[(left, first.x - inner), (first.x + inner, right)][..]
                    } else {
                        &[(left, right)]
                    };
                    for &span in spans {
                        self.shade(surface, row.between(span), |xs| {
                            let off = squared(xs, row).sqrt() - f32x4::splat(self.radius - half_width);
                            off.abs() - f32x4::splat(half_width)
                        });
                    }
                }
            }
            Geometry::Glow => {
                for row in rows {
                    row.paint(surface, |xs| {
                        let strength =
                            f32x4::splat(1.0) - squared(xs, row) * f32x4::splat(1.0 / (self.radius * self.radius));
                        scaled(Pixel4::splat(self.fill.0), Weights::of(strength * strength * strength))
                    });
                }
            }
            Geometry::Polygon => self.paint_polygon(surface, rows),
        }
    }

    fn paint_polygon(&self, surface: &mut Surface<'_>, rows: impl Iterator<Item = Scanline>) {
        let corners = &self.points[..self.count];
        let mut edges = [Edge::default(); MAX_CORNERS];
        for (edge, (&from, &to)) in edges.iter_mut().zip(corners.iter().zip(corners.iter().cycle().skip(1))) {
            *edge = Edge::new(from, to);
        }
        // For each row, only the edges within reach of it, and where each crosses it.
        let mut near = [(&edges[0], 0.0); MAX_CORNERS];
        for row in rows {
            let mut count = 0;
            let mut span = EMPTY_SPAN;
            for edge in &edges[..self.count] {
                let (left, right) = edge.span(row.centre_y, self.reach());
                if left < right {
                    near[count] = (edge, edge.crossing(row.centre_y));
                    count += 1;
                    span = (fast_min(span.0, left), fast_max(span.1, right));
                }
            }
            self.shade(surface, row.between(span), |xs| {
                let mut nearest = f32x4::splat(f32::MAX);
                let mut inside = f32x4::ZERO;
                for &(edge, crossing) in &near[..count] {
                    nearest = nearest.fast_min(edge.distances_squared(xs, row.centre_y));
                    // Each crossing to the right flips the sign.
                    inside ^= xs - f32x4::splat(crossing);
                }
                nearest.sqrt() ^ (inside & f32x4::splat(-0.0))
            });
        }
    }

    /// Paints by `distances` from the edge, which are negative inside.
    #[inline]
    fn shade(&self, surface: &mut Surface<'_>, row: Scanline, distances: impl Fn(f32x4) -> f32x4) {
        row.paint(surface, |xs| {
            let cover = f32x4::splat(0.5) - distances(xs);
            scaled(
                mix(Pixel4::splat(self.outline.0), Pixel4::splat(self.fill.0), Weights::of(cover)),
                Weights::of(cover + f32x4::splat(self.outline_width)),
            )
        });
    }
}

/// The pixels of one row that are to be looked at.
#[derive(Clone, Copy)]
struct Scanline {
    y: i32,
    centre_y: f32,
    left: i32,
    right: i32,
}

impl Scanline {
    #[inline]
    fn between(self, (left, right): (f32, f32)) -> Self {
        Self { left: self.left.max(floor(left + 0.5)), right: self.right.min(floor(right + 0.5)), ..self }
    }

    /// `top` is given the middles of four pixels.
    #[inline]
    fn paint(self, surface: &mut Surface<'_>, top: impl Fn(f32x4) -> Pixel4) {
        if self.left < self.right {
            let first = f32x4::from_array([0.5, 1.5, 2.5, 3.5]) + f32x4::splat(self.left as f32);
            // Whole fours are quicker, and past the shape's edge its paint is clear.
            let right = (self.left + (self.right - self.left + 3) / 4 * 4).min(surface.clip.right());
            blend_row(surface.row(self.y, self.left, right), |x| top(first + f32x4::splat(x as i32 as f32)));
        }
    }
}

/// Returns the smaller number in one instruction, which `f32::min` does not.
#[inline]
fn fast_min(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}

#[inline]
fn fast_max(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}

impl Hash for Sdf {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let geometry = match self.geometry {
            Geometry::Line => -1.0,
            Geometry::Glow => -2.0,
            Geometry::Polygon => -3.0,
            Geometry::Ring { half_width } => half_width,
        };
        let numbers = self.points[..self.count].iter().flat_map(|point| [point.x, point.y]);
        for number in numbers.chain([geometry, self.radius, self.outline_width]) {
            state.write_u32(number.to_bits());
        }
        (self.fill, self.outline).hash(state);
    }
}

/// A line segment, prepared for measuring distances.
#[derive(Clone, Copy, Default)]
struct Edge {
    from: Vec2f,
    along: Vec2f,
    /// Exactly the next edge's start, so that a row through a corner crosses one of the two.
    to_y: f32,
    /// `along` over its squared length.
    projection: Vec2f,
    /// How far it goes across for each row down; 0 if it is level.
    slope: f32,
}

impl Edge {
    fn new(from: Vec2f, to: Vec2f) -> Self {
        let along = to - from;
        let slope = if along.y.abs() > 1e-3 { along.x / along.y } else { 0.0 };
        Self { from, along, to_y: to.y, slope, projection: along * (1.0 / along.dot(along).max(1e-9)) }
    }

    /// From four points of the row at `y`.
    #[inline]
    fn distances_squared(&self, xs: f32x4, y: f32) -> f32x4 {
        let (across, down) = (xs - f32x4::splat(self.from.x), y - self.from.y);
        let share = (across * f32x4::splat(self.projection.x) + f32x4::splat(down * self.projection.y))
            .fast_max(f32x4::ZERO)
            .fast_min(f32x4::ONE);
        let (across, down) =
            (across - share * f32x4::splat(self.along.x), f32x4::splat(down) - share * f32x4::splat(self.along.y));
        across * across + down * down
    }

    /// The part of the row at `y` that may be within `reach` of it.
    #[inline]
    fn span(&self, y: f32, reach: f32) -> (f32, f32) {
        let (top, bottom) = if self.along.y < 0.0 { (self.to_y, self.from.y) } else { (self.from.y, self.to_y) };
        if y < top - reach || y > bottom + reach {
            return EMPTY_SPAN;
        }
        let x_at = |y: f32| self.from.x + self.slope * (y - self.from.y);
        let (one, other) = match self.slope {
            0.0 => (self.from.x, self.from.x + self.along.x),
            _ => (x_at(fast_max(top, y - reach)), x_at(fast_min(bottom, y + reach))),
        };
        (fast_min(one, other) - reach, fast_max(one, other) + reach)
    }

    /// Where it crosses the row at `y`, or far to the left if it does not.
    #[inline]
    fn crossing(&self, y: f32) -> f32 {
        let spans = (y >= self.from.y) != (y >= self.to_y);
        if spans { self.from.x + self.slope * (y - self.from.y) } else { f32::MIN }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gfx::Picture;

    #[test]
    fn the_paint_laid_down_equals_a_shapes_area_at_any_angle() {
        for degrees in (0..360).step_by(9) {
            let at = |x: f32, y: f32| {
                Vec2f::new(40.3, 39.6) + Vec2f::new(x, y).rotated(Vec2f::from_angle((degrees as f32).to_radians()))
            };
            let dart = Sdf::polygon([at(30.0, 0.0), at(-20.0, 20.0), at(-10.0, 0.0), at(-20.0, -20.0)], Colour::WHITE);
            for (shape, area) in [(dart, 800.0), (Sdf::line(at(-25.0, 0.0), at(25.0, 0.0), 8.0, Colour::WHITE), 450.3)]
            {
                let picture = Picture::filled((80, 80), Colour::BLACK);
                picture.paint(|canvas| canvas.shape(shape));
                let laid: f32 = picture.to_image().pixels().map(|pixel| f32::from(pixel[0]) / 255.0).sum();
                assert!((laid - area).abs() < 3.0, "{degrees} degrees: {laid}, not {area}");
            }
        }
    }
}
