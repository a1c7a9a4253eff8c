//! The Zappy server as a [`Service`]: who each client is, and the passing of time.

mod actions;
mod clock;
mod graphic;
mod ritual;
mod summary;
mod turbo;
mod wire;
mod world;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use slab::Slab;
pub use summary::Summary;

use self::clock::{Clock, Due, Schedule, Time};
use super::command::Command;
use super::rules::Torus;
use crate::serve::{ClientEvent, ClientId, CommitError, Outbox, Service};

/// How long a client may take to name its team.
const LOBBY_TIME: Duration = Duration::from_secs(60);
/// Sockets are looked at after this many jumps in time, whatever is still queued.
const JUMPS_AT_ONCE: usize = 1000;

#[derive(Clone, Debug)]
pub struct Setup {
    pub torus: Torus,
    pub teams: Vec<String>,
    /// For each team.
    pub eggs: u32,
    pub frequency: u32,
    pub seed: u64,
    pub turbo: bool,
}

impl Setup {
    /// That one team can have at a time.
    pub const MAX_EGGS: u32 = 20_000;
    pub const MAX_TEAMS: usize = 256;
    pub const MAX_EGGS_AT_START: usize = 50_000;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Gone,
    Nameless(ClientId),
    Player(usize),
    Watcher,
}

pub struct Server {
    world: world::World,
    rituals: Slab<ritual::Ritual>,
    schedule: Schedule,
    top_up_planned: bool,
    clock: Clock,
    now: Instant,
    /// While something that fell due is being done, the exact time at which it did.
    time: Time,
    turbo: turbo::Turbo,
    audience: graphic::Audience,
    /// By `ClientId::slot`.
    roles: Vec<Role>,
    /// With the time by which each must have named a team. Some have done so since.
    lobby: VecDeque<(Instant, ClientId)>,
    nameless: usize,
    first_birth: Option<Time>,
    winner: Option<usize>,
    seed: u64,
}

impl Server {
    pub fn new(setup: &Setup, now: Instant) -> Self {
        let mut turbo = turbo::Turbo::default();
        turbo.is_on = setup.turbo;
        Self {
            world: world::World::new(setup),
            rituals: Slab::new(),
            schedule: Schedule::default(),
            top_up_planned: false,
            clock: Clock::starting(now, 0, setup.frequency),
            now,
            time: 0,
            turbo,
            audience: graphic::Audience::default(),
            roles: Vec::new(),
            lobby: VecDeque::new(),
            nameless: 0,
            first_birth: None,
            winner: None,
            seed: setup.seed,
        }
    }

    pub fn is_over(&self) -> bool {
        self.winner.is_some()
    }

    /// The number by which GUIs know this client's player.
    pub fn player_number(&self, client: ClientId) -> Option<u64> {
        let Role::Player(slot) = *self.roles.get(client.slot())? else { return None };
        Some(&self.world.players[slot]).filter(|player| player.client == client).map(|player| player.number)
    }

    fn run_until(&mut self, time: Time, out: &mut Outbox) {
        while let Some((at, ticket, due)) = self.schedule.take_until(time) {
            self.time = at;
            match due {
                Due::Command(slot) => self.end_command(slot as usize, ticket, out),
                Due::Meal(slot) => self.eat(slot as usize, ticket, out),
                Due::Ritual(ritual) => self.end_ritual(ritual as usize, out),
                Due::TopUp => self.top_up(),
            }
            self.audience.publish(at, out);
        }
        if !self.is_over() {
            self.time = time;
        }
    }

    fn catch_up(&mut self, now: Instant, out: &mut Outbox) {
        if std::mem::replace(&mut self.now, now) != now {
            self.run_until(self.clock.time_at(now), out);
        }
    }

    fn next_jump(&self) -> Option<Instant> {
        self.schedule.next().and(self.turbo.free_at(self.world.players.len() + self.nameless, self.now))
    }

    fn hear_name(&mut self, client: ClientId, name: &[u8], out: &mut Outbox) {
        if name == b"GRAPHIC" {
            self.turbo.excuse(client);
            self.admit_watcher(client, out);
        } else if self.is_over() || !self.hatch(client, name, out) {
            return out.send(client, b"ko\n");
        }
        self.nameless -= 1;
    }

    fn show_out(&mut self, client: ClientId, out: &mut Outbox) {
        self.nameless -= usize::from(self.roles[client.slot()] == Role::Nameless(client));
        self.roles[client.slot()] = Role::Gone;
        self.turbo.excuse(client);
        out.close(client);
    }

    fn tidy_lobby(&mut self, out: &mut Outbox) {
        while let Some(&(limit, client)) = self.lobby.front() {
            if self.roles[client.slot()] == Role::Nameless(client) {
                if limit > self.now {
                    return;
                }
                self.show_out(client, out);
            }
            self.lobby.pop_front();
        }
    }

    fn hear(&mut self, client: ClientId, line: &[u8], out: &mut Outbox) {
        match self.roles[client.slot()] {
            Role::Player(slot) => self.hear_player(slot, Command::parse(line), out),
            Role::Watcher => self.hear_watcher(client, line, out),
            Role::Nameless(_) => self.hear_name(client, line, out),
            Role::Gone => {}
        }
    }
}

impl Service for Server {
    fn handle(&mut self, now: Instant, event: ClientEvent<'_>, out: &mut Outbox) {
        self.catch_up(now, out);
        match event {
            ClientEvent::Connected(client, _) => {
                self.roles.resize(self.roles.len().max(client.slot() + 1), Role::Gone);
                self.roles[client.slot()] = Role::Nameless(client);
                self.nameless += 1;
                self.lobby.push_back((now + LOBBY_TIME, client));
                self.turbo.wait_for(client, now);
                out.send(client, b"WELCOME\n");
            }
            ClientEvent::Message(client, line) => self.hear(client, line, out),
            ClientEvent::LineTooLong(client) => self.hear(client, b"", out),
            ClientEvent::Disconnected(client) => match self.roles[client.slot()] {
                Role::Player(slot) => self.bury(slot, out),
                Role::Watcher => self.audience.dismiss(client),
                Role::Nameless(_) | Role::Gone => self.show_out(client, out),
            },
        }
        self.tidy_lobby(out);
        self.audience.publish(self.time, out);
    }

    fn wake(&mut self, now: Instant, out: &mut Outbox) {
        self.catch_up(now, out);
        for _ in 0..JUMPS_AT_ONCE {
            let Some(time) = self.next_jump().filter(|&at| at <= now).and(self.schedule.next()) else { break };
            self.clock = Clock::starting(now, time, self.clock.frequency);
            self.run_until(time, out);
        }
        self.resume_watchers(out);
        self.tidy_lobby(out);
    }

    fn next_wake(&self) -> Option<Instant> {
        let timer = self.schedule.next().map(|time| self.clock.instant_of(time));
        let lobby = self.lobby.front().map(|&(limit, _)| limit);
        [timer, self.next_jump(), self.audience.resume_at, lobby].into_iter().flatten().min()
    }

    /// A match stores nothing that its replies depend on.
    fn commit(&mut self, _: Instant, _: &mut Outbox) -> Result<(), CommitError> {
        Ok(())
    }
}
