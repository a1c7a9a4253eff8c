//! Sessions: opening them, keeping them through a lost connection, and ending them.

use std::collections::{HashMap, VecDeque};
use std::net::IpAddr;
use std::time::{Duration, Instant};

use super::Monitor;
use super::questions::Asking;
use super::telnet::Telnet;
use super::turns::Wait;
use crate::games::cave::text::count;
use crate::games::cave::wire::{Question, Report, Request, Tone};
use crate::games::cave::world::{PlayerId, Trial};
use crate::net::{RateLimiter, random_bytes, rate_limit_key};
use crate::serve::{ClientId, Outbox};

/// How long a client may be silent before it has logged in.
const LOGIN_TIMEOUT: Duration = Duration::from_secs(300);
const MAX_SESSIONS_FROM_AN_ADDRESS: usize = 64;
/// Of sessions that have not logged in, from all addresses.
const MAX_AT_THE_DOOR: usize = 1000;

/// What a client exchanges with the monitor.
pub(super) enum Front {
    /// Lines of text, by telnet or bare.
    Text(Box<Telnet>),
    /// [`Request`]s and [`Report`]s.
    Json,
    /// The same from a friend's window, which can resume its session.
    Peer,
}

/// How far a client has got with logging in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LoginState {
    Out,
    /// Its password is being checked.
    Waiting,
    In,
}

/// Why a session ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    /// The player typed `quit`, and reads the answer.
    Quit,
    /// The player closed the client.
    Goodbye,
    Idle,
    Closing,
}

/// One client.
pub(super) struct Session {
    pub id: ClientId,
    pub ip: IpAddr,
    pub front: Front,
    pub player: Option<PlayerId>,
    /// It is at the keyboard of the PC that holds the cave, and needs no password.
    pub is_local: bool,
    /// The hash of the token with which it can be resumed.
    token: Option<blake3::Hash>,
    /// The requests that have come from a friend's window, so that it can send the lost ones again.
    pub received: u64,
    pub wait: Option<Wait>,
    /// The requests that are held up by `wait`, and the memory that they take.
    pub backlog: VecDeque<Request>,
    pub backlog_bytes: usize,
    /// The first of `backlog` is the heavy work for which it waits.
    pub waits_to_work: bool,
    /// It has waited its turn for heavy work, and not used it yet.
    pub has_turn: bool,
    pub last_input: Instant,
    pub command_limiter: RateLimiter,
    /// For shouting, compiling and the like.
    pub costly_limiter: RateLimiter,
    /// For all input, even what is refused or pasted into a draft.
    pub flood_limiter: RateLimiter,
    pub last_line: String,
    pub asking: Option<Asking>,
    /// The question that the client was last told of.
    pub shown_question: Option<Question>,
    pub trial: Option<Box<Trial>>,
    /// It has been told something, and is owed a prompt or a view.
    pub needs_prompt: bool,
    /// It has sent no line yet.
    pub is_fresh: bool,
}

impl Session {
    pub fn uses_json(&self) -> bool {
        !matches!(self.front, Front::Text(_))
    }

    fn is_at_the_door(&self) -> bool {
        self.player.is_none() && self.wait != Some(Wait::Hash)
    }
}

pub(super) fn find(sessions: &mut [Option<Session>], id: ClientId) -> Option<&mut Session> {
    sessions.get_mut(id.slot())?.as_mut().filter(|session| session.id == id)
}

impl Monitor {
    pub(super) fn open_session(&mut self, now: Instant, id: ClientId, ip: IpAddr, front: Front, out: &mut Outbox) {
        if self.sessions.len() <= id.slot() {
            self.sessions.resize_with(id.slot() + 1, || None);
        }
        if matches!(front, Front::Text(_)) {
            out.send(id, &Telnet::OFFERS);
        }
        self.sessions[id.slot()] = Some(Session {
            id,
            ip: rate_limit_key(ip),
            front,
            player: None,
            is_local: false,
            token: None,
            received: 0,
            wait: None,
            backlog: VecDeque::new(),
            backlog_bytes: 0,
            waits_to_work: false,
            has_turn: false,
            last_input: now,
            command_limiter: RateLimiter::new(60, Duration::from_millis(100)),
            costly_limiter: RateLimiter::new(8, Duration::from_secs(3)),
            flood_limiter: RateLimiter::new(20_000, Duration::from_millis(10)),
            last_line: String::new(),
            asking: None,
            shown_question: None,
            trial: None,
            needs_prompt: false,
            is_fresh: true,
        });
        self.make_room_for(id, out);
    }

    /// Keeps the sessions within their limits. Those who have stood longest at the door go first, and of those the ones
    /// from the busiest address, so that no address can keep another out.
    pub(super) fn make_room_for(&mut self, id: ClientId, out: &mut Outbox) {
        let Some(ip) = self.session(id).map(|session| session.ip) else { return };
        if !self.config.rate_limits {
            return;
        }
        let all = || self.sessions.iter().flatten();
        let others_at_the_door = || all().filter(|session| session.id != id && session.is_at_the_door());
        let crowded = if !ip.is_loopback() && all().filter(|it| it.ip == ip).count() > MAX_SESSIONS_FROM_AN_ADDRESS {
            ip
        } else if others_at_the_door().count() >= MAX_AT_THE_DOOR {
            let mut counts: HashMap<IpAddr, usize> = HashMap::new();
            for session in others_at_the_door() {
                *counts.entry(session.ip).or_default() += 1;
            }
            counts.into_iter().max_by_key(|&(ip, count)| (count, ip)).map_or(ip, |(ip, _)| ip)
        } else {
            return;
        };
        let oldest =
            others_at_the_door().filter(|session| session.ip == crowded).min_by_key(|it| (it.last_input, it.id));
        self.turn_away(
            oldest.map_or(id, |session| session.id),
            "There are too many connections from your address.",
            out,
        );
    }

    /// Closes a connection that misbehaves. Its player loses nothing by it.
    pub(super) fn turn_away(&mut self, id: ClientId, reason: &str, out: &mut Outbox) {
        self.say(id, Tone::Refusal, reason, out);
        self.report(id, &Report::Ended(false), out);
        self.park(id, out);
    }

    pub(crate) fn login_state(&mut self, id: ClientId) -> LoginState {
        match self.session(id) {
            Some(session) if session.player.is_some() => LoginState::In,
            Some(session) if session.wait.is_some() => LoginState::Waiting,
            _ => LoginState::Out,
        }
    }

    fn take_session(&mut self, id: ClientId, out: &mut Outbox) -> Option<Session> {
        let session = self.sessions.get_mut(id.slot())?.take_if(|session| session.id == id)?;
        out.close(id);
        if let Some(who) = session.player {
            self.clients[who.index()] = None;
        }
        Some(session)
    }

    /// Takes a player's session from its connection, or from among the parked ones.
    fn take_session_of(&mut self, who: PlayerId, out: &mut Outbox) -> Option<Session> {
        if let Some(&Some(old)) = self.clients.get(who.index()) {
            self.say(old, Tone::Event, "You have logged in somewhere else.", out);
            self.report(old, &Report::Ended(false), out);
            return self.take_session(old, out);
        }
        let index = self.parked.iter().position(|session| session.player == Some(who))?;
        Some(self.parked.swap_remove(index))
    }

    /// Deals with a lost connection: the player keeps place, hands and points until the idle limit.
    pub(super) fn park(&mut self, id: ClientId, out: &mut Outbox) {
        if let Some(mut session) = self.take_session(id, out)
            && let Some(who) = session.player
        {
            log::info!("{} lost the connection", self.world.player(who).name);
            self.world.step_away(who);
            session.trial = None;
            session.backlog = VecDeque::new();
            session.backlog_bytes = 0;
            // Only a window can resume in the middle of a question.
            session.asking.take_if(|_| session.token.is_none());
            self.parked.push(session);
        }
        self.deliver(out);
    }

    /// Takes a player out of harm's way while their page is not listening, and brings them back when it is.
    pub(crate) fn set_away(&mut self, id: ClientId, is_away: bool, out: &mut Outbox) {
        let Some(who) = self.session(id).filter(|session| session.trial.is_none()).and_then(|it| it.player) else {
            return;
        };
        if is_away {
            self.world.step_away(who)
        } else {
            self.world.appear(who)
        }
        self.deliver(out);
    }

    /// Gives a client its player. Any other session of theirs ends, and they keep all that they carry.
    pub(super) fn log_in(&mut self, id: ClientId, who: PlayerId, out: &mut Outbox) {
        let old = self.take_session_of(who, out);
        if self.clients.len() <= who.index() {
            self.clients.resize(who.index() + 1, None);
        }
        let Some(session) = find(&mut self.sessions, id) else { return };
        self.clients[who.index()] = Some(id);
        session.player = Some(who);
        if let Some(old) = old {
            // Logging in again is no way round the limits.
            session.costly_limiter = old.costly_limiter;
        }
        if !session.is_local {
            self.world.set_address(who, session.ip);
        }
        if matches!(session.front, Front::Peer) {
            let token = blake3::Hash::from(random_bytes()).to_hex().to_string();
            session.token = Some(blake3::hash(token.as_bytes()));
            let received = session.received;
            self.report(id, &Report::Resumable { token, received }, out);
        }
        self.say(id, Tone::Speech, &format!("Welcome, {}.", self.world.player(who).name), out);
        log::info!("{} entered as {id:?}", self.world.player(who).name);
        self.world.enter(who);
        if let Some(error) = self.save_error().map(str::to_owned) {
            self.world.tell(who, Tone::Refusal, &error);
        }
    }

    /// Carries a session over to a new connection, whether or not the old one is known to be lost yet.
    pub(super) fn resume(&mut self, id: ClientId, token: String, out: &mut Outbox) {
        let hash = blake3::hash(token.as_bytes());
        let holder = self.sessions.iter().flatten().chain(&self.parked).find(|session| session.token == Some(hash));
        let old = holder.and_then(|session| session.player).and_then(|who| self.take_session_of(who, out));
        let Some((old @ Session { player: Some(who), .. }, session)) = old.zip(find(&mut self.sessions, id)) else {
            self.report(id, &Report::NotResumed, out);
            self.say(id, Tone::Refusal, "Your visit has ended meanwhile. Log in again.", out);
            self.say(id, Tone::Plain, super::auth::LOGIN_HELP, out);
            return;
        };
        let received = old.received;
        let is_on_trial = old.trial.is_some();
        *session = Session {
            id,
            ip: session.ip,
            last_input: session.last_input,
            needs_prompt: session.needs_prompt,
            wait: None,
            backlog: VecDeque::new(),
            backlog_bytes: 0,
            ..old
        };
        self.clients[who.index()] = Some(id);
        self.report(id, &Report::Resumable { token, received }, out);
        self.say(id, Tone::Event, "The line is back, and nothing is lost.", out);
        if !is_on_trial {
            self.world.enter(who);
        }
    }

    /// Makes a player's tokens worthless, as when the password is reset.
    pub(super) fn forget_tokens(&mut self, who: PlayerId) {
        for session in self.sessions.iter_mut().flatten().chain(&mut self.parked).filter(|it| it.player == Some(who)) {
            session.token = None;
        }
    }

    /// Takes a session's player out of the cave. Gives what to tell them now, and leaves mail in case they do not see it.
    pub(super) fn release_player(&mut self, session: &Session, ending: Ending) -> Option<String> {
        let who = session.player?;
        log::info!("{} left", self.world.player(who).name);
        let losses = self.world.leave(who, ending == Ending::Idle && self.save_failure.is_none());
        let minutes = count(self.config.idle.as_secs() / 60, "minute");
        let (now, later) = match ending {
            Ending::Quit | Ending::Goodbye => ("You leave the cave.".into(), "Last time you left the cave.".into()),
            Ending::Closing => ("The cave is closing.".into(), "Last time the cave closed.".into()),
            Ending::Idle => (
                format!("You have typed nothing for {minutes}, and are logged out."),
                format!("Last time you were idle or away for {minutes}."),
            ),
        };
        if let Some(losses) = losses.as_ref().filter(|_| ending != Ending::Quit) {
            self.world.send_mail(who, Tone::Loss, format!("{later} {losses}"));
        }
        let kept =
            if ending == Ending::Idle { "Your place will keep." } else { "Your points and your place will keep." };
        let sentences: Vec<String> = [Some(now), losses, Some(kept.into())].into_iter().flatten().collect();
        Some(sentences.join(" "))
    }

    pub(super) fn end_session(&mut self, id: ClientId, ending: Ending, out: &mut Outbox) {
        self.write_world_messages(out);
        let Some(session) = self.sessions.get_mut(id.slot()).and_then(|slot| slot.take_if(|it| it.id == id)) else {
            return;
        };
        let farewell = self.release_player(&session, ending);
        self.sessions[id.slot()] = Some(session);
        match (farewell, ending) {
            (Some(farewell), Ending::Idle) => self.say(id, Tone::Loss, &farewell, out),
            (Some(farewell), _) => self.say(id, Tone::Plain, &farewell, out),
            (None, Ending::Closing) => self.say(id, Tone::Event, "The cave is closing.", out),
            (None, Ending::Idle) => self.say(id, Tone::Event, "Nobody has logged in, so the line is closed.", out),
            (None, Ending::Quit | Ending::Goodbye) => {}
        }
        self.report(id, &Report::Ended(matches!(ending, Ending::Quit | Ending::Goodbye)), out);
        self.take_session(id, out);
    }

    /// Ends the session of a client that has said goodbye, which costs no points.
    pub(crate) fn log_out(&mut self, id: ClientId, out: &mut Outbox) {
        self.end_session(id, Ending::Goodbye, out);
        self.deliver(out);
    }

    pub(super) fn end_idle_sessions(&mut self, now: Instant, out: &mut Outbox) {
        let idle = self.config.idle;
        let is_idle =
            |session: &Session| now - session.last_input >= if session.player.is_some() { idle } else { LOGIN_TIMEOUT };
        let ids: Vec<ClientId> = self.sessions.iter().flatten().filter(|it| is_idle(it)).map(|it| it.id).collect();
        for id in ids {
            self.end_session(id, Ending::Idle, out);
        }
        let parked: Vec<Session> = self.parked.extract_if(.., |session| is_idle(session)).collect();
        for session in parked {
            self.release_player(&session, Ending::Idle);
        }
    }
}
