//! A whole match in memory: the server, AI teams and a watcher, joined by lines as they would be by sockets.

use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use super::ai::{AiConfig, Brain, SessionState};
use super::server::{Server, Setup};
use crate::serve::{ClientEvent, ClientId, Origin, Outbox, Service, Urgency};
use crate::sim::Rng;

/// One AI player and its connection.
struct AiClient {
    client: ClientId,
    team: usize,
    brain: Brain,
}

/// A Zappy server and its AI teams in one process, with no sockets.
pub struct LoopbackMatch {
    pub server: Server,
    pub out: Outbox,
    now: Instant,
    teams: Vec<AiConfig>,
    clients: Vec<AiClient>,
    /// Teams that may have an egg to hatch.
    hatching: Vec<usize>,
    rng: Rng,
}

impl LoopbackMatch {
    /// Sets up a match. Time runs from `start` only as [`LoopbackMatch::advance`] lets it.
    pub fn new(setup: &Setup, teams: Vec<AiConfig>, start: Instant) -> Self {
        Self {
            server: Server::new(setup, start),
            out: Outbox::default(),
            now: start,
            hatching: (0..teams.len()).collect(),
            teams,
            clients: Vec::new(),
            rng: Rng::stream(setup.seed, 1),
        }
    }

    /// A client whose lines the caller will take from `out`.
    pub fn connect(&mut self) -> ClientId {
        let client = self.out.open();
        self.server.handle(
            self.now,
            ClientEvent::Connected(client, Origin::Tcp(Ipv4Addr::LOCALHOST.into())),
            &mut self.out,
        );
        client
    }

    pub fn send(&mut self, client: ClientId, lines: &[u8]) {
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            self.server.handle(self.now, ClientEvent::Message(client, line), &mut self.out);
        }
    }

    /// Takes all that the server has sent to a client.
    pub fn take_replies(&mut self, client: ClientId) -> Vec<u8> {
        self.out.commit(self.now, &mut self.server).take(client)
    }

    pub fn disconnect(&mut self, client: ClientId) {
        self.server.handle(self.now, ClientEvent::Disconnected(client), &mut self.out);
        self.out.remove(client);
    }

    /// Keeps every AI team in its eggs until [`LoopbackMatch::release_team`].
    pub(crate) fn hold_teams(&mut self) {
        self.hatching.clear();
    }

    pub(crate) fn release_team(&mut self, team: usize) {
        self.hatching.push(team);
    }

    /// The AI's players, each with its team and its number.
    pub(crate) fn brains(&mut self) -> impl Iterator<Item = (usize, u64, &mut Brain)> {
        let server = &self.server;
        self.clients.iter_mut().filter_map(|ai| Some((ai.team, server.player_number(ai.client)?, &mut ai.brain)))
    }

    /// Carries out a line of the server's console. It is refused only if its player has gone, or the match is over.
    pub(crate) fn console(&mut self, line: std::fmt::Arguments<'_>) {
        if let Err(error) = self.server.console(self.now, &line.to_string(), &mut self.out) {
            log::debug!("{line}: {error}");
        }
    }

    /// Runs the match for `time`.
    pub fn advance(&mut self, time: Duration) {
        let until = self.now + time;
        loop {
            while self.exchange_lines() || self.hatch() {}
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
        if self.clients.iter().filter(|ai| ai.team == team).count() < self.teams[team].team_size {
            let client = self.connect();
            let brain = Brain::new(self.teams[team].clone(), self.rng.bits());
            self.clients.push(AiClient { client, team, brain });
        }
        true
    }

    /// Hands every player its lines, and sends its commands. Returns false if none sent any.
    fn exchange_lines(&mut self) -> bool {
        let mut clients = std::mem::take(&mut self.clients);
        let mut sent = false;
        clients.retain_mut(|AiClient { client, team, brain }| {
            for line in self.take_replies(*client).split_inclusive(|&byte| byte == b'\n') {
                brain.handle_line(line);
            }
            let gone =
                self.out.is_closed(*client) || matches!(brain.state(), SessionState::Refused | SessionState::Dead);
            if brain.take_egg_available() || brain.state() == SessionState::Dead {
                self.hatching.push(*team);
            }
            if gone {
                self.disconnect(*client);
            } else {
                let lines = std::mem::take(brain.outgoing());
                sent |= !lines.is_empty();
                self.send(*client, &lines);
            }
            !gone
        });
        self.clients = clients;
        // Nothing reads the lists of who was spoken to, which would otherwise grow with each new client.
        self.out.commit(self.now, &mut self.server).drain_recipients(Urgency::Held, &mut Vec::new());
        sent
    }
}
