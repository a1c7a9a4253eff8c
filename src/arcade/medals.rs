//! How medals look, alone and as a ladder of what each takes.

use std::fmt::Display;

use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::play::Medal;
use crate::sim::Shape;
use crate::ui::{badge, theme};

/// A narrower ladder leaves out its last column.
const ROOMY: i32 = 280;

pub fn colour_of(medal: Medal) -> Colour {
    [Colour::hex(0xD8_8850), Colour::hex(0xC8_D0E0), theme::GOLD, Colour::hex(0x4C_F0B8)][medal as usize]
}

/// Each medal has its own stamp. `None` is the empty place for one.
pub fn draw(canvas: &mut Canvas, medal: Option<Medal>, at: Vec2f, radius: f32) {
    const CROWN: &[(f32, f32)] =
        &[(-1.1, -0.7), (-0.5, 0.0), (0.0, -1.0), (0.5, 0.0), (1.1, -0.7), (0.8, 0.8), (-0.8, 0.8)];
    let Some(medal) = medal else {
        canvas.shape(Sdf::disc(at, radius * 0.7, theme::NIGHT).outlined(1.0, theme::EDGE));
        return;
    };
    let (colour, size) = (colour_of(medal), radius * 0.55);
    let stamp = colour.lerp(theme::NIGHT, 0.6);
    canvas.shape(Sdf::disc(at, radius, colour).outlined(1.0, theme::NIGHT));
    canvas.shape(match medal {
        Medal::Bronze => badge::shape(Shape::Ring, at, size, stamp),
        Medal::Silver => badge::shape(Shape::Diamond, at, size, stamp),
        Medal::Gold => badge::shape(Shape::Star, at, size, stamp),
        Medal::Champion => Sdf::polygon(CROWN.iter().map(|&(x, y)| at + Vec2f::new(x, y) * size), stamp),
    });
}

/// Draws each medal with the `mark` that it takes. Those up to `earned` are lit, and the rest show any `shortfall`.
pub fn draw_ladder<M: Display>(
    canvas: &mut Canvas,
    area: Rect,
    earned: Option<Medal>,
    mark: impl Fn(Medal) -> M,
    shortfall: impl Fn(Medal) -> Option<String>,
) {
    for (line, medal) in Medal::ALL.into_iter().rev().enumerate() {
        let (row, is_earned) = (area.cell((1, 4), line).inset(0, 1), Some(medal) <= earned);
        canvas.fill(row, if is_earned { theme::RAISED.lerp(colour_of(medal), 0.3) } else { theme::RAISED });
        let (icon, words) = row.split_left(32);
        draw(canvas, Some(medal), icon.centre().into(), (row.h as f32 / 2.0 - 2.0).min(10.0));
        let (words, verdict) = words.split_right(if area.w >= ROOMY { 96 } else { 6 });
        canvas.label(words, medal.name(), theme::LABEL.coloured(colour_of(medal)));
        canvas.label(words, mark(medal), theme::LABEL.right());
        let (verdict, style) = (verdict.inset(8, 0), theme::LABEL.right());
        if area.w < ROOMY {
            continue;
        }
        if is_earned {
            canvas.label(verdict, "won", style.coloured(theme::GREEN));
        } else if let Some(shortfall) = shortfall(medal) {
            canvas.label(verdict, shortfall, style.coloured(theme::DIM));
        }
    }
}
