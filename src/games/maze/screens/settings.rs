//! Maze Race's part of the preferences.

use crate::arcade::SKILLS;
use crate::games::maze::Tuning;
use crate::prefs::{self, Prefs, Setting};
use crate::ui::{Page, action_row, setting_row};

pub const BOTS: Setting =
    Setting::number("maze", "bots", "Bots", 0..=22, 3).with_help("How many computer players race.");
pub const SKILL: Setting =
    Setting::choice("maze", "skill", "Bot skill", SKILLS, 1).with_help("How well the computer players steer.");
pub const RACES: Setting = Setting::number("maze", "races", "Races in a match", 1..=12, 3)
    .with_help("Each race is in the next maze. A maze of your own is raced again.");
pub const LAST_MAZE: Setting = Setting::text("maze", "last_maze", "Maze")
    .with_help("The maze last chosen: a picture's whole path, or the name of one that comes with Coinbox.");

const TABLE: &str = "maze";
const RULES: &[&Setting] = crate::tuning_settings!(TABLE, Tuning);
pub const ALL: &[&Setting] = crate::tuning_settings!(TABLE, Tuning, &LAST_MAZE, &BOTS, &SKILL, &RACES);

/// The tuning that the preferences give.
pub fn tuning(prefs: &Prefs) -> Tuning {
    prefs::tuning::read(TABLE, prefs)
}

/// The label and the value of each option, for a lobby.
pub fn facts(tuning: &Tuning) -> Vec<(&'static str, String)> {
    prefs::tuning::options(TABLE, tuning).map(|(setting, value)| (setting.label, setting.format_value(value))).collect()
}

pub fn page() -> Page {
    Page::new("Maze Race rules", |cx| {
        let reset = action_row("Usual rules", |_, cx| {
            for setting in RULES {
                cx.prefs.set(setting, setting.default);
            }
        });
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
