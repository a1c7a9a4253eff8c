//! The line that is being typed: editing, history and completion.

use crate::games::cave::text::first_word;
use crate::games::cave::wire::{MAX_LINE_BYTES, Question, View};
use crate::games::cave::words;
use crate::gfx::{Canvas, Rect};
use crate::ui::theme;

const MAX_HISTORY: usize = 200;

/// A one-line editor.
#[derive(Default)]
pub struct Prompt {
    /// On either side of the caret.
    before: String,
    after: String,
    history: Vec<String>,
    /// How far back in it the line was taken from.
    recalled: usize,
    /// The line as it was before the first Tab, and how many have been pressed.
    completing: Option<(String, usize)>,
}

/// The line with any password in it as stars.
pub fn masked(line: &str, question: Option<&Question>) -> String {
    if let Some(question) = question {
        return if question.secret { "*".repeat(line.chars().count()) } else { line.into() };
    }
    let (verb, rest) = first_word(line);
    let secret = match words::best(&verb.to_lowercase(), ["create", "connect", "password"]) {
        Some(word) if !words::is_long_enough(verb, word) => "",
        Some("password") => rest,
        Some(_) => first_word(rest).1,
        None => "",
    };
    let start = line.trim_end().len() - secret.len();
    if secret.is_empty() {
        line.into()
    } else {
        line[..start].chars().chain(line[start..].chars().map(|_| '*')).collect()
    }
}

impl Prompt {
    pub fn is_empty(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }

    pub fn set(&mut self, line: &str) {
        self.before = line.into();
        self.after = String::new();
        self.completing = None;
    }

    pub fn add(&mut self, letter: char) {
        self.completing = None;
        if self.before.len() + self.after.len() + letter.len_utf8() <= MAX_LINE_BYTES
            && !(self.is_empty() && letter == ' ')
        {
            self.before.push(letter);
        }
    }

    /// To the left of the caret, or else to its right.
    pub fn erase(&mut self, left: bool) {
        self.completing = None;
        if left {
            self.before.pop();
        } else if !self.after.is_empty() {
            self.after.remove(0);
        }
    }

    pub fn move_caret(&mut self, letters: i32) {
        self.completing = None;
        let caret = self.before.chars().count();
        let whole = [self.before.as_str(), &self.after].concat();
        let caret =
            whole.char_indices().nth(caret.saturating_add_signed(letters as isize)).map_or(whole.len(), |(at, _)| at);
        self.before = whole[..caret].into();
        self.after = whole[caret..].into();
    }

    /// Further back if positive.
    pub fn recall(&mut self, way: isize) {
        self.recalled = self.recalled.saturating_add_signed(way).min(self.history.len());
        self.set(&self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default());
    }

    /// Each press offers the next word that begins as the last one does.
    pub fn complete(&mut self, view: &View) {
        let (typed, presses) = self.completing.take().unwrap_or_else(|| (self.before.clone(), 0));
        let (head, stem) = typed.split_at(typed.rfind(' ').map_or(0, |space| space + 1));
        let here = if head.is_empty() {
            vec![&view.exits, &view.verbs]
        } else {
            vec![&view.things, &view.carried, &view.people, &view.exits]
        };
        let known = here
            .into_iter()
            .flatten()
            .map(String::as_str)
            .chain(words::all().filter(|word| head.is_empty() && word.len() > 2));
        let mut choices: Vec<&str> = Vec::new();
        for word in known.filter(|word| word.to_lowercase().starts_with(&stem.to_lowercase())) {
            if !choices.contains(&word) {
                choices.push(word);
            }
        }
        if !choices.is_empty() {
            self.before = format!("{head}{} ", choices[presses % choices.len()]);
            self.completing = Some((typed, presses + 1));
        }
    }

    pub fn take(&mut self, question: Option<&Question>) -> String {
        let line = [self.before.as_str(), &self.after].concat();
        if !line.is_empty() && masked(&line, question) == line && self.history.last() != Some(&line) {
            self.history.drain(..self.history.len().saturating_sub(MAX_HISTORY - 1));
            self.history.push(line.clone());
        }
        self.recalled = 0;
        self.set("");
        line
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect, question: Option<&Question>, caret_shows: bool) {
        let style = theme::PROSE.coloured(theme::GREEN);
        let shown = masked(&[self.before.as_str(), &self.after].concat(), question);
        let caret = shown.char_indices().nth(self.before.chars().count()).map_or(shown.len(), |(at, _)| at);
        let (sign, field) = area.split_left(14);
        let y = area.centre().1 - 8;
        let reach = style.width(&shown[..caret]);
        let x = field.x - (reach + 10 - field.w).max(0);
        canvas.text((sign.x, y), ">", style);
        canvas.clipped(field, |canvas| {
            canvas.text((x, y), &shown, style);
            if caret_shows {
                canvas.fill(Rect::new(x + reach, y + 1, if self.after.is_empty() { 7 } else { 1 }, 13), theme::GREEN);
            }
        });
    }
}
