//! Entering an invite: by pasting it, by typing, or by picking each word with a pad.

use super::JoinAttempt;
use super::connection::sentence;
use super::internet::{WORDS_HEIGHT, draw_words};
use crate::controls::{Key, Nav, Press, Pressed};
use crate::gfx::Canvas;
use crate::net::all_words;
use crate::net::rendezvous::Invite;
use crate::platform::clipboard;
use crate::sound::effects;
use crate::ui::{Context, Grid, KeyHint, Scene, Transition, theme};

const HINT: &str = "Public DHT and STUN servers will see this PC's address, and so will the host.";

/// One cell of the grid.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Paste,
    Erase,
    Letter(char),
    Word(&'static str),
}

/// The screen that asks for an invite.
#[derive(Default)]
pub struct InviteEntry {
    words: Vec<&'static str>,
    /// The start of the next word.
    letters: String,
    error: Option<String>,
    grid: Grid,
}

impl InviteEntry {
    fn matches(&self) -> impl Iterator<Item = &'static str> {
        all_words().filter(|word| word.starts_with(&self.letters))
    }

    fn choices(&self) -> Vec<Choice> {
        if !self.letters.is_empty() {
            return self.matches().map(Choice::Word).chain([Choice::Erase]).collect();
        }
        let mut initials = Vec::from_iter(all_words().filter_map(|word| word.chars().next()).map(Choice::Letter));
        initials.dedup();
        initials.retain(|_| self.words.len() < Invite::WORDS);
        let command = if self.words.is_empty() { Choice::Paste } else { Choice::Erase };
        [command].into_iter().chain(initials).collect()
    }

    fn choose(&mut self, choice: Choice, cx: &mut Context) -> Transition {
        self.error = None;
        self.grid.cursor = 0;
        match choice {
            Choice::Paste => match clipboard::paste() {
                Ok(text) => return self.join(&text, cx),
                Err(error) => self.refuse(error.to_string(), cx),
            },
            Choice::Erase => {
                if self.letters.pop().is_none() {
                    self.words.pop();
                }
            }
            Choice::Letter(letter) => return self.type_letter(letter, cx),
            Choice::Word(word) => {
                self.letters.clear();
                self.words.push(word);
                if self.words.len() == Invite::WORDS {
                    return self.join(&self.words.join(" "), cx);
                }
                // A second press then erases nothing by accident.
                self.grid.cursor = 1;
            }
        }
        Transition::Stay
    }

    /// The word that the letters so far stand for, if they stand for just one.
    fn completed_word(&self) -> Option<&'static str> {
        let first = self.matches().next().filter(|_| !self.letters.is_empty())?;
        (first == self.letters || self.matches().count() == 1).then_some(first)
    }

    fn type_letter(&mut self, letter: char, cx: &mut Context) -> Transition {
        if !letter.is_alphabetic() {
            return self.completed_word().map_or(Transition::Stay, |word| self.choose(Choice::Word(word), cx));
        }
        let longer = format!("{}{}", self.letters, letter.to_lowercase());
        if self.words.len() < Invite::WORDS && all_words().any(|word| word.starts_with(&longer)) {
            self.letters = longer;
            return Transition::Stay;
        }
        // The words may be typed with nothing between them.
        let Some(word) =
            self.completed_word().filter(|word| *word == self.letters && self.words.len() + 1 < Invite::WORDS)
        else {
            self.refuse(format!("No word of an invite begins with {longer:?}."), cx);
            return Transition::Stay;
        };
        self.words.push(word);
        self.letters.clear();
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
        let holds_shift = cx.controls.holds_key(Key::LeftShift) || cx.controls.holds_key(Key::RightShift);
        let pastes = press.is_key(Key::V) && cx.controls.holds_ctrl() || press.is_key(Key::Insert) && holds_shift;
        match (press.what, press.nav) {
            _ if pastes => self.choose(Choice::Paste, cx),
            (Pressed::Letter(_), _) if cx.controls.holds_ctrl() => Transition::Stay,
            (Pressed::Letter(letter), _) => self.choose(Choice::Letter(letter), cx),
            _ if press.is_key(Key::Space) => Transition::Stay,
            (_, nav) if press.is_key(Key::Backspace) || nav == Some(Nav::More) => self.choose(Choice::Erase, cx),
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
        let typing = format!("{}_", self.letters);
        let shown: Vec<&str> = self.words.iter().copied().chain([&*typing]).collect();
        draw_words(canvas, top, &shown, Some(self.words.len()));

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
                Choice::Paste => canvas.label(key, "Paste", style),
                Choice::Erase => canvas.label(key, "Erase", style),
                Choice::Letter(letter) => canvas.label(key, letter, style.sized(2)),
                Choice::Word(word) => canvas.label(key, word, style),
            };
        }
    }
}
