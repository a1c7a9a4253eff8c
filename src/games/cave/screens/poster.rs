//! The cave in miniature, for the title screen.

use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::ui::theme;

pub const THREAD: Colour = Colour::hex(0xFF_3548);
const LINES: [&str; 4] = ["> light lamp", "> go down", "> follow thread", "> take ruby"];

pub fn poster(canvas: &mut Canvas, seconds: f32) {
    let area = canvas.area();
    let width = area.w as f32;
    let floor = area.h as f32 - 22.0;
    canvas.gradient(area, Colour::hex(0x1B_1240), theme::NIGHT);
    // Arches, one behind another.
    for (index, colour) in [0x2F_2466, 0x22_1A4E, 0x16_1136, 0x07_0614].into_iter().enumerate() {
        let depth = index as f32;
        canvas.shape(Sdf::disc(
            Vec2f::new(width * 0.56 + depth * 4.0, floor - 8.0),
            50.0 - depth * 11.0,
            Colour::hex(colour),
        ));
    }
    for (index, length) in [16.0, 26.0, 11.0, 19.0, 8.0, 14.0, 24.0, 12.0].into_iter().enumerate() {
        let x = (index as f32 + 0.5) * width / 8.0;
        let corners = [Vec2f::new(x - 6.0, 0.0), Vec2f::new(x + 6.0, 0.0), Vec2f::new(x, length)];
        canvas.shape(Sdf::polygon(corners, theme::EDGE.lerp(theme::NIGHT, 0.15 * (index % 3) as f32)));
    }
    canvas.fill(Rect::new(0, floor as i32, area.w, 22), theme::RAISED);
    let along = |share: f32| {
        let sway = (share * 9.0 - seconds * 2.0).sin() * 5.0 * (1.0 - share);
        Vec2f::new(
            16.0 + share * (width * 0.66 - 16.0),
            floor - 4.0 - share * share * 12.0 + sway * share.min(0.2) * 5.0,
        )
    };
    for step in 0..16 {
        canvas.shape(Sdf::line(along(step as f32 / 16.0), along((step + 1) as f32 / 16.0), 1.6, THREAD));
    }
    let lamp = Vec2f::new(14.0, floor - 7.0);
    canvas.shape(Sdf::glow(lamp, 24.0 + (seconds * 7.0).sin().round() * 2.0, theme::ORANGE.faded(0.7)));
    canvas.fill(Rect::new(10, floor as i32 - 13, 8, 13), theme::ORANGE);
    canvas.fill(Rect::new(12, floor as i32 - 10, 4, 7), Colour::hex(0xFF_F3A0));
    if seconds % 3.0 > 0.2 {
        for apart in [0.0, 7.0] {
            canvas.fill(Rect::new((width * 0.64 + apart) as i32, floor as i32 - 22, 3, 2), theme::GOLD)
        }
    }
    let strip = area.split_bottom(16).1;
    canvas.fill(strip, theme::NIGHT);
    let line = LINES[(seconds / 2.5) as usize % LINES.len()];
    let typed = &line[..(2 + (seconds % 2.5 * 10.0) as usize).min(line.len())];
    canvas.label(strip.inset(5, 0), format_args!("{typed}_"), theme::SMALL.coloured(theme::GREEN));
}
