//! Maze Race's entry in the list of games.

use anyhow::{Context as _, Result};
use image::ImageFormat;

use super::screens::{SETTINGS, all_records, poster};
use super::{Race, Size, Style, cli, generate, stage_of};
use crate::arcade::{Demo, ReplayList, demo};
use crate::play::Game;
use crate::registry::{FileOpener, GameEntry, Hooks, Workload};
use crate::sim::Skill;
use crate::ui::{Context, Row, RowAction, link_row};

pub static ENTRY: GameEntry = GameEntry {
    settings: SETTINGS,
    workloads: &[
        Workload { name: "maze: 8 arrows", start: eight_arrows },
        Workload { name: "maze: 4 cameras", start: four_cameras },
        Workload { name: "maze: Party, 30 arrows", start: busiest_party },
    ],
    record_rows,
    hooks: Hooks { open_file: Some(FileOpener { extension: None, open: cli::race_picture }), ..Hooks::NONE },
    ..GameEntry::action::<Race, cli::Command>("Race through painted mazes, or paint your own.", poster)
};

fn record_rows() -> Vec<Row<RowAction>> {
    let row = link_row("Maze Race records", |cx| ReplayList::of_game::<Race>("Maze Race records", all_records, cx));
    vec![row.with_help("The best time and the fewest hits, in each maze and under each set of rules.")]
}

fn eight_arrows(cx: &mut Context) -> Result<Box<dyn Demo>> {
    Ok(demo(&Race::stage(&*cx.disk, None, 9)?, (8, Skill::Easy), 0, 1, cx)?)
}

/// A full grid on a circuit with terrain, and as many pickups as the Cup's twist brings.
fn busiest_party(cx: &mut Context) -> Result<Box<dyn Demo>> {
    let stage = Race::built_in_stage("Magma Ring").context("there is no maze called Magma Ring")?;
    let mut stage = stage.with_rules(Some("party"))?;
    stage.tuning.pickup_spacing = 3;
    Ok(demo(&stage, (30, Skill::Hard), 0, 1, cx)?)
}

fn four_cameras(cx: &mut Context) -> Result<Box<dyn Demo>> {
    let picture = generate(Style::Garden, Size { pixels: [3200, 2240], pitch: 22 }, 1, ImageFormat::Png)?;
    Ok(demo(&stage_of("Vast", "vast.png", picture.into())?, (4, Skill::Hard), 4, 1, cx)?)
}
