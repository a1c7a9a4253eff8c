//! The side panel: the teams' progress, what is selected, and the log.

use super::Focus;
use super::art::{self, team_colour, team_shape};
use super::world_view::{Player, WorldView};
use crate::games::zappy::ai::in_plain_words;
use crate::games::zappy::rules::{MEAL_UNITS, Place, RESOURCES, Recipe, Stock, TOP_LEVEL};
use crate::gfx::{CachedLayer, Canvas, Rect};
use crate::ui::badge;
use crate::ui::theme::{self, LABEL, SMALL};

pub(super) const WIDTH: i32 = 184;
const TEAM_HEIGHT: i32 = 24;

/// Draws the panel's head, with two small lines beside the title, and the teams. Gives the room that is left.
pub(super) fn draw_head(canvas: &mut Canvas, area: Rect, world: &WorldView, lines: [&str; 2]) -> Rect {
    canvas.fill(area, theme::PANEL);
    canvas.fill(area.split_left(2).0, theme::EDGE);
    let (title, rest) = area.split_left(2).1.split_top(26);
    canvas.gradient(title, theme::RAISED, theme::NIGHT);
    canvas.label(title.inset(8, 0), "ZAPPY", theme::HEADING);
    let (upper, lower) = title.inset(8, 3).split_top(10);
    canvas.label(upper, lines[0], SMALL.coloured(theme::INK).right());
    canvas.label(lower, lines[1], SMALL.right());
    theme::stripes(canvas, rest.split_top(3).0);
    draw_teams(canvas, rest.inset(8, 8), world)
}

/// The panel of somebody who is watching. `log` keeps the picture of its log.
pub(super) fn draw(canvas: &mut Canvas, area: Rect, world: &WorldView, focus: Focus, log: &mut CachedLayer) {
    let grain = if world.is_paused { 1 } else { 10 };
    let time = format!("time {}", world.units as u64 / grain * grain);
    let speed = if world.is_paused { "paused".to_owned() } else { format!("speed {}", world.frequency) };
    let mut rest = draw_head(canvas, area, world, [&time, &speed]);
    rest = match focus {
        Focus::Player(number) => world.players.get(&number).map_or(rest, |player| {
            let rest = ruled(canvas, rest);
            draw_player(canvas, rest, world, (number, player))
        }),
        Focus::Tile(place) => {
            let rest = ruled(canvas, rest);
            draw_tile(canvas, rest, world, place)
        }
        Focus::Nothing => rest,
    };
    rest = ruled(canvas, rest);
    let is_selected = |number: u64| focus == Focus::Player(number);
    if world.trace.front().is_some_and(|(number, _)| is_selected(*number)) {
        let lines = world.trace.iter().take_while(|(number, _)| is_selected(*number));
        let latest: Vec<&String> = lines.take((rest.h / 10).max(0) as usize).map(|(_, text)| text).collect();
        for text in latest.into_iter().rev() {
            let style = SMALL.coloured(if text.starts_with('>') { theme::INK } else { theme::DIM });
            match text.strip_prefix("> Broadcast ").and_then(in_plain_words) {
                Some(words) => canvas.excerpt(line(&mut rest, 10), format_args!("> Broadcast ({words})"), style),
                None => canvas.excerpt(line(&mut rest, 10), text, style),
            };
        }
        return;
    }
    let count = (rest.h / 10).max(0) as usize;
    log.draw(canvas, rest, &world.log, |canvas| {
        let mut rest = canvas.area();
        canvas.fill(rest, theme::PANEL);
        for (text, team) in world.log.iter().take(count) {
            canvas.excerpt(line(&mut rest, 10), text, SMALL.coloured(team.map_or(theme::INK, team_colour)));
        }
    });
}

/// Takes a line off the top.
pub(super) fn line(area: &mut Rect, height: i32) -> Rect {
    let (top, rest) = area.split_top(height);
    *area = rest;
    top
}

pub(super) fn ruled(canvas: &mut Canvas, mut area: Rect) -> Rect {
    canvas.fill(line(&mut area, 7).inset(0, 3), theme::EDGE);
    area
}

/// The leaders, each with the levels of the six players that must reach the top.
fn draw_teams(canvas: &mut Canvas, mut area: Rect, world: &WorldView) -> Rect {
    let mut order = (0..world.teams.len()).collect::<Vec<usize>>();
    let fitting = (area.h / 3 / TEAM_HEIGHT) as usize;
    if order.len() > fitting {
        let levels = Vec::from_iter(world.teams.iter().map(|team| team.best().sum::<u8>()));
        order.sort_unstable_by_key(|&team| (std::cmp::Reverse(levels[team]), team));
    }
    for index in order.into_iter().take(fitting) {
        let team = &world.teams[index];
        let colour = team_colour(index);
        let (name, bars) = line(&mut area, TEAM_HEIGHT).split_top(11);
        canvas.shape(badge::shape(team_shape(index), (name.x + 4, name.y + 5).into(), 4.0, colour));
        let alive = canvas.label(name, format_args!("{} alive", team.levels.iter().sum::<usize>()), SMALL.right());
        canvas.label(name.split_left(13).1.split_right(alive + 4).0, &team.name, LABEL.coloured(colour));
        for (place, level) in team.best().enumerate() {
            let bar = Rect { h: 9, ..bars.cell((6, 1), place).split_right(2).0 };
            canvas.fill(bar, theme::NIGHT);
            let fill = if level == TOP_LEVEL { theme::ORANGE } else { colour.lerp(theme::NIGHT, 0.45) };
            canvas.fill(bar.split_left(bar.w * i32::from(level) / i32::from(TOP_LEVEL)).0, fill);
            canvas.label(bar, level, SMALL.coloured(theme::INK).centred());
        }
    }
    area
}

fn draw_item(canvas: &mut Canvas, row: Rect, kind: usize) {
    canvas.stretched(&art::item(kind), Rect::new(row.x, row.y, 10, 10), 1.0);
    canvas.label(row.split_left(14).1, RESOURCES[kind], SMALL.coloured(art::ITEM_COLOURS[kind]));
}

fn draw_tile(canvas: &mut Canvas, mut area: Rect, world: &WorldView, place: Place) -> Rect {
    canvas.label(line(&mut area, 12), format_args!("Tile {},{}", place.0, place.1), LABEL.coloured(theme::GOLD));
    let players = world.players_at(place).count();
    let eggs = world.eggs.values().filter(|egg| egg.0 == place).count();
    canvas.label(line(&mut area, 11), format_args!("players {players}   eggs {eggs}"), SMALL);
    for (kind, count) in world.stock_at(place).into_iter().enumerate() {
        let row = line(&mut area, 11);
        draw_item(canvas, row, kind);
        canvas.label(row, count, LABEL.coloured(if count > 0 { theme::INK } else { theme::FAINT }).right());
    }
    area
}

/// Hunger, and the inventory beside what the next elevation needs.
fn draw_player(canvas: &mut Canvas, mut area: Rect, world: &WorldView, (number, player): (u64, &Player)) -> Rect {
    let head = line(&mut area, 12);
    let style = LABEL.coloured(team_colour(player.team));
    canvas.label(head, format_args!("#{number}"), style);
    canvas.label(head, format_args!("Level {}", player.level), LABEL.right());
    let (word, meter) = line(&mut area, 12).split_left(26);
    let meals = world.life_of(player) as f32 / MEAL_UNITS as f32;
    canvas.label(word, "life", SMALL);
    theme::meter(canvas, meter.inset(0, 2), meals / 12.0, if meals < 4.0 { theme::RED } else { theme::GREEN });
    let column = |row: Rect, index: usize| row.split_left(66).1.cell((3, 1), index);
    let heads = line(&mut area, 10);
    for (index, word) in ["has", "tile", "needs"].into_iter().enumerate() {
        canvas.label(column(heads, index), word, SMALL.right());
    }
    let recipe = Recipe::from_level(player.level).unwrap_or_default();
    let there: Stock = world.stock_at(player.place);
    let draw_counts = |canvas: &mut Canvas, row: Rect, counts: [u32; 3]| {
        let verdict = if counts[0].saturating_add(counts[1]) >= counts[2] { theme::GREEN } else { theme::ORANGE };
        for (index, count) in counts.into_iter().enumerate().filter(|&(_, count)| count > 0) {
            canvas.label(
                column(row, index),
                count,
                LABEL.coloured(if index == 2 { verdict } else { theme::INK }).right(),
            );
        }
    };
    for (kind, on_tile) in there.into_iter().enumerate() {
        let row = line(&mut area, 11);
        draw_item(canvas, row, kind);
        draw_counts(canvas, row, [player.stock[kind], on_tile, recipe.stones[kind]]);
    }
    let row = line(&mut area, 11);
    let peers = world.players_at(player.place).filter(|(_, other)| other.level == player.level);
    canvas.label(row, format_args!("level {} players", player.level), SMALL);
    draw_counts(canvas, row, [0, peers.count() as u32, recipe.players as u32]);
    if !player.said.is_empty() {
        let is_code = player.said.len() > 24 && !player.said.contains(' ');
        let words = match in_plain_words(&player.said) {
            Some(words) => format!("\"{words}\""),
            None if is_code => "Sent a message in code".to_owned(),
            None => format!("\"{}\"", player.said),
        };
        canvas.excerpt(line(&mut area, 10), words, SMALL);
    }
    for words in SMALL.wrap(&player.trouble, area.w).take(4) {
        canvas.label(line(&mut area, 10), words, SMALL.coloured(theme::ORANGE));
    }
    area
}
