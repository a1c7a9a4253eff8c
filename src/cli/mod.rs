//! The command line, one file a subcommand.

mod maze;
mod rooms;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};

use crate::platform::disk::Files;
use crate::store::Disk;

/// A retro arcade for modest PCs.
#[derive(Parser)]
#[command(name = "coinbox", version)]
struct Line {
    #[command(flatten)]
    everywhere: Everywhere,
    #[command(subcommand)]
    command: Command,
}

#[derive(Args)]
struct Everywhere {
    /// Keep preferences, records and your own mazes here
    #[arg(long, global = true, env = "COINBOX_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Maze Race
    #[command(subcommand)]
    Maze(maze::Command),
    #[command(flatten)]
    Rooms(rooms::Command),
}

pub fn run() -> ExitCode {
    match dispatch(Line::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "coinbox: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(line: Line) -> Result<()> {
    let disk: Arc<dyn Disk> = Arc::new(Files::new(line.everywhere.data_dir)?);
    match line.command {
        Command::Maze(command) => command.run(&disk),
        Command::Rooms(command) => command.run(&disk),
    }
}
