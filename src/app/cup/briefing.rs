//! The preview of a leg: its level, its goal, its twist and everybody's buttons.

use super::state::CupState;
use crate::arcade::{Preview, draw_controls};
use crate::gfx::{Canvas, Rect};
use crate::play::Cup;
use crate::registry::AnyLevel;
use crate::sim::PlayerInfo;
use crate::ui::{Context, theme};

const CONTROLS_LINE: i32 = 16;
/// The buttons of more people than this are shown by turns.
const MAX_CONTROLS: usize = 4;
const TURN_SECONDS: u64 = 3;
const TWIST: i32 = 52;

/// `level` is `None` while it loads.
pub fn draw(
    canvas: &mut Canvas,
    area: Rect,
    state: &CupState,
    level: Option<(&dyn AnyLevel, &mut Preview)>,
    cx: &Context,
) {
    let people: Vec<PlayerInfo> = cx.players();
    let first =
        MAX_CONTROLS * ((cx.now.as_secs() / TURN_SECONDS) as usize % people.len().div_ceil(MAX_CONTROLS).max(1));
    let (rest, controls) = area.split_bottom(people.len().min(MAX_CONTROLS) as i32 * CONTROLS_LINE + 12);
    theme::panel(canvas, controls);
    let shown = &people[first..people.len().min(first + MAX_CONTROLS)];
    draw_controls(canvas, controls.inset(10, 7), state.leg.game.legend(), shown, first, cx);

    let rest = rest.split_bottom(6).0;
    let (picture, words) = rest.split_left((rest.h * 4 / 3).min(rest.w / 2));
    theme::panel(canvas, picture);
    let (picture, title) = picture.inset(6, 6).split_bottom(14);
    let goal = level.as_ref().map(|(level, _)| level.cup_goal()).unwrap_or_default();
    if let Some((level, preview)) = level {
        level.draw_preview(preview, canvas, picture);
        canvas.label(title.translated((0, 2)), &level.info().title, theme::LABEL.centred());
    }
    draw_words(canvas, words.split_left(6).1, state, &goal);
}

fn draw_words(canvas: &mut Canvas, area: Rect, CupState { cup, leg, .. }: &CupState, goal: &str) {
    theme::panel(canvas, area);
    let (rest, twist) = area.inset(10, 8).split_bottom(TWIST);
    let (count, rest) = rest.split_top(14);
    let (title, body) = rest.split_top(24);
    if cup.is_at_final() {
        let words = format_args!("The final: points count x{}", Cup::FINAL_FACTOR);
        canvas.label(count, words, theme::LABEL.coloured(theme::PINK));
    } else {
        let words = format_args!("Leg {} of {}", u32::from(cup.legs_played) + 1, cup.legs);
        canvas.label(count, words, theme::LABEL.coloured(theme::DIM));
    }
    canvas.label(title, leg.game.title(), theme::HEADING);
    let line = theme::PROSE.line_pitch();
    let used = canvas.fitted_paragraph(body.split_bottom(line).0, goal, theme::PROSE.coloured(theme::INK));
    let scoring = body.split_top((used + 6).min(body.h - line)).1.split_top(line).0;
    if cup.is_at_final() {
        canvas.label(scoring, format_args!("Each player that you beat is {} points.", Cup::FINAL_FACTOR), theme::PROSE);
    } else {
        canvas.label(scoring, "Each player that you beat is a point.", theme::PROSE);
    }
    let Some(card) = leg.twist() else {
        let words = "This leg is plain. Each of the others has a twist.";
        canvas.paragraph(twist.split_bottom(2 * theme::PROSE.line_pitch()).1, words, theme::PROSE);
        return;
    };
    theme::rounded(canvas, twist, card.colour.lerp(theme::PANEL, 0.8));
    let (icon, text) = twist.split_left(TWIST);
    card.draw_icon(canvas, icon.centre(), 4, card.colour);
    let (name, help) = text.inset(2, 2).split_top(14);
    canvas.label(name, card.name, theme::LABEL.coloured(card.colour));
    canvas.paragraph(help, card.help, theme::PROSE.coloured(theme::INK));
}
