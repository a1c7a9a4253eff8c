//! A room's level and round with the game's type erased, and with what the screens need of them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::arcade::{
    LocalInputs, LocalMatch, Playable, Preview, ResultSlot, RoundScene, Scoreboard, View, ViewSetup, draw_reminder,
};
use crate::gfx::{Canvas, Rect};
use crate::net::{DynLevel, DynRound, Level, PlayerId, Round, RoundObserver, RoundRole};
use crate::play::{MatchDirector, Stage};
use crate::prefs::Prefs;
use crate::sim::{PlayerInfo, Seat, SimError};
use crate::sound::{Fanfare, Music};
use crate::store::Disk;
use crate::ui::{Context, Scene};

/// Slow work that gives a level, to be run beside the loop.
pub type LoadLevel = Box<dyn FnOnce() -> Result<Box<dyn AnyLevel>> + Send>;

/// A room's [`Level`], of any game.
pub trait AnyLevel: DynLevel {
    fn start_round(&self, now: Instant, role: RoundRole) -> Result<Box<dyn AnyRound>, SimError>;
    /// The next leg of a Cup on the couch. It leaves its results in `slot`, with `director` as it then stands.
    fn local_leg(
        &self,
        players: Vec<PlayerInfo>,
        director: MatchDirector<Seat>,
        slot: ResultSlot,
        cx: &mut Context,
    ) -> Result<Box<dyn Scene>>;
    /// What the players are to do, if this is a leg of the Cup.
    fn cup_goal(&self) -> String;
    /// The same level, tuned by the preferences.
    fn tuned(&self, prefs: &Prefs) -> Result<Box<dyn AnyLevel>>;
    /// The level of the match's next round, with the same tuning.
    fn following(&self, seed: u64) -> LoadLevel;
    fn draw_preview(&self, preview: &mut Preview, canvas: &mut Canvas, area: Rect);
    /// The rules in force, as labels and values.
    fn facts(&self) -> Vec<(&'static str, String)>;
    /// The label of the row that saves this level, if there is anything to save.
    fn save_label(&self) -> Option<&'static str>;
    /// Saves it among the user's own levels, and returns the file.
    fn save(&self, disk: &dyn Disk) -> Result<PathBuf>;
}

/// Packs a stage for a room, after tuning it by `prefs` if there are any.
pub(super) fn pack<G: Playable>(mut stage: Stage<G>, prefs: Option<&Prefs>) -> Result<Box<dyn AnyLevel>> {
    if let Some(prefs) = prefs {
        G::tune(&mut stage, prefs);
    }
    Ok(Box::new(Level::pack(stage)?))
}

impl<G: Playable> AnyLevel for Level<G> {
    fn start_round(&self, now: Instant, role: RoundRole) -> Result<Box<dyn AnyRound>, SimError> {
        Ok(Box::new(ViewedRound { round: Round::new(now, self.stage(), role)?, view: None, inputs: None }))
    }

    fn local_leg(
        &self,
        players: Vec<PlayerInfo>,
        mut director: MatchDirector<Seat>,
        slot: ResultSlot,
        cx: &mut Context,
    ) -> Result<Box<dyn Scene>> {
        director.begin_round(G::NAME);
        let mut local_match = LocalMatch::new(self.stage().clone(), players, cx.rng.bits());
        local_match.keeps_tuning = true;
        local_match.director = director;
        Ok(Box::new(RoundScene::start(local_match, cx)?.reporting_to(slot)))
    }

    fn cup_goal(&self) -> String {
        (G::CUP.goal)(self.stage())
    }

    fn tuned(&self, prefs: &Prefs) -> Result<Box<dyn AnyLevel>> {
        let mut stage = self.stage().clone();
        G::tune(&mut stage, prefs);
        Ok(Box::new(self.with_tuning(stage.tuning)?))
    }

    fn following(&self, seed: u64) -> LoadLevel {
        let last = self.clone();
        Box::new(move || {
            let next = G::following_stage(last.stage(), seed)?;
            if Arc::ptr_eq(&next.level, &last.stage().level) {
                return Ok(Box::new(last));
            }
            pack(Stage { tuning: last.stage().tuning.clone(), ..next }, None)
        })
    }

    fn draw_preview(&self, preview: &mut Preview, canvas: &mut Canvas, area: Rect) {
        preview.draw(canvas, area, self.stage());
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        G::facts(self.stage())
    }

    fn save_label(&self) -> Option<&'static str> {
        G::save_label(self.stage())
    }

    fn save(&self, disk: &dyn Disk) -> Result<PathBuf> {
        G::save_level(self.stage(), disk)
    }
}

/// A room's [`Round`], of any game, with its view.
pub trait AnyRound: AsRef<dyn DynRound> + AsMut<dyn DynRound> {
    /// Whether [`AnyRound::open_view`] has been called. A headless program never calls it.
    fn has_view(&self) -> bool;
    /// `standings` has each seat's points from the match's earlier rounds.
    fn open_view(&mut self, standings: &[u32], cx: &mut Context);
    /// Moves the round on by one frame. The party's buttons reach it only while `is_steering`.
    fn advance(&mut self, now: Instant, is_steering: bool, cx: &mut Context);
    /// `elapsed` is the game time since the last call.
    fn draw(&mut self, canvas: &mut Canvas, elapsed: Duration, cx: &Context);
    /// See [`View::draw_picture`].
    fn draw_picture(&mut self, canvas: &mut Canvas, elapsed: Duration, cx: &Context);
    /// Reminds the players at this PC of their buttons, if the round is at its start.
    fn draw_reminder(&self, canvas: &mut Canvas, cx: &Context);
    /// The music of the confirmed state.
    fn music(&self) -> Music;
    /// What is played when this round has ended its match.
    fn closing_fanfare(&self) -> Option<Fanfare>;
    /// In percent, if the game's speed can be changed.
    fn speed(&self) -> Option<u32>;
    /// The results, once the round is over and `director` has scored it.
    fn scoreboard(&self, director: &MatchDirector<PlayerId>) -> Option<Scoreboard>;
    /// See [`Playable::save_room_records`].
    fn save_records(&self, cx: &mut Context) -> Vec<String>;
}

struct ViewedRound<G: Playable> {
    round: Round<G>,
    view: Option<G::View>,
    /// `None` while a menu has the buttons.
    inputs: Option<LocalInputs>,
}

struct ViewObserver<'a, G: Playable> {
    view: &'a mut G::View,
    cx: &'a mut Context,
}

impl<G: Playable> RoundObserver<G> for ViewObserver<'_, G> {
    fn stepped(&mut self, sim: &G, events: &[G::Event]) {
        self.view.stepped(sim, events, self.cx);
    }

    fn corrected(&mut self, old: &G, new: &G) {
        self.view.corrected(old, new);
    }

    fn jumped(&mut self, sim: &G) {
        self.view.jumped(sim);
    }
}

impl<G: Playable> AsRef<dyn DynRound> for ViewedRound<G> {
    fn as_ref(&self) -> &(dyn DynRound + 'static) {
        &self.round
    }
}

impl<G: Playable> AsMut<dyn DynRound> for ViewedRound<G> {
    fn as_mut(&mut self) -> &mut (dyn DynRound + 'static) {
        &mut self.round
    }
}

impl<G: Playable> AnyRound for ViewedRound<G> {
    fn has_view(&self) -> bool {
        self.view.is_some()
    }

    fn open_view(&mut self, standings: &[u32], cx: &mut Context) {
        let local = self.round.local_seats();
        let setup = ViewSetup { stage: self.round.stage(), setup: self.round.setup(), local: &local, standings };
        self.view = Some(G::View::new(&setup, cx));
    }

    fn advance(&mut self, now: Instant, is_steering: bool, cx: &mut Context) {
        let Some(view) = &mut self.view else { return };
        view.play_due_sounds(cx);
        if is_steering {
            let inputs = self.inputs.get_or_insert_with(|| LocalInputs::new(&self.round.local_seats(), cx));
            inputs.update(cx);
            self.round.advance(now, inputs, &mut ViewObserver { view, cx });
        } else {
            self.inputs = None;
            self.round.advance(now, &mut (), &mut ViewObserver { view, cx });
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, elapsed: Duration, cx: &Context) {
        if let Some(view) = &mut self.view {
            view.draw(canvas, &self.round.render_state(), elapsed, cx);
        }
    }

    fn draw_picture(&mut self, canvas: &mut Canvas, elapsed: Duration, cx: &Context) {
        if let Some(view) = &mut self.view {
            view.draw_picture(canvas, &self.round.render_state(), elapsed, cx);
        }
    }

    fn draw_reminder(&self, canvas: &mut Canvas, cx: &Context) {
        if self.round.render_state().from.shows_controls() {
            // The room may have changed a name or a colour that clashed, so the players are the round's.
            let players = &self.round.setup().players;
            let local: Vec<PlayerInfo> =
                self.round.local_seats().into_iter().map(|seat| players[seat].clone()).collect();
            draw_reminder(canvas, self.round.confirmed().round_legend(), &local, cx);
        }
    }

    fn music(&self) -> Music {
        self.round.confirmed().music()
    }

    fn closing_fanfare(&self) -> Option<Fanfare> {
        self.round.confirmed().closing_fanfare()
    }

    fn speed(&self) -> Option<u32> {
        self.round.confirmed().speed_after(0)
    }

    fn scoreboard(&self, director: &MatchDirector<PlayerId>) -> Option<Scoreboard> {
        let outcome = self.round.summary()?.outcome.as_ref()?;
        let ids = self.round.start().player_ids();
        Some(Scoreboard::of_round(self.round.confirmed(), outcome, &self.round.setup().players, director, &ids))
    }

    fn save_records(&self, cx: &mut Context) -> Vec<String> {
        G::save_room_records(&self.round, cx)
    }
}
