//! A ship's guns, and the help that keys get in aiming them.

use super::input::ControlMode;
use super::{Body, Combo, Condition, Input, Sector, Ship, ShipClass, Shot, ShotKind, Tuning, Upgrade};
use crate::sim::{Angle, Fixed, Seat, Tick};

/// A railgun is loaded after this long without firing.
const RAIL_STEPS: u8 = 36;
/// Turn-and-thrust has its shots bent towards a target by at most this many degrees.
const BEND_DEGREES: i32 = 16;

impl Ship {
    /// How far its shots fly.
    pub fn range(&self, tuning: &Tuning) -> i32 {
        i32::from(self.shot_life(tuning)) * tuning.ship_shot_speed / 10
    }

    pub fn has_rail_loaded(&self) -> bool {
        self.has(Upgrade::Railgun) && self.since_fired >= RAIL_STEPS
    }

    fn shot_life(&self, tuning: &Tuning) -> u16 {
        let life = u32::from(tuning.ship_shot_life) * u32::from(self.class.stats(tuning).range) / 100;
        life as u16 * (1 + u16::from(self.has(Upgrade::Ricochet)))
    }

    /// The damage of a shot whose `base` is as the tuning gives it.
    fn damage(&self, base: u8, percent: u32, tuning: &Tuning) -> u8 {
        let heavy = 100 + tuning.heavy_shot_percent * u32::from(self.level(Upgrade::HeavyShots));
        let hundredths = u32::from(base) * heavy * u32::from(self.class.stats(tuning).damage) / 100;
        // Classic rounds down. Frontier's lighter shots would lose whole upgrades that way.
        let rounding = if tuning.frontier { 50 } else { 0 };
        ((hundredths * percent / 100 + rounding) / 100).try_into().unwrap_or(u8::MAX)
    }

    /// Hands each shot to `launch`. True if its guns fired.
    pub(super) fn fire(
        &mut self,
        seat: Seat,
        input: Input,
        age: Tick,
        tuning: &Tuning,
        mut launch: impl FnMut(Shot),
    ) -> bool {
        self.reload = self.reload.saturating_sub(if self.overdrive > 0 { 20 } else { 10 });
        self.seeker_reload = self.seeker_reload.saturating_sub(1);
        self.overdrive = self.overdrive.saturating_sub(1);
        self.since_fired = self.since_fired.saturating_add(1);
        if !input.fire || !self.is_flying() || self.reload >= 10 {
            return false;
        }
        let steps = tuning.ship_reload.saturating_sub(tuning.rapid_fire_steps * self.level(Upgrade::RapidFire));
        self.reload += u16::from(steps) * self.class.stats(tuning).reload / 10;
        let heading = match self.helped_aim(tuning) {
            Some(aim) if input.mode == ControlMode::Thrust => self.heading.towards(aim, BEND_DEGREES * Angle::DEGREE),
            _ => self.heading,
        };
        self.fire_volley(seat, heading, age, tuning, &mut launch);
        if self.has(Upgrade::Seekers) && self.seeker_reload == 0 {
            self.seeker_reload = tuning.seeker_reload / self.level(Upgrade::Seekers);
            let body = Body::launched(self.body.at, heading, Fixed::int(3));
            launch(Shot::friendly(seat, body, ShotKind::Seeker, tuning.seeker_damage, 130));
        }
        self.since_fired = 0;
        true
    }

    fn fire_volley(&self, seat: Seat, heading: Angle, age: Tick, tuning: &Tuning, launch: &mut impl FnMut(Shot)) {
        let (ahead, side) = (heading.direction(), (heading + Angle::degrees(90)).direction());
        let speed = Fixed::ratio(tuning.ship_shot_speed, 10);
        let bolt = |body: Body, damage: u8| Shot {
            pierces: self.level(Upgrade::Pierce) + u8::from(self.class == ShipClass::Ox),
            bounces: 2 * self.level(Upgrade::Ricochet),
            ..Shot::friendly(seat, body, ShotKind::Bolt, damage, self.shot_life(tuning))
        };
        // Each gun is its distance to the side, and its angle in degrees.
        let (guns, base): (&[(i32, i32)], u8) = match self.level(Upgrade::Spread) {
            0 => (&[(0, 0)], tuning.one_gun_damage),
            1 => (&[(-5, 0), (5, 0)], tuning.two_gun_damage),
            _ => (&[(-6, -7), (0, 0), (6, 7)], tuning.three_gun_damage),
        };
        for &(offset, degrees) in guns {
            let muzzle = self.body.at + ahead * 10 + side * offset;
            launch(bolt(
                Body::launched(muzzle, heading + Angle::degrees(degrees), speed),
                self.damage(base, 100, tuning),
            ));
        }
        if self.has_rail_loaded() {
            // It is as heavy from any class, whose own shots differ so much.
            let percent = tuning.rail_percent * 100 / u32::from(self.class.stats(tuning).damage);
            let slug = bolt(
                Body::launched(self.body.at, heading, speed * 3 / 2),
                self.damage(tuning.one_gun_damage, percent, tuning),
            );
            launch(Shot { kind: ShotKind::Slug, pierces: 9, ..slug });
        }
        if self.has(Upgrade::TailGun) {
            for degrees in [168, 192] {
                let body = Body::launched(self.body.at, heading + Angle::degrees(degrees), speed);
                launch(bolt(body, self.damage(tuning.one_gun_damage, 100, tuning)));
            }
        }
        if self.has_combo(Combo::GunPods) {
            for pod in self.orbiters(age) {
                launch(bolt(Body::launched(pod, heading, speed), self.damage(tuning.one_gun_damage, 40, tuning)));
            }
        }
    }
}

impl Sector {
    /// How far from a ship an enemy can be made out.
    pub fn sight(&self, tuning: &Tuning) -> i32 {
        if self.has(Condition::Nebula) { tuning.nebula_sight } else { tuning.field().width() }
    }

    /// What a ship that is firing with no stick or mouse to aim by locks on to. That is the nearest thing, with a
    /// strong liking for what it faces, so its player picks a target by pointing at it and pressing fire.
    pub(super) fn lock_for(&self, ship: &Ship, input: Input, tuning: &Tuning) -> Option<Body> {
        if !input.fire || input.is_aimed() || !ship.is_flying() {
            return None;
        }
        let (field, facing) = (tuning.field(), ship.heading.direction());
        let reach = self.sight(tuning).min(ship.range(tuning) + 60);
        let enemies = self.enemies.iter().filter(|enemy| enemy.has_arrived());
        let enemies = enemies.map(|enemy| (enemy.body, self.reluctance(enemy, ship)));
        let rocks = self.rocks.iter().map(|rock| (rock.body, 130));
        let cost = |(body, reluctance): (Body, i32)| {
            let way = field.delta(ship.body.at, body.at);
            // From 0 straight ahead to 2 straight behind.
            let turn = Fixed::ONE - way.dot(facing) / way.length();
            let is_aside = input.mode == ControlMode::Thrust && turn > Fixed::ratio(1, 20);
            (!is_aside).then(|| (body, way.length().floor() + (turn * 110).floor() + reluctance))
        };
        let seen = enemies.chain(rocks).filter(|(body, _)| field.is_near(ship.body.at, body.at, reach));
        seen.filter_map(cost).min_by_key(|&(_, cost)| cost).map(|(body, _)| body)
    }
}
