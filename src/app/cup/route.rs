//! The strip of a Cup's legs, which shows how far it has come.

use crate::app::games::action_games;
use crate::gfx::{Canvas, Rect, Style};
use crate::play::Cup;
use crate::ui::theme;

pub const HEIGHT: i32 = 20;

/// Draws a tile for each of `legs`, and lights the `current` one.
pub fn draw(canvas: &mut Canvas, area: Rect, legs: u8, current: Option<u8>) {
    let legs = legs.min(Cup::MAX_LEGS);
    let fit = |style: Style| action_games().all(|game| (style.width(game.title()) + 6) * i32::from(legs) <= area.w);
    let has_words = fit(theme::MEDIUM);
    let style = if fit(theme::LABEL) { theme::LABEL } else { theme::MEDIUM };
    for (leg, game) in (0..legs).zip(action_games().cycle()) {
        let tile = area.cell((legs.into(), 1), leg.into()).inset(1, 0);
        let (edge, fill, ink) = match current {
            Some(current) if leg == current => (theme::GOLD, theme::GOLD, theme::NIGHT),
            Some(current) if leg < current => (theme::RAISED, theme::RAISED, theme::DIM),
            _ if leg + 1 == legs => (theme::GOLD, theme::PANEL, theme::GOLD),
            _ => (theme::EDGE, theme::PANEL, theme::INK),
        };
        theme::rounded(canvas, tile, edge);
        theme::rounded(canvas, tile.inset(1, 1), fill);
        let label = match (leg + 1 == legs, has_words) {
            (true, true) => format!("Final x{}", Cup::FINAL_FACTOR),
            (true, false) => format!("x{}", Cup::FINAL_FACTOR),
            (false, true) => game.title().to_owned(),
            (false, false) => (leg + 1).to_string(),
        };
        canvas.label(tile, label, style.coloured(ink).centred());
    }
}
