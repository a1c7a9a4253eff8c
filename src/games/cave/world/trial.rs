//! A private cave in which an author tries a draft.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{CAVE, DefId, LinkedDef, MergePlan, Place, Player, PlayerId, World};
use crate::games::cave::lang::{Def, DefKind};

/// The definitions of other authors that a trial takes along, beside those of the cave that ships.
const MAX_NEIGHBOURING_DEFS: usize = 1000;

/// A small world of its own: the cave that ships, the author's area as planned, and the areas that it links to. All of
/// it is as new, and numbered afresh.
pub(crate) struct Trial {
    pub world: World,
    /// The author, in that world.
    pub who: PlayerId,
    /// The memory that it takes beside what it shares with the real world.
    pub bytes: usize,
}

impl World {
    /// Begins a trial of a plan, with its author in the room `author.name` or else in the plan's first room.
    pub(crate) fn trial(&mut self, plan: MergePlan, room: Option<&str>) -> Trial {
        const ENTITY_BYTES: usize = 400;
        const TIMERS_AND_THE_REST_BYTES: usize = 48 << 10;
        let mut world = Self::empty(self.rng.bits());
        let planned_bytes: usize = plan.changes.iter().map(|(_, def)| def.memory_bytes()).sum();
        let (authors, defs) = self.trial_contents(&plan);
        for &author in &authors {
            let Player { name, keeper, approved, local, .. } = self.player(author);
            // The author is to see all that the area will do once it is approved.
            let approved = *approved || author == plan.author;
            world.add_player(Player {
                name: name.clone(),
                keeper: *keeper,
                approved,
                local: *local,
                ..Player::default()
            });
        }
        let old_ids: Vec<DefId> = defs.keys().copied().collect();
        // Whatever was left behind is one removed definition, after all the others.
        let new_id = |old: DefId| DefId(old_ids.binary_search(&old).unwrap_or(old_ids.len()) as u32);
        let new_player = |old: PlayerId| PlayerId(authors.range(..old).count() as u32);
        for def in defs.values() {
            let resolved_names = def.resolved_names.iter().copied().map(new_id).collect();
            world.add_entity(Rc::new(LinkedDef {
                def: def.def.clone(),
                author: new_player(def.author),
                resolved_names,
            }));
        }
        world.add_entity(Rc::new(LinkedDef { def: Rc::new(Def::default()), author: CAVE, resolved_names: Vec::new() }));
        for id in world.ids() {
            let def = world.def(id).clone();
            world.relocate(id, def.home.map_or(Place::Nowhere, |home| Place::Room(def.id(home))));
        }
        world.start = new_id(self.start);
        world.link_rooms();
        world.schedule_daemons();

        let who = new_player(plan.author);
        let named = room.and_then(|name| world.named(name)).filter(|&id| world.def(id).kind == DefKind::Room);
        let room = named.or(plan.first_room.map(new_id)).unwrap_or(world.start);
        world.set_room(who, room);
        world.player_state_mut(who).online = true;
        world.entity_mut(room).people.push(who);
        world.transact(Some(who), |world| world.arrive(who, 0));
        let links: usize = defs.values().map(|def| def.resolved_names.len()).sum();
        let bytes = planned_bytes + world.entities.len() * ENTITY_BYTES + links * 16 + TIMERS_AND_THE_REST_BYTES;
        self.effort += bytes / 4;
        Trial { world, who, bytes }
    }

    fn trial_contents(&self, plan: &MergePlan) -> (BTreeSet<PlayerId>, BTreeMap<DefId, Rc<LinkedDef>>) {
        let area = |author: PlayerId| self.player_state(author).defs.iter().map(|&id| (id, self.def(id).clone()));
        let mut defs: BTreeMap<DefId, Rc<LinkedDef>> = area(plan.author).chain(plan.changes.iter().cloned()).collect();
        let linked = defs.values().flat_map(|def| &def.resolved_names);
        let neighbours: BTreeSet<PlayerId> =
            linked.filter_map(|id| self.entities.get(id.0 as usize)).map(|entity| entity.def.author).collect();
        let mut authors = BTreeSet::from([CAVE, plan.author]);
        let mut room_left = MAX_NEIGHBOURING_DEFS;
        for neighbour in neighbours {
            if let Some(left) = room_left.checked_sub(self.player_state(neighbour).defs.len())
                && authors.insert(neighbour)
            {
                room_left = left;
            }
        }
        defs.extend(authors.iter().filter(|&&author| author != plan.author).flat_map(|&author| area(author)));
        (authors, defs)
    }
}
