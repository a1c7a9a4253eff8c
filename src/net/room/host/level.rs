//! Setting the game, level and tuning of the next rounds.

use super::Gamemaster;
use crate::net::room::{Admission, LevelStatus};
use crate::net::{DynLevel, Frontend};
use crate::sim::SimError;

impl<F: Frontend> Gamemaster<'_, F> {
    /// Changes the game, the level or the settings. All must say again that they are ready, unless
    /// the match is going on by itself.
    pub fn set_level(&mut self, level: Box<F::Level>) -> Result<(), SimError> {
        if self.common.lobby.is_playing() {
            return Err(SimError("a round is being played; end it first".into()));
        }
        let old = self.common.lobby.level.clone();
        let new = level.info().clone();
        if old == new {
            return Ok(());
        }
        self.install_level(level);
        if !old.has_same_blob(&new) || old.title != new.title {
            self.log(&format!("Next: {}, {}.", new.game_title, new.title));
        }
        Ok(())
    }

    /// Says whether the program is loading the next level. No round starts by itself meanwhile.
    pub fn set_loading(&mut self, is_loading: bool) {
        self.host.is_loading = is_loading;
    }

    /// Tells the match director that the change of stage that was due has been dealt with.
    pub fn stage_settled(&mut self) {
        self.common.lobby.state.director.stage_settled();
    }

    pub(super) fn install_level(&mut self, level: Box<F::Level>) {
        let lobby = &mut self.common.lobby;
        let is_new_blob = !lobby.level.has_same_blob(level.info());
        for member in &mut lobby.members {
            member.ready &= lobby.state.continues;
            if let Some(guest) = self.host.guests.get_mut(&member.id)
                && (is_new_blob || member.level_status == LevelStatus::Unusable)
            {
                member.level_status = LevelStatus::Downloading { percent: 0 };
                guest.sending = None;
            }
        }
        let asked = self.common.level.as_ref().is_none_or(|level| level.asks_gamemaster());
        if asked != level.asks_gamemaster() && lobby.state.admission != Admission::Open {
            lobby.state.admission = if asked { Admission::CodeOnly } else { Admission::Ask };
        }
        lobby.level = level.info().clone();
        lobby.state.revision = lobby.state.revision.wrapping_add(1);
        self.host.suspended = None;
        self.host.level_set_at = self.now;
        self.common.set_level(Some(level));
    }
}
