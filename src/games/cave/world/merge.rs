//! Merging a checked submission whole into the running world.

use std::rc::Rc;

use super::budget::RECORD_EFFORT;
use super::{CAVE, DefId, Entity, LinkedDef, MergePlan, Place, PlayerId, RecordKey, START, World};
use crate::games::cave::lang::{DefKind, SourceFile, is_same_code};
use crate::games::cave::wire::Tone;

impl World {
    /// Leaves out the definitions that are already as the plan has them.
    pub(super) fn drop_unchanged(&self, plan: &mut MergePlan) {
        plan.changes.retain(|(id, def)| self.live_source(*id) != Some(&def.source));
        // A comment that ended a file belongs to the next definition when the area is read back as one text.
        let before: Option<Vec<&str>> = plan.changes.iter().map(|(id, _)| self.live_source(*id)).collect();
        let after: Vec<&str> = plan.changes.iter().map(|(_, def)| def.source.as_str()).collect();
        if before.is_some_and(|before| before.join("\n\n") == after.join("\n\n")) {
            plan.changes.clear();
        }
    }

    /// Whether a plan changes only comments and spacing.
    pub(super) fn keeps_code(&self, plan: &MergePlan) -> bool {
        plan.changes.iter().all(|(id, def)| self.live_source(*id).is_some_and(|live| is_same_code(live, &def.source)))
    }

    fn live_source(&self, id: DefId) -> Option<&str> {
        self.entities.get(id.0 as usize).map(|entity| entity.def.source.as_str())
    }

    /// Applies a checked submission. Says whether anything changed.
    pub fn merge(&mut self, mut plan: MergePlan) -> bool {
        self.drop_unchanged(&mut plan);
        if plan.changes.is_empty() {
            return false;
        }
        if !plan.author.is_built_in() && !self.keeps_code(&plan) {
            self.account_mut(plan.author).revise();
        }
        let MergePlan { author, changes, .. } = plan;
        self.effort += 3 * RECORD_EFFORT * changes.len();
        let mut redefined = Vec::new();
        for (id, def) in changes {
            self.unsaved.insert(RecordKey::Definition(id));
            let Some(entity) = self.entities.get_mut(id.0 as usize) else {
                self.add_entity(def);
                redefined.push((id, None));
                continue;
            };
            entity.faults = 0;
            let bytes = def.memory_bytes();
            let before = std::mem::replace(&mut entity.def, def);
            let area_bytes = &mut self.player_state_mut(author).area_bytes;
            *area_bytes = *area_bytes + bytes - before.memory_bytes();
            redefined.push((id, Some(before)));
        }
        self.start = self.names[START];
        self.link_rooms();
        self.apply_redefinitions(&redefined);
        self.schedule_daemons();
        self.commit_journal();
        true
    }

    pub(super) fn add_entity(&mut self, def: Rc<LinkedDef>) {
        let id = DefId(self.entities.len() as u32);
        let author = self.player_state_mut(def.author);
        author.defs.push(id);
        author.area_bytes += def.memory_bytes();
        self.entities.push(Entity {
            value: def.value,
            def,
            place: Place::Nowhere,
            things: Vec::new(),
            people: Vec::new(),
            passages: Vec::new(),
            faults: 0,
            withheld: 0,
        });
        self.names.insert(self.full_name(id), id);
    }

    /// Brings things, values and players into line with definitions that have just replaced these.
    fn apply_redefinitions(&mut self, redefined: &[(DefId, Option<Rc<LinkedDef>>)]) {
        let mut changed_kind = Vec::new();
        for (id, before) in redefined {
            let (id, def) = (*id, self.def(*id).clone());
            let same_kind = before.as_ref().filter(|before| (before.kind, before.generic) == (def.kind, def.generic));
            let home_of = |def: &LinkedDef| def.home.map(|home| def.id(home));
            // An object in play stays where it is, unless nobody has moved it or it could never be moved again.
            let stays = same_kind.is_some_and(|before| {
                let untouched = self.place(id) == home_of(before).map_or(Place::Nowhere, Place::Room);
                let was_moved = home_of(before) != home_of(&def) && (untouched || def.fixed);
                !was_moved && (before.fixed || !def.fixed || matches!(self.place(id), Place::Carried(_)))
            });
            if !stays {
                self.relocate(id, home_of(&def).map_or(Place::Nowhere, Place::Room));
            }
            if same_kind.is_none_or(|before| before.value != def.value) {
                self.entity_mut(id).value = def.value;
            }
            if before.is_some() || def.home.is_some() {
                self.unsaved.insert(RecordKey::State(id));
            }
            if before.is_some() && same_kind.is_none() {
                changed_kind.push(id);
            }
        }
        if !changed_kind.is_empty() {
            self.evacuate(&changed_kind);
        }
    }

    /// Moves everybody and everything out of definitions, given in order, that are no longer what they were.
    fn evacuate(&mut self, changed_kind: &[DefId]) {
        let is_gone = |id: &DefId| changed_kind.binary_search(id).is_ok();
        let start = self.start;
        for timer in self.timers.keys().copied().filter(|(action, _)| is_gone(action)).collect::<Vec<_>>() {
            self.set_timer(timer, None);
        }
        for thing in changed_kind.iter().flat_map(|&room| self.entity(room).things.clone()).collect::<Vec<DefId>>() {
            let def = self.def(thing).clone();
            let home = def.home.map(|home| def.id(home)).filter(|&home| self.def(home).kind == DefKind::Room);
            let destination = if def.fixed || !self.is_approved(thing) { home } else { Some(start) };
            self.set_place(thing, None, destination.map_or(Place::Nowhere, Place::Room));
        }
        for who in self.players() {
            let player = self.player(who);
            let lies_there = |place: &Place| matches!(place, Place::Room(room) if is_gone(room));
            let stood_there = is_gone(&player.room);
            let mut kept = player.personal.keys().chain(player.private.keys());
            if stood_there || kept.any(is_gone) || player.private.values().any(lies_there) {
                let player = self.player_mut(who);
                player.personal.retain(|id, _| !is_gone(id));
                player.private.retain(|id, _| !is_gone(id));
                for place in player.private.values_mut().filter(|place| lies_there(place)) {
                    *place = Place::Room(start);
                }
            }
            if stood_there {
                self.set_room(who, start);
                self.send_mail(who, Tone::Event, "The place where you stood has been unravelled by its author.".into());
                if self.player_state(who).online {
                    self.transact(Some(who), |world| world.look(who));
                }
            }
            self.commit_journal();
        }
    }

    /// Merges the world that ships, if it is not the one that was merged last.
    pub(super) fn merge_shipped(&mut self) -> Result<(), String> {
        let files: Vec<SourceFile> =
            crate::games::cave::SHIPPED.iter().map(|(name, text)| SourceFile::new(name, text)).collect();
        let mut hasher = blake3::Hasher::new();
        for file in &files {
            hasher.update(file.text().as_bytes());
        }
        let hash: [u8; 32] = hasher.finalize().into();
        if hash != self.shipped_hash {
            self.shipped_hash = hash;
            self.merge(self.plan(CAVE, &files).map_err(|findings| findings.text)?);
            self.unsaved.insert(RecordKey::Header);
        }
        Ok(())
    }

    /// All that an author has defined, as source that compiles to the same.
    pub fn source_of(&self, author: PlayerId) -> String {
        self.area(author).flat_map(|(_, def)| [&def.source, "\n\n"]).collect()
    }
}
