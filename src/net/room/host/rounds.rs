//! Starting rounds, and feeding them to the guests.

use std::time::Duration;

use super::Gamemaster;
use super::pauses::PAUSE_ALLOWANCE;
use super::seating::{new_seats, resumed_seats};
use crate::net::bytes::encode;
use crate::net::rollback::{RoundStart, Standing, input_lead};
use crate::net::room::message::{ServerMessage, UnreliableMessage};
use crate::net::room::{LevelStatus, MemberId, MemberKind, SuspendedRound};
use crate::net::transport::Channel;
use crate::net::{Frontend, RoundRole};
use crate::sim::{SimCommand, SimError};

const MAX_INPUT_LEAD: Duration = Duration::from_millis(400);
/// A guest gets no new copy of the state while this much is still on its way.
const MAX_BACKLOG: usize = 64_000;

impl<F: Frontend> Gamemaster<'_, F> {
    /// Sets the next round's seed, as a game that ranks its runs needs.
    pub fn set_next_seed(&mut self, seed: u64) {
        self.host.next_seed = Some(seed);
    }

    /// Makes the next round go on from a suspended one. Its level must be set first; another level cancels this.
    pub fn resume_next(&mut self, suspended: SuspendedRound) {
        self.host.suspended = Some(suspended);
        self.log(&format!("The next round goes on with a saved game of {}.", self.common.lobby.level.title));
    }

    /// Starts a round with all who are ready. If the game has too few seats, they take turns.
    pub fn start_round(&mut self) -> Result<(), SimError> {
        let lobby = &self.common.lobby;
        let Some(level) = self.common.level.as_ref().filter(|_| !lobby.is_playing()) else {
            return Err(SimError("a round is being played".into()));
        };
        if lobby.state.director.awaits_pick() {
            return Err(SimError("the twist is still being picked".into()));
        }
        let ready = self.ready_players();
        if ready.is_empty() {
            return Err(SimError("nobody is ready".into()));
        }
        let mut seated: Vec<MemberId> = ready.iter().map(|seat| seat.id.member).collect();
        seated.dedup();
        let mut director = lobby.state.director.clone();
        let is_new_match = director.begin_round(&lobby.level.game);
        let round = lobby.state.rounds_played;
        let (start, resumed) = match self.host.suspended.take() {
            Some(SuspendedRound { seed, round_of_match, players, replay }) => {
                (RoundStart { seed, round, round_of_match, seats: resumed_seats(ready, &players) }, Some(replay))
            }
            None => {
                let seed = self.host.next_seed.take().unwrap_or_else(|| self.host.rng.bits());
                let seats = new_seats(ready, lobby.level.max_seats.into());
                (RoundStart { seed, round, round_of_match: director.round_of_match(), seats }, None)
            }
        };
        seated.retain(|&member| start.has_seat(member));
        let bots = lobby.members.iter().filter(|member| member.kind == MemberKind::Bot).map(|bot| bot.id).collect();
        let mut new_round =
            F::start_round(level, self.now, RoundRole::Host { me: self.common.me, start, bots, resumed })?;
        (*new_round).as_mut().set_present(&|member| member != MemberId::NOBODY);

        let renews_pauses = director.rounds_scored() == 0 || (*new_round).as_ref().is_cooperative();
        for guest in self.host.guests.values_mut() {
            guest.entered = false;
            guest.wants_resync = false;
            guest.position = None;
            guest.is_excused = false;
            if renews_pauses {
                guest.pause_allowance = PAUSE_ALLOWANCE;
            }
        }
        self.host.round_revision = Some(self.common.lobby.state.revision);
        self.host.queue.retain(|member| !seated.contains(member));
        self.host.queue.extend(&seated);
        let state = &mut self.common.lobby.state;
        state.director = director;
        state.playing = seated;
        state.continues = false;
        self.common.round.0 = Some(new_round);
        if is_new_match {
            self.log("A new match begins.");
        }
        self.log(&format!("Round {} begins.", round.saturating_add(1)));
        self.publish();
        self.send_confirmed();
        Ok(())
    }

    /// Logs a command, such as a change of speed, with the next step.
    pub fn command(&mut self, command: SimCommand) {
        if let Some(round) = self.common.round.get_mut() {
            round.command(command);
        }
    }

    pub fn end_round(&mut self) {
        self.command(SimCommand::End);
        self.cancel_pause();
    }

    pub(super) fn update_round(&mut self) {
        self.common.emit_progress();
        if self.common.lobby.is_playing()
            && let Some(result) = self.common.result()
        {
            self.score(&result);
        }
        // The host plays as far from the confirmed state as the middle guest does.
        let rivals = self.common.lobby.state.playing.iter().filter_map(|member| self.host.guests.get(member)?.peer);
        let mut leads: Vec<Duration> = rivals.map(|peer| input_lead(self.common.transport.ping(peer))).collect();
        leads.sort();
        if let Some(round) = self.common.round.get_mut() {
            round.set_input_lead(leads.get(leads.len() / 2).map_or(Duration::ZERO, |&lead| lead.min(MAX_INPUT_LEAD)));
        }
    }

    pub(super) fn send_confirmed(&mut self) {
        let mut repaired = Vec::new();
        let Some(round) = self.common.round.get_mut() else { return };
        let (transport, lobby) = (&mut self.common.transport, &self.common.lobby);
        let last_checksum = round.summary().map(|summary| summary.checksum);
        for (&member, guest) in &mut self.host.guests {
            let Some(peer) = guest.peer else { continue };
            // A player who was cut off at the end is still shown how it ended.
            let is_wanted = last_checksum.is_none() || round.start().has_seat(member);
            let has_level = self.host.round_revision == Some(lobby.state.revision)
                && lobby.member(member).is_some_and(|member| member.level_status == LevelStatus::Loaded);
            // One who has the round already needs no level.
            if (guest.wants_resync || guest.position.is_some() || !guest.entered && is_wanted && has_level)
                && transport.backlog(peer, Channel::Control) < MAX_BACKLOG
                && (round.step() == 0 || guest.entries.try_acquire(self.now))
            {
                let position = guest.position.take();
                let mut standing = position.as_ref().map_or(Standing::Nothing, Standing::At);
                if std::mem::take(&mut guest.wants_resync) {
                    standing = Standing::Desynced;
                    repaired.push(member);
                }
                guest.entered = true;
                guest.epoch = guest.epoch.wrapping_add(1);
                let snapshot = round.add_client(self.now, member, guest.epoch, standing);
                transport.send(peer, Channel::Control, &encode(&ServerMessage::JoinRound(snapshot)));
            }
            if let Some(checksum) = last_checksum {
                if let Some(turns) = round.take_final_confirmed(member) {
                    transport.send(peer, Channel::Control, &encode(&ServerMessage::FinishRound { turns, checksum }));
                }
            } else if let Some(turns) = round.poll_confirmed(self.now, member) {
                transport.send_unreliable(peer, &encode(&UnreliableMessage::Confirmed(&turns)));
            }
        }
        for member in repaired {
            self.common.emit_mismatch();
            self.log(&format!(
                "{}'s game differed from the host's, and was repaired.",
                self.common.lobby.name_of(member)
            ));
        }
    }
}
