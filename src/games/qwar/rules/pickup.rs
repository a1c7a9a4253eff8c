//! Pickups: their kinds, what each gives, and how they are dropped and collected.

use serde::{Deserialize, Serialize};

use super::combat::Combat;
use super::sector::{nearest_ship, push_within};
use super::{Body, Event, Sector, wrapped_delta};
use crate::sim::{Angle, Fixed, Seat, Vec2};

pub(super) const MAX_PICKUPS: usize = 24;
/// A ship collects a pickup from this far.
const REACH: i32 = 16;
/// Further than across the whole field.
const EVERYWHERE: i32 = 1000;

/// A kind of pickup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PickupKind {
    Gem,
    ShieldCell,
}

/// A pickup adrift in a sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pickup {
    pub body: Body,
    pub kind: PickupKind,
    /// Steps until it vanishes.
    pub life: u16,
}

impl Pickup {
    fn apply(&self, seat: Seat, combat: &mut Combat<'_>) {
        let tuning = combat.scaling.tuning;
        match self.kind {
            PickupKind::Gem => combat.score(seat, self.body.at, tuning.gem_points),
            PickupKind::ShieldCell => combat.ships[seat].recharge(tuning.cell_shields, tuning),
        }
    }
}

impl Sector {
    pub(super) fn drop_pickup(&mut self, kind: PickupKind, at: Vec2, life: u16) {
        let body = Body::launched(at, Angle::degrees(self.rng.between(0, 359)), Fixed::ratio(3, 10));
        push_within(&mut self.pickups, MAX_PICKUPS, Pickup { body, kind, life });
    }

    /// Moves every pickup, and gives ships those that they reach.
    pub(super) fn collect_pickups(&mut self, combat: &mut Combat<'_>) {
        // Once the sector is won, everything left is drawn in.
        let pull = if self.is_clear() { EVERYWHERE } else { combat.scaling.tuning.pickup_pull };
        self.pickups.retain_mut(|pickup| {
            if let Some(ship) = nearest_ship(combat.ships, pickup.body.at)
                && ship.body.is_within(pull, pickup.body.at)
            {
                let to_ship = wrapped_delta(pickup.body.at, ship.body.at);
                pickup.body.push(to_ship * (Fixed::ratio(3, 5) / to_ship.length().max(Fixed::ONE)), 100);
            }
            pickup.body.drift();
            pickup.life = pickup.life.saturating_sub(1);
            let at = pickup.body.at;
            let Some(seat) = combat.ships.iter().position(|ship| ship.is_flying() && ship.body.is_within(REACH, at))
            else {
                return pickup.life > 0;
            };
            combat.events.push(Event::Collected { seat, kind: pickup.kind });
            pickup.apply(seat, combat);
            false
        });
    }
}
