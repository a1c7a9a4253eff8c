//! What hits what, and what that costs and earns.

use super::sector::{MAX_ROCKS, Threat, add, nearest};
use super::{Body, Event, Raider, Sector, Ship, Shot, ShotKind, across};
use crate::sim::{Angle, Fixed, Seat, Vec2};

const GRACE_STEPS: u8 = 40;
const REVIVED_SHIELDS: u16 = 30;
const CELL_SHIELDS: u16 = 6;
const GEM_POINTS: u32 = 100;
/// Pickups come to a ship from this far, and touch it from the second.
const PICKUP_PULL: i32 = 64;
const PICKUP_REACH: i32 = 16;

/// The ships, and the record of what befalls them.
struct Tally<'a> {
    ships: &'a mut [Ship],
    threat: &'a Threat,
    events: &'a mut Vec<Event>,
}

impl Tally<'_> {
    fn score(&mut self, seat: Seat, at: Vec2, usual: u32) {
        if let Some(ship) = self.ships.get_mut(seat) {
            let points = self.threat.points(usual).saturating_mul(ship.multiplier());
            ship.score = ship.score.saturating_add(points);
            self.events.push(Event::Scored { at, seat, points });
        }
    }
}

impl Sector {
    pub(super) fn fight(&mut self, ships: &mut [Ship], threat: &Threat, events: &mut Vec<Event>) {
        let tally = &mut Tally { ships, threat, events };
        for index in 0..self.shots.len() {
            let shot = self.shots[index];
            let seat = shot.owner.map_or(0, usize::from);
            if shot.life > 0 && self.strike(&shot, seat, tally) {
                self.shots[index].life = 0;
                tally.ships.get_mut(seat).into_iter().for_each(|ship| ship.streak = ship.streak.saturating_add(1));
            }
        }
        for seat in 0..tally.ships.len() {
            self.endanger(seat, tally);
            revive(seat, tally);
        }
        self.gather(tally);
        self.shots.retain(|shot| shot.life > 0);
        self.enemy_shots.retain(|shot| shot.life > 0);
    }

    /// True if the shot is spent.
    fn strike(&mut self, shot: &Shot, seat: Seat, tally: &mut Tally<'_>) -> bool {
        let (at, damage) = (shot.body.at, i32::from(shot.damage));
        let touches = |body: &Body, radius: i32| body.is_within(radius + Shot::RADIUS, at);
        if let Some(index) = self.rocks.iter().position(|rock| touches(&rock.body, rock.radius()) && rock.arriving == 0)
        {
            let rock = &mut self.rocks[index];
            (rock.hull, rock.unhurt) = (rock.hull.saturating_sub(shot.damage.into()), 0);
            if rock.hull <= 0 {
                tally.score(seat, rock.body.at, rock.points());
                self.break_rock(index, tally);
                return true;
            }
        } else if let Some(index) =
            self.raiders.iter().position(|raider| touches(&raider.body, Raider::RADIUS) && raider.arriving == 0)
        {
            let raider = &mut self.raiders[index];
            (raider.hull, raider.unhurt) = (raider.hull.saturating_sub(damage), 0);
            if raider.hull <= 0 {
                let at = self.raiders.remove(index).body.at;
                self.blow_up(at, Raider::RADIUS + 10, 1, tally);
                tally.score(seat, at, 400);
                return true;
            }
        } else if self.station.is_some_and(|station| touches(&station.body, station.radius())) {
            self.strike_station(damage, seat, tally);
        } else if let Some(seeker) = self
            .enemy_shots
            .iter_mut()
            .find(|shot| shot.kind == ShotKind::Seeker && shot.life > 0 && touches(&shot.body, 7))
        {
            seeker.life = 0;
            tally.events.push(Event::Exploded { at, radius: 8 });
            return true;
        } else {
            return false;
        }
        tally.events.push(Event::Struck { at, heading: Angle::of(-shot.body.velocity) });
        true
    }

    fn strike_station(&mut self, damage: i32, seat: Seat, tally: &mut Tally<'_>) {
        let Some(station) = self.station.as_mut().filter(|station| station.shielded == 0) else { return };
        (station.hull, station.unhurt) = (station.hull.saturating_sub(damage), 0);
        let (enraged, station) = (station.weaken(), *station);
        if enraged {
            tally.events.push(Event::Enraged { at: station.body.at });
            tally.score(seat, station.body.at, 200);
            self.drop_pickup(station.body.at + Vec2::int(station.radius() + 24, 0), true);
            if station.citadel && self.raiders.len() < self.cell.ships.into() {
                self.call_raider(station.phase % 2 == 0, 300, tally.ships, tally.threat);
            }
        } else if station.hull <= 0 {
            self.station = None;
            self.blow_up(station.body.at, station.radius() + 16, 4, tally);
            tally.score(seat, station.body.at, if station.citadel { 3000 } else { 1200 });
        } else {
            return;
        }
        // The blast sweeps its shots away, which gives a breath between phases.
        self.enemy_shots.iter_mut().filter(|shot| shot.kind != ShotKind::Bolt).for_each(|shot| shot.life = 0);
    }

    fn blow_up(&mut self, at: Vec2, radius: i32, gems: u32, tally: &mut Tally<'_>) {
        tally.events.push(Event::Exploded { at, radius });
        (0..=gems).for_each(|pickup| self.drop_pickup(at, pickup == 0));
    }

    fn break_rock(&mut self, index: usize, tally: &mut Tally<'_>) {
        let rock = self.rocks.swap_remove(index);
        tally.events.push(Event::RockBroke { at: rock.body.at, radius: rock.radius() });
        rock.pieces(&mut self.random).for_each(|piece| add(&mut self.rocks, MAX_ROCKS, piece));
        if rock.size == 0 && self.random.chance(1, 14) {
            let shields = self.random.chance(1, 4);
            self.drop_pickup(rock.body.at, shields);
        }
    }

    fn endanger(&mut self, seat: Seat, tally: &mut Tally<'_>) {
        let ship = &mut tally.ships[seat];
        if !ship.is_flying() {
            return;
        }
        let (at, mut damage) = (ship.body.at, 0);
        let solids =
            self.raiders.iter().filter(|raider| raider.arriving == 0).map(|raider| (raider.body, Raider::RADIUS));
        for (body, radius) in solids.chain(self.station.map(|station| (station.body, station.radius()))) {
            if body.is_within(radius + Ship::RADIUS, at) {
                ship.body.velocity = Angle::of(across(body.at, at)).direction() * 4;
                damage = 12;
            }
        }
        if ship.grace > 0 {
            return;
        }
        if self.station.is_some_and(|station| station.burns(at, Ship::RADIUS)) {
            damage = 16;
        }
        // Forgiving by a little, so that a near miss looks like one.
        for shot in self
            .enemy_shots
            .iter_mut()
            .filter(|shot| shot.life > 0 && shot.body.is_within(Ship::RADIUS + Shot::RADIUS - 1, at))
        {
            (shot.life, damage) = (0, damage.max(shot.damage.into()));
        }
        if let Some(index) = self
            .rocks
            .iter()
            .position(|rock| rock.body.is_within(rock.radius() + Ship::RADIUS - 2, at) && rock.arriving == 0)
        {
            let rock = self.rocks[index];
            ship.body.push(Angle::of(across(rock.body.at, at)).direction() * 3, 500);
            damage = damage.max(6 + 5 * u32::from(rock.size));
            self.break_rock(index, tally);
        }
        if damage > 0 {
            let ship = &mut tally.ships[seat];
            let lost = (damage * u32::from(tally.threat.tuning.damage_taken)).div_ceil(100) as u16;
            (ship.shields, ship.grace, ship.streak, self.scratched) =
                (ship.shields.saturating_sub(lost), GRACE_STEPS, 0, true);
            tally.events.push(Event::Hurt { seat });
            tally.events.extend(ship.is_wreck().then_some(Event::Exploded { at, radius: 26 }));
        }
    }

    fn gather(&mut self, tally: &mut Tally<'_>) {
        // Once the sector is won, everything left is drawn in.
        let pull = if self.is_clear() { 1000 } else { PICKUP_PULL };
        self.pickups.retain_mut(|pickup| {
            if let Some(ship) =
                nearest(tally.ships, pickup.body.at).filter(|ship| ship.body.is_within(pull, pickup.body.at))
            {
                let way = across(pickup.body.at, ship.body.at);
                pickup.body.push(way * (Fixed::ratio(3, 5) / way.length().max(Fixed::ONE)), 100);
            }
            pickup.body.drift();
            pickup.life = pickup.life.saturating_sub(1);
            let Some(seat) = tally
                .ships
                .iter()
                .position(|ship| ship.is_flying() && ship.body.is_within(PICKUP_REACH, pickup.body.at))
            else {
                return pickup.life > 0;
            };
            tally.events.push(Event::Collected { seat, shields: pickup.shields });
            match pickup.shields {
                true => tally.ships[seat].recharge(CELL_SHIELDS),
                false => tally.score(seat, pickup.body.at, GEM_POINTS),
            }
            false
        });
    }
}

fn revive(seat: Seat, tally: &mut Tally<'_>) {
    let at = tally.ships[seat].body.at;
    let helped =
        tally.ships.iter().any(|partner| partner.is_flying() && partner.body.is_within(Ship::REVIVAL_REACH, at));
    let ship = &mut tally.ships[seat];
    ship.reviving =
        if ship.is_wreck() && helped { ship.reviving.saturating_add(1) } else { ship.reviving.saturating_sub(1) };
    if ship.reviving >= Ship::REVIVAL_STEPS {
        (ship.shields, ship.grace, ship.reviving) = (REVIVED_SHIELDS, 3 * GRACE_STEPS, 0);
        tally.events.push(Event::Revived { seat });
    }
}
