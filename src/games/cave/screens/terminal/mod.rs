//! The cave in the game window. It is an ordinary client of a monitor, here or at a friend's.

mod sidebar;

mod picker;
mod prompt;
mod scrollback;

use std::cell::RefCell;
use std::net::SocketAddr;
use std::rc::Rc;

use anyhow::Result;

use super::menu::HOW_TO_PLAY;

use crate::controls::{Button, Key, Nav, PadButton, Press, Pressed};
use crate::games::cave::TITLE;
use crate::games::cave::server::connection::{self, Connection};
use crate::games::cave::server::{CaveServer, HostOptions, Invitation};
use crate::games::cave::wire::{Report, Request, Tone, View};
use crate::gfx::{Canvas, Rect};
use crate::net::Code;
use crate::sim::Name;
use crate::sound::effects;
use crate::ui::{Context, Hint, KeyHint, Page, Row, RowAction, Scene, TextEntry, Transition, theme};

use picker::{Pick, Picked, Picker};
use prompt::Prompt;
use scrollback::Scrollback;

const MAX_SPELLED_LETTERS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Standing {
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
    standing: Standing,
    view: Option<View>,
    scroll: Scrollback,
    prompt: Prompt,
    picker: Option<Picker>,
    /// A line that the on-screen keyboard has finished.
    spelled: Rc<RefCell<Option<String>>>,
}

impl Terminal {
    pub(super) fn new(connection: Box<dyn Connection>) -> Self {
        Self {
            connection,
            invitation: None,
            standing: Standing::Open,
            view: None,
            scroll: Scrollback::default(),
            prompt: Prompt::default(),
            picker: None,
            spelled: Rc::default(),
        }
    }

    /// Runs the data folder's cave in this window. With `hosting`, friends can join it.
    pub fn at_home(hosting: Option<HostOptions>, cx: &Context) -> Result<Self> {
        let name = &cx.prefs.players[0].name;
        let mut server = CaveServer::open(&*cx.disk, super::monitor_config(cx))?;
        let invitation = hosting.map(|options| server.host(options, name)).transpose()?;
        let mut terminal = Self::new(connection::in_process(server, name));
        if let Some(invitation) = &invitation {
            terminal.scroll.add(Tone::Exits, &invitation.text());
        }
        terminal.invitation = invitation;
        Ok(terminal)
    }

    /// Joins a friend's cave.
    pub fn visiting(addresses: Vec<SocketAddr>, code: Option<Code>) -> Result<Self> {
        Ok(Self::new(connection::to_peer(addresses, code)?))
    }

    fn enter(&mut self, line: String, cx: &mut Context) {
        match self.standing {
            Standing::Open if line.is_empty() => self.scroll.page(-1),
            Standing::Open => {
                self.scroll.add(Tone::Echo, &format!("> {}", prompt::masked(&line)));
                self.connection.send(Request::Line(line));
            }
            Standing::NeedsCode => cx.report(line.parse()).into_iter().for_each(|code| self.open_again(Some(code))),
            Standing::Ended | Standing::Left => self.open_again(None),
        }
    }

    fn open_again(&mut self, code: Option<Code>) {
        self.standing = Standing::Open;
        self.connection.reconnect(code);
    }

    fn listen(&mut self, cx: &mut Context) {
        if let Some(line) = self.spelled.take() {
            self.enter(line, cx);
        }
        for report in self.connection.poll_reports() {
            match report {
                Report::Text(tone, words) => {
                    match tone {
                        Tone::Gain => cx.play(effects::FANFARE),
                        Tone::Loss => cx.play(effects::REFUSE),
                        Tone::Title => cx.play_at(effects::MOVE, 0.0, 0.5),
                        Tone::Speech => cx.play(effects::MOVE),
                        _ => {}
                    }
                    self.scroll.add(tone, &words);
                }
                Report::View(view) => {
                    self.view = Some(*view);
                    self.scroll.end_reply();
                }
                Report::Verdict { good: true, text } => self.scroll.add(Tone::Gain, &text),
                Report::Verdict { text, .. } | Report::Source(text) => self.scroll.add(Tone::Table, &text),
                Report::NeedsCode => self.end(Standing::NeedsCode, "This cave has a code. Ask its host, and enter it."),
                Report::Ended(true) => self.standing = Standing::Left,
                Report::Ended(false) => self.end(Standing::Ended, "You can go in again."),
            }
        }
    }

    fn end(&mut self, standing: Standing, advice: &str) {
        (self.standing, self.view, self.picker) = (standing, None, None);
        self.scroll.add(Tone::Exits, advice);
    }

    /// The on-screen keyboard. What is spelled follows `start` in the line.
    fn spell(spelled: Rc<RefCell<Option<String>>>, title: &str, start: String) -> TextEntry {
        TextEntry::new(title, "", MAX_SPELLED_LETTERS, move |typed, _| {
            spelled.replace(Some(format!("{start}{typed}")));
            Transition::Pop
        })
    }

    fn follow(&mut self, pick: Pick, cx: &mut Context) -> Transition {
        let spelled = Rc::clone(&self.spelled);
        match pick {
            Pick::Command(line) | Pick::Verb(line) => self.enter(line, cx),
            Pick::Spell(start) => return Transition::push(Self::spell(spelled, "Spell it out", start.into())),
            Pick::Lesson => return Transition::push(HOW_TO_PLAY),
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
                            Self::spell(Rc::clone(&spelled), "Your password", format!("{verb} {name} ")).secret(),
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
                let line = self.prompt.take();
                self.enter(line, cx);
            }
            Key::Tab if self.prompt.is_empty() => self.picker = (self.standing == Standing::Open).then(Picker::default),
            Key::Tab => self.prompt.complete(self.view.as_ref().unwrap_or(&View::default())),
            Key::F1 if !press.repeat => return Transition::push(HOW_TO_PLAY),
            Key::Escape if press.repeat => {}
            Key::Escape if self.prompt.is_empty() => return self.leave(cx),
            Key::Escape => self.prompt.set(""),
            Key::Backspace | Key::Delete => self.prompt.erase(key == Key::Backspace),
            Key::Up => self.prompt.recall(1),
            Key::Down => self.prompt.recall(-1),
            Key::Left => self.prompt.shift(-1),
            Key::Right => self.prompt.shift(1),
            Key::Home => self.prompt.shift(i32::MIN),
            Key::End => self.prompt.shift(i32::MAX),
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
        match (&self.picker, self.standing) {
            (Some(_), _) if cx.controls.pad_in_use().is_some() => &[
                (KeyHint::Text("←↑↓→"), "move"),
                (KeyHint::ACCEPT, "choose"),
                (KeyHint::Text("L1 R1"), "scroll"),
                (KeyHint::BACK, "back"),
            ],
            (Some(_), _) => &[(KeyHint::Text("←↑↓→"), "move"), (KeyHint::ACCEPT, "choose"), (KeyHint::BACK, "back")],
            (None, Standing::Open) => Self::controls(cx),
            (None, Standing::NeedsCode) => &[(KeyHint::ACCEPT, "give the code"), (KeyHint::BACK, "leave")],
            (None, Standing::Ended | Standing::Left) => &[(KeyHint::ACCEPT, "go in again"), (KeyHint::BACK, "leave")],
        }
    }
}

impl Scene for Terminal {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        match (press.what, &mut self.picker) {
            (Pressed::Button(Button::Key(Key::PageUp) | Button::Pad(PadButton::L1)), _) => self.scroll.page(1),
            (Pressed::Button(Button::Key(Key::PageDown) | Button::Pad(PadButton::R1)), _) => self.scroll.page(-1),
            (Pressed::Wheel(notches), None) => self.scroll.roll(notches.saturating_mul(-3)),
            (Pressed::Letter(' '), Some(_)) => {}
            (Pressed::Letter(letter), picker) => {
                picker.take().into_iter().for_each(|picker| self.prompt.set(picker.begun()));
                self.prompt.add(letter);
            }
            // A letter key may be bound to a menu's extra command, but here it is a letter.
            (Pressed::Button(Button::Key(key)), Some(_)) if press.nav == Some(Nav::More) && key != Key::Tab => {}
            (_, Some(picker)) => match picker.press(press, self.view.as_ref()) {
                Picked::Nothing => press.nav.into_iter().for_each(|_| cx.play(effects::MOVE)),
                Picked::Closed => self.picker = None,
                Picked::Done(pick) => return self.follow(pick, cx),
            },
            (Pressed::Button(Button::Key(key)), None) => return self.press_key(key, press, cx),
            (what, None) => match (press.nav, self.standing) {
                (Some(Nav::Up), _) => self.scroll.roll(2),
                (Some(Nav::Down), _) => self.scroll.roll(-2),
                (Some(Nav::Back), _) => return self.leave(cx),
                (Some(Nav::Accept | Nav::More), Standing::Open) => self.picker = Some(Picker::default()),
                (Some(Nav::Accept), Standing::NeedsCode) => {
                    return Transition::push(Self::spell(Rc::clone(&self.spelled), "The cave's code", String::new()));
                }
                (Some(Nav::Accept), _) => self.open_again(None),
                (None, Standing::Open) if matches!(what, Pressed::Click(_)) => self.picker = Some(Picker::default()),
                _ => {}
            },
        }
        Transition::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        self.listen(cx);
        match self.standing {
            // The host's own leaving does not close the cave on friends.
            Standing::Left if self.invitation.is_some() => {
                self.end(Standing::Ended, "Friends can play on. You can go in again.")
            }
            Standing::Left => return Transition::Pop,
            _ => {}
        }
        Transition::Stay
    }

    fn covered(&mut self, cx: &mut Context) {
        self.listen(cx);
    }

    fn redraws_every_frame(&self) -> bool {
        true
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let body = theme::page(canvas, cx, TITLE, self.hints(cx)).inset(-4, -4);
        if let Some(view) = &self.view {
            let (bar, trial) =
                (canvas.area().split_top(theme::HEADER - 6).0.inset(14, 0), if view.trial { "On trial  " } else { "" });
            let width = canvas.label(bar, view.score, theme::HEADING.right());
            canvas.label(bar.split_right(width + 10).0, format_args!("{trial}{}", view.name), theme::LABEL.right());
        }
        let (main, side) = body.split_right((body.w / 4).max(160));
        sidebar::draw(canvas, side.split_left(6).1, self.view.as_ref());
        theme::panel(canvas, main);
        canvas.fill(main.inset(2, 2), theme::NIGHT);
        let (mut page, entry) = main.inset(9, 4).split_bottom(22);
        if let Some(picker) = &mut self.picker {
            let area;
            (page, area) = page.split_bottom(Picker::HEIGHT);
            picker.draw(canvas, area, self.view.as_ref());
            canvas.label(entry, format_args!("> {}", picker.begun()), theme::PROSE.coloured(theme::GREEN));
        } else {
            self.prompt.draw(canvas, entry, cx.now.as_millis() % 1000 < 600);
        }
        canvas.fill(Rect { h: 1, ..entry }, theme::RAISED);
        self.scroll.draw(canvas, page);
        if self.scroll.has_more() && self.prompt.is_empty() {
            canvas.label(entry, "more ↓", theme::LABEL.coloured(theme::GOLD).right());
        }
    }
}
