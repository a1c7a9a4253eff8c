//! Enemies: the table of their kinds, and what they all have in common.

use serde::{Deserialize, Serialize};

use super::scaling::Scaling;
use super::{Body, Raider, Sector, Ship, Shot, Station, Tuning};
use crate::sim::{Rng, Vec2};

/// A kind of enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum EnemyKind {
    /// A raider that comes straight at its target.
    Chaser,
    /// A raider that works round to its target's side.
    Flanker,
    Station,
    /// The last sector's station: larger, with a fourth phase, and on the move.
    Citadel,
}

/// One row of the table of enemies. Sizes are in the field's pixels.
pub struct EnemySpec {
    pub name: &'static str,
    pub radius: i32,
    /// A boss starts in the middle of the field, has its hull shown in the bar, and takes its shots with it.
    pub is_boss: bool,
    /// Its hull is divided into this many phases.
    pub phases: u8,
    /// Steps for which it warps in, and can neither hit nor be hit.
    pub arrival_steps: u8,
    hull: fn(&Tuning) -> i32,
    pub(super) points: fn(&Tuning) -> u32,
    /// What it leaves, beside one shield cell.
    pub(super) gems: u32,
    pub(super) blast_radius: i32,
    /// How far from its centre other enemies keep.
    pub(super) clearance: i32,
    /// How much nearer than it is a bot takes it to be, when choosing a target.
    pub bot_priority: i32,
    /// Whom it calls at the end of a phase: first this one, then the other, and so on.
    pub(super) reinforcements: &'static [EnemyKind],
    behaviour: fn(&mut Rng) -> Behaviour,
}

const CHASER: EnemySpec = EnemySpec {
    name: "Chaser",
    radius: 14,
    is_boss: false,
    phases: 1,
    arrival_steps: 70,
    hull: |tuning| tuning.chaser_hull,
    points: |tuning| tuning.chaser_points,
    gems: 1,
    blast_radius: 24,
    clearance: 60,
    bot_priority: 70,
    reinforcements: &[],
    behaviour: |rng| Behaviour::Raider(Raider::new(rng)),
};

const FLANKER: EnemySpec =
    EnemySpec { name: "Flanker", hull: |tuning| tuning.flanker_hull, points: |tuning| tuning.flanker_points, ..CHASER };

const STATION: EnemySpec = EnemySpec {
    name: "Station",
    radius: 40,
    is_boss: true,
    phases: 3,
    arrival_steps: 0,
    hull: |tuning| tuning.station_hull,
    points: |tuning| tuning.station_points,
    gems: 4,
    blast_radius: 56,
    clearance: 90,
    bot_priority: 0,
    reinforcements: &[],
    behaviour: |_| Behaviour::Station(Station::new()),
};

const CITADEL: EnemySpec = EnemySpec {
    name: "Citadel",
    radius: 54,
    phases: 4,
    hull: |tuning| tuning.citadel_hull,
    points: |tuning| tuning.citadel_points,
    blast_radius: 70,
    clearance: 104,
    reinforcements: &[EnemyKind::Chaser, EnemyKind::Flanker],
    ..STATION
};

impl EnemyKind {
    pub const fn spec(self) -> &'static EnemySpec {
        match self {
            Self::Chaser => &CHASER,
            Self::Flanker => &FLANKER,
            Self::Station => &STATION,
            Self::Citadel => &CITADEL,
        }
    }
}

/// The state of an enemy's way of moving and attacking. Several kinds may share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Behaviour {
    Raider(Raider),
    Station(Station),
}

/// An enemy in a sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Enemy {
    pub kind: EnemyKind,
    pub body: Body,
    pub hull: i32,
    pub max_hull: i32,
    /// How many of its phases have ended.
    pub phase: u8,
    /// Steps until it has warped in.
    pub arriving: u8,
    /// Steps for which nothing can hurt it, after a phase ends.
    pub shielded: u8,
    /// Steps since it was hit, up to 255.
    pub since_hit: u8,
    pub behaviour: Behaviour,
}

/// What an enemy can see and do in its step.
pub(super) struct EnemyContext<'a> {
    /// The nearest flying ship.
    pub target: &'a Ship,
    /// Every enemy, itself included, as it was before it moved.
    pub enemies: &'a [Enemy],
    pub player_shots: &'a [Shot],
    pub scaling: &'a Scaling<'a>,
    pub rng: &'a mut Rng,
    pub launch: &'a mut dyn FnMut(Shot),
}

/// What a hit did to an enemy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HitResult {
    Survived,
    PhaseEnded,
    Destroyed,
}

impl Enemy {
    pub(super) fn new(kind: EnemyKind, at: Vec2, hull: i32, rng: &mut Rng) -> Self {
        Self {
            kind,
            body: Body { at, velocity: Vec2::ZERO },
            hull,
            max_hull: hull,
            phase: 0,
            arriving: kind.spec().arrival_steps,
            shielded: 0,
            since_hit: u8::MAX,
            behaviour: (kind.spec().behaviour)(rng),
        }
    }

    pub fn spec(&self) -> &'static EnemySpec {
        self.kind.spec()
    }

    pub fn radius(&self) -> i32 {
        self.spec().radius
    }

    pub fn has_arrived(&self) -> bool {
        self.arriving == 0
    }

    /// Whether a weapon of its own that is no shot, such as a beam, touches this circle.
    pub fn burns(&self, at: Vec2, radius: i32) -> bool {
        match &self.behaviour {
            Behaviour::Station(station) => station.burns(self, at, radius),
            Behaviour::Raider(_) => false,
        }
    }

    /// Moves and attacks for one step. True if it fired.
    pub(super) fn act(&mut self, cx: &mut EnemyContext<'_>) -> bool {
        self.shielded = self.shielded.saturating_sub(1);
        let mut behaviour = self.behaviour;
        let fired = match &mut behaviour {
            Behaviour::Raider(raider) => raider.act(self, cx),
            Behaviour::Station(station) => station.act(self, cx),
        };
        self.behaviour = behaviour;
        fired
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
        self.phase += 1;
        self.shielded = tuning.phase_shield_steps;
        if let Behaviour::Station(station) = &mut self.behaviour {
            station.begin_phase();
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
            let hull = if cell.station && !self.is_last { tuning.escort_hull } else { (kind.spec().hull)(tuning) };
            self.spawn(kind, hull, ships, scaling);
        }
    }
}
