//! The rows and the page that change the rules.

use super::{poster, settings_sync};
use crate::arcade::SKILLS;
use crate::games::worms::Tuning;
use crate::games::worms::settings_file::{GAME, TABLE};
use crate::games::worms::tuning::ORIGINAL_OPTIONS;
use crate::prefs::{self, Prefs, Setting};
use crate::ui::{Context, Page, Row, RowAction, action_row, link_row};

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
    match *tuning {
        _ if tuning.is_land_grab() => "Land grab",
        Tuning { gaps: true, pickups: true, closing_seconds: 1.., .. } => "Party",
        _ if Tuning { arena: tuning.arena, ..tuning.as_classic() } == *tuning => "Classic",
        _ => "your own",
    }
}

pub fn preset_row(cx: &Context) -> Row<RowAction> {
    let now = tuning(&cx.prefs);
    let (before, after, help) = match preset(&now) {
        "Party" => {
            (now.as_classic(), now.as_land_grab(), "Outlive the rest, with gaps, pickups and a border that closes in.")
        }
        "Land grab" => {
            (now.as_party(), now.as_classic(), "Claim the most ground with loops, and cut the others' tails.")
        }
        "Classic" => (now.as_land_grab(), now.as_party(), "The original game: solid trails, and nothing else."),
        _ => (now.as_classic(), now.as_party(), "You have changed the Rules. Go left for Classic, or right for Party."),
    };
    action_row("Mode", move |way, cx| set_tuning(&mut cx.prefs, if way < 0 { &before } else { &after }))
        .with_adjustable_value(preset(&now))
        .with_help(help)
}

fn shown(setting: &Setting, value: i32) -> String {
    match value {
        0 if AUTO_AT_ZERO.contains(&setting.key) => "auto".into(),
        0 if setting.key == "ClosingBorder" => "never".into(),
        _ => setting.format_value(value),
    }
}

/// The preset, and whatever else is not as usual.
pub fn facts(tuning: &Tuning) -> Vec<(&'static str, String)> {
    let usual = match preset(tuning) {
        "Party" => Tuning::party(),
        "Land grab" => Tuning::default().as_land_grab(),
        _ => Tuning::default(),
    };
    let options = prefs::tuning::options(TABLE, tuning).zip(prefs::tuning::options(TABLE, &usual));
    let changed = options.filter(|((setting, value), (_, usual))| value != usual && setting.key != "Arena");
    let changed = changed.map(|((setting, value), _)| (setting.label, shown(&setting, value)));
    [("Mode", preset(tuning).to_owned())].into_iter().chain(changed).collect()
}

fn row(setting: &'static Setting, cx: &Context) -> Row<RowAction> {
    let value = cx.prefs.get(setting);
    let change = action_row(setting.label, move |way, cx| {
        let next = setting.stepped(value, way);
        // A default between two steps, such as a sixtieth of a second, is a stop of its own.
        let passes_default = way != 0 && (value.min(next) + 1..value.max(next)).contains(&setting.default);
        cx.prefs.set(setting, if passes_default { setting.default } else { next });
    });
    change.with_adjustable_value(shown(setting, value)).with_help(setting.help)
}

pub fn page(cx: &mut Context) -> Page {
    for error in settings_sync::read_files(cx) {
        cx.notify(error);
    }
    Page::new("Worm Race rules", |cx| {
        let original = link_row("Fine tuning", |_| {
            let keyed = |setting: &'static Setting, cx: &Context| {
                row(setting, cx).with_help(format!("{} ({})", setting.help, setting.key))
            };
            Page::new("Fine tuning", move |cx| {
                GAME[..ORIGINAL_OPTIONS].iter().map(|setting| keyed(setting, cx)).collect()
            })
            .with_poster(poster, "These are the settings of Net Worm Race, under the names that it gave them.")
        });
        let reset = action_row("Usual rules", |_, cx| set_tuning(&mut cx.prefs, &Tuning::party()));
        // The line-up chooses the goal and the arena.
        let extras = GAME[ORIGINAL_OPTIONS..].iter().filter(|setting| !["Mode", "Arena"].contains(&setting.key));
        let last = [
            original.with_help("Speed, turning, thickness, the arena's size and timing."),
            reset.with_help("Puts everything back to a plain Party."),
        ];
        extras.map(|setting| row(setting, cx)).chain(last).collect()
    })
    .with_poster(poster, "These are kept in game.settings, in your data folder, where you can edit them too.")
}
