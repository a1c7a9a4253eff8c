//! `qwar scores`, `qwar submit` and `qwar fetch`.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::{Value, json};

use crate::games::qwar::Difficulty;
use crate::games::qwar::board::{Address, BoardName};
use crate::games::qwar::scores::{Entry, Score, ScoreStore, names_of};
use crate::launch::{Launch, print_error, print_line};
use crate::platform::rpc::UdpRpcClient;
use crate::play::{Replay, read_replay_file};
use crate::sim::Name;

/// The arguments of `coinbox qwar scores`.
#[derive(clap::Args)]
pub struct Scores {
    /// Print each table as a line of JSON
    #[arg(long)]
    json: bool,
}

impl Scores {
    pub fn run(self, launch: &Launch) -> Result<()> {
        let tables = ScoreStore::own(&launch.disk)?.tables();
        if tables.is_empty() && !self.json {
            return print_line("No scores yet.");
        }
        for table in tables {
            for error in &table.errors {
                print_error(error);
            }
            if self.json {
                let line = |(score, file): &(Score, PathBuf)| {
                    let Score { name, points, won, with_bot, difficulty, .. } = score;
                    json!({ "name": name, "score": points, "won": won, "bot": with_bot, "difficulty": difficulty, "day": score.day(), "file": file.to_string_lossy() })
                };
                let entries: Vec<Value> = table.scores.iter().map(line).collect();
                print_line(
                    json!({ "title": table.title(), "map": table.id.map, "rules": table.id.mode, "coop": table.id.coop, "entries": entries }),
                )?;
                continue;
            }
            print_line(format_args!("{}, {}", table.title(), table.id.kind()))?;
            for (rank, (score, _)) in (1..).zip(&table.scores) {
                let ending = if score.won { "won" } else { "lost" };
                let bot = if score.with_bot { ", with a bot" } else { "" };
                let difficulty = Difficulty::NAMES[score.difficulty as usize];
                print_line(format_args!(
                    "{rank:4}  {:16} {:8}  {}  {ending} on {difficulty}{bot}",
                    score.name,
                    score.points,
                    score.day()
                ))?;
            }
        }
        Ok(())
    }
}

/// The arguments of `coinbox qwar submit`.
#[derive(clap::Args)]
pub struct Submit {
    /// A replay of one of your own runs, or a file that `qwar scores --json` names
    replay: PathBuf,
    /// The board's address, with its port if that is not 5100
    #[arg(long, value_name = "ADDRESS")]
    to: Address,
    /// Which of the boards there; from the keeper's own PC, a new name makes a new board
    #[arg(long, value_name = "NAME")]
    board: Option<BoardName>,
    /// The name to enter a replay under; by default its players'
    #[arg(long)]
    name: Option<String>,
}

impl Submit {
    pub fn run(self, launch: &Launch) -> Result<()> {
        let bytes = read_replay_file(&*launch.disk, &self.replay)?;
        let store = ScoreStore::own(&launch.disk)?;
        let entry = if Entry::is_one(&bytes) {
            Entry::from_bytes(bytes)
        } else {
            Replay::from_bytes(&bytes).and_then(|replay| {
                let name = self.name.as_deref().map_or_else(|| names_of(&replay), Name::new);
                Entry::sign(&replay, name, jiff::Timestamp::now().as_second(), store.key())
            })
        };
        let entry = entry.with_context(|| self.replay.display().to_string())?;
        let (rank, of) =
            Address { board: self.board.unwrap_or(self.to.board), ..self.to }.submit(&entry, &UdpRpcClient)?;
        print_line(format_args!("Accepted: {} points, number {rank} of {of}.", entry.score.points))
    }
}

/// The arguments of `coinbox qwar fetch`.
#[derive(clap::Args)]
pub struct Fetch {
    /// The board's address, and after a / its name
    address: Address,
}

impl Fetch {
    pub fn run(self, launch: &Launch) -> Result<()> {
        let fetched = self.address.fetch(&ScoreStore::own(&launch.disk)?, &UdpRpcClient)?;
        print_line(format_args!(
            "# {}: {} new scores, {} refused\n{}",
            fetched.title, fetched.added, fetched.refused, fetched.map
        ))
    }
}
