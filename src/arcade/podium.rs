//! The first three of a match, on their steps.

use super::ScoreLine;
use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::sim::Shape;
use crate::ui::{badge, colour_of, theme};

pub const HEIGHT: i32 = 92;
/// Gold, silver and bronze.
pub const METALS: [Colour; 3] = [theme::GOLD, Colour::hex(0xC8_D0E0), Colour::hex(0xD8_8850)];

/// `lines` are best first. Those who tie stand equally high.
pub fn draw(canvas: &mut Canvas, area: Rect, lines: &[ScoreLine]) {
    let steps = area.centred(area.w.min(3 * 140), area.h - 6);
    for x in [steps.x - 30, steps.right() + 30].into_iter().filter(|_| area.w >= steps.w + 110) {
        trophy(canvas, (x, steps.bottom()).into());
    }
    for (line, column) in lines.iter().zip([1, 0, 2]) {
        let rank = usize::from(line.place.clamp(1, 3) - 1);
        let (above, step) = steps.cell((3, 1), column).inset(2, 0).split_bottom(42 - 11 * rank as i32);
        canvas.gradient(step, METALS[rank], METALS[rank].lerp(theme::NIGHT, 0.6));
        canvas.label(step.split_top(20).0, line.place, theme::LABEL.sized(2).coloured(theme::NIGHT).centred());
        let (name, emblem) = above.split_bottom(42).1.split_top(14);
        badge::emblem(canvas, &line.player, emblem.centre().into(), 11.0);
        let style = theme::or_small(theme::LABEL, &line.player.name, name.w);
        canvas.label(name, &line.player.name, style.coloured(colour_of(&line.player).visible()).centred());
    }
}

/// Draws a trophy that is 56 high, standing on `foot`.
pub fn trophy(canvas: &mut Canvas, foot: Vec2f) {
    let (at, shade) = (|x: f32, y: f32| foot + Vec2f::new(x, -y), theme::GOLD.lerp(theme::ORANGE, 0.7));
    for side in [-1.0, 1.0] {
        canvas.shape(Sdf::ring(at(15.0 * side, 44.0), 7.0, 3.0, shade));
    }
    let mut part = |half: &[(f32, f32)], colour: Colour| {
        let (right, left) = (half.iter().map(|&(x, y)| at(x, y)), half.iter().rev().map(|&(x, y)| at(-x, y)));
        canvas.shape(Sdf::polygon(right.chain(left), colour));
    };
    part(&[(3.0, 27.0), (3.0, 14.0), (10.0, 8.0)], shade);
    part(&[(16.0, 56.0), (15.0, 40.0), (10.0, 30.0), (4.0, 25.0)], theme::GOLD);
    part(&[(14.0, 8.0), (14.0, 0.0)], theme::EDGE);
    canvas.shape(badge::shape(Shape::Star, at(0.0, 43.0), 6.0, shade));
}
