//! One line of text with a caret. Everything that is typed on one line is typed in this.

use std::ops::Range;

use super::{Context, theme};
use crate::controls::{Action, Button, Device, Key, Press, Pressed, typing_keys};
use crate::gfx::{Align, Canvas, Rect, Style};
use crate::sim::Name;

/// An editable line.
#[derive(Clone)]
pub struct TextField {
    text: String,
    /// In bytes.
    caret: usize,
    max_letters: usize,
    max_bytes: usize,
    /// Whether the text is still the one that was offered, which the first thing typed replaces.
    is_offer: bool,
}

impl TextField {
    pub fn new(max_letters: usize) -> Self {
        Self { text: String::new(), caret: 0, max_letters, max_bytes: usize::MAX, is_offer: false }
    }

    pub fn of_bytes(max_bytes: usize) -> Self {
        Self { max_bytes, ..Self::new(max_bytes) }
    }

    /// Begins with `text`, which can be kept, edited, or replaced by typing.
    pub fn offering(mut self, text: &str) -> Self {
        self.set(text);
        self.is_offer = !text.is_empty();
        self
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The number of bytes before the caret.
    pub fn caret(&self) -> usize {
        self.caret
    }

    pub fn is_offer(&self) -> bool {
        self.is_offer
    }

    /// Replaces the text, and puts the caret at its end.
    pub fn set(&mut self, text: &str) {
        self.text = text.to_owned();
        self.move_to(text.len());
    }

    /// Returns the text, and leaves the field empty.
    pub fn take(&mut self) -> String {
        self.move_to(0);
        std::mem::take(&mut self.text)
    }

    /// Puts as much of `text` as fits in place of some bytes, with the caret after it. Returns whether all fitted.
    pub fn replace(&mut self, bytes: Range<usize>, text: &str) -> bool {
        self.move_to(bytes.start);
        self.text.replace_range(bytes, "");
        let mut room = self.max_letters.saturating_sub(self.text.chars().count());
        for letter in text.chars() {
            if room == 0 || self.text.len() + letter.len_utf8() > self.max_bytes {
                return false;
            }
            self.text.insert(self.caret, letter);
            self.caret += letter.len_utf8();
            room -= 1;
        }
        true
    }

    /// Types a letter at the caret. A line does not begin with a space, since Space may have opened the field.
    pub fn type_letter(&mut self, letter: char) {
        if letter != ' ' || !(self.is_offer || self.text.is_empty()) {
            self.insert(letter.encode_utf8(&mut [0; 4]));
        }
    }

    /// Erases the letter before the caret.
    pub fn erase(&mut self) {
        self.replace(self.step_left(false)..self.caret, "");
    }

    /// Edits by a press. Returns false if the press is not one that edits, such as Enter or most of a pad's.
    pub fn press(&mut self, press: &Press, cx: &mut Context) -> bool {
        if let Some(source) = cx.controls.paste_source(press) {
            let pasted = cx.paste(source);
            if cx.report(pasted).is_some_and(|text| !self.paste(&text)) {
                cx.notify("Not all of that fits here.");
            }
            return true;
        }
        let by_word = cx.controls.holds_ctrl();
        match (press.what, press.device, press.action) {
            (Pressed::Letter(letter), ..) => self.type_letter(letter),
            (Pressed::Button(Button::Key(key)), ..) => match key {
                Key::Left => self.move_to(self.step_left(by_word)),
                Key::Right => self.move_to(self.step_right(by_word)),
                Key::Home => self.move_to(0),
                Key::End => self.move_to(self.text.len()),
                Key::Backspace => _ = self.replace(self.step_left(by_word)..self.caret, ""),
                Key::Delete if self.is_offer => self.set(""),
                Key::Delete => _ = self.replace(self.caret..self.step_right(by_word), ""),
                // Its letter follows, and whatever it is bound to is not meant.
                _ => return key == Key::Space || typing_keys().any(|place| place.key == key),
            },
            (_, Some(Device::Pad(_)), Some(Action::AimLeft)) => self.move_to(self.step_left(false)),
            (_, Some(Device::Pad(_)), Some(Action::AimRight)) => self.move_to(self.step_right(false)),
            _ => return false,
        }
        true
    }

    /// Draws the text and the caret.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect, style: Style) {
        self.draw_as(canvas, area, &self.text, style);
    }

    /// As [`TextField::draw`], with other letters in place of the text's, such as stars.
    pub fn draw_as(&self, canvas: &mut Canvas, area: Rect, shown: &str, style: Style) {
        let letters_before = self.text[..self.caret].chars().count();
        let caret = shown.char_indices().nth(letters_before).map_or(shown.len(), |(at, _)| at);
        draw_line_with_caret(canvas, area, shown, (!self.is_offer).then_some(caret), style);
    }

    fn insert(&mut self, text: &str) -> bool {
        self.replace(if self.is_offer { 0..self.text.len() } else { self.caret..self.caret }, text)
    }

    /// Several lines become one.
    fn paste(&mut self, text: &str) -> bool {
        let letters = text.trim().chars().filter(|&letter| letter != '\r');
        let letters = letters.map(|letter| if letter.is_whitespace() { ' ' } else { letter });
        let line: String = letters.filter(|&letter| Name::allows(letter)).take(self.max_letters + 1).collect();
        self.insert(&line)
    }

    fn move_to(&mut self, caret: usize) {
        self.caret = caret;
        self.is_offer = false;
    }

    fn step_left(&self, by_word: bool) -> usize {
        let before = &self.text[..self.caret];
        if by_word {
            before.trim_end().rfind(' ').map_or(0, |space| space + 1)
        } else {
            before.char_indices().next_back().map_or(0, |(at, _)| at)
        }
    }

    fn step_right(&self, by_word: bool) -> usize {
        let after = &self.text[self.caret..];
        if by_word {
            self.text.len() - after.trim_start().trim_start_matches(|letter| letter != ' ').len()
        } else {
            self.caret + after.chars().next().map_or(0, char::len_utf8)
        }
    }
}

/// Draws one line in `area`, moved sideways if need be so that the caret, which is an offset in bytes, is in view.
pub fn draw_line_with_caret(canvas: &mut Canvas, area: Rect, text: &str, caret: Option<usize>, style: Style) {
    let (width, end_mark) = (style.width(text), style.width("_"));
    let reach = caret.map_or(width, |caret| style.width(&text[..caret]));
    let spare = area.w - width - end_mark;
    let indent = if style.align == Align::Centre && spare > 0 { spare / 2 } else { 0 };
    let x = area.x + indent.min(area.w - reach - end_mark);
    let style = Style { align: Align::Left, ..style };
    canvas.clipped(area.inset(-1, -2), |canvas| {
        canvas.label(Rect { x, w: width, ..area }, text, style);
        let mark = Rect { x: x + reach, w: end_mark, ..area };
        match caret {
            Some(caret) if caret == text.len() => _ = canvas.label(mark, '_', style),
            Some(_) => canvas.fill(Rect { x: mark.x - 1, ..mark.centred(1, style.height()) }, theme::GOLD),
            None => {}
        }
    });
}
