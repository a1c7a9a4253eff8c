//! The screens that the action games share: line-up, round, pause, results and replay. A game joins
//! them by being [`Playable`].

mod demo;
mod legend;
mod lineup;
mod local_inputs;
mod local_match;
mod party_menu;
mod pause;
mod playable;
mod player;
mod podium;
mod rebind;
mod replay_list;
mod replay_store;
mod replay_viewer;
mod results;
mod round;
mod scoreboard;
pub mod seats;
mod sparks;
pub mod speed;
mod stage_loader;
pub mod suspended;
mod viewport;

pub use demo::{Demo, demo, scripted_demo};
pub use legend::{Legend, draw_reminder, how_to_play};
pub use lineup::{Lineup, SKILLS, skill_of};
pub use local_inputs::LocalInputs;
pub use local_match::LocalMatch;
pub use party_menu::PartyMenu;
pub use playable::{DrawSummary, LevelMenu, Playable, Presentation, RoundReport, SavedRecords, View, ViewSetup};
pub use player::{Seating, player_page, players_page, players_row};
pub use rebind::controls_page;
pub use replay_list::{ReplayList, ReplayReader};
pub use replay_store::{SAVED_REPLAYS, replays_in, save_replay};
pub use replay_viewer::ReplayViewer;
pub use results::LINGER;
pub use round::{OutcomeSlot, RoundScene};
pub use scoreboard::{ScoreLine, Scoreboard};
pub use sparks::{Burst, Sparks};
pub use stage_loader::{Preview, StageLoader};
pub use suspended::page as resume_page;
pub use viewport::{decay_error, draw_surround, scrolled};
