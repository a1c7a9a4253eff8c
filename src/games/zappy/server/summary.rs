//! How a match went.

use std::fmt::{self, Display};

use serde::Serialize;

use super::clock::{GameTime, UNIT};
use super::{Ending, Server};

/// The result of a match. Times are in units from the first player's birth.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    pub winner: Option<String>,
    /// Why the match ended: `victory`, `extinct`, `time`, or `stopped` if it had not.
    pub ending: &'static str,
    pub units: u64,
    pub seed: u64,
    pub teams: Vec<TeamSummary>,
}

/// One team's statistics in a [`Summary`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TeamSummary {
    pub name: String,
    pub born: u64,
    pub starved: u64,
    pub commands: u64,
    /// Living players at levels 1 to 8.
    pub levels: [usize; 8],
    /// When level 2, 3 and so on was first reached.
    pub rose_at: Vec<u64>,
}

impl Server {
    pub fn summary(&self) -> Summary {
        let units = |time: GameTime| self.first_birth.map_or(0, |birth| (time - birth) / UNIT);
        let teams = self.world.teams.iter().map(|team| TeamSummary {
            name: team.name.clone(),
            born: team.born,
            starved: team.starved,
            commands: team.commands,
            levels: team.levels,
            rose_at: team.rose_at.iter().copied().map(units).collect(),
        });
        let (ending, winner) = match self.ending {
            Some(Ending::Won(team)) => ("victory", Some(self.world.teams[team].name.clone())),
            Some(Ending::Extinct) => ("extinct", None),
            Some(Ending::TimeUp) => ("time", None),
            None => ("stopped", None),
        };
        Summary { winner, ending, units: units(self.time), seed: self.setup.seed, teams: teams.collect() }
    }
}

impl Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outcome = self.winner.as_ref().map_or("Nobody had won".to_owned(), |name| format!("{name} won"));
        write!(out, "{outcome} after {} time units (seed {}).", self.units, self.seed)?;
        if self.ending == "extinct" {
            write!(out, " No player and no egg was left.")?;
        }
        for TeamSummary { name, born, starved, commands, levels, rose_at } in &self.teams {
            write!(out, "\n  {name}: {born} born, {starved} starved, {commands} commands; alive by level {levels:?}")?;
            if let Some(last) = rose_at.last() {
                write!(out, "; level {} at {last}", rose_at.len() + 1)?;
            }
        }
        Ok(())
    }
}
