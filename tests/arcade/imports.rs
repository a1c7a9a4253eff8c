//! The import rules of `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may import only those before it.
const ENGINE: [&str; 16] = [
    "job",
    "sim",
    "store",
    "play",
    "net",
    "serve",
    "gfx",
    "sound",
    "maze_image",
    "controls",
    "prefs",
    "ui",
    "arcade",
    "platform",
    "launch",
    "registry",
];
/// Exported macros are named from the root, and count as the module that defines them.
const MACROS: [(&str, &str); 2] = [("tuning", "sim"), ("tuning_settings", "prefs")];
const IO: [&str; 5] = ["std::fs", "UdpSocket", "TcpStream", "TcpListener", "std::process::Command"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

fn errors(path: &str, code: &str) -> Vec<String> {
    let parts = Vec::from_iter(path.split('/'));
    let rank = |name: &str| {
        let home = MACROS.iter().find(|(exported, _)| *exported == name).map_or(name, |(_, home)| home);
        ENGINE.iter().position(|&module| module == home)
    };
    let word =
        |text: &str| String::from_iter(text.chars().take_while(|&letter| letter.is_alphanumeric() || letter == '_'));
    let is_in_a_game = |name: &str| coinbox::games::ALL.iter().any(|game| game.name == name);
    let does_io = parts[0] == "games" && parts.get(2).is_some_and(|part| ["server", "cli", "cli.rs"].contains(part));
    let allowed = |import: &str| match (parts[0], word(import).as_str()) {
        ("app" | "cli", "games") => !is_in_a_game(&word(import.strip_prefix("games::").unwrap_or_default())),
        ("app" | "cli" | "main.rs" | "lib.rs", _) => true,
        ("games", "games") => word(&import["games::".len()..]) == parts[1],
        ("games", module) => (module != "platform" || does_io) && rank(module).is_some(),
        (own, module) => rank(module).is_some() && rank(module) <= rank(own),
    };
    let imports =
        code.split("crate::").skip(1).filter(|import| !allowed(import)).map(|import| import.lines().next().unwrap());
    let io = IO
        .into_iter()
        .filter(|name| code.contains(name) && !does_io && !matches!(parts[0], "platform" | "cli" | "app"));
    imports.chain(io).map(|what| format!("{path}: {what}")).collect()
}

#[test]
fn each_module_imports_only_what_it_may() {
    let (root, mut all) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
    for path in sources(&root).iter().filter(|path| !path.ends_with("tests.rs") && !path.ends_with("testing.rs")) {
        let text = fs::read_to_string(path).unwrap().replace('\r', "");
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        all.extend(errors(&name, text.split("#[cfg(test)]\nmod tests {").next().unwrap()));
    }
    assert_eq!(all, [""; 0]);
}

#[test]
fn the_rule_catches_each_kind_of_breach() {
    for (path, code) in [
        ("games/maze/race.rs", "use crate::games::worms::Worm;"),
        ("games/maze/race.rs", "use crate::platform::disk;"),
        ("games/maze/cli/mod.rs", "use crate::app::Title;"),
        ("app/title.rs", "use crate::games::maze::Race;"),
        ("gfx/canvas.rs", "use crate::ui::theme;"),
        ("platform/pads.rs", "use crate::games::maze;"),
        ("net/mod.rs", "use std::fs;"),
    ] {
        assert_eq!(errors(path, code).len(), 1, "{code}");
    }
}
