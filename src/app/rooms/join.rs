//! The way into a room by an address or an invite, until it is known whether a room or a game's own service answers.

use std::net::SocketAddr;
use std::time::Instant;

use anyhow::{Context as _, Result};

use super::connection::{calling, draw_notice, sentence};
use super::screen::RoomScreen;
use super::session::{Session, party};
use super::{Room, RoomSocket, connect};
use crate::arcade::seats;
use crate::controls::{Nav, Press};
use crate::gfx::Canvas;
use crate::net::rendezvous::{Invite, Progress};
use crate::net::transport::ConnectError;
use crate::net::{CloseReason, Code, DEFAULT_PORT, MemberKind, RoomStatus};
use crate::platform::network::addresses::LookUp;
use crate::platform::network::{Call, InternetConfig, InviteSearch};
use crate::ui::{Context, Menu, Row, Scene, TextEntry, Transition};

/// A request to join a room.
#[derive(Clone)]
pub struct JoinAttempt {
    /// An address or an invite, as it was typed.
    pub address: String,
    pub code: Option<Code>,
    pub watching: bool,
}

impl JoinAttempt {
    pub(super) fn to(address: String) -> Self {
        Self { address, code: None, watching: false }
    }

    pub fn is_by_invite(&self) -> bool {
        Invite::is_meant_by(&self.address)
    }

    pub fn begin(self) -> impl Scene {
        Connecting { words: calling(Some(&self)), attempt: self, stage: Stage::New, menu: Menu::default() }
    }

    pub fn ask_code(self) -> TextEntry {
        TextEntry::new("The room's code", "", Code::MAX_LETTERS, move |typed, cx| {
            let code = cx.report(typed.parse().map_err(sentence));
            code.map_or(Transition::Stay, |code| Transition::replace(Self { code: Some(code), ..self.clone() }.begin()))
        })
    }
}

/// How far an attempt has come.
enum Stage {
    New,
    LookingUp(LookUp),
    Searching(Box<InviteSearch>),
    /// With the addresses that are called.
    Calling(Box<RoomSocket>, Vec<SocketAddr>),
    Failed,
}

/// The screen that is shown until the host answers, and if it cannot be reached.
struct Connecting {
    attempt: JoinAttempt,
    stage: Stage,
    /// What the player is told of the stage.
    words: String,
    menu: Menu,
}

impl Connecting {
    /// Each row with whether it tries again.
    fn rows(&self) -> Vec<Row<bool>> {
        match self.stage {
            Stage::Failed => vec![Row::new(true, "Try again"), Row::new(false, "Back")],
            _ => vec![Row::new(false, "Back")],
        }
    }

    /// Does one frame's work. On an error the stage is left as failed.
    fn advance(&mut self, cx: &mut Context) -> Result<Transition> {
        let now = Instant::now();
        self.stage = match std::mem::replace(&mut self.stage, Stage::Failed) {
            Stage::New if self.attempt.is_by_invite() => {
                let search = InviteSearch::begin(self.attempt.address.parse()?, &InternetConfig::of(&cx.prefs)?)?;
                Stage::Searching(Box::new(search))
            }
            Stage::New => Stage::LookingUp(LookUp::start(&self.attempt.address, DEFAULT_PORT)?),
            Stage::LookingUp(look_up) => match look_up.poll() {
                Some(found) => self.call(Call::direct(found?, self.attempt.code.clone())?, cx),
                None => Stage::LookingUp(look_up),
            },
            Stage::Searching(mut search) => {
                let progress = search.poll(now);
                self.words = progress.to_string();
                match progress {
                    Progress::Found(route) if &*route.protocol == Room::PROTOCOL_NAME => {
                        self.call(search.into_call(&route), cx)
                    }
                    Progress::Found(route) => return join_service(search.into_call(&route)),
                    Progress::Failed(failure) => return Err(failure.into()),
                    _ => Stage::Searching(search),
                }
            }
            Stage::Calling(mut socket, addresses) => {
                socket.receive(now);
                socket.flush(now);
                match socket.room.status() {
                    RoomStatus::Connecting => Stage::Calling(socket, addresses),
                    RoomStatus::Over(CloseReason::Failed(ConnectError::OtherProtocol)) => {
                        return join_service(Call::direct(addresses, self.attempt.code.clone())?);
                    }
                    _ => {
                        let session = Session::new(*socket, self.attempt.watching, cx);
                        return Ok(Transition::replace(RoomScreen::new(session, Some(self.attempt.clone()))));
                    }
                }
            }
            Stage::Failed => Stage::Failed,
        };
        Ok(Transition::Stay)
    }

    fn call(&self, call: Call, cx: &mut Context) -> Stage {
        seats::tidy(cx);
        let addresses = call.addresses.clone();
        let internet = cx.report(InternetConfig::of(&cx.prefs)).unwrap_or_default();
        let socket = connect(&*cx.disk, call, party(self.attempt.watching, cx), MemberKind::People, internet);
        Stage::Calling(Box::new(socket), addresses)
    }
}

/// Goes on to the game that has a peer protocol of its own.
fn join_service(call: Call) -> Result<Transition> {
    let service = crate::games::ALL.iter().find_map(|game| game.hooks.peer_service.as_ref());
    Ok(Transition::Replace((service.context(ConnectError::OtherProtocol)?.join)(call)))
}

impl Scene for Connecting {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        let rows = self.rows();
        let chosen = if press.nav == Some(Nav::Back) { Some((false, 0)) } else { self.menu.press(press, rows, cx) };
        match chosen.filter(|_| !press.repeat) {
            Some((true, _)) => Transition::replace(self.attempt.clone().begin()),
            Some((false, _)) => Transition::Pop,
            None => Transition::Stay,
        }
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        self.advance(cx).unwrap_or_else(|cause| {
            self.words = sentence(format!("{cause:#}"));
            Transition::Stay
        })
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let rows = self.rows();
        draw_notice(canvas, ("Joining", &self.words), 0, (&mut self.menu, &rows), cx);
    }
}
