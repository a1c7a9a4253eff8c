//! `coinbox host`: opens a room, in a window or with none.

use std::net::IpAddr;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::headless;
use crate::app::games::GameId;
use crate::app::rooms::Hosting;
use crate::arcade::Playable;
use crate::launch::{Launch, Printer, print_error};
use crate::net::{Code, DEFAULT_PORT, Ending, Laid, MAX_PLAYERS, Party, Plan, Table, random_bytes};
use crate::platform::interrupt;
use crate::platform::network::{PortOpener, addresses};
use crate::play::Game;
use crate::sim::{Name, PlayerInfo, Shape, Skill};
use crate::store::Disk;
use crate::with_game;

#[derive(Clone, Copy)]
enum Hosted {
    Game(GameId),
    Cave,
}

fn hosted() -> impl TypedValueParser<Value = Hosted> {
    let names = GameId::ALL.iter().map(|game| game.name()).chain(["cave"]);
    PossibleValuesParser::new(names).map(|name| GameId::named(&name).map_or(Hosted::Cave, Hosted::Game))
}

#[derive(clap::Args)]
pub struct Host {
    #[arg(value_parser = hosted())]
    game: Hosted,
    /// That game's maze picture, settings file or map
    file: Option<PathBuf>,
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
    /// Ask the router, by UPnP, to open the port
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
        let file = self.file.as_deref();
        let Hosted::Game(game) = self.game else {
            ensure!(file.is_none(), "the cave takes no file here; add to it with `coinbox cave compile`");
            ensure!(
                self.bots == 0 && self.start_at.is_none() && self.rounds.is_none(),
                "the cave has no bots or rounds"
            );
            return crate::games::cave::cli::host(launch, &self.hosting(), self.headless, self.json);
        };
        with_game!(game, G => if self.headless {
            G::settings_errors(&*launch.disk).into_iter().for_each(print_error);
            let stage = G::stage(&*launch.disk, file, u64::from_le_bytes(random_bytes()))?;
            self.run_headless(&*launch.disk, Laid::table(stage)?)
        } else {
            launch.show(|cx| Ok(vec![self.hosting().open(G::named_stage(file, None, cx)?, cx)?]))
        })
    }

    fn hosting(&self) -> Hosting {
        let Self { bind, port, open, upnp, .. } = *self;
        Hosting { bind, port, code: self.code.clone(), open, bots: self.bots.into(), upnp }
    }

    fn run_headless(&self, disk: &dyn Disk, table: Box<dyn Table>) -> Result<()> {
        let plan = Plan { start_at: self.start_at.unwrap_or(1), rounds: self.rounds };
        ensure!(
            usize::from(plan.start_at + self.bots) <= MAX_PLAYERS,
            "a room has {MAX_PLAYERS} places: too few for {} bots and {} guests",
            self.bots,
            plan.start_at
        );
        let player = PlayerInfo { name: Name::new("Host"), colour: [150, 160, 176], shape: Shape::Ring, bot: None };
        let party = Party { players: vec![player], watching: true, always_ready: false };
        interrupt::watch(|| {})?;
        let mut station = self.hosting().station(table, party, Some(plan), Skill::Normal)?;

        let (printer, port, offer) =
            (Printer { json: self.json }, station.address().port(), &station.room.lobby().offer);
        let code = station.room.code().map(Code::to_string);
        printer.event(&json!({"event": "open", "port": port, "code": code}));
        printer.say(format_args!("The room is open: {}, {}.", offer.game_title, offer.title));
        for address in addresses::own(station.address()) {
            printer.say(format_args!("Address: {}", addresses::format(address)));
        }
        printer.say(code.map_or("Anyone may join.".into(), |code| format!("Code: {code}")));

        let mut opener = self.upnp.then(|| PortOpener::start(port));
        let ending = headless::run(&mut station, disk, printer, || {
            opener.as_mut().and_then(PortOpener::poll_change).into_iter().for_each(|news| printer.say(news));
        });
        ensure!(matches!(ending, Ending::Closed | Ending::Left), ending);
        Ok(())
    }
}
