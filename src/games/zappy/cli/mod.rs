//! The zappy commands.

mod ai;
mod check;
mod flags;
mod host;
mod remote;
mod series;
mod server;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::games::zappy::DEFAULT_PORT;
use crate::games::zappy::recording::Recording;
use crate::games::zappy::screens::start_match;
use crate::games::zappy::viewer::{LineSource, Playback, Viewer};
use crate::launch::{Launch, Scenes};
use crate::registry::GameCommand;
use crate::ui::Context;
use remote::Remote;
pub use remote::watch_server;

/// The subcommands of `coinbox zappy`.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Run a server for AIs and GUIs
    Server(server::Args),
    /// Play a team on any Zappy server
    #[command(disable_help_flag = true)]
    Ai(ai::Args),
    /// Watch any Zappy server
    #[command(disable_help_flag = true)]
    Gui(Address),
    /// Play AI programs against each other for many games
    Match(series::Args),
    /// Test your own server against both protocols
    Check(check::Args),
    /// Play with AI teams, with nothing to set up
    Play {
        /// Only watch them
        #[arg(long)]
        watch: bool,
    },
    /// Watch a recorded match
    Watch { recording: PathBuf },
}

impl GameCommand for Command {
    fn run(self, launch: &Launch) -> Result<()> {
        match self {
            Self::Server(args) => args.run(),
            Self::Ai(args) => args.run(),
            Self::Match(args) => args.run(&*launch.disk),
            Self::Check(args) => args.run(),
            Self::Gui(Address { host, port, .. }) => view(Box::new(Remote::connected(&host, port)?), launch),
            Self::Play { watch } => {
                launch.show(|cx| Ok(vec![(super::ENTRY.open)(cx), Box::new(start_match(!watch, cx))]))
            }
            Self::Watch { recording } => launch.show(|cx| watch_recording(&recording, cx)),
        }
    }
}

pub fn watch_recording(path: &Path, cx: &mut Context) -> Result<Scenes> {
    let playback = Playback::new(Recording::open(&*cx.disk, path)?);
    Ok(vec![Box::new(Viewer::new(Box::new(playback), cx))])
}

fn view(feed: Box<dyn LineSource>, launch: &Launch) -> Result<()> {
    launch.show(|cx| Ok(vec![Box::new(Viewer::new(feed, cx))]))
}

/// Where a client finds its server. As is usual in Zappy, `-h` is the host.
#[derive(clap::Args)]
pub struct Address {
    /// The server's port
    #[arg(short, long, default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The server's name or address
    #[arg(short, long, default_value = "localhost")]
    host: String,
    /// Print help
    #[arg(long, action = clap::ArgAction::Help)]
    help: Option<bool>,
}

fn team_name(name: &str) -> Result<String, &'static str> {
    match name {
        "GRAPHIC" => Err("GRAPHIC is what a GUI sends, so no team may have that name"),
        _ if name.is_empty() || name.len() > 64 => Err("a team's name has 1 to 64 bytes"),
        _ if name.contains(|letter: char| letter.is_whitespace() || letter.is_control()) => {
            Err("a team's name is one word, with no spaces or control codes")
        }
        _ => Ok(name.to_owned()),
    }
}
