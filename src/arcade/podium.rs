//! The first three of a match, on their steps.

use super::Standing;
use crate::gfx::{Canvas, Colour, Rect};
use crate::ui::{badge, colour_of, theme};

pub const HEIGHT: i32 = 92;
const METALS: [Colour; 3] = [theme::GOLD, Colour::hex(0xC8_D0E0), Colour::hex(0xD8_8850)];

/// `lines` are best first. Those who tie stand equally high.
pub fn draw(canvas: &mut Canvas, area: Rect, lines: &[Standing]) {
    let steps = area.middle(3 * 140, area.h - 6);
    for (line, column) in lines.iter().zip([1, 0, 2]) {
        let rank = usize::from(line.place.clamp(1, 3) - 1);
        let (above, step) = steps.cell((3, 1), column).inset(2, 0).split_bottom(42 - 11 * rank as i32);
        canvas.gradient(step, METALS[rank], METALS[rank].mixed(theme::NIGHT, 0.6));
        canvas.label(step.split_top(20).0, line.place, theme::LABEL.sized(2).coloured(theme::NIGHT).centred());
        let (name, emblem) = above.split_bottom(42).1.split_top(14);
        badge::emblem(canvas, &line.entrant, emblem.centre().into(), 11.0);
        canvas.label(name, &line.entrant.name, theme::LABEL.coloured(colour_of(&line.entrant).visible()).centred());
    }
}
