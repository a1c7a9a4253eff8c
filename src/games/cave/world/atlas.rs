//! How the rooms join up, given what each owner allows.

use super::{Id, Place, PlayerId, World};
use crate::games::cave::lang::{Def, Kind, Op};
use crate::games::cave::wire::Cell;
use crate::games::cave::words;

/// How many rooms a map reaches in each direction.
const CHART_REACH: i32 = 4;

/// An exit that is in force.
#[derive(Clone, Copy)]
pub(super) struct Way {
    pub to: Id,
    /// Its place in this room's exits or, for an entrance, in the entrances of `to`.
    pub index: usize,
    pub is_entrance: bool,
}

impl World {
    pub(super) fn word_of(&self, room: Id, way: Way) -> &str {
        if way.is_entrance { &self.def(way.to).entrances[way.index].0 } else { &self.def(room).exits[way.index].word }
    }

    /// Whether `author` may link to and from `room`.
    pub(super) fn welcomes(&self, room: Id, author: PlayerId) -> bool {
        let def = self.def(room);
        def.kind == Kind::Room && (def.open || def.author == author)
    }

    pub(super) fn is_approved(&self, id: Id) -> bool {
        self.player(self.def(id).author).approved
    }

    /// Lays all the ways again. A link to a room that is gone or no longer open lies dormant.
    pub(super) fn lay_ways(&mut self) {
        for room in self.ids() {
            let def = self.def(room);
            let exits = def.exits.iter().enumerate();
            let ways = exits.map(|(index, exit)| Way { to: def.id(exit.to), index, is_entrance: false });
            self.slot_mut(room).ways = ways.filter(|way| self.welcomes(way.to, def.author)).collect();
        }
        for to in self.ids() {
            let def = self.def(to).clone();
            for (index, (word, from)) in def.entrances.iter().enumerate() {
                let from = def.id(*from);
                let is_free = self.slot(from).ways.iter().all(|&way| self.word_of(from, way) != word);
                if is_free && self.welcomes(from, def.author) {
                    self.slot_mut(from).ways.push(Way { to, index, is_entrance: true });
                }
            }
        }
        self.find_hiding_places();
    }

    /// The rooms that can be reached from the start through approved rooms alone.
    pub(super) fn find_hiding_places(&mut self) {
        let (mut reached, mut frontier) = (vec![false; self.slots.len()], vec![self.start]);
        while let Some(room) = frontier.pop() {
            if self.is_approved(room) && !std::mem::replace(&mut reached[room.0 as usize], true) {
                let def = self.def(room);
                let leaps = leaps(def).map(|want| def.id(want)).filter(|&to| self.welcomes(to, def.author));
                frontier.extend(self.slot(room).ways.iter().map(|way| way.to).chain(leaps));
            }
        }
        // A treasure that turned up beside the lockers would be points for nothing.
        self.hiding_places = self.ids().filter(|&id| reached[id.0 as usize] && !self.def(id).lockers).collect();
    }

    pub fn hiding_places(&self) -> &[Id] {
        &self.hiding_places
    }

    pub(super) fn hide_at_random(&mut self, thing: Id) {
        let pick = self.random.below(self.hiding_places.len() as u32) as usize;
        self.set_place(thing, None, Place::Room(self.hiding_places.get(pick).copied().unwrap_or(self.start)));
    }

    /// The rooms that a player has seen, laid out by the compass from where they stand.
    pub(super) fn chart(&self, who: PlayerId) -> Vec<Cell> {
        let player = self.player(who);
        let (mut placed, mut cells) = (vec![(player.room, (0, 0))], Vec::new());
        while let Some(&(room, (x, y))) = placed.get(cells.len()) {
            let def = self.def(room);
            let (at, name) = ((x as i8, y as i8), def.title.clone());
            let mut cell = Cell { at, name, ways: Vec::new(), up: false, down: false, lockers: def.lockers };
            for &way in &self.slot(room).ways {
                let seen = player.visited.contains(&way.to);
                if !seen && self.is_secret(room, way) {
                    continue;
                }
                let word = self.word_of(room, way);
                cell.up |= word == "up";
                cell.down |= word == "down";
                let Some((across, down)) = words::step(word) else { continue };
                cell.ways.push((across as i8, down as i8));
                let at = (x + across, y + down);
                let is_free = placed.iter().all(|&(other, other_at)| other != way.to && other_at != at);
                if seen && is_free && at.0.abs().max(at.1.abs()) <= CHART_REACH {
                    placed.push((way.to, at));
                }
            }
            cells.push(cell);
        }
        cells
    }

    /// An exit with a condition and no `else` does not show while it is shut.
    pub(super) fn is_secret(&self, room: Id, way: Way) -> bool {
        let exit = (!way.is_entrance).then(|| &self.def(room).exits[way.index]);
        exit.is_some_and(|exit| exit.condition.is_some() && exit.refusal.is_none())
    }
}

fn leaps(def: &Def) -> impl Iterator<Item = u16> {
    def.ops.iter().filter_map(|op| if let Op::Go(to) = op { Some(*to) } else { None })
}
