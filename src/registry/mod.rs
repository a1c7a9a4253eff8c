//! The description by which a game is registered. `games::ALL` lists one [`GameEntry`] for each, and the
//! title screen, the command line, records, rooms and the benchmark know the games only through that list.

mod action_game;
mod room_game;

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use clap::{ArgMatches, Command};

use crate::arcade::{Demo, Lineup, Playable};
use crate::gfx::Canvas;
use crate::launch::{HostOptions, Launch, Scenes};
use crate::net::AppChannel;
use crate::platform::network::Call;
use crate::prefs::Setting;
use crate::ui::{Context, Row, RowAction, Scene};
pub use action_game::{ActionGame, RunResult, Simulation};
pub use room_game::{AnyLevel, AnyRound, LoadLevel};

/// All that the rest of the program knows of one game.
pub struct GameEntry {
    /// The game's name on the command line.
    pub name: &'static str,
    pub title: &'static str,
    /// One sentence for the title screen.
    pub blurb: &'static str,
    /// Draws the game in miniature on the whole canvas, about 110 by 88, as it is after so many seconds.
    pub poster: fn(&mut Canvas, f32),
    /// Makes the game's first screen.
    pub open: fn(&mut Context) -> Box<dyn Scene>,
    /// All of the game's settings in the preferences.
    pub settings: &'static [&'static Setting],
    pub commands: Subcommands,
    /// The game's heaviest scenes, for `coinbox bench`.
    pub workloads: &'static [Workload],
    /// The game's rows on the Records page.
    pub record_rows: fn() -> Vec<Row<RowAction>>,
    /// `Some` for a game that has replays, bots and rooms.
    pub action: Option<&'static dyn ActionGame>,
    pub hooks: Hooks,
}

impl GameEntry {
    /// The entry of the action game `G`, whose subcommands are `C`. It has no settings, records or hooks.
    pub const fn action<G: Playable, C: GameCommand>(blurb: &'static str, poster: fn(&mut Canvas, f32)) -> Self {
        Self {
            name: G::NAME,
            title: G::TITLE,
            blurb,
            poster,
            open: |cx| Box::new(Lineup::<G>::new(cx)),
            settings: &[],
            commands: Subcommands::of::<C>(),
            workloads: &[],
            record_rows: Vec::new,
            action: Some(action_game::erased::<G>()),
            hooks: Hooks::NONE,
        }
    }
}

/// A game's subcommands, as clap has parsed them.
pub trait GameCommand: clap::Subcommand {
    fn run(self, launch: &Launch) -> Result<()>;
}

/// A [`GameCommand`] with its type erased.
pub struct Subcommands {
    /// Adds them to the command that is named after the game.
    pub augment: fn(Command) -> Command,
    pub run: fn(&ArgMatches, &Launch) -> Result<()>,
}

impl Subcommands {
    pub const fn of<C: GameCommand>() -> Self {
        Self { augment: C::augment_subcommands, run: |matches, launch| C::from_arg_matches(matches)?.run(launch) }
    }
}

/// A scene for `coinbox bench`. Its seeds are fixed, so every machine plays the same frames.
pub struct Workload {
    pub name: &'static str,
    pub start: fn(&mut Context) -> Result<Box<dyn Demo>>,
}

/// The points at which few games join in.
pub struct Hooks {
    pub open_file: Option<FileOpener>,
    pub settings_files: Option<SettingsFiles>,
    /// Checks a file of the game's own that holds a replay, and returns the replay.
    pub embedded_replay: Option<EmbeddedReplay>,
    /// Makes the game's companion for this PC's stay in a room.
    pub room_service: Option<NewRoomService>,
    /// For a game that `host` and `join` reach over the peer transport, but not in a room.
    pub peer_service: Option<PeerService>,
}

/// Opens the file of `coinbox FILE`, or one that is dropped on the window.
pub struct FileOpener {
    /// With none, it is given every file that no other game claims.
    pub extension: Option<&'static str>,
    pub open: fn(&Path, &mut Context) -> Result<Scenes>,
}

/// Returns `None` if the bytes are not of its format.
pub type EmbeddedReplay = fn(&[u8]) -> Option<Result<Vec<u8>>>;
/// Makes a [`RoomService`].
pub type NewRoomService = fn(&Context) -> Result<Box<dyn RoomService>>;

impl Hooks {
    pub const NONE: Self =
        Self { open_file: None, settings_files: None, embedded_replay: None, room_service: None, peer_service: None };
}

/// Settings that a game keeps in files of its own, beside the preferences.
pub struct SettingsFiles {
    /// Takes up what the files say, and returns the errors in them.
    pub load: fn(&mut Context) -> Vec<String>,
    /// Brings the files up to date. It is called before the preferences are saved, and may change them.
    pub save: fn(&mut Context) -> Result<()>,
}

/// A game's own business in a room, such as exchanging high scores.
pub trait RoomService {
    /// Called in each frame between rounds, while the room is set to the game.
    fn update(&mut self, room: &mut dyn AppChannel, now: Instant);
    /// Called with the replay of a round that counts. Returns a line for the log.
    fn round_ended(&mut self, replay: &[u8], had_seat: bool, cx: &Context) -> Option<String>;
}

/// The two ends of a game that has a peer protocol of its own.
pub struct PeerService {
    pub host: fn(&Launch, &HostOptions) -> Result<()>,
    pub join: JoinService,
}

/// Makes the screen that connects to a host.
pub type JoinService = fn(Call) -> Box<dyn Scene>;
