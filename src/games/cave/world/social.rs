//! Talk and scores.

use std::cmp::Reverse;

use super::visibility::sentence;
use super::{PlayerId, World};
use crate::games::cave::lang::DefKind;
use crate::games::cave::text::{count, first_word};
use crate::games::cave::wire::Tone;

const TABLE_ROWS: usize = 10;

impl World {
    pub(super) fn online(&self) -> impl Iterator<Item = PlayerId> {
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
        let name = name.trim_end_matches([',', ':', ';']);
        let is_in = |other: &PlayerId| self.player_state(*other).online || self.player_state(*other).away;
        let Some(other) = self.player_named(name).filter(is_in) else {
            self.tell(who, Tone::Refusal, &format!("Nobody called {name} is in the cave. WHO lists those who are."));
            return;
        };
        self.send_mail(other, Tone::Speech, format!("{} tells you, \"{words}\"", self.player(who).name));
        self.tell(who, Tone::Speech, &format!("You tell {}, \"{words}\"", self.player(other).name));
        if self.player_state(other).away {
            self.tell(who, Tone::Event, "They are away, and will read it when they come back.");
        }
    }

    pub(super) fn list_players(&mut self, who: PlayerId) {
        self.tell_with(who, Tone::Speech, |world, out| {
            sentence(out, "In the cave: ", world.online().map(|other| world.player(other).name.as_str()));
        });
    }

    pub(super) fn show_score(&mut self, who: PlayerId) {
        let player = self.player(who);
        let seen = player.visited.iter().filter(|&&id| self.def(id).kind == DefKind::Room).count();
        let score = count(player.score(), "point");
        let written = player.author_points;
        let text = format!(
            "You have {score}, {written} of them for writing, and have seen {seen} of {} rooms.",
            self.room_count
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
        self.players().filter(|&who| self.area(who).next().is_some()).collect()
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
}
