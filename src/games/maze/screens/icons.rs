//! The small pictures of a race: items, keys and padlocks. Each is drawn round a centre, at any radius.

use crate::games::maze::Item;
use crate::gfx::{Canvas, Colour, Sdf, Vec2f};
use crate::sim::Shape;
use crate::ui::{badge, theme};

/// By number. A key also has that many teeth, and a padlock that many holes.
pub const KEY_COLOURS: [Colour; 3] = [Colour::hex(0xFF_DC28), Colour::hex(0x50_A8FF), Colour::hex(0x6E_F03C)];

/// A polygon whose corners are given in radii, turned to `heading`, which is a unit vector.
pub fn figure(corners: &[(f32, f32)], at: Vec2f, heading: Vec2f, radius: f32, colour: Colour) -> Sdf {
    Sdf::polygon(corners.iter().map(|&(x, y)| at + Vec2f::new(x, y).rotated(heading * radius)), colour)
}

pub const RIGHT: Vec2f = Vec2f::new(1.0, 0.0);
pub const CHEVRON: &[(f32, f32)] = &[(-0.1, -0.8), (0.6, 0.0), (-0.1, 0.8), (-0.6, 0.8), (0.1, 0.0), (-0.6, -0.8)];
pub const ROCKET: &[(f32, f32)] =
    &[(1.0, 0.0), (0.4, 0.35), (-0.4, 0.35), (-0.9, 0.7), (-0.7, 0.0), (-0.9, -0.7), (-0.4, -0.35), (0.4, -0.35)];
pub const BOLT: &[(f32, f32)] = &[(0.4, -1.0), (0.15, -0.2), (0.65, -0.2), (-0.4, 1.0), (-0.15, 0.2), (-0.65, 0.2)];
pub const DROP: &[(f32, f32)] =
    &[(0.0, -1.0), (0.6, 0.1), (0.6, 0.5), (0.3, 0.85), (-0.3, 0.85), (-0.6, 0.5), (-0.6, 0.1)];
const SHIELD: &[(f32, f32)] = &[(0.0, -0.9), (0.75, -0.6), (0.65, 0.35), (0.0, 1.0), (-0.65, 0.35), (-0.75, -0.6)];

pub fn item_name(item: Item) -> &'static str {
    ["Turbo", "Shield", "Oil", "Rocket", "Storm", "Comet"][item as usize]
}

pub fn item_colour(item: Item) -> Colour {
    [theme::ORANGE, theme::CYAN, Colour::hex(0xC0_A0FF), theme::RED, theme::GOLD, theme::GREEN][item as usize]
}

pub fn item(canvas: &mut Canvas, item: Item, at: Vec2f, radius: f32) {
    let (colour, inner) = (item_colour(item), radius * 0.75);
    canvas.shape(Sdf::disc(at, radius, theme::NIGHT).outlined((radius / 7.0).max(1.0), colour));
    canvas.shape(match item {
        Item::Turbo => figure(CHEVRON, at, RIGHT, inner, colour),
        Item::Shield => figure(SHIELD, at, RIGHT, inner, colour),
        Item::Oil => figure(DROP, at, RIGHT, inner, colour),
        Item::Rocket => figure(ROCKET, at, Vec2f::new(0.707, -0.707), inner * 1.1, colour),
        Item::Storm => figure(BOLT, at, RIGHT, inner * 1.1, colour),
        Item::Comet => badge::shape(Shape::Star, at, inner * 0.9, colour),
    });
}

pub fn key(canvas: &mut Canvas, nth: u8, at: Vec2f, radius: f32) {
    let place = |x: f32, y: f32| at + Vec2f::new(x, y) * radius;
    for (colour, extra) in [(theme::NIGHT, (radius * 0.28).max(2.0)), (KEY_COLOURS[usize::from(nth)], 0.0)] {
        canvas.shape(Sdf::ring(place(-0.6, 0.0), radius * 0.36, radius * 0.24 + extra, colour));
        canvas.shape(Sdf::line(place(-0.2, 0.0), place(1.0, 0.0), radius * 0.24 + extra, colour));
        for x in [0.95, 0.55, 0.15].into_iter().take(usize::from(nth) + 1) {
            canvas.shape(Sdf::line(place(x, 0.0), place(x, 0.45), radius * 0.2 + extra, colour));
        }
    }
}

pub fn padlock(canvas: &mut Canvas, nth: u8, at: Vec2f, radius: f32) {
    const BODY: &[(f32, f32)] = &[(-0.8, -0.25), (0.8, -0.25), (0.8, 0.85), (-0.8, 0.85)];
    let (place, edge) = (|x: f32, y: f32| at + Vec2f::new(x, y) * radius, (radius / 7.0).max(1.0));
    canvas.shape(Sdf::ring(place(0.0, -0.35), radius * 0.48, radius * 0.22, theme::INK).outlined(edge, theme::NIGHT));
    canvas.shape(figure(BODY, at, RIGHT, radius, KEY_COLOURS[usize::from(nth)]).outlined(edge, theme::NIGHT));
    for hole in 0..=nth {
        canvas.shape(Sdf::disc(
            place((f32::from(hole) - f32::from(nth) / 2.0) * 0.48, 0.3),
            radius * 0.17,
            theme::NIGHT,
        ));
    }
}
