//! `coinbox zappy server`.

use std::fs::File;
use std::io::{self, Write as _};
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use clap::value_parser;

use super::team_name;
use crate::games::zappy::DEFAULT_PORT;
use crate::games::zappy::rules::{MAX_SIDE, Torus};
use crate::games::zappy::server::{Server, Setup};
use crate::launch::{print_error, print_line, random_seed};
use crate::platform::interrupt;
use crate::platform::server::{Driver, LineLimits, Timing};
use crate::serve::Service as _;

const LIMITS: LineLimits = LineLimits {
    max_clients: 16_384,
    max_line_bytes: 8192,
    max_unsent_bytes: 16 << 20,
    max_unsent_bytes_in_all: usize::MAX,
    max_bytes_per_second: 1 << 20,
    max_bytes_per_turn: 8 << 10,
};
/// How long GUIs may stay after the victory.
const VICTORY_LINGER: Duration = Duration::from_secs(3);
const SAVE_INTERVAL: Duration = Duration::from_millis(250);

/// The arguments of `coinbox zappy server`.
#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on; 0 takes any free one
    #[arg(short, long, default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The map's width
    #[arg(short = 'x', long, default_value_t = 10, value_parser = value_parser!(i32).range(1..=i64::from(MAX_SIDE)))]
    width: i32,
    /// The map's height
    #[arg(short = 'y', long, default_value_t = 10, value_parser = value_parser!(i32).range(1..=i64::from(MAX_SIDE)))]
    height: i32,
    /// The teams' names
    #[arg(short, long, required = true, num_args = 1.., value_name = "TEAM", value_parser = team_name)]
    names: Vec<String>,
    /// The eggs that each team starts with
    #[arg(short = 'c', long, default_value_t = 6, value_parser = value_parser!(u32).range(1..=i64::from(Setup::MAX_EGGS)))]
    eggs: u32,
    /// Time units a second
    #[arg(short, long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=10_000))]
    freq: u32,
    /// The address to listen on; 0.0.0.0 lets other computers in
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1")]
    bind: IpAddr,
    /// Makes the world repeatable
    #[arg(long)]
    seed: Option<u64>,
    /// Skip ahead whenever every player is waiting on a command
    #[arg(long)]
    turbo: bool,
    /// Record the match in this new file, for `coinbox zappy watch`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    /// The reference server's flags, which change nothing here
    #[arg(long, hide = true)]
    display_eggs: Option<String>,
    #[arg(long, hide = true)]
    auto_start: Option<String>,
    #[arg(short, hide = true)]
    verbose: bool,
}

impl Args {
    /// Exits as clap does if the flags do not go together.
    fn setup(&self) -> Setup {
        let twice = || (1..self.names.len()).find(|&at| self.names[..at].contains(&self.names[at]));
        let error = if self.names.len() > Setup::MAX_TEAMS {
            format!("-n takes at most {} teams", Setup::MAX_TEAMS)
        } else if let Some(at) = twice() {
            format!("-n names the team {} twice", self.names[at])
        } else if self.names.len() * self.eggs as usize > Setup::MAX_EGGS_AT_START {
            format!("the teams may start with at most {} eggs in all; lower -c", Setup::MAX_EGGS_AT_START)
        } else {
            let torus = Torus { width: self.width, height: self.height };
            let seed = self.seed.unwrap_or_else(random_seed);
            let Self { eggs, freq: frequency, turbo, .. } = *self;
            return Setup { torus, teams: self.names.clone(), eggs, frequency, seed, turbo };
        };
        clap::Error::raw(clap::error::ErrorKind::ValueValidation, error + "\n").exit()
    }

    pub fn run(self) -> Result<()> {
        let setup = self.setup();
        // At top speed a millisecond is ten time units. Under turbo, any delay would hold up the whole match.
        let mut driver = Driver::new(Timing { precise_timers: true, batch_turns: !setup.turbo })?;
        let address = driver.listen_tcp(SocketAddr::new(self.bind, self.port), LIMITS)?;
        let mut server = Server::new(&setup, Instant::now());
        let mut recording = self.record.map(|path| RecordingFile::create(path, &mut server)).transpose()?;
        driver.watch_interrupt()?;
        let reach = if self.bind.is_loopback() { " Only this computer can join; --bind 0.0.0.0 opens it." } else { "" };
        let _ = writeln!(io::stderr(), "Zappy is listening on {address} with seed {}.{reach}", setup.seed);

        while !server.is_over() && !interrupt::has_come() {
            let has_unsaved = server.recording().as_ref().is_some_and(|bytes| !bytes.is_empty());
            driver.turn(&mut server, has_unsaved.then_some(SAVE_INTERVAL))?;
            if let Some(recording) = &mut recording
                && recording.saved_at.elapsed() >= SAVE_INTERVAL
            {
                recording.save(&mut server);
            }
        }
        server.wake(Instant::now(), driver.outbox());
        if let Some(recording) = &mut recording {
            recording.save(&mut server);
        }
        let summary = server.summary();
        print_line(if self.json { serde_json::to_string(&summary)? } else { summary.to_string() })?;

        let ended = Instant::now();
        while driver.line_client_count() > 0 && ended.elapsed() < VICTORY_LINGER && !interrupt::has_come() {
            driver.turn(&mut server, Some(VICTORY_LINGER / 10))?;
        }
        recording.and_then(|recording| recording.error).map_or(Ok(()), Err)
    }
}

/// The file that a match is recorded in. If the disk fails, the match goes on without it.
struct RecordingFile {
    path: PathBuf,
    file: File,
    saved_at: Instant,
    error: Option<anyhow::Error>,
}

impl RecordingFile {
    fn create(path: PathBuf, server: &mut Server) -> Result<Self> {
        let file = File::create_new(&path).with_context(|| format!("cannot record in {}", path.display()))?;
        server.record();
        Ok(Self { path, file, saved_at: Instant::now(), error: None })
    }

    fn save(&mut self, server: &mut Server) {
        self.saved_at = Instant::now();
        let Some(bytes) = server.recording() else { return };
        if let Err(error) = self.file.write_all(&std::mem::take(bytes)) {
            print_error(format_args!("{}: {error}; the match goes on unrecorded", self.path.display()));
            self.error = Some(anyhow::Error::new(error).context(format!("{} was cut short", self.path.display())));
            *server.recording() = None;
        }
    }
}
