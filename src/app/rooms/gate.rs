//! The way into a room: opening one, or joining one on the LAN, a recent one or any by its address.

use std::time::Instant;

use super::doorstep::sentence;
use super::memory::{Memory, Recent};
use super::{Hosting, Visit};
use crate::app::games::GameId;
use crate::arcade::{players_page, seats};
use crate::controls::Press;
use crate::gfx::Canvas;
use crate::net::{Admission, DEFAULT_PORT};
use crate::platform::network::{Scout, addresses};
use crate::prefs::PORT;
use crate::ui::{Act, Context, Menu, Next, Page, Row, Scene, TextEntry, act, opens, theme};

const MOST_ADDRESS_LETTERS: usize = 100;

pub struct Gate {
    menu: Menu,
    scout: Option<Scout>,
    recent: Vec<Recent>,
}

impl Gate {
    pub fn new(cx: &mut Context) -> Self {
        seats::tidy(cx);
        Self { menu: Menu::default(), scout: cx.report(Scout::new()), recent: recent(cx) }
    }

    fn rows(&self, cx: &Context) -> Vec<Row<Act>> {
        let names: Vec<String> = cx.entrants().iter().map(|entrant| entrant.name.to_string()).collect();
        let mut rows = vec![
            opens("Open a room", |_| opening_page())
                .explained("Be the gamemaster. Friends join you; there is no server and no account."),
            opens("Join by address", |_| ask_address())
                .explained("Type the address or name that the gamemaster sees in the lobby."),
            opens("Players here", |_| players_page())
                .showing(names.join(", "))
                .explained("The names and colours that the others will see."),
        ];
        let usual = rows.len();
        for found in self.scout.iter().flat_map(Scout::rooms) {
            let visit = Visit::to(addresses::spell(found.address));
            rows.push(match &found.listing {
                Some(listing) => {
                    let (label, help) = (
                        format!("Join {}", listing.name),
                        format!("On this network, at {}: {listing}.", visit.address),
                    );
                    let row = match listing.entry {
                        Admission::CodeOnly => opens(label, |_| visit.ask_code()),
                        Admission::Ask | Admission::Open => opens(label, |_| visit.begin()),
                    };
                    row.showing(format!("{}, {} in", listing.game, listing.players))
                        .coloured(theme::GREEN)
                        .explained(help)
                }
                None => {
                    opens(visit.address.clone(), |_| visit.begin()).showing("another version").coloured(theme::ORANGE)
                }
            });
        }
        if rows.len() == usual {
            let nothing = act("Looking for rooms on this network…", |_, _| {});
            rows.push(
                nothing.coloured(theme::FAINT).explained("Rooms on the same network or VPN appear here by themselves."),
            );
        }
        rows.extend(self.recent.iter().map(|recent| {
            let visit = Visit::to(recent.address.to_string());
            let row = opens(format!("Again: {}", recent.host), |_| visit.begin()).showing(&recent.address);
            row.coloured(theme::DIM).explained("A room that you have been in.")
        }));
        rows
    }
}

impl Scene for Gate {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Next {
        let rows = self.rows(cx);
        Page::obey(press, &mut self.menu, rows, cx)
    }

    fn update(&mut self, _cx: &mut Context) -> Next {
        self.scout.iter_mut().for_each(|scout| scout.poll(Instant::now()));
        Next::Stay
    }

    fn uncovered(&mut self, cx: &mut Context) {
        self.recent = recent(cx);
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let rows = self.rows(cx);
        let body = theme::page(canvas, cx, "Play together", Page::hints(&rows));
        Page::draw_menu(canvas, body.middle(body.w.min(500), body.h), &mut self.menu, &rows);
    }
}

fn recent(cx: &mut Context) -> Vec<Recent> {
    let memory = Memory::load(&*cx.disk);
    cx.report(memory).map(|memory| memory.recent).unwrap_or_default()
}

fn opening_page() -> Page {
    Page::new("Open a room", |cx| {
        let games = GameId::ALL.iter().map(|&game| {
            let open: Act = Box::new(move |_, cx| {
                let opened = Hosting::usual(cx).open_chosen(game, cx);
                cx.report(opened).map_or(Next::Stay, Next::Replace)
            });
            Row::new(open, game.title()).explained("The game can be changed in the room too.")
        });
        let port = opens(PORT.label, |cx| ask_port(cx)).showing(cx.prefs.get(&PORT)).explained(PORT.help);
        games.chain([port]).collect()
    })
}

fn ask_port(cx: &Context) -> TextEntry {
    TextEntry::new(PORT.label, &cx.prefs.get(&PORT).to_string(), 5, |typed, cx| {
        let port = typed.parse::<std::num::NonZeroU16>().map_err(|_| "A port is a number from 1 to 65535.");
        cx.report(port).map_or(Next::Stay, |port| {
            cx.prefs.set(&PORT, port.get().into());
            Next::Pop
        })
    })
}

fn ask_address() -> TextEntry {
    TextEntry::new("The host's address", "", MOST_ADDRESS_LETTERS, |typed, cx| {
        let checked = addresses::split(typed, DEFAULT_PORT).map_err(sentence);
        cx.report(checked).map_or(Next::Stay, |_| Next::replace(Visit::to(typed.to_owned()).begin()))
    })
}
