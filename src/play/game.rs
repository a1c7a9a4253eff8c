//! What an action game adds to its rules so that it can be played with no window.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use super::{Award, MatchProgress, Tally};
use crate::sim::{Bot, PlayerInfo, Seat, Setup, Sim};
use crate::store::Disk;

/// An action game: its rules, its bot, and where its levels come from.
pub trait Game: Sim {
    /// The game's name for people.
    const TITLE: &'static str;
    /// Whether the players are one crew, who play no match against each other.
    const COOPERATIVE: bool = false;
    /// The names that `--rules` takes.
    const RULE_SETS: &'static [&'static str] = &["classic"];
    /// The rule set that the attract mode shows, if it is not the default tuning.
    const DEMO_RULES: Option<&'static str> = None;
    /// The rule set of a host with no window whose command line names none, if it is not the default tuning.
    const HOST_RULES: Option<&'static str> = None;
    /// How many rounds make one leg of a Cup.
    const CUP_HEATS: u32 = 1;
    /// The awards at the end of a match, in the order of a [`Game::tally`].
    const AWARDS: &'static [Award] = &[];
    type Bot: Bot<Self>;

    /// What a seat has done in this round towards each of [`Game::AWARDS`].
    fn tally(&self, _seat: Seat) -> Tally {
        Tally::default()
    }

    /// Changes `tuning` to the rule set of this name, which is one of [`Game::RULE_SETS`].
    fn apply_rules(_tuning: &mut Self::Tuning, _name: &str) {}

    /// What to play when the command line names `file`, or nothing. The same seed gives the same
    /// stage. An error names the file and the cause.
    fn stage(disk: &dyn Disk, file: Option<&Path>, seed: u64) -> Result<Stage<Self>>;

    /// The title that [`Self::default_stage`] has now, if the calendar decides which stage that is.
    fn dated_title() -> Option<String> {
        None
    }

    /// What a command with no window plays when it names neither a file nor a seed. `seed` is of its own choosing.
    fn default_stage(disk: &dyn Disk, seed: u64) -> Result<Stage<Self>> {
        Self::stage(disk, None, seed)
    }

    /// The stage of this title that every copy of the game can make, if there is one. A guest then needs no download.
    fn built_in_stage(_title: &str) -> Option<Stage<Self>> {
        None
    }

    /// The stage of the next round of a match.
    fn following_stage(last: &Stage<Self>, _seed: u64) -> Result<Stage<Self>> {
        Ok(last.clone())
    }

    /// Whether the round of `setup`, which has just been scored, ends its match.
    fn is_match_over(_setup: &Setup<Self>, progress: &MatchProgress<'_>) -> bool {
        progress.rounds_scored >= progress.match_rounds
    }

    /// The speed in percent after so many [`SimCommand::Faster`](crate::sim::SimCommand::Faster), or
    /// `Slower` if `notches` is negative. `None` if the game ignores those commands.
    fn speed_after(&self, _notches: i32) -> Option<u32> {
        None
    }

    /// Whether this is a step at which the round is saved, so that it can be left and resumed.
    fn is_at_checkpoint(&self) -> bool {
        false
    }

    /// What is wrong in the user's own settings for this game, which [`Game::stage`] goes on without.
    fn settings_errors(_disk: &dyn Disk) -> Vec<String> {
        Vec::new()
    }

    /// The seed with which a round played here can be ranked. The same `rng` gives the same seed.
    fn own_seed(rng: u64, _disk: &dyn Disk) -> Result<u64> {
        Ok(rng)
    }

    /// What this game adds to the JSON of `simulate` and `replay --verify`, such as a score.
    fn json_fields(&self) -> Vec<(&'static str, serde_json::Value)> {
        Vec::new()
    }

    /// Whether the gamemaster of a room is asked about a newcomer who does not know its code.
    fn asks_gamemaster(_tuning: &Self::Tuning) -> bool {
        true
    }
}

/// A level and its tuning, waiting for players.
pub struct Stage<S: Sim> {
    pub title: String,
    pub level: Arc<S::Level>,
    pub tuning: S::Tuning,
    pub source_image: Option<SourceImage>,
}

/// The file that a level was read from. It is only looked at; the rules never see it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceImage {
    pub file_name: String,
    pub bytes: Arc<[u8]>,
}

impl<S: Sim> Stage<S> {
    pub fn setup(&self, players: Vec<PlayerInfo>, seed: u64, round: u32) -> Setup<S> {
        Setup { seed, round, players, level: Arc::clone(&self.level), tuning: self.tuning.clone() }
    }
}

impl<G: Game> Stage<G> {
    /// The same stage under the rule set that `--rules` has named, if it has named one.
    pub fn with_rules(mut self, name: Option<&str>) -> Result<Self> {
        if let Some(name) = name {
            G::apply_rules(&mut self.tuning, rule_set::<G>(name)?);
        }
        Ok(self)
    }
}

/// The one of [`Game::RULE_SETS`] that a user has typed.
pub fn rule_set<G: Game>(name: &str) -> Result<&'static str> {
    let found = G::RULE_SETS.iter().copied().find(|known| known.eq_ignore_ascii_case(name));
    found.with_context(|| format!("{} has no rules called {name:?}; it has {}", G::TITLE, G::RULE_SETS.join(" and ")))
}

impl<S: Sim> Clone for Stage<S> {
    fn clone(&self) -> Self {
        Self {
            title: self.title.clone(),
            level: Arc::clone(&self.level),
            tuning: self.tuning.clone(),
            source_image: self.source_image.clone(),
        }
    }
}
