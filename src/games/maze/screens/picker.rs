//! Choosing a maze from thumbnails.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use image::RgbImage;

use super::browser::FileBrowser;
use super::random::RandomMaze;
use super::records::{Hits, Record, Records};
use super::source::Source;
use super::standing::Standing;
use super::{Workshop, settings};
use crate::arcade::medals;
use crate::controls::{Nav, Press};
use crate::games::maze::MedalTimes;
use crate::gfx::{Canvas, Picture, Point, Rect};
use crate::job::Job;
use crate::maze_image::{Difficulty, SHIPPED, own_folder, own_pictures, thumbnail};
use crate::play::Medal;
use crate::store::printable;
use crate::ui::{Clock, Context, Grid, KeyHint, Scene, Transition, theme};

/// In units. A thumbnail has the shipped mazes' shape.
const CELL: Point = (120, 106);
const THUMBNAIL: Point = (110, 77);
const MAX_THUMBNAILS: usize = 120;
/// A maze is read only once the cursor has rested on it, and the folder is listed again this often.
const REST: Duration = Duration::from_millis(150);
const RELISTING: Duration = Duration::from_secs(2);

#[derive(Clone, PartialEq)]
enum Cell {
    Paint,
    Random,
    Browse,
    Maze(Source),
}

/// What reading a maze has told: its records and any medals, or why it cannot be raced.
type Facts = Result<(Records, Option<MedalTimes>), String>;

/// The screen that chooses a maze from thumbnails.
pub struct Picker {
    cells: Vec<Cell>,
    grid: Grid,
    /// `None` for a file that is no picture.
    thumbnails: HashMap<Source, Option<Picture>>,
    zoom: i32,
    painting: Option<Job<(Source, Option<RgbImage>)>>,
    medals: HashMap<Source, Option<Medal>>,
    judging: Option<Job<(Source, Option<Medal>)>>,
    facts: Option<(Source, Facts)>,
    reading: Option<Job<(Source, Facts)>>,
    /// Chosen, as soon as it has been read.
    choosing: bool,
    moved: Duration,
    listed: Duration,
    depth: usize,
}

impl Picker {
    pub fn new(cx: &mut Context) -> Self {
        // It is named on screen, so it should be there to be found. A read-only disk loses nothing by it.
        let _ = cx.disk.make_folder(&own_folder(&*cx.disk));
        let mut picker = Self {
            cells: Vec::new(),
            grid: Grid::default(),
            thumbnails: HashMap::new(),
            zoom: 1,
            painting: None,
            medals: HashMap::new(),
            judging: None,
            facts: None,
            reading: None,
            choosing: false,
            moved: Duration::ZERO,
            listed: cx.now,
            depth: cx.depth,
        };
        picker.list(Cell::Maze(Source::chosen(&cx.prefs)), cx);
        picker
    }

    fn list(&mut self, selected: Cell, cx: &Context) {
        let own = own_pictures(&*cx.disk).into_iter().map(Source::File);
        let mut sources: Vec<Source> = (0..SHIPPED.len()).map(Source::Shipped).chain(own).collect();
        let chosen = Source::chosen(&cx.prefs);
        sources.extend(Some(chosen).filter(|chosen| !sources.contains(chosen)));
        self.cells =
            [Cell::Paint, Cell::Random, Cell::Browse].into_iter().chain(sources.into_iter().map(Cell::Maze)).collect();
        self.grid.cursor = self.cells.iter().position(|cell| *cell == selected).unwrap_or(0);
        self.listed = cx.now;
    }

    fn selected(&self) -> Option<&Source> {
        if let Cell::Maze(source) = &self.cells[self.grid.cursor] { Some(source) } else { None }
    }

    fn selected_facts(&self) -> Option<&Facts> {
        self.facts.as_ref().filter(|(source, _)| Some(source) == self.selected()).map(|(_, facts)| facts)
    }

    /// One thumbnail at a time, and only those in view, so that the loop keeps a core to itself.
    fn paint_next(&mut self, cx: &Context) {
        if let Some((source, image)) = Job::take_finished(&mut self.painting) {
            if self.thumbnails.len() >= MAX_THUMBNAILS {
                let shown = &self.cells[self.grid.visible_cells(self.cells.len())];
                self.thumbnails.retain(|source, _| shown.contains(&Cell::Maze(source.clone())));
            }
            self.thumbnails.insert(source, image.as_ref().map(Picture::from_image));
        }
        let wanted = self.cells[self.grid.visible_cells(self.cells.len())].iter().find_map(|cell| match cell {
            Cell::Maze(source) if !self.thumbnails.contains_key(source) => Some(source),
            _ => None,
        });
        if let Some(source) = wanted.filter(|_| self.painting.is_none()).cloned() {
            let (disk, [width, height]) =
                (Arc::clone(&cx.disk), [THUMBNAIL.0, THUMBNAIL.1].map(|side| (side * self.zoom) as u32));
            self.painting = Some(Job::start(move || {
                let image = source.open(&*disk).and_then(|file| thumbnail(file, "", width, height)).ok();
                (source, image)
            }));
        }
    }

    /// Finds the medal of each maze in view, once the thumbnails are there. Nothing is read for a player with no records.
    fn judge_next(&mut self, cx: &Context) {
        self.medals.extend(Job::take_finished(&mut self.judging));
        let wanted = self.cells[self.grid.visible_cells(self.cells.len())].iter().find_map(|cell| match cell {
            Cell::Maze(source) if !self.medals.contains_key(source) => Some(source),
            _ => None,
        });
        if let Some(source) = wanted.filter(|_| self.judging.is_none() && self.painting.is_none()).cloned() {
            let disk = Arc::clone(&cx.disk);
            self.judging = Some(Job::start(move || {
                let medal = Records::exist(&*disk).then(|| Standing::of(&source, &*disk)?.medal()).flatten();
                (source, medal)
            }));
        }
    }

    fn read_selected(&mut self, cx: &Context) {
        self.facts = Job::take_finished(&mut self.reading).or(self.facts.take());
        let due =
            self.reading.is_none() && self.selected_facts().is_none() && (self.choosing || cx.now >= self.moved + REST);
        if let Some(source) = self.selected().filter(|_| due).cloned() {
            let (disk, tuning) = (Arc::clone(&cx.disk), settings::tuning(&cx.prefs));
            self.reading = Some(Job::start(move || {
                let course = source.read(&*disk).and_then(|(reading, _)| match reading.doubts.first() {
                    Some(doubt) => bail!("its reading is a guess, since {doubt}. Choose it, to look and confirm."),
                    None => Ok(reading.course?),
                });
                let facts = course.map(|course| {
                    (
                        Records::of(&*disk, &course, &tuning),
                        tuning.is_usual().then(|| MedalTimes::of(&course)).flatten(),
                    )
                });
                (source, facts.map_err(|error| format!("{error:#}")))
            }));
        }
    }

    fn draw_cell(&self, canvas: &mut Canvas, area: Rect, cell: &Cell, selected: bool) {
        theme::panel_edged(canvas, area, if selected { theme::GOLD } else { theme::RAISED });
        let (picture, words) = area.inset(3, 3).split_top(THUMBNAIL.1);
        let (upper, lower) = words.inset(2, 0).split_top(12);
        let style = theme::MEDIUM.coloured(if selected { theme::GOLD } else { theme::INK }).centred();
        let (sign, title) = match cell {
            Cell::Paint => ("+", "Paint a new maze".to_owned()),
            Cell::Random => ("?", "Random".to_owned()),
            Cell::Browse => ("…", "Other file".to_owned()),
            Cell::Maze(source) => {
                let thumbnail = self.thumbnails.get(source);
                if let Some(Some(thumbnail)) = thumbnail {
                    canvas.in_pixels(picture, |canvas| canvas.centred(thumbnail));
                }
                if let Some(&Some(medal)) = self.medals.get(source) {
                    medals::draw(canvas, Some(medal), (picture.right() - 11, picture.y + 11).into(), 9.0);
                }
                (if matches!(thumbnail, Some(None)) { "!" } else { "" }, source.title())
            }
        };
        canvas.label(picture, sign, theme::HEADING.sized(4).centred());
        let upper = if matches!(cell, Cell::Maze(Source::Shipped(_))) { upper } else { words.inset(2, 0) };
        canvas.label(upper, &title, style);
        if let Cell::Maze(Source::Shipped(index)) = cell {
            let (word, colour) = match SHIPPED[*index].difficulty {
                Difficulty::Easy => ("easy", theme::GREEN),
                Difficulty::Medium => ("medium", theme::ORANGE),
                Difficulty::Hard => ("hard", theme::RED),
            };
            canvas.label(lower, word, theme::SMALL.coloured(colour));
            canvas.label(lower, format_args!("par {}", Clock(SHIPPED[*index].par)), theme::SMALL.right());
        }
    }

    fn describe(&self) -> String {
        let record =
            |record: &Record| format!("{:.2}, {}", Clock(record.time), Hits(record.hits).to_string().replace("★ ", ""));
        match (&self.cells[self.grid.cursor], self.selected_facts()) {
            (Cell::Paint, _) => {
                "A blank with a paint box, for mud, ice, keys, teleporters and laps, in any image editor.".to_owned()
            }
            (Cell::Random, _) => "A fresh maze, in the style and size that you like.".to_owned(),
            (Cell::Browse, _) => {
                "Race any BMP, JPG, PNG, GIF or WebP on this computer, or a friend's challenge.".to_owned()
            }
            (_, None) => String::new(),
            (_, Some(Err(error))) => format!("Cannot be raced yet: {error}"),
            (_, Some(Ok((records, times)))) => {
                let standing = match records.fastest().zip(records.cleanest()) {
                    Some((fastest, cleanest)) if fastest == cleanest => format!("Record: {}.", record(fastest)),
                    Some((fastest, cleanest)) => {
                        format!("Fastest: {}.   Fewest hits: {}.", record(fastest), record(cleanest))
                    }
                    None => "No record yet.".to_owned(),
                };
                let next = times.and_then(|times| {
                    let medal = times.next(records.fastest().map(|record| record.time))?;
                    Some(format!("   {} is {:.1}.", medal.name(), Clock(times.time(medal))))
                });
                standing + &next.unwrap_or_default()
            }
        }
    }
}

impl Scene for Picker {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        let before = self.grid.cursor;
        let chosen = self.grid.press(press, self.cells.len(), cx);
        if self.grid.cursor != before {
            self.moved = cx.now;
            self.choosing = false;
        }
        match (&self.cells[self.grid.cursor], press.nav) {
            (_, Some(Nav::Back)) => return Transition::Pop,
            (Cell::Maze(source), Some(Nav::More)) => return Transition::push(Workshop::of(source.clone(), self.depth)),
            _ if !chosen => {}
            (Cell::Paint, _) => {
                let workshop = Workshop::of_blank(self.depth, cx);
                return cx.report(workshop).map_or(Transition::Stay, Transition::push);
            }
            (Cell::Random, _) => return Transition::push(RandomMaze::new(self.depth, cx)),
            (Cell::Browse, _) => return Transition::push(FileBrowser::new(self.depth, cx)),
            (Cell::Maze(source @ Source::Shipped(_)), _) => {
                source.choose(&mut cx.prefs);
                return Transition::Pop;
            }
            (Cell::Maze(_), _) => self.choosing = true,
        }
        Transition::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        if cx.now >= self.listed + RELISTING {
            self.list(self.cells[self.grid.cursor].clone(), cx);
        }
        self.paint_next(cx);
        self.judge_next(cx);
        self.read_selected(cx);
        let (Some(source), Some(facts), true) = (self.selected().cloned(), self.selected_facts(), self.choosing) else {
            return Transition::Stay;
        };
        if facts.is_ok() {
            source.choose(&mut cx.prefs);
            return Transition::Pop;
        }
        self.choosing = false;
        Transition::push(Workshop::of(source, self.depth))
    }

    fn uncovered(&mut self, cx: &mut Context) {
        self.facts = None;
        self.medals.clear();
        self.thumbnails.retain(|source, _| matches!(source, Source::Shipped(_)));
        self.list(self.cells[self.grid.cursor].clone(), cx);
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        if std::mem::replace(&mut self.zoom, canvas.zoom()) != self.zoom {
            self.thumbnails = HashMap::new();
            self.painting = None;
        }
        let hints = [
            (KeyHint::Text("←↑↓→"), "move"),
            (KeyHint::ACCEPT, "choose"),
            (KeyHint::MORE, "workshop"),
            (KeyHint::BACK, "back"),
        ];
        let (cells, foot) = theme::page(canvas, cx, "Choose a maze", &hints).split_bottom(52);
        for (index, area) in self.grid.lay_out(canvas, cells.split_bottom(4).0, CELL, self.cells.len()) {
            self.draw_cell(canvas, area.inset(2, 2), &self.cells[index], index == self.grid.cursor);
        }
        theme::panel(canvas, foot);
        let (upper, lower) = foot.inset(10, 6).split_top(20);
        canvas.fitted_paragraph(upper, &self.describe(), theme::PROSE.coloured(theme::INK));
        let folder = format!("Your own mazes go in {}", printable(&own_folder(&*cx.disk).to_string_lossy()));
        canvas.fitted_paragraph(lower, &folder, theme::PROSE);
    }
}
