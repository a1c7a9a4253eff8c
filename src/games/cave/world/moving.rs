//! Going from room to room, for players and daemons.

use super::sight::sentence;
use super::vm::{Ending, Fault, Frame};
use super::{Id, Place, PlayerId, World};
use crate::games::cave::wire::Tone;
use crate::games::cave::words;

/// In a room with more people than this, nobody notices what the others do. Speech is still heard.
const CROWD: usize = 12;
/// To the author, for each player's first visit to each room.
const AUTHOR_POINTS: u32 = 2;

impl World {
    /// Tells the others in the room what a player does.
    pub(super) fn mention(&mut self, who: PlayerId, deed: &str) {
        let room = self.player(who).room;
        if (2..=CROWD).contains(&self.slot(room).people.len()) {
            self.tell_room(room, Some(who), Tone::Event, &format!("{} {deed}.", self.player(who).name));
        }
    }

    /// Takes the first exit by this word that is open to the player. Says whether the room has any.
    pub(super) fn walk(&mut self, who: PlayerId, word: &str) -> Result<bool, Fault> {
        let (room, mut refusal) = (self.player(who).room, None);
        let def = self.def(room).clone();
        for way in self.slot(room).ways.clone() {
            if self.word_of(room, way) != word {
                continue;
            }
            let exit = def.exits.get(way.index).filter(|_| !way.is_entrance);
            if self.holds(room, exit.and_then(|exit| exit.condition), who)? {
                let by = if words::direction(word).is_some() { "goes" } else { "leaves by the" };
                return self.travel(who, way.to, &format!("{by} {word}"), 0).map(|_| true);
            }
            refusal = refusal.or(exit.and_then(|exit| exit.refusal.as_deref()));
        }
        refusal.into_iter().for_each(|refusal| self.tell(who, Tone::Refusal, refusal));
        Ok(refusal.is_some())
    }

    pub(super) fn go_back(&mut self, who: PlayerId) -> Result<(), Fault> {
        let room = self.player(who).room;
        let way = self.slot(room).ways.iter().find(|way| Some(way.to) == self.seat(who).came_from);
        let word = way.map(|&way| self.word_of(room, way).to_owned());
        if !word.map_or(Ok(false), |word| self.obey(who, &word, &[]))? {
            self.tell(who, Tone::Refusal, "You cannot find the way back from here.");
        }
        Ok(())
    }

    /// The way out of any trap. It runs no code of the room that is left.
    pub(super) fn go_home(&mut self, who: PlayerId) -> Result<(), Fault> {
        let floor = Place::Room(self.player(who).room);
        self.seat(who).carried.clone().into_iter().for_each(|thing| self.set_place(thing, None, floor));
        self.tell(
            who,
            Tone::Plain,
            "You follow the red thread hand over hand. Only what is yours alone comes with you.",
        );
        self.travel(who, self.start, "follows a red thread out of sight", 0).map(drop)
    }

    pub(super) fn travel(&mut self, who: PlayerId, to: Id, parting: &str, depth: u8) -> Result<Ending, Fault> {
        self.mention(who, parting);
        self.seat_mut(who).came_from = Some(self.player_mut(who).room);
        self.stand(who, to);
        self.mention(who, "arrives");
        self.greet(who, depth)
    }

    pub(super) fn arrive(&mut self, who: PlayerId, depth: u8) -> Result<(), Fault> {
        self.greet(who, depth).map(drop)
    }

    /// Shows the room, counts the visit, runs `on enter` and points out what that brings.
    fn greet(&mut self, who: PlayerId, depth: u8) -> Result<Ending, Fault> {
        let room = self.player(who).room;
        self.look(who)?;
        self.count_visit(who, room);
        let frame = Frame { who: Some(who), here: Some(room), named: None, depth };
        let Some(entry) = self.def(room).on_enter.filter(|_| depth < u8::MAX) else { return Ok(Ending::Continued) };
        let listed: Vec<Id> = self.lying(who).collect();
        let ending = self.run(room, entry, frame)?;
        if ending != Ending::Died && self.player(who).room == room && self.can_see(who) {
            self.tell_with(who, Tone::Things, |world, out| {
                let new = world.lying(who).filter(|thing| !listed.contains(thing)).map(|thing| world.def(thing));
                sentence(out, "You notice ", new.filter(|def| !def.scenery).map(|def| def.title.as_str()));
            });
        }
        Ok(ending)
    }

    fn count_visit(&mut self, who: PlayerId, room: Id) {
        let (author, counts) = (self.def(room).author, self.is_approved(room));
        let player = self.player(who);
        if player.visited.contains(&room) && !(counts && player.uncounted.contains(&room)) {
            return;
        }
        let is_start = room == self.start;
        let player = self.player_mut(who);
        player.visited.insert(room);
        if author == who || is_start {
            return;
        }
        if counts {
            player.uncounted.remove(&room);
            player.points = player.points.saturating_add(1);
            if !author.is_built_in() {
                let earned = &mut self.player_mut(author).author_points;
                *earned = earned.saturating_add(AUTHOR_POINTS);
                if self.seat(author).online {
                    let (visitor, title) = (&self.player(who).name, &self.def(room).title);
                    self.tell(
                        author,
                        Tone::Gain,
                        &format!("{visitor} has found {title}: {AUTHOR_POINTS} points to you."),
                    );
                }
            }
        } else {
            player.uncounted.insert(room);
        }
    }

    /// Takes a random exit that has no condition, stays in the author's area, and keeps away from lockers.
    pub(super) fn wander(&mut self, daemon: Id) {
        let (Place::Room(room), def) = (self.place(daemon), self.def(daemon).clone()) else { return };
        let mut ways = self.slot(room).ways.clone();
        ways.retain(|way| {
            let is_plain = way.is_entrance || self.def(room).exits[way.index].condition.is_none();
            is_plain && self.def(way.to).author == def.author && !self.def(way.to).lockers
        });
        let Some(&way) = ways.get(self.random.below(ways.len() as u32) as usize) else { return };
        let mut letters = def.title.chars();
        let title: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        self.tell_room(room, None, Tone::Event, &format!("{title} goes {}.", self.word_of(room, way)));
        self.set_place(daemon, None, Place::Room(way.to));
        self.tell_room(way.to, None, Tone::Event, &format!("{title} arrives."));
    }
}
