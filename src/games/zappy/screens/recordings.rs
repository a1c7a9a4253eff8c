//! The list of saved matches.

use crate::games::zappy::recording::{EXTENSION, Recording};
use crate::games::zappy::viewer::{Playback, Viewer};
use crate::store::{DirEntry, title_of};
use crate::ui::{Context, Page, Row, RowAction, Transition};

/// In the data folder.
pub const RECORDINGS: &str = "zappy";

pub fn recordings(cx: &mut Context) -> Page {
    let mut files = cx.disk.list(&cx.disk.data_folder().join(RECORDINGS)).unwrap_or_default();
    files.retain(|file| file.path.extension().is_some_and(|extension| extension == EXTENSION));
    Page::new("Recordings", move |_| {
        let row = |file: &DirEntry| {
            let path = file.path.clone();
            let open: RowAction = Box::new(move |_, cx| {
                let recording = Recording::open(&*cx.disk, &path);
                cx.report(recording).map_or(Transition::Stay, |recording| {
                    Transition::push(Viewer::new(Box::new(Playback::new(recording)), cx))
                })
            });
            Row::new(open, title_of(&file.path))
        };
        files.iter().rev().map(row).collect()
    })
    .with_empty_text("None yet. Save one from the menu during a match.")
}
