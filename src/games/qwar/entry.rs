//! Q War's entry in the list of games.

use std::time::Instant;

use anyhow::Result;

use super::scores::{Entry, PlayerKey, ScoreStore, ScoreSync, owns_seed};
use super::screens::{SETTINGS, Tables, enter, poster};
use super::{Campaign, Map, cli, stage_of};
use crate::arcade::{Demo, SAVED_REPLAYS, demo, demo_from, resume_page};
use crate::net::AppChannel;
use crate::play::Replay;
use crate::registry::{GameEntry, Hooks, RoomService, Workload};
use crate::sim::{Sim, Skill};
use crate::ui::{Context, Row, RowAction, link_row};

pub static ENTRY: GameEntry = GameEntry {
    settings: SETTINGS,
    workloads: &[
        Workload {
            name: "qwar: station, raiders, belt",
            start: |cx| Ok(demo(&stage_of("Worst", "as2 x\nx x".parse()?), (2, Skill::Hard), 0, 1, cx)?),
        },
        Workload { name: "qwar: Frontier, four ships", start: four_ships },
        Workload { name: "qwar: Frontier's last boss", start: last_boss },
    ],
    record_rows,
    hooks: Hooks {
        embedded_replay: Some(replay_in_score),
        room_service: Some(|cx| Ok(Box::new(ScoreSync::new(ScoreStore::own(&cx.disk)?)))),
        ..Hooks::NONE
    },
    ..GameEntry::action::<Campaign, cli::Command>(
        "Fight across the week's star map, alone or with up to three friends.",
        poster,
    )
};

fn four_ships(cx: &mut Context) -> Result<Box<dyn Demo>> {
    let stage = stage_of("Worst", "as2 x\nx x".parse()?).with_rules(Some("frontier"))?;
    Ok(demo(&stage, (4, Skill::Hard), 0, 1, cx)?)
}

/// Four ships, with the upgrades of a whole run.
fn last_boss(cx: &mut Context) -> Result<Box<dyn Demo>> {
    let stage = stage_of("Boss", Map::generate(1)).with_rules(Some("frontier"))?;
    let has_come = |run: &Campaign| run.place() == run.map().goal() && run.sector().boss().is_some();
    Ok(demo_from(has_come, &stage, (4, Skill::Hard), 0, 1, cx)?)
}

fn record_rows() -> Vec<Row<RowAction>> {
    vec![
        link_row("Q War high scores", |cx| Tables::own(None, cx))
            .with_help("A table for each map and mode, solo and co-op apart."),
        link_row("Q War campaigns", |cx| resume_page::<Campaign>(cx)).with_help("Those that were left, to go on with."),
    ]
}

fn replay_in_score(bytes: &[u8]) -> Option<Result<Vec<u8>>> {
    let checked = || {
        let entry = Entry::from_bytes(bytes.to_vec())?;
        entry.check()?;
        Ok(entry.replay()?.to_bytes())
    };
    Entry::is_one(bytes).then(checked)
}

impl RoomService for ScoreSync {
    fn update(&mut self, room: &mut dyn AppChannel, now: Instant) {
        Self::update(self, room, now);
    }

    /// Only the PC that began a run can sign it, whoever is the host by its end. That PC may have left, so the others
    /// that flew in it keep its replay.
    fn round_ended(&mut self, bytes: &[u8], had_seat: bool, cx: &Context) -> Option<String> {
        let replay = Replay::<Campaign>::from_bytes(bytes).ok()?;
        if replay.setup.tuning.is_sortie() || replay.setup.players.iter().all(|player| player.bot.is_some()) {
            return None;
        }
        if PlayerKey::of(&*cx.disk).is_ok_and(|key| owns_seed(&key.public(), replay.setup.seed)) {
            let line = enter(&replay, &cx.disk);
            self.reload();
            return Some(line);
        }
        if !had_seat || !replay.summary.finished() {
            return None;
        }
        let path = cx.disk.dated_path(SAVED_REPLAYS, Campaign::NAME, "replay");
        let kept = match cx.disk.write(&path, bytes) {
            Ok(()) => "Your replay is kept under Records.".to_owned(),
            Err(error) => format!("Your replay could not be kept: {error:#}"),
        };
        Some(format!("Only the window that began this campaign can rank it, if it is here. {kept}"))
    }
}
