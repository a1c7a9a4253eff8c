//! The Cup's first screen, on which it is settled who takes part.

use super::couch::CouchCup;
use super::{BOTS, LEGS, SKILL, Trophies, route};
use crate::app::games::action_games;
use crate::arcade::{PartyMenu, TwistCard, players_row, seats};
use crate::games::ALL;
use crate::gfx::{Canvas, Rect};
use crate::ui::{Context, Row, RowAction, Transition, setting_row, theme};

const POSTER: (i32, i32) = (110, 88);
const TWIST: (i32, i32) = (62, 34);
/// How long a leg takes on average, with the screens before it.
const LEG_SECONDS: i32 = 80;
const RULES: &str = "Each player that you beat is a point. A wheel, or whoever is last, gives each leg a twist. The final counts double.";

pub fn line_up(cx: &mut Context) -> PartyMenu {
    seats::tidy(cx);
    let rows = |cx: &Context| {
        let start: RowAction = Box::new(|_, cx| {
            let cup = CouchCup::new(cx);
            cx.report(cup).map_or(Transition::Stay, Transition::push)
        });
        let help = "Friends join by pressing their own button. In a room, the gamemaster begins a Cup in the lobby.";
        let legs = cx.prefs.get(&LEGS);
        let minutes = (legs * LEG_SECONDS + 30) / 60;
        vec![
            Row::new(start, "Start!").coloured(theme::GREEN).with_help(help),
            setting_row(&LEGS, cx)
                .with_help(format!("The games take turns. {legs} legs last about {minutes} minutes.")),
            setting_row(&BOTS, cx),
            setting_row(&SKILL, cx),
            players_row(cx),
        ]
    };
    PartyMenu::new("The Cup", rows, || true).with_sidebar(
        |cx| {
            let trophies = Trophies::load(&*cx.disk);
            let trophies = cx.report(trophies);
            Box::new(move |canvas, area, cx| draw_sidebar(canvas, area, trophies.as_ref(), cx))
        },
        cx,
    )
}

/// Draws the games, the legs, and under them the trophies or, until there are any, the twists.
fn draw_sidebar(canvas: &mut Canvas, area: Rect, trophies: Option<&Trophies>, cx: &Context) {
    let games = || ALL.iter().filter(|game| game.action.is_some());
    let (posters, rest) = area.split_top(POSTER.1);
    for (index, game) in games().enumerate() {
        let cell = posters.cell((games().count() as i32, 1), index).inset(1, 0);
        let poster = Rect::sized(POSTER).translated((cell.centre().0 - POSTER.0 / 2, cell.y));
        canvas.clipped(cell, |canvas| canvas.within(poster, |canvas| (game.poster)(canvas, cx.menu_time())));
    }
    let (strip, rest) = rest.split_top(4).1.split_top(route::HEIGHT);
    route::draw(canvas, strip, cx.prefs.get(&LEGS) as u8, None);
    let mut rest = rest.split_top(6).1;
    let trophies = trophies.filter(|trophies| !trophies.holders.is_empty());
    if trophies.is_none() || rest.h > 150 {
        rest = rest.split_top(canvas.paragraph(rest, RULES, theme::PROSE.coloured(theme::INK)) + 8).1;
    }
    match trophies {
        Some(trophies) => trophies.draw(canvas, rest, 0),
        None => draw_twists(canvas, rest),
    }
}

/// Draws as many of the twists as fit.
fn draw_twists(canvas: &mut Canvas, area: Rect) {
    let mut cards: Vec<&TwistCard> = Vec::new();
    for card in action_games().flat_map(|game| game.twists()) {
        if cards.iter().all(|other| other.name != card.name) {
            cards.push(card);
        }
    }
    let grid = (area.w / TWIST.0, area.h / TWIST.1);
    for (index, card) in cards.into_iter().take((grid.0 * grid.1).max(0) as usize).enumerate() {
        let (icon, name) = area.cell(grid, index).centred(TWIST.0, TWIST.1).split_top(22);
        card.draw_icon(canvas, icon.centre(), 2, card.colour);
        canvas.label(name, card.name, theme::SMALL.centred());
    }
}
