//! A room: one PC's part in it, as its host or as a guest.
//!
//! Each turn of the loop: [`Room::receive`] what arrived, [`Room::hear`], act on what the people want,
//! [`Room::speak`], and send the [`Room::outbox`].

mod aside;
mod fetch;
mod guest;
mod host;
mod lobby;
mod message;
mod roll_call;
mod shared;
mod terms;

use std::any::Any;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::discovery::Listing;
use super::transport::{Transmit, Transport};
use super::{AnyRound, Chair, Code, Laid, Round, Table, Text};
use crate::play::Game;
pub use aside::MAX_ASIDE_BYTES;
use guest::Guest;
pub use host::{Gamemaster, Knock};
use host::{Heir, Host};
pub use lobby::*;
pub use message::Party;
use message::{PURPOSE, Wish};
use roll_call::{Call, Stance};
use shared::Shared;
pub use terms::*;

enum Role {
    Host(Box<Host>),
    Guest(Box<Guest>),
    Over(Ending),
}

/// What becomes of a PC's role.
enum Turn {
    Stay,
    TakeOver(Heir),
    StepDown(MemberId, Joining),
    End(Ending),
}

pub struct Room {
    shared: Shared,
    role: Role,
}

impl Room {
    pub fn open(now: Instant, opening: Opening) -> Self {
        let mut shared = Shared::new(Transport::new(now, PURPOSE));
        Self { role: Role::Host(Box::new(Host::open(now, &mut shared, opening))), shared }
    }

    pub fn join(now: Instant, joining: Joining) -> Self {
        let mut shared = Shared::new(Transport::new(now, PURPOSE));
        Self { role: Role::Guest(Box::new(Guest::join(now, &mut shared, joining))), shared }
    }

    pub fn receive(&mut self, now: Instant, from: SocketAddr, datagram: &[u8]) {
        let Some(call) = Call::open(&self.shared.secret, datagram) else {
            return self.shared.link.handle_datagram(now, from, datagram);
        };
        let has_host = match &mut self.role {
            Role::Host(host) => {
                host.at(now, &mut self.shared).hear_call(from, call);
                true
            }
            Role::Guest(guest) => guest.hear_call(now, &self.shared, from, call),
            Role::Over(_) => false,
        };
        // Those who are lost are answered, and so are other hosts, by guests. So no answer draws another.
        let should_hear = match call.stance {
            Stance::Lost { .. } => true,
            Stance::With(host) => host == call.from && host != self.shared.lobby.head.host && !self.is_host(),
        };
        if has_host && should_hear {
            let answer = Call::new(&self.shared, Stance::With(self.shared.lobby.head.host));
            self.shared.link.send_raw(from, answer.sign(&self.shared.secret));
        }
    }

    /// Takes in all that has been received.
    pub fn hear(&mut self, now: Instant) {
        while let Some(event) = self.shared.link.poll_event() {
            match &mut self.role {
                Role::Host(host) => host.at(now, &mut self.shared).hear(event),
                Role::Guest(guest) => {
                    if let Err(ending) = guest.hear(now, &mut self.shared, event) {
                        self.end(now, ending);
                    }
                }
                Role::Over(_) => {}
            }
        }
    }

    /// Runs the round and the timers, and fills the outbox.
    pub fn speak(&mut self, now: Instant) {
        let paused = self.shared.lobby.head.pause.is_some();
        if let Some(round) = &mut self.shared.round {
            round.keep_going(now);
            round.set_paused(paused);
        }
        let shared = &mut self.shared;
        let turn = match &mut self.role {
            Role::Host(host) => host.at(now, shared).speak(),
            Role::Guest(guest) => guest.speak(now, shared),
            Role::Over(_) => Turn::Stay,
        };
        match turn {
            Turn::Stay => {}
            Turn::TakeOver(heir) => self.role = Role::Host(Box::new(Host::take_over(now, shared, heir))),
            Turn::StepDown(heir, joining) => {
                self.role = Role::Guest(Box::new(Guest::step_down(now, shared, heir, joining)))
            }
            Turn::End(ending) => self.end(now, ending),
        }
        self.shared.link.flush(now);
    }

    pub fn poll_transmit(&mut self) -> Option<Transmit> {
        self.shared.link.poll_transmit()
    }

    /// How long the loop may wait if nothing arrives.
    pub fn rest(&self) -> Duration {
        let round = self.round().filter(|round| round.summary().is_none() && self.lobby().head.pause.is_none());
        let searching = (self.status() == Status::Searching).then_some(Duration::from_millis(20));
        let rests = [round.map(AnyRound::until_next_step), searching];
        rests.into_iter().flatten().fold(self.shared.link.poll_timeout(), Duration::min)
    }

    pub fn next_happening(&mut self) -> Option<Happening> {
        self.shared.happenings.pop_front()
    }

    fn end(&mut self, now: Instant, ending: Ending) {
        self.shared.put_round_away(now);
        self.shared.lobby.head.playing.clear();
        self.shared.link.close_all(now);
        self.role = Role::Over(ending);
    }

    /// The room goes on without this PC, if it can.
    pub fn leave(&mut self, now: Instant) {
        match &mut self.role {
            Role::Host(_) if !self.shared.lobby.head.passes_on => return self.close(now),
            Role::Host(host) => host.at(now, &mut self.shared).hand_over(),
            Role::Guest(guest) => guest.wish(&mut self.shared, &Wish::Leave),
            Role::Over(_) => return,
        }
        self.end(now, Ending::Left);
    }

    /// The host ends the room for all. A guest only leaves.
    pub fn close(&mut self, now: Instant) {
        let Some(mut gamemaster) = self.gamemaster(now) else { return self.leave(now) };
        gamemaster.bid_farewell();
        self.end(now, Ending::Closed);
    }

    /// Leaves the room to the people in it, or closes it if there are only programs.
    pub fn quit(&mut self, now: Instant) {
        let mut others = self.lobby().members.iter().filter(|member| member.id != self.me() && !member.away);
        if others.any(|member| member.sort == Sort::People) { self.leave(now) } else { self.close(now) }
    }

    /// Over, and every goodbye has been said.
    pub fn is_done(&self) -> bool {
        matches!(self.role, Role::Over(_)) && !self.shared.link.has_peers()
    }

    fn wish(&mut self, now: Instant, wish: Wish) {
        let me = self.shared.me;
        match &mut self.role {
            Role::Host(host) => host.at(now, &mut self.shared).grant(me, wish),
            Role::Guest(guest) => guest.wish(&mut self.shared, &wish),
            Role::Over(_) => {}
        }
    }

    pub fn set_ready(&mut self, now: Instant, ready: bool) {
        self.wish(now, Wish::Ready { ready, revision: self.lobby().head.revision });
    }

    pub fn set_party(&mut self, now: Instant, party: Party) {
        self.wish(now, Wish::Party(party));
    }

    pub fn say(&mut self, now: Instant, text: &str) {
        self.wish(now, Wish::Say(Text::new(text)));
    }

    pub fn set_paused(&mut self, now: Instant, paused: bool) {
        self.wish(now, Wish::Pause(paused));
    }

    /// `None` on a guest.
    pub fn gamemaster(&mut self, now: Instant) -> Option<Gamemaster<'_>> {
        if let Role::Host(host) = &mut self.role { Some(host.at(now, &mut self.shared)) } else { None }
    }

    fn host(&self) -> Option<&Host> {
        if let Role::Host(host) = &self.role { Some(host) } else { None }
    }

    pub fn is_host(&self) -> bool {
        self.host().is_some()
    }

    /// On the host alone.
    pub fn code(&self) -> Option<&Code> {
        self.host()?.code.as_ref()
    }

    /// Those who wait for this gamemaster's answer.
    pub fn knocks(&self) -> impl Iterator<Item = &Knock> {
        self.host().into_iter().flat_map(|host| &host.knocks)
    }

    pub fn status(&self) -> Status {
        match &self.role {
            Role::Host(_) => Status::In,
            Role::Guest(guest) => guest.status(),
            Role::Over(ending) => Status::Over(*ending),
        }
    }

    /// It stays as it last was when the room is over, standings and all.
    pub fn lobby(&self) -> &Lobby {
        &self.shared.lobby
    }

    pub fn me(&self) -> MemberId {
        self.shared.me
    }

    /// Between a guest and the host.
    pub fn ping(&self, member: MemberId) -> Option<Duration> {
        self.shared.pings.iter().find(|(id, _)| *id == member).map(|&(_, ms)| Duration::from_millis(ms.into()))
    }

    pub fn state(&self, member: &Member, player: usize) -> State {
        if member.away || !self.lobby().head.playing.contains(&member.id) {
            return member.state();
        }
        let Some(round) = self.round() else { return State::Playing };
        let is_theirs = |chair: &Chair| chair.member == member.id && usize::from(chair.index) == player;
        match round.start().chairs.iter().position(is_theirs) {
            Some(seat) if round.is_out(seat) => State::Zombie,
            Some(_) => State::Playing,
            None => member.state(),
        }
    }

    /// How much of the level this PC has.
    pub fn supply(&self) -> Supply {
        if let Role::Guest(guest) = &self.role { guest.fetch.supply(&self.shared) } else { Supply::Has }
    }

    pub fn table(&self) -> Option<&dyn Table> {
        self.shared.table.as_deref()
    }

    pub fn laid<G: Game>(&self) -> Option<&Laid<G>> {
        (self.table()? as &dyn Any).downcast_ref()
    }

    pub fn round(&self) -> Option<&dyn AnyRound> {
        self.shared.round.as_deref()
    }

    pub fn round_of<G: Game>(&mut self) -> Option<&mut Round<G>> {
        (self.shared.round.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    /// Changes whenever [`Room::table`] is another.
    pub fn table_serial(&self) -> u64 {
        self.shared.tables
    }

    /// Changes whenever [`Room::round`] is another, as it also is after a repair or a return.
    pub fn round_serial(&self) -> u64 {
        self.shared.rounds
    }

    /// What a host tells its LAN.
    pub fn listing(&self) -> Option<Listing> {
        let (lobby, key) = (self.lobby(), self.shared.link.key());
        self.is_host().then(|| Listing {
            room: std::array::from_fn(|index| key[index]),
            name: Text::new(&lobby.name_of(lobby.head.host)),
            game: lobby.offer.game_title.clone(),
            players: lobby.members.iter().filter(|member| !member.away).map(Member::places).sum::<usize>() as u8,
            playing: lobby.is_playing(),
            admission: lobby.head.entry(),
        })
    }
}
