//! Submitting and approving. A keeper approves only what they read, and it stays so while its next version waits.

use super::visibility::sentence;
use super::{MergePlan, PlayerId, World};
use crate::games::cave::lang::{DefKind, SourceFile};
use crate::games::cave::text::{count, short_list};
use crate::games::cave::wire::Tone;

const MAX_AREAS_LISTED: usize = 200;
const MAX_OPEN_ROOMS_LISTED: usize = 12;
const MAX_NAMES_IN_A_NOTICE: usize = 8;

impl World {
    /// Whether an approved area has a next version that no keeper has approved.
    pub(crate) fn has_waiting_version(&self, author: PlayerId) -> bool {
        !self.account(author).waiting.is_empty()
    }

    fn awaits_keeper(&self, author: PlayerId) -> bool {
        self.has_waiting_version(author) || (!self.player(author).approved && self.area(author).next().is_some())
    }

    /// Takes an author's own submission, and says what became of it.
    pub(crate) fn submit(&mut self, mut plan: MergePlan) -> String {
        let author = plan.author;
        let was_waiting = self.awaits_keeper(author);
        self.drop_unchanged(&mut plan);
        let keeps_code = self.keeps_code(&plan);
        let player = self.player(author);
        let outcome = if player.approved && !player.keeper && !keeps_code {
            self.hold(&plan)
        } else if self.has_waiting_version(author) {
            self.account_mut(author).waiting.clear();
            self.account_mut(author).revise();
            let merged = self.merge_and_report(plan);
            format!("No version waits for a keeper any more. {merged}")
        } else {
            self.merge_and_report(plan)
        };
        if !was_waiting && self.awaits_keeper(author) {
            let name = &self.player(author).name;
            let notice = format!("The area of {name} waits for a keeper. SOURCE {name} shows it.");
            for keeper in self.online().filter(|&who| self.player(who).keeper && who != author).collect::<Vec<_>>() {
                self.tell(keeper, Tone::Event, &notice);
            }
        }
        outcome
    }

    fn hold(&mut self, plan: &MergePlan) -> String {
        let waiting = plan.changes.iter().map(|(_, def)| match def.kind {
            DefKind::Removed => (def.name.clone(), format!("remove {}", def.name)),
            _ => (def.name.clone(), def.source.clone()),
        });
        let waiting: Vec<(String, String)> = waiting.collect();
        if waiting != self.account(plan.author).waiting {
            let account = self.account_mut(plan.author);
            account.waiting = waiting;
            account.revise();
        }
        format!("Submitted: {}. Your area stays as it was approved until a keeper approves this version.", plan.summary)
    }

    /// Merges at once, whether or not the area is approved, and says what that did.
    pub(crate) fn merge_and_report(&mut self, plan: MergePlan) -> String {
        let author = plan.author;
        let summary = plan.summary.clone();
        log::info!("merging {summary} by {}", self.player(author).name);
        if self.has_waiting_version(author) {
            let waiting = &mut self.account_mut(author).waiting;
            waiting.retain(|(name, _)| plan.changes.iter().all(|(_, def)| def.name != *name));
        }
        if !self.merge(plan) {
            "Nothing has changed.".into()
        } else if author.is_built_in() {
            format!("Merged: {summary}.")
        } else if self.player(author).approved {
            format!("Merged: {summary}. The area is still approved.")
        } else {
            format!("Merged: {summary}. Visits and treasures there will count once a keeper approves the area.")
        }
    }

    /// An author's area as source, with any waiting version in place of what it would replace.
    pub(crate) fn latest_source_of(&self, author: PlayerId) -> String {
        let waiting = &self.account(author).waiting;
        let mut newer: std::collections::HashMap<&str, &str> =
            waiting.iter().map(|(name, source)| (name.as_str(), source.as_str())).collect();
        let mut sources: Vec<&str> =
            self.area(author).map(|(_, def)| newer.remove(def.name.as_str()).unwrap_or(&def.source)).collect();
        sources.extend(waiting.iter().filter_map(|(name, _)| newer.get(name.as_str()).copied()));
        sources.into_iter().flat_map(|source| [source, "\n\n"]).collect()
    }

    /// Notes that a keeper has been shown an area's source, so that they cannot approve anything newer.
    pub(crate) fn note_read(&mut self, keeper: PlayerId, author: PlayerId) {
        let revision = self.account(author).revision;
        if !author.is_built_in() && self.account(author).readers.get(&keeper) != Some(&revision) {
            self.account_mut(author).readers.insert(keeper, revision);
        }
    }

    /// The source of an author's definition as they last submitted it.
    pub(crate) fn latest_definition(&self, author: PlayerId, name: &str) -> Option<&str> {
        let waiting = self.account(author).waiting.iter().find(|(other, _)| other == name);
        let live = || self.area(author).find(|(_, def)| def.name == name).map(|(_, def)| def.source.as_str());
        waiting.map(|(_, source)| source.as_str()).or_else(live)
    }

    /// The names of the definitions that an area's waiting version changes, in a sentence.
    pub(crate) fn waiting_changes(&self, author: PlayerId) -> Option<String> {
        let names = self.account(author).waiting.iter().map(|(name, _)| name.as_str());
        let names = short_list(names, MAX_NAMES_IN_A_NOTICE);
        (!names.is_empty()).then(|| format!("This version waits for a keeper. It changes {names}."))
    }

    /// Tells a keeper who has come in what is waiting.
    pub(super) fn brief_keeper(&mut self, keeper: PlayerId) {
        let waiting = self.players().filter(|&author| self.awaits_keeper(author));
        let names: Vec<&str> = waiting.map(|author| self.player(author).name.as_str()).collect();
        if !names.is_empty() {
            let names = short_list(names.into_iter(), MAX_NAMES_IN_A_NOTICE);
            self.tell(keeper, Tone::Event, &format!("Waiting for a keeper: {names}. HELP KEEPERS explains."));
        }
    }

    /// One line for each area.
    pub(crate) fn area_list(&mut self) -> Vec<String> {
        self.effort += self.merge_effort() / 4;
        let line = |author: PlayerId| {
            let rooms = self.area(author).filter(|(_, def)| def.kind == DefKind::Room).count();
            let standing = match (self.player(author).approved, self.has_waiting_version(author)) {
                (true, false) => "approved",
                (true, true) => "approved, and its next version is waiting for a keeper",
                (false, _) => "waiting for a keeper",
            };
            let open = self.area(author).filter(|(_, def)| def.open).take(MAX_OPEN_ROOMS_LISTED);
            let open: Vec<String> = open.map(|(id, _)| self.full_name(id)).collect();
            let mut line = format!("{}: {}, {standing}.", self.player(author).name, count(rooms, "room"));
            sentence(&mut line, " Open to links: ", open.iter().map(String::as_str));
            line
        };
        let authors = self.authors();
        let mut lines: Vec<String> = authors.iter().copied().take(MAX_AREAS_LISTED).map(line).collect();
        if authors.len() > MAX_AREAS_LISTED {
            lines.push(format!("There are {} more.", authors.len() - MAX_AREAS_LISTED));
        }
        lines
    }

    pub(super) fn approve_command(&mut self, who: PlayerId, name: &str, approved: bool) {
        let outcome = match self.player_named(name) {
            _ if !self.player(who).keeper => Err("Only keepers judge areas.".into()),
            Some(author) => self.approve(who, author, approved),
            None => Err("Name an author. AREAS lists them.".into()),
        };
        match outcome {
            Ok(done) => self.tell(who, Tone::Plain, &done),
            Err(refusal) => self.tell(who, Tone::Refusal, &refusal),
        }
    }

    /// Gives or takes away approval. Either way a waiting version comes into force.
    pub fn approve(&mut self, keeper: PlayerId, author: PlayerId, approved: bool) -> Result<String, String> {
        let name = self.player(author).name.clone();
        if author.is_built_in() {
            return Err(format!("The area of {name} is always approved."));
        } else if self.area(author).next().is_none() && !self.has_waiting_version(author) {
            return Err(format!("{name} has written nothing yet."));
        }
        // The same person may read in the cave and approve from the command line.
        let account = self.account(author);
        let read = account.readers.get(&keeper).or(account.readers.values().max());
        if approved && keeper != author && read.is_some_and(|&read| read != account.revision) {
            let how = if keeper.is_built_in() { "`coinbox cave source" } else { "`source" };
            return Err(format!("The area of {name} has changed since it was read. Read it again with {how} {name}`."));
        }
        if self.has_waiting_version(author) {
            match self.plan_own(author, &SourceFile::new("draft", "")) {
                Ok(plan) => {
                    let revision = self.account(author).revision;
                    self.merge(plan);
                    let account = self.account_mut(author);
                    account.waiting.clear();
                    account.revision = revision;
                }
                Err(findings) if approved => {
                    return Err(format!("The waiting version no longer fits the cave.\n{}", findings.text));
                }
                Err(_) => {}
            }
        }
        self.player_mut(author).approved = approved;
        self.find_hiding_places();
        let (tone, standing) = if approved { (Tone::Gain, "approved") } else { (Tone::Loss, "no longer approved") };
        self.send_mail(author, tone, format!("Your area is {standing}."));
        Ok(format!("The area of {name} is {standing}."))
    }
}
