//! What a player can see.

use super::atlas::Way;
use super::vm::Fault;
use super::{Id, Place, PlayerId, World};
use crate::games::cave::text::list;
use crate::games::cave::wire::{Tone, View};
use crate::games::cave::words;

/// In a [`View`]. `look` names everyone.
const MAX_PEOPLE_SHOWN: usize = 30;

impl World {
    fn private_in(&self, who: PlayerId, place: Place) -> impl Iterator<Item = Id> {
        self.player(who).private.iter().filter(move |&(_, &at)| at == place).map(|(&thing, _)| thing)
    }

    pub fn carried(&self, who: PlayerId) -> impl Iterator<Item = Id> {
        self.private_in(who, Place::Carried(who)).chain(self.seat(who).carried.iter().copied())
    }

    pub(super) fn lying(&self, who: PlayerId) -> impl Iterator<Item = Id> {
        let room = self.player(who).room;
        self.slot(room).things.iter().copied().chain(self.private_in(who, Place::Room(room)))
    }

    pub(super) fn can_see(&mut self, who: PlayerId) -> bool {
        let room = self.player(who).room;
        if !self.def(room).dark {
            return true;
        }
        let own = self.carried(who).chain(self.lying(who)).map(|thing| (thing, who));
        let others =
            self.slot(room).people.iter().flat_map(|&other| self.carried(other).map(move |thing| (thing, other)));
        let lamps = own.chain(others).filter(|&(thing, _)| self.def(thing).light.is_some());
        let lamps: Vec<(Id, PlayerId)> = lamps.take(8).collect();
        lamps.into_iter().any(|(lamp, holder)| self.seems(lamp, self.def(lamp).light, holder))
    }

    /// What a player can name: what they carry, and then what they see. Their own things they can find by feel.
    pub(super) fn in_reach(&mut self, who: PlayerId) -> Vec<Id> {
        let sees = self.can_see(who);
        self.carried(who).chain(self.lying(who).filter(|&thing| sees || self.def(thing).generic)).collect()
    }

    /// Tells the sentences of a description that hold. Says whether there were any.
    pub(super) fn describe(&mut self, id: Id, who: PlayerId) -> Result<bool, Fault> {
        let (def, mut shown) = (self.def(id).clone(), 0u64);
        for (index, (_, condition)) in def.prose.iter().enumerate() {
            shown |= u64::from(self.holds(id, *condition, who)?) << index;
        }
        self.tell_with(who, Tone::Plain, |_, out| {
            let sentences = def.prose.iter().enumerate().filter(|(index, _)| shown >> index & 1 == 1);
            for (count, (_, (sentence, _))) in sentences.enumerate() {
                out.extend([if count > 0 { " " } else { "" }, sentence]);
            }
        });
        Ok(shown != 0)
    }

    pub(super) fn look(&mut self, who: PlayerId) -> Result<(), Fault> {
        let room = self.player(who).room;
        let sees = self.can_see(who);
        self.tell_with(who, Tone::Title, |world, out| {
            let def = world.def(room);
            out.push_str(if sees { &def.title } else { "Darkness" });
            if !def.author.is_built_in() {
                let standing = if world.is_approved(room) { ")" } else { ", not yet approved)" };
                out.extend([" (by ", &world.player(def.author).name, standing]);
            }
        });
        if sees {
            self.describe(room, who)?;
            self.tell_with(who, Tone::Things, |world, out| {
                let listed = world.lying(who).map(|thing| world.def(thing)).filter(|def| !def.scenery);
                sentence(out, "You see ", listed.map(|def| def.title.as_str()));
            });
        } else {
            self.tell(who, Tone::Plain, "It is too dark to see your own hands. You need a light.");
        }
        self.tell_with(who, Tone::Speech, |world, out| {
            let people = &world.slot(room).people;
            if people.len() > 1 {
                let others = people.iter().filter(|&&other| other != who);
                sentence(out, "With you: ", others.map(|&other| world.player(other).name.as_str()));
            }
        });
        self.list_exits(who);
        Ok(())
    }

    pub(super) fn visible_ways(&mut self, who: PlayerId) -> Vec<Way> {
        let (room, mut visible) = (self.player(who).room, Vec::<Way>::new());
        for index in 0..self.slot(room).ways.len() {
            let way = self.slot(room).ways[index];
            let shows = !self.is_secret(room, way) || self.seems(room, self.def(room).exits[way.index].condition, who);
            if shows && visible.iter().all(|&other| self.word_of(room, other) != self.word_of(room, way)) {
                visible.push(way);
            }
        }
        visible
    }

    pub(super) fn list_exits(&mut self, who: PlayerId) {
        let (room, ways) = (self.player(who).room, self.visible_ways(who));
        self.tell_with(who, Tone::Exits, |world, out| {
            out.push_str(if ways.is_empty() { "You see no way out; HOME always works" } else { "Exits: " });
            for (index, &way) in ways.iter().enumerate() {
                out.extend([if index > 0 { ", " } else { "" }, world.word_of(room, way)]);
                // Another author may do as they like with whoever walks in, so the border is marked.
                let author = world.def(way.to).author;
                if author != world.def(room).author && !author.is_built_in() {
                    out.extend([" (", &world.player(author).name, "'s area)"]);
                }
            }
            out.push('.');
            if world.def(room).open {
                out.extend([" Authors may build on to ", &world.full_name(room), "."]);
            }
        });
    }

    /// The verbs to which this room and these things give a meaning.
    pub(super) fn local_verbs<'a>(&'a self, room: Id, things: &'a [Id]) -> impl Iterator<Item = &'a str> {
        let handlers = std::iter::once(room).chain(things.iter().copied()).flat_map(|id| &self.def(id).handlers);
        handlers.flat_map(|handler| &handler.verbs).map(String::as_str)
    }

    pub fn view(&mut self, who: PlayerId) -> View {
        let (reach, ways, sees) = (self.in_reach(who), self.visible_ways(who), self.can_see(who));
        let (player, room) = (self.player(who), self.player(who).room);
        let (carried, things) = reach.split_at(self.carried(who).count());
        let nouns = |things: &[Id]| things.iter().map(|&thing| self.def(thing).nouns[0].clone()).collect();
        // Things' verbs are offered, but not a room's: those are its passwords and the answers to its riddles.
        let handlers = reach.iter().flat_map(|&thing| &self.def(thing).handlers);
        let mut verbs: Vec<String> = handlers.map(|handler| handler.verbs[0].clone()).collect();
        verbs.retain(|verb| words::direction(verb).is_none());
        verbs.sort_by(String::cmp);
        verbs.dedup();
        let people = self.slot(room).people.iter().filter(|&&other| other != who).take(MAX_PEOPLE_SHOWN);
        View {
            name: player.name.clone(),
            score: player.score(),
            room: if sees { self.def(room).title.clone() } else { "Darkness".into() },
            exits: ways.iter().map(|&way| self.word_of(room, way).to_owned()).collect(),
            things: nouns(things),
            carried: nouns(carried),
            people: people.map(|&other| self.player(other).name.clone()).collect(),
            verbs,
            lockers: self.def(room).lockers,
            trial: false,
            chart: self.chart(who),
        }
    }
}

/// `opening`, the items and a full stop, or nothing if there are no items.
pub(super) fn sentence<'a>(out: &mut String, opening: &str, items: impl Iterator<Item = &'a str>) {
    let mut items = items.peekable();
    if items.peek().is_some() {
        out.push_str(opening);
        list(out, items);
        out.push('.');
    }
}
