//! The two ways in which a leg gets its twist: the wheel, and the pick of whoever is last.

use std::f32::consts::{FRAC_PI_2, TAU};

use super::state::{CupState, Leg};
use crate::arcade::TwistCard;
use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::play::Cup;
use crate::ui::theme;

/// The seconds for which the wheel's needle spins.
pub const SPIN_TIME: f32 = 3.6;
const TURNS: f32 = 3.0;
/// The corners along a wedge's rim.
const RIM_CORNERS: u8 = 7;

/// How many wedges the needle has passed after so many seconds. It slows, and stops on the leg's twist.
fn wedges_passed(leg: &Leg, seconds: f32) -> f32 {
    let left = 1.0 - (seconds / SPIN_TIME).clamp(0.0, 1.0);
    (TURNS * leg.twists.len() as f32 + leg.plan.choices[0] as f32) * (1.0 - left.powf(2.6))
}

/// How many times the needle has clicked on to a wedge.
pub fn clicks(leg: &Leg, seconds: f32) -> u32 {
    wedges_passed(leg, seconds).round() as u32
}

pub fn draw_wheel(canvas: &mut Canvas, area: Rect, leg: &Leg, seconds: f32) {
    let (left, right) = area.split_left(area.w / 2);
    let (middle, radius) = (Vec2f::from(left.centre()), left.h.min(left.w).min(320) as f32 / 2.0 - 6.0);
    let (count, lit) = (leg.twists.len(), clicks(leg, seconds) as usize % leg.twists.len());
    let at = |wedges: f32, share: f32| {
        middle + Vec2f::from_angle(wedges * TAU / count as f32 - FRAC_PI_2) * (radius * share)
    };
    canvas.shape(Sdf::disc(middle, radius + 5.0, theme::NIGHT));
    for (index, card) in leg.twists.iter().enumerate() {
        let rim = (0..RIM_CORNERS)
            .map(|corner| at(index as f32 - 0.48 + 0.96 * f32::from(corner) / f32::from(RIM_CORNERS - 1), 1.0));
        let (fill, ink) = if index == lit {
            (card.colour, theme::NIGHT)
        } else {
            (card.colour.lerp(theme::NIGHT, 0.72), card.colour)
        };
        canvas.shape(Sdf::polygon(rim.chain([at(index as f32, 0.03)]), fill));
        let ((x, y), scale) = (at(index as f32, 0.72).point(), (radius / 41.0) as i32);
        card.draw_icon(canvas, (x, y - 7), scale, ink);
        canvas.text((x, y - 5 + 9 * scale / 2), card.name, theme::SMALL.coloured(ink).centred());
    }
    canvas.shape(Sdf::ring(middle, radius + 2.0, 5.0, theme::GOLD));
    let (needle, across) = (wedges_passed(leg, seconds), count as f32 / 4.0);
    let corners = [at(needle, 0.48), at(needle + across, 0.08), at(needle - across, 0.08)];
    canvas.shape(Sdf::polygon(corners, Colour::WHITE).outlined(2.0, theme::NIGHT));
    canvas.shape(Sdf::disc(middle, radius * 0.12, theme::GOLD).outlined(2.0, theme::NIGHT));

    let (heading, card) = right.centred(right.w.min(280), right.h.min(220)).split_top(30);
    canvas.label(heading.split_bottom(8).0, leg.game.title(), theme::HEADING.centred());
    draw_card(canvas, card, leg.twists[lit], seconds >= SPIN_TIME);
}

/// Draws the choices, of which the one at `cursor` is lit until one has been picked. Gives where each stands.
pub fn draw_pick(canvas: &mut Canvas, area: Rect, state: &CupState, lit: Option<usize>) -> [Rect; Cup::CHOICES] {
    let (heading, cards) = area.centred(area.w, area.h.min(270)).split_top(46);
    let (upper, lower) = heading.split_top(22);
    let name = state.picker.as_ref().map_or("The last player", |player| &player.name);
    let words = match state.cup.pick {
        None => format!("{name} picks the twist"),
        Some(_) => format!("{name} has picked"),
    };
    canvas.label(upper, words, theme::HEADING.centred());
    let reason = format_args!("Whoever is last chooses how {} is played.", state.leg.game.title());
    canvas.label(lower.split_bottom(6).0, reason, theme::PROSE.coloured(theme::INK).centred());
    std::array::from_fn(|choice| {
        let place = cards.cell((Cup::CHOICES as i32, 1), choice).inset(5, 0);
        draw_card(canvas, place, state.leg.twists[state.leg.plan.choices[choice]], lit == Some(choice));
        place
    })
}

fn draw_card(canvas: &mut Canvas, area: Rect, card: &TwistCard, is_lit: bool) {
    theme::panel_edged(canvas, area, if is_lit { card.colour } else { theme::RAISED });
    let (rest, help) = area.inset(10, 10).split_bottom(3 * theme::PROSE.line_pitch());
    let (icon, name) = rest.split_bottom(30);
    let colour = if is_lit { card.colour } else { card.colour.lerp(theme::PANEL, 0.45) };
    if is_lit {
        theme::rounded(canvas, icon, card.colour.lerp(theme::PANEL, 0.8));
    }
    card.draw_icon(canvas, icon.centre(), icon.h.min(icon.w) / 12, colour);
    let size = if theme::HEADING.width(card.name) <= name.w { 2 } else { 1 };
    canvas.label(name, card.name, theme::LABEL.sized(size).coloured(colour).centred());
    canvas.paragraph(help, card.help, theme::PROSE.coloured(if is_lit { theme::INK } else { theme::DIM }).centred());
}
