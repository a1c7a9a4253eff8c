//! Writing replies to clients: as lines and a prompt, or as reports and a view.

use super::{Monitor, Session, find};
use crate::games::cave::wire::{Report, Tone};
use crate::serve::{ClientId, Outbox};

const PROMPT: &[u8] = b"> ";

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
        if session.uses_json {
            write_report(&Report::Text(tone, text.into()), buffer);
            return;
        }
        // The client's cursor stands after the last prompt.
        if interrupts {
            buffer.extend_from_slice(b"\r\n");
        }
        for line in text.split('\n') {
            buffer.extend_from_slice(line.as_bytes());
            buffer.extend_from_slice(b"\r\n");
        }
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
        match (self.session(id).map(|session| session.uses_json), report) {
            (Some(true), _) => write_report(report, out.to(id)),
            (_, Report::Verdict { text, .. } | Report::Source(text)) => self.say(id, Tone::Plain, text.trim_end(), out),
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
            // A reply that waits for a password's hash has its prompt then.
            session.needs_prompt = session.deferred.is_none();
            if session.needs_prompt && !session.uses_json && out.unsent_len(id) == before {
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
        for (_, tone, text) in trial.messages() {
            writer.say(session, tone, text);
        }
        trial.clear_messages();
        session.trial = Some(trial);
    }

    fn write_world_messages(&mut self, out: &mut Outbox) {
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
            if !session.uses_json {
                buffer.extend_from_slice(PROMPT);
            } else if let Some(who) = session.player {
                let mut view = session.trial.as_deref_mut().unwrap_or(&mut self.world).view(who);
                view.trial = session.trial.is_some();
                write_report(&Report::View(Box::new(view)), buffer);
            }
        }
    }
}
