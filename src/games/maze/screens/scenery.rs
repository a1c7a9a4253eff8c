//! The moving marks that say what painted terrain means, whatever its colour, and what Party rules put on the floor.

use std::cmp::Ordering;
use std::f32::consts::TAU;

use super::field::Camera;
use super::icons::{self, CHEVRON, DROP, RIGHT, ROCKET, figure};
use crate::games::maze::arrow::nearest_multiple;
use crate::games::maze::ground::Waypoint;
use crate::games::maze::{Course, Item, Progress, Race, Tile};
use crate::gfx::{Canvas, Colour, Sdf, Vec2f};
use crate::maze_image::blob::distance_squared;
use crate::sim::{Angle, Rng, Shape, Vec2, centre_of};
use crate::ui::{badge, theme};

const MAX_SURFACE_MARKS: usize = 160;
/// Marks move so many times a second. In the frames between, they cost nothing to paint.
const MOTION_RATE: f32 = 12.0;
const PAD_COLOURS: [Colour; 3] = [Colour::hex(0xD0_90FF), Colour::hex(0x50_FFD8), Colour::hex(0xFF_78C0)];

/// One animated sign on the floor.
struct Mark {
    tile: Tile,
    /// In the picture's pixels.
    at: Vec2f,
    /// A unit vector along the route.
    along: Vec2f,
    /// From 0 to 1, so that marks do not all move together.
    phase: f32,
}

/// The marks of one course.
pub struct Scenery {
    marks: Vec<Mark>,
}

/// How the field is being shown.
#[derive(Clone, Copy)]
pub struct Lens {
    pub camera: Camera,
    /// The size that a corridor's width stands for, in pixels of the screen.
    pub unit: f32,
    pub zoom: i32,
    pub seconds: f32,
}

impl Lens {
    pub fn place(self, course: &Course, place: Vec2) -> Vec2f {
        self.camera.place(in_picture(course, place))
    }

    /// From 0 to 1 and round again, `hertz` times a second, in coarse steps.
    pub fn cycle(self, hertz: f32, phase: f32) -> f32 {
        ((self.seconds * MOTION_RATE).floor() / MOTION_RATE * hertz + phase).fract()
    }

    /// From -1 to 1 and back.
    pub fn wave(self, hertz: f32, phase: f32) -> f32 {
        (self.cycle(hertz, phase) * TAU).sin()
    }

    fn digit(self, canvas: &mut Canvas, at: Vec2f, digit: impl std::fmt::Display, colour: Colour) {
        let (size, (x, y)) = (((self.unit / 26.5) as i32).max(1), at.point());
        canvas.text((x + size, y - 4 * size + 1), digit, theme::LABEL.sized(size).coloured(colour).centred());
    }
}

pub fn in_picture(course: &Course, place: Vec2) -> Vec2f {
    let [x, y] = course.in_picture(place);
    Vec2f::new(x, y)
}

impl Scenery {
    pub fn new(course: &Course) -> Self {
        if course.terrain().is_plain() {
            return Self { marks: Vec::new() };
        }
        let route = course.fresh_ground().route(course.geometry.start);
        let lap = Vec::from_iter(route.take_while(|waypoint| waypoint.progress.laps == 0));
        let mut rng = Rng::new(1);
        let mut mark = |tile: Tile, cell: [i32; 2]| {
            let along = if tile == Tile::Boost {
                Vec2f::from_angle(route_heading(course, &lap, cell).radians())
            } else {
                RIGHT
            };
            Mark { tile, at: in_picture(course, centre_of(cell)), along, phase: rng.below(100) as f32 / 100.0 }
        };
        let mut marks = Vec::from_iter(surface_cells(course).into_iter().map(|(cell, tile)| mark(tile, cell)));
        let things = course.terrain().spots().iter().filter(|spot| spot.tile != Tile::Pickup);
        marks.extend(things.map(|spot| mark(spot.tile, spot.cell)));
        Self { marks }
    }

    /// `progress` is what the people at this screen have all achieved.
    pub fn draw(&self, canvas: &mut Canvas, lens: Lens, progress: Progress) {
        let (unit, seen) = (lens.unit, canvas.area().inset(-lens.unit as i32, -lens.unit as i32));
        let edge = (unit / 32.0).max(1.0);
        for &Mark { tile, at, along, phase } in &self.marks {
            let at = lens.camera.place(at);
            match tile {
                _ if !seen.contains(at.point()) => {}
                Tile::Mud => {
                    let swell = lens.cycle(0.6, phase);
                    let skin = Colour::hex(0x38_200C).faded(1.0 - swell * swell);
                    canvas.shape(Sdf::ring(at, unit * (0.04 + 0.13 * swell), 1.5 * edge, skin));
                }
                Tile::Ice => {
                    const GLINT: &[(f32, f32)] = &[
                        (0.0, -1.0),
                        (0.2, -0.2),
                        (1.0, 0.0),
                        (0.2, 0.2),
                        (0.0, 1.0),
                        (-0.2, 0.2),
                        (-1.0, 0.0),
                        (-0.2, -0.2),
                    ];
                    let size = unit * (0.08 + 0.11 * lens.wave(0.5, phase).max(0.0));
                    canvas.shape(
                        figure(GLINT, at, RIGHT, size, Colour::WHITE).outlined(edge, Colour::hex(0x40_90E0).faded(0.5)),
                    );
                }
                Tile::Boost => {
                    let at = at + along * (unit * 0.3 * (lens.cycle(2.4, 0.0) - 0.5));
                    canvas.shape(
                        figure(CHEVRON, at, along, unit * 0.26, Colour::WHITE).outlined(edge, Colour::hex(0x90_3800)),
                    );
                }
                Tile::Hazard => {
                    let flicker = lens.wave(1.7, phase);
                    let lean = Vec2f::from_angle(0.25 * lens.wave(1.1, phase));
                    canvas.shape(
                        figure(DROP, at, lean, unit * (0.16 + 0.04 * flicker), theme::GOLD)
                            .outlined(edge, Colour::hex(0x80_1000)),
                    );
                }
                Tile::Pad(pad) => {
                    let colour = PAD_COLOURS[usize::from(pad / 2)];
                    canvas.shape(Sdf::disc(at, unit * 0.24, theme::NIGHT).outlined(edge, colour));
                    canvas.shape(Sdf::ring(
                        at,
                        unit * (0.5 - 0.25 * lens.cycle(1.0, 0.0)),
                        1.5 * edge,
                        colour.faded(0.8),
                    ));
                    for third in 0..3 {
                        let orbit = Vec2f::from_angle(lens.cycle(0.5, third as f32 / 3.0) * TAU) * (unit * 0.33);
                        canvas.shape(Sdf::disc(at + orbit, unit * 0.055, Colour::WHITE));
                    }
                    lens.digit(canvas, at, char::from(b'A' + pad / 2), colour);
                }
                Tile::Key(key) if !progress.has_key(key) => {
                    canvas.shape(Sdf::disc(at, unit * 0.3, theme::DUSK).outlined(edge, Colour::WHITE));
                    icons::key(canvas, key, at + Vec2f::new(0.0, unit * 0.07 * lens.wave(0.8, phase)), unit * 0.36);
                }
                Tile::Door(key) if !progress.has_key(key) => icons::padlock(canvas, key, at, unit * 0.27),
                Tile::Checkpoint(nth) => {
                    let colour = match nth.cmp(&progress.checkpoints) {
                        Ordering::Less => theme::GREEN,
                        Ordering::Equal => theme::GOLD,
                        Ordering::Greater => theme::DIM,
                    };
                    if nth == progress.checkpoints {
                        let swell = lens.cycle(1.2, 0.0);
                        canvas.shape(Sdf::ring(
                            at,
                            unit * (0.25 + 0.3 * swell),
                            2.0 * edge,
                            colour.faded(1.0 - swell * swell),
                        ));
                    }
                    canvas.shape(Sdf::disc(at, unit * 0.23, theme::NIGHT).outlined(edge, colour));
                    lens.digit(canvas, at, nth + 1, colour);
                }
                Tile::Floor | Tile::Pickup | Tile::Key(_) | Tile::Door(_) => {}
            }
        }
    }
}

/// The way that the race runs at a cell: that of the first lap's route nearby, or else the way back to it.
fn route_heading(course: &Course, lap: &[Waypoint], cell: [i32; 2]) -> Angle {
    let nearest = (0..lap.len()).min_by_key(|&nth| distance_squared(lap[nth].cell, cell));
    let Some(nearest) = nearest else { return Angle::default() };
    let ground = course.ground(lap[nearest].progress);
    let [from, to] = if ground.is_clear(centre_of(cell), centre_of(lap[nearest].cell)) {
        [lap[nearest.saturating_sub(ground.look())].cell, ground.ahead(lap[nearest].cell, ground.look())]
    } else {
        [cell, ground.ahead(cell, 2 * ground.look())]
    };
    nearest_multiple(Angle::of(centre_of(to) - centre_of(from)), 45)
}

/// Cells that are spread over the surfaces, well inside them where there is room.
fn surface_cells(course: &Course) -> Vec<([i32; 2], Tile)> {
    let (terrain, corridor) = (course.terrain(), course.geometry.corridor.floor());
    let mut cells = Vec::from_iter(terrain.painted().filter(|&(_, tile)| tile < Tile::Pickup));
    let gap = (corridor * 6 / 10).max((cells.len() / MAX_SURFACE_MARKS).isqrt() as i32).max(1);
    let every = (cells.len() / (40 * MAX_SURFACE_MARKS)).max(1);
    cells = Vec::from_iter(cells.into_iter().step_by(every));
    Rng::new(1).shuffle(&mut cells);
    let mut chosen: Vec<([i32; 2], Tile)> = Vec::new();
    for inset in [45, 32, 26, 20, 12, 0].map(|percent| corridor * percent / 100) {
        for &([x, y], tile) in &cells {
            let is_inside = [[inset, 0], [-inset, 0], [0, inset], [0, -inset]]
                .iter()
                .all(|[a, b]| terrain.tile([x + a, y + b]) == tile);
            let gap = if inset == 0 || tile == Tile::Boost { 2 * gap } else { gap };
            let is_apart =
                |&([a, b], other): &([i32; 2], Tile)| other != tile || (a - x).pow(2) + (b - y).pow(2) >= gap * gap;
            if is_inside && chosen.len() < MAX_SURFACE_MARKS && chosen.iter().all(is_apart) {
                chosen.push(([x, y], tile));
            }
        }
    }
    chosen
}

/// Draws the pickups, the oil and the next Knockout gate.
pub fn draw_party_floor(canvas: &mut Canvas, race: &Race, lens: Lens) {
    let (Some(party), course, unit) = (race.party(), race.course(), lens.unit) else { return };
    let edge = (unit / 32.0).max(1.0);
    for oil in race.racers().iter().filter_map(|racer| racer.kit.oil) {
        let at = lens.place(course, oil.at);
        for (x, y, radius) in [(0.0, 0.0, 0.2), (0.16, 0.08, 0.13), (-0.14, -0.1, 0.12)] {
            canvas.shape(Sdf::disc(at + Vec2f::new(x, y) * unit, unit * radius, Colour::hex(0x20_1038)));
        }
        canvas.shape(Sdf::ring(at, unit * 0.1, edge, icons::item_colour(Item::Oil)));
    }
    for (nth, &pickup) in party.pickups.iter().enumerate() {
        let (at, phase) = (lens.place(course, pickup), nth as f32 * 0.37);
        let colour = theme::PINK.lerp(theme::ORANGE, 0.5 + 0.5 * lens.wave(0.5, phase));
        let size = unit * (0.28 + 0.02 * lens.wave(1.0, phase));
        canvas.shape(badge::shape(Shape::Diamond, at, size + edge, theme::NIGHT).outlined(edge, theme::NIGHT));
        canvas.shape(badge::shape(Shape::Diamond, at, size, colour).outlined(edge, Colour::WHITE));
        lens.digit(canvas, at, '?', Colour::WHITE);
    }
    if let Some(gate) = party.next_gate(race.racers()) {
        let (at, across) = (lens.place(course, gate.at), Vec2f::from_angle(gate.heading.radians() + TAU / 4.0));
        let [left, right] = [-0.55, 0.55].map(|side| at + across * (unit * side));
        let beam = theme::RED.lerp(Colour::WHITE, 0.3 + 0.3 * lens.wave(2.0, 0.0));
        canvas.shape(Sdf::line(left, right, 3.0 * edge, beam).outlined(edge, theme::NIGHT));
        for post in [left, right] {
            canvas.shape(badge::shape(Shape::Cross, post, unit * 0.16, theme::RED).outlined(edge, Colour::WHITE));
        }
    }
}

pub fn draw_rockets(canvas: &mut Canvas, race: &Race, lens: Lens) {
    for rocket in race.racers().iter().filter_map(|racer| racer.kit.rocket) {
        let target = race.racers()[usize::from(rocket.target)].arrow.place;
        let (at, heading) =
            (lens.place(race.course(), rocket.at), Vec2f::from_angle(Angle::of(target - rocket.at).radians()));
        canvas.shape(Sdf::line(at, at - heading * (lens.unit * 0.55), lens.unit * 0.12, theme::GOLD));
        canvas.shape(figure(ROCKET, at, heading, lens.unit * 0.28, theme::RED).outlined(1.0, Colour::WHITE));
        canvas.shape(Sdf::ring(lens.place(race.course(), target), lens.unit * 0.45, lens.unit / 20.0, theme::RED));
    }
}
