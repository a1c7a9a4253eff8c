//! What the ships' weapons do to rocks and enemies, and what those leave behind.

use super::body::with_length;
use super::combat::Combat;
use super::enemy::HitResult;
use super::sector::{MAX_ROCKS, MAX_SHOTS, push_within};
use super::{
    Blast, Body, Cause, Combo, Enemy, EnemyKind, Event, PickupKind, Sector, Ship, Shot, ShotKind, Stage, Upgrade,
};
use crate::sim::{Angle, Fixed, Seat, Vec2};

/// How far an arc leaps.
const ARC_REACH: i32 = 130;
const SPLINTERS: i32 = 3;

impl Sector {
    /// Hurts every rock and enemy within `radius` of `at`.
    pub(super) fn damage_area(&mut self, at: Vec2, radius: i32, damage: i32, seat: Seat, combat: &mut Combat<'_>) {
        let field = combat.scaling.field();
        self.damage_where(|centre, size| field.is_near(centre, at, radius + size), damage, seat, combat);
    }

    /// Hurts every rock and enemy whose centre and radius `is_hit` accepts.
    pub(super) fn damage_where(
        &mut self,
        is_hit: impl Fn(Vec2, i32) -> bool,
        damage: i32,
        seat: Seat,
        combat: &mut Combat<'_>,
    ) {
        // Backwards, so that what is removed or added is never met.
        for index in (0..self.rocks.len()).rev() {
            if is_hit(self.rocks[index].body.at, self.rocks[index].radius()) {
                self.damage_rock(index, damage, seat, combat);
            }
        }
        for index in (0..self.enemies.len()).rev() {
            let enemy = &self.enemies[index];
            if enemy.has_arrived() && !enemy.is_warded && is_hit(enemy.body.at, enemy.radius()) {
                self.damage_enemy(index, damage, seat, combat);
            }
        }
    }

    pub(super) fn shoot_rock(&mut self, index: usize, shot: &mut Shot, seat: Seat, combat: &mut Combat<'_>) {
        shot.life = 0;
        if !self.damage_rock(index, shot.damage.into(), seat, combat) {
            combat.events.push(struck_by(shot));
        }
    }

    /// True if it broke.
    fn damage_rock(&mut self, index: usize, damage: i32, seat: Seat, combat: &mut Combat<'_>) -> bool {
        let rock = &mut self.rocks[index];
        rock.hull = rock.hull.saturating_sub(damage);
        rock.since_hit = 0;
        if rock.hull > 0 {
            return false;
        }
        combat.score(seat, rock.body.at, rock.points(combat.scaling.tuning));
        self.break_rock(index, combat);
        true
    }

    pub(super) fn break_rock(&mut self, index: usize, combat: &mut Combat<'_>) {
        let (rock, tuning) = (self.rocks.swap_remove(index), combat.scaling.tuning);
        combat.events.push(Event::RockBroke { at: rock.body.at, radius: rock.radius() });
        for piece in rock.pieces(tuning, &mut self.rng) {
            push_within(&mut self.rocks, MAX_ROCKS, piece);
        }
        if rock.size == 0 && self.rng.chance(1, tuning.pebble_drop_odds) {
            let is_cell = self.rng.chance(1, tuning.pebble_cell_odds);
            self.drop_pickup(if is_cell { PickupKind::ShieldCell } else { PickupKind::Gem }, rock.body.at, tuning);
        }
    }

    pub(super) fn shoot_enemy(&mut self, index: usize, shot: &mut Shot, seat: Seat, combat: &mut Combat<'_>) {
        let (enemy, tuning) = (&mut self.enemies[index], combat.scaling.tuning);
        let Some(&ship) = combat.ships.get(seat) else { return };
        if enemy.is_warded || (shot.pierces == 0 && enemy.is_plated_towards(enemy.body.at - shot.body.velocity)) {
            shot.life = 0;
            combat.events.push(Event::Blocked { at: shot.body.at });
            return;
        }
        match shot.pierces.checked_sub(1) {
            Some(left) => shot.pierces = left,
            None => shot.life = 0,
        }
        shot.last_hit = Some(enemy.id);
        let damage = i32::from(shot.damage) * if shot.has_bounced && ship.has_combo(Combo::Pinball) { 2 } else { 1 };
        if tuning.frontier && !enemy.spec().is_boss && !enemy.kind.is_part() {
            enemy.body.velocity += with_length(shot.body.velocity, Fixed::ratio(damage.min(40), 2 * enemy.radius()));
        }
        enemy.chilled = enemy.chilled.max(tuning.chill_steps.saturating_mul(ship.level(Upgrade::Frost)));
        let (at, id) = (enemy.body.at, enemy.id);
        if self.damage_enemy(index, damage, seat, combat) != HitResult::Destroyed {
            combat.events.push(struck_by(shot));
        }
        if ship.has(Upgrade::Arc) {
            self.leap(at, id, damage, &ship, seat, combat);
        }
    }

    /// Passes a share of a hit's `damage` on to the enemy nearest to the one of this `id`.
    fn leap(&mut self, from: Vec2, id: u16, damage: i32, ship: &Ship, seat: Seat, combat: &mut Combat<'_>) {
        let (field, tuning) = (combat.scaling.field(), combat.scaling.tuning);
        let is_open = |enemy: &Enemy| {
            enemy.id != id && enemy.has_arrived() && !enemy.is_warded && field.is_near(from, enemy.body.at, ARC_REACH)
        };
        let open = self.enemies.iter().enumerate().filter(|(_, enemy)| is_open(enemy));
        let Some((index, enemy)) = open.min_by_key(|(_, enemy)| field.distance(from, enemy.body.at)) else { return };
        combat.events.push(Event::Arced { from, to: enemy.body.at });
        let mut percent = tuning.arc_percent * i32::from(ship.level(Upgrade::Arc));
        if ship.has_combo(Combo::IceStorm) {
            percent *= 2;
            self.enemies[index].chilled = tuning.chill_steps.saturating_mul(2);
        }
        self.damage_enemy(index, damage * percent / 100, seat, combat);
    }

    fn damage_enemy(&mut self, index: usize, mut damage: i32, seat: Seat, combat: &mut Combat<'_>) -> HitResult {
        let (before, tuning) = (self.enemies[index], combat.scaling.tuning);
        if self.is_armoured(&before) {
            damage = (damage.saturating_mul(tuning.armour_percent) / 100).max(1);
        }
        if before.is_in(Stage::Stunned) {
            damage = damage.saturating_mul(2);
        }
        let result = self.enemies[index].take_hit(damage, tuning);
        let enemy = self.enemies[index];
        combat.charge(seat, before.hull.saturating_sub(enemy.hull.max(0)));
        match result {
            HitResult::Survived => return result,
            HitResult::PhaseEnded => self.end_phase(&enemy, seat, combat),
            HitResult::Destroyed => {
                self.enemies.remove(index);
                self.destroy(&enemy, seat, combat);
            }
        }
        if enemy.spec().is_boss {
            // The blast sweeps its shots away, which gives a breath between phases.
            for shot in self.enemy_shots.iter_mut().filter(|shot| shot.kind != ShotKind::Bolt) {
                shot.life = 0;
            }
        }
        result
    }

    fn end_phase(&mut self, boss: &Enemy, seat: Seat, combat: &mut Combat<'_>) {
        let (at, spec, tuning) = (boss.body.at, boss.spec(), combat.scaling.tuning);
        combat.events.push(Event::PhaseEnded { at });
        combat.score(seat, at, tuning.phase_points);
        self.drop_pickup(PickupKind::ShieldCell, at + Vec2::int(spec.radius + 24, 0), tuning);
        if self.escorts() < self.cell.ships.into()
            && let Some(&kind) = spec.reinforcements.iter().cycle().nth(usize::from(boss.phase) - 1)
        {
            self.spawn(kind, tuning.reinforcement_hull, combat.ships, combat.scaling);
        }
        if spec.parts.is_some() {
            self.grow_parts(combat.scaling);
        }
    }

    /// Scores an enemy that a ship has destroyed, and leaves what it leaves.
    fn destroy(&mut self, enemy: &Enemy, seat: Seat, combat: &mut Combat<'_>) {
        let (at, spec, tuning) = (enemy.body.at, enemy.spec(), combat.scaling.tuning);
        combat.events.push(Event::Destroyed { at, kind: enemy.kind });
        self.tally.count_kill(enemy.kind);
        let is_common = enemy.fighter().is_some() && !spec.is_boss;
        if !is_common || (spec.gems > 0 && self.rng.chance(1, tuning.cell_odds)) {
            self.drop_pickup(PickupKind::ShieldCell, at, tuning);
        }
        if !enemy.is_brood {
            self.spill_scrap(at, spec.gems, tuning);
            combat.score(seat, at, spec.points(tuning));
        }
        match enemy.kind {
            EnemyKind::Splitter => self.splinter(enemy, combat),
            EnemyKind::Mine => self.mark(Blast::hostile(at, 62, 4, 0, Cause::Enemy(enemy.kind)), combat.events),
            _ if spec.parts.is_some() => {
                for other in &mut self.enemies {
                    other.hull = 0;
                }
            }
            _ => {}
        }
        if let Some(ship) = combat.ships.get_mut(seat) {
            ship.kills = ship.kills.wrapping_add(1);
            if ship.is_flying() && ship.kills.is_multiple_of(tuning.siphon_kills) {
                ship.recharge(ship.level(Upgrade::Siphon).into(), tuning);
            }
            if ship.has(Upgrade::Shrapnel) {
                self.scatter_shrapnel(enemy, ship, seat, tuning.shrapnel_damage);
            }
        }
    }

    fn splinter(&mut self, splitter: &Enemy, combat: &Combat<'_>) {
        let turn = self.rng.between(0, 359);
        for index in 0..SPLINTERS {
            let heading = Angle::degrees(turn + 360 * index / SPLINTERS);
            let place = combat.scaling.field().inside(splitter.body.at + heading.direction() * 16, 10);
            if let Some(splinter) = self.spawn_at(EnemyKind::Splinter, place, combat.scaling) {
                splinter.is_brood = splitter.is_brood;
                splinter.body.velocity = heading.direction() * 4;
            }
        }
    }

    fn scatter_shrapnel(&mut self, enemy: &Enemy, ship: &Ship, seat: Seat, damage: u8) {
        let count = i32::from(ship.level(Upgrade::Shrapnel)) * if enemy.spec().is_fragile { 2 } else { 6 };
        let (kind, life) = if ship.has_combo(Combo::Hornets) { (ShotKind::Seeker, 60) } else { (ShotKind::Bolt, 22) };
        let turn = self.rng.between(0, 359);
        for index in 0..count {
            let body = Body::launched(enemy.body.at, Angle::degrees(turn + 360 * index / count), Fixed::int(7));
            push_within(&mut self.shots, MAX_SHOTS, Shot::friendly(seat, body, kind, damage, life));
        }
    }
}

fn struck_by(shot: &Shot) -> Event {
    Event::Struck { at: shot.body.at, heading: Angle::of(-shot.body.velocity) }
}
