//! `coinbox replay`: watching or checking a replay.

use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::simulate::report;
use crate::app::files;
use crate::launch::Launch;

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
        if !self.verify {
            return launch.show(|cx| files::watch(&self.replay, cx));
        }
        let (game, replay) = files::read_replay(&*launch.disk, &self.replay)?;
        report(game.verify_replay(&replay).with_context(|| self.replay.display().to_string())?, self.json)
    }
}
