//! The cave commands.

use anyhow::Result;

use super::Launch;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _launch: &Launch) -> Result<()> {
        match self {}
    }
}
