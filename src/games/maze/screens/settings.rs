//! Maze Race's part of the preferences.

use crate::arcade::SKILLS;
use crate::games::maze::Tuning;
use crate::prefs::{self, Prefs, Setting};
use crate::ui::{Page, action_row, setting_row};

pub const BOTS: Setting = Setting::number("maze", "bots", "Bots", 0..=22, 3).with_help(
    "How many computer players race. Unless the mode is classic, each friend who joins takes the seat of one.",
);
pub const SKILL: Setting =
    Setting::choice("maze", "skill", "Bot skill", SKILLS, 1).with_help("How well the computer players steer.");
pub const RACES: Setting = Setting::number("maze", "races", "Races in a match", 1..=12, 3)
    .with_help("Each race is in the next maze. A maze of your own is raced again.");
pub const MODE: Setting = Setting::choice("maze", "mode", "Mode", Tuning::MODES, Tuning::PARTY as i32).with_help(
    "Party has bumping and pickups. In knockout the last at each gate is out. Classic has neither, and sets records.",
);
pub const LAST_MAZE: Setting = Setting::text("maze", "last_maze", "Maze")
    .with_help("The maze last chosen: a picture's whole path, or the name of one that comes with Coinbox.");

const TABLE: &str = "maze";
const RULES: &[&Setting] = crate::tuning_settings!(TABLE, Tuning);
pub const ALL: &[&Setting] = crate::tuning_settings!(TABLE, Tuning, &LAST_MAZE, &MODE, &BOTS, &SKILL, &RACES);

/// The tuning that the preferences give.
pub fn tuning(prefs: &Prefs) -> Tuning {
    Tuning { mode: prefs.get(&MODE) as u8, ..prefs::tuning::read(TABLE, prefs) }
}

/// The label and the value of each option, for a lobby.
pub fn facts(tuning: &Tuning) -> Vec<(&'static str, String)> {
    let options = [(MODE, tuning.mode.into())].into_iter().chain(prefs::tuning::options(TABLE, tuning));
    options.map(|(setting, value)| (setting.label, setting.format_value(value))).collect()
}

pub fn page() -> Page {
    Page::new("Maze Race rules", |cx| {
        let reset = action_row("Usual rules", |_, cx| {
            for setting in RULES {
                cx.prefs.set(setting, setting.default);
            }
        });
        [&MODE, &RACES]
            .iter()
            .chain(RULES)
            .map(|setting| setting_row(setting, cx))
            .chain([reset.with_help("Par times and medals are for these.")])
            .collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_preferences_give_the_usual_tuning() {
        assert_eq!(tuning(&Prefs::default()), Tuning { mode: Tuning::PARTY, ..Tuning::default() });
    }
}
