//! The workshop: a maze as it was understood, kept up to date while it is painted.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::marker_editor::{EditorResult, MarkerEditor};
use super::source::Source;
use crate::arcade::{LocalMatch, RoundScene, seats};
use crate::controls::{Nav, Press};
use crate::games::maze::{LEGEND, Markers, PictureKey, Reading};
use crate::gfx::{Canvas, Colour, Picture, Rect};
use crate::job::Job;
use crate::maze_image::save_to_own_folder;
use crate::sound::effects;
use crate::store::{Disk, FileStamp};
use crate::ui::{Context, KeyHint, Menu, Row, Scene, Transition, theme};

const WATCHING: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
enum Item {
    Drive,
    Choose,
    Look,
    Place,
    Forget,
    Copy,
}

struct Loaded {
    reading: Reading,
    key: PictureKey,
    placed: Option<Markers>,
    /// What was found, and every warning.
    verdict: String,
}

/// The screen that shows how a picture was read, and reads it again when its file changes.
pub struct Workshop {
    source: Source,
    /// How many scenes stay open once the maze is chosen.
    depth: usize,
    menu: Menu,
    job: Option<Job<Result<Loaded>>>,
    loaded: Option<Result<Loaded, String>>,
    /// The saving of the file that was last read, if it need not be read again; and when that was checked.
    stamp: Option<Option<FileStamp>>,
    watched: Duration,
    as_painted: bool,
    /// The maze as shown, and the room in pixels that it was made for.
    shown: Option<(Picture, Rect)>,
    placing: Option<MarkerEditor>,
}

impl Workshop {
    /// Choosing the maze closes the scenes on top of `depth`.
    pub fn new(path: &Path, depth: usize) -> Self {
        Self::of(Source::file(path), depth)
    }

    pub(super) fn of(source: Source, depth: usize) -> Self {
        let (job, loaded, stamp, shown, placing) = (None, None, None, None, None);
        Self {
            source,
            depth,
            menu: Menu::default(),
            job,
            loaded,
            stamp,
            watched: Duration::ZERO,
            as_painted: false,
            shown,
            placing,
        }
    }

    fn good(&self) -> Option<&Loaded> {
        self.loaded.as_ref()?.as_ref().ok()
    }

    fn rows(&self) -> Vec<Row<Item>> {
        let Some(loaded) = self.good() else { return Vec::new() };
        let (raceable, own) = (loaded.reading.course.is_ok(), matches!(self.source, Source::File(_)));
        let rows = [
            (raceable, Row::new(Item::Drive, "Test drive").coloured(theme::GREEN)),
            (raceable, Row::new(Item::Choose, "Choose it")),
            (own, Row::new(Item::Place, "Place start, finish")),
            (own && loaded.placed.is_some(), Row::new(Item::Forget, "Forget my places")),
            (
                true,
                Row::new(Item::Look, "Show").with_adjustable_value(if self.as_painted {
                    "painted"
                } else {
                    "understood"
                }),
            ),
            (!own, Row::new(Item::Copy, "Copy to my mazes")),
        ];
        rows.into_iter().filter_map(|(offered, row)| offered.then_some(row)).collect()
    }

    fn activate(&mut self, item: Item, cx: &mut Context) -> Result<Transition> {
        let Some(Loaded { reading, key, .. }) = self.good() else { return Ok(Transition::Stay) };
        match item {
            Item::Drive => {
                seats::tidy(cx);
                let local_match =
                    LocalMatch::new(self.source.stage(&*cx.disk)?, cx.players()[..1].to_vec(), cx.rng.bits());
                return Ok(Transition::push(RoundScene::start(local_match, cx)?));
            }
            Item::Choose => {
                self.source.choose(&mut cx.prefs);
                return Ok(Transition::PopTo(self.depth));
            }
            Item::Look => (self.as_painted, self.shown) = (!self.as_painted, None),
            Item::Place => self.placing = Some(MarkerEditor::new(reading)),
            Item::Forget => {
                Markers::forget(&*cx.disk, *key)?;
                self.stamp = None;
                self.loaded = None;
            }
            Item::Copy => {
                let path = copy(&self.source, &*cx.disk)?;
                cx.notify(format_args!(
                    "Saved as {}. Paint on it, and it is read again each time you save.",
                    path.display()
                ));
                *self = Self::of(Source::File(path), self.depth);
            }
        }
        Ok(Transition::Stay)
    }

    /// Reads the file again whenever it has been saved. One caught half-written fails, and is read
    /// again when the rest comes.
    fn watch(&mut self, cx: &Context) {
        if self.job.is_some() || (self.stamp.is_some() && cx.now < self.watched + WATCHING) {
            return;
        }
        self.watched = cx.now;
        let stamp = if let Source::File(path) = &self.source { cx.disk.stamp(path) } else { None };
        if self.stamp.replace(stamp) != Some(stamp) {
            let (source, disk) = (self.source.clone(), Arc::clone(&cx.disk));
            let earlier =
                self.good().and_then(|loaded| Some((loaded.placed?, (loaded.reading.width, loaded.reading.height))));
            self.job = Some(Job::start(move || load(&source, &*disk, earlier)));
        }
    }

    fn draw_maze(&mut self, canvas: &mut Canvas, area: Rect) {
        let Some(Ok(Loaded { reading, .. })) = &self.loaded else { return };
        let zoom = canvas.zoom();
        canvas.in_pixels(area, |canvas| {
            let room = canvas.area();
            self.shown.take_if(|(_, made_for)| *made_for != room);
            let (picture, _) = self.shown.get_or_insert_with(|| match self.as_painted {
                true => (
                    Picture::resampled(
                        &reading.picture,
                        room.fit((reading.width as i32, reading.height as i32)).size(),
                    ),
                    room,
                ),
                false => (Picture::from_image(&reading.preview(room.w.max(1) as u32, room.h.max(1) as u32)), room),
            });
            canvas.centred(picture);
        });
        if let (Some(placing), Some((picture, _))) = (&mut self.placing, &self.shown) {
            placing.draw(canvas, area.centred(picture.size().0 / zoom, picture.size().1 / zoom));
        }
    }

    fn verdict(&self) -> (String, Colour) {
        match (&self.placing, &self.loaded) {
            (Some(placing), _) => (placing.prompt().to_owned(), theme::GOLD),
            (_, None) => ("Reading…".to_owned(), theme::DIM),
            (_, Some(Err(error))) => (error.clone(), theme::ORANGE),
            (_, Some(Ok(loaded))) => {
                (loaded.verdict.clone(), if loaded.reading.course.is_ok() { theme::INK } else { theme::ORANGE })
            }
        }
    }
}

fn verdict(reading: &Reading) -> String {
    let count = |count: usize, one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
    let finishes = count(reading.finishes.len(), "finish", "finishes");
    let secrets = count(reading.secret_passages(), "secret passage", "secret passages");
    let ready = format!("Ready to race: {}x{}, {finishes}, {secrets}.", reading.width, reading.height);
    Vec::from_iter(reading.course.is_ok().then_some(ready).into_iter().chain(reading.warnings.iter().cloned()))
        .join(" ")
}

/// Markers placed on an `earlier` saving of the same size carry over, if the picture still has none.
fn load(source: &Source, disk: &dyn Disk, earlier: Option<(Markers, (u32, u32))>) -> Result<Loaded> {
    let (reading, key) = source.read(disk)?;
    let placed = Markers::load(disk, key).ok().flatten();
    match earlier {
        Some((markers, size))
            if placed.is_none()
                && size == (reading.width, reading.height)
                && (reading.start.is_none() || reading.finishes.is_empty()) =>
        {
            markers.save(disk, key)?;
            load(source, disk, None)
        }
        _ => Ok(Loaded { verdict: verdict(&reading), reading, key, placed }),
    }
}

fn copy(source: &Source, disk: &dyn Disk) -> Result<PathBuf> {
    let mut bytes = Vec::new();
    source.open(disk)?.read_to_end(&mut bytes)?;
    save_to_own_folder(&source.name(), &bytes, disk)
}

impl Scene for Workshop {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        if let Some(placing) = &mut self.placing {
            match placing.press(press, cx) {
                EditorResult::NotYet => return Transition::Stay,
                EditorResult::Cancelled => {}
                EditorResult::Both(markers) => {
                    let saved = self.good().map_or(Ok(()), |loaded| markers.save(&*cx.disk, loaded.key));
                    cx.report(saved);
                    self.stamp = None;
                    self.menu.cursor = 0;
                }
            }
            self.placing = None;
            return Transition::Stay;
        }
        if press.nav == Some(Nav::Back) {
            return Transition::Pop;
        }
        let next =
            self.menu.press(press, self.rows(), cx).map_or(Ok(Transition::Stay), |(item, _)| self.activate(item, cx));
        cx.report(next).unwrap_or(Transition::Stay)
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        if let Some(loaded) = Job::take_finished(&mut self.job) {
            if self.loaded.replace(loaded.map_err(|error| format!("{error:#}"))).is_some() {
                cx.play(effects::MOVE);
            }
            self.shown = None;
            self.placing = None;
        }
        self.watch(cx);
        Transition::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let (moves, accepts) = if self.placing.is_some() { ("←↑↓→", "place") } else { ("↑↓", "choose") };
        let hints = [(KeyHint::Text(moves), "move"), (KeyHint::ACCEPT, accepts), (KeyHint::BACK, "back")];
        let body = theme::page(canvas, cx, format_args!("Workshop: {}", self.source.title()), &hints);
        let (verdict, colour) = self.verdict();
        let (top, foot) = body.split_bottom(4 * theme::PROSE.line_pitch() + 8);
        theme::panel(canvas, foot);
        canvas.fitted_paragraph(foot.inset(10, 4), &verdict, theme::PROSE.coloured(colour));
        let (side, frame) = top.split_bottom(8).0.split_left(196);
        theme::panel(canvas, side);
        let (menu, legend) = side.inset(6, 6).split_top(5 * Menu::ROW);
        let rows = self.rows();
        self.menu.draw(canvas, menu, &rows);
        let legend = legend.split_bottom(legend.h.min(LEGEND.len() as i32 * 18)).1.inset(6, 0);
        for (index, (meaning, colour)) in
            LEGEND.into_iter().enumerate().filter(|_| !self.as_painted && !rows.is_empty())
        {
            let (swatch, words) = legend.cell((1, LEGEND.len() as i32), index).split_left(18);
            canvas.fill(swatch.centred(10, 10).translated((-4, 0)), theme::DIM);
            canvas.fill(swatch.centred(8, 8).translated((-4, 0)), colour.into());
            canvas.label(words, meaning, theme::LABEL.coloured(theme::DIM));
        }
        let frame = frame.split_left(8).1;
        theme::panel(canvas, frame);
        self.draw_maze(canvas, frame.inset(5, 5));
    }
}
