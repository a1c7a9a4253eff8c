//! The server's console, over the bottom of the field.

use super::{Focus, Viewer};
use crate::controls::{Button, Key, Nav, Press, Pressed};
use crate::gfx::{Canvas, Rect};
use crate::ui::theme::{self, LABEL, SMALL};
use crate::ui::{Context, TextField};

const MAX_LETTERS: usize = 80;
const SHOWN_ANSWERS: usize = 12;
const LINE_HEIGHT: i32 = 10;

/// The line that is being typed, and the one before it.
pub(super) struct Console {
    pub is_open: bool,
    line: TextField,
    last_line: String,
}

impl Default for Console {
    fn default() -> Self {
        Self { is_open: false, line: TextField::new(MAX_LETTERS), last_line: String::new() }
    }
}

impl Viewer {
    /// There is none in a recording, or for a person who is playing.
    pub(super) fn has_console(&self) -> bool {
        self.source.is_live() && !self.has_played
    }

    pub(super) fn send_to_console(&mut self, line: &str) {
        self.world.add_answer(format!("> {line}"));
        self.world.awaits_answer = true;
        self.source.request(&format!("con {line}"));
    }

    pub(super) fn open_console(&mut self) {
        self.console.is_open = true;
        self.menu = None;
        if self.world.answers.is_empty() {
            self.send_to_console("help");
        }
    }

    pub(super) fn press_in_console(&mut self, press: &Press, cx: &mut Context) {
        let console = &mut self.console;
        match press.what {
            _ if console.line.press(press, cx) => {}
            Pressed::Button(Button::Key(Key::Up)) => console.line.set(&console.last_line),
            Pressed::Button(Button::Key(Key::Enter | Key::NumPadEnter)) if !console.line.text().trim().is_empty() => {
                console.last_line = console.line.take();
                let line = console.last_line.clone();
                self.send_to_console(&line);
            }
            Pressed::Click((x, y)) => self.select((x * self.zoom, y * self.zoom)),
            _ if press.nav == Some(Nav::Back) => console.is_open = false,
            _ => {}
        }
    }

    /// Asks the server about the selected player. Other servers answer `suc`.
    pub(super) fn trace_selected(&mut self) {
        if let Focus::Player(number) = self.focus
            && self.has_console()
            && self.traced.replace(number) != Some(number)
        {
            self.source.request(&format!("dbg #{number}"));
        }
    }

    pub(super) fn draw_console(&self, canvas: &mut Canvas, field: Rect) {
        if !self.console.is_open {
            return;
        }
        let shown = self.world.answers.len().min(SHOWN_ANSWERS);
        let area = field.split_bottom(shown as i32 * LINE_HEIGHT + 26).1;
        canvas.fill(area, theme::NIGHT.faded(0.88));
        let (mut answers, input) = area.inset(6, 4).split_bottom(14);
        for answer in self.world.answers.iter().skip(self.world.answers.len() - shown) {
            let (row, rest) = answers.split_top(LINE_HEIGHT);
            canvas.excerpt(row, answer, SMALL.coloured(if answer.starts_with('>') { theme::CYAN } else { theme::INK }));
            answers = rest;
        }
        let sign = canvas.label(input, "> ", LABEL.coloured(theme::GOLD));
        self.console.line.draw(canvas, input.split_left(sign).1, LABEL.coloured(theme::GOLD));
    }
}
