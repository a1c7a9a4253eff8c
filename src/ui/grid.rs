//! A scrolling grid of cells, worked by keys, pad or mouse.

use std::ops::Range;

use super::{Context, Menu};
use crate::controls::{Nav, Press, Pressed};
use crate::gfx::{Canvas, Point, Rect};
use crate::sound::effects;

/// The cursor and the scroll position of a grid of cells.
#[derive(Default)]
pub struct Grid {
    pub cursor: usize,
    first_row: usize,
    /// As last laid out: the cells in view together, and their columns and rows.
    area: Rect,
    shape: Point,
}

impl Grid {
    /// Moves the cursor. Returns true if the press chose the cell under it.
    pub fn press(&mut self, press: &Press, count: usize, cx: &mut Context) -> bool {
        let before = self.cursor;
        let columns = self.shape.0.max(1) as usize;
        let last = count.saturating_sub(1);
        let mut chosen = press.nav == Some(Nav::Accept);
        self.cursor = match (press.what, press.nav) {
            (Pressed::Pointer(at) | Pressed::Click(at), _) => {
                let under = self.visible_cells(count).find(|&index| self.cell(index).contains(at));
                chosen = under.is_some() && matches!(press.what, Pressed::Click(_));
                under.unwrap_or(before)
            }
            (Pressed::Wheel(..0), _) | (_, Some(Nav::Up)) => before.checked_sub(columns).unwrap_or(before),
            (Pressed::Wheel(_), _) | (_, Some(Nav::Down)) if before / columns < last / columns => {
                last.min(before + columns)
            }
            (_, Some(Nav::Left)) => before.checked_sub(1).unwrap_or(last),
            (_, Some(Nav::Right)) => (before + 1) % count.max(1),
            _ => before,
        };
        if chosen || self.cursor != before {
            cx.play(if chosen { effects::ACCEPT } else { effects::MOVE });
        }
        chosen
    }

    /// The cells in view.
    pub(crate) fn visible_cells(&self, count: usize) -> Range<usize> {
        let (columns, rows) = (self.shape.0 as usize, self.shape.1 as usize);
        (self.first_row * columns).min(count)..((self.first_row + rows) * columns).min(count)
    }

    /// Scrolls to the cursor, draws the scroll bar, and gives each cell in view with its place.
    pub(crate) fn lay_out(&mut self, canvas: &mut Canvas, area: Rect, cell: Point, count: usize) -> Vec<(usize, Rect)> {
        self.shape = (((area.w - 6) / cell.0).max(1), (area.h / cell.1).max(1));
        self.area = area.centred(self.shape.0 * cell.0, self.shape.1 * cell.1);
        let (columns, rows) = (self.shape.0 as usize, self.shape.1 as usize);
        let row = self.cursor / columns;
        self.first_row = self.first_row.clamp((row + 1).saturating_sub(rows), row);
        Menu::scroll_bar(
            canvas,
            self.area.inset(-6, 2),
            self.first_row,
            rows,
            count.div_ceil(columns).max(self.first_row + rows),
        );
        self.visible_cells(count).map(|index| (index, self.cell(index))).collect()
    }

    fn cell(&self, index: usize) -> Rect {
        self.area.cell(self.shape, index - self.first_row * self.shape.0 as usize)
    }
}
