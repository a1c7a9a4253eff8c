//! Sprites at the screen's own scale, each made when it is first needed and then kept.

use std::f32::consts::TAU;

use foldhash::HashMap;

use super::hulls::{Hull, draw_station, lit};
use super::noise::cloud;
use crate::games::qwar::rules::PickupKind;
use crate::gfx::{Canvas, Colour, Picture, Rect, Sdf, Vec2f};
use crate::sim::Rng;

const HEADINGS: u8 = 48;
pub const ROCK_TURNS: u8 = 32;
pub const STATION_TURNS: u8 = 12;
pub const FIRE_FRAMES: u8 = 14;
pub const ROCK_SHAPES: u8 = 3;
/// A side of the grid on which a rock's surface is worked out.
const RELIEF: usize = 96;

/// A picture that [`Sprites`] can make. Radii are in the field's pixels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sprite {
    Ship {
        hull: Hull,
        /// Of [`HEADINGS`] in a turn, or in as much of one as brings the hull round to look the same.
        heading: u8,
        trim: Colour,
    },
    Rock {
        shape: u8,
        radius: u8,
        turn: u8,
    },
    Station {
        citadel: bool,
        radius: u8,
        turn: u8,
    },
    Fire {
        radius: u8,
        frame: u8,
    },
    /// A bright core in a halo.
    Orb {
        radius: u8,
        colour: Colour,
    },
    Pickup(PickupKind),
    /// A faint light and a ring under a ship.
    Halo(Colour),
    /// Four corners round what is aimed at.
    Reticle(Colour),
}

impl Sprite {
    /// `trim` counts only for a player's ship.
    pub fn ship(hull: Hull, radians: f32, trim: Colour) -> Self {
        let folds = hull.model().folds;
        let heading = ((radians * f32::from(folds) / TAU).rem_euclid(1.0) * f32::from(HEADINGS) + 0.5) as u8 % HEADINGS;
        // One that repeats needs fewer pictures for the same smoothness.
        Self::Ship { hull, heading: if folds > 1 { heading / 3 * 3 } else { heading }, trim }
    }
}

/// A cache of sprites at one scale.
#[derive(Default)]
pub struct Sprites {
    scale: f32,
    /// Each with its place about the middle of what it shows.
    made: HashMap<Sprite, (Picture, Rect)>,
    reliefs: [Vec<Surface>; ROCK_SHAPES as usize],
}

/// One point of a rock.
#[derive(Clone, Copy)]
struct Surface {
    lean: Vec2f,
    tint: f32,
    /// How far inside the outline, in radii; negative outside.
    inside: f32,
}

impl Sprites {
    /// Screen pixels to one of the field's.
    pub fn set_scale(&mut self, scale: f32) {
        if std::mem::replace(&mut self.scale, scale) != scale {
            self.made.clear();
        }
    }

    pub fn get(&mut self, sprite: Sprite) -> &(Picture, Rect) {
        self.made.entry(sprite).or_insert_with(|| {
            let whole = make(sprite, self.scale, &mut self.reliefs);
            let ((picture, (x, y)), (width, height)) = (whole.trimmed(), whole.size());
            let place = Rect::sized(picture.size()).translated((x - width / 2, y - height / 2));
            (picture, place)
        })
    }

    /// In the middle of `at`.
    pub fn draw(&mut self, canvas: &mut Canvas, sprite: Sprite, at: Vec2f, strength: f32) {
        let (picture, place) = self.get(sprite);
        canvas.stretched(picture, place.translated((at + Vec2f::new(0.5, 0.5)).point()), strength);
    }
}

fn make(sprite: Sprite, scale: f32, reliefs: &mut [Vec<Surface>]) -> Picture {
    let turned = |step: u8, steps: u8| f32::from(step) * TAU / f32::from(steps);
    match sprite {
        Sprite::Ship { hull, heading, trim } => painted(hull.reach() * scale + 1.0, |canvas, centre| {
            hull.draw(canvas, centre, scale, turned(heading, HEADINGS) / f32::from(hull.model().folds), trim)
        }),
        Sprite::Station { citadel, radius, turn } => {
            let radius = f32::from(radius) * scale;
            painted(radius * 1.17, |canvas, centre| {
                draw_station(canvas, centre, radius, turned(turn, STATION_TURNS) / 8.0, citadel)
            })
        }
        Sprite::Rock { shape, radius, turn } => {
            let relief = &mut reliefs[usize::from(shape)];
            if relief.is_empty() {
                *relief = carve(shape);
            }
            rock(relief, shape, f32::from(radius) * scale * 1.2, Vec2f::from_angle(turned(turn, ROCK_TURNS)))
        }
        Sprite::Fire { radius, frame } => {
            fire(f32::from(radius) * scale, (f32::from(frame) + 0.5) / f32::from(FIRE_FRAMES))
        }
        Sprite::Orb { radius, colour } => painted(f32::from(radius) * scale * 2.0, |canvas, centre| {
            let radius = f32::from(radius) * scale;
            canvas.shape(Sdf::glow(centre, radius * 2.1, colour.as_light()));
            canvas.shape(Sdf::disc(centre, radius * 0.55, Colour::WHITE).outlined(radius * 0.45, colour));
        }),
        Sprite::Halo(colour) => painted(23.0 * scale, |canvas, centre| {
            canvas.shape(Sdf::glow(centre, 24.0 * scale, colour.faded(0.55).as_light()));
            canvas.shape(Sdf::ring(centre, 21.0 * scale, scale, colour.lerp(Colour::WHITE, 0.4).faded(0.45)));
        }),
        Sprite::Reticle(colour) => painted(18.0 * scale, |canvas, centre| {
            for (x, y) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
                let at = |across: f32, down: f32| centre + Vec2f::new(x * across, y * down) * scale;
                for end in [at(9.0, 16.0), at(16.0, 9.0)] {
                    canvas.shape(Sdf::line(at(16.0, 16.0), end, 1.4 * scale, colour.lerp(Colour::WHITE, 0.5)));
                }
            }
        }),
        Sprite::Pickup(kind) => painted(10.0 * scale, |canvas, centre| draw_pickup(canvas, centre, scale, kind)),
    }
}

pub fn draw_pickup(canvas: &mut Canvas, centre: Vec2f, scale: f32, kind: PickupKind) {
    let at = |x: f32, y: f32| centre + Vec2f::new(x, y) * scale;
    let glow = |colour: Colour| Sdf::glow(centre, 11.0 * scale, colour.faded(0.7).as_light());
    match kind {
        PickupKind::ShieldCell => {
            let colour = Colour::hex(0x50_F090);
            canvas.shape(glow(colour));
            canvas.shape(Sdf::disc(centre, 5.5 * scale, Colour::hex(0x0A_3020)).outlined(1.2 * scale, colour));
            for (x, y) in [(3.0, 0.0), (0.0, 3.0)] {
                canvas.shape(Sdf::line(at(-x, -y), at(x, y), 2.0 * scale, Colour::WHITE));
            }
        }
        PickupKind::Gem => {
            let colour = Colour::hex(0xFF_D23F);
            canvas.shape(glow(colour));
            for (x, y) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
                let facet = lit(colour, Vec2f::new(x, y) * 0.55);
                canvas.shape(Sdf::polygon([centre, at(5.0 * x, 0.0), at(0.0, 7.0 * y)], facet).outlined(0.3, facet));
            }
        }
    }
}

fn painted(reach: f32, draw: impl FnOnce(&mut Canvas, Vec2f)) -> Picture {
    let half = reach as i32 + 1;
    let picture = Picture::filled((2 * half, 2 * half), Colour::CLEAR);
    picture.paint(|canvas| draw(canvas, (half, half).into()));
    picture
}

/// A square picture whose pixels are given their places from -1 to 1.
fn shaded(reach: f32, colour_at: impl Fn(Vec2f) -> Colour) -> Picture {
    let half = reach as i32 + 1;
    Picture::from_fn((2 * half, 2 * half), |x, y| {
        colour_at((Vec2f::from((x - half, y - half)) + Vec2f::new(0.5, 0.5)) * (1.0 / reach))
    })
}

/// A lumpy dome with craters in it.
fn carve(shape: u8) -> Vec<Surface> {
    let (seed, rng) = (u32::from(shape) * 16, &mut Rng::new(shape.into()));
    let mut share = || rng.below(1000) as f32 / 1000.0;
    let craters: [(Vec2f, f32); 9] = std::array::from_fn(|_| {
        (Vec2f::from_angle(share() * TAU) * (share().sqrt() * 0.72), 0.07 + share() * share() * 0.24)
    });
    let place = |index: usize| {
        Vec2f::new((index % RELIEF) as f32 + 0.5, (index / RELIEF) as f32 + 0.5) * (2.0 / RELIEF as f32)
            - Vec2f::new(1.0, 1.0)
    };
    let ground = |at: Vec2f| {
        let way = at * (1.0 / at.length().max(0.01));
        let outline = 0.62 + 0.42 * cloud(seed, way.x * 1.2, way.y * 1.2, 3);
        let dome = (1.0 - (at.length() / outline).powi(2)).max(0.0).sqrt() * 0.6;
        let bowl = |&(centre, radius): &(Vec2f, f32)| {
            let out = (at - centre).length() / radius;
            radius * 0.45 * ((out * out - 1.0).min(0.0) + 0.3 * (1.0 - (out - 1.0).abs() * 3.0).max(0.0))
        };
        (
            dome + craters.iter().map(bowl).sum::<f32>() + 0.13 * cloud(seed + 5, at.x * 4.0, at.y * 4.0, 3),
            outline - at.length(),
        )
    };
    let heights: Vec<(f32, f32)> = (0..RELIEF * RELIEF).map(|index| ground(place(index))).collect();
    let surface = |index: usize| {
        let slope = |step: usize| {
            (heights[index.saturating_sub(step)].0 - heights[(index + step).min(heights.len() - 1)].0) * RELIEF as f32
                / 4.0
        };
        let at = place(index);
        Surface {
            lean: Vec2f::new(slope(1), slope(RELIEF)),
            tint: cloud(seed + 9, at.x * 2.5, at.y * 2.5, 2),
            inside: heights[index].1,
        }
    };
    (0..heights.len()).map(surface).collect()
}

fn rock(relief: &[Surface], shape: u8, reach: f32, heading: Vec2f) -> Picture {
    let [dark, pale] =
        [[0x6E_5A4A, 0xB8_A088], [0x56_5C6C, 0xA4_A8B4], [0x7A_4A38, 0xB8_8C68]][usize::from(shape)].map(Colour::hex);
    shaded(reach, |at| {
        let (x, y) =
            ((at.rotated(Vec2f::new(heading.x, -heading.y)) + Vec2f::new(1.0, 1.0)) * (RELIEF as f32 / 2.0)).point();
        if !(0..RELIEF as i32).contains(&x) || !(0..RELIEF as i32).contains(&y) {
            return Colour::CLEAR;
        }
        let surface = relief[y as usize * RELIEF + x as usize];
        let colour = dark.lerp(pale, surface.tint);
        // Stone has no shine.
        lit(colour, surface.lean.rotated(heading)).lerp(colour, 0.08).faded(surface.inside * reach + 0.5)
    })
}

/// A ball of fire that swells, reddens and thins as `age` goes from 0 to 1.
fn fire(reach: f32, age: f32) -> Picture {
    let swell = 0.35 + 0.65 * age.sqrt();
    shaded(reach, |at| {
        let at = at * (1.0 / swell);
        if at.dot(at) >= 1.0 {
            return Colour::CLEAR;
        }
        let billow = cloud(40, at.x * 2.6 + age, at.y * 2.6, 2);
        let body = (1.0 - at.length()) * (0.5 + 2.0 * billow);
        let heat = body * (1.5 - 1.35 * age) - 0.25 * age;
        let ramp = Colour::hex(0x30_1420)
            .lerp(Colour::hex(0xD8_3010), heat * 4.0)
            .lerp(Colour::hex(0xFF_B020), heat * 3.0 - 0.9);
        ramp.lerp(Colour::hex(0xFF_FCE0), heat * 2.0 - 1.4)
            .faded((body * 5.0 - 0.7 - 3.0 * age * (1.0 - billow)).min(2.2 * (1.0 - age)))
    })
}
