//! The Zappy server as a [`Service`]: who each client is, and the passing of time.

mod actions;
mod clock;
mod gui;
mod ritual;
mod summary;
mod turbo;
mod wire;
mod world;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use slab::Slab;
pub use summary::Summary;

use self::clock::{Clock, GameTime, Schedule, Timer};
use super::command::Command;
use super::rules::Torus;
use crate::serve::{ClientEvent, ClientId, CommitError, Outbox, Service};

/// How long a client may take to name its team.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(60);
/// Sockets are looked at after this many jumps in time, whatever is still queued.
const MAX_JUMPS_PER_WAKE: usize = 1000;

/// The settings of a match.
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

/// What a client is to the server.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Gone,
    Unnamed(ClientId),
    Player(usize),
    Gui,
}

/// A Zappy match, and the clients that play or watch it.
pub struct Server {
    world: world::World,
    rituals: Slab<ritual::Ritual>,
    schedule: Schedule,
    top_up_planned: bool,
    clock: Clock,
    now: Instant,
    /// While something that fell due is being done, the exact time at which it did.
    time: GameTime,
    turbo: turbo::Turbo,
    gui_feed: gui::GuiFeed,
    /// By `ClientId::slot`.
    roles: Vec<Role>,
    /// New clients, with the time by which each must have named a team. Some have done so since.
    handshakes: VecDeque<(Instant, ClientId)>,
    unnamed_count: usize,
    first_birth: Option<GameTime>,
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
            gui_feed: gui::GuiFeed::default(),
            roles: Vec::new(),
            handshakes: VecDeque::new(),
            unnamed_count: 0,
            first_birth: None,
            winner: None,
            seed: setup.seed,
        }
    }

    pub fn is_over(&self) -> bool {
        self.winner.is_some()
    }

    /// The number by which GUIs know this client's player.
    pub(crate) fn player_number(&self, client: ClientId) -> Option<u64> {
        let Role::Player(slot) = *self.roles.get(client.slot())? else { return None };
        Some(&self.world.players[slot]).filter(|player| player.client == client).map(|player| player.number)
    }

    fn run_until(&mut self, time: GameTime, out: &mut Outbox) {
        while let Some((at, timer_id, due)) = self.schedule.take_until(time) {
            self.time = at;
            match due {
                Timer::Command(slot) => self.end_command(slot as usize, timer_id, out),
                Timer::Meal(slot) => self.eat(slot as usize, timer_id, out),
                Timer::Ritual(ritual) => self.end_ritual(ritual as usize, out),
                Timer::TopUp => self.top_up(),
            }
            self.gui_feed.publish(at, out);
        }
        if !self.is_over() {
            self.time = time;
        }
    }

    fn catch_up(&mut self, now: Instant, out: &mut Outbox) {
        if self.now != now {
            self.now = now;
            self.run_until(self.clock.time_at(now), out);
        }
    }

    fn next_jump(&self) -> Option<Instant> {
        self.schedule.next().and(self.turbo.next_jump(self.world.players.len() + self.unnamed_count, self.now))
    }

    fn handle_team_name(&mut self, client: ClientId, name: &[u8], out: &mut Outbox) {
        if name == b"GRAPHIC" {
            self.turbo.stop_waiting_for(client);
            self.add_gui(client, out);
        } else if self.is_over() || !self.hatch(client, name, out) {
            out.send(client, b"ko\n");
            return;
        }
        self.unnamed_count -= 1;
    }

    fn disconnect(&mut self, client: ClientId, out: &mut Outbox) {
        if self.roles[client.slot()] == Role::Unnamed(client) {
            self.unnamed_count -= 1;
        }
        self.roles[client.slot()] = Role::Gone;
        self.turbo.stop_waiting_for(client);
        out.close(client);
    }

    fn expire_handshakes(&mut self, out: &mut Outbox) {
        while let Some(&(limit, client)) = self.handshakes.front() {
            if self.roles[client.slot()] == Role::Unnamed(client) {
                if limit > self.now {
                    return;
                }
                self.disconnect(client, out);
            }
            self.handshakes.pop_front();
        }
    }

    fn handle_line(&mut self, client: ClientId, line: &[u8], out: &mut Outbox) {
        match self.roles[client.slot()] {
            Role::Player(slot) => self.queue_command(slot, Command::parse(line), out),
            Role::Gui => self.handle_gui_line(client, line, out),
            Role::Unnamed(_) => self.handle_team_name(client, line, out),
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
                self.roles[client.slot()] = Role::Unnamed(client);
                self.unnamed_count += 1;
                self.handshakes.push_back((now + HANDSHAKE_TIMEOUT, client));
                self.turbo.wait_for(client, now);
                out.send(client, b"WELCOME\n");
            }
            ClientEvent::Message(client, line) => self.handle_line(client, line, out),
            ClientEvent::LineTooLong(client) => self.handle_line(client, b"", out),
            ClientEvent::Disconnected(client) => match self.roles[client.slot()] {
                Role::Player(slot) => self.remove_player(slot, out),
                Role::Gui => self.gui_feed.remove_gui(client),
                Role::Unnamed(_) | Role::Gone => self.disconnect(client, out),
            },
        }
        self.expire_handshakes(out);
        self.gui_feed.publish(self.time, out);
    }

    fn wake(&mut self, now: Instant, out: &mut Outbox) {
        self.catch_up(now, out);
        for _ in 0..MAX_JUMPS_PER_WAKE {
            let Some(time) = self.next_jump().filter(|&at| at <= now).and(self.schedule.next()) else { break };
            self.clock = Clock::starting(now, time, self.clock.frequency);
            self.run_until(time, out);
        }
        self.resume_guis(out);
        self.expire_handshakes(out);
    }

    fn next_wake(&self) -> Option<Instant> {
        let timer = self.schedule.next().map(|time| self.clock.instant_of(time));
        let handshakes = self.handshakes.front().map(|&(limit, _)| limit);
        [timer, self.next_jump(), self.gui_feed.resume_at, handshakes].into_iter().flatten().min()
    }

    /// A match stores nothing that its replies depend on.
    fn commit(&mut self, _: Instant, _: &mut Outbox) -> Result<(), CommitError> {
        Ok(())
    }
}
