//! The rivals' raider, who creeps to the person's camp and robs it unless it is caught.

use super::puppet::{Puppet, stones_in};
use super::{Rivalry, way_towards};
use crate::games::zappy::command::Command;
use crate::games::zappy::loopback::LoopbackMatch;
use crate::games::zappy::rules::{Facing, Place, STONES};
use crate::games::zappy::viewer::WorldView;

const CREEPING_UNITS: u64 = 30;
const FLEEING_UNITS: u64 = 7;
const LOOT: usize = 3;

/// What a raider is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    Resting,
    Coming,
    /// Going home with what it stole.
    Leaving,
    Fleeing,
}

/// A rival's creature that is sent against the player's camp.
pub(super) struct Raider {
    pub puppet: Puppet,
    pub errand: Errand,
    home: Place,
    rivalry: &'static Rivalry,
}

impl Raider {
    pub fn hatch(game: &mut LoopbackMatch, team: &str, home: Place, rivalry: &'static Rivalry) -> Option<Self> {
        let mut puppet = Puppet::hatch(game, team)?;
        puppet.put(game, home, Facing::South);
        puppet.rests_until = game.server.units() + rivalry.raid_interval;
        Some(Self { puppet, errand: Errand::Resting, home, rivalry })
    }

    /// Moves it on. Gives its new errand, if that has changed.
    pub fn update(
        &mut self,
        game: &mut LoopbackMatch,
        world: &WorldView,
        camp: Place,
        leader: Place,
    ) -> Option<Errand> {
        let before = self.errand;
        let is_free = self.puppet.is_free(game);
        let torus = world.torus?;
        let player = world.players.get(&self.puppet.number)?;
        match self.errand {
            Errand::Coming | Errand::Leaving if torus.distance(player.place, leader) <= 1 => {
                self.puppet.drop_stones(game, world);
                self.errand = Errand::Fleeing;
            }
            _ if !is_free => {}
            Errand::Resting => self.errand = Errand::Coming,
            Errand::Coming if player.place == camp => {
                let pile = world.stock_at(camp);
                for kind in STONES.rev().flat_map(|kind| std::iter::repeat_n(kind, pile[kind] as usize)).take(LOOT) {
                    self.puppet.send(game, Command::Take(kind));
                }
                if self.rivalry.raider_pushes {
                    self.puppet.send(game, Command::Eject);
                }
                self.errand = Errand::Leaving;
            }
            Errand::Coming => self.puppet.step(game, world, way_towards(torus, player.place, camp), CREEPING_UNITS),
            _ if player.place == self.home => {
                self.puppet.drop_stones(game, world);
                self.puppet.rests_until = game.server.units() + self.rivalry.raid_interval;
                self.errand = Errand::Resting;
            }
            _ => {
                let units = if stones_in(&player.stock) > 0 { CREEPING_UNITS } else { FLEEING_UNITS };
                self.puppet.step(game, world, way_towards(torus, player.place, self.home), units);
            }
        }
        (self.errand != before).then_some(self.errand)
    }
}
