//! `coinbox replay`: watching or checking a replay.

use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::simulate::report;
use crate::app::games::GameId;
use crate::arcade::{Playable, ReplayViewer};
use crate::games::qwar::Campaign;
use crate::games::qwar::scores::Entry;
use crate::launch::Launch;
use crate::play::{self, Summary, read_replay_file};
use crate::with_game;

#[derive(clap::Args)]
pub struct Replay {
    replay: PathBuf,
    /// Run it with no window; fail if it is damaged or its result is not what its inputs give
    #[arg(long)]
    verify: bool,
    /// Print the result as JSON
    #[arg(long, requires = "verify")]
    json: bool,
}

impl Replay {
    pub fn run(self, launch: &Launch) -> Result<()> {
        let bytes = read_replay_file(&*launch.disk, &self.replay)?;
        let name = || self.replay.display().to_string();
        // A Q War score holds its replay.
        if Entry::is_one(&bytes) {
            let entry =
                Entry::from_bytes(bytes).and_then(|entry| entry.check().and(entry.replay())).with_context(name)?;
            return self.open::<Campaign>(&entry.to_bytes(), launch);
        }
        let game = GameId::of_replay(&bytes).with_context(name)?;
        with_game!(game, G => self.open::<G>(&bytes, launch))
    }

    fn open<G: Playable>(&self, bytes: &[u8], launch: &Launch) -> Result<()> {
        let name = || self.replay.display().to_string();
        let replay = play::Replay::<G>::from_bytes(bytes).with_context(name)?;
        match self.verify {
            true => report(&Summary::of(&replay.verify().with_context(name)?), self.json),
            false => launch.show(|cx| Ok(vec![Box::new(ReplayViewer::start(replay, cx).with_context(name)?)])),
        }
    }
}
