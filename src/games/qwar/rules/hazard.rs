//! Frontier's dangers that are no enemy: marked blasts, the long guns, ion storms and gravity wells.

use serde::{Deserialize, Serialize};

use super::body::with_length;
use super::combat::Combat;
use super::sector::push_within;
use super::{Cause, Condition, EnemyKind, Event, Sector, Ship, Upgrade};
use crate::sim::{Fixed, Seat, Tick, Vec2};

pub(super) const MAX_BLASTS: usize = 48;
/// A ship that stays this close to one place counts as sitting still.
const CAMP_REACH: i32 = 36;
const LONG_GUN_FUSE: u8 = 65;
/// They leave the first steps in a sector alone, in which players read what it asks.
const LONG_GUN_GRACE: Tick = 240;
/// What a storm's lightning, a mine or a well does to enemies.
const STRAY_DAMAGE: i32 = 40;

/// A circle that is marked on the field, and then blown up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blast {
    pub at: Vec2,
    pub radius: u8,
    /// Steps until it goes off, and how many there were.
    pub fuse: u8,
    pub full_fuse: u8,
    pub(super) damage: u8,
    pub cause: Cause,
    /// The seat that dropped it, if it is one that hurts only enemies.
    pub owner: Option<u8>,
}

impl Blast {
    pub(super) fn hostile(at: Vec2, radius: u8, fuse: u8, damage: u8, cause: Cause) -> Self {
        Self { at, radius, fuse, full_fuse: fuse, damage, cause, owner: None }
    }

    /// The bomb that a dash leaves behind.
    pub(super) fn wake(at: Vec2, seat: Seat) -> Self {
        Self { owner: Some(seat as u8), ..Self::hostile(at, 75, 30, 0, Cause::Rock) }
    }
}

impl Sector {
    /// Whatever comes this close to the middle of a gravity well is hurt.
    pub const WELL_CORE: i32 = 24;

    pub fn has(&self, condition: Condition) -> bool {
        self.plan.is_some_and(|plan| plan.condition == Some(condition))
    }

    pub(super) fn mark(&mut self, blast: Blast, events: &mut Vec<Event>) {
        push_within(&mut self.blasts, MAX_BLASTS, blast);
        if blast.owner.is_none() {
            events.push(Event::Marked { at: blast.at, cause: blast.cause });
        }
    }

    pub(super) fn update_hazards(&mut self, combat: &mut Combat<'_>) {
        if !self.is_clear() {
            if self.age >= LONG_GUN_GRACE {
                self.aim_long_guns(combat);
            }
            if self.has(Condition::IonStorm) {
                self.gather_storm(combat);
            }
            if self.has(Condition::GravityWell) {
                self.pull_to_well(combat);
            }
        }
        for index in (0..self.blasts.len()).rev() {
            self.blasts[index].fuse = self.blasts[index].fuse.saturating_sub(1);
            if self.blasts[index].fuse == 0 {
                let blast = self.blasts.swap_remove(index);
                self.detonate(blast, combat);
            }
        }
    }

    fn aim_long_guns(&mut self, combat: &mut Combat<'_>) {
        let (field, tuning) = (combat.scaling.field(), combat.scaling.tuning);
        for ship in combat.ships.iter_mut().filter(|ship| ship.is_flying()) {
            if !field.is_near(ship.camp, ship.body.at, CAMP_REACH) {
                ship.camp = ship.body.at;
                ship.camped = 0;
            }
            ship.camped = ship.camped.saturating_add(1);
            if ship.camped >= tuning.long_gun_steps {
                ship.camped /= 3;
                let shell = Blast::hostile(ship.body.at, 40, LONG_GUN_FUSE, tuning.long_gun_damage, Cause::LongGuns);
                self.mark(shell, combat.events);
            }
        }
    }

    fn gather_storm(&mut self, combat: &mut Combat<'_>) {
        let (field, tuning) = (combat.scaling.field(), combat.scaling.tuning);
        if self.age.is_multiple_of(tuning.storm_interval.into()) {
            let ship = combat.ships[self.rng.below(combat.ships.len() as u32) as usize].body.at;
            let at = field.inside(ship + Vec2::int(self.rng.between(-220, 220), self.rng.between(-150, 150)), 30);
            let cause = Cause::Condition(Condition::IonStorm);
            self.mark(Blast::hostile(at, 62, 80, tuning.storm_damage, cause), combat.events);
        }
    }

    fn pull_to_well(&mut self, combat: &mut Combat<'_>) {
        let (field, tuning) = (combat.scaling.field(), combat.scaling.tuning);
        let (centre, strength) = (field.centre(), Fixed::ratio(tuning.well_pull, 100));
        // It falls off to nothing at the sides.
        let pull = |at: Vec2| {
            let nearness = (Fixed::ONE - (centre - at).length() / (field.width() / 2)).max(Fixed::ZERO);
            with_length(centre - at, strength * nearness)
        };
        for shot in self.shots.iter_mut().chain(&mut self.enemy_shots) {
            shot.body.velocity += pull(shot.body.at) / if shot.owner.is_some() { 1 } else { 5 };
            if field.is_near(shot.body.at, centre, Self::WELL_CORE / 2) {
                shot.life = 0;
            }
        }
        for enemy in self.enemies.iter_mut().filter(|enemy| enemy.has_arrived()) {
            enemy.body.velocity += pull(enemy.body.at) / 4;
        }
        for seat in 0..combat.ships.len() {
            let ship = &mut combat.ships[seat];
            if !ship.is_flying() {
                continue;
            }
            ship.body.velocity += pull(ship.body.at);
            if field.is_near(ship.body.at, centre, Self::WELL_CORE) {
                ship.body.velocity = with_length(ship.body.at - centre, Fixed::int(11));
                self.hurt(seat, tuning.well_damage, Cause::Condition(Condition::GravityWell), combat);
            }
        }
        if self.age.is_multiple_of(20) {
            self.damage_area(centre, Self::WELL_CORE, STRAY_DAMAGE, combat.stray_seat(), combat);
        }
    }

    fn detonate(&mut self, blast: Blast, combat: &mut Combat<'_>) {
        let (at, radius, scaling) = (blast.at, i32::from(blast.radius), combat.scaling);
        combat.events.push(Event::Detonated { at, radius, cause: blast.owner.is_none().then_some(blast.cause) });
        if let Some(seat) = blast.owner.map(usize::from) {
            let level = combat.ships.get(seat).map_or(0, |ship| ship.level(Upgrade::WakeBombs));
            self.damage_area(at, radius, scaling.blow(scaling.tuning.wake_damage * i32::from(level)), seat, combat);
            return;
        }
        for seat in 0..combat.ships.len() {
            if scaling.field().is_near(combat.ships[seat].body.at, at, radius + Ship::RADIUS / 2) {
                self.hurt(seat, blast.damage, blast.cause, combat);
            }
        }
        if matches!(blast.cause, Cause::Condition(_) | Cause::Enemy(EnemyKind::Mine)) {
            self.damage_area(at, radius, scaling.blow(STRAY_DAMAGE), combat.stray_seat(), combat);
        }
    }
}
