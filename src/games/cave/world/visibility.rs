//! What a player can see.

use super::exits::Passage;
use super::vm::Fault;
use super::{DefId, Place, PlayerId, World};
use crate::games::cave::text::list;
use crate::games::cave::wire::{Tone, View};
use crate::games::cave::words;

/// In a [`View`]. `look` names everyone.
const MAX_PEOPLE_SHOWN: usize = 30;
/// By `look` and in a [`View`], of entrances from unapproved areas.
const MAX_STRANGE_ENTRANCES_SHOWN: usize = 12;
const MAX_EXITS_SHOWN: usize = 1000;
const MAX_WORDS_SHOWN: usize = 100;

impl World {
    fn private_in(&self, who: PlayerId, place: Place) -> impl Iterator<Item = DefId> {
        self.player(who).private.iter().filter(move |&(_, &at)| at == place).map(|(&thing, _)| thing)
    }

    pub(crate) fn carried(&self, who: PlayerId) -> impl Iterator<Item = DefId> {
        self.private_in(who, Place::Carried(who)).chain(self.player_state(who).carried.iter().copied())
    }

    pub(super) fn things_in_room(&self, who: PlayerId) -> impl Iterator<Item = DefId> {
        let room = self.player(who).room;
        self.entity(room).things.iter().copied().chain(self.private_in(who, Place::Room(room)))
    }

    pub(super) fn can_see(&mut self, who: PlayerId) -> bool {
        let room = self.player(who).room;
        if !self.def(room).dark {
            return true;
        }
        let own = self.carried(who).chain(self.things_in_room(who)).map(|thing| (thing, who));
        let others =
            self.entity(room).people.iter().flat_map(|&other| self.carried(other).map(move |thing| (thing, other)));
        let lamps = own.chain(others).filter(|&(thing, _)| self.def(thing).light.is_some());
        let lamps: Vec<(DefId, PlayerId)> = lamps.take(8).collect();
        lamps.into_iter().any(|(lamp, holder)| self.eval_condition_or_false(lamp, self.def(lamp).light, holder))
    }

    /// What a player can name: what they carry, and then what they see. Their own things they can find by feel.
    pub(super) fn in_reach(&mut self, who: PlayerId) -> Vec<DefId> {
        let sees = self.can_see(who);
        self.carried(who).chain(self.things_in_room(who).filter(|&thing| sees || self.def(thing).generic)).collect()
    }

    /// Tells the sentences of a description that hold. Says whether there were any.
    pub(super) fn describe(&mut self, id: DefId, who: PlayerId) -> Result<bool, Fault> {
        let def = self.def(id).clone();
        let mut shown = 0u64;
        for (index, (_, condition)) in def.description.iter().enumerate() {
            shown |= u64::from(self.eval_condition(id, *condition, who)?) << index;
        }
        self.tell_with(who, Tone::Plain, |_, out| {
            let sentences = def.description.iter().enumerate().filter(|(index, _)| shown >> index & 1 == 1);
            for (count, (_, (sentence, _))) in sentences.enumerate() {
                out.extend([if count > 0 { " " } else { "" }, sentence]);
            }
        });
        Ok(shown != 0)
    }

    /// The object whose description is added to a room's. Only one that was placed there counts, and only the first.
    pub(super) fn backdrop_of(&self, room: DefId) -> Option<DefId> {
        let mut things = self.entity(room).things.iter().copied();
        things.find(|&thing| self.def(thing).backdrop && self.home_of(thing) == Place::Room(room))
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
            if let Some(backdrop) = self.backdrop_of(room) {
                self.describe(backdrop, who)?;
            }
            self.point_it_at_only_thing(who);
            self.tell_with(who, Tone::Things, |world, out| {
                let listed = world.things_in_room(who).map(|thing| world.def(thing)).filter(|def| !def.scenery);
                sentence(out, "You see ", listed.map(|def| def.title.as_str()));
            });
        } else {
            self.tell(who, Tone::Plain, "It is too dark to see your own hands. You need a light.");
        }
        self.tell_with(who, Tone::Speech, |world, out| {
            let people = &world.entity(room).people;
            if people.len() > 1 {
                let others = people.iter().filter(|&&other| other != who);
                sentence(out, "With you: ", others.map(|&other| world.player(other).name.as_str()));
            }
        });
        self.list_exits(who, false);
        Ok(())
    }

    /// The passages to show, and how many more there are. Unless `all` are wanted, few of strangers' are among them.
    fn visible_passages(&mut self, who: PlayerId, all: bool) -> (Vec<Passage>, usize) {
        let room = self.player(who).room;
        let mut visible = Vec::<Passage>::new();
        let mut strange = 0;
        let mut left_out = 0;
        self.effort += self.entity(room).passages.len() * 4;
        for index in 0..self.entity(room).passages.len() {
            let passage = self.entity(room).passages[index];
            let is_strange =
                passage.is_foreign && self.is_stranger(passage.to, room) && self.def(passage.to).author != who;
            strange += usize::from(is_strange);
            let max = if all { MAX_EXITS_SHOWN } else { MAX_WORDS_SHOWN };
            if visible.len() >= max || (is_strange && !all && strange > MAX_STRANGE_ENTRANCES_SHOWN) {
                left_out += 1;
                continue;
            }
            let shows = !self.is_hidden_when_shut(room, passage)
                || self.eval_condition_or_false(room, self.def(room).exits[passage.index].condition, who);
            let is_repeated = !passage.is_entrance
                && visible.iter().any(|&other| self.exit_word(room, other) == self.exit_word(room, passage));
            if shows && !is_repeated {
                visible.push(passage);
            }
        }
        (visible, left_out)
    }

    /// What to type to take a passage, in two parts.
    fn exit_command(&self, room: DefId, passage: Passage) -> [&str; 2] {
        [if passage.needs_go { "go " } else { "" }, self.exit_word(room, passage)]
    }

    pub(super) fn list_exits(&mut self, who: PlayerId, all: bool) {
        let room = self.player(who).room;
        let (passages, left_out) = self.visible_passages(who, all);
        self.tell_with(who, Tone::Exits, |world, out| {
            out.push_str(if passages.is_empty() { "You see no way out; HOME always works" } else { "Exits: " });
            for (index, &passage) in passages.iter().enumerate() {
                out.push_str(if index > 0 { ", " } else { "" });
                out.extend(world.exit_command(room, passage));
                // Another author's rules hold for whoever walks in, so the border is marked.
                let author = world.def(passage.to).author;
                if author != world.def(room).author && !author.is_built_in() {
                    out.extend([" (", &world.player(author).name, "'s area)"]);
                }
            }
            if left_out > 0 {
                out.push_str(&format!(", and {left_out} more{}", if all { "" } else { " that EXITS lists" }));
            }
            out.push('.');
            if world.def(room).open {
                out.extend([" Authors may DIG here, or link to ", &world.full_name(room), "."]);
            }
        });
    }

    /// The verbs to which this room and these things give a meaning.
    pub(super) fn local_verbs<'a>(&'a self, room: DefId, things: &'a [DefId]) -> impl Iterator<Item = &'a str> {
        let handlers = std::iter::once(room).chain(things.iter().copied()).flat_map(|id| &self.def(id).handlers);
        handlers.flat_map(|handler| &handler.verbs).map(String::as_str)
    }

    pub fn view(&mut self, who: PlayerId) -> View {
        let reach = self.in_reach(who);
        let (passages, _) = self.visible_passages(who, false);
        let sees = self.can_see(who);
        let player = self.player(who);
        let room = self.player(who).room;
        let (carried, things) = reach.split_at(self.carried(who).count());
        let nouns = |things: &[DefId]| {
            let named = things.iter().map(|&thing| self.def(thing)).filter(|def| !def.backdrop);
            named.take(MAX_WORDS_SHOWN).map(|def| def.nouns[0].clone()).collect()
        };
        // Things' verbs are offered, but not a room's: those are its passwords and the answers to its riddles.
        let handlers = reach.iter().flat_map(|&thing| &self.def(thing).handlers);
        let mut verbs: Vec<String> = handlers.take(MAX_WORDS_SHOWN).map(|handler| handler.verbs[0].clone()).collect();
        verbs.retain(|verb| words::direction(verb).is_none());
        verbs.sort_by(String::cmp);
        verbs.dedup();
        let people = self.entity(room).people.iter().filter(|&&other| other != who).take(MAX_PEOPLE_SHOWN);
        View {
            name: player.name.clone(),
            score: player.score(),
            room: if sees { self.def(room).title.clone() } else { "Darkness".into() },
            exits: passages.iter().map(|&passage| self.exit_command(room, passage).concat()).collect(),
            things: nouns(things),
            carried: nouns(carried),
            people: people.map(|&other| self.player(other).name.clone()).collect(),
            verbs,
            lockers: self.def(room).lockers,
            trial: false,
            is_new: player.visited.len() <= 1,
            can_build: self.allows_links(room, who),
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
