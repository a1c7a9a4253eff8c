//! Preferences: what they are, and the TOML file in which people may edit them.

mod entries;
mod file;
mod player;
mod setting;

pub use file::PrefsFile;
pub use player::{Player, Steering};
pub use setting::{Kind, Setting};

use crate::controls::{Bindings, MOST_PLAYERS};
use crate::net::DEFAULT_PORT;

pub const EFFECTS_VOLUME: Setting = Setting::number("sound", "effects", "Effects volume", 0..=100, 80)
    .in_steps_of(10)
    .with_unit("%")
    .explained("How loud the menus and games are.");
pub const MUSIC_VOLUME: Setting = Setting::number("sound", "music", "Music volume", 0..=100, 70)
    .in_steps_of(10)
    .with_unit("%")
    .explained("How loud the title tune is.");
pub const FULLSCREEN: Setting = Setting::switch("screen", "fullscreen", "Fullscreen", false)
    .explained("Fill the whole screen. F11 and Alt+Enter change this at any time.");
pub const FLASHES: Setting = Setting::switch("screen", "shake_and_flashes", "Shake and flashes", true)
    .explained("Shake the picture and flash it at crashes and hits.");
pub const COLOUR_BLIND: Setting = Setting::switch("screen", "colour_blind", "Colour-blind palette", false)
    .explained("Draw players in colours that stay apart for colour-blind eyes.");
pub const LOW_RESOLUTION: Setting = Setting::switch("screen", "low_resolution", "Low resolution", false)
    .explained("On a large screen, draw games with bigger pixels. It takes much less of a slow PC.");
pub const PLAYERS: Setting = Setting::number("seats", "players", "Players", 1..=MOST_PLAYERS as i32, 1)
    .explained("How many people are seated to begin with. Anyone else joins by pressing their own button.");

pub const ALWAYS_READY: Setting = Setting::switch("rooms", "always_ready", "Always ready", false)
    .explained("In a room, be ready for each round without being asked.");
pub const PORT: Setting = Setting::number("rooms", "port", "Port", 1..=65535, DEFAULT_PORT as i32)
    .explained("The UDP port of a room that you open.");

/// The engine's own settings. Each game brings more.
pub const SETTINGS: &[&Setting] = &[
    &EFFECTS_VOLUME,
    &MUSIC_VOLUME,
    &FULLSCREEN,
    &FLASHES,
    &COLOUR_BLIND,
    &LOW_RESOLUTION,
    &PLAYERS,
    &ALWAYS_READY,
    &PORT,
];

#[derive(Clone, Debug, PartialEq)]
pub struct Prefs {
    pub players: [Player; MOST_PLAYERS],
    pub bindings: Bindings,
    numbers: Changed<i32>,
    texts: Changed<String>,
}

/// The settings that differ from their defaults, in order of table and key.
type Changed<V> = Vec<((&'static str, &'static str), V)>;

fn find<V>(changed: &Changed<V>, setting: &Setting) -> Result<usize, usize> {
    changed.binary_search_by_key(&(setting.table, setting.key), |entry| entry.0)
}

/// `None` is the default.
fn change<V>(changed: &mut Changed<V>, setting: &Setting, value: Option<V>) {
    let at = find(changed, setting).inspect(|&at| drop(changed.remove(at))).unwrap_or_else(|at| at);
    if let Some(value) = value {
        changed.insert(at, ((setting.table, setting.key), value));
    }
}

impl Default for Prefs {
    fn default() -> Self {
        let players = std::array::from_fn(Player::usual);
        Self { players, bindings: Bindings::default(), numbers: Vec::new(), texts: Vec::new() }
    }
}

impl Prefs {
    /// A number, the index of a choice, or 0 or 1 for a switch.
    pub fn get(&self, setting: &Setting) -> i32 {
        find(&self.numbers, setting).map_or(setting.default, |at| self.numbers[at].1)
    }

    pub fn is_on(&self, setting: &Setting) -> bool {
        self.get(setting) != 0
    }

    pub fn set(&mut self, setting: &Setting, value: i32) {
        let value = value.clamp(setting.least, setting.most);
        change(&mut self.numbers, setting, (value != setting.default).then_some(value));
    }

    pub fn text(&self, setting: &Setting) -> &str {
        find(&self.texts, setting).map_or("", |at| &self.texts[at].1)
    }

    pub fn set_text(&mut self, setting: &Setting, text: &str) {
        change(&mut self.texts, setting, (!text.is_empty()).then(|| text.to_owned()));
    }
}
