//! The Zappy server as a [`Service`]: who each client is, and the passing of time.

mod actions;
mod clock;
mod console;
mod gui;
mod journal;
mod ritual;
mod strict;
mod summary;
mod turbo;
mod wire;
mod world;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

pub use journal::{Entry, Journal, Topic};
use slab::Slab;
pub use summary::Summary;

use self::clock::{Clock, GameTime, Schedule, Timer, UNIT};
use super::command::trim_blanks;
use super::rules::Torus;
use crate::serve::{ClientEvent, ClientId, CommitError, Origin, Outbox, Service};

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
    /// Under turbo, whether time stands still for every player that is thinking.
    pub lockstep: bool,
    /// Whether to refuse what the school's server refuses.
    pub strict: bool,
    /// The school's server's flag, if it was given.
    pub display_eggs: Option<bool>,
    /// The match ends this long after the first birth.
    pub max_units: Option<u32>,
}

impl Setup {
    /// A match at 100 units a second, with none of the server's options.
    pub fn new(torus: Torus, teams: &[&str], eggs: u32, seed: u64) -> Self {
        Self {
            torus,
            teams: teams.iter().map(|&name| name.to_owned()).collect(),
            eggs,
            frequency: 100,
            seed,
            turbo: false,
            lockstep: false,
            strict: false,
            display_eggs: None,
            max_units: None,
        }
    }

    /// Whether eggs are seen, and can be destroyed.
    fn has_solid_eggs(&self) -> bool {
        self.display_eggs.unwrap_or(!self.strict)
    }

    /// That one team can have at a time.
    pub const MAX_EGGS: u32 = 20_000;
    pub const MAX_TEAMS: usize = 256;
    pub const MAX_EGGS_AT_START: usize = 50_000;
}

/// Why a match is over.
#[derive(Clone, Copy)]
enum Ending {
    Won(usize),
    /// No player and no egg is left.
    Extinct,
    TimeUp,
}

/// What a client is to the server.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Gone,
    /// With whether it is on this computer.
    Unnamed(ClientId, bool),
    Player(usize),
    Gui,
}

/// A Zappy match, and the clients that play or watch it.
pub struct Server {
    pub journal: Journal,
    /// Whether GUIs on this computer may use the console.
    pub has_gui_console: bool,
    setup: Setup,
    world: world::World,
    rituals: Slab<ritual::Ritual>,
    schedule: Schedule,
    top_up_planned: bool,
    clock: Clock,
    now: Instant,
    /// While something that fell due is being done, the exact time at which it did.
    time: GameTime,
    /// The time at which the match pauses, or has.
    stop_at: Option<GameTime>,
    has_hunger: bool,
    turbo: turbo::Turbo,
    gui_feed: gui::GuiFeed,
    /// By `ClientId::slot`.
    roles: Vec<Role>,
    /// New clients, with the time by which each must have named a team. Some have done so since.
    handshakes: VecDeque<(Instant, ClientId)>,
    unnamed_count: usize,
    first_birth: Option<GameTime>,
    ending: Option<Ending>,
}

impl Server {
    pub fn new(setup: &Setup, now: Instant) -> Self {
        let mut turbo = turbo::Turbo::default();
        turbo.is_on = setup.turbo;
        Self {
            journal: Journal::default(),
            has_gui_console: true,
            setup: setup.clone(),
            stop_at: None,
            has_hunger: true,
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
            ending: None,
        }
    }

    pub fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    pub fn living_players(&self) -> usize {
        self.world.players.len()
    }

    /// Whether the team has had a player.
    pub fn has_joined(&self, team: usize) -> bool {
        self.world.teams[team].born > 0
    }

    /// The time units since the first birth.
    pub fn units(&self) -> u64 {
        self.first_birth.map_or(0, |birth| (self.time - birth) / UNIT)
    }

    /// The number by which GUIs know this client's player.
    pub(crate) fn player_number(&self, client: ClientId) -> Option<u64> {
        let Role::Player(slot) = *self.roles.get(client.slot())? else { return None };
        Some(&self.world.players[slot]).filter(|player| player.client == client).map(|player| player.number)
    }

    /// Keeps this client's player out of other players' rituals.
    pub(crate) fn make_bystander(&mut self, client: ClientId) {
        if let Some(&Role::Player(slot)) = self.roles.get(client.slot()) {
            self.world.players[slot].is_bystander = true;
        }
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
            self.publish(out);
        }
        if !self.is_over() {
            self.time = time;
            if self.time_limit() == Some(time) {
                self.end(Ending::TimeUp, out);
                self.publish(out);
            }
        }
    }

    fn publish(&mut self, out: &mut Outbox) {
        self.gui_feed.publish(self.time, out);
        self.journal.publish(self.time, &mut self.gui_feed, out);
    }

    /// Stops the world as it is, for GUIs to look at.
    fn end(&mut self, ending: Ending, out: &mut Outbox) {
        if self.is_over() {
            return;
        }
        self.ending = Some(ending);
        self.gui_feed.emit(|events| wire::ending(events, &self.world, ending));
        self.schedule = Schedule::default();
        for client in self.world.players.iter().map(|(_, player)| player.client).collect::<Vec<_>>() {
            self.disconnect(client, out);
        }
    }

    fn time_limit(&self) -> Option<GameTime> {
        Some(self.first_birth? + clock::units(self.setup.max_units?))
    }

    /// The time past which the match does not run.
    fn horizon(&self) -> GameTime {
        self.stop_at.into_iter().chain(self.time_limit()).min().unwrap_or(GameTime::MAX)
    }

    /// The next time at which anything happens, unless the match is paused or over.
    fn next_time(&self) -> Option<GameTime> {
        let next = self.schedule.next().unwrap_or(GameTime::MAX).min(self.horizon());
        let is_paused = self.stop_at == Some(self.time);
        (next < GameTime::MAX && !is_paused && !self.is_over()).then_some(next)
    }

    fn set_frequency(&mut self, frequency: u32) {
        self.clock = Clock::starting(self.now, self.time, frequency);
        self.gui_feed.emit(|events| wire::line(events, format_args!("sgt {frequency}")));
    }

    /// Under turbo, time moves only in jumps.
    fn catch_up(&mut self, now: Instant, out: &mut Outbox) {
        if std::mem::replace(&mut self.now, now) != now && !self.turbo.is_on {
            self.run_until(self.clock.time_at(now).min(self.horizon()), out);
        }
    }

    fn non_gui_count(&self) -> usize {
        self.world.players.len() + self.unnamed_count
    }

    fn next_turbo_move(&self) -> Option<Instant> {
        let gap = self.next_time().map(|time| time - self.time);
        self.turbo.next_move(gap, self.non_gui_count(), self.clock.frequency, self.now)
    }

    /// Begins the commands that were deferred, or else jumps to the next timer.
    fn make_turbo_move(&mut self, out: &mut Outbox) {
        let deferred = self.turbo.take_deferred();
        for &(_, client) in &deferred {
            if let Role::Player(slot) = self.roles[client.slot()]
                && self.world.players[slot].activity == world::Activity::Idle
            {
                self.begin_next(slot, out);
            }
        }
        if let Some(time) = self.next_time().filter(|_| deferred.is_empty()) {
            self.turbo.note_jump(time - self.time, self.non_gui_count(), self.clock.frequency, self.now);
            self.run_until(time, out);
        }
        self.publish(out);
    }

    fn handle_team_name(&mut self, client: ClientId, is_local: bool, line: &[u8], out: &mut Outbox) {
        let name = trim_blanks(self.accept_line_end(None, line));
        if name == b"GRAPHIC" {
            self.turbo.stop_waiting_for(client);
            self.add_gui(client, is_local, out);
        } else if self.is_over() || !self.hatch(client, name, out) {
            if self.is_over() {
                self.journal.explain(None, || "ko to a team's name: the match is over".to_owned());
            }
            out.send(client, b"ko\n");
            return;
        }
        self.unnamed_count -= 1;
    }

    fn is_unnamed(&self, client: ClientId) -> bool {
        matches!(self.roles[client.slot()], Role::Unnamed(unnamed, _) if unnamed == client)
    }

    fn disconnect(&mut self, client: ClientId, out: &mut Outbox) {
        if self.is_unnamed(client) {
            self.unnamed_count -= 1;
        }
        self.roles[client.slot()] = Role::Gone;
        self.turbo.stop_waiting_for(client);
        out.close(client);
    }

    fn expire_handshakes(&mut self, out: &mut Outbox) {
        while let Some(&(limit, client)) = self.handshakes.front() {
            if self.is_unnamed(client) {
                if limit > self.now {
                    return;
                }
                self.journal.explain(None, || "hung up on a client that joined no team in a minute".to_owned());
                self.disconnect(client, out);
            }
            self.handshakes.pop_front();
        }
    }

    fn handle_line(&mut self, client: ClientId, line: &[u8], out: &mut Outbox) {
        match self.roles[client.slot()] {
            Role::Player(slot) => self.queue_command(slot, line, out),
            Role::Gui => self.handle_gui_line(client, line, out),
            Role::Unnamed(_, is_local) => self.handle_team_name(client, is_local, line, out),
            Role::Gone => {}
        }
    }
}

impl Service for Server {
    fn handle(&mut self, now: Instant, event: ClientEvent<'_>, out: &mut Outbox) {
        self.catch_up(now, out);
        match event {
            ClientEvent::Connected(client, origin) => {
                self.roles.resize(self.roles.len().max(client.slot() + 1), Role::Gone);
                let is_local = matches!(origin, Origin::Tcp(ip) if ip.to_canonical().is_loopback());
                self.roles[client.slot()] = Role::Unnamed(client, is_local);
                self.unnamed_count += 1;
                self.handshakes.push_back((now + HANDSHAKE_TIMEOUT, client));
                self.turbo.wait_for(client, self.setup.lockstep.then(|| now + turbo::IMPOSED_PATIENCE));
                out.send(client, b"WELCOME\n");
            }
            ClientEvent::Message(client, line) => self.handle_line(client, line, out),
            ClientEvent::LineTooLong(client) => {
                self.journal.explain(None, || "a line of over 8 KiB is taken for an empty one".to_owned());
                self.handle_line(client, b"", out);
            }
            ClientEvent::Disconnected(client) => match self.roles[client.slot()] {
                Role::Player(slot) => {
                    self.journal.explain(Some(&self.world.players[slot]), || "its connection closed".to_owned());
                    self.remove_player(slot, out);
                }
                Role::Gui => self.remove_gui(client),
                Role::Unnamed(..) | Role::Gone => self.disconnect(client, out),
            },
        }
        self.expire_handshakes(out);
        self.publish(out);
    }

    fn keeps_returns(&self) -> bool {
        true
    }

    fn wake(&mut self, now: Instant, out: &mut Outbox) {
        self.catch_up(now, out);
        for _ in 0..MAX_JUMPS_PER_WAKE {
            if self.next_turbo_move().is_none_or(|at| at > now) {
                break;
            }
            self.make_turbo_move(out);
        }
        self.resume_guis(out);
        self.expire_handshakes(out);
        self.publish(out);
    }

    fn next_wake(&self) -> Option<Instant> {
        let timer = self.next_time().filter(|_| !self.turbo.is_on).map(|time| self.clock.instant_of(time));
        let handshakes = self.handshakes.front().map(|&(limit, _)| limit);
        [timer, self.next_turbo_move(), self.gui_feed.resume_at, handshakes].into_iter().flatten().min()
    }

    /// A match stores nothing that its replies depend on.
    fn commit(&mut self, _: Instant, _: &mut Outbox) -> Result<(), CommitError> {
        Ok(())
    }
}
