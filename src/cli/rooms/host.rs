//! `coinbox host`: opens a room, in a window or with none.

use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use serde_json::json;

use super::headless;
use crate::app::rooms::{self, RoomSocket};
use crate::cli::game_parser;
use crate::launch::{HostOptions, Launch, Printer, print_error};
use crate::net::rendezvous::RelayLogin;
use crate::net::{AutoStart, CloseReason, Code, DEFAULT_PORT, MAX_PLAYERS, PartyInfo};
use crate::platform::interrupt;
use crate::platform::network::{InternetConfig, PortOpener, addresses};
use crate::registry::{ActionGame, GameEntry};
use crate::sim::{Name, PlayerInfo, Shape, Skill};

/// The arguments of `coinbox host`.
#[derive(clap::Args)]
pub struct Host {
    #[arg(value_parser = game_parser(|game| game.action.is_some() || game.hooks.peer_service.is_some()))]
    game: &'static GameEntry,
    /// That game's maze picture, settings file or map
    file: Option<PathBuf>,
    /// The rules: classic; party for maze and worms; knockout for maze; land for worms; frontier for qwar
    #[arg(long, value_name = "NAME")]
    rules: Option<String>,
    /// The UDP port; 0 picks a free one
    #[arg(long, default_value_t = DEFAULT_PORT)]
    port: u16,
    /// Listen on this address alone
    #[arg(long, value_name = "ADDR")]
    bind: Option<IpAddr>,
    /// The code that lets friends in; one is made up if this is left out
    #[arg(long, value_name = "WORDS")]
    code: Option<Code>,
    /// Admit anyone who can reach this PC
    #[arg(long)]
    open: bool,
    /// Add this many bots
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(..=MAX_PLAYERS as i64))]
    bots: u8,
    /// Publish the room on the Internet, and print an invite by which friends in other homes join
    #[arg(long)]
    internet: bool,
    /// A TURN relay, for friends whose routers allow no other way [env: COINBOX_TURN]
    #[arg(long, value_name = "USER:PASSWORD@HOST:PORT")]
    turn: Option<RelayLogin>,
    /// Ask the router, by UPnP or NAT-PMP, to open the port
    #[arg(long)]
    upnp: bool,
    /// With no window and no seat
    #[arg(long)]
    headless: bool,
    /// Start a round whenever this many guests are ready [default: 1]
    #[arg(long, value_name = "N", requires = "headless", value_parser = clap::value_parser!(u8).range(..=MAX_PLAYERS as i64))]
    start_at: Option<u8>,
    /// Close the room after this many rounds
    #[arg(long, value_name = "N", requires = "headless", value_parser = clap::value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// Print each round's result as a line of JSON
    #[arg(long, requires = "headless")]
    json: bool,
}

impl Host {
    pub fn run(self, launch: &Launch) -> Result<()> {
        if let Some(service) = &self.game.hooks.peer_service {
            let name = self.game.name;
            ensure!(self.file.is_none(), "the {name} takes no file here; see `coinbox {name} --help`");
            ensure!(
                self.bots == 0 && self.start_at.is_none() && self.rounds.is_none(),
                "the {name} has no bots or rounds"
            );
            ensure!(self.rules.is_none(), "the {name} has no rules to choose from");
            return (service.host)(launch, &self.options());
        }
        let game = self.game.action.context("that game has no rooms")?;
        if self.headless {
            return self.run_headless(game, launch);
        }
        launch.show(|cx| {
            let level = game.named_level(self.file.as_deref(), self.rules.as_deref(), cx)?;
            Ok(vec![rooms::open_screen(&self.options(), game, level, self.bots.into(), cx)?])
        })
    }

    fn options(&self) -> HostOptions {
        let Self { bind, port, open, upnp, internet, headless, json, .. } = *self;
        HostOptions {
            bind,
            port,
            code: self.code.clone(),
            open,
            upnp,
            internet,
            relay: self.turn.clone(),
            headless,
            json,
        }
    }

    fn run_headless(&self, game: &dyn ActionGame, launch: &Launch) -> Result<()> {
        for error in game.settings_errors(&*launch.disk) {
            print_error(error);
        }
        let level = game.headless_level(self.file.as_deref(), self.rules.as_deref(), &*launch.disk)?;
        let auto_start = AutoStart { start_at: self.start_at.unwrap_or(1), rounds: self.rounds };
        ensure!(
            usize::from(auto_start.start_at + self.bots) <= MAX_PLAYERS,
            "a room has {MAX_PLAYERS} places: too few for {} bots and {} guests",
            self.bots,
            auto_start.start_at
        );
        let player = PlayerInfo { name: Name::new("Host"), colour: [150, 160, 176], shape: Shape::Ring, bot: None };
        let party = PartyInfo { players: vec![player], watching: true, always_ready: false };
        interrupt::watch(|| {})?;
        let mut socket = rooms::open(&*launch.disk, &self.options(), level, party, Some(auto_start))?;
        rooms::add_bots(&mut socket, self.bots.into(), Skill::Normal)?;

        let (printer, port, level) = (Printer { json: self.json }, socket.address().port(), &socket.room.lobby().level);
        let code = socket.room.code().map(Code::to_string);
        printer.event(&json!({"event": "open", "port": port, "code": code}));
        printer.say(format_args!("The room is open: {}, {}.", level.game_title, level.title));
        for address in addresses::own(socket.address()) {
            printer.say(format_args!("Address: {}", addresses::format(address)));
        }
        printer.say(code.map_or("Anyone may join.".into(), |code| format!("Code: {code}")));

        if self.internet {
            socket.internet = self.options().with_relay(InternetConfig::load(&*launch.disk)?);
            socket.invite(Instant::now());
        }
        let mut opener = self.upnp.then(|| PortOpener::start(port));
        let reason = headless::run(&mut socket, &launch.disk, printer, |socket| {
            if let Err(error) = self.follow_calendar(game, socket, launch) {
                print_error(error);
            }
            if let Some(change) = opener.as_mut().and_then(PortOpener::poll_change) {
                printer.say(change);
            }
        });
        ensure!(matches!(reason, CloseReason::Closed | CloseReason::Left), reason);
        Ok(())
    }

    /// Between rounds, moves a room that was given no file on to the level that the calendar now names.
    fn follow_calendar(&self, game: &dyn ActionGame, socket: &mut RoomSocket, launch: &Launch) -> Result<()> {
        let lobby = socket.room.lobby();
        let is_free = self.file.is_none() && !lobby.is_playing();
        if is_free
            && game.dated_title().is_some_and(|title| title != *lobby.level.title)
            && let Some(mut gamemaster) = socket.room.gamemaster(Instant::now())
        {
            gamemaster.set_level(game.headless_level(None, self.rules.as_deref(), &*launch.disk)?)?;
        }
        Ok(())
    }
}
