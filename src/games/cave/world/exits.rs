//! How the rooms join up, given what each owner allows.

use std::collections::HashSet;

use super::{DefId, PlayerId, World};
use crate::games::cave::lang::{Def, DefKind};
use crate::games::cave::wire::MapCell;
use crate::games::cave::words;

/// How many rooms a map reaches in each direction.
const MAP_RADIUS: i32 = 4;
const MAX_PASSAGES_MAPPED: usize = 32;

/// An exit or an entrance that is in force.
#[derive(Clone, Copy)]
pub(super) struct Passage {
    pub to: DefId,
    /// Its place in this room's exits or, for an entrance, in the entrances of `to`.
    pub index: usize,
    pub is_entrance: bool,
    /// It is an entrance that another author has added to the room.
    pub is_foreign: bool,
    /// Its word was taken, so it goes by its author's name.
    pub is_renamed: bool,
    /// Its word is a verb, so it is taken only after `go`.
    pub needs_go: bool,
}

/// Whether an entrance by this word would get in the way of a command in another author's room.
pub(super) fn captures_verb(word: &str, room: &Def) -> bool {
    let mut verbs = room.handlers.iter().flat_map(|handler| &handler.verbs);
    words::may_be_verb(word) || (words::direction(word).is_none() && verbs.any(|verb| verb == word))
}

impl World {
    pub(super) fn exit_word(&self, room: DefId, passage: Passage) -> &str {
        if passage.is_renamed {
            &self.player_state(self.def(passage.to).author).lower_name
        } else if passage.is_entrance {
            &self.def(passage.to).entrances[passage.index].0
        } else {
            &self.def(room).exits[passage.index].word
        }
    }

    /// Whether `author` may link to and from `room`. The cave's owner may do so anywhere.
    pub(crate) fn allows_links(&self, room: DefId, author: PlayerId) -> bool {
        let def = self.def(room);
        def.kind == DefKind::Room && (def.open || def.author == author || self.player(author).local)
    }

    pub(super) fn is_approved(&self, id: DefId) -> bool {
        self.player(self.def(id).author).approved
    }

    /// Rebuilds every room's passages. A link to a room that is gone or no longer open lies dormant.
    pub(super) fn link_rooms(&mut self) {
        let mut passages: Vec<Vec<Passage>> = vec![Vec::new(); self.entities.len()];
        let mut entrance_words: HashSet<(DefId, &str)> = HashSet::new();
        let exit = Passage {
            to: self.start,
            index: 0,
            is_entrance: false,
            is_foreign: false,
            is_renamed: false,
            needs_go: false,
        };
        for (room, def) in self.definitions().filter(|(_, def)| !def.exits.is_empty()) {
            let exits = def.exits.iter().enumerate().map(|(index, it)| Passage { to: def.id(it.to), index, ..exit });
            passages[room.0 as usize] = exits.filter(|passage| self.allows_links(passage.to, def.author)).collect();
        }
        for (to, def) in self.definitions() {
            for (index, (word, from)) in def.entrances.iter().enumerate() {
                let from = def.id(*from);
                let room = self.def(from);
                let is_foreign = room.author != def.author;
                if !self.allows_links(from, def.author) {
                    continue;
                }
                let is_free = |word: &str| {
                    let mut exits = passages[from.0 as usize].iter().take_while(|passage| !passage.is_entrance);
                    exits.all(|exit| room.exits[exit.index].word != word) && !entrance_words.contains(&(from, word))
                };
                let is_renamed = !is_free(word);
                let word = if is_renamed { &self.player_state(def.author).lower_name } else { word };
                if !is_renamed || (is_foreign && is_free(word)) {
                    entrance_words.insert((from, word));
                    let needs_go = is_foreign && captures_verb(word, room);
                    passages[from.0 as usize].push(Passage {
                        to,
                        index,
                        is_entrance: true,
                        is_foreign,
                        is_renamed,
                        needs_go,
                    });
                }
            }
        }
        for (entity, passages) in self.entities.iter_mut().zip(passages) {
            entity.passages = passages;
        }
        self.open_rooms = self.definitions().filter(|(_, def)| def.open).map(|(id, _)| id).collect();
        self.room_count = self.definitions().filter(|(_, def)| def.kind == DefKind::Room).count();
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
                    def.teleports().map(|name_use| def.id(name_use)).filter(|&to| self.allows_links(to, def.author));
                frontier.extend(self.entity(room).passages.iter().map(|passage| passage.to).chain(teleports));
            }
        }
        // A treasure that turned up beside the lockers would be points for nothing.
        self.hiding_places = self.ids().filter(|&id| reached[id.0 as usize] && !self.def(id).lockers).collect();
        let treasures =
            self.definitions().filter(|(_, def)| def.kind == DefKind::Object && def.value > 0 && !def.generic);
        self.treasures = treasures.map(|(id, _)| id).filter(|&id| self.is_approved(id)).collect();
    }

    pub fn hiding_places(&self) -> &[DefId] {
        &self.hiding_places
    }

    /// Whether a word already leads somewhere from a room.
    pub(crate) fn has_exit(&self, room: DefId, word: &str) -> bool {
        self.entity(room).passages.iter().any(|&passage| self.exit_word(room, passage) == word)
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
            for &passage in self.entity(room).passages.iter().take(MAX_PASSAGES_MAPPED) {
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
