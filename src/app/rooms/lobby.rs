//! The lobby: who is here, what will be played, the chat, and what this PC can do.

use super::cup::CupScreen;
use super::pages::{self, page, session_row};
use super::round::RoundScreen;
use super::screen::chat;
use super::session::{Session, SharedSession};
use super::{internet, invite, roster};
use crate::app::{cup, games};
use crate::arcade::{self, suspended};
use crate::controls::{Key, Nav, Press, Pressed};
use crate::gfx::{Canvas, Point, Rect};
use crate::net::{LevelStatus, RoomStatus};
use crate::registry::ActionGame;
use crate::sound::effects;
use crate::ui::{Context, KeyHint, Menu, Page, Row, RowAction, Transition, cycle_index, link_row, theme};

const GAP: i32 = 8;

enum Item {
    /// Back to the round that is under way.
    Watch,
    /// Back to what is shown between the legs of a Cup.
    Cup,
    Other(RowAction),
}

/// The part of the room's screen that is shown between rounds.
#[derive(Default)]
pub struct LobbyScreen {
    menu: Menu,
    chat_log: Rect,
    pointer: Point,
}

fn start_round(session: &mut Session, cx: &mut Context) {
    if session.level_choice.as_ref().is_some_and(|level_choice| level_choice.is_loading(session.room())) {
        cx.notify("The level is still loading.");
        return;
    }
    session.send_party(cx);
    session.act(|room, now| room.set_ready(now, true));
    if let Some(Err(refused)) = session.gamemaster().map(|mut gamemaster| gamemaster.start_round()) {
        cx.play(effects::REFUSE);
        cx.notify(super::connection::sentence(refused));
    }
}

/// The names of those who would miss a round that began now.
fn missing_players(session: &mut Session) -> Option<String> {
    match session.gamemaster()?.missing_players().as_slice() {
        [] => None,
        [one] => Some(one.to_string()),
        [first, second] => Some(format!("{first} and {second}")),
        [first, rest @ ..] => Some(format!("{first} and {} others", rest.len())),
    }
}

fn start_row(shared: &SharedSession, missing: Option<String>) -> Row<RowAction> {
    const LABEL: &str = "Start the round";
    let Some(names) = missing else {
        let start = session_row(shared, LABEL, |session, _, cx| start_round(session, cx));
        return start.coloured(theme::GREEN).with_help("Everybody is ready.");
    };
    let help = format!("Not ready yet: {names}.");
    page(shared, LABEL, move |shared| ask_to_start(shared, &names)).coloured(theme::ORANGE).with_help(help)
}

/// Starts the round, after asking if some would miss it.
pub fn start(shared: &SharedSession, cx: &mut Context) -> Transition {
    let missing = missing_players(&mut shared.borrow_mut());
    (start_row(shared, missing).item)(0, cx)
}

fn ask_to_start(shared: &SharedSession, names: &str) -> Page {
    let shared = SharedSession::clone(shared);
    Page::new(format!("Start without {names}?"), move |_| {
        let all_ready = missing_players(&mut shared.borrow_mut()).is_none();
        let start =
            pages::answer(&shared, if all_ready { "Start: all are ready now" } else { "Start anyway" }, start_round);
        vec![
            pages::answer(&shared, "Wait", |_, _| {}).with_help("Back to the lobby."),
            start.with_help("Those who are not ready only watch this round."),
        ]
    })
}

pub fn ready_row(shared: &SharedSession, session: &Session) -> Row<RowAction> {
    let ready = session.is_ready();
    let is_in_match = session.room().lobby().state.continues || session.is_seated();
    let label = match (session.watching, ready) {
        (true, _) => "Take a seat",
        (_, true) if is_in_match => "Sit the next one out",
        (_, true) => "Wait for me",
        (_, false) => "I am ready",
    };
    let row = session_row(shared, label, move |session, _, cx| session.set_ready(!ready, cx));
    let help =
        if ready { "You are ready, and play the next round." } else { "Those who are ready play the next round." };
    row.coloured(if ready { theme::INK } else { theme::GREEN }).with_help(help)
}

fn game_row(shared: &SharedSession, game: &'static dyn ActionGame) -> Row<RowAction> {
    let change = session_row(shared, "Game", move |session, way, _| {
        let games: Vec<&dyn ActionGame> = games::action_games().collect();
        let place = games.iter().position(|other| other.name() == game.name()).unwrap_or(0);
        if let Some(level_choice) = &mut session.level_choice {
            level_choice.change_game(games[cycle_index(place, way, games.len())]);
        }
    });
    change.with_adjustable_value(game.title()).with_help("Another game begins a new match.")
}

fn cup_row(shared: &SharedSession) -> Row<RowAction> {
    let begin = session_row(shared, "Begin a Cup", |session, _, cx| {
        session.as_gamemaster(|gamemaster| gamemaster.begin_cup(cx.prefs.get(&cup::LEGS) as u8));
    });
    begin.with_help("All three games by turns, with twists, from no points.")
}

fn give_up_row(shared: &SharedSession) -> Row<RowAction> {
    let give_up = |session: &mut Session| session.as_gamemaster(|gamemaster| gamemaster.clear_scores());
    page(shared, "Give up the Cup", move |shared| pages::confirm(shared, "Give up the Cup?".into(), give_up))
        .with_help("Until then, the Cup chooses the games and their rules.")
}

fn resume_row(shared: &SharedSession, game: &'static dyn ActionGame) -> Row<RowAction> {
    let shared = SharedSession::clone(shared);
    let resume = move |replay: &[u8], _: &mut Context| {
        let session = &mut *shared.borrow_mut();
        if let Some(level_choice) = &mut session.level_choice {
            level_choice.resume(replay, &mut session.socket.room, session.now)?;
        }
        Ok(Transition::Pop)
    };
    let list =
        move |cx: &mut Context| suspended::list_page(game.name(), |replay| game.replay_title(replay), resume, cx);
    link_row("Resume", list).with_help("Go on with a campaign that was saved on this PC.")
}

fn rows(shared: &SharedSession) -> Vec<Row<Item>> {
    let missing = missing_players(&mut shared.borrow_mut());
    let session = shared.borrow();
    let is_playing = session.room().lobby().is_playing();
    let mut rows = Vec::new();
    match &session.level_choice {
        Some(_) if is_playing => rows.push(session_row(shared, "End the round", |session, _, _| {
            session.as_gamemaster(|gamemaster| gamemaster.end_round())
        })),
        Some(_) if session.room().lobby().state.director.is_in_cup() => {
            rows.extend([start_row(shared, missing), give_up_row(shared)]);
        }
        Some(level_choice) => rows.extend([
            start_row(shared, missing),
            game_row(shared, level_choice.game),
            if level_choice.game.is_cooperative() { resume_row(shared, level_choice.game) } else { cup_row(shared) },
            page(shared, "Level and rules", pages::choices)
                .with_help("All see a change at once, and must get ready again."),
        ]),
        None => {
            rows.push(ready_row(shared, &session));
            rows.push(page(shared, "The rules", pages::rules).with_help("The gamemaster's settings, and how to play."));
            let keep = session.room().level().and_then(|level| level.save_label());
            rows.extend(keep.map(|label| {
                session_row(shared, label, |session, _, cx| keep_level(session, cx))
                    .with_help("Saves it among your own.")
            }));
        }
    }
    if session.level_choice.is_some() {
        rows.push(internet::row(shared, &session));
        rows.extend(invite::rows(shared, &session));
        rows.push(
            page(shared, "Guests and bots", pages::members).with_help("Add bots, remove players, clear the scores."),
        );
    }
    let talker = SharedSession::clone(shared);
    rows.extend([
        Row::new(Box::new(move |_, cx: &mut Context| chat(&talker, cx)) as RowAction, "Chat")
            .with_help("Say something to the room."),
        page(shared, "Players here", pages::couch).with_help("Friends at this PC, names, and being always ready."),
    ]);
    if session.room().round().is_some_and(|round| round.summary().is_some()) {
        rows.push(
            session_row(shared, "Save the replay", |session, _, cx| save_replay(session, cx))
                .with_help("Of the last round."),
        );
    }
    rows.push(page(shared, "Leave", pages::leaving));
    let watch = is_playing.then(|| Row::new(Item::Watch, "Watch the round").coloured(theme::CYAN));
    let director = &session.room().lobby().state.director;
    let cup = director.cup().filter(|_| director.is_in_cup() && super::cup::is_between_legs(session.room()));
    let cup = cup.map(|cup| {
        Row::new(Item::Cup, "Back to the Cup")
            .with_value(format!("{}/{}", cup.legs_played, cup.legs))
            .coloured(theme::CYAN)
    });
    let mut rows: Vec<Row<Item>> = rows.into_iter().map(|row| row.map(Item::Other)).collect();
    // A guest's cursor stays on its ready mark, and a gamemaster's off the end of the round.
    let place = usize::from(session.level_choice.is_none());
    rows.splice(place..place, watch.or(cup));
    rows
}

fn keep_level(session: &Session, cx: &mut Context) {
    let kept = session.room().level().map(|level| level.save(&*cx.disk));
    match kept {
        Some(kept) => cx.report_saved(kept),
        None => cx.notify("It has not arrived yet."),
    }
}

fn save_replay(session: &Session, cx: &mut Context) {
    let Some(replay) = session.room().round().and_then(|round| round.replay()) else {
        cx.notify("This PC did not see that round from its start. The host can save it.");
        return;
    };
    arcade::save_replay("room", &replay, cx);
}

impl LobbyScreen {
    pub fn press(
        &mut self,
        press: &Press,
        shared: &SharedSession,
        round: &mut RoundScreen,
        cup: &mut CupScreen,
        cx: &mut Context,
    ) -> Transition {
        let scroll = |lines: i32| {
            shared.borrow_mut().chat_log.scroll(lines);
            Transition::Stay
        };
        if let Pressed::Pointer(at) = press.what {
            self.pointer = at;
        }
        match (press.what, press.nav) {
            (Pressed::Wheel(notches), _) if self.chat_log.contains(self.pointer) => scroll(-notches),
            _ if press.is_key(Key::PageUp) => scroll(3),
            _ if press.is_key(Key::PageDown) => scroll(-3),
            (_, Some(way @ (Nav::Left | Nav::Right)))
                if rows(shared).get(self.menu.cursor).is_some_and(|row| !row.adjustable) =>
            {
                scroll(if way == Nav::Left { 1 } else { -1 })
            }
            (Pressed::Click(at), _) if self.chat_log.contains(at) => chat(shared, cx),
            (_, Some(Nav::More)) => chat(shared, cx),
            (_, Some(Nav::Back | Nav::Accept)) if press.repeat => Transition::Stay,
            (_, Some(Nav::Back)) => Transition::push(pages::leaving(shared)),
            _ => match self.menu.press(press, rows(shared), cx) {
                Some((Item::Other(act), way)) => act(way, cx),
                Some((Item::Watch, _)) => {
                    round.show();
                    Transition::Stay
                }
                Some((Item::Cup, _)) => {
                    cup.show();
                    Transition::Stay
                }
                None => Transition::Stay,
            },
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, shared: &SharedSession, cx: &Context) {
        let rows = rows(shared);
        let session = &mut *shared.borrow_mut();
        let lobby = session.room().lobby();
        let sideways = if rows.get(self.menu.cursor).is_some_and(|row| row.adjustable) { "change" } else { "scroll" };
        let hints: &[_] = match session.chat_log.draft {
            Some(_) => &[(KeyHint::ACCEPT, "send"), (KeyHint::Text("↑↓"), "scroll"), (KeyHint::BACK, "cancel")],
            None => &[
                (KeyHint::Text("↑↓"), "move"),
                (KeyHint::Text("←→"), sideways),
                (KeyHint::ACCEPT, "choose"),
                (KeyHint::MORE, "chat"),
                (KeyHint::BACK, "leave"),
            ],
        };
        let body = theme::page(canvas, cx, format_args!("{}'s room", lobby.name_of(lobby.state.host)), hints);
        let (banner, body) = body.inset(0, -4).split_top(20);
        draw_banner(canvas, banner.split_bottom(3).0, session);

        let (left, right) = body.split_left((body.w * 37 / 100).min(250));
        let menu = Page::draw_menu(canvas, left, &mut self.menu, &rows);
        let right = right.split_left(GAP).1;
        let spare = right.h - GAP - 10 - roster::min_height(session.room());
        let (players, bottom) = right.split_bottom((right.h * 44 / 100).min(200).min(spare.max(80)));
        let players = players.split_bottom(GAP).0;
        // The level goes under the menu if the window is tall enough, and else beside the log.
        let under = left.split_top(menu.h + GAP).1;
        let (beside, rest) = bottom.split_left(130);
        let (level, chat_log) = if under.h >= 110 { (under, bottom) } else { (beside, rest.split_left(GAP).1) };
        self.chat_log = chat_log;
        theme::panel(canvas, chat_log);
        session.chat_log.draw(canvas, chat_log.inset(5, 4));
        theme::panel(canvas, players);
        roster::draw(canvas, players.inset(4, 5), session.room());
        theme::panel(canvas, level);
        draw_level(canvas, level.inset(6, 5), session);
    }
}

/// The one thing that this PC most needs to know.
fn draw_banner(canvas: &mut Canvas, area: Rect, session: &Session) {
    let (room, lobby) = (session.room(), session.room().lobby());
    let is_dedicated = lobby.state.dedicated_host.is_some_and(|(id, _)| id == lobby.state.host);
    let (words, colour) = match (room.status(), lobby.state.auto_start) {
        (RoomStatus::Reconnecting, _) => (super::notice::missing_host(session), theme::ORANGE),
        _ if lobby.state.continues && lobby.state.auto_start.is_none() => {
            ("The next round follows by itself, with those who are ready.".to_owned(), theme::GREEN)
        }
        _ if room.is_host() => (invite::invitation(session), theme::INK),
        _ if lobby.is_playing() => ("A round is being played. You can join the next.".to_owned(), theme::CYAN),
        (.., Some(auto_start)) if is_dedicated && auto_start.start_at == 1 => {
            ("A round starts by itself once somebody is ready.".to_owned(), theme::INK)
        }
        (.., Some(auto_start)) if is_dedicated => {
            (format!("A round starts by itself once {} are ready.", auto_start.start_at), theme::INK)
        }
        (.., Some(_)) => ("A round starts by itself once all are ready.".to_owned(), theme::INK),
        _ => (format!("{} is the gamemaster, and starts each round.", lobby.name_of(lobby.state.host)), theme::INK),
    };
    // The narrow letters' 6 and 8 are too alike for an address.
    let style = if theme::LABEL.width(&words) <= area.w { theme::LABEL } else { theme::PROSE };
    canvas.label(area, words, style.coloured(colour).centred());
}

/// The game, the level's picture and its name.
pub fn draw_level(canvas: &mut Canvas, area: Rect, session: &mut Session) {
    session.renew_preview();
    let (room, level) = (&session.socket.room, &session.socket.room.lobby().level);
    let (game, rest) = area.split_top(13);
    let (picture, title) = rest.split_bottom(theme::PROSE.line_pitch());
    canvas.label(game, &level.game_title, theme::LABEL.coloured(theme::GOLD).centred());
    let style = theme::or_small(theme::PROSE, &level.title, title.w);
    canvas.label(title, &level.title, style.coloured(theme::INK).centred());
    if let Some(loaded) = room.level() {
        loaded.draw_preview(&mut session.preview.1, canvas, picture.inset(0, 2));
        return;
    }
    let (words, bar) = picture.centred(picture.w - 8, 34).split_bottom(12);
    if let LevelStatus::Downloading { percent } = room.level_status() {
        canvas.label(
            words,
            format_args!("{percent}% of {} kB", level.blob_bytes.div_ceil(1000)),
            theme::PROSE.centred(),
        );
        theme::meter(canvas, bar, f32::from(percent) / 100.0, theme::CYAN);
    } else {
        canvas.label(words, "Cannot load it", theme::PROSE.coloured(theme::RED).centred());
    }
}
