//! Keeps a room set to what its gamemaster has chosen in the game's own rows.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::frontend::Room;
use super::level_loader::LevelLoader;
use crate::app::games;
use crate::prefs::Prefs;
use crate::registry::ActionGame;
use crate::ui::Context;

/// The link from the gamemaster's preferences to the room's level.
pub struct LevelChoice {
    pub game: &'static dyn ActionGame,
    loader: LevelLoader,
    /// The choice that was last loaded; `None` when it is to be loaded again.
    choice: Option<String>,
    /// The game's settings as they were last applied.
    settings: Vec<i32>,
    /// Whether the room plays something chosen here, and not a level that was named, inherited or moved on to.
    is_own_choice: bool,
    was_in_cup: bool,
}

fn settings_of(game: &dyn ActionGame, prefs: &Prefs) -> Vec<i32> {
    let settings = games::named(game.name()).map_or(&[][..], |entry| entry.settings);
    settings.iter().map(|setting| prefs.get(setting)).collect()
}

impl LevelChoice {
    /// Leaves the room as it is until the gamemaster changes something.
    pub fn new(game: &'static dyn ActionGame, prefs: &Prefs) -> Self {
        Self {
            game,
            loader: LevelLoader::default(),
            choice: Some(game.level_choice(prefs)),
            settings: settings_of(game, prefs),
            is_own_choice: false,
            was_in_cup: false,
        }
    }

    pub fn change_game(&mut self, game: &'static dyn ActionGame) {
        self.game = game;
        self.choice = None;
    }

    /// Sets the room to go on with a suspended round, until the gamemaster chooses something else.
    pub fn resume(&mut self, replay: &[u8], room: &mut Room, now: Instant) -> Result<()> {
        let (level, suspended) = self.game.suspended_level(replay)?;
        self.loader.cancel();
        self.is_own_choice = false;
        if let Some(mut gamemaster) = room.gamemaster(now) {
            gamemaster.set_level(level)?;
            gamemaster.resume_next(suspended);
        }
        Ok(())
    }

    /// Loads the choice again, since another screen may have changed the level's file.
    pub fn reload(&mut self) {
        if self.is_own_choice {
            self.choice = None;
        }
    }

    pub fn is_loading(&self, room: &Room) -> bool {
        self.choice.is_none() || self.loader.is_loading(room)
    }

    pub fn update(&mut self, room: &mut Room, now: Instant, cx: &Context) -> Result<()> {
        let is_in_cup = room.lobby().state.director.is_in_cup();
        if std::mem::replace(&mut self.was_in_cup, is_in_cup) && !is_in_cup {
            // The last leg's twist must not outlast the Cup.
            self.game = games::action_games().next().unwrap_or(self.game);
            self.choice = None;
        }
        if !room.lobby().is_playing() && !is_in_cup {
            self.apply_prefs(room, now, cx)?;
        }
        if let Some(game) = self.loader.update(room, now)? {
            // The match has moved on from the choice, and opening a page must not bring it back.
            self.game = game;
            self.choice = Some(game.level_choice(&cx.prefs));
            self.settings = settings_of(game, &cx.prefs);
            self.is_own_choice = false;
        }
        Ok(())
    }

    fn apply_prefs(&mut self, room: &mut Room, now: Instant, cx: &Context) -> Result<()> {
        let game = self.game;
        let choice = Some(game.level_choice(&cx.prefs));
        let settings = settings_of(game, &cx.prefs);
        let is_new_choice = self.choice != choice;
        if is_new_choice {
            self.loader.cancel();
        }
        if !self.loader.is_free(now) || (!is_new_choice && self.settings == settings) {
            return Ok(());
        }
        self.settings = settings;
        let tuned =
            room.level().filter(|level| !is_new_choice && game.plays(level.info())).map(|level| level.tuned(&cx.prefs));
        let Some(mut gamemaster) = room.gamemaster(now) else { return Ok(()) };
        gamemaster.hold_match();
        gamemaster.set_match_rounds(game.presentation().match_rounds(&cx.prefs));
        if let Some(level) = tuned {
            gamemaster.set_level(level?)?;
            return Ok(());
        }
        gamemaster.stage_settled();
        self.choice = choice;
        self.is_own_choice = true;
        let prefs = cx.prefs.clone();
        let disk = Arc::clone(&cx.disk);
        self.loader.load(Box::new(move || game.chosen_level(&prefs, &*disk)));
        Ok(())
    }
}
