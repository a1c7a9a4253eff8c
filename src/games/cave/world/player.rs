//! Players: their records, and their coming, going and dying.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{DefId, JournalEntry, OPERATOR, Place, PlayerState, RecordKey, World};
use crate::games::cave::text::{count, list};
use crate::games::cave::wire::Tone;

/// In points, for staying idle or away past the limit.
const FORCED_LEAVING_COST: u32 = 3;
const MAX_PLAYERS: usize = 100_000;
const MAX_MAIL: usize = 10;

/// The number of a player, in the order of registration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub(super) u32);

impl PlayerId {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether it is an author that nobody logs in as.
    pub(crate) fn is_built_in(self) -> bool {
        self <= OPERATOR
    }
}

/// A player's stored record. The order of its fields is part of the format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Player {
    pub name: String,
    /// Empty if there is no password, and then nobody can log in from elsewhere.
    pub password_hash: String,
    /// Made in the game window of the PC that holds the cave, which needs no password for it.
    pub local: bool,
    pub keeper: bool,
    /// Whether a keeper has approved this author's area as it now stands.
    pub approved: bool,
    pub room: DefId,
    pub points: u32,
    /// Earned by others' visits. Nothing takes these away.
    pub author_points: u32,
    pub visited: BTreeSet<DefId>,
    /// Rooms that were seen while they did not count.
    pub(super) uncounted: BTreeSet<DefId>,
    pub(super) personal: BTreeMap<DefId, i32>,
    /// Copies of generic objects that are not hidden.
    pub(super) private: BTreeMap<DefId, Place>,
    /// By title: how many times, and for how many points in all.
    pub banked: BTreeMap<String, (u32, u32)>,
    /// Messages to be read at the next visit.
    pub(super) mail: Vec<String>,
}

impl Player {
    pub fn score(&self) -> u32 {
        self.points.saturating_add(self.author_points)
    }
}

impl World {
    pub(super) fn player_state(&self, who: PlayerId) -> &PlayerState {
        &self.player_states[who.index()]
    }

    pub(super) fn player_state_mut(&mut self, who: PlayerId) -> &mut PlayerState {
        &mut self.player_states[who.index()]
    }

    pub fn player(&self, who: PlayerId) -> &Player {
        &self.player_state(who).player
    }

    pub(super) fn player_mut(&mut self, who: PlayerId) -> &mut Player {
        if !self.journalled.contains(&who) {
            self.journalled.push(who);
            self.journal.push(JournalEntry::Player(who, Box::new(self.player(who).clone())));
        }
        &mut self.player_state_mut(who).player
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> + use<> {
        (0..self.player_states.len() as u32).map(PlayerId)
    }

    /// Finds a player by name, in any letter case.
    pub fn player_named(&self, name: &str) -> Option<PlayerId> {
        self.player_ids.get(&fold_case(name)).copied()
    }

    /// Why a new player cannot have this name, if there is a reason.
    pub(crate) fn name_error(&self, name: &str) -> Option<String> {
        // The language must be able to spell every author.
        let fits = |letter: char| {
            letter.is_alphanumeric() && matches!(letter, '0'..='z' | 'À'..='\u{1FFF}' | '\u{3040}'..='\u{D7AF}')
        };
        if !(2..=16).contains(&name.chars().count())
            || !name.chars().all(fits)
            || !name.starts_with(char::is_alphabetic)
        {
            Some("A name is one word of 2 to 16 letters and digits, and starts with a letter.".into())
        } else if self.player_named(name).is_some() {
            Some(format!("The name {name} is taken."))
        } else {
            (self.player_states.len() >= MAX_PLAYERS).then(|| "This cave has no room for more players.".into())
        }
    }

    pub fn register(&mut self, name: &str, password_hash: String, local: bool) -> Result<PlayerId, String> {
        if let Some(error) = self.name_error(name) {
            return Err(error);
        }
        let who =
            self.add_player(Player { name: name.into(), password_hash, local, room: self.start, ..Player::default() });
        self.unsaved.insert(RecordKey::Player(who));
        Ok(who)
    }

    pub(super) fn add_player(&mut self, player: Player) -> PlayerId {
        let who = PlayerId(self.player_states.len() as u32);
        self.player_ids.insert(fold_case(&player.name), who);
        self.player_states.push(PlayerState {
            lower_name: player.name.to_lowercase(),
            player,
            ..PlayerState::default()
        });
        who
    }

    pub(crate) fn set_password_hash(&mut self, who: PlayerId, hash: String) {
        self.player_mut(who).password_hash = hash;
    }

    pub(crate) fn set_keeper(&mut self, who: PlayerId, keeper: bool) {
        self.player_mut(who).keeper = keeper;
    }

    /// Tells a player now, or else at their next visit.
    pub(crate) fn send_mail(&mut self, who: PlayerId, tone: Tone, message: String) {
        if self.player_state(who).online {
            self.tell(who, tone, &message);
        } else if !self.player(who).mail.contains(&message) {
            let mail = &mut self.player_mut(who).mail;
            mail.drain(..mail.len().saturating_sub(MAX_MAIL - 1));
            mail.push(message);
        }
    }

    /// Sets a player's room without a word to anyone.
    pub(super) fn set_room(&mut self, who: PlayerId, room: DefId) {
        let before = std::mem::replace(&mut self.player_state_mut(who).player.room, room);
        if self.player_state(who).online && before != room {
            self.entity_mut(before).people.retain(|&other| other != who);
            self.entity_mut(room).people.push(who);
        }
    }

    /// Brings a player into the cave, or back into it, and shows them where they are.
    pub fn enter(&mut self, who: PlayerId) {
        let was_away = self.player_state(who).away;
        self.appear(who);
        let is_new = self.player(who).visited.is_empty();
        self.transact(Some(who), |world| if is_new { world.arrive(who, 0) } else { world.look(who) });
        if is_new {
            self.tell(who, Tone::Speech, "Would you like instructions? Type YES, now or at any time.");
        }
        if was_away && let Some(carried) = self.carried_titles(who) {
            self.tell(who, Tone::Things, &format!("You still carry {carried}."));
        }
        if self.player(who).keeper {
            self.brief_keeper(who);
        }
    }

    /// Puts a player among the people in their room, and gives them their mail.
    pub(crate) fn appear(&mut self, who: PlayerId) {
        let room = self.player(who).room;
        self.player_state_mut(who).away = false;
        if !self.player_state(who).online {
            self.player_state_mut(who).online = true;
            self.entity_mut(room).people.push(who);
            self.announce_action(who, "steps out of the shadows");
        }
        if !self.player(who).mail.is_empty() {
            let mail = std::mem::take(&mut self.player_mut(who).mail);
            for message in &mail {
                self.tell(who, Tone::Event, message);
            }
        }
    }

    /// Takes a player out of everybody's reach, with all that they carry, until they appear again or leave.
    pub(crate) fn step_away(&mut self, who: PlayerId) {
        if self.player_state(who).online {
            self.announce_action(who, "fades into the shadows");
            let room = self.player(who).room;
            self.entity_mut(room).people.retain(|&other| other != who);
            self.player_state_mut(who).online = false;
            self.player_state_mut(who).away = true;
        }
    }

    /// Takes a player out of the cave. Gives the sentences that say what it cost them, if it cost anything.
    pub(crate) fn leave(&mut self, who: PlayerId, is_penalised: bool) -> Option<String> {
        self.step_away(who);
        self.player_state_mut(who).away = false;
        let mut losses = Vec::from_iter(self.drop_everything(who));
        let cost = self.player(who).points.min(FORCED_LEAVING_COST);
        if is_penalised && cost > 0 {
            self.player_mut(who).points -= cost;
            losses.push(format!("It cost you {}.", count(cost, "point")));
        }
        self.commit_journal();
        (!losses.is_empty()).then(|| losses.join(" "))
    }

    /// All that a player carries, as a list in words. `None` if it is nothing.
    pub(crate) fn carried_titles(&self, who: PlayerId) -> Option<String> {
        self.titles(self.carried(who))
    }

    fn titles(&self, things: impl Iterator<Item = DefId>) -> Option<String> {
        let mut titles = String::new();
        list(&mut titles, things.map(|thing| self.def(thing).title.as_str()));
        (!titles.is_empty()).then_some(titles)
    }

    /// Gives the sentence that says what was dropped, if anything was.
    pub(super) fn drop_everything(&mut self, who: PlayerId) -> Option<String> {
        self.drop_things(who, self.carried(who).collect())
    }

    pub(super) fn drop_things(&mut self, who: PlayerId, things: Vec<DefId>) -> Option<String> {
        let titles = self.titles(things.iter().copied())?;
        let room = self.player(who).room;
        for thing in things {
            self.lay_down(thing, Some(who), room);
        }
        Some(format!("You dropped {titles} ({}).", self.def(room).title))
    }

    /// What `kill` does in an area that is not approved: the player is only thrown out.
    pub(super) fn faint(&mut self, who: PlayerId, how: &str) {
        self.announce_action(who, "faints, and is gone in a wisp of red");
        self.tell(who, Tone::Plain, how);
        let after = "This area is not approved, so you only faint, and lose nothing. You wake at the start.";
        self.tell(who, Tone::Event, after);
        self.return_to_start(who);
    }

    fn return_to_start(&mut self, who: PlayerId) {
        // This journals the record, which `set_room` does not.
        self.player_mut(who);
        self.set_room(who, self.start);
        self.player_state_mut(who).previous_room = None;
        self.announce_action(who, "appears, looking shaken");
    }

    /// Takes all but what the player has written, and the rooms that they remember.
    pub(super) fn die(&mut self, who: PlayerId, how: &str) {
        self.drop_everything(who);
        self.announce_action(who, "dies, and is gone in a wisp of red");
        let player = self.player_mut(who);
        let lost = count(std::mem::take(&mut player.points), "point");
        player.personal.clear();
        player.private.clear();
        player.banked.clear();
        self.tell(who, Tone::Loss, how);
        let after =
            format!("You have died, and lost {lost} and all you carried. A red thread draws you back to the start.");
        self.tell(who, Tone::Loss, &after);
        self.return_to_start(who);
    }
}

/// Lowers a name by way of capitals, so that letters with two small forms count as one.
fn fold_case(name: &str) -> String {
    name.to_uppercase().to_lowercase()
}
