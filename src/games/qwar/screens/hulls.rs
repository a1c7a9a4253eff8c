//! The ships and the station as lit facets. A sprite is made for each heading, so that the light stays put.

use std::f32::consts::TAU;

use crate::games::qwar::rules::{EnemyKind, ShipClass};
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
    /// How many times the facets are repeated round its middle.
    pub folds: u8,
    pub plate: Colour,
    pub trim: Colour,
    pub glass: Colour,
}

/// Whose ship to draw.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hull {
    Player(ShipClass),
    Enemy(EnemyKind),
    Freighter,
    Derelict,
}

/// `colour` on a surface that leans this way on the screen.
pub fn lit(colour: Colour, lean: Vec2f) -> Colour {
    let facing = (lean.x * LIGHT[0] + lean.y * LIGHT[1] + LIGHT[2]) / (1.0 + lean.dot(lean)).sqrt();
    Colour::hex(0x07_0818).lerp(colour, 0.3 + facing.max(0.0)).lerp(Colour::WHITE, (facing - 0.8) * 2.2)
}

impl Hull {
    /// It fits in a circle of this radius.
    pub fn reach(self) -> f32 {
        let corners = self.model().facets.iter().flat_map(|facet| facet.0);
        corners.map(|&(x, y)| x.hypot(y)).fold(0.0, f32::max) + 2.0
    }

    /// Draws it at `centre`, `scale` pixels to a unit. `trim` is a player's colour.
    pub fn draw(self, canvas: &mut Canvas, centre: Vec2f, scale: f32, radians: f32, trim: Colour) {
        let model = self.model();
        let trim = if matches!(self, Self::Player(_)) { trim } else { model.trim };
        let paints = [model.plate, model.plate.lerp(Colour::hex(0x20_2440), 0.55), trim, model.glass];
        // A dark rim first, so that it stands out against rocks and fire.
        self.draw_facets(canvas, centre, scale, radians, scale.clamp(1.0, 2.0), |_, _| Colour::BLACK);
        self.draw_facets(canvas, centre, scale, radians, 0.3, |paint, lean| lit(paints[paint as usize], lean));
    }

    /// Draws it in one flat colour.
    pub fn draw_silhouette(self, canvas: &mut Canvas, centre: Vec2f, scale: f32, radians: f32, colour: Colour) {
        self.draw_facets(canvas, centre, scale, radians, 0.6, |_, _| colour);
    }

    /// `colour_of` is given each facet's paint, and the way that it leans on the screen.
    fn draw_facets(
        self,
        canvas: &mut Canvas,
        centre: Vec2f,
        scale: f32,
        radians: f32,
        rim: f32,
        colour_of: impl Fn(Paint, Vec2f) -> Colour,
    ) {
        let Model { facets, folds, .. } = self.model();
        for &(corners, (x, y), paint) in facets {
            for fold in 0..folds {
                let heading = Vec2f::from_angle(radians + f32::from(fold) * TAU / f32::from(folds));
                for side in [1.0, -1.0] {
                    let colour = colour_of(paint, Vec2f::new(x, y * side).rotated(heading));
                    let corners =
                        corners.iter().map(|&(x, y)| centre + Vec2f::new(x, y * side).rotated(heading) * scale);
                    canvas.shape(Sdf::polygon(corners, colour).outlined(rim, colour));
                }
            }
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
