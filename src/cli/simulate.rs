//! `coinbox simulate`: one round of bots, with no window.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::json;

use super::game_parser;
use crate::launch::{Launch, print_line};
use crate::registry::{GameEntry, RunResult, Simulation};
use crate::sim::Skill;

/// The arguments of `coinbox simulate`.
#[derive(clap::Args)]
pub struct Simulate {
    #[arg(value_parser = game_parser(|game| game.action.is_some()))]
    game: &'static GameEntry,
    /// The game's maze picture, settings file or map
    file: Option<PathBuf>,
    /// How many bots play
    #[arg(long, value_name = "N")]
    bots: u8,
    /// How well they play
    #[arg(long, default_value = "hard")]
    skill: Skill,
    /// The same seed gives the same round; with none, a Q War run is your own, on the week's map, and can be sent to a board
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The rules: classic; party for maze and worms; knockout for maze; land for worms; frontier for qwar
    #[arg(long, value_name = "NAME")]
    rules: Option<String>,
    /// Save the replay here; a file that is not a replay is never replaced
    #[arg(long, value_name = "OUT")]
    record: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Simulate {
    pub fn run(self, launch: &Launch) -> Result<()> {
        let game = self.game.action.context("that game has no bots")?;
        let simulation = Simulation {
            file: self.file,
            bots: self.bots.into(),
            skill: self.skill,
            seed: self.seed,
            rules: self.rules,
            record: self.record,
        };
        report(game.simulate(&simulation, &*launch.disk)?, self.json)
    }
}

/// Prints a result. The checksum is text, since many readers of JSON round a 64-bit number.
pub(super) fn report(RunResult { summary, json_fields }: RunResult, json: bool) -> Result<()> {
    let checksum = format!("{:016x}", summary.checksum);
    if !json {
        let ending = if summary.finished() { "Finished" } else { "Given up" };
        return print_line(format_args!("{ending} after {} ticks, checksum {checksum}", summary.ticks));
    }
    let placings = summary.outcome.iter().flat_map(|outcome| &outcome.placings);
    let places: Vec<u8> = placings.map(|placing| placing.place).collect();
    let mut object =
        json!({ "ticks": summary.ticks, "checksum": checksum, "finished": summary.finished(), "places": places });
    for (name, value) in json_fields {
        object[name] = value;
    }
    print_line(object)
}
