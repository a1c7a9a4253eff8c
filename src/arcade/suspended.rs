//! Rounds that were left at a checkpoint. Each is its replay so far, and is taken up by running that.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context as _, Result};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Playable, RoundScene, replays_in};
use crate::play::{Replay, read_replay_file};
use crate::sim::SimError;
use crate::store::Disk;
use crate::ui::{Context, Page, Row, RowAction, Transition};

const MAX_LISTED: usize = 50;

fn folder(disk: &dyn Disk, game: &str) -> PathBuf {
    disk.data_folder().join("suspended").join(game)
}

pub fn path(disk: &dyn Disk, game: &str, seed: u64) -> PathBuf {
    folder(disk, game).join(format!("{seed:016x}.replay"))
}

/// The latest first, each with when it was left.
pub fn all(disk: &dyn Disk, game: &str) -> Vec<(SystemTime, PathBuf)> {
    replays_in(disk, &[folder(disk, game)])
}

pub fn page<G: Playable>(cx: &Context) -> Page {
    let title = |bytes: &[u8]| Ok(Replay::<G>::from_bytes(bytes)?.stage().title);
    let resume_from = |bytes: &[u8], cx: &mut Context| {
        RoundScene::<G>::resume_from(Replay::from_bytes(bytes)?, cx).map(Transition::replace)
    };
    page_of(G::NAME, title, resume_from, cx)
}

fn page_of(
    game: &'static str,
    title: fn(&[u8]) -> Result<String, SimError>,
    resume_from: fn(&[u8], &mut Context) -> Result<Transition, SimError>,
    cx: &Context,
) -> Page {
    let describe = |(time, path): (SystemTime, PathBuf)| {
        let title = read_replay_file(&*cx.disk, &path).ok().and_then(|bytes| title(&bytes).ok());
        let time = TimeZone::system().to_datetime(Timestamp::try_from(time).unwrap_or_default());
        (title.unwrap_or_else(|| "Damaged".to_owned()), time.strftime("%Y-%m-%d %H:%M").to_string(), path)
    };
    let left = Vec::from_iter(all(&*cx.disk, game).into_iter().take(MAX_LISTED).map(describe));
    let resume = move |path: &Path, cx: &mut Context| {
        resume_from(&read_replay_file(&*cx.disk, path)?, cx).with_context(|| path.display().to_string())
    };
    Page::new("Resume", move |_| {
        let row = |(title, time, path): &(String, String, PathBuf)| {
            let path = path.clone();
            let act: RowAction = Box::new(move |_, cx| {
                let resumed = resume(&path, cx);
                cx.report(resumed).unwrap_or(Transition::Stay)
            });
            Row::new(act, title).with_value(time)
        };
        let discard: RowAction = Box::new(move |_, _| Transition::replace(discarding(game)));
        left.iter().map(row).chain((!left.is_empty()).then(|| Row::new(discard, "Discard them all"))).collect()
    })
    .with_empty_text("Nothing has been left unfinished.")
}

fn discarding(game: &'static str) -> Page {
    Page::confirm("Discard them all?", "They cannot be resumed afterwards.", move |cx| {
        let removed = all(&*cx.disk, game).iter().try_for_each(|(_, path)| cx.disk.remove(path));
        cx.report(removed);
    })
}
