//! The match director: the one place that scores rounds, ends matches and says what is played next.
//!
//! Local matches, the Cup, rooms and headless hosts all keep a [`MatchDirector`]. It is plain data, so a
//! room sends it to every guest and it survives a change of host.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Cup, Game, Tally, TwistDraw};
use crate::sim::{Outcome, Setup, at_most};

/// The length of a match that goes by rounds, unless a setting says otherwise.
pub const DEFAULT_MATCH_ROUNDS: u32 = 3;
/// The time between a room's rounds that start by themselves, in which people read the result.
pub const ROUND_BREAK: Duration = Duration::from_secs(5);
/// Above the players that a room can have had in it at once, with those who are away.
const MAX_SCORES: usize = 512;

/// What one player has gathered in a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Score {
    pub points: u32,
    /// Rounds won, or in a Cup legs.
    pub wins: u32,
    /// In a Cup: the players beaten in the rounds of the latest leg.
    pub heat_points: u32,
    /// The part of `points` that the last leg gave, and the part that closing up for the final did.
    pub gained: u32,
    pub caught_up: u32,
    /// Towards the game's awards.
    pub tally: Tally,
}

/// How far a match has come, for [`Game::is_match_over`].
pub struct MatchProgress<'a> {
    /// The points of each seat of the round that has just been scored.
    pub points: &'a [u32],
    pub rounds_scored: u32,
    /// The length of a match that goes by rounds.
    pub match_rounds: u32,
}

/// A change of stage that is due before the next round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextStage {
    /// The game's [`Game::following_stage`].
    Following,
    /// The leg that this Cup has come to.
    Cup(Cup),
}

/// The state of a match. `P` identifies a player: a seat on the couch, a member's player in a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(bound(deserialize = "P: Deserialize<'de>"))]
pub struct MatchDirector<P> {
    /// The length of a match that goes by rounds.
    pub match_rounds: u32,
    cup: Option<Cup>,
    /// Who picks, or has picked, the twist of the Cup's present leg.
    picker: Option<P>,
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
            picker: None,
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
    pub fn begin_cup(&mut self, legs: u8, seed: u32) {
        self.begin_match();
        self.cup = Some(Cup { legs, legs_played: 0, heats_played: 0, pick: None, seed });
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
        if self.cup.is_some_and(|cup| cup.heats_played == 0) {
            for (_, score) in &mut self.scores {
                score.heat_points = 0;
            }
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
            self.score_heat(players, outcome, G::CUP_HEATS);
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

    /// Scores one of the `heats` rounds of a Cup's leg. Its rules are the same for every game.
    pub fn score_heat(&mut self, players: &[P], outcome: &Outcome, heats: u32) {
        let Some(mut cup) = self.cup.filter(|_| !self.is_over && outcome.counts() && players.len() > 1) else { return };
        for (&player, placing) in players.iter().zip(self.worth(outcome).placings) {
            let score = self.score_mut(player);
            score.heat_points = score.heat_points.saturating_add(placing.points);
        }
        self.rounds_scored = self.rounds_scored.saturating_add(1);
        cup.heats_played = cup.heats_played.saturating_add(1);
        if u32::from(cup.heats_played) >= heats {
            self.score_leg(players, if cup.is_at_final() { Cup::FINAL_FACTOR } else { 1 });
            cup = Cup { legs_played: cup.legs_played.saturating_add(1), heats_played: 0, pick: None, ..cup };
            if cup.is_at_final() {
                self.close_up(players);
            }
            self.is_over = cup.legs_played >= cup.legs;
            self.is_stage_due = !self.is_over;
            // Who is last is judged before the field has closed up.
            let earned = |&player: &P| self.score(player).points.saturating_sub(self.score(player).caught_up);
            let last = players.iter().copied().min_by_key(earned);
            self.picker = last.filter(|_| !self.is_over && cup.twist_draw() == TwistDraw::Pick);
        }
        self.cup = Some(cup);
    }

    /// Gives everybody who took part in a leg `factor` points for each player that they beat in it.
    fn score_leg(&mut self, players: &[P], factor: u32) {
        let took_part = |(player, score): &(P, Score)| players.contains(player) || score.heat_points > 0;
        let results: Vec<u32> =
            self.scores.iter().filter(|entry| took_part(entry)).map(|(_, score)| score.heat_points).collect();
        for (_, score) in &mut self.scores {
            score.gained = factor * results.iter().filter(|&&other| other < score.heat_points).count() as u32;
            score.caught_up = 0;
            score.points = score.points.saturating_add(score.gained);
            let has_won = score.heat_points > 0 && results.iter().all(|&other| other <= score.heat_points);
            score.wins = score.wins.saturating_add(has_won.into());
        }
    }

    /// Shrinks all gaps to the leader alike, until the last of `players` can draw level by winning the final.
    fn close_up(&mut self, players: &[P]) {
        let best = self.scores.iter().map(|(_, score)| score.points).max().unwrap_or(0);
        let widest = players.iter().map(|&player| best - self.score(player).points).max().unwrap_or(0);
        let reach = Cup::FINAL_FACTOR * (players.len() as u32 - 1);
        if widest <= reach {
            return;
        }
        for &player in players {
            let score = self.score_mut(player);
            let gap = best - score.points;
            score.caught_up = gap - (u64::from(gap) * u64::from(reach)).div_ceil(widest.into()) as u32;
            score.points += score.caught_up;
        }
    }

    /// Who picks, or has picked, the twist of the Cup's present leg.
    pub fn picker(&self) -> Option<P> {
        self.picker
    }

    /// Whether the Cup's next leg waits for [`MatchDirector::pick_twist`].
    pub fn awaits_pick(&self) -> bool {
        self.picker.is_some() && self.cup.is_some_and(|cup| cup.pick.is_none())
    }

    /// Takes one of the leg's [`Cup::CHOICES`]. Returns false if there is no such choice to make.
    pub fn pick_twist(&mut self, choice: u8) -> bool {
        let is_open = self.awaits_pick() && usize::from(choice) < Cup::CHOICES;
        if let Some(cup) = self.cup.as_mut().filter(|_| is_open) {
            cup.pick = Some(choice);
        }
        is_open
    }

    /// Counts a round that has just been scored towards the match's awards.
    pub fn add_tallies<G: Game>(&mut self, players: &[P], sim: &G) {
        for (player, score) in &mut self.scores {
            let tally = players.iter().position(|other| other == player).map(|seat| sim.tally(seat));
            for (total, count) in score.tally.iter_mut().zip(tally.unwrap_or_default()) {
                *total = total.saturating_add(count);
            }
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
        let next = self.cup.map_or(NextStage::Following, NextStage::Cup);
        (self.is_stage_due && !self.awaits_pick()).then_some(next)
    }

    /// Records that the next round's stage has been loaded, or chosen by hand.
    pub fn stage_settled(&mut self) {
        self.is_stage_due = false;
    }

    pub fn cup(&self) -> Option<Cup> {
        self.cup
    }

    /// Whether a Cup has begun, and has not ended.
    pub fn is_in_cup(&self) -> bool {
        self.cup.is_some() && !self.is_over
    }

    /// How many rounds on the same footing come before the next: those of the match, or of the Cup's leg.
    pub fn round_of_match(&self) -> u32 {
        self.cup.map_or(self.rounds_scored, |cup| cup.heats_played.into())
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

    /// The points of each of `players` in the match, or in the Cup's latest leg.
    pub fn points(&self, players: &[P]) -> Vec<u32> {
        let scores = players.iter().map(|&player| self.score(player));
        scores.map(|score| if self.cup.is_some() { score.heat_points } else { score.points }).collect()
    }

    /// What a player is ranked by: their points and then, once a Cup is over, what its final gave them.
    pub fn merit(&self, player: P) -> (u32, u32) {
        self.merit_of(&self.score(player))
    }

    fn merit_of(&self, score: &Score) -> (u32, u32) {
        (score.points, if self.is_over && self.cup.is_some() { score.gained } else { 0 })
    }

    /// Those who have the highest [`MatchDirector::merit`].
    pub fn leaders(&self) -> impl Iterator<Item = P> {
        let best = self.scores.iter().map(|(_, score)| self.merit_of(score)).max();
        self.scores.iter().filter(move |(_, score)| Some(self.merit_of(score)) == best).map(|&(player, _)| player)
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
