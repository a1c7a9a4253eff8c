//! What the server has to say about a match: why it refused something, what the school's server would have refused, and
//! each player's lines.

use std::collections::BTreeSet;

use super::clock::{GameTime, UNIT};
use super::gui::GuiFeed;
use super::world::Player;
use crate::serve::Outbox;

/// The kind of a journal's [`Entry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Explanation,
    Warning,
    /// A line from a player.
    Received,
    /// A line to a player.
    Sent,
}

/// One thing that the server has to say. Its text holds no control code.
#[derive(Clone, Debug)]
pub struct Entry {
    pub unit: u64,
    pub topic: Topic,
    /// The player's number and team.
    pub player: Option<(u64, usize)>,
    pub text: String,
}

/// The entries that have not been taken yet, and which kinds are wanted. Warnings always are.
#[derive(Default)]
pub struct Journal {
    pub keeps_explanations: bool,
    pub keeps_lines: bool,
    /// Whether any GUI has asked for explanations, and the players whose lines any has asked for.
    pub(super) is_watched: bool,
    pub(super) traced: BTreeSet<u64>,
    fresh: Vec<Entry>,
    kept: Vec<Entry>,
    warned: BTreeSet<(&'static str, Option<usize>)>,
}

impl Journal {
    /// Removes the entries so far.
    pub fn take(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.kept)
    }

    fn add(&mut self, topic: Topic, player: Option<&Player>, text: String) {
        self.fresh.push(Entry { unit: 0, topic, player: player.map(|player| (player.number, player.team)), text });
    }

    /// `text` is called only if somebody is listening.
    pub(super) fn explain(&mut self, player: Option<&Player>, text: impl FnOnce() -> String) {
        if self.keeps_explanations || self.is_watched {
            self.add(Topic::Explanation, player, text());
        }
    }

    /// Gives each warning once for each team.
    pub(super) fn warn(&mut self, player: Option<&Player>, text: &'static str) {
        if self.warned.insert((text, player.map(|player| player.team))) {
            self.add(Topic::Warning, player, text.to_owned());
        }
    }

    /// Notes one line, or several, that a player sent or was sent.
    #[inline]
    pub(super) fn trace(&mut self, topic: Topic, player: &Player, lines: &[u8]) {
        if self.keeps_lines || (self.is_watched && self.traced.contains(&player.number)) {
            for line in String::from_utf8_lossy(lines.strip_suffix(b"\n").unwrap_or(lines)).split('\n') {
                let mut text = String::new();
                for letter in line.chars() {
                    if letter.is_control() { text.extend(letter.escape_default()) } else { text.push(letter) }
                }
                self.add(topic, Some(player), text);
            }
        }
    }

    /// Sends a player a line, and notes it.
    pub(super) fn send(&mut self, player: &Player, line: &[u8], out: &mut Outbox) {
        out.send(player.client, line);
        self.trace(Topic::Sent, player, line);
    }

    /// Dates the new entries, and hands them to those who want them.
    #[inline]
    pub(super) fn publish(&mut self, time: GameTime, guis: &mut GuiFeed, out: &mut Outbox) {
        if self.fresh.is_empty() {
            return;
        }
        for mut entry in self.fresh.drain(..) {
            entry.unit = time / UNIT;
            let is_kept = match entry.topic {
                Topic::Explanation => self.keeps_explanations,
                Topic::Warning => true,
                Topic::Received | Topic::Sent => self.keeps_lines,
            };
            guis.relay(&entry, self.keeps_explanations, out);
            if is_kept {
                self.kept.push(entry);
            }
        }
    }
}
