//! Talk, scores, and keepers' judgements.

use std::cmp::Reverse;

use super::visibility::sentence;
use super::{PlayerId, World};
use crate::games::cave::lang::DefKind;
use crate::games::cave::text::{count, first_word};
use crate::games::cave::wire::Tone;

const TABLE_ROWS: usize = 10;
const MAX_AREAS_LISTED: usize = 200;
const MAX_OPEN_ROOMS_LISTED: usize = 12;

impl World {
    fn online(&self) -> impl Iterator<Item = PlayerId> {
        self.players().filter(|&who| self.player_state(who).online)
    }

    /// Says whether there is anything to say, and asks for it if not.
    fn require_text(&mut self, who: PlayerId, words: &str, example: &str) -> bool {
        if words.is_empty() {
            self.tell(who, Tone::Refusal, &format!("Add the words, like this: {example}"));
        }
        !words.is_empty()
    }

    pub(super) fn say(&mut self, who: PlayerId, words: &str) {
        if self.require_text(who, words, "SAY hello") {
            let heard = format!("{} says, \"{words}\"", self.player(who).name);
            self.tell_room(self.player(who).room, Some(who), Tone::Speech, &heard);
            self.tell(who, Tone::Speech, &format!("You say, \"{words}\""));
        }
    }

    pub(super) fn emote(&mut self, who: PlayerId, action: &str) {
        if self.require_text(who, action, "EMOTE waves") {
            // The star keeps it from passing for something that really happened.
            self.tell_room(
                self.player(who).room,
                None,
                Tone::Speech,
                &format!("* {} {}", self.player(who).name, action.trim()),
            );
        }
    }

    pub(super) fn shout(&mut self, who: PlayerId, words: &str) {
        if self.require_text(who, words, "SHOUT hello") {
            let heard = format!("{} shouts, \"{words}\"", self.player(who).name);
            let others: Vec<PlayerId> = self.online().filter(|&other| other != who).collect();
            for other in others {
                self.tell(other, Tone::Speech, &heard);
            }
            self.tell(who, Tone::Speech, &format!("You shout, \"{words}\""));
        }
    }

    pub(super) fn whisper(&mut self, who: PlayerId, rest: &str) {
        let (name, words) = first_word(rest);
        if !self.require_text(who, words, "TELL Ann hello") {
            return;
        }
        let Some(other) = self.player_named(name).filter(|&other| self.player_state(other).online) else {
            self.tell(who, Tone::Refusal, &format!("Nobody called {name} is in the cave. WHO lists those who are."));
            return;
        };
        self.tell(other, Tone::Speech, &format!("{} tells you, \"{words}\"", self.player(who).name));
        self.tell(who, Tone::Speech, &format!("You tell {}, \"{words}\"", self.player(other).name));
    }

    pub(super) fn list_players(&mut self, who: PlayerId) {
        self.tell_with(who, Tone::Speech, |world, out| {
            sentence(out, "In the cave: ", world.online().map(|other| world.player(other).name.as_str()));
        });
    }

    pub(super) fn show_score(&mut self, who: PlayerId) {
        let player = self.player(who);
        let rooms = || self.definitions().filter(|(_, def)| def.kind == DefKind::Room);
        let seen = rooms().filter(|(id, _)| player.visited.contains(id)).count();
        let score = count(player.score(), "point");
        let written = player.author_points;
        let text = format!(
            "You have {score}, {written} of them for writing, and have seen {seen} of {} rooms.",
            rooms().count()
        );
        self.tell(who, Tone::Plain, &text);
    }

    /// All but the built-in authors, the best first.
    pub(crate) fn ranking(&self) -> Vec<PlayerId> {
        let mut ranked: Vec<PlayerId> = self.players().filter(|who| !who.is_built_in()).collect();
        ranked.sort_by_key(|&who| Reverse(self.player(who).score()));
        ranked
    }

    /// Those who have defined anything, oldest first.
    pub(crate) fn authors(&self) -> Vec<PlayerId> {
        let mut has_written = vec![false; self.player_states.len()];
        for (_, def) in self.definitions() {
            has_written[def.author.index()] = true;
        }
        self.players().filter(|who| has_written[who.index()]).collect()
    }

    pub(super) fn show_scores(&mut self, who: PlayerId) {
        let ranked = self.ranking();
        let shown = ranked.iter().enumerate().filter(|&(place, &other)| place < TABLE_ROWS || other == who);
        let rows = shown.map(|(place, &other)| {
            let player = self.player(other);
            format!("\n{:>3} {:<16} {:>6} {:>7}", place + 1, player.name, player.score(), player.author_points)
        });
        self.tell(who, Tone::Table, &format!("    Name              Score Writing{}", rows.collect::<String>()));
    }

    pub(super) fn list_areas(&mut self, who: PlayerId) {
        let mut areas =
            Vec::from_iter(self.authors().into_iter().take(MAX_AREAS_LISTED).map(|author| (author, 0, Vec::new())));
        for (id, def) in self.definitions() {
            let Ok(area) = areas.binary_search_by_key(&def.author, |area| area.0) else { continue };
            let (_, rooms, open) = &mut areas[area];
            *rooms += usize::from(def.kind == DefKind::Room);
            if def.open && open.len() < MAX_OPEN_ROOMS_LISTED {
                open.push(self.full_name(id));
            }
        }
        for (author, rooms, open) in areas {
            let author = self.player(author);
            let standing = if author.approved { "approved" } else { "waiting for a keeper" };
            let mut line = format!("{}: {}, {standing}.", author.name, count(rooms, "room"));
            sentence(&mut line, " Open to links: ", open.iter().map(String::as_str));
            self.tell(who, Tone::Plain, &line);
        }
    }

    pub(super) fn approve_command(&mut self, who: PlayerId, name: &str, approved: bool) {
        let outcome = match self.player_named(name) {
            _ if !self.player(who).keeper => Err("Only keepers judge areas.".into()),
            Some(author) => self.approve(author, approved),
            None => Err("Name an author. AREAS lists them.".into()),
        };
        match outcome {
            Ok(done) => self.tell(who, Tone::Plain, &done),
            Err(refusal) => self.tell(who, Tone::Refusal, &refusal),
        }
    }

    pub fn approve(&mut self, author: PlayerId, approved: bool) -> Result<String, String> {
        let name = self.player(author).name.clone();
        if author.is_built_in() {
            return Err(format!("The area of {name} is always approved."));
        } else if !self.definitions().any(|(_, def)| def.author == author) {
            return Err(format!("{name} has written nothing yet."));
        }
        self.player_mut(author).approved = approved;
        self.find_hiding_places();
        let (tone, standing) = if approved { (Tone::Gain, "approved") } else { (Tone::Loss, "no longer approved") };
        self.send_mail(author, tone, format!("Your area is {standing}."));
        Ok(format!("The area of {name} is {standing}."))
    }
}
