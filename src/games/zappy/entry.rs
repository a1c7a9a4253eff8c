//! Zappy's entry in the list of games.

use super::ai::AiConfig;
use super::cli;
use super::recording::EXTENSION;
use super::rules::Torus;
use super::screens::{SETTINGS, best_times, first_page, poster, recordings};
use super::server::Setup;
use super::viewer::{LocalMatch, Viewer};
use crate::arcade::{Demo, scripted_demo};
use crate::controls::{Event, Key};
use crate::registry::{FileOpener, GameEntry, Hooks, Subcommands, Workload};
use crate::ui::{Context, link_row};

pub static ENTRY: GameEntry = GameEntry {
    name: "zappy",
    title: "Zappy",
    blurb: "Lead a tribe of AI players through seven rituals, or watch your own AI try.",
    poster,
    open: |_| Box::new(first_page(cli::watch_server)),
    settings: SETTINGS,
    commands: Subcommands::of::<cli::Command>(),
    workloads: &[
        Workload { name: "zappy: panning, 4 teams", start: |cx| Ok(panning(20, cx)) },
        Workload { name: "zappy: panning, 200x200", start: |cx| Ok(panning(200, cx)) },
    ],
    record_rows: || {
        vec![
            link_row("Zappy recordings", recordings).with_help("Matches saved from the menu in play."),
            link_row("Zappy best times", best_times).with_help("Your fastest wins."),
        ]
    },
    action: None,
    hooks: Hooks {
        open_file: Some(FileOpener { extension: Some(EXTENSION), open: cli::watch_recording }),
        ..Hooks::NONE
    },
};

/// Four AI teams on a square map, under a camera that keeps moving.
fn panning(side: i32, cx: &mut Context) -> Box<dyn Demo> {
    let torus = Torus { width: side, height: side };
    let teams = ["A", "B", "C", "D"];
    let setup = Setup::new(torus, &teams, 12, 1);
    let game = LocalMatch::new(&setup, teams.map(|team| AiConfig::new(team, "", 12)).into());
    let hold_right = |frame: usize| if frame == 0 { vec![Event::Key(Key::Right, true)] } else { Vec::new() };
    scripted_demo(Viewer::new(Box::new(game), cx), hold_right, cx)
}
