//! The monitor: it stands between the world and everyone who is connected, whichever way they came in.
//!
//! Its driver must call [`Monitor::save`] before it sends anything that the monitor has said.

mod door;
mod drafts;
mod orders;
mod passwords;
mod speech;

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::text;
use super::wire::{Report, Request, Tone};
use super::world::{PlayerId, Record, World};
use crate::net::RateLimiter;
use crate::serve::{ClientEvent, ClientId, Outbox, Service};
pub use door::{Hashed, Hashing};
pub use orders::{Answer, Order};

/// How often the world's clock moves.
const TICK: Duration = Duration::from_millis(250);
const RETRY_SAVING: Duration = Duration::from_secs(2);
/// To log in.
const DOOR_TIME: Duration = Duration::from_secs(300);

#[derive(Clone, Copy)]
pub struct Rules {
    pub idle: Duration,
    pub rate_limits: bool,
    /// Whether play waits while the cave cannot be saved. If not, the players are told, and play on.
    pub must_save: bool,
}

impl Rules {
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
    rules: Rules,
    /// By `ClientId::slot`.
    sessions: Vec<Option<Session>>,
    /// By `PlayerId::index`.
    clients: Vec<Option<ClientId>>,
    addressed: Vec<ClientId>,
    /// Whose command is being answered.
    asker: Option<ClientId>,
    ticked: Instant,
    attempts: HashMap<door::Attempter, RateLimiter>,
    hashings: Vec<Hashing>,
    hashings_out: usize,
    /// Why saving failed, and when to try again.
    trouble: Option<(String, Instant)>,
}

fn find(sessions: &mut [Option<Session>], id: ClientId) -> Option<&mut Session> {
    sessions.get_mut(id.slot())?.as_mut().filter(|session| session.id == id)
}

impl Monitor {
    pub fn new(world: World, rules: Rules, now: Instant) -> Self {
        let (sessions, clients, addressed, attempts, hashings) = Default::default();
        Self {
            world,
            rules,
            sessions,
            clients,
            addressed,
            asker: None,
            ticked: now,
            attempts,
            hashings,
            hashings_out: 0,
            trouble: None,
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn player_count(&self) -> usize {
        self.clients.iter().flatten().count()
    }

    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_ref().map(|(trouble, _)| trouble.as_str())
    }

    /// The trouble, if play waits for its end.
    pub fn pause(&self) -> Option<&str> {
        self.trouble().filter(|_| self.rules.must_save)
    }

    fn session(&mut self, id: ClientId) -> Option<&mut Session> {
        find(&mut self.sessions, id)
    }

    fn present(&self) -> Vec<ClientId> {
        self.sessions.iter().flatten().map(|session| session.id).collect()
    }

    /// Takes in a client that speaks in [`Request`]s.
    pub fn admit(&mut self, now: Instant, id: ClientId, ip: IpAddr, out: &mut Outbox) {
        self.open_session(now, id, ip, true, out);
    }

    pub fn request(&mut self, now: Instant, id: ClientId, request: Request, out: &mut Outbox) {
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
        let pause = self.pause().map(str::to_owned);
        let Some(session) = find(&mut self.sessions, id) else { return false };
        session.heard = now;
        let refusal = match pause {
            Some(trouble) => trouble,
            None if !self.rules.rate_limits || session.commands.try_acquire(now) => return true,
            None => "Slow down: that command was ignored.".into(),
        };
        self.say(id, Tone::Refusal, &refusal, out);
        false
    }

    fn labours(&mut self, now: Instant, id: ClientId, out: &mut Outbox) -> bool {
        let allowed =
            !self.rules.rate_limits || self.session(id).is_some_and(|session| session.labours.try_acquire(now));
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

    /// The client has gone in good order, which costs nothing.
    pub fn release(&mut self, id: ClientId, out: &mut Outbox) {
        self.hang_up(id, None, true, out);
        self.deliver(out);
    }

    /// Sends everyone away, at no cost to them.
    pub fn close(&mut self, out: &mut Outbox) {
        for id in self.present() {
            self.say(id, Tone::Event, "The cave is closing. Your points and your place will keep.", out);
            self.hang_up(id, None, false, out);
        }
        self.deliver(out);
    }

    /// Hands what has changed, if anything has, to `write`. If that fails under
    /// [`Rules::must_save`], nothing said since the last saving is sent, and play pauses until a later try succeeds.
    pub fn save(&mut self, now: Instant, out: &mut Outbox, write: &mut dyn FnMut(&[Record]) -> Result<()>) {
        if self.trouble.as_ref().is_some_and(|&(_, retry_at)| now < retry_at) {
            return;
        }
        let changes = self.world.changes();
        if changes.is_empty() {
            return;
        }
        let (was_troubled, written) = (self.trouble.take().is_some(), write(&changes));
        match written {
            Ok(()) => self.world.saved(),
            Err(cause) => {
                let outlook = match self.rules.must_save {
                    true => "Play is paused until it can be, and the last moves are not safe yet.",
                    false => "You can play on, but what you do may not be kept.",
                };
                let trouble = format!("The cave cannot be saved: {}. {outlook}", cause.root_cause());
                self.trouble = Some((trouble, now + RETRY_SAVING));
            }
        }
        if was_troubled != self.trouble.is_some() {
            let news = self
                .trouble()
                .unwrap_or("The cave is saved, and play goes on. LOOK to see how things stand.")
                .to_owned();
            for id in self.present() {
                if self.pause().is_some() {
                    out.take(id);
                }
                self.say(id, Tone::Refusal, &news, out);
            }
            self.deliver(out);
        }
    }
}

impl Service for Monitor {
    fn handle(&mut self, now: Instant, event: ClientEvent<'_>, out: &mut Outbox) {
        match event {
            ClientEvent::Joined(id, ip) => self.open_session(now, id, ip, false, out),
            ClientEvent::Line(id, bytes) => self.line(now, id, &text::from_telnet(bytes), out),
            ClientEvent::LineTooLong(id) => self.answer(id, out, |monitor, out| monitor.refuse_long_line(id, out)),
            ClientEvent::Left(id) => {
                self.hang_up(id, self.trouble.is_none().then_some("your connection dropped"), false, out);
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
        if self.pause().is_some() {
            return self.sessions.iter_mut().flatten().for_each(|session| session.heard = now);
        }
        self.world.pass(passed);
        self.attempts.retain(|_, allowance| !door::is_rested(allowance, now));
        for id in self.present() {
            let Some(session) = find(&mut self.sessions, id) else { continue };
            if now - session.heard >= if session.player.is_some() { self.rules.idle } else { DOOR_TIME } {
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
}
