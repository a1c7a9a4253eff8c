//! Merging a checked submission whole, into the running world or into a private copy of it.

use std::rc::Rc;

use super::{CAVE, Id, Key, Linked, Place, Plan, Player, PlayerId, START, Slot, World};
use crate::games::cave::lang::SourceFile;
use crate::games::cave::wire::Tone;

impl World {
    /// Says whether anything changed.
    pub fn merge(&mut self, plan: Plan) -> bool {
        let Plan { author, mut changes, .. } = plan;
        changes.retain(|(id, def)| self.slots.get(id.0 as usize).is_none_or(|slot| slot.def.source != def.source));
        if changes.is_empty() {
            return false;
        }
        let mut renewed = Vec::new();
        for (id, def) in changes {
            self.unsaved.insert(Key::Definition(id));
            let Some(slot) = self.slots.get_mut(id.0 as usize) else {
                self.add_slot(def);
                renewed.push((id, None));
                continue;
            };
            slot.errors = 0;
            renewed.push((id, Some(std::mem::replace(&mut slot.def, def))));
        }
        self.start = self.names[START];
        // What a keeper approved is no longer what stands.
        if !author.is_built_in() && self.player(author).approved {
            self.player_mut(author).approved = false;
        }
        self.lay_ways();
        self.settle(&renewed);
        self.wake_daemons();
        self.keep();
        true
    }

    pub(super) fn add_slot(&mut self, def: Rc<Linked>) {
        let (id, (things, people, ways)) = (Id(self.slots.len() as u32), Default::default());
        self.slots.push(Slot { value: def.value, def, place: Place::Nowhere, things, people, ways, errors: 0 });
        self.names.insert(self.full_name(id), id);
    }

    /// Brings things, values and players into line with definitions that have just replaced these.
    fn settle(&mut self, renewed: &[(Id, Option<Rc<Linked>>)]) {
        let mut recast = Vec::new();
        for (id, before) in renewed {
            let (id, def) = (*id, self.def(*id).clone());
            let same_sort = before.as_ref().filter(|before| (before.kind, before.generic) == (def.kind, def.generic));
            let home_of = |def: &Linked| def.home.map(|home| def.id(home));
            // An object in play stays where it is, unless nobody has moved it or it could never be moved again.
            let stays = same_sort.is_some_and(|before| {
                let untouched = self.place(id) == home_of(before).map_or(Place::Nowhere, Place::Room);
                let was_moved = home_of(before) != home_of(&def) && (untouched || def.fixed);
                !was_moved && (before.fixed || !def.fixed || matches!(self.place(id), Place::Carried(_)))
            });
            if !stays {
                self.shift(id, home_of(&def).map_or(Place::Nowhere, Place::Room));
            }
            if same_sort.is_none_or(|before| before.value != def.value) {
                self.slot_mut(id).value = def.value;
            }
            if before.is_some() || def.home.is_some() {
                self.unsaved.insert(Key::State(id));
            }
            recast.extend((before.is_some() && same_sort.is_none()).then_some(id));
        }
        if !recast.is_empty() {
            self.clear_out(&recast);
        }
    }

    /// Moves everybody and everything out of definitions, given in order, that are no longer what they were.
    fn clear_out(&mut self, recast: &[Id]) {
        let (is_gone, start) = (|id: &Id| recast.binary_search(id).is_ok(), self.start);
        for timer in self.timers.keys().copied().filter(|(action, _)| is_gone(action)).collect::<Vec<_>>() {
            self.set_timer(timer, None);
        }
        for thing in recast.iter().flat_map(|&room| self.slot(room).things.clone()).collect::<Vec<Id>>() {
            let def = self.def(thing).clone();
            let refuge = if def.fixed { def.home.map(|home| def.id(home)) } else { Some(start) };
            self.set_place(thing, None, refuge.map_or(Place::Nowhere, Place::Room));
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
                player
                    .private
                    .values_mut()
                    .filter(|place| lies_there(place))
                    .for_each(|place| *place = Place::Room(start));
            }
            if stood_there {
                self.stand(who, start);
                self.write_to(who, Tone::Event, "The place where you stood has been unravelled by its author.".into());
                if self.seat(who).online {
                    self.transact(Some(who), |world| world.look(who));
                }
            }
            self.keep();
        }
    }

    /// Merges the world that ships, if it is not the one that was merged last.
    pub(super) fn merge_shipped(&mut self) -> Result<(), String> {
        let files: Vec<SourceFile> =
            crate::games::cave::SHIPPED.iter().map(|(name, text)| SourceFile::new(name, text)).collect();
        let mut hasher = blake3::Hasher::new();
        files.iter().for_each(|file| _ = hasher.update(file.text().as_bytes()));
        if std::mem::replace(&mut self.shipped, hasher.finalize().into()) != self.shipped {
            self.merge(self.plan(CAVE, &files)?);
            self.unsaved.insert(Key::Heading);
        }
        Ok(())
    }

    /// A private copy of the world as new, with the plan merged and its author standing in its first room.
    pub fn trial(&mut self, plan: Plan) -> Self {
        let (mut world, author, first_room) = (Self::empty(self.random.bits()), plan.author, plan.first_room);
        let last_author = self.slots.iter().map(|slot| slot.def.author).max();
        for who in self.players().take(last_author.unwrap_or(author).max(author).index() + 1) {
            let Player { name, keeper, approved, .. } = self.player(who);
            world.add_seat(Player {
                name: name.clone(),
                keeper: *keeper,
                approved: *approved,
                room: self.start,
                ..Player::default()
            });
        }
        self.slots.iter().for_each(|slot| world.add_slot(slot.def.clone()));
        for (id, def) in self.definitions() {
            world.shift(id, def.home.map_or(Place::Nowhere, |home| Place::Room(def.id(home))));
        }
        world.start = self.start;
        if !world.merge(plan) {
            world.lay_ways();
            world.wake_daemons();
        }
        world.stand(author, first_room.unwrap_or(self.start));
        world.seat_mut(author).online = true;
        world.slot_mut(first_room.unwrap_or(self.start)).people.push(author);
        world.transact(Some(author), |world| world.arrive(author, 0));
        world
    }

    /// All that an author has defined, as source that compiles to the same.
    pub fn source_of(&self, author: PlayerId) -> String {
        let own = self.definitions().filter(|(_, def)| def.author == author);
        own.flat_map(|(_, def)| [&def.source, "\n\n"]).collect()
    }
}
