//! Writing replies to clients: as lines and a prompt, or as reports and a view.

use super::Monitor;
use super::questions::Asking;
use super::sessions::{Front, Session, find};
use crate::games::cave::wire::{Report, Tone, View};
use crate::serve::{ClientId, Outbox};

pub(super) fn write_report(report: &Report, buffer: &mut Vec<u8>) {
    serde_json::to_writer(&mut *buffer, report).expect("a report can be written to memory");
    buffer.push(b'\n');
}

/// The parts of the monitor that writing replies needs, so that the world can be read meanwhile.
struct Writer<'a> {
    requester: Option<ClientId>,
    to_prompt: &'a mut Vec<ClientId>,
    out: &'a mut Outbox,
}

impl Writer<'_> {
    fn buffer(&mut self, id: ClientId) -> &mut Vec<u8> {
        if self.requester == Some(id) { self.out.to(id) } else { self.out.batched(id) }
    }

    fn say(&mut self, session: &mut Session, tone: Tone, text: &str) {
        let interrupts = !session.needs_prompt;
        if interrupts {
            session.needs_prompt = true;
            self.to_prompt.push(session.id);
        }
        let buffer = self.buffer(session.id);
        let Front::Text(telnet) = &session.front else {
            write_report(&Report::Text(tone, text.into()), buffer);
            return;
        };
        // The client's cursor stands after the last prompt.
        if interrupts {
            buffer.extend_from_slice(b"\r\n");
        }
        telnet.write(tone, text, buffer);
    }
}

impl Monitor {
    pub(super) fn say(&mut self, id: ClientId, tone: Tone, text: &str, out: &mut Outbox) {
        if let Some(session) = find(&mut self.sessions, id) {
            Writer { requester: self.requester, to_prompt: &mut self.to_prompt, out }.say(session, tone, text);
        }
    }

    /// A client of bare lines gets only the words, if there are any.
    pub(super) fn report(&mut self, id: ClientId, report: &Report, out: &mut Outbox) {
        match (self.session(id).map(|session| session.uses_json()), report) {
            (Some(true), _) => write_report(report, out.to(id)),
            (_, Report::Verdict { text, .. } | Report::Source(text)) => {
                self.say(id, if text.contains('\n') { Tone::Table } else { Tone::Plain }, text.trim_end(), out);
            }
            _ => {}
        }
    }

    /// Does `work` for a client, and ends the reply.
    pub(super) fn respond(&mut self, id: ClientId, out: &mut Outbox, work: impl FnOnce(&mut Self, &mut Outbox)) {
        let Some(session) = self.session(id) else { return };
        session.needs_prompt = true;
        self.to_prompt.push(id);
        self.requester = Some(id);
        let before = out.unsent_len(id);
        work(self, out);
        self.deliver_trial(id, out);
        self.write_world_messages(out);
        if let Some(session) = self.session(id) {
            // A reply that waits for a password's hash, or for its turn, has its prompt then.
            session.needs_prompt = session.wait.is_none();
            if session.needs_prompt && !session.uses_json() && out.unsent_len(id) == before {
                out.send(id, b"\r\n");
            }
        }
        self.deliver(out);
        self.requester = None;
    }

    pub(super) fn deliver_trial(&mut self, id: ClientId, out: &mut Outbox) {
        let Some(session) = find(&mut self.sessions, id) else { return };
        let Some(mut trial) = session.trial.take() else { return };
        let mut writer = Writer { requester: self.requester, to_prompt: &mut self.to_prompt, out };
        for (_, tone, text) in trial.world.messages() {
            writer.say(session, tone, text);
        }
        trial.world.clear_messages();
        session.trial = Some(trial);
    }

    pub(super) fn write_world_messages(&mut self, out: &mut Outbox) {
        let mut writer = Writer { requester: self.requester, to_prompt: &mut self.to_prompt, out };
        for (who, tone, text) in self.world.messages() {
            if let Some(session) = self.clients.get(who.index()).and_then(|&id| find(&mut self.sessions, id?)) {
                writer.say(session, tone, text);
            }
        }
        self.world.clear_messages();
    }

    /// Writes the world's messages to their clients, and gives each of those a prompt or a fresh view.
    pub(super) fn deliver(&mut self, out: &mut Outbox) {
        self.write_world_messages(out);
        while let Some(id) = self.to_prompt.pop() {
            let Some(session) = find(&mut self.sessions, id) else { continue };
            if !std::mem::take(&mut session.needs_prompt) {
                continue;
            }
            let buffer = if self.requester == Some(id) { out.to(id) } else { out.batched(id) };
            let question = session.asking.as_ref().map(Asking::question);
            if let Front::Text(telnet) = &mut session.front {
                telnet.write_prompt(question.is_some_and(|question| question.secret), buffer);
                continue;
            }
            if question != session.shown_question {
                session.shown_question = question.clone();
                write_report(&Report::Question(question), buffer);
            }
            let view = match (&mut session.trial, session.player) {
                (Some(trial), _) => View { trial: true, is_new: false, ..trial.world.view(trial.who) },
                (None, Some(who)) => self.world.view(who),
                (None, None) => continue,
            };
            self.views_written += 1;
            write_report(&Report::View(Box::new(view)), buffer);
        }
    }
}
