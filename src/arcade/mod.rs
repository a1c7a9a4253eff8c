//! The screens that the action games share: line-up, round, pause, results and replay. A game joins
//! them by being [`Playable`].

mod chooser;
mod contest;
mod demo;
mod framing;
mod gathering;
mod glide;
mod hands;
mod kept;
mod legend;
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
pub mod speed;
mod suspended;
mod table;
mod watch;

pub use chooser::{Preview, StageLoader};
pub use contest::Contest;
pub use demo::{Demo, demo};
pub use framing::{draw_surround, scrolled};
pub use gathering::PartyMenu;
pub use glide::glided;
pub use hands::LocalInputs;
pub use kept::{SAVED_REPLAYS, replays_in, save_replay};
pub use legend::{Legend, draw_reminder, how_to_play};
pub use lineup::{Lineup, SKILLS, skill_of};
pub use playable::{Playable, View, ViewSetup};
pub use player::{Seating, player_page, players_page, players_row};
pub use rebind::controls_page;
pub use results::LINGER;
pub use round::RoundScene;
pub use sparks::{Burst, Sparks};
pub use suspended::page as resume_page;
pub use table::{Scoreboard, Standing};
pub use watch::ReplayViewer;
