//! The server's flags, which `zappy server` and `zappy match` share.

use std::net::IpAddr;
use std::path::PathBuf;

use clap::value_parser;

use crate::games::zappy::rules::{MAX_SIDE, Torus};
use crate::games::zappy::server::Setup;
use crate::launch::random_seed;

/// The flags that say how a match is served.
#[derive(clap::Args)]
pub struct ServerFlags {
    /// The map's width
    #[arg(short = 'x', long, default_value_t = 10, value_parser = value_parser!(i32).range(1..=i64::from(MAX_SIDE)))]
    width: i32,
    /// The map's height
    #[arg(short = 'y', long, default_value_t = 10, value_parser = value_parser!(i32).range(1..=i64::from(MAX_SIDE)))]
    height: i32,
    /// The eggs that each team starts with
    #[arg(short = 'c', long, default_value_t = 6, value_parser = value_parser!(u32).range(1..=i64::from(Setup::MAX_EGGS)))]
    eggs: u32,
    /// Time units a second
    #[arg(short, long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=10_000))]
    freq: u32,
    /// The address to listen on; 0.0.0.0 lets other computers in
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1")]
    pub bind: IpAddr,
    /// Makes the world repeatable
    #[arg(long)]
    seed: Option<u64>,
    /// Run as fast as the players answer, and at 2000 units a second at least
    #[arg(long)]
    turbo: bool,
    /// As --turbo, but time stands still for up to half a second whenever a player is thinking
    #[arg(long)]
    lockstep: bool,
    /// End a match that nobody has won this many time units after the first birth
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_units: Option<u32>,
    /// Explain every ko, dropped command, refused team and failed ritual, on stderr
    #[arg(short, long)]
    pub verbose: bool,
    /// Keep each player's lines, and the explanations, in a file of its own in this folder
    #[arg(long, value_name = "DIR")]
    pub log_dir: Option<PathBuf>,
    /// Refuse what the school's server refuses, instead of warning of it
    #[arg(long)]
    strict: bool,
    /// As on the school's server: whether eggs are seen and destroyed; if true, an Eject that hits nothing gets ko
    #[arg(long, value_name = "true|false", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    display_eggs: Option<bool>,
    /// The school's server's flag, which changes nothing here
    #[arg(long, hide = true)]
    auto_start: Option<String>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

/// Exits as clap does when flags do not go together.
pub fn usage_error(message: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::ValueValidation, format!("{message}\n")).exit()
}

impl ServerFlags {
    /// Says so if the school's server would refuse these flags.
    pub fn beyond_school_limits(&self) -> Option<&'static str> {
        let fits = [self.width, self.height].iter().all(|side| (10..=42).contains(side)) && self.eggs <= 200;
        (!fits).then_some("the school's server takes only -x and -y from 10 to 42, and -c up to 200")
    }

    /// The match between these teams. It exits if the flags do not go together.
    pub fn setup(&self, teams: &[String]) -> Setup {
        if teams.len() > Setup::MAX_TEAMS {
            usage_error(&format!("-n takes at most {} teams", Setup::MAX_TEAMS));
        }
        if let Some(at) = (1..teams.len()).find(|&at| teams[..at].contains(&teams[at])) {
            usage_error(&format!("-n names the team {} twice", teams[at]));
        }
        if teams.len() * self.eggs as usize > Setup::MAX_EGGS_AT_START {
            usage_error(&format!(
                "the teams may start with at most {} eggs in all; lower -c",
                Setup::MAX_EGGS_AT_START
            ));
        }
        if let Some(message) = self.beyond_school_limits().filter(|_| self.strict) {
            usage_error(message);
        }
        Setup {
            torus: Torus { width: self.width, height: self.height },
            teams: teams.to_vec(),
            eggs: self.eggs,
            frequency: self.freq,
            seed: self.seed.unwrap_or_else(random_seed),
            turbo: self.turbo || self.lockstep,
            lockstep: self.lockstep,
            strict: self.strict,
            display_eggs: self.display_eggs,
            max_units: self.max_units,
        }
    }
}
