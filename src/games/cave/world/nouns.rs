//! Finding the things that a player's words name.

use super::{DefId, Place, PlayerId, World};
use crate::games::cave::words::{self, FILLERS};

/// The words of a text that may be nouns.
pub(super) fn words_of(lower: &str) -> impl Iterator<Item = &str> {
    lower.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

impl World {
    /// The things that the words name, the best fit first. Of equals, the first of `among` wins.
    pub(super) fn things_named(&self, among: &[DefId], nouns: &[&str]) -> Vec<DefId> {
        let nouns: Vec<&str> = nouns.iter().copied().filter(|noun| !FILLERS.contains(noun)).collect();
        let fit = |noun: &str, thing: DefId| self.def(thing).nouns.iter().map(|own| words::fit(noun, own)).max();
        let fits: Vec<Vec<u8>> =
            among.iter().map(|&thing| nouns.iter().map(|noun| fit(noun, thing).unwrap_or(0)).collect()).collect();
        let mut named = Vec::new();
        for noun in 0..nouns.len() {
            let fitting = among.iter().zip(&fits).rev().filter(|(_, fits)| fits[noun] > 0);
            let best =
                fitting.max_by_key(|(_, fits)| (fits[noun], fits.iter().map(|&fit| u32::from(fit)).sum::<u32>()));
            if let Some((&best, _)) = best
                && !named.contains(&best)
            {
                named.push(best);
            }
        }
        named
    }

    /// The things in reach that the words may mean. One from an unapproved area never stands in for what belongs here:
    /// if the words name anything else, it counts only when it is carried and has a word to itself.
    pub(super) fn candidates(&mut self, who: PlayerId, nouns: &[&str]) -> Vec<DefId> {
        let room = self.player(who).room;
        let mut reach = self.in_reach(who);
        self.effort += nouns.len() * reach.iter().map(|&thing| 10 + 2 * self.def(thing).nouns.len()).sum::<usize>();
        let natives: Vec<DefId> = reach.iter().copied().filter(|&thing| !self.is_stranger(thing, room)).collect();
        if natives.len() == reach.len() {
            return reach;
        }
        let mut own_words = nouns.to_vec();
        own_words.retain(|noun| self.things_named(&natives, &[noun]).is_empty());
        let names_a_native = own_words.len() < nouns.len();
        let is_scenery = self.mention(who, nouns).is_some();
        reach.retain(|&thing| {
            if !self.is_stranger(thing, room) {
                true
            } else if self.place_for(thing, Some(who)) == Place::Carried(who) {
                !self.things_named(&[thing], &own_words).is_empty()
            } else {
                !names_a_native && !is_scenery
            }
        });
        reach
    }

    /// The last of the nouns that the room's description mentions, and the sentence that does.
    pub(super) fn mention<'a>(&mut self, who: PlayerId, nouns: &[&'a str]) -> Option<(&'a str, String)> {
        let room = self.player(who).room;
        if nouns.is_empty() || !self.can_see(who) {
            return None;
        }
        let backdrop = self.backdrop_of(room);
        let mut description = String::new();
        for id in [room].into_iter().chain(backdrop) {
            for (text, condition) in &self.def(id).clone().description {
                if self.eval_condition_or_false(id, *condition, who) {
                    description.extend([text, " "]);
                }
            }
        }
        description.push_str(&self.def(room).title);
        self.effort += description.len() * nouns.len();
        nouns.iter().rev().find_map(|&noun| {
            let sentence = description.split_inclusive(['.', '!', '?']).find(|it| words::mentions(it, noun))?;
            Some((noun, sentence.trim().to_owned()))
        })
    }

    /// The thing in reach whose description mentions one of the nouns.
    pub(super) fn whole_of(&mut self, who: PlayerId, nouns: &[&str]) -> Option<DefId> {
        const MAX_BYTES_SEARCHED: usize = 20_000;
        let room = self.player(who).room;
        let mut searched = 0;
        let whole = self.in_reach(who).into_iter().filter(|&thing| !self.is_stranger(thing, room)).find(|&thing| {
            self.def(thing).description.iter().any(|(text, _)| {
                searched += text.len();
                searched < MAX_BYTES_SEARCHED && nouns.iter().any(|noun| words::mentions(text, noun))
            })
        });
        self.effort += searched.min(MAX_BYTES_SEARCHED) * nouns.len();
        whole
    }

    /// Makes "it" mean the one thing that a player has just been shown, if there is exactly one.
    pub(super) fn point_it_at_only_thing(&mut self, who: PlayerId) {
        let mut listed = self.things_in_room(who).filter(|&thing| !self.def(thing).scenery);
        let only_thing = listed.next().filter(|_| listed.next().is_none());
        drop(listed);
        if only_thing.is_some() {
            self.player_state_mut(who).it = only_thing;
        }
    }

    /// A word for the thing that "it" means, if that is in reach.
    pub(super) fn word_for_it(&mut self, who: PlayerId) -> Option<String> {
        let reach = self.in_reach(who);
        let it = self.player_state(who).it.filter(|it| reach.contains(it))?;
        let nouns = &self.def(it).nouns;
        let is_its_alone =
            |noun: &&String| reach.iter().all(|&other| other == it || !self.def(other).nouns.contains(noun));
        nouns.iter().take(8).find(is_its_alone).or(nouns.first()).cloned()
    }

    /// The name in source of the player's own thing in reach that the words name.
    pub(crate) fn own_thing_named(&mut self, who: PlayerId, words: &str) -> Option<String> {
        let lower = words.to_lowercase();
        let nouns: Vec<&str> = words_of(&lower).take(super::verbs::MAX_WORDS).collect();
        let mut reach = self.in_reach(who);
        reach.retain(|&thing| self.def(thing).author == who && !self.def(thing).backdrop);
        reach.retain(|&thing| {
            nouns.iter().all(|noun| FILLERS.contains(noun) || self.things_named(&[thing], &[noun]) == [thing])
        });
        self.things_named(&reach, &nouns).first().map(|&thing| self.def(thing).name.clone())
    }
}
