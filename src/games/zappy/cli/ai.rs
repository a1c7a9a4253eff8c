//! `coinbox zappy ai`: one connection and one brain for each player.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::{Address, team_name};
use crate::games::zappy::ai::{AiConfig, Brain, SessionState};
use crate::launch::{print_line, random_seed};
use crate::platform::interrupt;
use crate::platform::line_client::LineClient;
use crate::sim::Rng;

/// How often a team that is short of players tries for an egg that it has not heard of.
const RETRY: Duration = Duration::from_secs(2);
/// So that Ctrl-C is noticed while the server is silent.
const LONGEST_WAIT: Duration = Duration::from_millis(250);
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Flags {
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

impl Flags {
    pub fn run(self) -> Result<()> {
        let upbringing = AiConfig::new(&self.name, &self.secret, self.players.into());
        let mut random = Rng::new(self.seed.unwrap_or_else(random_seed));
        let mut calls = LineClient::dial(&self.address.host, self.address.port, upbringing.team_size)?;
        let mut brains = HashMap::from([(0, Brain::new(upbringing.clone(), random.bits()))]);
        let (mut dialled_at, mut may_hatch, mut born, mut best_level) = (Instant::now(), false, 0, 1);
        interrupt::watch(|| {})?;
        while !brains.is_empty() && !interrupt::has_come() {
            for call in calls.wait(LONGEST_WAIT)? {
                let Some(brain) = brains.get_mut(&call) else { continue };
                let was_alive = brain.state() == SessionState::Alive;
                let open = calls.read(call, &mut |line| brain.handle_line(line));
                born += usize::from(!was_alive && brain.state() == SessionState::Alive);
                best_level = best_level.max(brain.level());
                may_hatch |= brain.take_egg_available() || brain.state() == SessionState::Dead;
                if open && !matches!(brain.state(), SessionState::Refused | SessionState::Dead) {
                    calls.send(call, brain.outgoing());
                } else {
                    calls.close(call);
                    brains.remove(&call);
                }
            }
            if let Some((&call, _)) = brains.iter().find(|(_, brain)| brain.state() != SessionState::Alive) {
                if dialled_at.elapsed() > HANDSHAKE_TIME {
                    ensure!(born > 0, "port {} does not answer as a Zappy server does", self.address.port);
                    calls.close(call);
                    brains.remove(&call);
                }
                continue;
            }
            let is_due = may_hatch || (!brains.is_empty() && dialled_at.elapsed() >= RETRY);
            if is_due && brains.len() < upbringing.team_size {
                (dialled_at, may_hatch) = (Instant::now(), false);
                brains.extend(calls.open().ok().map(|call| (call, Brain::new(upbringing.clone(), random.bits()))));
            }
        }
        if brains.is_empty() && born == 0 {
            bail!("the server refused: it has no team {}, or that team has no free slot", self.name);
        }
        print_line(format_args!("{}: {born} players were born, and the best reached level {best_level}.", self.name))
    }
}
