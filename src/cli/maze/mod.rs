//! The maze commands.

use std::sync::Arc;

use anyhow::Result;

use crate::store::Disk;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _disk: &Arc<dyn Disk>) -> Result<()> {
        match self {}
    }
}
