//! The line that is being typed, with its history and completion.

use crate::controls::Press;
use crate::games::cave::text::first_word;
use crate::games::cave::wire::{MAX_LINE_BYTES, Question, View};
use crate::games::cave::words;
use crate::gfx::{Canvas, Rect};
use crate::ui::{Context, TextField, theme};

const MAX_HISTORY: usize = 200;

/// The line that is being typed.
pub struct Prompt {
    field: TextField,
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

impl Default for Prompt {
    fn default() -> Self {
        Self { field: TextField::of_bytes(MAX_LINE_BYTES), history: Vec::new(), recalled: 0, completing: None }
    }
}

impl Prompt {
    pub fn is_empty(&self) -> bool {
        self.field.text().is_empty()
    }

    pub fn set(&mut self, line: &str) {
        self.field.set(line);
        self.completing = None;
    }

    /// See [`TextField::press`].
    pub fn edit(&mut self, press: &Press, cx: &mut Context) -> bool {
        let edits = self.field.press(press, cx);
        if edits {
            self.completing = None;
        }
        edits
    }

    /// Further back if positive.
    pub fn recall(&mut self, way: isize) {
        self.recalled = self.recalled.saturating_add_signed(way).min(self.history.len());
        self.set(&self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default());
    }

    /// Each press offers the next word that begins as the last one does.
    pub fn complete(&mut self, view: &View) {
        let caret = self.field.caret();
        let (typed, presses) = self.completing.take().unwrap_or_else(|| (self.field.text()[..caret].to_owned(), 0));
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
            self.field.replace(0..caret, &format!("{head}{} ", choices[presses % choices.len()]));
            self.completing = Some((typed, presses + 1));
        }
    }

    pub fn take(&mut self, question: Option<&Question>) -> String {
        let line = self.field.take();
        if !line.is_empty() && masked(&line, question) == line && self.history.last() != Some(&line) {
            self.history.drain(..self.history.len().saturating_sub(MAX_HISTORY - 1));
            self.history.push(line.clone());
        }
        self.recalled = 0;
        self.set("");
        line
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect, question: Option<&Question>) {
        let style = theme::PROSE.coloured(theme::GREEN);
        let (sign, field) = area.split_left(14);
        canvas.label(sign, ">", style);
        self.field.draw_as(canvas, field, &masked(self.field.text(), question), style);
    }
}
