//! What every subcommand shares: the data folder, a way to open the window, and output.

mod output;
mod play;

use std::net::IpAddr;
use std::sync::Arc;

use anyhow::{Context as _, Result};

use crate::gfx::Point;
use crate::net::rendezvous::RelayLogin;
use crate::net::{Code, random_bytes};
use crate::platform::network::InternetConfig;
use crate::store::Disk;
use crate::ui::{Context, Scene};
pub use output::{Printer, print_error, print_line, print_status};
pub use play::Play;

/// The scenes that a window begins with, the last on top.
pub type Scenes = Vec<Box<dyn Scene>>;

/// Makes a window's first scenes. If it fails, no window opens.
pub type FirstScenes<'a> = Box<dyn FnOnce(&mut Context) -> Result<Scenes> + 'a>;

/// The window's options on the command line.
#[derive(Clone, Copy, Debug)]
pub struct WindowOptions {
    /// With none, the window is as it last was, or suits the screen.
    pub size: Option<Point>,
    pub fullscreen: bool,
    pub mute: bool,
    pub whole_frames: bool,
}

/// How a room, or a game's own peer service, is to be opened.
#[derive(Clone, Default)]
pub struct HostOptions {
    pub bind: Option<IpAddr>,
    pub port: u16,
    /// One is made up if there is none, unless the room is open.
    pub code: Option<Code>,
    /// Whether anyone may enter.
    pub open: bool,
    pub upnp: bool,
    /// Whether it is put on the Internet at once.
    pub internet: bool,
    /// It replaces the relay of the environment and the preferences.
    pub relay: Option<RelayLogin>,
    pub headless: bool,
    pub json: bool,
}

impl HostOptions {
    /// The code that lets friends in, if there is to be one.
    pub fn choose_code(&self) -> Option<Code> {
        self.code.clone().or_else(|| (!self.open).then(Code::generate))
    }

    /// `config` with the relay that these options name.
    pub fn with_relay(&self, mut config: InternetConfig) -> InternetConfig {
        config.relay = self.relay.clone().or(config.relay);
        config
    }
}

/// The environment in which a subcommand runs.
pub struct Launch {
    pub disk: Arc<dyn Disk>,
    pub window: WindowOptions,
    /// Runs the main loop. It is passed in so that a game's subcommands need not import `app`.
    pub open_window: fn(&Launch, FirstScenes<'_>) -> Result<()>,
}

impl Launch {
    /// Opens the window on the scenes that `first` makes, with the title screen under them.
    pub fn show(&self, first: impl FnOnce(&mut Context) -> Result<Scenes>) -> Result<()> {
        (self.open_window)(self, Box::new(first))
    }
}

/// A random seed that is small enough for any JSON reader to keep exactly.
pub fn random_seed() -> u64 {
    u32::from_le_bytes(random_bytes()).into()
}

/// Parses a width and a height, as in `640x480`.
pub fn parse_size(text: &str) -> Result<[u32; 2]> {
    let (width, height) = text.split_once(['x', 'X', '×']).context("expected a width and a height, as in 640x480")?;
    Ok([width.trim().parse()?, height.trim().parse()?])
}
