//! The terminal in the game window.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use coinbox::app::Title;
use coinbox::app::rooms::JoinAttempt;
use coinbox::controls::{Event, Key, PadButton};
use coinbox::games::cave::screens::Terminal;
use coinbox::ui::{Scene, SceneStack};

use crate::desktop::{Cabinet, Desktop, Process, wait_for};
use crate::kit::coinbox;

pub fn open(cabinet: &mut Cabinet, scene: impl Scene + 'static) {
    cabinet.stack = SceneStack::new(vec![Box::new(Title::default()), Box::new(scene)], &mut cabinet.cx);
    cabinet.frame();
}

fn at_home() -> Cabinet {
    let mut cabinet = Cabinet::new("");
    let terminal = Terminal::at_home(None, &cabinet.cx).unwrap();
    open(&mut cabinet, terminal);
    cabinet
}

pub fn write(cabinet: &mut Cabinet, text: &str, keys: &[Key]) {
    text.chars().for_each(|letter| cabinet.send(Event::Letter(letter)));
    cabinet.keys(keys);
}

#[test]
fn the_terminal_completes_remembers_and_scrolls() {
    let mut cabinet = at_home();
    write(&mut cabinet, "nor", &[Key::Tab, Key::Enter]);
    write(&mut cabinet, "take la", &[Key::Tab, Key::Enter]);
    cabinet.expect("You take a brass lamp");
    cabinet.keys(&[Key::Up, Key::Enter]);
    cabinet.expect("You have that already");
    write(&mut cabinet, "help", &[Key::Enter]);
    assert!(!cabinet.screen().shows("Welcome"));
    cabinet.keys(&[Key::PageUp, Key::PageUp]);
    cabinet.expect("Welcome");
}

#[test]
fn a_pad_alone_can_walk_and_take() {
    use PadButton::{A, Left, Right};
    let mut cabinet = at_home();
    cabinet.plug(0);
    cabinet.pad(0, &[A, A, Right, Right, A, Left, A]);
    cabinet.expect("You take a brass lamp");
}

#[test]
fn how_to_play_opens_from_the_terminal_by_key_and_by_pad() {
    use PadButton::{A, B, Left};
    let mut cabinet = at_home();
    cabinet.keys(&[Key::F1]);
    assert!(cabinet.expect("How to play Red Thread").shows("history"));
    cabinet.plug(0);
    cabinet.pad(0, &[B, A, Left, A]);
    assert!(cabinet.expect("How to play Red Thread").shows("command"));
}

#[test]
fn join_finds_a_hosted_cave_and_needs_its_code() {
    let home = tempfile::tempdir().unwrap();
    let flags = "host cave --headless --json --bind 127.0.0.1 --port 0 --code plum-fox";
    let mut host =
        Process(coinbox(home.path(), &Vec::from_iter(flags.split(' '))).stdout(Stdio::piped()).spawn().unwrap());
    let opened = BufReader::new(host.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address = format!("127.0.0.1:{}", serde_json::from_str::<serde_json::Value>(&opened).unwrap()["port"]);
    let mut cabinet = Cabinet::new("");
    open(&mut cabinet, JoinAttempt { address, code: None, watching: false }.begin());
    for (words, answer) in [("has a code", "plum-fox"), ("create NAME", "create Bob secret"), ("The Mill Yard", "")] {
        let look = || {
            cabinet.frame();
            cabinet.screen()
        };
        assert!(!wait_for(words, look, |screen| screen.shows(words)).shows("secret"));
        write(&mut cabinet, answer, &[Key::Enter]);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs an X server"]
fn the_real_window_plays_and_keeps_the_place() {
    let (desktop, home) = (Desktop::start(), tempfile::tempdir().unwrap());
    let game = desktop.open(home.path(), &["cave", "play"]);
    game.expect("The Mill Yard");
    game.write("north");
    game.keys("Return");
    game.expect("a brass lamp");
    drop(game);
    desktop.open(home.path(), &["cave", "play"]).expect("a brass lamp");
}
