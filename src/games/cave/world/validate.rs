//! Checking a submission against the running world: its names, entrances, rights and quotas.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::rc::Rc;

use super::{DefId, LinkedDef, PlayerId, START, World};
use crate::games::cave::lang::{self, Def, DefKind, Diagnostic, Expected, NameUse, ParsedDef, SourceFile};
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

/// A submission that has passed every check. It holds only until the world's definitions next change.
pub struct MergePlan {
    pub(super) author: PlayerId,
    /// In order, so that new names come in the order of their numbers.
    pub(super) changes: Vec<(DefId, Rc<LinkedDef>)>,
    pub(super) first_room: Option<DefId>,
    pub summary: String,
}

/// A submission laid over the world.
struct Validator<'a> {
    world: &'a World,
    author: PlayerId,
    /// The author's name and a dot.
    prefix: String,
    items: BTreeMap<DefId, ParsedDef>,
    new_names: HashMap<String, DefId>,
    diagnostics: Vec<Diagnostic>,
}

impl Validator<'_> {
    fn id(&self, name: &str) -> Option<DefId> {
        let full = if name.contains('.') { name.to_owned() } else { [&self.prefix, name].concat() };
        self.world.names.get(&full).or_else(|| self.new_names.get(&full)).copied()
    }

    fn def(&self, id: DefId) -> &Def {
        self.items.get(&id).map_or_else(|| &self.world.def(id).def, |item| &item.def)
    }

    fn is_own(&self, id: DefId) -> bool {
        self.items.contains_key(&id) || self.world.def(id).author == self.author
    }

    /// The author's area as it would be.
    fn area(&self) -> impl Iterator<Item = (DefId, &Def)> {
        let ids = (0..(self.world.entities.len() + self.new_names.len()) as u32).map(DefId);
        ids.filter(|&id| self.is_own(id)).map(|id| (id, self.def(id)))
    }

    fn add(&mut self, item: ParsedDef) {
        let known = self.id(&item.def.name);
        if item.def.kind == DefKind::Removed && known.is_none() {
            let help = self.suggestion(&item.def.name, None).unwrap_or("`source` lists what you have".into());
            self.diagnostics.push(at_name(&item, format!("you have no `{}` to remove", item.def.name), help));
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
        let open = self.world.definitions().filter(|(_, def)| def.open && expected == Some(Expected::Room));
        let open: Vec<String> = open.map(|(id, _)| self.world.full_name(id)).collect();
        let unqualified = open.iter().map(String::as_str).find(|full| full.rsplit('.').next() == Some(name));
        let choices = own.map(|(_, def)| def.name.as_str()).chain(open.iter().map(String::as_str));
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
        } else if self.is_own(id) {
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
        let mut claimed: HashMap<DefId, Vec<&str>> = HashMap::new();
        let mut diagnostics = Vec::new();
        // Those that are kept come first, so that a clash is reported at a new one.
        let mut area: Vec<(DefId, &Def)> = self.area().filter(|(_, def)| !def.entrances.is_empty()).collect();
        area.sort_by_key(|(id, _)| self.items.contains_key(id));
        for (id, def) in area {
            for (word, from) in &def.entrances {
                let name_use = &def.name_uses[usize::from(*from)];
                let Some(from) = self.id(&name_use.name) else { continue };
                let passages = self.world.entities.get(from.0 as usize).map_or(&[][..], |entity| &entity.passages);
                let others = passages.iter().filter(|passage| passage.is_entrance && !self.is_own(passage.to));
                let own = claimed.entry(from).or_default();
                let exits = self.def(from).exits.iter().map(|exit| exit.word.as_str());
                let mut taken =
                    exits.chain(others.map(|&passage| self.world.exit_word(from, passage))).chain(own.iter().copied());
                let error = if taken.any(|taken| taken == word) {
                    Some((
                        format!("`{word}` already leads somewhere from there"),
                        "use another direction, or any word, such as `hatch`".into(),
                    ))
                } else {
                    let help = format!("an author may add {MAX_ENTRANCES} to a room; use another");
                    (own.len() >= MAX_ENTRANCES && !self.is_own(from))
                        .then(|| ("too many entrances from there".into(), help))
                };
                own.push(word);
                let error = self.items.get(&id).zip(error);
                diagnostics.extend(error.map(|(item, (message, help))| within(item, &name_use.span, message, help)));
                if Diagnostic::limit_reached(&diagnostics) {
                    self.diagnostics.append(&mut diagnostics);
                    return;
                }
            }
        }
        self.diagnostics.append(&mut diagnostics);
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

fn at_name(item: &ParsedDef, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic { file: item.file, ..Diagnostic::new(item.name_span.clone(), message, help) }
}

fn within(item: &ParsedDef, span: &Range<usize>, message: String, help: String) -> Diagnostic {
    Diagnostic { file: item.file, ..Diagnostic::new(item.start + span.start..item.start + span.end, message, help) }
}

impl World {
    /// Compiles and checks a submission. The error shows each mistake with its line.
    pub fn plan(&self, author: PlayerId, files: &[SourceFile]) -> Result<MergePlan, String> {
        let prefix = format!("{}.", self.player(author).name.to_lowercase());

        let mut validator = Validator {
            world: self,
            author,
            prefix,
            items: BTreeMap::new(),
            new_names: HashMap::new(),
            diagnostics: Vec::new(),
        };
        let parsed = files
            .iter()
            .enumerate()
            .flat_map(|(index, file)| lang::parse(file.text(), index, &mut validator.diagnostics));
        let items: Vec<ParsedDef> = parsed.collect();
        let first_room = items.iter().find(|item| item.def.kind == DefKind::Room).map(|item| item.def.name.clone());
        if validator.diagnostics.is_empty() {
            for item in items {
                if !Diagnostic::limit_reached(&validator.diagnostics) {
                    validator.add(item);
                }
            }
            validator.check_rights();
            validator.check_names();
            validator.check_entrances();
        }
        if !validator.diagnostics.is_empty() {
            validator.diagnostics.sort_by_key(|diagnostic| (diagnostic.file, diagnostic.span.start));
            return Err(lang::render(files, &validator.diagnostics));
        }
        if validator.items.is_empty() {
            return Err(
                "There is nothing here to compile. A definition starts like this: room attic \"The Attic\"".into()
            );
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
        let first_room =
            first_room.and_then(|name| validator.id(&name)).filter(|&id| validator.def(id).kind == DefKind::Room);
        let resolved_names =
            |item: &ParsedDef| item.def.name_uses.iter().filter_map(|name_use| validator.id(&name_use.name)).collect();
        let resolved_names: Vec<Vec<DefId>> = validator.items.values().map(resolved_names).collect();
        let linked =
            validator.items.into_iter().zip(resolved_names).map(|((id, ParsedDef { mut def, .. }), resolved_names)| {
                if def.kind == DefKind::Removed {
                    def.source.clear();
                }
                (id, Rc::new(LinkedDef { def, author, resolved_names }))
            });
        Ok(MergePlan { author, changes: linked.collect(), first_room, summary })
    }
}
