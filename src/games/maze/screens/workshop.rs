//! The workshop: a maze as it was understood, kept up to date while it is painted, where it is confirmed or mended.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use image::ImageFormat;

use super::mender::{Mender, Progress, Tool};
use super::source::Source;
use crate::arcade::{LocalMatch, RoundScene, seats};
use crate::controls::{Nav, Press, Pressed};
use crate::games::maze::generate::encode;
use crate::games::maze::mends::LastSeen;
use crate::games::maze::{LEGEND, Mends, PictureKey, Race, Reading, blank};
use crate::gfx::{Canvas, Colour, Picture, Rect};
use crate::job::Job;
use crate::launch::Play;
use crate::maze_image::save_to_own_folder;
use crate::sound::effects;
use crate::store::{Disk, FileStamp};
use crate::ui::{Context, KeyHint, Menu, Row, Scene, Transition, cycle_index, theme};

const WATCHING: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
enum Item {
    Drive,
    Choose,
    Reading,
    Swap,
    Point(Tool),
    Crop,
    Undo,
    Forget,
    Look,
    Copy,
    AddBox,
    Edit,
}

struct Loaded {
    reading: Reading,
    key: PictureKey,
    mends: Mends,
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
    /// The maze as shown, with the room in pixels that it was made for, and whether it is as painted.
    shown: Option<(Picture, (Rect, bool))>,
    /// Where it was last drawn, in units.
    shown_at: Rect,
    mender: Option<Mender>,
    /// The mends as they were before each change, the latest last.
    history: Vec<Mends>,
    /// The race that was asked for on the command line, which starts once the reading is confirmed.
    race: Option<Play>,
}

impl Workshop {
    /// Choosing the maze closes the scenes on top of `depth`.
    pub fn new(path: &Path, depth: usize) -> Self {
        Self::of(Source::file(path), depth)
    }

    pub(super) fn of(source: Source, depth: usize) -> Self {
        Self {
            source,
            depth,
            menu: Menu::default(),
            job: None,
            loaded: None,
            stamp: None,
            watched: Duration::ZERO,
            as_painted: false,
            shown: None,
            shown_at: Rect::default(),
            mender: None,
            history: Vec::new(),
            race: None,
        }
    }

    /// Writes a blank with its paint box among the player's own mazes, and opens it in their editor.
    pub(super) fn of_blank(depth: usize, cx: &mut Context) -> Result<Self> {
        let path = save_to_own_folder("My maze.png", &blank([640, 448], ImageFormat::Png)?.0, &*cx.disk)?;
        Ok(Self::of_new_file(path, depth, cx))
    }

    fn of_new_file(path: PathBuf, depth: usize, cx: &mut Context) -> Self {
        let opened =
            if edit(&path, cx).is_ok() { "It is opening in your editor" } else { "Open it in any image editor" };
        cx.notify(format_args!("Saved as {}. {opened}, and it is read again each time you save.", path.display()));
        Self::of(Source::File(path), depth)
    }

    /// Choosing the maze starts this race.
    pub fn before(self, race: Play) -> Self {
        Self { race: Some(race), ..self }
    }

    fn good(&self) -> Option<&Loaded> {
        self.loaded.as_ref()?.as_ref().ok()
    }

    fn rows(&self) -> Vec<Row<Item>> {
        let Some(Loaded { reading, mends, .. }) = self.good() else { return Vec::new() };
        let is_own = matches!(self.source, Source::File(_));
        let has_box = reading.painting.has_box;
        let has_ends = reading.markers().is_some();
        let point = |tool: Tool, label: &str| Row::new(Item::Point(tool), label);
        let rank = format!("{}/{}", reading.rank() + 1, reading.inks.len());
        let crop = if reading.is_cropped { "on" } else { "off" };
        let look = if self.as_painted { "painted" } else { "understood" };
        let rows = [
            (reading.is_sure() && self.race.is_none(), Row::new(Item::Drive, "Test drive").coloured(theme::GREEN)),
            (reading.is_sure(), Row::new(Item::Choose, if self.race.is_some() { "Race it" } else { "Choose it" })),
            (!reading.doubts.is_empty(), Row::new(Item::Choose, "Yes, that is right").coloured(theme::GREEN)),
            (is_own && has_box, Row::new(Item::Edit, "Open in my editor")),
            (is_own && !has_ends, point(Tool::BothEnds, "Place start, finish")),
            (is_own && reading.inks.len() > 1, Row::new(Item::Reading, "Reading").with_adjustable_value(rank)),
            (is_own && has_ends, Row::new(Item::Swap, "Swap the ends")),
            (is_own && has_ends, point(Tool::Start, "Move the start")),
            (is_own && has_ends, point(Tool::Finish, "Move the finish")),
            (is_own && !has_box, point(Tool::WallAndFloor, "Point at wall, floor")),
            (is_own, point(Tool::Gap, "Close a gap")),
            (is_own && !has_box && !reading.exact, Row::new(Item::Crop, "Crop").with_adjustable_value(crop)),
            (true, Row::new(Item::Look, "Show").with_adjustable_value(look)),
            (!self.history.is_empty(), Row::new(Item::Undo, "Undo")),
            (
                is_own && self.history.is_empty() && *mends != Mends::default(),
                Row::new(Item::Forget, "Forget my mends"),
            ),
            (!is_own, Row::new(Item::Copy, "Copy to my mazes")),
            (!has_box, Row::new(Item::AddBox, "Copy with a paint box")),
        ];
        rows.into_iter().filter_map(|(offered, row)| offered.then_some(row)).collect()
    }

    /// Whether the reading on the screen is about to be replaced.
    fn is_busy(&self) -> bool {
        self.job.is_some() || self.stamp.is_none()
    }

    /// Stores a change to the mends, and reads the picture again.
    fn mend(&mut self, cx: &Context, change: impl FnOnce(&mut Mends)) -> Result<()> {
        let Some(loaded) = self.good() else { return Ok(()) };
        let before = loaded.mends.clone();
        let mut mends = before.clone();
        change(&mut mends);
        mends.save(&*cx.disk, loaded.key)?;
        if let Source::File(path) = &self.source {
            LastSeen::note(&*cx.disk, path, loaded.key, loaded.reading.frame.source_size)?;
        }
        self.history.push(before);
        self.stamp = None;
        Ok(())
    }

    /// Confirms the reading if it is a guess, and leaves with the maze chosen.
    fn choose(&mut self, cx: &mut Context) -> Result<Transition> {
        let guess = self.good().filter(|loaded| !loaded.reading.is_sure());
        if let Some(Ok(course)) = guess.map(|loaded| loaded.reading.course.clone()) {
            self.mend(cx, |mends| mends.confirm(&course))?;
        }
        self.source.choose(&mut cx.prefs);
        let round = self.race.as_ref().map(|race| race.scenes::<Race>(cx)).transpose()?;
        Ok(round.and_then(|mut scenes| scenes.pop()).map_or(Transition::PopTo(self.depth), Transition::Replace))
    }

    fn activate(&mut self, item: Item, direction: i32, cx: &mut Context) -> Result<Transition> {
        let Some(Loaded { reading, key, .. }) = self.good().filter(|_| !self.is_busy()) else {
            return Ok(Transition::Stay);
        };
        match item {
            Item::Drive => {
                seats::tidy(cx);
                let local_match =
                    LocalMatch::new(self.source.stage(&*cx.disk)?, cx.players()[..1].to_vec(), cx.rng.bits());
                return Ok(Transition::push(RoundScene::start(local_match, cx)?));
            }
            Item::Choose => return self.choose(cx),
            Item::Reading => {
                let ink = reading.inks[cycle_index(reading.rank(), direction, reading.inks.len())];
                self.mend(cx, |mends| mends.ink = Some(ink))?;
            }
            Item::Swap => {
                if let Some(markers) = reading.markers() {
                    self.mend(cx, |mends| mends.place(markers.swapped()))?;
                }
            }
            Item::Point(tool) => self.mender = Some(Mender::new(tool, reading)),
            Item::Crop => {
                let crop = !reading.is_cropped;
                self.mend(cx, |mends| mends.crop = Some(crop))?;
            }
            Item::Undo => {
                let key = *key;
                self.history.pop().unwrap_or_default().save(&*cx.disk, key)?;
                self.stamp = None;
            }
            Item::Forget => self.mend(cx, |mends| *mends = Mends::default())?,
            Item::Look => self.as_painted = !self.as_painted,
            Item::Copy => *self = Self::of_new_file(copy(&self.source, &*cx.disk)?, self.depth, cx),
            Item::AddBox => {
                let bytes = encode(&reading.boxed_copy()?, ImageFormat::Png)?;
                let path = save_to_own_folder(&format!("{}.png", self.source.title()), &bytes, &*cx.disk)?;
                *self = Self::of_new_file(path, self.depth, cx);
            }
            Item::Edit => edit(Path::new(&self.source.name()), cx)?,
        }
        Ok(Transition::Stay)
    }

    /// Gives a press to the mender, and stores what it has finished.
    fn point(&mut self, press: &Press, cx: &mut Context) -> Result<()> {
        let (Some(mender), Some(Ok(loaded))) = (&mut self.mender, &self.loaded) else { return Ok(()) };
        match mender.press(press, self.shown_at, cx) {
            Progress::NotYet => return Ok(()),
            Progress::Cancelled => {}
            Progress::Done => {
                let mended = mender.mended(&loaded.mends, &loaded.reading)?;
                self.mend(cx, |mends| *mends = mended)?;
                self.menu.cursor = 0;
            }
        }
        self.mender = None;
        Ok(())
    }

    fn shows_painting(&self) -> bool {
        self.as_painted || self.mender.as_ref().is_some_and(Mender::needs_painting)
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
            let shown = self.good().map(|loaded| loaded.key);
            self.job = Some(Job::start(move || load(&source, &*disk, shown)));
        }
    }

    fn draw_maze(&mut self, canvas: &mut Canvas, area: Rect) {
        let Some(Ok(Loaded { reading, .. })) = &self.loaded else { return };
        let zoom = canvas.zoom();
        let as_painted = self.shows_painting();
        let (width, height) = canvas.in_pixels(area, |canvas| {
            let room = canvas.area();
            self.shown.take_if(|(_, made_for)| *made_for != (room, as_painted));
            let (picture, _) = self.shown.get_or_insert_with(|| {
                let picture = if as_painted {
                    Picture::resampled(&reading.picture, room.fit((reading.width as i32, reading.height as i32)).size())
                } else {
                    Picture::from_image(&reading.preview(room.w.max(1) as u32, room.h.max(1) as u32))
                };
                (picture, (room, as_painted))
            });
            canvas.centred(picture);
            picture.size()
        });
        self.shown_at = area.centred(width / zoom, height / zoom);
        if let Some(mender) = &self.mender {
            mender.draw(canvas, self.shown_at);
        }
    }

    fn verdict(&self) -> (String, Colour) {
        match (&self.mender, &self.loaded) {
            (Some(mender), _) => (mender.prompt().to_owned(), theme::GOLD),
            (_, Some(Err(error))) => (error.clone(), theme::ORANGE),
            (_, Some(Ok(Loaded { reading, verdict, .. }))) if !self.is_busy() => {
                let colour = match reading.course {
                    Ok(_) if reading.is_sure() => theme::INK,
                    Ok(_) => theme::GOLD,
                    Err(_) => theme::ORANGE,
                };
                (verdict.clone(), colour)
            }
            _ => ("Reading…".to_owned(), theme::DIM),
        }
    }
}

fn draw_legend(canvas: &mut Canvas, mut area: Rect) {
    for (meaning, colour) in LEGEND {
        let (swatch, words) = area.split_left(11);
        canvas.fill(swatch.centred(8, 8).translated((-1, 0)), theme::DIM);
        canvas.fill(swatch.centred(6, 6).translated((-1, 0)), colour.into());
        let width = canvas.label(words, meaning, theme::SMALL);
        area = words.split_left(width + 12).1;
    }
}

fn verdict(reading: &Reading) -> String {
    if let Some(doubts) = reading.doubts_in_words() {
        return format!("Is this the race? {doubts}");
    }
    let count = |count: usize, one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
    let finishes = count(reading.finishes.len(), "finish", "finishes");
    let secrets = count(reading.secret_passages(), "secret passage", "secret passages");
    let [width, height] = reading.frame.source_size;
    let ready = reading.course.is_ok().then(|| format!("Ready to race: {width}x{height}, {finishes}, {secrets}."));
    let terrain = reading.terrain_in_words().map(|terrain| format!("It has {terrain}."));
    Vec::from_iter(ready.into_iter().chain(reading.warnings.iter().cloned()).chain(terrain)).join(" ")
}

/// Mends that are inherited while an earlier saving is `shown` need no confirming, since the player is looking on.
fn load(source: &Source, disk: &dyn Disk, shown: Option<PictureKey>) -> Result<Loaded> {
    let (reading, key) = source.read(disk)?;
    let mends = Mends::load(disk, key).unwrap_or_default();
    if mends.are_inherited && shown.is_some_and(|shown| shown != key) {
        Mends { are_inherited: false, ..mends }.save(disk, key)?;
        return load(source, disk, None);
    }
    Ok(Loaded { verdict: verdict(&reading), reading, key, mends })
}

fn edit(path: &Path, cx: &Context) -> Result<()> {
    cx.open_editor.context("there is no image editor to open")?(path)
}

fn copy(source: &Source, disk: &dyn Disk) -> Result<PathBuf> {
    let mut bytes = Vec::new();
    source.open(disk)?.read_to_end(&mut bytes)?;
    save_to_own_folder(&source.name(), &bytes, disk)
}

impl Scene for Workshop {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        if self.mender.is_some() {
            let stored = self.point(press, cx);
            cx.report(stored);
            return Transition::Stay;
        }
        if let (Pressed::Click(at), Source::File(_), Some(loaded)) = (press.what, &self.source, self.good())
            && let Some(mender) = Mender::picking_up(at, self.shown_at, &loaded.reading)
        {
            self.mender = Some(mender);
            return Transition::Stay;
        }
        if press.nav == Some(Nav::Back) {
            return Transition::Pop;
        }
        let Some((item, direction)) = self.menu.press(press, self.rows(), cx) else { return Transition::Stay };
        let next = self.activate(item, direction, cx);
        cx.report(next).unwrap_or(Transition::Stay)
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        if let Some(loaded) = Job::take_finished(&mut self.job) {
            let used = self.rows().into_iter().nth(self.menu.cursor).filter(|_| self.menu.cursor > 0);
            if self.loaded.replace(loaded.map_err(|error| format!("{error:#}"))).is_some() {
                cx.play(effects::MOVE);
            }
            // Rows come and go with the reading, and the cursor stays on its own.
            let same_row = used.and_then(|used| self.rows().iter().position(|row| row.label == used.label));
            self.menu.cursor = same_row.unwrap_or(0);
            self.shown = None;
            self.mender = None;
        }
        self.watch(cx);
        Transition::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let (moves, accepts) = if self.mender.is_some() { ("←↑↓→", "place") } else { ("↑↓", "choose") };
        let hints = [(KeyHint::Text(moves), "move"), (KeyHint::ACCEPT, accepts), (KeyHint::BACK, "back")];
        let body = theme::page(canvas, cx, format_args!("Workshop: {}", self.source.title()), &hints);
        let (verdict, colour) = self.verdict();
        let (side, main) = body.split_left(196);
        theme::panel(canvas, side);
        let rows = self.rows();
        self.menu.draw(canvas, side.inset(6, 6), &rows);
        let (top, foot) = main.split_left(8).1.split_bottom(3 * theme::PROSE.line_pitch() + 8);
        theme::panel(canvas, foot);
        canvas.fitted_paragraph(foot.inset(8, 4), &verdict, theme::PROSE.coloured(colour));
        let frame = top.split_bottom(6).0;
        theme::panel(canvas, frame);
        let (maze, legend) = frame.inset(5, 4).split_bottom(12);
        if !self.shows_painting() && !rows.is_empty() {
            draw_legend(canvas, legend.inset(4, 0).translated((0, 2)));
        }
        self.draw_maze(canvas, maze);
    }
}
