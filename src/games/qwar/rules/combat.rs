//! Collisions, and the damage and points that they cause.

use super::enemy::HitResult;
use super::scaling::Scaling;
use super::sector::{MAX_ROCKS, push_within};
use super::{Body, Event, PickupKind, Sector, Ship, Shot, ShotKind, wrapped_delta};
use crate::sim::{Angle, Seat, Vec2};

/// The size of an enemy's seeker, to a shot.
const SEEKER_RADIUS: i32 = 7;

/// What resolving a step's collisions changes, beside the sector.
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

    fn hurt(&mut self, seat: Seat, damage: u8) {
        let (ship, tuning) = (&mut self.ships[seat], self.scaling.tuning);
        let lost = (u32::from(damage) * u32::from(tuning.damage_taken)).div_ceil(100) as u16;
        ship.shields = ship.shields.saturating_sub(lost);
        ship.invulnerable = tuning.invulnerable_steps;
        ship.streak = 0;
        self.events.push(Event::Hurt { seat });
        if ship.is_wreck() {
            self.events.push(Event::Exploded { at: ship.body.at, radius: 26 });
        }
    }

    /// Counts the time that a partner spends beside a wreck, and revives it after enough.
    fn update_revival(&mut self, seat: Seat) {
        let (at, tuning) = (self.ships[seat].body.at, self.scaling.tuning);
        let is_near = |partner: &Ship| partner.is_flying() && partner.body.is_within(tuning.revival_reach, at);
        let is_helped = self.ships[seat].is_wreck() && self.ships.iter().any(is_near);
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
            let shot = self.shots[index];
            let seat = shot.owner.map_or(0, usize::from);
            if shot.life > 0 && self.collide_shot(&shot, seat, combat) {
                self.shots[index].life = 0;
                if let Some(ship) = combat.ships.get_mut(seat) {
                    ship.streak = ship.streak.saturating_add(1);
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
    fn collide_shot(&mut self, shot: &Shot, seat: Seat, combat: &mut Combat<'_>) -> bool {
        let at = shot.body.at;
        let touches = |body: &Body, radius: i32| body.is_within(radius + Shot::RADIUS, at);
        if let Some(index) = self.rocks.iter().position(|rock| touches(&rock.body, rock.radius()) && rock.arriving == 0)
        {
            self.hit_rock(index, shot, seat, combat);
            return true;
        }
        if let Some(index) =
            self.enemies.iter().position(|enemy| enemy.has_arrived() && touches(&enemy.body, enemy.radius()))
        {
            self.hit_enemy(index, shot, seat, combat);
            return true;
        }
        for seeker in &mut self.enemy_shots {
            if seeker.kind == ShotKind::Seeker && seeker.life > 0 && touches(&seeker.body, SEEKER_RADIUS) {
                seeker.life = 0;
                combat.events.push(Event::Exploded { at, radius: 8 });
                return true;
            }
        }
        false
    }

    fn hit_rock(&mut self, index: usize, shot: &Shot, seat: Seat, combat: &mut Combat<'_>) {
        let rock = &mut self.rocks[index];
        rock.hull = rock.hull.saturating_sub(shot.damage.into());
        rock.since_hit = 0;
        if rock.hull > 0 {
            combat.events.push(struck_by(shot));
            return;
        }
        combat.score(seat, rock.body.at, rock.points(combat.scaling.tuning));
        self.break_rock(index, combat);
    }

    fn hit_enemy(&mut self, index: usize, shot: &Shot, seat: Seat, combat: &mut Combat<'_>) {
        let tuning = combat.scaling.tuning;
        let result = self.enemies[index].take_hit(shot.damage.into(), tuning);
        let enemy = self.enemies[index];
        let (at, spec) = (enemy.body.at, enemy.spec());
        match result {
            HitResult::Survived => combat.events.push(struck_by(shot)),
            HitResult::PhaseEnded => {
                combat.events.push(Event::PhaseEnded { at });
                combat.score(seat, at, tuning.phase_points);
                self.drop_pickup(PickupKind::ShieldCell, at + Vec2::int(spec.radius + 24, 0), tuning.pickup_life);
                if self.escorts() < self.cell.ships.into()
                    && let Some(&kind) = spec.reinforcements.iter().cycle().nth(usize::from(enemy.phase) - 1)
                {
                    self.spawn(kind, tuning.reinforcement_hull, combat.ships, combat.scaling);
                }
                combat.events.push(struck_by(shot));
            }
            HitResult::Destroyed => {
                self.enemies.remove(index);
                combat.events.push(Event::Exploded { at, radius: spec.blast_radius });
                self.drop_pickup(PickupKind::ShieldCell, at, tuning.pickup_life);
                for _ in 0..spec.gems {
                    self.drop_pickup(PickupKind::Gem, at, tuning.pickup_life);
                }
                combat.score(seat, at, (spec.points)(tuning));
            }
        }
        if spec.is_boss && result != HitResult::Survived {
            // The blast sweeps its shots away, which gives a breath between phases.
            for shot in self.enemy_shots.iter_mut().filter(|shot| shot.kind != ShotKind::Bolt) {
                shot.life = 0;
            }
        }
    }

    fn break_rock(&mut self, index: usize, combat: &mut Combat<'_>) {
        let (rock, tuning) = (self.rocks.swap_remove(index), combat.scaling.tuning);
        combat.events.push(Event::RockBroke { at: rock.body.at, radius: rock.radius() });
        for piece in rock.pieces(tuning, &mut self.rng) {
            push_within(&mut self.rocks, MAX_ROCKS, piece);
        }
        if rock.size == 0 && self.rng.chance(1, tuning.pebble_drop_odds) {
            let is_cell = self.rng.chance(1, tuning.pebble_cell_odds);
            let kind = if is_cell { PickupKind::ShieldCell } else { PickupKind::Gem };
            self.drop_pickup(kind, rock.body.at, tuning.pickup_life);
        }
    }

    /// Bounces a ship off what it touches, and hurts it once, by the worst of that.
    fn collide_ship(&mut self, seat: Seat, combat: &mut Combat<'_>) {
        let (ship, tuning) = (&mut combat.ships[seat], combat.scaling.tuning);
        if !ship.is_flying() {
            return;
        }
        let at = ship.body.at;
        let mut damage = 0;
        for enemy in &self.enemies {
            if enemy.has_arrived() && enemy.body.is_within(enemy.radius() + Ship::RADIUS, at) {
                ship.body.velocity = Angle::of(wrapped_delta(enemy.body.at, at)).direction() * 4;
                damage = tuning.ram_damage;
            }
        }
        if ship.invulnerable > 0 {
            return;
        }
        if self.enemies.iter().any(|enemy| enemy.burns(at, Ship::RADIUS)) {
            damage = damage.max(tuning.beam_damage);
        }
        // Shots and rocks are forgiving by a little, so that a near miss looks like one.
        for shot in &mut self.enemy_shots {
            if shot.life > 0 && shot.body.is_within(Ship::RADIUS + Shot::RADIUS - 1, at) {
                shot.life = 0;
                damage = damage.max(shot.damage);
            }
        }
        let touched = self
            .rocks
            .iter()
            .position(|rock| rock.body.is_within(rock.radius() + Ship::RADIUS - 2, at) && rock.arriving == 0);
        if let Some(index) = touched {
            let rock = self.rocks[index];
            ship.body.push(Angle::of(wrapped_delta(rock.body.at, at)).direction() * 3, 500);
            damage = damage.max(rock.damage(tuning));
            self.break_rock(index, combat);
        }
        if damage > 0 {
            self.took_damage = true;
            combat.hurt(seat, damage);
        }
    }
}

fn struck_by(shot: &Shot) -> Event {
    Event::Struck { at: shot.body.at, heading: Angle::of(-shot.body.velocity) }
}
