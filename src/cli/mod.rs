//! The command line, one file a subcommand.

mod bench;
mod cave;
mod maze;
mod play;
mod qwar;
mod replay;
mod rooms;
mod simulate;
mod worms;
mod zappy;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use clap::{Args, Parser, Subcommand};

use crate::app::{self, Options, Scenes, Title};
use crate::gfx::Point;
use crate::net::secret;
use crate::platform::disk::Files;
use crate::store::Disk;
use crate::ui::Context;

/// A retro arcade for modest PCs. With no command it opens the menu.
#[derive(Parser)]
#[command(name = "coinbox", version)]
struct Line {
    /// A maze picture to race at once
    picture: Option<PathBuf>,
    #[command(flatten)]
    everywhere: Everywhere,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
struct Everywhere {
    /// Keep preferences, records and your own mazes here
    #[arg(long, global = true, env = "COINBOX_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// The window's size, from 640x360 up
    #[arg(long, global = true, value_name = "WxH", default_value = "640x480", value_parser = window_size)]
    window: Point,
    /// Fill the screen
    #[arg(long, global = true)]
    fullscreen: bool,
    /// Play no sound
    #[arg(long, global = true)]
    mute: bool,
    /// Send whole frames to the display, even where only what changed could be sent
    #[arg(long, global = true)]
    whole_frames: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Maze Race
    #[command(subcommand)]
    Maze(maze::Command),
    /// Worm Race
    #[command(subcommand)]
    Worms(worms::Command),
    /// Q War
    #[command(subcommand)]
    Qwar(qwar::Command),
    /// Zappy
    #[command(subcommand)]
    Zappy(zappy::Command),
    /// The Red Thread cave
    #[command(subcommand)]
    Cave(cave::Command),
    /// Play one round with the best bots, with no window and at full speed
    Simulate(simulate::Simulate),
    /// Watch a replay, or check it
    Replay(replay::Replay),
    /// Play heavy scenes flat out, and say how fast this PC draws them
    Bench(bench::Bench),
    #[command(flatten)]
    Rooms(rooms::Command),
}

/// What every command gets.
pub struct Launch {
    pub disk: Arc<dyn Disk>,
    options: Options,
}

impl Launch {
    /// Opens the window on the scenes that `first` makes, with the title screen under them.
    pub fn show(&self, first: impl FnOnce(&mut Context) -> Result<Scenes>) -> Result<()> {
        app::run(Arc::clone(&self.disk), self.options, |cx| {
            let mut scenes: Scenes = vec![Box::new(Title::default())];
            cx.depth = scenes.len();
            scenes.extend(first(cx)?);
            Ok(scenes)
        })
    }
}

/// The whole command line, for manual pages and completions.
pub fn command() -> clap::Command {
    <Line as clap::CommandFactory>::command()
}

pub fn run() -> ExitCode {
    match dispatch(Line::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            warn(error);
            ExitCode::FAILURE
        }
    }
}

fn dispatch(line: Line) -> Result<()> {
    let Everywhere { data_dir, window: size, fullscreen, mute, whole_frames } = line.everywhere;
    let launch =
        Launch { disk: Arc::new(Files::new(data_dir)?), options: Options { size, fullscreen, mute, whole_frames } };
    match (line.command, line.picture) {
        (None, None) => launch.show(|_| Ok(Vec::new())),
        (None, Some(picture)) => maze::race_picture(&picture, &launch),
        (Some(_), Some(picture)) => {
            let message = format!("unexpected {:?} before the command", picture.display());
            command().error(clap::error::ErrorKind::UnknownArgument, message).exit()
        }
        (Some(Command::Maze(command)), _) => command.run(&launch),
        (Some(Command::Worms(command)), _) => command.run(&launch),
        (Some(Command::Qwar(command)), _) => command.run(&launch),
        (Some(Command::Zappy(command)), _) => command.run(&launch),
        (Some(Command::Cave(command)), _) => command.run(&launch),
        (Some(Command::Bench(command)), _) => command.run(&launch),
        (Some(Command::Simulate(command)), _) => command.run(&launch),
        (Some(Command::Replay(command)), _) => command.run(&launch),
        (Some(Command::Rooms(command)), _) => command.run(&launch),
    }
}

/// Prints a line. A reader that has stopped reading is no error.
fn say(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to stdout"),
    }
}

/// As [`say`], for a server: it goes on even if its log is on a disk that is full.
fn log(line: impl Display) {
    let _ = say(line);
}

/// Tells of a fault, on stderr.
fn warn(fault: impl Display) {
    let _ = writeln!(io::stderr(), "coinbox: {fault:#}");
}

/// Small enough for any JSON reader to keep exactly.
fn any_seed() -> u64 {
    u32::from_le_bytes(secret()).into()
}

fn sides(text: &str) -> Result<[u32; 2]> {
    let (width, height) = text.split_once(['x', 'X', '×']).context("expected a width and a height, as in 640x480")?;
    Ok([width.trim().parse()?, height.trim().parse()?])
}

fn window_size(text: &str) -> Result<Point, &'static str> {
    match sides(text) {
        Ok([width @ 640..=7680, height @ 360..=4320]) => Ok((width as i32, height as i32)),
        _ => Err("give a size from 640x360 to 7680x4320"),
    }
}
