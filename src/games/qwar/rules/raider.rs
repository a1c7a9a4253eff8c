//! Enemy ships. One comes straight at its quarry, one works round to its side, and both dodge.

use serde::{Deserialize, Serialize};

use super::sector::Threat;
use super::{Body, Ship, Shot, ShotKind, across};
use crate::sim::{Angle, Fixed, Rng, Vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Raider {
    pub body: Body,
    pub heading: Angle,
    pub flanks: bool,
    pub hull: i32,
    pub max_hull: i32,
    /// Steps until it has warped in.
    pub arriving: u8,
    /// Steps since it was hit, up to 255.
    pub unhurt: u8,
    /// Counts down to a volley, which fills its last steps.
    reload: u16,
    /// Steps until it can dodge again.
    winded: u8,
    /// Which way round it circles.
    clockwise: bool,
}

const VOLLEY_STEPS: u16 = 24;
/// Its guns glow for this long before a volley.
const WARNING_STEPS: u16 = 28;

impl Raider {
    pub const RADIUS: i32 = 14;
    pub const ARRIVAL_STEPS: u8 = 70;

    pub(super) fn new(at: Vec2, flanks: bool, hull: i32, random: &mut Rng) -> Self {
        Self {
            body: Body { at, velocity: Vec2::ZERO },
            heading: Angle::degrees(180),
            flanks,
            hull,
            max_hull: hull,
            arriving: Self::ARRIVAL_STEPS,
            unhurt: u8::MAX,
            reload: 70 + random.below(60) as u16,
            winded: 0,
            clockwise: random.chance(1, 2),
        }
    }

    /// From 0 to 1 as a volley nears.
    pub fn warning(&self) -> Fixed {
        let left = self.reload.saturating_sub(VOLLEY_STEPS).min(WARNING_STEPS);
        Fixed::ratio((WARNING_STEPS - left).into(), WARNING_STEPS.into())
    }

    /// `shun` pushes it away from what it should not fly into.
    pub(super) fn fly(&mut self, quarry: &Ship, shun: Vec2, shots: &[Shot], random: &mut Rng) {
        self.clockwise ^= random.chance(1, 260);
        let quarter = Angle::degrees(if self.clockwise { 90 } else { -90 });
        let to_quarry = across(self.body.at, quarry.body.at);
        let bearing = Angle::of(to_quarry);
        let wanted = match self.flanks {
            // Out of the line of fire: beside its quarry, and a little behind.
            true => to_quarry + (quarry.heading + quarter).direction() * 140 - quarry.heading.direction() * 60,
            false => to_quarry - bearing.direction() * 120 + (bearing + quarter).direction() * 45,
        };
        let power = Fixed::ratio(if self.flanks { 12 } else { 10 }, 100);
        self.body.push(wanted * (power / wanted.length().max(Fixed::int(40))) + shun, 42);
        self.heading = self.heading.towards(bearing, 5 * Angle::DEGREE);
        self.winded = self.winded.saturating_sub(1);
        if self.winded == 0
            && let Some(aside) = shots.iter().find_map(|shot| self.way_out(shot))
        {
            self.body.push(aside, 0);
            self.winded = 70 + random.below(70) as u8;
        }
        self.body.drift();
    }

    /// A sidestep from a shot that is about to hit.
    fn way_out(&self, shot: &Shot) -> Option<Vec2> {
        let (way, flight) = (across(shot.body.at, self.body.at), shot.body.velocity / 8);
        let side = flight.rightward();
        let coming = (Fixed::int(35)..Fixed::int(110)).contains(&way.dot(flight))
            && way.dot(side).abs() < Fixed::int(Self::RADIUS);
        coming.then(|| side * if way.dot(side) < Fixed::ZERO { -3 } else { 3 })
    }

    /// True if it fired. One that is badly hurt fires sooner.
    pub(super) fn fire(&mut self, quarry: &Ship, threat: &Threat, mut launch: impl FnMut(Shot)) -> bool {
        self.reload = match self.reload {
            0 => VOLLEY_STEPS + WARNING_STEPS + threat.paced(if self.hull < self.max_hull / 2 { 35 } else { 70 }),
            left => left - 1,
        };
        let fires = self.reload < VOLLEY_STEPS && self.reload.is_multiple_of(if self.flanks { 12 } else { 6 });
        if fires {
            let speed = threat.shot_speed(Fixed::ratio(if self.flanks { 34 } else { 42 }, 10));
            // Its shots differ in how far they lead, so that neither sitting still nor flying straight is safe.
            let guess = Body { velocity: quarry.body.velocity * i32::from(self.reload / 6 % 3) / 2, ..quarry.body };
            let aim = self.heading.towards(guess.lead(self.body.at, speed), 40 * Angle::DEGREE);
            for &degrees in if self.flanks { &[-13, 0, 13][..] } else { &[0] } {
                let body =
                    Body::launched(self.body.at + self.heading.direction() * 12, aim + Angle::degrees(degrees), speed);
                launch(Shot { body, kind: ShotKind::Bolt, owner: None, damage: 8, life: 95 });
            }
        }
        fires
    }
}
