//! Players: their records, and their coming, going and dying.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Id, OPERATOR, Place, Seat, Undo, World};
use crate::games::cave::text::count;
use crate::games::cave::wire::Tone;

/// In points, for idling or a dropped connection.
const FORCED_LEAVING_COST: u32 = 3;
const MAX_PLAYERS: usize = 100_000;
const MAX_LETTERS_KEPT: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub(super) u32);

impl PlayerId {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether it is an author that nobody logs in as.
    pub fn is_built_in(self) -> bool {
        self <= OPERATOR
    }
}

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
    pub room: Id,
    pub points: u32,
    /// Earned by others' visits. Nothing takes these away.
    pub author_points: u32,
    pub visited: BTreeSet<Id>,
    /// Rooms that were seen while they did not count.
    pub(super) uncounted: BTreeSet<Id>,
    pub(super) personal: BTreeMap<Id, i32>,
    /// Copies of generic objects that are not hidden.
    pub(super) private: BTreeMap<Id, Place>,
    /// By title: how many times, and for how many points in all.
    pub banked: BTreeMap<String, (u32, u32)>,
    /// To be read at the next visit.
    pub(super) letters: Vec<String>,
}

impl Player {
    pub fn score(&self) -> u32 {
        self.points.saturating_add(self.author_points)
    }
}

impl World {
    pub(super) fn seat(&self, who: PlayerId) -> &Seat {
        &self.seats[who.index()]
    }

    pub(super) fn seat_mut(&mut self, who: PlayerId) -> &mut Seat {
        &mut self.seats[who.index()]
    }

    pub fn player(&self, who: PlayerId) -> &Player {
        &self.seat(who).player
    }

    pub(super) fn player_mut(&mut self, who: PlayerId) -> &mut Player {
        if !self.journalled.contains(&who) {
            self.journalled.push(who);
            self.journal.push(Undo::Player(who, Box::new(self.player(who).clone())));
        }
        &mut self.seat_mut(who).player
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> + use<> {
        (0..self.seats.len() as u32).map(PlayerId)
    }

    /// Whatever the letter case.
    pub fn player_named(&self, name: &str) -> Option<PlayerId> {
        self.roll.get(&roll_name(name)).copied()
    }

    /// Why a new player cannot have this name, if there is a reason.
    pub fn objection_to(&self, name: &str) -> Option<String> {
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
            (self.seats.len() >= MAX_PLAYERS).then(|| "This cave has no room for more players.".into())
        }
    }

    pub fn register(&mut self, name: &str, password_hash: String, local: bool) -> Result<PlayerId, String> {
        if let Some(objection) = self.objection_to(name) {
            return Err(objection);
        }
        let who =
            self.add_seat(Player { name: name.into(), password_hash, local, room: self.start, ..Player::default() });
        self.player_mut(who);
        Ok(who)
    }

    pub(super) fn add_seat(&mut self, player: Player) -> PlayerId {
        let who = PlayerId(self.seats.len() as u32);
        self.roll.insert(roll_name(&player.name), who);
        self.seats.push(Seat { player, online: false, carried: Vec::new(), came_from: None, timers: 0 });
        who
    }

    pub fn set_password_hash(&mut self, who: PlayerId, hash: String) {
        self.player_mut(who).password_hash = hash;
    }

    pub fn set_keeper(&mut self, who: PlayerId, keeper: bool) {
        self.player_mut(who).keeper = keeper;
    }

    /// Tells a player now, or else at their next visit.
    pub(super) fn write_to(&mut self, who: PlayerId, tone: Tone, letter: String) {
        if self.seat(who).online {
            self.tell(who, tone, &letter);
        } else if !self.player(who).letters.contains(&letter) {
            let letters = &mut self.player_mut(who).letters;
            letters.drain(..letters.len().saturating_sub(MAX_LETTERS_KEPT - 1));
            letters.push(letter);
        }
    }

    /// Sets a player's room without a word to anyone.
    pub(super) fn stand(&mut self, who: PlayerId, room: Id) {
        let before = std::mem::replace(&mut self.seat_mut(who).player.room, room);
        if self.seat(who).online && before != room {
            self.slot_mut(before).people.retain(|&other| other != who);
            self.slot_mut(room).people.push(who);
        }
    }

    pub fn enter(&mut self, who: PlayerId) {
        let room = self.player(who).room;
        if !std::mem::replace(&mut self.seat_mut(who).online, true) {
            self.slot_mut(room).people.push(who);
            self.mention(who, "steps out of the shadows");
        }
        if !self.player(who).letters.is_empty() {
            let letters = std::mem::take(&mut self.player_mut(who).letters);
            letters.iter().for_each(|letter| self.tell(who, Tone::Event, letter));
        }
        let is_new = self.player(who).visited.is_empty();
        self.transact(Some(who), |world| if is_new { world.arrive(who, 0) } else { world.look(who) });
        if is_new {
            self.tell(who, Tone::Speech, "Would you like instructions? Type YES, now or at any time.");
        }
    }

    /// `excuse` says what forced the player out, if leaving costs points.
    pub fn leave(&mut self, who: PlayerId, excuse: Option<&str>) {
        if !self.seat(who).online {
            return;
        }
        self.drop_everything(who);
        self.mention(who, "fades into the shadows");
        let room = self.player(who).room;
        self.slot_mut(room).people.retain(|&other| other != who);
        self.seat_mut(who).online = false;
        let cost = self.player(who).points.min(FORCED_LEAVING_COST);
        if let Some(excuse) = excuse.filter(|_| cost > 0) {
            self.player_mut(who).points -= cost;
            self.write_to(who, Tone::Loss, format!("Last time {excuse}, which cost you {}.", count(cost, "point")));
        }
        self.keep();
    }

    pub(super) fn drop_everything(&mut self, who: PlayerId) {
        let floor = Place::Room(self.player(who).room);
        for thing in self.carried(who).collect::<Vec<Id>>() {
            self.set_place(thing, Some(who), floor);
        }
    }

    /// Takes all but what the player has written, and the rooms that they remember.
    pub(super) fn die(&mut self, who: PlayerId, how: &str) {
        self.drop_everything(who);
        self.mention(who, "dies, and is gone in a wisp of red");
        let player = self.player_mut(who);
        let lost = count(std::mem::take(&mut player.points), "point");
        player.personal.clear();
        player.private.clear();
        player.banked.clear();
        self.tell(who, Tone::Loss, how);
        let after =
            format!("You have died, and lost {lost} and all you carried. A red thread draws you back to the start.");
        self.tell(who, Tone::Loss, &after);
        self.stand(who, self.start);
        self.seat_mut(who).came_from = None;
        self.mention(who, "appears, looking shaken");
    }
}

/// By way of capitals, so that letters with two small forms count as one.
fn roll_name(name: &str) -> String {
    name.to_uppercase().to_lowercase()
}
