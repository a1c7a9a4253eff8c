//! Finding a picture or a challenge anywhere on the computer.

use std::path::{Path, PathBuf};

use super::source::Source;
use super::{Challenge, Workshop, challenge_scene};
use crate::controls::{Nav, Press, Pressed};
use crate::gfx::Canvas;
use crate::maze_image::is_picture;
use crate::store::{DirEntry, printable};
use crate::ui::{Context, KeyHint, Menu, Row, Scene, TextEntry, Transition, theme};

/// The screen that finds a picture anywhere on the computer.
pub struct FileBrowser {
    folder: PathBuf,
    /// The way up, then folders, then pictures.
    rows: Vec<Row<DirEntry>>,
    menu: Menu,
    /// How many scenes stay open once a maze is chosen.
    depth: usize,
}

impl FileBrowser {
    pub fn new(depth: usize, cx: &mut Context) -> Self {
        let last =
            if let Source::File(path) = Source::chosen(&cx.prefs) { path.parent().map(Path::to_owned) } else { None };
        let folder = last
            .or_else(|| cx.disk.home_folder().map(Path::to_owned))
            .unwrap_or_else(|| cx.disk.data_folder().to_owned());
        Self::at(folder, depth, cx)
    }

    fn at(folder: PathBuf, depth: usize, cx: &mut Context) -> Self {
        let listed = cx.disk.list(&folder).map_err(|cause| format!("{}: {cause}", folder.display()));
        let mut entries = cx.report(listed).unwrap_or_default();
        let name = |entry: &DirEntry| printable(&entry.path.file_name().unwrap_or_default().to_string_lossy());
        entries.retain(|entry| {
            !name(entry).starts_with('.')
                && (entry.is_folder || is_picture(&entry.path) || Challenge::is_named(&entry.path))
        });
        let (folders, pictures): (Vec<DirEntry>, Vec<DirEntry>) =
            entries.into_iter().partition(|entry| entry.is_folder);
        let up = folder
            .parent()
            .map(|parent| Row::new(DirEntry { path: parent.to_owned(), is_folder: true }, "↑ Up").coloured(theme::DIM));
        let row = |entry: DirEntry| match entry.is_folder {
            true => Row::new(entry.clone(), name(&entry) + "/").coloured(theme::CYAN),
            false => Row::new(entry.clone(), name(&entry)),
        };
        Self {
            rows: up.into_iter().chain(folders.into_iter().chain(pictures).map(row)).collect(),
            folder,
            menu: Menu::default(),
            depth,
        }
    }

    /// For another drive, or a folder that is hidden.
    fn path_entry(&self) -> TextEntry {
        let depth = self.depth;
        TextEntry::new(
            "Go to a folder or picture",
            &self.folder.to_string_lossy(),
            400,
            move |text, cx| match Path::new(text) {
                path if cx.disk.list(path).is_ok() => Transition::replace(Self::at(path.to_owned(), depth, cx)),
                path => open(path, depth, cx).map_or(Transition::Pop, Transition::Replace),
            },
        )
    }
}

/// The race against a challenge, or else the workshop of a picture.
fn open(path: &Path, depth: usize, cx: &mut Context) -> Option<Box<dyn Scene>> {
    if !Challenge::is_in(&*cx.disk, path) {
        return Some(Box::new(Workshop::new(path, depth)));
    }
    let race = challenge_scene(path, cx);
    Some(Box::new(cx.report(race)?))
}

impl Scene for FileBrowser {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        match (press.what, press.nav) {
            (_, Some(Nav::Back)) => return Transition::Pop,
            (_, Some(Nav::More)) => return Transition::push(self.path_entry()),
            (_, Some(Nav::Left)) => self.menu.cursor = self.menu.cursor.saturating_sub(10),
            (_, Some(Nav::Right)) => self.menu.cursor += 10,
            (Pressed::Letter(letter), _) => {
                let begins =
                    |row: &usize| self.rows[*row].label.to_lowercase().starts_with(&letter.to_lowercase().to_string());
                let mut order = (self.menu.cursor + 1..self.rows.len()).chain(0..self.rows.len());
                self.menu.cursor = order.find(begins).unwrap_or(self.menu.cursor);
            }
            _ => {}
        }
        let Some((row, _)) = self.menu.pick(press, &self.rows, cx) else { return Transition::Stay };
        let DirEntry { path, is_folder } = self.rows[row].item.clone();
        if !is_folder {
            return open(&path, self.depth, cx).map_or(Transition::Stay, Transition::Push);
        }
        let left = std::mem::replace(self, Self::at(path, self.depth, cx)).folder;
        self.menu.cursor = self.rows.iter().skip(1).position(|row| row.item.path == left).map_or(0, |row| row + 1);
        Transition::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let hints = [
            (KeyHint::Text("←↑↓→"), "move"),
            (KeyHint::ACCEPT, "open"),
            (KeyHint::MORE, "type a path"),
            (KeyHint::BACK, "back"),
        ];
        let body = theme::page(canvas, cx, "Find a picture", &hints);
        theme::panel(canvas, body);
        let (path, list) = body.inset(10, 8).split_top(22);
        canvas.label(path.inset(6, 0), printable(&self.folder.to_string_lossy()), theme::PROSE.coloured(theme::GOLD));
        self.menu.draw(canvas, list, &self.rows);
    }
}
