//! Going from room to room, for players and daemons.

use super::exits::Passage;
use super::visibility::sentence;
use super::vm::{Completion, Fault, Frame};
use super::{DefId, Place, PlayerId, World};
use crate::games::cave::wire::Tone;
use crate::games::cave::words;

/// In a room with more people than this, nobody notices what the others do. Speech is still heard.
const MAX_ANNOUNCED_CROWD: usize = 12;
/// To the author, for the first visit to each room from each address.
const AUTHOR_POINTS: u32 = 2;

impl World {
    /// Tells the others in the room what a player does.
    pub(super) fn announce_action(&mut self, who: PlayerId, action: &str) {
        let room = self.player(who).room;
        if (2..=MAX_ANNOUNCED_CROWD).contains(&self.entity(room).people.len()) {
            self.tell_room(room, Some(who), Tone::Event, &format!("{} {action}.", self.player(who).name));
        }
    }

    /// Takes the first exit by this word that is open to the player and that `allows` accepts. Says whether the room has any.
    pub(super) fn walk(&mut self, who: PlayerId, word: &str, allows: fn(&Passage) -> bool) -> Result<bool, Fault> {
        let room = self.player(who).room;
        let mut refusal = None;
        let def = self.def(room).clone();
        for index in 0..self.entity(room).passages.len() {
            let passage = self.entity(room).passages[index];
            if self.exit_word(room, passage) != word || !allows(&passage) {
                continue;
            }
            let exit = def.exits.get(passage.index).filter(|_| !passage.is_entrance);
            if self.eval_condition(room, exit.and_then(|exit| exit.condition), who)? {
                let by = if words::direction(word).is_some() { "goes" } else { "leaves by the" };
                return self.travel(who, passage.to, &format!("{by} {word}"), 0).map(|_| true);
            }
            refusal = refusal.or(exit.and_then(|exit| exit.refusal.as_deref()));
        }
        if let Some(refusal) = refusal {
            self.tell(who, Tone::Refusal, refusal);
        }
        Ok(refusal.is_some())
    }

    pub(super) fn go_back(&mut self, who: PlayerId) -> Result<(), Fault> {
        let room = self.player(who).room;
        let passage =
            self.entity(room).passages.iter().find(|passage| Some(passage.to) == self.player_state(who).previous_room);
        let word = passage.map(|&passage| self.exit_word(room, passage).to_owned());
        if !word.map_or(Ok(false), |word| {
            Ok(self.walk(who, &word, |passage| passage.needs_go)? || self.try_verb(who, &word, &[])?)
        })? {
            self.tell(who, Tone::Refusal, "You cannot find the way back from here.");
        }
        Ok(())
    }

    /// The way out of any trap. It runs no code of the room that is left.
    pub(super) fn go_home(&mut self, who: PlayerId) -> Result<(), Fault> {
        // Otherwise a room with no way out would rob whoever walked in.
        let keeps_all = !self.is_approved(self.player(who).room);
        let left = if keeps_all { Vec::new() } else { self.player_state(who).carried.clone() };
        self.tell(who, Tone::Plain, "You follow the red thread hand over hand.");
        if let Some(dropped) = self.drop_things(who, left) {
            self.tell(who, Tone::Loss, &format!("Only what is yours alone comes with you. {dropped}"));
        }
        self.travel(who, self.start, "follows a red thread out of sight", 0).map(drop)
    }

    pub(super) fn travel(&mut self, who: PlayerId, to: DefId, departure: &str, depth: u8) -> Result<Completion, Fault> {
        self.announce_action(who, departure);
        self.player_state_mut(who).previous_room = Some(self.player_mut(who).room);
        self.set_room(who, to);
        self.announce_action(who, "arrives");
        self.enter_room(who, depth)
    }

    pub(super) fn arrive(&mut self, who: PlayerId, depth: u8) -> Result<(), Fault> {
        self.enter_room(who, depth).map(drop)
    }

    /// Shows the room, counts the visit, runs `on enter` and points out what that brings.
    fn enter_room(&mut self, who: PlayerId, depth: u8) -> Result<Completion, Fault> {
        let room = self.player(who).room;
        self.look(who)?;
        self.count_visit(who, room);
        let frame = Frame { who: Some(who), here: Some(room), named: None, depth };
        let Some(entry) = self.def(room).on_enter.filter(|_| depth < u8::MAX) else { return Ok(Completion::Continued) };
        let listed: Vec<DefId> = self.things_in_room(who).collect();
        let completion = self.run(room, entry, frame)?;
        if completion != Completion::Died && self.player(who).room == room && self.can_see(who) {
            let noticed = self.things_in_room(who).find(|thing| !listed.contains(thing));
            if noticed.is_some() {
                self.player_state_mut(who).it = noticed;
            }
            self.tell_with(who, Tone::Things, |world, out| {
                let new =
                    world.things_in_room(who).filter(|thing| !listed.contains(thing)).map(|thing| world.def(thing));
                sentence(out, "You notice ", new.filter(|def| !def.scenery).map(|def| def.title.as_str()));
            });
        }
        Ok(completion)
    }

    fn count_visit(&mut self, who: PlayerId, room: DefId) {
        let author = self.def(room).author;
        let counts = self.is_approved(room);
        let player = self.player(who);
        if player.visited.contains(&room) && !(counts && player.uncounted.contains(&room)) {
            return;
        }
        self.limit_memories(who, author);
        let is_start = room == self.start;
        let player = self.player_mut(who);
        player.visited.insert(room);
        if author == who || is_start {
            return;
        }
        if counts {
            player.uncounted.remove(&room);
            player.points = player.points.saturating_add(1);
            if !author.is_built_in() && self.claim_visit(who, room) {
                let earned = &mut self.player_mut(author).author_points;
                *earned = earned.saturating_add(AUTHOR_POINTS);
                if self.player_state(author).online {
                    let visitor = &self.player(who).name;
                    let title = &self.def(room).title;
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
    pub(super) fn wander(&mut self, daemon: DefId) {
        let (Place::Room(room), def) = (self.place(daemon), self.def(daemon).clone()) else { return };
        let mut passages = self.entity(room).passages.clone();
        self.effort += passages.len() * 2;
        passages.retain(|passage| {
            let is_plain = passage.is_entrance || self.def(room).exits[passage.index].condition.is_none();
            is_plain && self.def(passage.to).author == def.author && !self.def(passage.to).lockers
        });
        let Some(&passage) = passages.get(self.rng.below(passages.len() as u32) as usize) else { return };
        let mut letters = def.title.chars();
        let title: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        self.tell_room(room, None, Tone::Event, &format!("{title} goes {}.", self.exit_word(room, passage)));
        self.set_place(daemon, None, Place::Room(passage.to));
        self.tell_room(passage.to, None, Tone::Event, &format!("{title} arrives."));
    }
}
