//! From a client's request to whatever answers it: the monitor itself, or the world.

use std::time::Instant;

use super::Monitor;
use super::questions::Asking;
use super::sessions::{Ending, Front, find};
use crate::games::cave::text::{self, first_word};
use crate::games::cave::wire::{MAX_LINE_BYTES, Report, Request, Tone};
use crate::games::cave::words;
use crate::games::cave::world::{PlayerId, World};
use crate::serve::{ClientId, Outbox};

/// In one line, joined by `then` or `and`.
const MAX_COMMANDS: usize = 12;

impl Monitor {
    /// Handles a client's request.
    pub fn handle_request(&mut self, now: Instant, id: ClientId, request: Request, out: &mut Outbox) {
        if !self.admit_input(now, id, out) {
            return;
        }
        match self.session(id).and_then(|session| session.wait) {
            Some(_) => self.hold(id, request, false, out),
            None => self.run(now, id, request, out),
        }
    }

    pub(super) fn handle_line(&mut self, now: Instant, id: ClientId, line: &str, out: &mut Outbox) {
        self.handle_request(now, id, Request::Line(line.into()), out);
    }

    /// Counts input of any kind, and says whether its client may stay.
    fn admit_input(&mut self, now: Instant, id: ClientId, out: &mut Outbox) -> bool {
        let Some(session) = find(&mut self.sessions, id) else { return false };
        session.last_input = now;
        // Nobody pastes a draft before logging in.
        let weight = if session.player.is_some() || session.wait.is_some() { 1 } else { 100 };
        session.flood_limiter.spend(now, weight);
        let may_stay = !self.config.rate_limits || session.flood_limiter.allows(now);
        if !may_stay {
            self.turn_away(id, "Far too much was sent, so the line is closed.", out);
        }
        may_stay
    }

    /// Answers Ctrl-C: any question is dropped, and the player gets a fresh prompt.
    pub(super) fn interrupt(&mut self, now: Instant, id: ClientId, out: &mut Outbox) {
        if self.admit_input(now, id, out) {
            self.respond(id, out, |monitor, out| monitor.cancel_question(id, out));
        }
    }

    /// Runs a request that has nothing to wait for.
    pub(super) fn run(&mut self, now: Instant, id: ClientId, request: Request, out: &mut Outbox) {
        self.respond(id, out, |monitor, out| match request {
            Request::Line(line) => monitor.run_line(now, id, &line, out),
            other => monitor.run_request(now, id, other, out),
        });
        self.charge(now, id);
    }

    fn run_request(&mut self, now: Instant, id: ClientId, request: Request, out: &mut Outbox) {
        if !self.allow_command(now, id, out) {
            return;
        }
        match (request, self.session(id).and_then(|session| session.player)) {
            (Request::Create { name, password }, None) => self.create(now, id, name.trim(), password.trim(), out),
            (Request::Connect { name, password }, None) => self.connect(now, id, name.trim(), password.trim(), out),
            (Request::Resume(token), None) => self.resume(id, token, out),
            (Request::Draft { step, source, edit }, Some(_)) => self.handle_draft(now, id, step, source, edit, out),
            (Request::OpenDraft, Some(who)) => self.send_draft(id, who, false, out),
            (Request::Source, Some(who)) => {
                if self.allow_costly_command(now, id, out) {
                    self.report(id, &Report::Source(self.world.latest_source_of(who)), out);
                }
            }
            (_, None) => self.say(id, Tone::Refusal, "Log in first.", out),
            (_, Some(_)) => self.say(id, Tone::Refusal, "You are logged in already.", out),
        }
    }

    fn run_line(&mut self, now: Instant, id: ClientId, line: &str, out: &mut Outbox) {
        if line.len() > MAX_LINE_BYTES {
            self.refuse_long_line(id, out);
            return;
        }
        let line = text::line(line);
        let Some(session) = self.session(id) else { return };
        if let Front::Text(telnet) = &mut session.front {
            telnet.show_typing(out.to(id));
        }
        let player = session.player;
        let is_first = std::mem::take(&mut session.is_fresh);
        let is_asked = session.asking.is_some();
        if matches!(session.asking, Some(Asking::Draft(_))) {
            self.append_to_draft(id, &line, out);
        } else if is_first && self.read_proxy_header(id, &line, out) || !self.allow_command(now, id, out) {
            // It is dealt with.
        } else if is_asked {
            self.answer(now, id, line.trim(), out);
        } else if let Some(who) = player {
            self.run_commands(now, id, who, line.trim(), out);
        } else if !line.trim().is_empty() {
            self.login_command(now, id, &line, out);
        }
    }

    pub(super) fn refuse_long_line(&mut self, id: ClientId, out: &mut Outbox) {
        self.say(id, Tone::Refusal, &format!("That line is longer than {MAX_LINE_BYTES} bytes, and was ignored."), out);
    }

    fn allow_command(&mut self, now: Instant, id: ClientId, out: &mut Outbox) -> bool {
        let pause = self.pause_reason().map(str::to_owned);
        let Some(session) = find(&mut self.sessions, id) else { return false };
        let refusal = match pause {
            Some(error) => error,
            None if !self.config.rate_limits || session.command_limiter.try_acquire(now) => return true,
            None => {
                session.flood_limiter.spend(now, 20);
                "Slow down: that command was ignored.".into()
            }
        };
        self.say(id, Tone::Refusal, &refusal, out);
        false
    }

    pub(super) fn allow_costly_command(&mut self, now: Instant, id: ClientId, out: &mut Outbox) -> bool {
        let allowed =
            !self.config.rate_limits || self.session(id).is_some_and(|session| session.costly_limiter.try_acquire(now));
        if !allowed {
            self.say(id, Tone::Refusal, "Wait a few seconds before you do that again.", out);
        }
        allowed
    }

    /// The world in which a session's player stands, real or on trial, and their number in it.
    pub(super) fn world_of(&mut self, id: ClientId, who: PlayerId) -> (&mut World, PlayerId) {
        match find(&mut self.sessions, id).and_then(|session| session.trial.as_deref_mut()) {
            Some(trial) => (&mut trial.world, trial.who),
            None => (&mut self.world, who),
        }
    }

    /// Runs the commands of a line in order, until one is refused or asks something.
    fn run_commands(&mut self, now: Instant, id: ClientId, who: PlayerId, mut line: &str, out: &mut Outbox) {
        for count in 0..=MAX_COMMANDS {
            if line.is_empty() || (count > 0 && !self.allow_command(now, id, out)) {
                return;
            }
            let (world, actor) = self.world_of(id, who);
            if count == MAX_COMMANDS || world.has_worked_hard() {
                world.tell(actor, Tone::Refusal, "That is enough for one line. The rest was not done.");
                return;
            }
            let (verb, rest) = world.parse_verb(actor, line);
            let (rest, later) = world.split_commands(actor, &verb, rest);
            let goes_on = self.run_command(now, id, who, &verb, rest, out);
            if !goes_on || later.is_empty() {
                return;
            }
            self.deliver_trial(id, out);
            self.write_world_messages(out);
            line = later;
        }
    }

    /// Says whether another command may follow in the same line.
    fn run_command(
        &mut self,
        now: Instant,
        id: ClientId,
        who: PlayerId,
        verb: &str,
        rest: &str,
        out: &mut Outbox,
    ) -> bool {
        let Some(session) = self.session(id) else { return false };
        let on_trial = session.trial.is_some();
        let uses_json = session.uses_json();
        if verb == "again" {
            let last = session.last_line.clone();
            let (verb, rest) = first_word(&last);
            return !verb.is_empty() && self.run_command(now, id, who, verb, rest, out);
        } else if verb != "password" {
            session.last_line.clear();
            session.last_line.extend([verb, " ", rest]);
        }
        let (world, actor) = self.world_of(id, who);
        match verb {
            "quit" if on_trial => self.end_trial(id, who, out),
            // In a page or a window, leaving is one slip of a finger away.
            "quit" => match world.carried_titles(actor).filter(|_| uses_json) {
                Some(carried) => {
                    self.ask(id, Asking::Quit, &format!("You would drop {carried} here. Quit anyway?"), out)
                }
                None => self.end_session(id, Ending::Quit, out),
            },
            "password" => self.change_password(now, id, rest, out),
            "write" | "check" | "try" | "submit" | "source" => self.author_command(now, id, who, verb, rest, out),
            "dig" | "describe" | "make" | "edit"
                if words::direction(&first_word(rest).0.to_lowercase()).is_some()
                    || !world.has_meaning(actor, verb, rest) =>
            {
                self.build_command(now, id, who, verb, rest, out);
            }
            "approve" | "unapprove" => return self.world.command(who, verb, rest),
            "areas" => return self.allow_costly_command(now, id, out) && self.world.command(who, verb, rest),
            "shout" | "scores" if !on_trial => {
                return self.allow_costly_command(now, id, out) && self.world.command(who, verb, rest);
            }
            _ => return world.command(actor, verb, rest),
        }
        false
    }
}
