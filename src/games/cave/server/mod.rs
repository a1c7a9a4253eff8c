//! The cave joined to its database, its sockets and the window.

mod errands;
mod front;
mod guest;
mod keep;
mod porch;
mod poster;
mod scores;
pub mod server;
mod site;
mod terminal;

use std::time::Duration;

use anyhow::Result;

use crate::app::games::Cabinet;
use crate::games::cave::monitor::Rules;
use crate::prefs::Setting;
use crate::ui::Context;
pub use errands::{Errand, run_errand};
pub use keep::Keep;
pub use porch::Porch;
pub use scores::scores;
pub use terminal::Terminal;

pub const TITLE: &str = "Red Thread";

pub const CABINET: Cabinet = Cabinet {
    title: TITLE,
    blurb: "Hunt for treasure in a cave of words, then write more of it.",
    poster: poster::poster,
    open: |_| Box::new(front::menu()),
};

const IDLE_MINUTES: Setting =
    Setting::number("cave", "idle_minutes", "Idle limit", 1..=240, Rules::IDLE_MINUTES as i32)
        .in_steps_of(5)
        .with_unit(" min")
        .with_help("A player who types nothing for this long leaves the cave, and loses a few points.");

pub const SETTINGS: &[&Setting] = &[&IDLE_MINUTES];

fn rules(cx: &Context) -> Rules {
    Rules { idle: Duration::from_secs(60 * cx.prefs.get(&IDLE_MINUTES) as u64), must_save: false, ..Rules::DEFAULT }
}

/// Goes into the data folder's cave, through the Coinbox that is running it if one is.
pub fn enter(cx: &Context) -> Result<Terminal> {
    match errands::way_in(&*cx.disk, &cx.prefs.players[0].name) {
        Some((address, code)) => Terminal::visiting(vec![address], Some(code)),
        None => Terminal::at_home(None, cx),
    }
}
