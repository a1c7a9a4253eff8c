//! The pages that open from a room's menus.

use super::frontend::Room;
use super::lobby::draw_level;
use super::session::{Session, SharedSession};
use crate::arcade::{PartyMenu, SKILLS, players_row, skill_of};
use crate::net::MemberKind;
use crate::prefs::ALWAYS_READY;
use crate::ui::{
    Context, Page, Row, RowAction, Scene, Transition, action_row, colour_of, link_row, setting_row, theme,
};

/// A row that does something to the session.
pub fn session_row(
    shared: &SharedSession,
    label: impl Into<String>,
    action: impl FnOnce(&mut Session, i32, &mut Context) + 'static,
) -> Row<RowAction> {
    let shared = SharedSession::clone(shared);
    action_row(label, move |way, cx| action(&mut shared.borrow_mut(), way, cx))
}

/// A row that leads to a page about the session.
pub fn page<S: Scene + 'static>(
    shared: &SharedSession,
    label: &str,
    scene: impl FnOnce(&SharedSession) -> S + 'static,
) -> Row<RowAction> {
    let shared = SharedSession::clone(shared);
    link_row(label, move |_| scene(&shared))
}

fn with_level(page: Page, shared: &SharedSession) -> Page {
    let shared = SharedSession::clone(shared);
    page.with_sidebar(move |canvas, area, _| draw_level(canvas, area, &mut shared.borrow_mut()))
}

/// The gamemaster's: the game's own rows.
pub fn choices(shared: &SharedSession) -> Page {
    let game = shared.borrow().level_choice.as_ref().map(|level_choice| level_choice.game);
    let rows = move |cx: &Context| {
        let Some(game) = game else { return Vec::new() };
        let mut rows = game.level_rows(cx);
        rows.push(link_row("How to play", |_| game.how_to_play()));
        rows
    };
    with_level(Page::new("Level and rules", rows), shared)
}

/// A guest's: the settings in force.
pub fn rules(shared: &SharedSession) -> Page {
    let own = SharedSession::clone(shared);
    let rows = move |_: &Context| {
        let session = own.borrow();
        let help = session.game().map(|game| link_row("How to play", |_| game.how_to_play()));
        let facts = session.room().level().into_iter().flat_map(|level| level.facts());
        help.into_iter().chain(facts.map(|(label, value)| action_row(label, |_, _| {}).with_value(value))).collect()
    };
    with_level(Page::new("The rules", rows), shared)
}

pub fn members(shared: &SharedSession) -> Page {
    let shared = SharedSession::clone(shared);
    Page::new("Guests and bots", move |cx| {
        let session = shared.borrow();
        let Some(skill) = session.game().map(|game| game.presentation().skill) else { return Vec::new() };
        let add = session_row(&shared, "Add a bot", |session, _, cx| {
            if session.gamemaster().map(|mut gamemaster| gamemaster.add_bot(skill_of(skill, &cx.prefs))) == Some(false)
            {
                cx.notify("The room is full.");
            }
        });
        let clear = |session: &mut Session| session.as_gamemaster(|gamemaster| gamemaster.clear_scores());
        let mut rows = vec![
            add.with_help("It is always ready, and plays every game."),
            setting_row(skill, cx).with_help("Of the bots that you add from now on."),
            page(&shared, "Clear the scores", move |shared| confirm(shared, "Clear the scores?".into(), clear))
                .with_help("Begin a new match."),
        ];
        for member in session.room().lobby().members.iter().filter(|member| member.id != session.room().me()) {
            let (id, name, player) = (member.id, member.name(), member.players.first());
            let remove = move |session: &mut Session| session.as_gamemaster(|gamemaster| gamemaster.remove(id));
            let label = format!("Remove {name}");
            let row = match player.and_then(|player| player.bot).filter(|_| member.kind == MemberKind::Bot) {
                Some(skill) => session_row(&shared, label, move |session, _, _| remove(session))
                    .with_value(format!("{} bot", SKILLS[skill as usize])),
                None => page(&shared, &label, move |shared| confirm(shared, format!("Remove {name}?"), remove))
                    .with_help("They stay out, under any name, until you allow them back."),
            };
            rows.push(row.coloured(player.map_or(theme::INK, |player| colour_of(player).visible())));
        }
        for ban in session.room().bans().iter().cloned() {
            let label = format!("Allow {} back", ban.name);
            let lift = move |session: &mut Session| session.as_gamemaster(|gamemaster| gamemaster.lift_ban(&ban));
            let row = session_row(&shared, label, move |session, _, _| lift(session));
            rows.push(
                row.coloured(theme::DIM).with_help("They were removed. This lets them join as anybody else does."),
            );
        }
        rows
    })
}

/// A row that does something and closes its page.
pub fn answer(
    shared: &SharedSession,
    label: &str,
    action: impl FnOnce(&mut Session, &mut Context) + 'static,
) -> Row<RowAction> {
    let shared = SharedSession::clone(shared);
    let act: RowAction = Box::new(move |_, cx| {
        action(&mut shared.borrow_mut(), cx);
        Transition::Pop
    });
    Row::new(act, label)
}

pub fn confirm(shared: &SharedSession, question: String, action: impl Fn(&mut Session) + Copy + 'static) -> Page {
    let shared = SharedSession::clone(shared);
    Page::new(question, move |_| {
        vec![answer(&shared, "No", |_, _| {}), answer(&shared, "Yes", move |session, _| action(session))]
    })
}

pub fn leaving(shared: &SharedSession) -> Page {
    let shared = SharedSession::clone(shared);
    Page::new("Leave the room?", move |_| {
        let session = shared.borrow();
        let room = session.room();
        let has_guests = room
            .lobby()
            .members
            .iter()
            .any(|member| member.id != room.me() && member.kind != MemberKind::Bot && !member.away);
        let (leave, close) = (
            answer(&shared, "Leave", |session, _| session.act(Room::leave)),
            answer(&shared, "Close the room", |session, _| session.act(Room::close)),
        );
        let mut rows = vec![answer(&shared, "Stay", |_, _| {}).with_help("Back to the room.")];
        match (room.is_host(), has_guests) {
            (false, _) => rows.push(leave.with_help("Your points are kept for half an hour.")),
            (true, false) => rows.push(close),
            (true, true) => rows.extend([
                leave.with_help("A guest becomes the gamemaster, and the room goes on."),
                close.with_help("It ends for everybody."),
            ]),
        }
        rows
    })
}

/// The people at this PC. They cannot change while they have seats in a round.
pub fn couch(shared: &SharedSession) -> PartyMenu {
    let (shared, seated) = (SharedSession::clone(shared), SharedSession::clone(shared));
    let rows = move |cx: &Context| {
        let watching = shared.borrow().watching;
        vec![
            players_row(cx).with_help(
                "Names, colours and buttons. Friends at this PC join by pressing their own button, shown below.",
            ),
            setting_row(&ALWAYS_READY, cx),
            session_row(&shared, "Only watch", |session, _, _| session.watching = !session.watching)
                .with_adjustable_value(if watching { "on" } else { "off" })
                .with_help("Take no seat."),
        ]
    };
    PartyMenu::new("Players here", rows, move || !seated.borrow().is_seated())
}
