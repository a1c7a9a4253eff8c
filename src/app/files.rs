//! Opening a file that is named on the command line or dropped on the window.

use std::path::Path;

use anyhow::{Context as _, Result};

use super::games::of_replay;
use crate::games::ALL;
use crate::launch::Scenes;
use crate::play::read_replay_file;
use crate::registry::ActionGame;
use crate::store::{Disk, printable};
use crate::ui::Context;

/// The extensions of the files that hold a replay to watch.
const WATCHED: [&str; 2] = ["replay", "score"];

/// The scenes that show a file, which is a replay or else one of a game's own.
pub fn open(path: &Path, cx: &mut Context) -> Result<Scenes> {
    let has_extension = |wanted: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
    if WATCHED.into_iter().any(has_extension) {
        return watch(path, cx);
    }
    let openers = || ALL.iter().filter_map(|game| game.hooks.open_file.as_ref());
    let own = openers().find(|opener| opener.extension.is_some_and(has_extension));
    let opener = own.or(openers().find(|opener| opener.extension.is_none()));
    (opener.context("no game opens such a file")?.open)(path, cx)
}

pub fn watch(path: &Path, cx: &mut Context) -> Result<Scenes> {
    let (game, replay) = read_replay(&*cx.disk, path)?;
    Ok(vec![game.watch_replay(&replay, cx).with_context(|| name_of(path))?])
}

/// The replay that a file is or holds, and its game.
pub fn read_replay(disk: &dyn Disk, path: &Path) -> Result<(&'static dyn ActionGame, Vec<u8>)> {
    let file = read_replay_file(disk, path)?;
    let embedded = ALL.iter().find_map(|game| game.hooks.embedded_replay?(&file));
    let replay = embedded.unwrap_or(Ok(file)).with_context(|| name_of(path))?;
    Ok((of_replay(&replay).with_context(|| name_of(path))?, replay))
}

fn name_of(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
