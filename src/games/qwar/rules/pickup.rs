//! Pickups: their kinds, what each gives, and how they are dropped and collected.

use serde::{Deserialize, Serialize};

use super::body::with_length;
use super::combat::Combat;
use super::sector::{nearest_ship, push_within};
use super::{Body, Event, Sector, Tuning, Upgrade};
use crate::sim::{Angle, Fixed, Seat, Vec2};

pub(super) const MAX_PICKUPS: usize = 80;
const MAX_CLASSIC_PICKUPS: usize = 24;
/// A ship collects a pickup from this far.
const REACH: i32 = 16;
/// Further than across the whole field.
const EVERYWHERE: i32 = 1000;

/// A kind of pickup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PickupKind {
    /// Points, and in Frontier scrap for every ship.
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
            PickupKind::Gem => {
                combat.score(seat, self.body.at, tuning.gem_points);
                for ship in combat.ships.iter_mut() {
                    ship.scrap = ship.scrap.saturating_add(1);
                }
            }
            PickupKind::ShieldCell => {
                let ship = &mut combat.ships[seat];
                ship.recharge(tuning.cell_shields * (1 + u16::from(ship.level(Upgrade::Magnet))), tuning);
            }
        }
    }
}

impl Sector {
    pub(super) fn drop_pickup(&mut self, kind: PickupKind, at: Vec2, tuning: &Tuning) {
        let body = Body::launched(at, Angle::degrees(self.rng.between(0, 359)), Fixed::ratio(3, 10));
        let max = if tuning.frontier { MAX_PICKUPS } else { MAX_CLASSIC_PICKUPS };
        push_within(&mut self.pickups, max, Pickup { body, kind, life: tuning.pickup_life });
    }

    pub(super) fn spill_scrap(&mut self, at: Vec2, gems: u32, tuning: &Tuning) {
        for _ in 0..gems {
            self.drop_pickup(PickupKind::Gem, at, tuning);
        }
    }

    /// Moves every pickup, and gives ships those that they reach.
    pub(super) fn collect_pickups(&mut self, combat: &mut Combat<'_>) {
        // Once the sector is won, everything left is drawn in.
        let (field, tuning) = (combat.scaling.field(), combat.scaling.tuning);
        let pull = if self.is_clear() { EVERYWHERE } else { tuning.pickup_pull };
        let force = Fixed::ratio(if tuning.frontier { 5 } else { 3 }, 5);
        self.pickups.retain_mut(|pickup| {
            if let Some(ship) = nearest_ship(field, combat.ships, pickup.body.at)
                && field.is_near(
                    ship.body.at,
                    pickup.body.at,
                    pull + tuning.magnet_pull * i32::from(ship.level(Upgrade::Magnet)),
                )
            {
                let to_ship = field.delta(pickup.body.at, ship.body.at);
                pickup.body.push(with_length(to_ship, force), 100);
            }
            field.drift(&mut pickup.body);
            pickup.life = pickup.life.saturating_sub(1);
            let at = pickup.body.at;
            let Some(seat) =
                combat.ships.iter().position(|ship| ship.is_flying() && field.is_near(ship.body.at, at, REACH))
            else {
                return pickup.life > 0;
            };
            combat.events.push(Event::Collected { seat, kind: pickup.kind });
            pickup.apply(seat, combat);
            false
        });
    }
}
