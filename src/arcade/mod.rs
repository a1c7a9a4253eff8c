//! The screens that the action games share: line-up, round, pause, results and replay. A game joins
//! them by being [`Playable`].

mod chooser;
mod contest;
mod demo;
mod gathering;
mod glide;
mod hands;
mod lineup;
mod pause;
mod playable;
mod player;
mod podium;
mod rebind;
mod results;
mod round;
pub mod seats;
mod sparks;
mod suspended;
mod watch;

pub use chooser::{Chooser, Preview};
pub use contest::Contest;
pub use demo::{Demo, demo};
pub use gathering::Gathering;
pub use glide::glided;
pub use hands::Hands;
pub use lineup::{Lineup, SKILLS, skill_of};
pub use pause::{draw_reminder, how_to_play};
pub use playable::{Legend, Playable, Show, View};
pub use player::{Seating, player_page, players_page};
pub use rebind::controls_page;
pub use results::{Standing, Table};
pub use round::{LINGER, Round};
pub use sparks::{Burst, Sparks};
pub use suspended::page as resume_page;
pub use watch::{Watch, save_replay};
