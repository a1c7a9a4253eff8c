//! Choosing a verb and a noun with a pad, the arrow keys or the mouse.

use crate::controls::{Nav, Press, Pressed};
use crate::games::cave::wire::{Question, View};
use crate::gfx::{Canvas, Colour, Rect};
use crate::ui::{Menu, theme};

const COLUMNS: usize = 4;
const ROWS: usize = 4;
const CELL_HEIGHT: i32 = 20;

/// One choice in the picker.
#[derive(Clone, PartialEq)]
pub enum Pick {
    Command(String),
    /// A verb that needs a noun.
    Verb(String),
    /// Letters must be spelled out, after this beginning.
    Type(&'static str),
    /// A name and a password must be typed, after this verb.
    LogIn(&'static str),
    /// The screen on how to play.
    HowToPlay,
}

/// A grid of words from which a command is put together.
#[derive(Default)]
pub struct Picker {
    /// The words chosen so far.
    prefix: String,
    cursor: usize,
    area: Rect,
}

/// The result of a press in the picker.
pub enum PickerEvent {
    Nothing,
    Closed,
    Done(Pick),
}

impl Picker {
    pub const HEIGHT: i32 = ROWS as i32 * CELL_HEIGHT + 4;

    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    fn choices(&self, view: Option<&View>, question: Option<&Question>) -> Vec<(String, Pick, Colour)> {
        if let Some(question) = question {
            let offered = question.choices.iter().map(|it| (it.clone(), Pick::Command(it.clone()), theme::CYAN));
            return [("type…".into(), Pick::Type(""), theme::GREEN)].into_iter().chain(offered).collect();
        }
        let Some(view) = view else {
            return ["create", "connect"].map(|verb| (format!("{verb}…"), Pick::LogIn(verb), theme::INK)).into();
        };
        let whole =
            |word: &str, colour: Colour| (word.to_owned(), Pick::Command(format!("{}{word}", self.prefix)), colour);
        let opener =
            |word: &str, tail: &str| (word.to_owned(), Pick::Verb(format!("{}{word}{tail}", self.prefix)), theme::INK);
        let nouns =
            |lists: &[&[String]]| lists.concat().iter().map(|noun| whole(noun, theme::GOLD)).collect::<Vec<_>>();
        let all = |list: &[String]| (list.len() > 1).then(|| whole("all", theme::CYAN));
        match self.prefix.trim() {
            "" => {
                let mut choices: Vec<_> = view.exits.iter().map(|exit| whole(exit, theme::CYAN)).collect();
                let usual = ["take", "examine", "drop", "give"];
                let special = view.verbs.iter().map(String::as_str).filter(|verb| !usual.contains(verb));
                choices.extend(usual.into_iter().chain(special).map(|verb| opener(verb, " ")));
                choices.extend(
                    ["bank", "locker"].into_iter().filter(|_| view.lockers).map(|verb| whole(verb, theme::GOLD)),
                );
                choices.extend(["look", "inventory", "hint", "back"].map(|verb| whole(verb, theme::DIM)));
                choices.extend(
                    [("say…", "say "), ("type…", "")]
                        .map(|(label, start)| (label.into(), Pick::Type(start), theme::GREEN)),
                );
                choices.extend(
                    ["score", "scores", "who", "help", "instructions", "home"].map(|verb| whole(verb, theme::DIM)),
                );
                let building = ["dig", "describe", "make"].into_iter().filter(|_| view.can_build).chain(["edit"]);
                choices.extend(building.map(|verb| whole(verb, theme::GREEN)));
                choices.push(("how to play".into(), Pick::HowToPlay, theme::GREEN));
                choices
            }
            "take" => all(&view.things).into_iter().chain(nouns(&[&view.things])).collect(),
            "drop" => nouns(&[&view.carried]).into_iter().chain(all(&view.carried)).collect(),
            "give" => view.carried.iter().map(|noun| opener(noun, " to ")).collect(),
            prefix if prefix.starts_with("give") => nouns(&[&view.things, &view.people]),
            _ => nouns(&[&view.things, &view.carried]),
        }
    }

    fn first_shown(&self) -> usize {
        (self.cursor / COLUMNS).saturating_sub(ROWS - 1) * COLUMNS
    }

    fn cell(&self, shown: usize) -> Rect {
        self.area.cell((COLUMNS as i32, ROWS as i32), shown)
    }

    pub fn press(&mut self, press: &Press, view: Option<&View>, question: Option<&Question>) -> PickerEvent {
        let choices = self.choices(view, question);
        let count = choices.len().max(1);
        let rows = choices.len().div_ceil(COLUMNS).max(1);
        let moved = |by: usize| ((self.cursor + by) % (rows * COLUMNS)).min(count - 1);
        match (press.what, press.nav) {
            (Pressed::Click(at), _) => match (0..COLUMNS * ROWS).find(|&shown| self.cell(shown).contains(at)) {
                Some(shown) => return self.choose(choices.into_iter().nth(self.first_shown() + shown)),
                None => return PickerEvent::Closed,
            },
            (_, Some(Nav::Accept)) => return self.choose(choices.into_iter().nth(self.cursor.min(count - 1))),
            (_, Some(Nav::Back | Nav::More)) if self.prefix.is_empty() => return PickerEvent::Closed,
            (_, Some(Nav::Back | Nav::More)) => *self = Self { area: self.area, ..Self::default() },
            (_, Some(Nav::Left)) => self.cursor = (self.cursor + count - 1) % count,
            (_, Some(Nav::Right)) => self.cursor = (self.cursor + 1) % count,
            (_, Some(Nav::Up)) | (Pressed::Wheel(..=0), _) => self.cursor = moved((rows - 1) * COLUMNS),
            (_, Some(Nav::Down)) | (Pressed::Wheel(1..), _) => self.cursor = moved(COLUMNS),
            _ => {}
        }
        PickerEvent::Nothing
    }

    fn choose(&mut self, choice: Option<(String, Pick, Colour)>) -> PickerEvent {
        self.cursor = 0;
        self.prefix = String::new();
        match choice {
            Some((_, Pick::Verb(prefix), _)) => self.prefix = prefix,
            Some((_, pick, _)) => return PickerEvent::Done(pick),
            None => {}
        }
        PickerEvent::Nothing
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, view: Option<&View>, question: Option<&Question>) {
        self.area = area.inset(0, 2);
        let choices = self.choices(view, question);
        self.cursor = self.cursor.min(choices.len().saturating_sub(1));
        if choices.is_empty() {
            canvas.label(area, "There is nothing for that here.", theme::PROSE.centred());
        }
        let first = self.first_shown();
        Menu::scroll_bar(canvas, self.area.inset(-5, 1), first / COLUMNS, ROWS, choices.len().div_ceil(COLUMNS));
        for (shown, (label, _, colour)) in choices.iter().skip(first).take(COLUMNS * ROWS).enumerate() {
            let cell = self.cell(shown).inset(1, 1);
            let chosen = first + shown == self.cursor;
            theme::rounded(canvas, cell, if chosen { theme::GOLD } else { theme::RAISED });
            canvas.label(
                cell.inset(2, 0),
                label,
                theme::PROSE.coloured(if chosen { theme::NIGHT } else { *colour }).centred(),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wheel_moves_both_ways() {
        let mut picker = Picker::default();
        let view = View::default();
        let cursors = [1, 1, -1].map(|notches| {
            picker.press(
                &Press { what: Pressed::Wheel(notches), nav: None, device: None, action: None, repeat: false },
                Some(&view),
                None,
            );
            picker.cursor
        });
        assert_eq!(cursors, [COLUMNS, 2 * COLUMNS, COLUMNS]);
    }
}
