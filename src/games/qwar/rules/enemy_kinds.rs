//! The table of enemies.

use serde::{Deserialize, Serialize};

use super::fighter::{self, Act, Script};
use super::{Behaviour, Fighter, Raider, Station, Tuning, boss};
use crate::sim::Rng;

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
    /// It swarms, and bursts on what it touches.
    Mite,
    /// It charges along a line that it has shown, and is stunned if that ends at a wall.
    Rammer,
    Minelayer,
    /// It blows up when a ship comes near. Shot from afar, it hurts only enemies.
    Mine,
    /// It shields the enemies round it.
    Warden,
    /// It breaks into splinters.
    Splitter,
    Splinter,
    /// It shows a line, and fires one very fast shot along it.
    Sniper,
    /// Shots cannot hurt it from the front, except while it fires.
    Bulwark,
    /// It shells the place where a ship will be.
    Mortar,
    /// It sows a spiral of slow shots.
    Spinner,
    /// It jumps behind a ship, and fires.
    Phantom,
    /// A boss with four turrets.
    Dreadnought,
    Turret,
    /// A boss whose pods hatch mites.
    Hive,
    Pod,
    /// A boss with a body of segments.
    Serpent,
    Segment,
}

/// One row of the table of enemies. Sizes are in the field's pixels.
pub struct EnemySpec {
    pub name: &'static str,
    pub radius: i32,
    /// A boss has its hull shown in the bar, and takes its shots with it.
    pub is_boss: bool,
    /// Its hull is divided into this many phases.
    pub phases: u8,
    /// Steps for which it warps in, and can neither hit nor be hit.
    pub arrival_steps: u8,
    /// Whether it is destroyed by touching a ship.
    pub is_fragile: bool,
    pub(super) hull: fn(&Tuning) -> i32,
    /// If it has none, it is worth the tuning's bounty on its hull.
    points: Option<fn(&Tuning) -> u32>,
    /// What it leaves, beside any shield cell.
    pub(super) gems: u32,
    pub blast_radius: i32,
    /// How far from its centre other enemies keep.
    pub(super) clearance: i32,
    /// How much nearer than it is a bot takes it to be, when choosing a target.
    pub bot_priority: i32,
    /// Whom it calls at the end of a phase: first this one, then the other, and so on.
    pub(super) reinforcements: &'static [EnemyKind],
    /// The kind and the number of its parts, which armour it until they are shot off.
    pub parts: Option<(EnemyKind, u8)>,
    pub(super) behaviour: fn(&mut Rng) -> Behaviour,
    /// What it does, if it is a [`Fighter`].
    pub(super) script: Option<Script>,
}

const CHASER: EnemySpec = EnemySpec {
    name: "Chaser",
    radius: 14,
    is_boss: false,
    phases: 1,
    arrival_steps: 70,
    hull: |tuning| tuning.chaser_hull,
    points: Some(|tuning| tuning.chaser_points),
    gems: 1,
    blast_radius: 24,
    clearance: 60,
    bot_priority: 70,
    reinforcements: &[],
    is_fragile: false,
    parts: None,
    behaviour: |rng| Behaviour::Raider(Raider::new(rng)),
    script: None,
};

const FLANKER: EnemySpec = EnemySpec {
    name: "Flanker",
    hull: |tuning| tuning.flanker_hull,
    points: Some(|tuning| tuning.flanker_points),
    ..CHASER
};

const STATION: EnemySpec = EnemySpec {
    name: "Station",
    radius: 40,
    is_boss: true,
    phases: 3,
    arrival_steps: 0,
    hull: |tuning| tuning.station_hull,
    points: Some(|tuning| tuning.station_points),
    gems: 4,
    blast_radius: 56,
    clearance: 90,
    bot_priority: 0,
    behaviour: |_| Behaviour::Station(Station::new()),
    ..CHASER
};

const CITADEL: EnemySpec = EnemySpec {
    name: "Citadel",
    radius: 54,
    phases: 4,
    hull: |tuning| tuning.citadel_hull,
    points: Some(|tuning| tuning.citadel_points),
    blast_radius: 70,
    clearance: 104,
    reinforcements: &[EnemyKind::Chaser, EnemyKind::Flanker],
    ..STATION
};

/// `steps` has the length of the warning, and that of the attack.
const fn script(act: Act, speed: fn(&Tuning) -> i32, reload: fn(&Tuning) -> u16, steps: [u16; 2]) -> Option<Script> {
    Some(Script { speed, reload, warning: steps[0], attack: steps[1], act })
}

/// What Frontier's enemies have in common.
const FIGHTER: EnemySpec =
    EnemySpec { arrival_steps: 56, points: None, behaviour: |rng| Behaviour::Fighter(Fighter::new(rng)), ..CHASER };

const MITE: EnemySpec = EnemySpec {
    name: "Mite",
    radius: 8,
    hull: |tuning| tuning.mite_hull,
    gems: 0,
    blast_radius: 9,
    clearance: 22,
    bot_priority: 0,
    script: script(fighter::swarm, |tuning| tuning.mite_speed, |_| 200, [24, 22]),
    is_fragile: true,
    ..FIGHTER
};

const RAMMER: EnemySpec = EnemySpec {
    name: "Rammer",
    radius: 14,
    hull: |tuning| tuning.rammer_hull,
    gems: 1,
    blast_radius: 20,
    clearance: 34,
    bot_priority: 20,
    script: script(fighter::ram, |tuning| tuning.rammer_speed, |tuning| tuning.rammer_reload, [54, 80]),
    ..FIGHTER
};

const MINELAYER: EnemySpec = EnemySpec {
    name: "Minelayer",
    radius: 16,
    hull: |tuning| tuning.minelayer_hull,
    gems: 2,
    blast_radius: 22,
    clearance: 38,
    bot_priority: 60,
    script: script(fighter::lay_mines, |tuning| tuning.minelayer_speed, |tuning| tuning.minelayer_reload, [20, 1]),
    ..FIGHTER
};

const MINE: EnemySpec = EnemySpec {
    name: "Mine",
    radius: 9,
    hull: |tuning| tuning.mine_hull,
    gems: 0,
    blast_radius: 9,
    clearance: 24,
    bot_priority: -20,
    script: script(fighter::lie_in_wait, |_| 0, |_| 1200, [60, 1]),
    arrival_steps: 30,
    is_fragile: true,
    ..FIGHTER
};

const WARDEN: EnemySpec = EnemySpec {
    name: "Warden",
    radius: 15,
    hull: |tuning| tuning.warden_hull,
    gems: 2,
    blast_radius: 22,
    clearance: 36,
    bot_priority: 150,
    script: script(fighter::ward, |tuning| tuning.warden_speed, |_| 30, [30, 330]),
    ..FIGHTER
};

const SPLITTER: EnemySpec = EnemySpec {
    name: "Splitter",
    radius: 18,
    hull: |tuning| tuning.splitter_hull,
    gems: 1,
    blast_radius: 20,
    clearance: 42,
    bot_priority: 0,
    script: script(fighter::swarm, |tuning| tuning.splitter_speed, |_| 130, [36, 30]),
    ..FIGHTER
};

const SPLINTER: EnemySpec = EnemySpec {
    name: "Splinter",
    radius: 9,
    hull: |tuning| tuning.splinter_hull,
    gems: 0,
    blast_radius: 10,
    clearance: 24,
    bot_priority: 10,
    script: script(fighter::swarm, |tuning| tuning.splinter_speed, |_| 110, [20, 18]),
    arrival_steps: 14,
    is_fragile: true,
    ..FIGHTER
};

const SNIPER: EnemySpec = EnemySpec {
    name: "Sniper",
    radius: 13,
    hull: |tuning| tuning.sniper_hull,
    gems: 1,
    blast_radius: 18,
    clearance: 32,
    bot_priority: 70,
    script: script(fighter::snipe, |tuning| tuning.sniper_speed, |tuning| tuning.sniper_reload, [84, 1]),
    ..FIGHTER
};

const BULWARK: EnemySpec = EnemySpec {
    name: "Bulwark",
    radius: 17,
    hull: |tuning| tuning.bulwark_hull,
    gems: 2,
    blast_radius: 22,
    clearance: 40,
    bot_priority: 0,
    script: script(fighter::advance, |tuning| tuning.bulwark_speed, |tuning| tuning.bulwark_reload, [36, 60]),
    ..FIGHTER
};

const MORTAR: EnemySpec = EnemySpec {
    name: "Mortar",
    radius: 16,
    hull: |tuning| tuning.mortar_hull,
    gems: 2,
    blast_radius: 22,
    clearance: 38,
    bot_priority: 60,
    script: script(fighter::lob, |tuning| tuning.mortar_speed, |tuning| tuning.mortar_reload, [30, 50]),
    ..FIGHTER
};

const SPINNER: EnemySpec = EnemySpec {
    name: "Spinner",
    radius: 17,
    hull: |tuning| tuning.spinner_hull,
    gems: 2,
    blast_radius: 24,
    clearance: 40,
    bot_priority: 40,
    script: script(fighter::spin, |tuning| tuning.spinner_speed, |tuning| tuning.spinner_reload, [44, 130]),
    ..FIGHTER
};

const PHANTOM: EnemySpec = EnemySpec {
    name: "Phantom",
    radius: 13,
    hull: |tuning| tuning.phantom_hull,
    gems: 1,
    blast_radius: 18,
    clearance: 32,
    bot_priority: 30,
    script: script(fighter::blink, |tuning| tuning.phantom_speed, |tuning| tuning.phantom_reload, [54, 50]),
    ..FIGHTER
};

const DREADNOUGHT: EnemySpec = EnemySpec {
    name: "Dreadnought",
    radius: 42,
    hull: |tuning| tuning.dreadnought_hull,
    gems: 16,
    blast_radius: 72,
    clearance: 90,
    bot_priority: 0,
    script: script(boss::dreadnought, |_| 11, |tuning| tuning.boss_reload, [60, 170]),
    is_boss: true,
    phases: 3,
    arrival_steps: 120,
    parts: Some((EnemyKind::Turret, 4)),
    ..FIGHTER
};

const TURRET: EnemySpec = EnemySpec {
    name: "Turret",
    radius: 14,
    hull: |tuning| tuning.turret_hull,
    gems: 2,
    blast_radius: 24,
    clearance: 34,
    bot_priority: 70,
    script: script(boss::turret, |_| 0, |tuning| tuning.part_reload, [40, 24]),
    ..FIGHTER
};

const HIVE: EnemySpec = EnemySpec {
    name: "Hive",
    radius: 38,
    hull: |tuning| tuning.hive_hull,
    gems: 16,
    blast_radius: 72,
    clearance: 82,
    bot_priority: 0,
    script: script(boss::hive, |_| 10, |tuning| tuning.boss_reload, [60, 170]),
    is_boss: true,
    phases: 3,
    arrival_steps: 120,
    parts: Some((EnemyKind::Pod, 5)),
    ..FIGHTER
};

const POD: EnemySpec = EnemySpec {
    name: "Pod",
    radius: 14,
    hull: |tuning| tuning.pod_hull,
    gems: 2,
    blast_radius: 24,
    clearance: 34,
    bot_priority: 70,
    script: script(boss::pod, |_| 0, |tuning| tuning.part_reload, [40, 24]),
    ..FIGHTER
};

const SERPENT: EnemySpec = EnemySpec {
    name: "Serpent",
    radius: 21,
    hull: |tuning| tuning.serpent_hull,
    gems: 16,
    blast_radius: 72,
    clearance: 48,
    bot_priority: 0,
    script: script(boss::serpent, |_| 21, |tuning| tuning.boss_reload, [60, 110]),
    is_boss: true,
    phases: 3,
    arrival_steps: 120,
    parts: Some((EnemyKind::Segment, 9)),
    ..FIGHTER
};

const SEGMENT: EnemySpec = EnemySpec {
    name: "Segment",
    radius: 14,
    hull: |tuning| tuning.segment_hull,
    gems: 1,
    blast_radius: 20,
    clearance: 34,
    bot_priority: 40,
    script: script(boss::segment, |_| 0, |tuning| tuning.part_reload, [40, 1]),
    ..FIGHTER
};

impl EnemyKind {
    pub const ALL: [Self; 22] = [
        Self::Chaser,
        Self::Flanker,
        Self::Station,
        Self::Citadel,
        Self::Mite,
        Self::Rammer,
        Self::Minelayer,
        Self::Mine,
        Self::Warden,
        Self::Splitter,
        Self::Splinter,
        Self::Sniper,
        Self::Bulwark,
        Self::Mortar,
        Self::Spinner,
        Self::Phantom,
        Self::Dreadnought,
        Self::Turret,
        Self::Hive,
        Self::Pod,
        Self::Serpent,
        Self::Segment,
    ];
    /// Frontier's own.
    pub const BOSSES: [Self; 3] = [Self::Dreadnought, Self::Hive, Self::Serpent];

    #[inline]
    pub const fn spec(self) -> &'static EnemySpec {
        match self {
            Self::Chaser => &CHASER,
            Self::Flanker => &FLANKER,
            Self::Station => &STATION,
            Self::Citadel => &CITADEL,
            Self::Mite => &MITE,
            Self::Rammer => &RAMMER,
            Self::Minelayer => &MINELAYER,
            Self::Mine => &MINE,
            Self::Warden => &WARDEN,
            Self::Splitter => &SPLITTER,
            Self::Splinter => &SPLINTER,
            Self::Sniper => &SNIPER,
            Self::Bulwark => &BULWARK,
            Self::Mortar => &MORTAR,
            Self::Spinner => &SPINNER,
            Self::Phantom => &PHANTOM,
            Self::Dreadnought => &DREADNOUGHT,
            Self::Turret => &TURRET,
            Self::Hive => &HIVE,
            Self::Pod => &POD,
            Self::Serpent => &SERPENT,
            Self::Segment => &SEGMENT,
        }
    }

    /// Whether it is a piece of a boss.
    pub fn is_part(self) -> bool {
        matches!(self, Self::Turret | Self::Pod | Self::Segment)
    }
}

impl EnemySpec {
    pub(super) fn points(&self, tuning: &Tuning) -> u32 {
        self.points.map_or_else(|| (self.hull)(tuning) as u32 * tuning.bounty / 100, |points| points(tuning))
    }
}
