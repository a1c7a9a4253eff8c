//! The screen that lists stored replays or records.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::{Playable, ReplayViewer, medals};
use crate::controls::{Nav, Press};
use crate::gfx::Canvas;
use crate::job::Job;
use crate::play::{Medal, Replay, read_replay_file};
use crate::store::Disk;
use crate::ui::{Context, KeyHint, Menu, Page, Row, Scene, Transition, theme};

/// Rows this near the cursor have their files read, for their labels. No others are opened.
const NEAR: usize = 24;
const MEDAL_WIDTH: i32 = 22;

/// Finds the files, each with the words that stand beside its label. It runs beside the loop.
type ListFiles = fn(&dyn Disk) -> Vec<(PathBuf, String)>;
type MedalOf = fn(&Path) -> Option<Medal>;
type WatchReplay = fn(&[u8], &mut Context) -> Result<Box<dyn Scene>>;

/// How a [`ReplayList`] reads its files.
pub struct ReplayReader {
    pub label: fn(&[u8]) -> Result<String>,
    pub watch: WatchReplay,
}

/// A screen that lists replay files, and plays the one that is chosen.
pub struct ReplayList {
    reader: ReplayReader,
    title: &'static str,
    listing: Option<Job<Vec<(PathBuf, String)>>>,
    /// A row has no label until its file has been read.
    rows: Vec<Row<PathBuf>>,
    reading: Option<Job<(usize, Result<String>)>>,
    medal_of: Option<MedalOf>,
    menu: Menu,
}

impl ReplayList {
    /// A list whose files are all of `G`.
    pub fn of_game<G: Playable>(title: &'static str, list: ListFiles, cx: &Context) -> Self {
        let reader = ReplayReader {
            label: |bytes| Ok(Replay::<G>::from_bytes(bytes)?.stage().title),
            watch: |bytes, cx| Ok(Box::new(ReplayViewer::start(Replay::<G>::from_bytes(bytes)?, cx)?)),
        };
        Self::new(title, list, reader, cx)
    }

    /// Puts before each row the medal that its file has won, or the empty place for one.
    pub fn with_medals(self, medal_of: MedalOf) -> Self {
        Self { medal_of: Some(medal_of), ..self }
    }

    fn watch(&self, path: &Path, cx: &mut Context) -> Result<Transition> {
        let bytes = read_replay_file(&*cx.disk, path)?;
        (self.reader.watch)(&bytes, cx).map(Transition::Push).with_context(|| path.display().to_string())
    }

    pub fn new(title: &'static str, list: ListFiles, reader: ReplayReader, cx: &Context) -> Self {
        let disk = Arc::clone(&cx.disk);
        Self {
            reader,
            title,
            listing: Some(Job::start(move || list(&*disk))),
            rows: Vec::new(),
            reading: None,
            medal_of: None,
            menu: Menu::default(),
        }
    }
}

impl Scene for ReplayList {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        match press.nav {
            Some(Nav::Back) => return Transition::Pop,
            Some(Nav::Left) => self.menu.cursor = self.menu.cursor.saturating_sub(NEAR),
            Some(Nav::Right) => self.menu.cursor += NEAR,
            _ => {}
        }
        let watched = self.menu.pick(press, &self.rows, cx).map(|(row, _)| self.watch(&self.rows[row].item, cx));
        watched.and_then(|watched| cx.report(watched)).unwrap_or(Transition::Stay)
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        if let Some(files) = Job::take_finished(&mut self.listing) {
            self.rows = files.into_iter().map(|(path, words)| Row::new(path, "").with_value(words)).collect();
        }
        if let Some((row, label)) = Job::take_finished(&mut self.reading) {
            self.rows[row].label = match label {
                // An empty label would have the file read again.
                Ok(label) if label.is_empty() => "Untitled".to_owned(),
                Ok(label) => label,
                Err(_) => "Cannot be read".to_owned(),
            };
        }
        let near = self.menu.cursor.saturating_sub(NEAR)..self.rows.len().min(self.menu.cursor + NEAR);
        let unread =
            near.filter(|&row| self.rows[row].label.is_empty()).min_by_key(|row| row.abs_diff(self.menu.cursor));
        if let Some(row) = unread.filter(|_| self.reading.is_none()) {
            let (disk, path) = (Arc::clone(&cx.disk), self.rows[row].item.clone());
            let label = self.reader.label;
            self.reading =
                Some(Job::start(move || (row, read_replay_file(&*disk, &path).and_then(|bytes| label(&bytes)))));
        }
        Transition::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        if self.rows.is_empty() {
            let body = theme::page(canvas, cx, self.title, Page::hints(&self.rows));
            theme::message(canvas, body, if self.listing.is_some() { "Loading…" } else { "None yet." }, theme::INK);
            return;
        }
        let hints = [(KeyHint::Text("←↑↓→"), "move"), (KeyHint::ACCEPT, "watch"), (KeyHint::BACK, "back")];
        let body = theme::page(canvas, cx, self.title, &hints);
        theme::panel(canvas, body);
        let (margin, list) = body.inset(8, 8).split_left(if self.medal_of.is_some() { MEDAL_WIDTH } else { 0 });
        self.menu.draw(canvas, list, &self.rows);
        if let Some(medal_of) = self.medal_of {
            for (index, row) in self.menu.drawn_rows() {
                medals::draw(canvas, medal_of(&self.rows[index].item), (margin.x + 9, row.centre().1).into(), 8.0);
            }
        }
    }
}
