//! The high scores: a table for each map and mode, solo and co-op apart.

use std::sync::Arc;

use anyhow::Result;

use super::boards;
use super::ranking::{Run, rename};
use super::source::choose_map;
use crate::arcade::ReplayViewer;
use crate::controls::{Nav, Press};
use crate::games::qwar::Difficulty;
use crate::games::qwar::scores::{Score, ScoreStore, ScoreTable};
use crate::gfx::Canvas;
use crate::job::Job;
use crate::ui::{Context, KeyHint, Menu, Page, Row, Scene, Transition, cycle_index, theme};

type Loaded = (ScoreStore, Vec<ScoreTable>);

/// The screen that shows the high scores.
pub struct Tables {
    loading: Option<Job<Result<Loaded>>>,
    store: Option<ScoreStore>,
    tables: Vec<ScoreTable>,
    /// The table on show, and a row for it and for each of its scores.
    shown: usize,
    rows: Vec<Row<Option<Score>>>,
    menu: Menu,
    /// To put the cursor on, once the tables are loaded.
    wanted: Option<Run>,
}

impl Tables {
    pub fn own(wanted: Option<Run>, cx: &Context) -> Self {
        let mut tables = Self {
            loading: None,
            store: None,
            tables: Vec::new(),
            shown: 0,
            rows: Vec::new(),
            menu: Menu::default(),
            wanted,
        };
        tables.load(cx);
        tables
    }

    fn load(&mut self, cx: &Context) {
        let disk = Arc::clone(&cx.disk);
        self.loading = Some(Job::start(move || ScoreStore::own(&disk).map(|store| (store.clone(), store.tables()))));
    }

    fn show(&mut self, shown: usize) {
        let Some(table) = self.tables.get(shown) else { return };
        let row = |(rank, (score, _)): (usize, &(Score, _))| {
            let marks = format!(
                "{:6} {} {}",
                Difficulty::NAMES[score.difficulty as usize],
                if score.won { "won " } else { "lost" },
                if score.with_bot { "bot" } else { "   " }
            );
            let row = Row::new(Some(score.clone()), format!("{rank:3} {:16} {marks} {}", score.name, score.day()))
                .with_value(score.points);
            row.coloured(if self.is_own(score) { theme::GREEN } else { theme::CYAN })
        };
        let heading = Row::new(None, format!("Table {}/{}", shown + 1, self.tables.len()))
            .with_adjustable_value(format!("{}, {}", table.title(), table.id.kind()));
        self.rows = std::iter::once(heading).chain((1..).zip(&table.scores).map(row)).collect();
        self.shown = shown;
    }

    fn is_own(&self, score: &Score) -> bool {
        self.store.as_ref().is_some_and(|store| store.key().public() == score.key)
    }

    fn pointed(&self) -> Option<Run> {
        let table = self.tables.get(self.shown)?;
        let (score, _) = table.scores.get(self.menu.cursor.saturating_sub(1))?;
        Some(Run::of(score))
    }
}

fn options(score: Score, is_own: bool) -> Page {
    Page::new(format!("{}: {}", score.name, score.points), move |_| {
        let run = Run::of(&score);
        let mut rows = vec![
            run.row("Watch it", watch),
            run.row("Play this map", play_map),
            run.row("Send to a board", boards::send),
        ];
        rows.extend(is_own.then(|| run.row("Change the name", rename)));
        rows
    })
}

fn watch(run: Run, cx: &mut Context) -> Transition {
    let replay = ScoreStore::own(&cx.disk).and_then(|store| Ok(run.entry(&store)?.replay()?));
    let watch = replay.and_then(|replay| Ok(ReplayViewer::start(replay, cx)?));
    cx.report(watch).map_or(Transition::Stay, Transition::push)
}

fn play_map(run: Run, cx: &mut Context) -> Transition {
    let stage = ScoreStore::own(&cx.disk).and_then(|store| Ok(run.entry(&store)?.replay()?.stage()));
    let chosen = stage.and_then(|stage| {
        choose_map(&stage.title, &stage.level, cx).map(|()| format!("{} is chosen for the next campaign.", stage.title))
    });
    cx.notify(chosen.unwrap_or_else(|error| format!("{error:#}")));
    Transition::Pop
}

impl Scene for Tables {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        let (way, count) = (if press.nav == Some(Nav::Left) { -1 } else { 1 }, self.tables.len().max(1));
        match press.nav {
            Some(Nav::Back) => return Transition::Pop,
            Some(Nav::More) => return boards::fetch(cx),
            Some(Nav::Left | Nav::Right) => self.show(cycle_index(self.shown, way, count)),
            _ => match self.menu.pick(press, &self.rows, cx).map(|(row, way)| (self.rows[row].item.clone(), way)) {
                Some((Some(score), _)) => {
                    let is_own = self.is_own(&score);
                    return Transition::push(options(score, is_own));
                }
                Some((None, way)) => self.show(cycle_index(self.shown, way, count)),
                None => {}
            },
        }
        Transition::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        let Some((store, tables)) = Job::take_finished(&mut self.loading).and_then(|loaded| cx.report(loaded)) else {
            return Transition::Stay;
        };
        for error in tables.iter().flat_map(|table| &table.errors).take(2) {
            cx.notify(error);
        }
        self.store = Some(store);
        self.tables = tables;
        let found = self.wanted.take().and_then(|run| {
            self.tables.iter().enumerate().find_map(|(shown, table)| Some((shown, table.rank_of(run.id)?)))
        });
        let (shown, rank) = found.unwrap_or((0, 1));
        self.show(shown);
        self.menu.cursor = rank;
        Transition::Stay
    }

    fn uncovered(&mut self, cx: &mut Context) {
        self.wanted = self.pointed();
        self.load(cx);
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let hints = [
            (KeyHint::Text("←→"), "table"),
            (KeyHint::ACCEPT, "watch or send"),
            (KeyHint::MORE, "fetch a board"),
            (KeyHint::BACK, "back"),
        ];
        let body = theme::page(canvas, cx, "High scores", &hints[if self.rows.is_empty() { 2 } else { 0 }..]);
        if self.rows.is_empty() {
            let none = "No scores yet. Fly a campaign, or fetch a club's board.";
            theme::message(canvas, body, if self.loading.is_some() { "Loading…" } else { none }, theme::INK);
            return;
        }
        let panel = body.centred(616, body.h);
        theme::panel(canvas, panel);
        self.menu.draw(canvas, panel.inset(8, 8), &self.rows);
    }
}
