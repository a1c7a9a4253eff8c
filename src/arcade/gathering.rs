//! A menu over the row of seats, for whatever a party does together.

use super::seats;
use crate::controls::{MOST_PLAYERS, Nav, Press};
use crate::gfx::{Canvas, Rect};
use crate::ui::{Act, Context, Menu, Next, Page, Row, Scene, theme};

type Rows = dyn Fn(&Context) -> Vec<Row<Act>>;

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
            None if press.nav == Some(Nav::Back) => Next::Pop,
            None => self.menu.press(press, (self.rows)(cx), cx).map_or(Next::Stay, |(act, way)| act(way, cx)),
        }
    }

    fn update(&mut self, cx: &mut Context) -> Next {
        if (self.is_open)() {
            seats::tidy(cx);
        }
        Next::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let (top, seats) = theme::page(canvas, cx, self.title, seats::HINTS).split_bottom(seats::HEIGHT);
        self.seats = seats.inset(-2, 0);
        seats::draw(canvas, self.seats, MOST_PLAYERS, cx);
        Page::draw_menu(canvas, top.middle(top.w.min(500), top.h), &mut self.menu, &(self.rows)(cx));
    }
}
