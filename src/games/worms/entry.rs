//! Worm Race's entry in the list of games.

use super::screens::{SETTINGS, all_records, medal_of, poster, read_files, save_files};
use super::{Worms, cli, open_stage};
use crate::arcade::{ReplayList, demo};
use crate::registry::{GameEntry, Hooks, SettingsFiles, Workload};
use crate::sim::Skill;
use crate::ui::{Row, RowAction, link_row};

pub static ENTRY: GameEntry = GameEntry {
    settings: SETTINGS,
    workloads: &[Workload {
        name: "worms: 30 hard bots",
        start: |cx| Ok(demo(&open_stage(), (30, Skill::Hard), 0, 1, cx)?),
    }],
    record_rows,
    hooks: Hooks { settings_files: Some(SettingsFiles { load: read_files, save: save_files }), ..Hooks::NONE },
    ..GameEntry::action::<Worms, cli::Command>("Curve, dodge and cut the others off. The last worm alive wins.", poster)
};

fn record_rows() -> Vec<Row<RowAction>> {
    let row = link_row("Worm Race records", |cx| {
        ReplayList::of_game::<Worms>("Worm Race records", all_records, cx).with_medals(medal_of)
    });
    vec![row.with_help("Your best run and its medal, in each challenge.")]
}
