//! Carrying what is said to each client: as lines and a prompt, or as reports and a view.

use super::{Monitor, Session, find};
use crate::games::cave::wire::{Report, Tone};
use crate::serve::{ClientId, Outbox};

const PROMPT: &[u8] = b"> ";

pub(super) fn write_report(report: &Report, buffer: &mut Vec<u8>) {
    serde_json::to_writer(&mut *buffer, report).expect("a report can be written to memory");
    buffer.push(b'\n');
}

/// All of the monitor that speaking needs, so that the world can be read meanwhile.
struct Voice<'a> {
    asker: Option<ClientId>,
    addressed: &'a mut Vec<ClientId>,
    out: &'a mut Outbox,
}

impl Voice<'_> {
    fn buffer(&mut self, id: ClientId) -> &mut Vec<u8> {
        if self.asker == Some(id) { self.out.to(id) } else { self.out.batched(id) }
    }

    fn say(&mut self, session: &mut Session, tone: Tone, text: &str) {
        let interrupts = !std::mem::replace(&mut session.addressed, true);
        if interrupts {
            self.addressed.push(session.id);
        }
        let buffer = self.buffer(session.id);
        if session.rich {
            return write_report(&Report::Text(tone, text.into()), buffer);
        }
        // The client's cursor stands after the last prompt.
        for line in interrupts.then_some("").into_iter().chain(text.split('\n')) {
            buffer.extend_from_slice(line.as_bytes());
            buffer.extend_from_slice(b"\r\n");
        }
    }
}

impl Monitor {
    pub(super) fn say(&mut self, id: ClientId, tone: Tone, text: &str, out: &mut Outbox) {
        if let Some(session) = find(&mut self.sessions, id) {
            Voice { asker: self.asker, addressed: &mut self.addressed, out }.say(session, tone, text);
        }
    }

    /// A client of bare lines gets only the words, if there are any.
    pub(super) fn report(&mut self, id: ClientId, report: &Report, out: &mut Outbox) {
        match (self.session(id).map(|session| session.rich), report) {
            (Some(true), _) => write_report(report, out.to(id)),
            (_, Report::Verdict { text, .. } | Report::Source(text)) => self.say(id, Tone::Plain, text.trim_end(), out),
            _ => {}
        }
    }

    /// Does `work` for a client, and ends the reply.
    pub(super) fn answer(&mut self, id: ClientId, out: &mut Outbox, work: impl FnOnce(&mut Self, &mut Outbox)) {
        let Some(session) = self.session(id) else { return };
        session.addressed = true;
        self.addressed.push(id);
        self.asker = Some(id);
        let before = out.unsent_len(id);
        work(self, out);
        self.deliver_trial(id, out);
        self.spread(out);
        if let Some(session) = self.session(id) {
            // A reply that waits for a password's hash has its prompt then.
            session.addressed = session.held.is_none();
            if session.addressed && !session.rich && out.unsent_len(id) == before {
                out.send(id, b"\r\n");
            }
        }
        self.deliver(out);
        self.asker = None;
    }

    pub(super) fn deliver_trial(&mut self, id: ClientId, out: &mut Outbox) {
        let Some(session) = find(&mut self.sessions, id) else { return };
        let Some(mut trial) = session.trial.take() else { return };
        let mut voice = Voice { asker: self.asker, addressed: &mut self.addressed, out };
        trial.said().for_each(|(_, tone, text)| voice.say(session, tone, text));
        trial.forget_said();
        session.trial = Some(trial);
    }

    fn spread(&mut self, out: &mut Outbox) {
        let mut voice = Voice { asker: self.asker, addressed: &mut self.addressed, out };
        for (who, tone, text) in self.world.said() {
            if let Some(session) = self.clients.get(who.index()).and_then(|&id| find(&mut self.sessions, id?)) {
                voice.say(session, tone, text);
            }
        }
        self.world.forget_said();
    }

    /// Passes on all that the world has said, and gives each hearer a prompt or a fresh view.
    pub(super) fn deliver(&mut self, out: &mut Outbox) {
        self.spread(out);
        while let Some(id) = self.addressed.pop() {
            let Some(session) = find(&mut self.sessions, id) else { continue };
            let buffer = if self.asker == Some(id) { out.to(id) } else { out.batched(id) };
            match session.player {
                _ if !std::mem::take(&mut session.addressed) => {}
                _ if !session.rich => buffer.extend_from_slice(PROMPT),
                Some(who) => {
                    let mut view = session.trial.as_deref_mut().unwrap_or(&mut self.world).view(who);
                    view.trial = session.trial.is_some();
                    write_report(&Report::View(Box::new(view)), buffer);
                }
                None => {}
            }
        }
    }
}
