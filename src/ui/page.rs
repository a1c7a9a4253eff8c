//! A whole screen that is one menu, such as a page of settings.

use super::{Context, Hint, KeyHint, Menu, Row, Scene, Transition, theme};
use crate::controls::{Nav, Press};
use crate::gfx::{Canvas, Rect};
use crate::prefs::Setting;
use crate::sound::{Music, Tune};

/// What a row does when it is used. The number is as [`Menu::press`] gives it.
pub type RowAction = Box<dyn FnOnce(i32, &mut Context) -> Transition>;

/// Makes a menu's rows afresh, for each press and each drawing.
pub type Rows = dyn Fn(&Context) -> Vec<Row<RowAction>>;
type Sidebar = dyn FnMut(&mut Canvas, Rect, &Context);

/// A row that changes something and stays.
pub fn action_row(label: impl Into<String>, change: impl FnOnce(i32, &mut Context) + 'static) -> Row<RowAction> {
    let stay = |direction: i32, cx: &mut Context| {
        change(direction, cx);
        Transition::Stay
    };
    Row::new(Box::new(stay), label)
}

/// A row that leads to another screen.
pub fn link_row<S: Scene + 'static>(
    label: impl Into<String>,
    scene: impl FnOnce(&mut Context) -> S + 'static,
) -> Row<RowAction> {
    Row::new(Box::new(|_, cx| Transition::push(scene(cx))), label)
}

/// A row that shows a setting and changes it.
pub fn setting_row(setting: &'static Setting, cx: &Context) -> Row<RowAction> {
    let value = cx.prefs.get(setting);
    action_row(setting.label, move |direction, cx| cx.prefs.set(setting, setting.stepped(value, direction)))
        .with_adjustable_value(setting.format_value(value))
        .with_help(setting.help)
}

/// A scene that is one menu, with an optional sidebar.
pub struct Page {
    title: String,
    rows: Box<Rows>,
    sidebar: Option<Box<Sidebar>>,
    /// Shown if there are no rows.
    empty_text: &'static str,
    music: Option<Music>,
    menu: Menu,
}

impl Page {
    /// The controls of a menu with these rows.
    pub(crate) fn hints<T>(rows: &[Row<T>]) -> &'static [Hint<'static>] {
        match rows.iter().any(|row| row.adjustable) {
            false if rows.is_empty() => &[(KeyHint::BACK, "back")],
            true => &[
                (KeyHint::Text("↑↓"), "move"),
                (KeyHint::Text("←→"), "change"),
                (KeyHint::ACCEPT, "choose"),
                (KeyHint::BACK, "back"),
            ],
            false => &[(KeyHint::Text("↑↓"), "move"), (KeyHint::ACCEPT, "choose"), (KeyHint::BACK, "back")],
        }
    }

    pub fn new(title: impl Into<String>, rows: impl Fn(&Context) -> Vec<Row<RowAction>> + 'static) -> Self {
        Self {
            title: title.into(),
            rows: Box::new(rows),
            sidebar: None,
            empty_text: "",
            music: None,
            menu: Menu::default(),
        }
    }

    /// Asks before something that cannot be undone. Declining is the first row.
    pub(crate) fn confirm(
        question: &'static str,
        help: &'static str,
        on_yes: impl Fn(&mut Context) + Copy + 'static,
    ) -> Self {
        Self::new(question, move |_| {
            let answer = |label: &str, yes: bool| {
                let close: RowAction = Box::new(move |_, cx| {
                    if yes {
                        on_yes(cx);
                    }
                    Transition::Pop
                });
                Row::new(close, label).with_help(help)
            };
            vec![answer("No", false), answer("Yes", true)]
        })
    }

    /// Gives the words to show if there are no rows.
    pub(crate) fn with_empty_text(self, empty_text: &'static str) -> Self {
        Self { empty_text, ..self }
    }

    /// Gives it, and the screens that are opened from it, a tune of their own.
    pub(crate) fn with_tune(self, tune: Tune) -> Self {
        Self { music: Some(Music::of(tune).calm()), ..self }
    }

    /// Adds a panel beside the menu.
    pub(crate) fn with_sidebar(self, draw: impl FnMut(&mut Canvas, Rect, &Context) + 'static) -> Self {
        Self { sidebar: Some(Box::new(draw)), ..self }
    }

    /// Adds a game's poster beside the menu, over a few words.
    pub(crate) fn with_poster(self, poster: fn(&mut Canvas, f32), words: &'static str) -> Self {
        self.with_sidebar(move |canvas, area, cx| {
            let (picture, rest) = area.split_top(100);
            canvas.within(picture, |canvas| poster(canvas, cx.menu_time()));
            canvas.fitted_paragraph(rest.split_top(8).1, words, theme::PROSE);
        })
    }

    /// Does what the press asks of a menu of these rows. Back closes the screen.
    pub(crate) fn handle_press(
        press: &Press,
        menu: &mut Menu,
        rows: Vec<Row<RowAction>>,
        cx: &mut Context,
    ) -> Transition {
        if press.nav == Some(Nav::Back) {
            return Transition::Pop;
        }
        menu.press(press, rows, cx).map_or(Transition::Stay, |(action, direction)| action(direction, cx))
    }

    /// Draws `rows` in a panel at the top of `area`, with the chosen row's help under them.
    pub(crate) fn draw_menu<T>(canvas: &mut Canvas, area: Rect, menu: &mut Menu, rows: &[Row<T>]) -> Rect {
        Self::draw_tall_menu(canvas, area, 0, menu, rows)
    }

    /// Fills `area` with a menu of this `width` and a panel beside it. Gives the inside of that panel.
    pub(crate) fn draw_menu_and_panel<T>(
        canvas: &mut Canvas,
        area: Rect,
        width: i32,
        menu: &mut Menu,
        rows: &[Row<T>],
    ) -> Rect {
        let (left, right) = area.split_left(width);
        Self::draw_tall_menu(canvas, left, left.h, menu, rows);
        let panel = right.split_left(8).1;
        theme::panel(canvas, panel);
        panel.inset(8, 8)
    }

    /// As [`Page::draw_menu`], with a panel that is at least `min` high.
    pub(crate) fn draw_tall_menu<T>(
        canvas: &mut Canvas,
        area: Rect,
        min: i32,
        menu: &mut Menu,
        rows: &[Row<T>],
    ) -> Rect {
        let lines =
            rows.iter().map(|row| theme::PROSE.wrap(&row.help, area.w - 28).count()).max().unwrap_or(0).min(5) as i32;
        let help_height = if lines > 0 { lines * theme::PROSE.line_pitch() + 8 } else { 0 };
        let panel = area.split_top((rows.len() as i32 * Menu::ROW + help_height + 16).max(min).min(area.h)).0;
        theme::panel(canvas, panel);
        let (list, help) = panel.inset(8, 8).split_bottom(help_height);
        menu.draw(canvas, list, rows);
        let (rule, help) = help.inset(6, 0).split_top(help_height.min(8));
        canvas.fill(rule.inset(0, 3), theme::RAISED);
        canvas.fitted_paragraph(help, menu.help(rows), theme::PROSE);
        panel
    }
}

impl Scene for Page {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        Self::handle_press(press, &mut self.menu, (self.rows)(cx), cx)
    }

    fn music(&self) -> Option<Music> {
        self.music
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let rows = (self.rows)(cx);
        let body = theme::page(canvas, cx, &self.title, Self::hints(&rows));
        if rows.is_empty() {
            theme::message(canvas, body, self.empty_text, theme::INK);
            return;
        }
        let (main, side) = match self.sidebar {
            Some(_) => body.centred(body.w.min(680), body.h).split_right(220),
            None => (body.centred(body.w.min(500), body.h), Rect::default()),
        };
        let min = if self.sidebar.is_some() { 200 } else { 0 };
        let panel = Self::draw_tall_menu(canvas, main, min, &mut self.menu, &rows);
        if let Some(draw) = &mut self.sidebar {
            let side = Rect { h: panel.h, ..side.split_left(10).1 };
            theme::panel(canvas, side);
            draw(canvas, side.inset(10, 10), cx);
        }
    }
}
