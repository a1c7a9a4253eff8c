//! The match director: the one place that scores rounds, ends matches and says what is played next.
//!
//! Local matches, the Cup, rooms and headless hosts all keep a [`MatchDirector`]. It is plain data, so a
//! room sends it to every guest and it survives a change of host.

use serde::{Deserialize, Serialize};

use super::Game;
use crate::sim::{Outcome, Setup, at_most};

/// The length of a match that goes by rounds, unless a setting says otherwise.
pub const DEFAULT_MATCH_ROUNDS: u32 = 3;
/// Above the players that a room can have had in it at once, with those who are away.
const MAX_SCORES: usize = 512;

/// What one player has gathered in a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Score {
    pub points: u32,
    /// Rounds won.
    pub wins: u32,
}

/// How far a match has come, for [`Game::is_match_over`].
pub struct MatchProgress<'a> {
    /// The points of each seat of the round that has just been scored.
    pub points: &'a [u32],
    pub rounds_scored: u32,
    /// The length of a match that goes by rounds.
    pub match_rounds: u32,
}

/// A match across several games, in which each player that you beat in a round is a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cup {
    pub rounds: u32,
    /// Picks the first level. The later ones follow it in order.
    seed: u32,
}

/// One round of a Cup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CupLeg {
    /// Counted from 0.
    pub index: u32,
    seed: u32,
}

impl CupLeg {
    /// The leg's game among `games`, which take turns, and the seed to give to its [`Game::stage`].
    pub fn pick<T: Copy>(self, games: &[T]) -> Option<(T, u64)> {
        let turn = (self.index as usize).checked_div(games.len())?;
        Some((games[self.index as usize % games.len()], u64::from(self.seed) + turn as u64))
    }
}

/// A change of stage that is due before the next round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextStage {
    /// The game's [`Game::following_stage`].
    Following,
    Cup(CupLeg),
}

/// The state of a match. `P` identifies a player: a seat on the couch, a member's player in a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(bound(deserialize = "P: Deserialize<'de>"))]
pub struct MatchDirector<P> {
    /// The length of a match that goes by rounds.
    pub match_rounds: u32,
    cup: Option<Cup>,
    /// The game of the rounds that have been scored.
    game: String,
    rounds_scored: u32,
    is_over: bool,
    is_stage_due: bool,
    #[serde(deserialize_with = "at_most::<_, _, MAX_SCORES>")]
    scores: Vec<(P, Score)>,
}

impl<P> Default for MatchDirector<P> {
    fn default() -> Self {
        Self {
            match_rounds: DEFAULT_MATCH_ROUNDS,
            cup: None,
            game: String::new(),
            rounds_scored: 0,
            is_over: false,
            is_stage_due: false,
            scores: Vec::new(),
        }
    }
}

impl<P: Copy + Eq> MatchDirector<P> {
    /// Clears the scores, and leaves any Cup.
    pub fn begin_match(&mut self) {
        *self = Self { match_rounds: self.match_rounds, ..Self::default() };
    }

    /// Clears the scores, and begins a Cup whose first leg is then due.
    pub fn begin_cup(&mut self, rounds: u32, seed: u32) {
        self.begin_match();
        self.cup = Some(Cup { rounds, seed });
        self.is_stage_due = true;
    }

    /// Prepares for a round of `game`. A new match begins if the last is over or was of another game.
    /// Returns whether one did.
    pub fn begin_round(&mut self, game: &str) -> bool {
        let is_other_game = self.cup.is_none() && self.rounds_scored > 0 && self.game != game;
        let is_new_match = self.is_over || is_other_game;
        if is_new_match {
            self.begin_match();
        }
        self.is_stage_due = false;
        is_new_match
    }

    /// Scores a round whose seats were held by `players`.
    ///
    /// A round adds nothing if it was given up before anybody scored, or if one player had it alone in a
    /// competitive game.
    pub fn score_round<G: Game>(&mut self, setup: &Setup<G>, players: &[P], outcome: &Outcome) {
        if self.cup.is_some() {
            self.score_cup_round(players, outcome);
            return;
        }
        if !outcome.counts() || (players.len() < 2 && !G::COOPERATIVE) {
            return;
        }
        self.add_points(players, outcome);
        G::NAME.clone_into(&mut self.game);
        if !G::COOPERATIVE {
            let points = self.points(players);
            let (rounds_scored, match_rounds) = (self.rounds_scored, self.match_rounds);
            self.is_over = G::is_match_over(setup, &MatchProgress { points: &points, rounds_scored, match_rounds });
            self.is_stage_due = true;
        }
    }

    /// As [`MatchDirector::score_round`] in a Cup, whose rules are the same for every game.
    pub fn score_cup_round(&mut self, players: &[P], outcome: &Outcome) {
        if let Some(cup) = self.cup
            && outcome.counts()
            && players.len() > 1
        {
            self.add_points(players, &self.worth(outcome));
            self.is_over = self.rounds_scored >= cup.rounds;
            self.is_stage_due = !self.is_over;
        }
    }

    fn add_points(&mut self, players: &[P], outcome: &Outcome) {
        for (&player, placing) in players.iter().zip(&outcome.placings) {
            let score = self.score_mut(player);
            score.points = score.points.saturating_add(placing.points);
            score.wins = score.wins.saturating_add(placing.won.into());
        }
        self.rounds_scored = self.rounds_scored.saturating_add(1);
    }

    /// `outcome` with the points that it is worth in this match.
    pub fn worth(&self, outcome: &Outcome) -> Outcome {
        if self.cup.is_some() { outcome.clone().scored_by_place() } else { outcome.clone() }
    }

    /// The change of stage that is due, until [`MatchDirector::stage_settled`] or the next round.
    pub fn next_stage(&self) -> Option<NextStage> {
        let next = match self.cup {
            Some(cup) => NextStage::Cup(CupLeg { index: self.rounds_scored, seed: cup.seed }),
            None => NextStage::Following,
        };
        self.is_stage_due.then_some(next)
    }

    /// Records that the next round's stage has been loaded, or chosen by hand.
    pub fn stage_settled(&mut self) {
        self.is_stage_due = false;
    }

    pub fn cup(&self) -> Option<Cup> {
        self.cup
    }

    /// What the rounds add up to, as players call it.
    pub fn prize(&self) -> &'static str {
        if self.cup.is_some() { "Cup" } else { "match" }
    }

    pub fn rounds_scored(&self) -> u32 {
        self.rounds_scored
    }

    /// Whether the scores are final. They are cleared when the next round begins.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn score(&self, player: P) -> Score {
        self.scores.iter().find(|(other, _)| *other == player).map_or_else(Score::default, |&(_, score)| score)
    }

    /// The points of each of `players`.
    pub fn points(&self, players: &[P]) -> Vec<u32> {
        players.iter().map(|&player| self.score(player).points).collect()
    }

    /// Those who have the most points.
    pub fn leaders(&self) -> impl Iterator<Item = P> {
        let best = self.scores.iter().map(|(_, score)| score.points).max();
        self.scores.iter().filter(move |(_, score)| Some(score.points) == best).map(|&(player, _)| player)
    }

    /// Forgets the scores of all but the players for whom `keep` is true.
    pub fn retain(&mut self, keep: impl Fn(P) -> bool) {
        self.scores.retain(|&(player, _)| keep(player));
    }

    fn score_mut(&mut self, player: P) -> &mut Score {
        let index = self.scores.iter().position(|(other, _)| *other == player).unwrap_or(self.scores.len());
        if index == self.scores.len() {
            self.scores.push((player, Score::default()));
        }
        &mut self.scores[index].1
    }
}
