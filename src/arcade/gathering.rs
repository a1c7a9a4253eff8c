//! A menu over the row of seats, for whatever a party does together.

use super::seats;
use crate::controls::{MOST_PLAYERS, Press};
use crate::gfx::{Canvas, Rect};
use crate::ui::{Act, Context, Menu, Next, Page, Row, Rows, Scene, theme};

pub struct Gathering {
    title: &'static str,
    rows: Box<Rows>,
    /// Whether people may come and go now.
    is_open: Box<dyn Fn() -> bool>,
    menu: Menu,
    seats: Rect,
}

impl Gathering {
    pub fn new(
        title: &'static str,
        rows: impl Fn(&Context) -> Vec<Row<Act>> + 'static,
        is_open: impl Fn() -> bool + 'static,
    ) -> Self {
        Self { title, rows: Box::new(rows), is_open: Box::new(is_open), menu: Menu::default(), seats: Rect::default() }
    }
}

impl Scene for Gathering {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Next {
        match (self.is_open)().then(|| seats::press(press, self.seats, cx)).flatten() {
            Some(next) => next,
            None => Page::obey(press, &mut self.menu, (self.rows)(cx), cx),
        }
    }

    fn update(&mut self, cx: &mut Context) -> Next {
        if (self.is_open)() {
            seats::tidy(cx);
        }
        Next::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let body = theme::page(canvas, cx, self.title, seats::HINTS);
        let (top, seats) = seats::draw(canvas, body, MOST_PLAYERS, cx);
        self.seats = seats;
        Page::draw_menu(canvas, top.middle(top.w.min(500), top.h), &mut self.menu, &(self.rows)(cx));
    }
}
