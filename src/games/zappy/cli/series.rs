//! `coinbox zappy match`: a series of games between AI programs.

use std::fs::{self, File};
use std::io::{self, IsTerminal as _, Write as _};
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};
use clap::value_parser;
use serde_json::json;

use super::flags::{ServerFlags, usage_error};
use super::host::Host;
use super::team_name;
use crate::games::zappy::recording::EXTENSION;
use crate::games::zappy::screens::RECORDINGS;
use crate::games::zappy::server::{Setup, Summary};
use crate::launch::Printer;
use crate::platform::children::{ProcessGroup, kill_orphans, shell_command};
use crate::platform::interrupt;
use crate::store::{Disk, printable};

const DEFAULT_MAX_UNITS: u32 = 30_000;
const JOIN_TIMEOUT: Duration = Duration::from_secs(15);
/// A game with eggs but no players is given up after this long.
const DESERTED_TIMEOUT: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(100);
const BAR_WIDTH: usize = 30;
const CLEAR_LINE: &str = "\r\x1b[K";

/// The arguments of `coinbox zappy match`.
#[derive(clap::Args)]
#[command(
    after_help = "A game that nobody has won ends after --max-units, by default 30000. --turbo is the fastest way."
)]
pub struct Args {
    /// A team's program, as a shell command. It is run with -p PORT -n TEAM -h HOST appended
    #[arg(long = "ai", value_name = "CMD", required = true)]
    commands: Vec<String>,
    /// How many games to play. Each has the seed after the last
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// How often to start each program in a game, for those that play only one player
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=200))]
    copies: u32,
    /// The port to listen on, for a GUI to watch; by default any free one
    #[arg(short, long, default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// The teams' names; by default team1, team2 and so on
    #[arg(short, long, num_args = 1.., value_name = "TEAM", value_parser = team_name)]
    names: Vec<String>,
    /// The folder for the recordings and the programs' output; by default a new one in the data folder
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    #[command(flatten)]
    flags: ServerFlags,
}

impl Args {
    pub fn run(mut self, disk: &dyn Disk) -> Result<()> {
        if self.names.is_empty() {
            self.names = (1..=self.commands.len()).map(|team| format!("team{team}")).collect();
        } else if self.names.len() != self.commands.len() {
            usage_error("-n needs one name for each --ai");
        }
        let mut setup = self.flags.setup(&self.names);
        setup.max_units.get_or_insert(DEFAULT_MAX_UNITS);
        let folder = self.record.clone().unwrap_or_else(|| disk.dated_path(RECORDINGS, "match", "games"));
        disk.make_folder(&folder)?;
        let printer = Printer { json: self.flags.json };
        if let Some(warning) = self.flags.beyond_school_limits() {
            printer.say(format_args!("warning: {warning}"));
        }
        interrupt::watch(|| {})?;

        let mut tally = Tally { games: 0, wins: vec![0; self.names.len()], units: Vec::new() };
        while tally.games < self.games {
            let played = self.play(&setup, &folder, &tally);
            kill_orphans();
            show_progress("");
            let (summary, recording) = played?;
            if interrupt::has_come() {
                break;
            }
            tally.games += 1;
            if let Some(team) = self.names.iter().position(|name| summary.winner.as_ref() == Some(name)) {
                tally.wins[team] += 1;
                tally.units.push(summary.units);
            }
            let Summary { winner, ending, units, seed, teams } = summary;
            let name = winner.as_deref().unwrap_or("nobody");
            printer.say(format_args!(
                "Game {} of {}: {name} won after {units} units (seed {seed}).",
                tally.games, self.games
            ));
            printer.event(&json!({
                "game": tally.games, "winner": winner, "ending": ending, "units": units, "seed": seed, "teams": teams,
                "recording": recording.display().to_string(),
            }));
            setup.seed = setup.seed.wrapping_add(1);
            // Where commands end at the same time, the first team has the edge.
            setup.teams.rotate_left(1);
        }
        printer.say(format_args!("The recordings and the programs' output are in {}.", folder.display()));
        self.print_totals(&mut tally, printer);
        Ok(())
    }

    /// Plays the next game, and gives its result and its recording. Its programs end with it.
    fn play(&self, setup: &Setup, folder: &Path, tally: &Tally) -> Result<(Summary, PathBuf)> {
        let stem = format!("game-{:03}", tally.games + 1);
        let recording = folder.join(format!("{stem}.{EXTENSION}"));
        let log_dir = self.flags.log_dir.as_ref().map(|folder| folder.join(&stem));
        let mut host = Host::open(setup, &self.flags, self.port, Some(&recording), log_dir.as_deref())?;
        host.server.has_gui_console = false;
        // Time begins when every team is there, so that a program is not judged by how long it takes to start.
        host.server.run_to(Some(0));
        let mut programs = Vec::new();
        for (team, name) in setup.teams.iter().enumerate() {
            let index = self.names.iter().position(|other| other == name).unwrap_or(team);
            let output = folder.join(format!("{stem}-ai{}.log", index + 1));
            programs.push(Program::start(&self.commands[index], name, self.copies, &host, output)?);
        }
        await_teams(&mut host, &mut programs)?;
        host.server.run_to(None);

        let mut inhabited_at = Instant::now();
        let mut shown_at = Instant::now();
        while !host.server.is_over() && inhabited_at.elapsed() < DESERTED_TIMEOUT && !interrupt::has_come() {
            host.turn(Some(TICK))?;
            if host.server.living_players() > 0 {
                inhabited_at = Instant::now();
            }
            if shown_at.elapsed() >= TICK {
                shown_at = Instant::now();
                let done = "#".repeat(BAR_WIDTH * tally.games as usize / self.games as usize);
                let Tally { games, wins, .. } = tally;
                let units = host.server.units();
                show_progress(&format!("[{done:-<BAR_WIDTH$}] {games}/{}, wins {wins:?}, time {units}", self.games));
            }
        }
        host.finish()?;
        Ok((host.server.summary(), recording))
    }

    fn print_totals(&self, tally: &mut Tally, printer: Printer) {
        let games = tally.games;
        let intervals: Vec<[f64; 2]> = tally.wins.iter().map(|&wins| wilson_interval(wins, games)).collect();
        for (team, wins) in tally.wins.iter().enumerate() {
            let [low, high] = intervals[team].map(|share| 100.0 * share);
            let (name, command) = (&self.names[team], &self.commands[team]);
            let rate = 100.0 * f64::from(*wins) / f64::from(games.max(1));
            printer.say(format_args!(
                "{name} won {wins} of {games}: {rate:.0}% (95% interval {low:.0}% to {high:.0}%): {command}"
            ));
        }
        tally.units.sort_unstable();
        let won = tally.units.len();
        let median = (won > 0).then(|| tally.units[(won - 1) / 2].midpoint(tally.units[won / 2]));
        let undecided = games as usize - won;
        let length = median.map_or_else(String::new, |median| format!(" A win took a median of {median} units."));
        printer.say(format_args!("{undecided} had no winner.{length}"));
        printer.event(&json!({
            "games": games, "wins": tally.wins, "median_units": median, "undecided": undecided, "intervals": intervals,
        }));
    }
}

/// The results so far.
struct Tally {
    games: u32,
    /// In the order of the commands.
    wins: Vec<u32>,
    /// The length of each game that was won.
    units: Vec<u64>,
}

/// The running copies of one team's program.
struct Program<'a> {
    command: &'a str,
    copies: Vec<ProcessGroup>,
    output: PathBuf,
}

impl<'a> Program<'a> {
    fn start(command: &'a str, team: &str, copies: u32, host: &Host, output: PathBuf) -> Result<Self> {
        let file = File::create_new(&output).with_context(|| format!("cannot write {}", output.display()))?;
        let ip = if host.address.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { host.address.ip() };
        let mut shell = shell_command(command);
        shell.args(["-p", &host.address.port().to_string(), "-n", team, "-h", &ip.to_string()]);
        shell.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file);
        let copies: io::Result<Vec<ProcessGroup>> = (0..copies).map(|_| ProcessGroup::spawn(&mut shell)).collect();
        Ok(Self { command, copies: copies.with_context(|| format!("cannot run {command}"))?, output })
    }

    /// A program that ends well may have left its players to other processes.
    fn has_failed(&mut self) -> bool {
        self.copies.iter_mut().all(|copy| copy.exit_status().is_some_and(|status| !status.success()))
    }
}

fn await_teams(host: &mut Host, programs: &mut [Program<'_>]) -> Result<()> {
    let began = Instant::now();
    while !interrupt::has_come() {
        let Some(team) = (0..programs.len()).find(|&team| !host.server.has_joined(team)) else { break };
        let has_failed = programs[team].has_failed();
        let Program { command, output, .. } = &programs[team];
        if has_failed {
            let said = fs::read_to_string(output).unwrap_or_default();
            let last = printable(said.trim_end().lines().last().unwrap_or("nothing"));
            bail!("`{command}` failed before it joined. Its output is in {}, and ends: {last}", output.display());
        }
        let seconds = JOIN_TIMEOUT.as_secs();
        ensure!(began.elapsed() < JOIN_TIMEOUT, "`{command}` did not join in {seconds} s; see {}", output.display());
        host.turn(Some(TICK))?;
    }
    Ok(())
}

/// Replaces the terminal's last line.
fn show_progress(line: &str) {
    if io::stderr().is_terminal() {
        let _ = write!(io::stderr(), "{CLEAR_LINE}{line}");
    }
}

/// Wilson's 95% confidence interval for the chance of a win, to three decimals.
fn wilson_interval(wins: u32, games: u32) -> [f64; 2] {
    const Z: f64 = 1.96;
    let wins = f64::from(wins);
    let games = f64::from(games);
    let middle = wins + Z * Z / 2.0;
    let spread = Z * (wins * (games - wins) / games.max(1.0) + Z * Z / 4.0).sqrt();
    [middle - spread, middle + spread].map(|end| (1000.0 * end / (games + Z * Z)).round().abs() / 1000.0)
}
