//! The room's match: the host gives each round to the match director, and announces what comes of it.

use std::time::Duration;

use super::Gamemaster;
use crate::net::Frontend;
use crate::net::room::{MemberKind, RoomEvent, RoundResult};

/// The time between rounds that start by themselves, in which people read the result.
pub(super) const BREAK: Duration = Duration::from_secs(5);
const BREAK_FOR_PROGRAMS: Duration = Duration::from_secs(1);

impl<F: Frontend> Gamemaster<'_, F> {
    /// Starts a new match.
    pub fn clear_scores(&mut self) {
        self.hold_match();
        self.common.lobby.state.director.begin_match();
        self.log("A new match begins.");
    }

    pub fn begin_cup(&mut self, rounds: u32) {
        self.hold_match();
        self.common.lobby.state.director.begin_cup(rounds, self.host.rng.below(1000));
        self.log(&format!("A Cup of {rounds} rounds begins: each player that you beat is a point."));
    }

    /// Sets the length of a match that goes by rounds.
    pub fn set_match_rounds(&mut self, rounds: u32) {
        self.common.lobby.state.director.match_rounds = rounds;
    }

    pub(super) fn score(&mut self, result: &RoundResult) {
        let lobby = &mut self.common.lobby;
        let Some(round) = self.common.round.get() else { return };
        round.score(&mut lobby.state.director);
        let is_contest = result.seats.len() > 1 && (!round.is_cooperative() || lobby.state.director.cup().is_some());
        lobby.state.continues = is_contest && result.summary.finished() && !lobby.state.director.is_over();
        lobby.state.playing.clear();
        lobby.state.rounds_played = result.number;
        lobby.state.pause = None;
        self.host.pause = None;
        for member in &mut lobby.members {
            member.ready &= lobby.state.continues;
        }
        let has_people = lobby.members.iter().any(|member| member.kind == MemberKind::People && !member.away);
        self.host.break_ends = self.now + if has_people { BREAK } else { BREAK_FOR_PROGRAMS };
        if self.host.took_over_at.take().is_some() {
            self.common.emit(RoomEvent::TookOver { tick: Some(result.summary.ticks) });
        }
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
