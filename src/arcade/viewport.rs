//! Helpers for views: fitting a play field to its viewport, and smoothing over corrections.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::gfx::{Canvas, Point, Rect, Vec2f};
use crate::ui::theme;

/// Fills whatever `field` leaves of a canvas of pixels, of which `zoom` make a unit.
pub fn draw_surround(canvas: &mut Canvas, field: Rect, zoom: i32) {
    if field != canvas.area() {
        canvas.gradient(canvas.area(), theme::NIGHT, theme::DUSK);
        canvas.border(field.inset(-2 * zoom, -2 * zoom), 2 * zoom, theme::EDGE);
    }
}

/// The least and the most width of a panel beside a field, in units.
const SIDE_PANEL: RangeInclusive<i32> = 140..=280;

/// Takes the width that a field of this `shape` leaves of `area` for a panel, if it leaves enough. Gives the field's
/// area, and the panel's.
pub fn split_side_panel(area: Rect, shape: Point) -> (Rect, Option<Rect>) {
    let spare = area.w - area.fit(shape).w;
    if spare < *SIDE_PANEL.start() {
        return (area, None);
    }
    let (field, panel) = area.split_right(spare.min(*SIDE_PANEL.end()));
    (field, Some(panel))
}

/// Draws the ground of a panel beside a field, and gives its inside.
pub fn draw_side_panel(canvas: &mut Canvas, area: Rect) -> Rect {
    canvas.fill(area, theme::PANEL);
    canvas.fill(area.split_left(2).0, theme::EDGE);
    area.inset(8, 8).translated((1, 0))
}

/// Where a field of this `length` begins in `room`: with `focus` near the middle, or centred if all of it fits.
pub fn scrolled(focus: i32, length: i32, room: i32) -> i32 {
    if length > room { (room / 2 - focus).clamp(room - length, 0) } else { (room - length) / 2 }
}

/// What is left after `elapsed` of the gap between where a thing is drawn and where it is. Views use it to
/// smooth over a corrected prediction.
pub fn decay_error(error: Vec2f, elapsed: Duration) -> Vec2f {
    if error.length() < 0.01 { Vec2f::default() } else { error * (1.0 - elapsed.as_secs_f32() * 12.0).max(0.0) }
}
