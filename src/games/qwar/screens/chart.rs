//! The map between sectors: what each holds, the way taken, and where to go next.

use std::f32::consts::PI;

use super::hulls::{Hull, draw_station};
use super::icons::Icon;
use super::sprites::{Sprite, Sprites, draw_pickup};
use crate::arcade::scrolled;
use crate::games::qwar::rules::{Chart, Encounter, EnemyKind, PickupKind, Plan};
use crate::games::qwar::{Campaign, Cell, GridPos, Map};
use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::sim::{PlayerInfo, Shape};
use crate::ui::{badge, colour_of, theme};

/// In units. A map that would need smaller cells scrolls.
const SMALLEST_CELL: i32 = 50;
const LARGEST_CELL: i32 = 84;
/// A cell's side, in the pixels of the field that its sprites are measured in.
const CELL_ART: f32 = 100.0;

pub fn describe(cell: Cell) -> &'static str {
    const WORDS: [&str; 12] = [
        "Quiet, with salvage adrift",
        "One raider",
        "Two raiders",
        "A station",
        "A station and one raider",
        "A station and two raiders",
        "An asteroid belt",
        "Asteroids and one raider",
        "Asteroids and two raiders",
        "Asteroids and a station",
        "Asteroids, a station and one raider",
        "Asteroids, a station and two raiders",
    ];
    WORDS[6 * usize::from(cell.asteroids) + 3 * usize::from(cell.station) + usize::from(cell.ships.min(2))]
}

/// Where the sectors of a map lie on a canvas.
#[derive(Clone, Copy)]
pub struct Grid {
    corner: (i32, i32),
    side: i32,
}

impl Grid {
    /// The grid on which `campaign` is drawn in `area`, in pixels of which `zoom` make a unit.
    pub fn of(campaign: &Campaign, area: Rect, zoom: i32) -> Self {
        let (map, here) = (campaign.map(), campaign.place());
        let (columns, rows) = (map.width() as i32, map.height() as i32);
        let side = (area.w / columns).min(area.h / rows).clamp(SMALLEST_CELL * zoom, LARGEST_CELL * zoom);
        let edge = |at: u8, cells: i32, room: i32| scrolled(i32::from(at) * side + side / 2, cells * side, room);
        Self { corner: (area.x + edge(here.0, columns, area.w), area.y + edge(here.1, rows, area.h)), side }
    }

    /// The grid on which all of `map` fits in `area`.
    fn fitting(map: &Map, area: Rect) -> Self {
        let side = (area.w / map.width() as i32).min(area.h / map.height() as i32).max(1);
        Self { corner: area.centred(side * map.width() as i32, side * map.height() as i32).corner(), side }
    }

    pub fn cell(self, GridPos(column, row): GridPos) -> Rect {
        Rect::new(column.into(), row.into(), 1, 1).scaled(self.side).translated(self.corner)
    }

    fn middle(self, place: GridPos) -> Vec2f {
        self.cell(place).centre().into()
    }
}

fn draw_tile(canvas: &mut Canvas, area: Rect, danger: f32, is_goal: bool) {
    let tile = area.inset((area.w / 24).max(1), (area.w / 24).max(1));
    theme::rounded(canvas, tile, if is_goal { theme::GOLD } else { theme::RAISED.lerp(theme::PINK, danger / 9.0) });
    theme::rounded(canvas, tile.inset(1, 1), theme::NIGHT.lerp(theme::PINK, danger / 30.0));
}

/// A place in a cell, from its middle, in the measure of its art.
fn spot(area: Rect, x: f32, y: f32) -> Vec2f {
    Vec2f::from(area.centre()) + Vec2f::new(x, y) * (area.w as f32 / CELL_ART)
}

fn facing_left(hull: Hull) -> Sprite {
    Sprite::ship(hull, PI, Colour::CLEAR)
}

fn draw_cell(canvas: &mut Canvas, sprites: &mut Sprites, area: Rect, cell: Cell, is_goal: bool) {
    draw_tile(canvas, area, f32::from(cell.asteroids) + 2.0 * f32::from(cell.station) + f32::from(cell.ships), is_goal);
    let mut put = |sprite: Sprite, x: f32, y: f32| sprites.draw(canvas, sprite, spot(area, x, y), 1.0);
    let (alone, beside) = (!cell.station && cell.ships == 0, if cell.ships > 0 { 1.0 } else { 0.0 });
    let rocks: &[(u8, f32, f32)] = if alone {
        &[(19, -12.0, -8.0), (12, 21.0, 16.0), (7, 20.0, -22.0), (6, -18.0, 26.0)]
    } else {
        &[(10, -30.0, -30.0), (7, -33.0, 31.0), (6, -8.0, 36.0)]
    };
    for (shape, &(radius, x, y)) in (0..).zip(rocks).filter(|_| cell.asteroids) {
        put(Sprite::Rock { shape: shape % 3, radius, turn: 0 }, x, y);
    }
    if cell.station {
        put(Sprite::Station { citadel: is_goal, radius: 25, turn: 0 }, -13.0 * beside, 0.0);
    }
    for (ship, hull) in (0..cell.ships).zip([EnemyKind::Chaser, EnemyKind::Flanker].map(Hull::Enemy)) {
        let y = if cell.ships == 2 { 42.0 * f32::from(ship) - 21.0 } else { 0.0 };
        put(facing_left(hull), if cell.station { 26.0 } else { 4.0 + y / 2.0 }, y);
    }
    if cell.is_empty() {
        put(Sprite::Pickup(PickupKind::Gem), 0.0, 0.0);
    }
}

/// A Frontier sector: what it holds in the middle, its condition and its reward above, and its risk below.
fn draw_plan(canvas: &mut Canvas, sprites: &mut Sprites, area: Rect, plan: &Plan, is_goal: bool) {
    let (cell, scale) = (plan.cell, area.w as f32 / CELL_ART);
    draw_tile(canvas, area, 1.3 * f32::from(plan.risk.saturating_sub(1)), is_goal);
    let mut put = |sprite: Sprite, x: f32, y: f32| sprites.draw(canvas, sprite, spot(area, x, y), 1.0);
    for (shape, (radius, x, y)) in (0..).zip([(11, -29.0, 12.0), (7, -31.0, -8.0), (6, -12.0, 23.0)]) {
        if cell.asteroids {
            put(Sprite::Rock { shape, radius, turn: 0 }, x, y);
        }
    }
    match plan.encounter {
        _ if plan.boss.is_some() => {}
        Encounter::Battle if cell.station => put(Sprite::Station { citadel: false, radius: 22, turn: 0 }, -2.0, -2.0),
        Encounter::Battle => {
            put(facing_left(Hull::Enemy(plan.featured)), if cell.ships > 0 { -5.0 } else { 3.0 }, -3.0)
        }
        Encounter::Escort => put(Sprite::ship(Hull::Freighter, 0.0, Colour::CLEAR), 0.0, 2.0),
        Encounter::Derelict => put(Sprite::ship(Hull::Derelict, 0.4, Colour::CLEAR), -2.0, 0.0),
        Encounter::Ambush => Icon::AMBUSH.draw(canvas, spot(area, 0.0, -2.0), 19.0 * scale),
        Encounter::Cache => Icon::CRATE.draw(canvas, spot(area, 0.0, 4.0), 21.0 * scale),
        Encounter::Trader => {
            for (x, y) in [(-14.0, 14.0), (14.0, 14.0), (0.0, -11.0)] {
                draw_pickup(canvas, spot(area, x, y), 2.0 * scale, PickupKind::Gem);
            }
        }
    }
    for (ship, kind) in (0..cell.ships).zip([EnemyKind::Chaser, EnemyKind::Flanker]) {
        Hull::Enemy(kind).draw(canvas, spot(area, 31.0, 17.0 - 21.0 * f32::from(ship)), 0.6 * scale, PI, Colour::CLEAR);
    }
    if let Some(boss) = plan.boss {
        draw_portrait(canvas, boss, spot(area, 0.0, -4.0), 33.0 * scale);
    }
    if let Some(condition) = plan.condition {
        Icon::of_condition(condition).draw(canvas, spot(area, -31.0, -31.0), 9.0 * scale);
    }
    if plan.encounter != Encounter::Trader && !is_goal {
        Icon::of_reward(plan.reward).draw(canvas, spot(area, 31.0, -31.0), 9.0 * scale);
    }
    draw_risk(canvas, spot(area, 0.0, 37.0), 12.0 * scale, plan.risk);
}

/// Draws an enemy as large as fits in `radius`.
pub fn draw_portrait(canvas: &mut Canvas, kind: EnemyKind, centre: Vec2f, radius: f32) {
    match (kind, Hull::Enemy(kind)) {
        (EnemyKind::Station | EnemyKind::Citadel, _) => {
            draw_station(canvas, centre, 0.85 * radius, 0.0, kind == EnemyKind::Citadel)
        }
        (_, hull) => hull.draw(canvas, centre, radius / hull.reach(), PI, Colour::CLEAR),
    }
}

/// A diamond for each mark of risk, `pitch` apart round `centre`.
pub fn draw_risk(canvas: &mut Canvas, centre: Vec2f, pitch: f32, risk: u8) {
    let colour =
        [theme::GREEN, theme::GREEN, theme::GOLD, theme::ORANGE].get(usize::from(risk)).copied().unwrap_or(theme::RED);
    for mark in 0..risk.min(5) {
        let at = centre + Vec2f::new(pitch * (f32::from(mark) - f32::from(risk - 1) / 2.0), 0.0);
        canvas.shape(badge::shape(Shape::Diamond, at, 0.38 * pitch, colour));
    }
}

fn draw_sector(canvas: &mut Canvas, sprites: &mut Sprites, area: Rect, map: &Map, place: GridPos, plan: Option<&Plan>) {
    match plan {
        Some(plan) => draw_plan(canvas, sprites, area, plan, place == map.goal()),
        None => draw_cell(canvas, sprites, area, map.cell(place).unwrap_or_default(), place == map.goal()),
    }
}

/// The whole map, as large as fits the canvas. With a `chart` it is as Frontier has it.
pub fn draw_overview(canvas: &mut Canvas, map: &Map, chart: Option<&Chart>) {
    let (grid, sprites) = (Grid::fitting(map, canvas.area()), &mut Sprites::default());
    sprites.set_scale(grid.side as f32 / CELL_ART);
    for (place, _) in map.places() {
        draw_sector(canvas, sprites, grid.cell(place), map, place, chart.map(|chart| chart.plan(place)));
    }
}

/// The whole map, as large as fits the canvas, with only the sectors that were flown.
pub fn draw_flown(canvas: &mut Canvas, sprites: &mut Sprites, campaign: &Campaign) {
    let (map, grid) = (campaign.map(), Grid::fitting(campaign.map(), canvas.area()));
    sprites.set_scale(grid.side as f32 / CELL_ART);
    for (place, _) in map.places() {
        if campaign.has_visited(place) {
            draw_sector(canvas, sprites, grid.cell(place), map, place, campaign.plan(place));
        } else {
            canvas.fill(grid.cell(place).inset(grid.side / 8, grid.side / 8), theme::NIGHT.faded(0.5));
        }
    }
    for leg in campaign.route().windows(2) {
        let (from, to) = (grid.middle(leg[0]), grid.middle(leg[1]));
        canvas.shape(Sdf::line(from.lerp(to, 0.38), from.lerp(to, 0.62), grid.side as f32 / 9.0, theme::GREEN));
    }
    canvas.border(grid.cell(campaign.place()), (grid.side / 16).max(1), theme::CYAN);
}

/// Draws on a canvas of pixels, `zoom` to a unit.
pub fn draw(canvas: &mut Canvas, sprites: &mut Sprites, campaign: &Campaign, players: &[PlayerInfo], zoom: i32) {
    let (map, area, here) = (campaign.map(), canvas.area(), campaign.place());
    let grid = Grid::of(campaign, area, zoom);
    let side = grid.side;
    sprites.set_scale(side as f32 / CELL_ART);
    for (place, _) in map.places().filter(|&(place, _)| !grid.cell(place).intersection(area).is_empty()) {
        let tile = grid.cell(place).inset(side / 24, side / 24);
        if campaign.has_visited(place) {
            theme::rounded(canvas, tile, theme::PANEL.lerp(theme::GREEN, 0.14));
        } else {
            draw_sector(canvas, sprites, grid.cell(place), map, place, campaign.plan(place));
        }
        if campaign.is_overtaken(place) {
            draw_front(canvas, tile, zoom);
        }
    }
    let width = 3.0 * zoom as f32;
    for leg in campaign.route().windows(2) {
        canvas.shape(Sdf::line(grid.middle(leg[0]), grid.middle(leg[1]), width, theme::GREEN));
        canvas.shape(Sdf::disc(grid.middle(leg[0]), width * 1.5, theme::GREEN));
    }
    let (from, to) = (grid.middle(here), grid.middle(campaign.cursor()));
    let (way, pulse) = ((to - from) * (1.0 / side as f32), (campaign.phase_age() / 15 % 2) as i32 * zoom);
    canvas.border(grid.cell(campaign.cursor()).inset(pulse, pulse), 3 * zoom, theme::CYAN);
    let tip =
        [(0.6, 0.0), (0.44, -0.13), (0.44, 0.13)].map(|(x, y)| from + Vec2f::new(x, y).rotated(way) * side as f32);
    canvas.shape(Sdf::polygon(tip, theme::CYAN).outlined(1.0, theme::NIGHT));
    let (count, size) = (players.len() as f32, if players.len() > 2 { 0.55 } else { 1.0 });
    for (seat, (player, ship)) in players.iter().zip(campaign.ships()).enumerate() {
        let aside = Vec2f::new(-0.05, (seat as f32 - (count - 1.0) / 2.0) * 0.4 * size).rotated(way) * side as f32;
        let trim = colour_of(player).visible();
        Hull::Player(ship.class).draw(canvas, from + aside, size * side as f32 / 70.0, way.y.atan2(way.x), trim);
    }
}

/// Hatches a sector that the front has overtaken.
fn draw_front(canvas: &mut Canvas, tile: Rect, zoom: i32) {
    canvas.fill(tile, Colour::hex(0x30_0812).faded(0.75));
    canvas.clipped(tile, |canvas| {
        for stripe in 1..6 {
            let x = tile.x + stripe * tile.w / 3;
            canvas.shape(Sdf::line(
                (x, tile.y).into(),
                (x - tile.w, tile.bottom()).into(),
                zoom as f32,
                theme::RED.faded(0.45),
            ));
        }
    });
}
