//! Fire, sparks, shock waves and floating scores. Places are in the field's pixels.

use super::hulls::Hull;
use super::scenery::VIOLET;
use super::sprites::{FIRE_FRAMES, Sprite, Sprites};
use crate::arcade::{Burst, Sparks};
use crate::games::qwar::Campaign;
use crate::games::qwar::rules::{Cause, EnemyKind, Event, PickupKind};
use crate::gfx::{Canvas, Colour, Sdf, Vec2f};
use crate::sim::{PlayerInfo, Rng};
use crate::ui::{colour_of, theme};

const MAX: usize = 128;
/// Smaller scores would only be clutter.
const NOTABLE_POINTS: u32 = 250;
const DUST: Colour = Colour::hex(0xB0_9878);

#[derive(Clone, Copy)]
enum BlastKind {
    Fire(u8),
    Wave(f32, Colour),
    Points(u32, Colour),
    /// A tumbling piece of a hull, and how far it flies.
    Debris(Vec2f, f32, Colour),
    /// A crooked line to this place.
    Lightning(Vec2f, Colour),
}

struct Blast {
    kind: BlastKind,
    at: Vec2f,
    /// From 0 to 1; it is not seen yet while this is negative.
    age: f32,
    seconds: f32,
}

/// The explosions, sparks and floating scores on the screen.
pub struct Blasts {
    blasts: Vec<Blast>,
    sparks: Sparks,
    /// How far the picture is shaken, dying away.
    shake: f32,
    rng: Rng,
}

impl Default for Blasts {
    fn default() -> Self {
        Self { blasts: Vec::with_capacity(MAX), sparks: Sparks::default(), shake: 0.0, rng: Rng::new(11) }
    }
}

impl Blasts {
    pub fn clear(&mut self) {
        self.blasts.clear();
        self.sparks.clear();
        self.shake = 0.0;
    }

    fn add(&mut self, kind: BlastKind, at: Vec2f, delay: f32, seconds: f32) {
        if self.blasts.len() < MAX {
            self.blasts.push(Blast { kind, at, age: -delay / seconds, seconds });
        }
    }

    pub fn notice(&mut self, event: &Event, campaign: &Campaign, players: &[PlayerInfo]) {
        let ship = |seat: usize| Vec2f::from(campaign.ships()[seat].body.at);
        match *event {
            Event::Struck { at, heading } => {
                self.sparks.add(Burst {
                    heading: heading.radians(),
                    spread: 1.8,
                    seconds: 0.18,
                    ..Burst::new(at.into(), 2, 150.0, theme::GOLD)
                });
            }
            Event::RockBroke { at, radius } => {
                self.sparks.add(Burst::new(at.into(), 3 + radius as u32 / 3, 60.0 + 3.0 * radius as f32, DUST));
                self.add(BlastKind::Fire(radius as u8 + 4), at.into(), 0.0, 0.3);
            }
            Event::Exploded { at, radius } => self.explode(at.into(), radius),
            Event::Destroyed { at, kind } => self.destroy(at.into(), kind),
            Event::Blocked { at } => {
                self.sparks.add(Burst { seconds: 0.2, ..Burst::new(at.into(), 3, 140.0, theme::CYAN) })
            }
            Event::Arced { from, to } => self.add(BlastKind::Lightning(to.into(), theme::CYAN), from.into(), 0.0, 0.1),
            Event::Detonated { at, radius, cause } => self.detonate(at.into(), radius as f32, cause),
            Event::Dashed { seat } => self.sparks.add(Burst::new(ship(seat), 8, 120.0, theme::CYAN)),
            Event::Charged { seat } => self.add(BlastKind::Wave(60.0, theme::GOLD), ship(seat), 0.0, 0.5),
            Event::Special { .. } | Event::BossCame(_) => self.shake = self.shake.max(5.0),
            Event::HatchOpened { at } => self.add(BlastKind::Wave(160.0, theme::GREEN), at.into(), 0.0, 0.7),
            Event::PhaseEnded { at } => {
                self.explode(Vec2f::from(at) + Vec2f::new(22.0, -18.0), 20);
                self.add(BlastKind::Wave(330.0, theme::CYAN), at.into(), 0.0, 0.6);
            }
            Event::Scored { at, seat, points }
                if points >= NOTABLE_POINTS * if campaign.tuning().frontier { 3 } else { 1 } =>
            {
                self.add(BlastKind::Points(points, colour_of(&players[seat]).visible()), at.into(), 0.0, 0.9);
            }
            Event::Hurt { seat } => {
                self.sparks.add(Burst::new(ship(seat), 14, 170.0, theme::CYAN));
                self.shake = self.shake.max(if campaign.tuning().frontier { 5.0 } else { 3.0 });
            }
            Event::Revived { seat } => self.add(BlastKind::Wave(70.0, theme::GREEN), ship(seat), 0.0, 0.5),
            Event::Collected { seat, kind: PickupKind::ShieldCell } => {
                self.add(BlastKind::Wave(26.0, theme::GREEN), ship(seat), 0.0, 0.3)
            }
            Event::Entered => self.clear(),
            _ => {}
        }
    }

    fn destroy(&mut self, at: Vec2f, kind: EnemyKind) {
        let (spec, model) = (kind.spec(), Hull::Enemy(kind).model());
        self.explode(at, spec.blast_radius);
        self.sparks.add(Burst::new(at, spec.radius as u32, 240.0, model.plate));
        for piece in 0..spec.radius / 3 {
            let flight =
                Vec2f::from_angle(self.rng.below(628) as f32 / 100.0) * (self.rng.between(2, 6) * spec.radius) as f32;
            let (size, colour) =
                (spec.radius.min(24) as f32 * 0.3, if piece % 3 == 2 { model.trim } else { model.plate });
            self.add(BlastKind::Debris(flight, size, colour), at, 0.0, if spec.is_boss { 1.8 } else { 0.7 });
        }
    }

    fn detonate(&mut self, at: Vec2f, radius: f32, cause: Option<Cause>) {
        let colour = match cause {
            None => theme::CYAN,
            Some(Cause::Condition(_)) => {
                self.add(BlastKind::Lightning(Vec2f::new(at.x + 40.0, 0.0), VIOLET), at, 0.0, 0.2);
                VIOLET
            }
            Some(_) => {
                self.add(BlastKind::Fire(38), at, 0.0, 0.4);
                theme::ORANGE
            }
        };
        self.add(BlastKind::Wave(radius, colour), at, 0.0, 0.35);
        self.add(BlastKind::Wave(0.8 * radius, Colour::WHITE), at, 0.06, 0.35);
        self.sparks.add(Burst::new(at, radius as u32 / 3, 3.0 * radius, colour));
        self.shake = self.shake.max(2.0);
    }

    fn explode(&mut self, at: Vec2f, radius: i32) {
        self.add(
            BlastKind::Fire(match radius {
                ..12 => 12,
                12..24 => 26,
                _ => 38,
            }),
            at,
            0.0,
            0.55,
        );
        self.sparks.add(Burst { seconds: 0.8, ..Burst::new(at, radius as u32, 8.0 * radius as f32, theme::ORANGE) });
        for burst in 0..(radius - 12) / 4 {
            let offset = Vec2f::from((self.rng.between(-radius, radius), self.rng.between(-radius, radius))) * 0.7;
            self.add(
                BlastKind::Fire(if radius > 40 && burst % 2 == 0 { 38 } else { 19 }),
                at + offset,
                0.07 * (burst + 1) as f32,
                0.5,
            );
        }
        if radius > 20 {
            self.add(BlastKind::Wave(4.0 * radius as f32, theme::GOLD), at, 0.0, 0.5);
            self.shake = self.shake.max(radius as f32 / 8.0);
        }
    }

    /// A puff from an engine.
    pub fn exhaust(&mut self, at: Vec2f, radians: f32, colour: Colour) {
        self.sparks.add(Burst { heading: radians, spread: 0.5, seconds: 0.25, ..Burst::new(at, 1, 70.0, colour) });
    }

    /// Gives how far to move the picture in this frame.
    pub fn age(&mut self, seconds: f32) -> Vec2f {
        self.sparks.age(seconds);
        self.blasts.retain_mut(|blast| {
            blast.age += seconds / blast.seconds;
            blast.age < 1.0
        });
        self.shake = (self.shake - 20.0 * seconds).max(0.0);
        Vec2f::from_angle(self.shake * 7.0) * self.shake
    }

    /// With no `flashes`, fire is dim and there are no shock waves.
    pub fn draw(&self, canvas: &mut Canvas, sprites: &mut Sprites, scale: f32, flashes: bool) {
        self.sparks.draw(canvas, 2.2 * scale, |at| at * scale);
        for Blast { kind, at, age, .. } in self.blasts.iter().filter(|blast| blast.age >= 0.0) {
            match *kind {
                BlastKind::Fire(radius) => sprites.draw(
                    canvas,
                    Sprite::Fire { radius, frame: (age * f32::from(FIRE_FRAMES)) as u8 },
                    *at * scale,
                    if flashes { 1.0 } else { 0.4 },
                ),
                BlastKind::Wave(..) if !flashes => {}
                BlastKind::Wave(reach, colour) => {
                    canvas.shape(Sdf::ring(
                        *at * scale,
                        reach * age.sqrt() * scale,
                        2.5 * scale,
                        colour.faded(1.0 - age).as_light(),
                    ));
                }
                BlastKind::Debris(flight, size, colour) => {
                    let (centre, turn) = (*at + flight * age.sqrt(), Vec2f::from_angle(flight.x + 9.0 * age));
                    let corners = [(1.0, 0.0), (-0.7, 0.6), (-0.3, -0.6)]
                        .map(|(x, y)| (centre + Vec2f::new(x, y).rotated(turn) * size) * scale);
                    canvas.shape(Sdf::polygon(corners, colour.faded(2.0 - 2.0 * age)));
                }
                BlastKind::Lightning(to, colour) => {
                    let (way, colour) =
                        (to - *at, if flashes { colour.lerp(Colour::WHITE, 0.5) } else { colour.faded(0.5) });
                    let bends = [(0.0, 0.0), (0.25, 0.07), (0.45, -0.06), (0.7, 0.05), (1.0, 0.0)];
                    let bends = bends.map(|(along, aside)| (*at + Vec2f::new(along, aside).rotated(way)) * scale);
                    for ends in bends.windows(2) {
                        canvas.shape(Sdf::line(ends[0], ends[1], 1.8 * scale, colour));
                    }
                }
                BlastKind::Points(points, colour) => {
                    let style = theme::LABEL.sized((scale.round() as i32).max(1)).coloured(colour).centred().shadowed();
                    canvas.text(((*at - Vec2f::new(0.0, 14.0 + 14.0 * age)) * scale).point(), points, style);
                }
            }
        }
    }
}
