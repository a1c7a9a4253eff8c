//! Calling an address, until it is known whether a room or a cave answers.

use std::net::SocketAddr;
use std::time::Instant;

use anyhow::Result;

use super::call;
use super::doorstep::{calling, draw_notice, sentence};
use super::screen::RoomScreen;
use super::session::{Session, party};
use crate::arcade::seats;
use crate::controls::{Nav, Press};
use crate::games::cave::screens::Terminal;
use crate::gfx::Canvas;
use crate::net::transport::ConnectError;
use crate::net::{Code, DEFAULT_PORT, Ending, Sort, Status};
use crate::platform::network::RoomSocket;
use crate::platform::network::addresses::LookUp;
use crate::ui::{Context, Menu, Row, Scene, TextEntry, Transition};

/// A wish to join a room.
#[derive(Clone)]
pub struct Visit {
    /// As it was typed.
    pub address: String,
    pub code: Option<Code>,
    pub watching: bool,
}

impl Visit {
    pub(super) fn to(address: String) -> Self {
        Self { address, code: None, watching: false }
    }

    pub fn begin(self) -> impl Scene {
        Finding { look_up: LookUp::start(&self.address, DEFAULT_PORT), call: None, visit: self, menu: Menu::default() }
    }

    pub fn ask_code(self) -> TextEntry {
        TextEntry::new("The room's code", "", Code::MAX_LETTERS, move |typed, cx| {
            let code = cx.report(typed.parse().map_err(sentence));
            code.map_or(Transition::Stay, |code| Transition::replace(Self { code: Some(code), ..self.clone() }.begin()))
        })
    }
}

/// Shown until the host's name is found and it is known whether a room or a cave answers, and if that fails.
struct Finding {
    visit: Visit,
    look_up: Result<LookUp>,
    /// With the addresses that were found.
    call: Option<(RoomSocket, Vec<SocketAddr>)>,
    menu: Menu,
}

impl Finding {
    fn rows() -> Vec<Row<()>> {
        vec![Row::new((), "Back")]
    }

    fn await_answer(&mut self, cx: &mut Context) -> Transition {
        let answered = self.call.take_if(|(station, _)| {
            station.receive(Instant::now());
            station.flush(Instant::now());
            station.room.status() != Status::Calling
        });
        let Some((station, addresses)) = answered else { return Transition::Stay };
        if station.room.status() == Status::Over(Ending::Failed(ConnectError::OtherProtocol)) {
            return cx
                .report(Terminal::visiting(addresses, self.visit.code.clone()))
                .map_or(Transition::Pop, Transition::replace);
        }
        Transition::replace(RoomScreen::new(Session::share(station, self.visit.watching, cx), Some(self.visit.clone())))
    }
}

impl Scene for Finding {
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
        let Visit { code, watching, .. } = self.visit.clone();
        let party = party(watching, cx);
        match found.and_then(|found| Ok((call(&*cx.disk, found.clone(), code, party, Sort::People)?, found))) {
            Ok(call) => self.call = Some(call),
            Err(cause) => self.look_up = Err(cause),
        }
        Transition::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let words =
            self.look_up.as_ref().map_or_else(|cause| sentence(format!("{cause:#}")), |_| calling(Some(&self.visit)));
        draw_notice(canvas, ("Joining", &words), 0, (&mut self.menu, &Self::rows()), cx);
    }
}
