//! Frontier's rows of cards: the hangar, rewards, traders and hails.

use std::f32::consts::FRAC_PI_2;

use super::hulls::Hull;
use super::icons::{Icon, draw_build};
use super::sprites::draw_pickup;
use super::upgrades::draw_gain;
use super::{chart, words};
use crate::games::qwar::Campaign;
use crate::games::qwar::rules::{Card, Combo, Offer, OfferKind, PickupKind, Plan, Ship, ShipClass, Upgrade};
use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::sim::PlayerInfo;
use crate::ui::{badge, colour_of, theme};

const HEADING: i32 = 30;
const CARD_HEIGHT: i32 = 204;
/// Under the cards: the players' markers, a line on the card that is pointed at, and the build.
const MARKERS: i32 = 18;
const FOOT: i32 = MARKERS + 18 + 22;

fn block(area: Rect) -> Rect {
    area.centred(area.w.min(760) - 8, HEADING + CARD_HEIGHT + FOOT)
}

/// Where the card of this index is, when the offer is drawn in `area`.
pub fn place_of(area: Rect, offer: &Offer, index: usize) -> Rect {
    let count = (offer.cards().count() as i32).max(1);
    let row = block(area).split_top(HEADING).1.split_top(CARD_HEIGHT).0;
    row.centred(row.w.min(200 * count), row.h).cell((count, 1), index).inset(3, 0)
}

/// `focus` is the seat whose levels and combinations are shown.
pub fn draw(canvas: &mut Canvas, area: Rect, campaign: &Campaign, players: &[PlayerInfo], focus: usize) {
    let (offer, ship, block) = (campaign.offer(), &campaign.ships()[focus], block(area));
    draw_heading(canvas, block.split_top(HEADING - 6).0, campaign, ship);
    for (index, card) in offer.cards().enumerate() {
        let place = place_of(area, offer, index);
        let is_on_it = |ship: &Ship| usize::from(ship.cursor) == index && !ship.away;
        let edge = match is_on_it(ship) {
            true if ship.chosen => theme::GREEN,
            true => theme::GOLD,
            false => theme::RAISED,
        };
        theme::panel_edged(canvas, place, edge);
        draw_card(canvas, place.inset(7, 7), card, campaign, ship, colour_of(&players[focus]).visible());
        if !offer.is_open_to(ship, index, campaign.tuning()) && !ship.chosen {
            canvas.fill(place.inset(2, 2), theme::NIGHT.faded(0.6));
        }
        for (seat, (other, player)) in
            campaign.ships().iter().zip(players).enumerate().filter(|(_, (other, _))| is_on_it(other))
        {
            let at = Vec2f::from((
                place.centre().0 + 20 * seat as i32 - 10 * (players.len() as i32 - 1),
                place.bottom() + MARKERS / 2 + 2,
            ));
            badge::emblem(canvas, player, at, 5.0);
            if other.chosen {
                canvas.shape(Sdf::ring(at, 8.0, 1.5, theme::GREEN));
            }
        }
    }
    let (line, build) = block.split_bottom(FOOT - MARKERS).1.split_top(18);
    if let Some(Card::Upgrade(upgrade)) = offer.cards().nth(ship.cursor.into()) {
        draw_combo_line(canvas, line, upgrade, ship);
    }
    if offer.kind == OfferKind::Hangar {
        let help = "On keys, hold fire to lock on. Or aim with the mouse or a second stick.";
        canvas.label(line, help, theme::PROSE.coloured(theme::INK).centred().shadowed());
    }
    draw_build(canvas, build.centred((20 * ship.build().count() as i32).min(build.w), build.h), ship);
}

fn draw_heading(canvas: &mut Canvas, area: Rect, campaign: &Campaign, ship: &Ship) {
    let style = theme::HEADING.centred();
    match campaign.offer().kind {
        OfferKind::Hangar => {
            let seconds = Offer::HANGAR_STEPS.saturating_sub(campaign.phase_age()).div_ceil(60);
            canvas.label(
                area,
                format_args!("Launch in {seconds}"),
                theme::LABEL.coloured(theme::INK).right().shadowed(),
            );
            canvas.label(area, "Choose your ship", style)
        }
        OfferKind::Reward(2..) if ship.taken == 0 => canvas.label(area, "Choose two", style),
        OfferKind::Reward(2..) => canvas.label(area, "Choose one more", style),
        OfferKind::Reward(_) => canvas.label(area, "Choose one", style),
        OfferKind::Trader => canvas.label(area, format_args!("Trader: you have {} scrap", ship.scrap), style),
        OfferKind::Hail => canvas.label(area, campaign.plan(campaign.place()).map_or("", words::title), style),
    };
}

fn draw_card(canvas: &mut Canvas, area: Rect, card: Card, campaign: &Campaign, ship: &Ship, trim: Colour) {
    let (tuning, plan) = (campaign.tuning(), campaign.plan(campaign.place()));
    let (picture, rest) = area.split_top(50);
    let (title, rest) = rest.split_top(18);
    let (text, foot) = rest.split_bottom(16);
    let rest_help = format!("Rest, and restore {} shields.", tuning.rest_shields);
    let (icon, name, help) = match card {
        Card::Ship(class) => return draw_class(canvas, area, class, campaign, trim),
        Card::Upgrade(upgrade) => (Icon::of_upgrade(upgrade), upgrade.spec().name, upgrade.spec().help),
        Card::Engage => (Icon::FIGHT, "Take it on", plan.map_or("", words::task)),
        Card::PassBy => (Icon::LEAVE, "Pass by", rest_help.as_str()),
        Card::Leave => (Icon::LEAVE, "Leave", "Scrap that is left scores at the goal."),
    };
    canvas.shape(Sdf::glow(picture.centre().into(), 34.0, icon.colour.faded(0.3).as_light()));
    icon.draw(canvas, picture.centre().into(), 17.0);
    canvas.label(title, name, theme::LABEL.coloured(icon.colour).centred());
    canvas.fitted_paragraph(text, help, theme::PROSE.coloured(theme::INK).centred());
    match (card, plan) {
        (Card::Upgrade(upgrade), _) => {
            let width = if upgrade.spec().max_level > 0 { 20 * i32::from(upgrade.spec().max_level) - 4 } else { 72 };
            draw_gain(canvas, foot.centred(width, foot.h).union(foot.split_left(foot.w / 2).1), upgrade, ship, tuning);
            if ship.combo_made_by(upgrade).is_some() {
                canvas.label(text.split_bottom(12).1, "COMBO", theme::LABEL.coloured(theme::PINK).centred());
            }
        }
        (Card::Engage, Some(plan)) => draw_stakes(canvas, rest.split_bottom(54).1, plan),
        _ => {}
    }
    let price = campaign.offer().price(card, tuning);
    if price > 0 {
        draw_pickup(canvas, (picture.x + 3, picture.y + 4).into(), 0.7, PickupKind::Gem);
        canvas.text((picture.x + 10, picture.y), price, theme::LABEL.coloured(theme::GOLD));
    }
}

fn draw_stakes(canvas: &mut Canvas, area: Rect, plan: &Plan) {
    let (risk, reward) = area.split_top(18);
    chart::draw_risk(canvas, risk.centre().into(), 12.0, plan.risk);
    canvas.paragraph(
        reward,
        words::reward(plan.reward),
        theme::PROSE.coloured(Icon::of_reward(plan.reward).colour).centred(),
    );
}

fn draw_class(canvas: &mut Canvas, area: Rect, class: ShipClass, campaign: &Campaign, trim: Colour) {
    let (stats, [handling, special]) = (class.stats(campaign.tuning()), words::class_help(class));
    let (picture, rest) = area.split_top(56);
    let (title, rest) = rest.split_top(16);
    let (text, rest) = rest.split_top(36);
    let (bars, foot) = rest.split_top(44);
    Hull::Player(class).draw(canvas, picture.centre().into(), 1.6, -FRAC_PI_2, trim);
    canvas.label(title, class.name(), theme::LABEL.coloured(theme::GOLD).centred());
    canvas.paragraph(text, handling, theme::PROSE.coloured(theme::INK).centred());
    let shares = [
        ("Shields", stats.shields),
        ("Speed", stats.thrust),
        ("Range", stats.range),
        ("Dash", 9000 / stats.dash_cooldown),
    ];
    for (index, (name, percent)) in shares.into_iter().enumerate() {
        let (label, meter) = bars.cell((1, 4), index).split_left(62);
        canvas.label(label, name, theme::LABEL.coloured(theme::DIM));
        theme::meter(canvas, meter.inset(0, 1), f32::from(percent) / 150.0, theme::CYAN);
    }
    canvas.paragraph(
        foot.split_top(3).1,
        &format!("{}: {special}", class.special_name()),
        theme::PROSE.coloured(theme::GOLD).centred(),
    );
}

/// Says what an upgrade combines with, so that a player can plan for it.
fn draw_combo_line(canvas: &mut Canvas, area: Rect, upgrade: Upgrade, ship: &Ship) {
    let Some(combo) = Combo::ALL.into_iter().find(|combo| combo.parts().contains(&upgrade)) else { return };
    let [one, other] = combo.parts();
    let partner = if one == upgrade { other } else { one };
    let (whose, colour) = if ship.has(partner) { ("your ", theme::PINK) } else { ("", theme::DIM) };
    canvas.label(
        area,
        format_args!("With {whose}{} it makes {}: {}.", partner.spec().name, combo.name(), combo.help()),
        theme::PROSE.coloured(colour).centred().shadowed(),
    );
}
