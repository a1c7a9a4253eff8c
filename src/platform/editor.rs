//! Opening a picture in the system's image editor.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result};

/// Programs with the arguments that go before the file, the best first.
const EDITORS: &[(&str, &[&str])] = if cfg!(windows) {
    &[("mspaint", &[])]
} else if cfg!(target_os = "macos") {
    &[("open", &["-a", "Preview"])]
} else {
    &[
        ("kolourpaint", &[]),
        ("pinta", &[]),
        ("drawing", &[]),
        ("mtpaint", &[]),
        ("gimp", &[]),
        ("krita", &[]),
        ("xdg-open", &[]),
    ]
};

/// Starts the first editor that is installed, and does not wait for it.
pub fn open(picture: &Path) -> Result<()> {
    // A whole path cannot be taken for an option.
    let picture = std::path::absolute(picture)?;
    let start = |&(program, arguments): &(&str, &[&str])| {
        let mut command = Command::new(program);
        command.args(arguments).arg(&picture).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command.spawn().ok()
    };
    let editor = EDITORS.iter().find_map(start);
    let mut editor = editor.with_context(|| format!("no image editor was found; open {} in any", picture.display()))?;
    std::thread::spawn(move || editor.wait());
    Ok(())
}
