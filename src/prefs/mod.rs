//! Preferences: what they are, and the TOML file in which people may edit them.

mod entries;
mod file;
mod profile;
mod setting;
mod slips;
pub mod tuning;

use std::collections::BTreeMap;

pub use file::PrefsFile;
pub use profile::{Profile, Steering};
pub use setting::{Setting, SettingKind};

use crate::controls::{Bindings, MAX_LOCAL_PLAYERS};
use crate::gfx::Rect;
use crate::net::DEFAULT_PORT;

pub(crate) const EFFECTS_VOLUME: Setting = Setting::number("sound", "effects", "Effects volume", 0..=100, 80)
    .in_steps_of(10)
    .with_unit("%")
    .with_help("How loud the sounds and fanfares of the menus and games are.");
pub const MUSIC_VOLUME: Setting = Setting::number("sound", "music", "Music volume", 0..=100, 70)
    .in_steps_of(10)
    .with_unit("%")
    .with_help("How loud the music is, in the menus and in play.");
pub(crate) const FULLSCREEN: Setting = Setting::switch("screen", "fullscreen", "Fullscreen", false)
    .with_help("Fill the whole screen. F11 and Alt+Enter change this at any time.");
pub(crate) const FLASHES: Setting = Setting::switch("screen", "shake_and_flashes", "Shake and flashes", true)
    .with_help("Shake the picture and flash it at crashes and hits.");
pub(crate) const RUMBLE: Setting = Setting::switch("screen", "rumble", "Rumble", true)
    .with_help("Pads shake at hits and crashes, unless Shake and flashes is off.");
pub(crate) const COLOUR_BLIND: Setting = Setting::switch("screen", "colour_blind", "Colour-blind palette", false)
    .with_help("Draw players in colours that stay apart for colour-blind eyes.");
pub(crate) const LOW_RESOLUTION: Setting = Setting::switch("screen", "low_resolution", "Low resolution", false)
    .with_help("On a large screen, draw games with bigger pixels. It takes much less of a slow PC.");
const WINDOW_PLACE: [&Setting; 4] = [
    &Setting::number("window", "left", "", -32768..=32767, 0)
        .with_help("Where the window was last, across the desktop."),
    &Setting::number("window", "top", "", -32768..=32767, 0).with_help("Where the window was last, down the desktop."),
    &Setting::number("window", "width", "", 0..=7680, 0).with_help("Its width. With 0 the size suits the screen."),
    &Setting::number("window", "height", "", 0..=4320, 0).with_help("Its height."),
];
pub(crate) const PLAYERS: Setting = Setting::number("seats", "players", "Players", 1..=MAX_LOCAL_PLAYERS as i32, 1)
    .with_help("How many people are seated to begin with. Anyone else joins by pressing their own button.");

pub const ALWAYS_READY: Setting = Setting::switch("rooms", "always_ready", "Always ready", false)
    .with_help("In a room, be ready for each round without being asked.");
pub(crate) const PORT: Setting = Setting::number("rooms", "port", "Port", 1..=65535, DEFAULT_PORT as i32)
    .with_help("The UDP port of a room that you open.");

pub(crate) const DHT_NODES: Setting = Setting::text("internet", "dht", "DHT nodes")
    .with_help("The first BitTorrent DHT nodes to ask, as HOST:PORT with commas between. Empty for the usual ones.");
pub(crate) const STUN_SERVERS: Setting = Setting::text("internet", "stun", "STUN servers").with_help(
    "Two servers that tell this PC its outside address, as HOST:PORT with a comma between. Empty for the usual ones.",
);
pub(crate) const RELAY: Setting = Setting::text("internet", "turn", "Relay").with_help(
    "A TURN server for your rooms, as USER:PASSWORD@HOST:PORT. The guests' PCs get it too, in case one takes over.",
);

/// The engine's own settings. Each game brings more.
pub const SETTINGS: &[&Setting] = &[
    &EFFECTS_VOLUME,
    &MUSIC_VOLUME,
    &FULLSCREEN,
    &FLASHES,
    &RUMBLE,
    &COLOUR_BLIND,
    &LOW_RESOLUTION,
    WINDOW_PLACE[0],
    WINDOW_PLACE[1],
    WINDOW_PLACE[2],
    WINDOW_PLACE[3],
    &PLAYERS,
    &ALWAYS_READY,
    &PORT,
    &DHT_NODES,
    &STUN_SERVERS,
    &RELAY,
];

/// All the preferences: the players' profiles, the bindings, and the value of every [`Setting`].
#[derive(Clone, Debug, PartialEq)]
pub struct Prefs {
    pub players: [Profile; MAX_LOCAL_PLAYERS],
    pub bindings: Bindings,
    /// By table and key; only those that differ from the default.
    numbers: BTreeMap<(&'static str, &'static str), i32>,
    texts: BTreeMap<(&'static str, &'static str), String>,
}

impl Default for Prefs {
    fn default() -> Self {
        let players = std::array::from_fn(Profile::default_for_seat);
        Self { players, bindings: Bindings::default(), numbers: BTreeMap::new(), texts: BTreeMap::new() }
    }
}

impl Prefs {
    /// Returns a number, the index of a choice, or 0 or 1 for a switch.
    pub fn get(&self, setting: &Setting) -> i32 {
        self.numbers.get(&(setting.table, setting.key)).copied().unwrap_or(setting.default)
    }

    pub fn is_on(&self, setting: &Setting) -> bool {
        self.get(setting) != 0
    }

    pub fn set(&mut self, setting: &Setting, value: i32) {
        match value.clamp(setting.min, setting.max) {
            value if value == setting.default => self.numbers.remove(&(setting.table, setting.key)),
            value => self.numbers.insert((setting.table, setting.key), value),
        };
    }

    /// The inside of the window as it last was, made no smaller than a window may be.
    pub(crate) fn window_place(&self) -> Option<Rect> {
        let [left, top, width, height] = WINDOW_PLACE.map(|setting| self.get(setting));
        (width > 0 && height > 0).then(|| Rect::new(left, top, width.max(640), height.max(360)))
    }

    pub(crate) fn set_window_place(&mut self, place: Rect) {
        for (setting, value) in WINDOW_PLACE.into_iter().zip([place.x, place.y, place.w, place.h]) {
            self.set(setting, value);
        }
    }

    pub fn text(&self, setting: &Setting) -> &str {
        self.texts.get(&(setting.table, setting.key)).map_or("", String::as_str)
    }

    pub(crate) fn set_text(&mut self, setting: &Setting, text: &str) {
        match text {
            "" => self.texts.remove(&(setting.table, setting.key)),
            _ => self.texts.insert((setting.table, setting.key), text.to_owned()),
        };
    }
}
