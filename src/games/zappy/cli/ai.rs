//! `coinbox zappy ai`: one connection and one brain for each player.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::{Address, team_name};
use crate::games::zappy::ai::{AiConfig, Brain, SessionState};
use crate::launch::{print_line, random_seed};
use crate::platform::interrupt;
use crate::platform::line_client::LineClient;
use crate::sim::Rng;

/// How often a team that is short of players tries for an egg that it has not heard of.
const RETRY_INTERVAL: Duration = Duration::from_secs(2);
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
    /// Makes the players' choices repeatable
    #[arg(long)]
    seed: Option<u64>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let config = AiConfig::new(&self.name, &self.secret, self.players.into());
        let mut rng = Rng::new(self.seed.unwrap_or_else(random_seed));
        let mut client = LineClient::connect(&self.address.host, self.address.port, config.team_size)?;
        let mut brains = BTreeMap::from([(0, Brain::new(config.clone(), rng.bits()))]);
        let mut connected_at = Instant::now();
        let mut may_hatch = false;
        let mut born = 0;
        let mut best_level = 1;
        interrupt::watch(|| {})?;
        while !brains.is_empty() && !interrupt::has_come() {
            for connection in client.wait(MAX_WAIT)? {
                let Some(brain) = brains.get_mut(&connection) else { continue };
                let was_alive = brain.state() == SessionState::Alive;
                let open = client.read(connection, &mut |line| brain.handle_line(line));
                if !was_alive && brain.state() == SessionState::Alive {
                    born += 1;
                }
                best_level = best_level.max(brain.level());
                may_hatch |= brain.take_egg_available() || brain.state() == SessionState::Dead;
                if open && !matches!(brain.state(), SessionState::Refused | SessionState::Dead) {
                    client.send(connection, brain.outgoing());
                } else {
                    client.close(connection);
                    brains.remove(&connection);
                }
            }
            if let Some((&connection, _)) = brains.iter().find(|(_, brain)| brain.state() != SessionState::Alive) {
                if connected_at.elapsed() > HANDSHAKE_TIMEOUT {
                    ensure!(born > 0, "port {} does not answer as a Zappy server does", self.address.port);
                    client.close(connection);
                    brains.remove(&connection);
                }
                continue;
            }
            let is_due = may_hatch || (!brains.is_empty() && connected_at.elapsed() >= RETRY_INTERVAL);
            if is_due && brains.len() < config.team_size {
                connected_at = Instant::now();
                may_hatch = false;
                match client.open() {
                    Ok(connection) => {
                        brains.insert(connection, Brain::new(config.clone(), rng.bits()));
                    }
                    Err(error) => log::debug!("cannot connect another player: {error}"),
                }
            }
        }
        if brains.is_empty() && born == 0 {
            bail!("the server refused: it has no team {}, or that team has no free slot", self.name);
        }
        print_line(format_args!("{}: {born} players were born, and the best reached level {best_level}.", self.name))
    }
}
