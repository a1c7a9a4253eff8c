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

#[derive(Default)]
pub struct Scrollback {
    texts: VecDeque<(Tone, String)>,
    rows: VecDeque<(Tone, String)>,
    /// To which `rows` are wrapped, and how many of them fit.
    width: i32,
    fit: usize,
    /// How many rows lie below the view.
    back: usize,
    /// Rows since the last command, while the view is still held at its start.
    fresh: Option<usize>,
}

impl Scrollback {
    const PITCH: i32 = 16;

    pub fn add(&mut self, tone: Tone, words: &str) {
        let (words, before) = (text::lines(words), self.rows.len());
        self.wrap(tone, &words);
        let added = self.rows.len() - before;
        self.rows.drain(..self.rows.len().saturating_sub(MAX_ROWS));
        self.texts.push_back((tone, words));
        self.texts.drain(..self.texts.len().saturating_sub(MAX_TEXTS));
        if tone == Tone::Echo {
            (self.back, self.fresh) = (0, Some(0));
        }
        // A long reply is read from its top, and a reader who has gone back keeps their place.
        self.fresh = self.fresh.map(|fresh| fresh + added);
        self.back = self
            .fresh
            .map_or(if self.back > 0 { self.back + added } else { 0 }, |fresh| fresh.saturating_sub(self.fit));
    }

    /// The reply is whole. What comes later moves the view on.
    pub fn end_reply(&mut self) {
        self.fresh = None;
    }

    fn wrap(&mut self, tone: Tone, words: &str) {
        let (style, width) = (style(tone), self.width.max(100));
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
    pub fn roll(&mut self, rows: i32) {
        self.fresh = None;
        self.back = self.back.saturating_add_signed(rows as isize).min(self.rows.len().saturating_sub(self.fit));
    }

    pub fn page(&mut self, pages: i32) {
        self.roll(pages * (self.fit as i32 - 1));
    }

    pub fn has_more(&self) -> bool {
        self.back > 0
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let (page, bar) = area.split_right(8);
        self.fit = (page.h / Self::PITCH).max(1) as usize;
        if std::mem::replace(&mut self.width, page.w) != page.w {
            let texts = std::mem::take(&mut self.texts);
            self.rows.clear();
            texts.iter().for_each(|(tone, words)| self.wrap(*tone, words));
            (self.texts, self.back) = (texts, 0);
        }
        self.back = self.back.min(self.rows.len().saturating_sub(self.fit));
        let first = (self.rows.len() - self.back).saturating_sub(self.fit);
        for (index, (tone, row)) in self.rows.iter().skip(first).take(self.fit).enumerate() {
            let style = style(*tone);
            canvas.text((page.x, page.y + index as i32 * Self::PITCH + (Self::PITCH - style.height()) / 2), row, style);
        }
        Menu::scroll_bar(canvas, bar.split_right(3).1, first, self.fit, self.rows.len());
    }
}
