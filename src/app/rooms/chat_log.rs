//! A room's chat and log, and the line in which a message is typed.

use std::collections::VecDeque;
use std::time::Duration;

use crate::controls::{Nav, Press, Pressed};
use crate::gfx::{Canvas, Colour, Rect, Style};
use crate::net::{ChatLine, Text};
use crate::ui::{Context, TextField, colour_of, theme};

const MAX_LINES: usize = 200;
/// How long a line stays over a round.
const FRESH: Duration = Duration::from_secs(7);
const STYLE: Style = theme::PROSE;

struct Entry {
    /// With the speaker's name in front.
    text: String,
    /// The length of that name, and its colour.
    speaker: Option<(usize, Colour)>,
    at: Duration,
}

/// The lines of chat and log that this PC has seen, and the message being typed.
#[derive(Default)]
pub struct ChatLog {
    entries: VecDeque<Entry>,
    /// How many of the latest entries have been scrolled past.
    back: usize,
    /// What is being typed.
    pub draft: Option<TextField>,
}

impl ChatLog {
    pub fn add(&mut self, line: ChatLine, cx: &Context) {
        if line.speaker.is_none()
            && self.entries.front().is_some_and(|last| last.speaker.is_none() && last.text == *line.text)
        {
            self.entries.pop_front();
        }
        let name = line.speaker.as_ref().map(|speaker| format!("{}: ", speaker.name)).unwrap_or_default();
        let speaker = line.speaker.map(|speaker| (name.len(), colour_of(&speaker).visible()));
        self.entries.truncate(MAX_LINES - 1);
        self.entries.push_front(Entry { text: format!("{name}{}", line.text), speaker, at: cx.now });
        self.back += usize::from(self.back > 0);
    }

    pub fn note(&mut self, text: &str, cx: &Context) {
        self.add(ChatLine { speaker: None, text: Text::new(text) }, cx);
    }

    /// Towards older lines.
    pub fn scroll(&mut self, lines: i32) {
        self.back = self.back.saturating_add_signed(lines as isize).min(self.entries.len().saturating_sub(1));
    }

    /// Takes a press while a message is typed, and gives the message when it is sent.
    pub fn type_in(&mut self, press: &Press, cx: &mut Context) -> Option<String> {
        if self.draft.as_mut()?.press(press, cx) {
            return None;
        }
        match (press.what, press.nav) {
            (_, Some(Nav::Accept)) if !press.repeat => {
                self.back = 0;
                return self.draft.take().map(|mut draft| draft.take());
            }
            (_, Some(Nav::Up)) => self.scroll(1),
            (_, Some(Nav::Down)) => self.scroll(-1),
            (Pressed::Click(_), _) | (_, Some(Nav::Back)) => self.draft = None,
            _ => {}
        }
        None
    }

    /// The latest lines, from the bottom of `area` up.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let area = self.draw_draft(canvas, area);
        draw_entries(canvas, area, self.entries.iter().skip(self.back), false);
        if self.back > 0 {
            canvas.label(area.split_bottom(STYLE.line_pitch()).1, "↓", theme::LABEL.coloured(theme::GOLD).right());
        }
    }

    /// As [`ChatLog::draw`], over a round: only what is fresh and came after `since`, unless a message
    /// is being typed.
    pub fn draw_fresh(&self, canvas: &mut Canvas, area: Rect, since: Duration, cx: &Context) {
        let area = self.draw_draft(canvas, area);
        let fresh = self
            .entries
            .iter()
            .take_while(|entry| self.draft.is_some() || entry.at > since && cx.now < entry.at + FRESH);
        draw_entries(canvas, area, fresh, true);
    }

    /// Gives the room that is left.
    fn draw_draft(&self, canvas: &mut Canvas, area: Rect) -> Rect {
        let Some(draft) = &self.draft else { return area };
        let (rest, field) = area.split_bottom(STYLE.line_pitch() + 3);
        canvas.fill(field, theme::NIGHT);
        canvas.border(field, 1, theme::GOLD);
        draft.draw(canvas, field.inset(4, 0), STYLE.coloured(theme::INK));
        rest
    }
}

fn draw_entries<'a>(canvas: &mut Canvas, mut area: Rect, entries: impl Iterator<Item = &'a Entry>, backed: bool) {
    for entry in entries {
        let lines: Vec<&str> = STYLE.wrap(&entry.text, area.w - 6).collect();
        for (index, text) in lines.iter().enumerate().rev() {
            if area.h < STYLE.line_pitch() {
                return;
            }
            let (above, line) = area.split_bottom(STYLE.line_pitch());
            area = above;
            if backed {
                canvas.fill(line.split_left(STYLE.width(text) + 6).0, theme::NIGHT);
            }
            let (name_bytes, colour) = entry.speaker.filter(|_| index == 0).unwrap_or((0, theme::INK));
            let (name, words) = text.split_at_checked(name_bytes).unwrap_or((text, ""));
            let used = canvas.label(line.inset(3, 0), name, STYLE.coloured(colour));
            let style = STYLE.coloured(if entry.speaker.is_some() { theme::INK } else { theme::DIM });
            canvas.label(line.inset(3, 0).split_left(used).1, words, style);
        }
    }
}
