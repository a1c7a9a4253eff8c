//! Maze Race's part of the preferences.

use crate::arcade::SKILLS;
use crate::games::maze::Tuning;
use crate::prefs::{self, Prefs, Setting};
use crate::ui::{Page, action_row, link_row, setting_row};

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
/// How many of those stand on the first page. The rest are one level down.
const FIRST_RULES: usize = 1;
pub const ALL: &[&Setting] = crate::tuning_settings!(TABLE, Tuning, &LAST_MAZE, &MODE, &BOTS, &SKILL, &RACES);

/// The tuning that the preferences give.
pub fn tuning(prefs: &Prefs) -> Tuning {
    Tuning { mode: prefs.get(&MODE) as u8, ..prefs::tuning::read(TABLE, prefs) }
}

/// The rules of the first page, and whatever else is not as usual, as labels and values for a lobby.
pub fn facts(tuning: &Tuning) -> Vec<(&'static str, String)> {
    let all = prefs::tuning::options(TABLE, tuning).enumerate();
    let shown = all.filter(|(index, (setting, value))| *index < FIRST_RULES || *value != setting.default);
    let options = [(MODE, tuning.mode.into())].into_iter().chain(shown.map(|(_, option)| option));
    options.map(|(setting, value)| (setting.label, setting.format_value(value))).collect()
}

pub fn page() -> Page {
    Page::new("Maze Race rules", |cx| {
        let reset = action_row("Usual rules", |_, cx| {
            for setting in RULES {
                cx.prefs.set(setting, setting.default);
            }
        });
        let fine = link_row("Fine tuning", |_| {
            Page::new("Fine tuning", |cx| RULES[FIRST_RULES..].iter().map(|setting| setting_row(setting, cx)).collect())
        });
        [&MODE, &RACES]
            .iter()
            .chain(&RULES[..FIRST_RULES])
            .map(|setting| setting_row(setting, cx))
            .chain([
                fine.with_help("The original game's settings: turning, a penalty for hits, and timing."),
                reset.with_help("Par times and medals are for these."),
            ])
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
