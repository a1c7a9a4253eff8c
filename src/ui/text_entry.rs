//! Entering a name or other short text: by typing, or on a keyboard drawn for pads and the mouse.

use super::{Context, KeyHint, Scene, TextField, Transition, theme};
use crate::controls::{Action, Key, Nav, Press, Pressed};
use crate::gfx::{Canvas, Rect};
use crate::sound::effects;

const COLUMNS: usize = 12;
const LETTER_ROWS: usize = 4;
const ALPHABETS: [(&str, &str); 5] = [
    ("ABC", "abcdefghijklmnopqrstuvwxyz0123456789.:-_'!?[]/%@"),
    ("#+=", "0123456789.,:;!?'\"()[]{}<>+-*/=\\|_#$%&@^~`£€§°«»"),
    ("ÀÉÕ", "àáâãäåæçčďèéêëěğìíîïłñňòóôõöøőœřśšşťùúûüůűýźżžðþ"),
    ("ΑΒΓ", "αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώϊϋ0123456789.-!?"),
    ("АБВ", "абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїєґўђјљњћџ.-!?"),
];
/// The last row, each two columns wide.
const COMMANDS: [Command; 6] =
    [Command::Case, Command::Alphabet, Command::Space, Command::Erase, Command::Clear, Command::Done];

/// What a key of the on-screen keyboard does.
#[derive(Clone, Copy, PartialEq)]
enum Command {
    Type(char),
    Case,
    Alphabet,
    Space,
    Erase,
    Clear,
    Done,
}

type Done = dyn FnMut(&str, &mut Context) -> Transition;

/// The scene that asks for one line of text, with an on-screen keyboard.
pub struct TextEntry {
    title: String,
    field: TextField,
    /// The text is shown as stars.
    is_secret: bool,
    capitals: bool,
    alphabet: usize,
    /// Column and row.
    cursor: (usize, usize),
    grid: Rect,
    done: Box<Done>,
}

impl TextEntry {
    const DONE: (usize, usize) = (COLUMNS - 1, LETTER_ROWS);

    /// `done` gets the text, and usually closes the screen with [`Transition::Pop`].
    pub fn new(
        title: impl Into<String>,
        text: &str,
        max_letters: usize,
        done: impl FnMut(&str, &mut Context) -> Transition + 'static,
    ) -> Self {
        Self {
            title: title.into(),
            field: TextField::new(max_letters).offering(text),
            is_secret: false,
            capitals: true,
            alphabet: 0,
            cursor: Self::DONE,
            grid: Rect::default(),
            done: Box::new(done),
        }
    }

    pub(crate) fn secret(self) -> Self {
        Self { is_secret: true, ..self }
    }

    fn command(&self, (column, row): (usize, usize)) -> Command {
        match ALPHABETS[self.alphabet].1.chars().nth(row * COLUMNS + column) {
            Some(letter) if self.capitals => Command::Type(letter.to_uppercase().next().unwrap_or(letter)),
            Some(letter) => Command::Type(letter),
            None => COMMANDS[column / 2],
        }
    }

    fn execute(&mut self, command: Command, cx: &mut Context) -> Transition {
        cx.play(if command == Command::Done { effects::ACCEPT } else { effects::MOVE });
        match command {
            Command::Done => return (self.done)(self.field.text().trim(), cx),
            Command::Case => self.capitals = !self.capitals,
            Command::Alphabet => self.alphabet = (self.alphabet + 1) % ALPHABETS.len(),
            Command::Erase => self.field.erase(),
            Command::Clear => self.field.set(""),
            Command::Space => self.field.type_letter(' '),
            Command::Type(letter) => self.field.type_letter(letter),
        }
        Transition::Stay
    }

    fn key_area(&self, (column, row): (usize, usize)) -> Rect {
        let across = if row == LETTER_ROWS { COLUMNS / 2 } else { COLUMNS };
        self.grid.cell((across as i32, LETTER_ROWS as i32 + 1), row * across + column * across / COLUMNS)
    }

    fn places() -> impl Iterator<Item = (usize, usize)> {
        (0..=LETTER_ROWS).flat_map(|row| (0..COLUMNS).step_by(1 + row / LETTER_ROWS).map(move |column| (column, row)))
    }
}

impl Scene for TextEntry {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        let (column, row) = self.cursor;
        let stride = 1 + row / LETTER_ROWS;
        // The left and right keys are the caret's, until up or down has led onto the drawn keys.
        let is_sideways = press.is_key(Key::Left) || press.is_key(Key::Right);
        let picks_a_key = is_sideways && self.key_area(self.cursor) != self.key_area(Self::DONE);
        if !picks_a_key && self.field.press(press, cx) {
            if matches!(press.what, Pressed::Letter(_)) || cx.controls.paste_source(press).is_some() {
                self.cursor = Self::DONE;
                cx.play(effects::MOVE);
            }
            return Transition::Stay;
        }
        match (press.what, press.nav) {
            (_, Some(Nav::More)) => return self.execute(Command::Erase, cx),
            (Pressed::Pointer(at) | Pressed::Click(at), _) => {
                let Some(place) = Self::places().find(|&place| self.key_area(place).contains(at)) else {
                    return Transition::Stay;
                };
                self.cursor = place;
                if matches!(press.what, Pressed::Click(_)) {
                    return self.execute(self.command(place), cx);
                }
            }
            (_, Some(Nav::Accept)) if press.pauses() => return self.execute(Command::Done, cx),
            (_, Some(Nav::Accept)) => return self.execute(self.command(self.cursor), cx),
            (_, Some(Nav::Back)) => return Transition::Pop,
            (_, Some(Nav::Left)) => self.cursor.0 = (column + COLUMNS - stride) % COLUMNS,
            (_, Some(Nav::Right)) => self.cursor.0 = (column + stride) % COLUMNS,
            (_, Some(Nav::Up)) => self.cursor.1 = (row + LETTER_ROWS) % (LETTER_ROWS + 1),
            (_, Some(Nav::Down)) => self.cursor.1 = (row + 1) % (LETTER_ROWS + 1),
            _ => {}
        }
        Transition::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let hints = [
            (KeyHint::Key("Ctrl+V"), "paste"),
            (KeyHint::Text("←↑↓→"), "move"),
            (KeyHint::ACCEPT, "press"),
            (KeyHint::MORE, "erase"),
            (KeyHint::Pad(&[Action::Pause]), "done"),
            (KeyHint::BACK, "cancel"),
        ];
        let panel = theme::page(canvas, cx, &self.title, &hints).centred(500, 250);
        theme::panel(canvas, panel);
        let (field, keys) = panel.inset(12, 12).split_top(40);
        canvas.fill(field, theme::NIGHT);
        canvas.border(field, 1, theme::EDGE);
        let letters = self.field.text().chars().count();
        let colour = if self.field.is_offer() { theme::CYAN } else { theme::INK };
        let style = theme::LABEL.sized(if letters > 26 { 1 } else { 2 }).coloured(colour).centred();
        if self.is_secret {
            self.field.draw_as(canvas, field.inset(8, 0), &"*".repeat(letters), style);
        } else {
            self.field.draw(canvas, field.inset(8, 0), style);
        }
        self.grid = keys.split_top(10).1;
        for place in Self::places() {
            let chosen = self.key_area(place) == self.key_area(self.cursor);
            let key = self.key_area(place).inset(2, 2);
            theme::rounded(canvas, key, if chosen { theme::GOLD } else { theme::RAISED });
            let style = theme::LABEL.coloured(if chosen { theme::NIGHT } else { theme::INK }).centred();
            match self.command(place) {
                Command::Type(letter) => canvas.label(key.translated((1, 0)), letter, style.sized(2)),
                Command::Case => canvas.label(key, if self.capitals { "abc" } else { "ABC" }, style),
                Command::Alphabet => canvas.label(key, ALPHABETS[(self.alphabet + 1) % ALPHABETS.len()].0, style),
                Command::Space => canvas.label(key, "Space", style),
                Command::Erase => canvas.label(key, "Erase", style),
                Command::Clear => canvas.label(key, "Clear", style),
                Command::Done => canvas.label(key, "Done", style),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_alphabet_fills_the_grid() {
        assert!(ALPHABETS.iter().all(|(_, letters)| letters.chars().count() == COLUMNS * LETTER_ROWS));
    }

    #[test]
    fn a_pad_can_spell_any_ascii_password() {
        let is_there =
            |letter: char| ALPHABETS.iter().any(|(_, letters)| letters.contains(letter.to_ascii_lowercase()));
        assert!(('!'..='~').all(is_there));
    }
}
