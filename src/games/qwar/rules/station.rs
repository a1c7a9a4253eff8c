//! The station. It warns of each attack, and adds to them as its hull fails.

use serde::{Deserialize, Serialize};

use super::sector::Threat;
use super::{Body, FIELD, Ship, Shot, ShotKind};
use crate::sim::{Angle, Fixed, Vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Station {
    pub body: Body,
    /// The last sector's: larger, with a fourth phase, and on the move.
    pub citadel: bool,
    pub hull: i32,
    pub max_hull: i32,
    pub phase: u8,
    /// Steps for which nothing can hurt it, after a phase ends.
    pub shielded: u8,
    /// Steps since it was hit, up to 255.
    pub unhurt: u8,
    /// Where the attack points.
    pub aim: Angle,
    /// Attacks made in this phase.
    attacks: u8,
    /// Steps until the attack, and then how far into it.
    wait: u16,
    clock: u16,
    orbit: Angle,
}

impl Station {
    pub const BEAM_LENGTH: i32 = 330;

    pub(super) fn new(hull: i32, citadel: bool) -> Self {
        let (body, aim) = (Body { at: FIELD / 2, velocity: Vec2::ZERO }, Angle::default());
        Self {
            body,
            citadel,
            hull,
            max_hull: hull,
            phase: 0,
            shielded: 0,
            unhurt: u8::MAX,
            aim,
            attacks: 0,
            wait: 150,
            clock: 0,
            orbit: aim,
        }
    }

    pub fn radius(&self) -> i32 {
        if self.citadel { 54 } else { 40 }
    }

    pub fn phases(&self) -> u8 {
        if self.citadel { 4 } else { 3 }
    }

    /// The attack that it is making or about to make.
    pub fn pattern(&self) -> Pattern {
        let patterns = PHASES[usize::from(self.phase) % PHASES.len()];
        patterns[usize::from(self.attacks) % patterns.len()]
    }

    /// From 0 to 1 as an attack nears, and 1 through it.
    pub fn warning(&self) -> Fixed {
        Fixed::ratio(WARNING_STEPS.saturating_sub(self.wait).into(), WARNING_STEPS.into())
    }

    pub fn is_attacking(&self) -> bool {
        self.wait == 0
    }

    /// The headings of its beams, while they are warned of or burning.
    pub fn beams(&self) -> impl Iterator<Item = Angle> + use<> {
        let (count, aim) = (2 + i32::from(self.citadel), self.aim);
        let shown = self.pattern() == Beams && self.wait < WARNING_STEPS;
        (0..count).filter(move |_| shown).map(move |beam| aim + Angle::degrees(360 * beam / count))
    }

    /// Beams end at the edges.
    pub fn burns(&self, at: Vec2, radius: i32) -> bool {
        let way = at - self.body.at;
        let touches = |beam: Angle| {
            let along = beam.direction();
            (Fixed::ZERO..Fixed::int(Self::BEAM_LENGTH)).contains(&way.dot(along))
                && way.dot(along.rightward()).abs() < Fixed::int(radius + 2)
        };
        self.is_attacking() && self.beams().any(touches)
    }

    /// Begins the next phase if enough of its hull is gone.
    pub(super) fn weaken(&mut self) -> bool {
        let left = i64::from(self.phases().saturating_sub(self.phase.saturating_add(1)));
        let due = self.hull > 0 && i64::from(self.hull) * i64::from(self.phases()) <= i64::from(self.max_hull) * left;
        if due {
            *self = Self { phase: self.phase + 1, shielded: 100, attacks: 0, wait: 130, clock: 0, ..*self };
        }
        due
    }

    /// True if it fired.
    pub(super) fn act(&mut self, quarry: &Ship, threat: &Threat, launch: impl FnMut(Shot)) -> bool {
        self.shielded = self.shielded.saturating_sub(1);
        if self.citadel && self.phase > 0 && self.beams().next().is_none() {
            self.orbit = self.orbit + Angle::units(18);
            let at = FIELD / 2 + Vec2::new(self.orbit.sin() * 120, (self.orbit + self.orbit).sin() * 50);
            self.body = Body { at, velocity: at - self.body.at };
        } else {
            self.body.velocity = Vec2::ZERO;
        }
        let bearing = || Angle::of(quarry.body.at - self.body.at);
        if self.wait == WARNING_STEPS {
            // Beams and gaps begin to one side, so that there is time to act.
            self.aim = bearing() + Angle::degrees(if self.pattern() == Fan { 0 } else { -50 * self.spin() });
        } else if self.pattern() == Fan {
            self.aim = self.aim.towards(bearing(), Angle::DEGREE * 3 / 2);
        }
        self.wait = self.wait.saturating_sub(1);
        if self.wait > 0 {
            return false;
        }
        let (fired, length) = self.attack(threat, launch);
        self.clock = self.clock.saturating_add(1);
        if self.clock >= length {
            (self.attacks, self.clock) = (self.attacks.wrapping_add(1), 0);
            self.wait = WARNING_STEPS + 1 + threat.paced(50u16.saturating_sub(15 * u16::from(self.phase)));
        }
        fired
    }

    /// 1 for clockwise.
    pub fn spin(&self) -> i32 {
        if self.attacks % 4 < 2 { 1 } else { -1 }
    }

    /// One step of the attack. Gives whether it fired, and how many steps the attack lasts.
    fn attack(&mut self, threat: &Threat, mut launch: impl FnMut(Shot)) -> (bool, u16) {
        let (fury, pattern) = (i32::from(self.phase.min(3)), self.pattern());
        let (every, length) = match pattern {
            Fan => (threat.paced(26), 110),
            Rings => (threat.paced(48), 150),
            Spiral => (threat.paced(9), 220),
            Beams => (threat.paced(70), 260),
            Seekers => (threat.paced(32), 100),
        };
        let due = self.clock.is_multiple_of(every.max(1));
        let Self { body: Body { at, .. }, aim, .. } = *self;
        let mut shoot = |degrees: i32, tenths: i32, kind: ShotKind| {
            let heading = aim + Angle::degrees(degrees);
            let body = Body::launched(
                at + heading.direction() * (self.radius() - 6),
                heading,
                threat.shot_speed(Fixed::ratio(tenths, 10)),
            );
            launch(Shot { body, kind, owner: None, damage: if kind == ShotKind::Seeker { 14 } else { 10 }, life: 330 });
        };
        let arms = 3 + fury / 2 + i32::from(self.citadel);
        match pattern {
            _ if !due => {}
            Fan => (-1 - (fury + 1) / 2..=1 + (fury + 1) / 2).for_each(|shot| shoot(shot * 12, 29, ShotKind::Orb)),
            Rings => (2..29).for_each(|shot| shoot(shot * 12, 16, ShotKind::Orb)),
            Spiral => (0..arms).for_each(|arm| shoot(360 * arm / arms, 20, ShotKind::Orb)),
            Beams => (0..6).for_each(|shot| shoot(30 + 60 * shot, 14, ShotKind::Orb)),
            Seekers => [-40, 140].into_iter().for_each(|side| shoot(side, 20, ShotKind::Seeker)),
        }
        let turn = match pattern {
            Rings if due => 26 * Angle::DEGREE,
            Spiral => Angle::DEGREE * 3 / 2,
            Beams => Angle::DEGREE * 9 / 20,
            _ => 0,
        };
        self.aim = self.aim + Angle::units(turn * self.spin());
        (due, length)
    }
}
