//! A person's player: from presses to orders, and advice on what to do next.

use super::world_view::{Player, WorldView};
use crate::controls::Action;
use crate::games::zappy::ai::{Brain, HumanOrder};
use crate::games::zappy::command::Command;
use crate::games::zappy::rules::{FOOD, Facing, Place, RESOURCES, Recipe, STONES, TOP_LEVEL, WINNERS, lacking, plus};

const HUNGRY_BELOW: u32 = 6;
/// Less food than this does not outlast a ritual.
const FED: u32 = 3;

/// A person's player, as both its brain and the viewer know it.
pub(super) struct Pilot<'a> {
    pub brain: &'a mut Brain,
    pub player: &'a Player,
    pub world: &'a WorldView,
}

impl Pilot<'_> {
    pub const HELD: [Action; 5] = [Action::Go, Action::Up, Action::Right, Action::Down, Action::Left];

    pub fn camp(&self) -> Option<Place> {
        let (ahead, right) = self.brain.way_to_camp()?;
        Some(self.world.torus?.wrap(self.player.facing.reach(self.player.place, ahead, right)))
    }

    /// Gives the order for an action. The error says why it cannot be given, if there is anything to say.
    pub fn act(&mut self, action: Action) -> Result<(), String> {
        // The brain reckons from the way it faced at birth.
        let step = |way: Facing| HumanOrder::Step(self.brain.facing().turned(way as i32 - self.player.facing as i32));
        self.brain.give_order(match action {
            Action::Up => step(Facing::North),
            Action::Right => step(Facing::East),
            Action::Down => step(Facing::South),
            Action::Left => step(Facing::West),
            Action::Go => HumanOrder::Plain(Command::Take(self.best_to_take().ok_or_else(String::new)?)),
            Action::Brake => HumanOrder::Call,
            Action::More => match self.ritual_obstacle() {
                Some(reason) => return Err(reason),
                None => HumanOrder::Ritual(self.world.stock_at(self.player.place)),
            },
            _ => return Ok(()),
        });
        Ok(())
    }

    /// Food when hungry, then the rarest stone. The camp's stones are left where they are.
    fn best_to_take(&self) -> Option<usize> {
        let there = self.world.stock_at(self.player.place);
        let in_camp = self.camp() == Some(self.player.place);
        let food = (there[FOOD] > 0).then_some(FOOD);
        let stone = STONES.rev().find(|&kind| there[kind] > 0 && !in_camp);
        if self.player.stock[FOOD] < HUNGRY_BELOW { food.or(stone) } else { stone.or(food) }
    }

    fn peers(&self) -> usize {
        self.world.players_at(self.player.place).filter(|(_, other)| other.level == self.player.level).count()
    }

    /// Why a ritual cannot begin here.
    fn ritual_obstacle(&self) -> Option<String> {
        let Some(recipe) = Recipe::from_level(self.player.level) else { return Some("You are at the top.".to_owned()) };
        let short = lacking(recipe.stones, plus(self.player.stock, self.world.stock_at(self.player.place)));
        let mut needs: Vec<String> =
            STONES.filter(|&kind| short[kind] > 0).map(|kind| format!("{} {}", short[kind], RESOURCES[kind])).collect();
        if let missing @ 1.. = recipe.players.saturating_sub(self.peers()) {
            needs.push(format!("{missing} more of level {}", self.player.level));
        }
        (!needs.is_empty()).then(|| format!("The ritual needs {}.", needs.join(", ")))
    }

    pub fn advice(&self, number: u64) -> String {
        let in_camp = self.camp() == Some(self.player.place);
        if self.world.rituals.iter().any(|ritual| ritual.players.contains(&number)) {
            "Rising…"
        } else if self.player.stock[FOOD] < FED {
            "You are starving: take some red fruit!"
        } else if self.player.level == TOP_LEVEL {
            "Stay in camp until six have reached the top."
        } else if self.camp().is_none() {
            "Gather food and stones, then call your team."
        } else if !in_camp {
            "Go back to the flag, or call again here."
        } else if let Some(ritual_obstacle) = self.ritual_obstacle() {
            return ritual_obstacle;
        } else if self.peers() < WINNERS {
            return format!("{} of 6 are here. Wait, and rise together.", self.peers());
        } else {
            "All is ready: begin the ritual!"
        }
        .to_owned()
    }
}
