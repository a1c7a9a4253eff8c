//! The draft in the window: a text of many lines, with line numbers, marks for mistakes, and a row of buttons.

use std::ops::Range;
use std::time::Duration;

use crate::controls::{Button, Key, Nav, Press, Pressed};
use crate::games::cave::wire::{DraftAction, Edit, MAX_DRAFT_BYTES, Mark, Request};
use crate::gfx::{Canvas, Point, Rect};
use crate::ui::{Menu, theme};

const ROW_HEIGHT: i32 = 12;
const GUTTER_LETTERS: i32 = 4;
/// The draft is saved when nothing has been typed for this long.
const SAVE_DELAY: Duration = Duration::from_secs(1);

/// What a button of the editor does.
#[derive(Clone, Copy, PartialEq)]
enum Command {
    Step(DraftAction),
    MyArea,
    NewLine,
    Close,
    LoadNewer,
    KeepMine,
}

const COMMANDS: [(&str, Command); 6] = [
    ("Check", Command::Step(DraftAction::Check)),
    ("Try", Command::Step(DraftAction::Try)),
    ("Submit", Command::Step(DraftAction::Submit)),
    ("My area", Command::MyArea),
    ("New line", Command::NewLine),
    ("Close", Command::Close),
];
const CONFLICT_COMMANDS: [(&str, Command); 2] =
    [("Load the newer", Command::LoadNewer), ("Keep mine", Command::KeepMine)];

/// What a press in the editor asks of the terminal.
pub enum EditorEvent {
    Nothing,
    Send(Request),
    /// The caret's line is to be spelled out on the on-screen keyboard.
    Spell(String),
    Close,
}

/// An editor of the account's draft.
pub struct Editor {
    lines: Vec<Vec<char>>,
    /// Line and column.
    caret: (usize, usize),
    edit: Edit,
    /// When it was last changed, if that is not saved yet.
    changed_at: Option<Duration>,
    /// The version from elsewhere that stands in the way of saving.
    conflict: Option<u32>,
    /// The button in focus, or `None` for the text.
    button: Option<usize>,
    /// My area has been pressed once, and would replace the text.
    is_replacing: bool,
    marks: Vec<Mark>,
    status: (bool, String),
    first_row: usize,
    text_area: Rect,
    button_area: Rect,
}

impl Editor {
    pub fn new(source: &str, version: u32) -> Self {
        let mut editor = Self {
            lines: Vec::new(),
            caret: (0, 0),
            edit: Edit { editor: u32::from_le_bytes(crate::net::random_bytes()) | 1, version },
            changed_at: None,
            conflict: None,
            button: None,
            is_replacing: false,
            marks: Vec::new(),
            status: (true, "Your draft is saved as you type.".into()),
            first_row: 0,
            text_area: Rect::default(),
            button_area: Rect::default(),
        };
        editor.set_text(source);
        editor
    }

    fn set_text(&mut self, source: &str) {
        self.lines = crate::games::cave::text::lines(source).split('\n').map(|line| line.chars().collect()).collect();
        self.caret = (0, 0);
        self.marks.clear();
    }

    /// The same editor, taking nothing that it has sent to have arrived.
    pub fn unsaved(self, now: Duration) -> Self {
        Self { changed_at: Some(now), ..self }
    }

    /// Takes the area's source in place of the text.
    pub fn replace(&mut self, source: &str, now: Duration) {
        if source.is_empty() {
            self.status = (false, "You have submitted nothing yet.".into());
            return;
        }
        self.set_text(source);
        self.changed_at = Some(now);
        self.status = (true, "This is your area as you last submitted it.".into());
    }

    /// Takes the line that the on-screen keyboard has finished.
    pub fn set_line(&mut self, line: &str, now: Duration) {
        self.lines[self.caret.0] = line.chars().collect();
        self.caret.1 = self.lines[self.caret.0].len();
        self.changed_at = Some(now);
    }

    pub fn set_status(&mut self, good: bool, text: &str, marks: Vec<Mark>) {
        self.status = (good, text.lines().next().unwrap_or_default().into());
        if let Some(first) = marks.first().filter(|mark| mark.line < self.lines.len()) {
            self.caret = (first.line, first.column.min(self.lines[first.line].len()));
            self.button = None;
        }
        self.marks = marks;
    }

    pub fn handle_saved(&mut self, saved: Edit) {
        if saved.editor == self.edit.editor {
            self.edit = saved;
        }
    }

    pub fn handle_conflict(&mut self, newer: Edit) {
        self.conflict = Some(newer.version);
        self.button = Some(0);
        self.status = (false, "The draft has been changed somewhere else.".into());
    }

    fn request(&mut self, step: DraftAction) -> Request {
        self.changed_at = None;
        let lines: Vec<String> = self.lines.iter().map(|line| line.iter().collect()).collect();
        Request::Draft { step, source: lines.join("\n"), edit: Some(self.edit) }
    }

    /// The request that saves the text, if it has changed and has been left alone by `now`, or at once with `None`.
    pub fn poll_save(&mut self, now: Option<Duration>) -> Option<Request> {
        let changed_at = self.changed_at.filter(|_| self.conflict.is_none())?;
        now.is_none_or(|now| now >= changed_at + SAVE_DELAY).then(|| self.request(DraftAction::Save))
    }

    fn commands(&self) -> &'static [(&'static str, Command)] {
        if self.conflict.is_some() { &CONFLICT_COMMANDS } else { &COMMANDS }
    }

    fn run(&mut self, command: Command, now: Duration) -> EditorEvent {
        let was_replacing = std::mem::take(&mut self.is_replacing);
        match command {
            Command::Step(step) => return EditorEvent::Send(self.request(step)),
            Command::MyArea if was_replacing => return EditorEvent::Send(Request::Source),
            Command::MyArea => {
                self.is_replacing = true;
                self.status = (false, "Press My area again to replace this text with what you have submitted.".into());
            }
            Command::NewLine => {
                self.caret.1 = self.lines[self.caret.0].len();
                self.press_key(Key::Enter, now);
                self.button = None;
            }
            Command::Close => return EditorEvent::Close,
            Command::LoadNewer => return EditorEvent::Send(Request::OpenDraft),
            Command::KeepMine => {
                self.edit.version = self.conflict.take().unwrap_or(self.edit.version);
                self.button = None;
                self.status = (true, "Your text is kept.".into());
                return EditorEvent::Send(self.request(DraftAction::Save));
            }
        }
        EditorEvent::Nothing
    }

    pub fn press(&mut self, press: &Press, now: Duration) -> EditorEvent {
        let count = self.commands().len();
        match (press.what, press.nav, self.button) {
            (Pressed::Click(at), ..) => {
                if let Some(index) = (0..count).find(|&index| self.button_cell(index).contains(at)) {
                    return self.run(self.commands()[index].1, now);
                }
                self.click(at);
            }
            (Pressed::Wheel(notches), ..) => self.move_rows(notches as isize * 3),
            (Pressed::Letter(' '), _, Some(_)) => {}
            (Pressed::Letter(letter), ..) => {
                self.button = None;
                if self.lines.iter().map(|line| line.len() + 1).sum::<usize>() < MAX_DRAFT_BYTES {
                    self.lines[self.caret.0].insert(self.caret.1, letter);
                    self.caret.1 += 1;
                    self.changed_at = Some(now);
                }
            }
            (Pressed::Button(Button::Key(Key::Tab)), _, button) => self.button = button.xor(Some(0)),
            (Pressed::Button(Button::Key(key)), _, None) if key != Key::Escape => self.press_key(key, now),
            (_, Some(Nav::Back), None) if self.conflict.is_none() && !press.repeat => return EditorEvent::Close,
            (_, Some(Nav::Back | Nav::More), button) if !press.repeat => self.button = button.xor(Some(0)),
            (_, Some(Nav::Accept), Some(index)) if !press.repeat => {
                return self.run(self.commands()[index % count].1, now);
            }
            (_, Some(Nav::Accept), None) => return EditorEvent::Spell(self.lines[self.caret.0].iter().collect()),
            (_, Some(Nav::Left), button) => self.button = Some(button.map_or(0, |index| (index + count - 1) % count)),
            (_, Some(Nav::Right), button) => self.button = Some(button.map_or(0, |index| (index + 1) % count)),
            (_, Some(Nav::Up | Nav::Down), Some(_)) => self.button = None,
            (_, Some(Nav::Up), None) => self.move_rows(-1),
            (_, Some(Nav::Down), None) => self.move_rows(1),
            _ => {}
        }
        EditorEvent::Nothing
    }

    fn press_key(&mut self, key: Key, now: Duration) {
        let (line, column) = self.caret;
        let page = (self.text_area.h / ROW_HEIGHT) as isize;
        let is_at_end = column == self.lines[line].len();
        match key {
            Key::Up => self.move_rows(-1),
            Key::Down => self.move_rows(1),
            Key::PageUp => self.move_rows(-page),
            Key::PageDown => self.move_rows(page),
            Key::Home => self.caret.1 = 0,
            Key::End => self.caret.1 = self.lines[line].len(),
            Key::Left if column > 0 => self.caret.1 -= 1,
            Key::Left if line > 0 => self.caret = (line - 1, self.lines[line - 1].len()),
            Key::Right if !is_at_end => self.caret.1 += 1,
            Key::Right if line + 1 < self.lines.len() => self.caret = (line + 1, 0),
            Key::Enter | Key::NumPadEnter => {
                let indent = self.lines[line][..column].iter().take_while(|&&letter| letter == ' ').count();
                let rest = self.lines[line].split_off(column);
                self.lines.insert(line + 1, [vec![' '; indent], rest].concat());
                self.caret = (line + 1, indent);
                self.marks.clear();
                self.changed_at = Some(now);
            }
            Key::Backspace if self.caret != (0, 0) => {
                self.press_key(Key::Left, now);
                self.press_key(Key::Delete, now);
            }
            Key::Delete if !is_at_end => {
                self.lines[line].remove(column);
                self.changed_at = Some(now);
            }
            Key::Delete if line + 1 < self.lines.len() => {
                let next = self.lines.remove(line + 1);
                self.lines[line].extend(next);
                self.marks.clear();
                self.changed_at = Some(now);
            }
            _ => {}
        }
    }

    fn letter_width() -> i32 {
        theme::LABEL.width("mm") - theme::LABEL.width("m")
    }

    /// The rows on the screen: each with its line, and its part of that. A long line is wrapped after a space.
    fn rows(&self) -> Vec<(usize, Range<usize>)> {
        let columns = (self.text_area.w / Self::letter_width() - GUTTER_LETTERS - 2).max(10) as usize;
        let mut rows = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            let mut start = 0;
            while line.len() - start > columns {
                let space = line[start..start + columns].iter().rposition(|&letter| letter == ' ');
                let end = start + space.filter(|&at| at > columns / 2).map_or(columns, |at| at + 1);
                rows.push((index, start..end));
                start = end;
            }
            rows.push((index, start..line.len()));
        }
        rows
    }

    fn caret_row(&self, rows: &[(usize, Range<usize>)]) -> usize {
        rows.partition_point(|(line, part)| (*line, part.start) <= self.caret) - 1
    }

    fn place_caret(&mut self, rows: &[(usize, Range<usize>)], row: usize, column: usize) {
        let (line, part) = &rows[row.min(rows.len() - 1)];
        let last = if part.end == self.lines[*line].len() { part.end } else { part.end - 1 };
        self.caret = (*line, (part.start + column).min(last));
    }

    fn move_rows(&mut self, by: isize) {
        let rows = self.rows();
        let row = self.caret_row(&rows);
        self.place_caret(&rows, row.saturating_add_signed(by), self.caret.1 - rows[row].1.start);
    }

    fn click(&mut self, at: Point) {
        if self.text_area.contains(at) {
            let row = self.first_row + ((at.1 - self.text_area.y) / ROW_HEIGHT) as usize;
            let column = ((at.0 - self.text_area.x) / Self::letter_width() - GUTTER_LETTERS).max(0);
            self.place_caret(&self.rows(), row, column as usize);
            self.button = None;
        }
    }

    fn button_cell(&self, index: usize) -> Rect {
        self.button_area.cell((self.commands().len() as i32, 1), index)
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, caret_shows: bool) {
        theme::panel(canvas, area);
        canvas.fill(area.inset(2, 2), theme::NIGHT);
        let (rest, buttons) = area.inset(6, 5).split_bottom(22);
        let (text, status) = rest.split_bottom(34);
        self.text_area = text;
        self.button_area = buttons;
        self.draw_text(canvas, caret_shows && self.button.is_none());
        canvas.fill(Rect { h: 1, ..status }, theme::RAISED);
        let (good, words) = match self.marks.iter().find(|mark| mark.line == self.caret.0) {
            Some(mark) if mark.is_warning => (false, format!("{} But {}", self.status.1, mark.message)),
            Some(mark) => (false, mark.message.clone()),
            None => self.status.clone(),
        };
        canvas.fitted_paragraph(
            status.inset(2, 1),
            &words,
            theme::PROSE.coloured(if good { theme::GREEN } else { theme::ORANGE }),
        );
        for (index, (label, _)) in self.commands().iter().enumerate() {
            let cell = self.button_cell(index).inset(2, 1);
            let is_chosen = self.button == Some(index);
            theme::rounded(canvas, cell, if is_chosen { theme::GOLD } else { theme::RAISED });
            canvas.label(
                cell,
                label,
                theme::PROSE.coloured(if is_chosen { theme::NIGHT } else { theme::INK }).centred(),
            );
        }
    }

    fn draw_text(&mut self, canvas: &mut Canvas, caret_shows: bool) {
        let area = self.text_area;
        let rows = self.rows();
        let visible = (area.h / ROW_HEIGHT).max(1) as usize;
        let caret_row = self.caret_row(&rows);
        self.first_row = self.first_row.clamp((caret_row + 1).saturating_sub(visible), caret_row);
        let x_of = |column: usize| area.x + (GUTTER_LETTERS + column as i32) * Self::letter_width();
        for (row, (line, part)) in rows.iter().enumerate().skip(self.first_row).take(visible) {
            let y = area.y + (row - self.first_row) as i32 * ROW_HEIGHT;
            let mark = self.marks.iter().find(|mark| mark.line == *line);
            let colour = mark.map_or(theme::FAINT, |mark| if mark.is_warning { theme::ORANGE } else { theme::RED });
            if part.start == 0 {
                canvas.text((area.x, y + 1), format_args!("{:3}", line + 1), theme::LABEL.coloured(colour));
            }
            canvas.text((x_of(0), y + 1), self.lines[*line][part.clone()].iter().collect::<String>(), theme::LABEL);
            if let Some(mark) = mark {
                let start = mark.column.clamp(part.start, part.end) - part.start;
                let end = mark.column.saturating_add(mark.letters).clamp(part.start, part.end) - part.start;
                canvas.fill(Rect::new(x_of(start), y + ROW_HEIGHT - 2, x_of(end) - x_of(start), 1), colour);
            }
            if row == caret_row && caret_shows {
                canvas.fill(Rect::new(x_of(self.caret.1 - part.start) - 1, y, 2, ROW_HEIGHT - 1), theme::GREEN);
            }
        }
        Menu::scroll_bar(canvas, area.split_right(3).1, self.first_row, visible, rows.len());
    }
}
