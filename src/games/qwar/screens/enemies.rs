//! How each kind of enemy looks and sounds.

use super::battle::{Battle, ENEMY_FIRE, ORB, heading_of};
use super::hulls::{Facet, Hull, Model, Paint};
use super::sprites::{STATION_TURNS, Sprite};
use crate::games::qwar::rules::{Behaviour, Enemy, EnemyKind, Pattern, Raider, Sector, Station};
use crate::gfx::{Colour, Sdf, Vec2f};
use crate::sound::Wave::{Saw, Triangle};
use crate::sound::{Note, Sound};
use crate::ui::theme;

const RAIDER_GUN: Sound = &[Note::new(Saw, 520.0, 110).sliding_to(190.0).with_gain(0.45)];
const STATION_GUN: Sound = &[Note::new(Triangle, 210.0, 130).sliding_to(330.0).with_gain(0.8)];

/// A beetle with two jaws.
#[rustfmt::skip]
const CHASER: &[Facet] = &[
    (&[(19.0, 4.0), (12.0, 12.0), (0.0, 15.0), (2.0, 8.0), (11.0, 7.5)], (0.4, 0.5), Paint::Trim),
    (&[(0.0, 15.0), (-12.0, 13.0), (-17.0, 7.0), (-8.0, 6.0), (2.0, 8.0)], (-0.4, 0.6), Paint::Dark),
    (&[(11.0, 0.0), (7.0, 7.0), (-2.0, 10.0), (-2.0, 0.0)], (0.55, 0.5), Paint::Plate),
    (&[(-2.0, 10.0), (-11.0, 7.0), (-15.0, 0.0), (-2.0, 0.0)], (-0.45, 0.5), Paint::Plate),
    (&[(7.0, 0.0), (3.0, 3.6), (-3.0, 2.4), (-5.0, 0.0)], (0.2, 0.4), Paint::Glass),
];
/// A crescent.
#[rustfmt::skip]
const FLANKER: &[Facet] = &[
    (&[(14.0, 16.0), (1.0, 18.0), (-9.0, 11.0), (-12.0, 0.0), (-5.0, 0.0), (-3.0, 9.0), (3.0, 14.0)], (-0.5, 0.4), Paint::Plate),
    (&[(14.0, 16.0), (3.0, 14.0), (-3.0, 9.0), (-5.0, 0.0), (2.0, 0.0), (2.0, 7.0), (6.0, 12.0)], (0.6, -0.2), Paint::Trim),
    (&[(14.0, 0.0), (3.0, 4.5), (-9.0, 3.5), (-17.0, 0.0)], (0.1, 0.75), Paint::Dark),
    (&[(8.0, 0.0), (3.0, 2.4), (-3.0, 0.0)], (0.2, 0.4), Paint::Glass),
];

/// The model of a kind that is drawn as a ship.
pub fn model(kind: EnemyKind) -> Option<Model> {
    let (facets, colours) = match kind {
        EnemyKind::Chaser => (CHASER, [0xB8_4A58, 0xFF_B048, 0xFF_F070]),
        EnemyKind::Flanker => (FLANKER, [0x7A_5AD0, 0x58_F0A8, 0xFF_70D0]),
        EnemyKind::Station | EnemyKind::Citadel => return None,
    };
    let [plate, trim, glass] = colours.map(Colour::hex);
    Some(Model { facets, plate, trim, glass })
}

pub fn gun_sound(kind: EnemyKind) -> Sound {
    match kind {
        EnemyKind::Chaser | EnemyKind::Flanker => RAIDER_GUN,
        EnemyKind::Station | EnemyKind::Citadel => STATION_GUN,
    }
}

fn pattern_colour(pattern: Pattern) -> Colour {
    match pattern {
        Pattern::Fan => theme::ORANGE,
        Pattern::Rings => ORB,
        Pattern::Spiral => theme::GREEN,
        Pattern::Beams => theme::RED,
        Pattern::Seekers => theme::GOLD,
    }
}

impl Battle<'_> {
    pub fn enemy(&mut self, enemy: &Enemy, sector: &Sector) {
        match &enemy.behaviour {
            Behaviour::Raider(raider) => self.raider(enemy, raider, Hull::Enemy(enemy.kind)),
            Behaviour::Station(station) => self.station(enemy, station, sector),
        }
    }

    fn raider(&mut self, enemy: &Enemy, raider: &Raider, hull: Hull) {
        let at = self.place(&enemy.body);
        let (ahead, arriving) = (
            Vec2f::from_angle(raider.heading.radians()),
            f32::from(enemy.arriving) / f32::from(enemy.spec().arrival_steps),
        );
        if enemy.arriving > 0 {
            self.ring(at, 18.0 + 50.0 * arriving, theme::RED.faded(1.0 - arriving));
        } else {
            self.line(
                at - ahead * 14.0,
                at - ahead * 20.0 - Vec2f::from(enemy.body.velocity) * 2.0,
                4.0,
                theme::ORANGE.faded(0.8).as_light(),
            );
        }
        self.sprite(
            Sprite::Ship { hull, heading: heading_of(raider.heading), trim: Colour::CLEAR },
            at,
            1.0 - arriving,
        );
        let glow = (raider.warning().to_f32() * 4.0) as u8;
        if glow > 0 {
            self.sprite(Sprite::Orb { radius: glow, colour: ENEMY_FIRE }, at + ahead * 15.0, 1.0);
        }
        self.flash(at, 24.0, enemy.since_hit);
        if enemy.hull < enemy.max_hull {
            let left = at + Vec2f::new(-14.0, -24.0);
            self.line(left, left + Vec2f::new(28.0 * enemy.hull as f32 / enemy.max_hull as f32, 0.0), 2.0, theme::RED);
        }
    }

    fn station(&mut self, enemy: &Enemy, station: &Station, sector: &Sector) {
        let (at, radius, colour) =
            (self.place(&enemy.body), enemy.radius() as f32, pattern_colour(station.pattern(enemy)));
        let (warning, aim) = (station.warning().to_f32(), station.aim.radians());
        for beam in station.beams(enemy) {
            let end = at + Vec2f::from_angle(beam.radians()) * Station::BEAM_LENGTH as f32;
            match station.is_attacking() {
                true => self.canvas.shape(
                    Sdf::line(at * self.scale, end * self.scale, 2.5 * self.scale, Colour::WHITE)
                        .outlined(2.5 * self.scale, theme::RED.faded(0.75)),
                ),
                false => self.line(at, end, 1.0, theme::RED.faded(0.25 + 0.6 * warning)),
            }
        }
        let turn = (sector.age / (6 - u32::from(enemy.phase.min(3))) % u32::from(STATION_TURNS)) as u8;
        self.sprite(Sprite::Station { citadel: enemy.kind == EnemyKind::Citadel, radius: radius as u8, turn }, at, 1.0);
        self.sprite(Sprite::Orb { radius: (radius * (0.12 + 0.13 * warning)) as u8, colour }, at, 1.0);
        if warning > 0.0 && !station.is_attacking() {
            self.ring(at, radius + 4.0 + 36.0 * (1.0 - warning), colour.faded(warning));
            // Where a fan will fly, and the two sides of a ring's gap.
            let pointers: &[f32] = match station.pattern(enemy) {
                Pattern::Fan => &[-0.21, 0.0, 0.21],
                Pattern::Rings => &[-0.42, 0.42],
                _ => &[],
            };
            for way in pointers.iter().map(|offset| Vec2f::from_angle(aim + offset)) {
                self.line(
                    at + way * (radius + 8.0),
                    at + way * (radius + 8.0 + 40.0 * warning),
                    1.0,
                    colour.faded(0.8),
                );
            }
        }
        if enemy.shielded > 0 {
            self.ring(at, radius * 1.2, theme::CYAN);
        }
        self.flash(at, radius * 0.6, enemy.since_hit.saturating_add(1));
    }
}
