//! Checking a submission against the running world: its names, entrances, rights and quotas.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::rc::Rc;

use super::{Id, Linked, PlayerId, START, World};
use crate::games::cave::lang::{self, Def, Item, Kind, Mistake, Need, SourceFile, Want};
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
pub struct Plan {
    pub(super) author: PlayerId,
    /// In order, so that new names come in the order of their numbers.
    pub(super) changes: Vec<(Id, Rc<Linked>)>,
    pub(super) first_room: Option<Id>,
    pub summary: String,
}

/// A submission laid over the world.
struct Draft<'a> {
    world: &'a World,
    author: PlayerId,
    /// The author's name and a dot.
    prefix: String,
    items: BTreeMap<Id, Item>,
    new_names: HashMap<String, Id>,
    mistakes: Vec<Mistake>,
}

impl Draft<'_> {
    fn id(&self, name: &str) -> Option<Id> {
        let full = if name.contains('.') { name.to_owned() } else { [&self.prefix, name].concat() };
        self.world.names.get(&full).or_else(|| self.new_names.get(&full)).copied()
    }

    fn def(&self, id: Id) -> &Def {
        self.items.get(&id).map_or_else(|| &self.world.def(id).def, |item| &item.def)
    }

    fn is_own(&self, id: Id) -> bool {
        self.items.contains_key(&id) || self.world.def(id).author == self.author
    }

    /// The author's area as it would be.
    fn area(&self) -> impl Iterator<Item = (Id, &Def)> {
        let ids = (0..(self.world.slots.len() + self.new_names.len()) as u32).map(Id);
        ids.filter(|&id| self.is_own(id)).map(|id| (id, self.def(id)))
    }

    fn add(&mut self, item: Item) {
        let known = self.id(&item.def.name);
        if item.def.kind == Kind::Removed && known.is_none() {
            let fix = self.suggestion(&item.def.name, None).unwrap_or("`source` lists what you have".into());
            return self.mistakes.push(at_name(&item, format!("you have no `{}` to remove", item.def.name), fix));
        }
        let id = known.unwrap_or_else(|| {
            let id = Id((self.world.slots.len() + self.new_names.len()) as u32);
            self.new_names.insert([self.prefix.as_str(), &item.def.name].concat(), id);
            id
        });
        self.items.insert(id, item);
    }

    fn suggestion(&self, name: &str, need: Option<Need>) -> Option<String> {
        let own = self.area().filter(|(_, def)| need.is_none_or(|need| need.is_met_by(def)));
        let open = self.world.definitions().filter(|(_, def)| def.open && need == Some(Need::Room));
        let open: Vec<String> = open.map(|(id, _)| self.world.full_name(id)).collect();
        let unqualified = open.iter().map(String::as_str).find(|full| full.rsplit('.').next() == Some(name));
        let choices = own.map(|(_, def)| def.name.as_str()).chain(open.iter().map(String::as_str));
        unqualified.or_else(|| text::nearest(name, choices)).map(|choice| format!("did you mean `{choice}`?"))
    }

    /// What is wrong with a use of a name, and the fix.
    fn objection(&self, want: &Want) -> Option<(String, String)> {
        let (name, noun) = (&want.name, want.need.noun());
        let Some(id) = self.id(name).filter(|&id| self.def(id).kind != Kind::Removed) else {
            let fix = self.suggestion(name, Some(want.need)).unwrap_or_else(|| match want.need {
                Need::Variable => format!("define it with `var {name}`, or put text in \"quotes\""),
                _ if name.contains('.') => "`areas` lists the rooms that are open to links".into(),
                _ => format!("define the {noun} `{name}`"),
            });
            return Some((format!("there is no {noun} `{name}`"), fix));
        };
        let def = self.def(id);
        if !want.need.is_met_by(def) {
            let fix = match want.need {
                Need::Variable if def.kind.is_thing() => format!("did you mean `carrying {name}` or `near {name}`?"),
                _ => self.suggestion(name, Some(want.need)).unwrap_or(format!("name one of your {noun}s")),
            };
            Some((format!("`{name}` is no {noun}: it is defined with `{}`", def.kind.keyword()), fix))
        } else if self.is_own(id) {
            None
        } else if want.need != Need::Room {
            Some((format!("`{name}` belongs to another author"), format!("use your own {noun} here")))
        } else {
            let fix = "ask its author to add `open`; `areas` lists the rooms that are open";
            (!def.open).then(|| (format!("`{name}` is not open to links"), fix.into()))
        }
    }

    fn check_names(&mut self) {
        let mut mistakes = Vec::new();
        for (id, def) in self.area() {
            for want in &def.wants {
                if Mistake::are_enough(&mistakes) {
                    break;
                }
                if let Some(item) = self.items.get(&id) {
                    let objection = self.objection(want);
                    mistakes.extend(objection.map(|(message, fix)| within(item, &want.span, message, fix)));
                } else if let Some(changed) = self.id(&want.name).and_then(|id| self.items.get(&id))
                    && !want.need.is_met_by(&changed.def)
                {
                    let message = format!("`{}` still uses this {}", def.name, want.need.noun());
                    mistakes.push(at_name(changed, message, format!("change or remove `{}` too", def.name)));
                }
            }
        }
        self.mistakes.append(&mut mistakes);
    }

    fn check_entrances(&mut self) {
        let (mut claimed, mut mistakes) = (HashMap::<Id, Vec<&str>>::new(), Vec::new());
        // Those that are kept come first, so that a clash is laid at the door of a new one.
        let mut area: Vec<(Id, &Def)> = self.area().filter(|(_, def)| !def.entrances.is_empty()).collect();
        area.sort_by_key(|(id, _)| self.items.contains_key(id));
        for (id, def) in area {
            for (word, from) in &def.entrances {
                let want = &def.wants[usize::from(*from)];
                let Some(from) = self.id(&want.name) else { continue };
                let ways = self.world.slots.get(from.0 as usize).map_or(&[][..], |slot| &slot.ways);
                let others = ways.iter().filter(|way| way.is_entrance && !self.is_own(way.to));
                let own = claimed.entry(from).or_default();
                let exits = self.def(from).exits.iter().map(|exit| exit.word.as_str());
                let mut taken =
                    exits.chain(others.map(|&way| self.world.word_of(from, way))).chain(own.iter().copied());
                let objection = if taken.any(|taken| taken == word) {
                    Some((
                        format!("`{word}` already leads somewhere from there"),
                        "use another direction, or any word, such as `hatch`".into(),
                    ))
                } else {
                    let fix = format!("an author may add {MAX_ENTRANCES} to a room; use another");
                    (own.len() >= MAX_ENTRANCES && !self.is_own(from))
                        .then(|| ("too many entrances from there".into(), fix))
                };
                own.push(word);
                let objection = self.items.get(&id).zip(objection);
                mistakes.extend(objection.map(|(item, (message, fix))| within(item, &want.span, message, fix)));
                if Mistake::are_enough(&mistakes) {
                    return self.mistakes.append(&mut mistakes);
                }
            }
        }
        self.mistakes.append(&mut mistakes);
    }

    fn check_rights(&mut self) {
        let keeper = self.world.player(self.author).keeper;
        for (&id, item) in &self.items {
            if !keeper && (item.def.generic || item.def.lockers) {
                let word = if item.def.generic { "generic" } else { "lockers" };
                self.mistakes.push(at_name(item, format!("only keepers may use `{word}`"), "leave that line out"));
            }
            if self.world.names.get(START) == Some(&id) && item.def.kind != Kind::Room {
                self.mistakes.push(at_name(item, "every player starts in this room", "keep it as a room"));
            }
        }
        let of_kind = |kind: Kind| self.area().filter(|(_, def)| def.kind == kind).count();
        let bytes = self.area().map(|(_, def)| def.source.len()).sum();
        let used = [self.area().count(), of_kind(Kind::Room), of_kind(Kind::Object), of_kind(Kind::Daemon), bytes];
        for ((what, quotas), used) in QUOTAS.into_iter().zip(used) {
            let quota = quotas[usize::from(keeper)];
            if let Some(item) = self.items.values().next_back().filter(|_| used > quota) {
                let message = format!("this would give you {used} {what}, and your quota is {quota}");
                self.mistakes.push(at_name(item, message, "`remove` what you no longer need"));
            }
        }
    }
}

fn at_name(item: &Item, message: impl Into<String>, fix: impl Into<String>) -> Mistake {
    Mistake { file: item.file, ..Mistake::new(item.name_span.clone(), message, fix) }
}

fn within(item: &Item, span: &Range<usize>, message: String, fix: String) -> Mistake {
    Mistake { file: item.file, ..Mistake::new(item.start + span.start..item.start + span.end, message, fix) }
}

impl World {
    /// Compiles and checks a submission. The error shows each mistake with its line.
    pub fn plan(&self, author: PlayerId, files: &[SourceFile]) -> Result<Plan, String> {
        let prefix = format!("{}.", self.player(author).name.to_lowercase());
        let (items, new_names, mistakes) = Default::default();
        let mut draft = Draft { world: self, author, prefix, items, new_names, mistakes };
        let parsed =
            files.iter().enumerate().flat_map(|(index, file)| lang::parse(file.text(), index, &mut draft.mistakes));
        let items: Vec<Item> = parsed.collect();
        let first_room = items.iter().find(|item| item.def.kind == Kind::Room).map(|item| item.def.name.clone());
        if draft.mistakes.is_empty() {
            for item in items {
                if !Mistake::are_enough(&draft.mistakes) {
                    draft.add(item);
                }
            }
            draft.check_rights();
            draft.check_names();
            draft.check_entrances();
        }
        if !draft.mistakes.is_empty() {
            draft.mistakes.sort_by_key(|mistake| (mistake.file, mistake.span.start));
            return Err(lang::render(files, &draft.mistakes));
        }
        if draft.items.is_empty() {
            return Err(
                "There is nothing here to compile. A definition starts like this: room attic \"The Attic\"".into()
            );
        }
        let counts = Kind::KEYWORDS.into_iter().zip([
            "room",
            "object",
            "daemon",
            "variable",
            "personal variable",
            "action",
            "removal",
        ]);
        let counts =
            counts.map(|((_, kind), noun)| (draft.items.values().filter(|item| item.def.kind == kind).count(), noun));
        let counts: Vec<String> =
            counts.filter(|&(number, _)| number > 0).map(|(number, noun)| count(number, noun)).collect();
        let mut summary = String::new();
        text::list(&mut summary, counts.iter().map(String::as_str));
        let first_room = first_room.and_then(|name| draft.id(&name)).filter(|&id| draft.def(id).kind == Kind::Room);
        let refs = |item: &Item| item.def.wants.iter().filter_map(|want| draft.id(&want.name)).collect();
        let refs: Vec<Vec<Id>> = draft.items.values().map(refs).collect();
        let linked = draft.items.into_iter().zip(refs).map(|((id, Item { mut def, .. }), refs)| {
            if def.kind == Kind::Removed {
                def.source.clear();
            }
            (id, Rc::new(Linked { def, author, refs }))
        });
        Ok(Plan { author, changes: linked.collect(), first_room, summary })
    }
}
