//! A player's ship: how it flies, and what it has been given.

use serde::{Deserialize, Serialize};

use super::input::ControlMode;
use super::upgrade::Levels;
use super::{Body, Combo, Input, ShipClass, Tuning, Upgrade};
use crate::sim::{Angle, Fixed, Vec2};

/// A dash keeps a ship safe for this long after it ends.
const DASH_GRACE: u8 = 5;
const ORBIT_RADIUS: i32 = 36;

/// A player's ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ship {
    pub class: ShipClass,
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
    pub(super) levels: Levels,
    /// Classic's three cards. In Frontier the ships share an [`Offer`](super::Offer).
    pub offer: [Upgrade; 3],
    /// Which card it points at, and whether it has done choosing.
    pub cursor: u8,
    pub chosen: bool,
    /// A bit for each card of a shared offer that it has taken.
    pub taken: u8,
    pub scrap: u16,
    /// Steps left of its dash, and until it can dash again.
    pub dashing: u8,
    pub dash_cooldown: u16,
    /// How far its special weapon is charged, and the steps left of one that lasts.
    pub charge: u16,
    pub special_steps: u8,
    /// Steps left of firing twice as fast.
    pub overdrive: u8,
    /// The target that helped aim has found.
    pub lock: Option<Body>,
    /// For telling a press from a hold.
    pub(super) last_input: Input,
    /// In tenths of a step.
    pub(super) reload: u16,
    pub(super) seeker_reload: u8,
    /// Steps since its guns fired, up to 255.
    pub since_fired: u8,
    pub(super) kills: u16,
    /// The place that it has stayed near, and for how many steps.
    pub(super) camp: Vec2,
    pub(super) camped: u8,
}

impl Ship {
    pub const RADIUS: i32 = 8;

    pub(super) fn new(tuning: &Tuning) -> Self {
        Self {
            class: ShipClass::Kestrel,
            body: Body::default(),
            heading: Angle::default(),
            thrust: Vec2::ZERO,
            shields: tuning.ship_shields,
            invulnerable: 0,
            reviving: 0,
            score: 0,
            streak: 0,
            away: false,
            levels: Levels::default(),
            offer: [Upgrade::Repair; 3],
            cursor: 0,
            chosen: false,
            taken: 0,
            scrap: 0,
            dashing: 0,
            dash_cooldown: 0,
            charge: 0,
            special_steps: 0,
            overdrive: 0,
            lock: None,
            last_input: Input::default(),
            reload: 0,
            seeker_reload: 0,
            since_fired: u8::MAX,
            kills: 0,
            camp: Vec2::ZERO,
            camped: 0,
        }
    }

    #[inline]
    pub fn level(&self, upgrade: Upgrade) -> u8 {
        self.levels.get(upgrade as usize).map_or(0, |&level| level.min(3))
    }

    #[inline]
    pub fn has(&self, upgrade: Upgrade) -> bool {
        self.level(upgrade) > 0
    }

    pub fn has_combo(&self, combo: Combo) -> bool {
        combo.parts().into_iter().all(|part| self.has(part))
    }

    /// The combination that taking `upgrade` would complete.
    pub fn combo_made_by(&self, upgrade: Upgrade) -> Option<Combo> {
        let is_made = |combo: &Combo| combo.parts().into_iter().all(|part| self.has(part) != (part == upgrade));
        Combo::ALL.into_iter().find(|combo| combo.parts().contains(&upgrade) && is_made(combo))
    }

    /// The upgrades that it has, each with its level.
    pub fn build(&self) -> impl Iterator<Item = (Upgrade, u8)> {
        Upgrade::lasting().into_iter().map(|upgrade| (upgrade, self.level(upgrade))).filter(|&(_, level)| level > 0)
    }

    pub fn max_shields(&self, tuning: &Tuning) -> u16 {
        let own = u32::from(tuning.ship_shields) * u32::from(self.class.stats(tuning).shields) / 100;
        (own as u16).max(1) + tuning.capacitor_shields * u16::from(self.level(Upgrade::Capacitors))
    }

    #[inline]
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
        (Fixed::ratio(thrust * i32::from(self.class.stats(tuning).thrust), 10_000), tuning.ship_drag)
    }

    /// The steps from one dash to the next.
    pub fn dash_interval(&self, tuning: &Tuning) -> u16 {
        let saved = (tuning.afterburner_percent * u16::from(self.level(Upgrade::Afterburner))).min(90);
        let steps = u32::from(tuning.dash_cooldown) * u32::from(self.class.stats(tuning).dash_cooldown) / 100;
        (steps * u32::from(100 - saved) / 100) as u16 + u16::from(tuning.dash_steps)
    }

    pub fn is_charged(&self, tuning: &Tuning) -> bool {
        self.charge >= tuning.special_charge
    }

    /// Where its orbiters are when a sector is `age` steps old.
    pub fn orbiters(&self, age: u32) -> impl Iterator<Item = Vec2> + use<> {
        let (count, at) = (i32::from(self.level(Upgrade::Orbiter)), self.body.at);
        let turn = (age % 360) as i32 * 5;
        (0..count).map(move |index| at + Angle::degrees(turn + 360 * index / count).direction() * ORBIT_RADIUS)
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

    /// Puts it at the start of a fight.
    pub(super) fn arrive(&mut self, at: Vec2, safe_steps: u8) {
        self.body = Body { at, velocity: Vec2::int(4, 0) };
        self.heading = Angle::default();
        self.invulnerable = safe_steps;
        self.reviving = 0;
        self.dashing = 0;
        self.dash_cooldown = 0;
        self.special_steps = 0;
        self.camped = 0;
    }

    /// Begins a dash if `input` asks for one and it is ready. True if it did.
    pub(super) fn start_dash(&mut self, input: Input, tuning: &Tuning) -> bool {
        self.dash_cooldown = self.dash_cooldown.saturating_sub(1);
        if !input.dash || self.dash_cooldown > 0 || self.dashing > 0 || !self.is_flying() {
            return false;
        }
        let is_steered = input.mode != ControlMode::Thrust && input.push() != Vec2::ZERO;
        let heading = if is_steered { Angle::of(input.push()) } else { self.heading };
        self.body = Body::launched(self.body.at, heading, Fixed::ratio(tuning.dash_speed, 10));
        self.dashing = tuning.dash_steps;
        self.dash_cooldown = self.dash_interval(tuning);
        self.invulnerable = self.invulnerable.max(tuning.dash_steps + DASH_GRACE);
        self.overdrive = tuning.overdrive_steps.saturating_mul(self.level(Upgrade::Overdrive));
        true
    }

    pub(super) fn fly(&mut self, input: Input, tuning: &Tuning) {
        let (power, drag) = self.handling(tuning);
        self.invulnerable = self.invulnerable.saturating_sub(1);
        if !self.is_flying() {
            self.thrust = Vec2::ZERO;
            self.dashing = 0;
            self.body.push(Vec2::ZERO, 40);
        } else if self.dashing > 0 {
            self.dashing -= 1;
            if self.dashing == 0 {
                self.body.push(Vec2::ZERO, 550);
            }
        } else if input.mode == ControlMode::Thrust {
            self.heading = self.heading + Angle::units(i32::from(input.x.signum()) * 9 * Angle::DEGREE / 2);
            self.thrust = if input.y < 0 { self.heading.direction() } else { Vec2::ZERO };
            // It coasts, and so reaches a little more speed from less push.
            let coasting = if tuning.frontier { 55 } else { 26 };
            self.body.push(self.thrust * (power * Fixed::ratio(2, 5)), if input.y > 0 { drag } else { coasting });
        } else {
            if let Some(goal) = self.helped_aim(tuning) {
                self.heading = self.heading.towards(goal, tuning.lock_turn_degrees * Angle::DEGREE);
            } else if let Some(goal) = input.facing() {
                self.heading = self.heading.towards(goal, tuning.ship_turn_degrees * Angle::DEGREE);
            }
            self.thrust = input.push();
            self.body.push(self.thrust * power, drag);
        }
        tuning.field().drift(&mut self.body);
    }

    /// The heading at which its shots would meet what it has locked on to.
    pub(super) fn helped_aim(&self, tuning: &Tuning) -> Option<Angle> {
        Some(tuning.field().lead(self.body.at, self.lock?, Fixed::ratio(tuning.ship_shot_speed, 10)))
    }
}
