//! Choosing a map: the week's, an earlier week's, a shipped one or one of the user's own.

use std::path::PathBuf;

use anyhow::Result;

use crate::arcade::Preview;
use crate::controls::{Nav, Press};
use crate::games::qwar::{Campaign, Map, SHIPPED, Week, read_map, stage_of};
use crate::gfx::Canvas;
use crate::painted::printable;
use crate::play::{Game, Stage};
use crate::prefs::{Prefs, Setting};
use crate::store::{Disk, safe_stem};
use crate::ui::{Context, Menu, Next, Page, Row, Scene, theme};

pub const MAP: Setting = Setting::text("qwar", "map", "Map").explained(
    "Nothing for this week's map; or a week such as 2027-W01, a shipped map's title, or a file's whole path.",
);
const EARLIER_WEEKS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    ThisWeek,
    Week(Week),
    Shipped(usize),
    File(PathBuf),
}

impl Source {
    pub fn chosen(prefs: &Prefs) -> Self {
        match prefs.text(&MAP) {
            "" => Self::ThisWeek,
            name => {
                let shipped = SHIPPED.iter().position(|(title, _)| title.eq_ignore_ascii_case(name)).map(Self::Shipped);
                shipped.or_else(|| name.parse().ok().map(Self::Week)).unwrap_or_else(|| Self::File(name.into()))
            }
        }
    }

    fn choose(&self, prefs: &mut Prefs) {
        match self {
            Self::ThisWeek => prefs.set_text(&MAP, ""),
            Self::File(path) => prefs.set_text(&MAP, &path.to_string_lossy()),
            _ => prefs.set_text(&MAP, &self.title()),
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::ThisWeek => "This week's".to_owned(),
            Self::Week(week) => week.to_string(),
            Self::Shipped(index) => SHIPPED[*index].0.to_owned(),
            Self::File(path) => printable(&path.file_stem().unwrap_or_default().to_string_lossy()),
        }
    }

    pub fn stage(&self, disk: &dyn Disk) -> Result<Stage<Campaign>> {
        match self {
            Self::ThisWeek => Self::Week(Week::now()).stage(disk),
            Self::Week(week) => Ok(stage_of(&self.title(), week.map())),
            Self::Shipped(index) => Ok(stage_of(&self.title(), SHIPPED[*index].1.parse()?)),
            Self::File(path) => Campaign::stage(disk, Some(path), 0),
        }
    }
}

fn own_folder(disk: &dyn Disk) -> PathBuf {
    disk.data_folder().join("maps")
}

fn own_files(disk: &dyn Disk) -> impl Iterator<Item = PathBuf> + use<> {
    let files = disk
        .list(&own_folder(disk))
        .unwrap_or_default()
        .into_iter()
        .filter(|entry| !entry.is_folder)
        .map(|entry| entry.path);
    files.filter(|path| !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.'))
}

/// Saves a map among the user's own, unless it is there already.
pub fn keep(title: &str, map: &Map, disk: &dyn Disk) -> Result<PathBuf> {
    if let Some(path) = own_files(disk).find(|path| read_map(disk, path).is_ok_and(|own| own == *map)) {
        return Ok(path);
    }
    let path = disk.unused_path(&own_folder(disk), &safe_stem(title), "txt");
    disk.write(&path, format!("{map}\n").as_bytes()).map(|()| path)
}

/// Makes a map from elsewhere the one to play next.
pub fn choose_map(title: &str, map: &Map, cx: &mut Context) -> Result<()> {
    let weekly =
        title.parse().into_iter().map(|week| if week == Week::now() { Source::ThisWeek } else { Source::Week(week) });
    let mut known = weekly.chain((0..SHIPPED.len()).map(Source::Shipped));
    let known = known.find(|source| source.stage(&*cx.disk).is_ok_and(|stage| *stage.level == *map));
    known.map_or_else(|| keep(title, map, &*cx.disk).map(Source::File), Ok).map(|source| source.choose(&mut cx.prefs))
}

pub struct Maps {
    rows: Vec<Row<Source>>,
    menu: Menu,
    /// For the row that the cursor was on.
    shown: Option<(usize, Result<Stage<Campaign>, String>, Preview)>,
}

impl Maps {
    pub fn new(cx: &mut Context) -> Self {
        // It is named on screen, so it should be there to be found.
        let _ = cx.disk.make_folder(&own_folder(&*cx.disk));
        let sources = [Source::ThisWeek]
            .into_iter()
            .chain((0..SHIPPED.len()).map(Source::Shipped))
            .chain(own_files(&*cx.disk).map(Source::File));
        let sources = sources.chain(Week::now().and_earlier().skip(1).take(EARLIER_WEEKS).map(Source::Week));
        let rows: Vec<Row<Source>> = sources.map(|source| Row::new(source.clone(), source.title())).collect();
        let mut menu = Menu::default();
        menu.cursor = rows.iter().position(|row| row.item == Source::chosen(&cx.prefs)).unwrap_or(0);
        Self { rows, menu, shown: None }
    }
}

impl Scene for Maps {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Next {
        let chosen = self.menu.pick(press, &self.rows, cx).map(|(row, _)| self.rows[row].item.choose(&mut cx.prefs));
        if chosen.is_some() || press.nav == Some(Nav::Back) { Next::Pop } else { Next::Stay }
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let (list, rest) = theme::page(canvas, cx, "Choose a map", Page::hints(&self.rows)).split_left(180);
        theme::panel(canvas, list);
        self.menu.draw(canvas, list.inset(8, 8), &self.rows);
        let (frame, row) = (rest.split_left(10).1, self.menu.cursor);
        theme::panel(canvas, frame);
        let (picture, folder) = frame.inset(8, 8).split_bottom(2 * theme::PROSE.line_pitch());
        self.shown.take_if(|shown| shown.0 != row);
        match self.shown.get_or_insert_with(|| {
            (row, self.rows[row].item.stage(&*cx.disk).map_err(|fault| format!("{fault:#}")), Preview::default())
        }) {
            (_, Ok(stage), preview) => preview.draw(canvas, picture, stage),
            (_, Err(fault), _) => _ = canvas.paragraph(picture, fault, theme::PROSE.coloured(theme::ORANGE)),
        }
        canvas.fitted_paragraph(
            folder,
            &format!("Your own maps go in {}", own_folder(&*cx.disk).display()),
            theme::PROSE,
        );
    }
}
