//! The maze commands.

mod check;
mod new;

use std::sync::Arc;

use anyhow::Result;

use crate::store::Disk;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say how a picture is understood as a maze, and whether it can be raced
    Check(check::Check),
    /// Paint a random maze, to race or to paint over
    New(new::New),
}

impl Command {
    pub fn run(self, disk: &Arc<dyn Disk>) -> Result<()> {
        match self {
            Self::Check(check) => check.run(&**disk),
            Self::New(new) => new.run(&**disk),
        }
    }
}
