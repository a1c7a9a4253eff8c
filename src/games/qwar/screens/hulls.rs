//! The ships and the station as lit facets. A sprite is made for each heading, so that the light stays put.

use std::f32::consts::TAU;

use super::enemies;
use crate::games::qwar::rules::EnemyKind;
use crate::gfx::{Canvas, Colour, Sdf, Vec2f};

/// From the top left, and above.
pub const LIGHT: [f32; 3] = [-0.52, -0.62, 0.59];

/// Which of a model's colours a facet has.
#[derive(Clone, Copy)]
pub enum Paint {
    Plate,
    Dark,
    Trim,
    Glass,
}

/// Corners on the right half of a hull that points along x, which way the facet leans, and its paint.
pub type Facet = (&'static [(f32, f32)], (f32, f32), Paint);

/// The facets and colours of a ship.
pub struct Model {
    pub facets: &'static [Facet],
    pub plate: Colour,
    pub trim: Colour,
    pub glass: Colour,
}

/// Whose ship to draw.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hull {
    /// A dart with swept wings.
    Player,
    Enemy(EnemyKind),
}

#[rustfmt::skip]
const PLAYER: &[Facet] = &[
    (&[(3.0, 3.0), (-6.0, 12.0), (-11.0, 12.5), (-7.0, 3.0)], (0.1, 0.35), Paint::Trim),
    (&[(3.0, 3.0), (-6.0, 12.0), (-7.0, 10.0), (0.0, 3.0)], (0.6, 0.6), Paint::Plate),
    (&[(2.0, 10.4), (-10.0, 10.4), (-12.0, 12.0), (-9.0, 13.0), (-1.0, 12.0)], (0.0, 0.5), Paint::Plate),
    (&[(-4.0, 1.5), (-4.0, 5.0), (-12.0, 4.6), (-12.0, 1.5)], (-0.2, 0.5), Paint::Dark),
    (&[(15.0, 0.0), (4.0, 3.8), (-8.0, 3.2), (-10.0, 0.0)], (0.15, 0.7), Paint::Plate),
    (&[(8.0, 0.0), (4.0, 2.0), (-0.5, 1.7), (-2.0, 0.0)], (0.2, 0.5), Paint::Glass),
];

/// `colour` on a surface that leans this way on the screen.
pub fn lit(colour: Colour, lean: Vec2f) -> Colour {
    let facing = (lean.x * LIGHT[0] + lean.y * LIGHT[1] + LIGHT[2]) / (1.0 + lean.dot(lean)).sqrt();
    Colour::hex(0x07_0818).lerp(colour, 0.3 + facing.max(0.0)).lerp(Colour::WHITE, (facing - 0.8) * 2.2)
}

impl Hull {
    /// It fits in a circle of this radius.
    pub const REACH: f32 = 22.0;

    /// Draws it at `centre`, `scale` pixels to a unit. `trim` is a player's colour.
    pub fn draw(self, canvas: &mut Canvas, centre: Vec2f, scale: f32, radians: f32, trim: Colour) {
        let model = match self {
            Self::Player => {
                Some(Model { facets: PLAYER, plate: Colour::hex(0xD8_DEF0), trim, glass: Colour::hex(0x40_D8FF) })
            }
            Self::Enemy(kind) => enemies::model(kind),
        };
        let Some(Model { facets, plate, trim, glass }) = model else { return };
        let heading = Vec2f::from_angle(radians);
        let halves = || facets.iter().flat_map(|facet| [(facet, 1.0), (facet, -1.0)]);
        let figure = |corners: &[(f32, f32)], side: f32, colour: Colour| {
            Sdf::polygon(
                corners.iter().map(|&(x, y)| centre + Vec2f::new(x, y * side).rotated(heading) * scale),
                colour,
            )
        };
        // A dark rim first, so that it stands out against rocks and fire.
        for (facet, side) in halves() {
            canvas.shape(figure(facet.0, side, Colour::BLACK).outlined(scale.max(1.0), Colour::BLACK));
        }
        for (&(corners, (x, y), paint), side) in halves() {
            let colour = [plate, plate.lerp(Colour::hex(0x20_2440), 0.55), trim, glass][paint as usize];
            let colour = lit(colour, Vec2f::new(x, y * side).rotated(heading));
            canvas.shape(figure(corners, side, colour).outlined(0.3, colour));
        }
    }
}

/// The station, `radius` pixels to its rim. It looks the same again after an eighth of a turn.
pub fn draw_station(canvas: &mut Canvas, centre: Vec2f, radius: f32, radians: f32, citadel: bool) {
    let (plate, trim) = if citadel {
        (Colour::hex(0x9A_7080), Colour::hex(0xFF_4A50))
    } else {
        (Colour::hex(0x7C_94A8), Colour::hex(0xFF_B048))
    };
    let dark = plate.lerp(Colour::hex(0x10_1226), 0.6);
    canvas.shape(Sdf::disc(centre, radius * 0.8, Colour::hex(0x0A_0B1A)));
    // Each part of an eighth: corners as (distance, share of the eighth), how it leans outwards and round, and its colour.
    type Part = ([(f32, f32); 4], (f32, f32), Colour);
    let tip = if citadel { 1.16 } else { 1.06 };
    let parts: [Part; 8] = [
        ([(0.3, -0.22), (0.75, -0.1), (0.75, 0.1), (0.3, 0.22)], (0.0, 0.0), dark),
        ([(0.66, 0.0), (0.8, 0.0), (0.8, 1.0), (0.66, 1.0)], (-0.7, 0.0), plate),
        ([(0.8, 0.0), (0.97, 0.0), (0.97, 1.0), (0.8, 1.0)], (0.8, 0.0), plate),
        ([(0.79, 0.36), (0.84, 0.36), (0.84, 0.64), (0.79, 0.64)], (0.0, 0.0), Colour::hex(0xFF_F0B0)),
        ([(0.6, 0.0), (0.68, 0.17), (0.98, 0.13), (tip, 0.0)], (0.1, 0.7), trim),
        ([(0.6, 0.0), (0.68, -0.17), (0.98, -0.13), (tip, 0.0)], (0.1, -0.7), trim),
        ([(0.3, 0.0), (0.5, 0.0), (0.5, 1.0), (0.3, 1.0)], (0.75, 0.0), plate),
        ([(0.2, 0.0), (0.3, 0.0), (0.3, 1.0), (0.2, 1.0)], (-0.9, 0.0), dark),
    ];
    for (corners, (out, round), colour) in parts {
        for eighth in 0..8 {
            let heading = |share: f32| Vec2f::from_angle(radians + (eighth as f32 + share) * TAU / 8.0);
            let colour = lit(colour, Vec2f::new(out, round).rotated(heading((corners[0].1 + corners[2].1) / 2.0)));
            let corners = corners.map(|(distance, share)| centre + heading(share) * (distance * radius));
            canvas.shape(Sdf::polygon(corners, colour).outlined(0.6, colour.lerp(Colour::BLACK, 0.6)));
        }
    }
}
