//! Choosing the arena: open, a shipped maze, or a picture of the user's.

use std::path::Path;

use anyhow::Result;

use crate::games::worms::Worms;
use crate::games::worms::stage::{OPEN_ARENA, maze_stage, open_stage, picture_stage};
use crate::maze_image::{SHIPPED, ShippedMaze, own_pictures};
use crate::play::{SourceImage, Stage};
use crate::prefs::{Prefs, Setting};
use crate::store::{Disk, title_of};
use crate::ui::{Context, Row, RowAction, action_row, cycle_index};

pub const ARENA: Setting = Setting::text("worms", "arena", "Arena")
    .with_help("Empty for the open arena; else a picture's whole path, or the name of a maze that comes with Coinbox.");

fn shipped(name: &str) -> Option<&'static ShippedMaze> {
    SHIPPED.iter().find(|maze| maze.file_name.eq_ignore_ascii_case(name))
}

pub fn stage(prefs: &Prefs, disk: &dyn Disk) -> Result<Stage<Worms>> {
    let name = prefs.text(&ARENA);
    match shipped(name) {
        Some(maze) => {
            maze_stage(maze.title.into(), SourceImage { file_name: maze.file_name.into(), bytes: maze.bytes().into() })
        }
        None if name.is_empty() => Ok(open_stage()),
        None => picture_stage(disk, Path::new(name)),
    }
}

pub fn choose_file(path: &Path, cx: &mut Context) -> Result<Stage<Worms>> {
    let stage = picture_stage(&*cx.disk, path)?;
    cx.prefs.set_text(&ARENA, &std::path::absolute(path)?.to_string_lossy());
    Ok(stage)
}

pub fn row(cx: &Context) -> Row<RowAction> {
    let title = match cx.prefs.text(&ARENA) {
        "" => OPEN_ARENA.to_owned(),
        name => shipped(name).map_or_else(|| title_of(Path::new(name)), |maze| maze.title.to_owned()),
    };
    let change = action_row(ARENA.label, |way, cx| {
        let own = own_pictures(&*cx.disk).into_iter().map(|path| path.to_string_lossy().into_owned());
        let built_in = [""].into_iter().chain(SHIPPED.iter().map(|maze| maze.file_name)).map(String::from);
        let names: Vec<String> = built_in.chain(own).collect();
        let now = names.iter().position(|name| name == cx.prefs.text(&ARENA));
        cx.prefs.set_text(&ARENA, &names[now.map_or(0, |now| cycle_index(now, way, names.len()))]);
    });
    change
        .with_adjustable_value(title)
        .with_help("Open, or walled by a maze: ours, or any picture in your mazes folder.")
}
