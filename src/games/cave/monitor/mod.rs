//! The monitor: it stands between the world and everyone who is connected, whichever way they came in.
//!
//! It is a [`Service`], so its replies leave only after its commit has stored the changes that they report.

mod admin;
mod auth;
mod building;
mod commands;
mod drafts;
mod output;
mod passwords;
mod questions;
mod saving;
mod sessions;
mod telnet;
mod turns;

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr};
use std::time::{Duration, Instant};

use super::wire::{Report, Request};
use super::world::World;
use crate::net::RateLimiter;
use crate::serve::{ClientEvent, ClientId, CommitError, Origin, Outbox, Service};
pub use admin::{AdminCommand, AdminOutput};
pub use auth::{HashJob, HashResult};
use saving::SaveFailure;
pub use saving::Storage;
pub(crate) use sessions::LoginState;
use sessions::{Ending, Front, Session, find};
use turns::TurnQueue;

/// How often the world's clock moves.
const TICK: Duration = Duration::from_millis(250);

/// A monitor's settings.
#[derive(Clone, Copy)]
pub struct MonitorConfig {
    pub idle: Duration,
    pub rate_limits: bool,
    /// Whether play waits while the cave cannot be saved. If not, the players are told, and play on.
    pub must_save: bool,
    /// Whether a line client from this machine may begin by naming its real address, as a TLS proxy does.
    pub proxy_protocol: bool,
}

impl MonitorConfig {
    /// The default idle limit.
    pub const IDLE_MINUTES: u32 = 10;
    /// The settings of a server.
    pub const DEFAULT: Self = Self {
        idle: Duration::from_secs(60 * Self::IDLE_MINUTES as u64),
        rate_limits: true,
        must_save: true,
        proxy_protocol: false,
    };
}

/// The cave's server logic: the world, and the sessions of those who are connected.
pub struct Monitor {
    world: World,
    storage: Box<dyn Storage>,
    config: MonitorConfig,
    /// By `ClientId::slot`.
    sessions: Vec<Option<Session>>,
    /// The sessions of players whose connection is lost, until they come back or the idle limit passes.
    parked: Vec<Session>,
    /// By `PlayerId::index`.
    clients: Vec<Option<ClientId>>,
    /// The clients whose session has `needs_prompt`.
    to_prompt: Vec<ClientId>,
    /// The client whose request is being handled. Others' replies may be batched.
    requester: Option<ClientId>,
    last_tick: Instant,
    attempt_limiters: HashMap<auth::AttemptKey, RateLimiter>,
    turns: TurnQueue,
    /// The views that have been written since the last request was charged for.
    views_written: usize,
    hash_jobs: Vec<HashJob>,
    pending_hashes: usize,
    save_failure: Option<SaveFailure>,
}

impl Monitor {
    pub fn new(world: World, storage: Box<dyn Storage>, config: MonitorConfig, now: Instant) -> Self {
        Self {
            world,
            storage,
            config,
            sessions: Vec::new(),
            parked: Vec::new(),
            turns: TurnQueue::default(),
            views_written: 0,
            clients: Vec::new(),
            to_prompt: Vec::new(),
            requester: None,
            last_tick: now,
            attempt_limiters: HashMap::new(),
            hash_jobs: Vec::new(),
            pending_hashes: 0,
            save_failure: None,
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn player_count(&self) -> usize {
        self.clients.iter().flatten().count()
    }

    fn session(&mut self, id: ClientId) -> Option<&mut Session> {
        find(&mut self.sessions, id)
    }

    fn connected(&self) -> Vec<ClientId> {
        self.sessions.iter().flatten().map(|session| session.id).collect()
    }

    /// Adds a client that exchanges [`Request`]s and [`Report`]s.
    pub fn add_json_client(&mut self, now: Instant, id: ClientId, ip: IpAddr, out: &mut Outbox) {
        self.open_session(now, id, ip, Front::Json, out);
    }

    /// Adds the player at this PC's own keyboard, who needs no password. `name` is their name in the arcade.
    pub(crate) fn add_local_player(&mut self, now: Instant, id: ClientId, name: &str, out: &mut Outbox) {
        self.add_json_client(now, id, Ipv4Addr::LOCALHOST.into(), out);
        let earlier = self.world.players().count();
        self.log_in_local(id, name, out);
        if self.world.players().count() > earlier {
            self.name_earlier_local_players(id, earlier, out);
        }
    }

    /// Sends everyone away, at no cost to them.
    pub fn close(&mut self, out: &mut Outbox) {
        if let Some(failure) = &mut self.save_failure {
            failure.retry_at = None;
        }
        for id in self.connected() {
            self.end_session(id, Ending::Closing, out);
        }
        for session in std::mem::take(&mut self.parked) {
            self.release_player(&session, Ending::Closing);
        }
        self.deliver(out);
    }

    fn handle_message(&mut self, now: Instant, id: ClientId, bytes: &[u8], out: &mut Outbox) {
        let Some(session) = self.session(id) else { return };
        if !session.uses_json() {
            self.handle_line(now, id, &telnet::line_of(bytes), out);
        } else if let Ok(request) = serde_json::from_slice(bytes) {
            session.received += u64::from(!matches!(request, Request::Resume(_)));
            self.handle_request(now, id, request, out);
        } else {
            // Anything but a request is a goodbye.
            self.log_out(id, out);
        }
    }

    /// Takes what a line client has sent, and handles the lines in it.
    fn handle_bytes(&mut self, now: Instant, id: ClientId, bytes: &[u8], out: &mut Outbox) {
        let Some(Session { front: Front::Text(telnet), .. }) = self.session(id) else { return };
        let mut answers = Vec::new();
        let inputs = telnet.receive(bytes, &mut answers);
        if !answers.is_empty() {
            out.send(id, &answers);
        }
        for input in inputs {
            match input {
                telnet::Input::Line(line) => self.handle_line(now, id, &line, out),
                telnet::Input::TooLong => self.handle(now, ClientEvent::LineTooLong(id), out),
                telnet::Input::Interrupt => self.interrupt(now, id, out),
            }
        }
    }

    fn tick(&mut self, now: Instant, passed: Duration, out: &mut Outbox) {
        if self.pause_reason().is_some() {
            // Nobody is idle while play is paused.
            for session in self.sessions.iter_mut().flatten().chain(&mut self.parked) {
                session.last_input = now;
            }
            return;
        }
        self.world.advance(passed);
        self.attempt_limiters.retain(|key, limiter| !key.has_recovered(limiter, now));
        self.end_idle_sessions(now, out);
        self.advance_trials(passed, out);
        self.deliver(out);
        self.take_effort();
    }
}

impl Service for Monitor {
    fn handle(&mut self, now: Instant, event: ClientEvent<'_>, out: &mut Outbox) {
        match event {
            ClientEvent::Connected(id, Origin::Tcp(ip)) => {
                self.open_session(now, id, ip, Front::Text(Box::default()), out);
                self.greet(id, out);
            }
            ClientEvent::Connected(id, Origin::Peer { ip, authorized: true }) => {
                self.open_session(now, id, ip, Front::Peer, out);
                self.greet(id, out);
            }
            ClientEvent::Connected(id, Origin::Peer { authorized: false, .. }) => {
                output::write_report(&Report::NeedsCode, out.to(id));
                out.close(id);
            }
            // The owner of the monitor learns who such a client is, and then calls `add_local_player`.
            ClientEvent::Connected(_, Origin::Control) => {}
            ClientEvent::Message(id, bytes) => self.handle_message(now, id, bytes, out),
            ClientEvent::LineTooLong(id) => self.respond(id, out, |monitor, out| monitor.refuse_long_line(id, out)),
            ClientEvent::Disconnected(id) => self.park(id, out),
        }
    }

    fn handle_stream(&mut self, now: Instant, id: ClientId, bytes: &[u8], out: &mut Outbox) -> bool {
        let is_telnet = self.session(id).is_some_and(|session| !session.uses_json());
        if is_telnet {
            self.handle_bytes(now, id, bytes, out);
        }
        is_telnet
    }

    fn wake(&mut self, now: Instant, out: &mut Outbox) {
        let passed = Duration::from_millis((now - self.last_tick).as_millis() as u64);
        if passed >= TICK {
            self.last_tick += passed;
            self.tick(now, passed, out);
        }
        self.give_turns(now, out);
    }

    fn next_wake(&self) -> Option<Instant> {
        let tick = self.last_tick + TICK;
        Some(self.next_turn().map_or(tick, |turn| turn.min(tick)))
    }

    fn commit(&mut self, now: Instant, out: &mut Outbox) -> Result<(), CommitError> {
        self.save(now, out)
    }

    fn commit_failed(&mut self, affected: &[ClientId], out: &mut Outbox) {
        self.announce_save_error(affected, out);
    }
}
