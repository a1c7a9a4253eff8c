//! The summary of a Frontier run: its route, what ended it, and each ship's build. And the list of feats.

use std::cell::RefCell;
use std::fmt::Display;

use super::icons::draw_build;
use super::sprites::Sprites;
use super::{chart, words};
use crate::arcade::DrawSummary;
use crate::games::qwar::rules::{Cause, Combo, Phase, STEP, Ship, Upgrade};
use crate::games::qwar::{Campaign, Feat, Feats};
use crate::gfx::{Canvas, Rect};
use crate::sim::{PlayerInfo, Sim};
use crate::ui::{Clock, Context, Page, action_row, badge, theme};

const SHIP_ROW: i32 = 21;

pub fn of(campaign: &Campaign, players: &[PlayerInfo]) -> DrawSummary {
    let (campaign, players, sprites) = (campaign.predict_copy(), players.to_vec(), RefCell::new(Sprites::default()));
    let names = build_in_words(&campaign.ships()[0]);
    Box::new(move |canvas, area| {
        let (top, ships) = area.split_top(140);
        let (route, facts) = top.split_left(204);
        canvas.in_pixels(route.split_bottom(4).0, |canvas| {
            chart::draw_flown(canvas, &mut sprites.borrow_mut(), &campaign)
        });
        draw_facts(canvas, facts.split_left(10).1, &campaign);
        for (index, (ship, player)) in (0..).zip(campaign.ships().iter().zip(&players)) {
            let (name, rest) = Rect { y: ships.y + index * SHIP_ROW, h: SHIP_ROW, ..ships }.split_left(114);
            let (class, build) = rest.split_left(60);
            badge::name(canvas, player, name);
            canvas.label(class, ship.class.name(), theme::LABEL.coloured(theme::DIM));
            draw_build(canvas, build, ship);
        }
        if players.len() == 1 {
            canvas.fitted_paragraph(ships.split_top(SHIP_ROW + 3).1, &names, theme::PROSE);
        }
    })
}

fn build_in_words(ship: &Ship) -> String {
    let upgrade = |(upgrade, level): (Upgrade, u8)| match level {
        1 => upgrade.spec().name.to_owned(),
        _ => format!("{} {level}", upgrade.spec().name),
    };
    let combos =
        Combo::ALL.into_iter().filter(|&combo| ship.has_combo(combo)).map(|combo| format!("{} combo", combo.name()));
    Vec::from_iter(ship.build().map(upgrade).chain(combos)).join(", ")
}

fn draw_facts(canvas: &mut Canvas, area: Rect, campaign: &Campaign) {
    let (tally, (ending, numbers)) = (campaign.log().tally, area.split_top(72));
    let (heading, rest) = ending.split_top(16);
    let plan = campaign.plan(campaign.place());
    let (verb, cause) = match campaign.phase() {
        Phase::Over { won: true, .. } => ("You beat", plan.and_then(|plan| plan.boss).map(Cause::Enemy)),
        Phase::Over { finished: true, .. } => ("Lost to", tally.last_blow),
        _ => ("Given up", None),
    };
    canvas.label(
        heading,
        format_args!("{verb} {}", cause.map_or("", Cause::name)),
        theme::LABEL.coloured(theme::ORANGE),
    );
    let (portrait, advice) = rest.split_left(46);
    match cause {
        Some(Cause::Enemy(kind)) => {
            chart::draw_portrait(canvas, kind, (portrait.x + 20, portrait.y + 24).into(), 20.0);
            if matches!(campaign.phase(), Phase::Over { won: false, .. }) {
                canvas.fitted_paragraph(advice, words::advice(kind), theme::PROSE);
            }
        }
        Some(Cause::LongGuns) => _ = canvas.paragraph(rest, "they shell a ship that sits still", theme::PROSE),
        Some(Cause::Condition(condition)) => _ = canvas.paragraph(rest, words::condition_help(condition), theme::PROSE),
        Some(Cause::Rock) => _ = canvas.paragraph(rest, "find the gaps, shoot your own, or dash through", theme::PROSE),
        None => {}
    }
    let mut line = |index: usize, label: &str, value: &dyn Display| {
        canvas.label(numbers.cell((1, 4), index), label, theme::PROSE);
        canvas.label(numbers.cell((1, 4), index), value, theme::LABEL.right());
    };
    line(0, "Time", &Clock(STEP * campaign.ticks()));
    line(1, "Jumps", &campaign.route().len().saturating_sub(1));
    line(2, "Destroyed", &tally.kills);
    line(3, "Best multiplier", &tally.best_multiplier.max(1));
}

pub fn feats_page(cx: &mut Context) -> Page {
    let feats = Feats::load(&*cx.disk);
    let feats = cx.report(feats);
    Page::new("Feats", move |_| {
        let row = |feat: &Feat| {
            let is_done = feats.as_ref().is_some_and(|feats| feats.has(feat));
            let row = action_row(feat.task, |_, _| {}).with_help(format!("{}: {}, in Frontier.", feat.name, feat.task));
            row.with_value(if is_done { "done" } else { "-" }).coloured(if is_done {
                theme::GREEN
            } else {
                theme::FAINT
            })
        };
        Feat::ALL.iter().map(row).collect()
    })
}
