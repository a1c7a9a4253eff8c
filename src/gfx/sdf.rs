//! Smooth-edged figures, painted from each pixel's distance to the edge.

use std::hash::{Hash, Hasher};

use wide::f32x4;

use super::geometry::floor;
use super::simd::{Quad, Weights, lay, mix, scaled};
use super::surface::Surface;
use super::{Colour, Rect, Vec2f};

const MAX_CORNERS: usize = 12;
/// A span with nothing in it.
const NOWHERE: (f32, f32) = (f32::MAX, f32::MIN);

/// A shape and its colours. The outline lies outside the shape.
#[derive(Clone, Copy, Debug)]
pub struct Sdf {
    form: Form,
    points: [Vec2f; MAX_CORNERS],
    count: usize,
    /// How far the figure reaches from its points, or from its edges.
    radius: f32,
    fill: Colour,
    outline: Colour,
    outline_width: f32,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Line,
    Ring { half_width: f32 },
    Glow,
    Polygon,
}

impl Sdf {
    pub fn disc(centre: Vec2f, radius: f32, fill: Colour) -> Self {
        Self::line(centre, centre, 2.0 * radius, fill)
    }

    /// A stroke with round ends.
    pub fn line(from: Vec2f, to: Vec2f, width: f32, fill: Colour) -> Self {
        Self::new(Form::Line, [from, to], width / 2.0, fill)
    }

    pub fn ring(centre: Vec2f, radius: f32, width: f32, fill: Colour) -> Self {
        Self::new(Form::Ring { half_width: width / 2.0 }, [centre], radius + width / 2.0, fill)
    }

    /// Fades from the centre to nothing at `radius`. See [`Colour::as_light`].
    pub fn glow(centre: Vec2f, radius: f32, fill: Colour) -> Self {
        Self::new(Form::Glow, [centre], radius, fill)
    }

    /// Up to twelve corners, in order round the edge.
    pub fn polygon(corners: impl IntoIterator<Item = Vec2f>, fill: Colour) -> Self {
        Self::new(Form::Polygon, corners, 0.0, fill)
    }

    pub fn outlined(self, outline_width: f32, outline: Colour) -> Self {
        Self { outline, outline_width, ..self }
    }

    fn new(form: Form, corners: impl IntoIterator<Item = Vec2f>, radius: f32, fill: Colour) -> Self {
        let mut points = [Vec2f::default(); MAX_CORNERS];
        let count = points.iter_mut().zip(corners).map(|(point, corner)| *point = corner).count();
        Self { form, points, count, radius, fill, outline: fill, outline_width: 0.0 }
    }

    /// Enlarged by `zoom`, then moved by `shift`.
    pub(super) fn placed(mut self, zoom: f32, shift: Vec2f) -> Self {
        self.points[..self.count].iter_mut().for_each(|point| *point = *point * zoom + shift);
        if let Form::Ring { half_width } = &mut self.form {
            *half_width *= zoom;
        }
        Self { radius: self.radius * zoom, outline_width: self.outline_width * zoom, ..self }
    }

    fn reach(&self) -> f32 {
        self.radius + self.outline_width + 0.5
    }

    pub(super) fn bounds(&self) -> Rect {
        let (mut low, mut high) = (self.points[0], self.points[0]);
        for point in &self.points[..self.count] {
            low = Vec2f::new(low.x.min(point.x), low.y.min(point.y));
            high = Vec2f::new(high.x.max(point.x), high.y.max(point.y));
        }
        let reach = Vec2f::new(self.reach() - 0.5, self.reach() - 0.5);
        Rect::around(low - reach, high + reach)
    }

    pub(super) fn is_sparse(&self) -> bool {
        matches!(self.form, Form::Line | Form::Ring { .. })
    }

    /// Whether it surely leaves `area` untouched, so that a wide ring or a long line costs only the tiles on it.
    pub(super) fn misses(&self, area: Rect) -> bool {
        let (centre, slack) = (Vec2f::from(area.centre()), self.outline_width + 2.0 + 0.71 * area.w.max(area.h) as f32);
        match self.form {
            Form::Ring { half_width } => {
                ((centre - self.points[0]).length() - (self.radius - half_width)).abs() > half_width + slack
            }
            Form::Line => {
                Edge::new(self.points[0], self.points[1]).distances_squared(f32x4::splat(centre.x), centre.y).to_array()
                    [0]
                    > (self.radius + slack).powi(2)
            }
            Form::Glow | Form::Polygon => false,
        }
    }

    pub(super) fn paint(&self, surface: &mut Surface<'_>) {
        let (area, [first, second, ..]) = (self.bounds().intersection(surface.clip), self.points);
        let rows =
            (area.y..area.bottom()).map(|y| Row { y, middle: y as f32 + 0.5, left: area.x, right: area.right() });
        let squared = |xs: f32x4, row: Row| {
            (xs - f32x4::splat(first.x)) * (xs - f32x4::splat(first.x)) + f32x4::splat((row.middle - first.y).powi(2))
        };
        match self.form {
            Form::Line => {
                let edge = Edge::new(first, second);
                for row in rows {
                    let span = edge.span(row.middle, self.reach());
                    self.shade(surface, row.between(span), |xs| {
                        edge.distances_squared(xs, row.middle).sqrt() - f32x4::splat(self.radius)
                    });
                }
            }
            Form::Ring { half_width } => rows.for_each(|row| {
                self.shade(surface, row, |xs| {
                    let off = squared(xs, row).sqrt() - f32x4::splat(self.radius - half_width);
                    off.fast_max(f32x4::ZERO - off) - f32x4::splat(half_width)
                });
            }),
            Form::Glow => rows.for_each(|row| {
                row.paint(surface, |xs| {
                    let strength =
                        f32x4::splat(1.0) - squared(xs, row) * f32x4::splat(1.0 / (self.radius * self.radius));
                    scaled(Quad::splat(self.fill.0), Weights::of(strength * strength * strength))
                });
            }),
            Form::Polygon => self.paint_polygon(surface, rows),
        }
    }

    fn paint_polygon(&self, surface: &mut Surface<'_>, rows: impl Iterator<Item = Row>) {
        let (corners, mut edges) = (&self.points[..self.count], [Edge::default(); MAX_CORNERS]);
        for (edge, (&from, &to)) in edges.iter_mut().zip(corners.iter().zip(corners.iter().cycle().skip(1))) {
            *edge = Edge::new(from, to);
        }
        // For each row, only the edges within reach of it, and where each crosses it.
        let mut near = [(&edges[0], 0.0); MAX_CORNERS];
        for row in rows {
            let (mut count, mut span) = (0, NOWHERE);
            for edge in &edges[..self.count] {
                let (left, right) = edge.span(row.middle, self.reach());
                if left < right {
                    (near[count], count) = ((edge, edge.crossing(row.middle)), count + 1);
                    span = (lesser(span.0, left), -lesser(-span.1, -right));
                }
            }
            self.shade(surface, row.between(span), |xs| {
                let (mut nearest, mut inside) = (f32x4::splat(f32::MAX), f32x4::ZERO);
                for &(edge, crossing) in &near[..count] {
                    nearest = nearest.fast_min(edge.distances_squared(xs, row.middle));
                    // Each crossing to the right flips the sign.
                    inside ^= xs - f32x4::splat(crossing);
                }
                nearest.sqrt() ^ (inside & f32x4::splat(-0.0))
            });
        }
    }

    /// Paints by `distances` from the edge, which are negative inside.
    #[inline]
    fn shade(&self, surface: &mut Surface<'_>, row: Row, distances: impl Fn(f32x4) -> f32x4) {
        row.paint(surface, |xs| {
            let cover = f32x4::splat(0.5) - distances(xs);
            scaled(
                mix(Quad::splat(self.outline.0), Quad::splat(self.fill.0), Weights::of(cover)),
                Weights::of(cover + f32x4::splat(self.outline_width)),
            )
        });
    }
}

/// The pixels of one row that are to be looked at.
#[derive(Clone, Copy)]
struct Row {
    y: i32,
    middle: f32,
    left: i32,
    right: i32,
}

impl Row {
    #[inline]
    fn between(self, (left, right): (f32, f32)) -> Self {
        Self { left: self.left.max(floor(left + 0.5)), right: self.right.min(floor(right + 0.5)), ..self }
    }

    /// `top` is given the middles of four pixels.
    #[inline]
    fn paint(self, surface: &mut Surface<'_>, top: impl Fn(f32x4) -> Quad) {
        if self.left < self.right {
            let first = f32x4::from_array([0.5, 1.5, 2.5, 3.5]) + f32x4::splat(self.left as f32);
            // Whole fours are quicker, and past the figure's edge its paint is clear.
            let right = (self.left + (self.right - self.left + 3) / 4 * 4).min(surface.clip.right());
            lay(surface.row(self.y, self.left, right), |x| top(first + f32x4::splat(x as i32 as f32)));
        }
    }
}

/// One instruction, which `f32::min` is not.
#[inline]
fn lesser(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}

impl Hash for Sdf {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let form = match self.form {
            Form::Line => -1.0,
            Form::Glow => -2.0,
            Form::Polygon => -3.0,
            Form::Ring { half_width } => half_width,
        };
        let numbers = self.points[..self.count].iter().flat_map(|point| [point.x, point.y]);
        numbers.chain([form, self.radius, self.outline_width]).for_each(|number| state.write_u32(number.to_bits()));
        (self.fill, self.outline).hash(state);
    }
}

#[derive(Clone, Copy, Default)]
struct Edge {
    from: Vec2f,
    along: Vec2f,
    /// Exactly the next edge's start, so that a row through a corner crosses one of the two.
    to_y: f32,
    /// `along` over its squared length.
    measure: Vec2f,
    /// How far it goes across for each row down; 0 if it is level.
    slant: f32,
}

impl Edge {
    fn new(from: Vec2f, to: Vec2f) -> Self {
        let along = to - from;
        let slant = if along.y.abs() > 1e-3 { along.x / along.y } else { 0.0 };
        Self { from, along, to_y: to.y, slant, measure: along * (1.0 / along.dot(along).max(1e-9)) }
    }

    /// From four points of the row at `y`.
    #[inline]
    fn distances_squared(&self, xs: f32x4, y: f32) -> f32x4 {
        let (across, down) = (xs - f32x4::splat(self.from.x), y - self.from.y);
        let share = (across * f32x4::splat(self.measure.x) + f32x4::splat(down * self.measure.y))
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
            return NOWHERE;
        }
        let x_at = |y: f32| self.from.x + self.slant * (y - self.from.y);
        let (one, other) = match self.slant {
            0.0 => (self.from.x, self.from.x + self.along.x),
            _ => (x_at(-lesser(-top, reach - y)), x_at(lesser(bottom, y + reach))),
        };
        (lesser(one, other) - reach, reach - lesser(-one, -other))
    }

    /// Where it crosses the row at `y`, or far to the left if it does not.
    #[inline]
    fn crossing(&self, y: f32) -> f32 {
        let spans = (y >= self.from.y) != (y >= self.to_y);
        if spans { self.from.x + self.slant * (y - self.from.y) } else { f32::MIN }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gfx::Picture;

    #[test]
    fn the_paint_laid_down_equals_a_figures_area_at_any_angle() {
        for degrees in (0..360).step_by(9) {
            let at = |x: f32, y: f32| {
                Vec2f::new(40.3, 39.6) + Vec2f::new(x, y).rotated(Vec2f::from_angle((degrees as f32).to_radians()))
            };
            let dart = Sdf::polygon([at(30.0, 0.0), at(-20.0, 20.0), at(-10.0, 0.0), at(-20.0, -20.0)], Colour::WHITE);
            for (figure, area) in [(dart, 800.0), (Sdf::line(at(-25.0, 0.0), at(25.0, 0.0), 8.0, Colour::WHITE), 450.3)]
            {
                let picture = Picture::filled((80, 80), Colour::BLACK);
                picture.paint(|canvas| canvas.shape(figure));
                let laid: f32 = picture.to_image().pixels().map(|pixel| f32::from(pixel[0]) / 255.0).sum();
                assert!((laid - area).abs() < 3.0, "{degrees} degrees: {laid}, not {area}");
            }
        }
    }
}
