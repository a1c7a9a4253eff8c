//! The upgrades that each of Classic's ships chooses between after a fight.

use std::cmp::Ordering;

use super::hulls::Hull;
use super::sprites::draw_pickup;
use crate::games::qwar::Campaign;
use crate::games::qwar::rules::{PickupKind, Ship, ShipClass, Tuning, Upgrade, UpgradeSpec};
use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::sim::PlayerInfo;
use crate::ui::{badge, colour_of, theme};

const ROW: i32 = 118;

pub fn draw(canvas: &mut Canvas, area: Rect, campaign: &Campaign, players: &[PlayerInfo]) {
    let count = players.len() as i32;
    let (heading, rows) = area.centred(600, 34 + count * ROW).split_top(34);
    canvas.label(heading, "Choose one", theme::HEADING.centred());
    for (seat, (ship, player)) in campaign.ships().iter().zip(players).enumerate() {
        let (name, cards) = rows.cell((1, count), seat).split_top(20);
        badge::name(canvas, player, name.inset(6, 0));
        for (index, &upgrade) in ship.offer.iter().enumerate() {
            let (card, cursor) = (cards.cell((3, 1), index).inset(4, 2), index == usize::from(ship.cursor));
            if cursor || !ship.chosen {
                let colour = colour_of(player).visible();
                theme::panel_edged(
                    canvas,
                    card,
                    if ship.chosen {
                        theme::GREEN
                    } else if cursor {
                        theme::GOLD
                    } else {
                        theme::RAISED
                    },
                );
                draw_card(canvas, card.inset(8, 6), upgrade, ship, campaign, cursor);
                draw_icon(canvas, Vec2f::from((card.x + 32, card.y + 48)), upgrade, colour);
            }
        }
    }
}

fn draw_card(canvas: &mut Canvas, area: Rect, upgrade: Upgrade, ship: &Ship, campaign: &Campaign, cursor: bool) {
    let (UpgradeSpec { name, help, .. }, (title, rest)) = (upgrade.spec(), area.split_left(54).1.split_top(20));
    let (text, foot) = rest.split_bottom(14);
    canvas.label(title, name, theme::LABEL.coloured(if cursor { theme::GOLD } else { theme::INK }));
    canvas.paragraph(text, help, theme::PROSE);
    draw_gain(canvas, foot, upgrade, ship, campaign.tuning());
}

/// Draws what an upgrade would make of a ship, at the left of `area`: its levels, its shields or its points.
pub fn draw_gain(canvas: &mut Canvas, area: Rect, upgrade: Upgrade, ship: &Ship, tuning: &Tuning) {
    let green = theme::LABEL.coloured(theme::GREEN);
    if upgrade == Upgrade::Salvage {
        canvas.label(area, format_args!("+{}", tuning.salvage_points), green);
    }
    if upgrade == Upgrade::Repair {
        let repaired = ship.shields.saturating_add(tuning.repair_shields).min(ship.max_shields(tuning));
        canvas.label(area, format_args!("{} → {repaired}", ship.shields), green);
    }
    for level in 0..upgrade.spec().max_level {
        let colour = match level.cmp(&ship.level(upgrade)) {
            Ordering::Less => theme::CYAN,
            Ordering::Equal => theme::GREEN,
            Ordering::Greater => theme::RAISED,
        };
        canvas.fill(Rect::new(area.x + 20 * i32::from(level), area.centre().1 - 4, 16, 7), colour);
    }
}

fn draw_icon(canvas: &mut Canvas, centre: Vec2f, upgrade: Upgrade, trim: Colour) {
    let at = |x: f32, y: f32| centre + Vec2f::new(x, y);
    let mut bolt = |x: f32, y: f32, lean: f32, width: f32, colour: Colour| {
        canvas.shape(Sdf::line(at(x, y), at(x + lean, y - 7.0), width, Colour::WHITE).outlined(1.2, colour));
    };
    match upgrade {
        Upgrade::Repair | Upgrade::Salvage => {
            let kind = if upgrade == Upgrade::Repair { PickupKind::ShieldCell } else { PickupKind::Gem };
            draw_pickup(canvas, centre, 2.6, kind);
            return;
        }
        Upgrade::RapidFire => {
            for y in [-6.0, -18.0, -30.0] {
                bolt(0.0, y, 0.0, 1.5, theme::CYAN);
            }
        }
        Upgrade::Spread => {
            for side in [-1.0, 0.0, 1.0] {
                bolt(side * 10.0, -16.0, side * 3.0, 1.5, theme::CYAN);
            }
        }
        Upgrade::HeavyShots => bolt(0.0, -17.0, 0.0, 6.0, theme::CYAN),
        Upgrade::Seekers => {
            for side in [-1.0, 1.0] {
                bolt(side * 17.0, -12.0, side * -5.0, 3.0, theme::ORANGE);
            }
        }
        Upgrade::Engines => {
            for x in [-3.0, 3.0] {
                bolt(x, 33.0, 0.0, 3.0, theme::ORANGE);
            }
        }
        _ => canvas.shape(Sdf::ring(at(0.0, 12.0), 21.0, 2.0, theme::CYAN)),
    }
    Hull::Player(ShipClass::Kestrel).draw(canvas, at(0.0, 12.0), 1.1, -std::f32::consts::FRAC_PI_2, trim);
}
