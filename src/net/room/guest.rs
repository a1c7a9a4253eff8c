//! A guest's part in a room: getting in, keeping its copy of the lobby, and staying in touch.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::fetch::Fetch;
use super::host::Heir;
use super::message::{Contact, Flash, Hello, MAX_ADDRESSES, News, Welcome, Wish};
use super::roll_call::{Call, RollCall};
use super::shared::Shared;
use super::{Ending, Happening, Joining, MAX_MEMBERS, MAX_PLAYERS_AT_ONE_PC, Member, MemberId, Status, Turn};
use crate::net::bytes::{decode, encode};
use crate::net::rollback::Entry;
use crate::net::transport::{Channel, ConnectError, ConnectOptions, Event, PeerId, PeerInfo};

/// After this much silence the roll call begins, so that it is done when the host is given up.
const WORRY: Duration = Duration::from_secs(1);
const TELL_AFTER: Duration = Duration::from_secs(4);
const GIVE_UP_AFTER: Duration = Duration::from_secs(20);
/// For the first word of a host that has shaken hands.
const GREETING_TIME: Duration = Duration::from_secs(10);
const MAX_FIRST_CALLS: u8 = 3;

pub struct Guest {
    joining: Joining,
    pub fetch: Fetch,
    line: Option<Line>,
    /// Where the host was when it last welcomed this guest.
    home: Option<SocketAddr>,
    roll_call: Option<RollCall>,
    /// Whom the link is calling after the host was lost.
    calling: Option<MemberId>,
    first_calls: u8,
    told_of_silence: bool,
    /// The round whose repair has been asked for.
    repairing: Option<u64>,
}

/// The conversation with the host.
struct Line {
    peer: PeerId,
    meeting: PeerInfo,
    since: Instant,
    waiting: bool,
    welcomed: bool,
}

impl Guest {
    fn new(joining: Joining) -> Self {
        Self {
            fetch: Fetch::new(joining.kinds.clone()),
            joining,
            line: None,
            home: None,
            roll_call: None,
            calling: None,
            first_calls: 0,
            told_of_silence: false,
            repairing: None,
        }
    }

    pub fn join(now: Instant, shared: &mut Shared, joining: Joining) -> Self {
        let mut guest = Self::new(joining);
        guest.call_first(now, shared);
        guest
    }

    /// A host that its guests have lost follows them to their heir.
    pub fn step_down(now: Instant, shared: &mut Shared, heir: MemberId, joining: Joining) -> Self {
        shared.link.close_all(now);
        shared.set_round(None);
        shared.lobby.head.host = heir;
        shared.note(&format!("The guests lost this PC, and went on in {}'s room.", shared.lobby.name_of(heir)));
        Self { home: joining.addresses.first().copied(), roll_call: Some(RollCall::new(now)), ..Self::new(joining) }
    }

    fn call_first(&mut self, now: Instant, shared: &mut Shared) {
        self.first_calls += 1;
        let Joining { addresses, code, .. } = &self.joining;
        shared.link.connect(now, ConnectOptions { addresses: addresses.clone(), code: code.clone(), key: None });
    }

    pub fn status(&self) -> Status {
        match &self.line {
            Some(line) if line.waiting => Status::Waiting { phrase: line.meeting.phrase.clone() },
            _ if self.home.is_none() => Status::Calling,
            _ if self.roll_call.is_some() => Status::Searching,
            _ => Status::In,
        }
    }

    pub fn peer(&self) -> Option<PeerId> {
        self.line.as_ref().map(|line| line.peer)
    }

    pub fn wish(&mut self, shared: &mut Shared, wish: &Wish) {
        if let Wish::Party(party) = wish {
            self.joining.party = party.clone();
        }
        if let Some(line) = &self.line {
            shared.link.send(line.peer, Channel::Control, &encode(wish));
        }
    }

    /// True if this guest has a host to tell the caller of.
    pub fn hear_call(&mut self, now: Instant, shared: &Shared, from: SocketAddr, call: Call) -> bool {
        if let Some(roll_call) = &mut self.roll_call {
            roll_call.hear(now, shared, from, call);
        }
        self.status() == Status::In
    }

    pub fn hear(&mut self, now: Instant, shared: &mut Shared, event: Event) -> Result<(), Ending> {
        let host = self.line.as_ref().map(|line| line.peer);
        match event {
            Event::Connected(peer, meeting) => self.greet(now, shared, peer, meeting),
            Event::Message(peer, bytes) if Some(peer) == host => {
                return decode(&bytes).map_or(Ok(()), |news| self.hear_news(now, shared, news));
            }
            Event::Unreliable(peer, bytes) if Some(peer) == host => match (decode(&bytes), &mut shared.round) {
                (Some(Flash::Feed(feed)), Some(round)) => round.hear_feed(now, feed, shared.link.ping(peer)),
                (Some(Flash::Pings(pings)), _) => shared.pings = pings,
                _ => {}
            },
            Event::Disconnected(peer) if Some(peer) == host => {
                self.line = None;
                match self.home {
                    Some(_) => self.begin_roll_call(now),
                    None if self.first_calls < MAX_FIRST_CALLS => self.call_first(now, shared),
                    None => return Err(Ending::Failed(ConnectError::NoAnswer)),
                }
            }
            Event::ConnectFailed(failure) if self.home.is_none() => return Err(Ending::Failed(failure)),
            Event::ConnectFailed(_) => self.calling = None,
            _ => {}
        }
        Ok(())
    }

    fn greet(&mut self, now: Instant, shared: &mut Shared, peer: PeerId, meeting: PeerInfo) {
        let Joining { party, sort, keepsake, own_addresses, .. } = &self.joining;
        let name = party.players.first().map(|player| &player.name);
        let badge = blake3::keyed_hash(keepsake, &encode(&(meeting.key, name))).into();
        let hello = Hello { party: party.clone(), sort: *sort, badge, addresses: own_addresses.clone() };
        self.line = Some(Line { peer, meeting, since: now, waiting: false, welcomed: false });
        self.calling = None;
        self.wish(shared, &Wish::Hello(hello));
    }

    fn hear_news(&mut self, now: Instant, shared: &mut Shared, news: News) -> Result<(), Ending> {
        let Some(line) = &mut self.line else { return Ok(()) };
        match news {
            News::Farewell(ending) => return Err(ending),
            News::Wait => line.waiting = true,
            News::Welcome(welcome) => {
                (line.waiting, line.welcomed) = (false, true);
                let address = line.meeting.address;
                self.settle_in(now, shared, *welcome);
                self.home = Some(address);
                shared.contacts.entry(shared.lobby.head.host).and_modify(|host| host.addresses = vec![address]);
            }
            _ if !line.welcomed => {}
            News::Head(head) => shared.lobby.head = head,
            News::Offer(offer) => {
                if offer.parcel_hash == shared.lobby.offer.parcel_hash {
                    shared.note("The gamemaster changed the rules.");
                }
                shared.lobby.offer = offer;
                self.consider_offer(shared);
            }
            News::Member(member) => keep_member(shared, member),
            News::Contact(member, contact) => keep_contact(shared, member, contact),
            News::Gone(gone) => {
                shared.lobby.members.retain(|member| member.id != gone);
                shared.contacts.remove(&gone);
            }
            News::Aside(bytes) => shared.take_aside(shared.lobby.head.host, bytes),
            News::Line(line) => shared.tell(Happening::Line(line)),
            News::Piece { parcel, from, bytes } => {
                if let Some(wish) = self.fetch.add_piece(shared, parcel, from, &bytes) {
                    self.wish(shared, &wish);
                }
            }
            News::Enter(entry) => self.enter(now, shared, entry),
            News::Finish { feed, checksum } => {
                shared.round.iter_mut().for_each(|round| round.hear_last_feed(&feed, checksum));
            }
            News::HandOver => {
                self.hang_up(now, shared);
                self.roll_call.iter_mut().for_each(|roll_call| roll_call.handed_over = true);
            }
        }
        Ok(())
    }

    fn settle_in(&mut self, now: Instant, shared: &mut Shared, Welcome { you, secret, mut lobby, contacts }: Welcome) {
        if self.home.is_some() && lobby.head.host != shared.lobby.head.host {
            shared.note(&format!("The host is gone. {} is the gamemaster now.", lobby.name_of(lobby.head.host)));
        }
        let members = std::mem::take(&mut lobby.members);
        (shared.me, shared.secret, shared.lobby) = (you, secret, lobby);
        shared.contacts.clear();
        members.into_iter().for_each(|member| keep_member(shared, member));
        contacts.into_iter().for_each(|(member, contact)| keep_contact(shared, member, contact));
        shared.put_round_away(now);
        (self.roll_call, self.told_of_silence) = (None, false);
        self.consider_offer(shared);
    }

    fn consider_offer(&mut self, shared: &mut Shared) {
        let wish = self.fetch.consider(shared);
        self.wish(shared, &wish);
    }

    fn enter(&mut self, now: Instant, shared: &mut Shared, entry: Entry) {
        shared.put_round_away(now);
        match shared.table.as_ref().map(|table| table.follow(now, entry, shared.me)) {
            Some(Ok(round)) => shared.set_round(Some(round)),
            Some(Err(cause)) => shared.note(&format!("Cannot follow this round: {cause}.")),
            None => {}
        }
    }

    fn begin_roll_call(&mut self, now: Instant) {
        self.roll_call.get_or_insert_with(|| RollCall::new(now));
    }

    fn hang_up(&mut self, now: Instant, shared: &mut Shared) {
        if let Some(line) = self.line.take() {
            shared.link.close(now, line.peer);
        }
        self.begin_roll_call(now);
    }

    pub fn speak(&mut self, now: Instant, shared: &mut Shared) -> Turn {
        shared.tell_result();
        match &self.line {
            Some(line) if line.welcomed => {
                let peer = line.peer;
                self.report(now, shared, peer);
                if shared.link.silence(now, peer) < WORRY {
                    self.roll_call = None;
                } else {
                    self.begin_roll_call(now);
                }
            }
            Some(line) if line.waiting => return Turn::Stay,
            Some(line) if self.home.is_none() && now >= line.since + GREETING_TIME => {
                return Turn::End(Ending::Failed(ConnectError::NoAnswer));
            }
            _ => {}
        }
        self.search(now, shared).unwrap_or(Turn::Stay)
    }

    fn report(&mut self, now: Instant, shared: &mut Shared, host: PeerId) {
        let Some(round) = &mut shared.round else { return };
        if let Some(report) = round.report(now) {
            shared.link.send_unreliable(host, &report);
        }
        if round.is_astray() && self.repairing.replace(shared.rounds) != Some(shared.rounds) {
            shared.tell_mismatch();
            self.wish(shared, &Wish::Repair);
        }
    }

    fn search(&mut self, now: Instant, shared: &mut Shared) -> Option<Turn> {
        let (roll_call, home) = (self.roll_call.as_mut()?, self.home?);
        if now >= roll_call.began + GIVE_UP_AFTER {
            return Some(Turn::End(Ending::HostLost));
        }
        if now >= roll_call.began + TELL_AFTER && !std::mem::replace(&mut self.told_of_silence, true) {
            shared.note("The host cannot be reached, and nobody could take over. Still trying.");
        }
        roll_call.call(now, shared, home, roll_call.stance(now, shared), |_| true);
        if self.line.is_some() {
            return None;
        }
        if shared.lobby.head.passes_on && roll_call.should_take_over(now, shared) {
            let Joining { code, kinds, seed, .. } = &self.joining;
            let (code, kinds, handed_over) = (code.clone(), kinds.clone(), roll_call.handed_over);
            return Some(Turn::TakeOver(Heir { code, kinds, seed: *seed, handed_over }));
        }
        // A call that is under way is given up only for an heir.
        let host = roll_call.heir(now, shared).or(self.calling).unwrap_or(shared.lobby.head.host);
        if self.calling.replace(host) != Some(host) {
            let key = Some(shared.contacts.get(&host)?.key);
            shared
                .link
                .connect(now, ConnectOptions { addresses: roll_call.addresses(shared, host, home), code: None, key });
        }
        None
    }
}

fn keep_member(shared: &mut Shared, mut member: Member) {
    member.players.truncate(MAX_PLAYERS_AT_ONE_PC);
    let has_room = shared.lobby.members.len() < MAX_MEMBERS;
    match shared.lobby.member_mut(member.id) {
        Some(known) => *known = member,
        None if has_room => shared.lobby.members.push(member),
        None => {}
    }
}

fn keep_contact(shared: &mut Shared, member: MemberId, mut contact: Contact) {
    if shared.lobby.member(member).is_some() {
        contact.addresses.truncate(MAX_ADDRESSES);
        shared.contacts.insert(member, contact);
    }
}
