//! Loading a host's next level beside the loop, with or without a window.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};

use super::frontend::{Room, game_of};
use crate::app::cup::Leg;
use crate::job::Job;
use crate::launch::random_seed;
use crate::play::NextStage;
use crate::registry::{ActionGame, AnyLevel, LoadLevel};

/// The level moves on this long after a round, so that any last repair of that round comes first.
const DELAY_AFTER_ROUND: Duration = Duration::from_millis(900);

/// Carries out the match director's changes of stage, and any that the gamemaster asks for.
#[derive(Default)]
pub struct LevelLoader {
    job: Option<Job<Result<Box<dyn AnyLevel>>>>,
    /// Whether the job's result is no longer wanted.
    is_cancelled: bool,
    /// When the last round was seen being played.
    last_round_at: Option<Instant>,
}

impl LevelLoader {
    /// Whether a job is running. One runs at a time, however fast the choice changes.
    fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Whether another level may be loaded now.
    pub fn is_free(&self, now: Instant) -> bool {
        !self.is_busy() && self.last_round_at.is_none_or(|at| now >= at + DELAY_AFTER_ROUND)
    }

    /// Whether the room's level is about to change.
    pub fn is_loading(&self, room: &Room) -> bool {
        self.is_busy() || room.lobby().state.director.next_stage().is_some()
    }

    pub fn load(&mut self, work: LoadLevel) {
        self.job = Some(Job::start(work));
        self.is_cancelled = false;
    }

    pub fn cancel(&mut self) {
        self.is_cancelled = true;
    }

    /// Call it each frame. It gives the room a level that has loaded, or begins to load the one that the
    /// director asks for, and then returns that level's game.
    pub fn update(&mut self, room: &mut Room, now: Instant) -> Result<Option<&'static dyn ActionGame>> {
        if room.lobby().is_playing() {
            self.last_round_at = Some(now);
        }
        if room.lobby().is_playing() || !room.is_host() {
            self.job = None;
            return Ok(None);
        }
        let loaded = Job::take_finished(&mut self.job).filter(|_| !self.is_cancelled);
        let next = room.lobby().state.director.next_stage().filter(|_| self.is_free(now) && loaded.is_none());
        let begun = next.map(|next| self.begin(next, room));
        let is_loading = self.is_loading(room);
        let Some(mut gamemaster) = room.gamemaster(now) else { return Ok(None) };
        gamemaster.set_loading(is_loading);
        if next.is_some() {
            gamemaster.stage_settled();
        }
        if let Some(level) = loaded {
            gamemaster.set_level(level?)?;
        }
        begun.transpose()
    }

    fn begin(&mut self, next: NextStage, room: &Room) -> Result<&'static dyn ActionGame> {
        match next {
            NextStage::Following => {
                self.load(room.level().context("the room has no level")?.following(random_seed()));
                game_of(&room.lobby().level).context("the room has no game")
            }
            NextStage::Cup(cup) => {
                let leg = Leg::of(cup).context("there is no game for a Cup")?;
                let game = leg.game;
                self.load(Box::new(move || leg.load()));
                Ok(game)
            }
        }
    }
}
