//! Authors at work: writing a draft, checking it, trying it in private and submitting it.

use std::time::Instant;

use super::Monitor;
use crate::games::cave::lang::SourceFile;
use crate::games::cave::wire::{DraftAction, MAX_DRAFT_BYTES, Report, Tone};
use crate::games::cave::world::{MergePlan, PlayerId};
use crate::serve::{ClientId, Outbox};

const MAX_TRIALS: usize = 32;

impl Monitor {
    pub(super) fn author_command(
        &mut self,
        now: Instant,
        id: ClientId,
        who: PlayerId,
        verb: &str,
        rest: &str,
        out: &mut Outbox,
    ) {
        let Some(session) = self.session(id) else { return };
        let step = match verb {
            "write" => {
                session.writing = true;
                session.draft = String::new();
                self.say(
                    id,
                    Tone::Plain,
                    "Type or paste your definitions. End with a line that is only a full stop.",
                    out,
                );
                return;
            }
            "source" => {
                self.show_source(now, id, who, rest, out);
                return;
            }
            "check" => DraftAction::Check,
            "try" => DraftAction::Try,
            _ => DraftAction::Submit,
        };
        match session.draft.clone() {
            draft if draft.is_empty() => {
                self.say(id, Tone::Refusal, "You have no draft. WRITE one; HELP WRITING explains.", out)
            }
            draft => self.handle_draft(now, id, who, step, &draft, out),
        }
    }

    fn show_source(&mut self, now: Instant, id: ClientId, who: PlayerId, name: &str, out: &mut Outbox) {
        if !self.allow_costly_command(now, id, out) {
            return;
        }
        let author = if name.is_empty() { Some(who) } else { self.world.player_named(name) };
        let readable = author.filter(|&author| author == who || self.world.player(who).keeper);
        match readable.map(|author| self.world.source_of(author)) {
            None => self.say(
                id,
                Tone::Refusal,
                "SOURCE shows what you wrote. Only keepers can read others', with SOURCE NAME.",
                out,
            ),
            Some(source) if source.is_empty() => {
                self.say(id, Tone::Refusal, "Nothing has been submitted under that name.", out)
            }
            Some(source) if source.len() > 2 * MAX_DRAFT_BYTES => {
                self.say(id, Tone::Refusal, "That is too long to show. Use `coinbox cave export`.", out);
            }
            Some(source) => self.say(id, Tone::Table, source.trim_end(), out),
        }
    }

    /// Says whether the line belonged to a draft that is being written.
    pub(super) fn append_to_draft(&mut self, now: Instant, id: ClientId, line: &str, out: &mut Outbox) -> bool {
        let Some(session) = self.session(id).filter(|session| session.writing) else { return false };
        session.last_input = now;
        if line.trim() == "." {
            session.writing = false;
            self.say(id, Tone::Plain, "Your draft is ready. CHECK it, TRY it in private, or SUBMIT it.", out);
        } else if session.draft.len() <= MAX_DRAFT_BYTES {
            session.draft.extend([line, "\n"]);
        }
        true
    }

    pub(super) fn handle_draft(
        &mut self,
        now: Instant,
        id: ClientId,
        who: PlayerId,
        step: DraftAction,
        source: &str,
        out: &mut Outbox,
    ) {
        if !self.allow_costly_command(now, id, out) {
            return;
        }
        let plan = match source.len() {
            ..=MAX_DRAFT_BYTES => self.world.plan(who, &[SourceFile::new("draft", source)]),
            _ => Err(format!("A draft can have at most {} KiB. Submit it in parts.", MAX_DRAFT_BYTES >> 10)),
        };
        let verdict = plan.and_then(|plan| match step {
            DraftAction::Check => Ok(format!("No mistakes: {}.", plan.summary)),
            DraftAction::Try => self.begin_trial(id, who, plan),
            DraftAction::Submit => {
                self.end_trial(id, who, out);
                Ok(self.merge(who, plan))
            }
        });
        let good = verdict.is_ok();
        self.report(id, &Report::Verdict { good, text: verdict.unwrap_or_else(|diagnostics| diagnostics) }, out);
    }

    pub(super) fn merge(&mut self, author: PlayerId, plan: MergePlan) -> String {
        let summary = plan.summary.clone();
        log::info!("merging {summary} by {}", self.world.player(author).name);
        match self.world.merge(plan) {
            false => "Nothing has changed.".into(),
            true if self.world.player(author).approved => format!("Merged: {summary}."),
            true => {
                format!("Merged: {summary}. Visits and treasures there will count once a keeper approves the area.")
            }
        }
    }

    fn begin_trial(&mut self, id: ClientId, who: PlayerId, plan: MergePlan) -> Result<String, String> {
        let others = self.sessions.iter().flatten().filter(|session| session.id != id && session.trial.is_some());
        if others.count() >= MAX_TRIALS {
            return Err("Too many authors are trying their areas. Try again soon.".into());
        }
        self.world.leave(who, None);
        let trial = Box::new(self.world.trial(plan));
        self.session(id).expect("the session asked for this").trial = Some(trial);
        Ok("You step into a private copy of the cave, where nothing counts. QUIT brings you back.".into())
    }

    pub(super) fn end_trial(&mut self, id: ClientId, who: PlayerId, out: &mut Outbox) {
        if self.session(id).and_then(|session| session.trial.take()).is_some() {
            self.say(id, Tone::Event, "You are back in the real cave.", out);
            self.world.enter(who);
        }
    }
}
