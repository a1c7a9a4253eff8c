//! The scrollback: all that has been said, wrapped to the window.

use std::collections::VecDeque;

use crate::games::cave::text;
use crate::games::cave::wire::Tone;
use crate::gfx::{Canvas, Colour, Rect, Style};
use crate::ui::{Menu, theme};

const MAX_ROWS: usize = 4000;
const MAX_TEXTS: usize = 1000;
const PAPER: Colour = Colour::hex(0xD8_D4F5);

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Title => theme::LABEL.coloured(theme::GOLD),
        Tone::Table => theme::LABEL.coloured(PAPER),
        Tone::Plain => theme::PROSE.coloured(PAPER),
        Tone::Things | Tone::Gain => theme::PROSE.coloured(theme::GOLD),
        Tone::Exits => theme::PROSE.coloured(theme::CYAN),
        Tone::Speech => theme::PROSE.coloured(theme::PINK.lerp(theme::INK, 0.45)),
        Tone::Event => theme::PROSE,
        Tone::Loss => theme::PROSE.coloured(theme::RED),
        Tone::Refusal => theme::PROSE.coloured(theme::ORANGE),
        Tone::Echo => theme::PROSE.coloured(theme::GREEN),
    }
}

/// The text that the player has been sent, and the part of it that is in view.
#[derive(Default)]
pub struct Scrollback {
    texts: VecDeque<(Tone, String)>,
    rows: VecDeque<(Tone, String)>,
    /// To which `rows` are wrapped, and how many of them fit.
    width: i32,
    visible_rows: usize,
    /// How many rows lie below the view.
    rows_below: usize,
    /// Rows since the last command, while the view is still held at its start.
    reply_rows: Option<usize>,
}

impl Scrollback {
    const LINE_HEIGHT: i32 = 16;

    pub fn add(&mut self, tone: Tone, words: &str) {
        let words = text::lines(words);
        let before = self.rows.len();
        self.wrap(tone, &words);
        let added = self.rows.len() - before;
        self.rows.drain(..self.rows.len().saturating_sub(MAX_ROWS));
        self.texts.push_back((tone, words));
        self.texts.drain(..self.texts.len().saturating_sub(MAX_TEXTS));
        if tone == Tone::Echo {
            self.rows_below = 0;
            self.reply_rows = Some(0);
        }
        // A long reply is read from its top, and a reader who has gone back keeps their place.
        self.reply_rows = self.reply_rows.map(|reply_rows| reply_rows + added);
        if let Some(reply_rows) = self.reply_rows {
            self.rows_below = reply_rows.saturating_sub(self.visible_rows);
        } else if self.rows_below > 0 {
            self.rows_below += added;
        }
    }

    /// The reply is whole. What comes later moves the view on.
    pub fn end_reply(&mut self) {
        self.reply_rows = None;
    }

    fn wrap(&mut self, tone: Tone, words: &str) {
        let style = style(tone);
        let width = self.width.max(100);
        for mut line in words.split('\n') {
            if tone != Tone::Table && !line.is_empty() {
                self.rows.extend(style.wrap(line, width).map(|row| (tone, row.to_owned())));
                continue;
            }
            // Columns keep their spaces.
            loop {
                let row = style.fitting(line, width);
                self.rows.push_back((tone, row.to_owned()));
                line = &line[row.len()..];
                if line.is_empty() || row.is_empty() {
                    break;
                }
            }
        }
    }

    /// Towards older rows if positive.
    pub fn scroll_by(&mut self, rows: i32) {
        self.reply_rows = None;
        self.rows_below =
            self.rows_below.saturating_add_signed(rows as isize).min(self.rows.len().saturating_sub(self.visible_rows));
    }

    pub fn page(&mut self, pages: i32) {
        self.scroll_by(pages * (self.visible_rows as i32 - 1));
    }

    pub fn has_more(&self) -> bool {
        self.rows_below > 0
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let (page, bar) = area.split_right(8);
        self.visible_rows = (page.h / Self::LINE_HEIGHT).max(1) as usize;
        if self.width != page.w {
            self.width = page.w;
            let texts = std::mem::take(&mut self.texts);
            self.rows.clear();
            for (tone, words) in &texts {
                self.wrap(*tone, words);
            }
            self.texts = texts;
            self.rows_below = 0;
        }
        self.rows_below = self.rows_below.min(self.rows.len().saturating_sub(self.visible_rows));
        let first = (self.rows.len() - self.rows_below).saturating_sub(self.visible_rows);
        for (index, (tone, row)) in self.rows.iter().skip(first).take(self.visible_rows).enumerate() {
            let style = style(*tone);
            canvas.text(
                (page.x, page.y + index as i32 * Self::LINE_HEIGHT + (Self::LINE_HEIGHT - style.height()) / 2),
                row,
                style,
            );
        }
        Menu::scroll_bar(canvas, bar.split_right(3).1, first, self.visible_rows, self.rows.len());
    }
}
