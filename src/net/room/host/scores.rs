//! The room's match: the host gives each round to the match director, and announces what comes of it.

use std::time::Duration;

use super::Gamemaster;
use crate::net::Frontend;
use crate::net::room::{MemberKind, RoundResult};

/// The time between rounds that start by themselves, in which people read the result.
pub(super) const BREAK: Duration = Duration::from_secs(5);
const BREAK_FOR_PROGRAMS: Duration = Duration::from_secs(1);

impl<F: Frontend> Gamemaster<'_, F> {
    /// Starts a new match.
    pub fn clear_scores(&mut self) {
        self.common.lobby.state.director.begin_match();
        self.log("A new match begins.");
    }

    pub fn begin_cup(&mut self, rounds: u32) {
        self.common.lobby.state.director.begin_cup(rounds, self.host.rng.below(1000));
        self.log(&format!("A Cup of {rounds} rounds begins: each player that you beat is a point."));
    }

    /// Sets the length of a match that goes by rounds.
    pub fn set_match_rounds(&mut self, rounds: u32) {
        self.common.lobby.state.director.match_rounds = rounds;
    }

    pub(super) fn score(&mut self, result: &RoundResult) {
        let lobby = &mut self.common.lobby;
        if let Some(round) = self.common.round.get() {
            round.score(&mut lobby.state.director);
        }
        lobby.state.playing.clear();
        lobby.state.rounds_played = result.number;
        lobby.state.pause = None;
        for member in &mut lobby.members {
            member.ready = false;
        }
        let has_people = lobby.members.iter().any(|member| member.kind == MemberKind::People && !member.away);
        self.host.break_ends = self.now + if has_people { BREAK } else { BREAK_FOR_PROGRAMS };
        self.send_confirmed();
        self.log(&match result.winner() {
            Some(winner) => format!("{winner} won round {}.", result.number),
            None if result.summary.finished() => format!("Nobody won round {}.", result.number),
            None => format!("Round {} was ended.", result.number),
        });
        let director = &self.common.lobby.state.director;
        if director.is_over() {
            let verb = if director.leaders().count() > 1 { "share" } else { "takes" };
            self.log(&format!("{} {verb} the {}!", self.common.lobby.leaders(), director.prize()));
        }
    }
}
