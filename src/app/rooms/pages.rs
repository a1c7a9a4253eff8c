//! The pages that open from a room's menus.

use super::lobby::draw_level;
use super::session::{Session, Shared};
use crate::arcade::{PartyMenu, Playable, SKILLS, how_to_play, players_row, skill_of};
use crate::net::{Room, Sort};
use crate::prefs::ALWAYS_READY;
use crate::ui::{
    Context, Page, Row, RowAction, Scene, Transition, action_row, colour_of, link_row, setting_row, theme,
};
use crate::with_game;

/// A row that does something to the session.
pub fn deed(
    shared: &Shared,
    label: impl Into<String>,
    deed: impl FnOnce(&mut Session, i32, &mut Context) + 'static,
) -> Row<RowAction> {
    let shared = Shared::clone(shared);
    action_row(label, move |way, cx| deed(&mut shared.borrow_mut(), way, cx))
}

/// A row that leads to a page about the session.
pub fn page<S: Scene + 'static>(
    shared: &Shared,
    label: &str,
    scene: impl FnOnce(&Shared) -> S + 'static,
) -> Row<RowAction> {
    let shared = Shared::clone(shared);
    link_row(label, move |_| scene(&shared))
}

fn with_level(page: Page, shared: &Shared) -> Page {
    let shared = Shared::clone(shared);
    page.with_sidebar(move |canvas, area, _| draw_level(canvas, area, &mut shared.borrow_mut()))
}

/// The gamemaster's: the game's own rows.
pub fn choices(shared: &Shared) -> Page {
    let game = shared.borrow().setter.as_ref().map(|setter| setter.game);
    let rows = move |cx: &Context| {
        let rows =
            game.map(|game| with_game!(game, G => (G::rows(cx), link_row("How to play", |_| how_to_play::<G>()))));
        rows.map_or(Vec::new(), |(own, help)| own.into_iter().chain([help]).collect())
    };
    with_level(Page::new("Level and rules", rows), shared)
}

/// A guest's: the settings in force.
pub fn rules(shared: &Shared) -> Page {
    let own = Shared::clone(shared);
    let rows = move |_: &Context| {
        let session = own.borrow();
        session.game().map_or(Vec::new(), |game| {
            with_game!(game, G => {
                let facts = session.room().laid::<G>().into_iter().flat_map(|laid| G::facts(&laid.stage));
                let facts = facts.map(|(label, value)| action_row(label, |_, _| {}).with_value(value));
                [link_row("How to play", |_| how_to_play::<G>())].into_iter().chain(facts).collect()
            })
        })
    };
    with_level(Page::new("The rules", rows), shared)
}

pub fn members(shared: &Shared) -> Page {
    let shared = Shared::clone(shared);
    Page::new("Guests and bots", move |cx| {
        let session = shared.borrow();
        let Some(skill) = session.game().map(|game| with_game!(game, G => G::SKILL)) else { return Vec::new() };
        let add = deed(&shared, "Add a bot", |session, _, cx| {
            if session.rule(|gamemaster| gamemaster.add_bot(skill_of(skill, &cx.prefs))) == Some(false) {
                cx.notify("The room is full.");
            }
        });
        let clear = |session: &mut Session| _ = session.rule(|gamemaster| gamemaster.clear_scores());
        let mut rows = vec![
            add.with_help("It is always ready, and plays every game."),
            setting_row(skill, cx).with_help("Of the bots that you add from now on."),
            page(&shared, "Clear the scores", move |shared| confirm(shared, "Clear the scores?".into(), clear))
                .with_help("Begin a new match."),
        ];
        for member in session.room().lobby().members.iter().filter(|member| member.id != session.room().me()) {
            let (id, name, player) = (member.id, member.name(), member.players.first().map(|player| &player.info));
            let remove = move |session: &mut Session| _ = session.rule(|gamemaster| gamemaster.remove(id));
            let label = format!("Remove {name}");
            let row = match player.and_then(|player| player.bot).filter(|_| member.sort == Sort::Bot) {
                Some(skill) => deed(&shared, label, move |session, _, _| remove(session))
                    .with_value(format!("{} bot", SKILLS[skill as usize])),
                None => page(&shared, &label, move |shared| confirm(shared, format!("Remove {name}?"), remove))
                    .with_help("To keep somebody out for good, change the code as well."),
            };
            rows.push(row.coloured(player.map_or(theme::INK, |player| colour_of(player).visible())));
        }
        rows
    })
}

/// A row that does something and closes its page.
fn answer(shared: &Shared, label: &str, deed: impl FnOnce(&mut Session) + 'static) -> Row<RowAction> {
    let shared = Shared::clone(shared);
    let act: RowAction = Box::new(move |_, _| {
        deed(&mut shared.borrow_mut());
        Transition::Pop
    });
    Row::new(act, label)
}

fn confirm(shared: &Shared, question: String, deed: impl Fn(&mut Session) + Copy + 'static) -> Page {
    let shared = Shared::clone(shared);
    Page::new(question, move |_| vec![answer(&shared, "No", |_| {}), answer(&shared, "Yes", deed)])
}

pub fn leaving(shared: &Shared) -> Page {
    let shared = Shared::clone(shared);
    Page::new("Leave the room?", move |_| {
        let session = shared.borrow();
        let room = session.room();
        let has_guests = room
            .lobby()
            .members
            .iter()
            .any(|member| member.id != room.me() && member.sort != Sort::Bot && !member.away);
        let (leave, close) = (
            answer(&shared, "Leave", |session| session.act(Room::leave)),
            answer(&shared, "Close the room", |session| session.act(Room::close)),
        );
        let mut rows = vec![answer(&shared, "Stay", |_| {}).with_help("Back to the room.")];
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
pub fn couch(shared: &Shared) -> PartyMenu {
    let (shared, seated) = (Shared::clone(shared), Shared::clone(shared));
    let rows = move |cx: &Context| {
        let watching = shared.borrow().watching;
        vec![
            players_row(cx).with_help(
                "Names, colours and buttons. Friends at this PC join by pressing their own button, shown below.",
            ),
            setting_row(&ALWAYS_READY, cx),
            deed(&shared, "Only watch", |session, _, _| session.watching = !session.watching)
                .with_adjustable_value(if watching { "on" } else { "off" })
                .with_help("Take no seat."),
        ]
    };
    PartyMenu::new("Players here", rows, move || !seated.borrow().is_seated())
}
