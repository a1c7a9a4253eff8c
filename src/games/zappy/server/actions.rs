//! A player's life: birth, the queue of commands and their effects, hunger and death.

use std::collections::VecDeque;

use super::clock::{GameTime, Timer, TimerId, units};
use super::world::{Activity, Player};
use super::{Role, Server, wire};
use crate::games::zappy::command::Command;
use crate::games::zappy::rules::{FOOD, Facing, MAX_UNANSWERED, MEAL_UNITS, NEWBORN_FOOD, TOP_UP_UNITS};
use crate::serve::{ClientId, Outbox};

/// A player with this much unsent misses broadcasts, so that others' shouting cannot get it dropped.
const MAX_UNSENT_FOR_BROADCAST: usize = 256 << 10;
const MAX_UNSENT_BYTES: usize = 1 << 20;

impl Server {
    /// False if there is no such team, or it has no egg.
    pub(super) fn hatch(&mut self, client: ClientId, name: &[u8], out: &mut Outbox) -> bool {
        let world = &mut self.world;
        let Some(team) = world.teams.iter().position(|team| team.name.as_bytes() == name) else { return false };
        let Some(egg) = world.take_any_egg(team) else { return false };
        let player = Player {
            client,
            number: world.teams.iter().map(|team| team.born).sum(),
            team,
            place: egg.place,
            facing: Facing::ALL[world.rng.below(4) as usize],
            level: 1,
            stock: [NEWBORN_FOOD, 0, 0, 0, 0, 0, 0],
            queue: VecDeque::new(),
            activity: Activity::Idle,
            meal: self.schedule.add(self.time + units(MEAL_UNITS), Timer::Meal(world.players.vacant_key() as u32)),
        };
        let slots = world.teams[team].eggs.len();
        let torus = world.torus;
        wire::line(out.to(client), format_args!("{slots}\n{} {}", torus.width, torus.height));
        self.gui_feed.emit(|events| {
            wire::pnw(events, world, &player);
            wire::pin(events, &player);
            wire::line(events, format_args!("ebo #{}", egg.number));
        });
        self.roles[client.slot()] = Role::Player(world.add_player(player));
        log::debug!("{client:?} hatched in team {team}");
        self.first_birth.get_or_insert(self.time);
        self.turbo.stop_waiting_for(client);
        self.turbo.wait_for(client, self.now);
        true
    }

    pub(super) fn queue_command(&mut self, slot: usize, command: Command, out: &mut Outbox) {
        let player = &mut self.world.players[slot];
        if out.unsent_len(player.client) > MAX_UNSENT_BYTES {
            self.remove_player(slot, out);
            return;
        }
        if player.queue.len() < MAX_UNANSWERED {
            player.queue.push_back(command);
            if player.activity == Activity::Idle {
                self.begin_next(slot, out);
            }
        }
    }

    /// Answers the commands that take no time, up to the first that does.
    pub(super) fn begin_next(&mut self, slot: usize, out: &mut Outbox) {
        loop {
            let player = &mut self.world.players[slot];
            player.activity = Activity::Idle;
            let Some(command) = player.queue.front() else {
                self.turbo.wait_for(player.client, self.now);
                return;
            };
            if *command == Command::Fork {
                self.gui_feed.emit(|events| wire::line(events, format_args!("pfk #{}", player.number)));
            }
            if *command == Command::Incantation {
                if self.begin_ritual(slot, out) {
                    return;
                }
            } else if let delay @ 1.. = command.units() {
                self.turbo.stop_waiting_for(player.client);
                self.run_for(slot, units(delay));
                return;
            }
            self.complete(slot, out);
        }
    }

    pub(super) fn run_for(&mut self, slot: usize, delay: GameTime) {
        let until = self.time + delay;
        let timer_id = self.schedule.add(until, Timer::Command(slot as u32));
        self.world.players[slot].activity = Activity::Running { timer_id, until };
    }

    pub(super) fn end_command(&mut self, slot: usize, timer_id: TimerId, out: &mut Outbox) {
        let running = Activity::Running { timer_id, until: self.time };
        if self.world.players.get(slot).is_some_and(|player| player.activity == running) {
            self.complete(slot, out);
            self.begin_next(slot, out);
        }
    }

    /// Carries out and answers the first command in the queue.
    fn complete(&mut self, slot: usize, out: &mut Outbox) {
        let Some(command) = self.world.players[slot].queue.pop_front() else { return };
        let done = match &command {
            Command::Forward => self.walk(slot, 0),
            Command::Right => self.walk(slot, 1),
            Command::Left => self.walk(slot, -1),
            Command::Broadcast(text) => self.broadcast(slot, text, out),
            Command::Fork => self.lay(slot),
            Command::Eject => self.eject(slot, out),
            Command::Take(kind) => self.transfer_item(slot, *kind, true),
            Command::Set(kind) => self.transfer_item(slot, *kind, false),
            _ => false,
        };
        self.world.teams[self.world.players[slot].team].commands += 1;
        let world = &self.world;
        let player = &self.world.players[slot];
        let reply = if player.queue.is_empty() { out.to(player.client) } else { out.batched(player.client) };
        match command {
            Command::Look => wire::look(reply, world, player),
            Command::Inventory => wire::inventory(reply, &player.stock),
            Command::ConnectNbr => wire::line(reply, format_args!("{}", world.teams[player.team].eggs.len())),
            _ => reply.extend_from_slice(if done { b"ok\n" } else { b"ko\n" }),
        }
    }

    /// Turns, or with no turn goes forward.
    fn walk(&mut self, slot: usize, quarters: i32) -> bool {
        let facing = self.world.players[slot].facing.turned(quarters);
        self.world.players[slot].facing = facing;
        if quarters == 0 {
            self.world.push(slot, facing);
        }
        self.gui_feed.emit(|events| wire::ppo(events, &self.world.players[slot]));
        true
    }

    fn broadcast(&mut self, slot: usize, text: &[u8], out: &mut Outbox) -> bool {
        let sender = &self.world.players[slot];
        for (_, listener) in self.world.players.iter().filter(|&(other, _)| other != slot) {
            if out.unsent_len(listener.client) < MAX_UNSENT_FOR_BROADCAST {
                let direction = listener.facing.hears(self.world.torus.offset(listener.place, sender.place));
                let line = out.batched(listener.client);
                let parts: [&[u8]; 5] = [b"message ", &[b'0' + direction], b", ", text, b"\n"];
                for part in &parts {
                    line.extend_from_slice(part);
                }
            }
        }
        self.gui_feed
            .emit(|events| events.extend([format!("pbc #{} ", sender.number).as_bytes(), text, b"\n"].concat()));
        true
    }

    fn lay(&mut self, slot: usize) -> bool {
        let Player { team, number, place, .. } = self.world.players[slot];
        let egg = self.world.lay_egg(team, Some(number), place);
        if let Some(egg) = egg {
            self.gui_feed.emit(|events| wire::enw(events, egg));
        }
        egg.is_some()
    }

    fn eject(&mut self, slot: usize, out: &mut Outbox) -> bool {
        let Player { number, place, facing, .. } = self.world.players[slot];
        let victims: Vec<usize> = self.world.others_beside(slot).collect();
        for &victim in &victims {
            self.world.push(victim, facing);
            let victim = &self.world.players[victim];
            let direction = victim.facing.hears(facing.reach((0, 0), -1, 0));
            wire::line(out.to(victim.client), format_args!("eject: {direction}"));
            self.gui_feed.emit(|events| wire::ppo(events, victim));
        }
        let eggs = self.world.smash_eggs(place);
        let hit = !victims.is_empty() || !eggs.is_empty();
        if hit {
            self.gui_feed.emit(|events| {
                for egg in eggs.iter() {
                    wire::line(events, format_args!("edi #{egg}"));
                }
                wire::line(events, format_args!("pex #{number}"));
            });
        }
        hit
    }

    /// Moves one item from the tile to the player, or back.
    fn transfer_item(&mut self, slot: usize, kind: usize, taking: bool) -> bool {
        let Player { number, place, stock, .. } = self.world.players[slot];
        if taking && self.world.remove(place, kind, 1) {
            self.world.players[slot].stock[kind] = stock[kind].saturating_add(1);
            self.plan_top_up();
        } else if !taking && stock[kind] > 0 {
            self.world.players[slot].stock[kind] -= 1;
            self.world.put(place, kind);
        } else {
            return false;
        }
        self.gui_feed.emit(|events| {
            wire::line(events, format_args!("{} #{number} {kind}", if taking { "pgt" } else { "pdr" }));
            wire::pin(events, &self.world.players[slot]);
            wire::bct(events, &self.world, place);
        });
        true
    }

    /// Top-ups keep their beat, but wake the server only when something has left the ground.
    pub(super) fn plan_top_up(&mut self) {
        if !self.top_up_planned {
            self.top_up_planned = true;
            self.schedule.add((self.time + 1).next_multiple_of(units(TOP_UP_UNITS)), Timer::TopUp);
        }
    }

    pub(super) fn top_up(&mut self) {
        self.top_up_planned = false;
        let changed = self.world.top_up();
        let world = &self.world;
        self.gui_feed.emit(|events| {
            for &index in &changed {
                wire::bct(events, world, world.torus.place(index));
            }
        });
    }

    pub(super) fn eat(&mut self, slot: usize, timer_id: TimerId, out: &mut Outbox) {
        let Some(player) = self.world.players.get_mut(slot).filter(|player| player.meal == timer_id) else { return };
        if player.stock[FOOD] == 0 {
            out.send(player.client, b"dead\n");
            self.world.teams[player.team].starved += 1;
            self.remove_player(slot, out);
            return;
        }
        player.stock[FOOD] -= 1;
        player.meal = self.schedule.add(self.time + units(MEAL_UNITS), Timer::Meal(slot as u32));
        self.gui_feed.emit(|events| wire::pin(events, player));
    }

    pub(super) fn remove_player(&mut self, slot: usize, out: &mut Outbox) {
        let player = self.world.remove_player(slot);
        self.gui_feed.emit(|events| wire::line(events, format_args!("pdi #{}", player.number)));
        self.disconnect(player.client, out);
    }
}
