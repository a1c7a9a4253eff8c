//! The cave in the game window. It is an ordinary client of a monitor, here or at a friend's.

mod editor;
mod picker;
mod prompt;
mod scrollback;
mod sidebar;
mod sounds;

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::Result;

use super::menu::HOW_TO_PLAY;

use crate::controls::{Button, Key, Nav, PadButton, Press, Pressed};
use crate::games::cave::TITLE;
use crate::games::cave::server::connection::{self, Call, Connection};
use crate::games::cave::server::{CaveServer, Invitation, PeerOptions};
use crate::games::cave::wire::{DraftAction, Question, Report, Request, Tone, View};
use crate::gfx::{Canvas, Rect};
use crate::net::Code;
use crate::sim::Name;
use crate::sound::{Music, Tune, effects};
use crate::ui::{Context, Hint, KeyHint, Page, Row, RowAction, Scene, TextEntry, Transition, theme};

use editor::{Editor, EditorEvent};
use picker::{Pick, Picker, PickerEvent};
use prompt::Prompt;
use scrollback::Scrollback;

const MAX_ON_SCREEN_LETTERS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Open,
    NeedsCode,
    Ended,
    Left,
}

/// The scene in which the cave is played.
pub struct Terminal {
    connection: Box<dyn Connection>,
    /// How friends join, if this window hosts the cave for them.
    invitation: Option<Invitation>,
    status: Status,
    view: Option<View>,
    scrollback: Scrollback,
    prompt: Prompt,
    picker: Option<Picker>,
    /// What the cave has asked, if the next line is an answer.
    question: Option<Question>,
    editor: Option<Editor>,
    /// The editor that was open when the line was lost, and its player's name.
    interrupted_editor: Option<(String, Editor)>,
    /// The editor has asked for a trial, and closes if one begins.
    is_trying: bool,
    /// A line that the on-screen keyboard has finished.
    on_screen_line: Rc<RefCell<Option<String>>>,
}

impl Terminal {
    pub fn new(connection: Box<dyn Connection>) -> Self {
        Self {
            connection,
            invitation: None,
            status: Status::Open,
            view: None,
            scrollback: Scrollback::default(),
            prompt: Prompt::default(),
            picker: None,
            question: None,
            editor: None,
            interrupted_editor: None,
            is_trying: false,
            on_screen_line: Rc::default(),
        }
    }

    /// Runs the data folder's cave in this window. With `hosting`, friends can join it.
    pub fn at_home(hosting: Option<PeerOptions>, cx: &Context) -> Result<Self> {
        let name = super::own_name(cx);
        let mut server = CaveServer::open(&*cx.disk, super::monitor_config(cx))?;
        let invitation = hosting.map(|options| server.host(options, name)).transpose()?;
        let mut terminal = Self::new(connection::in_process(server, name));
        if let Some(invitation) = &invitation {
            terminal.scrollback.add(Tone::Exits, &invitation.text());
        }
        terminal.invitation = invitation;
        Ok(terminal)
    }

    /// Joins a friend's cave.
    pub fn visiting(call: Call) -> Self {
        Self::new(connection::to_peer(call))
    }

    fn submit_line(&mut self, line: String, cx: &mut Context) {
        match self.status {
            Status::Open if line.is_empty() && self.question.is_none() => self.scrollback.page(-1),
            Status::Open => {
                self.scrollback.add(Tone::Echo, &format!("> {}", prompt::masked(&line, self.question.as_ref())));
                self.connection.send(Request::Line(line));
            }
            Status::NeedsCode => {
                if let Some(code) = cx.report(line.parse()) {
                    self.reconnect(Some(code));
                }
            }
            Status::Ended | Status::Left => self.reconnect(None),
        }
    }

    fn reconnect(&mut self, code: Option<Code>) {
        self.status = Status::Open;
        self.connection.reconnect(code);
    }

    fn handle_reports(&mut self, cx: &mut Context) {
        if let Some(line) = self.on_screen_line.take() {
            match &mut self.editor {
                Some(editor) => editor.set_line(&line, cx.now),
                None => self.submit_line(line, cx),
            }
        }
        if let Some(save) = self.editor.as_mut().and_then(|editor| editor.poll_save(Some(cx.now))) {
            self.connection.send(save);
        }
        for report in self.connection.poll_reports() {
            match report {
                Report::Text(tone, words) => {
                    sounds::play(tone, cx);
                    self.scrollback.add(tone, &words);
                    if let Some(editor) = self.editor.as_mut().filter(|_| tone == Tone::Refusal) {
                        editor.set_status(false, &words, Vec::new());
                    }
                }
                Report::View(view) => {
                    self.view = Some(*view);
                    self.scrollback.end_reply();
                }
                Report::Verdict { good, text, marks } => {
                    let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
                    self.scrollback.add(if good { Tone::Gain } else { Tone::Refusal }, first);
                    if !rest.is_empty() {
                        self.scrollback.add(Tone::Table, rest);
                    }
                    if std::mem::take(&mut self.is_trying) && good {
                        self.close_editor();
                    } else if let Some(editor) = &mut self.editor {
                        editor.set_status(good, &text, marks);
                    }
                }
                Report::Question(question) => self.question = question,
                Report::Draft { source, version, show } => {
                    if show || self.editor.is_some() {
                        self.picker = None;
                        let name = self.view.as_ref().map(|view| &view.name);
                        self.editor = Some(match self.interrupted_editor.take_if(|(own, _)| Some(&*own) == name) {
                            Some((_, editor)) => editor.unsaved(cx.now),
                            None => Editor::new(&source, version),
                        });
                    }
                }
                Report::Source(_) | Report::Saved(_) | Report::Conflict(_) => match (&mut self.editor, report) {
                    (Some(editor), Report::Source(source)) => editor.replace(&source, cx.now),
                    (Some(editor), Report::Saved(saved)) => editor.handle_saved(saved),
                    (Some(editor), Report::Conflict(newer)) => editor.handle_conflict(newer),
                    _ => {}
                },
                Report::Resumable { .. } => {}
                Report::NotResumed => self.end(Status::Open, "The line is back."),
                Report::NeedsCode => self.end(Status::NeedsCode, "This cave has a code. Ask its host, and enter it."),
                Report::Ended(true) => self.status = Status::Left,
                Report::Ended(false) => self.end(Status::Ended, "You can go in again."),
            }
        }
    }

    fn end(&mut self, status: Status, advice: &str) {
        self.status = status;
        self.picker = None;
        self.question = None;
        if let Some((view, editor)) = self.view.take().zip(self.editor.take()) {
            self.interrupted_editor = Some((view.name, editor));
        }
        self.scrollback.add(Tone::Exits, advice);
    }

    fn close_editor(&mut self) {
        if let Some(save) = self.editor.take().and_then(|mut editor| editor.poll_save(None)) {
            self.connection.send(save);
        }
    }

    fn handle_editor_event(&mut self, event: EditorEvent) -> Transition {
        match event {
            EditorEvent::Nothing => {}
            EditorEvent::Send(request) => {
                self.is_trying = matches!(request, Request::Draft { step: DraftAction::Try, .. });
                self.connection.send(request);
            }
            EditorEvent::Spell(line) => {
                let finished = Rc::clone(&self.on_screen_line);
                let max_letters = line.chars().count() + MAX_ON_SCREEN_LETTERS;
                return Transition::push(TextEntry::new("This line", &line, max_letters, move |typed, _| {
                    finished.replace(Some(typed.into()));
                    Transition::Pop
                }));
            }
            EditorEvent::Close => self.close_editor(),
        }
        Transition::Stay
    }

    /// The on-screen keyboard. What is spelled follows `start` in the line.
    fn on_screen_keyboard(on_screen_line: Rc<RefCell<Option<String>>>, title: &str, start: String) -> TextEntry {
        TextEntry::new(title, "", MAX_ON_SCREEN_LETTERS, move |typed, _| {
            on_screen_line.replace(Some(format!("{start}{typed}")));
            Transition::Pop
        })
    }

    fn apply_pick(&mut self, pick: Pick, cx: &mut Context) -> Transition {
        let on_screen_line = Rc::clone(&self.on_screen_line);
        match pick {
            Pick::Command(line) | Pick::Verb(line) => self.submit_line(line, cx),
            Pick::Type(start) => {
                let entry = Self::on_screen_keyboard(on_screen_line, "Spell it out", start.into());
                let is_secret = self.question.as_ref().is_some_and(|question| question.secret);
                return Transition::push(if is_secret { entry.secret() } else { entry });
            }
            Pick::HowToPlay => return Transition::push(HOW_TO_PLAY),
            Pick::LogIn(verb) => {
                return Transition::push(TextEntry::new(
                    "Your name in the cave",
                    "",
                    Name::MAX_LETTERS,
                    move |name, cx| {
                        // The rest of it would be taken for the start of the password.
                        if name.is_empty() || name.contains(' ') {
                            cx.notify("A name in the cave is one word.");
                            return Transition::Stay;
                        }
                        Transition::replace(
                            Self::on_screen_keyboard(
                                Rc::clone(&on_screen_line),
                                "Your password",
                                format!("{verb} {name} "),
                            )
                            .secret(),
                        )
                    },
                ));
            }
        }
        Transition::Stay
    }

    /// Leaving drops what is carried, and sends any guests home, so then it asks first.
    fn leave(&mut self, cx: &mut Context) -> Transition {
        let invitation = self.invitation.as_ref().map(Invitation::text);
        if invitation.is_none() && self.view.as_ref().is_none_or(|view| view.carried.is_empty()) {
            return Transition::Pop;
        }
        let below = cx.depth - 1;
        Transition::push(Page::new("Leave the cave?", move |_| {
            let (stay, leave): (RowAction, RowAction) =
                (Box::new(|_, _| Transition::Pop), Box::new(move |_, _| Transition::PopTo(below)));
            let guests = if invitation.is_some() { " Your friends leave too." } else { "" };
            vec![
                Row::new(stay, "Stay").with_help(invitation.clone().unwrap_or("The cave does not pause.".into())),
                Row::new(leave, "Leave")
                    .with_help(format!("You keep your points and your place, and drop what you carry.{guests}")),
            ]
        }))
    }

    fn press_key(&mut self, key: Key, press: &Press, cx: &mut Context) -> Transition {
        match key {
            Key::Enter | Key::NumPadEnter if !press.repeat => {
                let line = self.prompt.take(self.question.as_ref());
                self.submit_line(line, cx);
            }
            Key::Tab if self.prompt.is_empty() => self.picker = (self.status == Status::Open).then(Picker::default),
            Key::Tab => self.prompt.complete(self.view.as_ref().unwrap_or(&View::default())),
            Key::F1 if !press.repeat => return Transition::push(HOW_TO_PLAY),
            Key::Escape if press.repeat => {}
            Key::Escape if self.prompt.is_empty() && self.question.is_some() => self.submit_line(String::new(), cx),
            Key::Escape if self.prompt.is_empty() => return self.leave(cx),
            Key::Escape => self.prompt.set(""),
            Key::Up => self.prompt.recall(1),
            Key::Down => self.prompt.recall(-1),
            _ => {}
        }
        Transition::Stay
    }

    /// Those of the prompt, on the device in use.
    pub(super) fn controls(cx: &Context) -> &'static [Hint<'static>] {
        match cx.controls.pad_in_use() {
            Some(_) => &[(KeyHint::ACCEPT, "command"), (KeyHint::Text("↑↓"), "scroll"), (KeyHint::BACK, "leave")],
            None => &[
                (KeyHint::MORE, "words"),
                (KeyHint::Text("↑↓"), "history"),
                (KeyHint::Text("PgUp"), "scroll"),
                (KeyHint::Text("F1"), "help"),
                (KeyHint::BACK, "leave"),
            ],
        }
    }

    fn hints(&self, cx: &Context) -> &'static [Hint<'static>] {
        match (&self.picker, self.status) {
            _ if self.editor.is_some() && cx.controls.pad_in_use().is_some() => &[
                (KeyHint::Text("↑↓"), "line"),
                (KeyHint::ACCEPT, "change it"),
                (KeyHint::Text("←→"), "buttons"),
                (KeyHint::BACK, "close"),
            ],
            _ if self.editor.is_some() => &[(KeyHint::MORE, "buttons"), (KeyHint::BACK, "close")],
            (Some(_), _) if cx.controls.pad_in_use().is_some() => &[
                (KeyHint::Text("←↑↓→"), "move"),
                (KeyHint::ACCEPT, "choose"),
                (KeyHint::PadButtons(&[PadButton::L1, PadButton::R1]), "scroll"),
                (KeyHint::BACK, "back"),
            ],
            (Some(_), _) => &[(KeyHint::Text("←↑↓→"), "move"), (KeyHint::ACCEPT, "choose"), (KeyHint::BACK, "back")],
            (None, Status::Open) => Self::controls(cx),
            (None, Status::NeedsCode) => &[(KeyHint::ACCEPT, "give the code"), (KeyHint::BACK, "leave")],
            (None, Status::Ended | Status::Left) => &[(KeyHint::ACCEPT, "go in again"), (KeyHint::BACK, "leave")],
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.close_editor();
    }
}

impl Scene for Terminal {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        if let Some(editor) = &mut self.editor {
            let event = editor.press(press, cx.now);
            return self.handle_editor_event(event);
        }
        match (press.what, &mut self.picker) {
            (Pressed::Button(Button::Key(Key::PageUp) | Button::Pad(PadButton::L1)), _) => self.scrollback.page(1),
            (Pressed::Button(Button::Key(Key::PageDown) | Button::Pad(PadButton::R1)), _) => self.scrollback.page(-1),
            (Pressed::Wheel(notches), None) => self.scrollback.scroll_by(notches.saturating_mul(-3)),
            (Pressed::Letter(' '), Some(_)) => {}
            (what, picker @ Some(_))
                if matches!(what, Pressed::Letter(_)) || cx.controls.paste_source(press).is_some() =>
            {
                if let Some(picker) = picker.take() {
                    self.prompt.set(picker.prefix());
                }
                self.prompt.edit(press, cx);
            }
            (_, None) if self.prompt.edit(press, cx) => {}
            // A letter key may be bound to a menu's extra command, but here it is a letter.
            (Pressed::Button(Button::Key(key)), Some(_)) if press.nav == Some(Nav::More) && key != Key::Tab => {}
            (_, Some(picker)) => match picker.press(press, self.view.as_ref(), self.question.as_ref()) {
                PickerEvent::Nothing if press.nav.is_some() => cx.play(effects::MOVE),
                PickerEvent::Nothing => {}
                PickerEvent::Closed => self.picker = None,
                PickerEvent::Done(pick) => return self.apply_pick(pick, cx),
            },
            (Pressed::Button(Button::Key(key)), None) => return self.press_key(key, press, cx),
            (what, None) => match (press.nav, self.status) {
                (Some(Nav::Up), _) => self.scrollback.scroll_by(2),
                (Some(Nav::Down), _) => self.scrollback.scroll_by(-2),
                (Some(Nav::Back), _) => return self.leave(cx),
                (Some(Nav::Accept | Nav::More), Status::Open) => self.picker = Some(Picker::default()),
                (Some(Nav::Accept), Status::NeedsCode) => {
                    return Transition::push(Self::on_screen_keyboard(
                        Rc::clone(&self.on_screen_line),
                        "The cave's code",
                        String::new(),
                    ));
                }
                (Some(Nav::Accept), _) => self.reconnect(None),
                (None, Status::Open) if matches!(what, Pressed::Click(_)) => self.picker = Some(Picker::default()),
                _ => {}
            },
        }
        Transition::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        self.handle_reports(cx);
        match self.status {
            // The host's own leaving does not close the cave on friends.
            Status::Left if self.invitation.is_some() => {
                self.end(Status::Ended, "Friends can play on. You can go in again.")
            }
            Status::Left => return Transition::Pop,
            _ => {}
        }
        Transition::Stay
    }

    fn covered(&mut self, cx: &mut Context) {
        self.handle_reports(cx);
    }

    fn redraws_every_frame(&self) -> bool {
        true
    }

    fn music(&self) -> Option<Music> {
        Some(Music::of(Tune::Cave).ducked_if(self.editor.is_some()))
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let body = theme::page(canvas, cx, TITLE, self.hints(cx)).inset(-4, -4);
        if let Some(view) = &self.view {
            let bar = canvas.area().split_top(theme::HEADER - 6).0.inset(14, 0);
            let trial = if view.trial { "On trial  " } else { "" };
            let width = canvas.label(bar, view.score, theme::HEADING.right());
            canvas.label(bar.split_right(width + 10).0, format_args!("{trial}{}", view.name), theme::LABEL.right());
        }
        let caret_shows = cx.now.as_millis() % 1000 < 600;
        let body = match self.connection.waiting_for() {
            Some(time) => {
                let (notice, rest) = body.split_top(20);
                let words = format_args!(
                    "Waiting for the host, {} s. You keep your place and all that you carry.",
                    time.as_secs()
                );
                canvas.label(notice, words, theme::PROSE.coloured(theme::ORANGE).centred());
                rest
            }
            None => body,
        };
        if let Some(editor) = &mut self.editor {
            editor.draw(canvas, body, caret_shows);
            return;
        }
        let (main, side) = body.split_right((body.w / 4).max(160));
        sidebar::draw(canvas, side.split_left(6).1, self.view.as_ref());
        theme::panel(canvas, main);
        canvas.fill(main.inset(2, 2), theme::NIGHT);
        let (mut page, entry) = main.inset(9, 4).split_bottom(22);
        if let Some(picker) = &mut self.picker {
            let (above, area) = page.split_bottom(Picker::HEIGHT);
            page = above;
            picker.draw(canvas, area, self.view.as_ref(), self.question.as_ref());
            canvas.label(entry, format_args!("> {}", picker.prefix()), theme::PROSE.coloured(theme::GREEN));
        } else {
            self.prompt.draw(canvas, entry, self.question.as_ref());
        }
        canvas.fill(Rect { h: 1, ..entry }, theme::RAISED);
        self.scrollback.draw(canvas, page);
        if self.scrollback.has_more() && self.prompt.is_empty() {
            canvas.label(entry, "more ↓", theme::LABEL.coloured(theme::GOLD).right());
        }
    }
}
