//! Starting rounds, and feeding them to the guests.

use std::ops::ControlFlow;
use std::time::Duration;

use super::Gamemaster;
use super::scores::BREAK;
use crate::net::Frontend;
use crate::net::bytes::encode;
use crate::net::rollback::{RoundStart, input_lead};
use crate::net::room::message::{ServerMessage, UnreliableMessage};
use crate::net::room::{LevelStatus, Member, MemberId, MemberKind, PlayerStatus};
use crate::net::transport::Channel;
use crate::net::{RoundRole, SeatAssignment};
use crate::sim::{SimCommand, SimError};

const MAX_INPUT_LEAD: Duration = Duration::from_millis(400);
/// A guest gets no new copy of the state while this much is still on its way.
const MAX_BACKLOG: usize = 64_000;
/// After a change of level, a round that starts by itself waits this long for the downloads of earlier players.
const DOWNLOAD_WAIT: Duration = Duration::from_secs(20);

impl<F: Frontend> Gamemaster<'_, F> {
    /// Sets the next round's seed, as a game that ranks its runs needs.
    pub fn set_next_seed(&mut self, seed: u64) {
        self.host.next_seed = Some(seed);
    }

    /// With all who are ready. If the game has too few seats, they take turns.
    pub fn start_round(&mut self) -> Result<(), SimError> {
        let ready = self.common.lobby.members.iter().filter(|member| member.status() == PlayerStatus::Ready);
        self.start_with(ready.map(|member| member.id).collect())
    }

    fn start_with(&mut self, mut ready: Vec<MemberId>) -> Result<(), SimError> {
        let lobby = &self.common.lobby;
        let Some(level) = self.common.level.as_ref().filter(|_| !lobby.is_playing()) else {
            return Err(SimError("a round is being played".into()));
        };
        let is_bot = |id: &MemberId| lobby.member(*id).is_some_and(|member| member.kind == MemberKind::Bot);
        ready.sort_by_key(|id| (is_bot(id), self.host.queue.iter().position(|other| other == id)));
        let seats = ready.iter().filter_map(|&id| lobby.member(id)).flat_map(|member| {
            member.player_ids().zip(&member.players).map(|(id, info)| SeatAssignment { id, info: info.clone() })
        });
        let mut seats: Vec<SeatAssignment> = seats.take(lobby.level.max_seats.into()).collect();
        seats.sort_by_key(|seat| seat.id.member);
        if seats.is_empty() {
            return Err(SimError("nobody is ready".into()));
        }
        let mut playing: Vec<MemberId> = seats.iter().map(|seat| seat.id.member).collect();
        playing.dedup();
        let seated: Vec<MemberId> = ready.iter().copied().filter(|member| playing.contains(member)).collect();
        ready.retain(is_bot);
        let mut director = lobby.state.director.clone();
        let is_new_match = director.begin_round(&lobby.level.game);
        let seed = self.host.next_seed.take().unwrap_or_else(|| self.host.rng.bits());
        let start =
            RoundStart { seed, round: lobby.state.rounds_played, round_of_match: director.rounds_scored(), seats };
        let round = F::start_round(level, self.now, RoundRole::Host { me: self.common.me, start, bots: ready })?;

        let number = lobby.state.rounds_played.saturating_add(1);
        self.common.lobby.state.director = director;
        if is_new_match {
            self.log("A new match begins.");
        }
        self.host.round_revision = self.common.lobby.state.revision;
        self.host.queue.retain(|member| !seated.contains(member));
        self.host.queue.extend(seated);
        self.host.interrupted.clear();
        for guest in self.host.guests.values_mut() {
            guest.entered = false;
            guest.wants_resync = false;
        }
        self.common.lobby.state.playing = playing;
        self.common.round.0 = Some(round);
        self.log(&format!("Round {number} begins."));
        // Before the first step, so that the guests need no saved state and can record it all.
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
        self.common.lobby.state.pause = None;
    }

    pub(super) fn update_round(&mut self) {
        self.update_pause();
        if let Some(result) = self.common.emit_result() {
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

    /// Starts the rounds that nobody has to ask for. Breaks when the room should close.
    pub(super) fn update_auto_start(&mut self) -> ControlFlow<()> {
        let lobby = &self.common.lobby;
        let present = || lobby.members.iter().filter(|member| !member.away);
        if !self.host.interrupted.is_empty() {
            let players: Vec<&Member> = present().filter(|member| self.host.interrupted.contains(&member.id)).collect();
            let is_back = |member: &&Member| {
                self.host.guests.get(&member.id).is_none_or(|guest| guest.peer.is_some())
                    && member.level_status == LevelStatus::Loaded
            };
            if players.iter().all(is_back) || self.now >= self.host.break_ends + super::GRACE {
                let players = players.iter().map(|member| member.id).collect();
                self.start_unasked(players);
            }
            return ControlFlow::Continue(());
        }
        let Some(auto_start) =
            lobby.state.auto_start.filter(|_| !lobby.is_playing() && self.now >= self.host.break_ends)
        else {
            return ControlFlow::Continue(());
        };
        let has_migrated = lobby.state.term > 0;
        let pcs = || present().filter(|member| member.kind != MemberKind::Bot);
        let is_left_alone = has_migrated && pcs().count() == 1 && self.host.election.is_none();
        if auto_start.rounds.is_some_and(|rounds| lobby.state.rounds_played >= rounds) || is_left_alone {
            return ControlFlow::Break(());
        }
        let mut players = present().filter(|member| self.host.queue.contains(&member.id));
        let is_downloading = players.any(|member| matches!(member.status(), PlayerStatus::Downloading { .. }));
        if self.host.is_loading || is_downloading && self.now < self.host.level_set_at + DOWNLOAD_WAIT {
            return ControlFlow::Continue(());
        }
        // A new host cannot count on those who left with the old host.
        let seated = pcs().filter(|member| !member.watching).count();
        let needed = if has_migrated { seated.min(auto_start.start_at.into()) } else { auto_start.start_at.into() };
        let ready = || present().filter(|member| member.status() == PlayerStatus::Ready);
        if ready().filter(|member| member.kind != MemberKind::Bot).count() >= needed && ready().next().is_some() {
            self.start_unasked(ready().map(|member| member.id).collect());
        }
        ControlFlow::Continue(())
    }

    fn start_unasked(&mut self, players: Vec<MemberId>) {
        if let Err(cause) = self.start_with(players) {
            self.host.interrupted.clear();
            self.host.break_ends = self.now + BREAK;
            self.log(&format!("The round cannot start: {cause}."));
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
            let is_wanted = || last_checksum.is_none() || round.start().seats_of(member).next().is_some();
            let has_level = || lobby.member(member).is_some_and(|member| member.level_status == LevelStatus::Loaded);
            if (guest.wants_resync || !guest.entered && is_wanted() && has_level())
                && lobby.state.revision == self.host.round_revision
                && transport.backlog(peer, Channel::Control) < MAX_BACKLOG
                && (round.step() == 0 || guest.entries.try_acquire(self.now))
            {
                repaired.extend(std::mem::take(&mut guest.wants_resync).then_some(member));
                guest.entered = true;
                guest.epoch = guest.epoch.wrapping_add(1);
                transport.send(
                    peer,
                    Channel::Control,
                    &encode(&ServerMessage::JoinRound(round.add_client(self.now, member, guest.epoch))),
                );
            }
            if let Some(checksum) = last_checksum {
                if let Some(turns) = round.take_final_confirmed(member) {
                    transport.send(peer, Channel::Control, &encode(&ServerMessage::FinishRound { turns, checksum }));
                }
            } else if let Some(feed) = round.poll_confirmed(self.now, member) {
                transport.send_unreliable(peer, &encode(&UnreliableMessage::Confirmed(&feed)));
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
