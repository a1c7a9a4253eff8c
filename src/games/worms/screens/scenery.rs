//! How each arena looks: its floor, its walls and its movers. Floors are dark and faint, so that nothing on one is
//! taken for an obstacle or a trail.

use std::f32::consts::TAU;

use super::field::Camera;
use crate::games::worms::obstacle::{Capsule, Motion, Mover, Wall};
use crate::games::worms::{ArenaKind, Worms};
use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::sim::{Fixed, Rng, Tick};
use crate::ui::theme;

/// An arena's colours, and the pattern on its floor.
pub struct Look {
    pub floor: Colour,
    pattern: Colour,
    wall: Colour,
    rim: Colour,
    mover: Colour,
    pub border: Colour,
    draw_pattern: fn(&mut Pen<'_>),
}

const fn look([floor, pattern, wall, rim, mover, border]: [u32; 6], draw_pattern: fn(&mut Pen<'_>)) -> Look {
    Look {
        floor: Colour::hex(floor),
        pattern: Colour::hex(pattern),
        wall: Colour::hex(wall),
        rim: Colour::hex(rim),
        mover: Colour::hex(mover),
        border: Colour::hex(border),
        draw_pattern,
    }
}

pub const OPEN: Look = look([0x07_0716, 0x11_102C, 0x3A_3280, 0xB4_AAFF, 0, 0xFF_3D81], grid);
/// In the order of [`ArenaKind`].
const LOOKS: [Look; ArenaKind::ALL.len()] = [
    look([0x06_1A0E, 0x12_361C, 0x6A_7078, 0xC4_CCD0, 0, 0x5C_C060], meadow),
    look([0x03_1618, 0x0A_3230, 0x20_2430, 0xD8_B858, 0, 0x28_D8B0], circuit),
    look([0x1A_1206, 0x2E_220C, 0x90_4828, 0xF0_C890, 0xF4_ECD8, 0xE0_A840], fields),
    look([0x04_0312, 0x1C_1844, 0xFF_9C28, 0xFF_F0A0, 0x68_A8F0, 0x80_70F0], space),
    look([0x0C_1016, 0x1A_222E, 0x54_6070, 0xB8_C8DC, 0xFF_3048, 0x90_A4C0], plates),
    look([0x08_1C30, 0x16_3858, 0xC0_3040, 0xFF_E8E8, 0xE8_F4FF, 0x98_E0FF], rink),
    look([0x18_0622, 0x30_1044, 0xD0_2890, 0xFF_E070, 0xD8_E0F0, 0xFF_58D0], rays),
    look([0x16_0706, 0x3C_1208, 0x48_3834, 0xC0_9078, 0xFF_6A18, 0xFF_7030], cracks),
];

impl Look {
    pub fn of(kind: Option<ArenaKind>) -> &'static Self {
        kind.map_or(&OPEN, |kind| &LOOKS[kind as usize])
    }
}

/// Draws a floor's pattern. Places are in shares of the arena's width and height, and lengths in shares of its height.
struct Pen<'a> {
    canvas: &'a mut Canvas,
    camera: Camera,
    size: Vec2f,
    colour: Colour,
    rng: Rng,
}

impl Pen<'_> {
    fn share(&mut self) -> f32 {
        self.rng.below(1000) as f32 / 1000.0
    }

    fn anywhere(&mut self) -> Vec2f {
        Vec2f::new(self.share(), self.share())
    }

    fn place(&self, at: Vec2f) -> Vec2f {
        self.camera.place(Vec2f::new(at.x * self.size.x, at.y * self.size.y))
    }

    fn length(&self, share: f32) -> f32 {
        (share * self.size.y * self.camera.scale).max(1.0)
    }

    /// A step of a length, whatever the arena's proportions.
    fn step(&self, radians: f32, length: f32) -> Vec2f {
        let step = Vec2f::from_angle(radians) * length;
        Vec2f::new(step.x * self.size.y / self.size.x, step.y)
    }

    fn line(&mut self, from: Vec2f, to: Vec2f, width: f32) {
        self.canvas.shape(Sdf::line(self.place(from), self.place(to), self.length(width), self.colour));
    }

    fn ring(&mut self, at: Vec2f, radius: f32, width: f32) {
        self.canvas.shape(Sdf::ring(self.place(at), self.length(radius), self.length(width), self.colour));
    }

    fn glow(&mut self, at: Vec2f, radius: f32, light: u32) {
        self.canvas.shape(Sdf::glow(self.place(at), self.length(radius), Colour::hex(light).as_light()));
    }

    fn block(&mut self, (left, top): (f32, f32), (right, bottom): (f32, f32)) {
        let area = Rect::around(self.place(Vec2f::new(left, top)), self.place(Vec2f::new(right, bottom)));
        self.canvas.fill(area, self.colour);
    }

    /// Lines that part the floor into so many columns and rows.
    fn rule(&mut self, columns: i32, rows: i32) {
        for x in (1..columns).map(|column| column as f32 / columns as f32) {
            self.block((x, 0.0), (x, 1.0));
        }
        for y in (1..rows).map(|row| row as f32 / rows as f32) {
            self.block((0.0, y), (1.0, y));
        }
    }
}

const MIDDLE: Vec2f = Vec2f::new(0.5, 0.5);

fn grid(pen: &mut Pen<'_>) {
    let pitch = (16.0 / pen.camera.scale).max(40.0);
    pen.rule((pen.size.x / pitch) as i32, (pen.size.y / pitch) as i32);
}

fn meadow(pen: &mut Pen<'_>) {
    pen.glow(MIDDLE, 0.42, 0x0A_1C10);
    pen.ring(MIDDLE, 0.3, 0.004);
    for _ in 0..70 {
        let root = pen.anywhere();
        for lean in [-0.45, 0.0, 0.45] {
            pen.line(root, root + pen.step(lean - TAU / 4.0, 0.016), 0.002);
        }
    }
}

fn circuit(pen: &mut Pen<'_>) {
    for _ in 0..36 {
        let (start, way) = (pen.anywhere(), pen.rng.below(4) as f32 * TAU / 4.0);
        let length = 0.04 + 0.12 * pen.share();
        let bend = start + pen.step(way, length);
        let end = bend + pen.step(way + TAU / 8.0, 0.05);
        pen.line(start, bend, 0.003);
        pen.line(bend, end, 0.003);
        pen.ring(start, 0.006, 0.004);
        pen.ring(end, 0.006, 0.004);
    }
}

fn fields(pen: &mut Pen<'_>) {
    for plot in 0..12 {
        let (left, top) = ((plot % 4) as f32 / 4.0 + 0.012, (plot / 4) as f32 / 3.0 + 0.016);
        for along in (0..8).map(|furrow| furrow as f32 / 7.0) {
            match (plot + plot / 4) % 2 {
                0 => pen.block((left, top + along * 0.29), (left + 0.226, top + along * 0.29 + 0.01)),
                _ => pen.block((left + along * 0.218, top), (left + along * 0.218 + 0.008, top + 0.3)),
            }
        }
    }
}

fn space(pen: &mut Pen<'_>) {
    pen.glow(Vec2f::new(0.14, 0.2), 0.36, 0x14_0628);
    pen.glow(Vec2f::new(0.88, 0.82), 0.34, 0x02_1224);
    pen.glow(MIDDLE, 0.2, 0x60_2C08);
    pen.ring(MIDDLE, 0.2, 0.002);
    pen.ring(MIDDLE, 0.37, 0.002);
    for _ in 0..110 {
        let (Vec2f { x, y }, brightness) = (pen.anywhere(), pen.share());
        pen.colour = theme::RAISED.lerp(theme::FAINT, brightness);
        pen.block((x, y), (x + 0.0008, y + 0.001));
    }
}

fn plates(pen: &mut Pen<'_>) {
    pen.rule(8, 6);
    for plate in 0..48 {
        for (x, y) in [(0.1, 0.1), (0.9, 0.1), (0.1, 0.9), (0.9, 0.9)] {
            let rivet = Vec2f::new(((plate % 8) as f32 + x) / 8.0, ((plate / 8) as f32 + y) / 6.0);
            pen.line(rivet, rivet, 0.007);
        }
    }
}

fn rink(pen: &mut Pen<'_>) {
    pen.glow(MIDDLE, 0.5, 0x06_121C);
    pen.ring(MIDDLE, 0.14, 0.005);
    for (x, y) in [(0.2, 0.2), (0.8, 0.2), (0.2, 0.8), (0.8, 0.8)] {
        pen.ring(Vec2f::new(x, y), 0.1, 0.004);
        pen.ring(Vec2f::new(x, y), 0.004, 0.008);
    }
    for x in [0.35, 0.65] {
        pen.block((x - 0.004, 0.0), (x + 0.004, 1.0));
    }
    pen.colour = Colour::hex(0x3C_2440);
    pen.block((0.496, 0.0), (0.504, 1.0));
}

fn rays(pen: &mut Pen<'_>) {
    let foot = Vec2f::new(0.5, 1.05);
    pen.colour = Colour::hex(0x22_0A32);
    for ray in (0..9).map(|ray| TAU / 2.0 + (ray as f32 + 0.25) * TAU / 18.0) {
        let corners = [foot, foot + pen.step(ray, 1.5), foot + pen.step(ray + TAU / 36.0, 1.5)];
        pen.canvas.shape(Sdf::polygon(corners.map(|corner| pen.place(corner)), pen.colour));
    }
    for (x, y) in [(0.36, 0.33), (0.64, 0.33), (0.5, 0.56)] {
        pen.glow(Vec2f::new(x, y), 0.12, 0x48_1030);
    }
}

fn cracks(pen: &mut Pen<'_>) {
    pen.glow(MIDDLE, 0.48, 0x20_0800);
    for _ in 0..24 {
        let (mut at, mut way) = (pen.anywhere(), pen.share() * TAU);
        for piece in 0..5 {
            way += 1.8 * (pen.share() - 0.5);
            let next = at + pen.step(way, 0.04);
            pen.line(at, next, 0.005 - 0.0008 * piece as f32);
            at = next;
        }
    }
}

fn shape(capsule: Capsule, shrunk_by: f32, colour: Colour, camera: Camera) -> Sdf {
    let width = 2.0 * (capsule.radius as f32 * camera.scale - shrunk_by).max(0.5);
    Sdf::line(camera.place(capsule.from.into()), camera.place(capsule.to.into()), width, colour)
}

/// A solid with a rim, lit from the top left if it is a ball.
fn draw_solid(canvas: &mut Canvas, capsule: Capsule, (body, rim): (Colour, Colour), camera: Camera) {
    let (edge, radius) = ((1.5 * camera.scale).max(1.0), capsule.radius as f32 * camera.scale);
    canvas.shape(shape(capsule, edge, body, camera).outlined(edge, rim));
    if capsule.from == capsule.to {
        let lit = camera.place(capsule.from.into()) - Vec2f::new(radius, radius) * 0.24;
        canvas.shape(Sdf::glow(lit, radius * 0.62, Colour::hex(0x70_7070).as_light()));
    }
}

/// The floor and its pattern.
pub fn draw_floor(canvas: &mut Canvas, round: &Worms, camera: Camera) {
    let (kind, [width, height]) = (round.arena_kind(), round.size());
    let (look, size) = (Look::of(kind), Vec2f::from((width, height)));
    canvas.clipped(camera.area([0, 0], round.size()), |canvas| {
        canvas.fill(canvas.area(), look.floor);
        (look.draw_pattern)(&mut Pen { canvas, camera, size, colour: look.pattern, rng: Rng::new(11) });
    });
}

pub fn draw_walls(canvas: &mut Canvas, round: &Worms, camera: Camera) {
    let Some(kind) = round.arena_kind() else { return };
    let look = Look::of(Some(kind));
    for wall in kind.design().walls {
        match wall.fitted(round.size()) {
            Wall::Round(capsule) => {
                draw_solid(canvas, capsule, (look.wall, look.rim), camera);
                if kind == ArenaKind::Pinball && capsule.from == capsule.to {
                    let radius = capsule.radius as f32 * camera.scale;
                    canvas.shape(Sdf::ring(camera.place(capsule.from.into()), radius * 0.5, radius * 0.16, look.rim));
                }
            }
            Wall::Block([low, high]) => draw_chip(canvas, camera.area(low, high), look, camera),
        }
    }
}

/// A block with pins all round it.
fn draw_chip(canvas: &mut Canvas, area: Rect, look: &Look, camera: Camera) {
    let pin = ((4.0 * camera.scale) as i32).max(1);
    canvas.fill(area, look.rim.lerp(look.floor, 0.6));
    for x in (area.x..=area.right() - pin).step_by(2 * pin as usize) {
        canvas.fill(Rect { x, w: pin, ..area }, look.rim);
    }
    for y in (area.y..=area.bottom() - pin).step_by(2 * pin as usize) {
        canvas.fill(Rect { y, h: pin, ..area }, look.rim);
    }
    let body = area.inset(pin, pin);
    canvas.gradient(body, look.wall.lerp(Colour::WHITE, 0.16), look.wall);
    canvas.shape(Sdf::disc((body.x + 2 * pin, body.y + 2 * pin).into(), pin as f32 * 0.7, look.rim));
}

/// The movers as they are `blend` of the way from a step to the next.
pub fn draw_movers(canvas: &mut Canvas, round: &Worms, (tick, blend): (Tick, f32), camera: Camera) {
    let look = Look::of(round.arena_kind());
    for mover in &round.arena().movers {
        let Some(now) = mover.at(tick) else {
            draw_dormant(canvas, mover, tick, look, camera);
            continue;
        };
        if mover.motion == Motion::Blink && now.from != now.to {
            canvas.shape(shape(now, 0.0, look.mover.lerp(theme::NIGHT, 0.35), camera));
            draw_dashes(canvas, now, (1.3 * now.radius as f32 * camera.scale).max(2.0), Colour::WHITE, camera);
            continue;
        }
        let next = mover.at(tick.saturating_add(1)).unwrap_or(now);
        let share = Fixed::ratio((blend * 64.0) as i32, 64);
        let (from, to) = (now.from + (next.from - now.from) * share, now.to + (next.to - now.to) * share);
        let body = match mover.motion {
            Motion::Blink => look.mover.lerp(theme::GOLD, 0.45).lerp(Colour::WHITE, 0.2),
            _ => look.mover.lerp(theme::NIGHT, 0.5),
        };
        draw_solid(canvas, Capsule { from, to, ..now }, (body, look.mover), camera);
        if matches!(mover.motion, Motion::Spin(_)) {
            canvas.shape(shape(mover.capsule, 0.0, look.rim, camera));
        }
    }
}

/// Where a blinking mover will be: faint, and brighter when it is due.
fn draw_dormant(canvas: &mut Canvas, mover: &Mover, tick: Tick, look: &Look, camera: Camera) {
    let (capsule, is_due) = (mover.capsule, mover.is_due(tick));
    let (colour, width) = (look.mover.faded(if is_due { 0.8 } else { 0.25 }), (1.5 * camera.scale).max(1.0));
    if is_due {
        canvas.shape(shape(capsule, 0.0, look.mover.faded(0.25), camera));
    }
    if capsule.from == capsule.to {
        let radius = capsule.radius as f32 * camera.scale - width / 2.0;
        canvas.shape(Sdf::ring(camera.place(capsule.from.into()), radius, width, colour));
    } else {
        draw_dashes(canvas, capsule, width, colour, camera);
    }
}

/// Dashes along a laser, by which it is told from a red worm's trail.
fn draw_dashes(canvas: &mut Canvas, capsule: Capsule, width: f32, colour: Colour, camera: Camera) {
    const DASHES: u8 = 10;
    let (from, to) = (camera.place(capsule.from.into()), camera.place(capsule.to.into()));
    for dash in 0..DASHES {
        let at = |share: f32| from.lerp(to, (f32::from(dash) + share) / f32::from(DASHES));
        canvas.shape(Sdf::line(at(0.28), at(0.72), width, colour));
    }
}
