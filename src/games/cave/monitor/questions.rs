//! Questions to a player, whose next line is the answer.

use std::time::Instant;

use super::Monitor;
use super::building::Build;
use super::sessions::Ending;
use crate::games::cave::wire::{Question, Tone};
use crate::games::cave::words;
use crate::serve::{ClientId, Outbox};

/// What a session's next line is taken for.
pub(super) enum Asking {
    /// A name to log in with or, if true, to register.
    Name(bool),
    /// The password of this name.
    Password(String),
    /// A new password, to register this name with or else for the player who is in.
    NewPassword(Option<String>),
    /// The same again.
    RepeatedPassword(Option<String>, String),
    /// The present password, before this new one is set.
    OldPassword(String),
    Quit,
    Build(Build),
    /// More of a draft. `None` once it is too long to keep.
    Draft(Option<String>),
}

impl Asking {
    pub fn question(&self) -> Question {
        let choices = match self {
            Self::Quit => vec!["yes".into(), "no".into()],
            Self::Build(build) => build.choices().into_iter().chain(["cancel".into()]).collect(),
            Self::Draft(_) => vec![".".into()],
            _ => Vec::new(),
        };
        let secret = matches!(
            self,
            Self::Password(_) | Self::NewPassword(_) | Self::RepeatedPassword(..) | Self::OldPassword(_)
        );
        Question { secret, choices }
    }
}

impl Monitor {
    pub(super) fn ask(&mut self, id: ClientId, asking: Asking, question: &str, out: &mut Outbox) {
        if let Some(session) = self.session(id) {
            session.asking = Some(asking);
        }
        self.say(id, Tone::Speech, question, out);
    }

    pub(super) fn cancel_question(&mut self, id: ClientId, out: &mut Outbox) {
        if self.session(id).and_then(|session| session.asking.take()).is_some() {
            self.say(id, Tone::Plain, "Never mind. Nothing is changed.", out);
        }
    }

    pub(super) fn answer(&mut self, now: Instant, id: ClientId, line: &str, out: &mut Outbox) {
        let Some(session) = self.session(id) else { return };
        let is_building = matches!(session.asking, Some(Asking::Build(_)));
        if line.is_empty() || (is_building && line.eq_ignore_ascii_case("cancel")) {
            self.cancel_question(id, out);
            return;
        }
        let Some(asking) = session.asking.take() else { return };
        match asking {
            Asking::Name(creates) => self.ask_password(id, line, creates, out),
            Asking::Password(name) => self.connect(now, id, &name, line, out),
            Asking::NewPassword(name) => {
                self.ask(id, Asking::RepeatedPassword(name, line.into()), "Type it once more.", out);
            }
            Asking::RepeatedPassword(name, first) if first != line => {
                self.ask(id, Asking::NewPassword(name), "Those two differ. Choose a password again.", out);
            }
            Asking::RepeatedPassword(Some(name), _) => self.create(now, id, &name, line, out),
            Asking::RepeatedPassword(None, _) => self.change_password(now, id, line, out),
            Asking::OldPassword(new) => self.check_old_password(now, id, line, new, out),
            Asking::Quit if matches!(words::known(&line.to_lowercase()), Some("quit")) || is_yes(line) => {
                self.end_session(id, Ending::Quit, out);
            }
            Asking::Quit => self.say(id, Tone::Plain, "You stay.", out),
            Asking::Build(build) => self.answer_builder(now, id, build, line, out),
            Asking::Draft(_) => {}
        }
    }
}

fn is_yes(line: &str) -> bool {
    matches!(line.to_lowercase().trim_end_matches(['.', '!']), "y" | "yes")
}
