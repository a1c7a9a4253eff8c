//! What an action game adds to its rules so that people can play it in the window.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use image::RgbImage;

use super::{Contest, Legend};
use crate::controls::ActionState;
use crate::gfx::{Canvas, Point};
use crate::play::{Game, LocalRound, RenderState, Stage};
use crate::prefs::{Prefs, Profile, Setting};
use crate::sim::{Seat, Setup, Sim, Skill};
use crate::store::Disk;
use crate::ui::{Context, Row, RowAction, Tip};

pub trait Playable: Game {
    type View: View<Self>;

    /// What a round is called, in lower case.
    const ROUND: &'static str;
    /// The name and the help of playing alone with no bots, if that is a mode of its own.
    const SOLO: Option<(&'static str, &'static str)>;
    /// The rules in a few short tips.
    const HOW_TO_PLAY: &'static [Tip];
    /// All of the game's settings in the preferences, these two among them.
    const SETTINGS: &'static [&'static Setting];
    const BOTS: &'static Setting;
    /// A choice among [`super::SKILLS`].
    const SKILL: &'static Setting;
    /// How long the results stay between the rounds of a match, if they do not wait for a press.
    const INTERVAL: Option<Duration> = None;
    /// Whether a local round runs faster once only bots are left in it.
    const HURRIES: bool = false;
    /// The bots that are best to watch when nobody plays.
    const SHOW_SKILL: Skill = Skill::Normal;
    /// Whether the players are one crew, who play no match against each other.
    const COOPERATIVE: bool = false;
    /// The label of the row with which a guest keeps a host's level, if the game has levels.
    const KEEP: Option<&'static str> = None;

    fn input(hand: &ActionState, player: &Profile) -> Self::Input;
    fn legend(player: &Profile) -> Legend;

    /// Whether players are being reminded of their buttons, in a match's first round.
    fn shows_controls(&self) -> bool {
        self.ticks() == 0
    }

    /// The speed in percent once it has been ordered so many notches faster. `None` if the game takes no such orders.
    fn speed_after(&self, _notches: i32) -> Option<u32> {
        None
    }

    /// The rows that choose what to play, in the line-up and for a room's gamemaster.
    fn rows(cx: &Context) -> Vec<Row<RowAction>>;
    /// Changes whenever [`Playable::chosen_stage`] would load another level.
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
    fn tune(_stage: &mut Stage<Self>, _prefs: &Prefs) {}

    /// The stage of the next round of a match.
    fn following_stage(last: &Stage<Self>, _seed: u64) -> Result<Stage<Self>> {
        Ok(last.clone())
    }

    /// A picture of the stage that fits in `size` pixels. It runs beside the loop.
    fn preview(stage: &Stage<Self>, size: Point) -> RgbImage;

    /// The rules in force, as labels and values, for a room's guests.
    fn facts(stage: &Stage<Self>) -> Vec<(&'static str, String)>;

    /// Saves a host's level among the user's own, replacing nothing, and gives the file.
    fn keep(_stage: &Stage<Self>, _disk: &dyn Disk) -> Result<PathBuf> {
        bail!("{} has no level to keep", Self::TITLE)
    }

    fn match_is_over(contest: &Contest<Self>, prefs: &Prefs) -> bool;
    /// A few words on how a seat did, for the results.
    fn result(&self, seat: Seat) -> String;

    /// The name of a seat's team, if the round has teams.
    fn team(&self, _seat: Seat) -> Option<&'static str> {
        None
    }

    /// The results' headline, if it is not who won.
    fn headline(&self) -> Option<String> {
        None
    }

    /// True for the one step at which a local round is saved, so that it can be left and resumed.
    fn is_at_checkpoint(&self) -> bool {
        false
    }

    /// What else the results of a local round offer.
    fn result_rows(_round: &LocalRound<Self>) -> Vec<Row<RowAction>> {
        Vec::new()
    }

    /// Keeps whatever records a local round has set, and gives lines to say so.
    fn keep_records(_round: &LocalRound<Self>, _stage: &Stage<Self>, _cx: &mut Context) -> Vec<String> {
        Vec::new()
    }
}

/// What a view is to show.
pub struct ViewSetup<'a, S: Sim> {
    pub stage: &'a Stage<S>,
    pub setup: &'a Setup<S>,
    /// The seats of the people at this screen, in the order of the party.
    pub local: &'a [Seat],
    /// Each seat's points from the match's earlier rounds.
    pub standings: &'a [u32],
}

/// A round on the screen. Its camera, sparks and their chance are its own; the rules never see them.
pub trait View<S: Sim> {
    /// For a round that is under way, [`View::jumped`] follows.
    fn new(show: &ViewSetup<'_, S>, cx: &mut Context) -> Self;

    /// Told of each confirmed step once, in order.
    fn stepped(&mut self, sim: &S, events: &[S::Event], cx: &mut Context);

    /// The round has moved by more than a step, as in seeking or a repair, to `sim`.
    fn jumped(&mut self, sim: &S);

    /// A prediction was `was` and is `now` for the same step. The view glides from one to the other.
    /// `was` is a stale forecast, good only for where things were.
    fn corrected(&mut self, was: &S, now: &S);

    /// Draws on all of the canvas. `passed` is the game time since the last call: none in a pause.
    fn draw(&mut self, canvas: &mut Canvas, state: &RenderState<'_, S>, passed: Duration, cx: &Context);
}
