//! The cave's entry in the list of games.

use super::screens::{SETTINGS, Terminal, menu, poster, scores};
use super::{TITLE, cli};
use crate::arcade::scripted_demo;
use crate::controls::{Event, Key};
use crate::registry::{GameEntry, Hooks, PeerService, Subcommands, Workload};
use crate::ui::{Row, RowAction, Transition};

pub static ENTRY: GameEntry = GameEntry {
    name: "cave",
    title: TITLE,
    blurb: "Hunt for treasure in a cave of words, then write more of it.",
    poster,
    open: |_| Box::new(menu()),
    settings: SETTINGS,
    commands: Subcommands::of::<cli::Command>(),
    workloads: &[Workload {
        name: "cave: typing and scrolling",
        start: |cx| Ok(scripted_demo(Terminal::at_home(None, cx)?, typing, cx)),
    }],
    record_rows,
    action: None,
    hooks: Hooks {
        peer_service: Some(PeerService { host: cli::host, join: |call| Box::new(Terminal::visiting(call)) }),
        ..Hooks::NONE
    },
};

fn record_rows() -> Vec<Row<RowAction>> {
    let open: RowAction = Box::new(|_, cx| cx.report(scores(cx)).map_or(Transition::Stay, Transition::push));
    vec![Row::new(open, "Red Thread scores").with_help("Everybody who has been in this PC's cave.")]
}

/// Two commands a second.
fn typing(frame: usize) -> Vec<Event> {
    const LINES: [&str; 6] = ["north", "take lamp", "help", "drop lamp", "south", "look"];
    match frame % 30 {
        29 => vec![Event::Key(Key::Enter, true), Event::Key(Key::Enter, false)],
        typed => LINES[frame / 30 % LINES.len()].chars().nth(typed).map(Event::Letter).into_iter().collect(),
    }
}
