//! One sector's fight: what is in it, and how all of that moves in a step.

use serde::{Deserialize, Serialize};

use super::combat::Combat;
use super::enemy::EnemyContext;
use super::pickup::MAX_PICKUPS;
use super::scaling::Scaling;
use super::{Body, Enemy, EnemyKind, Event, FIELD, Input, Pickup, PickupKind, Rock, Ship, Shot, wrapped_delta};
use crate::games::qwar::Cell;
use crate::sim::{Angle, Fixed, Rng, Tick, Turn, Vec2};

pub(super) const MAX_ROCKS: usize = 64;
const MAX_SHOTS: usize = 256;
const MAX_ENEMIES: usize = 32;

/// The field of one fight, and everything in it but the players' ships.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sector {
    pub cell: Cell,
    /// Whether it is the campaign's last.
    pub is_last: bool,
    /// Steps since the ships came.
    pub age: Tick,
    /// Steps for which the belt must still be survived.
    pub belt_left: u32,
    pub rocks: Vec<Rock>,
    /// In the order in which they act and are hit: as they came, but with bosses last.
    pub enemies: Vec<Enemy>,
    /// The players' shots. They are kept apart from the enemies', since neither hurts its own side.
    pub shots: Vec<Shot>,
    pub enemy_shots: Vec<Shot>,
    pub pickups: Vec<Pickup>,
    /// Whether any ship has been hurt here.
    pub took_damage: bool,
    pub(super) rng: Rng,
}

/// Adds `item` unless there are `max` already.
pub(super) fn push_within<T>(items: &mut Vec<T>, max: usize, item: T) {
    if items.len() < max {
        items.push(item);
    }
}

/// The flying ship nearest to `from`.
pub(super) fn nearest_ship(ships: &[Ship], from: Vec2) -> Option<&Ship> {
    ships.iter().filter(|ship| ship.is_flying()).min_by_key(|ship| manhattan_distance(from, ship.body.at))
}

fn manhattan_distance(from: Vec2, to: Vec2) -> Fixed {
    let delta = wrapped_delta(from, to);
    delta.x.abs() + delta.y.abs()
}

impl Sector {
    /// Steps at the start in which ships warp in and nothing can hurt them.
    pub const ARRIVAL_STEPS: Tick = 50;

    /// A sector with nothing in it, and room for the most that one can hold.
    pub(super) fn empty() -> Self {
        Self {
            cell: Cell::default(),
            is_last: false,
            age: 0,
            belt_left: 0,
            rocks: Vec::with_capacity(MAX_ROCKS),
            enemies: Vec::with_capacity(MAX_ENEMIES),
            shots: Vec::with_capacity(MAX_SHOTS),
            enemy_shots: Vec::with_capacity(MAX_SHOTS),
            pickups: Vec::with_capacity(MAX_PICKUPS),
            took_damage: false,
            rng: Rng::new(0),
        }
    }

    /// As `clone_from`, which when derived would allocate.
    pub(super) fn copy_from(&mut self, other: &Self) {
        let Self { cell, is_last, age, belt_left, rocks, enemies, shots, enemy_shots, pickups, took_damage, rng } =
            other;
        self.cell = *cell;
        self.is_last = *is_last;
        self.age = *age;
        self.belt_left = *belt_left;
        self.rocks.clone_from(rocks);
        self.enemies.clone_from(enemies);
        self.shots.clone_from(shots);
        self.enemy_shots.clone_from(enemy_shots);
        self.pickups.clone_from(pickups);
        self.took_damage = *took_damage;
        self.rng = *rng;
    }

    pub(super) fn is_within_limits(&self) -> bool {
        self.rocks.len() <= MAX_ROCKS
            && self.enemies.len() <= MAX_ENEMIES
            && self.shots.len().max(self.enemy_shots.len()) <= MAX_SHOTS
            && self.pickups.len() <= MAX_PICKUPS
            && self.cell.ships <= 2
    }

    pub fn boss(&self) -> Option<&Enemy> {
        self.enemies.iter().find(|enemy| enemy.spec().is_boss)
    }

    /// The number of enemies that are no boss.
    pub fn escorts(&self) -> usize {
        self.enemies.iter().filter(|enemy| !enemy.spec().is_boss).count()
    }

    /// Starts the fight in `cell`: clears the field, and places the ships and whatever the cell holds.
    pub(super) fn enter(&mut self, cell: Cell, is_last: bool, rng: Rng, ships: &mut [Ship], scaling: &Scaling<'_>) {
        self.cell = cell;
        self.is_last = is_last;
        self.rng = rng;
        self.age = 0;
        self.took_damage = false;
        self.rocks.clear();
        self.enemies.clear();
        self.shots.clear();
        self.enemy_shots.clear();
        self.pickups.clear();
        // The last belt is half as long again.
        let belt_steps = u32::from(scaling.tuning.belt_seconds) * if is_last { 90 } else { 60 };
        self.belt_left = if cell.asteroids { belt_steps } else { 0 };
        let count = ships.len() as i32;
        for (seat, ship) in (0..).zip(ships.iter_mut()) {
            ship.body = Body { at: Vec2::int(70, 224 + 70 * seat - 35 * (count - 1)), velocity: Vec2::int(4, 0) };
            ship.heading = Angle::default();
            ship.invulnerable = Self::ARRIVAL_STEPS as u8;
            ship.reviving = 0;
        }
        self.spawn_garrison(ships, scaling);
        if cell.is_empty() {
            // A quiet sector has salvage adrift.
            for index in 0..6 {
                let at = Vec2::int(190 + 70 * index, self.rng.between(110, 340));
                let kind = if index % 3 == 1 { PickupKind::ShieldCell } else { PickupKind::Gem };
                self.drop_pickup(kind, at, scaling.tuning.pickup_life);
            }
        }
    }

    /// Adds an enemy: a boss in the middle of the field, and any other well away from the ships.
    pub(super) fn spawn(&mut self, kind: EnemyKind, base_hull: i32, ships: &[Ship], scaling: &Scaling<'_>) {
        if self.enemies.len() == MAX_ENEMIES {
            return;
        }
        let (index, at) = if kind.spec().is_boss {
            (self.enemies.len(), FIELD / 2)
        } else {
            (self.escorts(), self.free_position(ships, 220))
        };
        self.enemies.insert(index, Enemy::new(kind, at, scaling.hull(base_hull), &mut self.rng));
    }

    pub fn is_clear(&self) -> bool {
        self.belt_left == 0 && self.enemies.is_empty() && (!self.cell.is_empty() || self.pickups.is_empty())
    }

    pub(super) fn step(
        &mut self,
        ships: &mut [Ship],
        turn: &Turn<Input>,
        scaling: &Scaling<'_>,
        events: &mut Vec<Event>,
    ) {
        self.age = self.age.saturating_add(1);
        for (seat, ship) in ships.iter_mut().enumerate() {
            let input = turn.input(seat);
            ship.fly(input, scaling.tuning);
            if ship.fire(seat, input.fire, scaling.tuning, |shot| push_within(&mut self.shots, MAX_SHOTS, shot)) {
                events.push(Event::Fired { seat });
            }
        }
        self.update_belt(ships, scaling, events);
        self.update_enemies(ships, scaling, events);
        self.update_shots(ships);
        self.resolve_collisions(&mut Combat { ships, scaling, events });
    }

    fn update_belt(&mut self, ships: &[Ship], scaling: &Scaling<'_>, events: &mut Vec<Event>) {
        for rock in &mut self.rocks {
            rock.arriving = rock.arriving.saturating_sub(1);
            rock.since_hit = rock.since_hit.saturating_add(1);
            rock.body.drift();
        }
        self.belt_left = self.belt_left.saturating_sub(1);
        if self.belt_left == 0 {
            // Out of the belt: what is left of it crumbles, a rock at a time.
            if let Some(rock) = self.rocks.pop() {
                events.push(Event::RockBroke { at: rock.body.at, radius: rock.radius() });
            }
            return;
        }
        // It thickens as it goes on, and is thinner where there are enemies too.
        let has_enemies = self.cell.station || self.cell.ships > 0;
        let density = scaling.tuning.belt_density + (self.age / 150).min(16) as i32 + 6 * (scaling.ships - 1);
        let wanted = (density * scaling.pace() / if has_enemies { 220 } else { 100 }) as u32;
        if self.age.is_multiple_of(12) && self.rocks.iter().map(Rock::bulk).sum::<u32>() < wanted {
            let at = self.free_position(ships, 150);
            let speed = scaling.shot_speed(Fixed::ratio(self.rng.between(65, 175), 100));
            let body = Body::launched(at, Angle::degrees(self.rng.between(0, 359)), speed);
            let rock = Rock::new(body, Rock::LARGEST, scaling.tuning, &mut self.rng);
            push_within(&mut self.rocks, MAX_ROCKS, Rock { arriving: Rock::ARRIVAL_STEPS, ..rock });
        }
    }

    fn update_enemies(&mut self, ships: &[Ship], scaling: &Scaling<'_>, events: &mut Vec<Event>) {
        for index in 0..self.enemies.len() {
            let mut enemy = self.enemies[index];
            enemy.arriving = enemy.arriving.saturating_sub(1);
            enemy.since_hit = enemy.since_hit.saturating_add(1);
            if enemy.has_arrived()
                && let Some(target) = nearest_ship(ships, enemy.body.at)
            {
                let mut cx = EnemyContext {
                    target,
                    enemies: &self.enemies,
                    player_shots: &self.shots,
                    scaling,
                    rng: &mut self.rng,
                    launch: &mut |shot| push_within(&mut self.enemy_shots, MAX_SHOTS, shot),
                };
                if enemy.act(&mut cx) {
                    events.push(Event::EnemyFired { at: enemy.body.at, kind: enemy.kind });
                }
            }
            self.enemies[index] = enemy;
        }
    }

    /// A player's seeker goes for the nearest enemy or, if there is none, the nearest rock.
    fn update_shots(&mut self, ships: &[Ship]) {
        for shot in &mut self.shots {
            shot.fly(|from| {
                let distance = |at: &Vec2| manhattan_distance(from, *at);
                let enemy = self.enemies.iter().map(|enemy| enemy.body.at).min_by_key(distance);
                enemy.or_else(|| self.rocks.iter().map(|rock| rock.body.at).min_by_key(distance))
            });
        }
        for shot in &mut self.enemy_shots {
            shot.fly(|from| nearest_ship(ships, from).map(|ship| ship.body.at));
        }
    }

    /// A random position that is clear of bosses and at least `margin` from every ship, if 24 tries find one.
    fn free_position(&mut self, ships: &[Ship], margin: i32) -> Vec2 {
        let (width, height) = (FIELD.x.floor(), FIELD.y.floor());
        let mut at = Vec2::ZERO;
        for _ in 0..24 {
            at = Vec2::int(self.rng.between(20, width - 20), self.rng.between(20, height - 20));
            let is_by_boss = self.boss().is_some_and(|boss| boss.body.is_within(boss.radius() + 40, at));
            if !is_by_boss && ships.iter().all(|ship| !ship.body.is_within(margin, at)) {
                break;
            }
        }
        at
    }
}
