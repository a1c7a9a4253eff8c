//! The ground, the teams with their eggs, and the players.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use slab::Slab;

use super::Setup;
use super::clock::{GameTime, Rank, TimerId};
use crate::games::zappy::command::Command;
use crate::games::zappy::rules::{Facing, PER_HUNDRED_TILES, Place, Stock, TOP_LEVEL, Torus};
use crate::serve::ClientId;
use crate::sim::Rng;

/// One square of the map.
#[derive(Clone, Copy, Default)]
pub struct Tile {
    pub stock: Stock,
    pub players: u16,
    pub eggs: u16,
}

/// An egg, from which the team's next client may hatch.
pub struct Egg {
    pub number: u64,
    pub parent: Option<u64>,
    pub place: Place,
}

/// A team's eggs and statistics.
pub struct Team {
    pub name: String,
    pub eggs: Vec<Egg>,
    /// How many living players it has at each level, from 1.
    pub levels: [usize; TOP_LEVEL as usize],
    pub born: u64,
    pub starved: u64,
    pub commands: u64,
    /// When it first had a player of level 2, 3 and so on.
    pub rose_at: Vec<GameTime>,
    /// In lockstep, how long time stands still for each of its players.
    pub patience: Option<Duration>,
    /// Chooses its players' eggs and facings, whatever the order in which the teams connect.
    pub rng: Rng,
}

impl Team {
    fn new(name: &str, patience: Option<Duration>, rng: Rng) -> Self {
        let levels = [0; TOP_LEVEL as usize];
        let name = name.to_owned();
        Self { name, eggs: Vec::new(), levels, born: 0, starved: 0, commands: 0, rose_at: Vec::new(), patience, rng }
    }
}

/// The state of the command at the head of a player's queue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Idle,
    Running {
        timer_id: TimerId,
        until: GameTime,
    },
    /// In a ritual, with this much of a command left to do afterwards.
    Frozen {
        left: Option<GameTime>,
    },
}

/// A living player.
pub struct Player {
    pub client: ClientId,
    pub number: u64,
    pub team: usize,
    /// Under turbo, its turn among those whose commands end together.
    pub rank: Rank,
    pub place: Place,
    pub facing: Facing,
    pub level: u8,
    pub stock: Stock,
    pub queue: VecDeque<Command>,
    pub activity: Activity,
    pub meal: TimerId,
    /// Whether it is never drawn into a ritual.
    pub is_bystander: bool,
}

/// The map and all that is on it.
pub struct World {
    pub torus: Torus,
    pub tiles: Vec<Tile>,
    pub teams: Vec<Team>,
    pub players: Slab<Player>,
    /// Players' slots by number.
    pub slots_by_number: BTreeMap<u64, usize>,
    /// Players' slots by place and number.
    slots_by_place: BTreeMap<(Place, u64), usize>,
    rng: Rng,
    on_ground: [u64; 7],
    eggs_laid: u64,
}

impl World {
    pub fn new(setup: &Setup) -> Self {
        let patience = setup.lockstep.then_some(super::turbo::IMPOSED_PATIENCE);
        let team = |(name, stream): (&String, u64)| Team::new(name, patience, Rng::stream(setup.seed, stream));
        let mut world = Self {
            torus: setup.torus,
            tiles: vec![Tile::default(); setup.torus.tiles()],
            teams: setup.teams.iter().zip(2..).map(team).collect(),
            players: Slab::new(),
            slots_by_number: BTreeMap::new(),
            slots_by_place: BTreeMap::new(),
            rng: Rng::new(setup.seed),
            on_ground: [0; 7],
            eggs_laid: 0,
        };
        world.top_up();
        for team in 0..world.teams.len() {
            for _ in 0..setup.eggs {
                let index = world.rng.below(world.tiles.len() as u32);
                world.lay_egg(team, None, world.torus.place(index as usize));
            }
        }
        world
    }

    pub fn tile(&self, place: Place) -> &Tile {
        &self.tiles[self.torus.index(place)]
    }

    fn tile_mut(&mut self, place: Place) -> &mut Tile {
        &mut self.tiles[self.torus.index(place)]
    }

    /// Gives the tiles that changed, in order.
    pub fn top_up(&mut self) -> Vec<usize> {
        let mut changed = Vec::new();
        for (kind, share) in PER_HUNDRED_TILES.into_iter().enumerate() {
            while self.on_ground[kind] < (self.tiles.len() as u64 * share / 100).max(1) {
                let index = self.rng.below(self.tiles.len() as u32) as usize;
                self.tiles[index].stock[kind] += 1;
                self.on_ground[kind] += 1;
                changed.push(index);
            }
        }
        changed.sort_unstable();
        changed.dedup();
        changed
    }

    pub fn put(&mut self, place: Place, kind: usize, count: u32) {
        let there = &mut self.tile_mut(place).stock[kind];
        *there = there.saturating_add(count);
        self.on_ground[kind] += u64::from(count);
    }

    /// False if fewer lie there.
    pub fn remove(&mut self, place: Place, kind: usize, count: u32) -> bool {
        let Some(left) = self.tile(place).stock[kind].checked_sub(count) else { return false };
        self.tile_mut(place).stock[kind] = left;
        self.on_ground[kind] -= u64::from(count);
        true
    }

    /// `None` if the team or the tile can hold no more.
    pub fn lay_egg(&mut self, team: usize, parent: Option<u64>, place: Place) -> Option<&Egg> {
        if self.teams[team].eggs.len() >= Setup::MAX_EGGS as usize {
            return None;
        }
        self.tile_mut(place).eggs = self.tile(place).eggs.checked_add(1)?;
        self.teams[team].eggs.push(Egg { number: self.eggs_laid, parent, place });
        self.eggs_laid += 1;
        self.teams[team].eggs.last()
    }

    pub fn take_any_egg(&mut self, team: usize) -> Option<Egg> {
        let Team { eggs, rng, .. } = &mut self.teams[team];
        let egg = (!eggs.is_empty()).then(|| eggs.swap_remove(rng.below(eggs.len() as u32) as usize))?;
        self.tile_mut(egg.place).eggs -= 1;
        Some(egg)
    }

    /// Gives their numbers, in order.
    pub fn smash_eggs(&mut self, place: Place) -> Vec<u64> {
        if std::mem::take(&mut self.tile_mut(place).eggs) == 0 {
            return Vec::new();
        }
        let smashed = self.teams.iter_mut().flat_map(|team| team.eggs.extract_if(.., |egg| egg.place == place));
        let mut numbers: Vec<u64> = smashed.map(|egg| egg.number).collect();
        numbers.sort_by_key(|&number| number);
        numbers
    }

    pub fn add_player(&mut self, player: Player) -> usize {
        self.teams[player.team].levels[usize::from(player.level) - 1] += 1;
        self.teams[player.team].born += 1;
        self.slots_by_number.insert(player.number, self.players.vacant_key());
        let slot = self.players.insert(player);
        self.step_on(slot);
        slot
    }

    pub fn remove_player(&mut self, slot: usize) -> Player {
        self.step_off(slot);
        let player = self.players.remove(slot);
        self.teams[player.team].levels[usize::from(player.level) - 1] -= 1;
        self.slots_by_number.remove(&player.number);
        player
    }

    pub fn push(&mut self, slot: usize, way: Facing) {
        self.move_to(slot, way.reach(self.players[slot].place, 1, 0));
    }

    pub fn move_to(&mut self, slot: usize, place: Place) {
        self.step_off(slot);
        self.players[slot].place = self.torus.wrap(place);
        self.step_on(slot);
    }

    fn step_on(&mut self, slot: usize) {
        let Player { place, number, .. } = self.players[slot];
        self.slots_by_place.insert((place, number), slot);
        self.tile_mut(place).players += 1;
    }

    fn step_off(&mut self, slot: usize) {
        let Player { place, number, .. } = self.players[slot];
        self.slots_by_place.remove(&(place, number));
        self.tile_mut(place).players -= 1;
    }

    /// The slots of all but one on that one's tile, oldest first.
    pub fn others_beside(&self, slot: usize) -> impl Iterator<Item = usize> {
        let place = self.players[slot].place;
        self.slots_by_place
            .range((place, 0)..=(place, u64::MAX))
            .map(|(_, &other)| other)
            .filter(move |&other| other != slot)
    }
}
