//! The roster: adding members, telling them apart, and what becomes of those who go.

use super::{GRACE, Gamemaster, KEEP_AWAY};
use crate::net::Frontend;
use crate::net::room::{CloseReason, LevelStatus, MAX_MEMBERS, MAX_PLAYERS, Member, MemberId, MemberKind, PartyInfo};
use crate::play::{ALIKE_COLOURS, add_bots, colour_gap};
use crate::sim::{Name, PlayerInfo, Shape, SimCommand, Skill};

const MAX_BANNED: usize = 256;

impl<F: Frontend> Gamemaster<'_, F> {
    /// False if the room is full.
    pub fn add_bot(&mut self, skill: Skill) -> bool {
        let mut players = self.players_but(None);
        add_bots(&mut players, 1, skill);
        let party = PartyInfo { players: Vec::from_iter(players.pop()), watching: false, always_ready: true };
        let fits = self.make_room(None, &party);
        if fits {
            self.add_member(MemberKind::Bot, party);
        }
        fits
    }

    /// A guest that is removed can come back only if the gamemaster accepts it.
    pub fn remove(&mut self, member: MemberId) {
        if member == self.common.me {
            return;
        }
        if let Some(guest) = self.host.guests.get_mut(&member) {
            let (peer, reconnect_token) = (guest.peer.take(), guest.reconnect_token);
            if let Some(peer) = peer {
                self.host.banned.truncate(MAX_BANNED - 1);
                if let Some(token) = reconnect_token {
                    self.host.banned.push_front(token);
                }
                self.reject(peer, CloseReason::Removed);
            }
            self.log(&format!("{} was removed.", self.common.lobby.name_of(member)));
        }
        self.disconnect(member);
        self.command_seats(member, SimCommand::Left);
        self.forget(member);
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
        if !self.make_room(Some(id), &party) {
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

    /// Whether `party` fits, as a new member or as `id`, once those who are away have given way.
    pub(super) fn make_room(&mut self, id: Option<MemberId>, party: &PartyInfo) -> bool {
        let places = if party.watching { 0 } else { party.players.len() };
        let fits = |others: &mut dyn Iterator<Item = &Member>| {
            let (count, taken) = others.fold((0, 0), |(count, taken), member| (count + 1, taken + member.places()));
            count < MAX_MEMBERS && taken + places <= MAX_PLAYERS
        };
        loop {
            let lobby = &self.common.lobby;
            let others = || lobby.members.iter().filter(|member| Some(member.id) != id);
            let gives_way = |member: &&Member| member.away && !lobby.state.playing.contains(&member.id);
            if fits(&mut others()) {
                return true;
            }
            match others().find(gives_way) {
                Some(away) if fits(&mut others().filter(|member| !gives_way(member))) => self.forget(away.id),
                _ => return false,
            }
        }
    }

    fn forget(&mut self, id: MemberId) {
        self.common.lobby.members.retain(|member| member.id != id);
        self.common.lobby.state.director.retain(|player| player.member != id);
        self.common.contacts.remove(&id);
        self.host.guests.remove(&id);
        self.host.queue.retain(|&member| member != id);
    }

    /// Forgets a member that has gone for good, unless it has a seat or a score to come back to.
    pub(super) fn forget_if_idle(&mut self, id: MemberId) {
        let lobby = &self.common.lobby;
        let has_scored = lobby
            .member(id)
            .is_some_and(|member| member.player_ids().any(|player| lobby.state.director.score(player).points > 0));
        if !has_scored && !lobby.state.playing.contains(&id) {
            self.forget(id);
        }
    }

    pub(super) fn disconnect(&mut self, member: MemberId) {
        if let Some(guest) = self.host.guests.get_mut(&member) {
            if let Some(peer) = guest.peer.take() {
                self.common.transport.close(self.now, peer);
            }
            guest.lost_at = self.now;
            guest.fell_silent = false;
            guest.sending = None;
            guest.entered = false;
        }
        if let Some(round) = self.common.round.get_mut() {
            round.remove_client(member);
        }
    }

    /// True if that is a change.
    pub(super) fn set_away(&mut self, id: MemberId, away: bool) -> bool {
        let Some(member) = self.common.lobby.member_mut(id).filter(|member| member.away != away) else { return false };
        member.away = away;
        member.ready = false;
        if !away {
            self.log(&format!("{} is back.", self.common.lobby.name_of(id)));
        }
        self.command_seats(id, if away { SimCommand::Left } else { SimCommand::CameBack });
        true
    }

    fn command_seats(&mut self, member: MemberId, command: fn(usize) -> SimCommand) {
        let Some(round) = self.common.round.get_mut() else { return };
        let seats: Vec<usize> = round.start().seats_of(member).collect();
        for seat in seats {
            round.command(command(seat));
        }
    }

    pub(super) fn update_absent(&mut self) {
        let absent = self.host.guests.iter().filter(|(_, guest)| guest.peer.is_none());
        for (member, gone_for) in Vec::from_iter(absent.map(|(&member, guest)| (member, self.now - guest.lost_at))) {
            if gone_for >= GRACE && self.set_away(member, true) {
                self.log(&format!("{} lost the connection.", self.common.lobby.name_of(member)));
            } else if gone_for >= KEEP_AWAY && !self.common.lobby.state.playing.contains(&member) {
                self.forget(member);
            }
        }
    }
}

/// Changes an player as little as will tell it from the others. A bot keeps the colour it was given.
fn make_distinct(player: &mut PlayerInfo, others: &[PlayerInfo]) {
    let stem: String = player.name.chars().take(Name::MAX_LETTERS - 4).collect();
    // A second "Player 1" becomes "Player 2".
    let stem = stem.rsplit_once(' ').filter(|(_, last)| last.parse::<u8>().is_ok()).map_or(&*stem, |(stem, _)| stem);
    let mut number = 1;
    while others.iter().any(|other| other.name.to_lowercase() == player.name.to_lowercase()) {
        number += 1;
        player.name = Name::new(&format!("{stem} {number}"));
    }

    let alike: Vec<&PlayerInfo> =
        others.iter().filter(|other| colour_gap(other.colour, player.colour) < ALIKE_COLOURS).collect();
    if alike.is_empty() {
        return;
    }
    let uses = |shape: Shape| alike.iter().filter(|other| other.shape == shape).count();
    player.shape =
        Shape::ALL.into_iter().min_by_key(|&shape| (uses(shape), shape != player.shape)).unwrap_or(player.shape);
    if player.bot.is_none() {
        let mut all = others.to_vec();
        add_bots(&mut all, 1, Skill::Dummy);
        player.colour = all[others.len()].colour;
    }
}
