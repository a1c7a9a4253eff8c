//! The memory in use through an hour of the attract mode, and an hour of a room. It reads Linux's /proc.

use std::time::Duration;

use anyhow::{Context as _, Result};
use coinbox::games::worms::Worms;

use crate::desktop::Cabinet;
use crate::rooms::room;

pub fn measure() -> Result<()> {
    let mut cabinet = Cabinet::new("");
    hour("Attract mode", || (0..60 * 600).for_each(|_| cabinet.frame()))?;
    drop(cabinet);
    let (mut world, mut rounds) = (room::<Worms>(8), 0);
    hour("A host and 8 guests", || {
        world.run(Duration::from_secs(600));
        rounds += world.pcs[0].results.len();
        world.pcs.iter_mut().for_each(|pc| (pc.lines, pc.results) = Default::default());
    })?;
    println!("  in {rounds} rounds");
    Ok(())
}

fn hour(name: &str, mut ten_minutes: impl FnMut()) -> Result<()> {
    let mut held = Vec::new();
    for _ in 0..6 {
        ten_minutes();
        let status = std::fs::read_to_string("/proc/self/status")?;
        held.push(
            status.lines().find_map(|line| line.strip_prefix("RssAnon:")).context("no RssAnon")?.trim().to_owned(),
        );
    }
    println!("{name}, every ten minutes: {}", held.join(", "));
    Ok(())
}
