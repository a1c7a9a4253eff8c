//! From a typed line to what it does.

use super::exits::Passage;
use super::nouns::words_of;
use super::phrases::{LISTING, exceptions, list_items};
use super::visibility::sentence;
use super::vm::{Completion, Fault, Frame};
use super::{CAVE, DefId, PlayerId, World};
use crate::games::cave::text::{first_word, nearest};
use crate::games::cave::wire::Tone;
use crate::games::cave::words;

const HELP: &str = include_str!("../../../../res/cave/help.txt");
const INSTRUCTIONS: &str = include_str!("../../../../res/cave/instructions.txt");
/// After the verb. Any more are ignored.
pub(super) const MAX_WORDS: usize = 8;

fn is_speech(verb: &str) -> bool {
    matches!(verb, "say" | "shout" | "tell" | "emote" | "password")
}

impl World {
    /// The verb that a line begins with, by its usual name, and the rest of the line.
    pub fn parse_verb<'a>(&mut self, who: PlayerId, line: &'a str) -> (String, &'a str) {
        if let Some(speech) = line.strip_prefix(['"', '\'', '“']) {
            return ("say".into(), speech.trim_end_matches(['"', '”']));
        } else if let Some(action) = line.strip_prefix(':') {
            return ("emote".into(), action);
        }
        let (word, rest) = first_word(line);
        let typed = word.to_lowercase();
        let typed = if typed == "?" { "?" } else { typed.trim_end_matches(['.', '!', ',', '?', ';']) };
        // In "north, take lamp" the comma still has a job to do.
        let rest = if word.ends_with([',', ';', '.']) && !rest.is_empty() && !words::known(typed).is_some_and(is_speech)
        {
            &line.trim()[word.len() - 1..]
        } else {
            rest
        };
        if let Some(verb) = words::known(typed) {
            return (verb.into(), rest);
        }
        let room = self.player(who).room;
        let (strangers, natives): (Vec<DefId>, Vec<DefId>) =
            self.in_reach(who).into_iter().partition(|&thing| self.is_stranger(thing, room));
        self.effort += 4 * (self.entity(room).passages.len() + self.local_verbs(room, &natives).count());
        let exits = |is_foreign: bool| {
            let passages =
                self.entity(room).passages.iter().filter(move |it| it.is_foreign == is_foreign && !it.needs_go);
            passages.map(|&passage| self.exit_word(room, passage))
        };
        // Other authors' words come last, so that they take no abbreviation from those that belong here.
        let everywhere = words::all().filter(|word| words::is_long_enough(typed, word));
        let verb = if words::is_command(typed) || (rest.is_empty() && exits(true).any(|word| word == typed)) {
            typed
        } else {
            words::best(typed, exits(false).chain(self.local_verbs(room, &natives)).chain(everywhere))
                .or_else(|| words::best(typed, exits(true).chain(self.local_verbs(room, &strangers))))
                .unwrap_or(typed)
        };
        (words::known(verb).unwrap_or(verb).into(), rest)
    }

    /// Carries out what [`World::parse_verb`] gave. Says whether it went through with no refusal and no loss.
    pub fn command(&mut self, who: PlayerId, verb: &str, rest: &str) -> bool {
        let first = self.messages.len();
        self.transact(Some(who), |world| world.dispatch(who, verb, rest));
        !self.messages[first..].iter().any(|(to, tone, _)| *to == who && matches!(tone, Tone::Refusal | Tone::Loss))
    }

    /// Whether the room, or a thing that the words name, gives this verb a meaning.
    pub(crate) fn has_meaning(&mut self, who: PlayerId, verb: &str, rest: &str) -> bool {
        let lower = rest.to_lowercase();
        let nouns: Vec<&str> = words_of(&lower).take(MAX_WORDS).collect();
        let reach = self.candidates(who, &nouns);
        let mut named = self.things_named(&reach, &nouns);
        named.push(self.player(who).room);
        named.into_iter().any(|id| self.knows_verb(id, verb))
    }

    pub(super) fn knows_verb(&self, id: DefId, verb: &str) -> bool {
        self.def(id).handlers.iter().flat_map(|on| &on.verbs).any(|own| own == verb)
    }

    /// Deals with lists and with "all", and passes each single command on.
    fn dispatch(&mut self, who: PlayerId, verb: &str, rest: &str) -> Result<(), Fault> {
        let lower = rest.to_lowercase();
        let nouns: Vec<&str> = words_of(&lower).take(MAX_WORDS).collect();
        let room = self.player(who).room;
        let names_locker = self.def(room).lockers && nouns.iter().any(|noun| noun.starts_with("locker"));
        let verb = match (verb, nouns.as_slice()) {
            ("put" | "drop", _) if names_locker => "bank",
            ("put", ["down", ..] | [.., "down"] | ["all" | "everything", "down", ..]) => "drop",
            ("look", [first, ..]) if *first != "around" => "examine",
            _ => verb,
        };
        if !LISTING.contains(&verb) || (names_locker && verb != "bank") {
            return self.dispatch_one(who, verb, rest, nouns);
        }
        match exceptions(&lower) {
            Some(exceptions) if verb == "bank" => self.bank_all(who, exceptions),
            Some(exceptions) if verb != "examine" => self.handle_all(who, verb, exceptions)?,
            _ if nouns.iter().any(|noun| matches!(*noun, "except" | "but")) => {
                self.tell(who, Tone::Refusal, &format!("Say it like this: {} ALL EXCEPT LAMP.", verb.to_uppercase()));
            }
            _ if nouns.is_empty() => self.dispatch_one(who, verb, rest, nouns)?,
            _ => {
                for item in list_items(&lower) {
                    if self.player(who).room == room {
                        self.dispatch_one(who, verb, rest, item)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn dispatch_one(&mut self, who: PlayerId, verb: &str, rest: &str, nouns: Vec<&str>) -> Result<(), Fault> {
        let it;
        let mut nouns = nouns;
        if !nouns.is_empty() && (verb == "bank" || !words::is_reserved(verb)) {
            if let Some(index) = nouns.iter().position(|noun| matches!(*noun, "it" | "them" | "him" | "her")) {
                let Some(word) = self.word_for_it(who) else {
                    self.tell(who, Tone::Refusal, &format!("I don't know what \"{}\" is here. Name it.", nouns[index]));
                    return Ok(());
                };
                it = word;
                nouns[index] = &it;
            }
            let reach = self.candidates(who, &nouns);
            if let Some(&thing) = self.things_named(&reach, &nouns).first() {
                self.player_state_mut(who).it = Some(thing);
            }
        }
        match (verb, nouns.as_slice()) {
            ("look", _) => self.look(who)?,
            ("go", []) => self.tell(who, Tone::Refusal, "Go where? Name an exit, such as NORTH."),
            ("go", [.., exit]) if self.walk(who, exit, |passage| passage.needs_go)? => {}
            ("go", [.., exit]) => {
                let verb = self.parse_verb(who, exit).0;
                let verb = if verb == "back" || verb == "home" || !words::is_reserved(&verb) { &verb } else { "exits" };
                self.dispatch(who, verb, "")?;
            }
            ("back", _) => self.go_back(who)?,
            ("home", _) => self.go_home(who)?,
            ("exits", _) => self.list_exits(who, true),
            ("inventory", _) if self.carried(who).next().is_none() => self.tell(who, Tone::Plain, "You carry nothing."),
            ("inventory", _) => self.tell_with(who, Tone::Things, |world, out| {
                sentence(out, "You carry ", world.carried(who).map(|thing| world.def(thing).title.as_str()));
            }),
            ("say", _) => {
                self.say(who, rest);
                // A password or an answer works whether it is typed or said.
                if let [.., word] = nouns[..]
                    && words::known(word).is_none()
                {
                    self.run_handlers(who, word, &[])?;
                }
            }
            ("shout", _) => self.shout(who, rest),
            ("tell", _) => self.whisper(who, rest),
            ("emote", _) => self.emote(who, rest),
            ("who", _) => self.list_players(who),
            ("score", _) => self.show_score(who),
            ("scores", _) => self.show_scores(who),
            ("areas", _) => {
                let list = self.area_list().join("\n");
                self.tell(who, Tone::Plain, &list);
            }
            ("approve" | "unapprove", _) => self.approve_command(who, rest, verb == "approve"),
            ("help", _) => self.help(who, nouns.first().copied()),
            ("instructions", _) => self.tell(who, Tone::Plain, INSTRUCTIONS.trim_end()),
            ("no", _) => self.tell(who, Tone::Plain, "Very well. HELP is there if you want it."),
            ("locker", _) => self.open_locker(who),
            ("bank", _) => self.bank(who, &nouns),
            ("open" | "examine" | "take" | "search", [.., last])
                if words::best(last, ["locker", "lockers"]).is_some() && self.def(self.player(who).room).lockers =>
            {
                match verb {
                    "take" => self.tell(who, Tone::Refusal, "What goes into a locker does not come out again."),
                    _ => self.open_locker(who),
                }
            }
            _ if self.switch(who, verb, &nouns)? => {}
            _ if self.try_verb(who, verb, &nouns)? => {}
            _ => self.reject_command(who, verb, &nouns),
        }
        Ok(())
    }

    /// Authors' meanings first, then exits, then the ordinary meanings. Says whether there was one.
    pub(super) fn try_verb(&mut self, who: PlayerId, verb: &str, nouns: &[&str]) -> Result<bool, Fault> {
        // "hatch egg" is no wish to walk through another author's hatch.
        let is_bare = nouns.is_empty() || words::direction(verb).is_some();
        let allows: fn(&Passage) -> bool =
            if is_bare { |passage| !passage.needs_go } else { |passage| !passage.is_foreign };
        if self.run_handlers(who, verb, nouns)? || self.walk(who, verb, allows)? {
            return Ok(true);
        }
        match (verb, nouns) {
            ("take" | "drop" | "give" | "examine" | "read", _) => {
                self.handle_object_verb(who, verb, nouns).map(|()| true)
            }
            ("enter", []) => self.walk(who, "in", |_| true),
            ("exit" | "leave", []) => self.walk(who, "out", |_| true),
            ("climb", []) => self.walk(who, "up", |_| true),
            ("enter" | "climb", [.., exit]) => self.walk(who, words::direction(exit).unwrap_or(exit), |_| true),
            _ => Ok(false),
        }
    }

    /// Says whether a handler dealt with the command: a named thing's, the room's, or last of all a stranger's.
    fn run_handlers(&mut self, who: PlayerId, verb: &str, nouns: &[&str]) -> Result<bool, Fault> {
        let room = self.player(who).room;
        let mut reach = if nouns.is_empty() { Vec::new() } else { self.candidates(who, nouns) };
        // Of two things that a word fits, it means the one that knows the verb.
        reach.sort_by_cached_key(|&thing| (!self.knows_verb(thing, verb), !self.is_approved(thing)));
        let mut order = self.things_named(&reach, nouns);
        order.push(room);
        order.sort_by_key(|&id| self.is_stranger(id, room));
        for id in order {
            if self.run_handlers_of(id, who, verb, nouns)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn run_handlers_of(
        &mut self,
        id: DefId,
        who: PlayerId,
        verb: &str,
        nouns: &[&str],
    ) -> Result<bool, Fault> {
        let def = self.def(id).clone();
        let room = self.player(who).room;
        let frame = Frame { who: Some(who), here: Some(room), named: Some(id).filter(|&id| id != room), depth: 0 };
        // Away from its author's area an object can neither cling to a hand nor refuse to be cleared away.
        if matches!(verb, "take" | "drop") && def.author != self.def(room).author {
            return Ok(false);
        }
        // Nor can an unapproved area keep a player from picking up what is not its own.
        if verb == "take" && !self.is_approved(id) && !def.handlers.is_empty() {
            let reach = self.in_reach(who);
            let mut others = reach.into_iter().filter(|&thing| self.def(thing).author != def.author);
            if others.any(|thing| !self.things_named(&[thing], nouns).is_empty()) {
                return Ok(false);
            }
        }
        for handler in def.handlers.iter().filter(|handler| handler.verbs.iter().any(|own| own == verb)) {
            let is_meant = |own: &String| nouns.iter().any(|noun| words::fit(noun, own) > 0);
            if handler.nouns.is_empty() || handler.nouns.iter().any(is_meant) {
                let completion = self.run(id, handler.entry, frame)?;
                if completion != Completion::Continued || self.player(who).room != room {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn reject_command(&mut self, who: PlayerId, verb: &str, nouns: &[&str]) {
        let room = self.player(who).room;
        let reach = self.in_reach(who);
        let is_verb = words::is_command(verb) || self.local_verbs(room, &reach).any(|local| local == verb);
        // Not the room's verbs, which may be passwords.
        let suggestion =
            nearest(verb, reach.iter().flat_map(|&thing| &self.def(thing).handlers).map(|on| on.verbs[0].as_str()));
        let suggestion = suggestion.map(str::to_uppercase);
        let is_cave_verb = self.area(CAVE).flat_map(|(_, def)| &def.handlers).any(|on| on.verbs[0] == verb);
        let mentioned = self.mention(who, nouns).map(|(noun, _)| noun);
        let is_part = mentioned.is_none() && !nouns.is_empty() && self.whole_of(who, nouns).is_some();
        let answer = match verb {
            _ if words::direction(verb).is_some() => "You cannot go that way.".into(),
            "wait" => "Time passes.".into(),
            "listen" => "You hear nothing new.".into(),
            "hint" => self.general_hint(who),
            "search" => "You find nothing more than you can see.".into(),
            _ if !is_verb && suggestion.is_some() => {
                format!("I don't know \"{verb}\". Did you mean {}?", suggestion.unwrap_or_default())
            }
            _ if is_part || !self.things_named(&reach, nouns).is_empty() => {
                format!("You try to {verb} it, but nothing comes of that.")
            }
            _ if mentioned.is_some() => {
                format!("You try to {verb} the {}, but nothing comes of that.", mentioned.unwrap_or_default())
            }
            _ if is_verb && nouns.is_empty() => format!("What do you want to {verb}?"),
            _ if is_verb => "You see no such thing here.".into(),
            _ if !self.things_named(&reach, &[verb]).is_empty() => format!("What do you want to do with the {verb}?"),
            _ if is_cave_verb && !nouns.is_empty() => "You see no such thing here.".into(),
            _ => match nearest(verb, words::all().filter(|word| word.len() > 2)) {
                Some(word) => format!("I don't know \"{verb}\". Did you mean {}?", word.to_uppercase()),
                None => format!("I don't know \"{verb}\" here. HELP lists the usual commands."),
            },
        };
        let is_an_answer = matches!(verb, "wait" | "listen" | "hint" | "search");
        self.tell(who, if is_an_answer { Tone::Plain } else { Tone::Refusal }, &answer);
    }

    /// The hint in a room that has none of its own, or none left to give.
    fn general_hint(&mut self, who: PlayerId) -> String {
        let lamp = self.carried(who).find(|&thing| self.def(thing).light.is_some() && self.knows_verb(thing, "light"));
        let treasure = self.carried(who).find(|&thing| self.treasure_value(who, thing).is_ok());
        match (self.can_see(who), lamp, treasure.map(|thing| &self.def(thing).title)) {
            (false, Some(lamp), _) => {
                format!("You have a light with you: LIGHT {}.", self.def(lamp).nouns[0].to_uppercase())
            }
            (false, None, _) => "You need a light. There is a lamp in the lodge, north of the start.".into(),
            (true, _, Some(title)) if self.def(self.player(who).room).lockers => {
                format!("You carry {title}. BANK it here.")
            }
            (true, _, Some(title)) => format!("You carry {title}. BANK it at the lockers, north of the start."),
            (true, _, None) => "Nothing here needs a trick now. EXAMINE whatever catches your eye.".into(),
        }
    }

    /// The file's sections each begin with `@` and the words that ask for it. The first is for any other word.
    fn help(&mut self, who: PlayerId, topic: Option<&str>) {
        let mut sections = HELP.split('@').filter_map(|section| section.split_once('\n'));
        let general = sections.next();
        let topic = topic.map(|topic| words::known(topic).unwrap_or(topic));
        let found =
            sections.find(|(header, _)| topic.is_some_and(|topic| words::best(topic, header.split(' ')).is_some()));
        self.tell(who, Tone::Plain, found.or(general).unwrap_or_default().1.trim_end());
    }
}
