//! What scenes draw on: it takes down a frame's marks, to be painted later.

use std::fmt::{Display, Write};

use super::blit::Blit;
use super::colour::weight;
use super::command::{Kind, Mark};
use super::font::{Lettering, OVERHANG};
use super::{Align, Colour, Picture, Point, Rect, Sdf, Style};

/// Coordinates are in units of the interface, each [`Canvas::zoom`] pixels wide, so that there are at
/// least 640 by 360 of them. Play fields use [`Canvas::in_pixels`] for the window's full resolution.
pub struct Canvas {
    pub(super) marks: Vec<Mark>,
    pub(super) letters: String,
    frame: Frame,
}

#[derive(Clone, Copy, Default)]
struct Frame {
    /// In units.
    size: Point,
    zoom: i32,
    /// In pixels.
    origin: Point,
    clip: Rect,
}

impl Default for Canvas {
    /// With room for a busy frame, so that play allocates nothing. Untouched pages are free.
    fn default() -> Self {
        Self { marks: Vec::with_capacity(2048), letters: String::with_capacity(8192), frame: Frame::default() }
    }
}

impl Canvas {
    pub(super) fn begin(&mut self, (width, height): Point, zoom: i32) {
        self.marks.clear();
        self.letters.clear();
        let size = ((width + zoom - 1) / zoom, (height + zoom - 1) / zoom);
        self.frame = Frame { size, zoom, origin: (0, 0), clip: Rect::sized((width, height)) };
    }

    /// All that can be drawn on.
    pub fn area(&self) -> Rect {
        Rect::sized(self.frame.size)
    }

    /// Pixels to a unit.
    pub fn zoom(&self) -> i32 {
        self.frame.zoom
    }

    /// Draws with nothing showing outside `area`.
    pub fn clipped<T>(&mut self, area: Rect, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.framed(Frame { clip: self.placed(area).intersection(self.frame.clip), ..self.frame }, draw)
    }

    /// Draws on `area` as if it were the whole canvas.
    pub fn within<T>(&mut self, area: Rect, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.magnified(area, self.frame.zoom, draw)
    }

    /// As [`Canvas::within`], with a unit of one pixel.
    pub fn in_pixels<T>(&mut self, area: Rect, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.magnified(area, 1, draw)
    }

    /// As [`Canvas::within`], with a unit of `zoom` pixels.
    pub fn magnified<T>(&mut self, area: Rect, zoom: i32, draw: impl FnOnce(&mut Self) -> T) -> T {
        let area = self.placed(area);
        let size = (area.w / zoom, area.h / zoom);
        self.framed(Frame { size, zoom, origin: area.corner(), clip: area.intersection(self.frame.clip) }, draw)
    }

    pub fn fill(&mut self, area: Rect, colour: Colour) {
        self.add(self.placed(area), Kind::Fill(colour));
    }

    pub fn gradient(&mut self, area: Rect, top: Colour, bottom: Colour) {
        let area = self.placed(area);
        self.add(area, Kind::Gradient(area, top, bottom));
    }

    /// A border just inside `area`.
    pub fn border(&mut self, area: Rect, width: i32, colour: Colour) {
        let sides = area.inset(0, width);
        let (top, bottom) = (area.split_top(width).0, area.split_bottom(width).1);
        for edge in [top, bottom, sides.split_left(width).0, sides.split_right(width).1] {
            self.fill(edge, colour);
        }
    }

    pub fn shape(&mut self, figure: Sdf) {
        let figure = figure.placed(self.frame.zoom as f32, self.frame.origin.into());
        self.add(figure.bounds(), Kind::Figure(figure));
    }

    pub fn picture(&mut self, picture: &Picture, (x, y): Point) {
        self.stretched(picture, Rect::sized(picture.size()).translated((x, y)), 1.0);
    }

    /// In the middle of the canvas.
    pub fn centred(&mut self, picture: &Picture) {
        let (width, height) = picture.size();
        self.picture(picture, self.area().centred(width, height).corner());
    }

    /// The whole picture over `area`, by nearest pixel. `strength` 1 shows it in full.
    pub fn stretched(&mut self, picture: &Picture, area: Rect, strength: f32) {
        let onto = self.placed(area);
        self.add(onto, Kind::Picture(picture.clone(), Blit { onto, strength: weight(strength) }));
    }

    /// One line with its top at `y`, aligned on `x`. Gives its width. `format_args!` allocates nothing.
    pub fn text(&mut self, at: Point, text: impl Display, style: Style) -> i32 {
        self.line(at, i32::MAX, text, style)
    }

    /// One line aligned in `area` and centred in its height, cut short with dots if it is too wide.
    pub fn label(&mut self, area: Rect, text: impl Display, style: Style) -> i32 {
        let x = match style.align {
            Align::Left => area.x,
            Align::Centre => area.centre().0,
            Align::Right => area.right(),
        };
        self.line((x, area.y + (area.h - 7 * style.size) / 2), area.w, text, style)
    }

    /// Wrapped text from the top of `area`, as many lines as fit. Gives the height used.
    pub fn paragraph(&mut self, area: Rect, text: &str, style: Style) -> i32 {
        let pitch = style.line_pitch();
        let mut used = 0;
        for line in style.wrap(text, area.w).take((area.h / pitch).max(0) as usize) {
            self.label(Rect { y: area.y + used, h: pitch, ..area }, line, style);
            used += pitch;
        }
        used
    }

    /// As [`Canvas::paragraph`], in smaller letters if not all would fit.
    pub fn fitted_paragraph(&mut self, area: Rect, text: &str, style: Style) -> i32 {
        let fits = style.wrap(text, area.w).count() as i32 * style.line_pitch() <= area.h;
        self.paragraph(area, text, if fits { style } else { style.sized(1) })
    }

    fn line(&mut self, (x, y): Point, max_width: i32, text: impl Display, style: Style) -> i32 {
        let start = self.letters.len();
        let _ = write!(self.letters, "{text}");
        let mut width = style.width(&self.letters[start..]);
        if width > max_width {
            let kept = style.fitting(&self.letters[start..], max_width - style.width("…")).len();
            self.letters.truncate(start + kept);
            self.letters.push('…');
            width = style.width(&self.letters[start..]);
        }
        let left = match style.align {
            Align::Left => x,
            Align::Centre => x - width / 2,
            Align::Right => x - width,
        };
        let shadow = style.shadow.map(|colour| ((style.size + 1) / 2, colour, colour));
        for (drop, top, foot) in
            shadow.into_iter().chain([(0, style.colour, style.bottom_colour.unwrap_or(style.colour))])
        {
            let area = self.placed(Rect::new(left + drop, y + drop, width, style.height()));
            let lettering =
                Lettering { font: style.font, at: area.corner(), size: style.size * self.frame.zoom, top, foot };
            let inked = Rect { w: area.w + lettering.size, ..area.inset(0, -OVERHANG * lettering.size) };
            self.add(inked, Kind::Text(lettering, start..self.letters.len()));
        }
        width
    }

    fn framed<T>(&mut self, frame: Frame, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = draw(self);
        self.frame = outer;
        result
    }

    fn placed(&self, area: Rect) -> Rect {
        area.scaled(self.frame.zoom).translated(self.frame.origin)
    }

    fn add(&mut self, bounds: Rect, kind: Kind) {
        let bounds = bounds.intersection(self.frame.clip);
        if !bounds.is_empty() {
            self.marks.push(Mark { bounds, kind });
        }
    }
}
