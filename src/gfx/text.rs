//! Fitting text into its place on a canvas.

use std::fmt::{Display, Write};
use std::ops::Range;

use super::command::Primitive;
use super::font::TextRun;
use super::glyph_table::OVERHANG;
use super::{Align, Canvas, Point, Rect, Style};

/// The units a second at which a line slides when it is too long for its place.
const SLIDE_SPEED: f32 = 30.0;
/// The seconds for which it rests at each end.
const SLIDE_REST: f32 = 1.5;

impl Canvas {
    /// Sets the time, in seconds, by which a line slides when it is too long for its place.
    pub(crate) fn set_time(&mut self, seconds: f32) {
        self.time = seconds;
    }

    /// Draws one line with its top at `y`, aligned on `x`, and returns its width. `format_args!` allocates nothing.
    pub fn text(&mut self, at: Point, text: impl Display, style: Style) -> i32 {
        let text = self.keep(text);
        self.line(at, text, style)
    }

    /// Draws text aligned in `area` and centred in its height, and returns the width used. Nothing is cut: text that is
    /// too wide gets smaller letters, then a second line if there is room for one, and as a last resort slides to and
    /// fro.
    pub fn label(&mut self, area: Rect, text: impl Display, style: Style) -> i32 {
        let text = self.keep(text);
        let words = &self.text_buffer[text.clone()];
        let has_height = |smaller: Style| smaller.height() <= area.h.max(style.height());
        let style = style.shrunk_until(|smaller| has_height(smaller) && smaller.width(words) <= area.w);
        let excess = style.width(words) - area.w.max(0);
        if excess <= 0 {
            return self.line_in(area, text, style);
        }
        if area.h >= 2 * style.line_pitch() && style.wrap(words, area.w).count() == 2 {
            let first = style.wrap(words, area.w).next().map_or(0, str::len);
            let second = text.end - words[first..].trim_start().len();
            let (upper, lower) = area.centred(area.w, 2 * style.line_pitch()).split_top(style.line_pitch());
            let width = self.line_in(upper, text.start..text.start + first, style);
            return width.max(self.line_in(lower, second..text.end, style));
        }
        self.overflows.push(text.clone());
        let shifted = area.translated((-slide(self.time, excess), 0));
        let style = Style { align: Align::Left, ..style };
        self.clipped(area.inset(0, -style.height()), |canvas| canvas.line_in(shifted, text, style));
        area.w.max(0)
    }

    /// Draws as much of a line as fits in `area`, with dots for the rest. It is for logs, and never for a name.
    pub(crate) fn excerpt(&mut self, area: Rect, text: impl Display, style: Style) -> i32 {
        let start = self.keep(text).start;
        if style.width(&self.text_buffer[start..]) > area.w {
            let kept = style.fitting(&self.text_buffer[start..], area.w - style.width("…")).len();
            self.text_buffer.truncate(start + kept);
            self.text_buffer.push('…');
        }
        self.line_in(area, start..self.text_buffer.len(), style)
    }

    /// Draws wrapped text from the top of `area`, as many lines as fit, and returns the height used.
    pub(crate) fn paragraph(&mut self, area: Rect, text: &str, style: Style) -> i32 {
        let pitch = style.line_pitch();
        let mut used = 0;
        for line in style.wrap(text, area.w) {
            let line = self.keep(line);
            if used + pitch > area.h {
                self.overflows.push(line);
                break;
            }
            self.line_in(Rect { y: area.y + used, h: pitch, ..area }, line, style);
            used += pitch;
        }
        used
    }

    /// As [`Canvas::paragraph`], in smaller letters if not all would fit.
    pub(crate) fn fitted_paragraph(&mut self, area: Rect, text: &str, style: Style) -> i32 {
        self.paragraph(area, text, style.shrunk_until(|style| style.wrapped_height(text, area.w) <= area.h))
    }

    /// Returns the text that has not fitted its place.
    pub(super) fn overflowing_text(&self) -> impl Iterator<Item = &str> {
        self.overflows.iter().map(|text| &self.text_buffer[text.clone()])
    }

    /// Adds to the frame's text, and returns where it stands there.
    pub(super) fn keep(&mut self, text: impl Display) -> Range<usize> {
        let start = self.text_buffer.len();
        let _ = write!(self.text_buffer, "{text}");
        start..self.text_buffer.len()
    }

    fn line_in(&mut self, area: Rect, text: Range<usize>, style: Style) -> i32 {
        let x = match style.align {
            Align::Left => area.x,
            Align::Centre => area.centre().0,
            Align::Right => area.right(),
        };
        self.line((x, area.y + (area.h - style.height() + style.size) / 2), text, style)
    }

    fn line(&mut self, (x, y): Point, text: Range<usize>, style: Style) -> i32 {
        let width = style.width(&self.text_buffer[text.clone()]);
        let left = match style.align {
            Align::Left => x,
            Align::Centre => x - width / 2,
            Align::Right => x - width,
        };
        let shadow = style.shadow.map(|colour| ((style.size + 1) / 2, colour, colour));
        for (offset, top, bottom) in
            shadow.into_iter().chain([(0, style.colour, style.bottom_colour.unwrap_or(style.colour))])
        {
            let area = self.to_pixels(Rect::new(left + offset, y + offset, width, style.height()));
            let text_run = TextRun { font: style.font, at: area.corner(), size: style.size * self.zoom(), top, bottom };
            let bounds = Rect { w: area.w + text_run.size, ..area.inset(0, -OVERHANG * text_run.size) };
            self.push(bounds, Primitive::Text(text_run, text.clone()));
        }
        width
    }
}

/// Returns how far a line that is `excess` too wide has slid at this time.
fn slide(seconds: f32, excess: i32) -> i32 {
    let one_way = SLIDE_REST + excess as f32 / SLIDE_SPEED;
    let travelled = (((seconds % one_way - SLIDE_REST) * SLIDE_SPEED) as i32).clamp(0, excess);
    if seconds % (2.0 * one_way) < one_way { travelled } else { excess - travelled }
}
