//! The desktop's clipboard.

use std::cell::RefCell;

use anyhow::{Context as _, Result};
use arboard::Clipboard;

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

pub fn paste() -> Result<String> {
    with_clipboard(Clipboard::get_text).ok().context("There is no text on the clipboard.")
}
