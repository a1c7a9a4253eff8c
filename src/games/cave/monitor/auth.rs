//! Registering and logging in. Hashing is slow on purpose, so the driver does it beside the loop.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use super::{Monitor, Session, passwords};
use crate::games::cave::text::first_word;
use crate::games::cave::wire::{Request, Tone};
use crate::games::cave::words;
use crate::games::cave::world::PlayerId;
use crate::net::{RateLimiter, rate_limit_key};
use crate::serve::{ClientId, Outbox};

const GREETING: &str = "Welcome to Red Thread, a cave that its players extend.";
const WAYS_IN: &str = "If you are new, type: create NAME PASSWORD\nIf you have been here, type: connect NAME PASSWORD";
const PASSWORD_LETTERS: std::ops::RangeInclusive<usize> = 6..=200;
/// Lines that may arrive while a password is being hashed.
const MAX_HELD: usize = 200;
const MAX_HASHINGS: usize = 4096;
const MAX_SESSIONS_FROM_AN_ADDRESS: usize = 64;
const ATTEMPT_BURST: u32 = 10;
const ATTEMPT_EVERY: Duration = Duration::from_secs(6);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Attempter {
    Address(IpAddr),
    /// Wrong passwords for one name, from wherever they come.
    Name(PlayerId),
}

pub(super) fn is_rested(allowance: &RateLimiter, now: Instant) -> bool {
    let mut trial = *allowance;
    trial.spend(now, ATTEMPT_BURST as usize - 1);
    trial.allows(now)
}

enum Errand {
    Create(String),
    /// With the stored hash.
    Connect(PlayerId, String),
    Change(PlayerId),
}

/// A password to hash or check.
pub struct HashJob {
    client: ClientId,
    errand: Errand,
    password: String,
}

pub struct HashResult {
    client: ClientId,
    errand: Errand,
    /// `None` if the password is wrong.
    hash: Option<String>,
}

impl HashJob {
    pub fn run(self) -> HashResult {
        let Self { client, errand, password } = self;
        let hash = match &errand {
            Errand::Connect(_, stored) => passwords::is_right(&password, stored).then(|| stored.clone()),
            Errand::Create(_) | Errand::Change(_) => passwords::hash(&password),
        };
        HashResult { client, errand, hash }
    }
}

impl Monitor {
    pub(super) fn open_session(&mut self, now: Instant, id: ClientId, ip: IpAddr, rich: bool, out: &mut Outbox) {
        let ip = rate_limit_key(ip);
        if self.sessions.len() <= id.slot() {
            self.sessions.resize_with(id.slot() + 1, || None);
        }
        self.sessions[id.slot()] = Some(Session {
            id,
            ip,
            rich,
            player: None,
            held: None,
            heard: now,
            commands: RateLimiter::new(60, Duration::from_millis(100)),
            labours: RateLimiter::new(8, Duration::from_secs(3)),
            last_line: String::new(),
            draft: String::new(),
            writing: false,
            trial: None,
            addressed: false,
        });
        let neighbours = || self.sessions.iter().flatten().filter(|session| session.ip == ip).count();
        if self.config.rate_limits && !ip.is_loopback() && neighbours() > MAX_SESSIONS_FROM_AN_ADDRESS {
            self.say(id, Tone::Refusal, "There are too many connections from your address.", out);
            self.hang_up(id, None, false, out);
        } else if !rich {
            self.greet(id, out);
        }
    }

    /// Tells a client how to log in by typing.
    pub fn greet(&mut self, id: ClientId, out: &mut Outbox) {
        self.answer(id, out, |monitor, out| {
            monitor.say(id, Tone::Title, GREETING, out);
            monitor.say(id, Tone::Plain, WAYS_IN, out);
        });
    }

    /// Keeps a request for later if the client's password is being hashed, and says so.
    pub(super) fn holds(&mut self, id: ClientId, request: impl FnOnce() -> Request, out: &mut Outbox) -> bool {
        let Some(held) = self.session(id).and_then(|session| session.held.as_mut()) else { return false };
        let is_large = |request: &Request| !matches!(request, Request::Line(_));
        let request = request();
        if held.len() < MAX_HELD && !(is_large(&request) && held.iter().any(is_large)) {
            held.push(request);
        } else {
            self.say(id, Tone::Refusal, "Too much was sent before the password was checked.", out);
            self.hang_up(id, None, false, out);
        }
        true
    }

    /// A line from a client that has not logged in.
    pub(super) fn knock(&mut self, now: Instant, id: ClientId, line: &str, out: &mut Outbox) {
        let (verb, rest) = first_word(line);
        let (name, password) = first_word(rest);
        match words::best(&verb.to_lowercase(), ["create", "connect", "quit", "post", "host:"]) {
            Some("create") if !password.is_empty() => self.create(now, id, name, password, out),
            Some("connect") if !password.is_empty() => self.connect(now, id, name, password, out),
            // The last two are a browser that some page has pointed at this port.
            Some("quit" | "post" | "host:") => self.hang_up(id, None, true, out),
            _ => self.say(id, Tone::Plain, WAYS_IN, out),
        }
    }

    fn attempts(&mut self, attempter: Attempter) -> &mut RateLimiter {
        self.attempts.entry(attempter).or_insert(RateLimiter::new(ATTEMPT_BURST, ATTEMPT_EVERY))
    }

    fn start_hashing(&mut self, now: Instant, client: ClientId, errand: Errand, password: &str, out: &mut Outbox) {
        let Some(ip) = self.session(client).map(|session| session.ip) else { return };
        let guessed_at = if let Errand::Connect(who, _) = errand { Some(Attempter::Name(who)) } else { None };
        let refusal = if guessed_at.is_none() && !PASSWORD_LETTERS.contains(&password.chars().count()) {
            "A password has 6 to 200 letters."
        } else if self.pending_hashes >= MAX_HASHINGS
            || self.config.rate_limits
                && !(guessed_at.is_none_or(|name| self.attempts(name).allows(now))
                    && self.attempts(Attempter::Address(ip)).try_acquire(now))
        {
            "There have been too many tries. Wait a minute."
        } else {
            self.session(client).into_iter().for_each(|session| session.held = Some(Vec::new()));
            self.pending_hashes += 1;
            return self.hash_jobs.push(HashJob { client, errand, password: password.into() });
        };
        self.say(client, Tone::Refusal, refusal, out);
    }

    pub(super) fn create(&mut self, now: Instant, id: ClientId, name: &str, password: &str, out: &mut Outbox) {
        match self.world.objection_to(name) {
            Some(objection) => self.say(id, Tone::Refusal, &objection, out),
            None => self.start_hashing(now, id, Errand::Create(name.into()), password, out),
        }
    }

    pub(super) fn connect(&mut self, now: Instant, id: ClientId, name: &str, password: &str, out: &mut Outbox) {
        // Names are public, in the score table, so nothing is given away by saying that there is none.
        let Some(who) = self.world.player_named(name) else {
            return self.say(id, Tone::Refusal, "Nobody here has that name. If you are new, create it.", out);
        };
        self.start_hashing(now, id, Errand::Connect(who, self.world.player(who).password_hash.clone()), password, out);
    }

    pub(super) fn change_password(
        &mut self,
        now: Instant,
        id: ClientId,
        who: PlayerId,
        password: &str,
        out: &mut Outbox,
    ) {
        self.start_hashing(now, id, Errand::Change(who), password, out);
    }

    /// Passwords that are waiting. Each result goes to [`Monitor::handle_hash_result`].
    pub fn take_hash_jobs(&mut self) -> Vec<HashJob> {
        std::mem::take(&mut self.hash_jobs)
    }

    pub fn handle_hash_result(
        &mut self,
        now: Instant,
        HashResult { client, errand, hash }: HashResult,
        out: &mut Outbox,
    ) {
        self.pending_hashes -= 1;
        let Some(held) = self.session(client).and_then(|session| session.held.take()) else { return };
        self.answer(client, out, |monitor, out| {
            let outcome = match (errand, hash) {
                _ if monitor.pause_reason().is_some() => Err(monitor.pause_reason().unwrap_or_default().to_owned()),
                (Errand::Create(name), Some(hash)) => monitor.world.register(&name, hash, false),
                (Errand::Connect(who, _), Some(hash)) if hash == monitor.world.player(who).password_hash => Ok(who),
                (Errand::Connect(who, _), _) => {
                    monitor.attempts(Attempter::Name(who)).try_acquire(now);
                    Err("That password is wrong.".into())
                }
                (Errand::Change(who), Some(hash)) => {
                    monitor.world.set_password_hash(who, hash);
                    return monitor.say(client, Tone::Plain, "Your password is changed.", out);
                }
                (_, None) => Err("The password could not be hashed. Try again.".into()),
            };
            match outcome {
                Ok(who) => monitor.seat(client, who, out),
                Err(refusal) => monitor.say(client, Tone::Refusal, &refusal, out),
            }
        });
        held.into_iter().for_each(|request| self.handle_request(now, client, request, out));
    }

    /// Lets in the player at this PC's own keyboard, who needs no password. `wish` is their name in the arcade.
    pub fn seat_local(&mut self, id: ClientId, wish: &str, out: &mut Outbox) {
        let stem: String = wish.chars().filter(|letter| letter.is_alphanumeric()).take(16).collect();
        let short: String = stem.chars().take(14).collect();
        let names = [stem].into_iter().chain((2..10).map(|number| format!("{short}{number}")));
        let who = names.chain((1..1000).map(|number| format!("Caver{number}"))).find_map(|name| {
            match self.world.player_named(&name) {
                Some(who) => self.world.player(who).local.then_some(who),
                None => self.world.register(&name, String::new(), true).ok(),
            }
        });
        match who {
            Some(who) => self.answer(id, out, |monitor, out| monitor.seat(id, who, out)),
            None => self.greet(id, out),
        }
    }

    fn seat(&mut self, id: ClientId, who: PlayerId, out: &mut Outbox) {
        if self.clients.len() <= who.index() {
            self.clients.resize(who.index() + 1, None);
        }
        // The new connection takes over, with all that the player carries.
        if let Some(old) = self.clients[who.index()].replace(id) {
            self.say(old, Tone::Event, "You have logged in somewhere else.", out);
            self.session(old).into_iter().for_each(|session| session.player = None);
            self.hang_up(old, None, false, out);
        }
        self.session(id).into_iter().for_each(|session| session.player = Some(who));
        self.say(id, Tone::Speech, &format!("Welcome, {}.", self.world.player(who).name), out);
        self.world.enter(who);
        if let Some(trouble) = self.save_error().map(str::to_owned) {
            self.world.tell(who, Tone::Refusal, &trouble);
        }
    }
}
