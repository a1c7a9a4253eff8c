//! Rounds that were left at a checkpoint. Each is its replay so far, and is taken up by running that.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use anyhow::{Context as _, Result};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Playable, RoundScene, replays_in};
use crate::play::{Replay, read_replay_file};
use crate::sim::Seat;
use crate::store::Disk;
use crate::ui::{Context, Page, Row, RowAction, Transition};

const MAX_LISTED: usize = 50;

fn folder(disk: &dyn Disk, game: &str) -> PathBuf {
    disk.data_folder().join("suspended").join(game)
}

/// Saves a round's replay so far, or with `None` forgets a round that is finished.
pub fn save(disk: &dyn Disk, game: &str, seed: u64, replay: Option<&[u8]>) -> Result<()> {
    let path = folder(disk, game).join(format!("{seed:016x}.replay"));
    match replay {
        Some(replay) => disk.write(&path, replay),
        None if disk.stamp(&path).is_some() => disk.remove(&path),
        None => Ok(()),
    }
}

/// The latest first, each with when it was left.
pub fn all(disk: &dyn Disk, game: &str) -> Vec<(SystemTime, PathBuf)> {
    replays_in(disk, &[folder(disk, game)])
}

/// The list from which a round is resumed on this PC.
pub fn page<G: Playable>(cx: &Context) -> Page {
    let title = |bytes: &[u8]| Ok(Replay::<G>::from_bytes(bytes)?.stage().title);
    list_page(G::NAME, title, resume_here::<G>, cx)
}

/// Resumes a round at once, or asks first if it had more people than are at this PC.
fn resume_here<G: Playable>(bytes: &[u8], cx: &mut Context) -> Result<Transition> {
    let replay = Replay::<G>::from_bytes(bytes)?;
    let players = &replay.setup.players;
    let mut people = Vec::from_iter((0..players.len()).filter(|&seat| players[seat].bot.is_none()));
    let here = cx.players();
    if people.len() <= here.len().max(1) {
        return Ok(Transition::replace(RoundScene::resume_from(&replay, Vec::new(), cx)?));
    }
    people.sort_by_key(|&seat| here.iter().all(|player| player.name != players[seat].name));
    let mut absent = people.split_off(here.len().max(1));
    absent.sort();
    let names = Vec::from_iter(absent.iter().map(|&seat| &*players[seat].name)).join(" and ");
    let replay = Rc::new(replay);
    Ok(Transition::replace(Page::new("Who plays?", move |_| {
        let row = |label: String, absent: Vec<Seat>| {
            let replay = Rc::clone(&replay);
            let resume: RowAction = Box::new(move |_, cx| {
                let resumed = RoundScene::resume_from(&replay, absent, cx);
                cx.report(resumed).map_or(Transition::Stay, Transition::replace)
            });
            Row::new(resume, label)
        };
        vec![
            row("Everybody, at this PC".into(), Vec::new()).with_help("Those who have no pad share the keyboard."),
            row(format!("Without {names}"), absent.clone()).with_help("They can come back when it is next resumed."),
        ]
    })))
}

/// The list of a game's suspended rounds. `resume_from` gets the replay that is chosen.
pub fn list_page(
    game: &'static str,
    title: impl Fn(&[u8]) -> Result<String>,
    resume_from: impl Fn(&[u8], &mut Context) -> Result<Transition> + 'static,
    cx: &Context,
) -> Page {
    let describe = |(time, path): (SystemTime, PathBuf)| {
        let title = read_replay_file(&*cx.disk, &path).ok().and_then(|bytes| title(&bytes).ok());
        let time = TimeZone::system().to_datetime(Timestamp::try_from(time).unwrap_or_default());
        (title.unwrap_or_else(|| "Damaged".to_owned()), time.strftime("%Y-%m-%d %H:%M").to_string(), path)
    };
    let left = Vec::from_iter(all(&*cx.disk, game).into_iter().take(MAX_LISTED).map(describe));
    let resume = Rc::new(move |path: &Path, cx: &mut Context| {
        resume_from(&read_replay_file(&*cx.disk, path)?, cx).with_context(|| path.display().to_string())
    });
    Page::new("Resume", move |_| {
        let row = |(title, time, path): &(String, String, PathBuf)| {
            let path = path.clone();
            let resume = Rc::clone(&resume);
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
