//! `coinbox simulate`: one round of bots, with no window.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::app::games::GameId;
use crate::launch::{Launch, print_error, print_line};
use crate::play::{Game, LocalRound, Summary, add_bots};
use crate::sim::Skill;
use crate::with_game;

#[derive(clap::Args)]
pub struct Simulate {
    game: GameId,
    /// The game's maze picture, settings file or map
    file: Option<PathBuf>,
    /// How many bots play
    #[arg(long, value_name = "N")]
    bots: u8,
    /// The same seed gives the same round; with none, a Q War run is your own and can be sent to a board
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Save the replay here
    #[arg(long, value_name = "OUT")]
    record: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Simulate {
    pub fn run(self, launch: &Launch) -> Result<()> {
        with_game!(self.game, G => self.play::<G>(launch))
    }

    fn play<G: Game>(self, launch: &Launch) -> Result<()> {
        ensure!(
            (1..=G::MAX_SEATS).contains(&self.bots.into()),
            "{} takes 1 to {} bots, not {}",
            G::TITLE,
            G::MAX_SEATS,
            self.bots
        );
        G::settings_errors(&*launch.disk).into_iter().for_each(print_error);
        let stage = G::stage(&*launch.disk, self.file.as_deref(), self.seed.unwrap_or(0))?;
        let own_seed =
            || G::own_seed(0, &*launch.disk).map_err(|cause| print_error(cause.context("this run cannot be ranked")));
        let seed = self.seed.or_else(|| own_seed().ok()).unwrap_or(0);
        let mut players = Vec::new();
        add_bots(&mut players, self.bots.into(), Skill::Hard);
        let mut round = LocalRound::start(stage.setup(players, seed, 0))?;
        round.run_to_end();
        if let Some(path) = &self.record {
            launch.disk.write(path, &round.replay(&stage).to_bytes())?;
        }
        report(&Summary::of(round.sim()), self.json)
    }
}

/// The checksum is text, since many readers of JSON round a 64-bit number.
pub(super) fn report(summary: &Summary, json: bool) -> Result<()> {
    let (ticks, checksum, finished) = (summary.ticks, format!("{:016x}", summary.checksum), summary.finished());
    match json {
        true => print_line(serde_json::json!({ "ticks": ticks, "checksum": checksum, "finished": finished })),
        false => print_line(format_args!(
            "{} after {ticks} ticks, checksum {checksum}",
            if finished { "Finished" } else { "Given up" }
        )),
    }
}
