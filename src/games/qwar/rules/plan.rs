//! What Frontier adds to each cell of a map. It all follows from the map alone, so everyone meets the same.

use serde::{Deserialize, Serialize};

use super::waves::featured_at;
use super::{BeltShape, EnemyKind};
use crate::games::qwar::{Cell, GridPos, Map};
use crate::sim::Rng;

/// The level of the last sector, on a map that is long enough to rise to it by one a jump.
const TOP_LEVEL: u32 = 8;
/// A map that is at least this many jumps across has lairs.
const LAIRS_FROM: u32 = 6;

/// What happens in a sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Encounter {
    /// Waves of enemies, with whatever the cell promises.
    Battle,
    /// A freighter must cross the field.
    Escort,
    /// Three hatches must be cut open under attack.
    Derelict,
    /// Every wave closes in from all sides.
    Ambush,
    Trader,
    /// An upgrade for nothing.
    Cache,
}

impl Encounter {
    /// Those that empty cells hold.
    pub const EVENTS: [Self; 5] = [Self::Escort, Self::Derelict, Self::Ambush, Self::Trader, Self::Cache];

    pub fn name(self) -> &'static str {
        ["Battle", "Escort", "Derelict", "Ambush", "Trader", "Cache"][self as usize]
    }

    pub fn is_fight(self) -> bool {
        !matches!(self, Self::Trader | Self::Cache)
    }
}

/// Something about a sector that changes its fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Condition {
    /// It pulls everything to the middle, and bends shots.
    GravityWell,
    /// Enemies are seen only from close by.
    Nebula,
    /// Lightning strikes ships and enemies alike.
    IonStorm,
}

impl Condition {
    pub const ALL: [Self; 3] = [Self::GravityWell, Self::Nebula, Self::IonStorm];

    pub fn name(self) -> &'static str {
        ["Gravity well", "Nebula", "Ion storm"][self as usize]
    }
}

/// What a sector gives once it is won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reward {
    /// One of three upgrades for the guns.
    Guns,
    /// One of three upgrades for the rest of the ship.
    Systems,
    /// Shields and scrap, and one of two upgrades.
    Supplies,
    /// Two of four upgrades.
    Prize,
}

/// All that Frontier has in store in one sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub cell: Cell,
    /// How large and how varied its waves are. It grows along the map.
    pub level: u8,
    /// From 0, for no fight, to 5.
    pub risk: u8,
    pub encounter: Encounter,
    pub condition: Option<Condition>,
    /// It counts only if the cell has asteroids.
    pub belt: BeltShape,
    /// The enemy that most of its waves are built round.
    pub featured: EnemyKind,
    /// It comes when all else is destroyed.
    pub boss: Option<EnemyKind>,
    pub reward: Reward,
    /// Whether the ships may pass its fight by.
    pub is_optional: bool,
    /// The seed of its waves and its cards.
    pub seed: u64,
}

/// The plans of all of a map's sectors.
pub struct Chart {
    width: usize,
    plans: Vec<Plan>,
    /// How many jumps away from the goal a run can make before the front would overtake it.
    pub detours: u32,
}

impl Chart {
    pub fn of(map: &Map) -> Self {
        let (seed, length) = (map.seed(), map.goal().depth());
        let rng = &mut Rng::new(seed);
        let mut bosses = EnemyKind::BOSSES;
        rng.shuffle(&mut bosses);
        let lairs = [(length * 3).div_ceil(8), (length * 3) / 4].map(|depth| lair_at(map, depth, rng));
        let mut deck = Vec::new();
        let mut plan_of = |(place, cell): (GridPos, Cell)| {
            let boss = match lairs.iter().position(|&lair| lair == Some(place)) {
                _ if place == map.goal() => Some(bosses[2]),
                lair => lair.map(|lair| bosses[lair]),
            };
            let is_event = cell.is_empty() && boss.is_none() && place.depth() > 0;
            let encounter = if is_event { deal(&mut deck, rng) } else { Encounter::Battle };
            Plan::new(map, place, encounter, boss, rng)
        };
        let plans = map.places().map(&mut plan_of).collect();
        Self { width: map.width(), plans, detours: (length / 4).max(2) }
    }

    /// `place` must be on the map.
    pub fn plan(&self, GridPos(column, row): GridPos) -> &Plan {
        &self.plans[usize::from(row) * self.width + usize::from(column)]
    }
}

/// A sector with no station, this many jumps from the start, for a boss to live in.
fn lair_at(map: &Map, depth: u32, rng: &mut Rng) -> Option<GridPos> {
    let is_fit = |&(place, cell): &(GridPos, Cell)| place.depth() == depth && !cell.station;
    let places: Vec<(GridPos, Cell)> = map.places().filter(is_fit).collect();
    let (place, _) = *places.get(rng.below(places.len() as u32) as usize)?;
    (map.goal().depth() >= LAIRS_FROM).then_some(place)
}

/// The next event from a shuffled deck, so that a map has all of them before it has many of one.
fn deal(deck: &mut Vec<Encounter>, rng: &mut Rng) -> Encounter {
    if deck.is_empty() {
        deck.extend(Encounter::EVENTS);
        deck.extend([Encounter::Escort, Encounter::Derelict]);
        rng.shuffle(deck);
    }
    deck.pop().unwrap_or(Encounter::Cache)
}

impl Plan {
    fn new(map: &Map, place: GridPos, encounter: Encounter, boss: Option<EnemyKind>, rng: &mut Rng) -> Self {
        let (cell, is_first) = (map.cell(place).unwrap_or_default(), place.depth() == 0);
        let is_plain = encounter == Encounter::Battle && boss.is_none() && !is_first;
        // Some sectors are hotter than their place on the map would make them.
        let heat = if is_plain { rng.below(3) } else { 0 };
        let level = (place.depth() * TOP_LEVEL / map.goal().depth().max(TOP_LEVEL) + heat) as u8;
        let condition = Condition::ALL.get(rng.below(6) as usize).copied().filter(|&condition| {
            // A station stands where the well would be.
            is_plain && !(cell.station && condition == Condition::GravityWell)
        });
        let danger = heat as u8
            + cell.ships
            + 2 * u8::from(cell.station)
            + u8::from(condition.is_some())
            + 4 * u8::from(boss.is_some())
            + [0, 1, 1, 3, 0, 0][encounter as usize];
        let reward = match (danger, encounter) {
            (3.., _) => Reward::Prize,
            (_, Encounter::Escort) => Reward::Supplies,
            (0, Encounter::Battle) if !is_first => Reward::Supplies,
            _ if is_first || rng.chance(1, 2) => Reward::Guns,
            _ => Reward::Systems,
        };
        Self {
            cell,
            level,
            risk: if encounter.is_fight() { (1 + danger).min(5) } else { 0 },
            encounter,
            condition,
            belt: BeltShape::ALL[rng.below(BeltShape::ALL.len() as u32) as usize],
            featured: featured_at(level, rng),
            boss,
            reward,
            is_optional: cell.is_empty() && encounter.is_fight() && !is_first && place != map.goal(),
            seed: rng.bits(),
        }
    }
}
