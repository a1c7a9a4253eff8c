//! Entering a finished campaign in the tables, and what the results then offer.

use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::{Tables, boards};
use crate::games::qwar::Campaign;
use crate::games::qwar::scores::{Entry, RunId, Score, ScoreStore, TableId, names_of};
use crate::play::{LocalRound, Replay};
use crate::sim::{Name, Sim};
use crate::store::Disk;
use crate::ui::{Context, Row, RowAction, TextEntry, Transition};

/// Where a finished campaign is in the score tables.
#[derive(Clone)]
pub struct Run {
    pub table: TableId,
    pub id: RunId,
}

impl Run {
    pub fn of(score: &Score) -> Self {
        Self { table: score.table(), id: score.run }
    }

    /// A row that does something with the run.
    pub fn row(&self, label: &str, deed: fn(Self, &mut Context) -> Transition) -> Row<RowAction> {
        let run = self.clone();
        Row::new(Box::new(move |_, cx| deed(run, cx)), label)
    }

    pub fn of_round(round: &LocalRound<Campaign>) -> Self {
        let setup = round.setup();
        let table =
            TableId { map: setup.level.fingerprint(), mode: setup.tuning.mode(), coop: setup.players.len() > 1 };
        Self { table, id: RunId::of(setup.seed, round.sim().checksum()) }
    }

    pub fn entry(&self, store: &ScoreStore) -> Result<Entry> {
        store.entry(&store.find(&self.table, self.id).context("This run is not in the tables.")?)
    }
}

/// Enters a run under its players' names at once, so that nothing is lost, and says where it ranks.
pub fn enter(replay: &Replay<Campaign>, disk: &Arc<dyn Disk>) -> String {
    rank(replay, disk).unwrap_or_else(|why| format!("Not ranked: {why:#}"))
}

fn rank(replay: &Replay<Campaign>, disk: &Arc<dyn Disk>) -> Result<String> {
    let store = ScoreStore::own(disk)?;
    let entry = Entry::sign(replay, names_of(replay), jiff::Timestamp::now().as_second(), store.key())?;
    store.admit(&entry)?;
    let table = store.table(&entry.score.table());
    let mode = if table.id.coop { "co-op" } else { "solo" };
    Ok(match table.rank_of(entry.score.run) {
        Some(1) => format!("The best {mode} score on this map!"),
        rank => format!("Number {} of {} in the {mode} table.", rank.unwrap_or(0), table.scores.len()),
    })
}

/// The screen that puts another name on one of this player's own runs.
pub fn rename(run: Run, cx: &mut Context) -> Transition {
    let found = ScoreStore::own(&cx.disk).and_then(|store| Ok((run.entry(&store)?, store)));
    let Some((entry, store)) = cx.report(found) else { return Transition::Stay };
    Transition::push(TextEntry::new(
        "Name for the table",
        &entry.score.name.clone(),
        Name::MAX_LETTERS,
        move |text, cx| {
            let renamed = entry
                .renamed(Name::new(text), store.key())
                .map_err(anyhow::Error::from)
                .and_then(|entry| store.admit(&entry));
            cx.report(renamed);
            Transition::Pop
        },
    ))
}

/// What the results' menu offers for a run.
pub fn rows(run: &Run) -> Vec<Row<RowAction>> {
    vec![
        run.row("Enter your name", rename),
        run.row("High scores", |run, cx| Transition::push(Tables::own(Some(run), cx))),
        run.row("Send to a board", boards::send),
    ]
}
