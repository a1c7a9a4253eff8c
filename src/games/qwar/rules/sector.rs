//! One sector's fight: what is in it, and how all of that moves in a step.

use serde::{Deserialize, Serialize};

use super::{Body, FIELD, Input, Raider, Rock, Ship, Shot, Station, Tuning, Upgrade, across};
use crate::games::qwar::Cell;
use crate::sim::{Angle, Fixed, Rng, Seat, Tick, Turn, Vec2};

pub(super) const MAX_ROCKS: usize = 64;
pub(super) const MAX_SHOTS: usize = 256;
pub(super) const MAX_PICKUPS: usize = 24;
pub(super) const MAX_RAIDERS: usize = 4;
/// After this many sectors, enemies grow no stronger.
const HIGHEST_ALERT: u32 = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Fired {
        seat: Seat,
    },
    EnemyFired {
        at: Vec2,
        station: bool,
    },
    /// A shot landed and destroyed nothing.
    Struck {
        at: Vec2,
        heading: Angle,
    },
    RockBroke {
        at: Vec2,
        radius: i32,
    },
    Exploded {
        at: Vec2,
        radius: i32,
    },
    Scored {
        at: Vec2,
        seat: Seat,
        points: u32,
    },
    Hurt {
        seat: Seat,
    },
    Revived {
        seat: Seat,
    },
    Collected {
        seat: Seat,
        shields: bool,
    },
    /// The station has begun its next phase.
    Enraged {
        at: Vec2,
    },
    Entered,
    Cleared,
    Pointed,
    Took(Upgrade),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pickup {
    pub body: Body,
    /// A shield cell, or else a gem.
    pub shields: bool,
    /// Steps left.
    pub life: u16,
}

/// How hard this sector is, from the tuning, the sectors won and the number of ships.
#[derive(Clone, Copy)]
pub(super) struct Threat {
    pub tuning: Tuning,
    /// 100 in the first sector.
    pub alert: i32,
    pub ships: i32,
}

impl Threat {
    pub fn new(tuning: Tuning, won: u32, ships: usize) -> Self {
        Self { tuning, alert: 100 + (won.min(HIGHEST_ALERT) * u32::from(tuning.alert)) as i32, ships: ships as i32 }
    }

    fn pace(&self) -> i32 {
        (i32::from(self.tuning.enemy_pace) * (100 + (self.alert - 100) / 3) / 100).max(10)
    }

    /// A wait of so many steps at the usual pace.
    pub fn paced(&self, steps: u16) -> u16 {
        (i32::from(steps) * 100 / self.pace()) as u16
    }

    pub fn shot_speed(&self, usual: Fixed) -> Fixed {
        usual * Fixed::ratio(self.tuning.shot_speed.into(), 100)
    }

    pub fn hull(&self, usual: i32) -> i32 {
        (usual * i32::from(self.tuning.enemy_hulls) / 100 * self.alert / 100 * (2 + 3 * self.ships) / 5).max(1)
    }

    pub fn points(&self, usual: u32) -> u32 {
        usual * u32::from(self.tuning.points) / 100 * self.alert as u32 / 100
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sector {
    pub cell: Cell,
    /// The last of the campaign.
    pub climax: bool,
    pub age: Tick,
    /// Steps for which the belt must still be survived.
    pub belt_left: u32,
    pub rocks: Vec<Rock>,
    pub raiders: Vec<Raider>,
    pub station: Option<Station>,
    /// The players' and the enemies' are kept apart, since neither hurts its own side.
    pub shots: Vec<Shot>,
    pub enemy_shots: Vec<Shot>,
    pub pickups: Vec<Pickup>,
    /// Whether any ship has been hurt here.
    pub scratched: bool,
    pub(super) random: Rng,
}

/// Adds `item` unless there are `max` already.
pub(super) fn add<T>(items: &mut Vec<T>, max: usize, item: T) {
    if items.len() < max {
        items.push(item);
    }
}

/// The flying ship nearest to `from`.
pub(super) fn nearest(ships: &[Ship], from: Vec2) -> Option<&Ship> {
    ships.iter().filter(|ship| ship.is_flying()).min_by_key(|ship| rough_distance(from, ship.body.at))
}

pub(super) fn rough_distance(from: Vec2, to: Vec2) -> Fixed {
    let way = across(from, to);
    way.x.abs() + way.y.abs()
}

impl Sector {
    /// Steps at the start in which ships warp in and nothing can hurt them.
    pub const ARRIVAL_STEPS: Tick = 50;

    pub(super) fn vacant() -> Self {
        Self {
            cell: Cell::default(),
            climax: false,
            age: 0,
            belt_left: 0,
            rocks: Vec::with_capacity(MAX_ROCKS),
            raiders: Vec::with_capacity(MAX_RAIDERS),
            station: None,
            shots: Vec::with_capacity(MAX_SHOTS),
            enemy_shots: Vec::with_capacity(MAX_SHOTS),
            pickups: Vec::with_capacity(MAX_PICKUPS),
            scratched: false,
            random: Rng::new(0),
        }
    }

    /// As `clone_from`, which when derived would allocate.
    pub(super) fn copy_from(&mut self, other: &Self) {
        let Self {
            cell,
            climax,
            age,
            belt_left,
            rocks,
            raiders,
            station,
            shots,
            enemy_shots,
            pickups,
            scratched,
            random,
        } = other;
        (self.cell, self.climax, self.age, self.belt_left) = (*cell, *climax, *age, *belt_left);
        (self.station, self.scratched, self.random) = (*station, *scratched, *random);
        self.rocks.clone_from(rocks);
        self.raiders.clone_from(raiders);
        self.shots.clone_from(shots);
        self.enemy_shots.clone_from(enemy_shots);
        self.pickups.clone_from(pickups);
    }

    pub(super) fn is_within_limits(&self) -> bool {
        let shots = self.shots.len().max(self.enemy_shots.len());
        self.rocks.len() <= MAX_ROCKS
            && self.raiders.len() <= MAX_RAIDERS
            && shots <= MAX_SHOTS
            && self.pickups.len() <= MAX_PICKUPS
            && self.cell.ships <= 2
    }

    pub(super) fn fill(&mut self, cell: Cell, climax: bool, random: Rng, ships: &mut [Ship], threat: &Threat) {
        (self.cell, self.climax, self.random, self.age, self.scratched) = (cell, climax, random, 0, false);
        self.rocks.clear();
        self.raiders.clear();
        self.shots.clear();
        self.enemy_shots.clear();
        self.pickups.clear();
        self.belt_left =
            u32::from(cell.asteroids) * u32::from(threat.tuning.belt_seconds) * if climax { 90 } else { 60 };
        self.station = cell.station.then(|| Station::new(threat.hull(if climax { 5200 } else { 2400 }), climax));
        let count = ships.len() as i32;
        for (seat, ship) in (0..).zip(ships.iter_mut()) {
            ship.body = Body { at: Vec2::int(70, 224 + 70 * seat - 35 * (count - 1)), velocity: Vec2::int(4, 0) };
            (ship.heading, ship.grace, ship.reviving) = (Angle::default(), Self::ARRIVAL_STEPS as u8, 0);
        }
        for raider in 0..cell.ships {
            let flanks = if cell.ships == 1 { self.random.chance(1, 2) } else { raider == 1 };
            self.call_raider(flanks, if cell.station && !climax { 420 } else { 620 }, ships, threat);
        }
        // A quiet sector has salvage adrift.
        for pickup in (0..6).filter(|_| cell.is_empty()) {
            let at = Vec2::int(190 + 70 * pickup, self.random.between(110, 340));
            self.drop_pickup(at, pickup % 3 == 1);
        }
    }

    pub fn is_clear(&self) -> bool {
        let beaten = self.belt_left == 0 && self.raiders.is_empty() && self.station.is_none();
        beaten && (!self.cell.is_empty() || self.pickups.is_empty())
    }

    pub(super) fn step(&mut self, ships: &mut [Ship], turn: &Turn<Input>, threat: &Threat, events: &mut Vec<Event>) {
        self.age = self.age.saturating_add(1);
        for (seat, ship) in ships.iter_mut().enumerate() {
            ship.fly(turn.input(seat));
            if ship.fire(seat, turn.input(seat).fire, |shot| add(&mut self.shots, MAX_SHOTS, shot)) {
                events.push(Event::Fired { seat });
            }
        }
        self.run_belt(ships, threat, events);
        self.run_enemies(ships, threat, events);
        let Self { raiders, station, rocks, .. } = self;
        let quarry = |from: Vec2| {
            let fighters = raiders.iter().map(|raider| raider.body.at).chain(station.map(|station| station.body.at));
            let closest = |at: &Vec2| rough_distance(from, *at);
            fighters.min_by_key(closest).or_else(|| rocks.iter().map(|rock| rock.body.at).min_by_key(closest))
        };
        self.shots.iter_mut().for_each(|shot| shot.fly(quarry));
        self.enemy_shots.iter_mut().for_each(|shot| shot.fly(|from| Some(nearest(ships, from)?.body.at)));
        self.fight(ships, threat, events);
    }

    fn run_belt(&mut self, ships: &[Ship], threat: &Threat, events: &mut Vec<Event>) {
        for rock in &mut self.rocks {
            (rock.arriving, rock.unhurt) = (rock.arriving.saturating_sub(1), rock.unhurt.saturating_add(1));
            rock.body.drift();
        }
        self.belt_left = self.belt_left.saturating_sub(1);
        if self.belt_left == 0 {
            // Out of the belt: what is left of it crumbles, a rock at a time.
            events.extend(self.rocks.pop().map(|rock| Event::RockBroke { at: rock.body.at, radius: rock.radius() }));
            return;
        }
        // It thickens as it goes on, and is thinner where there are enemies too.
        let crowded = self.cell.station || self.cell.ships > 0;
        let usual = 16 + (self.age / 150).min(16) as i32 + 6 * (threat.ships - 1);
        let wanted = (usual * threat.pace() / if crowded { 220 } else { 100 }) as u32;
        if self.age.is_multiple_of(12) && self.rocks.iter().map(Rock::bulk).sum::<u32>() < wanted {
            let at = self.clear_spot(ships, 150);
            let speed = threat.shot_speed(Fixed::ratio(self.random.between(65, 175), 100));
            let body = Body::launched(at, Angle::degrees(self.random.between(0, 359)), speed);
            let rock = Rock { arriving: Rock::ARRIVAL_STEPS, ..Rock::new(body, Rock::LARGEST, &mut self.random) };
            add(&mut self.rocks, MAX_ROCKS, rock);
        }
    }

    fn run_enemies(&mut self, ships: &[Ship], threat: &Threat, events: &mut Vec<Event>) {
        let mut launch = |shot: Shot| add(&mut self.enemy_shots, MAX_SHOTS, shot);
        for index in 0..self.raiders.len() {
            let at = self.raiders[index].body.at;
            let others = self.raiders.iter().map(|other| (other.body.at, 60));
            let obstacles = others.chain(self.station.map(|station| (station.body.at, station.radius() + 50)));
            let near = obstacles
                .map(|(other, reach)| (across(other, at), reach))
                .filter(|&(way, reach)| way.is_within(Fixed::int(reach)));
            let shun =
                near.fold(Vec2::ZERO, |sum, (way, _)| sum + way * (Fixed::ratio(1, 5) / way.length().max(Fixed::ONE)));
            let raider = &mut self.raiders[index];
            (raider.arriving, raider.unhurt) = (raider.arriving.saturating_sub(1), raider.unhurt.saturating_add(1));
            if let Some(quarry) = nearest(ships, at).filter(|_| raider.arriving == 0) {
                raider.fly(quarry, shun, &self.shots, &mut self.random);
                events.extend(
                    raider.fire(quarry, threat, &mut launch).then_some(Event::EnemyFired { at, station: false }),
                );
            }
        }
        if let Some(station) = &mut self.station
            && let Some(quarry) = nearest(ships, station.body.at)
        {
            station.unhurt = station.unhurt.saturating_add(1);
            events.extend(
                station.act(quarry, threat, launch).then_some(Event::EnemyFired { at: station.body.at, station: true }),
            );
        }
    }

    pub(super) fn call_raider(&mut self, flanks: bool, hull: i32, ships: &[Ship], threat: &Threat) {
        let raider = Raider::new(self.clear_spot(ships, 220), flanks, threat.hull(hull), &mut self.random);
        add(&mut self.raiders, MAX_RAIDERS, raider);
    }

    pub(super) fn drop_pickup(&mut self, at: Vec2, shields: bool) {
        let body = Body::launched(at, Angle::degrees(self.random.between(0, 359)), Fixed::ratio(3, 10));
        add(&mut self.pickups, MAX_PICKUPS, Pickup { body, shields, life: 540 });
    }

    /// Somewhere on the field, at least `room` from every ship if chance allows.
    fn clear_spot(&mut self, ships: &[Ship], room: i32) -> Vec2 {
        let (width, height, mut at) = (FIELD.x.floor(), FIELD.y.floor(), Vec2::ZERO);
        for _ in 0..24 {
            at = Vec2::int(self.random.between(20, width - 20), self.random.between(20, height - 20));
            let by_station = self.station.is_some_and(|station| station.body.is_within(station.radius() + 40, at));
            if !by_station && ships.iter().all(|ship| !ship.body.is_within(room, at)) {
                break;
            }
        }
        at
    }
}
