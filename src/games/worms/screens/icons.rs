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

pub fn star(canvas: &mut Canvas, at: Vec2f, radius: f32) {
    canvas
        .shape(badge::shape(Shape::Star, at, radius * 0.8, theme::GOLD).outlined(radius / 8.0, Colour::hex(0xFF_F8D0)));
}

/// The height that [`draw_guide`] needs.
pub const GUIDE_HEIGHT: i32 = 72;

/// Every pickup with what it does, for How to play: the green, the red and the blue in a row each.
pub fn draw_guide(canvas: &mut Canvas, area: Rect) {
    thread_local!(static ICONS: Icons = Icons::default());
    for (index, &kind) in PickupKind::ALL.iter().enumerate() {
        let (icon, words) = area.cell((4, 3), index).split_left(27);
        ICONS.with(|icons| icons.pickup(canvas, kind, (icon.x + 11, icon.centre().1).into(), 10.0));
        canvas.label(words, kind.meaning(), theme::MEDIUM.coloured(colour(kind)));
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
