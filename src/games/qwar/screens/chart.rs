//! The map between sectors: what each holds, the way taken, and where to go next.

use super::hulls::Hull;
use super::sprites::{Sprite, Sprites};
use crate::arcade::scrolled;
use crate::games::qwar::rules::{EnemyKind, PickupKind};
use crate::games::qwar::{Campaign, Cell, GridPos, Map};
use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::sim::PlayerInfo;
use crate::ui::{colour_of, theme};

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
struct Grid {
    corner: (i32, i32),
    side: i32,
}

impl Grid {
    fn cell(self, GridPos(column, row): GridPos) -> Rect {
        Rect::new(column.into(), row.into(), 1, 1).scaled(self.side).translated(self.corner)
    }

    fn middle(self, place: GridPos) -> Vec2f {
        self.cell(place).centre().into()
    }
}

fn places(map: &Map) -> impl Iterator<Item = (GridPos, Cell)> {
    (0..)
        .zip(map.rows())
        .flat_map(|(row, cells)| (0..).zip(cells).map(move |(column, &cell)| (GridPos(column, row), cell)))
}

fn draw_cell(canvas: &mut Canvas, sprites: &mut Sprites, area: Rect, cell: Cell, is_goal: bool) {
    let danger = f32::from(cell.asteroids) + 2.0 * f32::from(cell.station) + f32::from(cell.ships);
    let tile = area.inset((area.w / 24).max(1), (area.w / 24).max(1));
    theme::rounded(canvas, tile, if is_goal { theme::GOLD } else { theme::RAISED.lerp(theme::PINK, danger / 9.0) });
    theme::rounded(canvas, tile.inset(1, 1), theme::NIGHT.lerp(theme::PINK, danger / 30.0));
    let mut put = |sprite: Sprite, x: f32, y: f32| {
        sprites.draw(canvas, sprite, Vec2f::from(area.centre()) + Vec2f::new(x, y) * (area.w as f32 / CELL_ART), 1.0)
    };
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
        put(
            Sprite::Ship { hull, heading: 24, trim: Colour::CLEAR },
            if cell.station { 26.0 } else { 4.0 + y / 2.0 },
            y,
        );
    }
    if cell.is_empty() {
        put(Sprite::Pickup(PickupKind::Gem), 0.0, 0.0);
    }
}

/// The whole map, as large as fits the canvas.
pub fn draw_overview(canvas: &mut Canvas, map: &Map) {
    let (area, sprites) = (canvas.area(), &mut Sprites::default());
    let side = (area.w / map.width() as i32).min(area.h / map.height() as i32).max(1);
    let grid = Grid { corner: area.centred(side * map.width() as i32, side * map.height() as i32).corner(), side };
    sprites.set_scale(side as f32 / CELL_ART);
    for (place, cell) in places(map) {
        draw_cell(canvas, sprites, grid.cell(place), cell, place == map.goal());
    }
}

/// Draws on a canvas of pixels, `zoom` to a unit.
pub fn draw(canvas: &mut Canvas, sprites: &mut Sprites, campaign: &Campaign, players: &[PlayerInfo], zoom: i32) {
    let (map, area, here) = (campaign.map(), canvas.area(), campaign.place());
    let (columns, rows) = (map.width() as i32, map.height() as i32);
    let side = (area.w / columns).min(area.h / rows).clamp(SMALLEST_CELL * zoom, LARGEST_CELL * zoom);
    let edge = |at: u8, cells: i32, room: i32| scrolled(i32::from(at) * side + side / 2, cells * side, room);
    let grid = Grid { corner: (edge(here.0, columns, area.w), edge(here.1, rows, area.h)), side };
    sprites.set_scale(side as f32 / CELL_ART);
    for (place, cell) in places(map).filter(|&(place, _)| !grid.cell(place).intersection(area).is_empty()) {
        match campaign.has_visited(place) {
            true => theme::rounded(
                canvas,
                grid.cell(place).inset(side / 24, side / 24),
                theme::PANEL.lerp(theme::GREEN, 0.14),
            ),
            false => draw_cell(canvas, sprites, grid.cell(place), cell, place == map.goal()),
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
    for (seat, player) in players.iter().enumerate() {
        let aside =
            Vec2f::new(-0.05, (seat as f32 - (players.len() - 1) as f32 / 2.0) * 0.4).rotated(way) * side as f32;
        Hull::Player.draw(canvas, from + aside, side as f32 / 70.0, way.y.atan2(way.x), colour_of(player).visible());
    }
}
