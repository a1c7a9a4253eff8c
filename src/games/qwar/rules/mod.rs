//! The rules. A whole campaign is one round: map screens and upgrades are steps like any other, so
//! rooms and replays need know nothing of them.

mod body;
mod campaign;
mod combat;
mod enemy;
mod event;
mod input;
mod pickup;
mod raider;
mod rock;
mod scaling;
mod sector;
mod ship;
mod shot;
mod station;
#[cfg(test)]
mod tests;
mod tuning;
mod upgrade;

pub use body::{Body, FIELD, wrapped_delta};
pub use campaign::{Campaign, Phase, STEP};
pub use enemy::{Behaviour, Enemy, EnemyKind, EnemySpec};
pub use event::Event;
pub use input::Input;
pub use pickup::{Pickup, PickupKind};
pub use raider::Raider;
pub use rock::Rock;
pub use sector::Sector;
pub use ship::Ship;
pub use shot::{Shot, ShotKind};
pub use station::{Pattern, Station};
pub use tuning::{Difficulty, Tuning};
pub use upgrade::Upgrade;
