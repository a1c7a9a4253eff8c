//! From a typed line to what it does.

use super::visibility::sentence;
use super::vm::{Completion, Fault, Frame};
use super::{DefId, PlayerId, World};
use crate::games::cave::text::{first_word, nearest};
use crate::games::cave::wire::Tone;
use crate::games::cave::words::{self, FILLERS};

const HELP: &str = include_str!("../../../../res/cave/help.txt");
const INSTRUCTIONS: &str = include_str!("../../../../res/cave/instructions.txt");
/// After the verb. Any more are ignored.
const MAX_WORDS: usize = 8;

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
        let typed = if typed == "?" { "?" } else { typed.trim_end_matches(['.', '!', ',', '?']) };
        if let Some(verb) = words::known(typed) {
            return (verb.into(), rest);
        }
        let room = self.player(who).room;
        let reach = self.in_reach(who);
        let exits = self.entity(room).passages.iter().map(|&passage| self.exit_word(room, passage));
        let everywhere = words::all().filter(|word| words::is_long_enough(typed, word));
        let verb = words::best(typed, exits.chain(self.local_verbs(room, &reach)).chain(everywhere)).unwrap_or(typed);
        (words::known(verb).unwrap_or(verb).into(), rest)
    }

    /// Carries out what [`World::parse_verb`] gave.
    pub fn command(&mut self, who: PlayerId, verb: &str, rest: &str) {
        self.transact(Some(who), |world| world.dispatch(who, verb, rest));
    }

    fn dispatch(&mut self, who: PlayerId, verb: &str, rest: &str) -> Result<(), Fault> {
        let lower = rest.to_lowercase();
        let nouns = lower.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let nouns: Vec<&str> = nouns.filter(|word| !word.is_empty()).take(MAX_WORDS).collect();
        match (verb, nouns.as_slice()) {
            ("look", [] | ["around"]) => self.look(who)?,
            ("look", _) => self.dispatch(who, "examine", rest)?,
            ("go", []) => self.tell(who, Tone::Refusal, "Go where? Name an exit, such as NORTH."),
            ("go", [.., exit]) => {
                let verb = self.parse_verb(who, exit).0;
                let verb = if verb == "back" || verb == "home" || !words::is_reserved(&verb) { &verb } else { "exits" };
                self.dispatch(who, verb, "")?;
            }
            ("back", _) => self.go_back(who)?,
            ("home", _) => self.go_home(who)?,
            ("exits", _) => self.list_exits(who),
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
            ("areas", _) => self.list_areas(who),
            ("approve" | "unapprove", _) => self.approve_command(who, rest, verb == "approve"),
            ("help", _) => self.help(who, nouns.first().copied()),
            ("instructions", _) => self.tell(who, Tone::Plain, INSTRUCTIONS.trim_end()),
            ("no", _) => self.tell(who, Tone::Plain, "Very well. HELP is there if you want it."),
            ("locker", _) => self.open_locker(who),
            ("bank", _) => self.bank(who, &nouns),
            ("open" | "examine" | "put" | "take" | "drop" | "search", [before @ .., last])
                if words::best(last, ["locker", "lockers"]).is_some() && self.def(self.player(who).room).lockers =>
            {
                match verb {
                    "put" | "drop" => self.bank(who, before),
                    "take" => self.tell(who, Tone::Refusal, "What goes into a locker does not come out again."),
                    _ => self.open_locker(who),
                }
            }
            ("put", ["down", ..] | [.., "down"]) => self.dispatch(who, "drop", rest)?,
            ("take" | "drop", ["all" | "everything"] | ["up", "all"]) => self.handle_all(who, verb)?,
            _ if self.try_verb(who, verb, &nouns)? => {}
            _ => self.reject_command(who, verb, &nouns),
        }
        Ok(())
    }

    /// Authors' meanings first, then exits, then the ordinary meanings. Says whether there was one.
    pub(super) fn try_verb(&mut self, who: PlayerId, verb: &str, nouns: &[&str]) -> Result<bool, Fault> {
        if self.run_handlers(who, verb, nouns)? || self.walk(who, verb)? {
            return Ok(true);
        }
        match (verb, nouns) {
            ("take" | "drop" | "give" | "examine" | "read", _) => {
                self.handle_object_verb(who, verb, nouns).map(|()| true)
            }
            ("enter", []) => self.walk(who, "in"),
            ("exit" | "leave", []) => self.walk(who, "out"),
            ("climb", []) => self.walk(who, "up"),
            ("enter" | "climb", [.., exit]) => self.walk(who, words::direction(exit).unwrap_or(exit)),
            _ => Ok(false),
        }
    }

    /// The things that the words name, the best fit first. Of equals, the first of `among` wins.
    pub(super) fn things_named(&self, among: &[DefId], nouns: &[&str]) -> Vec<DefId> {
        let fit =
            |noun: &str, thing: DefId| self.def(thing).nouns.iter().map(|own| words::fit(noun, own)).max().unwrap_or(0);
        let in_all = |thing: DefId| nouns.iter().map(|noun| u32::from(fit(noun, thing))).sum::<u32>();
        let mut named = Vec::new();
        for noun in nouns.iter().filter(|noun| !FILLERS.contains(noun)) {
            let fitting = among.iter().rev().filter(|&&thing| fit(noun, thing) > 0);
            let best = fitting.max_by_key(|&&thing| (fit(noun, thing), in_all(thing)));
            if let Some(&best) = best
                && !named.contains(&best)
            {
                named.push(best);
            }
        }
        named
    }

    /// Says whether a handler dealt with the command.
    fn run_handlers(&mut self, who: PlayerId, verb: &str, nouns: &[&str]) -> Result<bool, Fault> {
        let mut reach = if nouns.is_empty() { Vec::new() } else { self.in_reach(who) };
        // Of two things that a word fits, it means the one that knows the verb.
        let knows_verb = |thing: DefId| self.def(thing).handlers.iter().flat_map(|on| &on.verbs).any(|own| own == verb);
        reach.sort_by_key(|&thing| (!knows_verb(thing), !self.is_approved(thing)));
        for thing in self.things_named(&reach, nouns) {
            if self.run_handlers_of(thing, who, verb, nouns)? {
                return Ok(true);
            }
        }
        self.run_handlers_of(self.player(who).room, who, verb, nouns)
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
        let is_verb = words::known(verb).is_some() || self.local_verbs(room, &reach).any(|local| local == verb);
        // Not the room's verbs, which may be passwords.
        let suggestion =
            nearest(verb, reach.iter().flat_map(|&thing| &self.def(thing).handlers).map(|on| on.verbs[0].as_str()));
        let answer = match verb {
            _ if words::direction(verb).is_some() => "You cannot go that way.".into(),
            "wait" => "Time passes.".into(),
            "listen" => "You hear nothing new.".into(),
            "hint" => "Nothing here needs a trick. EXAMINE whatever catches your eye.".into(),
            "search" => "You find nothing more than you can see.".into(),
            _ if !is_verb && suggestion.is_some() => {
                format!("I don't know \"{verb}\". Did you mean {}?", suggestion.unwrap_or_default().to_uppercase())
            }
            _ if !self.things_named(&reach, nouns).is_empty() => {
                format!("You try to {verb} it, but nothing comes of that.")
            }
            _ if is_verb && nouns.is_empty() => format!("What do you want to {verb}?"),
            _ if is_verb => "You see no such thing here.".into(),
            _ if !self.things_named(&reach, &[verb]).is_empty() => format!("What do you want to do with the {verb}?"),
            _ if self.entities.iter().flat_map(|entity| &entity.def.handlers).any(|on| on.verbs[0] == verb)
                && !nouns.is_empty() =>
            {
                "You see no such thing here.".into()
            }
            _ => match nearest(verb, words::all().filter(|word| word.len() > 2)) {
                Some(word) => format!("I don't know \"{verb}\". Did you mean {}?", word.to_uppercase()),
                None => format!("I don't know \"{verb}\" here. HELP lists the usual commands."),
            },
        };
        self.tell(who, Tone::Refusal, &answer);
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
