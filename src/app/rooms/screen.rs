//! The scene of a room. It shows the lobby, the round or the doorstep, as the room stands.

use std::rc::Rc;

use super::aside::Aside;
use super::doorstep::Doorstep;
use super::lobby::LobbyScreen;
use super::memory::{Memory, Recent};
use super::round::RoundScreen;
use super::session::Shared;
use super::setter::Setter;
use super::visit::Visit;
use crate::arcade::seats;
use crate::controls::Press;
use crate::gfx::Canvas;
use crate::net::{Ending, Status, Text};
use crate::ui::{Context, Scene, TextEntry, Transition};

enum Part {
    Doorstep,
    Lobby,
    Round,
}

pub struct RoomScreen {
    session: Shared,
    doorstep: Doorstep,
    lobby: LobbyScreen,
    round: RoundScreen,
    /// The address that is to be remembered once this guest is in.
    unremembered: Option<Text>,
}

impl RoomScreen {
    /// `visit` is `None` for a room that was opened here.
    pub fn new(session: Shared, visit: Option<Visit>) -> Self {
        Self {
            session,
            unremembered: visit.as_ref().map(|visit| Text::new(&visit.address)),
            doorstep: Doorstep::new(visit),
            lobby: LobbyScreen::default(),
            round: RoundScreen::default(),
        }
    }

    fn part(&self) -> Part {
        match self.session.borrow().room().status() {
            Status::In | Status::Searching if self.round.is_shown() => Part::Round,
            Status::In | Status::Searching => Part::Lobby,
            _ => Part::Doorstep,
        }
    }

    fn turn(&mut self, is_on_top: bool, cx: &mut Context) {
        let mut session = self.session.borrow_mut();
        if !session.is_seated() {
            seats::tidy(cx);
        }
        let steering = is_on_top && self.round.is_steering() && session.journal.draft.is_none();
        session.turn(steering, cx);
        self.round.update(&mut session, cx);
        let room = session.room();
        if let Some(address) = self.unremembered.take_if(|_| room.status() == Status::In) {
            let host = Text::new(&room.lobby().name_of(room.lobby().head.host));
            let remembered = Memory::remember(&*cx.disk, Recent { address, host });
            cx.report(remembered);
        }
    }
}

impl Scene for RoomScreen {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        let part = self.part();
        if !matches!(part, Part::Doorstep) && self.session.borrow().journal.draft.is_some() {
            let mut session = self.session.borrow_mut();
            if let Some(message) = session.journal.type_in(press) {
                session.act(|room, now| room.say(now, &message));
            }
            return Transition::Stay;
        }
        let next = match part {
            Part::Doorstep => return self.doorstep.press(press, &self.session, cx),
            Part::Lobby => self.lobby.press(press, &self.session, &mut self.round, cx),
            Part::Round => self.round.press(press, &self.session, cx),
        };
        Aside::around(next, &self.session, cx.depth)
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        self.turn(true, cx);
        if self.session.borrow().room().status() == Status::Over(Ending::Left) || self.doorstep.is_moot(&self.session) {
            return Transition::Pop;
        }
        Transition::Stay
    }

    fn covered(&mut self, cx: &mut Context) {
        self.session.borrow_mut().setter.iter_mut().for_each(Setter::hold);
        self.turn(false, cx);
    }

    fn redraws_every_frame(&self) -> bool {
        matches!(self.part(), Part::Round)
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        match self.part() {
            Part::Doorstep => self.doorstep.draw(canvas, &self.session, cx),
            Part::Lobby => self.lobby.draw(canvas, &self.session, cx),
            Part::Round => self.round.draw(canvas, &self.session, cx),
        }
    }
}

/// Begins a message: in the log on the keyboard, or on a screen of letters for a pad.
pub fn chat(session: &Shared, cx: &Context) -> Transition {
    if cx.controls.pad_in_use().is_none() {
        session.borrow_mut().journal.draft = Some(String::new());
        return Transition::Stay;
    }
    let session = Rc::clone(session);
    Transition::push(TextEntry::new("Say", "", Text::MAX_LETTERS, move |message, _| {
        session.borrow_mut().act(|room, now| room.say(now, message));
        Transition::Pop
    }))
}
