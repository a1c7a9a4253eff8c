//! One sector's fight: what is in it, and how all of that moves in a step.

use serde::{Deserialize, Serialize};

use super::combat::Combat;
use super::hazard::MAX_BLASTS;
use super::pickup::MAX_PICKUPS;
use super::scaling::Scaling;
use super::{
    Blast, Encounter, Enemy, EnemyKind, Event, Field, Input, Mission, Pickup, PickupKind, Plan, Rock, Ship, Shot, Tally,
};
use crate::games::qwar::Cell;
use crate::sim::{Fixed, Rng, Seat, Tick, Turn, Vec2};

pub(super) const MAX_ROCKS: usize = 64;
pub(super) const MAX_SHOTS: usize = 256;
pub(super) const MAX_ENEMIES: usize = 96;

/// The field of one fight, and everything in it but the players' ships.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sector {
    pub cell: Cell,
    /// Whether it is the campaign's last.
    pub is_last: bool,
    /// What Frontier adds to the cell. Classic has none.
    pub plan: Option<Plan>,
    pub mission: Mission,
    /// Steps since the ships came.
    pub age: Tick,
    /// Steps for which the belt must still be survived.
    pub belt_left: u32,
    pub rocks: Vec<Rock>,
    /// In the order in which they act and are hit: as they came, but with raiders before a station.
    pub enemies: Vec<Enemy>,
    /// The players' shots. They are kept apart from the enemies', since neither hurts its own side.
    pub shots: Vec<Shot>,
    pub enemy_shots: Vec<Shot>,
    pub blasts: Vec<Blast>,
    pub pickups: Vec<Pickup>,
    /// Whether any ship has been hurt here.
    pub took_damage: bool,
    pub(super) tally: Tally,
    pub(super) next_id: u16,
    pub(super) rng: Rng,
}

/// Adds `item` unless there are `max` already.
pub(super) fn push_within<T>(items: &mut Vec<T>, max: usize, item: T) {
    if items.len() < max {
        items.push(item);
    }
}

/// The flying ship nearest to `from`.
pub(super) fn nearest_ship(field: Field, ships: &[Ship], from: Vec2) -> Option<&Ship> {
    ships.iter().filter(|ship| ship.is_flying()).min_by_key(|ship| manhattan_distance(field, from, ship.body.at))
}

fn manhattan_distance(field: Field, from: Vec2, to: Vec2) -> Fixed {
    let delta = field.delta(from, to);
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
            plan: None,
            mission: Mission::default(),
            age: 0,
            belt_left: 0,
            rocks: Vec::with_capacity(MAX_ROCKS),
            enemies: Vec::with_capacity(MAX_ENEMIES),
            shots: Vec::with_capacity(MAX_SHOTS),
            enemy_shots: Vec::with_capacity(MAX_SHOTS),
            blasts: Vec::with_capacity(MAX_BLASTS),
            pickups: Vec::with_capacity(MAX_PICKUPS),
            took_damage: false,
            tally: Tally::default(),
            next_id: 0,
            rng: Rng::new(0),
        }
    }

    /// As `clone_from`, which when derived would allocate.
    pub(super) fn copy_from(&mut self, other: &Self) {
        fn reused<T: Copy>(own: &mut Vec<T>, items: &[T]) -> Vec<T> {
            let mut list = std::mem::take(own);
            items.clone_into(&mut list);
            list
        }
        *self = Self {
            rocks: reused(&mut self.rocks, &other.rocks),
            enemies: reused(&mut self.enemies, &other.enemies),
            shots: reused(&mut self.shots, &other.shots),
            enemy_shots: reused(&mut self.enemy_shots, &other.enemy_shots),
            blasts: reused(&mut self.blasts, &other.blasts),
            pickups: reused(&mut self.pickups, &other.pickups),
            ..*other
        };
    }

    pub(super) fn is_within_limits(&self) -> bool {
        self.rocks.len() <= MAX_ROCKS
            && self.enemies.len() <= MAX_ENEMIES
            && self.shots.len().max(self.enemy_shots.len()) <= MAX_SHOTS
            && self.blasts.len() <= MAX_BLASTS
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

    /// The number of enemies that must be destroyed, which mines need not be.
    pub fn threats(&self) -> usize {
        self.enemies.iter().filter(|enemy| enemy.kind != EnemyKind::Mine).count()
    }

    /// Whether it is one of Classic's empty sectors, in which there is only salvage to gather.
    pub fn is_quiet(&self) -> bool {
        self.cell.is_empty() && self.plan.is_none()
    }

    /// Starts the fight in `cell`: clears the field, and places the ships and whatever the cell holds.
    pub(super) fn enter(
        &mut self,
        cell: Cell,
        is_last: bool,
        plan: Option<Plan>,
        rng: Rng,
        ships: &mut [Ship],
        scaling: &Scaling<'_>,
    ) {
        let (tuning, field) = (scaling.tuning, scaling.field());
        // Classic's last belt is half as long again.
        let belt_steps = u32::from(tuning.belt_seconds) * if is_last && plan.is_none() { 90 } else { 60 };
        self.copy_from(&Self {
            cell,
            is_last,
            plan,
            mission: plan.map(|plan| Mission::new(&plan, tuning)).unwrap_or_default(),
            belt_left: if cell.asteroids { belt_steps } else { 0 },
            rng,
            ..Self::empty()
        });
        let is_ambush = plan.is_some_and(|plan| plan.encounter == Encounter::Ambush);
        let (x, count) = (if is_ambush { field.width() / 2 - 30 } else { 70 }, ships.len() as i32);
        for (seat, ship) in (0..).zip(ships.iter_mut()) {
            ship.arrive(Vec2::int(x, field.height() / 2 + 70 * seat - 35 * (count - 1)), Self::ARRIVAL_STEPS as u8);
        }
        self.spawn_garrison(ships, scaling);
        if self.is_quiet() {
            for index in 0..6 {
                let at = Vec2::int(190 + 70 * index, self.rng.between(110, 340));
                self.drop_pickup(if index % 3 == 1 { PickupKind::ShieldCell } else { PickupKind::Gem }, at, tuning);
            }
        }
    }

    pub fn is_clear(&self) -> bool {
        self.belt_left == 0
            && self.mission.is_done()
            && self.threats() == 0
            && (!self.is_quiet() || self.pickups.is_empty())
    }

    /// Takes away all that could still hurt a ship in a sector that is won.
    pub(super) fn disarm(&mut self) {
        self.enemy_shots.clear();
        self.blasts.clear();
        for mine in &mut self.enemies {
            mine.hull = 0;
        }
    }

    pub(super) fn step(
        &mut self,
        ships: &mut [Ship],
        turn: &Turn<Input>,
        scaling: &Scaling<'_>,
        events: &mut Vec<Event>,
    ) {
        self.age = self.age.saturating_add(1);
        let combat = &mut Combat { ships, scaling, events };
        for seat in 0..combat.ships.len() {
            self.update_ship(seat, turn.input(seat), combat);
        }
        self.update_belt(combat.ships, scaling, combat.events);
        if let Some(plan) = self.plan {
            self.update_mission(&plan, combat);
            self.update_hazards(combat);
        }
        self.update_enemies(combat);
        self.update_shots(combat.ships, scaling.field());
        self.resolve_collisions(combat);
    }

    fn update_ship(&mut self, seat: Seat, input: Input, combat: &mut Combat<'_>) {
        let tuning = combat.scaling.tuning;
        let input = if tuning.frontier { input.without_strafing().mirrored_if(tuning.is_mirrored) } else { input };
        if tuning.frontier {
            combat.ships[seat].lock = self.lock_for(&combat.ships[seat], input, tuning);
            self.use_abilities(seat, input, combat);
        }
        let ship = &mut combat.ships[seat];
        ship.fly(input, tuning);
        if ship.fire(seat, input, self.age, tuning, |shot| push_within(&mut self.shots, MAX_SHOTS, shot)) {
            combat.events.push(Event::Fired { seat });
        }
    }

    /// A player's seeker goes for the nearest enemy or, if there is none, the nearest rock.
    fn update_shots(&mut self, ships: &[Ship], field: Field) {
        for shot in &mut self.shots {
            shot.fly(field, |from| {
                let distance = |at: &Vec2| manhattan_distance(field, from, *at);
                let open = self.enemies.iter().filter(|enemy| !enemy.is_warded);
                let enemy = open.map(|enemy| enemy.body.at).min_by_key(distance);
                enemy.or_else(|| self.rocks.iter().map(|rock| rock.body.at).min_by_key(distance))
            });
        }
        for shot in &mut self.enemy_shots {
            shot.fly(field, |from| nearest_ship(field, ships, from).map(|ship| ship.body.at));
        }
    }

    /// A random position that is clear of bosses and at least `margin` from every ship, if 24 tries find one.
    pub(super) fn free_position(&mut self, ships: &[Ship], margin: i32, field: Field) -> Vec2 {
        let mut at = Vec2::ZERO;
        for _ in 0..24 {
            at = Vec2::int(self.rng.between(20, field.width() - 20), self.rng.between(20, field.height() - 20));
            let is_by_boss = self.boss().is_some_and(|boss| field.is_near(boss.body.at, at, boss.radius() + 40));
            if !is_by_boss && ships.iter().all(|ship| !field.is_near(ship.body.at, at, margin)) {
                break;
            }
        }
        at
    }
}
