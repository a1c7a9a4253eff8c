//! How the rooms join up, given what each owner allows.

use super::{DefId, Place, PlayerId, World};
use crate::games::cave::lang::{Def, DefKind, Op};
use crate::games::cave::wire::MapCell;
use crate::games::cave::words;

/// How many rooms a map reaches in each direction.
const MAP_RADIUS: i32 = 4;

/// An exit or an entrance that is in force.
#[derive(Clone, Copy)]
pub(super) struct Passage {
    pub to: DefId,
    /// Its place in this room's exits or, for an entrance, in the entrances of `to`.
    pub index: usize,
    pub is_entrance: bool,
}

impl World {
    pub(super) fn exit_word(&self, room: DefId, passage: Passage) -> &str {
        if passage.is_entrance {
            &self.def(passage.to).entrances[passage.index].0
        } else {
            &self.def(room).exits[passage.index].word
        }
    }

    /// Whether `author` may link to and from `room`.
    pub(super) fn allows_links(&self, room: DefId, author: PlayerId) -> bool {
        let def = self.def(room);
        def.kind == DefKind::Room && (def.open || def.author == author)
    }

    pub(super) fn is_approved(&self, id: DefId) -> bool {
        self.player(self.def(id).author).approved
    }

    /// Rebuilds every room's passages. A link to a room that is gone or no longer open lies dormant.
    pub(super) fn link_rooms(&mut self) {
        for room in self.ids() {
            let def = self.def(room);
            let exits = def.exits.iter().enumerate();
            let passages = exits.map(|(index, exit)| Passage { to: def.id(exit.to), index, is_entrance: false });
            self.entity_mut(room).passages =
                passages.filter(|passage| self.allows_links(passage.to, def.author)).collect();
        }
        for to in self.ids() {
            let def = self.def(to).clone();
            for (index, (word, from)) in def.entrances.iter().enumerate() {
                let from = def.id(*from);
                let is_free = self.entity(from).passages.iter().all(|&passage| self.exit_word(from, passage) != word);
                if is_free && self.allows_links(from, def.author) {
                    self.entity_mut(from).passages.push(Passage { to, index, is_entrance: true });
                }
            }
        }
        self.find_hiding_places();
    }

    /// The rooms that can be reached from the start through approved rooms alone.
    pub(super) fn find_hiding_places(&mut self) {
        let mut reached = vec![false; self.entities.len()];
        let mut frontier = vec![self.start];
        while let Some(room) = frontier.pop() {
            if self.is_approved(room) && !reached[room.0 as usize] {
                reached[room.0 as usize] = true;
                let def = self.def(room);
                let teleports =
                    teleports(def).map(|name_use| def.id(name_use)).filter(|&to| self.allows_links(to, def.author));
                frontier.extend(self.entity(room).passages.iter().map(|passage| passage.to).chain(teleports));
            }
        }
        // A treasure that turned up beside the lockers would be points for nothing.
        self.hiding_places = self.ids().filter(|&id| reached[id.0 as usize] && !self.def(id).lockers).collect();
    }

    pub fn hiding_places(&self) -> &[DefId] {
        &self.hiding_places
    }

    pub(super) fn hide_at_random(&mut self, thing: DefId) {
        let pick = self.rng.below(self.hiding_places.len() as u32) as usize;
        self.set_place(thing, None, Place::Room(self.hiding_places.get(pick).copied().unwrap_or(self.start)));
    }

    /// The rooms that a player has seen, laid out by the compass from where they stand.
    pub(super) fn chart(&self, who: PlayerId) -> Vec<MapCell> {
        let player = self.player(who);
        let mut placed = vec![(player.room, (0, 0))];
        let mut cells = Vec::new();
        while let Some(&(room, (x, y))) = placed.get(cells.len()) {
            let def = self.def(room);
            let at = (x as i8, y as i8);
            let name = def.title.clone();
            let mut cell = MapCell { at, name, exit_steps: Vec::new(), up: false, down: false, lockers: def.lockers };
            for &passage in &self.entity(room).passages {
                let seen = player.visited.contains(&passage.to);
                if !seen && self.is_hidden_when_shut(room, passage) {
                    continue;
                }
                let word = self.exit_word(room, passage);
                cell.up |= word == "up";
                cell.down |= word == "down";
                let Some((across, down)) = words::step(word) else { continue };
                cell.exit_steps.push((across as i8, down as i8));
                let at = (x + across, y + down);
                let is_free = placed.iter().all(|&(other, other_at)| other != passage.to && other_at != at);
                if seen && is_free && at.0.abs().max(at.1.abs()) <= MAP_RADIUS {
                    placed.push((passage.to, at));
                }
            }
            cells.push(cell);
        }
        cells
    }

    /// An exit with a condition and no `else` does not show while it is shut.
    pub(super) fn is_hidden_when_shut(&self, room: DefId, passage: Passage) -> bool {
        let exit = (!passage.is_entrance).then(|| &self.def(room).exits[passage.index]);
        exit.is_some_and(|exit| exit.condition.is_some() && exit.refusal.is_none())
    }
}

fn teleports(def: &Def) -> impl Iterator<Item = u16> {
    def.ops.iter().filter_map(|op| if let Op::Go(to) = op { Some(*to) } else { None })
}
