//! The host's part in a room: it owns the lobby, and keeps every guest's copy true.

mod deserted;
mod door;
mod members;
mod rounds;
mod scores;
mod table;
mod wishes;

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use super::message::{Contact, Flash, News, Wish};
use super::roll_call::RollCall;
use super::shared::Shared;
use super::{Admission, Ending, Happening, Head, Line, Lobby, MemberId, Opening, Plan, Sort, Supply, Turn};
use crate::net::bytes::{decode, encode, random_bytes};
use crate::net::rate_limit::RateLimiter;
use crate::net::transport::{Channel, Event, PeerId};
use crate::net::{Code, Kind, Text};
use crate::sim::Rng;
use door::Caller;
pub use door::Knock;

/// A guest whose link is lost is marked away only after this long, since most come straight back.
const GRACE: Duration = Duration::from_secs(3);
/// An away member's seat and score are kept this long, unless the room fills.
const KEEP_AWAY: Duration = Duration::from_secs(30 * 60);
const PIECE_BYTES: usize = 8000;
/// Enough to keep the link busy, and little to waste if the gamemaster picks another level.
const BULK_BACKLOG: usize = 300_000;

pub struct Host {
    pub code: Option<Code>,
    pub knocks: Vec<Knock>,
    callers: BTreeMap<PeerId, Caller>,
    /// The badges of those who were removed. The code no longer lets them in.
    barred: VecDeque<[u8; 32]>,
    /// Every member but the host and the bots.
    guests: BTreeMap<MemberId, Guest>,
    next_id: u32,
    /// The lobby as the guests have been told it.
    told: Lobby,
    pings_at: Instant,
    random: Rng,
    /// For the next round, instead of one by chance.
    offered_seed: Option<u64>,

    /// Of the settings of the last round. A guest cannot be brought into it once they have changed.
    round_revision: u32,
    /// Those who have had a seat, the latest last.
    queue: Vec<MemberId>,
    /// No round starts by itself before this.
    break_ends: Instant,
    pause: Option<(MemberId, Instant)>,
    /// Those who were in the round that a change of host cut short.
    interrupted: Vec<MemberId>,
    /// Until then a new heir may turn out to have a rival.
    settled_at: Instant,
    /// While it may have one, or half of the guests are lost.
    roll_call: Option<RollCall>,
    kinds: Vec<Kind>,
}

struct Guest {
    peer: Option<PeerId>,
    lost_at: Instant,
    /// It was lost without a word.
    fell_silent: bool,
    badge: Option<[u8; 32]>,
    /// How much of the parcel has been sent, while it is wanted.
    sending: Option<usize>,
    /// Whether it has been brought into the present round.
    entered: bool,
    wants_repair: bool,
    visit: u8,
    /// Of wishes that the whole room hears of.
    chatter: RateLimiter,
    pauses: RateLimiter,
    entries: RateLimiter,
}

impl Guest {
    fn new(now: Instant) -> Self {
        Self {
            peer: None,
            lost_at: now,
            fell_silent: false,
            badge: None,
            sending: None,
            entered: false,
            wants_repair: false,
            visit: 0,
            chatter: RateLimiter::new(12, Duration::from_secs(1)),
            pauses: RateLimiter::new(3, Duration::from_secs(30)),
            entries: RateLimiter::new(3, Duration::from_secs(1)),
        }
    }
}

/// What a guest brings when it takes over.
pub struct Heir {
    pub code: Option<Code>,
    pub kinds: Vec<Kind>,
    pub seed: u64,
    /// The old host said goodbye, and so is not coming back.
    pub handed_over: bool,
}

/// The host at one instant, and all that the gamemaster can do.
pub struct Gamemaster<'a> {
    now: Instant,
    host: &'a mut Host,
    shared: &'a mut Shared,
}

impl Host {
    fn new(now: Instant, shared: &mut Shared, code: Option<Code>, kinds: Vec<Kind>, seed: u64) -> Self {
        shared.link.listen(now, code.clone());
        Self {
            code,
            knocks: Vec::new(),
            callers: BTreeMap::new(),
            barred: VecDeque::new(),
            guests: BTreeMap::new(),
            next_id: shared.lobby.members.iter().map(|member| member.id.0.wrapping_add(1)).max().unwrap_or(0),
            told: Lobby::default(),
            pings_at: now,
            random: Rng::new(seed),
            offered_seed: None,
            round_revision: 0,
            queue: Vec::new(),
            break_ends: now,
            pause: None,
            interrupted: Vec::new(),
            settled_at: now,
            roll_call: None,
            kinds,
        }
    }

    pub fn peer_of(&self, member: MemberId) -> Option<PeerId> {
        self.guests.get(&member)?.peer
    }

    pub fn open(now: Instant, shared: &mut Shared, opening: Opening) -> Self {
        let Opening { party, table, code, admission, plan, passes_on, kinds, seed } = opening;
        let mut host = Self::new(now, shared, code, kinds, seed);
        shared.secret = random_bytes();
        shared.lobby.head = Head { passes_on, admission, plan, ..Head::default() };
        let mut gamemaster = host.at(now, shared);
        let me = gamemaster.add_member(if plan.is_some() { Sort::Program } else { Sort::People }, party);
        gamemaster.shared.contacts.insert(me, Contact { key: gamemaster.shared.link.key(), addresses: Vec::new() });
        gamemaster.put_table(table);
        host
    }

    pub fn take_over(now: Instant, shared: &mut Shared, Heir { code, kinds, seed, handed_over }: Heir) -> Self {
        let code = code.or_else(|| (shared.lobby.head.admission != Admission::Open).then(Code::generate));
        let mut host = Self::new(now, shared, code, kinds, seed);
        host.settled_at = now + GRACE;
        shared.set_round(None);
        let (me, lobby) = (shared.me, &mut shared.lobby);
        let old_host = std::mem::replace(&mut lobby.head.host, me);
        host.interrupted = std::mem::take(&mut lobby.head.playing);
        (lobby.head.epoch, lobby.head.pause) = (lobby.head.epoch.saturating_add(1), None);
        let has_screen = lobby.member(me).is_some_and(|member| member.sort == Sort::People);
        let plan = lobby.head.plan.unwrap_or(Plan { start_at: u8::MAX, rounds: None });
        lobby.head.plan = (!has_screen).then_some(plan);
        for member in lobby.members.iter_mut().filter(|member| member.sort != Sort::Bot) {
            if member.id == me {
                (member.away, member.supply) = (false, Supply::Has);
            } else {
                member.away |= member.id == old_host;
                host.guests.insert(member.id, Guest { fell_silent: true, ..Guest::new(now) });
            }
        }
        let mut gamemaster = host.at(now, shared);
        if handed_over {
            gamemaster.let_go(old_host);
        }
        if let Some(table) = gamemaster.shared.spare_table.take() {
            gamemaster.put_table(table);
        }
        gamemaster.shared.note("The host is gone. You are the gamemaster now.");
        host
    }

    pub fn at<'a>(&'a mut self, now: Instant, shared: &'a mut Shared) -> Gamemaster<'a> {
        Gamemaster { now, host: self, shared }
    }
}

impl Gamemaster<'_> {
    pub(super) fn hear(&mut self, event: Event) {
        match event {
            Event::Connected(peer, meeting) => drop(self.host.callers.insert(peer, Caller::new(self.now, meeting))),
            Event::Message(peer, bytes) => match (decode(&bytes), self.member_at(peer)) {
                (Some(wish), Some(member)) => self.grant(member, wish),
                (Some(Wish::Hello(hello)), None) => self.hear_hello(peer, hello),
                _ => {}
            },
            Event::Unreliable(peer, report) => {
                if let (Some(member), Some(round)) = (self.member_at(peer), &mut self.shared.round) {
                    round.hear_report(member, &report);
                }
            }
            Event::Disconnected(peer) => {
                self.host.callers.remove(&peer);
                self.host.knocks.retain(|knock| knock.peer != peer);
                if let Some(member) = self.member_at(peer) {
                    self.hang_up(member);
                    self.host.guests.entry(member).and_modify(|guest| guest.fell_silent = true);
                }
            }
            Event::ConnectFailed(_) => {}
        }
    }

    pub(super) fn speak(&mut self) -> Turn {
        if let Some((heir, joining)) = self.find_heir() {
            return Turn::StepDown(heir, joining);
        }
        self.mind_door();
        self.mind_absent();
        self.mind_round();
        if self.mind_plan().is_break() {
            self.bid_farewell();
            return Turn::End(Ending::Closed);
        }
        self.publish();
        self.feed_guests();
        self.send_pieces();
        self.send_pings();
        Turn::Stay
    }

    fn member_at(&self, peer: PeerId) -> Option<MemberId> {
        self.host.guests.iter().find(|(_, guest)| guest.peer == Some(peer)).map(|(&member, _)| member)
    }

    fn send(&mut self, peer: PeerId, news: &News) {
        self.shared.link.send(peer, Channel::Control, &encode(news));
    }

    fn broadcast(&mut self, news: &News) {
        let bytes = encode(news);
        for peer in self.host.guests.values().filter_map(|guest| guest.peer) {
            self.shared.link.send(peer, Channel::Control, &bytes);
        }
    }

    fn post(&mut self, line: Line) {
        self.broadcast(&News::Line(line.clone()));
        self.shared.tell(Happening::Line(line));
    }

    /// A line for everybody's log.
    fn log(&mut self, text: &str) {
        self.post(Line { speaker: None, text: Text::new(text) });
    }

    /// Tells the guests whatever has changed in the lobby.
    fn publish(&mut self) {
        let (lobby, told) = (&self.shared.lobby, &self.host.told);
        if lobby == told {
            return;
        }
        let gone = told.members.iter().filter(|member| lobby.member(member.id).is_none());
        let mut news: Vec<News> = gone.map(|member| News::Gone(member.id)).collect();
        let changed = lobby.members.iter().filter(|&member| told.member(member.id) != Some(member));
        news.extend(changed.cloned().map(News::Member));
        news.extend((lobby.head != told.head).then(|| News::Head(lobby.head.clone())));
        news.extend((lobby.head.revision != told.head.revision).then(|| News::Offer(lobby.offer.clone())));
        self.host.told = lobby.clone();
        news.iter().for_each(|news| self.broadcast(news));
    }

    fn send_pieces(&mut self) {
        let Some(table) = &self.shared.table else { return };
        for guest in self.host.guests.values_mut() {
            while let (Some(peer), Some(from)) = (guest.peer, guest.sending)
                && self.shared.link.backlog(peer, Channel::Bulk) < BULK_BACKLOG
            {
                let rest = table.parcel().get(from..).unwrap_or_default();
                let bytes = rest[..rest.len().min(PIECE_BYTES)].to_vec();
                guest.sending = (rest.len() > PIECE_BYTES).then(|| from + PIECE_BYTES);
                let piece = News::Piece { parcel: table.offer().parcel_hash, from: from as u32, bytes };
                self.shared.link.send(peer, Channel::Bulk, &encode(&piece));
            }
        }
    }

    fn send_pings(&mut self) {
        if self.now < self.host.pings_at {
            return;
        }
        self.host.pings_at = self.now + Duration::from_secs(if self.shared.lobby.is_playing() { 5 } else { 1 });
        let Shared { link, pings, .. } = &mut *self.shared;
        let peers = || self.host.guests.iter().filter_map(|(&member, guest)| Some((member, guest.peer?)));
        *pings = peers().map(|(member, peer)| (member, link.ping(peer).mean.as_millis() as u16)).collect();
        let flash = encode(&Flash::Pings(pings.clone()));
        peers().for_each(|(_, peer)| link.send_unreliable(peer, &flash));
    }

    pub(super) fn hand_over(&mut self) {
        self.log(&format!("{} left.", self.shared.lobby.name_of(self.shared.me)));
        self.turn_all_away(&News::HandOver);
    }

    pub(super) fn bid_farewell(&mut self) {
        self.turn_all_away(&News::Farewell(Ending::Closed));
    }

    fn turn_all_away(&mut self, news: &News) {
        self.publish();
        self.broadcast(news);
        let outside = self.host.knocks.iter().map(|knock| knock.peer).chain(self.host.callers.keys().copied());
        for peer in Vec::from_iter(outside) {
            self.turn_away(peer, Ending::Closed);
        }
    }
}
