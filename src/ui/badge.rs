//! The one way in which a player is shown: a shape in their colour, and their name.

use std::f32::consts::{FRAC_PI_2, TAU};

use super::{colour_of, theme};
use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::sim::{PlayerInfo, Shape};

#[rustfmt::skip]
const CROSS: [(f32, f32); 12] = [
    (-0.36, -1.0), (0.36, -1.0), (0.36, -0.36), (1.0, -0.36), (1.0, 0.36), (0.36, 0.36),
    (0.36, 1.0), (-0.36, 1.0), (-0.36, 0.36), (-1.0, 0.36), (-1.0, -0.36), (-0.36, -0.36),
];
#[rustfmt::skip]
const HEART: [(f32, f32); 10] = [
    (0.0, -0.45), (0.35, -0.9), (0.8, -0.85), (1.05, -0.4), (0.9, 0.1),
    (0.0, 1.0), (-0.9, 0.1), (-1.05, -0.4), (-0.8, -0.85), (-0.35, -0.9),
];

/// Returns one of the players' shapes, ready to draw.
pub(crate) fn shape(shape: Shape, centre: Vec2f, radius: f32, colour: Colour) -> Sdf {
    let polygon =
        |corners: &[(f32, f32)]| Sdf::polygon(corners.iter().map(|&(x, y)| centre + Vec2f::new(x, y) * radius), colour);
    match shape {
        Shape::Circle => Sdf::disc(centre, radius * 0.95, colour),
        Shape::Square => polygon(&[(-0.82, -0.82), (0.82, -0.82), (0.82, 0.82), (-0.82, 0.82)]),
        Shape::Triangle => polygon(&[(0.0, -1.05), (1.05, 0.85), (-1.05, 0.85)]),
        Shape::Diamond => polygon(&[(0.0, -1.15), (0.95, 0.0), (0.0, 1.15), (-0.95, 0.0)]),
        Shape::Cross => polygon(&CROSS),
        Shape::Heart => polygon(&HEART),
        Shape::Ring => Sdf::ring(centre, radius * 0.76, radius * 0.46, colour),
        Shape::Star => {
            let corner = |index: u8| {
                Vec2f::from_angle(f32::from(index) * TAU / 10.0 - FRAC_PI_2) * [1.2, 0.52][usize::from(index % 2)]
            };
            Sdf::polygon((0..10).map(|index| centre + corner(index) * radius), colour)
        }
    }
}

/// Draws the player's shape in their true colour, outlined so that even black shows.
pub(crate) fn emblem(canvas: &mut Canvas, player: &PlayerInfo, centre: Vec2f, radius: f32) {
    let colour = colour_of(player);
    canvas.shape(shape(player.shape, centre, radius, colour).outlined(1.0, colour.contrast()));
}

/// Draws the emblem and the name on one line of `area`, and returns the width used.
pub fn name(canvas: &mut Canvas, player: &PlayerInfo, area: Rect) -> i32 {
    let (icon, rest) = area.split_left(16);
    emblem(canvas, player, (icon.x + 6, icon.centre().1).into(), ((area.h - 3) as f32 / 2.0).clamp(3.0, 5.0));
    icon.w + canvas.label(rest, &player.name, theme::LABEL.coloured(colour_of(player).visible()))
}
