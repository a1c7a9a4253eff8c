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

/// To log in.
const DOOR_TIME: Duration = Duration::from_secs(300);

#[derive(Clone, Copy)]
pub struct MonitorConfig {
    pub idle: Duration,
    pub rate_limits: bool,
    /// Whether play waits while the cave cannot be saved. If not, the players are told, and play on.
    pub must_save: bool,
}

impl MonitorConfig {
    pub const IDLE_MINUTES: u32 = 10;
    pub const DEFAULT: Self =
        Self { idle: Duration::from_secs(60 * Self::IDLE_MINUTES as u64), rate_limits: true, must_save: true };
}

struct Session {
    id: ClientId,
    ip: IpAddr,
    /// It exchanges [`Request`]s and [`Report`]s, not bare lines.
    rich: bool,
    player: Option<PlayerId>,
    /// What has arrived since a password went to be hashed.
    held: Option<Vec<Request>>,
    heard: Instant,
    commands: RateLimiter,
    /// For shouting, compiling and the like.
    labours: RateLimiter,
    last_line: String,
    draft: String,
    writing: bool,
    trial: Option<Box<World>>,
    /// It has been told something, and is owed a prompt or a view.
    addressed: bool,
}

pub struct Monitor {
    world: World,
    storage: Box<dyn Storage>,
    config: MonitorConfig,
    /// By `ClientId::slot`.
    sessions: Vec<Option<Session>>,
    /// By `PlayerId::index`.
    clients: Vec<Option<ClientId>>,
    addressed: Vec<ClientId>,
    /// Whose command is being answered.
    asker: Option<ClientId>,
    ticked: Instant,
    attempts: HashMap<auth::Attempter, RateLimiter>,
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
            addressed: Vec::new(),
            asker: None,
            ticked: now,
            attempts: HashMap::new(),
            hash_jobs: Vec::new(),
            pending_hashes: 0,
            save_failure: None,
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn player_count(&self) -> usize {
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
    pub fn add_local_player(&mut self, now: Instant, id: ClientId, name: &str, out: &mut Outbox) {
        self.add_json_client(now, id, Ipv4Addr::LOCALHOST.into(), out);
        self.seat_local(id, name, out);
    }

    /// Handles a client's request.
    pub fn handle_request(&mut self, now: Instant, id: ClientId, request: Request, out: &mut Outbox) {
        match request {
            Request::Line(line) => self.line(now, id, &line, out),
            other => self.answer(id, out, |monitor, out| monitor.hear(now, id, other, out)),
        }
    }

    fn line(&mut self, now: Instant, id: ClientId, line: &str, out: &mut Outbox) {
        self.answer(id, out, |monitor, out| monitor.hear_line(now, id, line, out));
    }

    fn hear(&mut self, now: Instant, id: ClientId, request: Request, out: &mut Outbox) {
        if self.holds(id, || request.clone(), out) || !self.allows(now, id, out) {
            return;
        }
        match (request, self.session(id).and_then(|session| session.player)) {
            (Request::Create { name, password }, None) => self.create(now, id, name.trim(), password.trim(), out),
            (Request::Connect { name, password }, None) => self.connect(now, id, name.trim(), password.trim(), out),
            (Request::Draft { step, source }, Some(who)) => self.take_draft(now, id, who, (step, &source), out),
            (Request::Source, Some(who)) if self.labours(now, id, out) => {
                self.report(id, &Report::Source(self.world.source_of(who)), out);
            }
            (Request::Source, Some(_)) => {}
            (_, None) => self.say(id, Tone::Refusal, "Log in first.", out),
            (_, Some(_)) => self.say(id, Tone::Refusal, "You are logged in already.", out),
        }
    }

    fn hear_line(&mut self, now: Instant, id: ClientId, line: &str, out: &mut Outbox) {
        if line.len() > super::wire::MAX_LINE_BYTES {
            return self.refuse_long_line(id, out);
        }
        let line = text::line(line);
        if self.holds(id, || Request::Line(line.to_string()), out)
            || self.adds_to_draft(now, id, &line, out)
            || !self.allows(now, id, out)
        {
            return;
        }
        match self.session(id).and_then(|session| session.player) {
            _ if line.trim().is_empty() => {}
            Some(who) => self.play(now, id, who, line.trim(), out),
            None => self.knock(now, id, &line, out),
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

    fn allows(&mut self, now: Instant, id: ClientId, out: &mut Outbox) -> bool {
        let pause = self.pause_reason().map(str::to_owned);
        let Some(session) = find(&mut self.sessions, id) else { return false };
        session.heard = now;
        let refusal = match pause {
            Some(trouble) => trouble,
            None if !self.config.rate_limits || session.commands.try_acquire(now) => return true,
            None => "Slow down: that command was ignored.".into(),
        };
        self.say(id, Tone::Refusal, &refusal, out);
        false
    }

    fn labours(&mut self, now: Instant, id: ClientId, out: &mut Outbox) -> bool {
        let allowed =
            !self.config.rate_limits || self.session(id).is_some_and(|session| session.labours.try_acquire(now));
        if !allowed {
            self.say(id, Tone::Refusal, "Wait a few seconds before you do that again.", out);
        }
        allowed
    }

    fn play(&mut self, now: Instant, id: ClientId, who: PlayerId, line: &str, out: &mut Outbox) {
        let Some(session) = find(&mut self.sessions, id) else { return };
        let on_trial = session.trial.is_some();
        let world = session.trial.as_deref_mut().unwrap_or(&mut self.world);
        let (verb, rest) = world.understand(who, line);
        if !matches!(verb.as_str(), "again" | "password") {
            line.clone_into(&mut session.last_line);
        }
        match verb.as_str() {
            "again" if session.last_line.is_empty() => {}
            "again" => {
                let last = std::mem::take(&mut session.last_line);
                self.play(now, id, who, &last, out);
            }
            "quit" if on_trial => self.end_trial(id, who, out),
            "quit" => {
                self.say(id, Tone::Plain, "You leave what you carried. Your points and your place will keep.", out);
                self.hang_up(id, None, true, out);
            }
            "password" => self.change_password(now, id, who, rest, out),
            "write" | "check" | "try" | "submit" | "source" => self.author_command(now, id, who, &verb, rest, out),
            "shout" | "scores" | "areas" if !on_trial => {
                if self.labours(now, id, out) {
                    self.world.command(who, &verb, rest);
                }
            }
            _ => world.command(who, &verb, rest),
        }
    }

    /// Ends a session. `excuse` says what forced the player out, if that costs points.
    fn hang_up(&mut self, id: ClientId, excuse: Option<&str>, wished: bool, out: &mut Outbox) {
        self.report(id, &Report::Ended(wished), out);
        let Some(session) = self.sessions.get_mut(id.slot()).and_then(|slot| slot.take_if(|session| session.id == id))
        else {
            return;
        };
        out.close(id);
        if let Some(who) = session.player {
            self.clients[who.index()] = None;
            self.world.leave(who, excuse);
        }
    }

    /// Ends the session of a client that has said goodbye, which costs nothing.
    pub fn log_out(&mut self, id: ClientId, out: &mut Outbox) {
        self.hang_up(id, None, true, out);
        self.deliver(out);
    }

    /// Sends everyone away, at no cost to them.
    pub fn close(&mut self, out: &mut Outbox) {
        if let Some(failure) = &mut self.save_failure {
            failure.retry_at = None;
        }
        for id in self.connected() {
            self.say(id, Tone::Event, "The cave is closing. Your points and your place will keep.", out);
            self.hang_up(id, None, false, out);
        }
        self.deliver(out);
    }

    fn handle_message(&mut self, now: Instant, id: ClientId, bytes: &[u8], out: &mut Outbox) {
        if !self.session(id).is_some_and(|session| session.rich) {
            self.line(now, id, &text::from_telnet(bytes), out);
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
            ClientEvent::LineTooLong(id) => self.answer(id, out, |monitor, out| monitor.refuse_long_line(id, out)),
            ClientEvent::Disconnected(id) => {
                self.hang_up(id, self.save_failure.is_none().then_some("your connection dropped"), false, out);
                self.deliver(out);
            }
        }
    }

    fn wake(&mut self, now: Instant, out: &mut Outbox) {
        let passed = Duration::from_millis((now - self.ticked).as_millis() as u64);
        if passed < TICK {
            return;
        }
        self.ticked += passed;
        if self.pause_reason().is_some() {
            return self.sessions.iter_mut().flatten().for_each(|session| session.heard = now);
        }
        self.world.pass(passed);
        self.attempts.retain(|_, allowance| !auth::is_rested(allowance, now));
        for id in self.connected() {
            let Some(session) = find(&mut self.sessions, id) else { continue };
            if now - session.heard >= if session.player.is_some() { self.config.idle } else { DOOR_TIME } {
                self.say(id, Tone::Loss, "You have been idle too long, and the cave sends you home.", out);
                self.hang_up(id, Some("you were idle too long"), false, out);
            } else if let Some(trial) = &mut session.trial {
                trial.pass(passed);
                self.deliver_trial(id, out);
            }
        }
        self.deliver(out);
    }

    fn next_wake(&self) -> Option<Instant> {
        Some(self.ticked + TICK)
    }

    fn commit(&mut self, now: Instant, out: &mut Outbox) -> Result<(), CommitError> {
        self.save(now, out)
    }

    fn commit_failed(&mut self, affected: &[ClientId], out: &mut Outbox) {
        self.announce_save_error(affected, out);
    }
}
