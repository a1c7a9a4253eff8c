//! Choosing the arena: open, with obstacles, a shipped maze, or a picture of the user's.

use std::path::Path;

use anyhow::Result;

use super::settings;
use crate::games::worms::stage::{arena_title, maze_stage, open_stage, picture_stage};
use crate::games::worms::{ArenaKind, Tuning, Worms};
use crate::maze_image::{SHIPPED, ShippedMaze, own_pictures};
use crate::play::{SourceImage, Stage};
use crate::prefs::{Prefs, Setting};
use crate::store::{Disk, title_of};
use crate::ui::{Context, Row, RowAction, action_row, cycle_index};

pub const ARENA: Setting = Setting::text("worms", "arena", "Arena").with_help(
    "Empty for the Arena in game.settings; else a picture's whole path, or the name of a maze that comes with Coinbox.",
);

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
        "" => arena_title(&settings::tuning(&cx.prefs)).to_owned(),
        name => shipped(name).map_or_else(|| title_of(Path::new(name)), |maze| maze.title.to_owned()),
    };
    let change = action_row(ARENA.label, |way, cx| {
        let own = own_pictures(&*cx.disk).into_iter().map(|path| path.to_string_lossy().into_owned());
        let tuning = settings::tuning(&cx.prefs);
        // Each choice is a value of the tuning's arena, and a maze's name or none.
        let arenas = (Tuning::OPEN_ARENA..=Tuning::MIXED_ARENAS + ArenaKind::ALL.len() as u8)
            .map(|arena| (arena, String::new()));
        let mazes = SHIPPED.iter().map(|maze| maze.file_name.to_owned()).chain(own).map(|name| (tuning.arena, name));
        let choices: Vec<(u8, String)> = arenas.chain(mazes).collect();
        let now = choices.iter().position(|(arena, name)| *arena == tuning.arena && name == cx.prefs.text(&ARENA));
        let (arena, name) = &choices[now.map_or(0, |now| cycle_index(now, way, choices.len()))];
        settings::set_tuning(&mut cx.prefs, &Tuning { arena: *arena, ..tuning });
        cx.prefs.set_text(&ARENA, name);
    });
    change.with_adjustable_value(title).with_help(help(&cx.prefs))
}

/// Describes the arena that is chosen.
fn help(prefs: &Prefs) -> &'static str {
    let tuning = settings::tuning(prefs);
    match tuning.named_arena() {
        _ if !prefs.text(&ARENA).is_empty() => "This maze's walls kill. Pictures in your mazes folder are offered too.",
        None if tuning.arena == Tuning::MIXED_ARENAS => "Each round is in another of the eight arenas with obstacles.",
        None => "An empty floor, with nothing to hit but the border and the trails.",
        Some(ArenaKind::StoneCircle) => "A ring of eight stones, with room to weave between them.",
        Some(ArenaKind::Circuit) => "Five chips part the floor into lanes.",
        Some(ArenaKind::Windmills) => "Two mills whose sails turn. Follow a sail round, and never meet one.",
        Some(ArenaKind::Orbit) => "A sun in the middle, and three planets that go round it.",
        Some(ArenaKind::Vault) => "Four rooms with lasers in their doorways. A laser glows before it fires.",
        Some(ArenaKind::IceRink) => "Two goals, and two pucks that slide up and down.",
        Some(ArenaKind::Pinball) => "Three bumpers, two flippers and a rolling ball. Nothing bounces: all kill.",
        Some(ArenaKind::Volcano) => "Four rocks, and five vents that glow before they erupt.",
    }
}
