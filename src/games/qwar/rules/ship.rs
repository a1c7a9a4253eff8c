//! A player's ship: how it flies, what it fires, and what it has been given.

use serde::{Deserialize, Serialize};

use super::input::ControlMode;
use super::{Body, Input, Shot, ShotKind, Tuning, Upgrade};
use crate::sim::{Angle, Fixed, Seat, Vec2};

/// A player's ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ship {
    pub body: Body,
    pub heading: Angle,
    /// The push of its engines in the last step, at most 1 long.
    pub thrust: Vec2,
    /// At none it is a wreck, until its partner revives it or the sector is won.
    pub shields: u16,
    /// Steps for which nothing can hurt it.
    pub invulnerable: u8,
    /// Steps that its partner has spent beside the wreck.
    pub reviving: u8,
    pub score: u32,
    /// Hits landed since it was last hurt.
    pub streak: u16,
    /// Its player has left the room.
    pub away: bool,
    /// As in [`Upgrade::LASTING`].
    pub levels: [u8; 6],
    pub offer: [Upgrade; 3],
    /// Which of those it points at, and whether it has taken that.
    pub cursor: u8,
    pub chosen: bool,
    /// For telling a press from a hold on the screens between sectors.
    pub(super) last_input: Input,
    reload: u8,
    seeker_reload: u8,
}

impl Ship {
    pub const RADIUS: i32 = 8;

    pub(super) fn new(tuning: &Tuning) -> Self {
        Self {
            body: Body::default(),
            heading: Angle::default(),
            thrust: Vec2::ZERO,
            shields: tuning.ship_shields,
            invulnerable: 0,
            reviving: 0,
            score: 0,
            streak: 0,
            away: false,
            levels: [0; 6],
            offer: [Upgrade::Repair; 3],
            cursor: 0,
            chosen: false,
            last_input: Input::default(),
            reload: 0,
            seeker_reload: 0,
        }
    }

    pub fn level(&self, upgrade: Upgrade) -> u8 {
        self.levels.get(upgrade as usize).map_or(0, |&level| level.min(3))
    }

    pub fn max_shields(&self, tuning: &Tuning) -> u16 {
        tuning.ship_shields + tuning.capacitor_shields * u16::from(self.level(Upgrade::Capacitors))
    }

    pub fn is_flying(&self) -> bool {
        self.shields > 0 && !self.away
    }

    pub fn is_wreck(&self) -> bool {
        self.shields == 0 && !self.away
    }

    /// What its points are multiplied by.
    pub fn multiplier(&self, tuning: &Tuning) -> u32 {
        (1 + u32::from(self.streak / tuning.hits_per_multiplier)).min(tuning.max_multiplier)
    }

    /// The push of its engines, and the thousandths of speed that it loses each step, when flown by stick.
    pub fn handling(&self, tuning: &Tuning) -> (Fixed, i32) {
        let thrust = tuning.ship_thrust + tuning.engine_thrust * i32::from(self.level(Upgrade::Engines));
        (Fixed::ratio(thrust, 100), tuning.ship_drag)
    }

    pub(super) fn recharge(&mut self, shields: u16, tuning: &Tuning) {
        self.shields = self.shields.saturating_add(shields).min(self.max_shields(tuning));
    }

    pub(super) fn take(&mut self, upgrade: Upgrade, tuning: &Tuning) {
        if let Some(level) = self.levels.get_mut(upgrade as usize) {
            *level = level.saturating_add(1);
        }
        match upgrade {
            Upgrade::Repair => self.recharge(tuning.repair_shields, tuning),
            Upgrade::Capacitors => self.recharge(tuning.capacitor_shields, tuning),
            Upgrade::Salvage => self.score = self.score.saturating_add(tuning.salvage_points),
            _ => {}
        }
    }

    pub(super) fn fly(&mut self, input: Input, tuning: &Tuning) {
        let (power, drag) = self.handling(tuning);
        self.invulnerable = self.invulnerable.saturating_sub(1);
        if !self.is_flying() {
            self.thrust = Vec2::ZERO;
            self.body.push(Vec2::ZERO, 40);
        } else if input.mode == ControlMode::Thrust {
            self.heading = self.heading + Angle::units(i32::from(input.x.signum()) * 9 * Angle::DEGREE / 2);
            self.thrust = if input.y < 0 { self.heading.direction() } else { Vec2::ZERO };
            // It coasts, and so reaches a little more speed from less push.
            self.body.push(self.thrust * (power * Fixed::ratio(2, 5)), if input.y > 0 { drag } else { 26 });
        } else {
            if let Some(goal) = input.facing() {
                self.heading = self.heading.towards(goal, tuning.ship_turn_degrees * Angle::DEGREE);
            }
            self.thrust = input.push();
            self.body.push(self.thrust * power, drag);
        }
        self.body.drift();
    }

    /// Hands each shot to `launch`. True if its guns fired.
    pub(super) fn fire(&mut self, seat: Seat, trigger: bool, tuning: &Tuning, mut launch: impl FnMut(Shot)) -> bool {
        self.reload = self.reload.saturating_sub(1);
        self.seeker_reload = self.seeker_reload.saturating_sub(1);
        if !trigger || !self.is_flying() || self.reload > 0 {
            return false;
        }
        self.reload = tuning.ship_reload.saturating_sub(tuning.rapid_fire_steps * self.level(Upgrade::RapidFire));
        let (ahead, side) = (self.heading.direction(), (self.heading + Angle::degrees(90)).direction());
        // Each gun is its distance to the side, and its angle in degrees.
        let (guns, base): (&[(i32, i32)], u8) = match self.level(Upgrade::Spread) {
            0 => (&[(0, 0)], tuning.one_gun_damage),
            1 => (&[(-5, 0), (5, 0)], tuning.two_gun_damage),
            _ => (&[(-6, -7), (0, 0), (6, 7)], tuning.three_gun_damage),
        };
        let extra_percent = tuning.heavy_shot_percent * u32::from(self.level(Upgrade::HeavyShots));
        let damage = (u32::from(base) * (100 + extra_percent) / 100).try_into().unwrap_or(u8::MAX);
        for &(offset, degrees) in guns {
            let body = Body::launched(
                self.body.at + ahead * 10 + side * offset,
                self.heading + Angle::degrees(degrees),
                Fixed::ratio(tuning.ship_shot_speed, 10),
            );
            launch(Shot { body, kind: ShotKind::Bolt, owner: Some(seat as u8), damage, life: tuning.ship_shot_life });
        }
        if self.level(Upgrade::Seekers) > 0 && self.seeker_reload == 0 {
            self.seeker_reload = tuning.seeker_reload / self.level(Upgrade::Seekers);
            let body = Body::launched(self.body.at, self.heading, Fixed::int(3));
            launch(Shot {
                body,
                kind: ShotKind::Seeker,
                owner: Some(seat as u8),
                damage: tuning.seeker_damage,
                life: 130,
            });
        }
        true
    }
}
