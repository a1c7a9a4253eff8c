//! The rounds that nobody has to ask for: the next of a match, and all of a room with no gamemaster at a screen.

use std::ops::ControlFlow;
use std::time::Duration;

use super::Gamemaster;
use crate::net::Frontend;
use crate::net::room::{AutoStart, Member, MemberKind, PlayerStatus};
use crate::play::ROUND_BREAK;

/// After a change of level, a round that starts by itself waits this long for the downloads of earlier players.
const DOWNLOAD_WAIT: Duration = Duration::from_secs(90);

impl<F: Frontend> Gamemaster<'_, F> {
    /// Stops the match from going on by itself, until the gamemaster starts its next round.
    pub fn hold_match(&mut self) {
        self.common.lobby.state.continues = false;
    }

    /// Starts a round if one is due. Breaks when the room should close.
    pub(super) fn update_schedule(&mut self) -> ControlFlow<()> {
        let lobby = &self.common.lobby;
        if lobby.is_playing() || self.now < self.host.break_ends {
            return ControlFlow::Continue(());
        }
        if lobby.state.director.awaits_pick() {
            self.pick_twist(0);
            return ControlFlow::Continue(());
        }
        if lobby.state.auto_start.is_some_and(|schedule| self.is_finished(schedule)) {
            // Whoever is cut off may yet come back, to see how it ended.
            let awaits_somebody = self.is_isolated() || self.awaits_a_player();
            return if awaits_somebody { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        }
        let ready = || lobby.members.iter().filter(|member| member.status() == PlayerStatus::Ready);
        let ready_pcs = ready().filter(|member| member.kind != MemberKind::Bot).count();
        let is_due = match lobby.state.auto_start {
            Some(schedule) => ready_pcs >= self.pcs_needed(schedule) && ready().next().is_some(),
            None => lobby.state.continues && ready_pcs > 0 && ready().map(Member::places).sum::<usize>() > 1,
        };
        if is_due
            && !self.is_level_on_its_way()
            && !self.is_isolated()
            && let Err(cause) = self.start_round()
        {
            self.host.break_ends = self.now + ROUND_BREAK;
            self.hold_match();
            self.log(&format!("The round cannot start: {cause}."));
        }
        ControlFlow::Continue(())
    }

    fn is_dedicated_host(&self) -> bool {
        self.common.lobby.state.dedicated_host.is_some_and(|(id, _)| id == self.common.me)
    }

    /// Whether the room has played its rounds, or a buddy that inherited it has nobody left to play with.
    fn is_finished(&self, schedule: AutoStart) -> bool {
        let lobby = &self.common.lobby;
        let is_left_alone = !self.is_dedicated_host() && lobby.present_pcs().count() == 1;
        let has_played_all = schedule.rounds.is_some_and(|rounds| lobby.state.rounds_played >= rounds);
        has_played_all || is_left_alone
    }

    fn pcs_needed(&self, schedule: AutoStart) -> usize {
        let start_at = usize::from(schedule.start_at);
        if self.is_dedicated_host() {
            return start_at;
        }
        // A new host cannot count on those who left with the old host.
        start_at.min(self.common.lobby.present_pcs().filter(|member| !member.watching).count())
    }

    fn is_level_on_its_way(&self) -> bool {
        let mut players = self.common.lobby.present_pcs().filter(|member| self.host.queue.contains(&member.id));
        let is_downloading = players.any(|member| matches!(member.status(), PlayerStatus::Downloading { .. }));
        self.host.is_loading || is_downloading && self.now < self.host.level_set_at + DOWNLOAD_WAIT
    }
}
