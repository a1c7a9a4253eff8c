//! A scrolling list of rows, worked by keys, pad or mouse.

use super::{Context, theme};
use crate::controls::{Nav, Press, Pressed};
use crate::gfx::{Canvas, Colour, Rect};
use crate::sound::effects;

/// One line of a menu: a label, and perhaps a value and help.
pub struct Row<T> {
    /// Handed back when the row is used.
    pub item: T,
    pub label: String,
    pub value: String,
    /// Whether left and right change the value.
    pub adjustable: bool,
    pub help: String,
    /// For the value, or for the label if there is none.
    pub colour: Option<Colour>,
}

impl<T> Row<T> {
    pub fn new(item: T, label: impl Into<String>) -> Self {
        Self { item, label: label.into(), value: String::new(), adjustable: false, help: String::new(), colour: None }
    }

    pub(crate) fn with_value(self, value: impl ToString) -> Self {
        Self { value: value.to_string(), ..self }
    }

    pub(crate) fn with_adjustable_value(self, value: impl ToString) -> Self {
        Self { adjustable: true, ..self.with_value(value) }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub(crate) fn coloured(self, colour: Colour) -> Self {
        Self { colour: Some(colour), ..self }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Row<U> {
        let Self { item, label, value, adjustable, help, colour } = self;
        Row { item: change(item), label, value, adjustable, help, colour }
    }
}

/// Returns the index before `index` if `direction` is negative and else the one after, wrapping at `count`.
pub fn cycle_index(index: usize, direction: i32, count: usize) -> usize {
    (index + if direction < 0 { count - 1 } else { 1 }) % count
}

/// The cursor and the scroll position of a list. The scene makes the rows themselves afresh.
#[derive(Default)]
pub struct Menu {
    pub cursor: usize,
    first_visible: usize,
    /// Where the rows were last drawn, and where the arrow that lowers a value was on each.
    drawn: Vec<(Rect, Rect)>,
}

impl Menu {
    pub(crate) const ROW: i32 = 20;

    /// The item of the row that the press used, and how: -1 for left, 1 for right, 0 for choosing it.
    pub fn press<T>(&mut self, press: &Press, mut rows: Vec<Row<T>>, cx: &mut Context) -> Option<(T, i32)> {
        self.pick(press, &rows, cx).map(|(row, direction)| (rows.swap_remove(row).item, direction))
    }

    /// As [`Menu::press`], giving the row's index, for rows that are kept.
    pub fn pick<T>(&mut self, press: &Press, rows: &[Row<T>], cx: &mut Context) -> Option<(usize, i32)> {
        let last = rows.len().checked_sub(1)?;
        self.cursor = self.cursor.min(last);
        let before = self.cursor;
        let under =
            |at| self.drawn.iter().position(|(row, _)| row.contains(at)).filter(|row| self.first_visible + row <= last);
        let mut direction = None;
        match (press.what, press.nav) {
            (Pressed::Pointer(at), _) => self.cursor = self.first_visible + under(at)?,
            (Pressed::Click(at), _) => {
                let row = under(at)?;
                self.cursor = self.first_visible + row;
                let on_left_arrow = self.drawn[row].1.contains(at);
                direction = Some(match (rows[self.cursor].adjustable, on_left_arrow) {
                    (false, _) => 0,
                    (true, true) => -1,
                    (true, false) => 1,
                });
            }
            (Pressed::Wheel(notches), _) => self.cursor = before.saturating_add_signed(notches as isize).min(last),
            (_, Some(Nav::Up)) => self.cursor = before.checked_sub(1).unwrap_or(if press.repeat { 0 } else { last }),
            (_, Some(Nav::Down)) => self.cursor = if before < last || press.repeat { last.min(before + 1) } else { 0 },
            (_, Some(Nav::Left)) if rows[before].adjustable => direction = Some(-1),
            (_, Some(Nav::Right)) if rows[before].adjustable => direction = Some(1),
            (_, Some(Nav::Accept)) => direction = Some(0),
            _ => {}
        }
        if direction.is_some() || self.cursor != before {
            cx.play(if direction == Some(0) { effects::ACCEPT } else { effects::MOVE });
        }
        direction.map(|direction| (self.cursor, direction))
    }

    /// The help of the row under the cursor.
    pub(crate) fn help<'a, T>(&self, rows: &'a [Row<T>]) -> &'a str {
        rows.get(self.cursor).map_or("", |row| &row.help)
    }

    /// `area` is in units of the whole canvas, so that the mouse can be matched to it.
    pub fn draw<T>(&mut self, canvas: &mut Canvas, area: Rect, rows: &[Row<T>]) {
        let fitting = (area.h / Self::ROW).max(1) as usize;
        self.cursor = self.cursor.min(rows.len().saturating_sub(1));
        self.first_visible = self
            .first_visible
            .clamp((self.cursor + 1).saturating_sub(fitting), self.cursor)
            .min(rows.len().saturating_sub(fitting));
        let (list, bar) = area.split_right(if rows.len() > fitting { 7 } else { 0 });
        Self::scroll_bar(canvas, bar, self.first_visible, fitting, rows.len());
        self.drawn.clear();
        for (line, row) in rows.iter().skip(self.first_visible).take(fitting).enumerate() {
            let area = Rect::new(list.x, list.y + line as i32 * Self::ROW, list.w, Self::ROW);
            self.drawn.push((area, draw_row(canvas, area, row, self.first_visible + line == self.cursor)));
        }
    }

    /// The rows that were last drawn, each with its index.
    pub(crate) fn drawn_rows(&self) -> impl Iterator<Item = (usize, Rect)> {
        (self.first_visible..).zip(self.drawn.iter().map(|&(row, _)| row))
    }

    /// Shows which `shown` of `all` are in view, from `first_visible`, if that is not all of them.
    pub(crate) fn scroll_bar(canvas: &mut Canvas, area: Rect, first_visible: usize, shown: usize, all: usize) {
        if all > shown {
            let track = area.split_right(3).1;
            let thumb = (track.h * shown as i32 / all as i32).max(8);
            let above = (i64::from(track.h - thumb) * first_visible as i64 / (all - shown) as i64) as i32;
            canvas.fill(track, theme::RAISED);
            canvas.fill(Rect { y: track.y + above, h: thumb, ..track }, theme::DIM);
        }
    }
}

/// Draws a row, and returns the part on which a click lowers the value.
fn draw_row<T>(canvas: &mut Canvas, area: Rect, row: &Row<T>, chosen: bool) -> Rect {
    let inside = area.inset(6, 0);
    if chosen {
        theme::rounded(canvas, area.inset(0, 1), theme::GOLD);
        canvas.gradient(area.inset(1, 2), theme::GOLD, theme::ORANGE.lerp(theme::GOLD, 0.4));
    }
    let style = |normal: Colour| theme::LABEL.coloured(if chosen { theme::NIGHT } else { normal });
    let label_colour = row.colour.filter(|_| row.value.is_empty()).unwrap_or(theme::INK);
    let arrows = if row.adjustable { 12 } else { 0 };
    let value_width = (theme::LABEL.width(&row.value) + 2 * arrows).min(inside.w * 2 / 5);
    let label = canvas.label(inside.split_right(value_width).0, &row.label, style(label_colour));
    let (room, more) = inside.split_left(label + 8).1.split_right(arrows);
    let value = canvas.label(room.split_left(arrows).1, &row.value, style(row.colour.unwrap_or(theme::CYAN)).right());
    let less = Rect::new(room.right() - value - arrows, area.y, arrows, area.h);
    if row.adjustable {
        canvas.label(less, "◀", style(theme::FAINT));
        canvas.label(more, "▶", style(theme::FAINT).right());
    }
    less.inset(-6, 0)
}
