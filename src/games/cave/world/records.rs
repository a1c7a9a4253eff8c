//! The world as keys and values for the store. Source is the truth: bytecode is made again at each start.

use std::rc::Rc;

use anyhow::{Context as _, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::{DefId, LinkedDef, Place, Player, PlayerId, RecordKey, START, World};
use crate::games::cave::lang::{self, Def, DefKind, Expected, NameUse};
use crate::games::cave::wire::Tone;

/// Format 2 adds the records of accounts and drafts to those of format 1.
const FORMAT_VERSION: u32 = 2;
/// In milliseconds. It is millions of years, and leaves room to add any delay.
const MAX_CLOCK: u64 = 1 << 60;

/// A key, and its value or `None` to delete it.
pub type Record = (Vec<u8>, Option<Vec<u8>>);

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("every record can be encoded")
}

fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    postcard::from_bytes(bytes).context("a record is damaged")
}

fn header_of(records: &[(Vec<u8>, Vec<u8>)]) -> Option<&[u8]> {
    let header = encode(&RecordKey::Header);
    records.iter().find(|(key, _)| *key == header).map(|(_, value)| value.as_slice())
}

impl World {
    /// The world in `records`, or a new one if there are none. Whoever was playing has left it, at no cost.
    pub fn load(records: &[(Vec<u8>, Vec<u8>)], seed: u64) -> Result<Self> {
        let mut world = Self::empty(seed);
        if records.is_empty() {
            for name in ["cave", "keeper"] {
                let who =
                    world.add_player(Player { name: name.into(), keeper: true, approved: true, ..Player::default() });
                world.unsaved.insert(RecordKey::Player(who));
            }
        } else {
            world.read(records)?;
        }
        world
            .merge_shipped()
            .map_err(|diagnostics| anyhow!("the world that ships does not fit this cave:\n{diagnostics}"))?;
        for who in world.players() {
            if let Some(dropped) = world.drop_everything(who) {
                world.send_mail(who, Tone::Event, format!("The cave stopped while you were in it. {dropped}"));
            }
            world.commit_journal();
        }
        Ok(world)
    }

    /// The format to which [`World::load`] converts these records, if they are of an earlier one.
    pub(crate) fn format_after_upgrade(records: &[(Vec<u8>, Vec<u8>)]) -> Option<u32> {
        let version: u32 = decode(header_of(records)?).ok()?;
        (version < FORMAT_VERSION).then_some(FORMAT_VERSION)
    }

    fn read(&mut self, records: &[(Vec<u8>, Vec<u8>)]) -> Result<()> {
        let header = header_of(records).context("it is not a cave")?;
        let version: u32 = decode(header)?;
        ensure!(
            (1..=FORMAT_VERSION).contains(&version),
            "it is of format {version}, and this Coinbox reads {FORMAT_VERSION}; use a newer Coinbox"
        );
        let (_, clock, shipped_hash): (u32, u64, [u8; 32]) = decode(header)?;
        ensure!(clock <= MAX_CLOCK, "its clock is damaged");
        self.clock = clock;
        self.shipped_hash = shipped_hash;
        let sorted = records.iter().map(|(key, value)| Ok((decode(key)?, value.as_slice())));
        let mut sorted = sorted.collect::<Result<Vec<(RecordKey, &[u8])>>>()?;
        sorted.sort_by_key(|&(key, _)| key);
        let states = sorted.split_off(sorted.partition_point(|&(key, _)| key < RecordKey::State(DefId(0))));
        for (key, value) in sorted {
            match key {
                RecordKey::Player(who) => {
                    ensure!(self.add_player(decode(value)?) == who, "a player's record is missing")
                }
                RecordKey::Definition(id) => self.read_definition(id, value)?,
                _ => {}
            }
        }
        self.link_stored()?;
        let kinds: Vec<DefKind> = self.entities.iter().map(|entity| entity.def.kind).collect();
        let player_states = self.player_states.len();
        let kind_of = |id: &DefId| kinds.get(id.0 as usize).copied();
        let is_id = |id: &DefId| kind_of(id).is_some();
        let is_thing = |id: &DefId| kind_of(id).is_some_and(DefKind::is_thing);
        let is_place = |place: &Place| match place {
            Place::Room(room) => is_id(room),
            Place::Carried(who) => who.index() < player_states,
            Place::Nowhere | Place::Banked => true,
        };
        for (key, value) in states {
            match key {
                RecordKey::State(id) => {
                    let (place, value) = decode(value)?;
                    let may_be_there = if place == Place::Nowhere { is_id(&id) } else { is_thing(&id) };
                    ensure!(may_be_there && is_place(&place), "an object's record is damaged");
                    self.relocate(id, place);
                    self.entity_mut(id).value = value;
                }
                RecordKey::Timer(timer @ (action, who)) => {
                    ensure!(
                        kind_of(&action) == Some(DefKind::Action) && who.is_none_or(|who| who.index() < player_states),
                        "a timer's record is damaged"
                    );
                    self.replace_timer(timer, Some(decode(value)?));
                }
                RecordKey::Account(who) | RecordKey::Draft(who) => {
                    let state = self.player_states.get_mut(who.index()).context("an account's record is damaged")?;
                    if key == RecordKey::Account(who) {
                        state.account = decode(value)?;
                    } else {
                        state.draft = decode(value)?;
                    }
                }
                _ => {}
            }
        }
        for player in self.player_states.iter().map(|player_state| &player_state.player) {
            let sound = is_id(&player.room)
                && player.visited.iter().chain(&player.uncounted).chain(player.personal.keys()).all(is_id)
                && player.private.iter().all(|(id, place)| is_thing(id) && is_place(place));
            ensure!(sound, "the record of {} is damaged", player.name);
        }
        self.start = self.named(START).context("the first room is missing")?;
        self.link_rooms();
        self.schedule_daemons();
        self.recall_paid_visits();
        if version == 1 {
            self.upgrade_from_format_1();
        }
        Ok(())
    }

    fn read_definition(&mut self, id: DefId, value: &[u8]) -> Result<()> {
        let (author, name, source): (PlayerId, &str, &str) = decode(value)?;
        ensure!(
            id.0 as usize == self.entities.len() && author.index() < self.player_states.len(),
            "a definition is missing"
        );
        let def = match lang::parse_stored(source).pop() {
            Some(item) => Def { source: source.into(), ..item.def },
            None if source.is_empty() => Def { name: name.into(), ..Def::default() },
            None => return Err(anyhow!("the stored source of `{name}` does not compile")),
        };
        self.add_entity(Rc::new(LinkedDef { def: Rc::new(def), author, resolved_names: Vec::new() }));
        Ok(())
    }

    fn link_stored(&mut self) -> Result<()> {
        for id in self.ids() {
            let author = self.player(self.def(id).author).name.to_lowercase();
            let resolved_names = self.def(id).name_uses.iter().map(|name_use| {
                let full = if name_use.name.contains('.') {
                    name_use.name.clone()
                } else {
                    format!("{author}.{}", name_use.name)
                };
                let named = self.names.get(&full).copied().filter(|&named| self.fits(name_use, named));
                named.with_context(|| format!("the definition of `{full}` is missing"))
            });
            let resolved_names = resolved_names.collect::<Result<_>>()?;
            Rc::get_mut(&mut self.entity_mut(id).def).expect("nothing else holds it yet").resolved_names =
                resolved_names;
        }
        Ok(())
    }

    /// Whether a definition is of the kind that its user needs. A room may have been removed since it was linked to.
    fn fits(&self, name_use: &NameUse, named: DefId) -> bool {
        matches!(name_use.expected, Expected::Room | Expected::OwnRoom) || name_use.expected.accepts(self.def(named))
    }

    /// What has changed since [`World::mark_saved`]. It must be written whole or not at all.
    pub fn changes(&mut self) -> Vec<Record> {
        self.commit_journal();
        if !self.unsaved.is_empty() {
            self.unsaved.insert(RecordKey::Header);
        }
        let value = |key: RecordKey| match key {
            RecordKey::Header => Some(encode(&(FORMAT_VERSION, self.clock, self.shipped_hash))),
            RecordKey::Player(who) => Some(encode(self.player(who))),
            RecordKey::Definition(id) => Some(encode(&(self.def(id).author, &self.def(id).name, &self.def(id).source))),
            RecordKey::State(id) => Some(encode(&(self.entity(id).place, self.entity(id).value))),
            RecordKey::Timer(timer) => self.timers.get(&timer).map(encode),
            RecordKey::Account(who) => Some(encode(self.account(who))),
            RecordKey::Draft(who) => Some(encode(self.draft(who))),
        };
        self.unsaved.iter().map(|&key| (encode(&key), value(key))).collect()
    }

    pub(crate) fn mark_saved(&mut self) {
        self.unsaved.clear();
    }
}
