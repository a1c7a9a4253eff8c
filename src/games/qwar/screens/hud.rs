//! The bar over a campaign: shields, the score, and what is left to do.

use std::time::Duration;

use super::sprites::draw_pickup;
use crate::games::qwar::Campaign;
use crate::games::qwar::rules::{Enemy, Mission, Phase, PickupKind, STEP, Sector, Ship, Tuning};
use crate::gfx::{Canvas, Rect, Style};
use crate::sim::{PlayerInfo, Seat};
use crate::ui::{Clock, badge, colour_of, theme};

pub const HEIGHT: i32 = 32;
const CARD: i32 = 180;
const SORTIE_CARD: i32 = 90;
/// The least room for the score and the task.
const MIDDLE: i32 = 128;

pub fn draw(canvas: &mut Canvas, area: Rect, campaign: &Campaign, players: &[PlayerInfo]) {
    let (mut middle, count) = (theme::score_bar(canvas, area).inset(6, 1), players.len());
    let width = CARD.min((middle.w - MIDDLE) / count.max(1) as i32);
    let (left, right) = (count.div_ceil(2), count / 2);
    let (lefts, rest) = middle.split_left(width * left as i32);
    let rights = rest.split_right(width * right as i32).1;
    middle = rest.split_right(rights.w).0.inset(10, 0);
    for (seat, (ship, player)) in campaign.ships().iter().zip(players).enumerate() {
        let card =
            if seat < left { lefts.cell((left as i32, 1), seat) } else { rights.cell((right as i32, 1), seat - left) };
        draw_card(canvas, card.inset(if count > 2 { 3 } else { 0 }, 0), ship, player, campaign.tuning());
    }
    if !campaign.tuning().frontier {
        let (score, task) = middle.split_left(middle.w / 2 + 10);
        canvas.label(score, campaign.score(), theme::HEADING.centred());
        draw_classic_task(canvas, task, campaign);
        return;
    }
    let ((upper, lower), scrap) = (middle.split_top(14), campaign.ships().first().map_or(0, |ship| ship.scrap));
    if middle.w < 2 * MIDDLE {
        canvas.label(upper, campaign.score(), theme::LABEL.coloured(theme::GOLD).centred());
        if campaign.phase() == Phase::Fight {
            draw_frontier_task(canvas, lower, campaign, theme::LABEL.centred());
        } else {
            canvas.label(lower, format_args!("{scrap} scrap"), theme::LABEL.centred());
        }
        return;
    }
    canvas.label(middle.split_right(MIDDLE).0, campaign.score(), theme::HEADING.centred());
    draw_frontier_task(canvas, upper, campaign, theme::LABEL.right());
    let used = canvas.label(lower, format_args!("{scrap} scrap"), theme::LABEL.coloured(theme::GOLD).right());
    draw_pickup(canvas, (lower.right() - used - 8, lower.centre().1).into(), 0.7, PickupKind::Gem);
}

/// Draws a sortie's clock and scores: those of the people at this screen, and of as many leaders as fit.
pub fn draw_sortie(
    canvas: &mut Canvas,
    area: Rect,
    left: Duration,
    campaign: &Campaign,
    players: &[PlayerInfo],
    local: &[Seat],
) {
    let (clock, cards) = theme::score_bar(canvas, area).inset(6, 1).split_left(72);
    canvas.label(clock, Clock(left + STEP * 59), theme::HEADING);
    let mut seats: Vec<Seat> = (0..players.len()).collect();
    seats.sort_by_cached_key(|seat| (!local.contains(seat), campaign.sortie_place(*seat)));
    seats.truncate(local.len().max((cards.w / SORTIE_CARD) as usize));
    seats.sort_unstable();
    for (index, &seat) in seats.iter().enumerate() {
        let (ship, tuning) = (&campaign.ships()[seat], campaign.tuning());
        let card = cards.cell((seats.len() as i32, 1), index).inset(2, 0);
        canvas.fill(card, theme::RAISED);
        let (lines, meters) = card.inset(2, 0).split_bottom(5);
        let (upper, lower) = lines.split_top(12);
        let (emblem, score) = upper.split_left(14);
        let leads = campaign.sortie_place(seat) == 1 && ship.score > 0;
        badge::emblem(canvas, &players[seat], (emblem.x + 5, emblem.centre().1).into(), 4.0);
        canvas.label(score, ship.score, theme::LABEL.coloured(if leads { theme::GOLD } else { theme::INK }));
        if ship.multiplier(tuning) > 1 && card.w >= SORTIE_CARD - 4 {
            let style = theme::LABEL.coloured(theme::GREEN).right();
            canvas.label(score, format_args!("x{}", ship.multiplier(tuning)), style);
        }
        // Where the name has no room, the emblem says who it is.
        if theme::SMALL.width(&players[seat].name) <= lower.w {
            canvas.label(lower, &players[seat].name, theme::SMALL.coloured(colour_of(&players[seat]).visible()));
        }
        let shields = f32::from(ship.shields) / f32::from(ship.max_shields(tuning));
        let bar = meters.split_top(2).0;
        canvas.fill(bar, theme::NIGHT);
        canvas.fill(
            bar.split_left((bar.w as f32 * shields) as i32).0,
            if shields < 0.4 { theme::RED } else { theme::GREEN },
        );
        draw_charge(canvas, meters.split_bottom(2).1, ship, tuning);
    }
}

fn draw_classic_task(canvas: &mut Canvas, area: Rect, campaign: &Campaign) {
    let (sector, (upper, lower)) = (campaign.sector(), area.split_top(14));
    let style = theme::LABEL.coloured(theme::DIM).right();
    if campaign.phase() != Phase::Fight {
        canvas.label(upper, "Alert", style);
        canvas.label(lower, format_args!("{}%", campaign.alert()), style.coloured(theme::ORANGE));
        return;
    }
    let seconds = Clock(STEP * sector.belt_left.saturating_add(59));
    match (sector.belt_left, sector.boss(), sector.escorts()) {
        (1.., ..) => canvas.label(upper, format_args!("Survive {seconds}"), style.coloured(theme::GOLD)),
        (0, Some(boss), _) => canvas.label(upper, boss.spec().name, style),
        (0, None, 0) => canvas.label(upper, "Salvage", style),
        (0, None, raiders) => canvas.label(upper, format_args!("Raiders: {raiders}"), style),
    };
    if let Some(boss) = sector.boss() {
        draw_boss_meter(canvas, lower.split_right(lower.w.min(160)).1.inset(0, 2), boss);
    }
}

fn draw_frontier_task(canvas: &mut Canvas, area: Rect, campaign: &Campaign, style: Style) {
    let Sector { mission, belt_left, .. } = campaign.sector();
    match campaign.phase() {
        Phase::Fight if mission.hatches > 0 => {
            let hatch = (Mission::HATCHES + 1).saturating_sub(mission.hatches);
            canvas.label(area, format_args!("Hatch {hatch}/{}", Mission::HATCHES), style)
        }
        Phase::Fight if mission.freighter.is_some() => canvas.label(area, "Escort", style),
        Phase::Fight if mission.wave < mission.waves => {
            canvas.label(area, format_args!("Wave {}/{}", mission.wave, mission.waves), style)
        }
        Phase::Fight if campaign.sector().threats() == 0 => {
            canvas.label(area, format_args!("Belt {}", Clock(STEP * belt_left.saturating_add(59))), style)
        }
        Phase::Fight => canvas.label(area, format_args!("{} left", campaign.sector().threats()), style),
        _ => canvas.label(area, format_args!("Alert {}%", campaign.alert()), style.coloured(theme::ORANGE)),
    };
}

pub fn draw_boss_meter(canvas: &mut Canvas, area: Rect, boss: &Enemy) {
    theme::meter(canvas, area, boss.hull as f32 / boss.max_hull as f32, theme::RED);
    let phases = i32::from(boss.spec().phases);
    for phase in 1..phases {
        canvas.fill(Rect { x: area.x + area.w * phase / phases, w: 1, ..area }, theme::INK);
    }
}

fn draw_card(canvas: &mut Canvas, area: Rect, ship: &Ship, player: &PlayerInfo, tuning: &Tuning) {
    let (upper, lower) = area.split_top(14);
    let (name, multiplier) = upper.split_right(24);
    badge::name(canvas, player, name);
    if ship.multiplier(tuning) > 1 {
        canvas.label(
            multiplier,
            format_args!("x{}", ship.multiplier(tuning)),
            theme::LABEL.coloured(theme::GOLD).right(),
        );
    }
    let colour = match ship.shields {
        0..30 => theme::RED,
        30..60 => theme::GOLD,
        _ => theme::GREEN,
    };
    let (meters, number) = lower.split_right(30);
    let (shields, special) = if tuning.frontier { meters.split_top(8) } else { (meters.inset(0, 2), Rect::default()) };
    theme::meter(canvas, shields, f32::from(ship.shields) / f32::from(ship.max_shields(tuning)), colour);
    canvas.label(number, ship.shields, theme::LABEL.coloured(colour).right());
    draw_charge(canvas, special.inset(1, 1), ship, tuning);
}

fn draw_charge(canvas: &mut Canvas, area: Rect, ship: &Ship, tuning: &Tuning) {
    let charge = f32::from(ship.charge.min(tuning.special_charge)) / f32::from(tuning.special_charge);
    canvas.fill(area, theme::NIGHT);
    let colour = if ship.is_charged(tuning) { theme::GOLD } else { theme::ORANGE.lerp(theme::NIGHT, 0.3) };
    canvas.fill(area.split_left((area.w as f32 * charge) as i32).0, colour);
}
