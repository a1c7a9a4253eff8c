//! Calling an address, until it is known whether a room or a game's own service answers.

use std::net::SocketAddr;
use std::time::Instant;

use anyhow::Result;

use super::connection::{calling, draw_notice, sentence};
use super::screen::RoomScreen;
use super::session::{Session, party};
use super::{RoomSocket, connect};
use crate::arcade::seats;
use crate::controls::{Nav, Press};
use crate::gfx::Canvas;
use crate::net::transport::ConnectError;
use crate::net::{CloseReason, Code, DEFAULT_PORT, MemberKind, RoomStatus};
use crate::platform::network::addresses::LookUp;
use crate::ui::{Context, Menu, Row, Scene, TextEntry, Transition};

/// A request to join a room.
#[derive(Clone)]
pub struct JoinAttempt {
    /// As it was typed.
    pub address: String,
    pub code: Option<Code>,
    pub watching: bool,
}

impl JoinAttempt {
    pub(super) fn to(address: String) -> Self {
        Self { address, code: None, watching: false }
    }

    pub fn begin(self) -> impl Scene {
        Connecting {
            look_up: LookUp::start(&self.address, DEFAULT_PORT),
            call: None,
            attempt: self,
            menu: Menu::default(),
        }
    }

    pub fn ask_code(self) -> TextEntry {
        TextEntry::new("The room's code", "", Code::MAX_LETTERS, move |typed, cx| {
            let code = cx.report(typed.parse().map_err(sentence));
            code.map_or(Transition::Stay, |code| Transition::replace(Self { code: Some(code), ..self.clone() }.begin()))
        })
    }
}

/// Shown until the host's name is found and it is known whether a room or a game's own service answers, and if that fails.
struct Connecting {
    attempt: JoinAttempt,
    look_up: Result<LookUp>,
    /// With the addresses that were found.
    call: Option<(RoomSocket, Vec<SocketAddr>)>,
    menu: Menu,
}

impl Connecting {
    fn rows() -> Vec<Row<()>> {
        vec![Row::new((), "Back")]
    }

    fn await_answer(&mut self, cx: &mut Context) -> Transition {
        let answered = self.call.take_if(|(socket, _)| {
            socket.receive(Instant::now());
            socket.flush(Instant::now());
            socket.room.status() != RoomStatus::Connecting
        });
        let Some((socket, addresses)) = answered else { return Transition::Stay };
        if socket.room.status() == RoomStatus::Over(CloseReason::Failed(ConnectError::OtherProtocol))
            && let Some(service) = crate::games::ALL.iter().find_map(|game| game.hooks.peer_service.as_ref())
        {
            return cx
                .report((service.join)(addresses, self.attempt.code.clone()))
                .map_or(Transition::Pop, Transition::Replace);
        }
        Transition::replace(RoomScreen::new(
            Session::new(socket, self.attempt.watching, cx),
            Some(self.attempt.clone()),
        ))
    }
}

impl Scene for Connecting {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        let leaves = press.nav == Some(Nav::Back) || self.menu.press(press, Self::rows(), cx).is_some();
        if leaves && !press.repeat { Transition::Pop } else { Transition::Stay }
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        if self.call.is_some() {
            return self.await_answer(cx);
        }
        let Some(found) = self.look_up.as_ref().ok().and_then(LookUp::poll) else {
            return Transition::Stay;
        };
        seats::tidy(cx);
        let JoinAttempt { code, watching, .. } = self.attempt.clone();
        let party = party(watching, cx);
        match found.and_then(|found| Ok((connect(&*cx.disk, found.clone(), code, party, MemberKind::People)?, found))) {
            Ok(call) => self.call = Some(call),
            Err(cause) => self.look_up = Err(cause),
        }
        Transition::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let words =
            self.look_up.as_ref().map_or_else(|cause| sentence(format!("{cause:#}")), |_| calling(Some(&self.attempt)));
        draw_notice(canvas, ("Joining", &words), 0, (&mut self.menu, &Self::rows()), cx);
    }
}
