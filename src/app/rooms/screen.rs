//! The scene of a room. It shows the lobby, the round or the connection's progress, as the room stands.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use super::connection::ConnectionScreen;
use super::cup::{CupScreen, is_between_legs};
use super::join::JoinAttempt;
use super::lobby::LobbyScreen;
use super::recent::{RecentRoom, RecentRooms};
use super::round::RoundScreen;
use super::session::{Session, SharedSession};
use super::sub_scene::RoomSubScene;
use crate::arcade::seats;
use crate::controls::{Nav, Press, Pressed};
use crate::gfx::Canvas;
use crate::net::{CloseReason, RoomStatus, Text};
use crate::sound::Music;
use crate::ui::{Context, Scene, TextEntry, TextField, Transition};

/// For this long after the screen has changed under the player's hands, a press to choose is taken to be meant for
/// the screen before, and is ignored.
const LATE_PRESS_TIME: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Connection,
    Lobby,
    Round,
    Cup,
}

/// All that decides what a press to choose would do.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Layout {
    part: Part,
    shows_results: bool,
    is_host: bool,
    is_playing: bool,
    has_join_request: bool,
    is_over: bool,
}

/// The scene that is open for as long as this window is in a room.
pub struct RoomScreen {
    session: SharedSession,
    connection: ConnectionScreen,
    lobby: LobbyScreen,
    round: RoundScreen,
    cup: CupScreen,
    /// The address that is to be remembered once this guest is in.
    unremembered: Option<Text>,
    /// The layout of the last frame, and when it took the place of another.
    layout: Option<Layout>,
    changed_at: Option<Duration>,
}

impl RoomScreen {
    /// `attempt` is `None` for a room that was opened here.
    pub fn new(session: Session, attempt: Option<JoinAttempt>) -> Self {
        Self {
            session: Rc::new(RefCell::new(session)),
            unremembered: attempt.as_ref().map(|attempt| Text::new(&attempt.address)),
            connection: ConnectionScreen::new(attempt),
            lobby: LobbyScreen::default(),
            round: RoundScreen::default(),
            cup: CupScreen::default(),
            layout: None,
            changed_at: None,
        }
    }

    fn part(&self) -> Part {
        match self.session.borrow().room().status() {
            RoomStatus::Joined | RoomStatus::Reconnecting if self.round.is_shown() => Part::Round,
            RoomStatus::Joined if self.cup.is_shown() => Part::Cup,
            RoomStatus::Joined | RoomStatus::Reconnecting => Part::Lobby,
            _ => Part::Connection,
        }
    }

    fn watch_layout(&mut self, cx: &Context) {
        let session = self.session.borrow();
        let room = session.room();
        let layout = Layout {
            part: self.part(),
            shows_results: self.round.shows_results(),
            is_host: room.is_host(),
            is_playing: room.lobby().is_playing(),
            has_join_request: room.join_requests().next().is_some(),
            is_over: matches!(room.status(), RoomStatus::Over(_)),
        };
        if self.layout.replace(layout).is_some_and(|before| before != layout) {
            self.changed_at = Some(cx.now);
        }
    }

    fn is_late(&self, press: &Press, cx: &Context) -> bool {
        let chooses = press.nav == Some(Nav::Accept) || matches!(press.what, Pressed::Click(_));
        chooses && !press.pauses() && self.changed_at.is_some_and(|changed_at| cx.now < changed_at + LATE_PRESS_TIME)
    }

    fn run_frame(&mut self, is_on_top: bool, cx: &mut Context) {
        let mut session = self.session.borrow_mut();
        if !session.is_seated() {
            seats::tidy(cx);
        }
        let steering = is_on_top && self.round.is_steering() && session.chat_log.draft.is_none();
        session.update(steering, cx);
        self.round.update(&mut session, cx);
        let results = if is_between_legs(session.room()) { self.round.take_results() } else { Vec::new() };
        if !self.round.is_shown() {
            self.cup.update(&session, results, cx);
        }
        let room = session.room();
        let others = room.lobby().members.iter().filter(|member| member.id != room.me());
        cx.room_colours.extend(others.flat_map(|member| &member.players).map(|player| player.colour));
        if let Some(address) = self.unremembered.take_if(|_| room.status() == RoomStatus::Joined) {
            let host = Text::new(&room.lobby().name_of(room.lobby().state.host));
            let remembered = RecentRooms::remember(&*cx.disk, RecentRoom { address, host });
            cx.report(remembered);
        }
    }
}

impl Scene for RoomScreen {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        let part = self.part();
        if !matches!(part, Part::Connection) && self.session.borrow().chat_log.draft.is_some() {
            let mut session = self.session.borrow_mut();
            if let Some(message) = session.chat_log.type_in(press, cx) {
                session.act(|room, now| room.say(now, &message));
            }
            return Transition::Stay;
        }
        self.watch_layout(cx);
        if self.is_late(press, cx) {
            return Transition::Stay;
        }
        let next = match part {
            Part::Connection => return self.connection.press(press, &self.session, cx),
            Part::Lobby => self.lobby.press(press, &self.session, &mut self.round, &mut self.cup, cx),
            Part::Cup => self.cup.press(press, &self.session, cx),
            Part::Round => self.round.press(press, &self.session, cx),
        };
        RoomSubScene::around(next, &self.session, cx.depth)
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        self.run_frame(true, cx);
        self.watch_layout(cx);
        if self.session.borrow().room().status() == RoomStatus::Over(CloseReason::Left)
            || self.connection.is_moot(&self.session)
        {
            return Transition::Pop;
        }
        Transition::Stay
    }

    fn covered(&mut self, cx: &mut Context) {
        // The gamemaster has turned to something else.
        self.session.borrow_mut().as_gamemaster(|gamemaster| gamemaster.hold_match());
        self.run_frame(false, cx);
    }

    fn redraws_every_frame(&self) -> bool {
        self.part() == Part::Round || self.part() == Part::Cup && self.cup.is_moving()
    }

    fn music(&self) -> Option<Music> {
        match self.part() {
            Part::Round => self.round.music(&self.session.borrow()),
            Part::Cup => self.cup.music(),
            Part::Connection | Part::Lobby => None,
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        match self.part() {
            Part::Connection => self.connection.draw(canvas, &self.session, cx),
            Part::Lobby => self.lobby.draw(canvas, &self.session, cx),
            Part::Cup => self.cup.draw(canvas, &self.session, cx),
            Part::Round => self.round.draw(canvas, &self.session, cx),
        }
    }
}

/// Begins a message: in the log on the keyboard, or on a screen of letters for a pad.
pub fn chat(session: &SharedSession, cx: &Context) -> Transition {
    if cx.controls.pad_in_use().is_none() {
        session.borrow_mut().chat_log.draft = Some(TextField::new(Text::MAX_LETTERS));
        return Transition::Stay;
    }
    let session = Rc::clone(session);
    Transition::push(TextEntry::new("Say", "", Text::MAX_LETTERS, move |message, _| {
        session.borrow_mut().act(|room, now| room.say(now, message));
        Transition::Pop
    }))
}
