//! Who is let into the room.

use std::time::{Duration, Instant};

use super::{Gamemaster, Guest};
use crate::net::Code;
use crate::net::room::message::{Contact, Hello, MAX_ADDRESSES, News, Welcome};
use crate::net::room::{Admission, Ending, MAX_PLAYERS_AT_ONE_PC, MemberId, Sort, Supply};
use crate::net::transport::{PeerId, PeerInfo};
use crate::sim::{Name, PlayerInfo};

const HELLO_TIME: Duration = Duration::from_secs(8);
/// Past this the earliest is sent away, so that those who never say hello cannot fill the link.
const MAX_CALLERS: usize = 64;
const MAX_KNOCKS: usize = 8;
const KNOCK_TIME: Duration = Duration::from_secs(180);
/// A guest that is silent for this long gives way to the same player from a new program.
const STALE: Duration = Duration::from_millis(1200);

/// Somebody who has shaken hands, and has yet to be judged.
pub struct Caller {
    meeting: PeerInfo,
    hello: Option<Hello>,
    since: Instant,
}

impl Caller {
    pub fn new(since: Instant, meeting: PeerInfo) -> Self {
        Self { meeting, hello: None, since }
    }
}

/// Somebody without the code who asks to come in.
pub struct Knock {
    pub peer: PeerId,
    pub meeting: PeerInfo,
    hello: Hello,
    since: Instant,
}

impl Knock {
    pub fn name(&self) -> Name {
        self.players()[0].name.clone()
    }

    /// Never empty.
    pub fn players(&self) -> &[PlayerInfo] {
        &self.hello.party.players
    }
}

impl Gamemaster<'_> {
    pub fn set_admission(&mut self, admission: Admission) {
        self.shared.lobby.head.admission = admission;
        if self.host.code.is_none() {
            self.set_code(Code::generate());
        }
    }

    /// Members need no code to come back.
    pub fn set_code(&mut self, code: Code) {
        self.host.code = Some(code);
        self.shared.link.listen(self.now, self.host.code.clone());
    }

    pub fn answer(&mut self, peer: PeerId, accept: bool) {
        let Some(index) = self.host.knocks.iter().position(|knock| knock.peer == peer) else { return };
        let Knock { meeting, hello, .. } = self.host.knocks.remove(index);
        if accept { self.let_in(peer, &meeting, hello) } else { self.turn_away(peer, Ending::Refused) }
    }

    pub(super) fn hear_hello(&mut self, peer: PeerId, hello: Hello) {
        self.host.callers.entry(peer).and_modify(|caller| caller.hello = Some(hello));
    }

    /// A caller may be a guest whose program has just been started anew, or a second copy on the same
    /// PC. Whether that guest is heard again tells which.
    fn is_clear(&self, caller: &Caller) -> bool {
        let Some(hello) = &caller.hello else { return false };
        let twins = self.host.guests.values().filter(|guest| guest.badge == Some(hello.badge));
        let mut silences = twins.filter_map(|guest| guest.peer).map(|peer| self.shared.link.silence(self.now, peer));
        silences.all(|silence| silence < self.now - caller.since || silence >= STALE)
    }

    fn judge(&mut self, peer: PeerId) {
        let Some(Caller { meeting, hello: Some(hello), .. }) = self.host.callers.remove(&peer) else { return };
        if !(1..=MAX_PLAYERS_AT_ONE_PC).contains(&hello.party.players.len()) || hello.sort == Sort::Bot {
            return self.turn_away(peer, Ending::Refused);
        }
        let head = &self.shared.lobby.head;
        let is_barred = self.host.barred.contains(&hello.badge);
        let may_enter = (meeting.knew_code || head.admission == Admission::Open) && !is_barred;
        if may_enter || self.returning(&meeting, &hello).is_some() {
            self.let_in(peer, &meeting, hello);
        } else if head.entry() == Admission::CodeOnly {
            self.turn_away(peer, if is_barred { Ending::Removed } else { Ending::NeedsCode });
        } else if self.host.knocks.len() == MAX_KNOCKS {
            self.turn_away(peer, Ending::Ignored);
        } else {
            self.send(peer, &News::Wait);
            self.host.knocks.push(Knock { peer, meeting, hello, since: self.now });
        }
    }

    /// The member that a caller has been before.
    fn returning(&self, meeting: &PeerInfo, hello: &Hello) -> Option<MemberId> {
        let has_key =
            |member: &MemberId| self.shared.contacts.get(member).is_some_and(|known| known.key == meeting.key);
        let has_badge = |guest: &Guest| {
            guest.badge == Some(hello.badge)
                && guest.peer.is_none_or(|peer| self.shared.link.silence(self.now, peer) >= STALE)
        };
        let guests = || self.host.guests.iter();
        let found =
            guests().find(|(member, _)| has_key(member)).or_else(|| guests().find(|(_, guest)| has_badge(guest)));
        found.map(|(&member, _)| member)
    }

    fn let_in(&mut self, peer: PeerId, meeting: &PeerInfo, hello: Hello) {
        let returning = self.returning(meeting, &hello);
        let Hello { party, sort, badge, addresses } = hello;
        let member = match returning {
            Some(member) => {
                self.hang_up(member);
                self.set_party(member, party);
                member
            }
            None if self.make_room(None, &party) => self.add_member(sort, party),
            None => return self.turn_away(peer, Ending::Full),
        };
        if let Some(member) = self.shared.lobby.member_mut(member) {
            member.supply = Supply::Fetching { percent: 0 };
        }
        self.set_away(member, false);

        let own = addresses.into_iter().filter(|&address| address != meeting.address);
        let contact = Contact {
            key: meeting.key,
            addresses: [meeting.address].into_iter().chain(own).take(MAX_ADDRESSES).collect(),
        };
        self.publish();
        self.broadcast(&News::Contact(member, contact.clone()));
        self.shared.contacts.insert(member, contact);

        let guest = self.host.guests.entry(member).or_insert_with(|| Guest::new(self.now));
        (guest.peer, guest.badge) = (Some(peer), Some(badge));
        let (secret, lobby, contacts) = (self.shared.secret, self.shared.lobby.clone(), self.shared.contacts.clone());
        self.send(peer, &News::Welcome(Box::new(Welcome { you: member, secret, lobby, contacts })));
        if returning.is_none() {
            self.log(&format!("{} joined.", self.shared.lobby.name_of(member)));
        }
    }

    pub(super) fn turn_away(&mut self, peer: PeerId, ending: Ending) {
        self.send(peer, &News::Farewell(ending));
        self.shared.link.close(self.now, peer);
    }

    pub(super) fn mind_door(&mut self) {
        let now = self.now;
        let clear = self.host.callers.iter().filter(|(_, caller)| self.is_clear(caller));
        for peer in Vec::from_iter(clear.map(|(&peer, _)| peer)) {
            self.judge(peer);
        }
        while let (count, Some(earliest)) = (self.host.callers.len(), self.host.callers.first_entry())
            && (count > MAX_CALLERS || now >= earliest.get().since + HELLO_TIME)
        {
            self.shared.link.close(now, earliest.remove_entry().0);
        }
        if self.host.knocks.first().is_some_and(|knock| now >= knock.since + KNOCK_TIME) {
            let knock = self.host.knocks.remove(0);
            self.turn_away(knock.peer, Ending::Ignored);
        }
    }
}
