//! A room's round on the screen: the game's own view, and over it the chat, pauses, menu and results.

use std::time::Duration;

use super::pages::{self, page, session_row};
use super::screen::chat;
use super::session::{Session, SharedSession};
use super::{invite, lobby, notice};
use crate::arcade::{LINGER, ScoreLine, Scoreboard, seats, speed};
use crate::controls::{Key, Nav, Press};
use crate::gfx::Canvas;
use crate::net::{Pause, RoomStatus};
use crate::play::ROUND_BREAK;
use crate::prefs::{EFFECTS_VOLUME, MUSIC_VOLUME};
use crate::sound::Music;
use crate::ui::{Context, KeyHint, Menu, Page, Row, RowAction, Transition, link_row, setting_row, theme};

const WATCHING_NOTICE: Duration = Duration::from_secs(5);

enum Item {
    Resume,
    Pause(bool),
    Chat,
    Lobby,
    Speed,
    Other(RowAction),
}

/// The part of the room's screen that shows a round.
#[derive(Default)]
pub struct RoundScreen {
    /// Of the round that was last seen.
    seed: Option<u64>,
    shown: bool,
    /// The game that this PC last played, and whether this is its first round of it.
    played: Option<&'static str>,
    is_first: bool,
    began_at: Duration,
    menu: Option<Menu>,
    ended_at: Option<Duration>,
    results: Option<Scoreboard>,
    had_lost_a_pad: bool,
    /// In percent, if this PC can change it.
    speed: Option<u32>,
}

impl RoundScreen {
    pub fn is_shown(&self) -> bool {
        self.shown
    }

    pub fn shows_results(&self) -> bool {
        self.shown && self.results.is_some()
    }

    /// Gives up the screen if the results are due, and returns their lines for another to show.
    pub fn take_results(&mut self) -> Vec<ScoreLine> {
        let Some(results) = self.results.take() else { return Vec::new() };
        self.shown = false;
        results.lines
    }

    pub fn is_steering(&self) -> bool {
        self.shown && self.menu.is_none()
    }

    pub fn show(&mut self) {
        self.shown = self.seed.is_some() && self.ended_at.is_none();
    }

    pub fn update(&mut self, session: &mut Session, cx: &mut Context) {
        let round = session.room().frontend_round().filter(|round| round.has_view());
        let seed = round.map(|round| round.as_ref().start().seed);
        if seed != self.seed {
            let played = if seed.is_some() && session.is_seated() {
                session.game().map(|game| game.name())
            } else {
                self.played
            };
            let is_first = played != self.played;
            *self = Self { seed, shown: seed.is_some(), began_at: cx.now, played, is_first, ..Self::default() };
            // Whoever is typing would otherwise miss the start.
            if session.is_seated() {
                session.chat_log.draft = None;
            }
        }
        self.speed =
            session.room().frontend_round().filter(|_| session.room().is_host()).and_then(|round| round.speed());
        let has_lost_a_pad = cx.party.unclaimed().is_some() && session.is_seated();
        if has_lost_a_pad && !self.had_lost_a_pad {
            session.act(|room, now| room.set_paused(now, true));
        }
        self.had_lost_a_pad = has_lost_a_pad;
        if session.room().round().is_some_and(|round| round.summary().is_some()) {
            self.menu = None;
            let over_for = cx.now - *self.ended_at.get_or_insert(cx.now);
            if self.shown && over_for >= LINGER && self.results.is_none() {
                let director = &session.room().lobby().state.director;
                self.results = session.room().frontend_round().and_then(|round| round.scoreboard(director));
                if director.is_over()
                    && director.cup().is_none()
                    && let Some(fanfare) = session.room().frontend_round().and_then(|round| round.closing_fanfare())
                {
                    cx.fanfare(fanfare);
                }
            }
        }
    }

    pub fn music(&self, session: &Session) -> Option<Music> {
        let music = session.room().frontend_round()?.music().ducked_if(is_paused(session));
        Some(if self.ended_at.is_some() { music.calm() } else { music })
    }

    fn change_speed(&self, notches: i32, shared: &SharedSession) {
        for command in speed::commands(notches).filter(|_| self.speed.is_some()) {
            shared.borrow_mut().as_gamemaster(|gamemaster| gamemaster.command(command));
        }
    }

    fn rows(shared: &SharedSession, speed: Option<u32>, cx: &Context) -> Vec<Row<Item>> {
        let session = shared.borrow();
        let is_paused = is_paused(&session);
        let mut rows = vec![Row::new(Item::Resume, "Back to the round")];
        if session.can_pause() {
            let label = match &session.room().lobby().state.pause {
                Some(Pause::WaitingFor { name, .. }) => format!("Go on without {name}"),
                Some(Pause::RequestedBy(_)) => "Go on playing".to_owned(),
                _ => "Pause for everybody".to_owned(),
            };
            rows.push(Row::new(Item::Pause(!is_paused), label));
        }
        rows.extend([Row::new(Item::Chat, "Chat"), Row::new(Item::Lobby, "Look into the lobby")]);
        // In a pause no step is taken, so a change would not show.
        rows.extend(speed.filter(|_| !is_paused).map(|percent| speed::row(Item::Speed, percent)));
        let mut others = Vec::new();
        others.extend(session.game().map(|game| link_row("How to play", |_| game.how_to_play())));
        others.extend([&EFFECTS_VOLUME, &MUSIC_VOLUME].map(|volume| setting_row(volume, cx)));
        if session.room().is_host() {
            others.extend(invite::rows(shared, &session));
            others.push(session_row(shared, "End the round", |session, _, _| {
                session.as_gamemaster(|gamemaster| gamemaster.end_round())
            }));
        } else if session.game().is_some_and(|game| !game.is_cooperative()) {
            others.push(lobby::ready_row(shared, &session));
        }
        others.push(page(shared, "Leave", pages::leaving));
        rows.extend(others.into_iter().map(|row| row.map(Item::Other)));
        rows
    }

    pub fn press(&mut self, press: &Press, shared: &SharedSession, cx: &mut Context) -> Transition {
        let set_paused = |paused: bool| shared.borrow_mut().act(|room, now| room.set_paused(now, paused));
        if seats::reclaim(press, cx) {
            return Transition::Stay;
        }
        let is_paused = is_paused(&shared.borrow());
        let Some(menu) = &mut self.menu else {
            match press.nav {
                _ if press.repeat => {}
                // A pad's More button, or a player's Tab, may be in use for the game.
                Some(Nav::More) if press.device.is_none_or(|device| cx.party.position(device).is_none()) => {
                    return chat(shared, cx);
                }
                Some(Nav::Accept) if self.results.is_some() => self.shown = false,
                Some(Nav::Back) if self.results.is_some() => {
                    self.shown = false;
                    sit_out(&mut shared.borrow_mut(), cx);
                }
                _ if self.ended_at.is_some() => {}
                _ if press.is_key(Key::Pause) => set_paused(!is_paused),
                _ if press.pauses() => self.menu = Some(Menu::default()),
                _ => self.change_speed(speed::notches(press), shared),
            }
            return Transition::Stay;
        };
        let closes = !press.repeat && (press.pauses() || press.nav == Some(Nav::Back));
        let chosen =
            if closes { Some((Item::Resume, 0)) } else { menu.press(press, Self::rows(shared, self.speed, cx), cx) };
        let has_paused = matches!(chosen, Some((Item::Pause(true), _)));
        match chosen {
            None => return Transition::Stay,
            Some((Item::Other(act), way)) => return act(way, cx),
            Some((Item::Pause(paused), _)) => set_paused(paused),
            Some((Item::Speed, way)) => {
                self.change_speed(way, shared);
                return Transition::Stay;
            }
            Some((Item::Lobby, _)) => self.shown = false,
            Some((Item::Resume, _)) => {}
            Some((Item::Chat, _)) => {
                self.menu = None;
                return chat(shared, cx);
            }
        }
        // Whoever paused keeps the menu, with the cursor on the row that goes on.
        if !has_paused {
            self.menu = None;
        }
        Transition::Stay
    }

    pub fn draw(&mut self, canvas: &mut Canvas, shared: &SharedSession, cx: &Context) {
        let rows = self.menu.as_ref().map(|_| Self::rows(shared, self.speed, cx));
        let session = &mut *shared.borrow_mut();
        let area = canvas.area().split_bottom(theme::FOOTER + 4).0;
        let elapsed = if session.room().is_paused() { Duration::ZERO } else { cx.delta };
        if let Some(round) = session.socket.room.round_mut() {
            match self.results.as_ref().and_then(|results| results.make_room(canvas)) {
                Some(picture) => canvas.within(picture, |canvas| round.draw_picture(canvas, elapsed, cx)),
                None => round.draw(canvas, elapsed, cx),
            }
            if self.is_first {
                round.draw_reminder(canvas, cx);
            }
        }
        let notice = notice::current(session, cx.now < self.began_at + WATCHING_NOTICE, cx);
        // The view is dimmed so that the game's own words do not mix with the room's. A countdown shows it again.
        let is_held = is_paused(session) || session.room().status() == RoomStatus::Reconnecting;
        if is_held {
            canvas.fill(canvas.area(), theme::NIGHT.faded(0.7));
        }
        let since = self.ended_at.map_or(self.began_at, |ended_at| ended_at + LINGER) + Duration::from_millis(300);
        session.chat_log.draw_fresh(canvas, area.inset(6, 0).split_left(380).0.split_bottom(92).1, since, cx);
        if let (Some(menu), Some(rows)) = (&mut self.menu, rows) {
            cx.controls.mouse.point(None);
            let panel = area.centred(300, rows.len() as i32 * Menu::ROW + 20).translated((0, 24));
            theme::panel(canvas, panel);
            menu.draw(canvas, panel.inset(10, 10), &rows);
            theme::footer(canvas, cx, Page::hints(&rows));
            notice::draw(
                canvas,
                area.split_top(panel.y - area.y).0.split_bottom(34).1,
                notice.unwrap_or(("The round goes on".into(), theme::DIM)),
            );
        } else if let Some(table) = &self.results {
            let over_for = self.ended_at.map_or(Duration::ZERO, |ended_at| cx.now - ended_at);
            table.draw(canvas, area.inset(0, 4), 0, over_for.saturating_sub(LINGER));
            let left = ROUND_BREAK.checked_sub(over_for).filter(|_| session.room().lobby().state.continues);
            let timer = left.map(|left| format!("in {}", left.as_secs() + 1));
            let mut hints = vec![(KeyHint::ACCEPT, "to the lobby"), (KeyHint::Key("Tab"), "chat")];
            if session.room().lobby().state.continues && session.is_ready() {
                hints.push((
                    KeyHint::BACK,
                    if session.room().is_host() { "take a break" } else { "sit the next one out" },
                ));
            }
            hints.extend(timer.as_deref().map(|timer| (KeyHint::Text("Next round"), timer)));
            theme::footer(canvas, cx, &hints);
        } else if let Some(notice) = notice {
            notice::draw(canvas, if is_held { area } else { area.split_top(100).0 }, notice);
        }
    }
}

/// Whether the round is paused until somebody goes on.
fn is_paused(session: &Session) -> bool {
    matches!(session.room().lobby().state.pause, Some(Pause::RequestedBy(_) | Pause::WaitingFor { .. }))
}

/// Keeps this PC out of the round that is about to follow. The gamemaster stops it for all.
fn sit_out(session: &mut Session, cx: &mut Context) {
    if !session.room().lobby().state.continues {
        return;
    }
    match session.gamemaster() {
        Some(mut gamemaster) => gamemaster.hold_match(),
        None => session.set_ready(false, cx),
    }
}
