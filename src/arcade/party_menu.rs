//! A menu over the row of seats, for whatever a party does together.

use super::seats;
use crate::controls::{MAX_LOCAL_PLAYERS, Press};
use crate::gfx::{Canvas, Rect};
use crate::ui::{Context, Menu, Page, Row, RowAction, Rows, Scene, Transition, theme};

/// Draws the inside of the panel beside a [`PartyMenu`]'s rows.
pub type Sidebar = Box<dyn Fn(&mut Canvas, Rect, &Context)>;
/// Makes a [`Sidebar`] from what is on the disk now.
type NewSidebar = fn(&mut Context) -> Sidebar;

/// A scene with a menu over the party's seats.
pub struct PartyMenu {
    title: &'static str,
    rows: Box<Rows>,
    /// Whether people may come and go now.
    is_open: Box<dyn Fn() -> bool>,
    sidebar: Option<(NewSidebar, Sidebar)>,
    menu: Menu,
    seats: Rect,
}

impl PartyMenu {
    pub fn new(
        title: &'static str,
        rows: impl Fn(&Context) -> Vec<Row<RowAction>> + 'static,
        is_open: impl Fn() -> bool + 'static,
    ) -> Self {
        Self {
            title,
            rows: Box::new(rows),
            is_open: Box::new(is_open),
            sidebar: None,
            menu: Menu::default(),
            seats: Rect::default(),
        }
    }

    /// Adds a panel beside the rows. It is made anew whenever a screen on top has closed.
    pub fn with_sidebar(self, new: NewSidebar, cx: &mut Context) -> Self {
        Self { sidebar: Some((new, new(cx))), ..self }
    }
}

impl Scene for PartyMenu {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        let rows = (self.rows)(cx);
        if (self.is_open)() {
            if let Some(next) = seats::press(press, self.seats, cx) {
                return next;
            }
            if seats::recolour(press, rows.get(self.menu.cursor), cx) {
                return Transition::Stay;
            }
        }
        Page::handle_press(press, &mut self.menu, rows, cx)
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
        let rows = (self.rows)(cx);
        match &self.sidebar {
            Some((_, draw)) => {
                let inside =
                    Page::draw_menu_and_panel(canvas, top.split_bottom(6).0, top.w * 5 / 12, &mut self.menu, &rows);
                draw(canvas, inside, cx);
            }
            None => {
                Page::draw_menu(canvas, top.centred(top.w.min(500), top.h), &mut self.menu, &rows);
            }
        }
    }

    fn uncovered(&mut self, cx: &mut Context) {
        if let Some((new, sidebar)) = &mut self.sidebar {
            *sidebar = new(cx);
        }
    }
}
