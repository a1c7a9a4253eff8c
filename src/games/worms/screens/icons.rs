//! How pickups look: the colour and the outline say whom one acts on, and the icon what it does.

use crate::games::worms::{Effect, PickupAction, PickupKind};
use crate::gfx::{Canvas, Colour, Picture, Rect, Sdf, Vec2f};
use crate::sim::Shape;
use crate::ui::{badge, theme};

const SIDE: i32 = 11;

type Art = [&'static str; SIDE as usize];

#[rustfmt::skip]
const FAST: Art = [".....####..", "....####...", "...####....", "..####.....", ".#########.", ".########..", "....####...", "...####....", "...###.....", "..##.......", "..#........"];
#[rustfmt::skip]
const SLOW: Art = ["...........", "...........", "..####..#.#", ".##..##.#.#", "##.##.#..#.", "##.#..#.###", "##.####.###", ".##....###.", "##########.", "#########..", "..........."];
#[rustfmt::skip]
const THIN: Art = ["...........", ".....#.....", "#....#....#", "##...#...##", "###..#..###", "####.#.####", "###..#..###", "##...#...##", "#....#....#", ".....#.....", "..........."];
#[rustfmt::skip]
const FAT: Art = ["....###....", "....###....", "....###....", "..#.###.#..", ".##.###.##.", "###.###.###", ".##.###.##.", "..#.###.#..", "....###....", "....###....", "....###...."];
#[rustfmt::skip]
const GHOST: Art = ["...#####...", "..#######..", ".#########.", ".##..#..##.", ".##..#..##.", ".#########.", ".#########.", ".#########.", ".#########.", ".##.###.##.", ".#...#...#."];
#[rustfmt::skip]
const REVERSED: Art = ["...#.......", "..##.......", ".#########.", "..##.......", "...#.......", "...........", ".......#...", ".......##..", ".#########.", ".......##..", ".......#..."];
#[rustfmt::skip]
const WIPE: Art = [".........##", "........##.", ".......##..", "......##...", "...#.##....", "..####.....", ".######....", "######.....", "#.####.....", ".#.##......", "..#.#......"];
#[rustfmt::skip]
const OPEN: Art = ["####...####", "#.........#", "#.....#...#", "......##...", ".########..", ".#########.", ".########..", "......##...", "#.....#...#", "#.........#", "####...####"];

fn effect_art(effect: Effect) -> Art {
    match effect {
        Effect::Fast => FAST,
        Effect::Slow => SLOW,
        Effect::Thin => THIN,
        Effect::Fat => FAT,
        Effect::Ghost => GHOST,
        Effect::Reversed => REVERSED,
    }
}

fn pickup_art(kind: PickupKind) -> Art {
    match kind.action() {
        PickupAction::Taker(effect) | PickupAction::Rivals(effect) => effect_art(effect),
        PickupAction::WipeTrails => WIPE,
        PickupAction::OpenBorder => OPEN,
    }
}

pub fn colour(kind: PickupKind) -> Colour {
    match kind.action() {
        PickupAction::Taker(_) => theme::GREEN,
        PickupAction::Rivals(_) => theme::RED,
        PickupAction::WipeTrails | PickupAction::OpenBorder => theme::CYAN,
    }
}

/// The picture of each kind of pickup and of each effect.
pub struct Icons {
    pickups: Vec<Picture>,
    effects: Vec<Picture>,
}

impl Default for Icons {
    fn default() -> Self {
        let picture = |art: Art| Picture::from_art(&art, &[('#', Colour::WHITE)]);
        Self {
            pickups: PickupKind::ALL.iter().map(|&kind| picture(pickup_art(kind))).collect(),
            effects: Effect::ALL.iter().map(|&effect| picture(effect_art(effect))).collect(),
        }
    }
}

impl Icons {
    pub fn pickup(&self, canvas: &mut Canvas, kind: PickupKind, at: Vec2f, radius: f32) {
        let (at, rim) = (at.point().into(), (radius / 7.0).max(1.0));
        let fill = colour(kind).lerp(theme::NIGHT, 0.6);
        let body = match kind.action() {
            PickupAction::Rivals(_) => badge::shape(Shape::Square, at, radius, fill),
            _ => Sdf::disc(at, radius - rim, fill),
        };
        canvas.shape(body.outlined(rim, colour(kind)));
        draw(canvas, &self.pickups[kind as usize], at, ((radius * 1.35) as i32 / SIDE).max(1));
    }

    pub fn effect(&self, canvas: &mut Canvas, effect: Effect, at: Vec2f, zoom: i32) {
        draw(canvas, &self.effects[effect as usize], at, zoom);
    }
}

fn draw(canvas: &mut Canvas, icon: &Picture, at: Vec2f, zoom: i32) {
    let ((x, y), side) = (at.point(), SIDE * zoom);
    canvas.stretched(icon, Rect::new(x - side / 2, y - side / 2, side, side), 1.0);
}
