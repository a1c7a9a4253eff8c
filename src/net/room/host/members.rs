//! The roster: adding members, telling them apart, and what becomes of those who go.

use super::Gamemaster;
use crate::net::room::{
    Ban, CloseReason, LevelStatus, MAX_BANS, MAX_MEMBERS, MAX_PLAYERS, Member, MemberId, MemberKind, PartyInfo,
};
use crate::net::{Frontend, rate_limit_key};
use crate::play::{add_bots, look_distinct};
use crate::sim::{Name, PlayerInfo, Skill};

impl<F: Frontend> Gamemaster<'_, F> {
    /// False if the room is full.
    pub fn add_bot(&mut self, skill: Skill) -> bool {
        let mut players = self.players_but(None);
        add_bots(&mut players, 1, skill);
        let party = PartyInfo { players: Vec::from_iter(players.pop()), watching: false, always_ready: true };
        let fits = self.make_room(&party);
        if fits {
            self.add_member(MemberKind::Bot, party);
        }
        fits
    }

    /// A guest that is removed stays out, under any name, until [`Gamemaster::lift_ban`].
    pub fn remove(&mut self, member: MemberId) {
        if member == self.common.me {
            return;
        }
        if let Some(contact) = self.common.contacts.get(&member) {
            let name = self.common.lobby.name_of(member);
            let address = contact.addresses.first().map(|address| rate_limit_key(address.ip()));
            let bans = &mut self.common.lobby.access.bans;
            if bans.len() == MAX_BANS {
                bans.remove(0);
            }
            bans.push(Ban { name: name.clone(), device: contact.device, address });
            if let Some(peer) = self.host.guests.get_mut(&member).and_then(|guest| guest.peer.take()) {
                self.reject(peer, CloseReason::Removed);
            }
            self.log(&format!("{name} was removed."));
        }
        self.disconnect(member);
        self.forget(member);
    }

    /// Lets a guest who was removed come in again as anybody else does.
    pub fn lift_ban(&mut self, ban: &Ban) {
        self.common.lobby.access.bans.retain(|other| other.device != ban.device);
    }

    pub(super) fn add_member(&mut self, kind: MemberKind, party: PartyInfo) -> MemberId {
        let id = MemberId(self.host.next_id);
        self.host.next_id = id.0.wrapping_add(1);
        self.common.lobby.members.push(Member {
            id,
            kind,
            players: Vec::new(),
            watching: true,
            ready: false,
            always_ready: false,
            away: false,
            level_status: LevelStatus::Loaded,
        });
        self.set_party(id, party);
        id
    }

    /// Changes nothing if the room has no place for the party.
    pub(super) fn set_party(&mut self, id: MemberId, party: PartyInfo) {
        if !self.has_places(Some(id), party.places()) {
            return;
        }
        let mut others = self.players_but(Some(id));
        let Some(member) = self.common.lobby.member_mut(id) else { return };
        member.watching = party.watching;
        member.always_ready = party.always_ready;
        member.players.clear();
        for mut player in party.players {
            if member.kind == MemberKind::People {
                player.bot = None;
            }
            make_distinct(&mut player, &others);
            others.push(player.clone());
            member.players.push(player);
        }
        let count = member.players.len();
        self.common.lobby.state.director.retain(|player| player.member != id || usize::from(player.index) < count);
    }

    fn players_but(&self, id: Option<MemberId>) -> Vec<PlayerInfo> {
        let others = self.common.lobby.members.iter().filter(|member| Some(member.id) != id);
        others.flat_map(|member| &member.players).cloned().collect()
    }

    /// Whether so many places are free, for a newcomer or for `id`. Those who are away take none.
    pub(super) fn has_places(&self, id: Option<MemberId>, places: usize) -> bool {
        let others = self.common.lobby.members.iter().filter(|member| Some(member.id) != id && !member.away);
        others.map(Member::places).sum::<usize>() + places <= MAX_PLAYERS
    }

    /// Whether a new member fits. If the roster is full, the away member with the least to lose is forgotten.
    pub(super) fn make_room(&mut self, party: &PartyInfo) -> bool {
        self.unseat_bots_for(party);
        let lobby = &self.common.lobby;
        if !self.has_places(None, party.places()) {
            return false;
        }
        if lobby.members.len() < MAX_MEMBERS {
            return true;
        }
        let stake = |member: &&Member| {
            let is_dedicated_host = lobby.state.dedicated_host.is_some_and(|(id, _)| id == member.id);
            (is_dedicated_host, self.has_scored(member), lobby.state.playing.contains(&member.id))
        };
        let Some(away) = lobby.members.iter().filter(|member| member.away).min_by_key(stake).map(|member| member.id)
        else {
            return false;
        };
        self.disconnect(away);
        self.forget(away);
        true
    }

    /// Bots that are not in a round give up their places to people, if that makes enough.
    fn unseat_bots_for(&mut self, party: &PartyInfo) {
        let lobby = &self.common.lobby;
        let is_idle_bot =
            |member: &&Member| member.kind == MemberKind::Bot && !lobby.state.playing.contains(&member.id);
        let bots = Vec::from_iter(lobby.members.iter().rev().filter(is_idle_bot).map(|member| member.id));
        let lacking = (1..=party.places()).filter(|&places| !self.has_places(None, places)).count();
        if party.players.iter().any(|player| player.bot.is_none()) && lacking <= bots.len() {
            for &bot in &bots[..lacking] {
                self.forget(bot);
            }
        }
    }

    fn has_scored(&self, member: &Member) -> bool {
        member.player_ids().any(|player| self.common.lobby.state.director.score(player).points > 0)
    }

    pub(super) fn forget(&mut self, id: MemberId) {
        self.common.lobby.members.retain(|member| member.id != id);
        self.common.lobby.state.director.retain(|player| player.member != id);
        self.common.contacts.remove(&id);
        self.host.guests.remove(&id);
        self.host.queue.retain(|&member| member != id);
    }

    /// Forgets a member that has gone for good, unless it has a seat or a score to come back to.
    pub(super) fn forget_if_idle(&mut self, id: MemberId) {
        let lobby = &self.common.lobby;
        let has_scored = lobby.member(id).is_some_and(|member| self.has_scored(member));
        if !has_scored && !lobby.state.playing.contains(&id) {
            self.forget(id);
        }
    }

    pub(super) fn disconnect(&mut self, member: MemberId) {
        if let Some(guest) = self.host.guests.get_mut(&member) {
            if let Some(peer) = guest.peer.take() {
                self.common.transport.close(self.now, peer);
            }
            guest.sending = None;
            guest.entered = false;
        }
        if let Some(round) = self.common.round.get_mut() {
            round.remove_client(member);
        }
    }
}

/// Changes a player as little as will tell it from the others.
fn make_distinct(player: &mut PlayerInfo, others: &[PlayerInfo]) {
    let stem: String = player.name.chars().take(Name::MAX_LETTERS - 4).collect();
    // A second "Player 1" becomes "Player 2".
    let stem = stem.rsplit_once(' ').filter(|(_, last)| last.parse::<u8>().is_ok()).map_or(&*stem, |(stem, _)| stem);
    let mut number = 1;
    while others.iter().any(|other| other.name.to_lowercase() == player.name.to_lowercase()) {
        number += 1;
        player.name = Name::new(&format!("{stem} {number}"));
    }
    look_distinct(player, others);
}
