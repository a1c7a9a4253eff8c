//! The scores in the cave that is kept on this PC.

use anyhow::Result;

use crate::games::cave::server::read_stored_world;
use crate::store::Disk;
use crate::ui::{Context, Page, action_row};

const MAX_ROWS: usize = 100;

/// Each player's name, score and points for writing, the best first.
fn read(disk: &dyn Disk) -> Result<Vec<(String, u32, u32)>> {
    let Some(world) = read_stored_world(disk)? else { return Ok(Vec::new()) };
    let best = world.ranking().into_iter().take(MAX_ROWS).map(|who| world.player(who));
    Ok(best.map(|player| (player.name.clone(), player.score(), player.author_points)).collect())
}

pub fn scores(cx: &Context) -> Result<Page> {
    let lines = read(&*cx.disk)?;
    let page = Page::new("Red Thread scores", move |_| {
        let row = |(place, (name, score, writing)): (usize, &(String, u32, u32))| {
            action_row(format!("{place:3} {name}"), |_, _| {})
                .with_value(score)
                .with_help(format!("Points for writing: {writing}."))
        };
        (1..).zip(&lines).map(row).collect()
    });
    Ok(page.with_empty_text("Nobody has been down there yet."))
}
