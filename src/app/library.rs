//! One place for all that has been kept: every game's replays, records, scores and unfinished runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::games::GameId;
use crate::arcade::{ReplayViewer, SAVED_REPLAYS, replays_in, resume_page};
use crate::controls::{Nav, Press};
use crate::games::maze::screens::all_records;
use crate::games::qwar::Campaign;
use crate::games::qwar::screens::Tables;
use crate::games::zappy::screens::recordings;
use crate::gfx::Canvas;
use crate::job::Job;
use crate::play::{Game as _, Replay, read_replay_file};
use crate::store::{Disk, title_of};
use crate::ui::{Context, KeyHint, Menu, Page, Row, RowAction, Scene, Transition, link_row, theme};
use crate::with_game;

/// Rows this near the cursor have their files read, for their titles. No others are opened.
const NEAR: usize = 24;

/// A replay's game, and its level.
type Titles = (&'static str, String);

pub fn page() -> Page {
    Page::new("Records and replays", |cx| {
        let folder = cx.disk.data_folder().join(SAVED_REPLAYS);
        let cave: RowAction = Box::new(|_, cx| {
            cx.report(crate::games::cave::screens::scores(cx)).map_or(Transition::Stay, Transition::push)
        });
        vec![
            link_row("Saved replays", |cx| Listing::new("Saved replays", saved, cx))
                .with_help(format!("Save one from any results screen. They are in {}", folder.display())),
            link_row("Maze Race records", |cx| Listing::new("Maze Race records", all_records, cx))
                .with_help("The best time and the fewest hits, in each maze and under each set of rules."),
            link_row("Q War high scores", |cx| Tables::own(None, cx))
                .with_help("A table for each map, solo and co-op apart."),
            link_row("Q War campaigns", |cx| resume_page::<Campaign>(cx))
                .with_help("Those that were left, to go on with."),
            link_row("Zappy recordings", recordings).with_help("Matches saved from the menu in play."),
            Row::new(cave, "Red Thread scores").with_help("Everybody who has been in this PC's cave."),
        ]
    })
}

/// The latest first.
fn saved(disk: &dyn Disk) -> Vec<(PathBuf, String)> {
    let files = replays_in(disk, &[disk.data_folder().join(SAVED_REPLAYS)]).into_iter();
    files.map(|(_, path)| (path.clone(), title_of(&path))).collect()
}

fn titles(disk: &dyn Disk, path: &Path) -> Result<Titles> {
    let bytes = read_replay_file(disk, path)?;
    with_game!(GameId::of_replay(&bytes)?, G => Ok((G::TITLE, Replay::<G>::from_bytes(&bytes)?.stage().title)))
}

fn watch(path: &Path, cx: &mut Context) -> Result<Transition> {
    let bytes = read_replay_file(&*cx.disk, path)?;
    let open = |cx: &mut Context| with_game!(GameId::of_replay(&bytes)?, G => ReplayViewer::start(Replay::<G>::from_bytes(&bytes)?, cx).map(Transition::push));
    open(cx).with_context(|| path.display().to_string())
}

struct Listing {
    title: &'static str,
    listing: Option<Job<Vec<(PathBuf, String)>>>,
    /// A row has no label until its file has been read.
    rows: Vec<Row<PathBuf>>,
    reading: Option<Job<(usize, Result<Titles>)>>,
    menu: Menu,
}

impl Listing {
    fn new(title: &'static str, list: fn(&dyn Disk) -> Vec<(PathBuf, String)>, cx: &Context) -> Self {
        let disk = Arc::clone(&cx.disk);
        Self {
            title,
            listing: Some(Job::start(move || list(&*disk))),
            rows: Vec::new(),
            reading: None,
            menu: Menu::default(),
        }
    }
}

impl Scene for Listing {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        match press.nav {
            Some(Nav::Back) => return Transition::Pop,
            Some(Nav::Left) => self.menu.cursor = self.menu.cursor.saturating_sub(NEAR),
            Some(Nav::Right) => self.menu.cursor += NEAR,
            _ => {}
        }
        let watched = self.menu.pick(press, &self.rows, cx).map(|(row, _)| watch(&self.rows[row].item, cx));
        watched.and_then(|watched| cx.report(watched)).unwrap_or(Transition::Stay)
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        if let Some(files) = Job::take_finished(&mut self.listing) {
            self.rows = files.into_iter().map(|(path, words)| Row::new(path, "").with_value(words)).collect();
        }
        if let Some((row, titles)) = Job::take_finished(&mut self.reading) {
            self.rows[row].label = match titles {
                // An empty label would have the file read again.
                Ok((game, level)) if self.title.starts_with(game) && !level.is_empty() => level,
                Ok((game, level)) => format!("{game}: {level}"),
                Err(_) => "Cannot be read".to_owned(),
            };
        }
        let near = self.menu.cursor.saturating_sub(NEAR)..self.rows.len().min(self.menu.cursor + NEAR);
        let unread =
            near.filter(|&row| self.rows[row].label.is_empty()).min_by_key(|row| row.abs_diff(self.menu.cursor));
        if let Some(row) = unread.filter(|_| self.reading.is_none()) {
            let (disk, path) = (Arc::clone(&cx.disk), self.rows[row].item.clone());
            self.reading = Some(Job::start(move || (row, titles(&*disk, &path))));
        }
        Transition::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        if self.rows.is_empty() {
            let body = theme::page(canvas, cx, self.title, Page::hints(&self.rows));
            return theme::message(
                canvas,
                body,
                if self.listing.is_some() { "Loading…" } else { "None yet." },
                theme::INK,
            );
        }
        let hints = [(KeyHint::Text("←↑↓→"), "move"), (KeyHint::ACCEPT, "watch"), (KeyHint::BACK, "back")];
        let body = theme::page(canvas, cx, self.title, &hints);
        theme::panel(canvas, body);
        self.menu.draw(canvas, body.inset(8, 8), &self.rows);
    }
}
