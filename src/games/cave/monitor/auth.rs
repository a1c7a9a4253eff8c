//! Registering and logging in. Hashing is slow on purpose, so it is handed out as jobs for another thread.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use super::questions::Asking;
use super::sessions::Ending;
use super::turns::Wait;
use super::{Monitor, passwords};
use crate::games::cave::text::{first_word, short_list};
use crate::games::cave::wire::Tone;
use crate::games::cave::words;
use crate::games::cave::world::PlayerId;
use crate::net::{RateLimiter, rate_limit_key};
use crate::serve::{ClientId, Outbox};

const GREETING: &str = "Welcome to Red Thread, a cave that its players extend.";
pub(super) const LOGIN_HELP: &str = "If you are new, type: create NAME PASSWORD\n\
    If you have been here, type: connect NAME PASSWORD\n\
    Leave the password out, and you can type it unseen.";
const PASSWORD_LETTERS: std::ops::RangeInclusive<usize> = 6..=200;
const MAX_PENDING_HASHES: usize = 4096;
const MAX_LOCAL_NAMES_LISTED: usize = 8;

/// What login attempts are counted against.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum AttemptKey {
    Address(IpAddr),
    /// Wrong passwords for one name from one address. Until these run out, others' guesses do not hold it up.
    NameFrom(PlayerId, IpAddr),
    /// Wrong passwords for one name, from wherever they come.
    Name(PlayerId),
}

impl AttemptKey {
    /// How many are allowed at once, and how often one more is.
    fn allowance(self) -> (u32, Duration) {
        match self {
            Self::Address(_) | Self::Name(_) => (10, Duration::from_secs(6)),
            Self::NameFrom(..) => (3, Duration::from_secs(600)),
        }
    }

    pub fn has_recovered(self, limiter: &RateLimiter, now: Instant) -> bool {
        let mut copy = *limiter;
        copy.spend(now, self.allowance().0 as usize - 1);
        copy.allows(now)
    }
}

/// The reason for which a password is hashed.
enum HashPurpose {
    Create(String),
    /// To check it against this player's stored hash.
    Verify(PlayerId, String, AfterVerifying),
    Change(PlayerId),
}

/// What follows a right password.
enum AfterVerifying {
    Connect,
    /// The name was to be registered. With its own password, that is the same player pressing twice.
    CreateAgain,
    /// Setting this new password.
    Change(String),
}

/// A password to hash or check.
pub struct HashJob {
    client: ClientId,
    ip: IpAddr,
    purpose: HashPurpose,
    password: String,
}

/// The result of a [`HashJob`].
pub struct HashResult {
    job: HashJob,
    /// `None` if the password is wrong.
    hash: Option<String>,
}

impl HashJob {
    /// Does the hashing, which takes tens of milliseconds.
    pub fn run(self) -> HashResult {
        let hash = match &self.purpose {
            HashPurpose::Verify(_, stored, _) => passwords::verify(&self.password, stored).then(|| stored.clone()),
            HashPurpose::Create(_) | HashPurpose::Change(_) => passwords::hash(&self.password),
        };
        HashResult { job: self, hash }
    }
}

impl Monitor {
    /// Tells a client how to log in by typing.
    pub(crate) fn greet(&mut self, id: ClientId, out: &mut Outbox) {
        self.respond(id, out, |monitor, out| {
            monitor.say(id, Tone::Title, GREETING, out);
            monitor.say(id, Tone::Plain, LOGIN_HELP, out);
        });
    }

    /// Takes the caller's address from the first line of the PROXY protocol, version 1. Says whether it was one.
    pub(super) fn read_proxy_header(&mut self, id: ClientId, line: &str, out: &mut Outbox) -> bool {
        let is_expected = self.config.proxy_protocol;
        let Some(session) = self.session(id).filter(|it| is_expected && it.ip.is_loopback() && !it.uses_json()) else {
            return false;
        };
        let Some(ip) = line.strip_prefix("PROXY TCP").and_then(|rest| rest.split(' ').nth(1)?.parse().ok()) else {
            return false;
        };
        session.ip = rate_limit_key(ip);
        self.make_room_for(id, out);
        true
    }

    /// Handles a line from a client that has not logged in.
    pub(super) fn login_command(&mut self, now: Instant, id: ClientId, line: &str, out: &mut Outbox) {
        let (verb, rest) = first_word(line);
        let (name, password) = first_word(rest);
        match words::best(&verb.to_lowercase(), ["create", "connect", "quit", "post", "host:"]) {
            Some(verb @ ("create" | "connect")) if name.is_empty() => {
                self.ask(id, Asking::Name(verb == "create"), "What is your name?", out);
            }
            Some(verb @ ("create" | "connect")) if password.is_empty() => {
                self.ask_password(id, name, verb == "create", out)
            }
            Some("create") => self.create(now, id, name, password, out),
            Some("connect") => self.connect(now, id, name, password, out),
            // The last two are a browser that some page has pointed at this port.
            Some(_) => self.end_session(id, Ending::Quit, out),
            None => self.say(id, Tone::Plain, LOGIN_HELP, out),
        }
    }

    pub(super) fn ask_password(&mut self, id: ClientId, name: &str, creates: bool, out: &mut Outbox) {
        if !creates {
            if self.known_player(id, name, out).is_some() {
                self.ask(id, Asking::Password(name.into()), "What is your password?", out);
            }
        } else if let Some(error) = self.world.name_error(name) {
            self.say(id, Tone::Refusal, &error, out);
        } else {
            self.ask(id, Asking::NewPassword(Some(name.into())), "Choose a password of 6 or more letters.", out);
        }
    }

    fn known_player(&mut self, id: ClientId, name: &str, out: &mut Outbox) -> Option<PlayerId> {
        let who = self.world.player_named(name);
        if who.is_none() {
            // Names are public, in the score table, so nothing is given away by saying that there is none.
            self.say(id, Tone::Refusal, "Nobody here has that name. If you are new, create it.", out);
        }
        who
    }

    fn attempt_limiter(&mut self, key: AttemptKey) -> &mut RateLimiter {
        let (burst, interval) = key.allowance();
        self.attempt_limiters.entry(key).or_insert(RateLimiter::new(burst, interval))
    }

    /// Counts an attempt against its address. Only wrong passwords count against the `account`.
    fn allows_attempt(&mut self, now: Instant, ip: IpAddr, account: Option<PlayerId>) -> bool {
        if !self.config.rate_limits {
            return true;
        }
        let may_guess = account.is_none_or(|who| {
            self.attempt_limiter(AttemptKey::NameFrom(who, ip)).allows(now)
                || self.attempt_limiter(AttemptKey::Name(who)).allows(now)
        });
        may_guess && self.attempt_limiter(AttemptKey::Address(ip)).try_acquire(now)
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
        let account = if let HashPurpose::Verify(who, ..) = purpose { Some(who) } else { None };
        if self.pending_hashes >= MAX_PENDING_HASHES || !self.allows_attempt(now, ip, account) {
            log::info!("too many logins from {ip}");
            self.say(client, Tone::Refusal, "There have been too many tries. Wait a minute.", out);
            return;
        }
        // A longer one is wrong anyway.
        let password = password.chars().take(PASSWORD_LETTERS.end() + 1).collect();
        self.queue_hash(HashJob { client, ip, purpose, password });
    }

    fn queue_hash(&mut self, job: HashJob) {
        if let Some(session) = self.session(job.client) {
            session.wait = Some(Wait::Hash);
        }
        self.pending_hashes += 1;
        self.hash_jobs.push(job);
    }

    fn verifying(&self, who: PlayerId, after: AfterVerifying) -> HashPurpose {
        HashPurpose::Verify(who, self.world.player(who).password_hash.clone(), after)
    }

    fn is_fit_password(&mut self, id: ClientId, password: &str, out: &mut Outbox) -> bool {
        let is_fit = PASSWORD_LETTERS.contains(&password.chars().count());
        if !is_fit {
            self.say(id, Tone::Refusal, "A password has 6 to 200 letters.", out);
        }
        is_fit
    }

    pub(super) fn create(&mut self, now: Instant, id: ClientId, name: &str, password: &str, out: &mut Outbox) {
        if let Some(who) = self.world.player_named(name) {
            self.start_hashing(now, id, self.verifying(who, AfterVerifying::CreateAgain), password, out);
        } else if let Some(error) = self.world.name_error(name) {
            self.say(id, Tone::Refusal, &error, out);
        } else if self.is_fit_password(id, password, out) {
            self.start_hashing(now, id, HashPurpose::Create(name.into()), password, out);
        }
    }

    pub(super) fn connect(&mut self, now: Instant, id: ClientId, name: &str, password: &str, out: &mut Outbox) {
        if let Some(who) = self.known_player(id, name, out) {
            self.start_hashing(now, id, self.verifying(who, AfterVerifying::Connect), password, out);
        }
    }

    /// Asks for whatever it lacks: the new password, and the old one unless the player is at the cave's own PC.
    pub(super) fn change_password(&mut self, now: Instant, id: ClientId, new: &str, out: &mut Outbox) {
        let Some((who, is_local)) = self.session(id).and_then(|it| Some((it.player?, it.is_local))) else { return };
        if new.is_empty() {
            self.ask(id, Asking::NewPassword(None), "Choose a new password of 6 or more letters.", out);
        } else if !self.is_fit_password(id, new, out) {
            // The player has been told.
        } else if is_local {
            self.start_hashing(now, id, HashPurpose::Change(who), new, out);
        } else {
            self.ask(id, Asking::OldPassword(new.into()), "What is your old password?", out);
        }
    }

    pub(super) fn check_old_password(&mut self, now: Instant, id: ClientId, old: &str, new: String, out: &mut Outbox) {
        if let Some(who) = self.session(id).and_then(|session| session.player) {
            self.start_hashing(now, id, self.verifying(who, AfterVerifying::Change(new)), old, out);
        }
    }

    /// Takes the passwords that wait to be hashed. Each result goes to [`Monitor::handle_hash_result`].
    pub fn take_hash_jobs(&mut self) -> Vec<HashJob> {
        std::mem::take(&mut self.hash_jobs)
    }

    /// Finishes a login or a change of password, and then runs the requests that waited for it.
    pub fn handle_hash_result(&mut self, now: Instant, result: HashResult, out: &mut Outbox) {
        self.pending_hashes -= 1;
        let HashJob { client, ip, .. } = result.job;
        if let (HashPurpose::Verify(who, ..), None) = (&result.job.purpose, &result.hash) {
            log::info!("a wrong password for {}", self.world.player(*who).name);
            self.attempt_limiter(AttemptKey::NameFrom(*who, ip)).try_acquire(now);
            self.attempt_limiter(AttemptKey::Name(*who)).try_acquire(now);
        }
        let Some(session) = self.session(client) else { return };
        session.wait = None;
        self.respond(client, out, |monitor, out| {
            if let Err(refusal) = monitor.finish_hashing(result, out) {
                monitor.say(client, Tone::Refusal, &refusal, out);
            }
        });
        self.take_effort();
        self.run_backlog(now, client, out);
    }

    fn finish_hashing(&mut self, HashResult { job, hash }: HashResult, out: &mut Outbox) -> Result<(), String> {
        if let Some(reason) = self.pause_reason() {
            return Err(reason.into());
        }
        let HashJob { client, ip, purpose, password } = job;
        match (purpose, hash) {
            (HashPurpose::Create(name), Some(hash)) => match self.world.player_named(&name) {
                Some(who) => {
                    let purpose = self.verifying(who, AfterVerifying::CreateAgain);
                    self.queue_hash(HashJob { client, ip, purpose, password });
                }
                None => {
                    let who = self.world.register(&name, hash, false)?;
                    self.log_in(client, who, out);
                }
            },
            (HashPurpose::Verify(who, _, after), Some(hash)) if hash == self.world.player(who).password_hash => {
                match after {
                    AfterVerifying::Connect | AfterVerifying::CreateAgain => self.log_in(client, who, out),
                    AfterVerifying::Change(password) => {
                        self.queue_hash(HashJob { client, ip, purpose: HashPurpose::Change(who), password });
                    }
                }
            }
            (HashPurpose::Verify(who, _, AfterVerifying::CreateAgain), _) => {
                return Err(format!("The name {} is taken.", self.world.player(who).name));
            }
            (HashPurpose::Verify(..), _) => return Err("That password is wrong.".into()),
            (HashPurpose::Change(who), Some(hash)) => {
                self.world.set_password_hash(who, hash);
                self.say(client, Tone::Plain, "Your password is changed.", out);
            }
            (_, None) => return Err("The password could not be hashed. Try again.".into()),
        }
        Ok(())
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
        if let Some(session) = self.session(id) {
            session.is_local = who.is_some();
        }
        match who {
            Some(who) => self.respond(id, out, |monitor, out| monitor.log_in(id, who, out)),
            None => self.greet(id, out),
        }
    }

    /// Tells a new local player, who may only have been renamed, of the local ones among the first `count` players.
    pub(super) fn name_earlier_local_players(&mut self, id: ClientId, count: usize, out: &mut Outbox) {
        let players = self.world.players().take(count).map(|who| self.world.player(who));
        let names = Vec::from_iter(players.filter(|player| player.local).map(|player| player.name.as_str()));
        let names = short_list(names.into_iter(), MAX_LOCAL_NAMES_LISTED);
        if !names.is_empty() {
            let notice = format!(
                "This name is new here. The cave still has the points and rooms of {names}. To go on under an earlier \
                 name, choose Play as in the cave's menu."
            );
            self.respond(id, out, |monitor, out| monitor.say(id, Tone::Event, &notice, out));
        }
    }
}
