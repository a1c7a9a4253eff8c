//! What drives a `Sim`: local play, replays and prediction. Nothing here knows of a screen.

mod awards;
mod cup;
mod director;
mod game;
mod local;
mod medal;
mod playback;
pub mod predict;
mod replay;
mod roster;
mod timing;

pub use awards::{Award, Honour, Tally, hand_out};
pub use cup::{Cup, CupLeg, TwistDraw};
pub use director::{DEFAULT_MATCH_ROUNDS, MatchDirector, MatchProgress, NextStage, ROUND_BREAK, Score};
pub use game::{Game, SourceImage, Stage, rule_set};
pub use local::{InputSource, LocalRound};
pub use medal::Medal;
pub use playback::Playback;
pub use replay::{Recorder, Replay, Summary, check_replaceable, game_of_replay, read_replay_file};
pub use roster::{
    SAFE_COLOURS, SEAT_COLOURS, add_bots, are_alike, colour_name, look_distinct, safe_colour_index, seat_colour,
};
pub use timing::{RenderState, StepClock};
