//! How a bot flies a fight: what it shoots at, and which way is safest.

use super::ShipBot;
use crate::games::qwar::rules::{Body, BossAttack, Condition, Enemy, EnemyKind, Sector, Ship, Shot, ShotKind, Stage};
use crate::games::qwar::{Campaign, Input, Tuning};
use crate::sim::{Angle, Fixed, Sim, Skill, Vec2};

/// The steps ahead at which it asks what each move would run into.
const HORIZON: [i32; 6] = [3, 7, 12, 18, 25, 33];
/// It dashes when even the safest way is this risky.
const DASH_RISK: i32 = 420;

/// Something to shoot at, and its radius.
type Target = (Body, i32);

/// The limits of a bot's skill.
#[derive(Clone, Copy)]
struct Limits {
    /// The steps between its looks round.
    interval: u32,
    /// The steps from a look to the move that follows from it: none, or its interval.
    lag: i32,
    /// How many dangers it heeds, from the nearest.
    attention: usize,
    /// The degrees by which its aim may be off.
    wobble: i32,
}

impl Limits {
    /// Frontier is balanced by its bots, so there they are as slow as people, and cannot watch everything.
    fn of(skill: Skill, tuning: &Tuning) -> Self {
        let (interval, attention, wobble) = match (skill, tuning.frontier) {
            (Skill::Hard, false) => (7, usize::MAX, 5),
            (Skill::Normal, false) => (14, usize::MAX, 9),
            (Skill::Easy | Skill::Dummy, false) => (22, usize::MAX, 16),
            (Skill::Hard, true) => (15, 7, 5),
            (Skill::Normal, true) => (17, 6, 9),
            (Skill::Easy | Skill::Dummy, true) => (19, 5, 16),
        };
        Self { interval, lag: if tuning.frontier { interval as i32 } else { 0 }, attention, wobble }
    }
}

impl ShipBot {
    pub(super) fn fly(&mut self, campaign: &Campaign, ship: &Ship) -> Input {
        let (sector, tuning, field) = (campaign.sector(), campaign.tuning(), campaign.tuning().field());
        let (limits, target) = (Limits::of(self.skill, tuning), target(sector, ship, tuning));
        let mut dashes = false;
        if (campaign.ticks() + 3 * self.seat as u32).is_multiple_of(limits.interval) {
            if limits.lag > 0 {
                self.push = self.decision.0;
                dashes = self.decision.1;
            }
            let (push, risk) = self.safest_push(campaign, ship, target, limits);
            self.decision = (push, risk >= DASH_RISK && push != Vec2::ZERO);
            if limits.lag == 0 {
                self.push = push;
            }
            let wobble = limits.wobble * Angle::DEGREE;
            self.aim_error = Angle::units(self.rng.between(-wobble, wobble));
        }
        let shot_speed = Fixed::ratio(tuning.ship_shot_speed, 10);
        let aim = target.map(|(body, _)| field.lead(ship.body.at, body, shot_speed) + self.aim_error);
        let range = if tuning.frontier { ship.range(tuning) } else { 310 };
        let in_range = target.is_some_and(|(body, radius)| field.is_near(body.at, ship.body.at, range + radius));
        let input = Input::twin_stick(self.push, aim, in_range, false);
        if !tuning.frontier {
            return input;
        }
        let is_worth_it = || {
            let near = sector
                .enemies
                .iter()
                .filter(|enemy| enemy.has_arrived() && field.is_near(enemy.body.at, ship.body.at, 220));
            near.map(|enemy| enemy.radius()).sum::<i32>() >= 60
        };
        input.with_buttons(dashes, ship.is_charged(tuning) && is_worth_it())
    }

    /// Also gives the risk of that push.
    fn safest_push(&mut self, campaign: &Campaign, ship: &Ship, target: Option<Target>, limits: Limits) -> (Vec2, i32) {
        let (sector, tuning, field, at) =
            (campaign.sector(), campaign.tuning(), campaign.tuning().field(), ship.body.at);
        let shots = sector.enemy_shots.iter().map(|shot| (shot.body, Shot::RADIUS));
        let rocks = sector.rocks.iter().map(|rock| (rock.body, rock.radius()));
        let enemies = sector.enemies.iter().map(|enemy| (enemy.body, berth_of(enemy)));
        let blasts = sector.blasts.iter().filter(|blast| blast.owner.is_none());
        let blasts = blasts.map(|blast| (Body::still(blast.at), i32::from(blast.radius)));
        let well = sector.has(Condition::GravityWell).then(|| (Body::still(field.centre()), 3 * Sector::WELL_CORE));
        let dangers = rocks.chain(enemies).chain(shots).chain(blasts).chain(well);
        self.dangers.clear();
        self.dangers.extend(dangers.filter(|(body, radius)| field.is_near(body.at, at, 170 + radius)));
        // It reckons from where everything will be by the time that it moves, if nothing changes course.
        let ((power, drag), mut then) = (ship.handling(tuning), *ship);
        for _ in 0..limits.lag {
            then.body.push(self.push * power, drag);
            field.drift(&mut then.body);
        }
        for (danger, _) in &mut self.dangers {
            danger.at += danger.velocity * limits.lag;
        }
        if self.dangers.len() > limits.attention {
            let nearness = |&(body, radius): &(Body, i32)| field.distance(then.body.at, body.at) - radius;
            self.dangers.sort_by_key(nearness);
            self.dangers.truncate(limits.attention);
        }
        let destination = destination(campaign, ship, target);
        let weigh = |push: Vec2| {
            let (risk, end) = self.predict_risk(&then, push, sector, tuning);
            let distance = destination.map_or(0, |(goal, range)| (field.distance(end, goal) - range).abs());
            let partners = campaign.ships().iter().filter(|other| other.is_flying() && other.body != ship.body);
            let crowding: i32 = partners.map(|other| (60 - field.distance(end, other.body.at)).max(0)).sum();
            // Between walls, a ship that is near one has fewer ways out.
            let cornered = if field.wraps { 0 } else { 2 * field.distance(end, field.inside(end, 60)) };
            (push, risk, risk + distance + crowding + cornered + 4 * i32::from(push != self.push))
        };
        let pushes = (0..8).map(|way| Angle::degrees(45 * way).direction()).chain([Vec2::ZERO]);
        pushes.map(weigh).min_by_key(|&(.., cost)| cost).map_or((Vec2::ZERO, 0), |(push, risk, _)| (push, risk))
    }

    /// How close holding `push` would come to harm, and where the ship would be halfway.
    fn predict_risk(&self, ship: &Ship, push: Vec2, sector: &Sector, tuning: &Tuning) -> (i32, Vec2) {
        let ((power, drag), mut body, field) = (ship.handling(tuning), ship.body, tuning.field());
        let (mut risk, mut step, mut halfway) = (0, 0, body.at);
        for ahead in HORIZON {
            while step < ahead {
                body.push(push * power, drag);
                field.drift(&mut body);
                step += 1;
            }
            let margin = Ship::RADIUS + 12;
            for &(danger, radius) in &self.dangers {
                let place = danger.at + danger.velocity * ahead;
                if field.is_near(body.at, place, radius + margin) {
                    // In Frontier a marked circle is wide, and leaving it must pay from the first pixel.
                    let depth =
                        (radius + margin - field.distance(body.at, place)).min(if field.wraps { 24 } else { 60 });
                    risk += depth * (50 - ahead) / 2;
                }
            }
            if sector.enemies.iter().any(|enemy| enemy.burns(body.at, Ship::RADIUS + 10 + ahead)) {
                risk += 300;
            }
            if ahead <= 18 {
                halfway = body.at;
            }
        }
        let lines = sector.enemies.iter().filter(|enemy| is_in_line_of(enemy, halfway)).count();
        (risk + 200 * lines as i32, halfway)
    }
}

/// How far from an enemy's centre it is dangerous to be.
fn berth_of(enemy: &Enemy) -> i32 {
    if enemy.kind == EnemyKind::Mine { 3 * enemy.radius() } else { enemy.radius() }
}

/// Whether `at` is on the line along which an enemy is about to charge or snipe.
fn is_in_line_of(enemy: &Enemy, at: Vec2) -> bool {
    let Some(fighter) = enemy.fighter() else { return false };
    let half_width = match enemy.kind {
        EnemyKind::Sniper | EnemyKind::Rammer => enemy.radius(),
        EnemyKind::Dreadnought if enemy.boss_attack() == Some(BossAttack::Charge) => 2 * enemy.radius(),
        EnemyKind::Serpent if enemy.boss_attack() == Some(BossAttack::Charge) => enemy.radius(),
        _ => return false,
    };
    let (offset, along) = (at - enemy.body.at, fighter.heading.direction());
    let is_due = fighter.is_locked() || fighter.stage == Stage::Attack;
    is_due && offset.dot(along) > Fixed::ZERO && offset.dot(along.rightward()).abs() < Fixed::int(half_width + 22)
}

/// Where it would like to be, and how far from there.
fn destination(campaign: &Campaign, ship: &Ship, target: Option<Target>) -> Option<(Vec2, i32)> {
    let (sector, field, at) = (campaign.sector(), campaign.tuning().field(), ship.body.at);
    let wreck = campaign.ships().iter().find(|partner| partner.is_wreck());
    let wreck = wreck.filter(|_| !campaign.tuning().is_sortie()).map(|wreck| (wreck.body.at, 10));
    let pickups = sector.pickups.iter().map(|pickup| pickup.body.at);
    let pickup = pickups.min_by_key(|&pickup| field.delta(at, pickup).length());
    let pickup = pickup.filter(|&pickup| target.is_none() || field.is_near(at, pickup, 130)).map(|pickup| (pickup, 0));
    let hatch = sector.mission.hatch(field).map(|hatch| (hatch, 40));
    wreck.or(hatch).or(pickup).or(target.map(|(body, radius)| (body.at, radius + 130)))
}

/// The closest thing that can be shot. Some enemies count as closer than they are, and some as further.
fn target(sector: &Sector, ship: &Ship, tuning: &Tuning) -> Option<Target> {
    let (field, sight) = (tuning.field(), sector.sight(tuning));
    let rocks = sector.rocks.iter().map(|rock| (rock.body, rock.radius(), if tuning.frontier { -80 } else { 0 }));
    let enemies = sector.enemies.iter().map(|enemy| {
        let is_unseen = !enemy.has_arrived() || !field.is_near(ship.body.at, enemy.body.at, sight);
        let reluctance = if tuning.frontier { sector.reluctance(enemy, ship) + 300 * i32::from(is_unseen) } else { 0 };
        (enemy.body, enemy.radius(), enemy.spec().bot_priority - reluctance)
    });
    let seekers = sector.enemy_shots.iter().filter(|shot| shot.kind == ShotKind::Seeker);
    let all = rocks.chain(enemies).chain(seekers.map(|shot| (shot.body, Shot::RADIUS, 0)));
    let distance =
        |&(body, radius, priority): &(Body, i32, i32)| field.distance(ship.body.at, body.at) - radius - priority;
    all.min_by_key(distance).map(|(body, radius, _)| (body, radius))
}
