//! The world: its definitions, where everything is, and its players.
//!
//! Every change goes through a few setters that keep a journal. That lets a command be undone, and tells the store
//! what to write.

mod atlas;
mod clockwork;
mod handling;
mod merge;
mod moving;
mod plan;
mod player;
mod records;
mod sight;
mod social;
mod verbs;
mod vm;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::lang::{Def, Kind, Ref};
use super::wire::Tone;
use crate::sim::Rng;
use atlas::Way;
pub use plan::Plan;
pub use player::{Player, PlayerId};
pub use records::Record;
use vm::{Fault, Fuel};

/// The author of the world that ships.
pub const CAVE: PlayerId = PlayerId(0);
/// The author of what is compiled from the command line.
pub const OPERATOR: PlayerId = PlayerId(1);
const START: &str = "cave.yard";

/// Of a name. It stays the same through every redefinition, and is never given to another name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    #[default]
    Nowhere,
    Room(Id),
    Carried(PlayerId),
    /// Only a generic object stays in a locker.
    Banked,
}

/// A definition with its names looked up.
pub struct Linked {
    pub def: Def,
    pub author: PlayerId,
    refs: Vec<Id>,
}

impl std::ops::Deref for Linked {
    type Target = Def;

    fn deref(&self) -> &Def {
        &self.def
    }
}

impl Linked {
    fn id(&self, want: Ref) -> Id {
        self.refs[usize::from(want)]
    }
}

struct Slot {
    def: Rc<Linked>,
    place: Place,
    value: i32,
    /// Of a room.
    things: Vec<Id>,
    people: Vec<PlayerId>,
    ways: Vec<Way>,
    /// Of a daemon, since it was last defined.
    errors: u8,
}

/// A player, and what holds only while the monitor runs.
struct Seat {
    player: Player,
    online: bool,
    /// Shared objects. Private ones are in the player's record.
    carried: Vec<Id>,
    came_from: Option<Id>,
    /// How many timers this author's code has pending.
    timers: usize,
}

/// An action, and the player for whom it was set.
type Timer = (Id, Option<PlayerId>);

enum Undo {
    Place(Id, Place),
    Value(Id, i32),
    Timer(Timer, Option<u64>),
    Player(PlayerId, Box<Player>),
}

/// Something to write.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Key {
    Heading,
    Player(PlayerId),
    Definition(Id),
    State(Id),
    Timer(Timer),
}

pub struct World {
    slots: Vec<Slot>,
    /// By `author.name`, in lower case.
    names: HashMap<String, Id>,
    seats: Vec<Seat>,
    /// By name, in lower case.
    roll: HashMap<String, PlayerId>,
    start: Id,
    /// Where a banked object may reappear, in order.
    hiding_places: Vec<Id>,
    /// In milliseconds for which the cave has run.
    clock: u64,
    timers: BTreeMap<Timer, u64>,
    /// Timers, and daemons' next turns, by when they are due.
    agenda: BTreeSet<(u64, Timer)>,
    next_sweep: u64,
    /// Of the shipped source that was last merged.
    shipped: [u8; 32],
    random: Rng,
    fuel: Fuel,
    journal: Vec<Undo>,
    /// Players whom the journal already holds.
    journalled: Vec<PlayerId>,
    unsaved: BTreeSet<Key>,
    /// What has been said: to whom, how, and where in `spoken`.
    said: Vec<(PlayerId, Tone, Range<usize>)>,
    spoken: String,
}

impl World {
    fn empty(seed: u64) -> Self {
        Self {
            slots: Vec::new(),
            names: HashMap::new(),
            seats: Vec::new(),
            roll: HashMap::new(),
            start: Id(0),
            hiding_places: Vec::new(),
            clock: 0,
            timers: BTreeMap::new(),
            agenda: BTreeSet::new(),
            next_sweep: 0,
            shipped: [0; 32],
            random: Rng::new(seed),
            fuel: Fuel::FULL,
            journal: Vec::new(),
            journalled: Vec::new(),
            unsaved: BTreeSet::new(),
            said: Vec::new(),
            spoken: String::new(),
        }
    }

    fn slot(&self, id: Id) -> &Slot {
        &self.slots[id.0 as usize]
    }

    fn slot_mut(&mut self, id: Id) -> &mut Slot {
        &mut self.slots[id.0 as usize]
    }

    fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        (0..self.slots.len() as u32).map(Id)
    }

    pub fn def(&self, id: Id) -> &Rc<Linked> {
        &self.slot(id).def
    }

    /// All that are not removed, oldest first.
    pub fn definitions(&self) -> impl Iterator<Item = (Id, &Linked)> {
        self.ids().map(|id| (id, &**self.def(id))).filter(|(_, def)| def.kind != Kind::Removed)
    }

    /// `full_name` is `author.name`, in lower case.
    pub fn named(&self, full_name: &str) -> Option<Id> {
        self.names.get(full_name).copied().filter(|&id| self.def(id).kind != Kind::Removed)
    }

    pub fn full_name(&self, id: Id) -> String {
        format!("{}.{}", self.player(self.def(id).author).name.to_lowercase(), self.def(id).name)
    }

    /// Where a shared object is.
    pub fn place(&self, thing: Id) -> Place {
        self.slot(thing).place
    }

    /// Where a thing is as far as this player can tell.
    fn place_for(&self, thing: Id, who: Option<PlayerId>) -> Place {
        if !self.def(thing).generic {
            return self.place(thing);
        }
        who.and_then(|who| self.player(who).private.get(&thing).copied()).unwrap_or_default()
    }

    /// Moves a shared object, or this player's copy of a generic one.
    fn set_place(&mut self, thing: Id, who: Option<PlayerId>, place: Place) {
        match who {
            _ if self.place_for(thing, who) == place => {}
            _ if !self.def(thing).generic => {
                let before = self.shift(thing, place);
                self.journal.push(Undo::Place(thing, before));
            }
            Some(who) if place == Place::Nowhere => _ = self.player_mut(who).private.remove(&thing),
            Some(who) => _ = self.player_mut(who).private.insert(thing, place),
            None => {}
        }
    }

    fn shift(&mut self, thing: Id, place: Place) -> Place {
        let before = std::mem::replace(&mut self.slot_mut(thing).place, place);
        self.holder(before).into_iter().for_each(|things| things.retain(|&other| other != thing));
        if let Some(things) = self.holder(place) {
            things.insert(things.partition_point(|&other| other < thing), thing);
        }
        before
    }

    fn holder(&mut self, place: Place) -> Option<&mut Vec<Id>> {
        match place {
            Place::Room(room) => Some(&mut self.slot_mut(room).things),
            Place::Carried(who) => Some(&mut self.seat_mut(who).carried),
            Place::Nowhere | Place::Banked => None,
        }
    }

    fn set_value(&mut self, variable: Id, value: i32) {
        let before = std::mem::replace(&mut self.slot_mut(variable).value, value);
        if before != value {
            self.journal.push(Undo::Value(variable, before));
        }
    }

    /// Does all of `work` or, if an author's code faults, none of it.
    fn transact(&mut self, actor: Option<PlayerId>, work: impl FnOnce(&mut Self) -> Result<(), Fault>) -> bool {
        self.keep();
        self.fuel = Fuel::FULL;
        let said = self.said.len();
        let error = work(self).err();
        if let Some(error) = &error {
            self.undo();
            self.said.truncate(said);
            self.report(error, actor);
        }
        self.keep();
        error.is_none()
    }

    fn keep(&mut self) {
        self.journalled.clear();
        self.unsaved.extend(self.journal.drain(..).map(|undo| match undo {
            Undo::Place(id, _) | Undo::Value(id, _) => Key::State(id),
            Undo::Timer(timer, _) => Key::Timer(timer),
            Undo::Player(who, _) => Key::Player(who),
        }));
    }

    fn undo(&mut self) {
        self.journalled.clear();
        while let Some(undo) = self.journal.pop() {
            match undo {
                Undo::Place(thing, place) => _ = self.shift(thing, place),
                Undo::Value(variable, value) => self.slot_mut(variable).value = value,
                Undo::Timer(timer, due) => _ = self.wind(timer, due),
                Undo::Player(who, player) => {
                    self.stand(who, player.room);
                    self.seat_mut(who).player = *player;
                }
            }
        }
    }

    pub fn tell(&mut self, who: PlayerId, tone: Tone, text: &str) {
        self.tell_with(who, tone, |_, out| out.push_str(text));
    }

    /// As `tell`, for text that is put together in place. Nothing is said if it is empty.
    fn tell_with(&mut self, who: PlayerId, tone: Tone, write: impl FnOnce(&Self, &mut String)) {
        let mut spoken = std::mem::take(&mut self.spoken);
        let start = spoken.len();
        write(self, &mut spoken);
        if spoken.len() > start {
            self.said.push((who, tone, start..spoken.len()));
        }
        self.spoken = spoken;
    }

    fn tell_room(&mut self, room: Id, but: Option<PlayerId>, tone: Tone, text: &str) {
        let range = self.spoken.len()..self.spoken.len() + text.len();
        self.spoken.push_str(text);
        let hearers = self.slots[room.0 as usize].people.iter().filter(|&&who| Some(who) != but);
        self.said.extend(hearers.map(|&who| (who, tone, range.clone())));
    }

    /// All that has been said since [`World::forget_said`].
    pub fn said(&self) -> impl Iterator<Item = (PlayerId, Tone, &str)> {
        self.said.iter().map(|(who, tone, range)| (*who, *tone, &self.spoken[range.clone()]))
    }

    pub fn forget_said(&mut self) {
        self.said.clear();
        self.spoken.clear();
    }
}
