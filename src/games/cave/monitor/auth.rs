//! Registering and logging in. Hashing is slow on purpose, so it is handed out as jobs for another thread.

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
const LOGIN_HELP: &str =
    "If you are new, type: create NAME PASSWORD\nIf you have been here, type: connect NAME PASSWORD";
const PASSWORD_LETTERS: std::ops::RangeInclusive<usize> = 6..=200;
/// Lines that may arrive while a password is being hashed.
const MAX_DEFERRED: usize = 200;
const MAX_PENDING_HASHES: usize = 4096;
const MAX_SESSIONS_FROM_AN_ADDRESS: usize = 64;
const ATTEMPT_BURST: u32 = 10;
const ATTEMPT_INTERVAL: Duration = Duration::from_secs(6);

/// What login attempts are counted against.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum AttemptKey {
    Address(IpAddr),
    /// Wrong passwords for one name, from wherever they come.
    Name(PlayerId),
}

pub(super) fn is_fully_recovered(limiter: &RateLimiter, now: Instant) -> bool {
    let mut copy = *limiter;
    copy.spend(now, ATTEMPT_BURST as usize - 1);
    copy.allows(now)
}

/// The reason for which a password is hashed.
enum HashPurpose {
    Create(String),
    /// With the stored hash.
    Connect(PlayerId, String),
    Change(PlayerId),
}

/// A password to hash or check.
pub struct HashJob {
    client: ClientId,
    purpose: HashPurpose,
    password: String,
}

/// The result of a [`HashJob`].
pub struct HashResult {
    client: ClientId,
    purpose: HashPurpose,
    /// `None` if the password is wrong.
    hash: Option<String>,
}

impl HashJob {
    /// Does the hashing, which takes tens of milliseconds.
    pub fn run(self) -> HashResult {
        let Self { client, purpose, password } = self;
        let hash = match &purpose {
            HashPurpose::Connect(_, stored) => passwords::verify(&password, stored).then(|| stored.clone()),
            HashPurpose::Create(_) | HashPurpose::Change(_) => passwords::hash(&password),
        };
        HashResult { client, purpose, hash }
    }
}

impl Monitor {
    pub(super) fn open_session(&mut self, now: Instant, id: ClientId, ip: IpAddr, uses_json: bool, out: &mut Outbox) {
        let ip = rate_limit_key(ip);
        if self.sessions.len() <= id.slot() {
            self.sessions.resize_with(id.slot() + 1, || None);
        }
        self.sessions[id.slot()] = Some(Session {
            id,
            ip,
            uses_json,
            player: None,
            deferred: None,
            last_input: now,
            command_limiter: RateLimiter::new(60, Duration::from_millis(100)),
            costly_limiter: RateLimiter::new(8, Duration::from_secs(3)),
            last_line: String::new(),
            draft: String::new(),
            writing: false,
            trial: None,
            needs_prompt: false,
        });
        let neighbours = || self.sessions.iter().flatten().filter(|session| session.ip == ip).count();
        if self.config.rate_limits && !ip.is_loopback() && neighbours() > MAX_SESSIONS_FROM_AN_ADDRESS {
            self.say(id, Tone::Refusal, "There are too many connections from your address.", out);
            self.end_session(id, None, false, out);
        } else if !uses_json {
            self.greet(id, out);
        }
    }

    /// Tells a client how to log in by typing.
    pub(crate) fn greet(&mut self, id: ClientId, out: &mut Outbox) {
        self.respond(id, out, |monitor, out| {
            monitor.say(id, Tone::Title, GREETING, out);
            monitor.say(id, Tone::Plain, LOGIN_HELP, out);
        });
    }

    /// Keeps a request for later if the client's password is being hashed, and says so.
    pub(super) fn defer_if_hashing(
        &mut self,
        id: ClientId,
        request: impl FnOnce() -> Request,
        out: &mut Outbox,
    ) -> bool {
        let Some(deferred) = self.session(id).and_then(|session| session.deferred.as_mut()) else { return false };
        let is_large = |request: &Request| !matches!(request, Request::Line(_));
        let request = request();
        if deferred.len() < MAX_DEFERRED && !(is_large(&request) && deferred.iter().any(is_large)) {
            deferred.push(request);
        } else {
            self.say(id, Tone::Refusal, "Too much was sent before the password was checked.", out);
            self.end_session(id, None, false, out);
        }
        true
    }

    /// Handles a line from a client that has not logged in.
    pub(super) fn login_command(&mut self, now: Instant, id: ClientId, line: &str, out: &mut Outbox) {
        let (verb, rest) = first_word(line);
        let (name, password) = first_word(rest);
        match words::best(&verb.to_lowercase(), ["create", "connect", "quit", "post", "host:"]) {
            Some("create") if !password.is_empty() => self.create(now, id, name, password, out),
            Some("connect") if !password.is_empty() => self.connect(now, id, name, password, out),
            // The last two are a browser that some page has pointed at this port.
            Some("quit" | "post" | "host:") => self.end_session(id, None, true, out),
            _ => self.say(id, Tone::Plain, LOGIN_HELP, out),
        }
    }

    fn attempt_limiter(&mut self, key: AttemptKey) -> &mut RateLimiter {
        self.attempt_limiters.entry(key).or_insert(RateLimiter::new(ATTEMPT_BURST, ATTEMPT_INTERVAL))
    }

    /// Counts an attempt against its address. Only wrong passwords count against the `account`.
    fn allows_attempt(&mut self, now: Instant, ip: IpAddr, account: Option<AttemptKey>) -> bool {
        if !self.config.rate_limits {
            return true;
        }
        account.is_none_or(|account| self.attempt_limiter(account).allows(now))
            && self.attempt_limiter(AttemptKey::Address(ip)).try_acquire(now)
    }

    fn start_hashing(
        &mut self,
        now: Instant,
        client: ClientId,
        purpose: HashPurpose,
        password: &str,
        out: &mut Outbox,
    ) {
        let Some(ip) = self.session(client).map(|session| session.ip) else { return };
        let account_key = if let HashPurpose::Connect(who, _) = purpose { Some(AttemptKey::Name(who)) } else { None };
        if account_key.is_none() && !PASSWORD_LETTERS.contains(&password.chars().count()) {
            self.say(client, Tone::Refusal, "A password has 6 to 200 letters.", out);
            return;
        }
        if self.pending_hashes >= MAX_PENDING_HASHES || !self.allows_attempt(now, ip, account_key) {
            log::info!("too many logins from {ip}");
            self.say(client, Tone::Refusal, "There have been too many tries. Wait a minute.", out);
            return;
        }
        if let Some(session) = self.session(client) {
            session.deferred = Some(Vec::new());
        }
        self.pending_hashes += 1;
        self.hash_jobs.push(HashJob { client, purpose, password: password.into() });
    }

    pub(super) fn create(&mut self, now: Instant, id: ClientId, name: &str, password: &str, out: &mut Outbox) {
        match self.world.name_error(name) {
            Some(error) => self.say(id, Tone::Refusal, &error, out),
            None => self.start_hashing(now, id, HashPurpose::Create(name.into()), password, out),
        }
    }

    pub(super) fn connect(&mut self, now: Instant, id: ClientId, name: &str, password: &str, out: &mut Outbox) {
        // Names are public, in the score table, so nothing is given away by saying that there is none.
        let Some(who) = self.world.player_named(name) else {
            self.say(id, Tone::Refusal, "Nobody here has that name. If you are new, create it.", out);
            return;
        };
        self.start_hashing(
            now,
            id,
            HashPurpose::Connect(who, self.world.player(who).password_hash.clone()),
            password,
            out,
        );
    }

    pub(super) fn change_password(
        &mut self,
        now: Instant,
        id: ClientId,
        who: PlayerId,
        password: &str,
        out: &mut Outbox,
    ) {
        self.start_hashing(now, id, HashPurpose::Change(who), password, out);
    }

    /// Takes the passwords that wait to be hashed. Each result goes to [`Monitor::handle_hash_result`].
    pub fn take_hash_jobs(&mut self) -> Vec<HashJob> {
        std::mem::take(&mut self.hash_jobs)
    }

    /// Finishes a login or a change of password, and then runs the requests that waited for it.
    pub fn handle_hash_result(
        &mut self,
        now: Instant,
        HashResult { client, purpose, hash }: HashResult,
        out: &mut Outbox,
    ) {
        self.pending_hashes -= 1;
        let Some(deferred) = self.session(client).and_then(|session| session.deferred.take()) else { return };
        self.respond(client, out, |monitor, out| {
            let outcome = match (purpose, hash) {
                _ if monitor.pause_reason().is_some() => Err(monitor.pause_reason().unwrap_or_default().to_owned()),
                (HashPurpose::Create(name), Some(hash)) => monitor.world.register(&name, hash, false),
                (HashPurpose::Connect(who, _), Some(hash)) if hash == monitor.world.player(who).password_hash => {
                    Ok(who)
                }
                (HashPurpose::Connect(who, _), _) => {
                    monitor.attempt_limiter(AttemptKey::Name(who)).try_acquire(now);
                    log::info!("a wrong password for {}", monitor.world.player(who).name);
                    Err("That password is wrong.".into())
                }
                (HashPurpose::Change(who), Some(hash)) => {
                    monitor.world.set_password_hash(who, hash);
                    monitor.say(client, Tone::Plain, "Your password is changed.", out);
                    return;
                }
                (_, None) => Err("The password could not be hashed. Try again.".into()),
            };
            match outcome {
                Ok(who) => monitor.log_in(client, who, out),
                Err(refusal) => monitor.say(client, Tone::Refusal, &refusal, out),
            }
        });
        for request in deferred {
            self.handle_request(now, client, request, out);
        }
    }

    /// Logs a client in as the local player, who needs no password and is registered if need be.
    pub fn log_in_local(&mut self, id: ClientId, arcade_name: &str, out: &mut Outbox) {
        let stem: String = arcade_name.chars().filter(|letter| letter.is_alphanumeric()).take(16).collect();
        let short: String = stem.chars().take(14).collect();
        let names = [stem].into_iter().chain((2..10).map(|number| format!("{short}{number}")));
        let who = names.chain((1..1000).map(|number| format!("Caver{number}"))).find_map(|name| {
            match self.world.player_named(&name) {
                Some(who) => self.world.player(who).local.then_some(who),
                None => self.world.register(&name, String::new(), true).ok(),
            }
        });
        match who {
            Some(who) => self.respond(id, out, |monitor, out| monitor.log_in(id, who, out)),
            None => self.greet(id, out),
        }
    }

    fn log_in(&mut self, id: ClientId, who: PlayerId, out: &mut Outbox) {
        if self.clients.len() <= who.index() {
            self.clients.resize(who.index() + 1, None);
        }
        // The new connection takes over, with all that the player carries.
        if let Some(old) = self.clients[who.index()].replace(id) {
            self.say(old, Tone::Event, "You have logged in somewhere else.", out);
            if let Some(session) = self.session(old) {
                session.player = None;
            }
            self.end_session(old, None, false, out);
        }
        if let Some(session) = self.session(id) {
            session.player = Some(who);
        }
        self.say(id, Tone::Speech, &format!("Welcome, {}.", self.world.player(who).name), out);
        log::info!("{} entered as {id:?}", self.world.player(who).name);
        self.world.enter(who);
        if let Some(error) = self.save_error().map(str::to_owned) {
            self.world.tell(who, Tone::Refusal, &error);
        }
    }
}
