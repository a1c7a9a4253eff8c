//! The world as keys and values for the store. Source is the truth: bytecode is made again at each start.

use std::rc::Rc;

use anyhow::{Context as _, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::{Id, Key, Linked, Place, Player, PlayerId, START, World};
use crate::games::cave::lang::{self, Def};

const FORMAT_VERSION: u32 = 1;

/// A key, and its value or `None` to delete it.
pub type Record = (Vec<u8>, Option<Vec<u8>>);

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("every record can be encoded")
}

fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    postcard::from_bytes(bytes).context("a record is damaged")
}

impl World {
    /// The world in `records`, or a new one if there are none. Whoever was playing has left it, at no cost.
    pub fn load(records: &[(Vec<u8>, Vec<u8>)], seed: u64) -> Result<Self> {
        let mut world = Self::empty(seed);
        if records.is_empty() {
            for name in ["cave", "keeper"] {
                let who =
                    world.add_seat(Player { name: name.into(), keeper: true, approved: true, ..Player::default() });
                world.player_mut(who);
            }
        } else {
            world.read(records)?;
        }
        world
            .merge_shipped()
            .map_err(|mistakes| anyhow!("the world that ships does not fit this cave:\n{mistakes}"))?;
        for who in world.players() {
            world.drop_everything(who);
            world.keep();
        }
        Ok(world)
    }

    fn read(&mut self, records: &[(Vec<u8>, Vec<u8>)]) -> Result<()> {
        let heading = records.iter().find(|(key, _)| *key == encode(&Key::Heading)).context("it is not a cave")?;
        let version: u32 = decode(&heading.1)?;
        ensure!(
            version == FORMAT_VERSION,
            "it is of format {version}, and this Coinbox reads {FORMAT_VERSION}; use a newer Coinbox"
        );
        (_, self.clock, self.shipped) = decode::<(u32, u64, [u8; 32])>(&heading.1)?;
        let sorted = records.iter().map(|(key, value)| Ok((decode(key)?, value.as_slice())));
        let mut sorted = sorted.collect::<Result<Vec<(Key, &[u8])>>>()?;
        sorted.sort_by_key(|&(key, _)| key);
        let states = sorted.split_off(sorted.partition_point(|&(key, _)| key < Key::State(Id(0))));
        for (key, value) in sorted {
            match key {
                Key::Player(who) => ensure!(self.add_seat(decode(value)?) == who, "a player's record is missing"),
                Key::Definition(id) => self.read_definition(id, value)?,
                _ => {}
            }
        }
        self.link_stored()?;
        let (slots, seats) = (self.slots.len(), self.seats.len());
        let is_id = |id: &Id| (id.0 as usize) < slots;
        let is_place = |place: &Place| match place {
            Place::Room(room) => is_id(room),
            Place::Carried(who) => who.index() < seats,
            Place::Nowhere | Place::Banked => true,
        };
        for (key, value) in states {
            match key {
                Key::State(id) => {
                    let (place, value) = decode(value)?;
                    ensure!(is_id(&id) && is_place(&place), "an object's record is damaged");
                    self.shift(id, place);
                    self.slot_mut(id).value = value;
                }
                Key::Timer(timer @ (action, who)) => {
                    ensure!(is_id(&action) && who.is_none_or(|who| who.index() < seats), "a timer's record is damaged");
                    self.wind(timer, Some(decode(value)?));
                }
                _ => {}
            }
        }
        for player in self.seats.iter().map(|seat| &seat.player) {
            let sound = is_id(&player.room) && player.private.iter().all(|(id, place)| is_id(id) && is_place(place));
            ensure!(sound, "the record of {} is damaged", player.name);
        }
        self.start = self.named(START).context("the first room is missing")?;
        self.lay_ways();
        self.wake_daemons();
        Ok(())
    }

    fn read_definition(&mut self, id: Id, value: &[u8]) -> Result<()> {
        let (author, name, source): (PlayerId, &str, &str) = decode(value)?;
        ensure!(id.0 as usize == self.slots.len() && author.index() < self.seats.len(), "a definition is missing");
        let def = match lang::parse(source, 0, &mut Vec::new()).pop() {
            Some(item) => item.def,
            None if source.is_empty() => Def { name: name.into(), ..Def::default() },
            None => return Err(anyhow!("the stored source of `{name}` does not compile")),
        };
        self.add_slot(Rc::new(Linked { def, author, refs: Vec::new() }));
        Ok(())
    }

    fn link_stored(&mut self) -> Result<()> {
        for id in self.ids() {
            let author = self.player(self.def(id).author).name.to_lowercase();
            let refs = self.def(id).wants.iter().map(|want| {
                let full = if want.name.contains('.') { want.name.clone() } else { format!("{author}.{}", want.name) };
                self.names.get(&full).copied().with_context(|| format!("the definition of `{full}` is missing"))
            });
            let refs = refs.collect::<Result<_>>()?;
            Rc::get_mut(&mut self.slot_mut(id).def).expect("nothing else holds it yet").refs = refs;
        }
        Ok(())
    }

    /// What has changed since [`World::mark_saved`]. It must be written whole or not at all.
    pub fn changes(&mut self) -> Vec<Record> {
        self.keep();
        if !self.unsaved.is_empty() {
            self.unsaved.insert(Key::Heading);
        }
        let value = |key: Key| match key {
            Key::Heading => Some(encode(&(FORMAT_VERSION, self.clock, self.shipped))),
            Key::Player(who) => Some(encode(self.player(who))),
            Key::Definition(id) => Some(encode(&(self.def(id).author, &self.def(id).name, &self.def(id).source))),
            Key::State(id) => Some(encode(&(self.slot(id).place, self.slot(id).value))),
            Key::Timer(timer) => self.timers.get(&timer).map(encode),
        };
        self.unsaved.iter().map(|&key| (encode(&key), value(key))).collect()
    }

    pub fn mark_saved(&mut self) {
        self.unsaved.clear();
    }
}
