//! Showing the party its own buttons: over a round's start, and in How to play.

use super::Playable;
use crate::controls::Action;
use crate::gfx::{Canvas, Rect, Style};
use crate::prefs::Profile;
use crate::sim::PlayerInfo;
use crate::ui::{Context, HowToPlay, KeyHint, badge, cap_width, draw_cap, draw_hints, theme};

const LINE: i32 = 16;

/// What each group of a player's buttons does in a game.
pub type Legend = &'static [(&'static [Action], &'static str)];
/// A game's [`Playable::legend`].
type Legends = fn(&Profile) -> Legend;

/// A bar along the top that reminds `people`, who are the party in its order, of their buttons, two at a time.
pub fn draw_reminder(canvas: &mut Canvas, legend: Legends, people: &[PlayerInfo], cx: &Context) {
    let bar = canvas.area().split_top(2 * LINE).0;
    let first = 2 * (cx.now.as_secs() as usize % people.len().div_ceil(2).max(1));
    let shown = &people[first..people.len().min(first + 2)];
    canvas.fill(bar, theme::PANEL);
    canvas.fill(bar.split_bottom(1).1, theme::EDGE);
    let (lines, pause) = bar.inset(8, 0).split_right(90);
    draw_controls(canvas, lines.centred(lines.w, shown.len() as i32 * LINE - 2), legend, shown, first, cx);
    draw_hints(canvas, cx, pause, &[(KeyHint::Pause, "pause")]);
}

/// One line for each of `people`, who are the party from its `first` member on. Gives the height used.
pub fn draw_controls(
    canvas: &mut Canvas,
    area: Rect,
    legend: Legends,
    people: &[PlayerInfo],
    first: usize,
    cx: &Context,
) -> i32 {
    let widest = people.iter().map(|player| theme::LABEL.width(&player.name)).max().unwrap_or(0);
    let names = 20 + widest.clamp(72, 96);
    for (line, (player, member)) in (0..).zip(people.iter().zip(cx.party.members.iter().skip(first))) {
        let profile = &cx.prefs.players[member.player];
        let (name, rest) = Rect { y: area.y + line * LINE, h: 14, ..area }.split_left(names);
        badge::name(canvas, player, name);
        let caps = |actions: &'static [Action]| actions.iter().filter_map(|&action| cx.key_cap(member.device, action));
        let width = |style: Style| -> i32 {
            let entry = |&(actions, meaning): &(&'static [Action], &str)| {
                caps(actions).map(|cap| cap_width(cap) + 2).sum::<i32>() + style.width(meaning) + style.height() - 4
            };
            legend(profile).iter().map(entry).sum()
        };
        let style = theme::PROSE.shrunk_until(|style| width(style) <= rest.w);
        let mut x = rest.x + 4;
        for &(actions, meaning) in legend(profile) {
            let first = x;
            for cap in caps(actions) {
                x += draw_cap(canvas, (x, rest.y), cap) + 2;
            }
            if x > first {
                x += canvas.label(Rect { x: x + 2, w: rest.right() - x, ..rest }, meaning, style) + style.height() - 4;
            }
        }
    }
    people.len() as i32 * LINE
}

pub fn how_to_play<G: Playable>() -> HowToPlay {
    HowToPlay { game: G::TITLE, draw_body: teach::<G> }
}

fn teach<G: Playable>(canvas: &mut Canvas, area: Rect, cx: &Context) {
    let people = cx.players();
    let controls = draw_controls(canvas, area, G::legend, &people[..people.len().min(G::MAX_SEATS)], 0, cx);
    let (tips, pictures) = area.split_top(controls).1.split_bottom(G::GUIDE.map_or(0, |guide| guide.height));
    HowToPlay::draw_tips(canvas, tips, G::PRESENTATION.tips);
    if let Some(guide) = G::GUIDE {
        (guide.draw)(canvas, pictures);
    }
}
