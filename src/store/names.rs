//! Files' names: making one from anyone's text, and showing one safely.

use std::path::Path;

use crate::sim::Name;

/// Anyone's text as the stem of a file name that stays in its folder on every platform.
pub fn safe_stem(text: &str) -> String {
    let letters: String =
        text.chars().map(|letter| if letter.is_alphanumeric() { letter } else { '-' }).take(48).collect();
    let stem = letters.trim_matches('-');
    let device = stem.trim_end_matches(char::is_numeric).to_lowercase();
    // Windows takes these for devices, whatever the extension.
    if ["", "con", "prn", "aux", "nul", "com", "lpt"].contains(&device.as_str()) {
        format!("my{stem}")
    } else {
        stem.to_owned()
    }
}

/// What to call a maze, a map or a replay that is known only by its file.
pub fn title_of(path: &Path) -> String {
    printable(&path.file_stem().unwrap_or_default().to_string_lossy())
}

/// A file's name with nothing in it that would steer a terminal.
pub fn printable(name: &str) -> String {
    name.replace(|letter| !Name::allows(letter), "?")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strangers_name_stays_a_plain_name() {
        assert_eq!(["../../.bashrc", "C:\\Лес 2", "COM1", "/"].map(safe_stem), ["bashrc", "C--Лес-2", "myCOM1", "my"]);
    }
}
