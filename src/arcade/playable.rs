//! What an action game adds to its rules so that people can play it in the window.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use image::RgbImage;

use super::{CupRules, Legend};
use crate::controls::ActionState;
use crate::gfx::{Canvas, Point, Rect};
use crate::net::Round;
use crate::play::{DEFAULT_MATCH_ROUNDS, Game, LocalRound, RenderState, Stage};
use crate::prefs::{Prefs, Profile, Setting};
use crate::sim::{PlayerInfo, Seat, Setup, Sim, Skill};
use crate::sound::{Fanfare, Music, Tune};
use crate::store::Disk;
use crate::ui::{Context, Row, RowAction, Tip};

/// An action game that the shared screens can show: its view, its controls and its results.
pub trait Playable: LevelMenu {
    type View: View<Self>;

    const PRESENTATION: &'static Presentation;
    const CUP: &'static CupRules<Self>;

    /// The tune of the game's line-up, and as a rule of its rounds.
    const TUNE: Tune;

    /// For a game in which someone alone restarts with one press: how a retry is tuned, so that it begins at once.
    const QUICK_RETRY: Option<fn(&mut Self::Tuning)> = None;

    /// Pictures for How to play, under the tips.
    const GUIDE: Option<Guide> = None;

    /// Whether the results stand beside the round's last picture, and not over it. See [`View::draw_picture`].
    const RESULTS_BESIDE: bool = false;

    /// How long the view goes on showing something of a round once its results are due.
    const FINALE: Duration = Duration::ZERO;

    /// The line-up's rows for the game's own ways to play alone.
    fn solo_rows(_cx: &Context) -> Vec<Row<RowAction>> {
        Vec::new()
    }

    /// How many of the `bots` in the preferences play beside so many people.
    fn bots_beside(_people: usize, bots: usize, _tuning: &Self::Tuning) -> usize {
        bots
    }

    /// Turns what a player holds into the game's input.
    fn input(actions: &ActionState, profile: &Profile) -> Self::Input;
    fn legend(profile: &Profile) -> Legend;

    /// The legend of this round, for a game whose rule sets give the buttons different meanings.
    fn round_legend(&self) -> fn(&Profile) -> Legend {
        Self::legend
    }

    /// Whether players are being reminded of their buttons, in a match's first round.
    fn shows_controls(&self) -> bool {
        self.ticks() == 0
    }

    /// The music of this moment of the round, wherever it is shown. The screens calm it for results and duck it for
    /// a pause.
    fn music(&self) -> Music {
        Music::of(Self::TUNE)
    }

    /// What is played when this round has ended its match.
    fn closing_fanfare(&self) -> Option<Fanfare> {
        Some(Fanfare::Match)
    }

    /// The points that win this round's match, if that goes to a target.
    fn match_target(&self) -> Option<u32> {
        None
    }

    /// Describes a round that is over, for the results.
    fn report(&self) -> RoundReport;

    /// The game's own picture of a round that is over, which the results show in place of their table.
    fn summary(&self, _players: &[PlayerInfo]) -> Option<DrawSummary> {
        None
    }

    /// Stores whatever records a local round has set.
    fn save_records(_round: &LocalRound<Self>, _stage: &Stage<Self>, _cx: &mut Context) -> SavedRecords {
        SavedRecords::default()
    }

    /// Stores whatever records the people at this PC have set in a room's round, and says what they are.
    fn save_room_records(_round: &Round<Self>, _cx: &mut Context) -> Vec<String> {
        Vec::new()
    }
}

/// A strip of a game's own pictures, across How to play.
pub struct Guide {
    pub height: i32,
    pub draw: fn(&mut Canvas, Rect),
}

/// Draws a round's summary in an area of at least 410 by 230 units, or of 200 by 120 beside the picture.
pub type DrawSummary = Box<dyn Fn(&mut Canvas, Rect)>;

/// The words and the pacing with which the shared screens present a game.
pub struct Presentation {
    /// What a round is called, in lower case.
    pub round: &'static str,
    /// The name and the help of playing alone with no bots, if that is a mode of its own.
    pub solo: Option<(&'static str, &'static str)>,
    /// The rules in a few short tips.
    pub tips: &'static [Tip],
    /// The setting for the number of bots.
    pub bots: &'static Setting,
    /// The setting for their skill: a choice among [`super::SKILLS`].
    pub skill: &'static Setting,
    /// The setting for the length of a match, if that goes by rounds.
    pub match_rounds: Option<&'static Setting>,
    /// The bots that are best to watch when nobody plays.
    pub demo_skill: Skill,
    /// How long the results stay between the rounds of a match, if they do not wait for a press.
    pub results_time: Option<Duration>,
    /// Whether a local round runs faster once only bots are left in it.
    pub fast_forwards: bool,
}

impl Presentation {
    pub fn match_rounds(&self, prefs: &Prefs) -> u32 {
        self.match_rounds.map_or(DEFAULT_MATCH_ROUNDS, |setting| prefs.get(setting) as u32)
    }
}

/// A game's own account of a finished round.
pub struct RoundReport {
    /// The results' headline, if it is not who won.
    pub headline: Option<String>,
    /// A few words on how each seat did.
    pub results: Vec<String>,
    /// The name of each seat's team. It is empty if the round has no teams.
    pub teams: Vec<&'static str>,
}

/// What the results of a local round say and offer about its records.
#[derive(Default)]
pub struct SavedRecords {
    pub notes: Vec<String>,
    /// Makes the rows that the results' menu gains.
    pub rows: Option<Box<dyn Fn() -> Vec<Row<RowAction>>>>,
}

/// The choice of an action game's level and rules, in the line-up and for a room's gamemaster.
pub trait LevelMenu: Game {
    /// The rows that choose what to play.
    fn rows(cx: &Context) -> Vec<Row<RowAction>>;
    /// A key that changes whenever [`LevelMenu::chosen_stage`] would load another level.
    fn choice(prefs: &Prefs) -> String;
    /// What those rows have chosen. It runs beside the loop.
    fn chosen_stage(prefs: &Prefs, disk: &dyn Disk) -> Result<Stage<Self>>;

    /// What `coinbox GAME play` starts with.
    fn named_stage(file: Option<&Path>, seed: Option<u64>, cx: &mut Context) -> Result<Stage<Self>> {
        match (file, seed) {
            (None, None) => Self::chosen_stage(&cx.prefs, &*cx.disk),
            _ => Self::stage(&*cx.disk, file, seed.unwrap_or_else(|| cx.rng.bits())),
        }
    }

    /// Applies the preferences that tune the rules. It is cheap, and done before every round.
    fn tune(stage: &mut Stage<Self>, prefs: &Prefs);
    /// A picture of the stage that fits in `size` pixels. It runs beside the loop.
    fn preview(stage: &Stage<Self>, size: Point) -> RgbImage;
    /// The rules in force, as labels and values, for a room's guests.
    fn facts(stage: &Stage<Self>) -> Vec<(&'static str, String)>;
    /// The label of the row with which a guest saves a host's level, if the stage has one to save.
    fn save_label(stage: &Stage<Self>) -> Option<&'static str>;
    /// Saves a host's level among the user's own, replacing nothing, and returns the file.
    fn save_level(stage: &Stage<Self>, disk: &dyn Disk) -> Result<PathBuf>;
}

/// The round that a new view is to show.
pub struct ViewSetup<'a, S: Sim> {
    pub stage: &'a Stage<S>,
    pub setup: &'a Setup<S>,
    /// The seats of the people at this screen, in the order of the party.
    pub local: &'a [Seat],
    /// Each seat's points from the match's earlier rounds.
    pub standings: &'a [u32],
}

/// A round on the screen. Its camera, sparks and their random numbers are its own; the rules never see them.
pub trait View<S: Sim> {
    /// For a round that is under way, [`View::jumped`] follows.
    fn new(setup: &ViewSetup<'_, S>, cx: &mut Context) -> Self;

    /// Told of each confirmed step once, in order.
    fn stepped(&mut self, sim: &S, events: &[S::Event], cx: &mut Context);

    /// The round has moved by more than a step, as in seeking or a repair, to `sim`.
    fn jumped(&mut self, sim: &S);

    /// A prediction was `was` and is `now` for the same step. The view glides from one to the other.
    /// `was` is a stale prediction, good only for where things were.
    fn corrected(&mut self, was: &S, now: &S);

    /// Takes the time for which a local round is to stand still, so that a heavy hit is felt. A room never stops.
    fn take_hit_stop(&mut self) -> Duration {
        Duration::ZERO
    }

    /// Draws on all of the canvas. `elapsed` is the game time since the last call: none in a pause.
    fn draw(&mut self, canvas: &mut Canvas, state: &RenderState<'_, S>, elapsed: Duration, cx: &Context);

    /// As [`View::draw`] with no scores, for results to stand beside. It need not fill the canvas.
    fn draw_picture(&mut self, canvas: &mut Canvas, state: &RenderState<'_, S>, elapsed: Duration, cx: &Context) {
        self.draw(canvas, state, elapsed, cx);
    }

    /// Called in each frame, even once the round is over, for sounds that belong to no step.
    fn play_due_sounds(&mut self, _cx: &mut Context) {}
}
