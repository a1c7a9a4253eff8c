//! Entering an invite: by pasting it, by typing, or by picking each word with a pad.

use std::ops::Range;

use super::JoinAttempt;
use super::connection::sentence;
use super::internet::{WORDS_HEIGHT, draw_words};
use crate::controls::{Key, Nav, PasteSource, Press, Pressed};
use crate::gfx::Canvas;
use crate::net::all_words;
use crate::net::rendezvous::Invite;
use crate::sound::effects;
use crate::ui::{Context, Grid, KeyHint, Scene, TextField, Transition, theme};

const HINT: &str = "Public DHT and STUN servers will see this PC's address, and so will the host.";

/// Room for all of the longest words, and for spaces between them.
const MAX_LETTERS: usize = 16 * Invite::WORDS;

/// One cell of the grid.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Paste(PasteSource),
    Erase,
    Letter(char),
    Word(&'static str),
}

/// The screen that asks for an invite.
pub struct InviteEntry {
    /// The words, with spaces between them.
    field: TextField,
    error: Option<String>,
    grid: Grid,
}

impl Default for InviteEntry {
    fn default() -> Self {
        Self { field: TextField::new(MAX_LETTERS), error: None, grid: Grid::default() }
    }
}

impl InviteEntry {
    /// The bytes of the word that the caret is in, which may be empty.
    fn span(&self) -> Range<usize> {
        let (before, after) = self.field.text().split_at(self.field.caret());
        before.rfind(' ').map_or(0, |space| space + 1)..before.len() + after.find(' ').unwrap_or(after.len())
    }

    fn letters(&self) -> &str {
        &self.field.text()[self.span()]
    }

    fn word_count(&self) -> usize {
        self.field.text().split_whitespace().count()
    }

    fn matches(&self) -> impl Iterator<Item = &'static str> {
        let letters = self.letters();
        all_words().filter(move |word| word.starts_with(letters))
    }

    fn choices(&self) -> Vec<Choice> {
        if !self.letters().is_empty() {
            return self.matches().map(Choice::Word).chain([Choice::Erase]).collect();
        }
        let mut initials = Vec::from_iter(all_words().filter_map(|word| word.chars().next()).map(Choice::Letter));
        initials.dedup();
        initials.retain(|_| self.word_count() < Invite::WORDS);
        let command = if self.word_count() == 0 { Choice::Paste(PasteSource::Clipboard) } else { Choice::Erase };
        [command].into_iter().chain(initials).collect()
    }

    fn choose(&mut self, choice: Choice, cx: &mut Context) -> Transition {
        self.error = None;
        self.grid.cursor = 0;
        match choice {
            Choice::Paste(source) => match cx.paste(source) {
                Ok(text) => return self.join(&text, cx),
                Err(error) => self.refuse(error.to_string(), cx),
            },
            Choice::Erase if self.letters().is_empty() => {
                let before = self.field.text()[..self.field.caret()].trim_end();
                self.field.replace(before.rfind(' ').map_or(0, |space| space + 1)..self.field.caret(), "");
            }
            Choice::Erase => self.field.erase(),
            Choice::Letter(letter) => return self.type_letter(letter, cx),
            Choice::Word(word) => {
                self.finish_word(word);
                if self.word_count() == Invite::WORDS {
                    let text = self.field.text().to_owned();
                    return self.join(&text, cx);
                }
                // A second press then erases nothing by accident.
                self.grid.cursor = 1;
            }
        }
        Transition::Stay
    }

    /// Puts `word` in place of the one that the caret is in, and moves on to the next.
    fn finish_word(&mut self, word: &str) {
        let span = self.span();
        let with_space = span.start..self.field.text().len().min(span.end + 1);
        self.field.replace(with_space, &format!("{word} "));
    }

    /// The word that the letters so far stand for, if they stand for just one.
    fn completed_word(&self) -> Option<&'static str> {
        let first = self.matches().next().filter(|_| !self.letters().is_empty())?;
        (first == self.letters() || self.matches().count() == 1).then_some(first)
    }

    fn type_letter(&mut self, letter: char, cx: &mut Context) -> Transition {
        if !letter.is_alphabetic() {
            return self.completed_word().map_or(Transition::Stay, |word| self.choose(Choice::Word(word), cx));
        }
        let typed = self.span().start..self.field.caret();
        let longer = format!("{}{}", &self.field.text()[typed.clone()], letter.to_lowercase());
        let has_room = self.word_count() < Invite::WORDS;
        if (has_room || !self.letters().is_empty()) && all_words().any(|word| word.starts_with(&longer)) {
            self.field.replace(typed, &longer);
            return Transition::Stay;
        }
        // The words may be typed with nothing between them.
        let is_at_end = self.field.caret() == self.field.text().len();
        let Some(word) = self.completed_word().filter(|word| *word == self.letters() && has_room && is_at_end) else {
            self.refuse(format!("No word of an invite begins with {longer:?}."), cx);
            return Transition::Stay;
        };
        self.finish_word(word);
        self.type_letter(letter, cx)
    }

    fn join(&mut self, text: &str, cx: &mut Context) -> Transition {
        match text.parse::<Invite>() {
            Ok(invite) => Transition::replace(JoinAttempt::to(invite.to_string()).begin()),
            Err(error) => {
                self.refuse(sentence(error), cx);
                Transition::Stay
            }
        }
    }

    fn refuse(&mut self, words: String, cx: &mut Context) {
        cx.play(effects::REFUSE);
        self.error = Some(words);
    }
}

impl Scene for InviteEntry {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        if let Some(source) = cx.controls.paste_source(press) {
            return self.choose(Choice::Paste(source), cx);
        }
        // While there is nothing for the caret to pass, the left and right keys move on the grid.
        let is_sideways = press.is_key(Key::Left) || press.is_key(Key::Right);
        let picks_a_cell = is_sideways && self.field.text().is_empty();
        match (press.what, press.nav) {
            (Pressed::Letter(letter), _) => self.choose(Choice::Letter(letter), cx),
            _ if !picks_a_cell && self.field.press(press, cx) => {
                self.grid.cursor = 0;
                Transition::Stay
            }
            (_, Some(Nav::More)) => self.choose(Choice::Erase, cx),
            (_, Some(Nav::Back)) => Transition::Pop,
            _ => {
                let choices = self.choices();
                if self.grid.press(press, choices.len(), cx) {
                    self.choose(choices[self.grid.cursor], cx)
                } else {
                    Transition::Stay
                }
            }
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let hints = [
            (KeyHint::Key("A-Z"), "type"),
            (KeyHint::ACCEPT, "choose"),
            (KeyHint::MORE, "erase"),
            (KeyHint::BACK, "back"),
        ];
        let body = theme::page(canvas, cx, "Join with an invite", &hints);
        let (top, rest) = body.centred(body.w.min(600), body.h).split_top(WORDS_HEIGHT);
        let (text, span) = (self.field.text(), self.span());
        let (before, after) = (text[..span.start].split_whitespace(), text[span.end..].split_whitespace());
        let caret = (before.clone().count(), self.field.caret() - span.start);
        let shown: Vec<&str> = before.chain([self.letters()]).chain(after).collect();
        draw_words(canvas, top, &shown, Some(caret));

        let panel = rest.split_top(6).1.split_top(204).0;
        theme::panel(canvas, panel);
        let (cells, note) = panel.inset(10, 8).split_bottom(2 * theme::PROSE.line_pitch() + 4);
        let (words, colour) = self.error.as_deref().map_or((HINT, theme::DIM), |error| (error, theme::ORANGE));
        canvas.paragraph(note.split_top(4).1, words, theme::PROSE.coloured(colour).centred());
        let choices = self.choices();
        for (index, cell) in self.grid.lay_out(canvas, cells, (80, 28), choices.len()) {
            let is_chosen = index == self.grid.cursor;
            let key = cell.inset(2, 2);
            theme::rounded(canvas, key, if is_chosen { theme::GOLD } else { theme::RAISED });
            let style = theme::LABEL.coloured(if is_chosen { theme::NIGHT } else { theme::INK }).centred();
            match choices[index] {
                Choice::Paste(_) => canvas.label(key, "Paste", style),
                Choice::Erase => canvas.label(key, "Erase", style),
                Choice::Letter(letter) => canvas.label(key, letter, style.sized(2)),
                Choice::Word(word) => canvas.label(key, word, style),
            };
        }
    }
}
