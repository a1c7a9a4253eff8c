//! Collisions, and what they do to ships.

use super::scaling::Scaling;
use super::{Body, Cause, Enemy, Event, Rock, Sector, Ship, Shot, ShotKind, Upgrade};
use crate::sim::{Angle, Seat, Vec2};

/// The size of an enemy's seeker, to a shot.
const SEEKER_RADIUS: i32 = 7;

/// What a step of a fight changes, beside the sector.
pub(super) struct Combat<'a> {
    pub ships: &'a mut [Ship],
    pub scaling: &'a Scaling<'a>,
    pub events: &'a mut Vec<Event>,
}

impl Combat<'_> {
    pub fn score(&mut self, seat: Seat, at: Vec2, base: u32) {
        if let Some(ship) = self.ships.get_mut(seat) {
            let points = self.scaling.points(base).saturating_mul(ship.multiplier(self.scaling.tuning));
            ship.score = ship.score.saturating_add(points);
            self.events.push(Event::Scored { at, seat, points });
        }
    }

    /// The seat that is paid for what a storm, a well or a mine destroys. Among rivals it is one that no ship has.
    pub fn stray_seat(&self) -> Seat {
        if self.scaling.tuning.is_sortie() { self.ships.len() } else { 0 }
    }

    /// Charges a ship's special weapon for damage that it has done, unless that weapon is what did it.
    pub fn charge(&mut self, seat: Seat, damage: i32) {
        let tuning = self.scaling.tuning;
        let Some(ship) = self.ships.get_mut(seat).filter(|_| tuning.frontier) else { return };
        if ship.special_steps > 0 || ship.is_charged(tuning) {
            return;
        }
        let percent = 100 + i64::from(tuning.dynamo_percent) * i64::from(ship.level(Upgrade::Dynamo));
        let gained = (i64::from(damage) * percent / i64::from(self.scaling.alert)).clamp(0, u16::MAX.into());
        ship.charge = ship.charge.saturating_add(gained as u16);
        if ship.is_charged(tuning) {
            self.events.push(Event::Charged { seat });
        }
    }

    /// Counts the time that a partner spends beside a wreck, and revives it after enough.
    fn update_revival(&mut self, seat: Seat) {
        let (at, tuning) = (self.ships[seat].body.at, self.scaling.tuning);
        let is_near =
            |partner: &Ship| partner.is_flying() && tuning.field().is_near(partner.body.at, at, tuning.revival_reach);
        let is_helped = self.ships[seat].is_wreck() && (tuning.is_sortie() || self.ships.iter().any(is_near));
        let ship = &mut self.ships[seat];
        ship.reviving = if is_helped { ship.reviving.saturating_add(1) } else { ship.reviving.saturating_sub(1) };
        if ship.reviving >= tuning.revival_steps {
            ship.shields = tuning.revived_shields;
            ship.invulnerable = 3 * tuning.invulnerable_steps;
            ship.reviving = 0;
            self.events.push(Event::Revived { seat });
        }
    }
}

impl Sector {
    pub(super) fn resolve_collisions(&mut self, combat: &mut Combat<'_>) {
        for index in 0..self.shots.len() {
            let mut shot = self.shots[index];
            let seat = shot.owner.map_or(0, usize::from);
            if shot.life > 0 && self.collide_shot(&mut shot, seat, combat) {
                self.shots[index] = shot;
                if let Some(ship) = combat.ships.get_mut(seat) {
                    ship.streak = ship.streak.saturating_add(1);
                    self.tally.best_multiplier = self.tally.best_multiplier.max(ship.multiplier(combat.scaling.tuning));
                }
            }
        }
        for seat in 0..combat.ships.len() {
            self.collide_ship(seat, combat);
            combat.update_revival(seat);
        }
        self.collect_pickups(combat);
        self.shots.retain(|shot| shot.life > 0);
        self.enemy_shots.retain(|shot| shot.life > 0);
    }

    /// Lets a player's shot hit the first thing that it touches. True if there was one.
    fn collide_shot(&mut self, shot: &mut Shot, seat: Seat, combat: &mut Combat<'_>) -> bool {
        let (at, field) = (shot.body.at, combat.scaling.field());
        // Frontier's shots are faster and its enemies smaller, so a near miss counts.
        let width = if combat.scaling.tuning.frontier { 2 * Shot::RADIUS } else { Shot::RADIUS };
        let touches = |body: &Body, radius: i32| field.is_near(body.at, at, radius + width);
        if let Some(index) = self.rocks.iter().position(|rock| touches(&rock.body, rock.radius()) && rock.arriving == 0)
        {
            self.shoot_rock(index, shot, seat, combat);
            return true;
        }
        let is_hit = |enemy: &Enemy| {
            touches(&enemy.body, enemy.radius()) && enemy.has_arrived() && shot.last_hit != Some(enemy.id)
        };
        if let Some(index) = self.enemies.iter().position(is_hit) {
            self.shoot_enemy(index, shot, seat, combat);
            return true;
        }
        for seeker in &mut self.enemy_shots {
            if seeker.kind == ShotKind::Seeker && seeker.life > 0 && touches(&seeker.body, SEEKER_RADIUS) {
                seeker.life = 0;
                shot.life = 0;
                combat.events.push(Event::Exploded { at, radius: 8 });
                return true;
            }
        }
        false
    }

    /// Bounces a ship off what it touches, and hurts it once, by the worst of that.
    fn collide_ship(&mut self, seat: Seat, combat: &mut Combat<'_>) {
        let (ship, tuning, field) = (&mut combat.ships[seat], combat.scaling.tuning, combat.scaling.field());
        if !ship.is_flying() || ship.dashing > 0 {
            return;
        }
        let at = ship.body.at;
        let mut worst = (0, Cause::Rock);
        let mut suffer = |damage: u8, cause: Cause| {
            if damage > worst.0 {
                worst = (damage, cause);
            }
        };
        for enemy in &mut self.enemies {
            if !enemy.has_arrived() || !field.is_near(enemy.body.at, at, enemy.radius() + Ship::RADIUS) {
                continue;
            }
            if !enemy.spec().is_fragile {
                ship.body.velocity = Angle::of(field.delta(enemy.body.at, at)).direction() * 4;
            } else if ship.invulnerable == 0 {
                enemy.hull = 0;
            }
            suffer(enemy.touch_damage(tuning), Cause::Enemy(enemy.kind));
        }
        if ship.invulnerable > 0 {
            return;
        }
        if let Some(enemy) = self.enemies.iter().find(|enemy| enemy.burns(at, Ship::RADIUS)) {
            suffer(tuning.beam_damage, Cause::Enemy(enemy.kind));
        }
        // Shots and rocks are forgiving by a little, so that a near miss looks like one.
        for shot in &mut self.enemy_shots {
            if shot.life > 0 && field.is_near(shot.body.at, at, Ship::RADIUS + Shot::RADIUS - 1) {
                shot.life = 0;
                suffer(shot.damage, shot.source.map_or(Cause::Rock, Cause::Enemy));
            }
        }
        let is_touched =
            |rock: &Rock| field.is_near(rock.body.at, at, rock.radius() + Ship::RADIUS - 2) && rock.arriving == 0;
        if let Some(index) = self.rocks.iter().position(is_touched) {
            let rock = self.rocks[index];
            ship.body.push(Angle::of(field.delta(rock.body.at, at)).direction() * 3, 500);
            suffer(rock.damage(tuning), Cause::Rock);
            self.break_rock(index, combat);
        }
        self.hurt(seat, worst.0, worst.1, combat);
    }

    /// Hurts a ship, unless nothing can at the moment.
    pub(super) fn hurt(&mut self, seat: Seat, damage: u8, cause: Cause, combat: &mut Combat<'_>) {
        let (ship, tuning) = (&mut combat.ships[seat], combat.scaling.tuning);
        if damage == 0 || ship.invulnerable > 0 || !ship.is_flying() {
            return;
        }
        let lost = (u32::from(damage) * u32::from(tuning.damage_taken)).div_ceil(100) as u16;
        ship.shields = ship.shields.saturating_sub(lost);
        ship.invulnerable = tuning.invulnerable_steps;
        ship.streak = 0;
        self.took_damage = true;
        self.tally.last_blow = Some(cause);
        combat.events.push(Event::Hurt { seat });
        let (at, backlash) = (ship.body.at, i32::from(ship.level(Upgrade::Backlash)));
        if ship.is_wreck() {
            combat.events.push(Event::Exploded { at, radius: 26 });
        } else if backlash > 0 {
            self.shock_wave(at, 90 + 40 * backlash, tuning.backlash_damage * backlash, seat, combat);
        }
    }
}
