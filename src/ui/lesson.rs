//! How to play a game, on one screen.

use super::{Cap, Context, Next, Scene, theme};
use crate::controls::{Nav, Press};
use crate::gfx::{Canvas, Rect};

pub struct Lesson {
    pub game: &'static str,
    /// Fills the inside of the panel, which is at least 590 by 260.
    pub teach: fn(&mut Canvas, Rect, &Context),
}

impl Scene for Lesson {
    fn press(&mut self, press: &Press, _cx: &mut Context) -> Next {
        if matches!(press.nav, Some(Nav::Accept | Nav::Back)) { Next::Pop } else { Next::Stay }
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let body = theme::page(canvas, cx, format_args!("How to play {}", self.game), &[(Cap::BACK, "back")]);
        let body = body.inset(0, -4);
        let panel = body.middle(body.w.min(680), body.h.min(330));
        theme::panel(canvas, panel);
        (self.teach)(canvas, panel.inset(12, 9), cx);
    }
}
