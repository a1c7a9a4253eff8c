//! Who is let into the room.

use std::time::{Duration, Instant};

use super::{Gamemaster, Guest};
use crate::net::room::message::{Contact, Hello, MAX_ADDRESSES, ServerMessage, Welcome};
use crate::net::room::{Admission, CloseReason, Invitation, LevelStatus, MAX_PLAYERS_AT_ONE_PC, MemberId, MemberKind};
use crate::net::transport::{PeerId, PeerInfo};
use crate::net::{Code, Frontend, rate_limit_key};
use crate::play::ROUND_BREAK;
use crate::sim::{Name, PlayerInfo, checksum_of};

const HELLO_TIME: Duration = Duration::from_secs(8);
/// Past this the earliest is sent away, so that those who never say hello cannot fill the transport.
const MAX_PENDING_PEERS: usize = 64;
const MAX_JOIN_REQUESTS: usize = 8;
const JOIN_REQUEST_TIMEOUT: Duration = Duration::from_secs(180);
/// A guest that is silent for this long gives way to the same player from a new program.
const STALE: Duration = Duration::from_millis(1200);

/// Somebody who has shaken hands, and has yet to be judged.
pub struct PendingPeer {
    peer_info: PeerInfo,
    hello: Option<Hello>,
    since: Instant,
}

impl PendingPeer {
    pub fn new(since: Instant, peer_info: PeerInfo) -> Self {
        Self { peer_info, hello: None, since }
    }
}

/// Somebody who asks to come in: without the code, or from the address of a guest who was removed.
pub struct JoinRequest {
    pub peer: PeerId,
    pub peer_info: PeerInfo,
    /// The removed guest who called from the same address, if there was one.
    pub same_address_as: Option<Name>,
    hello: Hello,
    since: Instant,
}

impl JoinRequest {
    pub fn name(&self) -> Name {
        self.players()[0].name.clone()
    }

    /// Never empty.
    pub fn players(&self) -> &[PlayerInfo] {
        &self.hello.party.players
    }
}

impl<F: Frontend> Gamemaster<'_, F> {
    pub fn set_admission(&mut self, admission: Admission) {
        self.common.lobby.state.admission = admission;
        if self.common.lobby.access.code.is_none() {
            self.set_code(Code::generate());
        }
    }

    /// Members need no code to come back.
    pub fn set_code(&mut self, code: Code) {
        self.common.lobby.access.code = Some(code.clone());
        self.common.transport.listen(self.now, Some(code));
    }

    /// Puts the room on the Internet under an invite, or with `None` takes it off. An earlier invite stops working.
    pub fn set_invitation(&mut self, invitation: Option<Invitation>) {
        self.common.transport.accept_invite(invitation.as_ref().map(|invitation| invitation.invite.code()));
        self.common.lobby.access.invitation = invitation;
    }

    pub fn answer(&mut self, peer: PeerId, accept: bool) {
        let Some(index) = self.host.join_requests.iter().position(|request| request.peer == peer) else { return };
        let JoinRequest { peer_info, hello, .. } = self.host.join_requests.remove(index);
        if accept { self.admit(peer, &peer_info, hello) } else { self.reject(peer, CloseReason::Refused) }
    }

    pub(super) fn handle_hello(&mut self, peer: PeerId, hello: Hello) {
        self.host.pending_peers.entry(peer).and_modify(|caller| caller.hello = Some(hello));
    }

    /// A caller may be a guest whose program has just been started anew, or a second copy on the same
    /// PC. Whether that guest is heard again tells which.
    fn is_clear(&self, caller: &PendingPeer) -> bool {
        let Some(hello) = &caller.hello else { return false };
        let peers = self.twins(hello).filter_map(|(_, guest)| guest.peer);
        let mut silences = peers.map(|peer| self.common.transport.silence(self.now, peer));
        silences.all(|silence| silence < self.now - caller.since || silence >= STALE)
    }

    /// The guests who came from the caller's device under the caller's name.
    fn twins(&self, hello: &Hello) -> impl Iterator<Item = (&MemberId, &Guest)> {
        let name = hello.party.players.first().map(|player| &player.name);
        let is_twin = move |known: &Contact| known.device == hello.device.key && Some(&known.name) == name;
        self.host.guests.iter().filter(move |(member, _)| self.common.contacts.get(member).is_some_and(is_twin))
    }

    fn judge(&mut self, peer: PeerId) {
        let Some(PendingPeer { peer_info, hello: Some(hello), .. }) = self.host.pending_peers.remove(&peer) else {
            return;
        };
        if !(1..=MAX_PLAYERS_AT_ONE_PC).contains(&hello.party.players.len())
            || hello.kind == MemberKind::Bot
            || !hello.device.is_valid(&self.common.transport.key(), &peer_info.key)
        {
            self.reject(peer, CloseReason::Refused);
            return;
        }
        let state = &self.common.lobby.state;
        let bans = &self.common.lobby.access.bans;
        let address = Some(rate_limit_key(peer_info.address.ip()));
        // It may be that guest with a new data folder, or only somebody who lives with them.
        let same_address_as = bans.iter().find(|ban| ban.address == address).map(|ban| ban.name.clone());
        let may_enter = peer_info.knew_code || state.admission == Admission::Open;
        if self.returning(&peer_info, &hello).is_some() {
            self.admit(peer, &peer_info, hello);
        } else if bans.iter().any(|ban| ban.device == hello.device.key) {
            self.reject(peer, CloseReason::Removed);
        } else if may_enter && same_address_as.is_none() {
            self.admit(peer, &peer_info, hello);
        } else if !may_enter && state.effective_admission() == Admission::CodeOnly {
            self.reject(peer, CloseReason::NeedsCode);
        } else if state.auto_start.is_some() {
            self.reject(peer, CloseReason::Removed);
        } else if self.host.join_requests.len() == MAX_JOIN_REQUESTS {
            self.reject(peer, CloseReason::Ignored);
        } else {
            self.send(peer, &ServerMessage::Wait);
            self.host.join_requests.push(JoinRequest { peer, peer_info, same_address_as, hello, since: self.now });
        }
    }

    /// The member that a caller has been before.
    fn returning(&self, peer_info: &PeerInfo, hello: &Hello) -> Option<MemberId> {
        let has_key =
            |member: &&MemberId| self.common.contacts.get(member).is_some_and(|known| known.key == peer_info.key);
        let is_gone =
            |guest: &Guest| guest.peer.is_none_or(|peer| self.common.transport.silence(self.now, peer) >= STALE);
        let gone_twin = || self.twins(hello).find(|(_, guest)| is_gone(guest)).map(|(member, _)| member);
        self.host.guests.keys().find(has_key).or_else(gone_twin).copied()
    }

    fn admit(&mut self, peer: PeerId, peer_info: &PeerInfo, hello: Hello) {
        let returning = self.returning(peer_info, &hello);
        let Hello { party, kind, device, addresses, level, position } = hello;
        let asked_name = party.players[0].name.clone();
        let member = match returning {
            Some(member) => {
                self.disconnect(member);
                if !self.common.lobby.state.playing.contains(&member) {
                    self.set_party(member, party);
                }
                self.mark_back(member);
                member
            }
            None if self.make_room(&party) => self.add_member(kind, party),
            None => return self.reject(peer, CloseReason::Full),
        };
        let has_level = level == Some(checksum_of(&self.common.lobby.level));
        if let Some(member) = self.common.lobby.member_mut(member) {
            member.level_status = if has_level { LevelStatus::Loaded } else { LevelStatus::Downloading { percent: 0 } };
        }
        self.publish();

        let own = addresses.into_iter().filter(|&address| address != peer_info.address);
        let known = self.common.contacts.get(&member);
        let contact = Contact {
            key: peer_info.key,
            addresses: [peer_info.address].into_iter().chain(own).take(MAX_ADDRESSES).collect(),
            device: device.key,
            name: known.map_or(asked_name, |known| known.name.clone()),
        };
        if known != Some(&contact) {
            self.broadcast(&ServerMessage::Contact(member, contact.clone()));
            self.common.contacts.insert(member, contact);
        }

        let round = self.common.round.get().map(|round| round.start().key());
        let position = position.filter(|position| Some(position.key) == round);
        if self.host.took_over_at.is_some()
            && let (Some(round), Some(position)) = (self.common.round.get_mut(), &position)
        {
            round.adopt_turns(self.now, position);
        }
        if position.is_some() {
            // It is shown how its round ended before another begins.
            self.host.break_ends = self.host.break_ends.max(self.now + ROUND_BREAK);
        }
        let guest = self.host.guests.entry(member).or_insert_with(|| Guest::new(self.now));
        guest.peer = Some(peer);
        guest.heard_at = self.now;
        guest.has_left = false;
        guest.position = position;
        let lobby = self.common.lobby.clone();
        let contacts = self.common.contacts.clone();
        let welcome = Welcome { you: member, secret: self.common.secret, lobby, contacts, round };
        self.send(peer, &ServerMessage::Welcome(Box::new(welcome)));
        if returning.is_none() {
            self.log(&format!("{} joined.", self.common.lobby.name_of(member)));
        }
    }

    pub(super) fn reject(&mut self, peer: PeerId, reason: CloseReason) {
        self.send(peer, &ServerMessage::Disconnect(reason));
        self.common.transport.close(self.now, peer);
    }

    pub(super) fn update_admission(&mut self) {
        let now = self.now;
        let clear = self.host.pending_peers.iter().filter(|(_, caller)| self.is_clear(caller));
        for peer in Vec::from_iter(clear.map(|(&peer, _)| peer)) {
            self.judge(peer);
        }
        while let (count, Some(earliest)) = (self.host.pending_peers.len(), self.host.pending_peers.first_entry())
            && (count > MAX_PENDING_PEERS || now >= earliest.get().since + HELLO_TIME)
        {
            self.common.transport.close(now, earliest.remove_entry().0);
        }
        if self.host.join_requests.first().is_some_and(|request| now >= request.since + JOIN_REQUEST_TIMEOUT) {
            let request = self.host.join_requests.remove(0);
            self.reject(request.peer, CloseReason::Ignored);
        }
    }
}
