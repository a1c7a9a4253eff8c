//! Keeping `game.settings` and `player.settings` in step with the preferences, whichever is edited.
//!
//! The values on which both last agreed are remembered, which tells who changed what. If both changed one
//! value, the preferences win and the file keeps its own line above the new one.

use anyhow::Result;

use super::settings;
use crate::games::worms::settings_file::{Sheet, Subject, Values, game_values, player_values, tuning_of};
use crate::prefs::{ALWAYS_READY, Prefs, Setting};
use crate::sim::Name;
use crate::ui::Context;

pub const PLAYER_SEEN: Setting = Setting::text("worms", "player_settings_seen", "")
    .with_help("What player.settings last said, to tell which file was edited. Leave it as it is.");
/// The game's settings are stored in their own file alone, so this one lasts only as long as the program.
const GAME_SEEN: Setting = Setting::text("game.settings", "seen", "");

/// Takes up what has changed in the files, writing nothing. Gives their faults.
pub fn read_files(cx: &mut Context) -> Vec<String> {
    let errors = |subject| agree(subject, cx, false).unwrap_or_else(|error| vec![format!("{error:#}")]);
    Subject::ALL.into_iter().flat_map(errors).collect()
}

/// As [`read_files`], and writes to the files what has changed in the preferences. Missing files are made.
pub fn save_files(cx: &mut Context) -> Result<()> {
    let [game, player] = Subject::ALL.map(|subject| agree(subject, cx, true));
    game.and(player).map(drop)
}

fn agree(subject: Subject, cx: &mut Context, writes: bool) -> Result<Vec<String>> {
    let (path, memory) = (subject.own_path(&*cx.disk), [&GAME_SEEN, &PLAYER_SEEN][subject as usize]);
    let mut is_due = cx.disk.stamp(&path).is_none();
    let found = subject.read_own(&*cx.disk)?;
    let mut held = held(subject, &cx.prefs);
    // With no file nothing was agreed, and the new one is given all that is not as usual.
    let seen = Some(cx.prefs.text(memory).split('\t').map(String::from).collect::<Values>());
    let mut seen = seen.filter(|seen| seen.len() == held.len() && found.is_some()).unwrap_or_else(|| subject.usual());
    let mut sheet = found.unwrap_or_else(|| Sheet::parse(&subject.template(), &path));
    for (position, (held, seen)) in held.iter_mut().zip(&mut seen).enumerate() {
        let edited = sheet.value(position).filter(|&written| written != seen).cloned();
        if held == seen {
            *held = edited.unwrap_or_else(|| seen.clone());
        } else if edited.as_ref() != Some(held) {
            if !writes {
                continue;
            }
            sheet.set(position, held, edited.is_some());
            is_due = true;
        }
        seen.clone_from(held);
    }
    if writes && is_due {
        cx.disk.write(&path, sheet.text().as_bytes())?;
    }
    hold(subject, &held, &mut cx.prefs);
    cx.prefs.set_text(memory, &if seen == subject.usual() { String::new() } else { seen.join("\t") });
    Ok(sheet.errors)
}

fn held(subject: Subject, prefs: &Prefs) -> Values {
    match subject {
        Subject::Game => game_values(&settings::tuning(prefs)),
        Subject::Player => player_values(&prefs.players[0], prefs.is_on(&ALWAYS_READY)),
    }
}

fn hold(subject: Subject, values: &[String], prefs: &mut Prefs) {
    match (subject, values) {
        (Subject::Player, [name, red, green, blue, always_ready]) => {
            prefs.players[0].name = Name::new(name);
            prefs.players[0].colour = [red, green, blue].map(|channel| channel.parse().unwrap_or_default());
            prefs.set(&ALWAYS_READY, always_ready.parse().unwrap_or_default());
        }
        _ => settings::set_tuning(prefs, &tuning_of(values)),
    }
}
