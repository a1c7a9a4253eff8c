//! A whole match in memory: the server, AI teams and a watcher, joined by lines as they would be by sockets.

use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use super::ai::{AiConfig, Brain, SessionState};
use super::server::{Server, Setup};
use crate::serve::{ClientEvent, ClientId, Outbox, Service};
use crate::sim::Rng;

struct Seat {
    client: ClientId,
    team: usize,
    brain: Brain,
}

pub struct LoopbackMatch {
    pub server: Server,
    pub out: Outbox,
    now: Instant,
    teams: Vec<AiConfig>,
    seats: Vec<Seat>,
    /// Teams that may have an egg to hatch.
    hatching: Vec<usize>,
    person: Option<ClientId>,
    random: Rng,
}

impl LoopbackMatch {
    /// Time runs from `start` only as [`Table::pass`] lets it.
    pub fn new(setup: &Setup, teams: Vec<AiConfig>, start: Instant) -> Self {
        Self {
            server: Server::new(setup, start),
            out: Outbox::default(),
            now: start,
            hatching: (0..teams.len()).collect(),
            teams,
            seats: Vec::new(),
            person: None,
            random: Rng::stream(setup.seed, 1),
        }
    }

    /// A client whose lines the caller will take from `out`.
    pub fn connect(&mut self) -> ClientId {
        let client = self.out.open();
        self.server.handle(self.now, ClientEvent::Joined(client, Ipv4Addr::LOCALHOST.into()), &mut self.out);
        client
    }

    pub fn send(&mut self, client: ClientId, lines: &[u8]) {
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            self.server.handle(self.now, ClientEvent::Line(client, line), &mut self.out);
        }
    }

    pub fn disconnect(&mut self, client: ClientId) {
        self.server.handle(self.now, ClientEvent::Left(client), &mut self.out);
        self.out.forget(client);
    }

    /// Hatches a player for a person in the first team. False if it has no egg.
    pub fn add_human(&mut self) -> bool {
        let (client, brain) = (self.connect(), Brain::for_person(self.teams[0].clone(), self.random.bits()));
        self.seats.push(Seat { client, team: 0, brain });
        self.person = Some(client);
        while self.converse() {}
        self.person().is_some()
    }

    /// The person's player and its number, while it lives.
    pub fn person(&mut self) -> Option<(&mut Brain, u64)> {
        let seat = self.seats.iter_mut().find(|seat| Some(seat.client) == self.person)?;
        Some((&mut seat.brain, self.server.player_number(seat.client)?))
    }

    pub fn advance(&mut self, time: Duration) {
        let until = self.now + time;
        loop {
            while self.converse() || self.hatch() {}
            let next = self.server.next_wake().filter(|&next| next <= until);
            self.now = next.unwrap_or(until).max(self.now);
            self.server.wake(self.now, &mut self.out);
            if next.is_none() {
                return;
            }
        }
    }

    fn hatch(&mut self) -> bool {
        let Some(team) = self.hatching.pop() else { return false };
        if self.seats.iter().filter(|seat| seat.team == team).count() < self.teams[team].team_size {
            let (client, brain) = (self.connect(), Brain::new(self.teams[team].clone(), self.random.bits()));
            self.seats.push(Seat { client, team, brain });
        }
        true
    }

    /// Lets every player hear and answer. False if none had anything to say.
    fn converse(&mut self) -> bool {
        let (mut seats, mut spoke) = (std::mem::take(&mut self.seats), false);
        seats.retain_mut(|Seat { client, team, brain }| {
            self.out.take(*client).split_inclusive(|&byte| byte == b'\n').for_each(|line| brain.handle_line(line));
            let gone =
                self.out.is_closed(*client) || matches!(brain.stage(), SessionState::Refused | SessionState::Dead);
            if brain.take_egg_available() || brain.stage() == SessionState::Dead {
                self.hatching.push(*team);
            }
            if gone {
                self.disconnect(*client);
            } else {
                let lines = std::mem::take(brain.outgoing());
                spoke |= !lines.is_empty();
                self.send(*client, &lines);
            }
            !gone
        });
        self.seats = seats;
        // Nothing reads the lists of who was spoken to, which would otherwise grow with each new client.
        self.out.list_addressed(true, &mut Vec::new());
        spoke
    }
}
