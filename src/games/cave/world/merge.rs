//! Merging a checked submission whole, into the running world or into a private copy of it.

use std::rc::Rc;

use super::{CAVE, DefId, Entity, LinkedDef, MergePlan, Place, Player, PlayerId, RecordKey, START, World};
use crate::games::cave::lang::SourceFile;
use crate::games::cave::wire::Tone;

impl World {
    /// Applies a checked submission. Says whether anything changed.
    pub fn merge(&mut self, plan: MergePlan) -> bool {
        let MergePlan { author, mut changes, .. } = plan;
        changes
            .retain(|(id, def)| self.entities.get(id.0 as usize).is_none_or(|entity| entity.def.source != def.source));
        if changes.is_empty() {
            return false;
        }
        let mut redefined = Vec::new();
        for (id, def) in changes {
            self.unsaved.insert(RecordKey::Definition(id));
            let Some(entity) = self.entities.get_mut(id.0 as usize) else {
                self.add_entity(def);
                redefined.push((id, None));
                continue;
            };
            entity.faults = 0;
            redefined.push((id, Some(std::mem::replace(&mut entity.def, def))));
        }
        self.start = self.names[START];
        // What a keeper approved is no longer what stands.
        if !author.is_built_in() && self.player(author).approved {
            self.player_mut(author).approved = false;
        }
        self.link_rooms();
        self.apply_redefinitions(&redefined);
        self.schedule_daemons();
        self.commit_journal();
        true
    }

    pub(super) fn add_entity(&mut self, def: Rc<LinkedDef>) {
        let id = DefId(self.entities.len() as u32);
        self.entities.push(Entity {
            value: def.value,
            def,
            place: Place::Nowhere,
            things: Vec::new(),
            people: Vec::new(),
            passages: Vec::new(),
            faults: 0,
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
            let destination = if def.fixed { def.home.map(|home| def.id(home)) } else { Some(start) };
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
            self.merge(self.plan(CAVE, &files)?);
            self.unsaved.insert(RecordKey::Header);
        }
        Ok(())
    }

    /// A private copy of the world as new, with the plan merged and its author standing in its first room.
    pub(crate) fn trial(&mut self, plan: MergePlan) -> Self {
        let mut world = Self::empty(self.rng.bits());
        let author = plan.author;
        let first_room = plan.first_room;
        let last_author = self.entities.iter().map(|entity| entity.def.author).max();
        for who in self.players().take(last_author.unwrap_or(author).max(author).index() + 1) {
            let Player { name, keeper, approved, .. } = self.player(who);
            world.add_player(Player {
                name: name.clone(),
                keeper: *keeper,
                approved: *approved,
                room: self.start,
                ..Player::default()
            });
        }
        for entity in &self.entities {
            world.add_entity(entity.def.clone());
        }
        for (id, def) in self.definitions() {
            world.relocate(id, def.home.map_or(Place::Nowhere, |home| Place::Room(def.id(home))));
        }
        world.start = self.start;
        if !world.merge(plan) {
            world.link_rooms();
            world.schedule_daemons();
        }
        world.set_room(author, first_room.unwrap_or(self.start));
        world.player_state_mut(author).online = true;
        world.entity_mut(first_room.unwrap_or(self.start)).people.push(author);
        world.transact(Some(author), |world| world.arrive(author, 0));
        world
    }

    /// All that an author has defined, as source that compiles to the same.
    pub fn source_of(&self, author: PlayerId) -> String {
        let own = self.definitions().filter(|(_, def)| def.author == author);
        own.flat_map(|(_, def)| [&def.source, "\n\n"]).collect()
    }
}
