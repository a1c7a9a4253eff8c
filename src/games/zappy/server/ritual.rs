//! Incantations, with their two checks, and victory.

use super::clock::{Timer, units};
use super::world::{Activity, Player};
use super::{Server, wire};
use crate::games::zappy::rules::{Place, RITUAL_UNITS, Recipe, STONES, TOP_LEVEL, WINNERS};
use crate::serve::Outbox;

/// An incantation that is under way.
pub struct Ritual {
    place: Place,
    recipe: Recipe,
    /// By number, the initiator first.
    players: Vec<u64>,
}

impl Server {
    /// The first check. False if it fails.
    pub(super) fn begin_ritual(&mut self, initiator: usize, out: &mut Outbox) -> bool {
        let Player { place, level, .. } = self.world.players[initiator];
        let recipe = Recipe::from_level(level).filter(|recipe| recipe.lies_in(&self.world.tile(place).stock));
        let Some(recipe) = recipe else { return false };
        let joins = |player: &Player| player.level == level && !matches!(player.activity, Activity::Frozen { .. });
        let others = self.world.others_beside(initiator).filter(|&slot| joins(&self.world.players[slot]));
        let slots: Vec<usize> = std::iter::once(initiator).chain(others).collect();
        if slots.len() < recipe.players {
            return false;
        }
        for &slot in &slots {
            let player = &mut self.world.players[slot];
            let left =
                if let Activity::Running { until, .. } = player.activity { Some(until - self.time) } else { None };
            player.activity = Activity::Frozen { left };
            out.send(player.client, b"Elevation underway\n");
            self.turbo.stop_waiting_for(player.client);
        }
        let players: Vec<u64> = slots.iter().map(|&slot| self.world.players[slot].number).collect();
        self.gui_feed.emit(|events| {
            let numbers: String = players.iter().map(|number| format!(" #{number}")).collect();
            wire::line(events, format_args!("pic {} {} {level}{numbers}", place.0, place.1));
        });
        let ritual = self.rituals.insert(Ritual { place, recipe, players });
        self.schedule.add(self.time + units(RITUAL_UNITS), Timer::Ritual(ritual as u32));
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
                self.level_up(slot, out);
            } else {
                out.send(player.client, b"ko\n");
            }
        }
        self.gui_feed
            .emit(|events| wire::line(events, format_args!("pie {} {} {}", place.0, place.1, u8::from(succeeds))));
        if succeeds {
            for kind in STONES {
                self.world.remove(place, kind, recipe.stones[kind]);
            }
            self.plan_top_up();
            self.gui_feed.emit(|events| wire::bct(events, &self.world, place));
            let mut teams = living.iter().map(|&slot| self.world.players[slot].team);
            if let Some(team) = teams.find(|&team| self.world.teams[team].levels[usize::from(TOP_LEVEL) - 1] >= WINNERS)
            {
                self.declare_winner(team, out);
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

    fn level_up(&mut self, slot: usize, out: &mut Outbox) {
        let player = &mut self.world.players[slot];
        let team = &mut self.world.teams[player.team];
        let was = usize::from(player.level);
        player.level += 1;
        team.levels[was - 1] -= 1;
        team.levels[was] += 1;
        if team.rose_at.len() < was {
            team.rose_at.push(self.time);
        }
        wire::line(out.to(player.client), format_args!("Current level: {}", player.level));
        self.gui_feed.emit(|events| wire::plv(events, player));
    }

    /// Stops the world as it is, for GUIs to look at.
    fn declare_winner(&mut self, team: usize, out: &mut Outbox) {
        self.winner = Some(team);
        self.gui_feed.emit(|events| wire::line(events, format_args!("seg {}", self.world.teams[team].name)));
        self.schedule = Default::default();
        for client in self.world.players.iter().map(|(_, player)| player.client).collect::<Vec<_>>() {
            self.disconnect(client, out);
        }
    }
}
