//! The results of a local round: its table, and the menu of what to do next.

use std::time::Duration;

use super::{SavedRecords, Scoreboard};
use crate::controls::{Nav, Press};
use crate::gfx::Canvas;
use crate::ui::{Context, KeyHint, Menu, Row, RowAction, theme};

/// The end of a round is left in view for this long. Buttons still being mashed do nothing meanwhile.
pub const LINGER: Duration = Duration::from_millis(1300);

/// What was chosen in the results' menu.
pub(super) enum ResultsChoice {
    Continue,
    Watch,
    Save,
    Other(RowAction),
    Leave,
}

/// The panel that follows a local round.
pub(super) struct Results {
    pub scoreboard: Scoreboard,
    /// The label of the row that moves on.
    continue_label: String,
    records: SavedRecords,
    menu: Menu,
    shown_from: Duration,
    /// When the next round starts by itself. Leaving the first row calls that off.
    moves_on: Option<Duration>,
    /// Whether they stand between the rounds of a Cup's leg, where there is nothing to do but go on.
    pub is_between_heats: bool,
}

impl Results {
    /// With an `interval`, they move on once they have been shown for that long.
    pub fn new(
        mut scoreboard: Scoreboard,
        mut records: SavedRecords,
        continue_label: String,
        interval: Option<Duration>,
        cx: &Context,
    ) -> Self {
        let shown_from = cx.now + LINGER;
        let moves_on = interval.map(|interval| shown_from + interval);
        scoreboard.notes = std::mem::take(&mut records.notes);
        Self {
            scoreboard,
            records,
            continue_label,
            menu: Menu::default(),
            shown_from,
            moves_on,
            is_between_heats: false,
        }
    }

    pub fn are_shown(&self, cx: &Context) -> bool {
        self.have_been_due_for(Duration::ZERO, cx)
    }

    pub fn have_been_due_for(&self, time: Duration, cx: &Context) -> bool {
        cx.now >= self.shown_from + time
    }

    pub fn are_over(&self, cx: &Context) -> bool {
        self.moves_on.is_some_and(|when| cx.now >= when)
    }

    fn rows(&self, cx: &Context) -> Vec<Row<ResultsChoice>> {
        let mut next = Row::new(ResultsChoice::Continue, &self.continue_label);
        if let Some(when) = self.moves_on {
            next = next.with_value(format_args!("in {}", when.saturating_sub(cx.now).as_secs() + 1));
        }
        let mut rows = vec![next];
        if self.is_between_heats {
            return rows;
        }
        rows.extend(self.records.rows.iter().flat_map(|rows| rows()).map(|row| row.map(ResultsChoice::Other)));
        rows.extend([
            Row::new(ResultsChoice::Watch, "Watch the replay"),
            Row::new(ResultsChoice::Save, "Save the replay"),
            Row::new(ResultsChoice::Leave, "Leave"),
        ]);
        rows
    }

    pub fn press(&mut self, press: &Press, cx: &mut Context) -> Option<ResultsChoice> {
        let rows = self.rows(cx);
        let after = match press.nav {
            Some(Nav::More | Nav::Back) if self.is_between_heats => None,
            Some(Nav::More) => Some(ResultsChoice::Watch),
            // One press too many must not end a match: Back only points at the way out.
            Some(Nav::Back) if self.menu.cursor != rows.len() - 1 => {
                self.menu.cursor = rows.len() - 1;
                None
            }
            Some(Nav::Back) => Some(ResultsChoice::Leave),
            _ => self.menu.press(press, rows, cx).map(|(after, _)| after),
        };
        if after.is_some() || self.menu.cursor != 0 {
            self.moves_on = None;
        }
        after
    }

    pub fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let (rows, room) = (self.rows(cx), canvas.area().split_bottom(theme::FOOTER).0.inset(0, 4));
        let menu =
            self.scoreboard.draw(canvas, room, rows.len() as i32 * Menu::ROW, cx.now.saturating_sub(self.shown_from));
        self.menu.draw(canvas, menu, &rows);
        let hints = [
            (KeyHint::Text("↑↓"), "move"),
            (KeyHint::ACCEPT, "choose"),
            (KeyHint::MORE, "replay"),
            (KeyHint::BACK, "leave"),
        ];
        theme::footer(canvas, cx, if self.is_between_heats { &[(KeyHint::ACCEPT, "go on")] } else { &hints });
    }
}
