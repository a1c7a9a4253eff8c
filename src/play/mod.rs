//! What drives a `Sim`: local play, replays and prediction. Nothing here knows of a screen.

mod cup;
mod director;
mod game;
mod local;
mod playback;
pub mod predict;
mod replay;
mod roster;
mod timing;

pub use cup::{Cup, CupLeg, TwistDraw};
pub use director::{DEFAULT_MATCH_ROUNDS, MatchDirector, MatchProgress, NextStage, Score};
pub use game::{Game, SourceImage, Stage, rule_set};
pub use local::{InputSource, LocalRound};
pub use playback::Playback;
pub use replay::{Recorder, Replay, Summary, check_replaceable, game_of_replay, read_replay_file};
pub use roster::{ALIKE_COLOURS, add_bots, colour_gap, nearest_seat_colour, seat_colour};
pub use timing::{RenderState, StepClock};
