//! An enemy in a sector: what all kinds have in common, and how they are brought in and stepped.

use serde::{Deserialize, Serialize};

use super::body::with_length;
use super::combat::Combat;
use super::scaling::Scaling;
use super::sector::{MAX_ENEMIES, MAX_SHOTS, nearest_ship, push_within};
use super::{
    Blast, Body, EnemyKind, EnemySpec, Event, Field, Fighter, Raider, Sector, Ship, Shot, Stage, Station, Tuning,
};
use crate::sim::{Angle, Fixed, Rng, Tick, Vec2};

/// The state of an enemy's way of moving and attacking. Several kinds may share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Behaviour {
    Raider(Raider),
    Station(Station),
    Fighter(Fighter),
}

/// An enemy in a sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Enemy {
    pub kind: EnemyKind,
    /// It counts up as enemies come.
    pub id: u16,
    pub body: Body,
    /// One that is left with none in any other way than by a hit blows up, and is worth nothing.
    pub hull: i32,
    pub max_hull: i32,
    /// How many of its phases have ended.
    pub phase: u8,
    /// Steps until it has warped in.
    pub arriving: u8,
    /// Steps for which nothing can hurt it, after a phase ends.
    pub shielded: u8,
    /// Whether another enemy made it. There is no end to those, so they are worth no points and no scrap.
    pub(super) is_brood: bool,
    /// Whether a warden is shielding it.
    pub is_warded: bool,
    /// Steps for which it is slowed.
    pub chilled: u8,
    /// Steps since it was hit, up to 255.
    pub since_hit: u8,
    pub behaviour: Behaviour,
}

/// What an enemy is after.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub body: Body,
    pub heading: Angle,
}

/// What an enemy asks of its sector in a step, beside shots.
#[derive(Default)]
pub(super) struct Requests {
    /// It has begun a warning.
    pub warned: bool,
    pub brood: Option<(EnemyKind, Vec2)>,
    pub blast: Option<Blast>,
}

/// What an enemy can see and do in its step.
pub(super) struct EnemyContext<'a> {
    /// The nearest flying ship, or the freighter.
    pub target: Target,
    /// Every enemy, itself included, as it was before it moved.
    pub enemies: &'a [Enemy],
    pub player_shots: &'a [Shot],
    pub age: Tick,
    pub scaling: &'a Scaling<'a>,
    pub rng: &'a mut Rng,
    pub launch: &'a mut dyn FnMut(Shot),
    pub requests: Requests,
}

impl EnemyContext<'_> {
    #[inline]
    pub fn field(&self) -> Field {
        self.scaling.field()
    }

    /// The push away from each enemy whose clearance `at` is in.
    pub fn separation(&self, at: Vec2) -> Vec2 {
        let (field, mut push) = (self.field(), Vec2::ZERO);
        for other in self.enemies.iter().filter(|other| field.is_near(other.body.at, at, other.spec().clearance)) {
            push += with_length(field.delta(other.body.at, at), Fixed::ratio(1, 5));
        }
        push
    }
}

/// What a hit did to an enemy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HitResult {
    Survived,
    PhaseEnded,
    Destroyed,
}

impl Enemy {
    /// A warden shields enemies from this far.
    pub const WARD_REACH: i32 = 150;

    pub(super) fn new(kind: EnemyKind, at: Vec2, hull: i32, rng: &mut Rng) -> Self {
        Self {
            kind,
            id: 0,
            body: Body::still(at),
            hull,
            max_hull: hull,
            phase: 0,
            arriving: kind.spec().arrival_steps,
            shielded: 0,
            is_brood: false,
            is_warded: false,
            chilled: 0,
            since_hit: u8::MAX,
            behaviour: (kind.spec().behaviour)(rng),
        }
    }

    #[inline]
    pub fn spec(&self) -> &'static EnemySpec {
        self.kind.spec()
    }

    #[inline]
    pub fn radius(&self) -> i32 {
        self.spec().radius
    }

    #[inline]
    pub fn has_arrived(&self) -> bool {
        self.arriving == 0
    }

    pub fn fighter(&self) -> Option<&Fighter> {
        match &self.behaviour {
            Behaviour::Fighter(fighter) => Some(fighter),
            Behaviour::Raider(_) | Behaviour::Station(_) => None,
        }
    }

    pub fn is_in(&self, stage: Stage) -> bool {
        self.fighter().is_some_and(|fighter| fighter.stage == stage)
    }

    /// Whether it is a warden whose shields are up.
    pub fn is_warding(&self) -> bool {
        self.kind == EnemyKind::Warden && self.is_in(Stage::Attack)
    }

    /// Whether it has a plate that stops what comes from `place`.
    pub fn is_plated_towards(&self, place: Vec2) -> bool {
        let Some(fighter) = self.fighter().filter(|_| self.kind == EnemyKind::Bulwark) else { return false };
        let way = with_length(place - self.body.at, Fixed::ONE);
        fighter.stage != Stage::Attack && way.dot(fighter.heading.direction()) > Fixed::ratio(3, 10)
    }

    /// What flying into it costs a ship.
    pub(super) fn touch_damage(&self, tuning: &Tuning) -> u8 {
        match self.kind {
            _ if self.spec().is_fragile => tuning.mite_damage,
            EnemyKind::Rammer | EnemyKind::Serpent | EnemyKind::Dreadnought if self.is_in(Stage::Attack) => {
                tuning.charge_damage
            }
            _ => tuning.ram_damage,
        }
    }

    /// Whether a weapon of its own that is no shot, such as a beam, touches this circle.
    pub fn burns(&self, at: Vec2, radius: i32) -> bool {
        match &self.behaviour {
            Behaviour::Station(station) => station.burns(self, at, radius),
            Behaviour::Raider(_) | Behaviour::Fighter(_) => false,
        }
    }

    /// Moves and attacks for one step.
    fn act(&mut self, cx: &mut EnemyContext<'_>) {
        self.shielded = self.shielded.saturating_sub(1);
        if self.chilled > 0 {
            self.chilled -= 1;
            self.body.push(Vec2::ZERO, 55);
        }
        let mut behaviour = self.behaviour;
        match &mut behaviour {
            Behaviour::Raider(raider) => raider.act(self, cx),
            Behaviour::Station(station) => station.act(self, cx),
            Behaviour::Fighter(fighter) => fighter.act(self, cx),
        }
        self.behaviour = behaviour;
    }

    pub(super) fn take_hit(&mut self, damage: i32, tuning: &Tuning) -> HitResult {
        if self.shielded > 0 {
            return HitResult::Survived;
        }
        self.hull = self.hull.saturating_sub(damage);
        self.since_hit = 0;
        if self.hull <= 0 {
            return HitResult::Destroyed;
        }
        let phases = self.spec().phases;
        let phases_after = phases.saturating_sub(self.phase.saturating_add(1));
        if i64::from(self.hull) * i64::from(phases) > i64::from(self.max_hull) * i64::from(phases_after) {
            return HitResult::Survived;
        }
        self.phase = self.phase.saturating_add(1);
        self.shielded = tuning.phase_shield_steps;
        match &mut self.behaviour {
            Behaviour::Station(station) => station.begin_phase(),
            Behaviour::Fighter(fighter) => fighter.begin_phase(),
            Behaviour::Raider(_) => {}
        }
        HitResult::PhaseEnded
    }
}

impl Sector {
    /// Adds the enemies that the sector's cell promises.
    pub(super) fn spawn_garrison(&mut self, ships: &[Ship], scaling: &Scaling<'_>) {
        let (cell, tuning) = (self.cell, scaling.tuning);
        if cell.station {
            let kind = if self.is_last { EnemyKind::Citadel } else { EnemyKind::Station };
            self.spawn(kind, (kind.spec().hull)(tuning), ships, scaling);
        }
        for index in 0..cell.ships {
            let flanks = if cell.ships == 1 { self.rng.chance(1, 2) } else { index == 1 };
            let kind = if flanks { EnemyKind::Flanker } else { EnemyKind::Chaser };
            let is_escort = cell.station && (!self.is_last || tuning.frontier);
            self.spawn(kind, if is_escort { tuning.escort_hull } else { (kind.spec().hull)(tuning) }, ships, scaling);
        }
    }

    /// Adds a station in the middle of the field, or a raider well away from the ships.
    pub(super) fn spawn(&mut self, kind: EnemyKind, base_hull: i32, ships: &[Ship], scaling: &Scaling<'_>) {
        let (index, at) = if kind.spec().is_boss {
            (self.enemies.len(), scaling.field().centre())
        } else {
            (self.escorts(), self.free_position(ships, 220, scaling.field()))
        };
        // It does not come in greater numbers for more ships, so it is tougher instead.
        self.insert_enemy(index, kind, at, scaling.hull(base_hull * scaling.crowd() / 100));
    }

    /// Adds one of Frontier's enemies.
    pub(super) fn spawn_at(&mut self, kind: EnemyKind, at: Vec2, scaling: &Scaling<'_>) -> Option<&mut Enemy> {
        let mut hull = (kind.spec().hull)(scaling.tuning);
        if kind.spec().is_boss || kind.is_part() {
            hull = hull * scaling.crowd() / 100;
        }
        if kind.spec().is_boss && self.is_last {
            hull = hull * scaling.tuning.last_boss_hull / 100;
        }
        self.insert_enemy(self.enemies.len(), kind, at, scaling.hull(hull))
    }

    fn insert_enemy(&mut self, index: usize, kind: EnemyKind, at: Vec2, hull: i32) -> Option<&mut Enemy> {
        if self.enemies.len() >= MAX_ENEMIES {
            return None;
        }
        self.next_id = self.next_id.wrapping_add(1);
        self.enemies.insert(index, Enemy { id: self.next_id, ..Enemy::new(kind, at, hull, &mut self.rng) });
        self.tally.meet(kind);
        self.enemies.get_mut(index)
    }

    pub(super) fn update_enemies(&mut self, combat: &mut Combat<'_>) {
        self.update_wards(combat.scaling.field());
        for index in 0..self.enemies.len() {
            let mut enemy = self.enemies[index];
            enemy.arriving = enemy.arriving.saturating_sub(1);
            enemy.since_hit = enemy.since_hit.saturating_add(1);
            if enemy.has_arrived()
                && let Some(target) = self.target_of(&enemy, combat)
            {
                self.let_act(&mut enemy, target, combat);
            }
            self.enemies[index] = enemy;
        }
        for enemy in self.enemies.extract_if(.., |enemy| enemy.hull <= 0) {
            combat.events.push(Event::Destroyed { at: enemy.body.at, kind: enemy.kind });
        }
    }

    fn let_act(&mut self, enemy: &mut Enemy, target: Target, combat: &mut Combat<'_>) {
        let (kind, mut fired) = (enemy.kind, false);
        let mut cx = EnemyContext {
            target,
            enemies: &self.enemies,
            player_shots: &self.shots,
            age: self.age,
            scaling: combat.scaling,
            rng: &mut self.rng,
            launch: &mut |shot| {
                fired = true;
                push_within(&mut self.enemy_shots, MAX_SHOTS, Shot { source: Some(kind), ..shot });
            },
            requests: Requests::default(),
        };
        enemy.act(&mut cx);
        let (Requests { warned, brood, blast }, at) = (cx.requests, enemy.body.at);
        if warned {
            combat.events.push(Event::Warned { at, kind });
        }
        if fired || brood.is_some() || blast.is_some() {
            combat.events.push(Event::EnemyFired { at, kind });
        }
        if let Some(brood) = brood.and_then(|(kind, at)| self.spawn_at(kind, at, combat.scaling)) {
            brood.is_brood = true;
        }
        if let Some(blast) = blast {
            self.mark(blast, combat.events);
        }
    }

    /// One enemy in three goes for the freighter, if there is one.
    fn target_of(&self, enemy: &Enemy, combat: &Combat<'_>) -> Option<Target> {
        let ship = nearest_ship(combat.scaling.field(), combat.ships, enemy.body.at)?;
        Some(match self.mission.freighter {
            Some(freighter) if enemy.id.is_multiple_of(3) && enemy.kind != EnemyKind::Mine => {
                Target { body: freighter.body, heading: Angle::default() }
            }
            _ => Target { body: ship.body, heading: ship.heading },
        })
    }

    fn update_wards(&mut self, field: Field) {
        for enemy in &mut self.enemies {
            enemy.is_warded = false;
        }
        for index in 0..self.enemies.len() {
            if !self.enemies[index].is_warding() {
                continue;
            }
            let at = self.enemies[index].body.at;
            for enemy in self.enemies.iter_mut().filter(|enemy| enemy.kind != EnemyKind::Warden) {
                enemy.is_warded |= !enemy.spec().is_fragile && field.is_near(at, enemy.body.at, Enemy::WARD_REACH);
            }
        }
    }

    /// How much further than it is helped aim and bots take an enemy to be, since shots at it would be wasted.
    pub fn reluctance(&self, enemy: &Enemy, ship: &Ship) -> i32 {
        match enemy.kind {
            _ if enemy.is_warded || enemy.shielded > 0 => 300,
            _ if enemy.is_plated_towards(ship.body.at) => 140,
            _ if self.is_armoured(enemy) => 90,
            EnemyKind::Mine => 50,
            EnemyKind::Warden => -60,
            _ => 0,
        }
    }
}
