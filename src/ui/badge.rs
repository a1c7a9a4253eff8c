//! The one way in which a player is shown: a shape in their colour, and their name.

use std::f32::consts::{FRAC_PI_2, TAU};

use super::{colour_of, theme};
use crate::gfx::{Canvas, Colour, Figure, Rect, Spot};
use crate::sim::{Entrant, Shape};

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

pub fn shape(shape: Shape, centre: Spot, radius: f32, colour: Colour) -> Figure {
    let polygon = |corners: &[(f32, f32)]| {
        Figure::polygon(corners.iter().map(|&(x, y)| centre + Spot::new(x, y) * radius), colour)
    };
    match shape {
        Shape::Circle => Figure::disc(centre, radius * 0.95, colour),
        Shape::Square => polygon(&[(-0.82, -0.82), (0.82, -0.82), (0.82, 0.82), (-0.82, 0.82)]),
        Shape::Triangle => polygon(&[(0.0, -1.05), (1.05, 0.85), (-1.05, 0.85)]),
        Shape::Diamond => polygon(&[(0.0, -1.15), (0.95, 0.0), (0.0, 1.15), (-0.95, 0.0)]),
        Shape::Cross => polygon(&CROSS),
        Shape::Heart => polygon(&HEART),
        Shape::Ring => Figure::ring(centre, radius * 0.76, radius * 0.46, colour),
        Shape::Star => {
            let corner = |index: u8| {
                Spot::heading(f32::from(index) * TAU / 10.0 - FRAC_PI_2) * [1.2, 0.52][usize::from(index % 2)]
            };
            Figure::polygon((0..10).map(|index| centre + corner(index) * radius), colour)
        }
    }
}

/// The entrant's shape in their true colour, rimmed so that even black shows.
pub fn emblem(canvas: &mut Canvas, entrant: &Entrant, centre: Spot, radius: f32) {
    let colour = colour_of(entrant);
    canvas.figure(shape(entrant.shape, centre, radius, colour).outlined(1.0, colour.contrast()));
}

/// Emblem and name on one line of `area`. Gives the width used.
pub fn name(canvas: &mut Canvas, entrant: &Entrant, area: Rect) -> i32 {
    let (mark, rest) = area.split_left(16);
    emblem(canvas, entrant, (mark.x + 6, mark.centre().1).into(), ((area.h - 3) as f32 / 2.0).clamp(3.0, 5.0));
    let style = theme::or_small(theme::LABEL, &entrant.name, rest.w);
    mark.w + canvas.label(rest, &entrant.name, style.coloured(colour_of(entrant).visible()))
}
