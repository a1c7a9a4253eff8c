//! Maze Race's part of the preferences.

use std::ops::RangeInclusive;

use crate::arcade::SKILLS;
use crate::games::maze::Tuning;
use crate::prefs::{Prefs, Setting};
use crate::ui::{Page, action_row, setting_row};

pub const BOTS: Setting =
    Setting::number("maze", "bots", "Bots", 0..=22, 3).with_help("How many computer players race.");
pub const SKILL: Setting =
    Setting::choice("maze", "skill", "Bot skill", SKILLS, 1).with_help("How well the computer players steer.");
pub const RACES: Setting = Setting::number("maze", "races", "Races in a match", 1..=12, 3)
    .with_help("Each race is in the next maze. A maze of your own is raced again.");
pub const LAST_MAZE: Setting = Setting::text("maze", "last_maze", "Maze")
    .with_help("The maze last chosen: a picture's whole path, or the name of one that comes with Coinbox.");

const TURN: Setting = Setting::number("maze", "turn_angle", "Angle of one turn", range(Tuning::TURN_DEGREES, 1), 30)
    .with_unit("°")
    .with_help("How many degrees one press turns an arrow that is steered clockwise.");
const SPEED: Setting = Setting::number("maze", "speed", "Speed factor", range(Tuning::SPEED_PERCENT, 1), 100)
    .in_steps_of(Tuning::SPEED_NOTCH as i32)
    .with_unit("%")
    .with_help("How fast arrows go, in percent. Each speed has its own records.");
const STEP: Setting = Setting::number("maze", "step_interval", "Step interval", range(Tuning::STEP_MICROS, 1000), 17)
    .with_unit(" ms")
    .with_help("Milliseconds between steps of the rules. Longer is coarser, not slower.");
const PENALTY: Setting =
    Setting::number("maze", "hit_penalty", "Penalty for a hit", range(Tuning::HIT_PENALTY_MILLIS, 1), 0)
        .in_steps_of(250)
        .with_unit(" ms")
        .with_help("Milliseconds added to your time for each wall that you hit.");

const RULES: [&Setting; 4] = [&SPEED, &TURN, &PENALTY, &STEP];
pub const ALL: &[&Setting] = &[&LAST_MAZE, &BOTS, &SKILL, &RACES, &SPEED, &TURN, &PENALTY, &STEP];

const fn range(allowed: RangeInclusive<u32>, unit: u32) -> RangeInclusive<i32> {
    (*allowed.start() / unit) as i32..=(*allowed.end() / unit) as i32
}

pub fn tuning(prefs: &Prefs) -> Tuning {
    let [speed_percent, turn_degrees, hit_penalty_millis, step] = RULES.map(|setting| prefs.get(setting) as u32);
    let usual = Tuning::default();
    // The usual step is a sixtieth of a second, which is no whole number of milliseconds.
    let step_micros = if step == STEP.default as u32 { usual.step_micros } else { step * 1000 };
    Tuning { speed_percent, turn_degrees, hit_penalty_millis, step_micros, ..usual }
}

pub fn facts(tuning: &Tuning) -> Vec<(&'static str, String)> {
    let values = [
        tuning.speed_percent,
        tuning.turn_degrees,
        tuning.hit_penalty_millis,
        tuning.step_micros.saturating_add(500) / 1000,
    ];
    RULES.iter().zip(values).map(|(setting, value)| (setting.label, setting.format_value(value as i32))).collect()
}

pub fn page() -> Page {
    Page::new("Maze Race rules", |cx| {
        let reset =
            action_row("Usual rules", |_, cx| RULES.iter().for_each(|setting| cx.prefs.set(setting, setting.default)));
        RULES
            .iter()
            .map(|setting| setting_row(setting, cx))
            .chain([reset.with_help("Par times are for these.")])
            .collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_preferences_give_the_usual_tuning() {
        assert_eq!(tuning(&Prefs::default()), Tuning::default());
    }
}
