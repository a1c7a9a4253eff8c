//! The way into a room: opening one, or joining one on the LAN, a recent one or any by its address.

use std::time::{Duration, Instant};

use super::connection::sentence;
use super::invite_entry::InviteEntry;
use super::recent::{RecentRoom, RecentRooms};
use super::{JoinAttempt, homes, open_screen};
use crate::app::games::action_games;
use crate::arcade::{players_page, seats};
use crate::controls::Press;
use crate::gfx::Canvas;
use crate::launch::HostOptions;
use crate::net::{Admission, DEFAULT_PORT, Text};
use crate::platform::network::{InternetConfig, LanBrowser, addresses};
use crate::prefs::{DHT_NODES, PORT, RELAY, STUN_SERVERS, Setting};
use crate::registry::ActionGame;
use crate::ui::{Context, Menu, Page, Row, RowAction, Scene, TextEntry, Transition, action_row, link_row, theme};

const MAX_ADDRESS_LETTERS: usize = 100;
const SEARCH_TIME: Duration = Duration::from_secs(3);
/// A reply to a broadcast comes from an address that this PC has not called, so a firewall takes it for a stranger's.
pub const HIDDEN_ROOMS_HINT: &str =
    "A firewall on this PC or on the host can hide a room from this list. Joining by its address still works.";

const NEARBY: &str = "One of you opens a room. It shows in the others' lists by itself, and they choose it.";
const FAR_AWAY: &str = "In your room, choose Invite over the Internet, and send your friends its eight words.";
const TIP_HEADING: i32 = 22;

/// The Play together screen.
pub struct MultiplayerMenu {
    menu: Menu,
    lan: Option<LanBrowser>,
    recent: Vec<RecentRoom>,
    opened_at: Duration,
}

impl MultiplayerMenu {
    pub fn new(cx: &mut Context) -> Self {
        seats::tidy(cx);
        Self { menu: Menu::default(), lan: cx.report(LanBrowser::new()), recent: recent(cx), opened_at: cx.now }
    }

    fn finds_nothing(&self, cx: &Context) -> bool {
        cx.now >= self.opened_at + SEARCH_TIME && self.lan.iter().flat_map(LanBrowser::rooms).next().is_none()
    }

    fn rows(&self, cx: &Context) -> Vec<Row<RowAction>> {
        let names: Vec<String> = cx.players().iter().map(|player| player.name.to_string()).collect();
        let mut rows = vec![
            link_row("Open a room", |_| hosting_page())
                .with_help("Be the gamemaster. Friends join you; there is no server and no account."),
            link_row("Join with an invite", |_| InviteEntry::default())
                .with_help("For a room in another home. Paste the invite, or spell its eight words."),
            link_row("Join by address", |_| ask_address())
                .with_help("Type the address or name that the gamemaster sees in the lobby."),
            link_row("Players here", |_| players_page())
                .with_value(names.join(", "))
                .with_help("The names and colours that the others will see."),
        ];
        let usual = rows.len();
        for found in self.lan.iter().flat_map(LanBrowser::rooms) {
            let attempt = JoinAttempt::to(addresses::format(found.address));
            rows.push(match &found.listing {
                Some(listing) => {
                    let (label, help) = (
                        format!("Join {}", listing.name),
                        format!("On this network, at {}: {listing}.", attempt.address),
                    );
                    let row = match listing.admission {
                        Admission::CodeOnly => link_row(label, |_| attempt.ask_code()),
                        Admission::Ask | Admission::Open => link_row(label, |_| attempt.begin()),
                    };
                    row.with_value(format!("{}, {} in", listing.game, listing.players))
                        .coloured(theme::GREEN)
                        .with_help(help)
                }
                None => link_row(attempt.address.clone(), |_| attempt.begin())
                    .with_value("another version")
                    .coloured(theme::ORANGE),
            });
        }
        if rows.len() == usual {
            let label = if self.finds_nothing(cx) {
                "No room has answered yet"
            } else {
                "Looking for rooms on this network…"
            };
            let help = "Rooms on the same network or VPN appear here by themselves.";
            rows.push(action_row(label, |_, _| {}).coloured(theme::FAINT).with_help(help));
        }
        rows.extend(self.recent.iter().map(|recent| {
            let attempt = JoinAttempt::to(recent.address.to_string());
            let place = if attempt.is_by_invite() { "by invite" } else { &recent.address };
            let row = link_row(format!("Again: {}", recent.host), |_| attempt.begin()).with_value(place);
            row.coloured(theme::DIM).with_help("A room that you have been in.")
        }));
        rows
    }
}

impl Scene for MultiplayerMenu {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        let rows = self.rows(cx);
        Page::handle_press(press, &mut self.menu, rows, cx)
    }

    fn update(&mut self, _cx: &mut Context) -> Transition {
        if let Some(lan) = &mut self.lan {
            lan.poll(Instant::now());
        }
        Transition::Stay
    }

    fn uncovered(&mut self, cx: &mut Context) {
        self.recent = recent(cx);
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let rows = self.rows(cx);
        let body = theme::page(canvas, cx, "Play together", Page::hints(&rows));
        let panel = Page::draw_menu_and_panel(canvas, body, body.w * 53 / 100, &mut self.menu, &rows);
        let nearby = if self.finds_nothing(cx) { HIDDEN_ROOMS_HINT } else { NEARBY };
        let tips = [("In one home", nearby), ("In other homes", FAR_AWAY)];
        let height = |(_, words): (&str, &str)| TIP_HEADING + theme::PROSE.wrapped_height(words, panel.w);
        let (picture, mut rest) = panel.split_bottom(tips.into_iter().map(height).sum());
        homes::draw(canvas, picture, cx.menu_time());
        for tip in tips {
            let (heading, words) = rest.split_top(TIP_HEADING);
            canvas.label(heading.split_top(6).1, tip.0, theme::LABEL.coloured(theme::GOLD));
            rest = words.split_top(canvas.paragraph(words, tip.1, theme::PROSE)).1;
        }
    }
}

fn recent(cx: &mut Context) -> Vec<RecentRoom> {
    let recent = RecentRooms::load(&*cx.disk);
    cx.report(recent).map(|recent| recent.recent).unwrap_or_default()
}

fn hosting_page() -> Page {
    Page::new("Open a room", |cx| {
        let games = action_games().map(|game| {
            let open: RowAction = Box::new(move |_, cx| {
                let opened = open_chosen(game, cx);
                cx.report(opened).map_or(Transition::Stay, Transition::Replace)
            });
            Row::new(open, game.title()).with_help("The game can be changed in the room too.")
        });
        let port = link_row(PORT.label, |cx| ask_port(cx)).with_value(cx.prefs.get(&PORT)).with_help(PORT.help);
        let servers = [&RELAY, &STUN_SERVERS, &DHT_NODES].map(|setting| {
            let value = if cx.prefs.text(setting).is_empty() { "" } else { "your own" };
            link_row(setting.label, |cx| ask_servers(setting, cx)).with_value(value).with_help(setting.help)
        });
        games.chain([port]).chain(servers).collect()
    })
}

/// Opens a room on the level that the game's rows have chosen, or on its usual one if that cannot be read.
fn open_chosen(game: &dyn ActionGame, cx: &mut Context) -> anyhow::Result<Box<dyn Scene>> {
    let chosen = game.chosen_level(&cx.prefs, &*cx.disk);
    let level = cx.report(chosen).map_or_else(|| game.level(&*cx.disk, None, 0, Some(&cx.prefs)), Ok)?;
    let options = HostOptions { port: cx.prefs.get(&PORT) as u16, ..HostOptions::default() };
    open_screen(&options, game, level, 0, cx)
}

fn ask_port(cx: &Context) -> TextEntry {
    TextEntry::new(PORT.label, &cx.prefs.get(&PORT).to_string(), 5, |typed, cx| {
        let port = typed.parse::<std::num::NonZeroU16>().map_err(|_| "A port is a number from 1 to 65535.");
        cx.report(port).map_or(Transition::Stay, |port| {
            cx.prefs.set(&PORT, port.get().into());
            Transition::Pop
        })
    })
}

fn ask_servers(setting: &'static Setting, cx: &Context) -> TextEntry {
    TextEntry::new(setting.label, cx.prefs.text(setting), Text::MAX_LETTERS, move |typed, cx| {
        let mut changed = cx.prefs.clone();
        changed.set_text(setting, typed);
        if cx.report(InternetConfig::of(&changed)).is_none() {
            return Transition::Stay;
        }
        cx.prefs = changed;
        Transition::Pop
    })
}

fn ask_address() -> TextEntry {
    TextEntry::new("The host's address", "", MAX_ADDRESS_LETTERS, |typed, cx| {
        let checked = addresses::split(typed, DEFAULT_PORT).map_err(sentence);
        cx.report(checked).map_or(Transition::Stay, |_| Transition::replace(JoinAttempt::to(typed.to_owned()).begin()))
    })
}
