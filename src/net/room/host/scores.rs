//! Matches and Cups, and what each round adds to them.

use std::time::Duration;

use super::Gamemaster;
use crate::net::room::{RoundResult, Sort};

/// Between rounds that start by themselves: time for people to read the result.
pub(super) const BREAK: Duration = Duration::from_secs(5);
const BREAK_FOR_PROGRAMS: Duration = Duration::from_secs(1);

impl Gamemaster<'_> {
    /// Starts a new match.
    pub fn clear_scores(&mut self) {
        let lobby = &mut self.shared.lobby;
        let players = lobby.members.iter_mut().flat_map(|member| &mut member.players);
        players.for_each(|player| (player.points, player.wins) = (0, 0));
        (lobby.head.rounds_scored, lobby.head.match_is_over, lobby.head.cup) = (0, false, None);
        self.log("A new match begins.");
    }

    pub fn begin_cup(&mut self, rounds: u32) {
        self.clear_scores();
        self.shared.lobby.head.cup = Some(rounds);
        self.log(&format!("It is a Cup of {rounds} rounds: each player that you beat is a point."));
    }

    pub fn end_match(&mut self) {
        self.shared.lobby.head.match_is_over = true;
        let prize = self.shared.lobby.head.prize();
        let words = match self.shared.lobby.standings()[..] {
            [first, second, ..] if first.points == second.points => format!("The {prize} is shared."),
            [first, ..] => format!("{} takes the {prize}!", first.info.name),
            [] => return,
        };
        self.log(&words);
    }

    pub(super) fn score(&mut self, result: &RoundResult) {
        let lobby = &mut self.shared.lobby;
        let placings =
            result.summary.outcome.as_ref().map(|outcome| lobby.head.worth(outcome).placings).unwrap_or_default();
        for (chair, placing) in result.chairs.iter().zip(placings) {
            let member = lobby.member_mut(chair.member);
            if let Some(player) = member.and_then(|member| member.players.get_mut(usize::from(chair.index))) {
                player.points = player.points.saturating_add(placing.points);
                player.wins = player.wins.saturating_add(placing.won.into());
            }
        }
        lobby.head.playing.clear();
        lobby.members.iter_mut().for_each(|member| member.ready = false);
        (lobby.head.rounds_played, lobby.head.pause) = (result.number, None);
        lobby.head.rounds_scored = lobby.head.rounds_scored.saturating_add(result.counts().into());
        let has_people = lobby.members.iter().any(|member| member.sort == Sort::People && !member.away);
        self.host.break_ends = self.now + if has_people { BREAK } else { BREAK_FOR_PROGRAMS };
        self.feed_guests();
        self.log(&match result.winner() {
            Some(winner) => format!("{winner} won round {}.", result.number),
            None if result.summary.finished() => format!("Nobody won round {}.", result.number),
            None => format!("Round {} was ended.", result.number),
        });
    }
}
