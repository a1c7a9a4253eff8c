//! Lookups in the list of games.

use crate::games::ALL;
use crate::play::game_of_replay;
use crate::prefs::{self, Setting};
use crate::registry::{ActionGame, GameEntry};
use crate::sim::SimError;

pub fn named(name: &str) -> Option<&'static GameEntry> {
    ALL.iter().copied().find(|game| game.name == name)
}

/// The games that have replays, bots and rooms.
pub fn action_games() -> impl Iterator<Item = &'static dyn ActionGame> + Clone {
    ALL.iter().filter_map(|game| game.action)
}

/// The game that a replay file is of.
pub fn of_replay(bytes: &[u8]) -> Result<&'static dyn ActionGame, SimError> {
    let name = game_of_replay(bytes)?;
    let game = named(name).and_then(|game| game.action);
    game.ok_or_else(|| SimError(format!("a replay of {name:?}, which needs a newer Coinbox")))
}

/// Every setting in the preferences.
pub fn settings() -> Vec<&'static Setting> {
    let of_games = ALL.iter().flat_map(|game| game.settings);
    prefs::SETTINGS.iter().chain(of_games).chain(super::cup::SETTINGS).copied().collect()
}
