//! A match on the couch: the same players over several rounds.

use anyhow::Result;

use super::Playable;
use crate::play::{MatchDirector, Stage};
use crate::prefs::Prefs;
use crate::sim::{Outcome, PlayerInfo, Rng, Seat, Setup, Sim};

/// The players and the stage of a local match. Its [`MatchDirector`] has the rules.
pub struct LocalMatch<S: Sim> {
    pub stage: Stage<S>,
    /// The party first, in its order, and then the bots.
    pub players: Vec<PlayerInfo>,
    pub director: MatchDirector<Seat>,
    /// How many rounds of this match have been played, scored or not.
    pub rounds_played: u32,
    /// The rule set that the command line has named. It overrides the preferences.
    pub rules: Option<&'static str>,
    /// The seats of a resumed round whose people are not here, in order. The next round is played without them.
    pub(super) absent: Vec<Seat>,
    /// Whether the stage is played under its own tuning, and not the preferences'.
    pub keeps_tuning: bool,
    /// Whether one person is after a record. Any bots are then part of the stage, and no match is played.
    pub(super) is_trial: bool,
    /// Whether the coming round is not the first attempt.
    pub(super) is_retry: bool,
    seed: u64,
}

impl<G: Playable> LocalMatch<G> {
    pub fn new(stage: Stage<G>, players: Vec<PlayerInfo>, seed: u64) -> Self {
        Self {
            stage,
            players,
            director: MatchDirector::default(),
            rounds_played: 0,
            rules: None,
            absent: Vec::new(),
            keeps_tuning: false,
            is_trial: false,
            is_retry: false,
            seed,
        }
    }

    pub(super) fn seats(&self) -> Vec<Seat> {
        (0..self.players.len()).collect()
    }

    /// The seats of the people who are here.
    pub(super) fn people(&self) -> Vec<Seat> {
        (0..self.players.len())
            .filter(|&seat| self.players[seat].bot.is_none() && !self.absent.contains(&seat))
            .collect()
    }

    /// Whether this is one player alone, or one crew, who play no match, only the same stage again.
    pub(super) fn is_solo(&self) -> bool {
        self.players.len() == 1 || self.is_trial || G::COOPERATIVE
    }

    /// The game's [`Playable::QUICK_RETRY`], if one person is playing alone.
    pub(super) fn quick_retry(&self) -> Option<fn(&mut G::Tuning)> {
        G::QUICK_RETRY.filter(|_| self.is_trial || matches!(&self.players[..], [player] if player.bot.is_none()))
    }

    /// The setup of the coming round, under the preferences as they are now.
    pub(super) fn setup(&mut self, prefs: &Prefs) -> Setup<G> {
        if !self.keeps_tuning {
            G::tune(&mut self.stage, prefs);
        }
        if let Some(hasten) = self.quick_retry().filter(|_| self.is_retry) {
            hasten(&mut self.stage.tuning);
        }
        if let Some(name) = self.rules {
            G::apply_rules(&mut self.stage.tuning, name);
        }
        self.director.match_rounds = G::PRESENTATION.match_rounds(prefs);
        self.stage.setup(self.players.clone(), self.seed, self.rounds_played)
    }

    pub(super) fn score(&mut self, setup: &Setup<G>, sim: &G, outcome: &Outcome) {
        if !self.is_trial {
            self.director.score_round(setup, &self.seats(), outcome);
            self.director.add_tallies(&self.seats(), sim);
        }
        self.rounds_played += 1;
    }

    /// Moves on to the next round, which begins a new match if this one is over.
    pub(super) fn next_round(&mut self) -> Result<()> {
        let is_stage_due = self.director.next_stage().is_some();
        if self.director.begin_round(G::NAME) {
            self.rounds_played = 0;
        }
        self.seed = Rng::new(self.seed).bits();
        if is_stage_due {
            self.stage = G::following_stage(&self.stage, self.seed)?;
        }
        Ok(())
    }
}
