//! Incantations, with their two checks, and victory.

use super::clock::{Timer, units};
use super::world::{Activity, Player, World};
use super::{Ending, Server, wire};
use crate::games::zappy::rules::{Place, RESOURCES, RITUAL_UNITS, Recipe, STONES, TOP_LEVEL, WINNERS};
use crate::serve::Outbox;

/// An incantation that is under way.
pub struct Ritual {
    place: Place,
    recipe: Recipe,
    /// By number, the initiator first.
    players: Vec<u64>,
}

/// The slots of those who would take part in this player's ritual, the player first.
fn participants(world: &World, initiator: usize) -> Vec<usize> {
    let level = world.players[initiator].level;
    let joins = |player: &Player| {
        player.level == level && !player.is_bystander && !matches!(player.activity, Activity::Frozen { .. })
    };
    let mut slots: Vec<usize> = world.others_beside(initiator).filter(|&slot| joins(&world.players[slot])).collect();
    slots.sort_by_key(|&slot| world.players[slot].rank);
    slots.insert(0, initiator);
    slots
}

/// All that a ritual lacks, if so many of its players are on the tile.
fn shortfall(world: &World, place: Place, recipe: &Recipe, present: usize) -> String {
    let there = world.tile(place).stock;
    let stone =
        |kind: usize| format!("needs {} {}; the tile has {}", recipe.stones[kind], RESOURCES[kind], there[kind]);
    let mut needs: Vec<String> = STONES.filter(|&kind| there[kind] < recipe.stones[kind]).map(stone).collect();
    if present < recipe.players {
        needs.push(format!("needs {} players of its level; the tile has {present}", recipe.players));
    }
    needs.join(". It ")
}

/// Why the first check has failed.
pub(super) fn reason_for_refusal(world: &World, slot: usize) -> String {
    let Player { place, level, stock, .. } = world.players[slot];
    let Some(recipe) = Recipe::from_level(level) else { return "level 8 is the top".to_owned() };
    let carries = STONES.into_iter().any(|kind| stock[kind] > 0 && world.tile(place).stock[kind] < recipe.stones[kind]);
    let hint = if carries { ". Stones that are carried do not count" } else { "" };
    format!("level {} {}{hint}", level + 1, shortfall(world, place, &recipe, participants(world, slot).len()))
}

impl Server {
    /// The first check. False if it fails.
    pub(super) fn begin_ritual(&mut self, initiator: usize, out: &mut Outbox) -> bool {
        let Player { place, level, rank, .. } = self.world.players[initiator];
        let recipe = Recipe::from_level(level).filter(|recipe| recipe.lies_in(&self.world.tile(place).stock));
        let Some(recipe) = recipe else { return false };
        let slots = participants(&self.world, initiator);
        if slots.len() < recipe.players {
            return false;
        }
        for &slot in &slots {
            let player = &mut self.world.players[slot];
            let left =
                if let Activity::Running { until, .. } = player.activity { Some(until - self.time) } else { None };
            player.activity = Activity::Frozen { left };
            self.journal.send(player, b"Elevation underway\n", out);
            self.turbo.stop_waiting_for(player.client);
        }
        let players: Vec<u64> = slots.iter().map(|&slot| self.world.players[slot].number).collect();
        self.gui_feed.emit(|events| {
            let numbers: String = players.iter().map(|number| format!(" #{number}")).collect();
            wire::line(events, format_args!("pic {} {} {level}{numbers}", place.0, place.1));
        });
        let ritual = self.rituals.insert(Ritual { place, recipe, players });
        self.schedule.add_ranked(self.time + units(RITUAL_UNITS), rank, Timer::Ritual(ritual as u32));
        true
    }

    /// The second check.
    pub(super) fn end_ritual(&mut self, ritual: usize, out: &mut Outbox) {
        let Ritual { place, recipe, players } = self.rituals.remove(ritual);
        let living: Vec<usize> =
            players.iter().filter_map(|number| self.world.slots_by_number.get(number).copied()).collect();
        let present = living.iter().filter(|&&slot| self.world.players[slot].place == place).count();
        let succeeds = present >= recipe.players && recipe.lies_in(&self.world.tile(place).stock);
        for &slot in &living {
            let player = &mut self.world.players[slot];
            if player.number == players[0] {
                player.queue.pop_front();
                self.world.teams[player.team].commands += 1;
            }
            if succeeds && player.place == place {
                let level = player.level + 1;
                self.set_level(slot, level, out);
                continue;
            }
            let player = &self.world.players[slot];
            self.journal.send(player, b"ko\n", out);
            self.journal.explain(Some(player), || {
                let (x, y) = place;
                if succeeds {
                    return format!("ko to the ritual at {x},{y}: the player was moved off the tile");
                }
                format!(
                    "ko to the ritual at {x},{y}: at its end it {}",
                    shortfall(&self.world, place, &recipe, present)
                )
            });
        }
        self.gui_feed
            .emit(|events| wire::line(events, format_args!("pie {} {} {}", place.0, place.1, u8::from(succeeds))));
        if succeeds {
            for kind in STONES {
                self.world.remove(place, kind, recipe.stones[kind]);
            }
            self.plan_top_up();
            self.gui_feed.emit(|events| wire::bct(events, &self.world, place));
            for &slot in &living {
                self.check_victory(self.world.players[slot].team, out);
            }
            if self.is_over() {
                return;
            }
        }
        // Thaw all before any goes on, since the next command may be an incantation that needs the others.
        for &slot in &living {
            match self.world.players[slot].activity {
                Activity::Frozen { left: Some(left) } => self.run_for(slot, left),
                _ => self.world.players[slot].activity = Activity::Idle,
            }
        }
        for slot in living {
            if self.world.players[slot].activity == Activity::Idle {
                self.begin_next(slot, out);
            }
        }
    }

    pub(super) fn set_level(&mut self, slot: usize, level: u8, out: &mut Outbox) {
        let player = &mut self.world.players[slot];
        let team = &mut self.world.teams[player.team];
        team.levels[usize::from(player.level) - 1] -= 1;
        team.levels[usize::from(level) - 1] += 1;
        team.rose_at.resize(team.rose_at.len().max(usize::from(level) - 1), self.time);
        player.level = level;
        self.journal.send(player, format!("Current level: {level}\n").as_bytes(), out);
        self.gui_feed.emit(|events| wire::plv(events, player));
    }

    pub(super) fn check_victory(&mut self, team: usize, out: &mut Outbox) {
        if self.world.teams[team].levels[usize::from(TOP_LEVEL) - 1] >= WINNERS {
            self.end(Ending::Won(team), out);
        }
    }
}
