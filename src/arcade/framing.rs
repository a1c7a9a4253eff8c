//! Setting a play field in the room that it has, for views.

use crate::gfx::{Canvas, Rect};
use crate::ui::theme;

/// Fills whatever `field` leaves of a canvas of pixels, of which `zoom` make a unit.
pub fn draw_surround(canvas: &mut Canvas, field: Rect, zoom: i32) {
    if field != canvas.area() {
        canvas.gradient(canvas.area(), theme::NIGHT, theme::DUSK);
        canvas.border(field.inset(-2 * zoom, -2 * zoom), 2 * zoom, theme::EDGE);
    }
}

/// Where a field of this `length` begins in `room`: with `focus` near the middle, or centred if all of it fits.
pub fn scrolled(focus: i32, length: i32, room: i32) -> i32 {
    if length > room { (room / 2 - focus).clamp(room - length, 0) } else { (room - length) / 2 }
}
