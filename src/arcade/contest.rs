//! A match: the same entrants over several rounds, and their standings.

use anyhow::Result;

use super::Playable;
use crate::play::Stage;
use crate::prefs::Prefs;
use crate::sim::{Outcome, PlayerInfo, Rng, Seat, Setup, Sim};

pub struct Contest<S: Sim> {
    pub stage: Stage<S>,
    /// The party first, in its order, and then the bots.
    pub players: Vec<PlayerInfo>,
    /// Points for each seat.
    pub standings: Vec<u32>,
    /// How many rounds have been scored.
    pub rounds: u32,
    seed: u64,
}

impl<G: Playable> Contest<G> {
    pub fn new(stage: Stage<G>, players: Vec<PlayerInfo>, seed: u64) -> Self {
        Self { stage, standings: vec![0; players.len()], players, rounds: 0, seed }
    }

    pub fn people(&self) -> Vec<Seat> {
        (0..self.players.len()).filter(|&seat| self.players[seat].bot.is_none()).collect()
    }

    /// One entrant alone, or one crew, plays no match, only the same stage again.
    pub fn is_solo(&self) -> bool {
        self.players.len() == 1 || G::COOPERATIVE
    }

    pub fn is_over(&self, prefs: &Prefs) -> bool {
        !self.is_solo() && G::match_is_over(self, prefs)
    }

    /// The coming round.
    pub fn setup(&mut self, prefs: &Prefs) -> Setup<G> {
        G::tune(&mut self.stage, prefs);
        self.stage.setup(self.players.clone(), self.seed, self.rounds)
    }

    pub fn score(&mut self, outcome: &Outcome) {
        self.standings.iter_mut().zip(&outcome.placings).for_each(|(total, placing)| *total += placing.points);
        self.rounds += 1;
    }

    /// Moves on to the next round, which begins a new match if this one is over.
    pub fn move_on(&mut self, prefs: &Prefs) -> Result<()> {
        if self.is_over(prefs) {
            self.standings.fill(0);
            self.rounds = 0;
        }
        self.seed = Rng::new(self.seed).bits();
        if !self.is_solo() {
            self.stage = G::following_stage(&self.stage, self.seed)?;
        }
        Ok(())
    }
}
