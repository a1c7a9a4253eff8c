//! The command line, one file a subcommand.

mod bench;
mod replay;
mod rooms;
mod simulate;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::app::{self, Title};
use crate::games;
use crate::gfx::Point;
use crate::launch::{FirstScenes, Launch, Scenes, WindowOptions, parse_size, print_error};
use crate::platform::console;
use crate::platform::disk::Files;
use crate::registry::GameEntry;

const ABOUT: &str = "A retro arcade for modest PCs. With no command it opens the menu";

#[derive(Parser)]
#[command(name = "coinbox", version)]
struct Options {
    /// A maze picture or a challenge to race at once, a replay to watch, or a coinbox:// link to join by
    picture: Option<PathBuf>,
    #[command(flatten)]
    everywhere: Everywhere,
}

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
struct Everywhere {
    /// Keep preferences, records and your own mazes here
    #[arg(long, global = true, env = "COINBOX_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// The window's size, from 640x360 up; by default as it last was, or to suit the screen
    #[arg(long, global = true, value_name = "WxH", value_parser = window_size)]
    window: Option<Point>,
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
    /// Play one round of bots, with no window and at full speed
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

/// The whole command line, for manual pages and completions. The games' commands come first.
pub fn command() -> clap::Command {
    let games = games::ALL.iter().map(|game| {
        let command = (game.commands.augment)(clap::Command::new(game.name));
        command.about(game.title).long_about(None).subcommand_required(true).arg_required_else_help(true)
    });
    Command::augment_subcommands(Options::command().subcommands(games)).about(ABOUT)
}

/// Runs the program's command line.
pub fn run() -> ExitCode {
    let matches = command().try_get_matches_from(arguments()).unwrap_or_else(|error| {
        console::show_if_unheard(&error);
        error.exit()
    });
    match dispatch(&matches) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            print_error(&error);
            console::show_if_unheard(&error);
            ExitCode::FAILURE
        }
    }
}

/// The arguments. An executable that is named `GAME_COMMAND`, such as `zappy_server`, is that command.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let name = arguments.first().and_then(|path| Path::new(path).file_stem()?.to_str());
    if let Some((game, subcommand)) = name.and_then(|name| name.split_once('_'))
        && command().find_subcommand(game).is_some_and(|game| game.find_subcommand(subcommand).is_some())
    {
        let words = ["coinbox", game, subcommand].map(OsString::from);
        arguments.splice(..1, words);
    }
    arguments
}

fn dispatch(matches: &ArgMatches) -> Result<()> {
    let Options { picture, everywhere } = Options::from_arg_matches(matches)?;
    let Everywhere { data_dir, window: size, fullscreen, mute, whole_frames } = everywhere;
    let launch = Launch {
        disk: Arc::new(Files::new(data_dir)?),
        window: WindowOptions { size, fullscreen, mute, whole_frames },
        open_window,
    };
    crate::platform::diagnostics::install_panic_hook(Arc::clone(&launch.disk));
    match (matches.subcommand(), picture) {
        (None, None) => launch.show(|_| Ok(Vec::new())),
        (None, Some(link)) if link.to_string_lossy().to_lowercase().starts_with("coinbox:") => {
            let address = link.to_string_lossy().into_owned();
            rooms::join(app::rooms::JoinAttempt { address, code: None, watching: false }, &launch)
        }
        (None, Some(file)) => launch.show(|cx| app::files::open(&file, cx)),
        (Some(_), Some(file)) => {
            let message = format!("unexpected {:?} before the command", file.display());
            command().error(clap::error::ErrorKind::UnknownArgument, message).exit()
        }
        (Some((name, arguments)), None) => match app::games::named(name) {
            Some(game) => (game.commands.run)(arguments, &launch),
            None => match Command::from_arg_matches(matches)? {
                Command::Simulate(command) => command.run(&launch),
                Command::Replay(command) => command.run(&launch),
                Command::Bench(command) => command.run(&launch),
                Command::Rooms(command) => command.run(&launch),
            },
        },
    }
}

/// Parses the name of a game for which `is_wanted` is true.
fn game_parser(is_wanted: fn(&GameEntry) -> bool) -> impl TypedValueParser<Value = &'static GameEntry> {
    let names = games::ALL.iter().filter(|game| is_wanted(game)).map(|game| game.name);
    PossibleValuesParser::new(names).try_map(|name| app::games::named(&name).ok_or("there is no such game"))
}

fn window_size(text: &str) -> Result<Point, &'static str> {
    match parse_size(text) {
        Ok([width @ 640..=7680, height @ 360..=4320]) => Ok((width as i32, height as i32)),
        _ => Err("give a size from 640x360 to 7680x4320"),
    }
}
