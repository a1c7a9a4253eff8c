//! The cabinet's look: its palette, lettering, backdrop and panels.

use std::fmt::Display;

use super::{Context, Hint, draw_hints};
use crate::gfx::{Canvas, Colour, Font, Rect, Sdf, Style, Vec2f};
use crate::sim::Rng;

pub(crate) const NIGHT: Colour = Colour::hex(0x09_081C);
pub(crate) const DUSK: Colour = Colour::hex(0x2A_1150);
pub(crate) const PANEL: Colour = Colour::hex(0x15_1336);
pub(crate) const RAISED: Colour = Colour::hex(0x26_2358);
pub(crate) const EDGE: Colour = Colour::hex(0x4E_43A8);
pub(crate) const INK: Colour = Colour::hex(0xF0_EEFF);
/// For thin letters, which look darker than they are.
const SOFT: Colour = Colour::hex(0xC2_BEEE);
pub(crate) const DIM: Colour = Colour::hex(0xA3_9ED6);
pub(crate) const FAINT: Colour = Colour::hex(0x6A_659E);
pub const GOLD: Colour = Colour::hex(0xFF_D23F);
pub const ORANGE: Colour = Colour::hex(0xFF_8A3D);
pub(crate) const PINK: Colour = Colour::hex(0xFF_3D81);
pub const CYAN: Colour = Colour::hex(0x3D_E0FF);
pub(crate) const GREEN: Colour = Colour::hex(0x5C_E87A);
pub const RED: Colour = Colour::hex(0xFF_5A5A);

pub(crate) const LABEL: Style = Style::new(Font::Arcade, 1, INK);
pub(crate) const HEADING: Style = Style::new(Font::Arcade, 2, GOLD).shaded(Colour::hex(0xFF_F3A0), ORANGE).shadowed();
pub(crate) const PROSE: Style = Style::new(Font::Prose, 1, SOFT);
pub(crate) const MEDIUM: Style = Style::new(Font::Medium, 1, SOFT);
pub(crate) const SMALL: Style = Style::new(Font::Small, 1, SOFT);

pub(crate) const HEADER: i32 = 38;
pub(crate) const FOOTER: i32 = 22;

/// `style` if `text` then fits in `width`, and else the same in small letters.
pub(crate) fn or_small(style: Style, text: &str, width: i32) -> Style {
    if style.width(text) <= width { style } else { Style { font: SMALL.font, size: SMALL.size, ..style } }
}

/// Draws the backdrop, the title and the controls of a screen, and gives the room left for the rest.
pub fn page(canvas: &mut Canvas, cx: &Context, title: impl Display, hints: &[Hint<'_>]) -> Rect {
    backdrop(canvas);
    let (header, rest) = canvas.area().split_top(HEADER);
    let (bar, edge) = header.split_bottom(6);
    canvas.gradient(bar, RAISED, NIGHT);
    canvas.label(bar.inset(14, 0), title, HEADING);
    stripes(canvas, edge);
    footer(canvas, cx, hints);
    let body = rest.split_bottom(FOOTER).0.inset(12, 10);
    body.centred(body.w.min(900), body.h)
}

pub(crate) fn footer(canvas: &mut Canvas, cx: &Context, hints: &[Hint<'_>]) {
    let bar = canvas.area().split_bottom(FOOTER).1;
    canvas.fill(bar, NIGHT);
    canvas.fill(bar.split_top(1).0, EDGE);
    draw_hints(canvas, cx, bar.inset(8, 0), hints);
}

/// The bar over a game. Gives the room in it.
pub(crate) fn score_bar(canvas: &mut Canvas, area: Rect) -> Rect {
    let (bar, edge) = area.split_bottom(3);
    canvas.fill(bar, PANEL);
    stripes(canvas, edge);
    bar
}

/// The three bands that run along the cabinet.
pub(crate) fn stripes(canvas: &mut Canvas, area: Rect) {
    for (index, colour) in [GOLD, ORANGE, PINK].into_iter().enumerate() {
        canvas.fill(area.cell((1, 3), index), colour);
    }
}

/// A night sky over a lit floor.
pub(crate) fn backdrop(canvas: &mut Canvas) {
    let area = canvas.area();
    let (sky, floor) = area.split_top(area.h * 7 / 10);
    canvas.gradient(sky, NIGHT, DUSK);
    canvas.gradient(floor, DUSK.lerp(NIGHT, 0.5), NIGHT);
    let rng = &mut Rng::new(1998);
    for _ in 0..60 {
        let star = Rect::new(rng.between(0, sky.w), rng.between(0, sky.h - 12), 1, 1);
        canvas.fill(star, DUSK.lerp(INK, rng.between(15, 75) as f32 / 100.0));
    }
    let grid = DUSK.lerp(PINK, 0.22);
    for row in 0..7 {
        canvas.fill(Rect::new(0, floor.y + floor.h * row * row / 40, floor.w, 1), grid);
    }
    for line in -9..=9 {
        let at = |spread: i32, y: i32| Vec2f::from((floor.centre().0 + line * spread, y));
        canvas.shape(Sdf::line(at(floor.w / 18, floor.y + 1), at(floor.w / 6, floor.bottom()), 1.0, grid));
    }
}

pub(crate) fn panel(canvas: &mut Canvas, area: Rect) {
    panel_edged(canvas, area, EDGE);
}

pub(crate) fn panel_edged(canvas: &mut Canvas, area: Rect, edge: Colour) {
    rounded(canvas, area.translated((2, 3)), Colour::hex(0x05_0410));
    rounded(canvas, area, edge);
    rounded(canvas, area.inset(2, 2), PANEL);
}

/// A few words on a panel of their own, in the middle of `area`.
pub fn message(canvas: &mut Canvas, area: Rect, words: &str, colour: Colour) {
    let style = PROSE.coloured(colour).centred();
    let height = style.wrapped_height(words, 468);
    let area = area.centred(500, (height + 40).min(area.h));
    panel(canvas, area);
    canvas.fitted_paragraph(area.inset(16, 20), words, style);
}

/// An opaque box with its corners cut.
pub(crate) fn rounded(canvas: &mut Canvas, area: Rect, colour: Colour) {
    canvas.fill(area.inset(0, 1), colour);
    canvas.fill(area.inset(1, 0), colour);
}

/// Dims all that is drawn so far, for a panel to stand on.
pub(crate) fn veil(canvas: &mut Canvas) {
    canvas.fill(canvas.area(), NIGHT.faded(0.6));
}

/// A bar filled to `share`.
pub(crate) fn meter(canvas: &mut Canvas, area: Rect, share: f32, colour: Colour) {
    canvas.fill(area, NIGHT);
    canvas.border(area, 1, EDGE);
    let inside = area.inset(2, 2);
    canvas.fill(inside.split_left((inside.w as f32 * share.clamp(0.0, 1.0)).round() as i32).0, colour);
}

/// Large words across play, such as a countdown.
pub(crate) fn banner(canvas: &mut Canvas, area: Rect, text: impl Display + Copy, style: Style) {
    let style = Style { shadow: None, ..style.centred() };
    for shift in [(-2, -2), (2, -2), (-2, 2), (2, 2), (3, 4)] {
        canvas.label(area.translated(shift), text, style.coloured(NIGHT));
    }
    canvas.label(area, text, style);
}
