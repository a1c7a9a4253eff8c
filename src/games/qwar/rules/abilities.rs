//! What a Frontier ship does beside firing: its dash, its special weapon and its orbiters.

use super::body::is_on_ray;
use super::combat::Combat;
use super::sector::{MAX_SHOTS, push_within};
use super::{Blast, Body, Combo, Event, Input, Sector, Ship, ShipClass, Shot, ShotKind, Upgrade};
use crate::sim::{Angle, Fixed, Seat, Vec2};

const SWARM_STEPS: u8 = 60;
const LANCE_STEPS: u8 = 100;
/// A dash turns back shots from this far.
const DEFLECTOR_REACH: i32 = 44;
const ORBITER_RADIUS: i32 = 10;

impl Ship {
    pub const LANCE_LENGTH: i32 = 900;
    pub const LANCE_HALF_WIDTH: i32 = 13;
}

impl Sector {
    pub(super) fn use_abilities(&mut self, seat: Seat, input: Input, combat: &mut Combat<'_>) {
        let (ship, tuning) = (&mut combat.ships[seat], combat.scaling.tuning);
        if ship.start_dash(input, tuning) {
            combat.events.push(Event::Dashed { seat });
            if ship.has(Upgrade::WakeBombs) {
                self.mark(Blast::wake(ship.body.at, seat), combat.events);
            }
        }
        if !ship.is_flying() {
            ship.special_steps = 0;
            return;
        }
        if input.special && ship.is_charged(tuning) && !self.is_clear() {
            self.start_special(seat, combat);
        }
        self.continue_special(seat, combat);
        if combat.ships[seat].dashing > 0 {
            self.ram(seat, combat);
            self.deflect(seat, combat);
        }
        for orbiter in combat.ships[seat].orbiters(self.age) {
            self.sweep_shots(orbiter, ORBITER_RADIUS, combat);
            if self.age.is_multiple_of(4) {
                self.damage_area(orbiter, ORBITER_RADIUS, tuning.orbiter_damage, seat, combat);
            }
        }
    }

    /// Clears away the enemies' shots round `at`, and hurts everything there.
    pub(super) fn shock_wave(&mut self, at: Vec2, radius: i32, damage: i32, seat: Seat, combat: &mut Combat<'_>) {
        combat.events.push(Event::Detonated { at, radius, cause: None });
        self.sweep_shots(at, radius, combat);
        self.damage_area(at, radius, combat.scaling.blow(damage), seat, combat);
    }

    fn sweep_shots(&mut self, at: Vec2, radius: i32, combat: &Combat<'_>) {
        let field = combat.scaling.field();
        self.enemy_shots.retain(|shot| !field.is_near(shot.body.at, at, radius + Shot::RADIUS));
    }

    fn start_special(&mut self, seat: Seat, combat: &mut Combat<'_>) {
        let (ship, tuning) = (&mut combat.ships[seat], combat.scaling.tuning);
        let (class, at) = (ship.class, ship.body.at);
        ship.charge = 0;
        ship.invulnerable = ship.invulnerable.max(40);
        ship.special_steps = [1, SWARM_STEPS, LANCE_STEPS][class as usize];
        combat.events.push(Event::Special { seat, class });
        if class == ShipClass::Kestrel {
            self.shock_wave(at, tuning.nova_reach, tuning.nova_damage, seat, combat);
        }
    }

    fn continue_special(&mut self, seat: Seat, combat: &mut Combat<'_>) {
        let (ship, scaling) = (&mut combat.ships[seat], combat.scaling);
        let Some(left) = ship.special_steps.checked_sub(1) else { return };
        ship.special_steps = left;
        let (at, heading) = (ship.body.at, ship.heading);
        match ship.class {
            ShipClass::Kestrel => {}
            ShipClass::Wasp if left.is_multiple_of(3) => {
                let body = Body::launched(at, heading + Angle::degrees(i32::from(left) * 46), Fixed::int(7));
                let damage = scaling.blow(scaling.tuning.swarm_damage.into()).try_into().unwrap_or(u8::MAX);
                push_within(&mut self.shots, MAX_SHOTS, Shot::friendly(seat, body, ShotKind::Seeker, damage, 170));
            }
            ShipClass::Wasp => {}
            ShipClass::Ox => {
                let touches = |centre: Vec2, radius: i32| {
                    is_on_ray(centre - at, heading, Ship::LANCE_LENGTH, radius + Ship::LANCE_HALF_WIDTH)
                };
                self.enemy_shots.retain(|shot| !touches(shot.body.at, Shot::RADIUS));
                if left.is_multiple_of(4) {
                    self.damage_where(touches, scaling.blow(scaling.tuning.lance_damage), seat, combat);
                }
            }
        }
    }

    fn ram(&mut self, seat: Seat, combat: &mut Combat<'_>) {
        let (ship, scaling) = (combat.ships[seat], combat.scaling);
        // A dash is inside any one enemy for about two of these blows.
        if !ship.has(Upgrade::Prow) || !ship.dashing.is_multiple_of(3) {
            return;
        }
        let damage = scaling.blow(scaling.tuning.prow_damage * i32::from(ship.level(Upgrade::Prow)) / 2);
        self.damage_area(ship.body.at, 26, damage, seat, combat);
        if combat.ships[seat].kills != ship.kills && ship.has_combo(Combo::Stampede) {
            combat.ships[seat].dash_cooldown = 0;
        }
    }

    fn deflect(&mut self, seat: Seat, combat: &mut Combat<'_>) {
        let (ship, field) = (combat.ships[seat], combat.scaling.field());
        if !ship.has(Upgrade::Deflector) {
            return;
        }
        for shot in self.enemy_shots.extract_if(.., |shot| field.is_near(shot.body.at, ship.body.at, DEFLECTOR_REACH)) {
            let body = Body { velocity: -shot.body.velocity, ..shot.body };
            let returned = Shot::friendly(seat, body, ShotKind::Seeker, shot.damage.saturating_mul(3), 120);
            push_within(&mut self.shots, MAX_SHOTS, returned);
            combat.events.push(Event::Blocked { at: body.at });
            if ship.has_combo(Combo::Feedback) {
                combat.charge(seat, i32::from(combat.scaling.tuning.special_charge) / 16);
            }
        }
    }
}
