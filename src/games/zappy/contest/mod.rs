//! The game that a person plays: leading a tribe of AI players against rival tribes.
//!
//! The tribe gathers food and common stones, and holds the rituals. The person plants its flag, carries the rare stones,
//! chases raiders and raids the rivals.

mod advice;
mod puppet;
mod raider;

use std::collections::VecDeque;
use std::time::Duration;

pub use advice::Advice;
pub use puppet::stones_in;

use self::puppet::{Puppet, set_on_tile};
use self::raider::{Errand, Raider};
use super::ai::{AiConfig, Style};
use super::command::Command;
use super::loopback::LoopbackMatch;
use super::rules::{
    FOOD, Facing, LINEMATE, NEWBORN_FOOD, Place, Recipe, STONES, Stock, TOP_LEVEL, Torus, lacking, plus,
};
use super::viewer::WorldView;
use crate::controls::Action;

/// How hard the rivals try.
pub struct Rivalry {
    pub name: &'static str,
    /// The time between their rituals.
    rest: u64,
    /// The time from their raider's homecoming to its next raid.
    raid_interval: u64,
    raider_pushes: bool,
}

pub static RIVALRIES: [Rivalry; 3] = [
    Rivalry { name: "sleepy", rest: 900, raid_interval: 1300, raider_pushes: false },
    Rivalry { name: "keen", rest: 260, raid_interval: 500, raider_pushes: false },
    Rivalry { name: "ruthless", rest: 0, raid_interval: 200, raider_pushes: true },
];

/// Mendiane, phiras and thystame, which only the leader can carry.
pub const RARE: [bool; 7] = [false, false, false, false, true, true, true];
pub const HANDS: u32 = 3;
pub const MAX_FOOD: u32 = 12;
pub const PUSH_INTERVAL: u64 = 700;
const TEAM_SIZE: usize = 11;
/// For each team. Some are left over, for the leader, the raider, and those who starve.
pub const EGGS: u32 = TEAM_SIZE as u32 + 3;
const STEP_UNITS: u64 = 7;
/// Each stone in hand makes a step this much longer.
const STONE_UNITS: u64 = 3;
/// The rivals wake this long after the flag is planted, even if there has been no ritual.
const GUIDE_UNITS: u64 = 2400;
const REMARK_TIME: Duration = Duration::from_secs(2);
const MOVE_CAMP: &str = "Press again to move your camp here. Its stones stay behind.";
const NEWS_LINES: usize = 12;

/// The AI teams of a match. The first is the person's, if there is a `rivalry`.
pub fn teams(names: &[&str], rivalry: Option<&Rivalry>) -> Vec<AiConfig> {
    let mut teams: Vec<AiConfig> = names.iter().map(|name| AiConfig::new(name, "", TEAM_SIZE)).collect();
    for (team, config) in teams.iter_mut().enumerate() {
        config.style = Style::Peaceful;
        config.rest = rivalry.filter(|_| team > 0).map_or(0, |rivalry| rivalry.rest);
        config.leaves = if team == 0 && rivalry.is_some() { RARE } else { [false; 7] };
    }
    teams
}

/// The way along the longer side.
pub fn way_towards(torus: Torus, from: Place, to: Place) -> Facing {
    match torus.offset(from, to) {
        (dx, dy) if dx.abs() > dy.abs() => {
            if dx > 0 {
                Facing::East
            } else {
                Facing::West
            }
        }
        (_, 1..) => Facing::South,
        _ => Facing::North,
    }
}

/// Something that the person should hear at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Call,
    Refusal,
    Alarm,
    Robbery,
    RaiderFled,
    Delivery,
}

/// A person's part in a match.
pub struct Contest {
    /// `None` for a person who has joined a match between AI teams, which need no help.
    pub rivalry: Option<&'static Rivalry>,
    leader: Puppet,
    raider: Option<Raider>,
    /// Each team's flag, the person's first.
    pub flags: Vec<Place>,
    /// Until the first ritual begins, the rivals sleep and nobody is hungry.
    pub is_guided: bool,
    planted_at: u64,
    pub push_ready_at: u64,
    next_action: Option<Action>,
    /// The answer to the last press, and the time until which it is shown.
    remark: Option<(&'static str, Duration)>,
    /// The time played, without pauses.
    pub time: Duration,
    /// Newest first, each with the team that it concerns.
    pub news: VecDeque<(String, usize)>,
    levels: Vec<u8>,
    pub cues: Vec<Cue>,
}

impl Contest {
    /// Hatches the person's leader in `team`, which is the first. `None` if that has no egg.
    pub fn new(game: &mut LoopbackMatch, team: &str, rivalry: Option<&'static Rivalry>) -> Option<Self> {
        let leader = Puppet::hatch(game, team)?;
        if rivalry.is_some() {
            game.hold_teams();
            game.console(format_args!("hunger off"));
        }
        Some(Self {
            rivalry,
            leader,
            raider: None,
            flags: Vec::new(),
            is_guided: rivalry.is_some(),
            planted_at: 0,
            push_ready_at: 0,
            next_action: None,
            remark: None,
            time: Duration::ZERO,
            news: VecDeque::new(),
            levels: Vec::new(),
            cues: Vec::new(),
        })
    }

    pub fn leader(&self) -> u64 {
        self.leader.number
    }

    /// The number of the rivals' raider, while it is a threat.
    pub fn raider(&self) -> Option<u64> {
        let raider = self.raider.as_ref().filter(|raider| matches!(raider.errand, Errand::Coming | Errand::Leaving))?;
        Some(raider.puppet.number)
    }

    pub fn camp(&self) -> Option<Place> {
        self.flags.first().copied()
    }

    /// Has the leader do this as soon as it can, in place of whatever was waiting.
    pub fn order(&mut self, action: Action) {
        self.next_action = Some(action);
    }

    pub fn put_down(&mut self, game: &mut LoopbackMatch, kind: usize) {
        self.leader.send(game, Command::Set(kind));
    }

    pub fn pile(&self, world: &WorldView) -> Stock {
        self.camp().map_or_else(Stock::default, |camp| world.stock_at(camp))
    }

    /// The stones that the person has yet to pick up for all rituals up to the one from `level`. They are linemate
    /// for the guided ritual, and rare stones afterwards.
    fn shortfall(&self, world: &WorldView, level: u8) -> Stock {
        let Some(leader) = world.players.get(&self.leader.number) else { return Stock::default() };
        let short = lacking(Recipe::stones_for(leader.level..=level), plus(self.pile(world), leader.stock));
        std::array::from_fn(|kind| if RARE[kind] == self.is_guided { 0 } else { short[kind] })
    }

    /// What to fetch next: the shortfall for the earliest ritual that has one.
    pub fn wanted(&self, world: &WorldView) -> Stock {
        let last = if self.is_guided { 1 } else { TOP_LEVEL };
        (1..=last).map(|level| self.shortfall(world, level)).find(|short| stones_in(short) > 0).unwrap_or_default()
    }

    /// Moves the game on, once `world` has heard all that happened in `passed`. `held` is the direction being held.
    pub fn update(&mut self, game: &mut LoopbackMatch, world: &WorldView, passed: Duration, held: Option<Action>) {
        self.time += passed;
        self.remark.take_if(|(_, until)| self.time > *until);
        let Some(place) = world.players.get(&self.leader.number).map(|leader| leader.place) else { return };
        if self.is_guided
            && self.camp().is_some()
            && (!world.rituals.is_empty() || game.server.units() > self.planted_at + GUIDE_UNITS)
        {
            self.wake_rivals(game, world);
        }
        self.show_flags(game, world);
        self.feed_tribes(game, world);
        self.note_levels(game, world);
        self.update_raider(game, world, place);
        if self.leader.is_free(game)
            && self.feed_leader(game, world)
            && let Some(action) = self.next_action.take().or(held)
            && let Err(remark) = self.act(game, world, action)
        {
            self.remark = Some((remark, self.time + REMARK_TIME));
            self.cues.push(Cue::Refusal);
        }
    }

    fn tell(&mut self, text: impl Into<String>, team: usize) {
        self.news.truncate(NEWS_LINES);
        self.news.push_front((text.into(), team));
    }

    /// The rivals camp as far from the person as the map allows.
    fn wake_rivals(&mut self, game: &mut LoopbackMatch, world: &WorldView) {
        let (Some(torus), Some((x, y))) = (world.torus, self.camp()) else { return };
        self.is_guided = false;
        game.console(format_args!("hunger on"));
        let (across, down) = (torus.width / 2, torus.height / 2);
        for (team, (dx, dy)) in (1..world.teams.len()).zip([(across, down), (across, 0), (0, down)]) {
            self.flags.push(torus.wrap((x + dx, y + dy)));
            game.release_team(team);
            self.tell(format!("The {} wake up", world.teams[team].name), team);
        }
        if let Some((&home, rivalry)) = self.flags.get(1).zip(self.rivalry) {
            self.raider = Raider::hatch(game, &world.teams[1].name, home, rivalry);
        }
    }

    /// A tribe that starved while it waited for the person would be no fault of theirs, so in a race none goes hungry.
    fn feed_tribes(&self, game: &mut LoopbackMatch, world: &WorldView) {
        let others =
            world.players.iter().filter(|&(&number, _)| number != self.leader.number && self.rivalry.is_some());
        for (number, _) in others.filter(|(_, player)| player.stock[FOOD] < NEWBORN_FOOD - 3) {
            game.console(format_args!("give {number} food {NEWBORN_FOOD}"));
        }
    }

    fn show_flags(&self, game: &mut LoopbackMatch, world: &WorldView) {
        for (team, number, brain) in game.brains() {
            if let (Some(&flag), Some(player), Some(torus)) =
                (self.flags.get(team), world.players.get(&number), world.torus)
            {
                brain.set_flag(player.facing.relative(torus.offset(player.place, flag)));
                brain.config.leaves[LINEMATE] = self.is_guided;
            }
        }
    }

    /// The leader rises with the tribe.
    fn note_levels(&mut self, game: &mut LoopbackMatch, world: &WorldView) {
        self.levels.resize(world.teams.len(), 1);
        for (index, team) in world.teams.iter().enumerate() {
            let level = team.best().next().unwrap_or(0);
            if level > self.levels[index] {
                self.levels[index] = level;
                self.tell(format!("{} reach level {level}", team.name), index);
                if index == 0 {
                    game.console(format_args!("level {} {level}", self.leader.number));
                }
            }
        }
    }

    fn update_raider(&mut self, game: &mut LoopbackMatch, world: &WorldView, leader: Place) {
        let Some((camp, raider)) = self.camp().zip(self.raider.as_mut()) else { return };
        let (text, team, cue) = match raider.update(game, world, camp, leader) {
            Some(Errand::Coming) => ("A raider sets out", 1, Cue::Alarm),
            Some(Errand::Leaving) => ("A raider robs your camp", 1, Cue::Robbery),
            Some(Errand::Fleeing) => ("You scare off the raider", 0, Cue::RaiderFled),
            Some(Errand::Resting) | None => return,
        };
        self.tell(text, team);
        self.cues.push(cue);
    }

    /// The leader eats what it walks over, and in camp is always fed. False if it has fainted.
    fn feed_leader(&mut self, game: &mut LoopbackMatch, world: &WorldView) -> bool {
        let Some(leader) = world.players.get(&self.leader.number) else { return false };
        let food = leader.stock[FOOD];
        let lying = world.stock_at(leader.place)[FOOD];
        if self.camp() == Some(leader.place) && food < MAX_FOOD {
            self.leader.set_carried(game, FOOD, MAX_FOOD);
        } else if lying > 0 && food < MAX_FOOD {
            set_on_tile(game, leader.place, FOOD, lying - 1);
            self.leader.set_carried(game, FOOD, food + 1);
        } else if food == 0 {
            self.leader.drop_stones(game, world);
            self.leader.put(game, self.camp().unwrap_or(leader.place), Facing::South);
            self.leader.set_carried(game, FOOD, MAX_FOOD);
            self.remark = Some((
                "You fainted from hunger, dropped your stones, and were carried home.",
                self.time + 2 * REMARK_TIME,
            ));
            self.tell("You faint from hunger", 0);
            return false;
        }
        true
    }

    /// The error says why not.
    fn act(&mut self, game: &mut LoopbackMatch, world: &WorldView, action: Action) -> Result<(), &'static str> {
        let Some(leader) = world.players.get(&self.leader.number) else { return Ok(()) };
        let step_units = STEP_UNITS + STONE_UNITS * u64::from(stones_in(&leader.stock));
        let is_confirmed = self.remark.take().is_some_and(|(remark, _)| remark == MOVE_CAMP);
        match action {
            Action::Up => self.leader.step(game, world, Facing::North, step_units),
            Action::Right => self.leader.step(game, world, Facing::East, step_units),
            Action::Down => self.leader.step(game, world, Facing::South, step_units),
            Action::Left => self.leader.step(game, world, Facing::West, step_units),
            Action::Go => {
                let kind = self.stone_to_take(world, leader.place, &leader.stock)?;
                self.leader.send(game, Command::Take(kind));
            }
            Action::Brake => self.plant_flag(game, leader.place, is_confirmed)?,
            Action::More if self.camp() == Some(leader.place) => {
                if stones_in(&leader.stock) == 0 {
                    return Err("You carry no stone.");
                }
                self.leader.drop_stones(game, world);
                self.cues.push(Cue::Delivery);
            }
            Action::More => self.push(game, world, leader.place)?,
            _ => {}
        }
        Ok(())
    }

    /// The stone that is needed soonest. In a rivals' camp any will do, since it is their loss.
    fn stone_to_take(&self, world: &WorldView, place: Place, carried: &Stock) -> Result<usize, &'static str> {
        if self.camp().is_none() {
            return Err("Plant your flag first.");
        } else if self.camp() == Some(place) {
            return Err("The stones in camp are for your rituals.");
        } else if stones_in(carried) >= HANDS {
            return Err("Your hands are full. Take the stones to your flag.");
        }
        let there = world.stock_at(place);
        let rarest = |wanted: Stock| STONES.rev().find(|&kind| there[kind] > 0 && wanted[kind] > 0);
        let last = if self.is_guided { 1 } else { TOP_LEVEL };
        let needed = (1..=last).find_map(|level| rarest(self.shortfall(world, level)));
        needed.or(rarest(there).filter(|_| self.flags.contains(&place))).ok_or("No stone here is one that you need.")
    }

    fn plant_flag(&mut self, game: &mut LoopbackMatch, place: Place, is_confirmed: bool) -> Result<(), &'static str> {
        match self.camp() {
            None => {
                self.flags.push(place);
                self.planted_at = game.server.units();
                game.release_team(0);
            }
            Some(_) if self.flags.contains(&place) => return Err("A flag stands here already."),
            Some(_) if !is_confirmed => return Err(MOVE_CAMP),
            Some(_) => self.flags[0] = place,
        }
        self.tell("You call your tribe", 0);
        self.cues.push(Cue::Call);
        Ok(())
    }

    fn push(&mut self, game: &mut LoopbackMatch, world: &WorldView, place: Place) -> Result<(), &'static str> {
        if !world.rituals.iter().any(|ritual| ritual.place == place) {
            return Err("Put stones down at your flag, or push in a rivals' ritual.");
        } else if game.server.units() < self.push_ready_at {
            return Err("You are too tired to push again yet.");
        }
        self.push_ready_at = game.server.units() + PUSH_INTERVAL;
        self.leader.send(game, Command::Eject);
        self.tell("You break up their ritual", 0);
        Ok(())
    }
}
