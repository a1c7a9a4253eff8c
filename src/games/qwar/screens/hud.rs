//! The bar over a campaign: shields, the score, and what is left to do.

use crate::games::qwar::Campaign;
use crate::games::qwar::rules::{Phase, STEP, Ship, Tuning};
use crate::gfx::{Canvas, Rect};
use crate::sim::PlayerInfo;
use crate::ui::{Clock, badge, theme};

pub const HEIGHT: i32 = 32;
const CARD: i32 = 180;

pub fn draw(canvas: &mut Canvas, area: Rect, campaign: &Campaign, players: &[PlayerInfo]) {
    let bar = theme::score_bar(canvas, area);
    let (first, rest) = bar.inset(6, 1).split_left(CARD);
    let (middle, second) = rest.split_right(if players.len() > 1 { CARD } else { 0 });
    for ((ship, player), card) in campaign.ships().iter().zip(players).zip([first, second]) {
        draw_card(canvas, card, ship, player, campaign.tuning());
    }
    let (score, task) = middle.inset(10, 0).split_left(middle.w / 2);
    canvas.label(score, campaign.score(), theme::HEADING.centred());
    let (sector, (upper, lower)) = (campaign.sector(), task.split_top(14));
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
        let meter = lower.split_right(lower.w.min(160)).1.inset(0, 2);
        theme::meter(canvas, meter, boss.hull as f32 / boss.max_hull as f32, theme::RED);
        let phases = i32::from(boss.spec().phases);
        for phase in 1..phases {
            canvas.fill(Rect { x: meter.x + meter.w * phase / phases, w: 1, ..meter }, theme::INK);
        }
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
    let (meter, number) = lower.split_right(30);
    theme::meter(canvas, meter.inset(0, 2), f32::from(ship.shields) / f32::from(ship.max_shields(tuning)), colour);
    canvas.label(number, ship.shields, theme::LABEL.coloured(colour).right());
}
