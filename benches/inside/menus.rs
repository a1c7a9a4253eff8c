//! Opening each menu, leaving it still, and moving through it.

use anyhow::Result;
use coinbox::controls::{Event, Key};
use coinbox::games::maze::{Size, Style, generate};
use image::ImageFormat;

use crate::desktop::Cabinet;
use crate::{spread, timed};

/// What is clicked on the way to each. Play together is left out, since it calls to the LAN.
const MENUS: &[&[&str]] = &[
    &["Maze Race"],
    &["Maze Race", "Maze"],
    &["Maze Race", "Rules"],
    &["Maze Race", "How to play"],
    &["Worm Race"],
    &["Worm Race", "Rules"],
    &["Q War"],
    &["Q War", "Map"],
    &["Zappy"],
    &["Red Thread"],
    &["The Cup"],
    &["Records"],
    &["Settings"],
];

pub fn time() -> Result<()> {
    for size in [(640, 480), (1920, 1080)] {
        for path in MENUS {
            println!("{}x{} {}: {}", size.0, size.1, path.join(", "), visit(Cabinet::new(""), size, path));
        }
    }
    for count in [50, 500] {
        let cabinet = Cabinet::new("");
        let picture = generate(Style::Garden, Size { pixels: [640, 448], pitch: 39 }, count, ImageFormat::Png)?;
        for number in 0..count {
            cabinet.cx.disk.write(&cabinet.data.path().join(format!("mazes/{number}.png")), &picture)?;
        }
        println!("The picker with {count} mazes: {}", visit(cabinet, (640, 480), MENUS[1]));
    }
    Ok(())
}

pub fn visit(mut cabinet: Cabinet, size: (i32, i32), path: &[&str]) -> String {
    cabinet.size = size;
    let mut opening = Default::default();
    for words in path {
        let at = cabinet.place_of(words);
        opening = timed(|| (cabinet.send(Event::Click(at)), cabinet.frame()));
    }
    let still = spread((0..200).map(|_| timed(|| cabinet.frame())));
    let moving = spread((0..200).map(|_| timed(|| cabinet.keys(&[Key::Down]))));
    format!("opens in {opening:.1?}; still {still}; moving {moving}")
}
