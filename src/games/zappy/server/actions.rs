//! A player's life: birth, the queue of commands and their effects, hunger and death.

use std::collections::VecDeque;

use super::clock::{GameTime, Rank, Timer, TimerId, units};
use super::journal::Topic;
use super::turbo::ASKED_PATIENCE;
use super::world::{Activity, Player, World};
use super::{Ending, Role, Server, Setup, ritual, wire};
use crate::games::zappy::command::{Command, mistake_in, quoted};
use crate::games::zappy::rules::{
    FOOD, Facing, LOCKSTEP, MAX_UNANSWERED, MEAL_UNITS, NEWBORN_FOOD, RESOURCES, TOP_UP_UNITS,
};
use crate::serve::{ClientId, Outbox, Urgency};

/// A player with this much unsent misses broadcasts, so that others' shouting cannot get it dropped.
const MAX_UNSENT_FOR_BROADCAST: usize = 256 << 10;
/// In a crowd, each has its share of this instead.
const MAX_UNSENT_FOR_BROADCASTS_IN_ALL: usize = 64 << 20;
const MAX_UNSENT_BYTES: usize = 1 << 20;
/// A reply is held for the next only if that is this near, and the player has this many commands left to be busy with.
const HOLD_WITHIN_MS: u32 = 2;
const HOLD_FROM_QUEUED: usize = 4;

impl Server {
    /// False if there is no such team, or it has no egg.
    pub(super) fn hatch(&mut self, client: ClientId, name: &[u8], out: &mut Outbox) -> bool {
        let world = &mut self.world;
        let Some(team) = world.teams.iter().position(|team| team.name.as_bytes() == name) else {
            let teams = &self.setup.teams;
            self.journal
                .explain(None, || format!("ko to the name {}: the teams are {}", quoted(name), teams.join(", ")));
            return false;
        };
        let Some(egg) = world.take_any_egg(team) else {
            self.journal
                .explain(None, || format!("ko to the name {}: it has no egg left; Fork lays one", quoted(name)));
            return false;
        };
        let rank = (1 + world.teams[team].born * Setup::MAX_TEAMS as u64 + team as u64) as Rank;
        let rank = if self.turbo.is_on { rank } else { 0 };
        let meal = Timer::Meal(world.players.vacant_key() as u32);
        let player = Player {
            client,
            number: world.teams.iter().map(|team| team.born).sum(),
            team,
            rank,
            place: egg.place,
            facing: Facing::ALL[world.teams[team].rng.below(4) as usize],
            level: 1,
            stock: [NEWBORN_FOOD, 0, 0, 0, 0, 0, 0],
            queue: VecDeque::new(),
            activity: Activity::Idle,
            is_bystander: false,
            meal: self.schedule.add_ranked(self.time + units(MEAL_UNITS), rank, meal),
        };
        let welcome = format!("{}\n{} {}\n", world.teams[team].eggs.len(), world.torus.width, world.torus.height);
        self.journal.trace(Topic::Received, &player, name);
        self.journal.send(&player, welcome.as_bytes(), out);
        self.gui_feed.emit(|events| {
            wire::pnw(events, world, &player);
            wire::pin(events, &player);
            wire::line(events, format_args!("ebo #{}", egg.number));
        });
        let slot = world.add_player(player);
        self.roles[client.slot()] = Role::Player(slot);
        log::debug!("{client:?} hatched in team {team}");
        self.first_birth.get_or_insert(self.time);
        if self.turbo.is_on {
            self.turbo.note_birth(self.now, self.world.teams.iter().all(|team| team.born > 0));
            self.expect_newcomer(team);
            self.wait_for(slot);
        }
        true
    }

    /// A team in lockstep is waited for anyway.
    fn expect_newcomer(&mut self, team: usize) {
        if self.world.teams[team].patience.is_none() {
            self.turbo.expect_newcomer(self.now);
        }
    }

    fn wait_for(&mut self, slot: usize) {
        let player = &self.world.players[slot];
        self.turbo.wait_for(player.client, self.world.teams[player.team].patience.map(|patience| self.now + patience));
    }

    fn begin_lockstep(&mut self, team: usize) {
        if self.world.teams[team].patience.replace(ASKED_PATIENCE).is_none() {
            let is_thinking = |player: &Player| player.team == team && player.activity == Activity::Idle;
            let thinking = self.world.players.iter().filter(|(_, player)| is_thinking(player));
            for slot in thinking.map(|(slot, _)| slot).collect::<Vec<usize>>() {
                self.wait_for(slot);
            }
        }
    }

    pub(super) fn queue_command(&mut self, slot: usize, line: &[u8], out: &mut Outbox) {
        self.journal.trace(Topic::Received, &self.world.players[slot], line);
        let command = self.parse_command(slot, line);
        if self.turbo.is_on && matches!(&command, Command::Broadcast(text) if text.starts_with(LOCKSTEP.as_bytes())) {
            self.begin_lockstep(self.world.players[slot].team);
        }
        let player = &mut self.world.players[slot];
        if out.unsent_len(player.client) > MAX_UNSENT_BYTES {
            self.journal.explain(Some(player), || "hung up on: it does not read its replies".to_owned());
            self.remove_player(slot, out);
            return;
        }
        if player.queue.len() >= MAX_UNANSWERED {
            self.journal.explain(Some(player), || format!("dropped {}: ten commands are unanswered", command.quoted()));
            return;
        }
        player.queue.push_back(command);
        if player.activity == Activity::Idle && player.queue.len() == 1 {
            if self.turbo.is_on && self.world.teams[player.team].patience.is_some() {
                self.turbo.defer(player.client, player.rank);
            } else {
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
                self.wait_for(slot);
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
        let timer_id = self.schedule.add_ranked(until, self.world.players[slot].rank, Timer::Command(slot as u32));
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
        let reply = out.buffer(player.client, self.urgency_for(player));
        let start = reply.len();
        match command {
            Command::Look => wire::look(reply, world, player, self.setup.has_solid_eggs()),
            Command::Inventory => wire::inventory(reply, &player.stock),
            Command::ConnectNbr => wire::line(reply, format_args!("{}", world.teams[player.team].eggs.len())),
            _ if done => reply.extend_from_slice(b"ok\n"),
            _ => {
                reply.extend_from_slice(b"ko\n");
                self.journal.explain(Some(player), || {
                    format!("ko to {}: {}", command.quoted(), reason_for_ko(world, slot, &command))
                });
            }
        }
        self.journal.trace(Topic::Sent, player, &reply[start..]);
    }

    /// How soon a player needs the reply to the command that has just left its queue.
    fn urgency_for(&self, player: &Player) -> Urgency {
        let Some(next) = player.queue.front() else { return Urgency::AtOnce };
        let is_near = !self.turbo.is_on && next.units() * 1000 <= HOLD_WITHIN_MS * self.clock.frequency;
        if is_near && player.queue.len() >= HOLD_FROM_QUEUED { Urgency::Held } else { Urgency::Batched }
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
        let max_unsent = MAX_UNSENT_FOR_BROADCAST.min(MAX_UNSENT_FOR_BROADCASTS_IN_ALL / self.world.players.len());
        for (_, listener) in self.world.players.iter().filter(|&(other, _)| other != slot) {
            if out.unsent_len(listener.client) < max_unsent {
                let direction = listener.facing.hears(self.world.torus.offset(listener.place, sender.place));
                let line = out.batched(listener.client);
                let parts: [&[u8]; 5] = [b"message ", &[b'0' + direction], b", ", text, b"\n"];
                let start = line.len();
                for part in &parts {
                    line.extend_from_slice(part);
                }
                self.journal.trace(Topic::Sent, listener, &line[start..]);
            } else {
                self.journal.warn(Some(listener), "it misses broadcasts, since it does not read what it is sent");
            }
        }
        self.gui_feed
            .emit(|events| events.extend([format!("pbc #{} ", sender.number).as_bytes(), text, b"\n"].concat()));
        true
    }

    fn lay(&mut self, slot: usize) -> bool {
        let Player { team, number, place, .. } = self.world.players[slot];
        self.expect_newcomer(team);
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
            self.journal.send(victim, format!("eject: {direction}\n").as_bytes(), out);
            self.gui_feed.emit(|events| wire::ppo(events, victim));
        }
        let eggs = if self.setup.has_solid_eggs() { self.world.smash_eggs(place) } else { Vec::new() };
        if !eggs.is_empty() && self.setup.display_eggs.is_none() {
            let warning = "Eject destroyed an egg, which the school's server does only with --display-eggs true";
            self.journal.warn(Some(&self.world.players[slot]), warning);
        }
        let is_done = !victims.is_empty() || !eggs.is_empty() || self.setup.display_eggs != Some(true);
        if is_done {
            self.gui_feed.emit(|events| {
                for egg in eggs.iter() {
                    wire::line(events, format_args!("edi #{egg}"));
                }
                wire::line(events, format_args!("pex #{number}"));
            });
        }
        is_done
    }

    /// Moves one item from the tile to the player, or back.
    fn transfer_item(&mut self, slot: usize, kind: usize, taking: bool) -> bool {
        let Player { number, place, stock, .. } = self.world.players[slot];
        if taking && self.world.remove(place, kind, 1) {
            self.world.players[slot].stock[kind] = stock[kind].saturating_add(1);
            self.plan_top_up();
        } else if !taking && stock[kind] > 0 {
            self.world.players[slot].stock[kind] -= 1;
            self.world.put(place, kind, 1);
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
        if self.has_hunger && player.stock[FOOD] == 0 {
            self.journal.send(player, b"dead\n", out);
            self.journal.explain(Some(player), || "starved: a meal was due, and it had no food".to_owned());
            let team = &mut self.world.teams[player.team];
            team.starved += 1;
            if self.turbo.is_on && team.patience.is_none() {
                let warning =
                    "it starved under --turbo, which does not wait long; --lockstep does, for an AI that is slow";
                self.journal.warn(Some(player), warning);
            }
            self.remove_player(slot, out);
            return;
        }
        player.stock[FOOD] -= u32::from(self.has_hunger);
        player.meal = self.schedule.add_ranked(self.time + units(MEAL_UNITS), player.rank, Timer::Meal(slot as u32));
        self.gui_feed.emit(|events| wire::pin(events, player));
    }

    pub(super) fn remove_player(&mut self, slot: usize, out: &mut Outbox) {
        let player = self.world.remove_player(slot);
        self.gui_feed.emit(|events| wire::line(events, format_args!("pdi #{}", player.number)));
        self.disconnect(player.client, out);
        if self.world.players.is_empty() && self.world.teams.iter().all(|team| team.eggs.is_empty()) {
            self.end(Ending::Extinct, out);
        }
    }
}

fn reason_for_ko(world: &World, slot: usize, command: &Command) -> String {
    let (x, y) = world.players[slot].place;
    match command {
        Command::Wrong(_, line) => mistake_in(line),
        Command::Take(kind) => format!("tile {x},{y} has no {}", RESOURCES[*kind]),
        Command::Set(kind) => format!("the player has no {}", RESOURCES[*kind]),
        Command::Eject => format!("tile {x},{y} has no other player and no egg"),
        Command::Fork => "the team or the tile can hold no more eggs".to_owned(),
        _ => ritual::reason_for_refusal(world, slot),
    }
}
