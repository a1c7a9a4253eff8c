//! What is shown outside a room: calling, waiting for the gamemaster, and why a stay has ended.

use super::join::JoinAttempt;
use super::roster;
use super::session::SharedSession;
use crate::controls::{Nav, Press};
use crate::gfx::{Canvas, Rect};
use crate::net::transport::ConnectError;
use crate::net::{CloseReason, RoomStatus};
use crate::ui::{Context, KeyHint, Menu, Row, Transition, theme};

#[derive(Clone, Copy)]
enum Choice {
    Again,
    EnterCode,
    DropCode,
    Back,
}

/// The part of the room's screen that is shown while this PC is not in the room.
pub struct ConnectionScreen {
    attempt: Option<JoinAttempt>,
    menu: Menu,
}

impl ConnectionScreen {
    pub fn new(attempt: Option<JoinAttempt>) -> Self {
        Self { attempt, menu: Menu::default() }
    }

    /// The gamemaster closed the room here, and needs no telling.
    pub fn is_moot(&self, session: &SharedSession) -> bool {
        let session = session.borrow();
        session.room().status() == RoomStatus::Over(CloseReason::Closed)
            && session.room().lobby().state.host == session.room().me()
            && session.me().is_some()
    }

    fn rows(&self, status: &RoomStatus) -> Vec<Row<Choice>> {
        let onwards = match status {
            RoomStatus::Waiting { .. } => Some((Choice::EnterCode, "I know the code")),
            RoomStatus::Over(CloseReason::NeedsCode | CloseReason::Failed(ConnectError::WrongCode)) => {
                Some((Choice::EnterCode, "Enter the code"))
            }
            RoomStatus::Over(CloseReason::Failed(ConnectError::HasNoCode)) => {
                Some((Choice::DropCode, "Join without a code"))
            }
            RoomStatus::Over(CloseReason::Closed | CloseReason::Removed | CloseReason::Refused) => None,
            RoomStatus::Over(_) => Some((Choice::Again, "Try again")),
            _ => None,
        };
        let back = (Choice::Back, if matches!(status, RoomStatus::Over(_)) { "Back" } else { "Cancel" });
        let choices = onwards.filter(|_| self.attempt.is_some()).into_iter().chain([back]);
        choices.map(|(choice, label)| Row::new(choice, label)).collect()
    }

    pub fn press(&mut self, press: &Press, session: &SharedSession, cx: &mut Context) -> Transition {
        let rows = self.rows(&session.borrow().room().status());
        let choice =
            if press.nav == Some(Nav::Back) { Some((Choice::Back, 0)) } else { self.menu.press(press, rows, cx) };
        match (choice.filter(|_| !press.repeat), self.attempt.clone()) {
            (Some((Choice::Again, _)), Some(attempt)) => Transition::replace(attempt.begin()),
            (Some((Choice::DropCode, _)), Some(attempt)) => {
                Transition::replace(JoinAttempt { code: None, ..attempt }.begin())
            }
            (Some((Choice::EnterCode, _)), Some(attempt)) => Transition::replace(attempt.ask_code()),
            (Some(_), _) => Transition::Pop,
            (None, _) => Transition::Stay,
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, session: &SharedSession, cx: &Context) {
        let session = session.borrow();
        let (status, lobby) = (session.room().status(), session.room().lobby());
        let (title, words) = match &status {
            RoomStatus::Waiting { .. } => (
                "At the door",
                "Waiting for the gamemaster to let you in. They see this check number too; if theirs differs, \
                 somebody is in between. It is not the room's code, which is made of words."
                    .to_owned(),
            ),
            RoomStatus::Over(reason) if lobby.members.is_empty() => ("Not let in", sentence(reason)),
            RoomStatus::Over(reason) => ("The room is over", sentence(reason)),
            _ => ("Joining", calling(self.attempt.as_ref())),
        };
        let standings = if lobby.state.director.rounds_scored() > 0 { lobby.standings() } else { Vec::new() };
        let check_number = if let RoomStatus::Waiting { check_number } = &status { Some(check_number) } else { None };
        let extra = if check_number.is_some() { 36 } else { standings.len().min(10) as i32 * 16 };
        let rows = self.rows(&status);
        let middle = draw_notice(canvas, (title, &words), extra, (&mut self.menu, &rows), cx);
        roster::draw_standings(canvas, middle, &standings);
        if let Some(check_number) = check_number {
            canvas.label(middle, check_number, theme::HEADING.centred());
        }
    }
}

pub fn calling(attempt: Option<&JoinAttempt>) -> String {
    format!(
        "Calling {}…",
        attempt.filter(|attempt| !attempt.is_by_invite()).map_or("the host", |attempt| &attempt.address)
    )
}

/// An error's words as a sentence.
pub fn sentence(words: impl ToString) -> String {
    let words = words.to_string();
    let mut letters = words.chars();
    let stop = (!words.ends_with('?')).then_some('.');
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(stop).collect()
}

/// A page with a few words and a menu. Gives the `extra` height that is left free between them.
pub fn draw_notice<T>(
    canvas: &mut Canvas,
    (title, words): (&str, &str),
    extra: i32,
    (menu, rows): (&mut Menu, &[Row<T>]),
    cx: &Context,
) -> Rect {
    const WIDTH: i32 = 520;
    let body = theme::page(canvas, cx, title, &[(KeyHint::ACCEPT, "choose"), (KeyHint::BACK, "back")]);
    let prose = theme::PROSE.coloured(theme::INK).centred();
    let (told, listed) =
        (prose.wrap(words, WIDTH - 28).count() as i32 * prose.line_pitch(), rows.len() as i32 * Menu::ROW);
    let panel = body.centred(WIDTH, (told + extra + listed + 40).min(body.h));
    theme::panel(canvas, panel);
    let (top, rest) = panel.inset(14, 12).split_top(told);
    canvas.paragraph(top, words, prose);
    let (middle, list) = rest.split_bottom(listed);
    menu.draw(canvas, list.centred(260, list.h), rows);
    middle.inset(0, 8)
}
