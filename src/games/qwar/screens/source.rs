//! Where a map comes from: this week, an earlier one, those that ship, or the user's own.

use std::path::PathBuf;

use anyhow::Result;

use crate::games::qwar::{Campaign, Map, SHIPPED, Week, read_map, stage_of, week_stage};
use crate::play::{Game, Stage};
use crate::prefs::{Prefs, Setting};
use crate::store::{Disk, safe_stem, title_of};
use crate::ui::Context;

pub const MAP: Setting = Setting::text("qwar", "map", "Map").with_help(
    "Nothing for this week's map; or a week such as 2027-W01, a shipped map's title, or a file's whole path.",
);

/// Where a map comes from.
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

    pub fn choose(&self, prefs: &mut Prefs) {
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
            Self::File(path) => title_of(path),
        }
    }

    pub fn stage(&self, disk: &dyn Disk) -> Result<Stage<Campaign>> {
        match self {
            Self::ThisWeek => Self::Week(Week::now()).stage(disk),
            Self::Week(week) => Ok(week_stage(*week)),
            Self::Shipped(index) => Ok(stage_of(&self.title(), SHIPPED[*index].1.parse()?)),
            Self::File(path) => Campaign::stage(disk, Some(path), 0),
        }
    }
}

pub fn own_folder(disk: &dyn Disk) -> PathBuf {
    disk.data_folder().join("maps")
}

pub fn own_files(disk: &dyn Disk) -> impl Iterator<Item = PathBuf> + use<> {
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
