//! The maze commands.

mod check;

use std::sync::Arc;

use anyhow::Result;

use crate::store::Disk;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say how a picture is understood as a maze, and whether it can be raced
    Check(check::Check),
}

impl Command {
    pub fn run(self, disk: &Arc<dyn Disk>) -> Result<()> {
        match self {
            Self::Check(check) => check.run(&**disk),
        }
    }
}
