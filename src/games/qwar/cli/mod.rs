//! The Q War commands.

mod board;
mod scores;

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::games::qwar::{Campaign, Map, Week, read_map};
use crate::launch::Play;
use crate::launch::{Launch, print_line};
use crate::registry::GameCommand;

/// The subcommands of `coinbox qwar`.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Start a campaign at once
    Play(Play),
    /// Read a map, and say what each sector holds
    Check {
        map: PathBuf,
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a map.txt; by default this week's
    Map {
        /// An ISO week, such as 2027-W01
        #[arg(long)]
        week: Option<Week>,
        /// Make one by chance instead; the same seed gives the same map
        #[arg(long, value_name = "S", conflicts_with = "week")]
        seed: Option<u64>,
    },
    /// Print the high scores
    Scores(scores::Scores),
    /// Keep a score board for others
    Board(board::Board),
    /// Send a run to a board
    Submit(scores::Submit),
    /// Add a board's best runs to your own tables, and print its map
    Fetch(scores::Fetch),
}

impl GameCommand for Command {
    fn run(self, launch: &Launch) -> Result<()> {
        match self {
            Self::Play(play) => play.run::<Campaign>(launch),
            Self::Check { map, json } => match read_map(&*launch.disk, &map)? {
                map if json => print_line(json!({ "width": map.width(), "height": map.height(), "cells": map.rows() })),
                map => print_line(format_args!("{}x{} sectors\n{map}", map.width(), map.height())),
            },
            Self::Map { week, seed } => {
                print_line(seed.map_or_else(|| week.unwrap_or_else(Week::now).map(), Map::generate))
            }
            Self::Scores(scores) => scores.run(launch),
            Self::Board(board) => board.run(launch),
            Self::Submit(submit) => submit.run(launch),
            Self::Fetch(fetch) => fetch.run(launch),
        }
    }
}
