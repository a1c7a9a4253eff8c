//! The cave's screens: its menu, its terminal and its scores.

mod menu;
mod poster;
mod scores;
mod terminal;

use std::time::Duration;

use anyhow::Result;

use super::TITLE;
use super::server::connection;
pub use super::server::connection::Connection;
use crate::games::cave::monitor::MonitorConfig;
use crate::prefs::Setting;
use crate::ui::Context;
pub(super) use menu::menu;
pub(super) use poster::poster;
pub use scores::scores;
pub use terminal::Terminal;

const IDLE_MINUTES: Setting =
    Setting::number("cave", "idle_minutes", "Idle limit", 1..=240, MonitorConfig::IDLE_MINUTES as i32)
        .in_steps_of(5)
        .with_unit(" min")
        .with_help("A player who types nothing for this long leaves the cave, and loses a few points.");

const PLAY_AS: Setting = Setting::text("cave", "play_as", "Play as")
    .with_help("Each name has its own points and area in your cave. Leave it empty to use player 1's name.");

pub const SETTINGS: &[&Setting] = &[&IDLE_MINUTES, &PLAY_AS];

/// The name under which this window plays in its own cave.
fn own_name(cx: &Context) -> &str {
    match cx.prefs.text(&PLAY_AS).trim() {
        "" => &cx.prefs.players[0].name,
        name => name,
    }
}

fn monitor_config(cx: &Context) -> MonitorConfig {
    MonitorConfig {
        idle: Duration::from_secs(60 * cx.prefs.get(&IDLE_MINUTES) as u64),
        must_save: false,
        ..MonitorConfig::DEFAULT
    }
}

/// Goes into the data folder's cave, through the Coinbox that is running it if one is.
pub fn enter(cx: &Context) -> Result<Terminal> {
    match connection::to_running_cave(&cx.disk, own_name(cx)) {
        Some(connection) => Ok(Terminal::new(connection)),
        None => Terminal::at_home(None, cx),
    }
}
