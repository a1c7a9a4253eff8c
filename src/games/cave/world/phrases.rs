//! Commands of more than a verb and a noun: `and`, `then`, `all except`, and `turn on`.

use super::nouns::words_of;
use super::verbs::MAX_WORDS;
use super::vm::Fault;
use super::{DefId, PlayerId, World};
use crate::games::cave::wire::Tone;
use crate::games::cave::words::{self, FILLERS};

/// Verbs whose words are free text, to the end of the line.
const QUOTING: [&str; 9] = ["say", "shout", "tell", "emote", "password", "dig", "describe", "make", "help"];
/// Verbs that take a list of things.
pub(super) const LISTING: [&str; 4] = ["take", "drop", "examine", "bank"];
const MAX_LISTED: usize = 24;

/// The parts of a list such as "the lamp, rope and brass key", each as its words.
pub(super) fn list_items(lower: &str) -> Vec<Vec<&str>> {
    let parts = lower.split(',').flat_map(|part| part.split(" and "));
    let items = parts.map(|part| words_of(part).filter(|&word| word != "and").take(MAX_WORDS).collect::<Vec<&str>>());
    items.filter(|item| !item.is_empty()).take(MAX_LISTED).collect()
}

/// If the words are "all", perhaps with "except" and a list, that list.
pub(super) fn exceptions(lower: &str) -> Option<&str> {
    let mut rest = lower.trim_start();
    let mut says_all = false;
    loop {
        let (word, after) = rest.split_at(rest.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(rest.len()));
        rest = after.trim_start_matches(|letter: char| !letter.is_alphanumeric());
        match word {
            "all" | "everything" => says_all = true,
            "except" | "but" | "apart" | "excluding" | "save" if says_all => {
                return Some(rest).filter(|it| !it.is_empty());
            }
            "" => return says_all.then_some(""),
            "up" | "down" | "in" | "into" | "my" | "the" | "of" | "it" | "locker" | "lockers" | "treasure"
            | "treasures" => {}
            _ => return None,
        }
    }
}

impl World {
    /// Cuts the first command off the words that follow its verb. Gives its own words, and the commands after it.
    pub(crate) fn split_commands<'a>(&mut self, who: PlayerId, verb: &str, rest: &'a str) -> (&'a str, &'a str) {
        if rest.is_empty() || QUOTING.contains(&verb) {
            return (rest, "");
        }
        let mut end = 0;
        for piece in rest.split_inclusive(' ').take(4 * MAX_LISTED) {
            let start = end;
            end += piece.len();
            let word = piece.trim_end();
            let after = rest[end..].trim_start();
            let own = if word.eq_ignore_ascii_case("then") || word.eq_ignore_ascii_case("and") { start } else { end };
            let splits = word.eq_ignore_ascii_case("then")
                || word.ends_with(['.', ';'])
                || ((own == start || word.ends_with(',')) && self.begins_command(who, verb, after));
            if splits {
                let after = after.strip_prefix("and ").unwrap_or(after);
                return (
                    rest[..own].trim_end_matches([' ', ',', ';', '.']),
                    after.strip_prefix("then ").unwrap_or(after),
                );
            }
        }
        (rest, "")
    }

    /// Whether what follows "and" or a comma is another command, and not another thing for this verb.
    fn begins_command(&mut self, who: PlayerId, verb: &str, after: &str) -> bool {
        let lower = after.to_lowercase();
        let mut words = words_of(&lower);
        let Some(word) = words.next() else { return false };
        let is_alone = words.next().is_none_or(|next| next == "and" || next == "then");
        let reach = self.in_reach(who);
        self.effort += 200 * reach.len();
        if FILLERS.contains(&word) || matches!(word, "and" | "except" | "but") {
            return false;
        }
        let is_noun = reach.iter().any(|&thing| self.def(thing).nouns.iter().any(|noun| noun == word));
        let room = self.player(who).room;
        let is_verb = word == "then"
            || words::is_command(word)
            || self.has_exit(room, word)
            || self.local_verbs(room, &reach).any(|local| local == word);
        if is_noun { is_verb && !is_alone } else { is_verb || !(LISTING.contains(&verb) || verb == "put") }
    }

    /// Takes out of `things` those that a list of exceptions names. If a part of the list names nothing in reach, says
    /// so and gives false: the player meant to spare something.
    pub(super) fn spare(&mut self, who: PlayerId, things: &mut Vec<DefId>, exceptions: &str) -> bool {
        let reach = self.in_reach(who);
        let it = self.word_for_it(who).unwrap_or_default();
        for mut item in list_items(exceptions) {
            for word in item.iter_mut().filter(|word| **word == "it") {
                *word = &it;
            }
            self.effort += 200 * reach.len();
            let mut spared = self.things_named(things, &item);
            // "except coin" spares every coin.
            spared.extend(
                things
                    .iter()
                    .filter(|&&thing| item.iter().all(|word| self.def(thing).nouns.iter().any(|own| own == word))),
            );
            if spared.is_empty() && self.things_named(&reach, &item).is_empty() {
                let refusal = format!("I see no \"{}\" to leave out, so I have done nothing.", item.join(" "));
                self.tell(who, Tone::Refusal, &refusal);
                return false;
            }
            things.retain(|thing| !spared.contains(thing));
        }
        true
    }

    /// Carries out `turn on`, `switch off`, `put out` and the like with the verb that the thing knows, if it has one.
    pub(super) fn switch(&mut self, who: PlayerId, verb: &str, nouns: &[&str]) -> Result<bool, Fault> {
        let (particle, nouns) = match nouns {
            [particle @ ("on" | "off" | "out"), rest @ ..] | [rest @ .., particle @ ("on" | "off" | "out")] => {
                (*particle, rest)
            }
            _ => return Ok(false),
        };
        let meanings: &[&str] = match (verb, particle) {
            ("turn" | "switch", "on") => &["light", "start", "use"],
            ("turn" | "switch", _) | ("put" | "blow", "out") => &["douse", "extinguish", "snuff", "stop"],
            _ => return Ok(false),
        };
        let reach = self.candidates(who, nouns);
        let Some(&thing) = self.things_named(&reach, nouns).first() else { return Ok(false) };
        let meaning = [&verb].into_iter().chain(meanings).find(|meaning| self.knows_verb(thing, meaning));
        meaning.map_or(Ok(false), |meaning| self.try_verb(who, meaning, nouns))
    }
}
