//! The row of seats by which people join: each presses their own button.

use super::player::cycle_colour;
use super::{Seating, player_page};
use crate::controls::{Action, Device, MAX_LOCAL_PLAYERS, Nav, Press, Pressed};
use crate::gfx::{Canvas, Rect};
use crate::prefs::PLAYERS;
use crate::sim::Name;
use crate::sound::effects;
use crate::ui::{Context, Hint, KeyHint, Row, Transition, badge, cap_width, colour_of, draw_cap, theme};

const HEIGHT: i32 = 50;
/// For a screen with a menu over the seats.
pub const HINTS: &[Hint<'static>] = &[
    (KeyHint::Text("←↑↓→"), "change"),
    (KeyHint::ACCEPT, "choose"),
    (KeyHint::MORE, "your player"),
    (KeyHint::BACK, "back"),
];

/// Unseats those whose pads are gone, and sees to it that somebody is seated.
pub fn tidy(cx: &mut Context) {
    cx.party.members.retain(|member| !member.unplugged);
    if cx.party.members.is_empty() {
        cx.party.resize(cx.prefs.get(&PLAYERS) as usize, &cx.controls);
    }
}

/// Takes a press that gives the seat of an unplugged pad to its device. Seats are given back one by one, by a
/// press, because two pads of one kind may swap when replugged.
pub fn reclaim(press: &Press, cx: &mut Context) -> bool {
    let claim = cx.party.unclaimed().zip(press.device.filter(|_| press.nav == Some(Nav::Accept)));
    let claimed = claim.is_some_and(|(member, device)| cx.party.claim(member, device));
    if claimed {
        cx.play(effects::JOIN);
    }
    claimed
}

/// The name of the first player whose pad is unplugged.
pub fn stranded(cx: &Context) -> Option<&Name> {
    cx.party.unclaimed().map(|member| &cx.prefs.players[cx.party.members[member].player].name)
}

/// Takes a press that joins, leaves or edits a player. `area` is where the seats were drawn.
pub fn press(press: &Press, area: Rect, cx: &mut Context) -> Option<Transition> {
    let seated = press.device.and_then(|device| cx.party.position(device));
    let edit = |member: usize, cx: &Context| {
        Some(Transition::push(player_page(cx.party.members.get(member)?.player, Seating::Open)))
    };
    match (press.what, press.device, seated) {
        (Pressed::Click(at), ..) => edit((0..MAX_LOCAL_PLAYERS).find(|&seat| card(area, seat).contains(at))?, cx),
        _ if press.repeat => None,
        // A pad that has no seat must still be able to leave the screen.
        (_, Some(device), None) if press.nav == Some(Nav::Back) && cx.party.turns_away(device) => None,
        (_, Some(device), None) if joins(press, device) => {
            let joined = cx.party.join(device);
            cx.play(if joined { effects::JOIN } else { effects::REFUSE });
            Some(Transition::Stay)
        }
        // The first pad's brake goes back, and Space chooses, as on every screen.
        (.., Some(member)) if press.action == Some(Action::Brake) && member > 0 && press.nav != Some(Nav::Accept) => {
            cx.party.leave(member);
            cx.play(effects::BACK);
            Some(Transition::Stay)
        }
        _ if press.nav == Some(Nav::More) => edit(seated.unwrap_or(0), cx),
        _ => None,
    }
}

/// Takes a seated player's left or right, which changes their colour unless the menu's `chosen` row has a use for it.
pub fn recolour<T>(press: &Press, chosen: Option<&Row<T>>, cx: &mut Context) -> bool {
    let way = match press.action {
        _ if press.repeat || press.nav.is_some() && chosen.is_some_and(|row| row.adjustable) => return false,
        Some(Action::Left) => -1,
        Some(Action::Right) => 1,
        _ => return false,
    };
    let Some(member) = press.device.and_then(|device| cx.party.position(device)) else { return false };
    cycle_colour(cx.party.members[member].player, way, cx);
    cx.play(effects::MOVE);
    true
}

/// Any button of a pad will do, since a cheap pad's are not named; a stick may only have drifted.
fn joins(press: &Press, device: Device) -> bool {
    let is_direction = press.action.is_some_and(|action| {
        !matches!(action, Action::Go | Action::Brake | Action::Pause | Action::More | Action::Special)
    });
    match device {
        Device::Keys(_) => press.action == Some(Action::Go),
        Device::Pad(_) => !is_direction,
    }
}

fn card(area: Rect, seat: usize) -> Rect {
    area.cell((MAX_LOCAL_PLAYERS as i32, 1), seat).inset(2, 0)
}

/// Along the bottom of `body`. Only the first `playing` of the party take part. Gives the room above, and the seats' own.
pub fn draw(canvas: &mut Canvas, body: Rect, playing: usize, cx: &Context) -> (Rect, Rect) {
    let (above, area) = body.split_bottom(HEIGHT);
    let area = area.inset(-2, 0);
    let pads = cx.controls.pads().map(Device::Pad);
    let mut free =
        pads.chain((0..MAX_LOCAL_PLAYERS).map(Device::Keys)).filter(|&device| cx.party.position(device).is_none());
    let small = theme::SMALL.centred();
    let mut players = cx.players().into_iter();
    for seat in 0..MAX_LOCAL_PLAYERS {
        let card = card(area, seat);
        let (top, lines) = card.inset(3, 3).split_top(23);
        let (first, second) = lines.split_top(10);
        if let Some((member, player)) = cx.party.members.get(seat).zip(players.next()) {
            let colour = colour_of(&player).visible();
            theme::panel_edged(canvas, card, if seat < playing { colour } else { theme::RAISED });
            // It hops when its buttons are pressed, so that everyone can find their own.
            let (x, y) = cx.actions(seat).stick();
            let name_lines = if theme::SMALL.width(&player.name) <= first.w { 1 } else { 2 };
            let (top, name) = Rect { h: top.h + first.h, ..top }.split_bottom(name_lines * first.h);
            badge::emblem(
                canvas,
                &player,
                (top.centre().0 + (x * 5.0) as i32, top.centre().1 + (y * 3.0) as i32).into(),
                top.h as f32 * 0.35,
            );
            canvas.label(top.inset(4, 0), "◀", theme::LABEL.coloured(theme::FAINT));
            canvas.label(top.inset(4, 0), "▶", theme::LABEL.coloured(theme::FAINT).right());
            canvas.label(name, &player.name, theme::LABEL.centred().coloured(colour));
            canvas.label(
                second,
                if seat < playing { device_name(member.device, cx) } else { "sits out".into() },
                small,
            );
        } else if let Some(device) = free.next() {
            theme::rounded(canvas, card, theme::RAISED);
            theme::rounded(canvas, card.inset(1, 1), theme::NIGHT);
            let face = cx.key_cap(device, Action::Go).map_or_else(|| "-".into(), |cap| cap.to_string());
            canvas.clipped(top, |canvas| draw_cap(canvas, top.centred(cap_width(&face), 14).corner(), face));
            canvas.label(first, "to join with", small);
            canvas.label(second, device_name(device, cx), small);
        }
    }
    (above, area)
}

/// "Pad 2", or a set's four direction keys.
pub(super) fn device_name(device: Device, cx: &Context) -> String {
    let cap = |action: Action| cx.key_cap(device, action).map(|cap| cap.to_string());
    let caps: Vec<String> =
        [Action::Up, Action::Left, Action::Down, Action::Right].into_iter().filter_map(cap).collect();
    match device {
        Device::Pad(pad) => format!("pad {}", pad + 1),
        Device::Keys(_) if caps.iter().all(|cap| cap.starts_with("Num")) => {
            format!("Num {}", caps.join(" ").replace("Num", ""))
        }
        Device::Keys(_) if caps.len() == 4 && caps.concat().chars().count() > 12 => format!("{}…{}", caps[0], caps[3]),
        Device::Keys(_) => caps.join(" "),
    }
}
