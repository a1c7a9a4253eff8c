//! The Cup: one party through legs of every action game, with twists, standings and a ceremony.
//!
//! The match director scores it. [`Intermission`] is all that is shown between legs, on the couch and in rooms alike.

mod briefing;
mod ceremony;
mod couch;
mod intermission;
mod line_up;
mod route;
mod standings;
mod state;
mod trophies;
mod twists;

pub use intermission::{Act, Intermission, Request};
pub use line_up::line_up;
pub use state::{CupState, Leg};
pub use trophies::{Trophies, TrophyPage};

use crate::arcade::SKILLS;
use crate::play::Cup;
use crate::prefs::Setting;

pub const LEGS: Setting = Setting::number("cup", "rounds", "Legs", 2..=Cup::MAX_LEGS as i32, 9)
    .with_help("The games take turns, and a leg lasts a little over a minute.");
const BOTS: Setting =
    Setting::number("cup", "bots", "Bots", 0..=22, 3).with_help("How many computer players take part.");
const SKILL: Setting = Setting::choice("cup", "skill", "Bot skill", SKILLS, 1).with_help("How well they play.");
pub const SETTINGS: &[&Setting] = &[&LEGS, &BOTS, &SKILL];
