//! `coinbox zappy ai`: one connection and one brain for each player.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::{Address, team_name};
use crate::games::zappy::ai::{AiConfig, Brain, SessionState, Style};
use crate::launch::{print_error, print_line, random_seed};
use crate::platform::interrupt;
use crate::platform::line_client::LineClient;
use crate::sim::Rng;

/// So that Ctrl-C is noticed while the server is silent.
const MAX_WAIT: Duration = Duration::from_millis(250);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

/// The arguments of `coinbox zappy ai`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    address: Address,
    /// The team to play
    #[arg(short, long, value_name = "TEAM", value_parser = team_name)]
    name: String,
    /// The most players at a time. Six rise; the others gather for them
    #[arg(long, value_name = "N", default_value_t = AiConfig::DEFAULT_TEAM_SIZE as u16, value_parser = clap::value_parser!(u16).range(1..=1000))]
    players: u16,
    /// Seals the team's broadcasts against a rival who knows this program. Give all of a team's processes the same
    #[arg(long, value_name = "WORDS", default_value = "", hide_default_value = true)]
    secret: String,
    /// How the team treats its rivals. The last four are sparring partners
    #[arg(long, default_value = "duellist")]
    style: Style,
    /// Makes the players' choices repeatable, and has a server under --turbo wait for them
    #[arg(long)]
    seed: Option<u64>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut config = AiConfig::new(&self.name, &self.secret, self.players.into());
        config.style = self.style;
        config.lockstep = self.seed.is_some();
        interrupt::watch(|| {})?;
        let mut team =
            Team::connect(&self.address.host, self.address.port, config, self.seed.unwrap_or_else(random_seed))?;
        let mut told = BTreeSet::new();
        while !interrupt::has_come() && team.turn(MAX_WAIT)? {
            for trouble in team.brains.values().filter_map(Brain::trouble) {
                if told.insert(trouble.clone()) {
                    print_error(format_args!("{} is {trouble}", self.name));
                }
            }
        }
        let Team { born, best_level, .. } = team;
        print_line(format_args!("{}: {born} players were born, and the best reached level {best_level}.", self.name))
    }
}

/// The players of this process, by their connections.
pub(super) struct Team {
    client: LineClient,
    config: AiConfig,
    seed: u64,
    brains: BTreeMap<usize, Brain>,
    pub born: u64,
    pub best_level: u8,
    may_hatch: bool,
}

impl Team {
    /// Connects the first player.
    pub fn connect(host: &str, port: u16, config: AiConfig, seed: u64) -> Result<Self> {
        let client = LineClient::connect(host, port, config.team_size)?;
        let mut team = Self { client, config, seed, brains: BTreeMap::new(), born: 0, best_level: 1, may_hatch: false };
        match team.greet(0)? {
            SessionState::Alive => {}
            SessionState::Refused => {
                bail!("the server refused: it has no team {}, or that team has no free slot", team.config.team)
            }
            _ => ensure!(interrupt::has_come(), "port {port} does not answer as a Zappy server does"),
        }
        Ok(team)
    }

    /// Hatches eggs, sends commands and reads the replies. False if no player is left. Nothing is sent while an egg is
    /// being hatched, so that in lockstep each birth falls at the same time in every run.
    pub fn turn(&mut self, max_wait: Duration) -> Result<bool> {
        while std::mem::take(&mut self.may_hatch) && self.brains.len() < self.config.team_size {
            match self.client.open() {
                Ok(connection) => _ = self.greet(connection)?,
                Err(error) => log::debug!("cannot connect another player: {error}"),
            }
        }
        if self.brains.is_empty() {
            return Ok(false);
        }
        for (&connection, brain) in &mut self.brains {
            self.client.send(connection, brain.outgoing());
        }
        for connection in self.client.wait(max_wait)? {
            self.read(connection);
        }
        Ok(true)
    }

    /// Goes through a new connection's handshake, and gives how far it got.
    fn greet(&mut self, connection: usize) -> Result<SessionState> {
        let mut brain = Brain::new(self.config.clone(), Rng::stream(self.seed, self.born).bits());
        let began = Instant::now();
        let mut is_open = true;
        while is_open && brain.is_joining() && began.elapsed() < HANDSHAKE_TIMEOUT && !interrupt::has_come() {
            self.client.send(connection, brain.outgoing());
            for ready in self.client.wait(MAX_WAIT)? {
                if ready == connection {
                    is_open = self.client.read(connection, &mut |line| brain.handle_line(line));
                } else {
                    self.read(ready);
                }
            }
        }
        let state = if !is_open && brain.state() == SessionState::AwaitingSlots {
            SessionState::Refused
        } else {
            brain.state()
        };
        if state == SessionState::Alive {
            self.born += 1;
            self.may_hatch |= brain.take_egg_available();
            self.brains.insert(connection, brain);
        } else {
            self.client.close(connection);
        }
        Ok(state)
    }

    fn read(&mut self, connection: usize) {
        let Some(brain) = self.brains.get_mut(&connection) else { return };
        let is_open = self.client.read(connection, &mut |line| brain.handle_line(line));
        self.best_level = self.best_level.max(brain.level());
        self.may_hatch |= brain.take_egg_available() || brain.state() == SessionState::Dead;
        if !is_open || brain.state() == SessionState::Dead {
            self.client.close(connection);
            self.brains.remove(&connection);
        }
    }
}
