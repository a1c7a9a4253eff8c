//! Starting rounds, and feeding them to the guests.

use std::ops::ControlFlow;
use std::time::Duration;

use super::Gamemaster;
use super::scores::BREAK;
use crate::net::Chair;
use crate::net::bytes::encode;
use crate::net::rollback::{Start, lead_for};
use crate::net::room::message::{Flash, News};
use crate::net::room::{Member, MemberId, Sort, State, Supply};
use crate::net::transport::Channel;
use crate::sim::{SimCommand, SimError};

const MAX_HANDICAP: Duration = Duration::from_millis(400);
/// A guest gets no new copy of the state while this much is still on its way.
const MAX_BACKLOG: usize = 64_000;

impl Gamemaster<'_> {
    /// Sets the next round's seed, as a game that ranks its runs needs.
    pub fn offer_seed(&mut self, seed: u64) {
        self.host.offered_seed = Some(seed);
    }

    /// With all who are ready. If the game has too few seats, they take turns.
    pub fn start_round(&mut self) -> Result<(), SimError> {
        let ready = self.shared.lobby.members.iter().filter(|member| member.state() == State::Ready);
        self.start_with(ready.map(|member| member.id).collect())
    }

    fn start_with(&mut self, mut ready: Vec<MemberId>) -> Result<(), SimError> {
        let lobby = &self.shared.lobby;
        let Some(table) = self.shared.table.as_ref().filter(|_| !lobby.is_playing()) else {
            return Err(SimError("a round is being played".into()));
        };
        let is_bot = |id: &MemberId| lobby.member(*id).is_some_and(|member| member.sort == Sort::Bot);
        ready.sort_by_key(|id| (is_bot(id), self.host.queue.iter().position(|other| other == id)));
        let chairs = ready.iter().filter_map(|&id| lobby.member(id)).flat_map(|member| {
            let players = member.players.iter().zip(0..);
            players.map(|(player, index)| Chair { member: member.id, index, info: player.info.clone() })
        });
        let mut chairs: Vec<Chair> = chairs.take(lobby.offer.max_seats.into()).collect();
        chairs.sort_by_key(|chair| chair.member);
        if chairs.is_empty() {
            return Err(SimError("nobody is ready".into()));
        }
        let mut playing: Vec<MemberId> = chairs.iter().map(|chair| chair.member).collect();
        playing.dedup();
        let seated: Vec<MemberId> = ready.iter().copied().filter(|member| playing.contains(member)).collect();
        ready.retain(is_bot);
        let round_of_match = if lobby.head.match_is_over { 0 } else { lobby.head.rounds_scored };
        let seed = self.host.offered_seed.take().unwrap_or_else(|| self.host.random.bits());
        let start = Start { seed, round: lobby.head.rounds_played, round_of_match, chairs };
        let round = table.lead(self.now, start, self.shared.me, &ready)?;

        let number = lobby.head.rounds_played.saturating_add(1);
        if lobby.head.match_is_over {
            self.clear_scores();
        }
        self.host.round_revision = self.shared.lobby.head.revision;
        self.host.queue.retain(|member| !seated.contains(member));
        self.host.queue.extend(seated);
        self.host.interrupted.clear();
        self.host.guests.values_mut().for_each(|guest| (guest.entered, guest.wants_repair) = (false, false));
        self.shared.lobby.head.playing = playing;
        self.shared.set_round(Some(round));
        self.log(&format!("Round {number} begins."));
        // Before the first step, so that the guests need no saved state and can record it all.
        self.publish();
        self.feed_guests();
        Ok(())
    }

    /// Logs an order, such as a change of speed, with the next step.
    pub fn order(&mut self, order: SimCommand) {
        self.shared.round.iter_mut().for_each(|round| round.order(order));
    }

    pub fn end_round(&mut self) {
        self.order(SimCommand::End);
        self.shared.lobby.head.pause = None;
    }

    pub(super) fn mind_round(&mut self) {
        self.mind_pause();
        if let Some(result) = self.shared.tell_result() {
            self.score(&result);
        }
        // The host plays as far from the confirmed state as the middle guest does.
        let rivals = self.shared.lobby.head.playing.iter().filter_map(|member| self.host.guests.get(member)?.peer);
        let mut leads: Vec<Duration> = rivals.map(|peer| lead_for(self.shared.link.ping(peer))).collect();
        leads.sort_by_key(|&lead| lead);
        if let Some(round) = &mut self.shared.round {
            round.set_handicap(leads.get(leads.len() / 2).map_or(Duration::ZERO, |&lead| lead.min(MAX_HANDICAP)));
        }
    }

    /// Starts the rounds that nobody has to ask for. Breaks when the room should close.
    pub(super) fn mind_plan(&mut self) -> ControlFlow<()> {
        let lobby = &self.shared.lobby;
        let present = || lobby.members.iter().filter(|member| !member.away);
        if !self.host.interrupted.is_empty() {
            let players: Vec<&Member> = present().filter(|member| self.host.interrupted.contains(&member.id)).collect();
            let is_back = |member: &&Member| {
                self.host.guests.get(&member.id).is_none_or(|guest| guest.peer.is_some())
                    && member.supply == Supply::Has
            };
            if players.iter().all(is_back) || self.now >= self.host.break_ends + super::GRACE {
                let players = players.iter().map(|member| member.id).collect();
                self.start_unasked(players);
            }
            return ControlFlow::Continue(());
        }
        let Some(plan) = lobby.head.plan.filter(|_| !lobby.is_playing() && self.now >= self.host.break_ends) else {
            return ControlFlow::Continue(());
        };
        let is_heir = lobby.head.epoch > 0;
        let pcs = || present().filter(|member| member.sort != Sort::Bot);
        let is_left_alone = is_heir && pcs().count() == 1 && self.host.roll_call.is_none();
        if plan.rounds.is_some_and(|rounds| lobby.head.rounds_played >= rounds) || is_left_alone {
            return ControlFlow::Break(());
        }
        // An heir cannot count on those who left with the old host.
        let seated = pcs().filter(|member| !member.watching).count();
        let needed = if is_heir { seated.min(plan.start_at.into()) } else { plan.start_at.into() };
        let ready = || present().filter(|member| member.state() == State::Ready);
        if ready().filter(|member| member.sort != Sort::Bot).count() >= needed && ready().next().is_some() {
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

    pub(super) fn feed_guests(&mut self) {
        let mut repaired = Vec::new();
        let Some(round) = &mut self.shared.round else { return };
        let (link, lobby) = (&mut self.shared.link, &self.shared.lobby);
        let last_checksum = round.summary().map(|summary| summary.checksum);
        for (&member, guest) in &mut self.host.guests {
            let Some(peer) = guest.peer else { continue };
            // A player who was cut off at the end is still shown how it ended.
            let is_wanted =
                || last_checksum.is_none() || round.start().chairs.iter().any(|chair| chair.member == member);
            let has_level = || lobby.member(member).is_some_and(|member| member.supply == Supply::Has);
            if (guest.wants_repair || !guest.entered && is_wanted() && has_level())
                && lobby.head.revision == self.host.round_revision
                && link.backlog(peer, Channel::Control) < MAX_BACKLOG
                && (round.step() == 0 || guest.entries.try_acquire(self.now))
            {
                repaired.extend(std::mem::take(&mut guest.wants_repair).then_some(member));
                (guest.entered, guest.visit) = (true, guest.visit.wrapping_add(1));
                link.send(peer, Channel::Control, &encode(&News::Enter(round.admit(self.now, member, guest.visit))));
            }
            if let Some(checksum) = last_checksum {
                if let Some(feed) = round.last_feed(member) {
                    link.send(peer, Channel::Control, &encode(&News::Finish { feed, checksum }));
                }
            } else if let Some(feed) = round.feed(self.now, member) {
                link.send_unreliable(peer, &encode(&Flash::Feed(&feed)));
            }
        }
        for member in repaired {
            self.shared.tell_mismatch();
            self.log(&format!(
                "{}'s game differed from the host's, and was repaired.",
                self.shared.lobby.name_of(member)
            ));
        }
    }
}
