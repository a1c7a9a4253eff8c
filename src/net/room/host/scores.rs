//! The room's match: the host gives each round to the match director, and announces what comes of it.

use std::time::Duration;

use super::Gamemaster;
use crate::net::Frontend;
use crate::net::room::{MemberKind, RoomEvent, RoundResult};
use crate::play::ROUND_BREAK;

const BREAK_FOR_PROGRAMS: Duration = Duration::from_secs(1);
/// Between the legs of a Cup: the time for the standings and then for the wheel or a pick, and the time in which
/// people read about the leg.
const CUP_WHEEL_BREAK: Duration = Duration::from_secs(14);
const CUP_PICK_BREAK: Duration = Duration::from_secs(24);
const CUP_BRIEFING: Duration = Duration::from_secs(8);

impl<F: Frontend> Gamemaster<'_, F> {
    /// Starts a new match.
    pub fn clear_scores(&mut self) {
        self.hold_match();
        self.common.lobby.state.director.begin_match();
        self.log("A new match begins.");
    }

    pub fn begin_cup(&mut self, legs: u8) {
        self.hold_match();
        self.common.lobby.state.director.begin_cup(legs, self.host.rng.below(1 << 20));
        self.log(&format!("A Cup of {legs} legs begins: each player that you beat is a point."));
    }

    /// Settles the twist of the Cup's next leg, and leaves time to read about it.
    pub(super) fn pick_twist(&mut self, choice: u8) {
        if self.common.lobby.state.director.pick_twist(choice) {
            self.host.break_ends = self.now + self.break_of(CUP_BRIEFING);
        }
    }

    /// `time`, unless there are only programs in the room.
    fn break_of(&self, time: Duration) -> Duration {
        let has_people = self.common.lobby.present_pcs().any(|member| member.kind == MemberKind::People);
        if has_people { time } else { BREAK_FOR_PROGRAMS }
    }

    /// Begins the break after a round. A pick that falls to nobody at a screen is made at once.
    fn begin_break(&mut self) {
        let lobby = &self.common.lobby;
        let director = &lobby.state.director;
        let picker = director.picker().and_then(|player| lobby.member(player.member));
        let time = match director.cup().filter(|cup| director.is_in_cup() && cup.heats_played == 0) {
            None => ROUND_BREAK,
            Some(_) if director.awaits_pick() && picker.is_some_and(|member| member.kind == MemberKind::People) => {
                CUP_PICK_BREAK
            }
            Some(_) => {
                self.pick_twist(0);
                CUP_WHEEL_BREAK + CUP_BRIEFING
            }
        };
        self.host.break_ends = self.now + self.break_of(time);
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
        self.begin_break();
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
