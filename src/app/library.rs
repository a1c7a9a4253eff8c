//! The Records page: saved replays, and each game's own records, scores and unfinished runs.

use std::path::PathBuf;

use anyhow::Result;

use super::cup::TrophyPage;
use super::games;
use crate::arcade::{ReplayList, ReplayReader, SAVED_REPLAYS, replays_in};
use crate::games::ALL;
use crate::store::{Disk, title_of};
use crate::ui::{Page, link_row};

const READER: ReplayReader =
    ReplayReader { label, watch: |bytes, cx| games::of_replay(bytes)?.watch_replay(bytes, cx) };

pub fn page() -> Page {
    Page::new("Records and replays", |cx| {
        let folder = cx.disk.data_folder().join(SAVED_REPLAYS);
        let replays = link_row("Saved replays", |cx| ReplayList::new("Saved replays", saved, READER, cx))
            .with_help(format!("Save one from any results screen. They are in {}", folder.display()));
        let trophies =
            link_row("Cup trophies", TrophyPage::new).with_help("Who has stood on the podium, and how often.");
        [replays].into_iter().chain(ALL.iter().flat_map(|game| (game.record_rows)())).chain([trophies]).collect()
    })
}

/// The saved replays, the latest first.
fn saved(disk: &dyn Disk) -> Vec<(PathBuf, String)> {
    let files = replays_in(disk, &[disk.data_folder().join(SAVED_REPLAYS)]).into_iter();
    files.map(|(_, path)| (path.clone(), title_of(&path))).collect()
}

fn label(replay: &[u8]) -> Result<String> {
    let game = games::of_replay(replay)?;
    Ok(format!("{}: {}", game.title(), game.replay_title(replay)?))
}
