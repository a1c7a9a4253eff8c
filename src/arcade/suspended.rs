//! Rounds that were left at a checkpoint. Each is its replay so far, and is taken up by running that.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::{Playable, Round};
use crate::play::{Replay, read_replay_file};
use crate::sim::Sim;
use crate::store::Disk;
use crate::ui::{Act, Context, Next, Page, Row};

fn folder<S: Sim>(disk: &dyn Disk) -> PathBuf {
    disk.data_folder().join("suspended").join(S::NAME)
}

pub fn path<S: Sim>(disk: &dyn Disk, seed: u64) -> PathBuf {
    folder::<S>(disk).join(format!("{seed:016x}.replay"))
}

/// The latest first, each with when it was left.
pub fn all<S: Sim>(disk: &dyn Disk) -> Vec<(jiff::Timestamp, PathBuf)> {
    let files = disk.list(&folder::<S>(disk)).unwrap_or_default().into_iter().map(|entry| entry.path);
    let replays = files.filter(|path| path.extension().is_some_and(|extension| extension == "replay"));
    let mut all: Vec<(jiff::Timestamp, PathBuf)> =
        replays.filter_map(|path| Some((disk.stamp(&path)?.modified.try_into().ok()?, path))).collect();
    all.sort_by(|one, other| other.cmp(one));
    all
}

fn load<S: Sim>(disk: &dyn Disk, path: &Path) -> Result<Replay<S>> {
    Replay::from_bytes(&read_replay_file(disk, path)?).with_context(|| path.display().to_string())
}

pub fn page<G: Playable>(cx: &Context) -> Page {
    let title =
        |path: &Path| load::<G>(&*cx.disk, path).map_or_else(|_| "Damaged".to_owned(), |replay| replay.stage().title);
    let left: Vec<(String, String, PathBuf)> = all::<G>(&*cx.disk)
        .into_iter()
        .take(50)
        .map(|(time, path)| {
            (title(&path), jiff::tz::TimeZone::system().to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string(), path)
        })
        .collect();
    Page::new("Resume", move |_| {
        let row = |(title, time, path): &(String, String, PathBuf)| {
            let path = path.clone();
            let resume: Act = Box::new(move |_, cx| {
                let round = load::<G>(&*cx.disk, &path)
                    .and_then(|replay| Round::take_up(replay, cx).with_context(|| path.display().to_string()));
                cx.report(round).map_or(Next::Stay, Next::replace)
            });
            Row::new(resume, title).showing(time)
        };
        let question = || Page::confirm("Discard them all?", "They cannot be resumed afterwards.", discard::<G>);
        let discard: Act = Box::new(move |_, _| Next::replace(question()));
        left.iter().map(row).chain((!left.is_empty()).then(|| Row::new(discard, "Discard them all"))).collect()
    })
    .or_else("Nothing has been left unfinished.")
}

fn discard<G: Playable>(cx: &mut Context) {
    let removed = all::<G>(&*cx.disk).iter().try_for_each(|(_, path)| cx.disk.remove(path));
    cx.report(removed);
}
