//! Authors at work: keeping a draft, checking it, trying it in private and submitting it.

use std::time::{Duration, Instant};

use super::Monitor;
use super::questions::Asking;
use super::sessions::find;
use crate::games::cave::lang::{Findings, SourceFile};
use crate::games::cave::text;
use crate::games::cave::wire::{DraftAction, Edit, MAX_DRAFT_BYTES, Report, Request, Tone};
use crate::games::cave::world::{MergePlan, PlayerId};
use crate::serve::{ClientId, Outbox};

/// What an author who has written nothing begins with.
const STARTER: &str = "room attic \"The Attic\"\n  \"Dust lies thick on the rafters.\"\n  \
    entrance up from cave.scaffold\n  exit down to cave.scaffold\nend\n";
/// The memory of all trials together.
const MAX_TRIAL_BYTES: usize = 16 << 20;
/// The effort that all trials' timers and daemons may take in one tick.
const TRIAL_EFFORT: usize = 60_000;
/// Of compiling a byte, and of waiting for the disk.
const COMPILING_EFFORT: usize = 4;
const STORING_EFFORT: usize = 50_000;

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
        let step = match verb {
            "write" => {
                let advice = "Type or paste your definitions. End with a line that is only a full stop.";
                self.ask(id, Asking::Draft(Some(String::new())), advice, out);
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
        match self.world.draft(who).source.clone() {
            draft if draft.is_empty() && !self.world.has_waiting_version(who) => {
                self.say(id, Tone::Refusal, "You have no draft. WRITE one; HELP WRITING explains.", out)
            }
            draft => self.handle_draft(now, id, step, draft, None, out),
        }
    }

    fn show_source(&mut self, now: Instant, id: ClientId, who: PlayerId, name: &str, out: &mut Outbox) {
        if !self.allow_costly_command(now, id, out) {
            return;
        }
        let author = if name.is_empty() { Some(who) } else { self.world.player_named(name) };
        let Some(author) = author.filter(|&author| author == who || self.world.player(who).keeper) else {
            let refusal = "SOURCE shows what you wrote. Only keepers can read others', with SOURCE NAME.";
            self.say(id, Tone::Refusal, refusal, out);
            return;
        };
        let source = self.world.latest_source_of(author);
        self.world.add_effort(source.len());
        if source.is_empty() {
            self.say(id, Tone::Refusal, "Nothing has been submitted under that name.", out);
        } else if source.len() > 2 * MAX_DRAFT_BYTES {
            self.say(id, Tone::Refusal, "That is too long to show. Use `coinbox cave source NAME`.", out);
        } else {
            if author != who {
                self.world.note_read(who, author);
            }
            self.say(id, Tone::Table, source.trim_end(), out);
            if let Some(changes) = self.world.waiting_changes(author) {
                self.say(id, Tone::Event, &changes, out);
            }
        }
    }

    /// Gives an editor the account's draft or, if there is none, the area as it stands or a first room.
    pub(super) fn send_draft(&mut self, id: ClientId, who: PlayerId, show: bool, out: &mut Outbox) {
        let draft = self.world.draft(who);
        let version = draft.version;
        let mut source = draft.source.clone();
        if source.is_empty() {
            source = self.world.latest_source_of(who);
        }
        if source.is_empty() || source.len() > MAX_DRAFT_BYTES {
            source = STARTER.into();
        }
        self.world.add_effort(source.len());
        if self.session(id).is_some_and(|session| session.uses_json()) {
            self.report(id, &Report::Draft { source, version, show }, out);
        } else {
            let numbered: Vec<String> =
                (1..).zip(source.lines()).map(|(number, line)| format!("{number:3} {line}")).collect();
            self.say(id, Tone::Table, &numbered.join("\n"), out);
            self.say(
                id,
                Tone::Plain,
                "To replace your draft, WRITE it again. The page and the window have editors.",
                out,
            );
        }
    }

    pub(super) fn append_to_draft(&mut self, id: ClientId, line: &str, out: &mut Outbox) {
        let fits = self.may_hold(id, line.len() + 1);
        let Some(session) = self.session(id) else { return };
        let (Some(Asking::Draft(text)), Some(who)) = (&mut session.asking, session.player) else { return };
        if line.trim() != "." {
            text.take_if(|text| !fits || text.len() + line.len() >= MAX_DRAFT_BYTES);
            if let Some(text) = text {
                text.extend([line, "\n"]);
            }
            return;
        }
        let text = text.take();
        session.asking = None;
        let outcome = match text {
            Some(text) if text.trim().is_empty() => Err("You wrote nothing, so your draft is as it was.".into()),
            Some(text) => self.save_draft(id, who, 0, &text, out),
            None => Err(format!(
                "That is too long to keep. A draft has at most {} KiB, and less in a busy cave.",
                MAX_DRAFT_BYTES >> 10
            )),
        };
        match outcome {
            Ok(()) => self.say(id, Tone::Plain, "Your draft is ready. CHECK it, TRY it in private, or SUBMIT it.", out),
            Err(refusal) => self.say(id, Tone::Refusal, &refusal, out),
        }
    }

    /// Stores the draft if it differs, and tells the client's editors which version it has.
    pub(super) fn save_draft(
        &mut self,
        id: ClientId,
        who: PlayerId,
        editor: u32,
        source: &str,
        out: &mut Outbox,
    ) -> Result<(), String> {
        if self.world.draft(who).source != source {
            self.world.save_draft(who, editor, source)?;
            self.world.add_effort(source.len());
        }
        self.report(id, &Report::Saved(Edit { editor, version: self.world.draft(who).version }), out);
        Ok(())
    }

    pub(super) fn refuse_draft(&mut self, id: ClientId, Findings { text, marks }: Findings, out: &mut Outbox) {
        self.report(id, &Report::Verdict { good: false, text, marks }, out);
    }

    /// The effort of compiling so many bytes of an author's, and of doing `step` with them.
    pub(super) fn draft_effort(&self, who: PlayerId, step: DraftAction, bytes: usize) -> usize {
        let compiling = COMPILING_EFFORT * bytes + self.world.area_effort(who);
        match step {
            DraftAction::Save => STORING_EFFORT,
            DraftAction::Check | DraftAction::Try => compiling,
            DraftAction::Submit => compiling + STORING_EFFORT + self.world.merge_effort(),
        }
    }

    pub(super) fn handle_draft(
        &mut self,
        now: Instant,
        id: ClientId,
        step: DraftAction,
        source: String,
        edit: Option<Edit>,
        out: &mut Outbox,
    ) {
        let Some(who) = self.session(id).and_then(|session| session.player) else { return };
        if source.len() > MAX_DRAFT_BYTES {
            let refusal = format!("A draft can have at most {} KiB. Submit it in parts.", MAX_DRAFT_BYTES >> 10);
            self.refuse_draft(id, refusal.into(), out);
            return;
        }
        let effort = self.draft_effort(who, step, source.len());
        if !self.take_turn(now, id, effort, || Request::Draft { step, source: source.clone(), edit }, out) {
            return;
        }
        if let Some(Edit { editor, version }) = edit {
            let draft = self.world.draft(who);
            if version != draft.version && (editor != draft.editor || editor == 0) && draft.source != source {
                self.report(id, &Report::Conflict(Edit { editor, version: draft.version }), out);
                return;
            }
            if let Err(refusal) = self.save_draft(id, who, editor, &text::lines(&source), out) {
                self.say(id, Tone::Refusal, &refusal, out);
            }
        }
        if step == DraftAction::Save || !self.allow_costly_command(now, id, out) {
            return;
        }
        let mut plan = match self.world.plan_own(who, &SourceFile::new("draft", &source)) {
            Ok(plan) => plan,
            Err(findings) => return self.refuse_draft(id, findings, out),
        };
        let Findings { text: warnings, marks } = std::mem::take(&mut plan.warnings);
        let outcome = match step {
            DraftAction::Try => self.begin_trial(id, who, plan, None, out),
            DraftAction::Submit => {
                self.end_trial(id, who, out);
                Ok(self.world.submit(plan))
            }
            DraftAction::Check | DraftAction::Save => Ok(format!("No mistakes: {}.", plan.summary)),
        };
        match outcome {
            Ok(done) => {
                let text = format!("{done}\n{warnings}").trim_end().to_owned();
                self.report(id, &Report::Verdict { good: true, text, marks }, out);
            }
            Err(refusal) => self.refuse_draft(id, refusal.into(), out),
        }
    }

    /// When trials take too much memory the largest ends, so that a small one can always begin.
    pub(super) fn begin_trial(
        &mut self,
        id: ClientId,
        who: PlayerId,
        plan: MergePlan,
        room: Option<&str>,
        out: &mut Outbox,
    ) -> Result<String, String> {
        let trial = Box::new(self.world.trial(plan, room));
        loop {
            let others = self.sessions.iter().flatten().filter(|session| session.id != id);
            let others: Vec<_> = others.filter_map(|it| Some((it.trial.as_ref()?.bytes, it.id, it.player?))).collect();
            let in_all: usize = others.iter().map(|&(bytes, ..)| bytes).sum();
            let Some(&(bytes, other, author)) = others.iter().max().filter(|_| in_all + trial.bytes > MAX_TRIAL_BYTES)
            else {
                break;
            };
            if bytes < trial.bytes {
                return Err("Too many authors are trying their areas. Try again soon, or try a part.".into());
            }
            self.say(other, Tone::Refusal, "Your trial ends, to make room for a smaller one.", out);
            self.end_trial(other, author, out);
        }
        self.world.step_away(who);
        if let Some(session) = self.session(id) {
            session.trial = Some(trial);
        }
        Ok("You step into a private copy of the cave, where nothing counts. QUIT brings you back.".into())
    }

    pub(super) fn end_trial(&mut self, id: ClientId, who: PlayerId, out: &mut Outbox) {
        if self.session(id).and_then(|session| session.trial.take()).is_some() {
            self.say(id, Tone::Event, "You are back in the real cave.", out);
            self.world.enter(who);
        }
    }

    /// Moves every trial's clock on. Those whose timers have asked for least have the budget first.
    pub(super) fn advance_trials(&mut self, passed: Duration, out: &mut Outbox) {
        let trials =
            self.sessions.iter().flatten().filter_map(|it| Some((it.trial.as_ref()?.world.load_of_timers(), it.id)));
        let mut trials: Vec<(u64, ClientId)> = trials.collect();
        trials.sort_unstable();
        let mut budget = TRIAL_EFFORT;
        for (_, id) in trials {
            if let Some(trial) = find(&mut self.sessions, id).and_then(|session| session.trial.as_mut()) {
                budget = budget.saturating_sub(trial.world.advance_within(passed, budget));
                self.deliver_trial(id, out);
            }
        }
    }
}
