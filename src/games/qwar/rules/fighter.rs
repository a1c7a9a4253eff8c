//! How Frontier's enemies fly and attack. Each goes round the same stages, and its script says what it does in them.

use serde::{Deserialize, Serialize};

use super::body::with_length;
use super::enemy::EnemyContext;
use super::{Blast, Body, Cause, Enemy, EnemyKind, Shot, ShotKind, Tuning};
use crate::sim::{Angle, Fixed, Rng, Vec2};

/// The thousandths of its speed that a fighter loses in each step.
const DRAG: i32 = 50;
/// Aim is fixed for this long before an attack along a line, so that there is time to leave the line.
const LOCK_STEPS: u16 = 24;
const STUN_STEPS: u16 = 110;
const MAX_MINES: usize = 12;
/// Long enough for the slowest shot to cross the field.
const SHOT_LIFE: u16 = 560;

/// Where a fighter is in its round of attacking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    Roam,
    /// It shows what it is about to do.
    Warn,
    Attack,
    /// It does nothing, and takes double damage.
    Stunned,
}

/// Steers and fires for one step.
pub(super) type Act = fn(&mut Fighter, &mut Enemy, &mut EnemyContext<'_>);

/// What one kind of fighter does, and its times in steps.
#[derive(Clone, Copy)]
pub(super) struct Script {
    /// In tenths of a pixel a step.
    pub speed: fn(&Tuning) -> i32,
    pub reload: fn(&Tuning) -> u16,
    pub warning: u16,
    pub attack: u16,
    pub act: Act,
}

/// The behaviour of an enemy that only Frontier has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fighter {
    pub heading: Angle,
    pub stage: Stage,
    /// Steps since the stage began, and how long it lasts.
    pub age: u16,
    length: u16,
    /// The number of attacks made in this phase.
    pub(super) attacks: u8,
    /// Which of a boss's parts it is.
    pub slot: u8,
    /// The place that it is making for.
    pub mark: Vec2,
    /// Which way round it circles.
    pub(super) clockwise: bool,
}

impl Fighter {
    pub(super) fn new(rng: &mut Rng) -> Self {
        Self {
            heading: Angle::degrees(180),
            stage: Stage::Roam,
            age: 0,
            length: 30 + rng.below(110) as u16,
            attacks: 0,
            slot: 0,
            mark: Vec2::ZERO,
            clockwise: rng.chance(1, 2),
        }
    }

    /// Rises from 0 to 1 through its warning, and is 0 in every other stage.
    pub fn warning(&self) -> Fixed {
        if self.stage == Stage::Warn {
            Fixed::ratio(self.age.min(self.length).into(), self.length.max(1).into())
        } else {
            Fixed::ZERO
        }
    }

    /// Whether it has fixed the line of the attack that it is warning of.
    pub fn is_locked(&self) -> bool {
        self.stage == Stage::Warn && self.age.saturating_add(LOCK_STEPS) >= self.length
    }

    pub(super) fn begin(&mut self, stage: Stage, length: u16) {
        self.stage = stage;
        self.age = 0;
        self.length = length;
    }

    pub(super) fn begin_phase(&mut self) {
        self.attacks = 0;
        self.begin(Stage::Roam, 110);
    }

    /// Makes this step the last of its stage.
    pub(super) fn end_stage(&mut self) {
        self.length = 0;
    }

    pub(super) fn has_just_begun(&self, stage: Stage) -> bool {
        self.stage == stage && self.age == 0
    }

    /// Whether it is attacking, and a multiple of `interval` steps into that.
    pub(super) fn attacks_every(&self, interval: u16) -> bool {
        self.stage == Stage::Attack && self.age.is_multiple_of(interval)
    }

    pub(super) fn act(&mut self, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
        let Some(script) = &enemy.spec().script else { return };
        self.age = self.age.saturating_add(1);
        if enemy.chilled > 0 && self.stage == Stage::Roam && cx.age.is_multiple_of(2) {
            self.length = self.length.saturating_add(1);
        }
        if self.age >= self.length {
            self.next_stage(script, cx);
        }
        (script.act)(self, enemy, cx);
        let has_hit_wall = cx.field().drift(&mut enemy.body);
        if has_hit_wall && enemy.kind == EnemyKind::Rammer && self.stage == Stage::Attack {
            enemy.body.velocity = self.heading.direction() * -2;
            self.begin(Stage::Stunned, STUN_STEPS);
        }
    }

    fn next_stage(&mut self, script: &Script, cx: &mut EnemyContext<'_>) {
        match self.stage {
            Stage::Roam => {
                self.begin(Stage::Warn, script.warning);
                cx.requests.warned = true;
            }
            Stage::Warn => self.begin(Stage::Attack, script.attack),
            Stage::Attack | Stage::Stunned => {
                let pause = cx.scaling.delay((script.reload)(cx.scaling.tuning));
                self.begin(Stage::Roam, pause.saturating_add(cx.rng.below(u32::from(pause) / 3) as u16));
                self.attacks = self.attacks.wrapping_add(1);
            }
        }
    }

    pub(super) fn turn_to(&mut self, way: Vec2, degrees: i32) {
        self.heading = self.heading.towards(Angle::of(way), degrees * Angle::DEGREE);
    }

    /// Circles its target at this `distance`.
    fn keep_distance(&mut self, distance: i32, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
        self.clockwise ^= cx.rng.chance(1, 300);
        let inwards = with_length(to_target(enemy, cx), Fixed::ONE);
        let sideways = inwards.rightward() * if self.clockwise { 50 } else { -50 };
        let goal = cx.field().inside(cx.target.body.at - inwards * distance + sideways, 36);
        cruise(goal - enemy.body.at, 100, enemy, cx);
    }

    /// Flies from one random place to the next.
    fn wander(&mut self, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
        let field = cx.field();
        if self.mark == Vec2::ZERO || field.is_near(enemy.body.at, self.mark, 40) {
            self.mark = Vec2::int(cx.rng.between(60, field.width() - 60), cx.rng.between(50, field.height() - 50));
        }
        cruise(self.mark - enemy.body.at, 100, enemy, cx);
    }
}

pub(super) fn to_target(enemy: &Enemy, cx: &EnemyContext<'_>) -> Vec2 {
    cx.target.body.at - enemy.body.at
}

pub(super) fn top_speed(enemy: &Enemy, cx: &EnemyContext<'_>) -> Fixed {
    let tenths = enemy.spec().script.as_ref().map_or(0, |script| (script.speed)(cx.scaling.tuning));
    cx.scaling.shot_speed(Fixed::ratio(tenths, 10))
}

/// Thrusts along `way`, towards this percentage of its top speed, and keeps off other enemies.
pub(super) fn cruise(way: Vec2, percent: i32, enemy: &mut Enemy, cx: &EnemyContext<'_>) {
    let mut thrust = with_length(way, top_speed(enemy, cx) * Fixed::ratio(percent * DRAG, 100 * (1000 - DRAG)));
    // Looking round is the costly part of a step, so each does it in one step of four.
    if !enemy.spec().is_boss && cx.age % 4 == u32::from(enemy.id % 4) {
        thrust += cx.separation(enemy.body.at);
    }
    enemy.body.push(thrust, DRAG);
}

pub(super) fn brake(enemy: &mut Enemy) {
    enemy.body.push(Vec2::ZERO, 110);
}

/// Fires from `at`, at a speed in tenths of a pixel a step.
pub(super) fn fire(kind: ShotKind, at: Vec2, heading: Angle, tenths: i32, cx: &mut EnemyContext<'_>) {
    let tuning = cx.scaling.tuning;
    let (damage, life) = match kind {
        ShotKind::Bolt => (tuning.raider_shot_damage, SHOT_LIFE),
        ShotKind::Orb => (tuning.orb_damage, SHOT_LIFE),
        ShotKind::Seeker => (tuning.enemy_seeker_damage, SHOT_LIFE / 2),
        ShotKind::Slug => (tuning.slug_damage, SHOT_LIFE),
    };
    let body = Body::launched(at, heading, cx.scaling.shot_speed(Fixed::ratio(tenths, 10)));
    (cx.launch)(Shot::hostile(body, kind, damage, life));
}

/// Fires `count` orbs, `spacing` degrees apart, round `heading`.
pub(super) fn fire_fan(at: Vec2, heading: Angle, (count, spacing): (i32, i32), tenths: i32, cx: &mut EnemyContext<'_>) {
    for index in 0..count {
        fire(ShotKind::Orb, at, heading + Angle::degrees(spacing * (2 * index + 1 - count) / 2), tenths, cx);
    }
}

/// Shells the place where the target will be if it flies on for `lead` steps.
pub(super) fn shell(kind: EnemyKind, lead: i32, cx: &mut EnemyContext<'_>) {
    let at = cx.field().inside(cx.target.body.at + cx.target.body.velocity * lead, 20);
    cx.requests.blast = Some(Blast::hostile(at, 44, 76, cx.scaling.tuning.shell_damage, Cause::Enemy(kind)));
}

/// Drops an enemy of this kind, unless there are `max` of them.
pub(super) fn drop_brood(kind: EnemyKind, at: Vec2, max: usize, cx: &mut EnemyContext<'_>) {
    if cx.enemies.iter().filter(|other| other.kind == kind).count() < max {
        cx.requests.brood = Some((kind, cx.field().inside(at, 14)));
    }
}

pub(super) fn drop_mine(at: Vec2, cx: &mut EnemyContext<'_>) {
    drop_brood(EnemyKind::Mine, at, MAX_MINES, cx);
}

/// A mite, a splitter or a splinter weaves towards its target, and now and then lunges.
pub(super) fn swarm(fighter: &mut Fighter, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
    let way = to_target(enemy, cx);
    let weave = Angle::degrees((cx.age % 360) as i32 * 4 + i32::from(enemy.id % 8) * 45).sin() * Fixed::HALF;
    let percent = match fighter.stage {
        Stage::Roam => 100,
        Stage::Warn | Stage::Stunned => 40,
        Stage::Attack => 230,
    };
    cruise(way + way.rightward() * weave, percent, enemy, cx);
    if cx.age % 4 == u32::from(enemy.id % 4) {
        fighter.turn_to(enemy.body.velocity, 40);
    }
}

pub(super) fn ram(fighter: &mut Fighter, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
    match fighter.stage {
        Stage::Roam => {
            fighter.keep_distance(170, enemy, cx);
            fighter.turn_to(to_target(enemy, cx), 5);
        }
        Stage::Warn => {
            brake(enemy);
            if !fighter.is_locked() {
                fighter.turn_to(to_target(enemy, cx), 8);
            }
        }
        Stage::Attack => enemy.body = Body::launched(enemy.body.at, fighter.heading, top_speed(enemy, cx) * 6),
        Stage::Stunned => {
            brake(enemy);
            fighter.heading = fighter.heading + Angle::degrees(4);
        }
    }
}

pub(super) fn lay_mines(fighter: &mut Fighter, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
    fighter.wander(enemy, cx);
    fighter.turn_to(enemy.body.velocity, 5);
    if fighter.has_just_begun(Stage::Attack) {
        drop_mine(enemy.body.at - fighter.heading.direction() * 22, cx);
    }
}

/// A mine becomes a blast when a ship comes near, or when it is old.
pub(super) fn lie_in_wait(fighter: &mut Fighter, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
    brake(enemy);
    let is_old = fighter.attacks > 0 && fighter.stage == Stage::Attack;
    if is_old || cx.field().is_near(enemy.body.at, cx.target.body.at, 58) {
        let damage = cx.scaling.tuning.shell_damage;
        cx.requests.blast = Some(Blast::hostile(enemy.body.at, 62, 44, damage, Cause::Enemy(enemy.kind)));
        enemy.hull = 0;
    }
}

/// A warden stays by the nearest enemy that is worth shielding. Its shields are its attack.
pub(super) fn ward(fighter: &mut Fighter, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
    let others = cx.enemies.iter().filter(|other| other.kind != enemy.kind && !other.spec().is_fragile);
    let field = cx.field();
    match others.map(|other| other.body.at).min_by_key(|&at| field.distance(at, enemy.body.at)) {
        Some(charge) => {
            let aside = with_length(cx.target.body.at - charge, Fixed::int(70)).rightward();
            cruise(field.inside(charge + aside, 30) - enemy.body.at, 100, enemy, cx);
        }
        None => fighter.keep_distance(200, enemy, cx),
    }
    fighter.heading = fighter.heading + Angle::degrees(2);
}

pub(super) fn snipe(fighter: &mut Fighter, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
    if fighter.stage == Stage::Roam {
        fighter.keep_distance(300, enemy, cx);
    } else {
        brake(enemy);
    }
    if fighter.has_just_begun(Stage::Attack) {
        fire(ShotKind::Slug, enemy.body.at, fighter.heading, 130, cx);
        enemy.body.push(fighter.heading.direction() * -3, 0);
    } else if !fighter.is_locked() {
        fighter.turn_to(to_target(enemy, cx), 5);
    }
}

/// A bulwark comes on behind its plate, and turns too slowly for a ship that is close.
pub(super) fn advance(fighter: &mut Fighter, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
    cruise(fighter.heading.direction() * 10, if fighter.stage == Stage::Roam { 100 } else { 20 }, enemy, cx);
    fighter.turn_to(to_target(enemy, cx), 1);
    if fighter.has_just_begun(Stage::Attack) {
        fire_fan(enemy.body.at, fighter.heading, (5, 14), 27, cx);
    }
}

pub(super) fn lob(fighter: &mut Fighter, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
    fighter.keep_distance(340, enemy, cx);
    fighter.turn_to(to_target(enemy, cx), 2);
    if fighter.attacks_every(20) {
        shell(enemy.kind, i32::from(fighter.age) * 3 / 2, cx);
    }
}

pub(super) fn spin(fighter: &mut Fighter, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
    if fighter.stage == Stage::Roam {
        fighter.wander(enemy, cx);
    } else {
        brake(enemy);
    }
    let degrees = if fighter.stage == Stage::Warn { 9 } else { 2 };
    fighter.heading = fighter.heading + Angle::degrees(if fighter.clockwise { degrees } else { -degrees });
    if fighter.attacks_every(13) {
        fire_fan(enemy.body.at, fighter.heading, (3, 120), 17, cx);
    }
}

pub(super) fn blink(fighter: &mut Fighter, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
    fighter.keep_distance(260, enemy, cx);
    if fighter.has_just_begun(Stage::Warn) {
        let behind = cx.target.heading + Angle::degrees(cx.rng.between(120, 240));
        fighter.mark = cx.field().inside(cx.target.body.at + behind.direction() * 150, 24);
    }
    if fighter.has_just_begun(Stage::Attack) {
        enemy.body = Body::still(fighter.mark);
    }
    fighter.turn_to(to_target(enemy, cx), 15);
    if fighter.attacks_every(9) && fighter.age >= 27 {
        fire(ShotKind::Bolt, enemy.body.at, fighter.heading, 42, cx);
    }
}
