//! Smooth-edged figures, painted from each pixel's distance to the edge.

use std::hash::{Hash, Hasher};

use super::colour::{mix, over, scaled, weight};
use super::geometry::floor;
use super::surface::Surface;
use super::{Colour, Rect, Spot};

const MOST_CORNERS: usize = 12;

/// A shape and its colours. The outline lies outside the shape.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    form: Form,
    points: [Spot; MOST_CORNERS],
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

impl Figure {
    pub fn disc(centre: Spot, radius: f32, fill: Colour) -> Self {
        Self::line(centre, centre, 2.0 * radius, fill)
    }

    /// A stroke with round ends.
    pub fn line(from: Spot, to: Spot, width: f32, fill: Colour) -> Self {
        Self::new(Form::Line, [from, to], width / 2.0, fill)
    }

    pub fn ring(centre: Spot, radius: f32, width: f32, fill: Colour) -> Self {
        Self::new(Form::Ring { half_width: width / 2.0 }, [centre], radius + width / 2.0, fill)
    }

    /// Fades from the centre to nothing at `radius`. See [`Colour::as_light`].
    pub fn glow(centre: Spot, radius: f32, fill: Colour) -> Self {
        Self::new(Form::Glow, [centre], radius, fill)
    }

    /// Up to twelve corners, in order round the edge.
    pub fn polygon(corners: impl IntoIterator<Item = Spot>, fill: Colour) -> Self {
        Self::new(Form::Polygon, corners, 0.0, fill)
    }

    pub fn outlined(self, outline_width: f32, outline: Colour) -> Self {
        Self { outline, outline_width, ..self }
    }

    fn new(form: Form, corners: impl IntoIterator<Item = Spot>, radius: f32, fill: Colour) -> Self {
        let mut points = [Spot::default(); MOST_CORNERS];
        let count = points.iter_mut().zip(corners).map(|(point, corner)| *point = corner).count();
        Self { form, points, count, radius, fill, outline: fill, outline_width: 0.0 }
    }

    /// Enlarged by `zoom`, then moved by `shift`.
    pub(super) fn placed(mut self, zoom: f32, shift: Spot) -> Self {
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
            low = Spot::new(low.x.min(point.x), low.y.min(point.y));
            high = Spot::new(high.x.max(point.x), high.y.max(point.y));
        }
        let reach = Spot::new(self.reach() - 0.5, self.reach() - 0.5);
        Rect::around(low - reach, high + reach)
    }

    /// Whether it surely leaves `area` untouched, so that a wide ring or a long line costs only the tiles on it.
    pub(super) fn misses(&self, area: Rect) -> bool {
        let (centre, slack) = (Spot::from(area.centre()), self.outline_width + 2.0 + 0.71 * area.w.max(area.h) as f32);
        match self.form {
            Form::Ring { half_width } => {
                ((centre - self.points[0]).length() - (self.radius - half_width)).abs() > half_width + slack
            }
            Form::Line => {
                Edge::new(self.points[0], self.points[1]).distance_squared(centre) > (self.radius + slack).powi(2)
            }
            Form::Glow | Form::Polygon => false,
        }
    }

    pub(super) fn paint(&self, surface: &mut Surface<'_>) {
        let [first, second, ..] = self.points;
        match self.form {
            Form::Line => {
                let edge = Edge::new(first, second);
                self.shade(surface, |at| edge.distance_squared(at).sqrt() - self.radius);
            }
            Form::Ring { half_width } => {
                self.shade(surface, |at| ((at - first).length() - (self.radius - half_width)).abs() - half_width);
            }
            Form::Glow => {
                let spread = 1.0 / (self.radius * self.radius);
                self.each_pixel(surface, |at| {
                    let strength = (1.0 - (at - first).dot(at - first) * spread).max(0.0);
                    scaled(self.fill.0, weight(strength * strength * strength))
                });
            }
            Form::Polygon => {
                let corner = |index: usize| self.points[index % self.count.max(1)];
                let edges: [Edge; MOST_CORNERS] =
                    std::array::from_fn(|index| Edge::new(corner(index), corner(index + 1)));
                self.shade(surface, |at| {
                    let (mut nearest, mut inside) = (f32::MAX, false);
                    for edge in &edges[..self.count] {
                        nearest = nearest.min(edge.distance_squared(at));
                        inside ^= edge.is_crossed_from(at);
                    }
                    if inside { -nearest.sqrt() } else { nearest.sqrt() }
                });
            }
        }
    }

    /// Paints by `distance` from the edge, which is negative inside.
    #[inline]
    fn shade(&self, surface: &mut Surface<'_>, distance: impl Fn(Spot) -> f32) {
        self.each_pixel(surface, |at| {
            let cover = 0.5 - distance(at);
            scaled(mix(self.outline.0, self.fill.0, weight(cover)), weight(cover + self.outline_width))
        });
    }

    #[inline]
    fn each_pixel(&self, surface: &mut Surface<'_>, colour_at: impl Fn(Spot) -> u32) {
        let area = self.bounds().meet(surface.clip);
        for y in area.y..area.bottom() {
            let middle = y as f32 + 0.5;
            let (left, right) = self.span(middle).unwrap_or((area.x, area.right()));
            let (left, right) = (left.max(area.x), right.min(area.right()));
            if left < right {
                for (x, pixel) in (left..).zip(surface.row(y, left, right)) {
                    *pixel = over(*pixel, colour_at(Spot::new(x as f32 + 0.5, middle)));
                }
            }
        }
    }

    /// The part of a row that a long slanting line can touch, which is far less than its bounds.
    fn span(&self, y: f32) -> Option<(i32, i32)> {
        let (from, along) = (self.points[0], self.points[1] - self.points[0]);
        (matches!(self.form, Form::Line) && along.y.abs() > 4.0).then(|| {
            let x = from.x + along.x * (y - from.y) / along.y;
            let half = self.reach() * along.length() / along.y.abs();
            (floor(x - half), floor(x + half).saturating_add(1))
        })
    }
}

impl Hash for Figure {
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

struct Edge {
    from: Spot,
    along: Spot,
    /// `along` over its squared length.
    measure: Spot,
}

impl Edge {
    fn new(from: Spot, to: Spot) -> Self {
        let along = to - from;
        Self { from, along, measure: along * (1.0 / along.dot(along).max(1e-9)) }
    }

    #[inline]
    fn distance_squared(&self, at: Spot) -> f32 {
        let offset = at - self.from;
        let away = offset - self.along * offset.dot(self.measure).clamp(0.0, 1.0);
        away.dot(away)
    }

    /// Whether a ray to the right of `at` crosses this edge.
    #[inline]
    fn is_crossed_from(&self, at: Spot) -> bool {
        let offset = at - self.from;
        let spans = (offset.y >= 0.0) != (offset.y >= self.along.y);
        spans & ((self.along.x * offset.y > self.along.y * offset.x) == (self.along.y > 0.0))
    }
}
