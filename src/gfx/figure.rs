//! Smooth-edged figures, painted from each pixel's distance to the edge.

use std::hash::{Hash, Hasher};

use super::colour::{mix, over, scaled, weight};
use super::geometry::floor;
use super::surface::Surface;
use super::{Colour, Rect, Spot};

const MOST_CORNERS: usize = 12;
/// Pixels of a row that are measured together, which the compiler does in one go on any x86-64 or ARM CPU.
const LANES: usize = 4;
type Lanes = [f32; LANES];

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
                self.shade(surface, |xs, y| xs.map(|x| edge.distance_squared(Spot::new(x, y)).sqrt() - self.radius));
            }
            Form::Ring { half_width } => {
                let rim = self.radius - half_width;
                self.shade(surface, |xs, y| xs.map(|x| ((Spot::new(x, y) - first).length() - rim).abs() - half_width));
            }
            Form::Glow => {
                let spread = 1.0 / (self.radius * self.radius);
                let strength = |way: Spot| (1.0 - way.dot(way) * spread).powi(3);
                let strengths = |xs: Lanes, y: f32| xs.map(|x| strength(Spot::new(x, y) - first));
                self.each_pixel(surface, strengths, |pixel, strength| {
                    *pixel = over(*pixel, scaled(self.fill.0, weight(strength)))
                });
            }
            Form::Polygon => {
                let mut edges = [Edge::default(); MOST_CORNERS];
                let corners = &self.points[..self.count];
                for (edge, (&from, &to)) in edges.iter_mut().zip(corners.iter().zip(corners.iter().cycle().skip(1))) {
                    *edge = Edge::new(from, to);
                }
                self.shade(surface, |xs, y| {
                    let (mut nearest, mut sign) = ([f32::MAX; LANES], [1.0; LANES]);
                    for edge in &edges[..self.count] {
                        let crossing = edge.crossing(y);
                        for lane in 0..LANES {
                            let distance = edge.distance_squared(Spot::new(xs[lane], y));
                            nearest[lane] = if distance < nearest[lane] { distance } else { nearest[lane] };
                            sign[lane] = if xs[lane] < crossing { -sign[lane] } else { sign[lane] };
                        }
                    }
                    std::array::from_fn(|lane| nearest[lane].sqrt() * sign[lane])
                });
            }
        }
    }

    /// Paints by `distances` from the edge, which are negative inside.
    #[inline]
    fn shade(&self, surface: &mut Surface<'_>, distances: impl Fn(Lanes, f32) -> Lanes) {
        let (fill, outline, width) = (self.fill.0, self.outline.0, self.outline_width);
        let solid_from = if self.fill.is_opaque() { 1.0 + width } else { f32::MAX };
        let covers = |xs: Lanes, y: f32| distances(xs, y).map(|distance| 0.5 + width - distance);
        self.each_pixel(surface, covers, |pixel, cover| {
            *pixel = if cover >= solid_from {
                fill
            } else {
                over(*pixel, scaled(mix(outline, fill, weight(cover - width)), weight(cover)))
            };
        });
    }

    /// Lays paint on each pixel for which `covers` gives more than 0.
    #[inline]
    fn each_pixel(&self, surface: &mut Surface<'_>, covers: impl Fn(Lanes, f32) -> Lanes, lay: impl Fn(&mut u32, f32)) {
        let area = self.bounds().meet(surface.clip);
        for y in area.y..area.bottom() {
            let middle = y as f32 + 0.5;
            let (left, right) = self.span(middle).unwrap_or((area.x, area.right()));
            let (left, right) = (left.max(area.x), right.min(area.right()));
            if left >= right {
                continue;
            }
            for (x, pixels) in (left..).step_by(LANES).zip(surface.row(y, left, right).chunks_mut(LANES)) {
                let covers = covers(std::array::from_fn(|lane| x as f32 + (lane as f32 + 0.5)), middle);
                pixels
                    .iter_mut()
                    .zip(covers)
                    .filter(|&(_, cover)| cover > 0.0)
                    .for_each(|(pixel, cover)| lay(pixel, cover));
            }
        }
    }

    /// The part of a row that a long slanting line can touch, which is far less than its bounds.
    #[inline]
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

#[derive(Clone, Copy, Default)]
struct Edge {
    from: Spot,
    along: Spot,
    /// Exactly the next edge's start, so that a row through a corner crosses one of the two.
    to_y: f32,

    /// `along` over its squared length.
    measure: Spot,
}

impl Edge {
    fn new(from: Spot, to: Spot) -> Self {
        let along = to - from;
        Self { from, along, to_y: to.y, measure: along * (1.0 / along.dot(along).max(1e-9)) }
    }

    #[inline]
    fn distance_squared(&self, at: Spot) -> f32 {
        let offset = at - self.from;
        let away = offset - self.along * offset.dot(self.measure).clamp(0.0, 1.0);
        away.dot(away)
    }

    /// Where it crosses the row at `y`, or far to the left if it does not.
    #[inline]
    fn crossing(&self, y: f32) -> f32 {
        let spans = (y >= self.from.y) != (y >= self.to_y);
        if spans { self.from.x + self.along.x * (y - self.from.y) / self.along.y } else { f32::MIN }
    }
}
