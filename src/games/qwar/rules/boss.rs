//! Frontier's three bosses: how each moves, the attacks of its phases, and its parts.

use super::body::with_length;
use super::enemy::EnemyContext;
use super::fighter::{brake, cruise, drop_brood, drop_mine, fire, fire_fan, shell, to_target, top_speed};
use super::scaling::Scaling;
use super::{Behaviour, Body, Enemy, EnemyKind, Fighter, Sector, Ship, ShotKind, Stage};
use crate::sim::{Angle, Fixed, Vec2};
use BossAttack::{Brood, Charge, Fan, Mines, Rings, Seekers, Shells, Spiral, Walls};

/// How far from a side the dreadnought lies.
const BERTH: i32 = 90;
/// Where its turrets are, ahead and to the right of its middle.
const TURRETS: [(i32, i32); 4] = [(24, 44), (24, -44), (-14, 72), (-14, -72)];
const POD_ORBIT: i32 = 72;
const SEGMENT_SPACING: i32 = 26;

/// One of a boss's attacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BossAttack {
    /// Walls of shots across the whole field, each with a gap.
    Walls,
    Fan,
    /// It flies along a line that it has shown.
    Charge,
    Shells,
    Spiral,
    /// Rings, each with a gap.
    Rings,
    Seekers,
    /// It calls splitters.
    Brood,
    Mines,
}

impl Enemy {
    /// The attack that a boss is making or about to make. Any other enemy has none.
    pub fn boss_attack(&self) -> Option<BossAttack> {
        attack_of(self, self.fighter()?)
    }
}

fn attack_of(boss: &Enemy, fighter: &Fighter) -> Option<BossAttack> {
    let phases: [&[BossAttack]; 3] = match boss.kind {
        EnemyKind::Dreadnought => {
            [&[Walls, Fan], &[Charge, Shells, Walls, Fan], &[Charge, Spiral, Walls, Charge, Shells]]
        }
        EnemyKind::Hive => [&[Rings, Seekers], &[Spiral, Brood, Rings, Seekers], &[Spiral, Rings, Brood, Fan]],
        EnemyKind::Serpent => [&[Charge, Fan], &[Charge, Mines, Charge, Fan], &[Charge, Rings, Charge, Mines]],
        _ => return None,
    };
    let attacks = phases[usize::from(boss.phase) % phases.len()];
    Some(attacks[usize::from(fighter.attacks) % attacks.len()])
}

fn is_charging(boss: &Enemy, fighter: &Fighter, stage: Stage) -> bool {
    fighter.stage == stage && attack_of(boss, fighter) == Some(Charge)
}

/// Makes one step of whichever attack is under way.
fn attack(fighter: &mut Fighter, boss: &Enemy, cx: &mut EnemyContext<'_>) {
    let (at, phase, age) = (boss.body.at, i32::from(boss.phase.min(2)), i32::from(fighter.age));
    let bearing = |cx: &EnemyContext<'_>| Angle::of(to_target(boss, cx));
    match attack_of(boss, fighter) {
        Some(Walls) if fighter.attacks_every(64) => {
            let places = cx.field().height() / 20;
            let gap = (cx.target.body.at.y.floor() / 20 + cx.rng.between(-6, 2)).clamp(0, places - 4);
            let heading = Angle::degrees(if at.x < cx.field().centre().x { 0 } else { 180 });
            for place in (0..=places).filter(|place| !(gap..gap + 4).contains(place)) {
                fire(ShotKind::Orb, Vec2::new(at.x, Fixed::int(5 + 20 * place)), heading, 21, cx);
            }
        }
        Some(Fan) if fighter.attacks_every(30) => fire_fan(at, bearing(cx), (4 + phase + age / 30 % 2, 13), 28, cx),
        Some(Shells) if fighter.attacks_every(24) => shell(boss.kind, age % 72, cx),
        Some(Spiral) if fighter.attacks_every(9) => fire_fan(at, Angle::degrees(age * 7 / 5), (5, 72), 21, cx),
        Some(Rings) if fighter.attacks_every(44) => {
            let gap = bearing(cx) + Angle::degrees(cx.rng.between(-35, 35));
            fire_fan(at, gap + Angle::degrees(180), (27, 12), 20, cx);
        }
        Some(Seekers) if fighter.attacks_every(30) => {
            for side in [-70, 70] {
                fire(ShotKind::Seeker, at, bearing(cx) + Angle::degrees(side), 22, cx);
            }
        }
        Some(Brood) if fighter.attacks_every(60) => {
            drop_brood(EnemyKind::Splitter, at + Angle::degrees(2 * age).direction() * 110, 3, cx);
        }
        Some(Mines) if fighter.attacks_every(22) => drop_mine(at, cx),
        _ => {}
    }
}

/// It lies at one side of the field, and crosses to the other when it charges.
pub(super) fn dreadnought(fighter: &mut Fighter, boss: &mut Enemy, cx: &mut EnemyContext<'_>) {
    let field = cx.field();
    if is_charging(boss, fighter, Stage::Attack) {
        let is_rightward = fighter.heading.cos() > Fixed::ZERO;
        boss.body.velocity = Vec2::new(top_speed(boss, cx) * if is_rightward { 6 } else { -6 }, Fixed::ZERO);
        let x = boss.body.at.x.floor();
        let left_to_go = if is_rightward { field.width() - x } else { x };
        if left_to_go < 2 * BERTH {
            fighter.end_stage();
        }
        return;
    }
    let is_left = boss.body.at.x < field.centre().x;
    fighter.heading = fighter.heading.towards(Angle::degrees(if is_left { 0 } else { 180 }), 3 * Angle::DEGREE);
    if is_charging(boss, fighter, Stage::Warn) {
        brake(boss);
        return;
    }
    let berth = Vec2::new(Fixed::int(if is_left { BERTH } else { field.width() - BERTH }), cx.target.body.at.y);
    let way = field.inside(berth, BERTH) - boss.body.at;
    cruise(way, way.length().floor().min(100), boss, cx);
    attack(fighter, boss, cx);
}

/// It drifts round the middle, and in its last phase comes after its target.
pub(super) fn hive(fighter: &mut Fighter, boss: &mut Enemy, cx: &mut EnemyContext<'_>) {
    let turn = Angle::units((cx.age % 1440) as i32 * 16);
    let path = cx.field().centre() + Vec2::new(turn.sin() * 190, (turn + turn).sin() * 60);
    let goal = if boss.phase >= 2 { cx.field().inside(cx.target.body.at, 90) } else { path };
    cruise(goal - boss.body.at, 100, boss, cx);
    fighter.heading = fighter.heading + Angle::units(40 + 24 * i32::from(boss.phase));
    attack(fighter, boss, cx);
}

/// It never stops, and turns widely.
pub(super) fn serpent(fighter: &mut Fighter, boss: &mut Enemy, cx: &mut EnemyContext<'_>) {
    let (way, at) = (to_target(boss, cx), boss.body.at);
    let is_by_wall =
        cx.field().inside(at + fighter.heading.direction() * 70, 20) != at + fighter.heading.direction() * 70;
    let mut percent = 100 + 12 * i32::from(boss.phase);
    if is_charging(boss, fighter, Stage::Warn) {
        percent = 15;
        if !fighter.is_locked() {
            fighter.turn_to(way, 7);
        }
    } else if is_charging(boss, fighter, Stage::Attack) {
        percent = 310;
        if cx.field().inside(at, 24) != at && is_by_wall {
            fighter.end_stage();
        }
    } else if is_by_wall {
        fighter.turn_to(cx.field().centre() - at, 5);
    } else {
        // It aims to one side of its target, and so winds round it.
        fighter.turn_to(way + with_length(way, Fixed::int(170)).rightward(), 2);
    }
    boss.body = Body::launched(at, fighter.heading, top_speed(boss, cx) * Fixed::ratio(percent, 100));
    attack(fighter, boss, cx);
}

/// The boss of a part. A part that has none blows up.
fn boss_of<'a>(part: &mut Enemy, cx: &EnemyContext<'a>) -> Option<(&'a Enemy, &'a Fighter)> {
    let boss = cx.enemies.iter().find(|boss| boss.spec().parts.is_some());
    if boss.is_none() {
        part.hull = 0;
    }
    boss.and_then(|boss| Some((boss, boss.fighter()?)))
}

/// Where a part sits on its boss. A segment only starts there.
fn socket(boss: &Enemy, heading: Angle, slot: u8) -> Vec2 {
    let (ahead, slot) = (heading.direction(), i32::from(slot));
    boss.body.at
        + match boss.kind {
            EnemyKind::Dreadnought => {
                let (x, y) = TURRETS[slot as usize % TURRETS.len()];
                ahead * x + ahead.rightward() * y
            }
            EnemyKind::Hive => (heading + Angle::degrees(72 * slot)).direction() * POD_ORBIT,
            _ => (heading + Angle::degrees(180 + 14 * slot)).direction() * (30 + 14 * slot),
        }
}

/// Keeps a turret or a pod in its socket.
fn ride(fighter: &Fighter, part: &mut Enemy, cx: &EnemyContext<'_>) {
    if let Some((boss, pilot)) = boss_of(part, cx) {
        part.body.velocity = socket(boss, pilot.heading, fighter.slot) - part.body.at;
    }
}

pub(super) fn turret(fighter: &mut Fighter, part: &mut Enemy, cx: &mut EnemyContext<'_>) {
    ride(fighter, part, cx);
    fighter.turn_to(to_target(part, cx), 3);
    if fighter.attacks_every(8) {
        fire(ShotKind::Bolt, part.body.at, fighter.heading, 40, cx);
    }
}

pub(super) fn pod(fighter: &mut Fighter, part: &mut Enemy, cx: &mut EnemyContext<'_>) {
    ride(fighter, part, cx);
    if let Some((boss, _)) = boss_of(part, cx) {
        fighter.heading = Angle::of(part.body.at - boss.body.at);
    }
    if fighter.attacks_every(8) {
        drop_brood(EnemyKind::Mite, part.body.at + fighter.heading.direction() * 26, 16, cx);
    }
}

/// It follows whichever piece is ahead of it, so the body closes up when one is shot off.
pub(super) fn segment(fighter: &mut Fighter, part: &mut Enemy, cx: &mut EnemyContext<'_>) {
    let Some((head, _)) = boss_of(part, cx) else { return };
    let slot_of = |other: &Enemy| other.fighter().map_or(0, |other| other.slot);
    let ahead = cx.enemies.iter().filter(|other| other.kind == part.kind && slot_of(other) < fighter.slot);
    let way = ahead.max_by_key(|other| slot_of(other)).unwrap_or(head).body.at - part.body.at;
    let slack = (way.length() - Fixed::int(SEGMENT_SPACING)).max(Fixed::ZERO).min(Fixed::int(9));
    part.body.velocity = with_length(way, slack);
    fighter.turn_to(way, 20);
    if fighter.has_just_begun(Stage::Attack) {
        fire_fan(part.body.at, fighter.heading, (2, 180), 19, cx);
    }
}

impl Sector {
    /// Brings in a boss at the side that is further from the ships.
    pub(super) fn send_boss(&mut self, kind: EnemyKind, ships: &[Ship], scaling: &Scaling<'_>) {
        let field = scaling.field();
        let is_left = ships.iter().any(|ship| ship.is_flying() && ship.body.at.x > field.centre().x);
        let margin = if kind == EnemyKind::Dreadnought { BERTH } else { 2 * BERTH };
        let at = Vec2::int(if is_left { margin } else { field.width() - margin }, field.height() / 2);
        if let Some(Enemy { behaviour: Behaviour::Fighter(fighter), .. }) = self.spawn_at(kind, at, scaling) {
            fighter.heading = Angle::degrees(if is_left { 0 } else { 180 });
        }
        self.grow_parts(scaling);
    }

    /// Gives the boss every part that it lacks.
    pub(super) fn grow_parts(&mut self, scaling: &Scaling<'_>) {
        let Some(&boss) = self.enemies.iter().find(|boss| boss.spec().parts.is_some()) else { return };
        let (Some((kind, count)), Some(pilot)) = (boss.spec().parts, boss.fighter()) else { return };
        for slot in 0..count {
            let is_there = |part: &Enemy| part.kind == kind && part.fighter().is_some_and(|part| part.slot == slot);
            if self.enemies.iter().any(is_there) {
                continue;
            }
            let at = scaling.field().inside(socket(&boss, pilot.heading, slot), 12);
            if let Some(Enemy { arriving, behaviour: Behaviour::Fighter(fighter), .. }) =
                self.spawn_at(kind, at, scaling)
            {
                *arriving = boss.arriving;
                fighter.slot = slot;
                fighter.heading = pilot.heading;
                fighter.begin(Stage::Roam, 60 + 50 * u16::from(slot));
            }
        }
    }

    /// Whether an enemy is a boss that still has some of its parts.
    pub fn is_armoured(&self, enemy: &Enemy) -> bool {
        enemy.spec().parts.is_some_and(|(kind, _)| self.enemies.iter().any(|part| part.kind == kind))
    }
}
