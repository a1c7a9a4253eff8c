//! The ordinary things to do with objects: taking, dropping, giving, examining and banking.

use super::vm::Fault;
use super::{DefId, Place, PlayerId, World};
use crate::games::cave::lang::DefKind;
use crate::games::cave::text::count;
use crate::games::cave::wire::Tone;

/// Shared objects in one player's hands.
const MAX_CARRIED: usize = 8;
/// By one `take all`.
const MAX_AT_ONCE: usize = 24;
/// A longer ledger lists only what earns points.
const MAX_LEDGER_LINES: usize = 100;
const NO_LOCKERS: &str = "There are no lockers here. The nearest to the start are just north of it.";

impl World {
    pub(super) fn handle_object_verb(&mut self, who: PlayerId, verb: &str, nouns: &[&str]) -> Result<(), Fault> {
        let mut reach = self.candidates(who, nouns);
        if verb == "take" {
            reach.sort_by_key(|&thing| self.place_for(thing, Some(who)) == Place::Carried(who));
        }
        let room = self.player(who).room;
        let other = nouns
            .iter()
            .find_map(|noun| self.player_named(noun).filter(|other| self.entity(room).people.contains(other)));
        match (self.things_named(&reach, nouns).first(), other) {
            (Some(&thing), _) if verb == "take" => self.take(who, thing),
            (Some(&thing), _) if verb == "drop" => self.put_down(who, thing),
            (Some(&thing), _) if verb == "give" => self.give(who, thing, other.filter(|&other| other != who)),
            (Some(&thing), _) => self.examine(who, thing)?,
            (None, Some(other)) if verb == "examine" => {
                let mut text =
                    format!("{} has {}.", self.player(other).name, count(self.player(other).score(), "point"));
                let titles = self.player_state(other).carried.iter().map(|&thing| self.def(thing).title.as_str());
                super::visibility::sentence(&mut text, " They carry ", titles);
                self.tell(who, Tone::Plain, &text);
            }
            _ if nouns.is_empty() => self.tell(who, Tone::Refusal, &format!("What do you want to {verb}?")),
            _ if !self.can_see(who) => self.tell(who, Tone::Refusal, "It is too dark to find that."),
            _ => self.handle_scenery(who, verb, nouns),
        }
        Ok(())
    }

    /// Answers for what is no object, but may be mentioned in a description.
    fn handle_scenery(&mut self, who: PlayerId, verb: &str, nouns: &[&str]) {
        let looks = matches!(verb, "examine" | "read");
        let (tone, answer) = match (self.mention(who, nouns), self.whole_of(who, nouns)) {
            (None, None) => (Tone::Refusal, "You see no such thing here.".into()),
            _ if matches!(verb, "drop" | "give") => (Tone::Refusal, "You are not carrying that.".into()),
            (Some((_, sentence)), _) if looks && !sentence.ends_with(char::is_alphanumeric) => {
                (Tone::Plain, format!("{sentence} You see nothing more."))
            }
            (Some(_), _) if looks => (Tone::Plain, "It is all around you.".into()),
            (Some(_), _) => (Tone::Refusal, "That belongs to this place, and stays here.".into()),
            (None, Some(whole)) => (Tone::Plain, format!("That is only a detail of {}.", self.def(whole).title)),
        };
        self.tell(who, tone, &answer);
    }

    pub(super) fn handle_all(&mut self, who: PlayerId, verb: &str, exceptions: &str) -> Result<(), Fault> {
        let room = self.player(who).room;
        let takes = verb == "take";
        let source = if takes { Place::Room(room) } else { Place::Carried(who) };
        let mut things = self.in_reach(who);
        things.retain(|&thing| self.place_for(thing, Some(who)) == source && !(takes && self.def(thing).fixed));
        if !self.spare(who, &mut things, exceptions) {
            return Ok(());
        }
        if things.is_empty() {
            self.tell(who, Tone::Refusal, &format!("You see nothing to {verb}."));
        }
        for thing in things.into_iter().take(MAX_AT_ONCE) {
            let noun = self.def(thing).nouns[0].clone();
            let is_still_there = self.player(who).room == room && self.place_for(thing, Some(who)) == source;
            if is_still_there
                && !self.run_handlers_of(thing, who, verb, &[&noun])?
                && !self.run_handlers_of(room, who, verb, &[&noun])?
                && self.place_for(thing, Some(who)) == source
            {
                if takes { self.take(who, thing) } else { self.put_down(who, thing) }
            }
        }
        Ok(())
    }

    fn examine(&mut self, who: PlayerId, thing: DefId) -> Result<(), Fault> {
        let def = self.def(thing).clone();
        if !self.describe(thing, who)? {
            self.tell(who, Tone::Plain, &format!("It is {}.", def.title));
        }
        if def.value > 0 {
            let worth = self
                .treasure_value(who, thing)
                .map(|worth| format!("In your locker it would earn {}.", count(worth, "point")));
            self.tell(who, Tone::Things, &worth.unwrap_or_else(str::to_owned));
        }
        Ok(())
    }

    pub(super) fn has_room_for(&self, who: PlayerId, thing: DefId) -> bool {
        self.def(thing).generic || self.player_state(who).carried.len() < MAX_CARRIED
    }

    fn transfer(&mut self, who: PlayerId, thing: DefId, to: Place, (own, seen): (&str, &str), after: &str) {
        let def = self.def(thing).clone();
        self.player_state_mut(who).it = Some(thing);
        self.tell(who, Tone::Plain, &format!("You {own} {}{after}.", def.title));
        match to {
            Place::Room(room) => self.lay_down(thing, Some(who), room),
            _ => self.set_place(thing, Some(who), to),
        }
        if !def.generic {
            self.announce_action(who, &format!("{seen} {}{after}", def.title));
        }
    }

    fn take(&mut self, who: PlayerId, thing: DefId) {
        let refusal = match self.def(thing) {
            _ if self.place_for(thing, Some(who)) == Place::Carried(who) => "You have that already.",
            def if def.kind == DefKind::Daemon => "It has other plans.",
            def if def.fixed => "It will not budge.",
            _ if !self.has_room_for(who, thing) => "Your hands are full. Drop or bank something first.",
            _ => {
                self.transfer(who, thing, Place::Carried(who), ("take", "takes"), "");
                return;
            }
        };
        self.tell(who, Tone::Refusal, refusal);
    }

    fn put_down(&mut self, who: PlayerId, thing: DefId) {
        if self.place_for(thing, Some(who)) != Place::Carried(who) {
            self.tell(who, Tone::Refusal, "You are not carrying that.");
            return;
        }
        self.transfer(who, thing, Place::Room(self.player(who).room), ("drop", "drops"), "");
    }

    fn give(&mut self, who: PlayerId, thing: DefId, to: Option<PlayerId>) {
        let refusal = match to {
            _ if self.place_for(thing, Some(who)) != Place::Carried(who) => "You are not carrying that.",
            None => "Nobody here wants it. To hand it to a player: GIVE COIN TO ANN.",
            Some(_) if self.def(thing).generic => "That is yours alone; nobody else can even see it.",
            Some(to) if !self.has_room_for(to, thing) => "Their hands are full.",
            Some(to) => {
                let after = format!(" to {}", self.player(to).name);
                self.transfer(who, thing, Place::Carried(to), ("give", "gives"), &after);
                return;
            }
        };
        self.tell(who, Tone::Refusal, refusal);
    }

    /// What a thing would earn this player, or why it would earn nothing.
    pub(super) fn treasure_value(&self, who: PlayerId, thing: DefId) -> Result<u32, &'static str> {
        match self.def(thing) {
            def if def.value <= 0 => Err("It earns nothing: it is no treasure."),
            def if def.author == who => Err("It earns you nothing: you wrote it."),
            _ if !self.is_approved(thing) => Err("It earns nothing until a keeper approves its author's area."),
            def => Ok(def.value as u32),
        }
    }

    pub(super) fn bank(&mut self, who: PlayerId, nouns: &[&str]) {
        let mut nouns = nouns.to_vec();
        nouns.retain(|noun| !matches!(*noun, "in" | "into" | "my" | "the" | "locker" | "lockers"));
        if matches!(nouns[..], [] | ["treasure" | "treasures"]) || !self.def(self.player(who).room).lockers {
            self.bank_all(who, "");
            return;
        }
        let things = self.things_named(&self.carried(who).collect::<Vec<DefId>>(), &nouns);
        if things.is_empty() {
            self.tell(who, Tone::Refusal, "You are not carrying that.");
        }
        for thing in things {
            self.bank_one(who, thing);
        }
    }

    pub(super) fn bank_all(&mut self, who: PlayerId, exceptions: &str) {
        if !self.def(self.player(who).room).lockers {
            self.tell(who, Tone::Refusal, NO_LOCKERS);
            return;
        }
        let mut things: Vec<DefId> =
            self.carried(who).filter(|&thing| self.treasure_value(who, thing).is_ok()).collect();
        if !self.spare(who, &mut things, exceptions) {
            return;
        }
        if things.is_empty() {
            self.tell(who, Tone::Refusal, "You carry no treasure.");
        }
        for thing in things {
            self.bank_one(who, thing);
        }
    }

    fn bank_one(&mut self, who: PlayerId, thing: DefId) {
        let def = self.def(thing).clone();
        let worth = self.treasure_value(who, thing);
        if def.generic && worth.is_err() {
            self.tell(who, Tone::Refusal, "You may need that yet, and it would earn nothing.");
            return;
        }
        let player = self.player_mut(who);
        if worth.is_ok() || player.banked.len() < MAX_LEDGER_LINES {
            let (times, earned) = player.banked.entry(def.title.clone()).or_default();
            *times = times.saturating_add(1);
            *earned = earned.saturating_add(worth.unwrap_or(0));
        }
        player.points = player.points.saturating_add(worth.unwrap_or(0));
        let outcome = worth.map_or_else(str::to_owned, |worth| format!("It earns you {}!", count(worth, "point")));
        let tone = if worth.is_ok() { Tone::Gain } else { Tone::Plain };
        self.tell(who, tone, &format!("You put {} in your locker. {outcome}", def.title));
        self.announce_action(who, &format!("banks {}", def.title));
        if def.generic { self.set_place(thing, Some(who), Place::Banked) } else { self.hide_again(thing) }
    }

    pub(super) fn open_locker(&mut self, who: PlayerId) {
        let player = self.player(who);
        if !self.def(player.room).lockers {
            self.tell(who, Tone::Refusal, NO_LOCKERS);
            return;
        } else if player.banked.is_empty() {
            self.tell(who, Tone::Plain, "Your locker is empty. BANK a treasure to earn its value.");
            return;
        }
        let lines = player.banked.iter().map(|(title, &(times, earned))| {
            format!("\n  {title}, {}: {}", count(times, "time"), count(earned, "point"))
        });
        self.tell(
            who,
            Tone::Things,
            &format!("A ledger inside the door lists what you have banked:{}", lines.collect::<String>()),
        );
    }
}
