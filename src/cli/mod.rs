//! The command line, one file a subcommand.

mod bench;
mod replay;
mod rooms;
mod simulate;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};

use crate::app::{self, Title};
use crate::games::{cave, maze, qwar, worms, zappy};
use crate::gfx::Point;
use crate::launch::{FirstScenes, Launch, Scenes, WindowOptions, parse_size, print_error};
use crate::platform::disk::Files;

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
    Maze(maze::cli::Command),
    /// Worm Race
    #[command(subcommand)]
    Worms(worms::cli::Command),
    /// Q War
    #[command(subcommand)]
    Qwar(qwar::cli::Command),
    /// Zappy
    #[command(subcommand)]
    Zappy(zappy::cli::Command),
    /// The Red Thread cave
    #[command(subcommand)]
    Cave(cave::cli::Command),
    /// Play one round with the best bots, with no window and at full speed
    Simulate(simulate::Simulate),
    /// Watch a replay, or check it
    Replay(replay::Replay),
    /// Play heavy scenes flat out, and say how fast this PC draws them
    Bench(bench::Bench),
    #[command(flatten)]
    Rooms(rooms::Command),
}

/// Opens the window on the scenes that `first` makes, with the title screen under them.
fn open_window(launch: &Launch, first: FirstScenes<'_>) -> Result<()> {
    app::run(Arc::clone(&launch.disk), launch.window, |cx| {
        let mut scenes: Scenes = vec![Box::new(Title::default())];
        cx.depth = scenes.len();
        scenes.extend(first(cx)?);
        Ok(scenes)
    })
}

/// The whole command line, for manual pages and completions.
pub fn command() -> clap::Command {
    <Line as clap::CommandFactory>::command()
}

pub fn run() -> ExitCode {
    match dispatch(Line::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            print_error(error);
            ExitCode::FAILURE
        }
    }
}

fn dispatch(line: Line) -> Result<()> {
    let Everywhere { data_dir, window: size, fullscreen, mute, whole_frames } = line.everywhere;
    let launch = Launch {
        disk: Arc::new(Files::new(data_dir)?),
        window: WindowOptions { size, fullscreen, mute, whole_frames },
        open_window,
    };
    crate::platform::diagnostics::install_panic_hook(Arc::clone(&launch.disk));
    match (line.command, line.picture) {
        (None, None) => launch.show(|_| Ok(Vec::new())),
        (None, Some(picture)) => maze::cli::race_picture(&picture, &launch),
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

fn window_size(text: &str) -> Result<Point, &'static str> {
    match parse_size(text) {
        Ok([width @ 640..=7680, height @ 360..=4320]) => Ok((width as i32, height as i32)),
        _ => Err("give a size from 640x360 to 7680x4320"),
    }
}
