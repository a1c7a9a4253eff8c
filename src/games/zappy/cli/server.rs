//! `coinbox zappy server`.

use std::io::{self, Write as _};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::flags::ServerFlags;
use super::host::Host;
use super::team_name;
use crate::games::zappy::DEFAULT_PORT;
use crate::launch::{Printer, print_error, print_line};
use crate::platform::{interrupt, stdin};

/// How long GUIs may stay after the end.
const LINGER: Duration = Duration::from_secs(3);

/// The arguments of `coinbox zappy server`.
#[derive(clap::Args)]
#[command(after_help = "While it runs, type help for its console: pause, step, teleport and more.")]
pub struct Args {
    /// The port to listen on; 0 takes any free one
    #[arg(short, long, default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The teams' names
    #[arg(short, long, required = true, num_args = 1.., value_name = "TEAM", value_parser = team_name)]
    names: Vec<String>,
    /// Record the match in this new file, for `coinbox zappy watch`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    flags: ServerFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let flags = &self.flags;
        let setup = flags.setup(&self.names);
        let mut host = Host::open(&setup, flags, self.port, self.record.as_deref(), flags.log_dir.as_deref())?;
        host.driver.watch_interrupt()?;
        let reach =
            if flags.bind.is_loopback() { " Only this computer can join; --bind 0.0.0.0 opens it." } else { "" };
        let _ = writeln!(io::stderr(), "Zappy is listening on {} with seed {}.{reach}", host.address, setup.seed);
        if let Some(warning) = flags.beyond_school_limits() {
            let _ = writeln!(io::stderr(), "warning: {warning}");
        }

        let console = host.driver.spawn_worker(|()| stdin::read_line());
        console.submit(());
        while !host.server.is_over() && !interrupt::has_come() {
            host.turn(None)?;
            if let Some(Some(line)) = console.poll() {
                if !line.trim().is_empty() {
                    match host.server.console(Instant::now(), &line, host.driver.outbox()) {
                        Ok(answer) => Printer { json: flags.json }.say(answer),
                        Err(error) => print_error(error),
                    }
                    host.turn(Some(Duration::ZERO))?;
                }
                console.submit(());
            }
        }
        let saved = host.finish();
        let summary = host.server.summary();
        print_line(if flags.json { serde_json::to_string(&summary)? } else { summary.to_string() })?;

        let ended = Instant::now();
        while host.driver.line_client_count() > 0 && ended.elapsed() < LINGER && !interrupt::has_come() {
            host.turn(Some(LINGER / 10))?;
        }
        saved
    }
}
