//! `coinbox replay`: watching or checking a replay.

use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::simulate::report;
use crate::app::games::of_replay;
use crate::games;
use crate::launch::Launch;
use crate::play::read_replay_file;

/// The arguments of `coinbox replay`.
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
        let name = || self.replay.display().to_string();
        let file = read_replay_file(&*launch.disk, &self.replay)?;
        let embedded = games::ALL.iter().find_map(|game| game.hooks.embedded_replay?(&file));
        let replay = embedded.unwrap_or(Ok(file)).with_context(name)?;
        let game = of_replay(&replay).with_context(name)?;
        if self.verify {
            report(game.verify_replay(&replay).with_context(name)?, self.json)
        } else {
            launch.show(|cx| Ok(vec![game.watch_replay(&replay, cx).with_context(name)?]))
        }
    }
}
