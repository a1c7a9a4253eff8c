//! The rules. A whole campaign is one round: map screens and upgrades are steps like any other, so
//! rooms and replays need know nothing of them. Classic and Frontier are the same rules under different tuning.

mod abilities;
mod belt;
mod body;
mod boss;
mod campaign;
mod combat;
mod damage;
mod enemy;
mod enemy_kinds;
mod event;
mod fighter;
#[cfg(test)]
mod frontier_tests;
mod gun;
mod hazard;
mod input;
mod journey;
mod log;
mod mission;
mod mode;
mod offer;
mod pickup;
mod plan;
mod raider;
mod rock;
mod scaling;
mod sector;
mod ship;
mod ship_class;
mod shot;
mod sortie;
mod station;
#[cfg(test)]
mod tests;
mod tuning;
mod upgrade;
mod waves;

pub use belt::BeltShape;
pub use body::{Body, Field};
pub use boss::BossAttack;
pub use campaign::{Campaign, Phase, STEP};
pub use enemy::{Behaviour, Enemy};
pub use enemy_kinds::{EnemyKind, EnemySpec};
pub use event::Event;
pub use fighter::{Fighter, Stage};
pub use hazard::Blast;
pub use input::Input;
pub use log::{Cause, RunLog, Tally};
pub use mission::{Freighter, Mission};
pub use mode::{Difficulty, Mode};
pub use offer::{Card, Offer, OfferKind};
pub use pickup::{Pickup, PickupKind};
pub use plan::{Chart, Condition, Encounter, Plan, Reward};
pub use raider::Raider;
pub use rock::Rock;
pub use sector::Sector;
pub use ship::Ship;
pub use ship_class::{ClassStats, ShipClass};
pub use shot::{Shot, ShotKind};
pub use station::{Pattern, Station};
pub use tuning::Tuning;
pub use upgrade::{Combo, Family, Upgrade, UpgradeSpec};
