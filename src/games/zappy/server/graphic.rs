//! The GRAPHIC clients: their requests, and the news that they and a recording are sent.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::clock::{Clock, Time, UNIT};
use super::{Role, Server, wire};
use crate::games::zappy::recording;
use crate::games::zappy::rules::{FREQUENCIES, Place};
use crate::serve::{ClientId, Outbox};

/// A larger map is sent in pieces, so that nobody waits for it.
const TILES_AT_ONCE: usize = 4096;
/// A GUI's requests wait while it has this much unsent.
const ROOM: usize = 128 << 10;
const MAX_WAITING_REQUESTS: usize = 1 << 16;
const NEXT_PIECE: Duration = Duration::from_millis(2);
const WHEN_STALLED: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
enum Request {
    Size,
    Tile(Place),
    /// The whole map, from this tile on.
    Map(usize),
    Teams,
    Position(u64),
    Level(u64),
    Inventory(u64),
    Frequency,
    SetFrequency(u32),
    Unknown,
    BadParameters,
}

impl Request {
    fn parse(line: &[u8]) -> Self {
        let line = String::from_utf8_lossy(line);
        let words: Vec<&str> = line.split_ascii_whitespace().take(4).collect();
        let player = |word: &str| word.strip_prefix('#').unwrap_or(word).parse().ok();
        let request = match words[..] {
            ["msz"] => Some(Self::Size),
            ["bct", x, y] => x.parse().ok().zip(y.parse().ok()).map(Self::Tile),
            ["mct"] => Some(Self::Map(0)),
            ["tna"] => Some(Self::Teams),
            ["ppo", number] => player(number).map(Self::Position),
            ["plv", number] => player(number).map(Self::Level),
            ["pin", number] => player(number).map(Self::Inventory),
            ["sgt"] => Some(Self::Frequency),
            ["sst", speed] => speed.parse().ok().filter(|speed| FREQUENCIES.contains(speed)).map(Self::SetFrequency),
            ["msz" | "bct" | "mct" | "tna" | "ppo" | "plv" | "pin" | "sgt" | "sst", ..] => None,
            _ => Some(Self::Unknown),
        };
        request.unwrap_or(Self::BadParameters)
    }
}

#[derive(Default)]
pub struct Audience {
    watchers: Vec<(ClientId, VecDeque<Request>)>,
    news: Vec<u8>,
    /// The part of the recording that its owner has not taken yet.
    tape: Option<Vec<u8>>,
    taped_unit: Time,
    /// When to go on with requests that are waiting.
    pub resume_at: Option<Instant>,
}

impl Audience {
    /// `write` is called only if somebody is listening.
    #[inline]
    pub fn tell(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        if !self.watchers.is_empty() || self.tape.is_some() {
            write(&mut self.news);
        }
    }

    pub fn publish(&mut self, time: Time, out: &mut Outbox) {
        if self.news.is_empty() {
            return;
        }
        self.watchers.iter().for_each(|(client, _)| out.batched(*client).extend_from_slice(&self.news));
        if let Some(tape) = &mut self.tape {
            if std::mem::replace(&mut self.taped_unit, time / UNIT) != self.taped_unit {
                wire::line(tape, format_args!("@{}", self.taped_unit));
            }
            tape.extend_from_slice(&self.news);
        }
        self.news.clear();
    }

    pub fn dismiss(&mut self, client: ClientId) {
        self.watchers.retain(|(other, _)| *other != client);
    }
}

impl Server {
    /// Begins a recording, which [`Server::tape`] gives piece by piece.
    pub fn record(&mut self) {
        let mut tape = format!("{}{}\n", recording::HEADER, recording::VERSION).into_bytes();
        wire::greeting(&mut tape, &self.world, self.clock.frequency, true);
        self.audience.tape = Some(tape);
    }

    /// What has been recorded and not yet cleared away.
    pub fn tape(&mut self) -> &mut Option<Vec<u8>> {
        &mut self.audience.tape
    }

    pub(super) fn admit_watcher(&mut self, client: ClientId, out: &mut Outbox) {
        let small = self.world.tiles.len() <= TILES_AT_ONCE;
        wire::greeting(out.to(client), &self.world, self.clock.frequency, small);
        if let Some(team) = self.winner {
            wire::line(out.to(client), format_args!("seg {}", self.world.teams[team].name));
        }
        self.roles[client.slot()] = Role::Watcher;
        self.audience.watchers.push((client, (!small).then_some(Request::Map(0)).into_iter().collect()));
        self.answer_watcher(self.audience.watchers.len() - 1, out);
    }

    pub(super) fn hear_watcher(&mut self, client: ClientId, line: &[u8], out: &mut Outbox) {
        let Some(index) = self.audience.watchers.iter().position(|(other, _)| *other == client) else { return };
        let requests = &mut self.audience.watchers[index].1;
        requests.push_back(Request::parse(line));
        match requests.len() {
            1 => self.answer_watcher(index, out),
            MAX_WAITING_REQUESTS.. => out.close(client),
            _ => {}
        }
    }

    pub(super) fn resume_watchers(&mut self, out: &mut Outbox) {
        if self.audience.resume_at.take_if(|at| *at <= self.now).is_some() {
            (0..self.audience.watchers.len()).for_each(|index| self.answer_watcher(index, out));
        }
    }

    fn answer_watcher(&mut self, index: usize, out: &mut Outbox) {
        let (client, mut pause) = (self.audience.watchers[index].0, WHEN_STALLED);
        if out.is_closed(client) {
            return;
        }
        while out.unsent_len(client) < ROOM {
            let Some(request) = self.audience.watchers[index].1.pop_front() else { return };
            if let Some(rest) = self.answer(client, request, out) {
                self.audience.watchers[index].1.push_front(rest);
            }
            pause = NEXT_PIECE;
        }
        let at = self.now + pause;
        self.audience.resume_at = Some(self.audience.resume_at.map_or(at, |other| other.min(at)));
    }

    /// Gives what is left of the request.
    fn answer(&mut self, client: ClientId, request: Request, out: &mut Outbox) -> Option<Request> {
        let (world, reply) = (&self.world, out.to(client));
        let player = |number: u64| world.numbered.get(&number).map(|&slot| &world.players[slot]);
        let mut answered = Some(());
        match request {
            Request::Size => wire::msz(reply, world),
            Request::Tile(place) => answered = world.torus.holds(place).then(|| wire::bct(reply, world, place)),
            Request::Map(first) => {
                let end = world.tiles.len().min(first + TILES_AT_ONCE);
                (first..end).for_each(|index| wire::bct(reply, world, world.torus.place(index)));
                return (end < world.tiles.len()).then_some(Request::Map(end));
            }
            Request::Teams => wire::tna(reply, world),
            Request::Position(number) => answered = player(number).map(|player| wire::ppo(reply, player)),
            Request::Level(number) => answered = player(number).map(|player| wire::plv(reply, player)),
            Request::Inventory(number) => answered = player(number).map(|player| wire::pin(reply, player)),
            Request::Frequency => wire::line(reply, format_args!("sgt {}", self.clock.frequency)),
            Request::SetFrequency(frequency) => {
                wire::line(reply, format_args!("sst {frequency}"));
                self.clock = Clock::starting(self.now, self.time, frequency);
                self.audience.tell(|news| wire::line(news, format_args!("sgt {frequency}")));
                self.audience.publish(self.time, out);
            }
            Request::Unknown => reply.extend_from_slice(b"suc\n"),
            Request::BadParameters => answered = None,
        }
        if answered.is_none() {
            out.send(client, b"sbp\n");
        }
        None
    }
}
