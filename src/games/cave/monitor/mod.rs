//! The monitor: it stands between the world and everyone who is connected, whichever way they came in.
//!
//! It is a [`Service`], so its replies leave only after its commit has stored the changes that they report.

mod admin;
mod auth;
mod drafts;
mod output;
mod passwords;
mod saving;

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr};
use std::time::{Duration, Instant};

use super::text;
use super::wire::{Report, Request, Tone};
use super::world::{PlayerId, World};
use crate::net::RateLimiter;
use crate::serve::{ClientEvent, ClientId, CommitError, Origin, Outbox, Service};
pub use admin::{AdminCommand, AdminOutput};
pub use auth::{HashJob, HashResult};
use saving::SaveFailure;
pub use saving::Storage;

/// How often the world's clock moves.
const TICK: Duration = Duration::from_millis(250);

/// How long a client may be silent before it has logged in.
const LOGIN_TIMEOUT: Duration = Duration::from_secs(300);

/// A monitor's settings.
#[derive(Clone, Copy)]
pub struct MonitorConfig {
    pub idle: Duration,
    pub rate_limits: bool,
    /// Whether play waits while the cave cannot be saved. If not, the players are told, and play on.
    pub must_save: bool,
}

impl MonitorConfig {
    /// The default idle limit.
    pub const IDLE_MINUTES: u32 = 10;
    /// The settings of a server.
    pub const DEFAULT: Self =
        Self { idle: Duration::from_secs(60 * Self::IDLE_MINUTES as u64), rate_limits: true, must_save: true };
}

/// One connected client.
struct Session {
    id: ClientId,
    ip: IpAddr,
    /// It exchanges [`Request`]s and [`Report`]s, not bare lines.
    uses_json: bool,
    player: Option<PlayerId>,
    /// The requests that have arrived while its password is being hashed.
    deferred: Option<Vec<Request>>,
    last_input: Instant,
    command_limiter: RateLimiter,
    /// For shouting, compiling and the like.
    costly_limiter: RateLimiter,
    last_line: String,
    draft: String,
    writing: bool,
    trial: Option<Box<World>>,
    /// It has been told something, and is owed a prompt or a view.
    needs_prompt: bool,
}

/// The cave's server logic: the world, and the sessions of those who are connected.
pub struct Monitor {
    world: World,
    storage: Box<dyn Storage>,
    config: MonitorConfig,
    /// By `ClientId::slot`.
    sessions: Vec<Option<Session>>,
    /// By `PlayerId::index`.
    clients: Vec<Option<ClientId>>,
    /// The clients whose session has `needs_prompt`.
    to_prompt: Vec<ClientId>,
    /// The client whose request is being handled. Others' replies may be batched.
    requester: Option<ClientId>,
    last_tick: Instant,
    attempt_limiters: HashMap<auth::AttemptKey, RateLimiter>,
    hash_jobs: Vec<HashJob>,
    pending_hashes: usize,
    save_failure: Option<SaveFailure>,
}

fn find(sessions: &mut [Option<Session>], id: ClientId) -> Option<&mut Session> {
    sessions.get_mut(id.slot())?.as_mut().filter(|session| session.id == id)
}

impl Monitor {
    pub fn new(world: World, storage: Box<dyn Storage>, config: MonitorConfig, now: Instant) -> Self {
        Self {
            world,
            storage,
            config,
            sessions: Vec::new(),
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
        self.open_session(now, id, ip, true, out);
    }

    /// Adds the player at this PC's own keyboard, who needs no password. `name` is their name in the arcade.
    pub(crate) fn add_local_player(&mut self, now: Instant, id: ClientId, name: &str, out: &mut Outbox) {
        self.add_json_client(now, id, Ipv4Addr::LOCALHOST.into(), out);
        self.log_in_local(id, name, out);
    }

    /// Handles a client's request.
    pub fn handle_request(&mut self, now: Instant, id: ClientId, request: Request, out: &mut Outbox) {
        match request {
            Request::Line(line) => self.handle_line(now, id, &line, out),
            other => self.respond(id, out, |monitor, out| monitor.run_request(now, id, other, out)),
        }
    }

    fn handle_line(&mut self, now: Instant, id: ClientId, line: &str, out: &mut Outbox) {
        self.respond(id, out, |monitor, out| monitor.run_line(now, id, line, out));
    }

    fn run_request(&mut self, now: Instant, id: ClientId, request: Request, out: &mut Outbox) {
        if self.defer_if_hashing(id, || request.clone(), out) || !self.allow_command(now, id, out) {
            return;
        }
        match (request, self.session(id).and_then(|session| session.player)) {
            (Request::Create { name, password }, None) => self.create(now, id, name.trim(), password.trim(), out),
            (Request::Connect { name, password }, None) => self.connect(now, id, name.trim(), password.trim(), out),
            (Request::Draft { step, source }, Some(who)) => self.handle_draft(now, id, who, step, &source, out),
            (Request::Source, Some(who)) if self.allow_costly_command(now, id, out) => {
                self.report(id, &Report::Source(self.world.source_of(who)), out);
            }
            (Request::Source, Some(_)) => {}
            (_, None) => self.say(id, Tone::Refusal, "Log in first.", out),
            (_, Some(_)) => self.say(id, Tone::Refusal, "You are logged in already.", out),
        }
    }

    fn run_line(&mut self, now: Instant, id: ClientId, line: &str, out: &mut Outbox) {
        if line.len() > super::wire::MAX_LINE_BYTES {
            self.refuse_long_line(id, out);
            return;
        }
        let line = text::line(line);
        if self.defer_if_hashing(id, || Request::Line(line.to_string()), out)
            || self.append_to_draft(now, id, &line, out)
            || !self.allow_command(now, id, out)
        {
            return;
        }
        match self.session(id).and_then(|session| session.player) {
            _ if line.trim().is_empty() => {}
            Some(who) => self.run_command(now, id, who, line.trim(), out),
            None => self.login_command(now, id, &line, out),
        }
    }

    fn refuse_long_line(&mut self, id: ClientId, out: &mut Outbox) {
        self.say(
            id,
            Tone::Refusal,
            &format!("That line is longer than {} bytes, and was ignored.", super::wire::MAX_LINE_BYTES),
            out,
        );
    }

    fn allow_command(&mut self, now: Instant, id: ClientId, out: &mut Outbox) -> bool {
        let pause = self.pause_reason().map(str::to_owned);
        let Some(session) = find(&mut self.sessions, id) else { return false };
        session.last_input = now;
        let refusal = match pause {
            Some(error) => error,
            None if !self.config.rate_limits || session.command_limiter.try_acquire(now) => return true,
            None => "Slow down: that command was ignored.".into(),
        };
        self.say(id, Tone::Refusal, &refusal, out);
        false
    }

    fn allow_costly_command(&mut self, now: Instant, id: ClientId, out: &mut Outbox) -> bool {
        let allowed =
            !self.config.rate_limits || self.session(id).is_some_and(|session| session.costly_limiter.try_acquire(now));
        if !allowed {
            self.say(id, Tone::Refusal, "Wait a few seconds before you do that again.", out);
        }
        allowed
    }

    fn run_command(&mut self, now: Instant, id: ClientId, who: PlayerId, line: &str, out: &mut Outbox) {
        let Some(session) = find(&mut self.sessions, id) else { return };
        let on_trial = session.trial.is_some();
        let world = session.trial.as_deref_mut().unwrap_or(&mut self.world);
        let (verb, rest) = world.parse_verb(who, line);
        if !matches!(verb.as_str(), "again" | "password") {
            line.clone_into(&mut session.last_line);
        }
        match verb.as_str() {
            "again" if session.last_line.is_empty() => {}
            "again" => {
                let last = std::mem::take(&mut session.last_line);
                self.run_command(now, id, who, &last, out);
            }
            "quit" if on_trial => self.end_trial(id, who, out),
            "quit" => {
                self.say(id, Tone::Plain, "You leave what you carried. Your points and your place will keep.", out);
                self.end_session(id, None, true, out);
            }
            "password" => self.change_password(now, id, who, rest, out),
            "write" | "check" | "try" | "submit" | "source" => self.author_command(now, id, who, &verb, rest, out),
            "shout" | "scores" | "areas" if !on_trial => {
                if self.allow_costly_command(now, id, out) {
                    self.world.command(who, &verb, rest);
                }
            }
            _ => world.command(who, &verb, rest),
        }
    }

    /// Ends a session. With a `penalty_reason` it costs the player points.
    fn end_session(&mut self, id: ClientId, penalty_reason: Option<&str>, voluntary: bool, out: &mut Outbox) {
        self.report(id, &Report::Ended(voluntary), out);
        let Some(session) = self.sessions.get_mut(id.slot()).and_then(|slot| slot.take_if(|session| session.id == id))
        else {
            return;
        };
        out.close(id);
        if let Some(who) = session.player {
            log::info!("{} left", self.world.player(who).name);
            self.clients[who.index()] = None;
            self.world.leave(who, penalty_reason);
        }
    }

    /// Ends the session of a client that has said goodbye, which costs nothing.
    pub(crate) fn log_out(&mut self, id: ClientId, out: &mut Outbox) {
        self.end_session(id, None, true, out);
        self.deliver(out);
    }

    /// Sends everyone away, at no cost to them.
    pub fn close(&mut self, out: &mut Outbox) {
        if let Some(failure) = &mut self.save_failure {
            failure.retry_at = None;
        }
        for id in self.connected() {
            self.say(id, Tone::Event, "The cave is closing. Your points and your place will keep.", out);
            self.end_session(id, None, false, out);
        }
        self.deliver(out);
    }

    fn handle_message(&mut self, now: Instant, id: ClientId, bytes: &[u8], out: &mut Outbox) {
        if !self.session(id).is_some_and(|session| session.uses_json) {
            self.handle_line(now, id, &text::from_telnet(bytes), out);
        } else if let Ok(request) = serde_json::from_slice(bytes) {
            self.handle_request(now, id, request, out);
        } else {
            // Anything but a request is a goodbye.
            self.log_out(id, out);
        }
    }
}

impl Service for Monitor {
    fn handle(&mut self, now: Instant, event: ClientEvent<'_>, out: &mut Outbox) {
        match event {
            ClientEvent::Connected(id, Origin::Tcp(ip)) => self.open_session(now, id, ip, false, out),
            ClientEvent::Connected(id, Origin::Peer { ip, authorized: true }) => {
                self.add_json_client(now, id, ip, out);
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
            ClientEvent::Disconnected(id) => {
                self.end_session(id, self.save_failure.is_none().then_some("your connection dropped"), false, out);
                self.deliver(out);
            }
        }
    }

    fn wake(&mut self, now: Instant, out: &mut Outbox) {
        let passed = Duration::from_millis((now - self.last_tick).as_millis() as u64);
        if passed < TICK {
            return;
        }
        self.last_tick += passed;
        if self.pause_reason().is_some() {
            // Nobody is idle while play is paused.
            for session in self.sessions.iter_mut().flatten() {
                session.last_input = now;
            }
            return;
        }
        self.world.advance(passed);
        self.attempt_limiters.retain(|_, limiter| !auth::is_fully_recovered(limiter, now));
        for id in self.connected() {
            let Some(session) = find(&mut self.sessions, id) else { continue };
            let timeout = if session.player.is_some() { self.config.idle } else { LOGIN_TIMEOUT };
            if now - session.last_input >= timeout {
                self.say(id, Tone::Loss, "You have been idle too long, and the cave sends you home.", out);
                self.end_session(id, Some("you were idle too long"), false, out);
            } else if let Some(trial) = &mut session.trial {
                trial.advance(passed);
                self.deliver_trial(id, out);
            }
        }
        self.deliver(out);
    }

    fn next_wake(&self) -> Option<Instant> {
        Some(self.last_tick + TICK)
    }

    fn commit(&mut self, now: Instant, out: &mut Outbox) -> Result<(), CommitError> {
        self.save(now, out)
    }

    fn commit_failed(&mut self, affected: &[ClientId], out: &mut Outbox) {
        self.announce_save_error(affected, out);
    }
}
