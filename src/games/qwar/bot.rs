//! The computer pilot. It flies by twin-stick, and as a wingman leaves the route to its partner.

use super::rules::{Body, Phase, Sector, Ship, Shot, ShotKind, Upgrade, wrapped_delta};
use super::{Campaign, GridPos, Input, Tuning};
use crate::sim::{Angle, Bot, Fixed, Rng, Seat, Setup, Sim, Skill, Vec2};

/// The steps ahead at which it asks what each move would run into.
const HORIZON: [i32; 6] = [3, 7, 12, 18, 25, 33];
/// It reads each screen for about a second, so that whoever watches can follow.
const READING_STEPS: u32 = 50;
/// It seeks out fights until it has won this many, and then makes for the goal.
const WANTED_WINS: u32 = 11;

/// A computer player of Q War.
pub struct ShipBot {
    seat: Seat,
    skill: Skill,
    /// Seats whose say on the map comes before its own.
    leaders: Vec<Seat>,
    rng: Rng,
    push: Vec2,
    aim_error: Angle,
    /// Each with its radius.
    dangers: Vec<(Body, i32)>,
}

impl Bot<Campaign> for ShipBot {
    fn new(setup: &Setup<Campaign>, seat: Seat, skill: Skill) -> Self {
        let leaders = (0..setup.players.len())
            .filter(|&other| other != seat && (other < seat || setup.players[other].bot.is_none()));
        let rng = Rng::stream(setup.seed, 1 << 32 | seat as u64);
        Self {
            seat,
            skill,
            leaders: leaders.collect(),
            rng,
            push: Vec2::ZERO,
            aim_error: Angle::default(),
            dangers: Vec::with_capacity(400),
        }
    }

    fn input(&mut self, campaign: &Campaign) -> Input {
        let ship = &campaign.ships()[self.seat];
        match campaign.phase() {
            Phase::Fight | Phase::Closing { .. } if self.skill == Skill::Dummy => Input::turn_and_thrust(0, 1, false),
            Phase::Fight | Phase::Closing { .. } => self.fly(campaign, ship),
            Phase::Map if self.leaders.iter().all(|&seat| campaign.is_out(seat)) => {
                let (GridPos(column, row), goal) = (campaign.place(), next_sector(campaign));
                let way = Vec2::int(i32::from(goal.0) - i32::from(column), i32::from(goal.1) - i32::from(row));
                tap(campaign, if goal == campaign.cursor() { Vec2::ZERO } else { way })
            }
            Phase::Upgrades => {
                tap(campaign, Vec2::int((best_offer(ship, campaign) - i32::from(ship.cursor)).signum(), 0))
            }
            Phase::Map | Phase::Over { .. } => Input::default(),
        }
    }
}

/// Taps `way` on a screen, or fire if that is no way.
fn tap(campaign: &Campaign, way: Vec2) -> Input {
    let pressing = campaign.phase_age() >= READING_STEPS && campaign.phase_age() % 24 < 3;
    if pressing {
        Input::twin_stick(way, None, way == Vec2::ZERO && campaign.phase_age().is_multiple_of(24), false)
    } else {
        Input::default()
    }
}

fn next_sector(campaign: &Campaign) -> GridPos {
    let (map, here) = (campaign.map(), campaign.place());
    let weakest = campaign.ships().iter().filter(|ship| !ship.away).map(|ship| ship.shields).min().unwrap_or(0);
    let wants_fights = campaign.sectors_won() + here.steps_to(map.goal()) / 2 < WANTED_WINS && weakest >= 45;
    let appeal = |&place: &GridPos| {
        let (cell, fresh) = (map.cell(place).unwrap_or_default(), !campaign.has_visited(place));
        let danger =
            i32::from(fresh) * (i32::from(cell.asteroids) + 3 * i32::from(cell.station) + i32::from(cell.ships));
        let closer = i32::from(place.steps_to(map.goal()) < here.steps_to(map.goal()));
        // It goes back only into sectors not yet flown, so it cannot wander for ever.
        match wants_fights {
            true if place == map.goal() => 1,
            true if danger > 0 => 20 - closer,
            true => 2 * closer + i32::from(fresh) * closer,
            false => 20 * closer - danger,
        }
    };
    [(1, 0), (0, 1), (-1, 0), (0, -1)]
        .into_iter()
        .filter_map(|way| map.beside(here, way))
        .max_by_key(appeal)
        .unwrap_or(here)
}

fn best_offer(ship: &Ship, campaign: &Campaign) -> i32 {
    let missing = ship.max_shields(campaign.tuning()).saturating_sub(ship.shields);
    let worth = |&index: &usize| match ship.offer[index] {
        Upgrade::Repair => missing.min(campaign.tuning().repair_shields + 5),
        Upgrade::RapidFire | Upgrade::HeavyShots | Upgrade::Spread => 38,
        Upgrade::Seekers | Upgrade::Capacitors => 34,
        Upgrade::Engines => 25,
        Upgrade::Salvage => 15,
    };
    (0..ship.offer.len()).max_by_key(worth).unwrap_or(0) as i32
}

impl ShipBot {
    fn fly(&mut self, campaign: &Campaign, ship: &Ship) -> Input {
        // How many steps pass between its looks round, and how many degrees its aim may be off.
        let (reaction, wobble) = match self.skill {
            Skill::Hard => (7, 5),
            Skill::Normal => (14, 9),
            Skill::Easy | Skill::Dummy => (22, 16),
        };
        let target = target(campaign.sector(), ship);
        if (campaign.ticks() + 3 * self.seat as u32).is_multiple_of(reaction) {
            self.push = self.safest_push(campaign, ship, target);
            self.aim_error = Angle::units(self.rng.between(-wobble * Angle::DEGREE, wobble * Angle::DEGREE));
        }
        let shot_speed = Fixed::ratio(campaign.tuning().ship_shot_speed, 10);
        let aim = target.map(|(body, _)| body.lead(ship.body.at, shot_speed) + self.aim_error);
        let in_range = target.is_some_and(|(body, radius)| body.is_within(310 + radius, ship.body.at));
        Input::twin_stick(self.push, aim, in_range, false)
    }

    fn safest_push(&mut self, campaign: &Campaign, ship: &Ship, target: Option<(Body, i32)>) -> Vec2 {
        let (sector, at) = (campaign.sector(), ship.body.at);
        let shots = sector.enemy_shots.iter().map(|shot| (shot.body, Shot::RADIUS));
        self.dangers.clear();
        self.dangers.extend(solids(sector).chain(shots).filter(|(body, radius)| body.is_within(170 + radius, at)));
        // Where it would like to be, and how far from there.
        let wreck = campaign.ships().iter().find(|partner| partner.is_wreck()).map(|wreck| (wreck.body.at, 10));
        let pickups =
            sector.pickups.iter().map(|pickup| pickup.body.at).min_by_key(|&pickup| wrapped_delta(at, pickup).length());
        let pickup =
            pickups.filter(|&pickup| target.is_none() || ship.body.is_within(130, pickup)).map(|pickup| (pickup, 0));
        let destination = wreck.or(pickup).or(target.map(|(body, radius)| (body.at, radius + 130)));
        let cost = |&push: &Vec2| {
            let (risk, end) = self.predict_risk(ship, push, sector, campaign.tuning());
            let distance =
                destination.map_or(0, |(goal, range)| (wrapped_delta(end, goal).length().floor() - range).abs());
            let partners = campaign.ships().iter().filter(|other| other.is_flying() && other.body != ship.body);
            let crowding: i32 =
                partners.map(|other| (60 - wrapped_delta(end, other.body.at).length().floor()).max(0)).sum();
            risk + distance + crowding + 4 * i32::from(push != self.push)
        };
        let pushes = (0..8).map(|way| Angle::degrees(45 * way).direction()).chain([Vec2::ZERO]);
        pushes.min_by_key(cost).unwrap_or_default()
    }

    /// How close holding `push` would come to harm, and where the ship would be halfway.
    fn predict_risk(&self, ship: &Ship, push: Vec2, sector: &Sector, tuning: &Tuning) -> (i32, Vec2) {
        let ((power, drag), mut body) = (ship.handling(tuning), ship.body);
        let (mut risk, mut step, mut halfway) = (0, 0, body.at);
        for ahead in HORIZON {
            while step < ahead {
                body.push(push * power, drag);
                body.drift();
                step += 1;
            }
            let margin = Ship::RADIUS + 12;
            for &(danger, radius) in &self.dangers {
                let gap = wrapped_delta(body.at, danger.at + danger.velocity * ahead);
                if gap.is_within(Fixed::int(radius + margin)) {
                    risk += (radius + margin - gap.length().floor()).min(24) * (50 - ahead) / 2;
                }
            }
            if sector.enemies.iter().any(|enemy| enemy.burns(body.at, Ship::RADIUS + 10 + ahead)) {
                risk += 300;
            }
            if ahead <= 18 {
                halfway = body.at;
            }
        }
        (risk, halfway)
    }
}

fn solids(sector: &Sector) -> impl Iterator<Item = (Body, i32)> {
    let rocks = sector.rocks.iter().map(|rock| (rock.body, rock.radius()));
    rocks.chain(sector.enemies.iter().map(|enemy| (enemy.body, enemy.radius())))
}

/// The closest thing that can be shot, with its radius. Some enemies count as closer than they are.
fn target(sector: &Sector, ship: &Ship) -> Option<(Body, i32)> {
    let rocks = sector.rocks.iter().map(|rock| (rock.body, rock.radius(), 0));
    let enemies = sector.enemies.iter().map(|enemy| (enemy.body, enemy.radius(), enemy.spec().bot_priority));
    let seekers = sector.enemy_shots.iter().filter(|shot| shot.kind == ShotKind::Seeker);
    let all = rocks.chain(enemies).chain(seekers.map(|shot| (shot.body, Shot::RADIUS, 0)));
    let distance = |&(body, radius, priority): &(Body, i32, i32)| {
        wrapped_delta(ship.body.at, body.at).length().floor() - radius - priority
    };
    all.min_by_key(distance).map(|(body, radius, _)| (body, radius))
}
