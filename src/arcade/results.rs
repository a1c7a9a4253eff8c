//! The results of a local round: its table, and the menu of what to do next.

use std::time::Duration;

use super::Scoreboard;
use crate::controls::{Nav, Press};
use crate::gfx::Canvas;
use crate::ui::{Context, KeyHint, Menu, Row, RowAction, theme};

/// The end of a round is left in view for this long. Buttons still being mashed do nothing meanwhile.
pub const LINGER: Duration = Duration::from_millis(1300);

pub(super) enum After {
    MoveOn,
    Watch,
    Save,
    Other(RowAction),
    Leave,
}

pub(super) struct Results {
    pub table: Scoreboard,
    /// The label of the row that moves on.
    onwards: String,
    menu: Menu,
    shown_from: Duration,
    /// When the next round starts by itself. Leaving the first row calls that off.
    moves_on: Option<Duration>,
}

impl Results {
    /// With an `interval`, they move on once they have been shown for that long.
    pub fn new(table: Scoreboard, onwards: String, interval: Option<Duration>, cx: &Context) -> Self {
        let shown_from = cx.now + LINGER;
        let moves_on = interval.map(|interval| shown_from + interval);
        Self { table, onwards, menu: Menu::default(), shown_from, moves_on }
    }

    pub fn are_shown(&self, cx: &Context) -> bool {
        cx.now >= self.shown_from
    }

    pub fn are_over(&self, cx: &Context) -> bool {
        self.moves_on.is_some_and(|when| cx.now >= when)
    }

    /// `own` are the game's.
    fn rows(&self, own: Vec<Row<RowAction>>) -> Vec<Row<After>> {
        let mut rows = vec![Row::new(After::MoveOn, &self.onwards)];
        rows.extend(own.into_iter().map(|row| row.map(After::Other)));
        rows.extend([
            Row::new(After::Watch, "Watch the replay"),
            Row::new(After::Save, "Save the replay"),
            Row::new(After::Leave, "Leave"),
        ]);
        rows
    }

    pub fn press(&mut self, press: &Press, own: Vec<Row<RowAction>>, cx: &mut Context) -> Option<After> {
        let rows = self.rows(own);
        let after = match press.nav {
            Some(Nav::More) => Some(After::Watch),
            // One press too many must not end a match: Back only points at the way out.
            Some(Nav::Back) if self.menu.cursor != rows.len() - 1 => {
                self.menu.cursor = rows.len() - 1;
                None
            }
            Some(Nav::Back) => Some(After::Leave),
            _ => self.menu.press(press, rows, cx).map(|(after, _)| after),
        };
        if after.is_some() || self.menu.cursor != 0 {
            self.moves_on = None;
        }
        after
    }

    pub fn draw(&mut self, canvas: &mut Canvas, own: Vec<Row<RowAction>>, cx: &Context) {
        let (rows, room) = (self.rows(own), canvas.area().split_bottom(theme::FOOTER).0.inset(0, 4));
        let menu = self.table.draw(canvas, room, rows.len() as i32 * Menu::ROW);
        self.menu.draw(canvas, menu, &rows);
        let hints = [
            (KeyHint::Text("↑↓"), "move"),
            (KeyHint::ACCEPT, "choose"),
            (KeyHint::MORE, "replay"),
            (KeyHint::BACK, "leave"),
        ];
        theme::footer(canvas, cx, &hints);
    }
}
