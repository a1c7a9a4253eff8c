//! A guest's first steps as the host.

use std::time::Instant;

use super::{Guest, Host};
use crate::net::room::common::Common;
use crate::net::room::{Admission, AutoStart, LevelStatus, MemberId, MemberKind, RoomEvent};
use crate::net::{Code, Frontend};
use crate::play::ROUND_BREAK;

/// How a guest has come to take over.
pub struct Succession {
    pub seed: u64,
    /// The old host said goodbye, and so is not coming back.
    pub has_host_left: bool,
    /// The old host gave the room to this PC, and stays in it as a guest.
    pub was_named: bool,
}

impl Host {
    pub fn take_over<F: Frontend>(now: Instant, common: &mut Common<F>, succession: Succession) -> Self {
        let lobby = &mut common.lobby;
        if lobby.state.admission != Admission::Open {
            lobby.access.code.get_or_insert_with(Code::generate);
        }
        let mut host = Self::new(now, common, succession.seed);
        host.break_ends = now + ROUND_BREAK;

        let me = common.me;
        let lobby = &mut common.lobby;
        let old_host = lobby.state.host;
        host.named_by = succession.was_named.then_some(old_host);
        lobby.state.host = me;
        lobby.state.term = lobby.state.term.saturating_add(1);
        lobby.state.pause = None;
        let has_screen = lobby.member(me).is_some_and(|member| member.kind == MemberKind::People);
        let schedule = lobby.state.dedicated_host.map_or(AutoStart { start_at: u8::MAX, rounds: None }, |(_, own)| own);
        lobby.state.auto_start = (!has_screen).then_some(schedule);
        for member in lobby.members.iter_mut().filter(|member| member.kind != MemberKind::Bot) {
            if member.id == me {
                member.away = false;
                member.level_status = LevelStatus::Loaded;
            } else {
                let is_old_host = member.id == old_host;
                let has_left = if is_old_host { succession.has_host_left } else { member.away };
                member.away |= is_old_host && !succession.was_named;
                host.guests.insert(member.id, Guest { has_left, ..Guest::new(now) });
            }
        }
        common.note("You are the gamemaster now.");
        host.take_over_round(now, common);

        let mut gamemaster = host.at(now, common);
        if succession.has_host_left {
            gamemaster.forget_if_idle(old_host);
        }
        if let Some(level) = gamemaster.common.previous_level.take() {
            gamemaster.install_level(level);
        }
        gamemaster.update_presence();
        host
    }

    /// Goes on with the round from the newest confirmed step. A round that this PC lacks is given up.
    fn take_over_round<F: Frontend>(&mut self, now: Instant, common: &mut Common<F>) {
        let lobby = &mut common.lobby;
        let bots = lobby.members.iter().filter(|member| member.kind == MemberKind::Bot);
        let bots: Vec<MemberId> = bots.map(|member| member.id).collect();
        let mut is_under_way = false;
        if let Some(round) = common.round.get_mut() {
            round.become_host(now, &bots);
            round.set_paused(true);
            is_under_way = lobby.is_playing() && round.start().round == lobby.state.rounds_played;
        }
        self.queue.clone_from(&lobby.state.playing);
        if is_under_way {
            self.round_revision = Some(lobby.state.revision);
            self.took_over_at = Some(now);
            return;
        }
        lobby.state.playing.clear();
        common.round.0.take_if(|round| (**round).as_ref().summary().is_none());
        common.emit(RoomEvent::TookOver { tick: None });
    }
}
