//! Keeps a room set to what its gamemaster has chosen in the game's own rows.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::booth;
use crate::app::cup;
use crate::app::games::GameId;
use crate::arcade::{Contest, Playable};
use crate::job::Job;
use crate::net::{Laid, Room, RoundResult, State, Table};
use crate::play::{Game as _, Stage};
use crate::prefs::Prefs;
use crate::ui::Context;
use crate::with_game;

/// The level moves on this long after a round: after any last repair, and before anybody is ready.
const FOLLOW_AFTER: Duration = Duration::from_millis(900);
/// Time to read the results.
const GO_ON_AFTER: Duration = Duration::from_secs(5);

pub struct Setter {
    pub game: GameId,
    /// The choice that was last loaded; `None` when it is to be loaded again.
    choice: Option<String>,
    /// The game's settings as they were last applied.
    settings: Vec<i32>,
    job: Option<Job<Result<Box<dyn Table>>>>,
    /// Whether the room plays something chosen here, and not a file that was named or inherited.
    has_loaded: bool,
    follow_at: Option<Instant>,
    /// From then on the match goes on by itself, once everybody is ready.
    go_on_at: Option<Instant>,
    /// When a Cup moves on to its next game.
    cup_at: Option<Instant>,
}

fn settings<G: Playable>(prefs: &Prefs) -> Vec<i32> {
    G::SETTINGS.iter().map(|setting| prefs.get(setting)).collect()
}

impl Setter {
    /// Leaves the room as it is until the gamemaster changes something.
    pub fn keeping(game: GameId, cx: &Context) -> Self {
        let (choice, settings) = with_game!(game, G => (Some(G::choice(&cx.prefs)), settings::<G>(&cx.prefs)));
        Self { game, choice, settings, job: None, has_loaded: false, follow_at: None, go_on_at: None, cup_at: None }
    }

    pub fn change_game(&mut self, game: GameId) {
        (self.game, self.choice, self.job, self.go_on_at, self.cup_at) = (game, None, None, None, None);
    }

    pub fn begin_cup(&mut self, room: &mut Room, now: Instant, cx: &Context) {
        room.gamemaster(now)
            .into_iter()
            .for_each(|mut gamemaster| gamemaster.begin_cup(cx.prefs.get(&cup::ROUNDS) as u32));
        self.cup_at = Some(now);
    }

    /// As on the couch: the games by turns, on their own levels.
    fn deal_cup_round(&mut self, played: u32, now: Instant, cx: &mut Context) {
        *self = Self { go_on_at: (played > 0).then_some(now), ..Self::keeping(cup::game_of(played), cx) };
        let (prefs, disk, seed) = (cx.prefs.clone(), Arc::clone(&cx.disk), cx.rng.bits());
        with_game!(self.game, G => self.load(move || G::stage(&*disk, None, seed).map(|mut stage| {
            G::tune(&mut stage, &prefs);
            stage
        })));
    }

    /// As in a local match, the game says whether that was the last round, and what the next is played on.
    pub fn round_ended(&mut self, room: &mut Room, result: &RoundResult, now: Instant, cx: &Context) {
        let head = &room.lobby().head;
        if let Some(rounds) = head.cup {
            self.cup_at = (head.rounds_scored < rounds).then(|| now + GO_ON_AFTER);
            return room
                .gamemaster(now)
                .filter(|_| self.cup_at.is_none())
                .into_iter()
                .for_each(|mut gamemaster| gamemaster.end_match());
        }
        let is_over = with_game!(self.game, G => room.laid::<G>().is_some_and(|laid| {
            let players = result.chairs.iter().map(|chair| chair.info.clone()).collect();
            let mut contest = Contest::new(laid.stage.clone(), players, 0);
            (contest.standings, contest.rounds) = (booth::points(room), room.lobby().head.rounds_scored);
            contest.is_over(&cx.prefs)
        }));
        self.follow_at = Some(now + FOLLOW_AFTER);
        self.go_on_at = (result.summary.finished() && !is_over && result.chairs.len() > 1).then(|| now + GO_ON_AFTER);
        if let Some(mut gamemaster) = room.gamemaster(now).filter(|_| is_over) {
            gamemaster.end_match();
        }
    }

    /// The gamemaster has turned to something else.
    pub fn hold(&mut self) {
        self.go_on_at = None;
    }

    /// Another screen may have changed the level's file.
    pub fn reload(&mut self) {
        self.choice.take_if(|_| self.has_loaded);
    }

    pub fn is_loading(&self) -> bool {
        self.job.is_some() || self.choice.is_none() || self.follow_at.is_some() || self.cup_at.is_some()
    }

    pub fn update(&mut self, room: &mut Room, now: Instant, cx: &mut Context) {
        if room.lobby().is_playing() {
            return self.hold();
        }
        if self.cup_at.take_if(|at| now >= *at).is_some() {
            self.deal_cup_round(room.lobby().head.rounds_scored, now, cx);
        }
        let mut states = room.lobby().members.iter().map(|member| member.state());
        if !self.is_loading()
            && !states.any(|state| matches!(state, State::NotReady | State::Fetching { .. }))
            && self.go_on_at.take_if(|at| now >= *at).is_some()
        {
            cx.report(room.gamemaster(now).map(|mut gamemaster| gamemaster.start_round()).transpose());
            return;
        }
        let Some(table) = with_game!(self.game, G => self.next_table::<G>(room, now, cx)) else { return };
        let laid =
            table.and_then(|table| Ok(room.gamemaster(now).map(|mut gamemaster| gamemaster.lay(table)).transpose()?));
        cx.report(laid);
    }

    /// One job runs at a time, however fast the choice changes.
    fn next_table<G: Playable>(
        &mut self,
        room: &Room,
        now: Instant,
        cx: &mut Context,
    ) -> Option<Result<Box<dyn Table>>> {
        if self.job.is_some() {
            return Job::take_finished(&mut self.job).filter(|_| self.choice == Some(G::choice(&cx.prefs)));
        }
        let (choice, settings) = (Some(G::choice(&cx.prefs)), settings::<G>(&cx.prefs));
        let is_retuned = std::mem::replace(&mut self.settings, settings) != self.settings;
        let follows = self.follow_at.take_if(|at| now >= *at).is_some();
        if self.choice != choice {
            let (prefs, disk) = (cx.prefs.clone(), Arc::clone(&cx.disk));
            (self.choice, self.has_loaded) = (choice, true);
            self.load(move || {
                let mut stage = G::chosen_stage(&prefs, &*disk)?;
                G::tune(&mut stage, &prefs);
                Ok(stage)
            });
            return None;
        }
        let laid = room.laid::<G>().filter(|_| is_retuned || follows)?;
        let mut stage = laid.stage.clone();
        if is_retuned {
            G::tune(&mut stage, &cx.prefs);
        }
        if !follows {
            return Some(laid.retuned(stage.tuning).map_err(Into::into));
        }
        // The room has moved on from the choice, and opening a page must not bring it back.
        let seed = cx.rng.bits();
        self.has_loaded = false;
        self.load(move || Ok(Stage { tuning: stage.tuning.clone(), ..G::following_stage(&stage, seed)? }));
        None
    }

    fn load<G: Playable>(&mut self, stage: impl FnOnce() -> Result<Stage<G>> + Send + 'static) {
        self.job = Some(Job::start(|| Ok(Laid::table(stage()?)?)));
    }
}
