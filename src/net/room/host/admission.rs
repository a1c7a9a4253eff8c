//! Who is let into the room.

use std::time::{Duration, Instant};

use super::{Gamemaster, Guest};
use crate::net::Code;
use crate::net::Frontend;
use crate::net::room::message::{Contact, Hello, MAX_ADDRESSES, ServerMessage, Welcome};
use crate::net::room::{Admission, CloseReason, LevelStatus, MAX_PLAYERS_AT_ONE_PC, MemberId, MemberKind};
use crate::net::transport::{PeerId, PeerInfo};
use crate::sim::{Name, PlayerInfo};

const HELLO_TIME: Duration = Duration::from_secs(8);
/// Past this the earliest is sent away, so that those who never say hello cannot fill the link.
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

/// Somebody without the code who asks to come in.
pub struct JoinRequest {
    pub peer: PeerId,
    pub peer_info: PeerInfo,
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
        if self.host.code.is_none() {
            self.set_code(Code::generate());
        }
    }

    /// Members need no code to come back.
    pub fn set_code(&mut self, code: Code) {
        self.host.code = Some(code);
        self.common.transport.listen(self.now, self.host.code.clone());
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
        let twins = self.host.guests.values().filter(|guest| guest.reconnect_token == Some(hello.reconnect_token));
        let mut silences =
            twins.filter_map(|guest| guest.peer).map(|peer| self.common.transport.silence(self.now, peer));
        silences.all(|silence| silence < self.now - caller.since || silence >= STALE)
    }

    fn judge(&mut self, peer: PeerId) {
        let Some(PendingPeer { peer_info, hello: Some(hello), .. }) = self.host.pending_peers.remove(&peer) else {
            return;
        };
        if !(1..=MAX_PLAYERS_AT_ONE_PC).contains(&hello.party.players.len()) || hello.kind == MemberKind::Bot {
            self.reject(peer, CloseReason::Refused);
            return;
        }
        let state = &self.common.lobby.state;
        let is_banned = self.host.banned.contains(&hello.reconnect_token);
        let may_enter = (peer_info.knew_code || state.admission == Admission::Open) && !is_banned;
        if may_enter || self.returning(&peer_info, &hello).is_some() {
            self.admit(peer, &peer_info, hello);
        } else if state.effective_admission() == Admission::CodeOnly {
            self.reject(peer, if is_banned { CloseReason::Removed } else { CloseReason::NeedsCode });
        } else if self.host.join_requests.len() == MAX_JOIN_REQUESTS {
            self.reject(peer, CloseReason::Ignored);
        } else {
            self.send(peer, &ServerMessage::Wait);
            self.host.join_requests.push(JoinRequest { peer, peer_info, hello, since: self.now });
        }
    }

    /// The member that a caller has been before.
    fn returning(&self, peer_info: &PeerInfo, hello: &Hello) -> Option<MemberId> {
        let has_key =
            |member: &MemberId| self.common.contacts.get(member).is_some_and(|known| known.key == peer_info.key);
        let has_badge = |guest: &Guest| {
            guest.reconnect_token == Some(hello.reconnect_token)
                && guest.peer.is_none_or(|peer| self.common.transport.silence(self.now, peer) >= STALE)
        };
        let guests = || self.host.guests.iter();
        let found =
            guests().find(|(member, _)| has_key(member)).or_else(|| guests().find(|(_, guest)| has_badge(guest)));
        found.map(|(&member, _)| member)
    }

    fn admit(&mut self, peer: PeerId, peer_info: &PeerInfo, hello: Hello) {
        let returning = self.returning(peer_info, &hello);
        let Hello { party, kind, reconnect_token, addresses } = hello;
        let member = match returning {
            Some(member) => {
                self.disconnect(member);
                self.set_party(member, party);
                member
            }
            None if self.make_room(None, &party) => self.add_member(kind, party),
            None => return self.reject(peer, CloseReason::Full),
        };
        if let Some(member) = self.common.lobby.member_mut(member) {
            member.level_status = LevelStatus::Downloading { percent: 0 };
        }
        self.set_away(member, false);

        let own = addresses.into_iter().filter(|&address| address != peer_info.address);
        let contact = Contact {
            key: peer_info.key,
            addresses: [peer_info.address].into_iter().chain(own).take(MAX_ADDRESSES).collect(),
        };
        self.publish();
        self.broadcast(&ServerMessage::Contact(member, contact.clone()));
        self.common.contacts.insert(member, contact);

        let guest = self.host.guests.entry(member).or_insert_with(|| Guest::new(self.now));
        guest.peer = Some(peer);
        guest.reconnect_token = Some(reconnect_token);
        let (secret, lobby, contacts) = (self.common.secret, self.common.lobby.clone(), self.common.contacts.clone());
        self.send(peer, &ServerMessage::Welcome(Box::new(Welcome { you: member, secret, lobby, contacts })));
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
