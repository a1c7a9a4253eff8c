//! How a station attacks. It warns of each attack, and adds to them as its hull fails.

use serde::{Deserialize, Serialize};

use super::body::is_on_ray;
use super::enemy::EnemyContext;
use super::{Body, Enemy, EnemyKind, Shot, ShotKind};
use crate::sim::{Angle, Fixed, Vec2};

/// One of a station's attacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Volleys at a ship.
    Fan,
    /// Rings, each with a gap.
    Rings,
    Spiral,
    /// Beams that sweep round.
    Beams,
    Seekers,
}

use Pattern::{Beams, Fan, Rings, Seekers, Spiral};

/// The attacks of each phase, in their order.
const PHASES: [&[Pattern]; 4] = [
    &[Fan, Rings],
    &[Spiral, Fan, Seekers, Rings],
    &[Beams, Rings, Seekers, Spiral, Fan],
    &[Spiral, Beams, Seekers, Rings],
];
const WARNING_STEPS: u16 = 60;
/// Long enough for the slowest shot to cross the field.
const SHOT_LIFE: u16 = 330;

/// The behaviour of a station or the citadel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Station {
    /// Where the attack points.
    pub aim: Angle,
    /// The number of attacks made in this phase.
    attacks: u8,
    /// Steps until the attack begins.
    wait: u16,
    /// Steps since the attack began.
    attack_age: u16,
    /// How far the citadel is round its figure of eight.
    orbit: Angle,
}

impl Station {
    pub const BEAM_LENGTH: i32 = 330;

    pub(super) fn new() -> Self {
        Self { aim: Angle::default(), attacks: 0, wait: 150, attack_age: 0, orbit: Angle::default() }
    }

    pub(super) fn begin_phase(&mut self) {
        self.attacks = 0;
        self.wait = 130;
        self.attack_age = 0;
    }

    /// The attack that it is making or about to make.
    pub fn pattern(&self, enemy: &Enemy) -> Pattern {
        let patterns = PHASES[usize::from(enemy.phase) % PHASES.len()];
        patterns[usize::from(self.attacks) % patterns.len()]
    }

    /// Rises from 0 to 1 as an attack nears, and is 1 through it.
    pub fn warning(&self) -> Fixed {
        Fixed::ratio(WARNING_STEPS.saturating_sub(self.wait).into(), WARNING_STEPS.into())
    }

    pub fn is_attacking(&self) -> bool {
        self.wait == 0
    }

    fn shows_beams(&self, enemy: &Enemy) -> bool {
        self.wait < WARNING_STEPS && self.pattern(enemy) == Beams
    }

    /// The headings of its beams, while they are warned of or burning.
    pub fn beams(&self, enemy: &Enemy) -> impl Iterator<Item = Angle> + use<> {
        let count = if self.shows_beams(enemy) { 2 + i32::from(enemy.kind == EnemyKind::Citadel) } else { 0 };
        let aim = self.aim;
        (0..count).map(move |beam| aim + Angle::degrees(360 * beam / count))
    }

    /// Whether a burning beam touches this circle. Beams end at the field's edges.
    pub(super) fn burns(&self, enemy: &Enemy, at: Vec2, radius: i32) -> bool {
        let touches = |beam: Angle| is_on_ray(at - enemy.body.at, beam, Self::BEAM_LENGTH, radius + 2);
        self.is_attacking() && self.beams(enemy).any(touches)
    }

    pub(super) fn act(&mut self, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
        if enemy.kind == EnemyKind::Citadel && enemy.phase > 0 && !self.shows_beams(enemy) {
            self.orbit = self.orbit + Angle::units(18);
            let at = cx.field().centre() + Vec2::new(self.orbit.sin() * 120, (self.orbit + self.orbit).sin() * 50);
            enemy.body = Body { at, velocity: at - enemy.body.at };
        } else {
            enemy.body.velocity = Vec2::ZERO;
        }
        let pattern = self.pattern(enemy);
        let bearing = || Angle::of(cx.target.body.at - enemy.body.at);
        if self.wait == WARNING_STEPS {
            // Beams and gaps begin to one side, so that there is time to act.
            self.aim = bearing() + Angle::degrees(if pattern == Fan { 0 } else { -50 * self.spin() });
        } else if pattern == Fan {
            self.aim = self.aim.towards(bearing(), Angle::DEGREE * 3 / 2);
        }
        self.wait = self.wait.saturating_sub(1);
        if self.is_attacking() {
            self.attack(pattern, enemy, cx);
        }
    }

    /// The way that its attack turns: 1 for clockwise, or -1.
    fn spin(&self) -> i32 {
        if self.attacks % 4 < 2 { 1 } else { -1 }
    }

    /// Makes one step of an attack.
    fn attack(&mut self, pattern: Pattern, enemy: &Enemy, cx: &mut EnemyContext<'_>) {
        let tuning = cx.scaling.tuning;
        let (interval, length, speed) = match pattern {
            Fan => (tuning.fan_interval, tuning.fan_length, tuning.fan_speed),
            Rings => (tuning.rings_interval, tuning.rings_length, tuning.rings_speed),
            Spiral => (tuning.spiral_interval, tuning.spiral_length, tuning.spiral_speed),
            Beams => (tuning.beams_interval, tuning.beams_length, tuning.beams_speed),
            Seekers => (tuning.seekers_interval, tuning.seekers_length, tuning.seekers_speed),
        };
        let fires = self.attack_age.is_multiple_of(cx.scaling.delay(interval).max(1));
        if fires {
            self.fire_volley(pattern, cx.scaling.shot_speed(Fixed::ratio(speed, 10)), enemy, cx);
        }
        let turn = match pattern {
            Rings if fires => 26 * Angle::DEGREE,
            Spiral => Angle::DEGREE * 3 / 2,
            Beams => Angle::DEGREE * 9 / 20,
            _ => 0,
        };
        self.aim = self.aim + Angle::units(turn * self.spin());
        self.attack_age = self.attack_age.saturating_add(1);
        if self.attack_age >= length {
            self.attacks = self.attacks.wrapping_add(1);
            self.attack_age = 0;
            let pause = tuning.station_reload.saturating_sub(15 * u16::from(enemy.phase));
            self.wait = WARNING_STEPS + 1 + cx.scaling.delay(pause);
        }
    }

    fn fire_volley(&self, pattern: Pattern, speed: Fixed, enemy: &Enemy, cx: &mut EnemyContext<'_>) {
        let (phase, tuning) = (i32::from(enemy.phase.min(3)), cx.scaling.tuning);
        let arms = 3 + phase / 2 + i32::from(enemy.kind == EnemyKind::Citadel);
        let each_side = 1 + (phase + 1) / 2;
        // The degrees from the aim to the first shot, the degrees between shots, and the number of shots.
        let (first, spacing, count) = match pattern {
            Fan => (-12 * each_side, 12, 2 * each_side + 1),
            Rings => (24, 12, 27),
            Spiral => (0, 360 / arms, arms),
            Beams => (30, 60, 6),
            Seekers => (-40, 180, 2),
        };
        let (kind, damage) = match pattern {
            Seekers => (ShotKind::Seeker, tuning.enemy_seeker_damage),
            _ => (ShotKind::Orb, tuning.orb_damage),
        };
        for index in 0..count {
            let heading = self.aim + Angle::degrees(first + spacing * index);
            let body = Body::launched(enemy.body.at + heading.direction() * (enemy.radius() - 6), heading, speed);
            (cx.launch)(Shot::hostile(body, kind, damage, SHOT_LIFE));
        }
    }
}
