//! The course of a Frontier fight: its waves, its boss, and what an escort or a derelict asks for.

use serde::{Deserialize, Serialize};

use super::combat::Combat;
use super::{Body, Encounter, EnemyKind, Event, Field, PickupKind, Plan, Sector, Tuning};
use crate::sim::{Fixed, Vec2};

/// A mission that lasts until something is done sends no more waves than this, so that dawdling earns nothing.
const MAX_WAVES: u8 = 10;
/// No wave comes while there are this many enemies.
const CROWDED: usize = 44;
/// The least time between two waves.
const BREATH_STEPS: u16 = 150;

/// How far a Frontier fight has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mission {
    /// The waves that have come, and how many will.
    pub wave: u8,
    pub waves: u8,
    wave_age: u16,
    /// The boss that is still to come.
    pub boss: Option<EnemyKind>,
    /// While it is being escorted.
    pub freighter: Option<Freighter>,
    /// The derelict's hatches that are still shut, and the steps spent cutting the next.
    pub hatches: u8,
    pub cutting: u16,
    /// Whether the freighter was lost.
    pub has_failed: bool,
}

/// The ship that an escort guards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Freighter {
    pub body: Body,
    pub hull: i32,
    /// Steps since it was hit, up to 255.
    pub since_hit: u8,
}

impl Freighter {
    pub const RADIUS: i32 = 22;
    /// It starts this far from one side, and jumps away this far from the other.
    pub const MARGIN: i32 = 60;
}

impl Mission {
    pub const HATCHES: u8 = 3;
    /// A ship cuts a hatch from within this distance.
    pub const HATCH_REACH: i32 = 84;

    pub(super) fn new(plan: &Plan, tuning: &Tuning) -> Self {
        let field = tuning.field();
        let freighter = Freighter {
            body: Body {
                at: Vec2::int(Freighter::MARGIN, field.height() / 2),
                velocity: Vec2::new(
                    Fixed::ratio(field.width() - 2 * Freighter::MARGIN, tuning.escort_steps.max(60).into()),
                    Fixed::ZERO,
                ),
            },
            hull: tuning.freighter_hull,
            since_hit: u8::MAX,
        };
        let waves = match plan.encounter {
            Encounter::Escort | Encounter::Derelict => MAX_WAVES,
            _ if plan.boss.is_some() => tuning.waves / 3,
            _ if plan.cell.station || plan.level == 0 => tuning.waves * 3 / 4,
            _ => tuning.waves,
        };
        Self {
            waves,
            boss: plan.boss,
            freighter: (plan.encounter == Encounter::Escort).then_some(freighter),
            hatches: if plan.encounter == Encounter::Derelict { Self::HATCHES } else { 0 },
            ..Self::default()
        }
    }

    /// Where the hatch that is to be cut next lies.
    pub fn hatch(&self, field: Field) -> Option<Vec2> {
        let offset = [(170, 45), (0, -55), (-170, 45)].get(usize::from(self.hatches).checked_sub(1)?);
        offset.map(|&(x, y)| field.centre() + Vec2::int(x, y))
    }

    pub(super) fn is_done(&self) -> bool {
        self.wave >= self.waves && self.boss.is_none() && self.freighter.is_none() && self.hatches == 0
    }

    fn call_off_waves(&mut self) {
        self.waves = self.wave;
    }
}

impl Sector {
    pub(super) fn update_mission(&mut self, plan: &Plan, combat: &mut Combat<'_>) {
        self.move_freighter(combat);
        self.cut_hatch(combat);
        let (mission, left) = (self.mission, self.threats());
        self.mission.wave_age = mission.wave_age.saturating_add(1);
        if mission.wave < mission.waves {
            let is_thin = left <= 2 && mission.wave_age >= BREATH_STEPS;
            let is_late = mission.wave_age >= combat.scaling.tuning.wave_steps && left < CROWDED;
            if is_thin || is_late || mission.wave == 0 {
                self.send_wave(plan, mission.wave, combat.ships, combat.scaling);
                self.mission.wave += 1;
                self.mission.wave_age = 0;
                combat.events.push(Event::WaveCame);
            }
        } else if let Some(boss) = mission.boss.filter(|_| left == 0 && self.belt_left == 0) {
            self.mission.boss = None;
            self.send_boss(boss, combat.ships, combat.scaling);
            combat.events.push(Event::BossCame(boss));
        }
    }

    fn move_freighter(&mut self, combat: &mut Combat<'_>) {
        let Some(freighter) = &mut self.mission.freighter else { return };
        freighter.body.at += freighter.body.velocity;
        freighter.since_hit = freighter.since_hit.saturating_add(1);
        let (at, field) = (freighter.body.at, combat.scaling.field());
        let mut damage: i32 = 0;
        for shot in self.enemy_shots.iter_mut().filter(|shot| field.is_near(shot.body.at, at, Freighter::RADIUS)) {
            shot.life = 0;
            damage += i32::from(shot.damage) / 2;
        }
        for enemy in self.enemies.iter_mut().filter(|enemy| enemy.has_arrived()) {
            if field.is_near(enemy.body.at, at, Freighter::RADIUS + enemy.radius()) {
                // What does not burst on it grinds at it.
                let share = if enemy.spec().is_fragile || self.age.is_multiple_of(30) { 1 } else { 0 };
                damage += share * i32::from(enemy.touch_damage(combat.scaling.tuning));
                if enemy.spec().is_fragile {
                    enemy.hull = 0;
                }
            }
        }
        if damage > 0 {
            // Later waves are larger, so it takes less from each blow.
            let lost = damage * i32::from(combat.scaling.tuning.damage_taken) / combat.scaling.alert;
            freighter.hull = freighter.hull.saturating_sub(lost.max(1));
            freighter.since_hit = 0;
        }
        if freighter.hull <= 0 {
            self.mission.has_failed = true;
            combat.events.push(Event::Exploded { at, radius: 50 });
        } else if at.x.floor() >= field.width() - Freighter::MARGIN {
            combat.events.push(Event::HatchOpened { at });
            self.spill_scrap(at, 12, combat.scaling.tuning);
        } else {
            return;
        }
        self.mission.freighter = None;
        self.mission.call_off_waves();
    }

    fn cut_hatch(&mut self, combat: &mut Combat<'_>) {
        let (field, tuning) = (combat.scaling.field(), combat.scaling.tuning);
        let Some(at) = self.mission.hatch(field) else {
            self.mission.hatches = 0;
            return;
        };
        if combat.ships.iter().any(|ship| ship.is_flying() && field.is_near(ship.body.at, at, Mission::HATCH_REACH)) {
            self.mission.cutting = self.mission.cutting.saturating_add(1);
        }
        if self.mission.cutting < tuning.hatch_steps {
            return;
        }
        self.mission.cutting = 0;
        self.mission.hatches -= 1;
        self.spill_scrap(at, 6, tuning);
        self.drop_pickup(PickupKind::ShieldCell, at, tuning);
        combat.events.push(Event::HatchOpened { at });
        if self.mission.hatches == 0 {
            self.mission.call_off_waves();
        }
    }
}
