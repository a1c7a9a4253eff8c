//! A menu over the row of seats, for whatever a party does together.

use super::seats;
use crate::controls::{MAX_LOCAL_PLAYERS, Press};
use crate::gfx::{Canvas, Rect};
use crate::ui::{Context, Menu, Page, Row, RowAction, Rows, Scene, Transition, theme};

/// A scene with a menu over the party's seats.
pub struct PartyMenu {
    title: &'static str,
    rows: Box<Rows>,
    /// Whether people may come and go now.
    is_open: Box<dyn Fn() -> bool>,
    menu: Menu,
    seats: Rect,
}

impl PartyMenu {
    pub fn new(
        title: &'static str,
        rows: impl Fn(&Context) -> Vec<Row<RowAction>> + 'static,
        is_open: impl Fn() -> bool + 'static,
    ) -> Self {
        Self { title, rows: Box::new(rows), is_open: Box::new(is_open), menu: Menu::default(), seats: Rect::default() }
    }
}

impl Scene for PartyMenu {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        match (self.is_open)().then(|| seats::press(press, self.seats, cx)).flatten() {
            Some(next) => next,
            None => Page::handle_press(press, &mut self.menu, (self.rows)(cx), cx),
        }
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        if (self.is_open)() {
            seats::tidy(cx);
        }
        Transition::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let body = theme::page(canvas, cx, self.title, seats::HINTS);
        let (top, seats) = seats::draw(canvas, body, MAX_LOCAL_PLAYERS, cx);
        self.seats = seats;
        Page::draw_menu(canvas, top.centred(top.w.min(500), top.h), &mut self.menu, &(self.rows)(cx));
    }
}
