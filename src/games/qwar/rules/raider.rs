//! How raiders fly and fire. A chaser comes straight at its target, a flanker works round to its side, and both dodge.

use serde::{Deserialize, Serialize};

use super::enemy::EnemyContext;
use super::{Body, Enemy, EnemyKind, Field, Shot, ShotKind};
use crate::sim::{Angle, Fixed, Rng, Vec2};

const VOLLEY_STEPS: u16 = 24;
/// Its guns glow for this long before a volley.
const WARNING_STEPS: u16 = 28;

/// The behaviour of a chaser or a flanker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Raider {
    pub heading: Angle,
    /// Counts down to a volley, which fills its last steps.
    reload: u16,
    /// Steps until it can dodge again.
    dodge_cooldown: u8,
    /// Which way round it circles.
    clockwise: bool,
}

impl Raider {
    pub(super) fn new(rng: &mut Rng) -> Self {
        let reload = 70 + rng.below(60) as u16;
        Self { heading: Angle::degrees(180), reload, dodge_cooldown: 0, clockwise: rng.chance(1, 2) }
    }

    /// Rises from 0 to 1 as a volley nears.
    pub fn warning(&self) -> Fixed {
        let left = self.reload.saturating_sub(VOLLEY_STEPS).min(WARNING_STEPS);
        Fixed::ratio((WARNING_STEPS - left).into(), WARNING_STEPS.into())
    }

    pub(super) fn act(&mut self, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
        self.steer(enemy, cx);
        self.dodge(enemy, cx);
        cx.field().drift(&mut enemy.body);
        self.fire(enemy, cx);
    }

    fn steer(&mut self, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
        let (target, tuning) = (cx.target, cx.scaling.tuning);
        self.clockwise ^= cx.rng.chance(1, 260);
        let quarter = Angle::degrees(if self.clockwise { 90 } else { -90 });
        let to_target = cx.field().delta(enemy.body.at, target.body.at);
        let bearing = Angle::of(to_target);
        let (to_goal, thrust) = if enemy.kind == EnemyKind::Flanker {
            // Out of the line of fire: beside its target, and a little behind.
            let beside = to_target + (target.heading + quarter).direction() * 140;
            (beside - target.heading.direction() * 60, tuning.flanker_thrust)
        } else {
            (to_target - bearing.direction() * 120 + (bearing + quarter).direction() * 45, tuning.chaser_thrust)
        };
        let seek = to_goal * (Fixed::ratio(thrust, 100) / to_goal.length().max(Fixed::int(40)));
        enemy.body.push(seek + cx.separation(enemy.body.at), 42);
        self.heading = self.heading.towards(bearing, 5 * Angle::DEGREE);
    }

    fn dodge(&mut self, enemy: &mut Enemy, cx: &mut EnemyContext<'_>) {
        self.dodge_cooldown = self.dodge_cooldown.saturating_sub(1);
        if self.dodge_cooldown == 0
            && let Some(push) = cx.player_shots.iter().find_map(|shot| sidestep(cx.field(), enemy, shot))
        {
            enemy.body.push(push, 0);
            let cooldown = cx.scaling.tuning.raider_dodge_cooldown;
            self.dodge_cooldown = cooldown + cx.rng.below(cooldown.into()) as u8;
        }
    }

    fn fire(&mut self, enemy: &Enemy, cx: &mut EnemyContext<'_>) {
        let tuning = cx.scaling.tuning;
        if self.reload == 0 {
            let pause = if enemy.hull < enemy.max_hull / 2 { tuning.raider_reload / 2 } else { tuning.raider_reload };
            self.reload = VOLLEY_STEPS + WARNING_STEPS + cx.scaling.delay(pause);
        } else {
            self.reload -= 1;
        }
        let (interval, speed, spread): (u16, i32, &[i32]) = match enemy.kind {
            EnemyKind::Flanker => (12, tuning.flanker_shot_speed, &[-13, 0, 13]),
            _ => (6, tuning.chaser_shot_speed, &[0]),
        };
        if self.reload >= VOLLEY_STEPS || !self.reload.is_multiple_of(interval) {
            return;
        }
        let speed = cx.scaling.shot_speed(Fixed::ratio(speed, 10));
        // Its shots differ in how far they lead, so that neither sitting still nor flying straight is safe.
        let guess = Body { velocity: cx.target.body.velocity * i32::from(self.reload / 6 % 3) / 2, ..cx.target.body };
        let aim = self.heading.towards(cx.field().lead(enemy.body.at, guess, speed), 40 * Angle::DEGREE);
        let muzzle = enemy.body.at + self.heading.direction() * 12;
        for &degrees in spread {
            let body = Body::launched(muzzle, aim + Angle::degrees(degrees), speed);
            (cx.launch)(Shot::hostile(body, ShotKind::Bolt, tuning.raider_shot_damage, tuning.raider_shot_life));
        }
    }
}

/// The push out of the path of `shot`, if that is about to hit.
fn sidestep(field: Field, enemy: &Enemy, shot: &Shot) -> Option<Vec2> {
    let (from_shot, forward) = (field.delta(shot.body.at, enemy.body.at), shot.body.velocity / 8);
    let side = forward.rightward();
    let is_coming = (Fixed::int(35)..Fixed::int(110)).contains(&from_shot.dot(forward))
        && from_shot.dot(side).abs() < Fixed::int(enemy.radius());
    is_coming.then(|| side * if from_shot.dot(side) < Fixed::ZERO { -3 } else { 3 })
}
