//! The panel and the advice of a person's game.

use std::time::Duration;

use super::art::{self, team_colour};
use super::panel::{draw_head, line, ruled};
use super::world_view::WorldView;
use crate::controls::Action;
use crate::games::zappy::contest::{Advice, Contest, HANDS, MAX_FOOD, PUSH_INTERVAL, RARE};
use crate::games::zappy::rules::{FOOD, RESOURCES, Recipe, STONES, TOP_LEVEL};
use crate::gfx::{Canvas, Rect};
use crate::ui::theme::{self, LABEL, PROSE, SMALL};
use crate::ui::{Clock, Context, KeyHint, draw_hints};

pub(super) fn draw_panel(
    canvas: &mut Canvas,
    area: Rect,
    world: &WorldView,
    contest: &Contest,
    best: Option<Duration>,
) {
    let best = best.map_or_else(|| format!("speed {}", world.frequency), |best| format!("best {}", Clock(best)));
    let rest = draw_head(canvas, area, world, [&format!("time {}", Clock(contest.time)), &best]);
    let Some(leader) = world.players.get(&contest.leader()) else { return };
    let mut rest = ruled(canvas, rest);

    let (word, slots) = line(&mut rest, 22).split_left(40);
    canvas.label(word, "hands", SMALL);
    let mut carried = STONES.flat_map(|kind| std::iter::repeat_n(kind, leader.stock[kind] as usize));
    for index in 0..HANDS as i32 {
        let slot = Rect::new(slots.x + index * 23, slots.y, 21, 21);
        theme::rounded(canvas, slot, theme::NIGHT);
        if let Some(kind) = carried.next() {
            canvas.stretched(&art::item(kind), slot.centred(15, 15), 1.0);
        }
    }
    let rested = 1.0 - contest.push_ready_at.saturating_sub(world.units as u64) as f32 / PUSH_INTERVAL as f32;
    let fed = leader.stock[FOOD] as f32 / MAX_FOOD as f32;
    for (name, share, is_good) in [("food", fed, fed >= 0.25), ("push", rested, rested >= 1.0)] {
        let (word, meter) = line(&mut rest, 11).split_left(40);
        canvas.label(word, name, SMALL);
        theme::meter(canvas, meter.inset(0, 2), share, if is_good { theme::GREEN } else { theme::ORANGE });
    }

    rest = ruled(canvas, rest);
    rest = draw_rituals(canvas, rest, world, contest, leader.level);
    rest = ruled(canvas, rest);
    for (text, team) in contest.news.iter().take((rest.h / 10).max(0) as usize) {
        canvas.label(line(&mut rest, 10), text, SMALL.coloured(team_colour(*team)));
    }
}

/// The stones of each ritual to come. Those that lie in camp are bright, and the rare ones still to fetch are framed.
fn draw_rituals(canvas: &mut Canvas, mut area: Rect, world: &WorldView, contest: &Contest, level: u8) -> Rect {
    canvas.label(line(&mut area, 11), "Bring the framed stones to camp", SMALL);
    let mut pile = contest.pile(world);
    for (from, recipe) in (level..TOP_LEVEL).filter_map(|from| Some((from, Recipe::from_level(from)?))) {
        let row = line(&mut area, 15);
        if from == level {
            theme::rounded(canvas, row.inset(-3, 0), theme::RAISED);
        }
        canvas.label(row, from + 1, LABEL.coloured(if from == level { theme::GOLD } else { theme::DIM }));
        let stones = STONES.flat_map(|kind| std::iter::repeat_n(kind, recipe.stones[kind] as usize));
        for (index, kind) in stones.enumerate() {
            let spot = Rect::new(row.x + 12 + 14 * index as i32, row.y + 1, 14, 14);
            let is_there = pile[kind] > 0;
            pile[kind] = pile[kind].saturating_sub(1);
            let is_errand = !is_there && (RARE[kind] || (contest.is_guided && from == 1));
            if is_errand {
                canvas.border(spot, 1, art::ITEM_COLOURS[kind]);
            }
            canvas.stretched(
                &art::item(kind),
                spot.centred(10, 10),
                if is_there {
                    1.0
                } else if is_errand {
                    0.7
                } else {
                    0.25
                },
            );
        }
    }
    let mut key = line(&mut area, 13);
    for kind in STONES.filter(|&kind| RARE[kind]) {
        canvas.stretched(&art::item(kind), Rect::new(key.x, key.y + 2, 10, 10), 1.0);
        let width = canvas.label(key.split_left(12).1, RESOURCES[kind], SMALL.coloured(art::ITEM_COLOURS[kind]));
        key = key.split_left(width + 16).1;
    }
    area
}

/// The advice across the top of the field, and the button that it calls for across the bottom.
pub(super) fn draw_advice(canvas: &mut Canvas, cx: &Context, field: Rect, advice: &Advice) {
    let lines = PROSE.wrap(&advice.text, field.w - 16).count() as i32;
    let strip = field.split_top(lines * PROSE.line_pitch() + 6).0;
    canvas.fill(strip, theme::NIGHT.faded(0.85));
    let colour = if advice.is_urgent { theme::ORANGE } else { theme::INK };
    canvas.paragraph(strip.inset(8, 3), &advice.text, PROSE.coloured(colour).centred());
    if let Some((action, words)) = advice.press {
        let area = field.split_bottom(48).1.centred(230, 26);
        theme::panel_edged(canvas, area, theme::GOLD);
        let key = if action == Action::More { KeyHint::MORE } else { KeyHint::Own(std::slice::from_ref(&action)) };
        draw_hints(canvas, cx, area, &[(key, words)]);
    }
}
