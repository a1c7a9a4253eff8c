//! The world: its definitions, where everything is, and its players.
//!
//! Every change goes through a few setters that keep a journal. That lets a command be undone, and tells the store
//! what to write.

mod account;
mod advice;
mod approval;
mod budget;
mod exits;
mod inventory;
mod merge;
mod movement;
mod nouns;
mod phrases;
mod player;
mod records;
mod social;
mod strays;
mod timers;
mod trial;
mod upgrade;
mod validate;
mod verbs;
mod visibility;
mod vm;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::lang::{Def, DefKind, NameIndex};
use super::wire::Tone;
use crate::sim::Rng;
pub(crate) use account::Draft;
use account::{Account, AddressHash};
use exits::Passage;
pub use player::{Player, PlayerId};
pub use records::Record;
pub(crate) use trial::Trial;
pub use validate::MergePlan;
use vm::{Fault, Fuel};

/// The author of the world that ships.
pub const CAVE: PlayerId = PlayerId(0);
/// The author of what is compiled from the command line.
pub const OPERATOR: PlayerId = PlayerId(1);
const START: &str = "cave.yard";

/// The number of a name. It stays the same through every redefinition, and is never given to another name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DefId(u32);

/// The location of an object or a daemon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    #[default]
    Nowhere,
    Room(DefId),
    Carried(PlayerId),
    /// Only a generic object stays in a locker.
    Banked,
}

/// A definition with its names looked up.
pub struct LinkedDef {
    pub def: Rc<Def>,
    pub author: PlayerId,
    resolved_names: Vec<DefId>,
}

impl std::ops::Deref for LinkedDef {
    type Target = Def;

    fn deref(&self) -> &Def {
        &self.def
    }
}

impl LinkedDef {
    fn id(&self, name_use: NameIndex) -> DefId {
        self.resolved_names[usize::from(name_use)]
    }
}

/// A definition and its state in the world.
struct Entity {
    def: Rc<LinkedDef>,
    place: Place,
    value: i32,
    /// For a room: the shared things, the players and the passages in it.
    things: Vec<DefId>,
    people: Vec<PlayerId>,
    passages: Vec<Passage>,
    /// For a daemon: its faults since it was last defined.
    faults: u8,
    /// For a treasure: the milliseconds for which it has been kept from other players.
    withheld: u32,
}

/// A player's stored records, and the state that is not stored.
#[derive(Default)]
struct PlayerState {
    player: Player,
    account: Account,
    draft: Draft,
    /// The name as source spells it.
    lower_name: String,
    online: bool,
    /// The connection is lost. The player keeps everything, and is out of everybody's reach.
    away: bool,
    address: Option<AddressHash>,
    /// Shared objects. Private ones are in the player's record.
    carried: Vec<DefId>,
    previous_room: Option<DefId>,
    /// The thing that "it" means.
    it: Option<DefId>,
    /// This author's definitions, removed ones too, in order.
    defs: Vec<DefId>,
    /// The memory that they take.
    area_bytes: usize,
    /// How many timers this author's code has pending.
    timers: usize,
    /// The effort that this author's timers and daemons have taken lately.
    load: u32,
}

/// An action, and the player for whom it was set.
type Timer = (DefId, Option<PlayerId>);

/// The value that something had before the current transaction changed it.
enum JournalEntry {
    Place(DefId, Place),
    Value(DefId, i32),
    Timer(Timer, Option<u64>),
    Player(PlayerId, Box<Player>),
}

/// The key of a stored record. The order of the variants is part of the format.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum RecordKey {
    Header,
    Player(PlayerId),
    Definition(DefId),
    State(DefId),
    Timer(Timer),
    Account(PlayerId),
    Draft(PlayerId),
}

/// The whole state of a cave. Its hash maps are only looked up, so their order affects nothing.
pub struct World {
    entities: Vec<Entity>,
    /// By `author.name`, in lower case.
    names: HashMap<String, DefId>,
    player_states: Vec<PlayerState>,
    /// By name, in lower case.
    player_ids: HashMap<String, PlayerId>,
    start: DefId,
    /// Where a banked object may reappear, in order.
    hiding_places: Vec<DefId>,
    /// The rooms that are open to links, in order.
    open_rooms: Vec<DefId>,
    room_count: usize,
    /// The shared treasures of approved areas.
    treasures: Vec<DefId>,
    /// The addresses from which each room has earned its author points.
    paid_visits: HashSet<(DefId, AddressHash)>,
    /// In milliseconds for which the cave has run.
    clock: u64,
    timers: BTreeMap<Timer, u64>,
    /// Timers, and daemons' next turns, by when they are due.
    schedule: BTreeSet<(u64, Timer)>,
    /// Those that are due, and wait for their author's turn.
    ready: BTreeSet<(PlayerId, u64, Timer)>,
    next_sweep: u64,
    /// The work done since [`World::take_effort`], in steps of the machine or what takes as long.
    effort: usize,
    /// The hash of the shipped source that was last merged.
    shipped_hash: [u8; 32],
    rng: Rng,
    fuel: Fuel,
    journal: Vec<JournalEntry>,
    /// Players whom the journal already holds.
    journalled: Vec<PlayerId>,
    unsaved: BTreeSet<RecordKey>,
    /// Messages for players: to whom, in what tone, and where in `message_text`.
    messages: Vec<(PlayerId, Tone, Range<usize>)>,
    message_text: String,
}

impl World {
    fn empty(seed: u64) -> Self {
        Self {
            entities: Vec::new(),
            names: HashMap::new(),
            player_states: Vec::new(),
            player_ids: HashMap::new(),
            start: DefId(0),
            hiding_places: Vec::new(),
            clock: 0,
            timers: BTreeMap::new(),
            schedule: BTreeSet::new(),
            open_rooms: Vec::new(),
            room_count: 0,
            treasures: Vec::new(),
            paid_visits: HashSet::new(),
            ready: BTreeSet::new(),
            next_sweep: 0,
            effort: 0,
            shipped_hash: [0; 32],
            rng: Rng::new(seed),
            fuel: Fuel::FULL,
            journal: Vec::new(),
            journalled: Vec::new(),
            unsaved: BTreeSet::new(),
            messages: Vec::new(),
            message_text: String::new(),
        }
    }

    fn entity(&self, id: DefId) -> &Entity {
        &self.entities[id.0 as usize]
    }

    fn entity_mut(&mut self, id: DefId) -> &mut Entity {
        &mut self.entities[id.0 as usize]
    }

    fn ids(&self) -> impl Iterator<Item = DefId> + use<> {
        (0..self.entities.len() as u32).map(DefId)
    }

    pub(crate) fn def(&self, id: DefId) -> &Rc<LinkedDef> {
        &self.entity(id).def
    }

    /// All that are not removed, oldest first.
    pub fn definitions(&self) -> impl Iterator<Item = (DefId, &LinkedDef)> {
        self.ids().map(|id| (id, &**self.def(id))).filter(|(_, def)| def.kind != DefKind::Removed)
    }

    /// An author's definitions that are not removed, oldest first.
    fn area(&self, author: PlayerId) -> impl Iterator<Item = (DefId, &LinkedDef)> {
        let defs = self.player_state(author).defs.iter().map(|&id| (id, &**self.def(id)));
        defs.filter(|(_, def)| def.kind != DefKind::Removed)
    }

    /// Finds a definition by `author.name`, in lower case.
    pub fn named(&self, full_name: &str) -> Option<DefId> {
        self.names.get(full_name).copied().filter(|&id| self.def(id).kind != DefKind::Removed)
    }

    pub(crate) fn full_name(&self, id: DefId) -> String {
        format!("{}.{}", self.player_state(self.def(id).author).lower_name, self.def(id).name)
    }

    /// Where a shared object is.
    pub fn place(&self, thing: DefId) -> Place {
        self.entity(thing).place
    }

    /// Where a thing is as far as this player can tell.
    fn place_for(&self, thing: DefId, who: Option<PlayerId>) -> Place {
        if !self.def(thing).generic {
            return self.place(thing);
        }
        who.and_then(|who| self.player(who).private.get(&thing).copied()).unwrap_or_default()
    }

    /// Moves a shared object, or this player's copy of a generic one.
    fn set_place(&mut self, thing: DefId, who: Option<PlayerId>, place: Place) {
        if self.place_for(thing, who) == place {
            return;
        }
        if !self.def(thing).generic {
            let before = self.relocate(thing, place);
            self.journal.push(JournalEntry::Place(thing, before));
        } else if let Some(who) = who {
            let private = &mut self.player_mut(who).private;
            if place == Place::Nowhere {
                private.remove(&thing);
            } else {
                private.insert(thing, place);
            }
        }
    }

    /// Moves a shared thing without journalling it. Gives the place that it left.
    fn relocate(&mut self, thing: DefId, place: Place) -> Place {
        let before = std::mem::replace(&mut self.entity_mut(thing).place, place);
        if let Some(things) = self.contents_mut(before) {
            things.retain(|&other| other != thing);
        }
        if let Some(things) = self.contents_mut(place) {
            things.insert(things.partition_point(|&other| other < thing), thing);
        }
        before
    }

    fn contents_mut(&mut self, place: Place) -> Option<&mut Vec<DefId>> {
        match place {
            Place::Room(room) => Some(&mut self.entity_mut(room).things),
            Place::Carried(who) => Some(&mut self.player_state_mut(who).carried),
            Place::Nowhere | Place::Banked => None,
        }
    }

    fn set_value(&mut self, variable: DefId, value: i32) {
        let before = std::mem::replace(&mut self.entity_mut(variable).value, value);
        if before != value {
            self.journal.push(JournalEntry::Value(variable, before));
        }
    }

    /// Does all of `work` or, if an author's code faults, none of it.
    fn transact(&mut self, actor: Option<PlayerId>, work: impl FnOnce(&mut Self) -> Result<(), Fault>) -> bool {
        self.commit_journal();
        self.fuel = Fuel::FULL;
        let messages = self.messages.len();
        let error = work(self).err();
        let heard = self.messages[messages..].iter().map(|(_, _, text)| budget::message_effort(text.len()));
        self.effort += self.fuel.spent() + self.journal.len() * budget::RECORD_EFFORT + heard.sum::<usize>();
        if let Some(error) = &error {
            self.roll_back();
            self.messages.truncate(messages);
            self.report_fault(error, actor);
        }
        self.commit_journal();
        error.is_none()
    }

    /// Ends a transaction, and marks what it changed as unsaved.
    fn commit_journal(&mut self) {
        self.journalled.clear();
        self.unsaved.extend(self.journal.drain(..).map(|entry| match entry {
            JournalEntry::Place(id, _) | JournalEntry::Value(id, _) => RecordKey::State(id),
            JournalEntry::Timer(timer, _) => RecordKey::Timer(timer),
            JournalEntry::Player(who, _) => RecordKey::Player(who),
        }));
    }

    fn roll_back(&mut self) {
        self.journalled.clear();
        while let Some(entry) = self.journal.pop() {
            match entry {
                JournalEntry::Place(thing, place) => {
                    self.relocate(thing, place);
                }
                JournalEntry::Value(variable, value) => self.entity_mut(variable).value = value,
                JournalEntry::Timer(timer, due) => {
                    self.replace_timer(timer, due);
                }
                JournalEntry::Player(who, player) => {
                    self.set_room(who, player.room);
                    self.player_state_mut(who).player = *player;
                }
            }
        }
    }

    /// Queues a message for a player.
    pub fn tell(&mut self, who: PlayerId, tone: Tone, text: &str) {
        self.tell_with(who, tone, |_, out| out.push_str(text));
    }

    /// As `tell`, for text that is put together in place. Nothing is said if it is empty.
    fn tell_with(&mut self, who: PlayerId, tone: Tone, write: impl FnOnce(&Self, &mut String)) {
        let mut message_text = std::mem::take(&mut self.message_text);
        let start = message_text.len();
        write(self, &mut message_text);
        if message_text.len() > start {
            self.messages.push((who, tone, start..message_text.len()));
        }
        self.message_text = message_text;
    }

    fn tell_room(&mut self, room: DefId, but: Option<PlayerId>, tone: Tone, text: &str) {
        let range = self.message_text.len()..self.message_text.len() + text.len();
        self.message_text.push_str(text);
        let hearers = self.entities[room.0 as usize].people.iter().filter(|&&who| Some(who) != but);
        self.messages.extend(hearers.map(|&who| (who, tone, range.clone())));
    }

    /// The messages since [`World::clear_messages`].
    pub fn messages(&self) -> impl Iterator<Item = (PlayerId, Tone, &str)> {
        self.messages.iter().map(|(who, tone, range)| (*who, *tone, &self.message_text[range.clone()]))
    }

    pub(crate) fn clear_messages(&mut self) {
        self.messages.clear();
        self.message_text.clear();
    }
}
