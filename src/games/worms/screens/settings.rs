//! The rows and the page that change the rules.

use super::settings_sync;
use crate::arcade::SKILLS;
use crate::games::worms::Tuning;
use crate::games::worms::settings_file::{GAME, TABLE};
use crate::games::worms::tuning::ORIGINAL_OPTIONS;
use crate::prefs::{self, Prefs, Setting};
use crate::ui::{Context, Page, Row, RowAction, action_row};

pub const BOTS: Setting =
    Setting::number("worms", "bots", "Bots", 0..=29, 3).with_help("How many computer players join in.");
pub const SKILL: Setting = Setting::choice("worms", "skill", "Bot skill", SKILLS, 1)
    .with_help("A dummy goes straight on. A hard bot judges space and cuts you off.");

/// The keys of the options whose 0 means that the game chooses.
const AUTO_AT_ZERO: [&str; 3] = ["GameAreaWidth", "GameAreaHeight", "TargetScore"];

pub fn tuning(prefs: &Prefs) -> Tuning {
    prefs::tuning::read(TABLE, prefs)
}

pub fn set_tuning(prefs: &mut Prefs, tuning: &Tuning) {
    for (setting, value) in prefs::tuning::options(TABLE, tuning) {
        prefs.set(&setting, value);
    }
}

fn preset(tuning: &Tuning) -> &'static str {
    match (tuning.gaps, tuning.pickups, tuning.wrap, tuning.teams) {
        (false, false, false, 0) => "Classic",
        (true, true, ..) => "Party",
        _ => "custom",
    }
}

pub fn preset_row(cx: &Context) -> Row<RowAction> {
    let now = tuning(&cx.prefs);
    let next = match preset(&now) {
        "Party" => now.as_classic(),
        _ => now.as_party(),
    };
    action_row("Preset", move |_, cx| set_tuning(&mut cx.prefs, &next))
        .with_adjustable_value(preset(&now))
        .with_help("Classic is the original's rules. Party adds gaps and pickups.")
}

fn shown(setting: &Setting, value: i32) -> String {
    if value == 0 && AUTO_AT_ZERO.contains(&setting.key) { "auto".into() } else { setting.format_value(value) }
}

/// The preset, and whatever else is not as usual.
pub fn facts(tuning: &Tuning) -> Vec<(&'static str, String)> {
    let changed = prefs::tuning::options(TABLE, tuning).filter(|(setting, value)| *value != setting.default);
    let changed = changed.map(|(setting, value)| (setting.label, shown(&setting, value)));
    [("Preset", preset(tuning).to_owned())].into_iter().chain(changed).collect()
}

fn row(setting: &'static Setting, cx: &Context) -> Row<RowAction> {
    let value = cx.prefs.get(setting);
    let change = action_row(setting.label, move |way, cx| {
        let next = setting.stepped(value, way);
        // A default between two steps, such as a sixtieth of a second, is a stop of its own.
        let passes_default = way != 0 && (value.min(next) + 1..value.max(next)).contains(&setting.default);
        cx.prefs.set(setting, if passes_default { setting.default } else { next });
    });
    change.with_adjustable_value(shown(setting, value)).with_help(format!("{} ({})", setting.help, setting.key))
}

pub fn page(cx: &mut Context) -> Page {
    for error in settings_sync::read_files(cx) {
        cx.notify(error);
    }
    Page::new("Worm Race rules", |cx| {
        let (originals, extras) = GAME.split_at(ORIGINAL_OPTIONS);
        let reset = action_row("Usual rules", |_, cx| set_tuning(&mut cx.prefs, &Tuning::default()));
        let help = "Puts all of these back. They are kept in game.settings, in your data folder.";
        extras.iter().chain(originals).map(|setting| row(setting, cx)).chain([reset.with_help(help)]).collect()
    })
}
