//! Keeping `game.settings` and `player.settings` in step with the preferences, whichever is edited.
//!
//! The values on which both last agreed are remembered, which tells who changed what. If both changed one
//! value, the preferences win and the file keeps its own line above the new one.

use anyhow::Result;

use super::settings;
use crate::games::worms::settings_file::{FileKind, SettingsFile, Values, game_values, player_values, tuning_of};
use crate::prefs::{ALWAYS_READY, Prefs, Setting};
use crate::sim::Name;
use crate::ui::Context;

pub const PLAYER_SEEN: Setting = Setting::text("worms", "player_settings_seen", "")
    .with_help("What player.settings last said, to tell which file was edited. Leave it as it is.");
/// The game's settings are stored in their own file alone, so this one lasts only as long as the program.
const GAME_SEEN: Setting = Setting::text("game.settings", "seen", "");
/// Whether `game.settings` has been looked for since the program began.
const GAME_SOUGHT: Setting = Setting::switch("game.settings", "sought", "", false);

/// Takes up what has changed in the files, writing nothing. Gives their faults.
pub fn read_files(cx: &mut Context) -> Vec<String> {
    let errors = |file_kind| sync(file_kind, cx, false).unwrap_or_else(|error| vec![format!("{error:#}")]);
    FileKind::ALL.into_iter().flat_map(errors).collect()
}

/// As [`read_files`], and writes to the files what has changed in the preferences. Missing files are made.
pub fn save_files(cx: &mut Context) -> Result<()> {
    let [game, player] = FileKind::ALL.map(|file_kind| sync(file_kind, cx, true));
    game.and(player).map(drop)
}

fn sync(file_kind: FileKind, cx: &mut Context, writes: bool) -> Result<Vec<String>> {
    let (path, memory) = (file_kind.own_path(&*cx.disk), [&GAME_SEEN, &PLAYER_SEEN][file_kind as usize]);
    let mut is_due = cx.disk.stamp(&path).is_none();
    let found = file_kind.read_own(&*cx.disk)?;
    if file_kind == FileKind::Game && !cx.prefs.is_on(&GAME_SOUGHT) {
        cx.prefs.set(&GAME_SOUGHT, 1);
        // A first run is a Party. A line that a file lacks keeps its Classic default, so the new file spells it out.
        if found.is_none() {
            let party = settings::tuning(&cx.prefs).as_party();
            settings::set_tuning(&mut cx.prefs, &party);
        }
    }
    let mut prefs_values = prefs_values(file_kind, &cx.prefs);
    // With no file nothing was agreed, and the new one is given all that is not as usual.
    let seen = Some(cx.prefs.text(memory).split('\t').map(String::from).collect::<Values>());
    let mut seen =
        seen.filter(|seen| seen.len() == prefs_values.len() && found.is_some()).unwrap_or_else(|| file_kind.defaults());
    let mut file = found.unwrap_or_else(|| SettingsFile::parse(&file_kind.template(), &path));
    for (position, (prefs_values, seen)) in prefs_values.iter_mut().zip(&mut seen).enumerate() {
        let edited = file.value(position).filter(|&written| written != seen).cloned();
        if prefs_values == seen {
            *prefs_values = edited.unwrap_or_else(|| seen.clone());
        } else if edited.as_ref() != Some(prefs_values) {
            if !writes {
                continue;
            }
            file.set(position, prefs_values, edited.is_some());
            is_due = true;
        }
        seen.clone_from(prefs_values);
    }
    if writes && is_due {
        cx.disk.write(&path, file.text().as_bytes())?;
    }
    store_in_prefs(file_kind, &prefs_values, &mut cx.prefs);
    cx.prefs.set_text(memory, &if seen == file_kind.defaults() { String::new() } else { seen.join("\t") });
    Ok(file.errors)
}

fn prefs_values(file_kind: FileKind, prefs: &Prefs) -> Values {
    match file_kind {
        FileKind::Game => game_values(&settings::tuning(prefs)),
        FileKind::Player => player_values(&prefs.players[0], prefs.is_on(&ALWAYS_READY)),
    }
}

fn store_in_prefs(file_kind: FileKind, values: &[String], prefs: &mut Prefs) {
    match (file_kind, values) {
        (FileKind::Player, [name, red, green, blue, always_ready]) => {
            prefs.players[0].name = Name::new(name);
            prefs.players[0].colour = [red, green, blue].map(|channel| channel.parse().unwrap_or_default());
            prefs.set(&ALWAYS_READY, always_ready.parse().unwrap_or_default());
        }
        _ => settings::set_tuning(prefs, &tuning_of(values)),
    }
}
