//! What a run has met and done, for its summary and its feats.

use serde::{Deserialize, Serialize};

use super::{Condition, Encounter, EnemyKind};

/// What can hurt a ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Enemy(EnemyKind),
    Rock,
    /// The guns that shell a ship which sits still.
    LongGuns,
    Condition(Condition),
}

impl Cause {
    pub fn name(self) -> &'static str {
        match self {
            Self::Enemy(kind) => kind.spec().name,
            Self::Rock => "Asteroids",
            Self::LongGuns => "Long guns",
            Self::Condition(condition) => condition.name(),
        }
    }
}

/// The counts of one fight, or of all so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// A bit for each [`EnemyKind`] that has appeared, and one for each that has been destroyed.
    met: u32,
    destroyed: u32,
    pub kills: u32,
    pub best_multiplier: u32,
    /// What last hurt a ship.
    pub last_blow: Option<Cause>,
}

impl Tally {
    pub(super) fn meet(&mut self, kind: EnemyKind) {
        self.met |= 1 << kind as u32;
    }

    pub(super) fn count_kill(&mut self, kind: EnemyKind) {
        self.destroyed |= 1 << kind as u32;
        self.kills = self.kills.saturating_add(1);
    }

    pub fn has_destroyed(&self, kind: EnemyKind) -> bool {
        self.destroyed >> kind as u32 & 1 == 1
    }

    pub(super) fn add(&mut self, later: &Self) {
        self.met |= later.met;
        self.destroyed |= later.destroyed;
        self.kills = self.kills.saturating_add(later.kills);
        self.best_multiplier = self.best_multiplier.max(later.best_multiplier);
        self.last_blow = later.last_blow.or(self.last_blow);
    }
}

/// The record of a run, up to its last fight that is over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunLog {
    pub tally: Tally,
    /// A bit for each [`Encounter`] that has been met, and one for each whose fight has been won.
    encounters: u8,
    successes: u8,
    /// A bit for each [`Condition`].
    conditions: u8,
    pub(super) has_met_rocks: bool,
    /// Fights after the first that were won without a scratch.
    pub flawless: u8,
}

impl RunLog {
    pub(super) fn meet_encounter(&mut self, encounter: Encounter) {
        self.encounters |= 1 << encounter as u8;
    }

    pub(super) fn meet_condition(&mut self, condition: Condition) {
        self.conditions |= 1 << condition as u8;
    }

    pub(super) fn count_success(&mut self, encounter: Encounter) {
        self.successes |= 1 << encounter as u8;
    }

    pub fn has_succeeded_in(&self, encounter: Encounter) -> bool {
        self.successes >> encounter as u8 & 1 == 1
    }

    /// The names of the enemies and events that have appeared.
    pub fn met(&self) -> Vec<&'static str> {
        let enemies = EnemyKind::ALL.into_iter().filter(|&kind| self.tally.met >> kind as u32 & 1 == 1);
        let encounters = Encounter::EVENTS.into_iter().filter(|&event| self.encounters >> event as u8 & 1 == 1);
        let conditions = Condition::ALL.into_iter().filter(|&condition| self.conditions >> condition as u8 & 1 == 1);
        let mut names: Vec<&str> = enemies.map(|kind| kind.spec().name).collect();
        names.extend(self.has_met_rocks.then_some(Cause::Rock.name()));
        names.extend(encounters.map(Encounter::name));
        names.extend(conditions.map(Condition::name));
        names
    }
}
