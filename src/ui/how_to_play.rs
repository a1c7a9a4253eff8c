//! How to play a game, on one screen.

use super::{Context, KeyHint, Scene, Transition, theme};
use crate::controls::{Nav, Press};
use crate::gfx::{Canvas, Rect, Style};

/// The scene that explains a game.
#[derive(Clone, Copy)]
pub struct HowToPlay {
    pub game: &'static str,
    /// Fills the inside of the panel, which is at least 590 by 260.
    pub draw_body: fn(&mut Canvas, Rect, &Context),
}

/// A word, and a sentence or two on it.
pub type Tip = (&'static str, &'static str);

impl HowToPlay {
    /// Draws tips under a rule, spread over `area`; in smaller letters if that is the only way to fit.
    pub(crate) fn draw_tips(canvas: &mut Canvas, area: Rect, tips: &[Tip]) {
        const MARGIN: i32 = 66;
        let (rule, mut area) = area.split_top(9);
        canvas.fill(rule.inset(0, 4), theme::RAISED);
        let height =
            |style: Style| -> i32 { tips.iter().map(|(_, words)| style.wrapped_height(words, area.w - MARGIN)).sum() };
        let style = theme::PROSE.coloured(theme::INK).shrunk_until(|style| height(style) <= area.h);
        let gap = ((area.h - height(style)) / tips.len() as i32).clamp(0, 16);
        for &(heading, words) in tips {
            let (left, right) = area.split_top(gap / 2).1.split_left(MARGIN);
            canvas.label(Rect { h: style.line_pitch(), ..left }, heading, theme::LABEL.coloured(theme::GOLD));
            area = area.split_top(canvas.paragraph(right, words, style) + gap).1;
        }
    }
}

impl Scene for HowToPlay {
    fn press(&mut self, press: &Press, _cx: &mut Context) -> Transition {
        if matches!(press.nav, Some(Nav::Accept | Nav::Back)) { Transition::Pop } else { Transition::Stay }
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let body = theme::page(canvas, cx, format_args!("How to play {}", self.game), &[(KeyHint::BACK, "back")]);
        let body = body.inset(0, -4);
        let panel = body.centred(body.w.min(680), body.h.min(330));
        theme::panel(canvas, panel);
        (self.draw_body)(canvas, panel.inset(12, 9), cx);
    }
}
