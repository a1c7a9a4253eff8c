//! Real windows under other keyboard layouts. Keys are pressed by their X keycodes, which name places.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use crate::desktop::{Desktop, Game, Process, eventually};

/// The keycodes of the American 1, E and O.
const ONE: &str = "010";
const E: &str = "26";
const O: &str = "32";

fn set_layout(desktop: &Desktop, layout: &str) {
    assert!(desktop.command("setxkbmap").args(layout.split(' ')).status().unwrap().success());
}

#[track_caller]
fn await_line(home: &Path, line: &str) {
    eventually(line, || fs::read_to_string(home.join("preferences.toml")).ok()?.find(line));
}

/// Opens the first player's name from the title.
fn open_name(game: &Game) {
    for words in ["Settings", "Players", "Player 1", "Name"] {
        game.click(words);
    }
    game.expect("Your name");
}

#[test]
#[ignore = "needs an X server"]
fn keys_go_by_place_and_are_labelled_in_russian_french_and_dvorak() {
    let desktop = Desktop::start();
    for (layout, second, third) in
        [("ru", "Ц Ф Ы В", "Ш О Л Д"), ("fr", "Z Q S D", "I J K L"), ("us -variant dvorak", ", A O E", "C H T N")]
    {
        set_layout(&desktop, layout);
        let home = tempfile::tempdir().unwrap();
        let game = desktop.open(home.path(), &[]);
        game.expect("Settings");
        game.keys(ONE);
        assert!(game.expect(second).shows(third), "{layout}");
        game.keys(&format!("{E} {O}"));
        game.expect("Player 3");
    }
}

#[test]
#[ignore = "needs an X server"]
fn a_russian_key_is_rebound_and_its_label_follows_the_layout() {
    let (desktop, home) = (Desktop::start(), tempfile::tempdir().unwrap());
    set_layout(&desktop, "ru");
    let game = desktop.open(home.path(), &[]);
    for words in ["Settings", "Keys and pads", "Keys 1", "Go, fire"] {
        game.click(words);
    }
    game.keys("47");
    game.expect("Ж");
    await_line(home.path(), "go = [\"Semicolon\"]");
    set_layout(&desktop, "de");
    game.expect("Ö");
}

#[test]
#[ignore = "needs an X server"]
fn keys_that_were_rebound_by_letter_stay_the_same_keys() {
    let (desktop, home) = (Desktop::start(), tempfile::tempdir().unwrap());
    set_layout(&desktop, "fr");
    let stored = "version = 1\n[keys2]\nup = [\"Z\"]\nleft = [\"Q\"]\ngo = [\"M\"]\nbrake = [\"A\"]\n";
    fs::write(home.path().join("preferences.toml"), stored).unwrap();
    for _ in 0..2 {
        let game = desktop.open(home.path(), &[]);
        game.expect("Settings");
        game.keys("Return");
        game.expect("Z Q S D");
        game.keys("m");
        game.expect("Player 2");
        await_line(home.path(), "up = [\"W\"]\nleft = [\"A\"]\ngo = [\"Semicolon\"]\nbrake = [\"Q\"]");
    }
}

#[test]
#[ignore = "needs an X server"]
fn dead_keys_compose_czech_and_greek_with_no_locale_set() {
    let desktop = Desktop::start();
    for (layout, keys, name) in [("cz", "shift+21 54 shift+21 57 shift+21 28", "čňť"), ("gr", "47 38 47 26", "άέ")]
    {
        set_layout(&desktop, layout);
        let home = tempfile::tempdir().unwrap();
        let mut command = desktop.coinbox(home.path(), &["--mute", "--window", "640x480"]);
        let game = desktop.launch(command.env("LC_ALL", "C"));
        open_name(&game);
        game.keys(&format!("{keys} Return"));
        await_line(home.path(), &format!("name = \"{name}\""));
    }
}

#[test]
#[ignore = "needs an X server"]
fn all_three_ways_paste_at_the_caret_under_dvorak() {
    let (desktop, home) = (Desktop::start(), tempfile::tempdir().unwrap());
    set_layout(&desktop, "us -variant dvorak");
    let _owners = [("clipboard", "Жо"), ("primary", "ma")].map(|(selection, text)| {
        let mut xclip = desktop.command("xclip");
        xclip.args(["-quiet", "-selection", selection]).stdin(Stdio::piped()).stderr(Stdio::null());
        let mut owner = Process(xclip.spawn().expect("xclip"));
        owner.0.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        let read = || desktop.command("xclip").args(["-o", "-selection", selection]).output().unwrap().stdout;
        eventually("a selection", || (read() == text.as_bytes()).then_some(()));
        owner
    });
    let game = desktop.open(home.path(), &[]);
    open_name(&game);
    // Dvorak has V where Americans have the full stop.
    game.keys("ctrl+60 Home shift+Insert End Left");
    game.expect("ЖоЖо");
    game.act("click 2");
    game.expect("ma");
    game.keys("Return");
    await_line(home.path(), "name = \"ЖоЖmaо\"");
}
