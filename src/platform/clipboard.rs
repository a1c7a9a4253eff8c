//! The desktop's clipboard.

use std::cell::RefCell;

use anyhow::{Context as _, Result};
use arboard::Clipboard;

use crate::controls::PasteSource;

thread_local! {
    /// On X11 what has been copied lasts only as long as this does.
    static CLIPBOARD: RefCell<Option<Clipboard>> = const { RefCell::new(None) };
}

fn with_clipboard<T>(action: impl FnOnce(&mut Clipboard) -> Result<T, arboard::Error>) -> Result<T, arboard::Error> {
    CLIPBOARD.with_borrow_mut(|slot| match slot {
        Some(clipboard) => action(clipboard),
        None => action(slot.insert(Clipboard::new()?)),
    })
}

pub fn copy(text: &str) -> Result<()> {
    with_clipboard(|clipboard| clipboard.set_text(text)).context("Cannot copy")
}

pub fn paste(source: PasteSource) -> Result<String> {
    let text = with_clipboard(|clipboard| match source {
        #[cfg(target_os = "linux")]
        PasteSource::Selection => {
            use arboard::{GetExtLinux, LinuxClipboardKind};
            clipboard.get().clipboard(LinuxClipboardKind::Primary).text().or_else(|_| clipboard.get_text())
        }
        _ => clipboard.get_text(),
    });
    text.ok().context("There is no text on the clipboard.")
}
