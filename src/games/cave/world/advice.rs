//! Warnings about a submission that has no mistakes, but may not do what its author thinks.

use std::collections::{HashMap, HashSet};

use super::DefId;
use super::validate::{Validator, at_name};
use crate::games::cave::lang::{Def, DefKind, Diagnostic, NameIndex};
use crate::games::cave::text::short_list;

const MAX_WARNINGS_OF_A_KIND: usize = 5;

impl Validator<'_> {
    pub fn warn_of_unreachable_rooms(&mut self) {
        let target = |def: &Def, index: NameIndex| self.id(&def.name_uses[usize::from(index)].name);
        let mut frontier = vec![self.world.start];
        let mut links: HashMap<DefId, Vec<DefId>> = HashMap::new();
        for (id, def) in self.area() {
            frontier.extend(def.teleports().filter_map(|to| target(def, to)));
            links.entry(id).or_default().extend(def.exits.iter().filter_map(|exit| target(def, exit.to)));
            for from in def.entrances.iter().filter_map(|(_, from)| target(def, *from)) {
                if self.is_own(from) { links.entry(from).or_default().push(id) } else { frontier.push(id) }
            }
        }
        if self.area().any(|(_, def)| def.open) {
            let others = self.world.entities.iter().filter(|entity| entity.def.author != self.author);
            frontier.extend(
                others
                    .flat_map(|entity| &entity.passages)
                    .filter(|it| !it.is_entrance)
                    .map(|it| it.to)
                    .filter(|&to| self.is_own(to)),
            );
        }
        let mut reached = HashSet::new();
        while let Some(room) = frontier.pop() {
            if reached.insert(room) {
                frontier.extend(links.get(&room).into_iter().flatten());
            }
        }
        let unreached = self.items.iter().filter(|(id, item)| item.def.kind == DefKind::Room && !reached.contains(id));
        let help = "add an `exit` to it from a room of yours, or `entrance up from cave.scaffold` inside it";
        let warnings = unreached.take(MAX_WARNINGS_OF_A_KIND).map(|(_, item)| Diagnostic {
            is_warning: true,
            ..at_name(item, format!("nobody can reach `{}`", item.def.name), help)
        });
        self.diagnostics.extend(warnings);
    }

    /// A text that repeats some of the area and lacks the rest may be the whole area with something deleted.
    pub fn warn_of_forgotten_definitions(&mut self, submitted: &HashSet<String>) {
        let is_repeated = |id: &DefId| {
            let live = self.world.entities.get(id.0 as usize).map(|entity| &entity.def);
            let waiting = &self.world.account(self.author).waiting;
            live.is_some_and(|def| def.kind != DefKind::Removed)
                || waiting.iter().any(|(name, _)| *name == self.def(*id).name)
        };
        let mut given =
            self.items.iter().filter(|(_, it)| it.def.kind != DefKind::Removed && submitted.contains(&it.def.name));
        let Some((_, first)) = given.find(|(id, _)| is_repeated(id)) else { return };
        let lacking = self.area().filter(|(_, def)| def.kind != DefKind::Removed && !submitted.contains(&def.name));
        let lacking: Vec<&str> = lacking.map(|(_, def)| def.name.as_str()).collect();
        let Some(example) = lacking.first() else { return };
        let names = short_list(lacking.iter().copied(), MAX_WARNINGS_OF_A_KIND);
        let message = format!("your area still has {names}, which this text lacks");
        let help = format!("deleting a definition does not remove it; for that, add the line `remove {example}`");
        let warning = Diagnostic { is_warning: true, ..at_name(first, message, help) };
        self.diagnostics.push(warning);
    }
}
