//! Checking a submission against the running world: its names, entrances, rights and quotas.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::exits::captures_verb;
use super::{DefId, LinkedDef, PlayerId, START, World};
use crate::games::cave::lang::{self, Def, DefKind, Diagnostic, Expected, Findings, NameUse, ParsedDef, SourceFile};
use crate::games::cave::text::{self, count};

/// For an author, and for a keeper. Names count for ever, since a removed one keeps its number.
const QUOTAS: [(&str, [usize; 2]); 5] = [
    ("names", [2000, 100_000]),
    ("rooms", [200, 50_000]),
    ("objects", [100, 10_000]),
    ("daemons", [10, 500]),
    ("bytes of source", [512 << 10, 32 << 20]),
];
/// From one author in one room of another's.
const MAX_ENTRANCES: usize = 2;
/// The names among which a misspelt one is looked for.
const MAX_SUGGESTED: usize = 300;

/// A submission that has passed every check. It holds only until the world's definitions next change.
pub struct MergePlan {
    pub(super) author: PlayerId,
    /// In order, so that new names come in the order of their numbers.
    pub(super) changes: Vec<(DefId, Rc<LinkedDef>)>,
    pub(super) first_room: Option<DefId>,
    pub summary: String,
    pub warnings: Findings,
}

/// A submission laid over the world.
pub(super) struct Validator<'a> {
    pub world: &'a World,
    pub author: PlayerId,
    /// The author's name and a dot.
    prefix: String,
    pub items: BTreeMap<DefId, ParsedDef>,
    new_names: HashMap<String, DefId>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Validator<'_> {
    pub fn id(&self, name: &str) -> Option<DefId> {
        let full = if name.contains('.') { name.to_owned() } else { [&self.prefix, name].concat() };
        self.world.names.get(&full).or_else(|| self.new_names.get(&full)).copied()
    }

    pub fn def(&self, id: DefId) -> &Def {
        self.items.get(&id).map_or_else(|| &*self.world.def(id).def, |item| &item.def)
    }

    pub fn is_own(&self, id: DefId) -> bool {
        self.items.contains_key(&id) || self.world.def(id).author == self.author
    }

    /// Whether the author owns the cave, and so may build anywhere.
    fn is_owner(&self) -> bool {
        self.world.player(self.author).local
    }

    /// The author's area as it would be.
    pub fn area(&self) -> impl Iterator<Item = (DefId, &Def)> {
        let first_new = self.world.entities.len();
        let new = (first_new..first_new + self.new_names.len()).map(|id| DefId(id as u32));
        self.world.player_state(self.author).defs.iter().copied().chain(new).map(|id| (id, self.def(id)))
    }

    fn add(&mut self, item: ParsedDef) {
        let known = self.id(&item.def.name);
        if item.def.kind == DefKind::Removed && known.is_none() {
            let help = self.suggestion(&item.def.name, None).unwrap_or("`source` lists what you have".into());
            self.diagnostics.push(at_name(&item, format!("you have no `{}` to remove", item.def.name), help));
            return;
        }
        if known.is_some_and(|id| self.items.contains_key(&id)) {
            let message = format!("`{}` is defined twice in this text", item.def.name);
            self.diagnostics.push(at_name(&item, message, "give one of them another name, or delete one"));
            return;
        }
        let id = known.unwrap_or_else(|| {
            let id = DefId((self.world.entities.len() + self.new_names.len()) as u32);
            self.new_names.insert([self.prefix.as_str(), &item.def.name].concat(), id);
            id
        });
        self.items.insert(id, item);
    }

    fn suggestion(&self, name: &str, expected: Option<Expected>) -> Option<String> {
        let own = self.area().filter(|(_, def)| expected.is_none_or(|expected| expected.accepts(def)));
        let open = self.world.open_rooms.iter().take(if expected == Some(Expected::Room) { MAX_SUGGESTED } else { 0 });
        let open: Vec<String> = open.map(|&id| self.world.full_name(id)).collect();
        let unqualified = open.iter().map(String::as_str).find(|full| full.rsplit('.').next() == Some(name));
        let choices = own.take(MAX_SUGGESTED).map(|(_, def)| def.name.as_str()).chain(open.iter().map(String::as_str));
        unqualified.or_else(|| text::nearest(name, choices)).map(|choice| format!("did you mean `{choice}`?"))
    }

    /// What is wrong with a use of a name, and the fix.
    fn name_use_error(&self, name_use: &NameUse) -> Option<(String, String)> {
        let name = &name_use.name;
        let noun = name_use.expected.noun();
        let Some(id) = self.id(name).filter(|&id| self.def(id).kind != DefKind::Removed) else {
            let help = self.suggestion(name, Some(name_use.expected)).unwrap_or_else(|| match name_use.expected {
                Expected::Variable => format!("define it with `var {name}`, or put text in \"quotes\""),
                _ if name.contains('.') => "`areas` lists the rooms that are open to links".into(),
                _ => format!("define the {noun} `{name}`"),
            });
            return Some((format!("there is no {noun} `{name}`"), help));
        };
        let def = self.def(id);
        if !name_use.expected.accepts(def) {
            let help = match name_use.expected {
                Expected::Variable if def.kind.is_thing() => {
                    format!("did you mean `carrying {name}` or `near {name}`?")
                }
                _ => self.suggestion(name, Some(name_use.expected)).unwrap_or(format!("name one of your {noun}s")),
            };
            Some((format!("`{name}` is no {noun}: it is defined with `{}`", def.kind.keyword()), help))
        } else if self.is_own(id) || (self.is_owner() && def.kind == DefKind::Room) {
            None
        } else if name_use.expected != Expected::Room {
            Some((format!("`{name}` belongs to another author"), format!("use your own {noun} here")))
        } else {
            let help = "ask its author to add `open`; `areas` lists the rooms that are open";
            (!def.open).then(|| (format!("`{name}` is not open to links"), help.into()))
        }
    }

    fn check_names(&mut self) {
        let mut diagnostics = Vec::new();
        for (id, def) in self.area() {
            for name_use in &def.name_uses {
                if Diagnostic::limit_reached(&diagnostics) {
                    break;
                }
                if let Some(item) = self.items.get(&id) {
                    let error = self.name_use_error(name_use);
                    diagnostics.extend(error.map(|(message, help)| within(item, &name_use.span, message, help)));
                } else if let Some(changed) = self.id(&name_use.name).and_then(|id| self.items.get(&id))
                    && !name_use.expected.accepts(&changed.def)
                {
                    let message = format!("`{}` still uses this {}", def.name, name_use.expected.noun());
                    diagnostics.push(at_name(changed, message, format!("change or remove `{}` too", def.name)));
                }
            }
        }
        self.diagnostics.append(&mut diagnostics);
    }

    fn check_entrances(&mut self) {
        let mut claimed: HashMap<DefId, HashSet<&str>> = HashMap::new();
        let mut diagnostics = Vec::new();
        // Those that are kept come first, so that a clash is reported at a new one.
        let mut area: Vec<(DefId, &Def)> = self.area().filter(|(_, def)| !def.entrances.is_empty()).collect();
        area.sort_by_key(|(id, _)| self.items.contains_key(id));
        for (id, def) in area {
            for (word, from) in &def.entrances {
                let name_use = &def.name_uses[usize::from(*from)];
                let Some(from) = self.id(&name_use.name) else { continue };
                let problem = self.claim_entrance(id, word, from, claimed.entry(from).or_default());
                if let Some((item, problem)) = self.items.get(&id).zip(problem)
                    && !Diagnostic::limit_reached(&diagnostics)
                {
                    let Diagnostic { message, help, is_warning, .. } = problem;
                    diagnostics.push(Diagnostic { is_warning, ..within(item, &name_use.span, message, help) });
                }
            }
        }
        self.diagnostics.append(&mut diagnostics);
    }

    /// Adds the word of an entrance to room `to` to the author's `own` in room `from`. Gives what is amiss with it.
    fn claim_entrance<'a>(
        &'a self,
        to: DefId,
        word: &'a str,
        from: DefId,
        own: &mut HashSet<&'a str>,
    ) -> Option<Diagnostic> {
        let problem = |message: String, help: &str| Some(Diagnostic::new(0..0, message, help));
        let is_foreign = !self.is_own(from);
        if is_foreign && own.len() >= MAX_ENTRANCES && !self.is_owner() {
            let help = format!("an author may add {MAX_ENTRANCES} to a room; use another");
            return problem("too many entrances from there".into(), &help);
        }
        // An entrance that an earlier version allowed may stay.
        let live = self.world.entities.get(to.0 as usize).map(|entity| &entity.def);
        let is_kept =
            live.is_some_and(|def| def.entrances.iter().any(|(old, room)| old == word && def.id(*room) == from));
        if is_foreign && !is_kept && captures_verb(word, self.def(from)) {
            return problem(
                format!("`{word}` is a verb, or short for one"),
                "use a direction, or a word such as `hatch`",
            );
        }
        let is_open = self.world.entities.get(from.0 as usize).filter(|_| is_foreign || self.def(from).open);
        let passages = is_open.map_or(&[][..], |entity| &entity.passages);
        let holder = |word: &str| {
            let mut others = passages.iter().filter(|passage| passage.is_foreign && !self.is_own(passage.to));
            others.find(|&&passage| self.world.exit_word(from, passage) == word).map(|passage| passage.to)
        };
        let is_taken = |word: &str| own.contains(word) || self.def(from).exits.iter().any(|exit| exit.word == word);
        let name = self.world.player_state(self.author).lower_name.as_str();
        match holder(word) {
            None if !is_taken(word) => {
                own.insert(word);
                None
            }
            // Older rooms are linked first, so only a newer one can be the one to give way.
            Some(holder)
                if is_foreign
                    && holder < to
                    && !is_taken(name)
                    && passages
                        .iter()
                        .all(|&passage| self.is_own(passage.to) || self.world.exit_word(from, passage) != name) =>
            {
                own.insert(name);
                let message = format!("another author has `{word}` from there, so your entrance is called `{name}`");
                problem(message, "choose another direction if you like").map(|it| Diagnostic { is_warning: true, ..it })
            }
            _ => problem(
                format!("`{word}` already leads somewhere from there"),
                "use another direction, or any word, such as `hatch`",
            ),
        }
    }

    /// Says whether the area fits its share of the cave's memory.
    fn check_memory(&mut self, allowance: usize) -> bool {
        let bytes: usize = self.area().map(|(_, def)| def.memory_bytes()).sum();
        let Some(item) = self.items.values().next_back().filter(|_| bytes > allowance) else { return true };
        let message = format!("your area would need more than its share of the cave's memory, {} KiB", allowance >> 10);
        let help = match self.world.player(self.author).approved {
            true => "`remove` what you no longer need",
            false => "submit less, or ask a keeper to approve the area, which gives it more",
        };
        self.diagnostics.push(at_name(item, message, help));
        false
    }

    fn check_rights(&mut self) {
        let keeper = self.world.player(self.author).keeper;
        for (&id, item) in &self.items {
            if !keeper && (item.def.generic || item.def.lockers) {
                let word = if item.def.generic { "generic" } else { "lockers" };
                self.diagnostics.push(at_name(item, format!("only keepers may use `{word}`"), "leave that line out"));
            }
            if self.world.names.get(START) == Some(&id) && item.def.kind != DefKind::Room {
                self.diagnostics.push(at_name(item, "every player starts in this room", "keep it as a room"));
            }
        }
        let of_kind = |kind: DefKind| self.area().filter(|(_, def)| def.kind == kind).count();
        let bytes = self.area().map(|(_, def)| def.source.len()).sum();
        let used =
            [self.area().count(), of_kind(DefKind::Room), of_kind(DefKind::Object), of_kind(DefKind::Daemon), bytes];
        for ((what, quotas), used) in QUOTAS.into_iter().zip(used) {
            let quota = quotas[usize::from(keeper)];
            if let Some(item) = self.items.values().next_back().filter(|_| used > quota) {
                let message = format!("this would give you {used} {what}, and your quota is {quota}");
                self.diagnostics.push(at_name(item, message, "`remove` what you no longer need"));
            }
        }
    }
}

pub(super) fn at_name(item: &ParsedDef, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic { file: item.file, ..Diagnostic::new(item.name_span.clone(), message, help) }
}

fn within(item: &ParsedDef, span: &Range<usize>, message: String, help: String) -> Diagnostic {
    Diagnostic { file: item.file, ..Diagnostic::new(item.start + span.start..item.start + span.end, message, help) }
}

impl World {
    /// Whether an author has added all the entrances that they may to another's room.
    pub(crate) fn has_all_entrances(&self, room: DefId, author: PlayerId) -> bool {
        let own = self.entity(room).passages.iter().filter(|it| it.is_foreign && self.def(it.to).author == author);
        own.count() >= MAX_ENTRANCES && !self.player(author).local
    }

    /// Compiles and checks a submission against the area as it stands. The error shows each mistake with its line.
    pub fn plan(&self, author: PlayerId, files: &[SourceFile]) -> Result<MergePlan, Findings> {
        self.plan_over(author, files, &[])
    }

    /// As [`World::plan`], for an author's own submission, which builds on any version of theirs that is waiting.
    pub(crate) fn plan_own(&self, author: PlayerId, file: &SourceFile) -> Result<MergePlan, Findings> {
        self.plan_over(author, std::slice::from_ref(file), &self.account(author).waiting)
    }

    fn plan_over(
        &self,
        author: PlayerId,
        files: &[SourceFile],
        waiting: &[(String, String)],
    ) -> Result<MergePlan, Findings> {
        let mut validator = Validator {
            world: self,
            author,
            prefix: format!("{}.", self.player_state(author).lower_name),
            items: BTreeMap::new(),
            new_names: HashMap::new(),
            diagnostics: Vec::new(),
        };
        let allowance = self.area_allowance(author);
        let mut items: Vec<ParsedDef> = Vec::new();
        for (index, file) in files.iter().enumerate() {
            items.extend(lang::parse(file.text(), index, allowance, &mut validator.diagnostics));
        }
        let first_room = items.iter().find(|item| item.def.kind == DefKind::Room).map(|item| item.def.name.clone());
        let submitted: HashSet<String> = items.iter().map(|item| item.def.name.clone()).collect();
        let mut files = Cow::Borrowed(files);
        if !waiting.is_empty() {
            // Removing what was never approved only withdraws it.
            let was_waiting = |name: &str| waiting.iter().any(|(other, _)| other == name);
            items.retain(|it| {
                it.def.kind != DefKind::Removed || validator.id(&it.def.name).is_some() || !was_waiting(&it.def.name)
            });
            let kept = waiting.iter().filter(|(name, _)| !submitted.contains(name));
            let file = SourceFile::new(
                "your waiting version",
                &kept.flat_map(|(_, source)| [source, "\n\n"]).collect::<String>(),
            );
            items.splice(..0, lang::parse(file.text(), files.len(), usize::MAX, &mut validator.diagnostics));
            files.to_mut().push(file);
        }
        if validator.diagnostics.is_empty() {
            for item in items {
                if !Diagnostic::limit_reached(&validator.diagnostics) {
                    validator.add(item);
                }
            }
            validator.check_rights();
            if validator.check_memory(allowance) {
                validator.check_names();
                validator.check_entrances();
            }
        }
        let has_mistakes = validator.diagnostics.iter().any(|diagnostic| !diagnostic.is_warning);
        if has_mistakes {
            validator.diagnostics.retain(|diagnostic| !diagnostic.is_warning);
        } else {
            validator.warn_of_unreachable_rooms();
            validator.warn_of_forgotten_definitions(&submitted);
        }
        validator.diagnostics.sort_by_key(|diagnostic| (diagnostic.file, diagnostic.span.start));
        let warnings = lang::render(&files, &validator.diagnostics);
        if has_mistakes {
            return Err(warnings);
        }
        if submitted.is_empty() && waiting.is_empty() {
            let advice = "There is nothing here to compile. A definition starts like this: room attic \"The Attic\"";
            return Err(advice.to_owned().into());
        }
        let counts = DefKind::KEYWORDS.into_iter().zip([
            "room",
            "object",
            "daemon",
            "variable",
            "personal variable",
            "action",
            "removal",
        ]);
        let counts = counts
            .map(|((_, kind), noun)| (validator.items.values().filter(|item| item.def.kind == kind).count(), noun));
        let counts: Vec<String> =
            counts.filter(|&(number, _)| number > 0).map(|(number, noun)| count(number, noun)).collect();
        let mut summary = String::new();
        text::list(&mut summary, counts.iter().map(String::as_str));
        if summary.is_empty() {
            summary.push_str("no definitions");
        }
        let first_room =
            first_room.and_then(|name| validator.id(&name)).filter(|&id| validator.def(id).kind == DefKind::Room);
        let resolved_names =
            |item: &ParsedDef| item.def.name_uses.iter().filter_map(|name_use| validator.id(&name_use.name)).collect();
        let resolved_names: Vec<Vec<DefId>> = validator.items.values().map(resolved_names).collect();
        let linked =
            validator.items.into_iter().zip(resolved_names).map(|((id, ParsedDef { mut def, .. }), resolved_names)| {
                if def.kind == DefKind::Removed {
                    def.source = String::new();
                }
                (id, Rc::new(LinkedDef { def: Rc::new(def), author, resolved_names }))
            });
        Ok(MergePlan { author, changes: linked.collect(), first_room, summary, warnings })
    }
}
